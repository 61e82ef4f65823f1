//! Extracts the records of the scanned directory and of commits, with the same settings.

use std::{borrow::Cow, collections::BTreeMap, path::Path};

use super::{entry::Presence, table::HistoryTable, visibility::Visibility};
use crate::{
    diagnostic::{Problem, Result},
    scan::{
        files::ParserSet,
        git::{Checkout, CommitReader},
        matching::{self, MatchCandidate},
        records::RecordOptions,
        redaction,
        store::{ScanStore, StoredRecord},
        tree::SourceTree,
    },
    settings::ScanSettings,
    text,
};

/// The scanned directory, and the repository that contains it.
pub struct ScannedDirectory<'a> {
    pub root: &'a Path,
    pub sources: &'a SourceTree,
    pub checkout: Option<&'a Checkout>,
}

/// Digests of everything other than the source that determines the records of a revision.
pub struct ReaderDigests {
    /// Covers what determines the messages: the faultbook version, and the files and functions.
    pub extractor: String,
    /// Also covers the flags that determine the other fields.
    pub details: String,
}

pub struct RevisionReader<'a> {
    pub(super) checkout: Option<&'a Checkout>,
    pub(super) options: &'a RecordOptions<'a>,
    pub(super) digests: ReaderDigests,
    root: &'a Path,
    sources: &'a SourceTree,
    settings: &'a ScanSettings,
    parsers: &'a ParserSet,
    /// Created on first use.
    commits: Option<CommitReader<'a>>,
}

impl<'a> RevisionReader<'a> {
    pub fn new(
        directory: ScannedDirectory<'a>,
        settings: &'a ScanSettings,
        parsers: &'a ParserSet,
        options: &'a RecordOptions<'a>,
    ) -> Self {
        let prefix = directory.checkout.map_or("", |checkout| &checkout.prefix);
        let extractor = text::compute_digest(&[
            env!("CARGO_PKG_VERSION"),
            prefix,
            &settings.functions.join("\n"),
            &settings.exclude.join("\n"),
        ]);
        let flags = [
            parsers.has_context,
            options.has_excerpts,
            options.has_line_numbers,
        ];
        let details = text::compute_digest(&[&extractor, &format!("{flags:?}")]);
        Self {
            checkout: directory.checkout,
            options,
            digests: ReaderDigests { extractor, details },
            root: directory.root,
            sources: directory.sources,
            settings,
            parsers,
            commits: None,
        }
    }

    /// Returns the records of the scanned directory, with provisional ids.
    pub fn extract_tree_records(&self) -> Vec<StoredRecord> {
        let mut records = self.sources.extract_records(self.options);
        for record in &mut records {
            let commit =
                (self.checkout).and_then(|checkout| checkout.find_commit(record.iter_file_paths()));
            record.analyzed_sha = commit.map(str::to_owned);
        }
        records
    }

    /// Returns `store` without credentials, and the ids of the records that contained one.
    /// `records` are those of the scanned directory.
    pub fn redact_store<'s>(
        &self,
        store: &'s ScanStore,
        records: &[StoredRecord],
    ) -> (Cow<'s, ScanStore>, Vec<String>) {
        // The current extractor inserts no credential from a constant.
        let files = match store.has_other_extractor(&self.digests.extractor) {
            true => &self.sources.files[..],
            false => &[],
        };
        redaction::redact_store(store, records, files)
    }

    /// Returns the path of the scanned directory within its repository.
    pub fn get_prefix(&self) -> &'a str {
        self.checkout.map_or("", |checkout| &checkout.prefix)
    }

    pub(super) fn get_tree_visibility(&self) -> Visibility<'a> {
        let prefix = self.checkout.map(|checkout| &*checkout.prefix);
        Visibility::of_directory(self.sources, self.root, prefix, &self.settings.exclude)
    }

    /// Extracts the records of each of `commits`, and passes them to `consume` with the commit's
    /// index. Reads only the files that `is_requested` accepts.
    pub(super) fn read_commits(
        &mut self,
        commits: &[String],
        is_requested: &(dyn Fn(&Path) -> bool + Sync),
        mut consume: impl FnMut(&Self, usize, Vec<StoredRecord>, &Visibility<'_>),
    ) -> Result<()> {
        let mut reader = match (self.commits.take(), self.checkout) {
            (Some(reader), _) => reader,
            (None, Some(checkout)) => {
                CommitReader::new(checkout, &self.settings.exclude, self.parsers)?
            }
            (None, None) => return Err(describe_missing_repository(self.root).into()),
        };
        reader.read_commits(commits, is_requested, |index, sources, entries| {
            let mut records = sources.extract_records(self.options);
            for record in &mut records {
                record.analyzed_sha = Some(commits[index].clone());
            }
            consume(
                self,
                index,
                records,
                &Visibility::of_commit(&sources, &entries),
            );
        })?;
        self.commits = Some(reader);
        Ok(())
    }

    /// Returns the records of the requested files of `commit`, or `None` if git cannot read them.
    pub(super) fn try_read_commit(
        &mut self,
        commit: &str,
        is_requested: &(dyn Fn(&Path) -> bool + Sync),
    ) -> Option<Vec<StoredRecord>> {
        let mut result = None;
        self.read_commits(&[commit.to_owned()], is_requested, |_, _, records, _| {
            result = Some(records)
        })
        .ok()?;
        result
    }

    /// Makes each removed record describe the last release that has it, and not the working tree in
    /// which it was last seen. If git cannot read that release, the record stays as it is.
    pub(super) fn refresh_removed_records(&mut self, table: &mut HistoryTable) {
        let mut indexes_by_commit: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, entry) in table.entries.iter().enumerate() {
            if entry.get_tree_presence() == Presence::Absent
                && let Some((release, _)) = entry.iter_releases().next_back()
                && table.releases[release].digest.is_some()
                && let Some(commit) = table.releases[release].commit.as_deref()
                && entry.record.analyzed_sha.as_deref() != Some(commit)
            {
                indexes_by_commit.entry(commit).or_default().push(index);
            }
        }
        let tree_revision = table.get_tree_revision();
        for (commit, indexes) in indexes_by_commit {
            let Some(records) = self.try_read_commit(commit, &|_| true) else {
                continue;
            };
            let entries = indexes.iter().map(|&index| &table.entries[index]);
            let removed: Vec<_> = entries
                .filter_map(|entry| {
                    Some(entry.create_candidate(entry.find_nearest_variant(tree_revision)?))
                })
                .collect();
            let released: Vec<_> = (records.iter())
                .map(|record| MatchCandidate::new(record, &record.error_message))
                .collect();
            for (removed, released) in matching::find_equal_messages(&removed, &released) {
                let entry = &mut table.entries[indexes[removed]];
                let record = StoredRecord {
                    possible_successor: entry.record.possible_successor.take(),
                    causes: std::mem::take(&mut entry.record.causes),
                    ..records[released].clone()
                };
                entry.replace_record(record);
            }
        }
    }

    /// Applies the repository name and the flags of this scan to `record`, which an earlier scan
    /// may have extracted.
    pub(super) fn apply_options(&self, record: &mut StoredRecord) {
        if !self.options.has_excerpts {
            (record.source_code, record.source_code_start) = (None, None);
        }
        if !self.parsers.has_context {
            record.remove_context();
        }
        self.options.repo.clone_into(&mut record.repo);
        record.repo_host = self.options.repo_host.map(str::to_owned);
    }
}

/// Returns the error for `--tags` on `root`, a directory outside any git repository.
pub fn describe_missing_repository(root: &Path) -> Problem {
    Problem::UnreadableReleases {
        reason: format!("{} is not in a git repository", root.display()),
    }
}
