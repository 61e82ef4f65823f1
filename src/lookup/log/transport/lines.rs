//! Splits a byte stream into lines, and a long line into pieces of bounded length.

use std::{
    borrow::Cow,
    io::{self, BufRead, BufReader, Read},
};

const BUFFER_SIZE: usize = 1 << 18;
/// In bytes. A longer line is read in pieces, so that memory use is bounded.
const MAX_PIECE_LENGTH: usize = 64_000;

/// A line of the input, or a piece of a long line.
pub struct InputLine<'a> {
    pub text: Cow<'a, str>,
    pub is_piece: bool,
    /// Starts at 1.
    pub line_number: u64,
}

/// Reads lines. A lone carriage return also ends a line, as in progress bar output.
pub struct LineReader<R> {
    reader: BufReader<R>,
    /// The bytes of the current line that have been read so far.
    pending: Vec<u8>,
    /// The number of leading bytes of `pending` that the previous call returned.
    returned_length: usize,
    /// Whether a piece of the current line has already been returned.
    is_split: bool,
    line_number: u64,
}

impl<R: Read> LineReader<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader: BufReader::with_capacity(BUFFER_SIZE, reader),
            pending: Vec::new(),
            returned_length: 0,
            is_split: false,
            line_number: 1,
        }
    }

    /// Returns the next line or piece, or `None` at the end of the stream.
    pub fn read_line(&mut self) -> io::Result<Option<InputLine<'_>>> {
        self.pending.drain(..self.returned_length);
        let line_number = self.line_number;
        let is_piece = loop {
            if self.pending.len() > MAX_PIECE_LENGTH {
                self.is_split = true;
                break true;
            }
            let available = self.reader.fill_buf()?;
            let available = &available[..available.len().min(MAX_PIECE_LENGTH)];
            let length = memchr::memchr2(b'\n', b'\r', available).unwrap_or(available.len());
            if length > 0 {
                self.pending.extend_from_slice(&available[..length]);
                self.reader.consume(length);
                continue;
            }
            match available.first().copied() {
                Some(terminator) => {
                    self.reader.consume(1);
                    self.line_number += u64::from(terminator == b'\n');
                }
                None if self.pending.is_empty() => {
                    self.returned_length = 0;
                    return Ok(None);
                }
                None => {}
            }
            break std::mem::take(&mut self.is_split);
        };
        self.returned_length = find_wrap_offset(&self.pending, MAX_PIECE_LENGTH);
        Ok(Some(InputLine {
            text: decode_utf8(&self.pending[..self.returned_length]),
            is_piece,
            line_number,
        }))
    }
}

/// Returns the length of the first piece of `bytes` that has at most `max_length`. It ends before a
/// space if there is one.
pub fn find_wrap_offset(bytes: &[u8], max_length: usize) -> usize {
    const CONTINUATION_BYTES: std::ops::Range<u8> = 0x80..0xc0;
    if bytes.len() <= max_length {
        return bytes.len();
    }
    let space = memchr::memrchr(b' ', &bytes[..max_length]).filter(|&offset| offset > 0);
    space
        .or_else(|| {
            (max_length - 3..=max_length)
                .rfind(|&start| !CONTINUATION_BYTES.contains(&bytes[start]))
        })
        .unwrap_or(max_length)
}

fn decode_utf8(bytes: &[u8]) -> Cow<'_, str> {
    // For valid input, `from_utf8` is many times faster than `from_utf8_lossy`.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
