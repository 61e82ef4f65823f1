//! Sorts the resolved pages and computes the relations between them. A catalog is read-only, and
//! does not depend on the order in which the input files were read.

mod causes;
mod fact_summary;
mod fix_statements;
mod groups;
mod guides;
mod identifiers;
mod manual;
mod mentions;
mod note_links;
mod note_order;
mod note_tags;
mod quote_index;
mod related;
mod relation;
mod releases;
mod reports;
mod reverts;
mod selection;
mod successions;

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use jiff::Timestamp;
use rayon::prelude::*;

#[cfg(feature = "scan")]
pub use self::manual::{ManualPageFilter, find_manual_links};
use self::related::SourceFileIndex;
pub use self::{
    causes::CauseLinks,
    groups::{CatalogEntry, Group, Groups},
    guides::Guides,
    manual::{ManualLink, ManualLinkReason, ManualLinks},
    note_links::NoteLinks,
    related::{RelatedRecord, RelationKind},
    relation::{LinkReason, MAX_ERRORS_PER_LIST, NoteLink},
    releases::{ReleaseRelations, Releases},
    reports::RecordReports,
    selection::Selection,
    successions::Successions,
};
pub use crate::identity::Resolved;
use crate::{
    diagnostic::Diagnostic,
    identity::{ResolvedContent, StubKind, StubPage},
    model::{
        Article, Attachment, LocalLink, Markdown, Note, NoteKind, Record, RepoInfo, normalize_name,
    },
    paths,
    settings::ReportSettings,
};

pub struct Catalog {
    /// The listed records by path, then the unlisted records by path.
    pub records: Vec<Resolved<Arc<Record>>>,
    /// The number of listed records at the start of `records`.
    pub listed_record_count: usize,
    /// The listed changes, newest first; then the listed guides by title; then the unlisted notes.
    pub notes: Vec<Resolved<Note>>,
    /// The number of listed changes at the start of `notes`.
    pub change_count: usize,
    pub guides: Guides,
    pub repos: Groups,
    pub collections: Groups,
    pub tags: Groups,
    pub families: Groups,
    pub codes: Groups,
    /// True if every listed change is a release from a changelog.
    pub has_only_releases: bool,
    pub note_links: NoteLinks,
    pub cause_links: CauseLinks,
    pub manual_links: ManualLinks,
    pub releases: Releases,
    pub reports: RecordReports,
    /// The indexes of the records under "Common problems" on the home page.
    pub common_problems: Vec<usize>,
    pub successions: Successions,
    /// The stub pages at former paths and short links.
    pub stub_pages: Vec<StubPage>,
    pub intro: Option<Markdown>,
    pub links: Vec<LocalLink>,
    pub attachments: Vec<Attachment>,
    /// True if a [`Selection`] restricts the catalog to a subset of the site.
    pub is_subset: bool,
    source_files: SourceFileIndex,
    pub repo_infos: BTreeMap<String, RepoInfo>,
    /// Keyed by the article's family, or by its slug if it has no family.
    pub articles: BTreeMap<String, Article>,
}

impl Catalog {
    /// Paths are assigned before `selection` is applied, so a subset links to the right online
    /// pages.
    pub fn new(
        pages: ResolvedContent,
        selection: &Selection,
        report_settings: &ReportSettings,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let ResolvedContent {
            mut records,
            mut notes,
            content,
            mut stub_pages,
        } = pages;
        records.par_sort_unstable_by(|a, b| (a.unlisted, &a.path).cmp(&(b.unlisted, &b.path)));
        remove_unlisted_short_links(&mut stub_pages, &records, &notes);
        let mut record_groups = RecordGroups::new(get_listed(&records));
        note_tags::infer_tags(&mut notes, &record_groups.tags, &record_groups.repos);
        note_order::sort_notes(&mut notes);

        let is_subset = !selection.is_unrestricted();
        if is_subset {
            selection.retain_pages(&mut records, &mut notes, &content.articles);
            record_groups = RecordGroups::new(get_listed(&records));
        }
        let RecordGroups {
            mut repos,
            tags,
            families,
            codes,
            source_files,
        } = record_groups;
        let listed_record_count = get_listed(&records).len();

        notes.sort_by_cached_key(|note| {
            let guide_title = (note.kind == NoteKind::Guide).then(|| note.title.to_lowercase());
            (note.is_unlisted, guide_title)
        });
        let listed_notes = &notes[..notes.partition_point(|note| !note.is_unlisted)];
        let change_count = listed_notes.partition_point(|note| note.kind == NoteKind::Change);
        let listed_changes = &notes[..change_count];
        let (guides, unknown_covers) = Guides::new(
            &records,
            &notes,
            change_count..listed_notes.len(),
            &content.articles,
        );
        let collections = Groups::new(
            paths::build_collection_path,
            list_memberships(listed_changes, CatalogEntry::Note, |note| {
                note.get_collection()
            }),
        );
        let (tags, (note_links, unknown_fixes)) = rayon::join(
            || {
                tags.with_members(list_memberships(listed_notes, CatalogEntry::Note, |note| {
                    &note.tags
                }))
            },
            || NoteLinks::new(&records, listed_changes, &repos, &collections),
        );
        let reports = RecordReports::new(&records, content.reports);
        let mut unknown_names = Vec::new();
        let common_problems = reports.select_common_problems(
            get_listed(&records),
            report_settings,
            &mut unknown_names,
        );
        if is_subset {
            diagnostics.extend(selection.report_unmatched(&repos, &collections, &tags));
        } else {
            diagnostics.extend(
                unknown_fixes
                    .into_iter()
                    .chain(unknown_covers)
                    .chain(unknown_names),
            );
        }

        let releases = Releases::new(&records, &notes, (&repos, &collections), &note_links);
        // This is the last step, because a changelog can mention an assertion.
        repos.hide_records(|index| records[index].is_internal_assertion());

        Self {
            releases,
            cause_links: CauseLinks::new(&records),
            manual_links: ManualLinks::new(&records, &content.manual_pages),
            successions: Successions::new(get_listed(&records), &stub_pages),
            stub_pages,
            intro: content.intro,
            links: content.links,
            attachments: content.attachments,
            is_subset,
            reports,
            common_problems,
            listed_record_count,
            change_count,
            guides,
            repo_infos: index_by_name(content.repos, |info| &info.repo),
            articles: index_by_name(content.articles, |article| {
                article.get_family().unwrap_or(&article.slug)
            }),
            has_only_releases: listed_changes.iter().all(|note| note.release.is_some()),
            records,
            notes,
            repos,
            collections,
            tags,
            families,
            codes,
            source_files,
            note_links,
        }
    }

    /// Returns the records that lists, feeds and the search index may name.
    pub fn get_listed_records(&self) -> &[Resolved<Arc<Record>>] {
        &self.records[..self.listed_record_count]
    }

    pub fn is_listed(&self, entry: CatalogEntry) -> bool {
        match entry {
            CatalogEntry::Record(index) => index < self.listed_record_count,
            CatalogEntry::Note(index) => !self.notes[index].is_unlisted,
        }
    }

    /// Frees the source excerpts of the first `record_count` records.
    pub fn drop_source_code(&mut self, record_count: usize) {
        self.records[..record_count]
            .par_iter_mut()
            .filter_map(|record| Arc::get_mut(&mut record.item))
            .for_each(|record| record.source_code = None);
    }

    /// Iterates over the id and the path of each removed record, note or error code.
    pub fn iter_removed_pages(&self) -> impl Iterator<Item = (&str, &String)> {
        self.stub_pages
            .iter()
            .filter_map(|StubPage { path, kind }| match kind {
                StubKind::Removed { id, .. }
                    if paths::is_entry_page(path) || *path == paths::build_code_path(id) =>
                {
                    Some((&**id, path))
                }
                _ => None,
            })
    }

    /// Returns the repository of a site whose listed records all belong to one repository.
    pub fn get_single_repo(&self) -> Option<&Group> {
        self.repos.first().filter(|_| self.repos.len() == 1)
    }

    pub fn find_repo_info(&self, repo: &str) -> Option<&RepoInfo> {
        self.repo_infos.get(&*normalize_name(repo))
    }

    pub fn find_family_article(&self, family: &str) -> Option<&Article> {
        self.articles
            .get(&*normalize_name(family))
            .filter(|article| article.get_family().is_some())
    }

    pub fn get_path(&self, entry: CatalogEntry) -> &str {
        match entry {
            CatalogEntry::Record(index) => &self.records[index].path,
            CatalogEntry::Note(index) => &self.notes[index].path,
        }
    }

    pub fn get_update_time(&self, entry: CatalogEntry) -> Option<Timestamp> {
        match entry {
            CatalogEntry::Record(index) => self.records[index].get_update_time(),
            CatalogEntry::Note(index) => self.notes[index].date,
        }
    }

    pub fn iter_entries(&self) -> impl Iterator<Item = CatalogEntry> {
        let records = (0..self.records.len()).map(CatalogEntry::Record);
        records.chain((0..self.notes.len()).map(CatalogEntry::Note))
    }

    /// Returns the indexes of at most `count` listed records with an update time, newest first.
    pub fn find_recently_updated(&self, count: usize) -> Vec<usize> {
        let records = self.get_listed_records().iter().enumerate();
        let mut dated: Vec<_> = records
            .filter(|(_, record)| !record.is_internal_assertion())
            .filter_map(|(index, record)| Some((Reverse(record.get_update_time()?), index)))
            .collect();
        if count < dated.len() {
            dated.select_nth_unstable(count);
            dated.truncate(count);
        }
        dated.sort_unstable();
        dated.into_iter().map(|(_, index)| index).collect()
    }
}

/// The groupings that depend on the records alone.
struct RecordGroups {
    repos: Groups,
    tags: Groups,
    families: Groups,
    codes: Groups,
    source_files: SourceFileIndex,
}

impl RecordGroups {
    fn new(records: &[Resolved<Arc<Record>>]) -> Self {
        let tags = list_memberships(records, CatalogEntry::Record, |record| {
            record
                .tags
                .iter()
                .filter(|_| !record.is_internal_assertion())
        });
        let repos = list_memberships(records, CatalogEntry::Record, |record| [&record.repo]);
        let families = list_memberships(records, CatalogEntry::Record, |record| {
            &record.background_tag
        });
        let codes = list_memberships(records, CatalogEntry::Record, |record| &record.error_code);
        // Grouping by tag takes as long as all other groupings together.
        let (tags, (repos, families, codes, source_files)) = rayon::join(
            || Groups::new(paths::build_tag_path, tags),
            || {
                (
                    Groups::new(paths::build_repo_path, repos),
                    Groups::new(paths::build_family_path, families),
                    Groups::new(paths::build_code_path, codes),
                    SourceFileIndex::new(records),
                )
            },
        );
        Self {
            repos,
            tags,
            families,
            codes,
            source_files,
        }
    }
}

/// Returns the listed prefix of `records`, which has the unlisted records last.
fn get_listed(records: &[Resolved<Arc<Record>>]) -> &[Resolved<Arc<Record>>] {
    &records[..records.partition_point(|record| !record.unlisted)]
}

/// Removes the short links to unlisted pages, because a short link's path can be guessed from an
/// id. Redirects from a page's former paths are kept.
fn remove_unlisted_short_links(
    stubs: &mut Vec<StubPage>,
    records: &[Resolved<Arc<Record>>],
    notes: &[Resolved<Note>],
) {
    let unlisted_records = records[get_listed(records).len()..]
        .iter()
        .map(|record| &record.path);
    let unlisted_notes = notes
        .iter()
        .filter(|note| note.is_unlisted)
        .map(|note| &note.path);
    let unlisted_paths: foldhash::HashSet<_> = unlisted_records.chain(unlisted_notes).collect();
    stubs.retain(|stub| match &stub.kind {
        StubKind::Redirect(target) if unlisted_paths.contains(target) => {
            paths::is_entry_page(&stub.path)
        }
        _ => true,
    });
}

/// Pairs the entry of each item with each group name that `get_names` returns for the item.
fn list_memberships<'a, T, N: IntoIterator<Item = &'a S>, S: AsRef<str> + ?Sized + 'a>(
    items: &'a [T],
    to_entry: fn(usize) -> CatalogEntry,
    get_names: impl Fn(&'a T) -> N,
) -> impl Iterator<Item = (CatalogEntry, &'a str)> {
    items.iter().enumerate().flat_map(move |(index, item)| {
        get_names(item)
            .into_iter()
            .map(move |name| (to_entry(index), name.as_ref()))
    })
}

/// Sorts `items` first, so that the result for duplicate names does not depend on input order.
fn index_by_name<T: Ord>(mut items: Vec<T>, get_name: fn(&T) -> &str) -> BTreeMap<String, T> {
    items.sort();
    items
        .into_iter()
        .map(|item| (normalize_name(get_name(&item)).into_owned(), item))
        .collect()
}
