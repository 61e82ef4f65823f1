//! The variable `record.history`: the scanned releases that have an error.

use serde::Serialize;

use super::{PageContext, html::LazyHtml, source::LocationView};
use crate::model::{Message, Record, ReleaseHistory, ReleaseRange, ReleasedMessage};

#[derive(Serialize, Hash)]
pub struct HistoryView<'a> {
    /// The localized list of the releases that have the error, such as `1.0–1.4, 2.0`.
    releases: String,
    /// The list of the releases in which the scan could not see the error's source.
    unseen: Option<String>,
    /// The release that removed the error, unless a later one has it again.
    removed_in: Option<&'a str>,
    /// Newest first.
    messages: Vec<ReleasedMessageView<'a>>,
    /// Those of the record's other messages that are not in `messages`.
    other_messages: Vec<LazyHtml<'a>>,
}

#[derive(Serialize, Hash)]
struct ReleasedMessageView<'a> {
    /// `None` if this is the only variant, and the record's own message.
    message: Option<LazyHtml<'a>>,
    releases: String,
    last_release: Option<&'a str>,
    /// The location in `last_release`.
    source: LocationView<'a>,
}

impl<'a> PageContext<'a> {
    /// Returns `None` unless a scanned release has the error of `record`.
    pub(super) fn build_history_view(&self, record: &'a Record) -> Option<Box<HistoryView<'a>>> {
        let history = record.release_history.as_deref()?;
        history.get_last_release()?;
        let removed_in = history.find_final_removal();
        let mut releases = self.list_range_names(&history.releases);
        if removed_in.is_some() && record.until.is_none() {
            releases.push(self.labels.get_label("unreleased_source").to_owned());
        }
        let messages = history.messages.iter().rev();
        let is_released = |message: &&Message| {
            let mut texts = history.messages.iter().map(|item| item.message.as_deref());
            texts.any(|text| text == Some(message.text()))
        };
        let other_messages = record
            .other_messages
            .iter()
            .filter(|text| !is_released(text));
        Some(Box::new(HistoryView {
            releases: self.join_range_names(&releases),
            unseen: (!history.unseen.is_empty()).then(|| self.format_ranges(&history.unseen)),
            removed_in,
            messages: messages
                .map(|released| self.build_released_message(record, history, released))
                .collect(),
            other_messages: other_messages.map(LazyHtml::from_message).collect(),
        }))
    }

    fn build_released_message(
        &self,
        record: &'a Record,
        history: &ReleaseHistory,
        released: &'a ReleasedMessage,
    ) -> ReleasedMessageView<'a> {
        let message = match &released.message {
            Some(text) => Some(LazyHtml::MessageSource(text)),
            None if history.messages.len() > 1 => {
                Some(LazyHtml::from_message(&record.error_message))
            }
            None => None,
        };
        let (path, line) = (&*released.file_path, released.line_number);
        ReleasedMessageView {
            message,
            releases: self.format_ranges(&released.releases),
            last_release: released
                .releases
                .last()
                .map(|ReleaseRange(_, last)| &**last),
            source: self.build_location_at_commit(record, path, line, released.commit.as_deref()),
        }
    }

    fn format_ranges(&self, ranges: &[ReleaseRange]) -> String {
        self.join_range_names(&self.list_range_names(ranges))
    }

    fn list_range_names(&self, ranges: &[ReleaseRange]) -> Vec<String> {
        let names = ranges
            .iter()
            .map(|ReleaseRange(first, last)| match first == last {
                true => first.clone(),
                false => {
                    (self.labels).format_label("release_range", &[("first", first), ("last", last)])
                }
            });
        names.collect()
    }

    fn join_range_names(&self, names: &[String]) -> String {
        names.join(self.labels.get_label("list_separator"))
    }
}
