//! Derives the stored records, with their version fields, from the history table.

use foldhash::HashSet;
use rayon::prelude::*;

use super::{
    entry::{HistoryEntry, MessageVariant, Presence},
    table::HistoryTable,
};
use crate::{
    model::{LocationContext, ReleaseHistory, ReleaseRange, ReleasedMessage, Version},
    scan::{
        records::compute_message_key,
        store::{MigratedHistory, ScannedRelease, StoredRecord, StoredSite},
    },
};

impl HistoryTable {
    /// Returns the records, sorted by slug. Slugs are stable, so a reworded or moved message stays
    /// on the same line of the file.
    pub fn into_records(self) -> Vec<StoredRecord> {
        let releases = &self.releases;
        let mut records: Vec<_> = (self.entries.into_par_iter())
            .map(|entry| export_entry(entry, releases))
            .collect();
        remove_reused_former_messages(&mut records);
        records.sort_by(|a, b| a.slug.cmp(&b.slug));
        records
    }
}

fn export_entry(mut entry: HistoryEntry, releases: &[ScannedRelease]) -> StoredRecord {
    let tree_presence = entry.get_tree_presence();
    let last_variant = entry
        .iter_releases()
        .next_back()
        .map(|(_, variant)| variant.clone());
    let is_released = last_variant.is_some();
    if let Some(variant) = last_variant.filter(|_| tree_presence == Presence::Absent) {
        revert_to_variant(&mut entry.record, variant);
    }
    // The versions of a removed record that no release has are those that it was stored with.
    if is_released || tree_presence != Presence::Absent {
        entry.record.since = derive_since(&entry, releases);
        entry.record.until = derive_until(&entry, releases);
    }
    let is_absent_from_releases = !is_released
        && entry.record.since.is_none()
        && entry.get_release_presence().last() == Some(&Presence::Absent);
    entry.record.unreleased = is_absent_from_releases
        && match tree_presence {
            Presence::Present(_) => true,
            Presence::Unseen => entry.record.unreleased,
            Presence::Absent => false,
        };
    let history = build_history(&entry, releases);
    if !releases.is_empty() {
        entry.record.other_messages.clear();
    }
    entry.record.other_messages = list_former_messages(&entry.record, &history);
    entry.record.release_history = (history != ReleaseHistory::default()).then_some(history);
    entry.record
}

/// Makes `record`, which is no longer in the source, describe `variant` if it describes a text
/// that was never released, or a location that has no commit.
fn revert_to_variant(record: &mut StoredRecord, variant: MessageVariant) {
    let has_link = record.analyzed_sha.is_some() || variant.commit.is_none();
    if has_link && compute_message_key(&record.error_message) == variant.key {
        return;
    }
    record.locations = vec![StoredSite {
        file_path: variant.location.file_path.clone(),
        line_number: variant.location.line_number,
        context: LocationContext::default(),
    }];
    (record.error_message, record.location) = (variant.message, variant.location);
    record.analyzed_sha = variant.commit;
    (record.source_code, record.source_code_start) = (None, None);
}

/// Returns the first release that has the error, if the release before it is known to lack it.
fn derive_since(entry: &HistoryEntry, releases: &[ScannedRelease]) -> Option<String> {
    let first = entry.iter_releases().next().map(|(index, _)| index);
    let earlier = &entry.get_release_presence()[..first.unwrap_or(releases.len())];
    let migrated = entry.record.state.migrated.as_ref();
    // A version from format 1 is kept unless a scanned release contradicts it.
    let migrated_since = migrated
        .and_then(|history| history.since.clone())
        .filter(|since| {
            let start =
                releases.partition_point(|release| compare_versions(release, since).is_lt());
            let precedes_releases =
                (releases.first()).is_none_or(|release| compare_versions(release, since).is_gt());
            precedes_releases
                || (earlier.get(start..)).is_some_and(|after| !after.contains(&Presence::Absent))
        });
    let scanned_since = first.filter(|_| earlier.last() == Some(&Presence::Absent));
    migrated_since.or(scanned_since.map(|index| releases[index].version.clone()))
}

/// Returns the last release that has the error, if the working tree is known to lack it.
fn derive_until(entry: &HistoryEntry, releases: &[ScannedRelease]) -> Option<String> {
    if entry.get_tree_presence() != Presence::Absent {
        return None;
    }
    let (last, _) = entry.iter_releases().next_back()?;
    let migrated_until = match (&entry.record.state.migrated, releases.get(last + 1)) {
        // A version from format 1 is kept if it is between this release and the next scanned one.
        (
            Some(MigratedHistory {
                until: Some(until), ..
            }),
            Some(next),
        ) => Some(until)
            .filter(|until| compare_versions(&releases[last], until).is_lt())
            .filter(|until| compare_versions(next, until).is_gt()),
        _ => None,
    };
    Some(migrated_until.unwrap_or(&releases[last].version).clone())
}

fn compare_versions(release: &ScannedRelease, version: &str) -> std::cmp::Ordering {
    Version::new(&release.version).cmp(&Version::new(version))
}

fn build_history(entry: &HistoryEntry, releases: &[ScannedRelease]) -> ReleaseHistory {
    let presence = entry.get_release_presence();
    let mut history = ReleaseHistory {
        releases: list_ranges(presence, releases, |value| value.get_variant().is_some()),
        unseen: list_ranges(presence, releases, |value| value == Presence::Unseen),
        ..ReleaseHistory::default()
    };
    for (pair, release) in presence.array_windows().zip(releases.iter().skip(1)) {
        let versions = match *pair {
            [Presence::Absent, Presence::Present(_)] => &mut history.added,
            [Presence::Present(_), Presence::Absent] => &mut history.removed,
            [Presence::Present(old), Presence::Present(new)] if old != new => &mut history.reworded,
            _ => continue,
        };
        versions.push(release.version.clone());
    }
    let mut variant_indexes: Vec<(usize, usize)> = (0..entry.variants.len())
        .filter_map(|index| {
            let last = (presence.iter()).rposition(|value| *value == Presence::Present(index))?;
            Some((last, index))
        })
        .collect();
    variant_indexes.sort_unstable();
    for (_, index) in variant_indexes {
        let variant = entry.variants[index].clone();
        history.messages.push(ReleasedMessage {
            message: Some(variant.message).filter(|text| *text != entry.record.error_message),
            releases: list_ranges(presence, releases, |value| {
                value == Presence::Present(index)
            }),
            file_path: variant.location.file_path,
            line_number: variant.location.line_number,
            commit: variant.commit,
        });
    }
    history
}

/// Returns the ranges of consecutive releases whose presence satisfies `is_included`.
fn list_ranges(
    presence: &[Presence],
    releases: &[ScannedRelease],
    is_included: impl Fn(Presence) -> bool,
) -> Vec<ReleaseRange> {
    let mut ranges = Vec::new();
    let mut start = 0;
    for run in presence.chunk_by(|a, b| is_included(*a) == is_included(*b)) {
        if is_included(run[0]) {
            let [first, last] = [start, start + run.len() - 1].map(|index| &releases[index]);
            ranges.push(ReleaseRange(first.version.clone(), last.version.clone()));
        }
        start += run.len();
    }
    ranges
}

/// Returns the distinct messages of `record` and `history` other than the current one.
fn list_former_messages(record: &StoredRecord, history: &ReleaseHistory) -> Vec<String> {
    let migrated = record
        .state
        .migrated
        .iter()
        .flat_map(|history| &history.messages);
    let released = history
        .messages
        .iter()
        .filter_map(|item| item.message.as_ref());
    let mut messages: Vec<String> = (migrated.chain(&record.other_messages).chain(released))
        .filter(|message| **message != record.error_message)
        .cloned()
        .collect();
    if !messages.is_empty() {
        let mut keys = HashSet::from_iter([compute_message_key(&record.error_message)]);
        messages.retain(|message| keys.insert(compute_message_key(message)));
    }
    messages
}

/// Removes from `other_messages` each message that is the current message of a record, so that a
/// search for it finds only that record.
fn remove_reused_former_messages(records: &mut [StoredRecord]) {
    if (records.iter()).all(|record| record.other_messages.is_empty()) {
        return;
    }
    let current_messages: HashSet<_> = (records.par_iter())
        .filter(|record| record.is_current())
        .map(|record| {
            (
                record.error_code.clone(),
                compute_message_key(&record.error_message),
            )
        })
        .collect();
    for StoredRecord {
        other_messages,
        error_code,
        ..
    } in records
    {
        other_messages.retain(|message| {
            !current_messages.contains(&(error_code.clone(), compute_message_key(message)))
        });
    }
}
