//! The normalization stage, which removes the transport from a log and groups its lines into
//! entries. An entry is a line together with the stack frames and causes that follow it.
//!
//! `static/scripts/transport/` is the JavaScript implementation, which also normalizes pastes.

mod comments;
mod decode;
mod envelope;
mod escapes;
mod lines;
mod prefix;
mod traces;

use self::{
    comments::CommentFilter,
    traces::{LineKind, TraceParser},
};
pub use self::{
    lines::{InputLine, LineReader},
    traces::is_stack_frame,
};
use super::patterns::{RECORD_START, THROWN_ERROR, WRAPPED_FRAME};

/// In bytes. Once a trace has reached this length, the next line starts a new entry.
const MAX_TRACE_LENGTH: usize = 64_000;
/// The maximum number of lines of an exception's message that are joined with its stack trace.
pub const MAX_MESSAGE_LINE_COUNT: usize = 8;

/// A line of program output, or a chunk of a long line.
struct LogLine {
    text: String,
    line_number: u64,
    is_chunk: bool,
}

/// One or more lines.
#[derive(Clone)]
pub struct RawEntry {
    pub text: String,
    /// The number of the first line in the input, starting at 1.
    pub line_number: u64,
    pub is_chunk: bool,
    /// The number of bytes that were appended to the first line.
    trace_length: usize,
}

#[derive(Default)]
pub struct EntryReader {
    comment_filter: CommentFilter,
    grouper: LineGrouper,
}

#[derive(Default)]
struct LineGrouper {
    trace_parser: TraceParser,
    entries: Vec<RawEntry>,
}

impl EntryReader {
    pub fn read_line(&mut self, input: &InputLine<'_>) {
        decode::decode_line(input, |line| {
            self.comment_filter
                .filter_line(line, |line| self.grouper.add_line(line));
        });
    }

    /// Returns the entries so far. The last `MAX_MESSAGE_LINE_COUNT` can still change.
    pub fn get_entries(&mut self) -> &mut Vec<RawEntry> {
        &mut self.grouper.entries
    }

    pub fn finish(mut self) -> Vec<RawEntry> {
        for line in self.comment_filter.take_held_lines() {
            self.grouper.add_line(line);
        }
        self.grouper.entries
    }
}

impl LineGrouper {
    fn add_line(&mut self, line: LogLine) {
        let mut text = self.unwrap_frame(line.text);
        let (kind, content) = self.trace_parser.parse_line(&text);
        match kind {
            LineKind::Source => return,
            LineKind::Record => {}
            LineKind::Trace => {
                self.join_message_lines();
                let entry = self.entries.last_mut();
                if let Some(entry) = entry.filter(|entry| entry.trace_length < MAX_TRACE_LENGTH) {
                    return entry.append_line(content);
                }
                text = content.to_owned();
            }
        }
        self.entries.push(RawEntry {
            text,
            line_number: line.line_number,
            is_chunk: line.is_chunk,
            trace_length: 0,
        });
    }

    /// If `text` completes a stack frame that a terminal wrapped, removes the entry with the start
    /// of the frame and returns the entire frame. Otherwise returns `text`.
    fn unwrap_frame(&mut self, text: String) -> String {
        let Some(RawEntry {
            text: start,
            trace_length: 0,
            ..
        }) = self.entries.last()
        else {
            return text;
        };
        if !WRAPPED_FRAME.is_match(start) || is_stack_frame(start) {
            return text;
        }
        let mut frames = ["", " "]
            .into_iter()
            .map(|space| format!("{start}{space}{text}"));
        let Some(frame) = frames.find(|frame| is_stack_frame(frame)) else {
            return text;
        };
        self.entries.pop();
        frame
    }

    /// Joins the last entries if they are the lines of one exception's message.
    fn join_message_lines(&mut self) {
        let Self {
            entries,
            trace_parser,
        } = self;
        let mut recent_indices = (0..entries.len()).rev().take(MAX_MESSAGE_LINE_COUNT);
        let start = recent_indices.find(|&index| {
            let RawEntry {
                text, trace_length, ..
            } = &entries[index];
            *trace_length > 0
                || THROWN_ERROR.is_match(text)
                || RECORD_START.is_match(trace_parser.strip_prefix(text))
        });
        let Some(start) = start.filter(|start| start + 1 < entries.len()) else {
            return;
        };
        if THROWN_ERROR.is_match(entries[start].text.rsplit('\n').next().unwrap_or_default()) {
            for RawEntry { text, .. } in entries.split_off(start + 1) {
                entries[start].append_line(trace_parser.strip_prefix(&text));
            }
        }
    }
}

impl RawEntry {
    pub fn is_single_line(&self) -> bool {
        self.trace_length == 0
    }

    fn append_line(&mut self, line: &str) {
        self.text.extend(["\n", line]);
        self.trace_length += 1 + line.len();
        self.is_chunk = false;
    }
}
