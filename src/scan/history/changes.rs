//! Compares the records before and after a scan.

use foldhash::{HashMap, HashSet};

use super::entry::list_aliases;
use crate::scan::{
    records::compute_message_key,
    store::{ScanStore, StoredRecord},
};

/// The changes that a scan makes to the records.
#[derive(Debug, Default, Clone)]
pub struct Differences {
    /// The added, then the reworded, then the removed messages, each sorted by location.
    pub changes: Vec<MessageChange>,
    /// The number of records whose releases, former messages, code or name changed.
    pub revised_count: usize,
    /// The number of records in the source with other changes, usually to their line numbers.
    pub moved_count: usize,
}

/// How a scan changes a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// The message is new, or was restored after a removal.
    Added,
    /// The message of an error has changed.
    Reworded,
    /// The message is no longer in the source.
    Removed,
}

/// A message that was added, reworded or removed since the previous scan.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct MessageChange {
    /// What has happened to the message.
    pub kind: ChangeKind,
    /// The source file, relative to the repository. For a removed message, its last file.
    pub file_path: String,
    /// The line number in that file.
    pub line_number: Option<u32>,
    /// The current message, or the last one of a removed error.
    pub message: String,
    /// The message before a rewording.
    pub previous_message: Option<String>,
}

impl Differences {
    pub(crate) fn new(previous: &ScanStore, current: &ScanStore) -> Self {
        let mut previous_by_id: HashMap<&str, &StoredRecord> = (previous.records.iter())
            .map(|record| (&*record.id, record))
            .collect();
        let mut differences = Self::default();
        for record in &current.records {
            differences.compare_records(previous_by_id.remove(&*record.id), record);
        }
        let aliases: HashSet<String> = current.records.iter().flat_map(list_aliases).collect();
        for record in previous_by_id.into_values() {
            match record.is_current() && !aliases.contains(&record.id) {
                true => differences.add_change(ChangeKind::Removed, record, None),
                false => differences.revised_count += 1,
            }
        }
        differences.changes.sort_unstable();
        differences
    }

    /// Iterates over the changes of one `kind`.
    pub fn iter_changes(&self, kind: ChangeKind) -> impl Iterator<Item = &MessageChange> {
        self.changes
            .iter()
            .filter(move |change| change.kind == kind)
    }

    fn compare_records(&mut self, previous: Option<&StoredRecord>, record: &StoredRecord) {
        match (
            previous.filter(|previous| previous.is_current()),
            record.is_current(),
        ) {
            (None, true) => self.add_change(ChangeKind::Added, record, None),
            (Some(previous), false) => self.add_change(ChangeKind::Removed, previous, None),
            (Some(previous), true) if !have_equal_messages(previous, record) => {
                self.add_change(ChangeKind::Reworded, record, Some(&previous.error_message));
            }
            _ if previous.is_none_or(|previous| is_revised(previous, record)) => {
                self.revised_count += 1;
            }
            (Some(previous), true) if is_moved(previous, record) => self.moved_count += 1,
            _ => {}
        }
    }

    fn add_change(&mut self, kind: ChangeKind, record: &StoredRecord, previous: Option<&String>) {
        self.changes.push(MessageChange {
            kind,
            file_path: record.location.file_path.clone(),
            line_number: record.location.line_number,
            message: record.error_message.clone(),
            previous_message: previous.cloned(),
        });
    }
}

fn have_equal_messages(a: &StoredRecord, b: &StoredRecord) -> bool {
    a.error_message == b.error_message
        || compute_message_key(&a.error_message) == compute_message_key(&b.error_message)
}

/// Compares the fields that `--check` requires to be current. An ordinary commit changes none.
fn is_revised(a: &StoredRecord, b: &StoredRecord) -> bool {
    (&a.since, &a.until, a.unreleased) != (&b.since, &b.until, b.unreleased)
        || (&a.error_code, &a.repo, &a.slug) != (&b.error_code, &b.repo, &b.slug)
        || a.other_messages.len() != b.other_messages.len()
}

fn is_moved(a: &StoredRecord, b: &StoredRecord) -> bool {
    (&a.location, &a.locations, &a.source_code) != (&b.location, &b.locations, &b.source_code)
        || (&a.error_class, &a.severity, &a.tags) != (&b.error_class, &b.severity, &b.tags)
}
