//! The view of a record's source locations and source excerpt.

use serde::Serialize;

use super::{PageContext, html::LazyHtml};
use crate::{
    markup::HighlightLanguage,
    model::{LocationContext, Record},
    text::get_file_name,
};

/// A message in a shared helper function can have hundreds of locations.
const MAX_OTHER_LOCATIONS: usize = 12;

#[derive(Serialize, Hash)]
pub struct SourceView<'a> {
    path: Option<&'a str>,
    file: Option<&'a str>,
    /// Whether `path` contains a directory in addition to `file`.
    #[serde(rename = "has_folder")]
    has_directory: bool,
    /// The file name and line number, for example `lease.rs:87`.
    name: Option<String>,
    line: Option<u32>,
    first_line: Option<u32>,
    last_line: Option<u32>,
    url: Option<String>,
    function: Option<&'a str>,
    /// Whether `path` defines the message, and does not raise it.
    is_definition: bool,
    code: Option<LazyHtml<'a>>,
    /// The other locations that define the message.
    definitions: Vec<LocationView<'a>>,
    /// The other locations that raise the error.
    #[serde(rename = "others")]
    other_locations: Vec<LocationView<'a>>,
    /// A localized sentence with the number of locations beyond [`MAX_OTHER_LOCATIONS`].
    #[serde(rename = "more")]
    omitted_notice: Option<String>,
}

#[derive(Serialize, Hash)]
pub struct LocationView<'a> {
    path: &'a str,
    file: &'a str,
    #[serde(rename = "has_folder")]
    has_directory: bool,
    name: String,
    line: Option<u32>,
    url: Option<String>,
    function: Option<&'a str>,
    #[serde(skip)]
    is_definition: bool,
}

impl<'a> PageContext<'a> {
    /// Returns `None` if `record` has no source path, source URL or excerpt.
    pub(super) fn build_source_view(
        &self,
        record: &'a Record,
        language: HighlightLanguage,
    ) -> Option<SourceView<'a>> {
        let mut locations = record.iter_locations();
        let (path, line) = locations
            .next()
            .map_or((None, record.line_number), |(path, line)| {
                (Some(path), line)
            });
        let explicit_url = record.github_url.as_deref().map(str::to_owned);
        let url = explicit_url
            .or_else(|| self.build_source_url(record, record.analyzed_sha.as_ref()?, path?, line));
        let first_line = find_first_excerpt_line(record);
        // Lines are numbered only if the input determines the number of the first line.
        let code = record.source_code.as_deref().map(|code| match first_line {
            Some(first_line) => LazyHtml::NumberedCode {
                code,
                language,
                first_line,
                marked_line: record.line_number,
            },
            None => LazyHtml::Code(code, language),
        });
        let (definitions, other_locations) = locations
            .by_ref()
            .take(MAX_OTHER_LOCATIONS)
            .map(|(path, line)| {
                self.build_location_view(record, path, line, record.find_context(path, line))
            })
            .partition(|location| location.is_definition);
        let context = path.and_then(|path| record.find_context(path, line));
        let omitted_count = locations.count();
        (path.is_some() || url.is_some() || code.is_some()).then(|| SourceView {
            path,
            file: path.map(get_file_name),
            has_directory: path.is_some_and(has_directory),
            name: path.map(|path| format_location(path, line)),
            line,
            first_line,
            last_line: record.source_code_end,
            url,
            function: context.and_then(|context| context.function.as_deref()),
            is_definition: context.is_some_and(LocationContext::is_definition),
            code,
            definitions,
            other_locations,
            omitted_notice: (omitted_count > 0)
                .then(|| self.labels.format_count("more_places", omitted_count)),
        })
    }

    pub(super) fn build_location_view(
        &self,
        record: &'a Record,
        path: &'a str,
        line: Option<u32>,
        context: Option<&'a LocationContext>,
    ) -> LocationView<'a> {
        LocationView {
            function: context.and_then(|context| context.function.as_deref()),
            is_definition: context.is_some_and(LocationContext::is_definition),
            ..self.build_location_at_commit(record, path, line, record.analyzed_sha.as_deref())
        }
    }

    pub(super) fn build_location_at_commit(
        &self,
        record: &Record,
        path: &'a str,
        line: Option<u32>,
        commit: Option<&str>,
    ) -> LocationView<'a> {
        LocationView {
            path,
            file: get_file_name(path),
            has_directory: has_directory(path),
            name: format_location(path, line),
            line,
            url: commit.and_then(|commit| self.build_source_url(record, commit, path, line)),
            function: None,
            is_definition: false,
        }
    }

    /// Returns `None` if the repository of `record` has no source URL template.
    fn build_source_url(
        &self,
        record: &Record,
        commit: &str,
        path: &str,
        line: Option<u32>,
    ) -> Option<String> {
        self.settings
            .tracker
            .build_source_url(&record.repo, commit, path, line.unwrap_or(1))
    }
}

/// Returns `source_code_start`, or computes it from `source_code_end` and the excerpt's line count.
fn find_first_excerpt_line(record: &Record) -> Option<u32> {
    record.source_code_start.or_else(|| {
        let line_count = record.source_code.as_ref()?.lines().count() as u32;
        record
            .source_code_end?
            .checked_sub(line_count.checked_sub(1)?)
    })
}

fn has_directory(path: &str) -> bool {
    get_file_name(path).len() < path.len()
}

/// Returns the file name of `path`, followed by `:line` if `line` is known.
fn format_location(path: &str, line: Option<u32>) -> String {
    match line {
        Some(line) => [get_file_name(path), ":", itoa::Buffer::new().format(line)].concat(),
        None => get_file_name(path).to_owned(),
    }
}
