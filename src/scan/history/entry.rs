//! One error across all revisions.

use std::collections::BTreeSet;

use crate::scan::{
    matching::MatchCandidate,
    records::compute_message_key,
    store::{RecordState, StoredLocation, StoredRecord},
};

/// The record field with former ids and slugs, which a build redirects to the record.
pub const ALIASES_FIELD: &str = "aliases";

/// Whether a revision has an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Absent,
    /// The message was not found, but it may be in a file that the scan could not see.
    Unseen,
    /// The value is an index into [`HistoryEntry::variants`].
    Present(usize),
}

/// One text that an error has had.
#[derive(Debug, Clone)]
pub struct MessageVariant {
    pub message: String,
    /// The result of [`compute_message_key`] for `message`.
    pub key: String,
    /// The location in the last release that has this variant.
    pub location: StoredLocation,
    /// The commit that contains `location`.
    pub commit: Option<String>,
}

#[derive(Debug, Clone)]
pub struct HistoryEntry {
    /// The record from the last revision that has the error. While its slug is empty, its id is
    /// provisional.
    pub record: StoredRecord,
    pub variants: Vec<MessageVariant>,
    /// One value for each revision.
    pub presence: Vec<Presence>,
    /// True if the previous scan found the error in the working tree, but not in the last release.
    pub was_restored: bool,
}

impl Presence {
    pub fn get_variant(self) -> Option<usize> {
        match self {
            Self::Present(variant) => Some(variant),
            Self::Absent | Self::Unseen => None,
        }
    }
}

impl MessageVariant {
    /// Returns the variant for the message of `record`.
    pub fn from_record(record: &StoredRecord) -> Self {
        Self {
            message: record.error_message.clone(),
            key: compute_message_key(&record.error_message),
            location: record.location.clone(),
            commit: record.analyzed_sha.clone(),
        }
    }
}

impl HistoryEntry {
    /// Returns an entry that is absent from each of `revision_count` revisions.
    pub fn new(record: StoredRecord, revision_count: usize) -> Self {
        Self {
            record,
            variants: Vec::new(),
            presence: vec![Presence::Absent; revision_count],
            was_restored: false,
        }
    }

    pub fn has_final_id(&self) -> bool {
        !self.record.slug.is_empty()
    }

    /// Returns the presence in each release.
    pub fn get_release_presence(&self) -> &[Presence] {
        &self.presence[..self.presence.len() - 1]
    }

    pub fn get_tree_presence(&self) -> Presence {
        self.presence[self.presence.len() - 1]
    }

    /// Iterates over the index of each release that has the error, and the variant that it has.
    pub fn iter_releases(&self) -> impl DoubleEndedIterator<Item = (usize, &MessageVariant)> {
        let presence = self.get_release_presence().iter().enumerate();
        presence.filter_map(|(index, value)| Some((index, &self.variants[value.get_variant()?])))
    }

    /// Returns the index of the variant in the last revision before `revision` that has the error,
    /// or else in the first later one.
    pub fn find_nearest_variant(&self, revision: usize) -> Option<usize> {
        let (earlier, later) = self.presence.split_at(revision);
        let mut nearest_first = earlier.iter().rev().chain(later);
        nearest_first.find_map(|presence| presence.get_variant())
    }

    pub fn create_candidate(&self, variant: usize) -> MatchCandidate<'_> {
        let variant = &self.variants[variant];
        MatchCandidate {
            record: &self.record,
            message: &variant.message,
            key: variant.key.as_str().into(),
            location: &variant.location,
        }
    }

    /// Returns the index of the variant with the key of `variant`, which is added if necessary.
    pub fn find_or_add_variant(&mut self, variant: &MessageVariant) -> usize {
        let index = (self.variants.iter()).position(|other| other.key == variant.key);
        index.unwrap_or_else(|| {
            self.variants.push(variant.clone());
            self.variants.len() - 1
        })
    }

    /// Marks the error as unseen in each revision that lacks it and that `is_selected` accepts.
    pub fn mark_unseen(&mut self, is_selected: impl Fn(usize) -> bool) {
        for (revision, presence) in self.presence.iter_mut().enumerate() {
            if *presence == Presence::Absent && is_selected(revision) {
                *presence = Presence::Unseen;
            }
        }
    }

    pub fn clear_revisions(&mut self, revisions: &BTreeSet<usize>) {
        for &revision in revisions {
            self.presence[revision] = Presence::Absent;
        }
        self.remove_unused_variants();
    }

    /// Removes each variant that no revision has.
    pub fn remove_unused_variants(&mut self) {
        for index in (0..self.variants.len()).rev() {
            if self.presence.contains(&Presence::Present(index)) {
                continue;
            }
            self.variants.remove(index);
            for presence in &mut self.presence {
                if let Presence::Present(variant) = presence
                    && *variant > index
                {
                    *variant -= 1;
                }
            }
        }
    }

    /// Replaces the fields that a scan extracts with those of `extracted`.
    pub fn replace_record(&mut self, extracted: StoredRecord) {
        let previous = std::mem::take(&mut self.record);
        self.record = StoredRecord {
            id: previous.id,
            slug: previous.slug,
            extra_fields: previous.extra_fields,
            state: RecordState {
                is_unrecognized: false,
                ..previous.state
            },
            ..extracted
        };
    }

    /// Copies from `other`, a record of the same error, the data that no scan can extract again. If
    /// its id or slug differs, it becomes an alias.
    pub fn absorb_record(&mut self, other: &StoredRecord) {
        let record = &mut self.record;
        match (&mut record.state.migrated, &other.state.migrated) {
            (Some(own), Some(migrated)) if own != migrated => {
                own.messages.extend_from_slice(&migrated.messages);
            }
            (own @ None, migrated) => own.clone_from(migrated),
            _ => {}
        }
        let former_names = [&other.id, &other.slug]
            .into_iter()
            .filter(|name| **name != record.id && **name != record.slug);
        let mut aliases = list_aliases(record);
        let alias_count = aliases.len();
        for alias in list_aliases(other).into_iter().chain(former_names.cloned()) {
            if !aliases.contains(&alias) {
                aliases.push(alias);
            }
        }
        for (name, value) in &other.extra_fields {
            (record.extra_fields.entry(name)).or_insert_with(|| value.clone());
        }
        if aliases.len() > alias_count.max(list_aliases(other).len()) {
            (record.extra_fields).insert(ALIASES_FIELD.to_owned(), aliases.into());
        }
    }
}

/// The field can be a string or a list of strings.
pub fn list_aliases(record: &StoredRecord) -> Vec<String> {
    let value = record.extra_fields.get(ALIASES_FIELD);
    let items = value.into_iter().flat_map(|value| match value.as_array() {
        Some(items) => items.as_slice(),
        None => std::slice::from_ref(value),
    });
    items
        .filter_map(|item| Some(item.as_str()?.to_owned()))
        .collect()
}
