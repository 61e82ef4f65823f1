//! Pairs a message that an earlier version of faultbook extracted with the one that this version
//! extracts from the same code. The new template can be more complete, or have lost markup.

use foldhash::HashMap;

use super::matching::MatchCandidate;
use crate::model::Message;

/// A message that has moved to another line must have this many letters and digits.
const MIN_MOVED_LENGTH: usize = 12;
/// Text that an earlier version may have left in a message: tags, directives and escapes.
const MARKUP_PREFIXES: &[&str] = &["<", "[", "%", "{\"", "N{", "uD8", "ud8", "|"];

/// A message in the form in which it is compared.
struct ComparedMessage {
    /// The letters and digits of each fixed part.
    parts: Vec<String>,
    letters: String,
}

/// Returns pairs of an index into `previous` and an index into `current`. Call this only if the
/// extractor has changed: otherwise, added words are an edit of the source.
pub fn find_refinements(
    previous: &[MatchCandidate<'_>],
    current: &[MatchCandidate<'_>],
) -> Vec<(usize, usize)> {
    let current_messages = Vec::from_iter(current.iter().map(ComparedMessage::new));
    let mut current_by_file: HashMap<&str, Vec<_>> = HashMap::default();
    for (index, candidate) in current.iter().enumerate() {
        for site in &candidate.record.locations {
            let sites = current_by_file.entry(&site.file_path).or_default();
            sites.push((index, site.line_number));
        }
    }
    let mut scored = Vec::new();
    for (previous_index, candidate) in previous.iter().enumerate() {
        let message = ComparedMessage::new(candidate);
        let has_markup = MARKUP_PREFIXES
            .iter()
            .any(|prefix| candidate.message.contains(prefix));
        let location = candidate.location;
        for &(index, line) in current_by_file
            .get(&*location.file_path)
            .into_iter()
            .flatten()
        {
            let refined = &current_messages[index];
            let has_moved = line.is_none() || line != location.line_number;
            let min_length = if has_moved { MIN_MOVED_LENGTH } else { 1 };
            let is_refinement = refined.contains_parts(&message)
                || (has_markup && is_subsequence(&refined.letters, &message.letters));
            if is_refinement && message.letters.len().min(refined.letters.len()) >= min_length {
                let distance = message.letters.len().abs_diff(refined.letters.len());
                scored.push((has_moved, distance, previous_index, index));
            }
        }
    }
    scored.sort_unstable();
    let (mut is_previous_paired, mut is_current_paired) =
        (vec![false; previous.len()], vec![false; current.len()]);
    let mut pairs = Vec::new();
    for (_, _, previous_index, index) in scored {
        if !is_previous_paired[previous_index] && !is_current_paired[index] {
            (is_previous_paired[previous_index], is_current_paired[index]) = (true, true);
            pairs.push((previous_index, index));
        }
    }
    pairs
}

impl ComparedMessage {
    fn new(candidate: &MatchCandidate<'_>) -> Self {
        // An earlier version decoded the bytes of UTF-8 text as Latin-1.
        let is_compared = |c: &char| c.is_alphanumeric() && !('\u{80}'..='\u{ff}').contains(c);
        let message = Message::new(candidate.message.to_owned());
        let parts = message.iter_fixed_parts();
        let parts =
            Vec::from_iter(parts.map(|part| part.chars().filter(is_compared).collect::<String>()));
        let letters = parts.concat();
        Self { parts, letters }
    }

    /// Returns `true` if this message has each fixed part of `other`, in order.
    fn contains_parts(&self, other: &Self) -> bool {
        let mut parts = other.parts.iter();
        let remaining = parts.try_fold(&*self.letters, |remaining, part| {
            Some(remaining.split_once(part.as_str())?.1)
        });
        remaining.is_some()
    }
}

fn is_subsequence(short: &str, long: &str) -> bool {
    let mut remaining = long.chars();
    short.chars().all(|c| remaining.any(|other| other == c))
}
