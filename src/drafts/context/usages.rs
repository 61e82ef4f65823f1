//! Finds the callers of the function that raises an error, and the tests that expect the error.
//!
//! One pass searches the text of the repository's files. Only the best candidates are then parsed.

use std::sync::Arc;

use rayon::prelude::*;

use super::{CodeReference, expectations::ExpectationMatcher};
use crate::{
    catalog::Resolved,
    drafts::{
        repository::{SourceRepository, find_word_offsets, is_test_file},
        sites::{ResolvedSite, SourceExcerpt},
    },
    model::{LocationContext, Record},
    scan::{CodeSpan, FunctionIndex, find_language_name},
    text,
};

const MAX_CALLER_COUNT: usize = 5;
const MAX_TEST_COUNT: usize = 3;
const MAX_PARSED_FILE_COUNT: usize = 8;
const CALLER_EXCERPT_LINES: u32 = 12;
const TEST_EXCERPT_LINES: u32 = 30;
/// A call of one of these methods is written as the name of its type.
const CONSTRUCTOR_NAMES: [&str; 3] = ["__init__", "constructor", "__construct"];
/// The attribute that starts the tests within a Rust source file.
const INLINE_TEST_MARKER: &str = "#[cfg(test)]\nmod ";

#[derive(Default)]
pub struct CodeUsages<'a> {
    pub callers: Vec<CodeReference<'a>>,
    pub tests: Vec<CodeReference<'a>>,
    pub omitted_caller_count: usize,
    pub omitted_test_count: usize,
}

/// The function whose callers are searched.
struct Callee<'a> {
    file: &'a str,
    span: &'a CodeSpan,
    name: &'a str,
    /// The type or module that a caller in another file must name.
    scope: &'a str,
}

/// The result of searching the text of one file.
struct CandidateFile<'a> {
    name: &'a str,
    may_call: bool,
    test_lines: Vec<u32>,
}

/// `records` are all records of the site.
pub fn find_usages<'a>(
    record: &Record,
    records: &[Resolved<Arc<Record>>],
    sites: &[ResolvedSite<'_>],
    repository: &'a SourceRepository,
) -> CodeUsages<'a> {
    let Some(language) = sites
        .first()
        .and_then(|it| find_language_name(it.file.as_ref()))
    else {
        return CodeUsages::default();
    };
    let callee = sites.iter().find_map(Callee::from_site);
    let matcher = ExpectationMatcher::new(record, records, callee.as_ref().map(|it| it.scope));
    let is_selected = |name: &str| {
        find_language_name(name.as_ref())
            .is_some_and(|other| other == language || is_test_file(name))
            && !repository.is_excluded(name)
    };
    let mut candidates = repository.search_files(is_selected, |name, source| {
        let test_offset = find_test_offset(name, source, sites);
        let may_call = callee.as_ref().is_some_and(|callee| {
            callee.is_named_in(name, &source[..test_offset.unwrap_or(source.len())])
        });
        let test_lines = test_offset.map_or(Vec::new(), |start| matcher.find_lines(source, start));
        (may_call || !test_lines.is_empty()).then_some(CandidateFile {
            name,
            may_call,
            test_lines,
        })
    });
    // The files that are nearest to the error in the directory tree are the most relevant.
    candidates.sort_by_key(|candidate| {
        let pairs = candidate.name.bytes().zip(sites[0].file.bytes());
        std::cmp::Reverse(pairs.take_while(|(left, right)| left == right).count())
    });
    let callers = callee.map_or(Vec::new(), |it| it.list_calls(&candidates, repository));
    let tests = candidates.iter().flat_map(|candidate| {
        let lines = candidate.test_lines.iter();
        lines.map(|&line| (candidate.name, line))
    });
    let tests = Vec::from_iter(tests);
    CodeUsages {
        omitted_caller_count: callers.len().saturating_sub(MAX_CALLER_COUNT),
        omitted_test_count: tests.len().saturating_sub(MAX_TEST_COUNT),
        callers: read_references(&callers, MAX_CALLER_COUNT, CALLER_EXCERPT_LINES, repository),
        tests: read_references(&tests, MAX_TEST_COUNT, TEST_EXCERPT_LINES, repository),
    }
}

/// Returns the offset in `source` at which its test code starts, if it has any.
fn find_test_offset(name: &str, source: &str, sites: &[ResolvedSite<'_>]) -> Option<usize> {
    if is_test_file(name) && sites.iter().all(|site| site.file != name) {
        return Some(0);
    }
    name.ends_with(".rs")
        .then(|| source.find(INLINE_TEST_MARKER))?
}

/// Reads up to `line_count` lines around each of the first `max_count` of `locations`.
fn read_references<'a>(
    locations: &[(&'a str, u32)],
    max_count: usize,
    line_count: u32,
    repository: &SourceRepository,
) -> Vec<CodeReference<'a>> {
    let locations = locations.par_iter().take(max_count);
    let references = locations.filter_map(|&(file_path, line)| {
        let index = repository.parse_file(file_path)?;
        let function = index.find_function(line);
        let lines = function.map_or(line..=line, |function| function.lines.clone());
        Some(CodeReference {
            file_path,
            line_number: Some(line),
            context: LocationContext {
                function: function.and_then(CodeSpan::format_name).map(Into::into),
                ..LocationContext::default()
            },
            source: Some(SourceExcerpt::read_window(&index, &lines, line, line_count)),
        })
    });
    references.collect()
}

impl<'a> Callee<'a> {
    fn from_site(site: &'a ResolvedSite<'_>) -> Option<Self> {
        let (_, span) = site.code.as_ref()?;
        let (name, owner) = (span.name.as_deref()?, span.owner.as_deref());
        let name = owner
            .filter(|_| CONSTRUCTOR_NAMES.contains(&name))
            .unwrap_or(name);
        Some(Self {
            file: site.file,
            span,
            name,
            scope: owner.unwrap_or_else(|| get_module_name(site.file)),
        })
    }

    /// Imports are not resolved. Another file can refer to the function only if it names its scope,
    /// or if a function without a type is in the same directory.
    fn is_named_in(&self, file: &str, source: &str) -> bool {
        let has_word = |word| find_word_offsets(source, word).next().is_some();
        has_word(self.name)
            && (file == self.file
                || has_word(self.scope)
                || self.span.owner.is_none() && get_directory(file) == get_directory(self.file))
    }

    /// Returns the file and the line of the first call in each calling function.
    fn list_calls<'r>(
        &self,
        candidates: &[CandidateFile<'r>],
        repository: &SourceRepository,
    ) -> Vec<(&'r str, u32)> {
        let files = candidates.iter().filter(|candidate| candidate.may_call);
        Vec::from_iter(files.take(MAX_PARSED_FILE_COUNT))
            .par_iter()
            .flat_map_iter(|file| {
                let index = repository.parse_file(file.name);
                let lines = index.map_or(Vec::new(), |it| self.find_call_lines(file.name, &it));
                lines.into_iter().map(|line| (file.name, line))
            })
            .collect()
    }

    fn find_call_lines(&self, file: &str, index: &FunctionIndex) -> Vec<u32> {
        let mut lines = Vec::from_iter(index.iter_call_lines(self.name));
        if file == self.file {
            lines.retain(|line| !self.span.lines.contains(line));
        } else if index
            .functions
            .iter()
            .any(|it| it.name == self.span.name && it.owner.is_none())
        {
            // The file calls a function of its own.
            lines.clear();
        }
        lines.sort_unstable();
        lines.dedup_by_key(|line| index.find_function(*line));
        lines
    }
}

fn get_directory(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// Returns the name by which other files import `file`.
fn get_module_name(file: &str) -> &str {
    let (stem, extension) = text::get_file_name(file)
        .split_once('.')
        .unwrap_or_default();
    match extension == "go" || matches!(stem, "__init__" | "index" | "mod") {
        true => text::get_file_name(get_directory(file)),
        false => stem,
    }
}
