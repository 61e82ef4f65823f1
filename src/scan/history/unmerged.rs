//! Finds the differences between the working tree and the latest release that the release made.
//!
//! A maintenance branch, an old checkout and a main branch whose releases are tagged on side
//! branches all lack commits of the latest release. A message that these commits added is not one
//! that the working tree removed. As in a three-way merge, the common ancestor decides.

use std::{collections::BTreeSet, path::Path};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{revisions::RevisionReader, table::HistoryTable};
use crate::{
    scan::{records::compute_message_key, store::StoredRecord},
    text,
};

/// A released message that either the working tree or the latest release has, but not both.
struct DifferingMessage<'a> {
    key: &'a str,
    file_path: &'a str,
    is_in_tree: bool,
}

/// Returns a digest of each message in which `records`, the working tree, differs from the latest
/// release but not from their common ancestor. If git cannot find the ancestor, as in a shallow
/// clone, the result is the part of `stored_digests` that still differs.
pub fn find_unmerged_messages(
    table: &HistoryTable,
    records: &[StoredRecord],
    stored_digests: &[String],
    reader: &mut RevisionReader<'_>,
) -> BTreeSet<String> {
    let latest_commit = table
        .releases
        .last()
        .and_then(|release| release.commit.as_deref());
    let ancestor = find_common_ancestor(table, reader);
    if ancestor
        .as_deref()
        .map_or(stored_digests.is_empty(), |id| Some(id) == latest_commit)
    {
        return BTreeSet::new();
    }
    let tree_keys: Vec<String> = (records.par_iter())
        .map(|record| compute_message_key(&record.error_message))
        .collect();
    let mut differing = list_differing_messages(table, records, &tree_keys);
    if differing.is_empty() {
        return BTreeSet::new();
    }
    let paths: HashSet<&Path> = differing
        .iter()
        .map(|message| Path::new(message.file_path))
        .collect();
    // Reading only these files can miss a message, which then is not called removed. An old
    // checkout is read completely, because a missed message would also count as restored.
    let is_old_checkout = reader
        .checkout
        .is_some_and(|checkout| checkout.commit == ancestor);
    let is_requested = |path: &Path| is_old_checkout || paths.contains(path);
    match ancestor.and_then(|id| reader.try_read_commit(&id, &is_requested)) {
        Some(ancestor_records) => {
            let ancestor_keys: HashSet<String> = (ancestor_records.iter())
                .map(|record| compute_message_key(&record.error_message))
                .collect();
            differing.retain(|message| ancestor_keys.contains(message.key) == message.is_in_tree);
        }
        None => differing.retain(|message| stored_digests.contains(&hash_key(message.key))),
    }
    differing
        .iter()
        .map(|message| hash_key(message.key))
        .collect()
}

/// `digests` is the result of [`find_unmerged_messages`].
pub fn contains_message(digests: &BTreeSet<String>, message: &str) -> bool {
    !digests.is_empty() && digests.contains(&hash_key(&compute_message_key(message)))
}

/// A checkout of any release is treated as the ancestor itself: it has no changes of its own.
fn find_common_ancestor(table: &HistoryTable, reader: &RevisionReader<'_>) -> Option<String> {
    let checkout = reader.checkout?;
    let latest_commit = table.releases.last()?.commit.as_deref()?;
    let head = checkout.commit.as_ref()?;
    match (table.releases.iter()).any(|release| release.commit.as_ref() == Some(head)) {
        true => Some(head.clone()),
        false => checkout.find_merge_base(latest_commit),
    }
}

/// `tree_keys` has the key of each of `records`.
fn list_differing_messages<'a>(
    table: &'a HistoryTable,
    records: &'a [StoredRecord],
    tree_keys: &'a [String],
) -> Vec<DifferingMessage<'a>> {
    let latest_variants = table.entries.iter().filter_map(|entry| {
        Some(&entry.variants[entry.get_release_presence().last()?.get_variant()?])
    });
    let latest_keys: HashSet<&str> = latest_variants
        .clone()
        .map(|variant| &*variant.key)
        .collect();
    let released_keys: HashSet<&str> = (table.entries.iter())
        .flat_map(|entry| &entry.variants)
        .map(|variant| &*variant.key)
        .collect();
    let current_keys: HashSet<&str> = tree_keys.iter().map(String::as_str).collect();

    let only_in_release = latest_variants
        .filter(|variant| !current_keys.contains(&*variant.key))
        .map(|variant| DifferingMessage {
            key: &variant.key,
            file_path: &variant.location.file_path,
            is_in_tree: false,
        });
    let only_in_tree = std::iter::zip(records, tree_keys)
        .filter(|(_, key)| {
            released_keys.contains(key.as_str()) && !latest_keys.contains(key.as_str())
        })
        .map(|(record, key)| DifferingMessage {
            key,
            file_path: &record.location.file_path,
            is_in_tree: true,
        });
    only_in_release.chain(only_in_tree).collect()
}

fn hash_key(key: &str) -> String {
    text::compute_digest(&[key])
}
