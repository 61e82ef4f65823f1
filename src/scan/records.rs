//! Groups findings into one record for each distinct message.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{
    context::{self, ContextIndex, UseIndex},
    languages::SiteKind,
    limit::ScanLimit,
    message::Finding,
    modules::ModuleNamer,
    source_file,
    store::{StoredLocation, StoredRecord, StoredSite},
};
use crate::{model::Message, secrets};

const MAX_TAGS: usize = 3;
/// The number of lines in an excerpt before and after the line that reports the error.
const EXCERPT_CONTEXT_LINES: usize = 6;
/// The number of lines before and after an excerpt that are searched for credentials, because a
/// PEM block can start or end outside the excerpt.
const REDACTION_CONTEXT_LINES: usize = 120;
const MAX_EXCERPT_LINE_LENGTH: usize = 240;

/// The values and settings that apply to every record of a scan.
pub struct RecordOptions<'a> {
    pub repo: &'a str,
    pub repo_host: Option<&'a str>,
    pub has_excerpts: bool,
    pub has_line_numbers: bool,
}

/// Returns a key for `message` that ignores placeholder names and differences in white space.
pub fn compute_message_key(message: &str) -> String {
    let fixed_text = Message::new(message.to_owned())
        .iter_fixed_parts()
        .collect::<Vec<_>>()
        .join("\0");
    fixed_text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The indexes and options from which the records of a scan are built.
pub struct RecordBuilder<'a> {
    pub context: &'a ContextIndex<'a>,
    pub uses: UseIndex<'a>,
    pub modules: ModuleNamer<'a>,
    pub options: &'a RecordOptions<'a>,
}

impl<'a> RecordBuilder<'a> {
    /// Builds records without slugs. The id of each is provisional: it is its index. `findings`
    /// must be in the order of their files.
    pub fn build_records(&self, findings: Vec<Finding<'a>>) -> Vec<StoredRecord> {
        let mut findings_by_key: BTreeMap<String, Vec<Finding<'_>>> = BTreeMap::new();
        for finding in findings {
            findings_by_key
                .entry(compute_message_key(&finding.message))
                .or_default()
                .push(finding);
        }
        let groups: Vec<_> = findings_by_key
            .into_values()
            .flat_map(split_by_defined_code)
            .collect();
        let causes = context::link_causes(&groups);
        let records =
            groups
                .into_par_iter()
                .zip(causes)
                .enumerate()
                .map(|(index, (group, causes))| StoredRecord {
                    id: index.to_string(),
                    causes: causes.iter().map(usize::to_string).collect(),
                    ..self.build_record(group)
                });
        records.collect()
    }

    fn build_record(&self, mut findings: Vec<Finding<'a>>) -> StoredRecord {
        let options = self.options;
        findings.sort_by_key(|finding| (finding.kind, finding.class.is_none()));
        let primary = &findings[0];
        let modules: BTreeSet<String> = findings
            .iter()
            .filter_map(|finding| self.modules.derive_tag(&finding.file.name))
            .collect();
        let classified = findings.iter().find(|finding| finding.class.is_some());
        let class = classified.and_then(|finding| finding.class.clone());
        let (error_type, severity) = classify_finding(primary, class.as_deref());
        let excerpt = options.has_excerpts.then(|| read_excerpt(primary));
        let (source_code, source_code_start) = excerpt.flatten().unzip();
        StoredRecord {
            error_message: primary.message.clone(),
            translated_messages: collect_translations(&findings),
            error_code: select_code(&findings),
            error_class: class,
            error_type: error_type.map(str::to_owned),
            severity: Some(severity.to_owned()),
            repo: options.repo.to_owned(),
            repo_host: options.repo_host.map(str::to_owned),
            tags: modules.into_iter().take(MAX_TAGS).collect(),
            location: StoredLocation {
                file_path: primary.file.name.clone(),
                line_number: options.has_line_numbers.then_some(primary.line),
            },
            locations: self.build_sites(&findings),
            class_comment: classified.and_then(|finding| self.context.find_class_comment(finding)),
            source_code,
            source_code_start,
            ..StoredRecord::default()
        }
    }

    /// Returns the sites of `findings`, and the statements that raise one of them by name.
    fn build_sites(&self, findings: &[Finding<'a>]) -> Vec<StoredSite> {
        let own_sites = findings.iter().map(|finding| {
            (
                finding.file,
                finding.line,
                self.context.describe_finding(finding, &findings[0].message),
            )
        });
        let uses = findings
            .iter()
            .flat_map(|finding| self.uses.list_uses(finding));
        // A line occurs once, even if a site and a use, or two nested calls, are on it.
        let mut contexts = BTreeMap::new();
        for (file, line, context) in own_sites.chain(uses) {
            contexts.entry((&file.name, line)).or_insert(context);
        }
        let sites: BTreeSet<StoredSite> = contexts
            .into_iter()
            .map(|((file_path, line), context)| StoredSite {
                file_path: file_path.clone(),
                line_number: self.options.has_line_numbers.then_some(line),
                context,
            })
            .collect();
        sites
            .into_iter()
            .take(ScanLimit::Locations.get_maximum())
            .collect()
    }
}

/// Splits `findings` if they include table entries or error classes with different codes, which are
/// different errors even though their messages are equal.
fn split_by_defined_code(findings: Vec<Finding<'_>>) -> Vec<Vec<Finding<'_>>> {
    let definitions = findings
        .iter()
        .filter(|finding| matches!(finding.kind, SiteKind::Entry | SiteKind::Description));
    let codes: BTreeSet<String> = definitions
        .filter_map(|finding| finding.code.clone())
        .collect();
    let mut findings_by_code: BTreeMap<Option<String>, Vec<Finding<'_>>> = BTreeMap::new();
    for finding in findings {
        let code = finding
            .code
            .clone()
            .filter(|code| codes.len() > 1 && codes.contains(code));
        findings_by_code.entry(code).or_default().push(finding);
    }
    findings_by_code.into_values().collect()
}

/// Returns the first translation of `findings` into each locale, unless it is the message itself.
fn collect_translations(findings: &[Finding<'_>]) -> BTreeMap<String, String> {
    let mut translations = BTreeMap::new();
    for finding in findings {
        for (locale, text) in &finding.translations {
            if !translations.contains_key(locale)
                && compute_message_key(text) != compute_message_key(&finding.message)
            {
                translations.insert(locale.clone(), text.clone());
            }
        }
    }
    translations
}

/// Returns the code of a table entry, or else the code on which all findings with a code agree.
fn select_code(findings: &[Finding<'_>]) -> Option<String> {
    let mut coded = findings.iter().filter(|finding| finding.code.is_some());
    let first = coded.next()?;
    let is_unambiguous =
        first.kind == SiteKind::Entry || coded.all(|other| other.code == first.code);
    first.code.clone().filter(|_| is_unambiguous)
}

/// Returns the `errorType` and the `severity` of `finding`.
fn classify_finding(
    finding: &Finding<'_>,
    class: Option<&str>,
) -> (Option<&'static str>, &'static str) {
    match finding.kind {
        SiteKind::Entry => (finding.code.as_ref().map(|_| "error_code"), "error"),
        SiteKind::Panic => (Some("panic"), "critical"),
        SiteKind::Check => (Some("validation"), "error"),
        SiteKind::FatalLog => (Some("console"), "critical"),
        SiteKind::WarningLog => (Some("console"), "warning"),
        SiteKind::Stderr if finding.message.to_lowercase().starts_with("warn") => {
            (Some("console"), "warning")
        }
        SiteKind::ErrorLog | SiteKind::Stderr => (Some("console"), "error"),
        _ if class.is_some_and(|class| class.ends_with("Warning")) => {
            (Some("exception"), "warning")
        }
        SiteKind::Throw => (Some("exception"), "error"),
        _ => (class.map(|_| "exception"), "error"),
    }
}

/// Returns the source lines around `finding` without credentials, and the first line's number.
fn read_excerpt(finding: &Finding<'_>) -> Option<(String, u32)> {
    let source = source_file::decode_source(&finding.file.listed.read_bytes().ok()?);
    let line_index = finding.line as usize - 1;
    let start = line_index.saturating_sub(EXCERPT_CONTEXT_LINES);
    let end = line_index + EXCERPT_CONTEXT_LINES + 1;
    let window_start = start.saturating_sub(REDACTION_CONTEXT_LINES);
    let window = source
        .split('\n')
        .take(end + REDACTION_CONTEXT_LINES)
        .skip(window_start);
    let window = window.collect::<Vec<_>>().join("\n");
    let redacted = secrets::redact_source(&window);
    let lines: Vec<&str> = redacted
        .split('\n')
        .take(end - window_start)
        .skip(start - window_start)
        .map(|line| &line[..line.floor_char_boundary(MAX_EXCERPT_LINE_LENGTH)])
        .collect();
    Some((lines.join("\n"), start as u32 + 1))
}
