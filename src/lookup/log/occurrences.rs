//! Groups the occurrences of messages and codes in a log into the texts that the engine matches.

use std::ops::{Range, RangeInclusive};

use foldhash::HashSet;

use super::haystack::Haystack;

/// The number of words on each side of its occurrences that an excerpt includes.
const EXCERPT_WORD_COUNT: usize = 8;

/// The message or code that occurs.
#[derive(Clone, Copy)]
pub struct OccurrenceSource {
    pub document_number: usize,
    pub is_code: bool,
    /// The length of the fixed text, which measures its specificity.
    pub letter_count: usize,
}

/// An occurrence of a document's message or code.
pub struct Occurrence {
    pub source: OccurrenceSource,
    /// The text span of each segment.
    pub spans: Vec<Range<usize>>,
    /// The longest of `spans`.
    anchor: Range<usize>,
    /// The entry that counts it, which normally contains `anchor`.
    pub entry_index: usize,
}

/// The document number and the entry index of each occurrence of a message.
type MessageKeys = HashSet<(usize, usize)>;

pub struct OccurrenceGroup<'a> {
    /// They have the same `entry_index`.
    pub occurrences: Vec<Occurrence>,
    /// The entries that the occurrences touch.
    pub entry_range: RangeInclusive<usize>,
    /// The text that determines the signature.
    pub text_span: Range<usize>,
    /// The line after `text_span` if it can hold the end of a wrapped value, with its line break.
    /// The engine receives both.
    pub next_line: &'a str,
    /// True if `text_span` is a part of a chunk.
    pub is_excerpt: bool,
}

impl Occurrence {
    pub fn new(
        haystack: &Haystack<'_>,
        source: OccurrenceSource,
        spans: Vec<Range<usize>>,
        anchor_index: usize,
    ) -> Self {
        let anchor = spans[anchor_index].clone();
        Self {
            source,
            entry_index: haystack.get_entry_index(anchor.start),
            anchor,
            spans,
        }
    }

    fn get_extent(&self) -> Range<usize> {
        self.spans[0].start..self.spans[self.spans.len() - 1].end
    }

    fn is_covered_by(&self, other: &Self) -> bool {
        let Range { start, end } = self.anchor;
        self.source.letter_count < other.source.letter_count
            && other
                .spans
                .iter()
                .any(|span| span.start <= start && end <= span.end)
    }

    fn overlaps_span(&self, other: &Range<usize>) -> bool {
        self.spans
            .iter()
            .any(|span| span.start < other.end && other.start < span.end)
    }

    /// Returns whether this overlaps `group`, or is the message for its code or the reverse.
    fn is_related(&self, group: &[Self]) -> bool {
        let mut siblings = group
            .iter()
            .filter(|other| other.source.document_number == self.source.document_number);
        let is_complement = siblings
            .next()
            .is_some_and(|other| other.source.is_code != self.source.is_code)
            && siblings.next().is_none();
        is_complement
            || group
                .iter()
                .flat_map(|other| &other.spans)
                .any(|span| self.overlaps_span(span))
    }
}

impl<'a> OccurrenceGroup<'a> {
    fn new(
        haystack: &'a Haystack<'_>,
        occurrences: Vec<Occurrence>,
        message_keys: &MessageKeys,
    ) -> Self {
        let extents = occurrences.iter().map(Occurrence::get_extent);
        let (start, end) = extents.fold((usize::MAX, 0), |(start, end), extent| {
            (start.min(extent.start), end.max(extent.end))
        });
        let entry_range = haystack.get_entry_index(start)..=haystack.get_entry_index(end - 1);
        let mut text_span = haystack.get_entry_span(&entry_range);
        let is_excerpt = haystack.entries[occurrences[0].entry_index].is_chunk;
        if is_excerpt {
            let (before, after) = (
                &haystack.text[text_span.start..start],
                &haystack.text[end..text_span.end],
            );
            if let Some((offset, _)) = after.match_indices(' ').nth(EXCERPT_WORD_COUNT - 1) {
                text_span.end = end + offset + 1;
            }
            if let Some((offset, _)) = before.rmatch_indices(' ').nth(EXCERPT_WORD_COUNT - 1) {
                text_span.start += offset;
            }
        }
        let next_index = entry_range.end() + 1;
        let is_repeated = occurrences
            .iter()
            .any(|found| message_keys.contains(&(found.source.document_number, next_index)));
        let next_line = if is_excerpt || is_repeated {
            ""
        } else {
            haystack.get_wrapped_line(next_index)
        };
        Self {
            occurrences,
            entry_range,
            text_span,
            next_line,
            is_excerpt,
        }
    }

    /// Returns the document number of each occurrence, in ascending order.
    pub fn list_candidates(&self) -> Vec<usize> {
        let mut numbers = Vec::from_iter(
            self.occurrences
                .iter()
                .map(|found| found.source.document_number),
        );
        numbers.sort_unstable();
        numbers
    }
}

/// Returns one group for each entry. A chunk has one for each set of related occurrences instead,
/// because its combination of messages rarely repeats and would have a unique signature.
pub fn group_occurrences<'a>(
    haystack: &'a Haystack<'_>,
    mut occurrences: Vec<Occurrence>,
) -> Vec<OccurrenceGroup<'a>> {
    occurrences.sort_by_key(|found| {
        (
            found.anchor.start,
            found.source.document_number,
            found.source.letter_count,
            found.spans.len(),
        )
    });
    remove_covered_occurrences(haystack, &mut occurrences);
    let messages = occurrences.iter().filter(|found| !found.source.is_code);
    let message_keys = messages
        .map(|found| (found.source.document_number, found.entry_index))
        .collect();
    join_codes(&mut occurrences, &message_keys);
    let mut groups: Vec<Vec<Occurrence>> = Vec::new();
    for occurrence in occurrences {
        let is_chunk = haystack.entries[occurrence.entry_index].is_chunk;
        match groups.last_mut() {
            Some(group)
                if group[0].entry_index == occurrence.entry_index
                    && (!is_chunk || occurrence.is_related(group)) =>
            {
                group.push(occurrence);
            }
            _ => groups.push(vec![occurrence]),
        }
    }
    groups
        .into_iter()
        .map(|group| OccurrenceGroup::new(haystack, group, &message_keys))
        .collect()
}

/// Moves a code to the adjacent entry that has its message, so that the error is counted once.
fn join_codes(occurrences: &mut [Occurrence], message_keys: &MessageKeys) {
    for code in occurrences.iter_mut().filter(|found| found.source.is_code) {
        let own_index = code.entry_index;
        code.entry_index = [own_index, own_index + 1, own_index.saturating_sub(1)]
            .into_iter()
            .find(|&index| message_keys.contains(&(code.source.document_number, index)))
            .unwrap_or(own_index);
    }
    occurrences.sort_by_key(|found| found.entry_index);
}

/// The engine cannot compare occurrences in different groups. So where an occurrence spans several
/// entries, those that lie inside the fixed text of a more specific one are removed here.
/// `occurrences` must be sorted by their anchors.
fn remove_covered_occurrences(haystack: &Haystack<'_>, occurrences: &mut Vec<Occurrence>) {
    let mut covered = vec![false; occurrences.len()];
    for (index, occurrence) in occurrences.iter().enumerate() {
        let Range { start, end } = occurrence.get_extent();
        let entry_span =
            haystack.get_entry_span(&(occurrence.entry_index..=occurrence.entry_index));
        if entry_span.start <= start && end <= entry_span.end {
            continue;
        }
        let earlier = (0..index)
            .rev()
            .take_while(|&other| occurrences[other].anchor.end > start);
        let later =
            (index..occurrences.len()).take_while(|&other| occurrences[other].anchor.start < end);
        for other in earlier.chain(later) {
            covered[other] |= occurrences[other].is_covered_by(occurrence);
            covered[index] |= occurrence.is_covered_by(&occurrences[other]);
        }
    }
    let mut covered = covered.into_iter();
    occurrences.retain(|_| covered.next() == Some(false));
}
