//! The parsed files of a directory or a commit, and the records that they produce.

use std::{collections::BTreeMap, path::Path};

use rayon::prelude::*;

use super::{
    context::{ContextIndex, UseIndex},
    files::{self, ParserSet},
    languages::SourceLanguage,
    limit::ScanLimit,
    message::{Finding, MessageExtractor},
    modules::ModuleNamer,
    records::{RecordBuilder, RecordOptions},
    resources::{ResourceFile, ResourceIndex, ResourcePath, TranslationTable},
    skipped::SkippedFiles,
    source_file::SourceFile,
    store::StoredRecord,
    walk::{self, SourceListing},
};
use crate::{
    diagnostic::{Diagnostic, Problem, Result},
    progress::Progress,
};

pub struct SourceTree {
    /// Sorted by name.
    pub files: Vec<SourceFile>,
    resources: ResourceIndex,
    /// If true, the messages of any file can be incomplete.
    pub has_unreadable_bundle: bool,
    /// Empty until `load_translations` is called.
    translations: TranslationTable,
    /// A warning for each file or directory that could not be read completely, by name.
    pub read_failures: BTreeMap<String, Diagnostic>,
    pub skipped: SkippedFiles,
}

impl SourceTree {
    /// Lists and parses the source files under `root`. `prefix` is the path of `root` within its
    /// git repository, if it has one. `exclude` is the setting `scan.exclude`.
    pub fn read_directory(
        root: &Path,
        prefix: Option<&str>,
        exclude: &[String],
        parsers: &ParserSet,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.start_stage("list", 0);
        let listing = walk::list_source_files(root, exclude, prefix.is_some())?;
        let prefix = prefix.unwrap_or_default();
        Ok(Self::parse_listing(
            listing, root, prefix, parsers, progress,
        ))
    }

    /// Parses the files of `listing`. In their names, `prefix` replaces `root`.
    pub(super) fn parse_listing(
        listing: SourceListing,
        root: &Path,
        prefix: &str,
        parsers: &ParserSet,
        progress: &dyn Progress,
    ) -> Self {
        let mut read_failures = BTreeMap::new();
        for (directory, reason) in listing.unreadable_directories {
            let warning = Problem::UnreadableSource { reason }.report_in_file(&directory);
            read_failures.insert(format_repo_path(&directory, root, prefix), warning);
        }
        let (mut files, mut resource_files) = (Vec::new(), Vec::new());
        for entry in listing.files {
            let name = format_repo_path(&entry.path, root, prefix);
            if let Some(language_index) = SourceLanguage::find_index(&entry.path) {
                files.push(SourceFile::new(entry, name, language_index));
            } else if let Some(path) = ResourcePath::parse(Path::new(&name)) {
                resource_files.push(ResourceFile {
                    listed: entry,
                    name,
                    path,
                });
            }
        }
        let (resources, resource_failures) = ResourceIndex::read(resource_files);
        files::parse_files(&mut files, parsers, progress);
        let mut skipped = listing.skipped;
        for file in &mut files {
            if let Some(reason) = file.skip_reason.clone() {
                skipped.add_file(reason);
            }
            if let Some(warning) = file.warning.take() {
                read_failures.insert(file.name.clone(), warning);
            }
        }
        let has_unreadable_bundle = !resource_failures.is_empty();
        read_failures.extend(resource_failures);
        Self {
            files,
            resources,
            has_unreadable_bundle,
            translations: TranslationTable::default(),
            read_failures,
            skipped,
        }
    }

    /// Reads the translations of the messages into `locales`, the setting `scan.locales`.
    pub fn load_translations(&mut self, locales: Option<&[String]>) {
        if !self.resources.has_translations(locales) {
            return;
        }
        let extractor = MessageExtractor::new(&self.files, &self.resources);
        let used_texts = self.files.par_iter().flat_map_iter(|file| {
            let sites = file.contents.sites.iter();
            sites.flat_map(|site| extractor.list_site_texts(site, file).1)
        });
        let (translations, failures) = self
            .resources
            .read_translations(&used_texts.collect(), locales);
        self.translations = translations;
        self.read_failures.extend(failures);
    }

    /// Returns one record for each distinct message. The records have provisional ids, and no
    /// slugs or commits.
    pub fn extract_records(&self, options: &RecordOptions<'_>) -> Vec<StoredRecord> {
        let extractor = MessageExtractor::new(&self.files, &self.resources);
        let findings = (self.files.par_iter())
            .flat_map_iter(|file| extract_file_findings(file, &extractor, &self.translations));
        let mut findings: Vec<_> = findings.collect();
        let context = ContextIndex::new(&self.files, &extractor);
        for finding in findings.iter_mut().filter(|finding| finding.code.is_none()) {
            finding.code = context.find_class_code(finding);
        }
        let builder = RecordBuilder {
            uses: UseIndex::new(&self.files, &findings, &context),
            modules: ModuleNamer::new(&findings, options.repo),
            context: &context,
            options,
        };
        builder.build_records(findings)
    }

    /// Returns a warning for each limit that `records`, the result of `extract_records`, reached.
    pub fn list_limit_warnings(&self, records: &[StoredRecord]) -> Vec<Diagnostic> {
        let site_limits = self.files.iter().flat_map(|file| {
            let limits = file.reached_limits.get().into_iter().flatten();
            limits.map(move |(&limit, &line)| (file, limit, line))
        });
        let location_limits = (records.iter())
            .filter(|record| record.locations.len() >= ScanLimit::Locations.get_maximum())
            .filter_map(|StoredRecord { location, .. }| {
                let file = self.find_file(&location.file_path)?;
                Some((
                    file,
                    ScanLimit::Locations,
                    location.line_number.unwrap_or(1),
                ))
            });
        let warnings = site_limits
            .chain(location_limits)
            .map(|(file, limit, line)| {
                let problem = Problem::ScanLimitReached {
                    limit: limit.to_string(),
                };
                problem.report_on_line(&file.listed.path, line as usize - 1, "")
            });
        warnings.collect()
    }

    /// Returns the source file at `name`, a path from the repository root.
    pub fn find_file(&self, name: &str) -> Option<&SourceFile> {
        let index = self
            .files
            .binary_search_by(|file| file.name.as_str().cmp(name));
        Some(&self.files[index.ok()?])
    }
}

/// Returns the findings of all sites in `file`, and sets its `reached_limits`.
fn extract_file_findings<'a>(
    file: &'a SourceFile,
    extractor: &MessageExtractor<'a>,
    translations: &TranslationTable,
) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    let mut lines_by_limit = BTreeMap::new();
    for site in &file.contents.sites {
        let mut messages = extractor.extract_messages(site, file);
        extractor.add_translations(site, &mut messages.findings, translations);
        findings.extend(messages.findings);
        for limit in messages.reached_limits {
            lines_by_limit.entry(limit).or_insert(site.line);
        }
    }
    file.reached_limits.get_or_init(|| lines_by_limit);
    findings
}

/// Returns `path` relative to the repository root, with forward slashes. `prefix` is the path of
/// `root` within the repository.
fn format_repo_path(path: &Path, root: &Path, prefix: &str) -> String {
    let relative_path = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    prefix.to_owned() + &relative_path.replace(std::path::MAIN_SEPARATOR, "/")
}
