//! The element ids that the built-in templates use, and the lookup of a link's fragment on a page.

use crate::{
    catalog::{Catalog, CatalogEntry},
    markup,
    model::{NoteBody, Record},
};

/// The element ids in `home.html`.
pub const HOME_IDS: [&str; 10] = [
    "unreviewed-drafts",
    "common-problems",
    "areas",
    "repositories",
    "codes",
    "families",
    "top-tags",
    "recent-changes",
    "recent-errors",
    "guides",
];

/// The element ids in `note.html`.
pub const NOTE_IDS: [&str; 6] = [
    "fixes-errors",
    "added-errors",
    "reworded-errors",
    "removed-errors",
    "mentioned-errors",
    "covered-errors",
];

/// The element ids in `record.html` that are reserved regardless of the record's fields.
const RECORD_IDS: [&str; 21] = [
    "draft-notice",
    "model-notice",
    "outcome",
    "source-hints",
    "raised-when",
    "manual",
    "source-comments",
    "settings-involved",
    "message-values",
    "wrapped-errors",
    "wrapping-errors",
    "message",
    "versions",
    "fixed-by",
    "reports",
    "other-messages",
    "guides",
    "tags",
    "related",
    "changes",
    "provenance",
];

/// Returns the element ids that `record.html` reserves for `record`. The id of an absent section is
/// available, so `## Solutions` in the body gets `#solutions` if the record has no `solutions`.
pub fn list_record_ids(record: &Record) -> Vec<&'static str> {
    let prevention_fields = [
        &record.validation_code,
        &record.type_guard,
        &record.try_catch_pattern,
        &record.handling_strategy,
    ];
    let has_prevention =
        !record.prevention_tips.is_empty() || prevention_fields.iter().any(|field| field.is_some());
    let has_source = record.iter_locations().next().is_some()
        || record.source_code.is_some()
        || record.github_url.is_some();
    let optional_sections = [
        ("release-history", record.release_history.is_some()),
        ("meaning", record.documentation.is_some()),
        ("solutions", !record.solutions.is_empty()),
        ("example", record.example_fix.is_some()),
        ("triggers", record.trigger_scenarios.is_some()),
        ("situations", record.common_situations.is_some()),
        ("source", has_source),
        ("prevention", has_prevention),
    ];
    optional_sections
        .into_iter()
        .filter_map(|(id, is_rendered)| is_rendered.then_some(id))
        .chain(RECORD_IDS)
        .collect()
}

/// Returns the element id on the page of `entry` that corresponds to `fragment`. The fragment is
/// normalized first, because other tools derive heading ids by different rules.
pub fn find_anchor(fragment: &str, entry: CatalogEntry, catalog: &Catalog) -> Option<String> {
    let anchor = markup::slugify_heading(fragment);
    let (markdown, reserved_ids) = match entry {
        CatalogEntry::Record(index) => {
            let record = &catalog.records[index];
            (
                record.markdown.as_ref().map_or("", |body| &body.text),
                list_record_ids(record),
            )
        }
        CatalogEntry::Note(index) => match &catalog.notes[index].body {
            _ if markup::slugify_heading(&catalog.notes[index].title) == anchor => {
                return Some("main".to_owned());
            }
            NoteBody::Markdown(text) => (text.as_str(), NOTE_IDS.to_vec()),
            NoteBody::Sections(sections) => {
                let mut ids = sections
                    .iter()
                    .map(|section| markup::slugify_heading(&section.heading));
                return ids.find(|id| *id == anchor);
            }
        },
    };
    markup::find_headings(markdown, &reserved_ids)
        .into_iter()
        .find(|heading| heading.id == anchor || markup::slugify_heading(&heading.text) == anchor)
        .map(|heading| heading.id)
        .or_else(|| reserved_ids.contains(&&*anchor).then(|| anchor.clone()))
}
