//! The variable `home`: the view for the home page.

use serde::Serialize;

use super::{
    PageContext, PageMetadata, directory::GroupRow, error_row::ErrorRows, html::LazyHtml,
    note_row::NoteRow,
};
use crate::{
    markup::IssueLinkContext,
    paths,
    site::{anchors::HOME_IDS, lists::GroupKind},
};

// The maximum number of rows in each section.
const MAX_REPO_COUNT: usize = 12;
const MAX_FAMILY_COUNT: usize = 12;
const MAX_TAG_COUNT: usize = 30;
const MAX_AREA_COUNT: usize = 16;
const MAX_CODE_COUNT: usize = 8;
const MAX_ENTRY_COUNT: usize = 6;

#[derive(Serialize, Hash)]
pub struct HomeView<'a> {
    intro: Option<LazyHtml<'a>>,
    /// The errors that have a draft explanation. Empty except in `faultbook serve`.
    drafts: ErrorRows<'a>,
    common_problems: ErrorRows<'a>,
    error_count: Option<String>,
    repos: GroupPreview<'a>,
    families: GroupPreview<'a>,
    tags: GroupPreview<'a>,
    codes: GroupPreview<'a>,
    notes: Vec<NoteRow<'a>>,
    notes_url: String,
    guides: Vec<NoteRow<'a>>,
    guides_url: String,
    only_releases: bool,
    /// The most recently updated errors.
    errors: ErrorRows<'a>,
    /// The first errors of a single-repository site whose errors have no tags. Otherwise empty.
    first_errors: ErrorRows<'a>,
}

/// The largest groups of one kind, with the total number of groups and the URL of their index.
#[derive(Serialize, Hash)]
struct GroupPreview<'a> {
    groups: Vec<GroupRow<'a>>,
    count: String,
    url: String,
}

impl<'a> PageContext<'a> {
    /// Builds the variables for the home page.
    pub fn build_home_page(&self) -> (PageMetadata<'a>, HomeView<'a>) {
        let Self {
            catalog, settings, ..
        } = *self;
        let single_repo = catalog.get_single_repo();
        let record_count: usize = catalog.repos.iter().map(|repo| repo.records.len()).sum();
        let has_areas = catalog.tags.iter().any(|tag| !tag.records.is_empty());
        let first_errors = single_repo
            .filter(|_| !has_areas)
            .into_iter()
            .flat_map(|repo| repo.records.iter().copied().take(MAX_ENTRY_COUNT));
        let drafts =
            (0..catalog.records.len()).filter(|&index| catalog.records[index].draft_file.is_some());
        let view = HomeView {
            intro: self.build_intro(),
            drafts: self.build_error_rows(drafts, None),
            common_problems: self.build_common_problem_rows(),
            error_count: (record_count > 0)
                .then(|| self.labels.format_count("error_count", record_count)),
            repos: self.build_group_preview(GroupKind::Repo, MAX_REPO_COUNT),
            families: self.build_group_preview(GroupKind::Family, MAX_FAMILY_COUNT),
            tags: if single_repo.is_some() {
                self.build_area_preview()
            } else {
                self.build_group_preview(GroupKind::Tag, MAX_TAG_COUNT)
            },
            codes: self.build_group_preview(GroupKind::Code, MAX_CODE_COUNT),
            notes: self.build_note_rows(0..catalog.change_count.min(MAX_ENTRY_COUNT)),
            notes_url: self.build_section_link(GroupKind::Collection).url,
            guides: self.build_note_rows(catalog.guides.listed.clone().take(MAX_ENTRY_COUNT)),
            guides_url: self.linker.build_link(paths::GUIDES),
            only_releases: catalog.has_only_releases,
            errors: self.build_error_rows(catalog.find_recently_updated(MAX_ENTRY_COUNT), None),
            first_errors: self.build_error_rows(first_errors, None),
        };
        let (title, description) = (settings.title.as_str(), settings.description.as_str());
        (
            self.build_head(title.into(), description.into(), Vec::new()),
            view,
        )
    }

    fn build_intro(&self) -> Option<LazyHtml<'a>> {
        let intro = self.catalog.intro.as_ref()?;
        let (references, reserved_ids) = (IssueLinkContext::default(), HOME_IDS.to_vec());
        Some(
            self.build_markdown_body(&intro.text, &intro.file, references, reserved_ids)
                .into(),
        )
    }

    /// Previews the tags with the most errors. The section lists errors, so notes are not counted.
    fn build_area_preview(&self) -> GroupPreview<'a> {
        let areas = self
            .catalog
            .tags
            .find_largest_by(MAX_AREA_COUNT, |tag| tag.records.len());
        let mut preview = self.build_group_preview(GroupKind::Tag, 0);
        for tag in areas {
            let mut row = self.build_group_row(GroupKind::Tag, tag);
            row.count = self.labels.format_number(tag.records.len());
            preview.groups.push(row);
        }
        preview
    }

    fn build_group_preview(&self, kind: GroupKind, max_count: usize) -> GroupPreview<'a> {
        let groups = kind.get_groups(self.catalog);
        let largest_groups = groups.find_largest(max_count).into_iter();
        GroupPreview {
            groups: largest_groups
                .map(|group| self.build_group_row(kind, group))
                .collect(),
            count: self.labels.format_number(groups.len()),
            url: self.build_section_link(kind).url,
        }
    }
}
