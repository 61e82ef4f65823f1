//! Pairs equal messages of two revisions. `rewording.rs` pairs those that differ.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{
    records::compute_message_key,
    store::{StoredLocation, StoredRecord},
};

/// One message of a record, as an operand of a comparison.
#[derive(Clone)]
pub struct MatchCandidate<'a> {
    /// Provides the code, the class and the severity.
    pub record: &'a StoredRecord,
    pub message: &'a str,
    /// The result of [`compute_message_key`] for `message`.
    pub key: Cow<'a, str>,
    pub location: &'a StoredLocation,
}

/// Returns pairs of an index into its first argument and an index into its second argument. No
/// index occurs twice.
pub type PairFinder = fn(&[MatchCandidate<'_>], &[MatchCandidate<'_>]) -> Vec<(usize, usize)>;

/// Returns the value that must be equal in addition to the message, or `None` to skip the record.
type Discriminator = fn(&StoredRecord) -> Option<&str>;

/// Records with equal messages exist side by side if their codes differ. A code can also change,
/// or a record can be split because its classes gain different codes.
const DISCRIMINATORS: [Discriminator; 3] = [
    |record| record.error_code.as_deref().or(Some("")),
    |_| Some(""),
    |record| record.error_class.as_deref(),
];

impl<'a> MatchCandidate<'a> {
    /// `message` is the current or a former message of `record`.
    pub fn new(record: &'a StoredRecord, message: &'a str) -> Self {
        Self {
            record,
            message,
            key: compute_message_key(message).into(),
            location: &record.location,
        }
    }
}

/// Pairs a previous and a current candidate if they are the only unpaired ones with a message.
pub fn find_equal_messages(
    previous: &[MatchCandidate<'_>],
    current: &[MatchCandidate<'_>],
) -> Vec<(usize, usize)> {
    let sides = [previous, current];
    let mut is_paired = sides.map(|candidates| vec![false; candidates.len()]);
    let mut pairs = Vec::new();
    for get_discriminator in DISCRIMINATORS {
        let mut groups: HashMap<_, [Vec<usize>; 2]> = HashMap::default();
        for (side, candidates) in sides.iter().enumerate() {
            for index in (0..candidates.len()).filter(|&index| !is_paired[side][index]) {
                let MatchCandidate { record, key, .. } = &candidates[index];
                if let Some(discriminator) = get_discriminator(record) {
                    groups.entry((discriminator, &**key)).or_default()[side].push(index);
                }
            }
        }
        for [previous, current] in groups.values() {
            if let (&[previous_index], &[current_index]) = (&previous[..], &current[..]) {
                (is_paired[0][previous_index], is_paired[1][current_index]) = (true, true);
                pairs.push((previous_index, current_index));
            }
        }
    }
    pairs.sort_unstable();
    pairs
}
