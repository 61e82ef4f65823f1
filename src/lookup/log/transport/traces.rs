//! Recognizes the lines that continue a stack trace, under any prefix that the lines repeat.

use super::prefix::measure_common_prefix;
use crate::lookup::log::patterns::{
    CAUSE_HEADER, CHAINED_CAUSE, LOCATION_SUFFIX, NUMBERED_ITEM, NUMBERED_SOURCE, PHRASE,
    PYTHON_EXCEPTION, PYTHON_FRAME, RAISE_STATEMENT, RECORD_START, STACK_FRAME, STRING_LITERAL,
    TRACE_DECORATION,
};

/// In bytes. A longer line is never a stack frame.
const MAX_FRAME_LENGTH: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// The line starts a new entry.
    Record,
    /// The line continues the current entry.
    Trace,
    /// The line is source code or is blank, and is not output.
    Source,
}

#[derive(Default)]
pub struct TraceParser {
    previous_line: String,
    /// The repeated prefix of the last line of a trace.
    prefix: String,
    /// The previous line without `prefix`, if it was part of a trace, or else the entire line.
    previous_content: String,
    /// The indentation of the last Python frame, until its exception has been read.
    python_indent: Option<usize>,
}

impl TraceParser {
    /// Returns the kind of `line`, and its text without the repeated prefix if it continues a trace.
    pub fn parse_line<'a>(&mut self, line: &'a str) -> (LineKind, &'a str) {
        let stripped = self.strip_prefix(line);
        let trace_line = self.find_trace_line(line, stripped);
        let content = trace_line.unwrap_or(stripped);
        let kind = self.classify_content(content, trace_line.is_some());
        line.clone_into(&mut self.previous_line);
        let content = if kind == LineKind::Record {
            line
        } else {
            content
        };
        if kind == LineKind::Source {
            return (kind, content);
        }
        content.clone_into(&mut self.previous_content);
        if let Some(frame) = PYTHON_FRAME.find(content) {
            // The first line of a paste can be a frame, and then no other line has shown its prefix.
            if kind == LineKind::Record {
                line[..frame.start()].clone_into(&mut self.prefix);
            }
            self.python_indent = Some(measure_indent(self.strip_prefix(line)));
        } else if kind == LineKind::Record || PYTHON_EXCEPTION.is_match(content) {
            self.python_indent = None;
        }
        (kind, content)
    }

    pub fn strip_prefix<'a>(&self, line: &'a str) -> &'a str {
        &line[measure_common_prefix(line, &self.prefix)..]
    }

    /// Returns `line` without its prefix if that has the syntax of a trace, and stores the prefix.
    /// `stripped` is `line` without the stored prefix.
    fn find_trace_line<'a>(&mut self, line: &'a str, stripped: &'a str) -> Option<&'a str> {
        let remainder = &line[measure_common_prefix(line, &self.previous_line)..];
        let suffixes = [stripped, remainder]
            .into_iter()
            .filter(|suffix| suffix.len() < line.len());
        let trace_line = [line]
            .into_iter()
            .chain(suffixes)
            .find(|text| is_trace_line(text))?;
        let prefix = &line[..line.len() - trace_line.len()];
        if PHRASE.is_match(prefix) {
            return None;
        }
        prefix.clone_into(&mut self.prefix);
        Some(trace_line)
    }

    fn classify_content(&self, content: &str, has_trace_syntax: bool) -> LineKind {
        if content.is_empty() {
            return LineKind::Source;
        }
        if has_trace_syntax {
            return match NUMBERED_SOURCE.is_match(content) {
                true if is_source_excerpt(content, &self.previous_content) => LineKind::Source,
                true => LineKind::Record,
                false => LineKind::Trace,
            };
        }
        let previous = &self.previous_content;
        if let Some(frame_indent) = self
            .python_indent
            .filter(|_| !RECORD_START.is_match(content))
        {
            let is_indented = measure_indent(content) > frame_indent;
            if is_indented && !RAISE_STATEMENT.is_match(content) {
                return LineKind::Source;
            }
            if is_indented || PYTHON_EXCEPTION.is_match(content) || PYTHON_FRAME.is_match(previous)
            {
                return LineKind::Trace;
            }
        }
        let is_listed = NUMBERED_ITEM.is_match(content)
            && (NUMBERED_ITEM.is_match(previous) || is_stack_frame(previous));
        match is_listed || (previous.ends_with(':') && CAUSE_HEADER.is_match(previous)) {
            true => LineKind::Trace,
            false => LineKind::Record,
        }
    }
}

pub fn is_stack_frame(line: &str) -> bool {
    line.len() <= MAX_FRAME_LENGTH && STACK_FRAME.is_match(line)
}

fn is_trace_line(line: &str) -> bool {
    is_stack_frame(line)
        || TRACE_DECORATION.is_match(line)
        || CHAINED_CAUSE.is_match(line)
        || NUMBERED_SOURCE.is_match(line)
}

/// A log can number its lines too, so an excerpt must follow a location or have a string literal.
/// `previous` is the last line of output before the numbered `line`.
fn is_source_excerpt(line: &str, previous: &str) -> bool {
    let follows_location = LOCATION_SUFFIX.is_match(previous) || PYTHON_FRAME.is_match(previous);
    !RECORD_START.is_match(line) && (follows_location || STRING_LITERAL.is_match(line))
}

fn measure_indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
