//! faultbook turns error records and changelog notes into a static troubleshooting site, where a
//! pasted stack trace finds the page that explains it.
//!
//! Each command of the `faultbook` binary is one function or method here.
//!
//! ```no_run
//! let project = faultbook::Project::open(faultbook::Options::default())?;
//! let report = project.build(faultbook::LockMode::Update, &())?;
//! println!("{} files", report.file_count);
//!
//! for hit in project.search_site("No space left on device", 5)?.hits {
//!     println!("{} {}", hit.title, hit.url);
//! }
//! # Ok::<(), faultbook::Error>(())
//! ```

// Several stages have items that only an optional command uses. The default build reports the rest.
#![cfg_attr(
    not(all(feature = "http", feature = "mcp", feature = "serve")),
    allow(dead_code, unused_imports)
)]

mod catalog;
mod commands;
mod decode;
mod diagnostic;
#[cfg(feature = "scan")]
mod drafts;
mod fingerprint;
mod identity;
mod index;
mod issues;
mod labels;
mod load;
mod lookup;
mod markup;
mod matching;
mod model;
mod output;
mod paths;
mod progress;
#[cfg(feature = "scan")]
mod scan;
mod scripts;
mod secrets;
mod settings;
mod site;
#[cfg(test)]
mod testing;
mod text;
mod theme;
mod urls;
mod words;

pub use catalog::Selection;
#[cfg(feature = "serve")]
pub use commands::Server;
#[cfg(all(feature = "mcp", feature = "scan"))]
pub use commands::serve_project_mcp;
pub use commands::{
    BundleFormat, FileChanges, ImportSummary, InitReport, LockMode, NewPage, Project, Report,
    StaleFile, TodoItem, TodoList, TodoRule, TodoStatus, export_theme, generate_record_schema,
    init_project,
};
#[cfg(feature = "scan")]
pub use commands::{
    ContextReport, DEFAULT_CONTEXT_BYTES, DraftOptions, DraftOutcome, DraftRun, DraftSelection,
    ScanOptions, ScanReport,
};
pub use diagnostic::{Diagnostic, Error, Level, Result, redact_url_passwords};
#[cfg(feature = "scan")]
pub use drafts::{ContextFormat, ModelCommand};
pub use identity::UrlChanges;
pub use issues::{ExportCounts, ReportChanges};
#[cfg(feature = "mcp")]
pub use lookup::serve_mcp;
pub use lookup::{
    Answer, FailureGroup, Hit, HitEvidence, IssueFailure, Log, Lookup, Query, ResolvedReport,
    SiteFiles, Verdict,
};
pub use progress::Progress;
#[cfg(feature = "scan")]
pub use scan::{ChangeKind, Differences, MessageChange};
pub use settings::Options;
#[cfg(feature = "scan")]
pub use settings::ScanFormat;
