//! Hashes every feature of a log entry that can affect the engine's verdict.
//!
//! Timestamps, ids and placeholder values are excluded, so the engine matches a repeated error only
//! once. When the engine starts to use a new feature, add it here and to
//! `static/scripts/log/signature.js`.

use std::{
    collections::BTreeSet,
    hash::{Hash, Hasher},
    ops::Range,
};

use xxhash_rust::xxh3::Xxh3Default;

use super::{
    documents::FilterDocument,
    haystack::{Haystack, find_substrings},
    occurrences::OccurrenceGroup,
    patterns::{LOCATION_SUFFIX, SEVERITY_KEYWORD},
};

/// The number of punctuation characters that are hashed on each side of a fixed part.
const MAX_PUNCTUATION_COUNT: usize = 3;
/// Word counts are capped at this value, because more words do not change the verdict.
const MAX_PROSE_WORD_COUNT: usize = 6;

/// Hashes the features of the text of `group`. For an excerpt, the features that are far from the
/// occurrences are excluded, because most belong to other messages in the chunk.
pub fn compute_signature(
    haystack: &Haystack<'_>,
    group: &OccurrenceGroup<'_>,
    all_documents: &[FilterDocument],
) -> u64 {
    let mut hasher = Xxh3Default::new();
    let text = &haystack.text[group.text_span.clone()];
    let offset = group.text_span.start;
    group.next_line.is_empty().hash(&mut hasher);
    let mut documents = Vec::new();
    for occurrence in &group.occurrences {
        occurrence.source.document_number.hash(&mut hasher);
        let spans = occurrence
            .spans
            .iter()
            .map(|span| span.start - offset..span.end - offset);
        add_spans(&mut hasher, text, spans, group.is_excerpt);
        documents.push(&all_documents[occurrence.source.document_number]);
    }
    if !group.is_excerpt {
        add_frames(&mut hasher, text, &documents);
        let letters = &haystack.letters[haystack.get_letter_span(&group.entry_range)];
        add_origin_names(&mut hasher, letters, &documents);
        add_keywords(&mut hasher, text);
    }
    hasher.finish()
}

/// Hashes each of the `spans` of `text` with its adjacent punctuation, and the number of prose words
/// before, between and after the spans.
fn add_spans(
    hasher: &mut impl Hasher,
    text: &str,
    spans: impl Iterator<Item = Range<usize>>,
    is_excerpt: bool,
) {
    let max_outer_count = if is_excerpt { 1 } else { MAX_PROSE_WORD_COUNT };
    let mut previous_end = None;
    for span in spans {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let gap = before
            .get(previous_end.unwrap_or(span.start)..)
            .unwrap_or_default();
        gap.contains('\n').hash(hasher);
        let word_count = match previous_end.replace(span.end) {
            Some(_) => count_prose_words(gap, MAX_PROSE_WORD_COUNT),
            None => count_prose_words(
                before.rsplit('\n').next().unwrap_or_default(),
                max_outer_count,
            ),
        };
        let start = span.start - measure_punctuation(before.chars().rev());
        (
            word_count,
            &text[start..span.end + measure_punctuation(after.chars())],
        )
            .hash(hasher);
    }
    let after = text[previous_end.unwrap_or_default()..].split('\n').next();
    count_prose_words(after.unwrap_or_default(), max_outer_count).hash(hasher);
}

/// Hashes the stack frames in the source files of `documents`, and the extensions of all frames.
fn add_frames(hasher: &mut impl Hasher, text: &str, documents: &[&FilterDocument]) {
    let mut extensions = BTreeSet::new();
    for suffix in LOCATION_SUFFIX.find_iter(text) {
        let extension = suffix
            .as_str()
            .split([':', '(', '"', ' '])
            .next()
            .unwrap_or_default();
        let start = find_path_start(text, suffix.start());
        let path = &text[start..suffix.start() + extension.len()];
        if documents
            .iter()
            .any(|document| document.has_source_file(path))
        {
            text[start..suffix.end()].hash(hasher);
        }
        extensions.insert(extension);
    }
    extensions.hash(hasher);
}

/// Hashes which origin names of `documents` occur in `letters`, for example in a logger name.
fn add_origin_names(hasher: &mut impl Hasher, letters: &[u8], documents: &[&FilterDocument]) {
    for name in documents
        .iter()
        .flat_map(|document| document.get_origin_names())
    {
        find_substrings(letters, name).next().is_some().hash(hasher);
    }
}

/// Hashes the first occurrence of each keyword in `text`, and every occurrence of `Caused by`. A
/// keyword before a colon can end an exception class, so the entire name is hashed.
fn add_keywords(hasher: &mut impl Hasher, text: &str) {
    let mut seen_keywords = BTreeSet::new();
    for suffix in SEVERITY_KEYWORD.find_iter(text) {
        let keyword = match text[suffix.end()..].starts_with(':') {
            true => &text[find_path_start(text, suffix.start())..suffix.end()],
            false => suffix.as_str(),
        };
        if seen_keywords.insert(keyword) || keyword == "Caused by" {
            keyword.hash(hasher);
        }
    }
}

/// Returns the start of the path or qualified name that ends at `end` in `text`.
fn find_path_start(text: &str, end: usize) -> usize {
    text[..end]
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.$@/\\-".contains(c))
        .len()
}

/// Returns the length in bytes of up to `MAX_PUNCTUATION_COUNT` leading non-alphanumeric
/// `characters`.
fn measure_punctuation(characters: impl Iterator<Item = char>) -> usize {
    characters
        .take_while(|&c| !c.is_alphanumeric() && c != '\n')
        .take(MAX_PUNCTUATION_COUNT)
        .map(char::len_utf8)
        .sum()
}

fn count_prose_words(text: &str, max_count: usize) -> usize {
    text.split_ascii_whitespace()
        .filter(|word| is_prose_word(word))
        .take(max_count)
        .count()
}

/// Returns `true` for a word of a sentence, and `false` for a number, a path or an identifier.
fn is_prose_word(word: &str) -> bool {
    let word = word
        .strip_prefix(|c: char| c.is_ascii_uppercase())
        .unwrap_or(word);
    let word = word.strip_suffix([',', '.', ';', ':']).unwrap_or(word);
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase())
}
