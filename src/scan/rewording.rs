//! Pairs the messages that a scan removes with those that it adds: as rewordings of one error, or
//! as possible successors. `crate::matching` compares the messages, and this module their sources.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{matching::MatchCandidate, store::StoredRecord};
use crate::{
    fingerprint::Fingerprint,
    matching::{
        MessageEdit, MessageIndex, NormalizedMessage, ShortDigest, SimHash, SuccessorSignals,
        hash_symbols,
        pairing::{self, MatchThreshold},
    },
    model::Message,
    text::get_file_name,
};

/// A spelling correction meets this threshold in any file, and a clause edit in the same file.
const REWORDING_THRESHOLD: MatchThreshold = MatchThreshold {
    min_score: 90,
    min_margin: 10,
};
const SPELLING_SCORE: i32 = 100;
const CLAUSE_SCORE: i32 = 70;
const SAME_FILE_SCORE: i32 = 30;
/// For equal file names in different directories: a moved file, or two files named `mod.rs`.
const SAME_FILE_NAME_SCORE: i32 = 15;
const SAME_LINE_SCORE: i32 = 15;
/// Added for equal codes of table entries, and subtracted for different ones.
const CODE_SCORE: i32 = 25;
/// An edit that rewords a message rarely also changes its severity.
const DIFFERENT_SEVERITY_SCORE: i32 = -10;

/// Returns the pairs of an index into `removed` and an index into `added` that are the same error.
pub fn find_rewordings(
    removed: &[MatchCandidate<'_>],
    added: &[MatchCandidate<'_>],
) -> Vec<(usize, usize)> {
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let mut index = MessageIndex::default();
    let mut removed_digests = Vec::new();
    for message in removed.iter().map(normalize_message) {
        index.insert_message(message.to_digest(), message.hash_without_each_clause());
        removed_digests.push(message.to_digest());
    }
    let edits: Vec<HashMap<ShortDigest, MessageEdit>> = added
        .par_iter()
        .map(|candidate| {
            index
                .find_matches(&normalize_message(candidate))
                .into_iter()
                .collect()
        })
        .collect();

    let removed_keys: Vec<_> = removed_digests
        .iter()
        .map(|digest| vec![hash_key(digest)])
        .collect();
    let added_keys: Vec<_> = edits
        .iter()
        .map(|edits| edits.keys().map(hash_key).collect())
        .collect();
    pairing::find_pairs(
        &removed_keys,
        &added_keys,
        |removed_index, added_index| {
            let edit = edits[added_index][&removed_digests[removed_index]];
            score_rewording(&removed[removed_index], &added[added_index], edit)
        },
        REWORDING_THRESHOLD,
    )
}

/// Returns pairs of an index into `removed` and the index of its possible successor in `added`.
pub fn find_possible_successors(
    removed: &[MatchCandidate<'_>],
    added: &[MatchCandidate<'_>],
) -> Vec<(usize, usize)> {
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let [removed_hashes, added_hashes] = [removed, added].map(compute_sim_hashes);
    let [removed_keys, added_keys] = [removed, added].map(build_location_keys);
    pairing::find_pairs(
        &removed_keys,
        &added_keys,
        |removed_index, added_index| {
            let distance =
                removed_hashes[removed_index].compute_distance(added_hashes[added_index]);
            score_successor(&removed[removed_index], &added[added_index], distance)
        },
        SuccessorSignals::THRESHOLD,
    )
}

fn score_rewording(
    previous: &MatchCandidate<'_>,
    current: &MatchCandidate<'_>,
    edit: MessageEdit,
) -> i32 {
    if let [Some(previous_symbols), Some(current_symbols)] = [previous, current]
        .map(|candidate| hash_symbols(&Message::new(candidate.message.to_owned())))
        && previous_symbols != current_symbols
    {
        return 0;
    }
    let edit_score = if edit == MessageEdit::Clause {
        CLAUSE_SCORE
    } else {
        SPELLING_SCORE
    };
    let code_score = match have_equal_entry_codes(previous, current) {
        Some(true) => CODE_SCORE,
        Some(false) => -CODE_SCORE,
        None => 0,
    };
    let severity_score = if previous.record.severity == current.record.severity {
        0
    } else {
        DIFFERENT_SEVERITY_SCORE
    };
    edit_score + score_location(previous, current) + code_score + severity_score
}

fn score_location(previous: &MatchCandidate<'_>, current: &MatchCandidate<'_>) -> i32 {
    if have_same_line(previous, current) {
        SAME_FILE_SCORE + SAME_LINE_SCORE
    } else if current
        .record
        .iter_file_paths()
        .any(|path| path == previous.location.file_path)
    {
        SAME_FILE_SCORE
    } else if get_source_file_name(previous) == get_source_file_name(current) {
        SAME_FILE_NAME_SCORE
    } else {
        0
    }
}

fn score_successor(
    previous: &MatchCandidate<'_>,
    current: &MatchCandidate<'_>,
    message_distance: u32,
) -> i32 {
    let signals = SuccessorSignals {
        message_distance: Some(message_distance),
        has_same_code: have_equal_entry_codes(previous, current) == Some(true),
        has_same_explanation: false,
        has_same_file: get_source_file_name(previous) == get_source_file_name(current),
        has_same_line: have_same_line(previous, current),
    };
    signals.compute_score()
}

fn normalize_message(candidate: &MatchCandidate<'_>) -> NormalizedMessage {
    NormalizedMessage::from_message(&Message::new(candidate.message.to_owned()))
}

fn compute_sim_hashes(candidates: &[MatchCandidate<'_>]) -> Vec<SimHash> {
    candidates
        .par_iter()
        .map(|candidate| SimHash::from_message(&normalize_message(candidate)))
        .collect()
}

/// Returns the blocking keys of each candidate: its file name, its line and its entry code.
fn build_location_keys(candidates: &[MatchCandidate<'_>]) -> Vec<Vec<u64>> {
    let mut keys_by_candidate = Vec::new();
    for candidate in candidates {
        let name = get_source_file_name(candidate);
        let mut keys = vec![
            hash_key(&name),
            hash_key(&(name, candidate.location.line_number)),
        ];
        keys.extend(get_entry_code(candidate.record).as_ref().map(hash_key));
        keys_by_candidate.push(keys);
    }
    keys_by_candidate
}

fn hash_key(key: &impl std::hash::Hash) -> u64 {
    Fingerprint::from_value(key).into()
}

/// Omits the directory, so that a file can move in the same commit.
fn get_source_file_name<'a>(candidate: &MatchCandidate<'a>) -> &'a str {
    get_file_name(&candidate.location.file_path)
}

/// Returns the code only if `record` is the table entry that defines it.
fn get_entry_code(record: &StoredRecord) -> Option<&str> {
    record
        .error_code
        .as_deref()
        .filter(|_| record.error_type.as_deref() == Some("error_code"))
}

/// Returns `None` unless both records are table entries.
fn have_equal_entry_codes(
    previous: &MatchCandidate<'_>,
    current: &MatchCandidate<'_>,
) -> Option<bool> {
    Some(get_entry_code(previous.record)? == get_entry_code(current.record)?)
}

fn have_same_line(previous: &MatchCandidate<'_>, current: &MatchCandidate<'_>) -> bool {
    previous.location == current.location && current.location.line_number.is_some()
}
