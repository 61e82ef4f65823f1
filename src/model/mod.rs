//! The data model: the content of the inputs, independent of output paths and rendering.

mod context;
mod digest;
pub mod directive;
mod export;
mod facts;
mod history;
mod link;
mod manual;
mod message;
mod names;
mod note;
mod pattern;
mod placeholder;
mod record;
mod report;
mod version;

use std::sync::Arc;

use rayon::prelude::*;

pub use context::*;
pub use digest::ContextDigest;
#[cfg(feature = "scan")]
pub use digest::FunctionDigest;
pub use export::{Article, ArticleCause, RepoInfo};
pub use history::{ReleaseHistory, ReleaseRange, ReleasedMessage};
pub use link::{Attachment, LocalLink, Markdown};
pub use manual::{
    ManualBlock, ManualBlockKind, ManualPage, ManualSection, find_compound_setting_names,
    is_compound_setting_name,
};
pub use message::{Message, MessagePart};
pub use names::RecordNameIndex;
pub use note::{Note, NoteBody, NoteKind, NoteSection, Release};
pub use record::{Record, SourceLocation};
pub use report::{IssueReport, IssueResolution, IssueState};
pub use version::Version;

/// All content from the inputs, in unspecified order.
#[derive(Default, Clone)]
pub struct SiteContent {
    /// Records are large and are sorted several times, so they are stored behind pointers. A
    /// preview shares them between loads, and a stage clones a record only to modify it.
    pub records: Vec<Arc<Record>>,
    pub notes: Vec<Note>,
    pub repos: Vec<RepoInfo>,
    pub articles: Vec<Article>,
    pub reports: Vec<IssueReport>,
    /// The introduction on the home page.
    pub intro: Option<Markdown>,
    pub links: Vec<LocalLink>,
    pub attachments: Vec<Attachment>,
    pub manual_pages: Vec<ManualPage>,
}

impl SiteContent {
    pub fn append(&mut self, other: Self) {
        self.records.extend(other.records);
        self.notes.extend(other.notes);
        self.repos.extend(other.repos);
        self.articles.extend(other.articles);
        self.reports.extend(other.reports);
        self.links.extend(other.links);
    }
}

/// Applies `transform` to each of `items` in parallel, and returns the results in the order of
/// `items`. Items are visited in the address order of their records, which improves hardware
/// prefetching when `transform` reads most of a record.
pub fn map_records<'a, Item: Sync, Output: Send>(
    items: &'a [Item],
    get_record: fn(&Item) -> &Record,
    transform: impl Fn(&'a Item) -> Output + Sync,
) -> Vec<Output> {
    let mut outputs: Vec<Option<Output>> = items.par_iter().map(|_| None).collect();
    let mut jobs: Vec<_> = items.iter().zip(&mut outputs).collect();
    jobs.par_sort_by_cached_key(|(item, _)| std::ptr::from_ref(get_record(item)).addr());
    jobs.into_par_iter()
        .for_each(|(item, output)| *output = Some(transform(item)));
    outputs
        .into_iter()
        .map(|output| output.expect("every output is assigned by the parallel loop"))
        .collect()
}

/// Returns the form in which tags, families, repositories and codes are compared: trimmed, lower
/// case and NFC.
pub fn normalize_name(name: &str) -> std::borrow::Cow<'_, str> {
    use unicode_normalization::UnicodeNormalization;
    let name = name.trim();
    if name
        .bytes()
        .all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase())
    {
        return name.into();
    }
    name.to_lowercase().nfc().collect::<String>().into()
}

/// Returns `owner/name` from `text`, which is either that or a GitHub URL in the repository.
pub fn parse_repo_name(text: &str) -> String {
    let github_path = text
        .split_once("github.com")
        .and_then(|(_, path)| path.strip_prefix(['/', ':']));
    let name = github_path.map_or_else(
        || text.to_owned(),
        |path| path.split('/').take(2).collect::<Vec<_>>().join("/"),
    );
    name.trim()
        .trim_matches('/')
        .trim_end_matches(".git")
        .to_owned()
}

/// Formats the date of `time` in UTC as `YYYY-MM-DD`.
pub fn format_date(time: jiff::Timestamp) -> String {
    jiff::tz::Offset::UTC.to_datetime(time).date().to_string()
}
