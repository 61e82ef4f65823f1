//! Reduces a log of any length to the few entries that the search engine has to match.
//!
//! ```text
//! bytes → transport → entries → filter → one text for each signature, with a count → engine
//! ```
//!
//! `static/scripts/log/` is the browser's implementation, with the same module and function names.
//! Both must pass the cases in `tests/logs.json`, and `tests::differential` compares their results.

mod anchors;
mod batches;
mod counts;
mod documents;
mod failures;
mod filter;
mod haystack;
mod occurrences;
mod pattern;
mod patterns;
mod signature;
mod source;
mod template;
#[cfg(test)]
mod tests;
mod transport;

use std::sync::Mutex;

use rayon::prelude::*;

use self::{batches::BatchReader, counts::LogCounts, filter::LogFilter};
pub use self::{
    counts::ReducedLog,
    documents::FilterDocument,
    failures::FailureGroup,
    haystack::extract_letters,
    patterns::compile_alternatives,
    source::Log,
    template::{extract_template, generalize_templates},
};
use super::files::SiteFiles;
use crate::diagnostic::Result;

/// Reduces logs against the documents of one site.
pub struct LogReducer {
    filter: LogFilter,
}

impl LogReducer {
    /// Loads every document of the search index from `files`.
    pub fn new(files: &SiteFiles) -> Result<Self> {
        let documents =
            documents::read_documents(files).map_err(|reason| files.create_error(reason))?;
        Ok(Self {
            filter: LogFilter::new(documents),
        })
    }

    /// Returns the documents of the site, by document number.
    pub fn get_documents(&self) -> &[FilterDocument] {
        &self.filter.documents
    }

    /// Like [`Self::reduce_logs`], but for one short text, which is filtered on the calling thread.
    pub fn reduce_text(&self, text: &str, collect_failures: bool) -> Result<ReducedLog> {
        let mut counts = LogCounts::default();
        for (index, batch) in BatchReader::new(text.as_bytes()).enumerate() {
            let batch = batch.expect("reading from memory does not fail");
            counts.merge(LogCounts::from_batch(
                &batch,
                (0, index),
                &self.filter,
                collect_failures,
            ))?;
        }
        Ok(counts.into_reduced_log(&[String::new()]))
    }

    /// Reads `logs` to the end, and filters their batches in parallel. Failures are collected only
    /// if `collect_failures` is set, because a log may contain very many.
    pub fn reduce_logs(&self, logs: Vec<Log<'_>>, collect_failures: bool) -> Result<ReducedLog> {
        const NOT_POISONED: &str = "the total_counts mutex is not poisoned";
        let total_counts = Mutex::new(LogCounts::default());
        let mut log_names = Vec::new();
        for (log_index, Log { name, reader }) in logs.into_iter().enumerate() {
            let batches = BatchReader::new(reader).enumerate().par_bridge();
            batches.try_for_each(|(batch_index, batch)| {
                let batch = batch.map_err(|error| source::create_read_error(&name, &error))?;
                let position = (log_index, batch_index);
                let counts =
                    LogCounts::from_batch(&batch, position, &self.filter, collect_failures);
                total_counts.lock().expect(NOT_POISONED).merge(counts)
            })?;
            log_names.push(name);
        }
        Ok(total_counts
            .into_inner()
            .expect(NOT_POISONED)
            .into_reduced_log(&log_names))
    }
}
