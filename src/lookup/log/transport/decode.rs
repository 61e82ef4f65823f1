//! Removes the transport that can be recognized in a single line: colors, known prefixes, borders,
//! JSON envelopes and escapes. It also splits a log that was joined into one line.

use regex::Regex;

use super::{
    LogLine,
    envelope::unwrap_envelope,
    escapes::unescape_line,
    lines::{InputLine, find_wrap_offset},
};
use crate::lookup::log::patterns::{COLOR_CODE, LINE_PREFIX, OBJECT_SEPARATOR, RECORD_SEPARATOR};

/// In bytes. A longer line is split into records, and a longer record is wrapped into chunks.
const MAX_LINE_LENGTH: usize = 3000;
/// In bytes. In an entire log on one line, a longer record can be several of an unknown format.
const MAX_JOINED_RECORD_LENGTH: usize = 250;

/// Calls `on_line` for each non-blank line of output that `input` transports.
pub fn decode_line(input: &InputLine<'_>, mut on_line: impl FnMut(LogLine)) {
    let mut emit_line = |text: &str, is_chunk| {
        on_line(LogLine {
            text: text.to_owned(),
            line_number: input.line_number,
            is_chunk,
        });
    };
    if !input.is_piece && input.text.len() <= MAX_LINE_LENGTH {
        return unwrap_line(&input.text, &mut |line| emit_line(line, false));
    }
    let max_record_length = if input.is_piece {
        MAX_JOINED_RECORD_LENGTH
    } else {
        MAX_LINE_LENGTH
    };
    for object in split_line(&input.text, &OBJECT_SEPARATOR) {
        unwrap_line(object, &mut |line| {
            for record in split_line(line, &RECORD_SEPARATOR) {
                let record = strip_decoration(record);
                wrap_record(record, |chunk| {
                    emit_line(chunk, record.len() > max_record_length)
                });
            }
        });
    }
}

fn unwrap_line(text: &str, on_line: &mut dyn FnMut(&str)) {
    let uncolored = match text.contains('\x1b') {
        true => COLOR_CODE.replace_all(text, ""),
        false => text.into(),
    };
    let line = strip_decoration(&uncolored);
    if let Some(message) = unwrap_envelope(line) {
        return message
            .split(['\r', '\n'])
            .for_each(|line| unwrap_line(line, on_line));
    }
    let unescaped = unescape_line(line);
    if unescaped != line {
        let lines = unescaped.split(['\r', '\n']).map(strip_decoration);
        lines.filter(|line| !line.is_empty()).for_each(on_line);
    } else if !line.is_empty() {
        on_line(line);
    }
}

fn wrap_record(mut record: &str, mut on_chunk: impl FnMut(&str)) {
    while !record.is_empty() {
        let (chunk, rest) = record.split_at(find_wrap_offset(record.as_bytes(), MAX_LINE_LENGTH));
        on_chunk(chunk);
        record = rest;
    }
}

/// Removes the known prefixes of `line`, and its trailing white space and border.
fn strip_decoration(mut line: &str) -> &str {
    while let Some(prefix) = LINE_PREFIX.find(line) {
        line = &line[prefix.end()..];
    }
    line.trim_end_matches(|c| matches!(c, '\0'..=' ' | '\u{a0}' | '\u{2500}'..='\u{257f}'))
}

/// Splits `text` after the first character of each match of `separator`, which must be ASCII.
fn split_line<'a>(text: &'a str, separator: &'a Regex) -> impl Iterator<Item = &'a str> {
    let ends = separator.find_iter(text).map(|found| found.start() + 1);
    let mut start = 0;
    ends.chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end)..end])
}
