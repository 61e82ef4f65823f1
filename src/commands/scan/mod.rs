//! `faultbook scan`: extracts records from a source tree and its releases, and updates the output
//! file with them.

mod explained;
mod options;
mod repository;
mod review;
mod validation;

use std::{
    cell::LazyCell,
    io::Write,
    path::{Path, PathBuf},
};

pub use self::options::ScanOptions;
use self::{explained::ExplainedNames, options::ResolvedScanOptions};
use super::Project;
use crate::{
    decode,
    diagnostic::{Diagnostic, Error, IoContext, Problem, Result},
    model, output,
    progress::Progress,
    scan::{
        self, Checkout, Differences, HistoryInputs, ParserSet, RecordOptions, RevisionReader,
        ScanStore, ScannedDirectory, SourceTree, TagListing,
    },
    settings::ScanFormat,
};

/// The result of a scan.
#[derive(Debug, Clone)]
pub struct ScanReport {
    /// The output file.
    pub out: PathBuf,
    /// The repository name in the records.
    pub repo: String,
    /// The number of source files.
    pub file_count: usize,
    /// The number of distinct messages.
    pub message_count: usize,
    /// The number of releases in the history.
    pub release_count: usize,
    /// The number of tags that this scan has read.
    pub read_tag_count: usize,
    /// True if there was no previous scan.
    pub is_first: bool,
    /// True if the output file was only compared, and not written.
    pub is_check: bool,
    /// True if the records contain source context.
    pub has_context: bool,
    /// True if the records contain source excerpts.
    pub has_excerpts: bool,
    /// True if neither a git remote nor the configuration gives the pages a link to a tracker.
    pub needs_tracker: bool,
    /// The format in which to print `differences`.
    pub format: ScanFormat,
    /// The changes since the previous scan.
    pub differences: Differences,
    /// Warnings about unreadable files, git and credentials, and notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The error to report if `check` is set and the output file is out of date.
    pub outdated: Option<Error>,
}

/// Everything that a scan reads before it extracts records.
struct ScanSources {
    previous: ScanStore,
    tree: SourceTree,
    checkout: Option<Checkout>,
    /// The tags that match `--tags`.
    tags: Option<TagListing>,
}

impl Project {
    /// Writes a record for each error message in a source tree and its releases. On failure, the
    /// output file is unchanged.
    pub fn scan_source_tree(
        &self,
        options: &ScanOptions,
        progress: &dyn Progress,
    ) -> Result<ScanReport> {
        let options = &options.clone().apply_defaults(&self.settings);
        if !options.tree.is_dir() {
            let path = options.tree.display().to_string();
            return Err(Problem::NoSourceTree { path }.into());
        }
        let parsers = ParserSet::new(&self.settings.scan.functions, options.context);
        let sources = self.read_sources(options, &parsers, progress)?;
        let git_failure = sources
            .checkout
            .as_ref()
            .and_then(Checkout::describe_failure);
        let mut diagnostics: Vec<Diagnostic> = git_failure.into_iter().map(Into::into).collect();
        diagnostics.extend(sources.tree.read_failures.values().cloned());
        let (store, mut report) = self
            .update_records(options, &sources, &parsers, progress, &mut diagnostics)
            .map_err(|error| error.with_earlier_diagnostics(&diagnostics))?;
        report.diagnostics = diagnostics;

        let out = &options.out;
        if !options.check && store != sources.previous {
            progress.start_stage("write", 0);
            output::replace_file(out, |file| {
                file.write_all(store.to_text().as_bytes())
                    .with_io_context("write", out)
            })?;
        } else if !options.check {
            output::remove_stale_temporary_files(out);
        }
        Ok(report)
    }

    /// Queries git and reads the previous scan while the source tree is parsed.
    fn read_sources(
        &self,
        options: &ResolvedScanOptions,
        parsers: &ParserSet,
        progress: &dyn Progress,
    ) -> Result<ScanSources> {
        let root = &options.tree;
        let mut checkout = Checkout::open(root);
        if checkout.is_none() && !options.tags.is_empty() {
            return Err(scan::describe_missing_repository(root).into());
        }
        let prefix = checkout.as_ref().map(|checkout| checkout.prefix.clone());
        let (mut previous, mut tags) = (Ok(ScanStore::default()), None);
        let tree: Result<SourceTree> = std::thread::scope(|scope| {
            scope.spawn(|| previous = read_store(&options.out));
            if let Some(checkout) = &mut checkout {
                scope.spawn(|| {
                    checkout.read_status();
                    tags = (!options.tags.is_empty())
                        .then(|| checkout.list_release_tags(&options.tags));
                });
            }
            let exclude = &self.settings.scan.exclude;
            let mut tree =
                SourceTree::read_directory(root, prefix.as_deref(), exclude, parsers, progress)?;
            tree.load_translations(self.settings.scan.locales.as_deref());
            Ok(tree)
        });
        Ok(ScanSources {
            previous: previous?,
            tags: tags.transpose()?,
            tree: tree?,
            checkout,
        })
    }

    /// Returns the new contents of the output file, and the report without its diagnostics.
    fn update_records(
        &self,
        options: &ResolvedScanOptions,
        sources: &ScanSources,
        parsers: &ParserSet,
        progress: &dyn Progress,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(ScanStore, ScanReport)> {
        progress.start_stage("records", 0);
        let ScanSources { previous, tree, .. } = sources;
        let (settings, out, checkout) = (&self.settings, &options.out, sources.checkout.as_ref());
        let remote = checkout.and_then(|checkout| checkout.remote.as_ref());
        let repo = repository::select_repo_name(settings, options, previous, remote);
        let repo_host = repository::select_repo_host(options, previous, remote, &repo);
        if let Some(host) = &repo_host
            && !settings.tracker.is_host_supported(host)
        {
            diagnostics.push(Problem::UnknownGitHost { host: host.clone() }.into());
        }
        let record_options = RecordOptions {
            repo: &repo,
            repo_host: repo_host.as_deref(),
            has_excerpts: options.excerpts,
            has_line_numbers: settings.scan.line_numbers.unwrap_or(true),
        };
        let directory = ScannedDirectory {
            root: &options.tree,
            sources: tree,
            checkout,
        };
        let mut reader = RevisionReader::new(directory, &settings.scan, parsers, &record_options);
        let records = reader.extract_tree_records();
        diagnostics.extend(tree.list_limit_warnings(&records));
        diagnostics.extend(tree.skipped.list_notes());
        let message_count = records.len();
        if message_count == 0 {
            return Err(validation::describe_empty_scan(&options.tree, tree).into());
        }

        let (baseline, redacted_ids) = reader.redact_store(previous, &records);
        let has_secrets = !redacted_ids.is_empty();
        for id in redacted_ids {
            diagnostics.push(Problem::StoredSecret { id }.report_in_file(out));
        }
        let explained = LazyCell::new(|| ExplainedNames::load(settings));
        let inputs = HistoryInputs {
            previous: &baseline,
            path: out,
            tags: sources.tags.as_ref(),
            version: options.version.as_deref(),
            is_forced: options.force,
            is_explained_name: &|name| explained.contains_name(name),
            today: &model::format_date(jiff::Timestamp::now()),
            progress,
        };
        let history = inputs.update_history(&mut reader, records)?;
        diagnostics.extend(history.diagnostics);
        let (store, differences) = (history.store, history.differences);
        let mismatch =
            validation::find_tree_mismatch(&baseline, &differences, tree, reader.get_prefix());
        if let Some(reason) = mismatch.filter(|_| !options.force) {
            return Err(Problem::SourceTreeMismatch { reason }
                .report_in_file(out)
                .into());
        }

        let is_outdated = options.check
            && (has_secrets || validation::is_outdated(previous, &store, &differences));
        let report = ScanReport {
            out: out.clone(),
            needs_tracker: repo_host.is_none() && !self.has_tracker_links(&repo),
            repo: repo.clone(),
            file_count: tree.files.len(),
            message_count,
            release_count: store.state.releases.len(),
            read_tag_count: history.read_tag_count,
            is_first: previous.records.is_empty(),
            is_check: options.check,
            has_context: options.context,
            has_excerpts: options.excerpts,
            format: options.format,
            differences,
            diagnostics: Vec::new(),
            outdated: is_outdated.then(|| Problem::ScanOutdated.report_in_file(out).into()),
        };
        Ok((store, report))
    }

    fn has_tracker_links(&self, repo: &str) -> bool {
        let tracker = &self.settings.tracker;
        tracker.build_search_url(repo, "").is_some()
            || tracker.build_report_url(repo, "", "").is_some()
    }
}

fn read_store(path: &Path) -> Result<ScanStore> {
    match path.try_exists().with_io_context("read", path)? {
        true => ScanStore::parse(&decode::read_text(path)?, path),
        false => Ok(ScanStore::default()),
    }
}
