//! The stages that all commands share, from reading the inputs to a site that is ready to render.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Project, review};
use crate::{
    catalog::{Catalog, Selection},
    decode,
    diagnostic::{Diagnostic, Error, Level, Location, Problem, Result},
    fingerprint::Fingerprint,
    identity::{self, IdentityInputs, PathResolution, Registry, ResolvedContent, UrlChanges},
    load::{self, Explanation, InputCache, LoadedInputs},
    model::SiteContent,
    progress::Progress,
    site::{OutputTarget, Site},
    theme::Theme,
};

/// A site without fatal diagnostics, with its other diagnostics.
pub struct AssembledSite {
    pub site: Site,
    /// `None` if the project has no lock file.
    pub lock_update: Option<LockUpdate>,
    #[cfg_attr(not(feature = "scan"), expect(dead_code))]
    explanations: Vec<Explanation>,
    draft_explanations: Vec<Explanation>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Pages with their ids and paths, and the diagnostics found so far.
struct ResolvedPages {
    pages: ResolvedContent,
    lock_update: Option<LockUpdate>,
    /// If true, the paths are unreliable and the command fails even with `keep_going`.
    has_corrupt_lock: bool,
    explanations: Vec<Explanation>,
    draft_explanations: Vec<Explanation>,
    diagnostics: Vec<Diagnostic>,
}

pub struct LockUpdate {
    /// The fingerprint of the lock file as it was read. `None` if it was missing or empty.
    old_fingerprint: Option<Fingerprint>,
    registry: Registry,
    pub changes: UrlChanges,
}

impl LockUpdate {
    /// Returns the new text of the lock file, or `None` if it is unchanged. Frees the registry,
    /// which is large.
    pub fn take_new_text(&mut self) -> Option<String> {
        let text = identity::format_lock(&std::mem::take(&mut self.registry));
        (Some(Fingerprint::from_value(&text)) != self.old_fingerprint).then_some(text)
    }
}

impl AssembledSite {
    /// Pairs each published explanation with the index of each record that it selects.
    #[cfg(feature = "scan")]
    pub(super) fn pair_explanations(&self) -> Vec<(usize, &Explanation)> {
        let records = self.site.catalog.records.iter();
        load::pair_explanations(records.map(|record| &*record.item), &self.explanations)
    }

    /// Like [`Self::pair_explanations`], for the explanations that are drafts.
    pub(super) fn pair_drafts(&self) -> Vec<(usize, &Explanation)> {
        let records = self.site.catalog.records.iter();
        load::pair_explanations(
            records.map(|record| &*record.item),
            &self.draft_explanations,
        )
    }

    /// Returns the indexes of all records, most reported first.
    pub(super) fn rank_records_by_reports(&self) -> Vec<usize> {
        let catalog = &self.site.catalog;
        let mut indexes = Vec::from_iter(0..catalog.records.len());
        indexes.sort_by_cached_key(|&index| Reverse(catalog.reports.get_reports(index).len()));
        indexes
    }
}

impl Project {
    /// Assembles the site for a command that renders no page. Reading a manual can take longer than
    /// all other stages.
    pub(super) fn assemble_without_manuals(
        &self,
        progress: &dyn Progress,
    ) -> Result<AssembledSite> {
        let mut project = self.clone();
        project.settings.manuals.clear();
        project.assemble_site(OutputTarget::Preview, &Selection::default(), progress)
    }

    /// Reads the inputs and returns the site for `output_target`, restricted to `selection`.
    pub(super) fn assemble_site(
        &self,
        output_target: OutputTarget,
        selection: &Selection,
        progress: &dyn Progress,
    ) -> Result<AssembledSite> {
        self.assemble_with_cache(None, output_target, selection, progress)
    }

    /// Like [`Self::assemble_site`], but takes unchanged input files from `file_cache`.
    pub(super) fn assemble_with_cache(
        &self,
        file_cache: Option<&mut InputCache>,
        output_target: OutputTarget,
        selection: &Selection,
        progress: &dyn Progress,
    ) -> Result<AssembledSite> {
        let settings = &self.settings;
        let (loaded, (lock, theme)) = rayon::join(
            || load::load_inputs(settings, file_cache, progress),
            || (self.read_lock(), Theme::load(settings)),
        );
        let resolved = self.resolve_pages(loaded, lock, progress);
        self.create_site(resolved, theme, output_target, selection, progress)
    }

    /// Assigns each record and note in `loaded` its id, its explanations and its path.
    fn resolve_pages(
        &self,
        loaded: LoadedInputs,
        lock: Result<(Option<Fingerprint>, Registry)>,
        progress: &dyn Progress,
    ) -> ResolvedPages {
        let settings = &self.settings;
        let LoadedInputs {
            content,
            drafts,
            explanations,
            draft_explanations,
            mut diagnostics,
        } = loaded;
        let has_errors = contains_error(&diagnostics);
        let is_empty = content.records.is_empty() && content.notes.is_empty();
        let lock = collect_errors(lock, &mut diagnostics);
        let has_corrupt_lock = lock.is_none();
        let (old_fingerprint, registry) = lock.unwrap_or_default();
        if is_empty && !has_errors {
            diagnostics.push(self.describe_empty_input(&drafts, &registry).into());
        }

        progress.start_stage("identify", 0);
        let is_incomplete = has_errors || is_empty;
        let inputs = IdentityInputs {
            content,
            drafts: &drafts,
            root: settings.get_project_directory(),
            is_incomplete,
        };
        let mut identified = identity::assign_ids(inputs, registry, &mut diagnostics);
        identified.merge_aliased_records(|records| {
            load::apply_explanations(records, &drafts.records, &explanations, &mut Vec::new());
        });
        let mut explanation_diagnostics = Vec::new();
        load::apply_explanations(
            &mut identified.content.records,
            &drafts.records,
            &explanations,
            &mut explanation_diagnostics,
        );
        // After an error these can be spurious: an explanation may refer to a skipped record.
        if !has_errors {
            diagnostics.extend(explanation_diagnostics);
        }
        let PathResolution {
            pages,
            registry,
            changes,
        } = identified.resolve_paths(settings.short_links, &mut diagnostics);
        let lock_update = settings.lock_path.is_some().then_some(LockUpdate {
            old_fingerprint,
            registry,
            changes,
        });
        ResolvedPages {
            pages,
            lock_update,
            has_corrupt_lock,
            explanations,
            draft_explanations,
            diagnostics,
        }
    }

    /// Returns the problem for inputs without a publishable page. A new project that has only
    /// `drafts` gets an empty site, but an empty site must not replace one that has pages.
    fn describe_empty_input(&self, drafts: &SiteContent, registry: &Registry) -> Problem {
        let inputs = self
            .settings
            .inputs
            .iter()
            .map(|input| input.display().to_string());
        let paths = inputs.collect::<Vec<_>>().join(", ");
        let has_drafts = !drafts.records.is_empty() || !drafts.notes.is_empty();
        if has_drafts && self.settings.lock_path.is_some() && registry.pages().is_empty() {
            Problem::OnlyDrafts { paths }
        } else {
            Problem::NoInput { paths }
        }
    }

    /// Builds the catalog and the list of output files. Fails if any diagnostic is fatal.
    fn create_site(
        &self,
        resolved: ResolvedPages,
        theme: Result<Theme>,
        output_target: OutputTarget,
        selection: &Selection,
        progress: &dyn Progress,
    ) -> Result<AssembledSite> {
        let ResolvedPages {
            mut pages,
            lock_update,
            has_corrupt_lock,
            explanations,
            draft_explanations,
            mut diagnostics,
        } = resolved;
        let mut settings = self.settings.clone();
        let records = pages.records.iter().map(|record| &*record.item);
        // The theme's search script embeds tracker URLs, which can depend on the records' hosts.
        let has_new_tracker_urls = settings.tracker.register_repo_hosts(records);
        let theme = if has_new_tracker_urls {
            Theme::load(&settings)
        } else {
            theme
        };
        let theme = collect_errors(theme, &mut diagnostics).filter(|_| !has_corrupt_lock);
        diagnostics.extend(theme.iter().flat_map(|theme| theme.warnings.clone()));
        match output_target {
            OutputTarget::Offline => pages.stub_pages.clear(),
            OutputTarget::Review => {
                review::apply_drafts(&mut pages.records, &draft_explanations, &settings)
            }
            OutputTarget::Hosted | OutputTarget::Preview => {}
        }

        progress.start_stage("catalog", 0);
        let catalog = Catalog::new(pages, selection, &settings.reports, &mut diagnostics);
        if let Some(repo) = catalog.get_single_repo() {
            settings.add_project_to_title(&repo.name);
        }
        let has_content = catalog.iter_entries().next().is_some();
        let site = theme
            .filter(|_| has_content || !contains_error(&diagnostics))
            .and_then(|theme| {
                let site = Site::new(catalog, settings, theme, output_target, &mut diagnostics);
                collect_errors(site, &mut diagnostics)
            });
        diagnostics.par_sort_by(|left, right| left.get_sort_key().cmp(&right.get_sort_key()));
        diagnostics.dedup();
        match site {
            Some(site)
                if !diagnostics
                    .iter()
                    .any(|diagnostic| self.is_fatal(diagnostic)) =>
            {
                Ok(AssembledSite {
                    site,
                    lock_update,
                    explanations,
                    draft_explanations,
                    diagnostics,
                })
            }
            _ => Err(Error { diagnostics }),
        }
    }

    /// Returns the fingerprint and the registry of the lock file. A missing file is an empty one.
    fn read_lock(&self) -> Result<(Option<Fingerprint>, Registry)> {
        let Some(path) = self
            .settings
            .lock_path
            .as_deref()
            .filter(|path| path.exists())
        else {
            return Ok(Default::default());
        };
        let text = decode::read_text(path)?;
        let registry = identity::parse_lock(&text, &Location::from_file_start(path))?;
        Ok((
            (!text.is_empty()).then(|| Fingerprint::from_value(&text)),
            registry,
        ))
    }

    /// Returns true if `diagnostic` fails the command. `keep_going` tolerates only errors within a
    /// file, because a missing or unreadable input could contain most of the site.
    pub(super) fn is_fatal(&self, diagnostic: &Diagnostic) -> bool {
        match diagnostic.severity {
            Level::Note => false,
            Level::Warning => self.options.strict,
            Level::Error => {
                self.options.strict || !self.options.keep_going || diagnostic.file.is_none()
            }
        }
    }
}

fn contains_error(diagnostics: &[Diagnostic]) -> bool {
    diagnostics
        .iter()
        .any(|diagnostic| diagnostic.severity == Level::Error)
}

/// Returns the value of `result`, or appends its errors to `diagnostics` and returns `None`.
fn collect_errors<T>(result: Result<T>, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    result
        .map_err(|error| diagnostics.extend(error.diagnostics))
        .ok()
}
