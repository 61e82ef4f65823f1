//! Fills one column of the history table with the records of a revision.

use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    entry::{HistoryEntry, MessageVariant, Presence},
    table::HistoryTable,
};
use crate::scan::{
    matching::{self, MatchCandidate, PairFinder},
    rewording,
    store::StoredRecord,
};

/// The assignment of the records of one revision to the entries of the table.
struct Assignment<'a> {
    revision: usize,
    records: &'a [StoredRecord],
    /// The variant that each of `records` contributes.
    variants: &'a [MessageVariant],
    /// For each of `records`, the index of its entry.
    entry_indexes: Vec<Option<usize>>,
}

impl HistoryTable {
    /// Adds `records`, which have provisional ids, as the contents of `revision`, whose column must
    /// be empty. `find_unseen` receives the entries that have disappeared, and returns for each
    /// whether it may still exist.
    pub fn add_revision(
        &mut self,
        revision: usize,
        records: Vec<StoredRecord>,
        find_unseen: impl FnOnce(&[&HistoryEntry]) -> Vec<bool>,
    ) {
        let variants: Vec<_> = records
            .par_iter()
            .map(MessageVariant::from_record)
            .collect();
        let mut assignment = Assignment {
            revision,
            records: &records,
            variants: &variants,
            entry_indexes: vec![None; records.len()],
        };
        self.assign_equal_messages(&mut assignment);
        // A later release is already known if this one is older than a previous `--version`.
        for neighbor in revision.checked_sub(1).into_iter().chain([revision + 1]) {
            let entries = self.list_unassigned_entries(&assignment, neighbor);
            let pairs = self.pair_entries(&assignment, &entries, rewording::find_rewordings);
            for (entry, record) in pairs {
                assignment.entry_indexes[record] = Some(entry);
            }
        }
        let removed = self.mark_unseen_entries(&assignment, find_unseen);
        let successors =
            self.pair_entries(&assignment, &removed, rewording::find_possible_successors);

        let entry_indexes = self.create_missing_entries(assignment);
        for &entry in &removed {
            self.entries[entry].record.possible_successor = None;
        }
        for (entry, record) in successors {
            let successor_id = self.entries[entry_indexes[record]].record.id.clone();
            self.entries[entry].record.possible_successor = Some(successor_id);
        }
        self.store_records(revision, records, variants, &entry_indexes);
    }

    /// Assigns each record to the entry that has ever had its message.
    fn assign_equal_messages(&mut self, assignment: &mut Assignment<'_>) {
        let owners: Vec<(usize, usize)> = (self.entries.iter().enumerate())
            .flat_map(|(index, entry)| {
                (0..entry.variants.len()).map(move |variant| (index, variant))
            })
            .collect();
        let known: Vec<_> = (owners.iter())
            .map(|&(entry, variant)| self.entries[entry].create_candidate(variant))
            .collect();
        let extracted: Vec<_> = (0..assignment.records.len())
            .map(|index| assignment.create_candidate(index))
            .collect();
        let pairs = matching::find_equal_messages(&known, &extracted);

        for entry_pairs in pairs.chunk_by(|a, b| owners[a.0].0 == owners[b.0].0) {
            // Two variants in one revision are different errors. The nearest one keeps the entry.
            let (entry, first_variant) = owners[entry_pairs[0].0];
            let kept_variant = self.entries[entry]
                .find_nearest_variant(assignment.revision)
                .filter(|&nearest| entry_pairs.iter().any(|pair| owners[pair.0].1 == nearest))
                .unwrap_or(first_variant);
            for &(owner, record) in entry_pairs {
                let variant = owners[owner].1;
                assignment.entry_indexes[record] = Some(match variant == kept_variant {
                    true => entry,
                    false => self.split_entry(entry, variant, assignment.revision, record),
                });
            }
            if entry_pairs.len() > 1 {
                self.entries[entry].remove_unused_variants();
            }
        }
    }

    /// Moves `variant` of the entry at `index` to a new entry, and returns the index of that entry.
    fn split_entry(
        &mut self,
        index: usize,
        variant: usize,
        revision: usize,
        record: usize,
    ) -> usize {
        let mut split = self.create_entry(revision, record);
        let is_tree = revision == self.get_tree_revision();
        let entry = &mut self.entries[index];
        split.record.state.split_from = is_tree.then(|| entry.record.id.clone());
        split.variants.push(entry.variants[variant].clone());
        for (presence, split_presence) in entry.presence.iter_mut().zip(&mut split.presence) {
            if *presence == Presence::Present(variant) {
                (*presence, *split_presence) = (Presence::Absent, Presence::Present(0));
            }
        }
        self.entries.push(split);
        self.entries.len() - 1
    }

    /// Lists the entries without a record that may exist in the revision `neighbor`.
    fn list_unassigned_entries(&self, assignment: &Assignment<'_>, neighbor: usize) -> Vec<usize> {
        self.select_unassigned_entries(assignment, |entry| {
            (entry.presence.get(neighbor)).is_some_and(|presence| *presence != Presence::Absent)
        })
    }

    fn select_unassigned_entries(
        &self,
        assignment: &Assignment<'_>,
        is_selected: impl Fn(&HistoryEntry) -> bool,
    ) -> Vec<usize> {
        let mut is_assigned = vec![false; self.entries.len()];
        for &index in assignment.entry_indexes.iter().flatten() {
            is_assigned[index] = true;
        }
        (0..self.entries.len())
            .filter(|&index| !is_assigned[index] && is_selected(&self.entries[index]))
            .collect()
    }

    /// Applies `find_pairs` to `entries` and to the unassigned records. Returns pairs of the index
    /// of an entry and the index of a record.
    fn pair_entries(
        &self,
        assignment: &Assignment<'_>,
        entries: &[usize],
        find_pairs: PairFinder,
    ) -> Vec<(usize, usize)> {
        let (entries, removed): (Vec<usize>, Vec<_>) = (entries.iter())
            .filter_map(|&index| {
                let entry = &self.entries[index];
                let variant = entry.find_nearest_variant(assignment.revision)?;
                Some((index, entry.create_candidate(variant)))
            })
            .unzip();
        let (records, added): (Vec<usize>, Vec<_>) = (0..assignment.records.len())
            .filter(|&index| assignment.entry_indexes[index].is_none())
            .map(|index| (index, assignment.create_candidate(index)))
            .unzip();
        let pairs = find_pairs(&removed, &added).into_iter();
        pairs
            .map(|(removed, added)| (entries[removed], records[added]))
            .collect()
    }

    /// Marks the entries that have disappeared but may still exist, and returns the other ones.
    fn mark_unseen_entries(
        &mut self,
        assignment: &Assignment<'_>,
        find_unseen: impl FnOnce(&[&HistoryEntry]) -> Vec<bool>,
    ) -> Vec<usize> {
        let revision = assignment.revision;
        let is_tree = revision == self.get_tree_revision();
        let disappeared = self.select_unassigned_entries(assignment, |entry| {
            let previous = entry.presence[..revision].last();
            previous.is_some_and(|presence| *presence != Presence::Absent)
                || (is_tree && entry.was_restored)
        });
        let entries: Vec<_> = (disappeared.iter())
            .map(|&index| &self.entries[index])
            .collect();
        let mut removed = Vec::new();
        for (index, is_unseen) in std::iter::zip(disappeared, find_unseen(&entries)) {
            match is_unseen {
                true => self.entries[index].presence[revision] = Presence::Unseen,
                false => removed.push(index),
            }
        }
        removed
    }

    /// Returns the index of the entry of each record.
    fn create_missing_entries(&mut self, assignment: Assignment<'_>) -> Vec<usize> {
        let mut entry_indexes = Vec::with_capacity(assignment.records.len());
        for (record, entry) in assignment.entry_indexes.into_iter().enumerate() {
            entry_indexes.push(entry.unwrap_or_else(|| {
                let entry = self.create_entry(assignment.revision, record);
                self.entries.push(entry);
                self.entries.len() - 1
            }));
        }
        entry_indexes
    }

    /// Returns an empty entry with a provisional id, for the record at `index` in `revision`.
    fn create_entry(&self, revision: usize, index: usize) -> HistoryEntry {
        let record = StoredRecord {
            id: format!("\0{revision}-{index}"),
            ..StoredRecord::default()
        };
        HistoryEntry::new(record, self.releases.len() + 1)
    }

    fn store_records(
        &mut self,
        revision: usize,
        records: Vec<StoredRecord>,
        variants: Vec<MessageVariant>,
        entry_indexes: &[usize],
    ) {
        let entry_ids: HashMap<String, String> = std::iter::zip(&records, entry_indexes)
            .map(|(record, &index)| (record.id.clone(), self.entries[index].record.id.clone()))
            .collect();
        let previous_release = self.releases[..revision].last();
        let unseen_paths = previous_release.map_or(&[][..], |release| &release.unseen_paths);
        for ((mut record, variant), &index) in records.into_iter().zip(variants).zip(entry_indexes)
        {
            let entry = &mut self.entries[index];
            let is_in_unseen_file = (record.iter_file_paths()).any(|path| {
                (unseen_paths.iter()).any(|unseen| Path::new(path).starts_with(unseen))
            });
            if is_in_unseen_file && entry.presence[revision - 1] == Presence::Absent {
                entry.presence[revision - 1] = Presence::Unseen;
            }
            let variant_index = entry.find_or_add_variant(&variant);
            let later = &entry.presence[revision + 1..];
            let is_newest = later.iter().all(|other| other.get_variant().is_none());
            if !later.is_empty() && !later.contains(&Presence::Present(variant_index)) {
                entry.variants[variant_index] = variant;
            }
            entry.presence[revision] = Presence::Present(variant_index);
            if is_newest || entry.record.error_message.is_empty() {
                let causes = record.causes.iter().filter_map(|id| entry_ids.get(id));
                record.causes = causes.cloned().collect();
                entry.replace_record(record);
            }
        }
    }
}

impl Assignment<'_> {
    fn create_candidate(&self, index: usize) -> MatchCandidate<'_> {
        let record = &self.records[index];
        MatchCandidate {
            record,
            message: &record.error_message,
            key: self.variants[index].key.as_str().into(),
            location: &record.location,
        }
    }
}
