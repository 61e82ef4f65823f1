//! The term dictionary: sorted keys with their weights and postings, split into shards.
//!
//! Shards partition the keys by range, not by hash. A prefix search therefore loads one or two
//! shards, and the many numbers in a log are in the same shard.

use std::{cmp::Ordering, ops::RangeInclusive};

use rayon::prelude::*;

use super::{postings::Postings, serialize_json};
use crate::words;

/// In bytes. For a smaller shard, the cost of an additional request exceeds the saving.
const MIN_SHARD_SIZE: usize = 1024;
/// The lengths of the words that are indexed for spelling correction.
const SPELLING_TERM_LENGTHS: RangeInclusive<usize> = 4..=24;

pub struct TermDictionary {
    terms: Vec<DictionaryTerm>,
}

struct DictionaryTerm {
    key: Box<str>,
    weight: u32,
    document_frequency: u32,
    encoded_postings: Box<str>,
}

/// A range of the terms of a dictionary.
pub struct DictionaryShard<'a>(&'a [DictionaryTerm]);

/// The quantity that is balanced between the shards of a dictionary.
#[derive(Clone, Copy)]
pub enum ShardBalance {
    /// For keys that are queried equally often, such as the rare words in typed queries.
    Bytes,
    /// For keys whose query frequency is proportional to their document frequency, such as the
    /// words in pasted text. The most frequently loaded shards are then the smallest.
    Traffic,
}

impl ShardBalance {
    fn compute_cost(self, size: usize, posting_count: usize) -> f64 {
        match self {
            Self::Bytes => size as f64,
            Self::Traffic => (size as f64 * posting_count as f64).sqrt(),
        }
    }
}

/// Returns the inverse document frequency (IDF) of `key`, scaled and rounded to a positive integer.
pub fn compute_weight(key: &str, document_frequency: u32, document_count: usize) -> u32 {
    // This lower bound gives a small site the same score scale as a large one.
    const MIN_DOCUMENT_COUNT: usize = 2000;
    const MAX_STOP_WORD_WEIGHT: u32 = 5;
    let idf =
        (document_count.max(MIN_DOCUMENT_COUNT) as f64 / f64::from(document_frequency)).ln_1p();
    let weight = ((2.0 * idf).round() as u32).max(1);
    if words::is_stop_word(key) {
        weight.min(MAX_STOP_WORD_WEIGHT)
    } else {
        weight
    }
}

impl TermDictionary {
    pub fn new(entries: impl Iterator<Item = (Box<str>, Postings)>, document_count: usize) -> Self {
        // The capacity allows for `with_spelling_terms`, which at most doubles the term count.
        let mut terms = Vec::with_capacity(2 * entries.size_hint().0);
        terms.extend(entries.map(|(key, postings)| DictionaryTerm {
            weight: compute_weight(&key, postings.document_count, document_count),
            document_frequency: postings.document_count,
            encoded_postings: postings.into_string(),
            key,
        }));
        Self { terms }
    }

    /// Adds a term `~<length><word>` without postings for each alphabetic ASCII word. The
    /// correction candidates for a misspelled word are then in one short key range.
    pub fn with_spelling_terms(mut self) -> Self {
        for index in 0..self.terms.len() {
            let DictionaryTerm { key, weight, .. } = &self.terms[index];
            if SPELLING_TERM_LENGTHS.contains(&key.len())
                && key.bytes().all(|byte| byte.is_ascii_lowercase())
            {
                self.terms.push(DictionaryTerm {
                    key: format!("~{:02}{key}", key.len()).into(),
                    weight: *weight,
                    document_frequency: 0,
                    encoded_postings: Box::default(),
                });
            }
        }
        self
    }

    /// Sorts the terms, and returns at least one and at most `max_shard_count` shards.
    pub fn split_into_shards(
        &mut self,
        max_shard_count: usize,
        balance: ShardBalance,
    ) -> Vec<DictionaryShard<'_>> {
        const COST_GROWTH_FACTOR: f64 = 1.06;
        self.terms
            .par_sort_unstable_by(|a, b| compare_as_utf16(&a.key, &b.key));
        let max_shard_count = max_shard_count.max(1);
        let total_cost: f64 = self
            .terms
            .iter()
            .map(|term| balance.compute_cost(term.estimate_size(), term.estimate_traffic()))
            .sum();
        let mut max_cost = total_cost / max_shard_count as f64;
        loop {
            let shards = split_by_cost(&self.terms, max_cost, balance);
            if shards.len() <= max_shard_count {
                return shards;
            }
            max_cost *= COST_GROWTH_FACTOR;
        }
    }
}

/// Splits `terms` into shards that cost at most `max_cost`. A term that exceeds `max_cost` gets a
/// separate shard, so that queries for adjacent terms do not load it.
fn split_by_cost(
    terms: &[DictionaryTerm],
    max_cost: f64,
    balance: ShardBalance,
) -> Vec<DictionaryShard<'_>> {
    let mut shards = Vec::new();
    let (mut start, mut size, mut posting_count) = (0, 0, 0);
    for (index, term) in terms.iter().enumerate() {
        let (term_size, frequency) = (term.estimate_size(), term.estimate_traffic());
        if size > 0
            && size + term_size > MIN_SHARD_SIZE
            && balance.compute_cost(size + term_size, posting_count + frequency) > max_cost
        {
            shards.push(DictionaryShard(&terms[start..index]));
            (start, size, posting_count) = (index, 0, 0);
        }
        size += term_size;
        posting_count += frequency;
    }
    shards.push(DictionaryShard(&terms[start..]));
    shards
}

impl DictionaryTerm {
    /// Returns the relative frequency with which a paste queries this term. A paste has several
    /// words for each file name or code.
    fn estimate_traffic(&self) -> usize {
        const WORDS_PER_NAME: usize = 4;
        let is_name = self.key.starts_with(['/', '=']);
        self.document_frequency as usize * if is_name { 1 } else { WORDS_PER_NAME }
    }

    /// Returns the approximate number of bytes that this term adds to a shard's JSON.
    fn estimate_size(&self) -> usize {
        self.key.len() + self.encoded_postings.len() + 8
    }
}

impl DictionaryShard<'_> {
    /// Returns `[keys, weights, postings]`. The postings are most of the output and need no
    /// escaping, so they bypass the serializer.
    pub fn to_json(&self) -> String {
        let (keys, weights): (Vec<_>, Vec<_>) =
            self.0.iter().map(|term| (&term.key, term.weight)).unzip();
        let postings = Vec::from_iter(self.0.iter().map(|term| &*term.encoded_postings));
        let (keys, weights) = (serialize_json(&keys), serialize_json(&weights));
        [
            "[",
            &keys,
            ",",
            &weights,
            ",[\"",
            &postings.join("\",\""),
            "\"]]",
        ]
        .concat()
    }
}

/// Returns the bounds between `shards`. Shard `n + 1` starts at the first key that is greater than
/// or equal to bound `n`.
pub fn compute_bounds(shards: &[DictionaryShard<'_>]) -> Vec<String> {
    shards
        .array_windows()
        .map(|[DictionaryShard(lower), DictionaryShard(upper)]| {
            find_separator(&lower[lower.len() - 1].key, &upper[0].key)
        })
        .collect()
}

/// Compares `a` and `b` by UTF-16 code units, as JavaScript does. This equals the UTF-8 byte order,
/// except that U+E000 to U+FFFF sort last.
fn compare_as_utf16(a: &str, b: &str) -> Ordering {
    match a.bytes().zip(b.bytes()).find(|(a, b)| a != b) {
        Some((a, b)) => get_utf16_rank(a).cmp(&get_utf16_rank(b)),
        None => a.len().cmp(&b.len()),
    }
}

/// Maps the UTF-8 lead bytes of U+E000 to U+FFFF above all other bytes.
fn get_utf16_rank(byte: u8) -> u8 {
    if matches!(byte, 0xee | 0xef) {
        byte + 0x10
    } else {
        byte
    }
}

/// Returns the shortest prefix of `upper` that is greater than `lower`.
fn find_separator(lower: &str, upper: &str) -> String {
    let common_length = lower
        .chars()
        .zip(upper.chars())
        .take_while(|(a, b)| a == b)
        .count();
    upper.chars().take(common_length + 1).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::create_seeded_config;

    const KEY_PATTERN: &str = "[aé世\u{e000}\u{fffd}😀]{0,3}";

    proptest! {
        #![proptest_config(create_seeded_config())]
        #[test]
        fn keys_are_ordered_by_utf16_code_units(a in KEY_PATTERN, b in KEY_PATTERN) {
            prop_assert_eq!(compare_as_utf16(&a, &b), a.encode_utf16().cmp(b.encode_utf16()));
        }
    }
}
