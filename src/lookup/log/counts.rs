//! Counts equivalent log entries and failures, and keeps the first occurrence of each.

use std::{collections::hash_map::Entry, hash::Hash};

use foldhash::{HashMap, HashSet};

use super::{
    batches::EntryBatch,
    failures::{self, FailureGroup},
    filter::LogFilter,
    haystack::Haystack,
    occurrences::OccurrenceGroup,
    signature::compute_signature,
    template::extract_template,
    transport::RawEntry,
};
use crate::{
    diagnostic::{Problem, Result},
    lookup::engine::LogEntry,
    text,
};

/// Limits the search time, because the engine takes at least a millisecond for each entry.
const MAX_ENTRY_COUNT: usize = 50_000;
const MAX_FAILURE_COUNT: usize = 500_000;
/// The limit in bytes for the total text of the retained entries and failures.
const MAX_TEXT_SIZE: usize = 100_000_000;

/// The indices of the log, the batch, and the item within the batch. It restores the log order
/// after parallel processing.
type EntryPosition = (usize, usize, usize);

#[derive(Default)]
pub struct LogCounts {
    /// The key is the entry's signature.
    entries: HashMap<u64, Tally<LogEntry>>,
    /// The key is the failure's template and the signatures of its candidate entries.
    failures: HashMap<(String, Vec<u64>), Tally<FailureLine>>,
    text_size: usize,
}

struct Tally<T> {
    first: T,
    first_position: EntryPosition,
    count: u64,
}

struct FailureLine {
    text: String,
    line_number: u64,
}

/// The distinct entries and failures of one or more logs.
pub struct ReducedLog {
    /// The input for the engine, in log order.
    pub entries: Vec<LogEntry>,
    /// Each failure with the indices of its `entries`, which are empty if the filter rejected it.
    failures: Vec<(FailureGroup, Vec<usize>)>,
}

impl LogCounts {
    pub fn from_batch(
        batch: &EntryBatch,
        (log_index, batch_index): (usize, usize),
        filter: &LogFilter,
        collect_failures: bool,
    ) -> Self {
        let mut counts = Self::default();
        let haystack = Haystack::new(&batch.entries);
        // For each entry, the signatures of the groups that include it.
        let mut signatures = vec![Vec::new(); batch.entries.len()];
        for (group_index, group) in filter.find_groups(&haystack).iter().enumerate() {
            if batch
                .counted_range
                .contains(&group.occurrences[0].entry_index)
            {
                let signature = compute_signature(&haystack, group, &filter.documents);
                counts.count_group(
                    &haystack,
                    group,
                    signature,
                    (log_index, batch_index, group_index),
                );
                for index in group.entry_range.clone().filter(|_| collect_failures) {
                    signatures[index].push(signature);
                }
            }
        }
        for index in batch.counted_range.clone().filter(|_| collect_failures) {
            let signatures = std::mem::take(&mut signatures[index]);
            counts.count_failure(
                &batch.entries[index],
                signatures,
                (log_index, batch_index, index),
            );
        }
        counts
    }

    fn count_group(
        &mut self,
        haystack: &Haystack<'_>,
        group: &OccurrenceGroup<'_>,
        signature: u64,
        position: EntryPosition,
    ) {
        let tally = self.entries.entry(signature).or_insert_with(|| {
            let entry = LogEntry {
                text: [&haystack.text[group.text_span.clone()], group.next_line].concat(),
                count: 0,
                candidates: group.list_candidates(),
            };
            Tally::new(entry, position)
        });
        tally.count += 1;
    }

    /// Does nothing unless `entry` reports a failure.
    fn count_failure(&mut self, entry: &RawEntry, signatures: Vec<u64>, position: EntryPosition) {
        let Some(text) = failures::find_failure_line(&entry.text) else {
            return;
        };
        let key = (extract_template(&text), signatures);
        let line = FailureLine {
            text,
            line_number: entry.line_number,
        };
        self.failures
            .entry(key)
            .or_insert(Tally::new(line, position))
            .count += 1;
    }

    /// Adds the counts of `other`. Fails if the result exceeds one of the limits.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        self.text_size += merge_maps(&mut self.entries, other.entries, |entry| entry.text.len());
        self.text_size += merge_maps(&mut self.failures, other.failures, |line| line.text.len());
        let limit = if self.entries.len() > MAX_ENTRY_COUNT {
            let count = text::format_number(MAX_ENTRY_COUNT);
            format!("{count} distinct entries that may contain a documented error")
        } else if self.failures.len() > MAX_FAILURE_COUNT {
            format!(
                "{} distinct failures",
                text::format_number(MAX_FAILURE_COUNT)
            )
        } else if self.text_size > MAX_TEXT_SIZE {
            format!(
                "{} of distinct entries",
                text::format_size(MAX_TEXT_SIZE as u64)
            )
        } else {
            return Ok(());
        };
        Err(Problem::TooManyLogTemplates { limit }.into())
    }

    /// `log_names` contains the name of each log, by log index.
    pub fn into_reduced_log(self, log_names: &[String]) -> ReducedLog {
        let mut index_by_signature = HashMap::default();
        let mut entries = Vec::new();
        for (signature, Tally { first, count, .. }) in sort_by_position(self.entries) {
            index_by_signature.insert(signature, entries.len());
            entries.push(LogEntry { count, ..first });
        }
        let mut failures = Vec::new();
        for ((template, signatures), tally) in sort_by_position(self.failures) {
            let (log_index, ..) = tally.first_position;
            let failure = FailureGroup {
                template,
                count: tally.count,
                line: tally.first.text,
                file: log_names[log_index].clone(),
                line_number: tally.first.line_number,
            };
            let entry_indices = signatures
                .iter()
                .map(|signature| index_by_signature[signature]);
            failures.push((failure, entry_indices.collect()));
        }
        ReducedLog { entries, failures }
    }
}

impl<T> Tally<T> {
    fn new(first: T, first_position: EntryPosition) -> Self {
        Self {
            first,
            first_position,
            count: 0,
        }
    }
}

impl ReducedLog {
    /// Groups the failures that have no page. `unknown_entry_indices` lists the entries for which
    /// the engine found none.
    pub fn into_unknown_failures(self, unknown_entry_indices: &[usize]) -> Vec<FailureGroup> {
        let unknown_indices: HashSet<&usize> = unknown_entry_indices.iter().collect();
        let unknown_failures = self
            .failures
            .into_iter()
            .filter(|(_, indices)| indices.iter().all(|index| unknown_indices.contains(index)))
            .map(|(failure, _)| failure);
        failures::group_failures(unknown_failures.collect())
    }
}

/// Merges `source` into `target`, and returns the total size of the values with new keys.
fn merge_maps<K: Eq + Hash, T>(
    target: &mut HashMap<K, Tally<T>>,
    source: HashMap<K, Tally<T>>,
    get_size: fn(&T) -> usize,
) -> usize {
    let mut added_size = 0;
    for (key, added) in source {
        match target.entry(key) {
            Entry::Vacant(entry) => added_size += get_size(&entry.insert(added).first),
            Entry::Occupied(entry) => {
                let existing = entry.into_mut();
                existing.count += added.count;
                if added.first_position < existing.first_position {
                    (existing.first, existing.first_position) = (added.first, added.first_position);
                }
            }
        }
    }
    added_size
}

fn sort_by_position<K, T>(map: HashMap<K, Tally<T>>) -> Vec<(K, Tally<T>)> {
    let mut pairs = Vec::from_iter(map);
    pairs.sort_unstable_by_key(|(_, tally)| tally.first_position);
    pairs
}
