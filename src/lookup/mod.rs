//! Matches text against a built site, using the same search engine as the browser.

mod answer;
mod comment;
mod engine;
mod files;
mod log;
#[cfg(feature = "mcp")]
pub mod mcp;
mod page;
mod quotes;

use std::cell::OnceCell;

#[cfg(feature = "mcp")]
pub use self::mcp::serve_mcp;
pub use self::{
    answer::Answer,
    engine::{Hit, HitEvidence, Query, ResolvedReport, SearchEngine, Verdict},
    files::SiteFiles,
    log::{FailureGroup, Log},
    quotes::{IssueFailure, QuoteMatcher, ReducedText},
};
use self::{engine::LogSearchResult, log::LogReducer};
use crate::{
    diagnostic::{Problem, Result},
    settings,
};

/// In UTF-16 code units, as in `static/scripts/log/main.js`. Longer text is searched as a log. The
/// value exceeds the maximum length of a GitHub issue.
const MAX_PASTE_LENGTH: usize = 70_000;
/// The maximum number of UTF-8 bytes that encode one UTF-16 code unit.
const MAX_BYTES_PER_CODE_UNIT: usize = 3;

/// A built site that is open for queries. Loaded shards are cached between queries.
///
/// It is not `Send`, because the JavaScript runtime is bound to the thread that created it.
pub struct Lookup {
    files: SiteFiles,
    engine: SearchEngine,
    base_url: Option<String>,
    report_url: Option<String>,
    /// Created when the first log is searched, because it loads every message of the site.
    reducer: OnceCell<LogReducer>,
}

impl Lookup {
    /// Starts the search engine and reads the search manifest from `files`.
    pub fn open(files: SiteFiles) -> Result<Self> {
        Self::start_engine(files.clone()).map_err(|reason| files.create_error(reason))
    }

    fn start_engine(files: SiteFiles) -> std::result::Result<Self, String> {
        let engine_files = files.clone();
        let engine = SearchEngine::new(move |paths| engine_files.read_files(paths))?;
        Ok(Self {
            base_url: engine.get_base_url()?.or(files.get_root_url()),
            report_url: engine.get_report_url()?,
            files,
            engine,
            reducer: OnceCell::new(),
        })
    }

    /// Returns the prefix of absolute links. It defaults to the base URL that the site was built
    /// with, and then to the URL that the site is read from.
    pub fn base_url(&self) -> Option<&str> {
        self.base_url.as_deref()
    }

    /// Overrides the prefix of absolute links. Fails if `base_url` is not a valid base URL.
    pub fn with_base_url(self, base_url: &str) -> Result<Self> {
        let url = settings::parse_base_url(base_url)
            .map_err(|reason| Problem::InvalidSetting { reason })?;
        Ok(Self {
            base_url: Some(url.into()),
            ..self
        })
    }

    /// Searches for `text`: keywords, a message, a stack trace or a log.
    pub fn search_text(&self, text: &str, query: Query) -> Result<Answer> {
        self.search_logs(vec![Log::new("the text", text.as_bytes())?], query)
    }

    /// Searches `logs` as one paste if they are short, which also finds reworded messages and fuzzy
    /// matches. Otherwise it is equivalent to [`find_errors`](Self::find_errors).
    pub fn search_logs(&self, mut logs: Vec<Log<'_>>, query: Query) -> Result<Answer> {
        let Some(paste) = peek_paste(&mut logs)? else {
            return self.find_errors(logs, query);
        };
        let result = self
            .engine
            .search_text(&paste, query)
            .map_err(|reason| self.files.create_error(reason))?;
        Ok(Answer::new(result, self))
    }

    /// Finds the documented errors whose message or code occurs in `logs`, most severe first.
    pub fn find_errors(&self, logs: Vec<Log<'_>>, query: Query) -> Result<Answer> {
        self.search_reduced_logs(logs, query, false)
            .map(|(answer, _)| answer)
    }

    /// Returns the result of [`find_errors`](Self::find_errors), and the failures in `logs` that
    /// have no page, most frequent first.
    pub fn find_errors_and_unknown_failures(
        &self,
        logs: Vec<Log<'_>>,
        query: Query,
    ) -> Result<(Answer, Vec<FailureGroup>)> {
        self.search_reduced_logs(logs, query, true)
    }

    fn search_reduced_logs(
        &self,
        logs: Vec<Log<'_>>,
        query: Query,
        collect_failures: bool,
    ) -> Result<(Answer, Vec<FailureGroup>)> {
        let reduced_log = self.load_reducer()?.reduce_logs(logs, collect_failures)?;
        let LogSearchResult {
            result,
            unknown_entry_indices,
        } = self
            .engine
            .search_log(&reduced_log.entries, query)
            .map_err(|reason| self.files.create_error(reason))?;
        Ok((
            Answer::new(result, self),
            reduced_log.into_unknown_failures(&unknown_entry_indices),
        ))
    }

    fn load_reducer(&self) -> Result<&LogReducer> {
        if let Some(reducer) = self.reducer.get() {
            return Ok(reducer);
        }
        let reducer = LogReducer::new(&self.files)?;
        Ok(self.reducer.get_or_init(|| reducer))
    }
}

/// Returns `logs` joined into one text without consuming them, or `None` if their total length
/// exceeds `MAX_PASTE_LENGTH`.
fn peek_paste(logs: &mut [Log<'_>]) -> Result<Option<String>> {
    let mut texts = Vec::new();
    let mut total_length = 0;
    for log in logs {
        let bytes = log.peek_bytes(MAX_BYTES_PER_CODE_UNIT * MAX_PASTE_LENGTH + 1)?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        total_length += text.encode_utf16().count();
        if total_length > MAX_PASTE_LENGTH {
            return Ok(None);
        }
        texts.push(text);
    }
    Ok(Some(texts.join("\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paste_limit_counts_utf16_code_units() {
        for character in ['a', 'é', '连', '😀'] {
            let max_count = MAX_PASTE_LENGTH / character.len_utf16();
            for (count, is_paste) in [(max_count, true), (max_count + 1, false)] {
                let text = character.to_string().repeat(count);
                let paste = peek_paste(&mut [Log::new("log", text.as_bytes()).unwrap()]).unwrap();
                assert!(
                    paste.as_ref() == is_paste.then_some(&text),
                    "{count} x {character}"
                );
            }
        }
    }
}
