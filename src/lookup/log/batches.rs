//! Reads the entries of a log in batches, each of which is filtered by one thread.

use std::{
    io::{self, Read},
    ops::Range,
};

use super::{
    haystack::CONTEXT_ENTRY_COUNT,
    transport::{EntryReader, LineReader, MAX_MESSAGE_LINE_COUNT, RawEntry},
};

/// In bytes of input.
const BATCH_SIZE: usize = 1 << 18;
/// The result for an entry depends on this many entries on each side, including unfinished ones.
const MARGIN_ENTRY_COUNT: usize = CONTEXT_ENTRY_COUNT + MAX_MESSAGE_LINE_COUNT + 1;

/// Consecutive entries of a log.
pub struct EntryBatch {
    pub entries: Vec<RawEntry>,
    /// The indices of the entries to count. The others are context from the adjacent batches.
    pub counted_range: Range<usize>,
}

/// An iterator over the batches of a log.
pub struct BatchReader<R> {
    line_reader: LineReader<R>,
    /// `None` after the end of the log.
    entry_reader: Option<EntryReader>,
    /// The number of leading entries of `entry_reader` that belong to the previous batch.
    counted_length: usize,
}

impl<R: Read> BatchReader<R> {
    pub fn new(reader: R) -> Self {
        Self {
            line_reader: LineReader::new(reader),
            entry_reader: Some(EntryReader::default()),
            counted_length: 0,
        }
    }

    fn read_batch(&mut self, mut entry_reader: EntryReader) -> io::Result<EntryBatch> {
        let start = std::mem::replace(&mut self.counted_length, MARGIN_ENTRY_COUNT);
        let mut batch_size = 0;
        // A batch is at least as long as its margins, so that no entry is filtered more than twice.
        while batch_size < BATCH_SIZE || entry_reader.get_entries().len() < 4 * MARGIN_ENTRY_COUNT {
            let Some(line) = self.line_reader.read_line()? else {
                let entries = entry_reader.finish();
                let counted_range = start..entries.len();
                return Ok(EntryBatch {
                    entries,
                    counted_range,
                });
            };
            batch_size += line.text.len() + size_of::<RawEntry>();
            entry_reader.read_line(&line);
        }
        let entries = entry_reader.get_entries();
        let counted_range = start..entries.len() - MARGIN_ENTRY_COUNT;
        let margins = entries[counted_range.end - MARGIN_ENTRY_COUNT..].to_vec();
        let entries = std::mem::replace(entries, margins);
        self.entry_reader = Some(entry_reader);
        Ok(EntryBatch {
            entries,
            counted_range,
        })
    }
}

impl<R: Read> Iterator for BatchReader<R> {
    type Item = io::Result<EntryBatch>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry_reader = self.entry_reader.take()?;
        Some(self.read_batch(entry_reader))
    }
}
