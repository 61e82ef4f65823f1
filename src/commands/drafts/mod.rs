//! The commands that relate explanations to the source: `context`, `draft`, `confirm` and
//! `mcp --project`.

mod check;
mod confirm;
mod context;
mod draft;
#[cfg(feature = "mcp")]
mod mcp;

pub(super) use self::check::check_against_source;
#[cfg(feature = "mcp")]
pub use self::mcp::serve_project_mcp;
pub use self::{
    context::{ContextReport, DEFAULT_CONTEXT_BYTES},
    draft::{DraftOptions, DraftOutcome, DraftRun, DraftSelection},
};
use super::{
    AssembledSite, Project, new,
    repository::{find_repository, report_missing_source},
};
use crate::{
    catalog::{self, Catalog},
    diagnostic::{Diagnostic, Problem, Result},
    drafts::{ContextSources, SourceRepository},
    load,
    model::{ManualPage, Record},
    progress::Progress,
};

/// The records of a project, with the source that they were scanned from.
struct DraftWorkspace<'a> {
    project: &'a Project,
    assembled: AssembledSite,
    repository: Option<SourceRepository>,
}

impl<'a> DraftWorkspace<'a> {
    fn open(project: &'a Project, progress: &dyn Progress) -> Result<Self> {
        let assembled = project.assemble_without_manuals(progress)?;
        Ok(Self {
            project,
            repository: find_repository(&assembled.site),
            assembled,
        })
    }

    fn get_catalog(&self) -> &Catalog {
        &self.assembled.site.catalog
    }

    fn get_record(&self, index: usize) -> &Record {
        &self.get_catalog().records[index]
    }

    /// Returns the indexes of the records whose id, code or slug is one of `names`, in that order.
    fn find_records(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        let records = Vec::from_iter(self.get_catalog().records.iter().map(|it| &*it.item));
        let mut indexes = Vec::new();
        for name in names.iter().map(|name| name.as_ref().trim()) {
            let mut matches = new::find_indexes_by_name(name, &records)?;
            if matches.is_empty() {
                let problem = Problem::NoSuchRecord {
                    name: name.to_owned(),
                };
                let hint = "`faultbook todo` lists the ids".to_owned();
                return Err(Diagnostic::from(problem).with_hint(hint).into());
            }
            matches.retain(|index| !indexes.contains(index));
            indexes.extend(matches);
        }
        Ok(indexes)
    }

    /// Like [`Self::find_records`], but fails if several records have `name`.
    fn find_record(&self, name: &str) -> Result<usize> {
        let indexes = self.find_records(&[name])?;
        let records = Vec::from_iter(indexes.iter().map(|&index| self.get_record(index)));
        new::require_unique_match(name, &records)?;
        Ok(indexes[0])
    }

    /// Parses only the pages that can concern the records at `indexes`, which is several times
    /// faster than parsing a large manual.
    fn load_manual_pages(
        &self,
        indexes: &[usize],
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<ManualPage> {
        let records = Vec::from_iter(indexes.iter().map(|&index| self.get_record(index)));
        let filter = catalog::ManualPageFilter::new(&records);
        let is_selected = |text: &str| filter.is_match(text);
        load::load_manuals(&self.project.settings, &is_selected, warnings)
    }

    fn get_sources<'s>(&'s self, manual_pages: &'s [ManualPage]) -> ContextSources<'s> {
        ContextSources {
            catalog: self.get_catalog(),
            repository: self.repository.as_ref(),
            manual_pages,
        }
    }

    fn report_missing_source(&self, indexes: &[usize]) -> Option<Diagnostic> {
        let records = Vec::from_iter(indexes.iter().map(|&index| self.get_record(index)));
        report_missing_source(&records, self.repository.as_ref(), &self.project.settings)
    }
}
