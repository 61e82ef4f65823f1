//! The variable `note`: the view for the page of one change, release or guide.

use serde::Serialize;

use super::{LinkView, PageContext, PageMetadata, error_row::ErrorRows, html::LazyHtml};
use crate::{
    catalog::{CatalogEntry, MAX_ERRORS_PER_LIST, ReleaseRelations},
    markup::HeadingIdAllocator,
    model::{self, Note, NoteBody, NoteKind},
    site::{
        anchors::NOTE_IDS,
        lists::{GUIDES, GroupKind},
        summary::PageSummary,
    },
};

#[derive(Serialize, Hash)]
pub struct NoteView<'a> {
    id: String,
    title: &'a str,
    kicker: Option<&'a str>,
    summary: Option<LazyHtml<'a>>,
    lead: Option<LazyHtml<'a>>,
    sections: Vec<SectionView<'a>>,
    repo: Option<LinkView<'a>>,
    number: Option<u32>,
    number_url: Option<String>,
    version: Option<&'a str>,
    version_url: Option<&'a str>,
    date: Option<String>,
    tags: Vec<LinkView<'a>>,
    fixes: ErrorRows<'a>,
    added: ErrorRows<'a>,
    reworded: ErrorRows<'a>,
    removed: ErrorRows<'a>,
    covers: ErrorRows<'a>,
    /// Whether any of the lists from `fixes` to `covers` was truncated to [`MAX_ERRORS_PER_LIST`] rows.
    #[serde(rename = "is_cut")]
    is_truncated: bool,
    mentions: ErrorRows<'a>,
    newer: Option<LinkView<'a>>,
    older: Option<LinkView<'a>>,
    search_issues_url: Option<String>,
    report_url: Option<String>,
}

/// A section of a note's body. A Markdown body is a single section without a heading.
#[derive(Serialize, Hash)]
pub struct SectionView<'a> {
    id: Option<String>,
    heading: Option<&'a str>,
    body: LazyHtml<'a>,
}

impl<'a> PageContext<'a> {
    /// Builds the variables for the page of the note at `index`.
    pub fn build_note_page(&self, index: usize) -> (PageMetadata<'a>, NoteView<'a>) {
        let entry = CatalogEntry::Note(index);
        let summary = PageSummary::new(entry, self.catalog, self.labels);
        let breadcrumbs = self.build_note_breadcrumbs(&self.catalog.notes[index]);
        (
            self.build_entry_head(entry, &summary, breadcrumbs),
            self.build_note_view(index, &summary),
        )
    }

    fn build_note_view(&self, index: usize, summary: &PageSummary<'_>) -> NoteView<'a> {
        let note: &Note = &self.catalog.notes[index];
        let repo = note.repo.as_deref();
        let tracked_repo = self.find_tracked_repo(note);
        let (_, mentions) = self.catalog.note_links.get_note_links(index);
        let relations: &ReleaseRelations = self.catalog.releases.get_relations(index);
        let fixed = self.list_fixed_records(index);
        let covered = self.catalog.guides.get_covered_records(index);
        let search_phrase = note.version.as_deref().unwrap_or(&note.title);
        NoteView {
            id: note.derive_id(),
            title: &note.title,
            kicker: note.kicker.as_deref(),
            summary: note
                .summary
                .as_ref()
                .map(|text| self.build_note_prose(note, text)),
            lead: note
                .lead
                .as_ref()
                .map(|text| self.build_note_prose(note, text)),
            sections: self.build_sections(&note.body, note),
            repo: self
                .build_collection_link(note)
                .filter(|_| repo.is_some() && note.kind == NoteKind::Change),
            number: note.number,
            number_url: note
                .number_url
                .clone()
                .or_else(|| self.settings.tracker.build_issue_url(repo?, note.number?)),
            version: note.version.as_deref(),
            version_url: note
                .release
                .as_ref()
                .and_then(|release| release.link.as_deref()),
            date: note.date.map(model::format_date),
            tags: self.build_tag_links(&note.tags),
            fixes: self.build_truncated_rows(&fixed, repo),
            added: self.build_truncated_rows(&relations.added, repo),
            reworded: self.build_truncated_rows(&relations.reworded, repo),
            removed: self.build_truncated_rows(&relations.removed, repo),
            covers: self.build_truncated_rows(covered, repo),
            is_truncated: [
                &fixed[..],
                &relations.added,
                &relations.reworded,
                &relations.removed,
                covered,
            ]
            .iter()
            .any(|record_indices| record_indices.len() > MAX_ERRORS_PER_LIST),
            mentions: self.build_changed_error_rows(mentions, repo),
            newer: relations.newer.map(|index| self.build_note_link(index)),
            older: relations.older.map(|index| self.build_note_link(index)),
            search_issues_url: self
                .build_issue_search_url(tracked_repo, [search_phrase].into_iter()),
            report_url: self.build_report_url(tracked_repo, summary),
        }
    }

    fn build_note_breadcrumbs(&self, note: &'a Note) -> Vec<LinkView<'a>> {
        match note.kind {
            _ if note.is_unlisted => Vec::new(),
            NoteKind::Change => [self.build_section_link(GroupKind::Collection)]
                .into_iter()
                .chain(self.build_collection_link(note))
                .collect(),
            NoteKind::Guide => {
                vec![self.build_link(self.labels.get_label(GUIDES.label), GUIDES.path)]
            }
        }
    }

    fn build_note_link(&self, note_index: usize) -> LinkView<'a> {
        let note = &self.catalog.notes[note_index];
        self.build_link(&note.title, &note.path)
    }

    fn build_collection_link(&self, note: &'a Note) -> Option<LinkView<'a>> {
        let collection = self
            .catalog
            .collections
            .find_by_name(note.get_collection()?)?;
        Some(self.build_link(&collection.name, &collection.path))
    }

    /// Returns the sorted indices of the records that a note fixes, explicitly or as a release.
    fn list_fixed_records(&self, note_index: usize) -> Vec<usize> {
        let (fixes, _) = self.catalog.note_links.get_note_links(note_index);
        let mut record_indices: Vec<usize> = fixes.iter().map(|fix| fix.record).collect();
        record_indices.extend(&self.catalog.releases.get_relations(note_index).fixed);
        record_indices.sort_unstable();
        record_indices.dedup();
        record_indices
    }

    /// Returns the repository in which the configured tracker resolves the issue numbers of `note`.
    /// Returns `None` if the note's `number_url` is on a different host than that tracker.
    pub(super) fn find_tracked_repo(&self, note: &'a Note) -> Option<&'a str> {
        let repo = note.repo.as_deref()?;
        let Some(number_url) = &note.number_url else {
            return Some(repo);
        };
        let tracker_host = self
            .settings
            .tracker
            .build_issue_url(repo, 1)
            .and_then(|url| extract_host(&url));
        (extract_host(number_url) == tracker_host).then_some(repo)
    }

    /// Builds rows for the first [`MAX_ERRORS_PER_LIST`] of `record_indices`.
    fn build_truncated_rows(
        &self,
        record_indices: &[usize],
        page_repo: Option<&str>,
    ) -> ErrorRows<'a> {
        self.build_error_rows(
            record_indices.iter().copied().take(MAX_ERRORS_PER_LIST),
            page_repo,
        )
    }

    /// `body` is the body of `note`, or the preface of the changelog that contains `note`.
    pub(super) fn build_sections(
        &self,
        body: &'a NoteBody,
        note: &'a Note,
    ) -> Vec<SectionView<'a>> {
        match body {
            NoteBody::Markdown(text) => {
                let references = self.build_references(self.find_tracked_repo(note));
                let body = self.build_markdown_body(
                    text,
                    &note.origin.file,
                    references,
                    NOTE_IDS.to_vec(),
                );
                vec![SectionView {
                    id: None,
                    heading: None,
                    body: body.into(),
                }]
            }
            NoteBody::Sections(sections) => {
                let mut anchors = HeadingIdAllocator::with_reserved_ids(&NOTE_IDS);
                let views = sections.iter().map(|section| SectionView {
                    id: Some(anchors.allocate_id(&section.heading)),
                    heading: Some(&section.heading),
                    body: self.build_note_prose(note, &section.text),
                });
                views.collect()
            }
        }
    }
}

/// Returns the lowercase authority of the absolute `url`.
fn extract_host(url: &str) -> Option<String> {
    url.split('/').nth(2).map(str::to_lowercase)
}
