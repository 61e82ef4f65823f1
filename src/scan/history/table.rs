//! The table of errors and revisions, and the operations on its columns.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

use super::entry::{HistoryEntry, Presence};
use crate::{model::Version, scan::store::ScannedRelease, text};

#[derive(Default)]
pub struct HistoryTable {
    /// In ascending order of their versions.
    pub releases: Vec<ScannedRelease>,
    pub entries: Vec<HistoryEntry>,
}

impl HistoryTable {
    /// Returns the index of the working tree, which is the last revision.
    pub fn get_tree_revision(&self) -> usize {
        self.releases.len()
    }

    /// Returns the index of the release `version`. A name without a number has no defined order,
    /// so it equals only itself.
    pub fn find_release(&self, version: &str) -> Option<usize> {
        let names = || self.releases.iter().map(|release| &*release.version);
        names().position(|name| name == version).or_else(|| {
            let key = Some(Version::new(version)).filter(Version::is_numbered)?;
            names().position(|name| Version::new(name) == key)
        })
    }

    /// Returns the index of the release `version`. If it is new, every error is absent from it.
    pub fn find_or_insert_release(&mut self, version: &str) -> usize {
        if let Some(index) = self.find_release(version) {
            return index;
        }
        let key = Version::new(version);
        let index = (self.releases).partition_point(|other| Version::new(&other.version) <= key);
        let release = ScannedRelease {
            version: version.to_owned(),
            ..ScannedRelease::default()
        };
        self.releases.insert(index, release);
        for entry in &mut self.entries {
            entry.presence.insert(index, Presence::Absent);
        }
        index
    }

    pub fn remove_release(&mut self, index: usize) {
        self.releases.remove(index);
        for entry in &mut self.entries {
            entry.presence.remove(index);
        }
    }

    /// Clears the columns of `revisions`, so that they can be read again. Removes the entries that
    /// no other revision has, and returns them unchanged.
    pub fn clear_revisions(&mut self, revisions: &BTreeSet<usize>) -> Vec<HistoryEntry> {
        let (entries, orphans) = self.entries.drain(..).partition(|entry| {
            let mut releases = entry.iter_releases();
            releases.any(|(index, _)| !revisions.contains(&index))
        });
        self.entries = entries;
        for entry in &mut self.entries {
            entry.clear_revisions(revisions);
        }
        orphans
    }

    /// Returns a digest of the messages of each release, and of `reader_digest`. It changes if a
    /// merge or an edit of the file changes the release's column.
    pub fn compute_release_digests(&self, reader_digest: &str) -> Vec<String> {
        let mut sums = vec![0u64; self.releases.len()];
        for entry in &self.entries {
            let hashes: Vec<u64> = (entry.variants.iter())
                .map(|variant| xxh3_64(variant.key.as_bytes()))
                .collect();
            for (sum, presence) in sums.iter_mut().zip(&entry.presence) {
                *sum = sum.wrapping_add(presence.get_variant().map_or(0, |index| hashes[index]));
            }
        }
        let digests = sums
            .iter()
            .map(|sum| text::compute_digest(&[reader_digest, &sum.to_string()]));
        digests.collect()
    }
}
