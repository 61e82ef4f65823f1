//! Decides which revisions a scan reads, and updates the history table with them.

use std::{collections::BTreeSet, path::Path};

use super::{
    changes::Differences,
    commits,
    entry::{HistoryEntry, Presence},
    retention::OrphanReconciler,
    revisions::RevisionReader,
    table::HistoryTable,
    unmerged,
    visibility::{MissingMessage, Visibility},
};
use crate::{
    diagnostic::{Diagnostic, Problem, Result},
    progress::Progress,
    scan::{
        git::{Checkout, TagListing},
        store::{ScanState, ScanStore, ScannedRelease, StoredRecord},
    },
};

/// The previous scan, and the parameters of the current one.
pub struct HistoryInputs<'a> {
    pub previous: &'a ScanStore,
    /// The file that contains `previous`.
    pub path: &'a Path,
    /// The tags that match `--tags`.
    pub tags: Option<&'a TagListing>,
    /// The value of `--version`.
    pub version: Option<&'a str>,
    /// The value of `--force`.
    pub is_forced: bool,
    /// Returns `true` if an explanation refers to a record by this name.
    pub is_explained_name: &'a dyn Fn(&str) -> bool,
    /// The value of `until` if neither a release nor a commit is known.
    pub today: &'a str,
    pub progress: &'a dyn Progress,
}

/// The result of [`HistoryInputs::update_history`].
pub struct UpdatedHistory {
    pub store: ScanStore,
    pub differences: Differences,
    /// The number of tags that were read.
    pub read_tag_count: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// The revisions that a scan reads, as indexes into the table.
#[derive(Default)]
struct ReadPlan {
    tags: BTreeSet<usize>,
    /// The release that the scanned directory is, by `--version`.
    version: Option<usize>,
    /// True if the scanned directory is older than the working tree of the previous scan, whose
    /// stored records then remain the last revision.
    is_outdated_tree: bool,
}

impl HistoryInputs<'_> {
    /// Returns the records of all revisions. `records` are those of the scanned directory.
    pub fn update_history(
        &self,
        reader: &mut RevisionReader<'_>,
        records: Vec<StoredRecord>,
    ) -> Result<UpdatedHistory> {
        let mut table = HistoryTable::from_store(self.previous);
        let digests = table.compute_release_digests(&reader.digests.details);
        for (release, digest) in table.releases.iter_mut().zip(digests) {
            release.digest.take_if(|stored| *stored != digest);
        }
        let mut diagnostics = Vec::new();
        let plan = self.plan_revisions(&mut table, reader.checkout, &mut diagnostics)?;
        let mut revisions: BTreeSet<usize> =
            plan.tags.iter().copied().chain(plan.version).collect();
        revisions.insert(table.get_tree_revision());
        let orphans = table.clear_revisions(&revisions);
        if self.is_extractor_changed(reader) && !plan.is_outdated_tree {
            table.correct_messages(&records, &orphans);
        }

        self.add_releases(&mut table, &plan, reader, &records)?;
        let unmerged = match plan.is_outdated_tree {
            true => self.restore_tree(&mut table),
            false => self.add_tree(&mut table, reader, records),
        };
        self.progress.start_stage("merge", 0);
        let visibility = reader.get_tree_visibility();
        let reconciler = OrphanReconciler {
            previous: self.previous,
            path: self.path,
            revisions: &revisions,
            visibility: Some(&visibility).filter(|_| !plan.is_outdated_tree),
            is_extractor_changed: self.is_extractor_changed(reader),
            is_explained_name: self.is_explained_name,
            today: self.today,
        };
        let mut final_ids = reconciler.reconcile_orphans(&mut table, orphans);
        table.generate_names(reader.options.repo, &mut final_ids);
        table.resolve_references(&final_ids);
        reader.refresh_removed_records(&mut table);

        let store = self.export_table(table, unmerged, reader);
        Ok(UpdatedHistory {
            differences: Differences::new(self.previous, &store),
            store,
            read_tag_count: plan.tags.len(),
            diagnostics,
        })
    }

    /// Adds the new releases to `table`, and returns the revisions to read.
    fn plan_revisions(
        &self,
        table: &mut HistoryTable,
        checkout: Option<&Checkout>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<ReadPlan> {
        let is_old_checkout = checkout.is_some_and(|checkout| self.is_old_checkout(checkout));
        let previous_latest = table.releases.last().map(|release| release.version.clone());
        let version = self.version;
        if let Some(version) = version {
            table.find_or_insert_release(version);
        }
        let mut plan = ReadPlan::default();
        if let Some(listing) = self.tags {
            plan.tags = table.apply_tags(listing, self.is_forced, diagnostics)?;
        }
        let index = version.and_then(|version| table.find_release(version));
        // A tag has priority over `--version`.
        plan.version = index.filter(|&index| table.releases[index].tag.is_none());

        let is_old_version = index.is_some_and(|index| index + 1 < table.releases.len());
        let has_new_latest_tag = (table.releases.last()).is_some_and(|latest| {
            latest.tag.is_some() && Some(&latest.version) != previous_latest.as_ref()
        });
        plan.is_outdated_tree = (is_old_version || is_old_checkout) && !has_new_latest_tag;
        if plan.is_outdated_tree && version.is_none() {
            diagnostics.push(Problem::OutdatedCheckout.into());
        }
        Ok(plan)
    }

    /// Returns `true` if `HEAD` precedes a commit of the previous scan. A branch is exempt if
    /// releases are known, because they show which messages it cannot have removed.
    fn is_old_checkout(&self, checkout: &Checkout) -> bool {
        let releases = &self.previous.state.releases;
        let mut commits = list_current_commits(self.previous);
        for commit in releases
            .iter()
            .filter_map(|release| release.commit.as_deref())
        {
            commits.remove(commit);
        }
        !self.is_forced
            && checkout.is_ancestor_of_any(&commits)
            && (releases.is_empty() || checkout.is_detached())
    }

    fn add_releases(
        &self,
        table: &mut HistoryTable,
        plan: &ReadPlan,
        reader: &mut RevisionReader<'_>,
        tree_records: &[StoredRecord],
    ) -> Result<()> {
        if !plan.tags.is_empty() {
            self.progress.start_stage("releases", plan.tags.len());
        }
        let (earlier_tags, later_tags): (Vec<usize>, Vec<usize>) =
            (plan.tags.iter()).partition(|&&index| Some(index) < plan.version);
        self.add_tags(table, &earlier_tags, reader)?;
        if let Some(index) = plan.version {
            let records = tree_records.to_vec();
            self.add_release(table, index, records, &reader.get_tree_visibility(), reader);
            let commit = reader.checkout.and_then(|checkout| checkout.commit.clone());
            table.releases[index].commit = commit;
        }
        self.add_tags(table, &later_tags, reader)
    }

    /// Reads the tagged releases at `indexes`.
    fn add_tags(
        &self,
        table: &mut HistoryTable,
        indexes: &[usize],
        reader: &mut RevisionReader<'_>,
    ) -> Result<()> {
        if indexes.is_empty() {
            return Ok(());
        }
        let commits: Vec<String> = (indexes.iter())
            .map(|&index| table.releases[index].commit.clone().unwrap_or_default())
            .collect();
        reader.read_commits(
            &commits,
            &|_| true,
            |reader, position, records, visibility| {
                let index = indexes[position];
                self.add_release(table, index, records, visibility, reader);
                // `export_table` computes the digest of each release that has one.
                table.releases[index].digest = Some(String::new());
                self.progress.complete_step();
            },
        )
    }

    fn add_release(
        &self,
        table: &mut HistoryTable,
        index: usize,
        records: Vec<StoredRecord>,
        visibility: &Visibility<'_>,
        reader: &RevisionReader<'_>,
    ) {
        // The scanned directory can be younger than the project, so an empty release proves nothing.
        let is_empty = records.is_empty();
        table.releases[index].unseen_paths = match is_empty {
            true => vec![reader.get_prefix().to_owned()],
            false => visibility.list_unseen_paths(),
        };
        let is_comparable = self.is_previous_release_comparable(table, index, reader);
        table.add_revision(index, records, |entries| match is_empty {
            true => vec![true; entries.len()],
            false => visibility.find_unseen(&describe_missing(entries, index, is_comparable)),
        });
    }

    /// Adds the scanned directory as the last revision. Returns the new [`ScanState::unmerged`].
    fn add_tree(
        &self,
        table: &mut HistoryTable,
        reader: &mut RevisionReader<'_>,
        mut records: Vec<StoredRecord>,
    ) -> BTreeSet<String> {
        let stored = &self.previous.state.unmerged;
        let unmerged = unmerged::find_unmerged_messages(table, &records, stored, reader);
        records.retain(|record| !unmerged::contains_message(&unmerged, &record.error_message));

        let revision = table.get_tree_revision();
        let is_comparable = self.is_previous_release_comparable(table, revision, reader);
        let mut unrecognized_ids = BTreeSet::new();
        table.add_revision(revision, records, |entries| {
            let missing = describe_missing(entries, revision, is_comparable);
            let mut are_unseen = reader.get_tree_visibility().find_unseen(&missing);
            for ((entry, message), is_unseen) in entries.iter().zip(&missing).zip(&mut are_unseen) {
                if *is_unseen && message.may_be_unrecognized {
                    unrecognized_ids.insert(entry.record.id.clone());
                }
                let last_variant = entry.iter_releases().next_back();
                *is_unseen |= last_variant.is_some_and(|(_, variant)| {
                    unmerged::contains_message(&unmerged, &variant.message)
                });
            }
            are_unseen
        });
        for HistoryEntry { record, .. } in &mut table.entries {
            record.state.is_unrecognized = unrecognized_ids.contains(&record.id);
        }
        unmerged
    }

    /// Adds the current records of the previous scan as the last revision. Returns the unchanged
    /// [`ScanState::unmerged`].
    fn restore_tree(&self, table: &mut HistoryTable) -> BTreeSet<String> {
        let mut ids = BTreeSet::new();
        let records = (self.previous.iter_current_records())
            .filter(|record| !record.state.is_unrecognized && ids.insert(&record.id))
            .cloned()
            .collect();
        table.add_revision(table.get_tree_revision(), records, |entries| {
            let records = entries.iter().map(|entry| &entry.record);
            records.map(|record| record.state.is_unrecognized).collect()
        });
        self.previous.state.unmerged.iter().cloned().collect()
    }

    fn export_table(
        &self,
        table: HistoryTable,
        unmerged: BTreeSet<String>,
        reader: &RevisionReader<'_>,
    ) -> ScanStore {
        let mut releases = table.releases.clone();
        let digests = table.compute_release_digests(&reader.digests.details);
        for (release, digest) in releases.iter_mut().zip(digests) {
            release.digest = release.digest.as_ref().and(Some(digest));
        }
        for release in releases.iter_mut().rev().skip(1) {
            release.unseen_paths.clear();
        }
        let mut records = table.into_records();
        for record in &mut records {
            reader.apply_options(record);
        }
        commits::keep_commits(&mut records, self.previous, reader.checkout);
        ScanStore {
            state: ScanState {
                extractor: Some(reader.digests.extractor.clone()),
                releases,
                unmerged: unmerged.into_iter().collect(),
                version: None,
            },
            records,
            has_conflict_markers: false,
        }
    }

    /// Returns `true` if the stored records come from another faultbook version or other settings.
    fn is_extractor_changed(&self, reader: &RevisionReader<'_>) -> bool {
        self.previous.has_other_extractor(&reader.digests.extractor)
    }

    /// Returns `true` if the current extractor has read the release before `revision`.
    fn is_previous_release_comparable(
        &self,
        table: &HistoryTable,
        revision: usize,
        reader: &RevisionReader<'_>,
    ) -> bool {
        let is_verified = |release: &ScannedRelease| release.digest.is_some();
        !self.is_extractor_changed(reader)
            || table.releases[..revision].last().is_some_and(is_verified)
    }
}

/// Describes `entries`, which have disappeared in `revision`. `is_comparable` is false if another
/// extractor has read the revision before it.
fn describe_missing<'a>(
    entries: &[&'a HistoryEntry],
    revision: usize,
    is_comparable: bool,
) -> Vec<MissingMessage<'a>> {
    let missing = entries.iter().map(|entry| MissingMessage {
        record: &entry.record,
        may_be_unrecognized: !is_comparable
            || entry.record.state.is_unrecognized
            || entry.presence[..revision].last() == Some(&Presence::Unseen),
    });
    missing.collect()
}

fn list_current_commits(store: &ScanStore) -> BTreeSet<&str> {
    let records = store.iter_current_records();
    records
        .filter_map(|record| record.analyzed_sha.as_deref())
        .collect()
}
