//! Links one record to the manual, without the cost of parsing and indexing every page.

use std::sync::Arc;

use super::{ManualLink, ManualLinks, index::REQUIRED_WORD_COUNT, list_setting_names, quotes};
use crate::{
    catalog::Resolved,
    model::{ManualPage, Record},
    words,
};

/// Recognises the source text of the pages that can be linked to some records.
pub struct ManualPageFilter {
    /// The codes and the settings.
    names: Vec<String>,
    /// The leading words of each message, longest first.
    messages: Vec<Vec<String>>,
}

impl ManualPageFilter {
    pub fn new(records: &[&Record]) -> Self {
        let (mut names, mut messages) = (Vec::new(), Vec::new());
        for record in records {
            names.extend(record.error_code.as_deref().map(str::to_owned));
            names.extend(list_setting_names(record).into_iter().map(str::to_owned));
            for message in record.iter_messages() {
                let text = words::join_words(message.iter_fixed_parts());
                let leading_words = text.split(' ').take(REQUIRED_WORD_COUNT);
                let mut words = Vec::from_iter(leading_words.map(str::to_owned));
                words.sort_by_key(|word| std::cmp::Reverse(word.len()));
                messages.push(words);
            }
        }
        Self { names, messages }
    }

    pub fn is_match(&self, text: &str) -> bool {
        // Markup can escape the punctuation in a name.
        let text = text.replace('\\', "");
        self.names.iter().any(|name| text.contains(name)) || {
            let folded_text = words::fold_text(&text);
            let mut messages = self.messages.iter();
            messages.any(|words| words.iter().all(|word| folded_text.contains(word)))
        }
    }
}

/// Returns the links that the page of the record at `record_index` has.
pub fn find_manual_links(
    records: &[Resolved<Arc<Record>>],
    record_index: usize,
    pages: &[ManualPage],
) -> Vec<ManualLink> {
    if pages.is_empty() {
        return Vec::new();
    }
    // A quote of a longer message that contains this one belongs to that message.
    let record = &*records[record_index].item;
    let message = quotes::format_words(&record.error_message);
    let longer_records = records.iter().map(|other| &*other.item).filter(|other| {
        let other_message = quotes::format_words(&other.error_message);
        other_message.len() > message.len() && other_message.contains(&message)
    });
    let linked_records = Vec::from_iter([record].into_iter().chain(longer_records));
    let ManualLinks(mut links) = ManualLinks::from_subset(&linked_records, records, pages);
    links.remove(&0).unwrap_or_default()
}
