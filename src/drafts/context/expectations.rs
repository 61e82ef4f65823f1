//! Recognises the lines of a test that expect an error.

use std::sync::{Arc, LazyLock};

use aho_corasick::AhoCorasick;
use regex::Regex;

use crate::{
    catalog::Resolved,
    drafts::repository::{compute_line_number, find_word_offsets},
    model::Record,
};

/// In bytes. A shorter part of a message also occurs in unrelated tests.
const MIN_QUOTE_LENGTH: usize = 12;
/// A match within this many lines of another one belongs to the same expectation.
const MAX_EXPECTATION_LINES: u32 = 10;

pub struct ExpectationMatcher<'a> {
    record: &'a Record,
    /// All records of the site.
    records: &'a [Resolved<Arc<Record>>],
    /// The type or module that raises the error.
    scope: Option<&'a str>,
    /// The fixed parts of the message.
    parts: Vec<&'a str>,
    code: Option<&'a str>,
    /// Matches the code, and each pair of adjacent words of `parts`.
    prefilter: AhoCorasick,
}

impl<'a> ExpectationMatcher<'a> {
    pub fn new(
        record: &'a Record,
        records: &'a [Resolved<Arc<Record>>],
        scope: Option<&'a str>,
    ) -> Self {
        let parts = record.error_message.iter_fixed_parts().map(str::trim);
        let parts = Vec::from_iter(parts.filter(|part| part.len() >= MIN_QUOTE_LENGTH));
        // A code that is a word or a number also occurs in unrelated tests.
        let code = record.error_code.as_deref().filter(|code| {
            code.contains(char::is_alphabetic) && !code.chars().all(char::is_alphabetic)
        });
        let mut patterns = Vec::from_iter(code.map(str::to_owned));
        for part in &parts {
            let words = Vec::from_iter(part.split(' '));
            let windows = words.windows(words.len().min(2));
            patterns.extend(windows.map(|window| window.join(" ")));
        }
        patterns.retain(|pattern| !pattern.trim().is_empty());
        Self {
            record,
            records,
            scope,
            parts,
            code,
            prefilter: AhoCorasick::new(patterns)
                .expect("a message is within the size limit of the automaton"),
        }
    }

    /// Returns the number of the first line of each expectation in `source` after offset `start`.
    pub fn find_lines(&self, source: &str, start: usize) -> Vec<u32> {
        let mut numbers: Vec<u32> = Vec::new();
        for found in self.prefilter.find_iter(&source[start..]) {
            let offset = start + found.start();
            let line_start = source[..offset].rfind('\n').map_or(0, |end| end + 1);
            let line = source[line_start..].lines().next().unwrap_or_default();
            if self.is_match(line, source) {
                numbers.push(compute_line_number(source, offset));
            }
        }
        numbers.dedup_by(|later, first| *later - *first <= MAX_EXPECTATION_LINES);
        numbers
    }

    /// Text that another message also contains counts only if `source` names the error's scope.
    fn is_match(&self, line: &str, source: &str) -> bool {
        let contains_word = |text, word: Option<&str>| {
            word.is_some_and(|word| find_word_offsets(text, word).next().is_some())
        };
        contains_word(line, self.code)
            || self.find_quote(line).is_some_and(|quote| {
                contains_word(source, self.scope) || !self.is_in_other_message(&quote)
            })
    }

    /// Returns the longest part of the message if `line` contains it, or else a string literal of
    /// `line` that the message contains.
    fn find_quote(&self, line: &str) -> Option<String> {
        static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""[^"]*"|'[^']*'|/[^/]*/"#).expect("LITERAL is a valid regular expression")
        });
        let longest_part = self.parts.iter().max_by_key(|part| part.len())?;
        if line.contains(longest_part) {
            return Some((*longest_part).to_owned());
        }
        let mut literals = LITERAL.find_iter(line).map(|literal| {
            let content = &line[literal.start() + 1..literal.end() - 1];
            content.trim().replace('\\', "")
        });
        literals.find(|literal| {
            literal.len() >= MIN_QUOTE_LENGTH
                && self.parts.iter().any(|part| part.contains(literal))
        })
    }

    fn is_in_other_message(&self, quote: &str) -> bool {
        self.records.iter().any(|other| {
            other.id != self.record.id
                && other.until.is_none()
                && other.error_message.text().contains(quote)
        })
    }
}
