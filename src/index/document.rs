//! The documents of the search index, and the keys under which each one is indexed.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use super::postings::PostingsBuilder;
use crate::{
    catalog::{Catalog, Resolved},
    model::{LocationContext, Message, MessagePart, Note, NoteKind, Record},
    text::get_file_name,
    words,
};

/// In bytes. The remainder of a longer message is indexed as a placeholder, and the engine
/// never reports such a match as confident.
const MAX_MESSAGE_LENGTH: usize = 8000;
/// In bytes. An identifier suffix of this length or more is not indexed.
const MAX_IDENTIFIER_LENGTH: usize = 80;

/// A page, or a message variant of a record.
pub struct IndexDocument<'a> {
    pub source: DocumentSource<'a>,
    /// The distinct words in the fixed text of the message or title, separated by spaces.
    pub words: String,
}

#[derive(Clone, Copy)]
pub enum DocumentSource<'a> {
    Record {
        record: &'a Resolved<Arc<Record>>,
        /// The index of `record` in the catalog.
        record_index: usize,
        message: &'a Message,
        /// False for the record's primary message.
        is_variant: bool,
    },
    Note(&'a Resolved<Note>),
    /// A removed page. It is indexed only by `id`, so that existing links to that id still resolve.
    Removed {
        id: &'a str,
        path: &'a String,
    },
}

/// The messages that replace the primary message of a record in the index, by record index.
pub type PatternExpansions = HashMap<usize, Vec<Message>>;

/// Expands each `messagePattern` that lists alternatives, so that no other value matches.
pub fn expand_patterns(catalog: &Catalog) -> PatternExpansions {
    let records = catalog.get_listed_records().iter().enumerate();
    records
        .filter_map(|(index, record)| {
            let pattern = record.message_pattern.as_ref()?;
            Some((index, record.error_message.expand_alternatives(pattern)?))
        })
        .collect()
}

/// Returns the documents for the listed records, listed notes and removed pages of `catalog`.
pub fn collect_documents<'a>(
    catalog: &'a Catalog,
    expansions: &'a PatternExpansions,
) -> Vec<IndexDocument<'a>> {
    let records = catalog
        .get_listed_records()
        .par_iter()
        .enumerate()
        .flat_map_iter(|(record_index, record)| {
            let primary = std::slice::from_ref(&record.error_message);
            let messages = expansions.get(&record_index).map_or(primary, Vec::as_slice);
            let messages = messages
                .iter()
                .chain(&record.other_messages)
                .chain(record.translated_messages.values())
                .enumerate();
            messages.map(move |(index, message)| DocumentSource::Record {
                record,
                record_index,
                message,
                is_variant: index > 0,
            })
        });
    let notes = catalog
        .notes
        .par_iter()
        .filter(|note| !note.is_unlisted)
        .map(DocumentSource::Note);
    let removed_pages: Vec<_> = catalog
        .iter_removed_pages()
        .map(|(id, path)| DocumentSource::Removed { id, path })
        .collect();
    records
        .chain(notes)
        .chain(removed_pages)
        .map(|source| IndexDocument {
            source,
            words: source.join_distinct_words(),
        })
        .collect()
}

impl IndexDocument<'_> {
    pub fn iter_words(&self) -> impl Iterator<Item = &str> {
        self.words.split_ascii_whitespace()
    }

    /// Adds the keys that are queried for pasted text.
    pub fn add_message_keys(&self, builder: &mut PostingsBuilder) {
        builder.add_words(&self.words);
        let DocumentSource::Record {
            record, is_variant, ..
        } = self.source
        else {
            return;
        };
        builder.add_names(
            "/",
            record.iter_locations().map(|(path, _)| get_file_name(path)),
        );
        if let (false, Some(code)) = (is_variant, &record.error_code) {
            builder.add_names("=", [code]);
            // Among the records that share a code, this key ranks the one that defines it first.
            if record.error_type.as_deref() == Some("error_code") {
                builder.add_names("=", [format!("{code}=")]);
            }
        }
    }

    /// Adds the keys that are queried only for keywords and filters.
    pub fn add_text_keys(&self, builder: &mut PostingsBuilder) {
        match self.source {
            DocumentSource::Record {
                message,
                is_variant: true,
                ..
            } => add_message_text_keys(message, builder),
            DocumentSource::Record { record, .. } => {
                add_record_keys(record, builder);
                if !record.error_message.text().is_ascii() {
                    self.add_slug_keys(&record.path, builder);
                }
            }
            DocumentSource::Note(note) => add_note_keys(note, builder),
            DocumentSource::Removed { id, .. } => builder.add_names("#", [id]),
        }
    }

    /// Adds the words of the file name in `page_path` that the message lacks, with the prefix `%`.
    /// They let the engine find a page from a mistyped URL when the slug is a transliteration.
    fn add_slug_keys(&self, page_path: &str, builder: &mut PostingsBuilder) {
        let slug = get_file_name(page_path).split(['~', '.']).take(1);
        let slug_words = slug
            .flat_map(|slug| slug.split('-'))
            .filter(|slug_word| !self.iter_words().any(|word| word == *slug_word));
        builder.add_names("%", slug_words);
    }
}

impl<'a> DocumentSource<'a> {
    fn join_distinct_words(self) -> String {
        let mut distinct_words = String::new();
        for fixed_text in self.split_title().into_iter().step_by(2) {
            words::visit_words(fixed_text, |word| {
                if !distinct_words
                    .split_ascii_whitespace()
                    .any(|existing| existing == word)
                {
                    distinct_words.extend([word, " "]);
                }
            });
        }
        distinct_words
    }

    /// Splits the message or title into alternating fixed text and placeholders.
    pub fn split_title(self) -> Vec<&'a str> {
        match self {
            Self::Record { message, .. } => split_message(message),
            Self::Note(note) => {
                vec![&note.title[..note.title.floor_char_boundary(MAX_MESSAGE_LENGTH)]]
            }
            Self::Removed { .. } => vec![""],
        }
    }
}

fn split_message(message: &Message) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut remaining_bytes = MAX_MESSAGE_LENGTH;
    for part in message.iter_parts() {
        match part {
            MessagePart::Fixed(text) if text.len() > remaining_bytes => {
                parts.extend([&text[..text.floor_char_boundary(remaining_bytes)], "…", ""]);
                break;
            }
            MessagePart::Fixed(text) | MessagePart::Placeholder(text) => {
                parts.push(text);
                remaining_bytes = remaining_bytes.saturating_sub(text.len());
            }
        }
    }
    parts
}

/// Returns the `kind` under which `note` is indexed.
pub fn get_note_kind(note: &Note) -> &'static str {
    if note.kind == NoteKind::Guide {
        "guide"
    } else {
        "note"
    }
}

fn add_record_keys(record: &Record, builder: &mut PostingsBuilder) {
    add_message_text_keys(&record.error_message, builder);
    for name in record
        .error_class
        .as_deref()
        .into_iter()
        .chain(record.get_file_name())
    {
        add_identifier_keys(name, builder);
    }
    let http_status = record.http_status.map(|status| status.to_string());
    let metadata = [
        record.background_tag.as_deref(),
        record.error_code.as_deref(),
        http_status.as_deref(),
        Some(&record.repo),
    ];
    let tags = record.tags.iter().map(String::as_str);
    for text in tags
        .chain(metadata.into_iter().flatten())
        .chain(record.iter_prose())
    {
        builder.add_words(text);
    }
    for context in record.iter_contexts() {
        add_context_keys(context, builder);
    }
    builder.add_names("#", record.aliases.iter().chain([&record.id]));
    builder.add_names("@repo:", [&record.repo]);
    builder.add_names("@tag:", &record.tags);
    builder.add_names("@severity:", &record.severity);
    builder.add_names("@class:", &record.error_class);
    builder.add_names("@kind:", ["error"]);
}

/// Conditions are not indexed, because their variable names would match unrelated keywords.
fn add_context_keys(context: &LocationContext, builder: &mut PostingsBuilder) {
    for setting in &context.settings {
        add_identifier_keys(&setting.name, builder);
    }
    let hints = context.hints.iter().map(|hint| &hint.text);
    for text in hints.chain(&context.comment).chain(&context.throws_comment) {
        builder.add_words(text);
    }
}

fn add_message_text_keys(message: &Message, builder: &mut PostingsBuilder) {
    add_identifier_keys(message.text(), builder);
    builder.add_names(
        "!",
        message.text().matches(|c: char| c.is_ascii_punctuation()),
    );
}

fn add_note_keys(note: &Note, builder: &mut PostingsBuilder) {
    let id = note.derive_id();
    for text in note
        .iter_texts()
        .chain(note.tags.iter().map(String::as_str))
        .chain([&*id])
    {
        add_identifier_keys(text, builder);
    }
    builder.add_names("#", note.aliases.iter().chain([&id]));
    builder.add_names("@repo:", note.get_collection());
    builder.add_names("@tag:", &note.tags);
    builder.add_names("@kind:", [get_note_kind(note)]);
}

/// Adds the words of `text`, and each suffix that starts at a camel case boundary: `readLockFile`
/// also adds `lockfile` and `file`. A prefix search then matches any part of an identifier.
fn add_identifier_keys(text: &str, builder: &mut PostingsBuilder) {
    builder.add_words(text);
    let bytes = text.as_bytes();
    for start in (1..bytes.len()).filter(|&offset| is_camel_case_boundary(bytes, offset)) {
        let length = bytes[start..]
            .iter()
            .take(MAX_IDENTIFIER_LENGTH)
            .take_while(|byte| byte.is_ascii_alphabetic())
            .count();
        if length < MAX_IDENTIFIER_LENGTH {
            builder.add_names("", [&text[start..start + length]]);
        }
    }
}

/// Returns `true` at the `F` of `lockFile` and of `XMLFile`. `offset` must be at least 1.
fn is_camel_case_boundary(bytes: &[u8], offset: usize) -> bool {
    let previous = bytes[offset - 1];
    bytes[offset].is_ascii_uppercase()
        && previous.is_ascii_alphabetic()
        && (previous.is_ascii_lowercase()
            || bytes.get(offset + 1).is_some_and(u8::is_ascii_lowercase))
}
