//! Detects the log entries that report a failure and groups them by template, for `--unknown`.

use std::{cmp::Reverse, sync::LazyLock};

use foldhash::HashMap;
use regex::Regex;
use serde::Serialize;

use super::{
    patterns::{
        CAUSE_HEADER, PYTHON_EXCEPTION, THROWN_ERROR, TRACE_DECORATION, compile_alternatives,
    },
    template,
    transport::is_stack_frame,
};
use crate::text;

const TRACEBACK_HEADER: &str = "Traceback (most recent call last):";
/// In characters. A longer failure line is truncated.
const MAX_LINE_LENGTH: usize = 400;

/// Matches a log level. A capture group participates only if the level is `ERROR` or higher.
static LOG_LEVEL: LazyLock<Regex> = LazyLock::new(|| {
    compile_alternatives(&[
        r"\b(ERROR|FATAL|SEVERE|CRITICAL|PANIC)\b",
        r"\b(?:INFO|DEBUG|TRACE|NOTICE|WARN|WARNING|Info|Warning)\b",
        concat!(
            r#"(?:\[|(?:level|severity|lvl)"?[=:] ?"?)"#,
            r"(?:(err|error|fatal|crit|critical|panic|emerg|alert)",
            r"|info|debug|trace|notice|warn|warning)\b",
        ),
        r"^(?:([EF])|[IW])\d{4} \d\d:", // glog
        r"\bwarning:",
    ])
});

/// Matches the words that indicate a failure in a line that has no log level.
static FAILURE_KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
    compile_alternatives(&[
        r"\w(?:Exception|Error)\b|\bERR!",
        r"(?:^|[^\w/.-])(?i-u:error|exception|fatal|panic|panicked|fail|failed|failure)(?:$|[^\w/=-])",
        r"\b(?i-u:denied|refused|cannot|can't|could not|unable to|invalid|timed out|segmentation fault)\b",
    ])
});

/// Matches phrases that contain a failure keyword but report success, such as `0 failed`.
static NEGATED_FAILURE: LazyLock<Regex> = LazyLock::new(|| {
    compile_alternatives(&[
        r"\b(?:0|no) (?i-u:error|fail)\w*",
        r#""error": ?(?:null|false|"")"#,
    ])
});

/// A group of undocumented failures that have the same template.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename = "unknown", rename_all = "camelCase")]
pub struct FailureGroup {
    /// The text that the failures have in common, with `*` for each variable part.
    #[serde(rename = "shape")]
    pub template: String,
    /// The number of failures in the group.
    pub count: u64,
    /// The line of the first failure. For a stack trace, this is the deepest cause.
    pub line: String,
    /// The name of the log that contains the first failure.
    pub file: String,
    /// The 1-based line number at which the entry of the first failure starts.
    pub line_number: u64,
}

impl FailureGroup {
    /// Formats two lines: the count and the template, then the first failure and its location.
    pub fn to_text(&self) -> String {
        let Self {
            template,
            count,
            line,
            file,
            line_number,
        } = self;
        let count = text::format_number(*count as usize);
        let example = if line == template {
            String::new()
        } else {
            format!(": {line}")
        };
        let output = format!(
            "{count:>9}  {template}\n{:>9}  {file}:{line_number}{example}\n",
            ""
        );
        output.chars().map(text::to_printable_char).collect()
    }
}

/// Returns the line of `entry_text` that describes a failure, or `None` if it reports no failure.
pub fn find_failure_line(entry_text: &str) -> Option<String> {
    let is_trace = entry_text.contains('\n') || entry_text.contains(TRACEBACK_HEADER);
    let line = if is_trace {
        find_deepest_cause(entry_text)?
    } else {
        entry_text
    };
    let is_reported = is_failure(line)
        || (is_trace && (is_failure(entry_text) || entry_text.contains(TRACEBACK_HEADER)));
    is_reported.then(|| text::truncate_to_line(line, MAX_LINE_LENGTH).into_owned())
}

fn is_failure(text: &str) -> bool {
    match LOG_LEVEL.captures(text) {
        Some(level) => level.iter().skip(1).any(|group| group.is_some()),
        None => {
            FAILURE_KEYWORD.is_match(text)
                && FAILURE_KEYWORD.is_match(&NEGATED_FAILURE.replace_all(text, ""))
        }
    }
}

/// Returns the deepest cause in `trace`. Python prints it first, after its frames. Other languages
/// print it last.
fn find_deepest_cause(trace: &str) -> Option<&str> {
    if let Some((_, frames)) = trace.split_once(TRACEBACK_HEADER) {
        let exception = frames.lines().find(|line| PYTHON_EXCEPTION.is_match(line));
        return exception.or(Some(TRACEBACK_HEADER));
    }
    let lines = trace
        .lines()
        .take_while(|line| !line.ends_with("tack backtrace:"));
    let messages = lines.filter(|line| is_message_line(line));
    // Any other line continues the message of the error before it.
    let errors = messages
        .clone()
        .filter(|line| THROWN_ERROR.is_match(line) || line.starts_with(' '));
    errors.last().or(messages.last())
}

fn is_message_line(line: &str) -> bool {
    // Java indents suppressed exceptions and their causes with tabs. They are not root causes.
    !(line.starts_with('\t')
        || is_stack_frame(line)
        || TRACE_DECORATION.is_match(line)
        || CAUSE_HEADER.is_match(line))
}

/// Merges the `failures` whose generalized templates are equal. `failures` must be in log order.
/// The result is sorted by descending count.
pub fn group_failures(mut failures: Vec<FailureGroup>) -> Vec<FailureGroup> {
    let templates = failures.iter_mut().map(|failure| &mut failure.template);
    template::generalize_templates(templates.collect());
    let mut groups: Vec<FailureGroup> = Vec::new();
    let mut group_indices = HashMap::default();
    for failure in failures {
        let index = *group_indices
            .entry(failure.template.clone())
            .or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.count += failure.count,
            None => groups.push(failure),
        }
    }
    groups.sort_by_key(|group| Reverse(group.count));
    groups
}
