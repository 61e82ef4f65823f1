//! Validates the fields of a document, and converts them to records, explanations and articles.

mod explanation;
mod export;
mod fields;
mod record;
mod time;

#[cfg(feature = "scan")]
pub use self::record::apply_fields;
pub use self::{
    explanation::{Explanation, apply_explanations, pair_explanations},
    export::{read_article, read_repo_info},
    fields::FieldReader,
    record::read_record,
    time::parse_iso_timestamp,
};
use super::{document::DocumentBody, source::InputFile};
use crate::{
    fingerprint::Unhashed,
    markup,
    model::{LocalLink, Markdown},
};

/// The context that all documents of one file share.
pub struct FileContext<'s> {
    pub source: &'s InputFile,
    pub default_repo: Option<&'s str>,
}

/// Converts `body` to standard Markdown, and appends its links to local files to `links`. Returns
/// `None` if `body` is blank.
pub fn build_markdown(body: &DocumentBody, links: &mut Vec<LocalLink>) -> Option<Markdown> {
    let text = markup::normalize_markdown(&body.text);
    links.extend(markup::find_relative_links(&text, &body.start));
    let text = text.trim_end().trim_start_matches('\n');
    (!text.is_empty()).then(|| Markdown {
        text: text.into(),
        file: Unhashed(body.start.file.clone()),
    })
}
