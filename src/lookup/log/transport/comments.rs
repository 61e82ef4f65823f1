//! Removes HTML comments, such as an issue template's `<!-- for example: disk full -->`, which the
//! issue does not display. Comments in code fences are displayed, so they are kept.

use super::LogLine;
use crate::lookup::log::patterns::COMMENT_OR_FENCE;

/// If `-->` does not follow within this number of lines, `<!--` is ordinary text.
const MAX_COMMENT_LINE_COUNT: usize = 100;

#[derive(Default)]
pub struct CommentFilter {
    is_fenced: bool,
    /// The lines since the start of a comment that has not ended.
    held_lines: Vec<LogLine>,
}

impl CommentFilter {
    /// Calls `on_line` for the lines that are known to be visible after `line` has been read.
    pub fn filter_line(&mut self, line: LogLine, mut on_line: impl FnMut(LogLine)) {
        if self.held_lines.is_empty() {
            let delimiter = COMMENT_OR_FENCE.find(&line.text);
            let is_comment = delimiter.is_some_and(|found| found.as_str().ends_with("<!--"));
            self.is_fenced ^= delimiter.is_some() && !is_comment;
            if !is_comment || self.is_fenced {
                return on_line(line);
            }
        }
        let remainder = line.text.split_once("-->").map(|(_, rest)| rest.to_owned());
        self.held_lines.push(line);
        match remainder {
            None if self.held_lines.len() < MAX_COMMENT_LINE_COUNT => {}
            // An arrow inside a later line, as in `RUNNING --> STOPPED`, does not end a comment.
            Some(remainder) if remainder.is_empty() || self.held_lines.len() == 1 => {
                let mut first = self.take_held_lines().swap_remove(0);
                let start = first.text.find("<!--").unwrap_or_default();
                first.text.replace_range(start.., &remainder);
                if !first.text.is_empty() {
                    on_line(first);
                }
            }
            _ => self.take_held_lines().into_iter().for_each(on_line),
        }
    }

    pub fn take_held_lines(&mut self) -> Vec<LogLine> {
        std::mem::take(&mut self.held_lines)
    }
}
