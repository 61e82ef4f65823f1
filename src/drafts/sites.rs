//! Finds the functions that raise an error in the current source, which may have been edited since
//! the scan.

use std::{ops::RangeInclusive, sync::Arc};

use serde::Serialize;

use super::repository::{SourceRepository, compute_line_number};
use crate::{
    model::{Condition, ConditionKind, LocationContext, Record},
    scan::{CodeSpan, FunctionIndex},
    secrets, text,
};

/// The maximum number of locations of one record that are resolved.
pub const MAX_SITE_COUNT: usize = 10;
/// The maximum number of lines of a function that an excerpt contains.
const MAX_EXCERPT_LINES: u32 = 200;
/// The number of lines around an excerpt that are searched for credentials, because a PEM block
/// can start or end outside it.
const REDACTION_CONTEXT_LINES: usize = 120;
/// In characters. A longer part of a message is more likely to be split over several lines.
const MAX_ANCHOR_LENGTH: usize = 30;
/// A recorded line number is outdated if the message is further from it than this.
const MAX_STATEMENT_LINES: u32 = 10;

/// A location of a record.
pub struct ResolvedSite<'a> {
    pub file: &'a str,
    /// The line in the current source, if it is known.
    pub line: Option<u32>,
    pub context: Option<&'a LocationContext>,
    /// The file and the enclosing function or statement. `None` if they are not in the repository.
    pub code: Option<(Arc<FunctionIndex>, CodeSpan)>,
}

/// Consecutive source lines, without credentials.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceExcerpt {
    pub first_line: u32,
    pub text: String,
    /// True if the function has further lines.
    pub is_partial: bool,
}

/// Returns the locations of `record`, with definitions of its message last.
pub fn list_locations(record: &Record) -> Vec<ResolvedSite<'_>> {
    let mut sites = Vec::from_iter(record.iter_locations().map(|(file, line)| ResolvedSite {
        file,
        line,
        context: record.find_context(file, line),
        code: None,
    }));
    sites.sort_by_key(|site| site.context.is_some_and(LocationContext::is_definition));
    sites
}

/// Returns the first [`MAX_SITE_COUNT`] locations of `record`, each with its code.
pub fn resolve_sites<'a>(
    record: &'a Record,
    repository: Option<&SourceRepository>,
) -> Vec<ResolvedSite<'a>> {
    let mut sites = list_locations(record);
    sites.truncate(MAX_SITE_COUNT);
    if let Some(repository) = repository.filter(|source| source.contains_record(record)) {
        let anchor = select_anchor(record);
        for site in &mut sites {
            site.resolve_code(repository, anchor);
        }
    }
    sites
}

/// Returns the function that contains the primary location of `record`.
pub fn read_function_excerpt(
    record: &Record,
    repository: &SourceRepository,
) -> Option<SourceExcerpt> {
    let primary = record.iter_locations().next()?;
    let mut site = list_locations(record)
        .into_iter()
        .find(|site| (site.file, site.line) == primary && repository.contains_record(record))?;
    site.resolve_code(repository, select_anchor(record));
    site.read_excerpt()
}

/// Returns a part of the message of `record` that is likely to occur literally in the source: the
/// start of its longest run of fixed text without characters that a literal would escape.
pub fn select_anchor(record: &Record) -> Option<&str> {
    let runs = record
        .error_message
        .iter_fixed_parts()
        .flat_map(|part| part.split(|c: char| c.is_control() || "\"'`\\%{}".contains(c)));
    let longest = runs.map(str::trim).max_by_key(|run| run.len())?;
    let end = longest.char_indices().nth(MAX_ANCHOR_LENGTH);
    let anchor = longest[..end.map_or(longest.len(), |(offset, _)| offset)].trim_end();
    (!anchor.is_empty()).then_some(anchor)
}

impl ResolvedSite<'_> {
    pub fn resolve_code(&mut self, repository: &SourceRepository, anchor: Option<&str>) {
        let Some(index) = repository.parse_file(self.file) else {
            return;
        };
        let anchor_lines: Vec<u32> = anchor
            .into_iter()
            .flat_map(|anchor| index.source.match_indices(anchor))
            .map(|(offset, _)| compute_line_number(&index.source, offset))
            .collect();
        let Some(span) = self.find_span(&index, &anchor_lines) else {
            return;
        };
        let recorded_line = self.line.filter(|line| span.lines.contains(line));
        let get_distance = |line: &u32| line.abs_diff(self.line.unwrap_or(0));
        let anchor_line = anchor_lines
            .into_iter()
            .filter(|line| span.lines.contains(line))
            .min_by_key(get_distance);
        self.line = match anchor_line {
            Some(line) if get_distance(&line) > MAX_STATEMENT_LINES => anchor_line,
            _ => recorded_line.or(anchor_line),
        };
        self.code = Some((index, span));
    }

    /// The recorded line number can be outdated or absent, so the recorded function name and the
    /// text of the message take precedence.
    fn find_span(&self, index: &FunctionIndex, anchor_lines: &[u32]) -> Option<CodeSpan> {
        let line = self.line.unwrap_or(0);
        let get_distance = |span: &&CodeSpan| {
            let nearest_line = line.clamp(*span.lines.start(), *span.lines.end());
            line.abs_diff(nearest_line)
        };
        let recorded_name = self.context.and_then(|context| context.function.as_deref());
        let named = index
            .functions
            .iter()
            .filter(|span| {
                recorded_name.is_some() && span.format_name().as_deref() == recorded_name
            })
            .min_by_key(get_distance);
        // A constant is not in a function, even if a function contains the same text.
        let is_definition = anchor_lines.contains(&line) && index.find_function(line).is_none();
        let quoting = anchor_lines
            .iter()
            .filter(|_| !is_definition && recorded_name.is_none())
            .filter_map(|&line| index.find_function(line))
            .min_by_key(get_distance);
        match named.or(quoting).or_else(|| index.find_function(line)) {
            Some(function) => Some(function.clone()),
            None => index.find_statement(self.line.or(anchor_lines.first().copied())?),
        }
    }

    /// Returns the enclosing function, or the part of a long one that is around the site.
    pub fn read_excerpt(&self) -> Option<SourceExcerpt> {
        let (index, span) = self.code.as_ref()?;
        let line = self.line.unwrap_or(*span.lines.start());
        Some(SourceExcerpt::read_window(
            index,
            &span.lines,
            line,
            MAX_EXCERPT_LINES,
        ))
    }

    /// Returns the recorded conditions as text, outermost first.
    pub fn format_conditions(&self) -> Vec<String> {
        let contexts = self.context.into_iter();
        let conditions = contexts.flat_map(|context| &context.conditions);
        conditions.map(format_condition).collect()
    }
}

pub fn format_condition(condition: &Condition) -> String {
    let text = &condition.text;
    match (condition.kind, &condition.subject) {
        (ConditionKind::If, _) => format!("if {text}"),
        (ConditionKind::Unless, _) => format!("unless {text}"),
        (ConditionKind::Case, Some(subject)) => format!("case {text} of {subject}"),
        (ConditionKind::Case, None) => format!("case {text}"),
        (ConditionKind::Catch, _) => format!("catch {text}"),
        (ConditionKind::Failed, _) => format!("failed {text}"),
    }
}

impl SourceExcerpt {
    /// Returns at most `max_count` of `lines`, including `line`.
    pub fn read_window(
        index: &FunctionIndex,
        lines: &RangeInclusive<u32>,
        line: u32,
        max_count: u32,
    ) -> Self {
        let window = select_window(lines, line, max_count);
        let (start, end) = (*window.start() as usize - 1, *window.end() as usize);
        let margin_start = start.saturating_sub(REDACTION_CONTEXT_LINES);
        let with_margins: String = text::split_lines_inclusive(&index.source)
            .take(end + REDACTION_CONTEXT_LINES)
            .skip(margin_start)
            .collect();
        let redacted = secrets::redact_source(&with_margins);
        Self {
            first_line: *window.start(),
            text: join_lines(&redacted, start - margin_start, end - start),
            is_partial: window != *lines,
        }
    }

    /// Keeps half of the lines, around `line`. Returns false if only one line is left.
    pub fn halve(&mut self, line: Option<u32>) -> bool {
        let line_count = self.text.lines().count() as u32;
        if line_count <= 1 {
            return false;
        }
        let lines = self.first_line..=self.first_line.saturating_add(line_count - 1);
        let window = select_window(&lines, line.unwrap_or(self.first_line), line_count / 2);
        let skipped_count = (window.start() - self.first_line) as usize;
        self.text = join_lines(&self.text, skipped_count, line_count as usize / 2);
        (self.first_line, self.is_partial) = (*window.start(), true);
        true
    }
}

/// Returns at most `max_count` of `lines`. Most precede `line`, because the conditions do.
fn select_window(lines: &RangeInclusive<u32>, line: u32, max_count: u32) -> RangeInclusive<u32> {
    let (first, last) = (*lines.start(), *lines.end());
    let end = line
        .saturating_add(max_count / 3)
        .max(first.saturating_add(max_count - 1))
        .min(last);
    end.saturating_sub(max_count - 1).max(first)..=end
}

fn join_lines(text: &str, skipped_count: usize, count: usize) -> String {
    Vec::from_iter(text.lines().skip(skipped_count).take(count)).join("\n")
}
