//! The condition that a log must meet for the engine to match a message or a code in it.

use std::ops::Range;

use super::{
    haystack::{Haystack, extract_letters, find_substrings},
    occurrences::OccurrenceSource,
};

/// In letters. A placeholder value that is wrapped, or is in a chunk, is at most this long.
const MAX_WRAPPED_VALUE_LENGTH: usize = 200;

pub struct MessagePattern {
    pub source: OccurrenceSource,
    /// The segments must occur in this order.
    segments: Vec<PatternSegment>,
    /// The index of the longest segment.
    pub anchor_index: usize,
    line_break_count: usize,
}

/// The letters of one line of a fixed part. The flags are set unless a placeholder touches it.
struct PatternSegment {
    letters: Vec<u8>,
    starts_word: bool,
    ends_word: bool,
}

impl MessagePattern {
    /// `parts` alternate between fixed text and placeholders. Returns `None` if the fixed text
    /// contains no letter or digit.
    pub fn new(document_number: usize, is_code: bool, parts: &[impl AsRef<str>]) -> Option<Self> {
        let mut segments = Vec::new();
        let mut line_break_count = 0;
        for (part_index, part) in parts.iter().enumerate().step_by(2) {
            let last_index = part.as_ref().matches('\n').count();
            line_break_count += last_index;
            let lines = part.as_ref().split('\n').enumerate();
            segments.extend(lines.map(|(index, line)| PatternSegment {
                letters: extract_letters(line),
                starts_word: part_index == 0 || index > 0 || line.starts_with(' '),
                ends_word: part_index == parts.len() - 1
                    || index < last_index
                    || line.ends_with(' '),
            }));
        }
        segments.retain(|segment| !segment.letters.is_empty());
        Some(Self {
            source: OccurrenceSource {
                document_number,
                is_code,
                letter_count: segments.iter().map(|segment| segment.letters.len()).sum(),
            },
            anchor_index: (0..segments.len())
                .rev()
                .max_by_key(|&index| segments[index].letters.len())?,
            segments,
            line_break_count,
        })
    }

    pub fn get_longest_segment(&self) -> &[u8] {
        &self.segments[self.anchor_index].letters
    }

    /// Returns the letter span of each segment, for the occurrence whose longest segment is at
    /// `anchor_start`.
    pub fn find_spans(
        &self,
        haystack: &Haystack<'_>,
        anchor_start: usize,
    ) -> Option<Vec<Range<usize>>> {
        let anchor =
            self.segments[self.anchor_index].check_word_boundaries(haystack, anchor_start)?;
        let index = haystack.get_entry_index(haystack.get_text_span(&anchor).start);
        let bounds =
            haystack.get_letter_span(&haystack.find_wrapped_entries(index, self.line_break_count));
        if anchor.end > bounds.end {
            return None;
        }
        // Within this range, a value can have any length.
        let unlimited = if self.line_break_count > 0 {
            bounds.clone()
        } else if haystack.entries[index].is_chunk {
            anchor.clone()
        } else {
            haystack.get_letter_span(&(index..=index))
        };

        let mut spans = Vec::new();
        let mut to = anchor.start;
        for segment in self.segments[..self.anchor_index].iter().rev() {
            let reach = to.saturating_sub(MAX_WRAPPED_VALUE_LENGTH + segment.letters.len());
            let from = bounds.start.max(unlimited.start.min(reach));
            let span = segment.find_spans(haystack, from..to).next_back()?;
            to = span.start;
            spans.insert(0, span);
        }
        let mut from = anchor.end;
        spans.push(anchor);
        for segment in &self.segments[self.anchor_index + 1..] {
            let reach = from + MAX_WRAPPED_VALUE_LENGTH + segment.letters.len();
            let to = bounds.end.min(unlimited.end.max(reach));
            let span = segment.find_spans(haystack, from..to).next()?;
            from = span.end;
            spans.push(span);
        }
        (!self.has_closer_anchor(haystack, &spans)).then_some(spans)
    }

    /// Returns whether the anchor occurs again between itself and the adjacent segment, which then
    /// belongs to that other occurrence.
    fn has_closer_anchor(&self, haystack: &Haystack<'_>, spans: &[Range<usize>]) -> bool {
        let [left, right, ..] = &spans[self.anchor_index.saturating_sub(1)..] else {
            return false;
        };
        let mut anchors =
            self.segments[self.anchor_index].find_spans(haystack, left.end..right.start);
        anchors.next().is_some()
    }
}

impl PatternSegment {
    /// Returns the occurrences of this segment within `range` of the letters.
    fn find_spans(
        &self,
        haystack: &Haystack<'_>,
        range: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Range<usize>> {
        find_substrings(&haystack.letters[range.clone()], &self.letters)
            .filter_map(move |offset| self.check_word_boundaries(haystack, range.start + offset))
    }

    /// Returns the span of the occurrence at `start`, unless it splits a word.
    fn check_word_boundaries(&self, haystack: &Haystack<'_>, start: usize) -> Option<Range<usize>> {
        let end = start + self.letters.len();
        let splits_word = (self.starts_word && haystack.is_inside_word(start))
            || (self.ends_word && haystack.is_inside_word(end));
        (!splits_word).then_some(start..end)
    }
}

/// Returns the parts of the first line and of the first sentence of a message, if further fixed
/// text follows them. Reports often quote only those.
pub fn list_leading_parts(parts: &[String]) -> impl Iterator<Item = Vec<&str>> {
    ["\n", ". "].into_iter().filter_map(|separator| {
        let index = (0..parts.len())
            .step_by(2)
            .find(|&index| parts[index].contains(separator))?;
        let (end, rest) = parts[index].split_once(separator)?;
        let later_parts = parts[index..].iter().step_by(2).skip(1).map(String::as_str);
        let has_more_text = later_parts
            .chain([rest])
            .any(|text| text.contains(char::is_alphanumeric));
        has_more_text.then(|| {
            parts[..index]
                .iter()
                .map(String::as_str)
                .chain([end])
                .collect()
        })
    })
}
