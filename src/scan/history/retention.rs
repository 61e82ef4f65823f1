//! Carries the stored data that no scan can extract again, such as ids, over to the new entries,
//! and decides which of the remaining orphans are kept.

use std::{collections::BTreeSet, path::Path};

use foldhash::{HashMap, HashSet};

use super::{
    entry::{ALIASES_FIELD, HistoryEntry, Presence, list_aliases},
    identity::OrphanMatching,
    table::HistoryTable,
    visibility::{MissingMessage, Visibility},
};
use crate::{
    matching::revoked_slug,
    scan::{
        git,
        store::{ScanStore, StoredRecord},
    },
};

/// The number of characters of a commit hash that `until` contains.
const SHORT_COMMIT_LENGTH: usize = 10;

pub struct OrphanReconciler<'a> {
    pub previous: &'a ScanStore,
    /// The file that contains `previous`.
    pub path: &'a Path,
    /// The revisions that were read. The last one is the working tree.
    pub revisions: &'a BTreeSet<usize>,
    /// `None` if the scanned directory is not the last revision.
    pub visibility: Option<&'a Visibility<'a>>,
    pub is_extractor_changed: bool,
    /// Returns `true` if an explanation refers to a record by this name.
    pub is_explained_name: &'a dyn Fn(&str) -> bool,
    pub today: &'a str,
}

impl OrphanReconciler<'_> {
    /// Gives each new entry of `table` the id of its orphan, and adds the other `orphans` that must
    /// be kept. Returns the ids that replace provisional ids.
    pub fn reconcile_orphans(
        &self,
        table: &mut HistoryTable,
        mut orphans: Vec<HistoryEntry>,
    ) -> HashMap<String, String> {
        let matching = OrphanMatching::new(&orphans, &table.entries, self.is_extractor_changed);
        for (orphan, entry) in matching.find_possible_successors(&orphans, &table.entries) {
            orphans[orphan].record.possible_successor =
                Some(table.entries[entry].record.id.clone());
        }
        for &orphan in &matching.refined_orphans {
            if let Some(entry) = matching.entry_indexes[orphan] {
                orphans[orphan]
                    .record
                    .correct_message(&table.entries[entry].record.error_message);
            }
        }
        let mut final_ids = HashMap::default();
        let unmatched = self.continue_orphans(table, orphans, &matching, &mut final_ids);
        if !matching.new_entries.is_empty() && !self.previous.records.is_empty() {
            let discarded = self.read_discarded_entries(table.releases.len() + 1);
            let matching = OrphanMatching::new(&discarded, &table.entries, false);
            self.continue_orphans(table, discarded, &matching, &mut final_ids);
        }
        // The earlier extractor may have missed these messages in the releases that it read.
        for &index in matching
            .new_entries
            .iter()
            .filter(|_| self.is_extractor_changed)
        {
            table.entries[index].mark_unseen(|revision| !self.revisions.contains(&revision));
        }
        let unmatched = table.absorb_orphans(unmatched);
        table.entries.extend(self.retain_orphans(unmatched));
        final_ids
    }

    /// Applies `matching`, adds the replaced ids to `final_ids`, and returns the unmatched orphans.
    fn continue_orphans(
        &self,
        table: &mut HistoryTable,
        orphans: Vec<HistoryEntry>,
        matching: &OrphanMatching,
        final_ids: &mut HashMap<String, String>,
    ) -> Vec<HistoryEntry> {
        let mut unmatched = Vec::new();
        for (orphan, index) in orphans.into_iter().zip(&matching.entry_indexes) {
            match index.map(|index| &mut table.entries[index]) {
                Some(entry) => {
                    final_ids.insert(entry.record.id.clone(), orphan.record.id.clone());
                    entry.continue_orphan(&orphan, self.revisions);
                }
                None => unmatched.push(orphan),
            }
        }
        unmatched
    }

    /// Returns the records that are missing from the file because a merge conflict was resolved
    /// with one side. Explanations from the other side still refer to their ids.
    fn read_discarded_entries(&self, revision_count: usize) -> Vec<HistoryEntry> {
        let records = self.previous.records.iter();
        let mut ids: HashSet<String> = records.map(|record| record.id.clone()).collect();
        git::read_merge_sides(self.path)
            .iter()
            .filter_map(|text| ScanStore::parse(text, self.path).ok())
            .filter(|store| store.state.extractor == self.previous.state.extractor)
            .flat_map(|store| store.records)
            .filter(|record| ids.insert(record.id.clone()))
            .map(|record| HistoryEntry::new(record, revision_count))
            .collect()
    }

    /// Returns those of `orphans` that stay in the file. The others describe messages that neither
    /// a release nor the working tree has.
    fn retain_orphans(&self, orphans: Vec<HistoryEntry>) -> Vec<HistoryEntry> {
        let (current, mut removed): (Vec<_>, Vec<_>) =
            (orphans.into_iter()).partition(|orphan| orphan.record.is_current());
        let missing: Vec<_> = (current.iter())
            .map(|orphan| MissingMessage {
                record: &orphan.record,
                may_be_unrecognized: self.may_be_unrecognized(orphan),
            })
            .collect();
        let are_unseen = match self.visibility {
            Some(visibility) => visibility.find_unseen(&missing),
            None => vec![true; missing.len()],
        };
        let mut retained = Vec::new();
        for (orphan, is_unseen) in current.into_iter().zip(are_unseen) {
            match is_unseen {
                true => retained.push(self.mark_unseen(orphan)),
                false => removed.push(self.mark_removed(orphan)),
            }
        }
        removed.retain(|orphan| is_irreplaceable(orphan) || self.is_explained(&orphan.record));
        for mut orphan in removed {
            orphan.clear_revisions(self.revisions);
            retained.push(orphan);
        }
        retained
    }

    fn is_explained(&self, record: &StoredRecord) -> bool {
        let aliases = list_aliases(record);
        let mut names = [&record.id, &record.slug].into_iter().chain(&aliases);
        // A code is no reason to keep a record, because the record's successor has it too.
        names.any(|name| (self.is_explained_name)(name))
    }

    fn may_be_unrecognized(&self, orphan: &HistoryEntry) -> bool {
        self.is_extractor_changed || orphan.record.state.is_unrecognized
    }

    /// Keeps the stored history of `orphan`, and claims nothing about newer revisions.
    fn mark_unseen(&self, mut orphan: HistoryEntry) -> HistoryEntry {
        let last_release = orphan.iter_releases().next_back().map(|(index, _)| index);
        let tree_revision = orphan.presence.len() - 1;
        let start = last_release.unwrap_or(tree_revision);
        orphan.mark_unseen(|revision| revision >= start && self.revisions.contains(&revision));
        orphan.record.state.is_unrecognized = self.may_be_unrecognized(&orphan);
        orphan.record.possible_successor = None;
        orphan.record.unreleased &= self.revisions.len() == 1;
        orphan
    }

    /// No release is known to have the message, so `until` is its commit or the date.
    fn mark_removed(&self, mut orphan: HistoryEntry) -> HistoryEntry {
        let record = &mut orphan.record;
        let short_commit =
            (record.analyzed_sha.as_ref()).and_then(|id| id.get(..SHORT_COMMIT_LENGTH));
        record.until = Some(short_commit.unwrap_or(self.today).to_owned());
        record.state.is_unrecognized = false;
        orphan
    }
}

/// Returns `true` if `orphan` has data that no release can provide: the history of a project
/// without scanned releases, history from format 1, or fields that a user added.
fn is_irreplaceable(orphan: &HistoryEntry) -> bool {
    let mut field_names = orphan.record.extra_fields.keys();
    orphan.get_release_presence().is_empty()
        || orphan.record.state.migrated.is_some()
        || field_names.any(|name| name != ALIASES_FIELD && name != revoked_slug::FIELD_NAME)
}

impl HistoryEntry {
    /// Takes over the id and the retained data of `orphan`. `revisions` are those that were read.
    fn continue_orphan(&mut self, orphan: &HistoryEntry, revisions: &BTreeSet<usize>) {
        let stored = &orphan.record;
        (self.record.id, self.record.slug) = (stored.id.clone(), stored.slug.clone());
        self.record.other_messages = stored.iter_messages().cloned().collect();
        self.absorb_record(stored);
        self.mark_unseen(|revision| {
            !revisions.contains(&revision) && orphan.presence[revision] == Presence::Unseen
        });
    }
}
