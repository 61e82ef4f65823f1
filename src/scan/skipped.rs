//! Counts the source files that a scan does not read, so that it can say what it has skipped.

use std::{cmp::Reverse, collections::BTreeMap, path::Path};

use walkdir::WalkDir;

use super::languages::SourceLanguage;
use crate::{
    diagnostic::{Diagnostic, Problem},
    text,
};

/// The programming languages that a scan does not read, and their extensions.
#[rustfmt::skip]
const OTHER_LANGUAGES: &[(&str, &str)] = &[
    ("Ada", "adb"), ("Clojure", "clj cljc cljs"), ("COBOL", "cbl cob"), ("CoffeeScript", "coffee"),
    ("Crystal", "cr"), ("Cython", "pyx"), ("Dart", "dart"), ("Elixir", "ex exs"), ("Elm", "elm"),
    ("Erlang", "erl"), ("F#", "fs"), ("Fortran", "f f90 f95"), ("Groovy", "groovy"),
    ("Haskell", "hs"), ("Julia", "jl"), ("Lisp", "el lisp"), ("Lua", "lua"), ("Nim", "nim"),
    ("Objective-C", "m mm"), ("OCaml", "ml"), ("Pascal", "pas"), ("Perl", "pl pm"),
    ("PowerShell", "ps1 psm1"), ("R", "R r"), ("Shell", "bash sh zsh"), ("Solidity", "sol"),
    ("SQL", "sql"), ("Svelte", "svelte"), ("Swift", "swift"), ("Tcl", "tcl"),
    ("Visual Basic", "vb"), ("Vue", "vue"), ("Zig", "zig"),
];

/// The reason why a file or a directory is not read.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    /// Contains the name of the language, or `None` for a file that is not source code.
    Language(Option<&'static str>),
    /// Contains the pattern, which is built in or from `scan.exclude`.
    Pattern(String),
    Submodule,
    /// A site that faultbook has built.
    Site,
    Generated,
    Minified,
}

/// The number of skipped source files, for each reason.
#[derive(Default)]
pub struct SkippedFiles {
    counts: BTreeMap<SkipReason, usize>,
}

impl SkipReason {
    /// Returns the reason for `path`, a file in none of the supported languages.
    pub fn from_extension(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let language = OTHER_LANGUAGES
            .iter()
            .find(|(_, extensions)| extensions.split(' ').any(|other| extension == other));
        Self::Language(language.map(|&(name, _)| name))
    }
}

impl SkippedFiles {
    pub fn add_file(&mut self, reason: SkipReason) {
        *self.counts.entry(reason).or_default() += 1;
    }

    /// Adds the files in a supported language under `directory`, except hidden ones.
    pub fn add_directory(&mut self, directory: &Path, reason: SkipReason) {
        let entries = WalkDir::new(directory).into_iter();
        let visible =
            entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let sources = visible.flatten().filter(|entry| {
            entry.file_type().is_file() && SourceLanguage::find_index(entry.path()).is_some()
        });
        *self.counts.entry(reason).or_default() += sources.count();
    }

    /// Returns a note about the unsupported languages, and one about the other reasons.
    pub fn list_notes(&self) -> Vec<Diagnostic> {
        let (mut languages, mut rules) = (Vec::new(), Vec::new());
        for (reason, &count) in self.counts.iter().filter(|(_, count)| **count > 0) {
            match reason {
                SkipReason::Language(Some(name)) => languages.push((count, (*name).to_owned())),
                SkipReason::Language(None) | SkipReason::Site => {}
                SkipReason::Pattern(pattern) => rules.push((count, format!("`{pattern}`"))),
                SkipReason::Submodule => rules.push((count, "submodule".to_owned())),
                SkipReason::Generated => rules.push((count, "generated".to_owned())),
                SkipReason::Minified => rules.push((count, "minified".to_owned())),
            }
        }
        let problems = [
            format_counts(languages)
                .map(|(files, languages)| Problem::UnsupportedLanguages { files, languages }),
            format_counts(rules).map(|(files, rules)| Problem::ExcludedSources { files, rules }),
        ];
        problems
            .into_iter()
            .flatten()
            .map(Diagnostic::from)
            .collect()
    }
}

/// Returns the total of `counts`, and a list such as `Swift (12), Lua (3)`.
fn format_counts(mut counts: Vec<(usize, String)>) -> Option<(String, String)> {
    counts.sort_by_key(|&(count, _)| Reverse(count));
    let total = counts.iter().map(|(count, _)| count).sum();
    let items = counts
        .iter()
        .map(|(count, label)| format!("{label} ({})", text::format_number(*count)));
    (total > 0).then(|| {
        (
            text::format_count(total, "source file"),
            Vec::from_iter(items).join(", "),
        )
    })
}
