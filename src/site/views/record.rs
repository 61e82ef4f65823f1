//! The variable `record`: the view for the page of one error.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    LinkView, PageContext, PageMetadata,
    context::ContextView,
    error_row::{ErrorRow, ErrorRows},
    history::HistoryView,
    html::LazyHtml,
    manual::ManualRow,
    note_row::NoteRow,
    reports::ReportsView,
    source::SourceView,
};
use crate::{
    catalog::{CatalogEntry, RelatedRecord, RelationKind},
    markup::{CodeExample, HighlightLanguage, IssueLinkContext},
    model::{self, Record},
    site::{
        anchors::list_record_ids,
        lists::GroupKind,
        summary::{PageSummary, find_heading_code},
    },
};

/// A message with more characters than this is displayed in a smaller font.
const LONG_MESSAGE_THRESHOLD: usize = 160;

#[derive(Serialize, Hash)]
struct TranslatedMessageView<'a> {
    language: &'a str,
    message: LazyHtml<'a>,
}

#[derive(Serialize, Hash)]
pub struct RecordView<'a> {
    id: &'a str,
    message: LazyHtml<'a>,
    text: &'a str,
    other_messages: Vec<LazyHtml<'a>>,
    translated_messages: Vec<TranslatedMessageView<'a>>,
    is_long: bool,
    pattern: Option<&'a str>,
    /// Whether `pattern` differs from the message by more than escaping.
    pattern_differs: bool,
    repo: LinkView<'a>,
    severity: Option<&'a str>,
    severity_label: Option<&'a str>,
    class: Option<&'a str>,
    code: Option<&'a str>,
    code_url: Option<String>,
    /// The error code, unless the message already contains it.
    heading_code: Option<&'a str>,
    http_status: Option<u32>,
    kind: Option<&'a str>,
    since: Option<&'a str>,
    until: Option<&'a str>,
    is_one_version: bool,
    unreleased: bool,
    history: Option<Box<HistoryView<'a>>>,
    possible_successor: Option<LinkView<'a>>,
    possible_predecessors: Vec<LinkView<'a>>,
    explained: bool,
    generated_by: Option<&'a str>,
    /// The file of the draft that the page displays.
    draft: Option<&'a str>,
    #[serde(rename = "meaning")]
    documentation: Option<LazyHtml<'a>>,
    solutions: Vec<LazyHtml<'a>>,
    body: Option<LazyHtml<'a>>,
    /// Whether `body` is rendered before `solutions`. That is so unless it starts with a heading.
    #[serde(rename = "body_leads")]
    is_body_first: bool,
    guides: Vec<NoteRow<'a>>,
    example: Vec<CodeSnippet<'a>>,
    triggers: Option<LazyHtml<'a>>,
    situations: Option<LazyHtml<'a>>,
    context: Option<Box<ContextView<'a>>>,
    manual: Vec<ManualRow<'a>>,
    source: Option<SourceView<'a>>,
    strategy: Option<&'a str>,
    #[serde(rename = "defences")]
    prevention_snippets: Vec<CodeSnippet<'a>>,
    tips: Vec<LazyHtml<'a>>,
    tags: Vec<LinkView<'a>>,
    family: Option<LinkView<'a>>,
    related: ErrorRows<'a>,
    fixed_by: Vec<NoteRow<'a>>,
    mentioned_by: Vec<NoteRow<'a>>,
    reports: Option<ReportsView<'a>>,
    notice: Option<LazyHtml<'a>>,
    commit: Option<&'a str>,
    analyzed: Option<String>,
    changed: Option<String>,
    dataset_version: Option<&'a str>,
    schema_version: Option<u32>,
    search_issues_url: Option<String>,
    report_url: Option<String>,
    /// The record's unknown fields. Set only if a template references them.
    #[serde(skip_serializing_if = "Option::is_none")]
    extra: Option<&'a Map<String, Value>>,
}

#[derive(Serialize, Hash)]
struct CodeSnippet<'a> {
    label: Option<&'a str>,
    /// The localized text of `label`.
    caption: Option<&'a str>,
    code: LazyHtml<'a>,
}

impl<'a> PageContext<'a> {
    /// Builds the variables for the page of the record at `index`.
    pub fn build_record_page(&self, index: usize) -> (PageMetadata<'a>, RecordView<'a>) {
        let entry = CatalogEntry::Record(index);
        let summary = PageSummary::new(entry, self.catalog, self.labels);
        let breadcrumbs = self.build_record_breadcrumbs(&self.catalog.records[index]);
        (
            self.build_entry_head(entry, &summary, breadcrumbs),
            self.build_record_view(index, &summary),
        )
    }

    fn build_record_view(&self, index: usize, summary: &PageSummary<'_>) -> RecordView<'a> {
        let record: &Record = &self.catalog.records[index];
        let message = &record.error_message;
        let language = record
            .iter_locations()
            .next()
            .map_or(HighlightLanguage::Plain, |(path, _)| {
                HighlightLanguage::from_path(path)
            });
        let examples = record
            .example_fix
            .iter()
            .flat_map(|code| CodeExample::split_at_labels(code));
        let (fixes, mentions) = self.catalog.note_links.get_record_links(index);
        RecordView {
            id: &record.id,
            message: LazyHtml::from_message(message),
            text: message.text(),
            other_messages: record
                .other_messages
                .iter()
                .map(LazyHtml::from_message)
                .collect(),
            translated_messages: (record.translated_messages.iter())
                .map(|(language, message)| TranslatedMessageView {
                    language,
                    message: LazyHtml::from_message(message),
                })
                .collect(),
            is_long: message.text().chars().count() > LONG_MESSAGE_THRESHOLD,
            pattern: record.message_pattern.as_deref(),
            pattern_differs: has_distinct_pattern(record),
            repo: self.build_group_link(GroupKind::Repo, &record.repo),
            severity: record.severity.as_deref(),
            severity_label: self.localize_value("severity", record.severity.as_deref()),
            class: record.error_class.as_deref(),
            code: record.error_code.as_deref(),
            code_url: self.build_code_url(record),
            heading_code: find_heading_code(record),
            http_status: record.http_status,
            kind: self.localize_value("error_type", record.error_type.as_deref()),
            since: record.since.as_deref(),
            until: record.until.as_deref(),
            is_one_version: record.since.is_some() && record.since == record.until,
            unreleased: record.unreleased,
            history: self.build_history_view(record),
            possible_successor: self.build_successor_link(),
            possible_predecessors: self.build_predecessor_links(index),
            explained: record.is_explained(),
            generated_by: record.generated_by.as_deref(),
            draft: record.draft_file.as_deref(),
            documentation: self.build_record_paragraph(record, record.documentation.as_deref()),
            solutions: self.build_record_items(record, &record.solutions),
            body: self.build_record_body(record),
            is_body_first: record
                .markdown
                .as_ref()
                .is_some_and(|body| !body.text.trim_start().starts_with('#')),
            guides: self
                .build_note_rows(self.catalog.guides.get_record_guides(index).iter().copied()),
            example: examples
                .map(|example| self.build_snippet(example, language))
                .collect(),
            triggers: self.build_record_paragraph(record, record.trigger_scenarios.as_deref()),
            situations: self.build_record_paragraph(record, record.common_situations.as_deref()),
            context: self.build_context_view(index),
            manual: self.build_manual_rows(index),
            source: self.build_source_view(record, language),
            strategy: self.localize_value("strategy", record.handling_strategy.as_deref()),
            prevention_snippets: self.build_prevention_snippets(record, language),
            tips: self.build_record_items(record, &record.prevention_tips),
            tags: self.build_tag_links(&record.tags),
            family: record
                .background_tag
                .as_ref()
                .map(|family| self.build_family_link(family)),
            related: self.build_related_rows(index),
            fixed_by: self.build_change_rows(fixes),
            mentioned_by: self.build_change_rows(mentions),
            reports: self.build_reports_view(index),
            notice: self.build_notice(),
            commit: record.analyzed_sha.as_deref(),
            analyzed: record.analyzed_at.map(model::format_date),
            changed: record.content_changed_at.map(model::format_date),
            dataset_version: record.dataset_version.as_deref(),
            schema_version: record.schema_version,
            search_issues_url: self
                .build_issue_search_url(Some(&record.repo), message.iter_fixed_parts()),
            report_url: self.build_report_url(Some(&record.repo), summary),
            extra: self
                .templates
                .is_referenced("extra")
                .then_some(&record.extra),
        }
    }

    /// Returns the label `<field>_<value>`, or `value` itself if there is no such label.
    fn localize_value(&self, field: &str, value: Option<&'a str>) -> Option<&'a str> {
        Some(self.labels.translate_value(field, value?))
    }

    /// Returns "Repositories / acme/queue", or "Errors / storage" on a single-repository site.
    /// An unlisted record has no breadcrumbs.
    fn build_record_breadcrumbs(&self, record: &'a Record) -> Vec<LinkView<'a>> {
        if record.unlisted {
            return Vec::new();
        }
        let parent = match self.catalog.get_single_repo() {
            Some(_) => record
                .tags
                .iter()
                .find(|tag| self.catalog.tags.find_by_name(tag).is_some())
                .map(|tag| self.build_group_link(GroupKind::Tag, tag)),
            None => Some(self.build_group_link(GroupKind::Repo, &record.repo)),
        };
        [self.build_section_link(GroupKind::Repo)]
            .into_iter()
            .chain(parent)
            .collect()
    }

    fn build_record_body(&self, record: &'a Record) -> Option<LazyHtml<'a>> {
        let body = record.markdown.as_ref()?;
        let (references, reserved_ids) = (IssueLinkContext::default(), list_record_ids(record));
        Some(
            self.build_markdown_body(&body.text, &body.file, references, reserved_ids)
                .into(),
        )
    }

    fn build_family_link(&self, family: &'a str) -> LinkView<'a> {
        LinkView {
            title: self.get_family_title(family),
            ..self.build_group_link(GroupKind::Family, family)
        }
    }

    /// Returns the URL of the list of errors with the code of `record`, if that list exists.
    fn build_code_url(&self, record: &Record) -> Option<String> {
        let group = self
            .catalog
            .codes
            .find_by_name(record.error_code.as_ref()?)?;
        GroupKind::Code
            .has_list(group)
            .then(|| self.linker.build_link(&group.path))
    }

    fn build_prevention_snippets(
        &self,
        record: &'a Record,
        language: HighlightLanguage,
    ) -> Vec<CodeSnippet<'a>> {
        let fields = [
            ("validation", &record.validation_code),
            ("type_guard", &record.type_guard),
            ("try_catch", &record.try_catch_pattern),
        ];
        let snippets = fields.into_iter().filter_map(|(label, code)| {
            let example = CodeExample {
                label: Some(label),
                ..CodeExample::from_text(code.as_ref()?)
            };
            let snippet = self.build_snippet(example, language);
            Some(CodeSnippet {
                label: snippet.caption,
                ..snippet
            })
        });
        snippets.collect()
    }

    /// `default_language` applies if `example` does not specify a language.
    fn build_snippet(
        &self,
        example: CodeExample<'a>,
        default_language: HighlightLanguage,
    ) -> CodeSnippet<'a> {
        CodeSnippet {
            label: example.label,
            caption: example.label.map(|label| self.labels.get_label(label)),
            code: LazyHtml::Code(example.code, example.language.unwrap_or(default_language)),
        }
    }

    fn build_related_rows(&self, record_index: usize) -> ErrorRows<'a> {
        let page_repo = &self.catalog.records[record_index].repo;
        let related = self.catalog.find_related(record_index);
        self.collect_error_rows(
            related
                .iter()
                .map(|related| self.build_related_row(related, page_repo)),
        )
    }

    fn build_related_row(&self, related: &RelatedRecord, page_repo: &str) -> ErrorRow<'a> {
        let reason = self.labels.get_label(match related.kind {
            RelationKind::File => "same_file",
            RelationKind::Family => "same_family",
            RelationKind::Tag if self.catalog.get_single_repo().is_some() => "same_area",
            RelationKind::Tag => "shared_tag",
        });
        self.build_error_row(related.record, Some(page_repo), Some(reason.into()))
    }
}

/// Returns whether `record` has a pattern that differs from its message by more than backslashes.
/// For example, the pattern `set\(\) failed` is equivalent to the message `set() failed`.
fn has_distinct_pattern(record: &Record) -> bool {
    record.message_pattern.as_deref().is_some_and(|pattern| {
        !strip_backslashes(pattern).eq(strip_backslashes(record.error_message.text()))
    })
}

fn strip_backslashes(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(|&byte| byte != b'\\')
}
