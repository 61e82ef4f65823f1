//! The commands. Each one connects the stages and contains no logic that another command needs.

mod assemble;
mod build;
mod bundle;
mod check;
#[cfg(feature = "scan")]
mod drafts;
mod import_issues;
mod init;
mod lookup;
mod new;
mod report;
#[cfg(feature = "scan")]
mod repository;
mod review;
#[cfg(feature = "scan")]
mod scan;
#[cfg(feature = "serve")]
mod serve;
mod todo;

use self::assemble::AssembledSite;
#[cfg(all(feature = "mcp", feature = "scan"))]
pub use self::drafts::serve_project_mcp;
#[cfg(feature = "scan")]
pub use self::drafts::{
    ContextReport, DEFAULT_CONTEXT_BYTES, DraftOptions, DraftOutcome, DraftRun, DraftSelection,
};
#[cfg(feature = "scan")]
pub use self::scan::{ScanOptions, ScanReport};
#[cfg(feature = "serve")]
pub use self::serve::Server;
pub use self::{
    build::LockMode,
    bundle::BundleFormat,
    import_issues::ImportSummary,
    init::{InitReport, export_theme, generate_record_schema, init_project},
    new::NewPage,
    report::{FileChanges, Report},
    todo::{StaleFile, TodoItem, TodoList, TodoRule, TodoStatus},
};
use crate::{
    diagnostic::Result,
    settings::{Options, Settings},
};

/// A set of inputs and the settings for publishing them.
#[derive(Debug, Clone)]
pub struct Project {
    options: Options,
    settings: Settings,
}

impl Project {
    /// Reads and validates the configuration. Each command reads the inputs itself.
    pub fn open(options: Options) -> Result<Self> {
        Ok(Self {
            settings: Settings::read(&options)?,
            options,
        })
    }
}
