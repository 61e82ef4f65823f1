//! Collects everything that is known about one error. The field names are those of
//! `faultbook context --format json`, and of the variable `error` in a prompt.

mod budget;
mod expectations;
mod markdown;
mod usages;

use std::{borrow::Cow, collections::BTreeMap};

use serde::Serialize;

use super::{
    repository::SourceRepository,
    sites::{self, ResolvedSite, SourceExcerpt},
};
use crate::{
    catalog::{Catalog, LinkReason, ManualLink, find_manual_links},
    model::{IssueReport, LocationContext, ManualPage, Record},
    secrets, text,
};

const MAX_REPORT_COUNT: usize = 20;
/// In characters.
const MAX_TITLE_LENGTH: usize = 200;
/// In characters.
const MAX_CHANGE_LENGTH: usize = 400;
/// In bytes. Only the relevant blocks of a longer section of the manual are included.
const MAX_SECTION_SIZE: usize = 2000;

/// The output format of `faultbook context`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContextFormat {
    /// Markdown, for people and models.
    Markdown,
    /// One JSON object.
    Json,
}

pub struct ContextSources<'a> {
    pub catalog: &'a Catalog,
    pub repository: Option<&'a SourceRepository>,
    pub manual_pages: &'a [ManualPage],
}

/// No field contains a credential.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ErrorContext<'a> {
    id: &'a str,
    repo: &'a str,
    message: Cow<'a, str>,
    code: Option<&'a str>,
    class: Option<&'a str>,
    class_comment: Option<Cow<'a, str>>,
    severity: Option<&'a str>,
    since: Option<&'a str>,
    until: Option<&'a str>,
    /// The messages of the errors that this one wraps.
    causes: Vec<Cow<'a, str>>,
    /// The paragraphs of the current explanation.
    explanation: Vec<Cow<'a, str>>,
    locations: Vec<CodeReference<'a>>,
    callers: Vec<CodeReference<'a>>,
    tests: Vec<CodeReference<'a>>,
    manual: Vec<TextReference>,
    changes: Vec<TextReference>,
    report_count: usize,
    reports: Vec<IssueReport>,
    /// The fields that anyone can have written.
    untrusted: [&'static str; 1],
    /// The number of items of each list that a limit or the size budget has removed.
    omitted: BTreeMap<&'static str, usize>,
}

/// A location in the source, with the code around it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CodeReference<'a> {
    file_path: &'a str,
    line_number: Option<u32>,
    #[serde(flatten)]
    context: LocationContext,
    source: Option<SourceExcerpt>,
}

/// A section of the manual, or an entry of the changelog.
#[derive(Serialize)]
struct TextReference {
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    text: String,
}

impl<'a> ErrorContext<'a> {
    /// Collects the context of the record at `record_index` in the catalog of `sources`.
    pub fn collect(record_index: usize, sources: &ContextSources<'a>) -> Self {
        let catalog = sources.catalog;
        let record: &Record = &catalog.records[record_index];
        let sites = sites::resolve_sites(record, sources.repository);
        let (usages, manual) = rayon::join(
            || {
                let repository = sources.repository.filter(|it| it.contains_record(record))?;
                Some(usages::find_usages(
                    record,
                    &catalog.records,
                    &sites,
                    repository,
                ))
            },
            || collect_manual_sections(record_index, sources),
        );
        let usages = usages.unwrap_or_default();
        let reports = catalog.reports.get_reports(record_index);
        let causes = catalog.cause_links.get_causes(record_index).iter();
        let omitted = [
            ("locations", record.iter_locations().count() - sites.len()),
            ("callers", usages.omitted_caller_count),
            ("tests", usages.omitted_test_count),
            ("reports", reports.len().saturating_sub(MAX_REPORT_COUNT)),
        ];
        let reports_to_list = reports.iter().take(MAX_REPORT_COUNT);
        Self {
            id: &record.id,
            repo: &record.repo,
            message: secrets::redact_text(record.error_message.text()),
            code: record.error_code.as_deref(),
            class: record.error_class.as_deref(),
            class_comment: record.class_comment.as_deref().map(secrets::redact_text),
            severity: record.severity.as_deref(),
            since: record.since.as_deref(),
            until: record.until.as_deref(),
            causes: causes
                .map(|&cause| secrets::redact_text(catalog.records[cause].error_message.text()))
                .collect(),
            explanation: record.iter_prose().map(secrets::redact_text).collect(),
            locations: build_locations(record, &sites),
            callers: usages.callers,
            tests: usages.tests,
            manual,
            changes: collect_changes(record_index, catalog),
            report_count: reports.len(),
            reports: reports_to_list.map(|it| sanitize_report(it)).collect(),
            untrusted: ["reports[].title"],
            omitted: omitted
                .into_iter()
                .filter(|&(_, count)| count > 0)
                .collect(),
        }
    }

    pub fn serialize_as(&self, format: ContextFormat) -> String {
        let text = match format {
            ContextFormat::Markdown => markdown::format_markdown(self),
            ContextFormat::Json => {
                serde_json::to_string(self).expect("a context should serialise to JSON") + "\n"
            }
        };
        text.chars().map(text::to_printable_char).collect()
    }

    /// Returns the URLs of the manual's sections and of the reports.
    pub fn list_urls(&self) -> Vec<String> {
        let report_urls = self
            .reports
            .iter()
            .flat_map(|report| [&report.url, &report.closing_change, &report.answer_url]);
        let urls = self.manual.iter().map(|section| &section.url);
        urls.chain(report_urls).flatten().cloned().collect()
    }
}

/// Includes the source of each function once. Without a repository, uses that of `record`.
fn build_locations<'a>(record: &'a Record, sites: &[ResolvedSite<'a>]) -> Vec<CodeReference<'a>> {
    let mut locations: Vec<CodeReference<'_>> = Vec::new();
    for site in sites {
        let mut context = site.context.cloned().unwrap_or_default();
        let span = site.code.as_ref().map(|(_, span)| span);
        if context.function.is_none() {
            context.function = span.and_then(|span| span.format_name()).map(Into::into);
        }
        let is_included = locations.iter().any(|other| other.contains_site(site));
        locations.push(CodeReference {
            file_path: site.file,
            line_number: site.line,
            context,
            source: site.read_excerpt().filter(|_| !is_included),
        });
    }
    let primary_path = record.file_path.as_deref();
    if let Some(code) = &record.source_code
        && sites.iter().all(|site| site.code.is_none())
        && let Some(primary) = locations
            .iter_mut()
            .find(|location| Some(location.file_path) == primary_path)
    {
        primary.source = Some(SourceExcerpt {
            first_line: record.source_code_start.unwrap_or(1),
            text: secrets::redact_source(code).into_owned(),
            is_partial: true,
        });
    }
    locations
}

impl CodeReference<'_> {
    fn contains_site(&self, site: &ResolvedSite<'_>) -> bool {
        let Some((source, line)) = self.source.as_ref().zip(site.line) else {
            return false;
        };
        let line_count = source.text.lines().count() as u32;
        self.file_path == site.file
            && (source.first_line..source.first_line + line_count).contains(&line)
    }
}

fn collect_manual_sections(
    record_index: usize,
    sources: &ContextSources<'_>,
) -> Vec<TextReference> {
    let pages = sources.manual_pages;
    let links = find_manual_links(&sources.catalog.records, record_index, pages);
    let sections = links.into_iter().map(|link| {
        let text = read_section(&link, pages).unwrap_or_else(|| link.excerpt.clone());
        let titles = [link.page_title, link.heading];
        TextReference {
            title: Vec::from_iter(titles.into_iter().filter(|it| !it.is_empty())).join(": "),
            url: Some(link.url),
            text: secrets::redact_source(&text).into_owned(),
        }
    });
    sections.collect()
}

/// Returns the section that `link` leads to, or `None` if it is too long.
fn read_section(link: &ManualLink, pages: &[ManualPage]) -> Option<String> {
    let mut sections = pages.iter().flat_map(|page| &page.sections);
    let section = sections.find(|it| it.url == link.url && it.heading == link.heading)?;
    let text = Vec::from_iter(section.blocks.iter().map(|block| &*block.text)).join("\n");
    (text.len() <= MAX_SECTION_SIZE && !text.is_empty()).then_some(text)
}

/// Returns the changelog entries that fix or name the error.
fn collect_changes(record_index: usize, catalog: &Catalog) -> Vec<TextReference> {
    let (fixes, mentions) = catalog.note_links.get_record_links(record_index);
    let links = fixes.iter().chain(mentions);
    links
        .filter(|link| !matches!(link.reason, LinkReason::SourceFile { .. }))
        .map(|link| {
            let entry = catalog.note_links.get_quoted_entry(link);
            let text = secrets::redact_text(entry.map_or("", |entry| &entry.text));
            TextReference {
                title: secrets::redact_text(&catalog.notes[link.note].title).into_owned(),
                url: None,
                text: text::truncate_to_line(&text, MAX_CHANGE_LENGTH).into_owned(),
            }
        })
        .collect()
}

fn sanitize_report(report: &IssueReport) -> IssueReport {
    let title = secrets::redact_text(&report.title);
    IssueReport {
        title: text::truncate_to_line(&title, MAX_TITLE_LENGTH).into_owned(),
        ..report.clone()
    }
}
