//! Assigns a unique path to each record and note, and retires the removed pages.

use std::{ops::Deref, sync::Arc};

use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    IdentifiedContent, UrlChanges, code_stubs, names,
    registration::PageIdentity,
    registry::{PageStatus, Registry},
    revoked_slugs,
    stubs::{self, StubPage},
};
use crate::{
    diagnostic::{Diagnostic, Location, Problem},
    model::{Note, Record, SiteContent},
    paths,
};

/// The result of assigning paths.
pub struct PathResolution {
    pub pages: ResolvedContent,
    /// The new contents of the lock file.
    pub registry: Registry,
    pub changes: UrlChanges,
}

/// All content of a site, with the output path of each record and note.
#[derive(Clone)]
pub struct ResolvedContent {
    pub records: Vec<Resolved<Arc<Record>>>,
    pub notes: Vec<Resolved<Note>>,
    /// The content other than records and notes.
    pub content: SiteContent,
    pub stub_pages: Vec<StubPage>,
}

/// A record or note with its output path.
#[derive(Clone)]
pub struct Resolved<T> {
    pub path: String,
    pub item: T,
}

impl<T> Deref for Resolved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.item
    }
}

/// The path that a record or note requests.
struct PathRequest<'a> {
    path: String,
    /// True if the author set the slug. Otherwise the previously published path is preferred.
    is_explicit: bool,
    precedence: PathPrecedence<'a>,
    aliases: &'a [String],
    origin: &'a Location,
}

/// If two new pages request the same path, the one with the lower value gets it.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PathPrecedence<'a> {
    has_fallback_id: bool,
    is_undated: bool,
    analyzed_at: Option<jiff::Timestamp>,
    id: &'a str,
}

impl IdentifiedContent {
    /// Assigns the paths, retires the removed pages and lists the stub pages.
    pub fn resolve_paths(
        mut self,
        has_short_links: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> PathResolution {
        let Self {
            content,
            registry,
            identities,
            snapshot,
            is_incomplete,
        } = &mut self;
        let mut is_current = vec![false; registry.pages().len()];
        let unlisted_flags = content
            .records
            .iter()
            .map(|record| record.unlisted)
            .chain(content.notes.iter().map(|note| note.is_unlisted));
        for (identity, is_unlisted) in identities.iter().zip(unlisted_flags) {
            is_current[identity.page] = true;
            registry[identity.page].is_unlisted = is_unlisted;
        }

        let requests = collect_requests(content, identities);
        redirect_aliased_pages(&requests, identities, &is_current, registry, diagnostics);
        let moved_count = assign_paths(&requests, identities, registry);
        revoked_slugs::remove_revoked_paths(&content.records, identities, registry);
        add_aliased_paths(&requests, identities, registry);

        for page in snapshot.find_removed_pages(identities) {
            if registry[page].is_live() && !*is_incomplete {
                registry[page].status = PageStatus::Retired;
            }
        }
        let changes = snapshot.report_changes(registry, identities, moved_count, diagnostics);
        let first_new_page = if registry.is_version_1 {
            0
        } else {
            snapshot.count_pages()
        };
        stubs::mark_case_conflicts(registry, first_new_page, &is_current);

        let mut stub_pages = stubs::build_former_path_stubs(registry, &is_current);
        code_stubs::store_codes(&content.records, identities, registry);
        let records = &content.records;
        let code_stubs = code_stubs::build_code_stubs(records, identities, registry, &is_current);
        stub_pages.extend_from_slice(&code_stubs);
        if has_short_links {
            let mut links = stubs::build_short_links(registry, &is_current);
            links.extend(code_stubs::build_code_short_links(
                records,
                identities,
                registry,
                &code_stubs,
            ));
            // The sort is stable, so an id has priority over an equal code.
            links.sort_by(|left, right| left.path.cmp(&right.path));
            links.dedup_by(|later, first| later.path == first.path);
            stub_pages.extend(links);
        }
        self.add_former_ids();
        self.into_resolution(stub_pages, changes)
    }

    fn into_resolution(self, stub_pages: Vec<StubPage>, changes: UrlChanges) -> PathResolution {
        let Self {
            mut content,
            registry,
            identities,
            ..
        } = self;
        let mut paths = identities
            .iter()
            .map(|identity| registry[identity.page].path.clone());
        let records = content
            .records
            .drain(..)
            .zip(&mut paths)
            .map(attach_record_path)
            .collect();
        let notes = content
            .notes
            .drain(..)
            .zip(paths)
            .map(|(item, path)| Resolved { path, item })
            .collect();
        PathResolution {
            pages: ResolvedContent {
                records,
                notes,
                content,
                stub_pages,
            },
            registry,
            changes,
        }
    }
}

/// Also sets an empty `slug` from `path`.
fn attach_record_path((mut record, path): (Arc<Record>, String)) -> Resolved<Arc<Record>> {
    if record.slug.is_empty() {
        Arc::make_mut(&mut record).slug = paths::get_page_slug(&path).into();
    }
    Resolved { path, item: record }
}

fn collect_requests<'a>(
    content: &'a SiteContent,
    identities: &[PageIdentity],
) -> Vec<PathRequest<'a>> {
    let records = content.records.par_iter().zip(identities);
    records
        .map(|(record, identity)| PathRequest::from_record(record, identity))
        .chain(content.notes.par_iter().map(PathRequest::from_note))
        .collect()
}

impl<'a> PathRequest<'a> {
    fn from_record(record: &'a Record, identity: &PageIdentity) -> Self {
        let is_explicit = !record.slug.is_empty();
        // An explanation may have changed the slug since `default_path` was computed.
        let path = if is_explicit && !record.explained_in.is_empty() {
            paths::build_record_path(&record.repo, &record.slug)
        } else {
            identity.default_path.clone()
        };
        let precedence = PathPrecedence {
            has_fallback_id: identity.has_fallback_id,
            is_undated: record.analyzed_at.is_none(),
            analyzed_at: record.analyzed_at,
            id: &record.id,
        };
        Self {
            path,
            is_explicit,
            precedence,
            aliases: &record.aliases,
            origin: &record.origin,
        }
    }

    fn from_note(note: &'a Note) -> Self {
        Self {
            path: names::build_note_path(note),
            is_explicit: true,
            precedence: PathPrecedence::default(),
            aliases: &note.aliases,
            origin: &note.origin,
        }
    }

    /// Returns true if `identity` already has the requested path.
    fn is_satisfied(&self, identity: &PageIdentity, registry: &Registry) -> bool {
        identity.previous_page == Some(identity.page)
            && registry[identity.page].path == self.path
            && registry.is_path_available(&self.path, identity.page)
    }

    /// Returns true if `page` should keep `previous_path` instead of moving to the requested path.
    fn should_keep_path(&self, previous_path: &str, page: usize, registry: &Registry) -> bool {
        // Lock version 1 does not mark the latest path of a page. If the page has had the requested
        // path, that is taken to be the latest.
        if registry.is_version_1 && registry.find_by_path(&self.path) == Some(page) {
            return false;
        }
        let is_acceptable = if self.is_explicit {
            paths::is_fallback_path(previous_path, &self.path)
                && !registry.is_path_available(&self.path, page)
        } else {
            paths::get_directory(previous_path) == paths::get_directory(&self.path)
                && !paths::is_reserved_path(previous_path)
        };
        is_acceptable && registry.is_path_available(previous_path, page)
    }

    /// Returns the requested path, with a digest of the id of `page` if it is unavailable.
    fn find_available_path(&self, page: usize, registry: &Registry) -> String {
        let id = &registry[page].id;
        let alternatives =
            (1..).map(|attempt| paths::build_fallback_path(&self.path, &id.repeat(attempt)));
        std::iter::once(self.path.clone())
            .chain(alternatives)
            .find(|path| registry.is_path_available(path, page))
            .expect("the sequence of paths is infinite")
    }
}

/// Redirects each page that an alias refers to. The target is the page that declares the alias.
fn redirect_aliased_pages(
    requests: &[PathRequest<'_>],
    identities: &[PageIdentity],
    is_current: &[bool],
    registry: &mut Registry,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut targets = HashMap::default();
    for (request, &PageIdentity { page, .. }) in requests.iter().zip(identities) {
        for alias in request.aliases {
            let Some(aliased) = names::find_aliased_page(alias, &request.path, registry) else {
                continue;
            };
            let owner = if is_current[aliased] {
                aliased
            } else {
                *targets.entry(aliased).or_insert(page)
            };
            if owner != page {
                let owner = registry[owner].id.clone();
                let problem = Problem::AliasConflict {
                    alias: alias.clone(),
                    owner,
                };
                diagnostics.push(problem.report_at(request.origin, alias));
            } else if registry.follow_redirects(aliased) != page {
                registry[aliased].status = PageStatus::Redirect(registry[page].id.clone());
            }
        }
    }
}

/// Returns the number of pages whose path has changed.
fn assign_paths(
    requests: &[PathRequest<'_>],
    identities: &[PageIdentity],
    registry: &mut Registry,
) -> usize {
    // In most builds nearly all requests are already satisfied, so only the others are sorted.
    let mut pending: Vec<usize> = requests
        .par_iter()
        .zip(identities)
        .positions(|(request, identity)| !request.is_satisfied(identity, registry))
        .collect();
    pending.par_sort_by_key(|&index| (&requests[index].path, requests[index].precedence));
    let mut moved_count = 0;
    for index in pending {
        let (
            request,
            &PageIdentity {
                page,
                previous_page,
                ..
            },
        ) = (&requests[index], &identities[index]);
        let previous_path = previous_page
            .map(|page| &*registry[page].path)
            .filter(|path| !path.is_empty());
        let path = match previous_path {
            Some(path) if request.should_keep_path(path, page, registry) => path.to_owned(),
            _ => request.find_available_path(page, registry),
        };
        moved_count += usize::from(previous_path.is_some_and(|previous| previous != path));
        registry.assign_path(page, path);
    }
    moved_count
}

/// Adds a redirect for each alias that matches no page, such as a URL from before the lock file.
fn add_aliased_paths(
    requests: &[PathRequest<'_>],
    identities: &[PageIdentity],
    registry: &mut Registry,
) {
    for (request, identity) in requests.iter().zip(identities) {
        for alias in request.aliases {
            if names::find_aliased_page(alias, &request.path, registry).is_none() {
                let path = names::resolve_alias_path(alias, &request.path);
                registry.add_former_path(identity.page, path);
            }
        }
    }
}
