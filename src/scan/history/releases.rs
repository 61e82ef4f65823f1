//! Compares the release tags of a repository with the releases that earlier scans have read.

use std::collections::BTreeSet;

use super::table::HistoryTable;
use crate::{
    diagnostic::{Diagnostic, Problem, Result},
    scan::git::TagListing,
};

impl HistoryTable {
    /// Adds the releases of `listing`, and returns the indexes of those that must be read.
    ///
    /// A stored release is kept even if its tag is missing, because a fork or a stale clone lacks
    /// tags. `removes_other_tags` is the value of `--force`.
    pub fn apply_tags(
        &mut self,
        listing: &TagListing,
        removes_other_tags: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<BTreeSet<usize>> {
        if listing.is_shallow {
            self.report_unread_tags(listing, diagnostics)?;
            return Ok(BTreeSet::new());
        }
        let mut is_changed_in_place = removes_other_tags && self.remove_other_tags(listing);
        for tag in &listing.releases {
            self.find_or_insert_release(&tag.version);
        }
        let mut indexes = BTreeSet::new();
        for tag in &listing.releases {
            let index = self.find_or_insert_release(&tag.version);
            let release = &mut self.releases[index];
            if release.commit.as_ref() != Some(&tag.commit) {
                (release.commit, release.digest) = (Some(tag.commit.clone()), None);
            }
            (release.version, release.tag) = (tag.version.clone(), Some(tag.name.clone()));
            indexes.insert(index);
        }
        let is_unread = |index: &usize| self.releases[*index].digest.is_none();
        let unread: BTreeSet<usize> = indexes.iter().copied().filter(is_unread).collect();
        // Each release is compared with the one before it, so only appending keeps the others valid.
        is_changed_in_place |=
            (unread.first()).is_some_and(|&first| first + unread.len() < self.releases.len());
        let indexes = if is_changed_in_place { indexes } else { unread };
        if listing.is_partial && !indexes.is_empty() {
            let reason = "the repository is a partial clone, which lacks the files of old commits";
            return Err(Problem::UnreadableReleases {
                reason: reason.to_owned(),
            }
            .into());
        }
        Ok(indexes)
    }

    /// Removes the tagged releases that are not in `listing`, and returns whether there were any.
    fn remove_other_tags(&mut self, listing: &TagListing) -> bool {
        let release_count = self.releases.len();
        for index in (0..release_count).rev() {
            let is_other_tag = (self.releases[index].tag.as_ref())
                .is_some_and(|name| listing.releases.iter().all(|tag| tag.name != *name));
            if is_other_tag {
                self.remove_release(index);
            }
        }
        self.releases.len() < release_count
    }

    /// A shallow clone lacks some tags, so reading the others would attribute changes to the wrong
    /// release. Fails if no earlier scan has read any tag.
    fn report_unread_tags(
        &self,
        listing: &TagListing,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        if self.releases.iter().all(|release| release.tag.is_none()) {
            let reason = "the repository is a shallow clone, which lacks old commits".to_owned();
            return Err(Problem::UnreadableReleases { reason }.into());
        }
        let mut tags = listing.releases.iter();
        if let Some(tag) = tags.find(|tag| self.find_release(&tag.version).is_none()) {
            diagnostics.push(
                Problem::UnreadTag {
                    tag: tag.name.clone(),
                }
                .into(),
            );
        }
        Ok(())
    }
}
