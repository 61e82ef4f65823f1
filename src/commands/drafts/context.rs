//! `faultbook context`: prints everything that is known about one error.

use super::DraftWorkspace;
use crate::{
    commands::Project,
    diagnostic::{Diagnostic, Result},
    drafts::{ContextFormat, ErrorContext},
    progress::Progress,
};

/// The default size budget of a context. It is about 6,000 tokens.
pub const DEFAULT_CONTEXT_BYTES: usize = 24_000;

/// The result of [`Project::read_context`].
#[derive(Debug, Clone)]
pub struct ContextReport {
    /// The context, in the requested format.
    pub text: String,
    /// A diagnostic for the source and for each manual that cannot be read.
    pub warnings: Vec<Diagnostic>,
}

impl Project {
    /// Returns the source, callers, tests, manual sections and reports of the error whose id, code
    /// or slug is `name`. The text has at most `max_bytes`, and contains no credentials.
    pub fn read_context(
        &self,
        name: &str,
        format: ContextFormat,
        max_bytes: usize,
        progress: &dyn Progress,
    ) -> Result<ContextReport> {
        let workspace = DraftWorkspace::open(self, progress)?;
        let index = workspace.find_record(name)?;
        let mut warnings = Vec::from_iter(workspace.report_missing_source(&[index]));
        progress.start_stage("manual", 0);
        let manual_pages = workspace.load_manual_pages(&[index], &mut warnings);
        progress.start_stage("context", 0);
        let mut context = ErrorContext::collect(index, &workspace.get_sources(&manual_pages));
        context.fit_to_budget(format, max_bytes)?;
        Ok(ContextReport {
            text: context.serialize_as(format),
            warnings,
        })
    }
}
