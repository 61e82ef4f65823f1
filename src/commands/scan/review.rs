//! Formats the changes of a scan for the reviewer of a pull request.

use std::fmt::Write;

use crate::{
    scan::{ChangeKind, Differences, MessageChange},
    text,
};

const CHANGE_KINDS: [ChangeKind; 3] =
    [ChangeKind::Added, ChangeKind::Reworded, ChangeKind::Removed];

impl Differences {
    /// Returns a Markdown document with one list for each kind of change.
    pub fn to_markdown(&self) -> String {
        let mut markdown = "## Error messages\n".to_owned();
        if self.changes.is_empty() {
            markdown += "\nNo message was added, reworded or removed.\n";
        }
        for kind in CHANGE_KINDS {
            let items: Vec<String> = self.iter_changes(kind).map(format_list_item).collect();
            if !items.is_empty() {
                let (title, count) = (get_title(kind), text::format_number(items.len()));
                _ = write!(markdown, "\n### {title} ({count})\n\n{}", items.concat());
            }
        }
        markdown
    }

    /// Returns one GitHub Actions workflow command for each change, which annotates its line.
    pub fn to_github_annotations(&self) -> String {
        self.changes.iter().map(format_annotation).collect()
    }
}

fn get_title(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Added => "Added",
        ChangeKind::Reworded => "Reworded",
        ChangeKind::Removed => "Removed",
    }
}

fn format_list_item(change: &MessageChange) -> String {
    let line = change.line_number.map(|line| format!(":{line}"));
    let location = format_code_span(&(change.file_path.clone() + &line.unwrap_or_default()));
    let message = format_code_span(&change.message);
    match change.previous_message.as_deref().map(format_code_span) {
        Some(previous) => format!("- {location}: {message}, formerly {previous}\n"),
        None => format!("- {location}: {message}\n"),
    }
}

/// Returns `source` as a code span on one line. In a code span, a server links no URL, issue number
/// or user name.
fn format_code_span(source: &str) -> String {
    let line: String = source.chars().map(to_inline_char).collect();
    let longest_run = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let delimiter = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    [&*delimiter, padding, &line, padding, &delimiter].concat()
}

fn to_inline_char(character: char) -> char {
    match character.is_whitespace() {
        true => ' ',
        false => text::to_printable_char(character),
    }
}

fn format_annotation(change: &MessageChange) -> String {
    let file = escape_annotation_text(&change.file_path)
        .replace(':', "%3A")
        .replace(',', "%2C");
    let line = change
        .line_number
        .map(|line| format!(",line={line}"))
        .unwrap_or_default();
    let title = get_title(change.kind);
    let mut body = change.message.clone();
    if let Some(previous) = &change.previous_message {
        _ = write!(body, "\nFormerly: {previous}");
    }
    let body = escape_annotation_text(&body);
    format!("::notice file={file}{line},title={title} error message::{body}\n")
}

/// Escapes line breaks, which would end the command and could start another one.
fn escape_annotation_text(source: &str) -> String {
    let escaped = source
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    escaped.chars().map(to_inline_char).collect()
}
