//! Selects the parts of a log that may contain a documented error, and their candidate documents.
//!
//! The filter has false positives but no false negatives. In a log, the engine matches only codes
//! and exact messages, and the filter's conditions are weaker than the engine's.

use foldhash::HashMap;

use super::{
    anchors::AnchorIndex,
    documents::FilterDocument,
    haystack::Haystack,
    occurrences::{Occurrence, OccurrenceGroup, OccurrenceSource, group_occurrences},
    pattern::{MessagePattern, list_leading_parts},
    patterns::NUMERIC_CODE,
};

pub struct LogFilter {
    pub documents: Vec<FilterDocument>,
    patterns: Vec<MessagePattern>,
    /// Indexes the longest segment of each of `patterns`.
    anchors: AnchorIndex,
    /// The document numbers for each code that consists of digits.
    numeric_codes: HashMap<String, Vec<usize>>,
}

impl LogFilter {
    pub fn new(documents: Vec<FilterDocument>) -> Self {
        let mut patterns = Vec::new();
        let mut numeric_codes: HashMap<String, Vec<usize>> = HashMap::default();
        for (number, FilterDocument { parts, code, .. }) in documents.iter().enumerate() {
            patterns.extend(MessagePattern::new(number, false, parts));
            patterns.extend(
                list_leading_parts(parts)
                    .filter_map(|line| MessagePattern::new(number, false, &line)),
            );
            match code.trim_start_matches('-') {
                "" => {}
                digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                    numeric_codes
                        .entry(digits.to_owned())
                        .or_default()
                        .push(number);
                }
                _ => patterns.extend(MessagePattern::new(number, true, &[code])),
            }
        }
        let anchors = AnchorIndex::new(patterns.iter().map(MessagePattern::get_longest_segment));
        Self {
            documents,
            patterns,
            anchors,
            numeric_codes,
        }
    }

    /// Returns the groups of occurrences in `haystack`, in log order.
    pub fn find_groups<'a>(&self, haystack: &'a Haystack<'_>) -> Vec<OccurrenceGroup<'a>> {
        let mut occurrences = self.find_numeric_codes(haystack);
        self.anchors
            .find_needles(&haystack.letters, |pattern_index, start| {
                occurrences.extend(find_occurrence(
                    &self.patterns[pattern_index],
                    haystack,
                    start,
                ));
            });
        group_occurrences(haystack, occurrences)
    }

    fn find_numeric_codes(&self, haystack: &Haystack<'_>) -> Vec<Occurrence> {
        let mut occurrences = Vec::new();
        if self.numeric_codes.is_empty() {
            return occurrences;
        }
        for code in NUMERIC_CODE.find_iter(&haystack.text) {
            let digits = code
                .as_str()
                .trim_start_matches(|c: char| !c.is_ascii_digit());
            for &document_number in self.numeric_codes.get(digits).into_iter().flatten() {
                let spans = Vec::from([code.range()]);
                let source = OccurrenceSource {
                    document_number,
                    is_code: true,
                    letter_count: digits.len(),
                };
                occurrences.push(Occurrence::new(haystack, source, spans, 0));
            }
        }
        occurrences
    }
}

fn find_occurrence(
    pattern: &MessagePattern,
    haystack: &Haystack<'_>,
    anchor_start: usize,
) -> Option<Occurrence> {
    let mut spans = pattern.find_spans(haystack, anchor_start)?;
    for span in &mut spans {
        *span = haystack.get_text_span(span);
    }
    Some(Occurrence::new(
        haystack,
        pattern.source,
        spans,
        pattern.anchor_index,
    ))
}
