//! Tests the reducer with the cases in `tests/logs.json`, and at batch and chunk boundaries.

mod differential;

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{Log, LogReducer, documents::FilterDocument, filter::LogFilter};
use crate::lookup::engine::LogEntry;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LogFixture {
    documents: Vec<FilterDocument>,
    cases: Vec<LogCase>,
    long_line: LongLineCase,
}

#[derive(Deserialize)]
struct LongLineCase {
    text: String,
    candidates: BTreeSet<Vec<usize>>,
}

#[derive(Deserialize)]
struct LogCase {
    name: String,
    log: Vec<String>,
    entries: Vec<ExpectedEntry>,
}

#[derive(Deserialize)]
struct ExpectedEntry {
    /// The 0-based indices of the first and the last line.
    lines: (usize, usize),
    /// The lines after normalization, if it changes them.
    text: Option<Vec<String>>,
    count: u64,
    candidates: Vec<usize>,
}

impl LogCase {
    fn get_expected_entries(&self, repeat_count: u64) -> Vec<LogEntry> {
        let entries = self.entries.iter().map(|entry| LogEntry {
            text: entry
                .text
                .as_deref()
                .unwrap_or(&self.log[entry.lines.0..=entry.lines.1])
                .join("\n")
                .replace("\n\n", "\n"),
            count: entry.count * repeat_count,
            candidates: entry.candidates.clone(),
        });
        entries.collect()
    }

    fn has_multiline_entry(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.lines.0 < entry.lines.1)
    }
}

fn load_fixture() -> LogFixture {
    serde_json::from_str(include_str!("../../../../tests/logs.json")).unwrap()
}

fn reduce_log(documents: &[FilterDocument], log: &str) -> Vec<LogEntry> {
    let reducer = LogReducer {
        filter: LogFilter::new(documents.to_vec()),
    };
    reducer
        .reduce_logs(vec![Log::new("log", log.as_bytes()).unwrap()], false)
        .unwrap()
        .entries
}

fn sum_counts(entries: &[LogEntry]) -> u64 {
    entries.iter().map(|entry| entry.count).sum()
}

#[test]
fn shared_cases_pass_with_every_line_ending() {
    let LogFixture {
        documents, cases, ..
    } = load_fixture();
    for case in cases {
        for line_ending in ["\n", "\r\n", "\r"] {
            let entries = reduce_log(&documents, &case.log.join(line_ending));
            assert_eq!(entries, case.get_expected_entries(1), "{}", case.name);
        }
    }
}

#[test]
fn entries_at_batch_boundaries_are_counted_once() {
    const REPEAT_COUNT: usize = 4000;
    let LogFixture {
        documents, cases, ..
    } = load_fixture();
    for case in cases.iter().filter(|case| case.has_multiline_entry()) {
        let log = format!("{}\nINFO next\n", case.log.join("\n")).repeat(REPEAT_COUNT);
        let expected = case.get_expected_entries(REPEAT_COUNT as u64);
        assert_eq!(reduce_log(&documents, &log), expected, "{}", case.name);
    }
}

#[test]
fn message_at_a_chunk_boundary_is_counted_once() {
    let documents = load_fixture().documents;
    for padding in (600..2000).step_by(7) {
        let log = format!(
            "{} lease 7 has expired {}",
            "é.".repeat(padding),
            "x ".repeat(4000)
        );
        assert_eq!(sum_counts(&reduce_log(&documents, &log)), 1, "{padding}");
    }
}

#[test]
fn messages_in_a_long_line_become_separate_entries() {
    let LogFixture {
        documents,
        long_line,
        ..
    } = load_fixture();
    let entries = reduce_log(&documents, &long_line.text.repeat(100));
    let candidates = BTreeSet::from_iter(entries.into_iter().map(|entry| entry.candidates));
    assert_eq!(candidates, long_line.candidates);
}

#[test]
fn each_occurrence_in_a_long_line_is_counted() {
    for separator in [" | ", " ", ";"] {
        let log = format!("lease 7 has expired{separator}").repeat(10_000);
        let entries = reduce_log(&load_fixture().documents, &log);
        assert_eq!(sum_counts(&entries), 10_000, "{separator:?}");
    }
}
