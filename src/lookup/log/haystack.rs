//! Normalizes text for the filter by keeping only its folded letters and digits.
//!
//! For example, `Can't open "Café"` becomes `cantopencafe`. This removes every difference that the
//! engine ignores when it matches a message: case, accents, white space and the style of quotes.

use std::{
    cell::OnceCell,
    ops::{Range, RangeInclusive},
};

use super::{patterns::RECORD_START, transport::RawEntry};
use crate::words;

/// The number of entries on each side of an entry that a message can span.
pub const CONTEXT_ENTRY_COUNT: usize = 16;

/// Maps each ASCII letter to lower case, each digit to itself, and every other byte to 0.
const ASCII_FOLDING_TABLE: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        if byte.is_ascii_alphanumeric() {
            table[byte as usize] = byte.to_ascii_lowercase();
        }
        byte += 1;
    }
    table
};

/// The text of consecutive log entries, and its normalized form.
pub struct Haystack<'a> {
    pub entries: &'a [RawEntry],
    /// The entries, each followed by a line break.
    pub text: String,
    /// The result of [`extract_letters`] for `text`.
    pub letters: Vec<u8>,
    /// For each byte of `letters`, the offset of its source character in `text`.
    text_offsets: Vec<u32>,
    /// The offset of each entry in `text`, followed by the length of `text`.
    entry_starts: Vec<usize>,
    /// The same offsets in `letters`.
    entry_letter_starts: Vec<usize>,
    /// Whether each entry matches `RECORD_START`. Most entries are never tested.
    record_starts: Vec<OnceCell<bool>>,
}

impl<'a> Haystack<'a> {
    pub fn new(entries: &'a [RawEntry]) -> Self {
        let capacity = entries.iter().map(|entry| entry.text.len() + 1).sum();
        let mut haystack = Self {
            entries,
            text: String::with_capacity(capacity),
            letters: Vec::with_capacity(capacity),
            text_offsets: Vec::with_capacity(capacity),
            entry_starts: vec![0],
            entry_letter_starts: vec![0],
            record_starts: vec![OnceCell::new(); entries.len()],
        };
        for entry in entries {
            haystack.append_text(&entry.text);
            haystack.text.push('\n');
            haystack.entry_starts.push(haystack.text.len());
            haystack.entry_letter_starts.push(haystack.letters.len());
        }
        haystack
    }

    fn append_text(&mut self, mut text: &str) {
        while !text.is_ascii() {
            let ascii_length = text.bytes().take_while(u8::is_ascii).count();
            let (ascii, rest) = text.split_at(ascii_length);
            let (character, rest) = rest.split_at(rest.ceil_char_boundary(1));
            self.append_ascii_text(ascii);
            self.letters.extend(extract_letters(character));
            self.text_offsets
                .resize(self.letters.len(), self.text.len() as u32);
            self.text += character;
            text = rest;
        }
        self.append_ascii_text(text);
    }

    /// This loop processes every byte of a log, so it is branchless: it always writes the folded
    /// byte, and advances `length` only for a letter or a digit.
    fn append_ascii_text(&mut self, text: &str) {
        let start = self.letters.len();
        self.letters.resize(start + text.len(), 0);
        self.text_offsets.resize(start + text.len(), 0);
        let (letters, offsets) = (&mut self.letters[start..], &mut self.text_offsets[start..]);
        let mut length = 0;
        for (offset, byte) in (self.text.len() as u32..).zip(text.bytes()) {
            let folded = ASCII_FOLDING_TABLE[usize::from(byte)];
            (letters[length], offsets[length]) = (folded, offset);
            length += usize::from(folded != 0);
        }
        self.letters.truncate(start + length);
        self.text_offsets.truncate(start + length);
        self.text += text;
    }

    /// Converts a non-empty range of `letters` to the corresponding byte range of `text`.
    pub fn get_text_span(&self, letter_span: &Range<usize>) -> Range<usize> {
        let last_offset = self.text_offsets[letter_span.end - 1] as usize;
        self.text_offsets[letter_span.start] as usize..self.text.ceil_char_boundary(last_offset + 1)
    }

    /// Returns the range of `text` for the entries with `indices`.
    pub fn get_entry_span(&self, indices: &RangeInclusive<usize>) -> Range<usize> {
        self.entry_starts[*indices.start()]..self.entry_starts[indices.end() + 1] - 1
    }

    /// Returns the range of `letters` for the entries with `indices`.
    pub fn get_letter_span(&self, indices: &RangeInclusive<usize>) -> Range<usize> {
        self.entry_letter_starts[*indices.start()]..self.entry_letter_starts[indices.end() + 1]
    }

    pub fn get_entry_index(&self, text_offset: usize) -> usize {
        self.entry_starts
            .partition_point(|&start| start <= text_offset)
            - 1
    }

    /// Returns the entries that can be lines of the same message as entry `index`: those within
    /// `line_count`, and beyond them up to the start of another log record.
    pub fn find_wrapped_entries(&self, index: usize, line_count: usize) -> RangeInclusive<usize> {
        let lowest = index.saturating_sub(CONTEXT_ENTRY_COUNT);
        let highest = (self.entries.len() - 1).min(index + CONTEXT_ENTRY_COUNT);
        let mut first = lowest.max(index.saturating_sub(line_count));
        let mut last = highest.min(index + line_count);
        while first > lowest && !self.is_record_start(first) {
            first -= 1;
        }
        while last < highest && !self.is_record_start(last + 1) {
            last += 1;
        }
        first..=last
    }

    /// Returns entry `index` after a line break if it can continue the previous line, or else "".
    pub fn get_wrapped_line(&self, index: usize) -> &str {
        match self.entries.get(index - 1..=index) {
            Some(pair)
                if pair.iter().all(RawEntry::is_single_line) && !self.is_record_start(index) =>
            {
                &self.text[self.entry_starts[index] - 1..self.entry_starts[index + 1] - 1]
            }
            _ => "",
        }
    }

    fn is_record_start(&self, index: usize) -> bool {
        *self.record_starts[index].get_or_init(|| RECORD_START.is_match(&self.entries[index].text))
    }

    /// Returns whether the letter at `offset` in `letters` continues a word of ASCII letters or
    /// digits.
    pub fn is_inside_word(&self, offset: usize) -> bool {
        let adjacent_bytes = self.text_offsets.get(offset).and_then(|&text_offset| {
            let text_offset = text_offset as usize;
            self.text
                .as_bytes()
                .get(text_offset.checked_sub(1)?..=text_offset)
        });
        adjacent_bytes.is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
    }
}

/// Returns the folded letters and digits of `text`, encoded as UTF-8.
pub fn extract_letters(text: &str) -> Vec<u8> {
    if text.is_ascii() {
        let folded = text
            .bytes()
            .map(|byte| ASCII_FOLDING_TABLE[usize::from(byte)]);
        let mut letters = Vec::from_iter(folded);
        letters.retain(|&letter| letter != 0);
        return letters;
    }
    let mut letters = words::fold_text(text);
    letters.retain(char::is_alphanumeric);
    letters.into_bytes()
}

/// Returns the offsets of the non-empty `needle` in `letters`. For input as short as one line, this
/// is faster than the setup of `memmem::find`.
pub fn find_substrings(letters: &[u8], needle: &[u8]) -> impl DoubleEndedIterator<Item = usize> {
    memchr::memchr_iter(needle[0], letters)
        .filter(move |&start| letters[start..].starts_with(needle))
}
