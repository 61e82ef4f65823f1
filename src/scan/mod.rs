//! Extracts error messages from a source tree, and maintains them as records across scans.
//!
//! ```text
//! walk → files → source (syntax tree to sites) → message (sites to text) → records → history → store
//!                  ↘ facts (around each site) → context (across files) ↗
//! ```
//!
//! Only `source/` reads syntax trees, and only `languages/` refers to specific languages.

mod context;
mod definition;
mod demand;
mod expr;
mod facts;
mod files;
mod format_style;
mod functions;
mod git;
mod history;
mod languages;
mod limit;
mod matching;
mod message;
mod modules;
mod naming;
mod records;
mod redaction;
mod reference;
mod refinement;
mod remote;
mod resources;
mod rewording;
mod skipped;
mod source;
mod source_file;
mod store;
mod symbols;
mod tree;
mod vocabulary;
mod walk;

use self::languages::LANGUAGES;
pub use self::{
    files::ParserSet,
    functions::{CodeSpan, FunctionIndex, find_language_name},
    git::{Checkout, TagListing},
    history::{
        ChangeKind, Differences, HistoryInputs, MessageChange, RevisionReader, ScannedDirectory,
        describe_missing_repository,
    },
    records::RecordOptions,
    remote::GitRemote,
    store::ScanStore,
    tree::SourceTree,
};

/// Returns the names of the supported languages, separated by commas.
pub fn format_language_names() -> String {
    let names: Vec<_> = LANGUAGES.iter().map(|language| language.name).collect();
    names.join(", ")
}
