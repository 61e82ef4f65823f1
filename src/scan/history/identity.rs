//! Assigns ids and slugs to the entries that a scan has created.
//!
//! An orphan is a stored entry that was removed from the table, because all revisions that had it
//! were read again. Usually the scan has created an entry for the same error, which takes its id.

use foldhash::{HashMap, HashSet};

use super::{
    entry::{self, HistoryEntry, Presence},
    table::HistoryTable,
};
use crate::{
    matching::NormalizedMessage,
    model::{Message, normalize_name},
    paths,
    scan::{
        matching::{self, MatchCandidate, PairFinder},
        records::compute_message_key,
        refinement, rewording,
        store::StoredRecord,
    },
    text,
};

/// The number of characters of the id that are appended to a duplicate slug.
const SLUG_SUFFIX_LENGTH: usize = 6;

/// Returns the messages by which an entry is compared in one round of matching.
type MessageSelector = fn(&HistoryEntry) -> Vec<&str>;

/// The selectors for the orphans and for the new entries, and the comparison.
type MatchingRound = (MessageSelector, MessageSelector, PairFinder);

#[rustfmt::skip]
const EQUALITY_ROUNDS: [MatchingRound; 2] = [
    (select_last_message, select_last_message, matching::find_equal_messages),
    (select_all_messages, select_all_messages, matching::find_equal_messages),
];
/// Pairs the templates that two extractors produce for the same code.
#[rustfmt::skip]
const REFINEMENT_ROUND: MatchingRound =
    (select_stored_message::<true>, select_new_message::<true>, refinement::find_refinements);
#[rustfmt::skip]
const REWORDING_ROUNDS: [MatchingRound; 2] = [
    (select_stored_message::<true>, select_new_message::<true>, rewording::find_rewordings),
    (select_stored_message::<false>, select_new_message::<false>, rewording::find_rewordings),
];

/// A one-to-one matching of orphans with the entries that have provisional ids.
pub struct OrphanMatching {
    /// For each orphan, the index of its entry.
    pub entry_indexes: Vec<Option<usize>>,
    /// The entries that continue no orphan.
    pub new_entries: Vec<usize>,
    /// The orphans whose message the source never had in that form.
    pub refined_orphans: HashSet<usize>,
}

impl OrphanMatching {
    pub fn new(
        orphans: &[HistoryEntry],
        entries: &[HistoryEntry],
        is_extractor_changed: bool,
    ) -> Self {
        let mut matching = Self {
            entry_indexes: vec![None; orphans.len()],
            refined_orphans: HashSet::default(),
            new_entries: (0..entries.len())
                .filter(|&index| !entries[index].has_final_id())
                .collect(),
        };
        for round in EQUALITY_ROUNDS {
            matching.apply_round(orphans, entries, round);
        }
        if is_extractor_changed {
            matching.refined_orphans = matching.apply_round(orphans, entries, REFINEMENT_ROUND);
        }
        for round in REWORDING_ROUNDS {
            matching.apply_round(orphans, entries, round);
        }
        matching
    }

    /// Adds the pairs that `round` finds, and returns their orphans.
    fn apply_round(
        &mut self,
        orphans: &[HistoryEntry],
        entries: &[HistoryEntry],
        round: MatchingRound,
    ) -> HashSet<usize> {
        let (mut matched_orphans, mut matched_entries) = (HashSet::default(), HashSet::default());
        for (orphan, entry) in self.find_pairs(orphans, entries, round) {
            if self.entry_indexes[orphan].is_none() && matched_entries.insert(entry) {
                self.entry_indexes[orphan] = Some(entry);
                matched_orphans.insert(orphan);
            }
        }
        (self.new_entries).retain(|index| !matched_entries.contains(index));
        matched_orphans
    }

    /// Returns pairs of an orphan that has just disappeared and its possible successor.
    pub fn find_possible_successors(
        &self,
        orphans: &[HistoryEntry],
        entries: &[HistoryEntry],
    ) -> Vec<(usize, usize)> {
        let round: MatchingRound = (
            select_stored_message::<true>,
            select_new_message::<true>,
            rewording::find_possible_successors,
        );
        self.find_pairs(orphans, entries, round)
    }

    /// Compares the unmatched orphans and entries, and returns pairs of their indexes.
    fn find_pairs(
        &self,
        orphans: &[HistoryEntry],
        entries: &[HistoryEntry],
        (select_stored, select_new, find_pairs): MatchingRound,
    ) -> Vec<(usize, usize)> {
        if self.new_entries.is_empty() {
            return Vec::new();
        }
        let unmatched = (0..orphans.len()).filter(|&index| self.entry_indexes[index].is_none());
        let (orphan_indexes, stored) = list_candidates(orphans, unmatched, select_stored);
        if stored.is_empty() {
            return Vec::new();
        }
        let new_entries = self.new_entries.iter().copied();
        let (entry_indexes, new) = list_candidates(entries, new_entries, select_new);
        let pairs = find_pairs(&stored, &new).into_iter();
        pairs
            .map(|(stored, new)| (orphan_indexes[stored], entry_indexes[new]))
            .collect()
    }
}

/// Returns a candidate for each selected message of `indexes`, and the index of its entry.
fn list_candidates<'a>(
    entries: &'a [HistoryEntry],
    indexes: impl Iterator<Item = usize>,
    select_messages: MessageSelector,
) -> (Vec<usize>, Vec<MatchCandidate<'a>>) {
    let candidates = indexes.flat_map(|index| {
        let entry = &entries[index];
        let messages = select_messages(entry).into_iter();
        messages.map(move |message| (index, MatchCandidate::new(&entry.record, message)))
    });
    candidates.unzip()
}

fn select_last_message(entry: &HistoryEntry) -> Vec<&str> {
    vec![&entry.record.error_message]
}

fn select_all_messages(entry: &HistoryEntry) -> Vec<&str> {
    let variants = entry.variants.iter().map(|variant| &variant.message);
    let messages = entry.record.iter_messages().chain(variants);
    let mut keys = HashSet::default();
    let distinct = messages.filter(|message| keys.insert(compute_message_key(message)));
    distinct.map(String::as_str).collect()
}

/// Selects an orphan if the previous scan found it in the source, or if it did not.
fn select_stored_message<const IS_CURRENT: bool>(orphan: &HistoryEntry) -> Vec<&str> {
    let is_selected = orphan.record.is_current() == IS_CURRENT;
    Vec::from_iter(is_selected.then_some(&*orphan.record.error_message))
}

/// Selects an entry if the working tree has it, or if it does not.
fn select_new_message<const IS_CURRENT: bool>(entry: &HistoryEntry) -> Vec<&str> {
    let is_selected = (entry.get_tree_presence() != Presence::Absent) == IS_CURRENT;
    Vec::from_iter(is_selected.then_some(&*entry.record.error_message))
}

impl HistoryTable {
    /// Merges each of `orphans` into the entry that has its code and message, and returns the other
    /// orphans. Two records become one in this way when a release between them is read.
    pub fn absorb_orphans(&mut self, mut orphans: Vec<HistoryEntry>) -> Vec<HistoryEntry> {
        if orphans.is_empty() {
            return orphans;
        }
        let mut owners = HashMap::default();
        for (index, entry) in self.entries.iter().enumerate() {
            for variant in &entry.variants {
                owners.insert(
                    (entry.record.error_code.clone(), variant.key.clone()),
                    index,
                );
            }
        }
        orphans.retain(|HistoryEntry { record, .. }| {
            let key = (
                record.error_code.clone(),
                compute_message_key(&record.error_message),
            );
            let owner = owners.get(&key);
            owner.inspect(|&&index| self.entries[index].absorb_record(record));
            owner.is_none()
        });
        orphans
    }

    /// Generates an id and a slug for each entry that has none, and adds the ids that they replace
    /// to `final_ids`. Two branches can have generated the same slug, which is also repaired.
    pub fn generate_names(&mut self, repo: &str, final_ids: &mut HashMap<String, String>) {
        // An error that still exists has priority for a name.
        (self.entries).sort_by_key(|entry| {
            (
                !entry.has_final_id(),
                entry.get_tree_presence() == Presence::Absent,
            )
        });
        let mut used_ids: HashSet<String> = (self.entries.iter())
            .flat_map(|entry| entry::list_aliases(&entry.record))
            .collect();
        let mut used_slugs = used_ids.clone();
        for entry in &mut self.entries {
            if !entry.has_final_id() {
                let id = derive_id(entry, repo, &used_ids);
                final_ids.insert(std::mem::replace(&mut entry.record.id, id.clone()), id);
                entry.record.slug = derive_slug(&entry.record);
            }
            let StoredRecord { id, slug, .. } = &mut entry.record;
            used_ids.insert(id.clone());
            while !used_slugs.insert(slug.clone()) {
                slug.push('-');
                slug.extend(id.chars().take(SLUG_SUFFIX_LENGTH));
            }
        }
    }

    /// Replaces the provisional ids by which records refer to each other, and removes references to
    /// records that no longer exist.
    pub fn resolve_references(&mut self, final_ids: &HashMap<String, String>) {
        let ids: HashSet<String> = (self.entries.iter())
            .map(|entry| entry.record.id.clone())
            .collect();
        let resolve_id = |id: &String| ids.get(final_ids.get(id).unwrap_or(id)).cloned();
        for HistoryEntry { record, .. } in &mut self.entries {
            record.possible_successor = record.possible_successor.as_ref().and_then(resolve_id);
            record.state.split_from = record.state.split_from.as_ref().and_then(resolve_id);
            record.causes = record.causes.iter().filter_map(resolve_id).collect();
            record.causes.sort();
        }
    }
}

/// Derives the id from `repo` and the first normalized message, so that two branches that add the
/// same message generate the same id. The code and the exact text resolve a collision.
fn derive_id(entry: &HistoryEntry, repo: &str, used_ids: &HashSet<String>) -> String {
    let record = &entry.record;
    let first_variant = entry.iter_releases().next();
    let message = first_variant.map_or(&record.error_message, |(_, variant)| &variant.message);
    let normalized = NormalizedMessage::from_message(&Message::new(message.clone()));
    let mut id = text::compute_digest(&[&normalize_name(repo), normalized.as_str()]);
    while used_ids.contains(&id) {
        let code = record.error_code.as_deref().unwrap_or_default();
        id = text::compute_digest(&[&id, code, &compute_message_key(message)]);
    }
    id
}

fn derive_slug(record: &StoredRecord) -> String {
    let message = Message::new(record.error_message.clone());
    paths::slugify_words(&message.iter_fixed_parts().collect::<Vec<_>>().join(" "))
}
