//! Builds the history table from stored records. It migrates format 1, and combines the duplicate
//! lines that a merge leaves.

use std::{collections::BTreeSet, ops::RangeInclusive};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    entry::{HistoryEntry, MessageVariant, Presence},
    table::HistoryTable,
};
use crate::{
    model::{ReleaseHistory, ReleaseRange, Version},
    scan::{
        records::compute_message_key,
        store::{ScanStore, StoredLocation, StoredRecord},
    },
};

/// The index of each release, by every spelling of its version that the file contains.
type ReleaseIndexes<'a> = HashMap<&'a str, usize>;

impl HistoryTable {
    /// The column of the working tree is empty: every scan fills it again.
    pub fn from_store(store: &ScanStore) -> Self {
        let mut table = Self::default();
        for release in &store.state.releases {
            if table.find_release(&release.version).is_none() {
                let index = table.find_or_insert_release(&release.version);
                table.releases[index] = release.clone();
            }
        }
        // A merge can lose the line with the list of releases.
        let names: BTreeSet<&str> = (store.records.iter())
            .flat_map(|record| record.release_history.as_ref())
            .flat_map(iter_version_names)
            .chain(store.state.version.as_deref())
            .collect();
        for name in &names {
            table.find_or_insert_release(name);
        }
        let indexes: ReleaseIndexes<'_> = names
            .into_iter()
            .filter_map(|name| Some((name, table.find_release(name)?)))
            .collect();
        let entries = store.records.par_iter().map(|record| {
            let mut entry = HistoryEntry::new(record.clone(), table.releases.len() + 1);
            match (entry.record.release_history.take(), &store.state.version) {
                (Some(history), _) => apply_history(&mut entry, &history, &indexes),
                (None, Some(version)) => migrate_entry(&mut entry, version, indexes[&**version]),
                (None, None) => {}
            }
            let is_in_last_release = entry.get_release_presence().last() != Some(&Presence::Absent);
            entry.was_restored = record.is_current() && !is_in_last_release;
            entry
        });
        table.entries = merge_duplicates(entries.collect());
        table.undo_splits();
        table
    }

    /// Returns the releases of each entry that the working tree has split off to its origin.
    fn undo_splits(&mut self) {
        for index in 0..self.entries.len() {
            let origin_id = self.entries[index].record.state.split_from.take();
            let origin = origin_id
                .and_then(|id| self.entries.iter().position(|entry| entry.record.id == id));
            if let Some(Ok([entry, origin])) =
                origin.map(|origin| self.entries.get_disjoint_mut([index, origin]))
            {
                merge_presence(origin, entry);
                entry.presence.fill(Presence::Absent);
                entry.variants.clear();
            }
        }
    }
}

fn iter_version_names(history: &ReleaseHistory) -> impl Iterator<Item = &str> {
    let message_ranges = history.messages.iter().flat_map(|item| &item.releases);
    let range_names = message_ranges
        .chain(&history.unseen)
        .flat_map(|ReleaseRange(first, last)| [first, last]);
    range_names.chain(&history.removed).map(String::as_str)
}

fn apply_history(entry: &mut HistoryEntry, history: &ReleaseHistory, indexes: &ReleaseIndexes<'_>) {
    let to_indexes = |ReleaseRange(first, last): &ReleaseRange| -> RangeInclusive<usize> {
        indexes[&**first]..=indexes[&**last]
    };
    for index in history.unseen.iter().flat_map(to_indexes) {
        entry.presence[index] = Presence::Unseen;
    }
    for released in &history.messages {
        let message = (released.message.as_ref()).unwrap_or(&entry.record.error_message);
        let variant = MessageVariant {
            key: compute_message_key(message),
            message: message.clone(),
            location: StoredLocation {
                file_path: released.file_path.clone(),
                line_number: released.line_number,
            },
            commit: released.commit.clone(),
        };
        let variant = entry.find_or_add_variant(&variant);
        for index in released.releases.iter().flat_map(to_indexes) {
            entry.presence[index] = Presence::Present(variant);
        }
    }
}

/// Format 1 stores only `version`, the most recent `--version`, which has the index `release`. That
/// release has the error unless `until` is an earlier version.
fn migrate_entry(entry: &mut HistoryEntry, version: &str, release: usize) {
    let StoredRecord { until, state, .. } = &entry.record;
    let is_in_release =
        (until.as_deref()).is_none_or(|until| Version::new(until) == Version::new(version));
    if state.migrated.is_some() && is_in_release {
        entry.variants.push(MessageVariant {
            commit: None,
            ..MessageVariant::from_record(&entry.record)
        });
        entry.presence[release] = Presence::Present(0);
    }
}

/// Merges the entries that have the same id, or the same code and message.
fn merge_duplicates(entries: Vec<HistoryEntry>) -> Vec<HistoryEntry> {
    let keys: Vec<_> = entries
        .par_iter()
        .map(|HistoryEntry { record, .. }| {
            let key = compute_message_key(&record.error_message);
            (record.error_code.clone(), key)
        })
        .collect();
    let (mut indexes_by_id, mut indexes_by_key) = (HashMap::default(), HashMap::default());
    let mut merged: Vec<HistoryEntry> = Vec::with_capacity(entries.len());
    for (entry, key) in entries.into_iter().zip(keys) {
        let index = (indexes_by_id.get(&entry.record.id))
            .or(indexes_by_key.get(&key))
            .copied()
            .unwrap_or(merged.len());
        indexes_by_id.insert(entry.record.id.clone(), index);
        indexes_by_key.insert(key, index);
        match merged.get_mut(index) {
            Some(first) => merge_entry(first, &entry),
            None => merged.push(entry),
        }
    }
    merged
}

fn merge_entry(entry: &mut HistoryEntry, other: &HistoryEntry) {
    entry.absorb_record(&other.record);
    (entry.record.other_messages).extend(other.record.iter_messages().cloned());
    if other.record.is_current() {
        entry.record.until = None;
    }
    merge_presence(entry, other);
}

/// Adds the releases of `other` to `entry`.
fn merge_presence(entry: &mut HistoryEntry, other: &HistoryEntry) {
    for (index, presence) in other.presence.iter().enumerate() {
        entry.presence[index] = match (entry.presence[index], *presence) {
            (own @ Presence::Present(_), _) | (own, Presence::Absent) => own,
            (_, Presence::Unseen) => Presence::Unseen,
            (_, Presence::Present(variant)) => {
                let variant = &other.variants[variant];
                let own_variant = entry.find_or_add_variant(variant);
                // The location must be that of the last release.
                if !entry.presence[index..].contains(&Presence::Present(own_variant)) {
                    entry.variants[own_variant] = variant.clone();
                }
                Presence::Present(own_variant)
            }
        };
    }
}
