//! Removes credentials from the records of an earlier scan, before they are merged with the
//! current records. Otherwise they would persist in `otherMessages`, slugs and removed records.

use std::{borrow::Cow, collections::BTreeMap, sync::LazyLock};

use foldhash::HashSet;
use rayon::prelude::*;

use super::{
    expr::{Expr, is_phrase},
    message,
    source_file::SourceFile,
    store::{ScanStore, StoredRecord},
};
use crate::{matching::revoked_slug, model::Message, paths, secrets};

/// The number of id digits that make a slug unique.
const SLUG_SUFFIX_LENGTH: usize = 6;

/// The name of each constant or variable that may contain a credential, by its text.
type SecretConstants<'a> = BTreeMap<&'a str, &'a str>;

/// Returns `store` without credentials, and the ids of the records that changed. Ids do not change.
/// A slug changes only if it may contain a part of a credential. The constants of `files` are
/// redacted too, because an earlier extractor may have inserted them into messages.
pub fn redact_store<'s>(
    store: &'s ScanStore,
    current_records: &[StoredRecord],
    files: &[SourceFile],
) -> (Cow<'s, ScanStore>, Vec<String>) {
    let constants = LazyLock::new(|| find_secret_constants(files));
    let current_messages: HashSet<&str> = current_records
        .iter()
        .map(|record| &*record.error_message)
        .collect();
    let redact_former_message = |text: &str| match current_messages.contains(text) {
        true => text.to_owned(),
        false => redact_message(text, &constants),
    };
    let indexes: Vec<usize> = (0..store.records.len())
        .into_par_iter()
        .filter(|&index| contains_secret(&store.records[index], redact_former_message))
        .collect();
    if indexes.is_empty() {
        return (Cow::Borrowed(store), Vec::new());
    }
    let mut store = store.clone();
    let mut slugs = store
        .records
        .iter()
        .map(|record| record.slug.clone())
        .collect();
    let redacted_ids = indexes.into_iter().map(|index| {
        let record = &mut store.records[index];
        redact_record(record, redact_former_message, &mut slugs);
        record.id.clone()
    });
    let redacted_ids = redacted_ids.collect();
    (Cow::Owned(store), redacted_ids)
}

/// `other_messages` includes the messages of the record's history, so these need no check.
fn contains_secret(record: &StoredRecord, redact_text: impl Fn(&str) -> String) -> bool {
    record
        .iter_messages()
        .any(|text| redact_text(text) != *text)
        || record
            .error_code
            .as_deref()
            .is_some_and(secrets::contains_secret)
        || (record.source_code.as_deref())
            .is_some_and(|source| secrets::redact_source(source) != source)
}

/// `slugs` are those that are in use.
fn redact_record(
    record: &mut StoredRecord,
    redact_text: impl Fn(&str) -> String,
    slugs: &mut HashSet<String>,
) {
    record
        .error_code
        .take_if(|code| secrets::contains_secret(code));
    if let Some(source) = &mut record.source_code {
        *source = secrets::redact_source(source).into_owned();
    }
    let mut has_secret_slug = false;
    for text in record.iter_messages_mut() {
        let redacted = redact_text(text);
        has_secret_slug |= derive_slug(&redacted) != derive_slug(text);
        *text = redacted;
    }
    if has_secret_slug {
        let digest = revoked_slug::hash_slug(&record.slug);
        record
            .extra_fields
            .insert(revoked_slug::FIELD_NAME.to_owned(), digest.into());
        record.slug = derive_slug(&record.error_message);
        while !slugs.insert(record.slug.clone()) {
            record.slug.push('-');
            record
                .slug
                .extend(record.id.chars().take(SLUG_SUFFIX_LENGTH));
        }
    }
}

fn find_secret_constants(files: &[SourceFile]) -> SecretConstants<'_> {
    let mut constants = SecretConstants::new();
    for contents in files.iter().map(|file| &file.contents) {
        for constant in &contents.definitions.constants {
            collect_secret_constants(&constant.name, &constant.value, &mut constants);
        }
        for argument in contents.sites.iter().flat_map(|site| &site.arguments) {
            collect_secret_constants("", argument, &mut constants);
        }
    }
    constants
}

/// Adds the credentials in `expr` to `constants`. `name` is the name of `expr`, or empty.
fn collect_secret_constants<'a>(
    name: &'a str,
    expr: &'a Expr,
    constants: &mut SecretConstants<'a>,
) {
    match expr {
        Expr::Text(text) if !name.is_empty() && is_phrase(text) => {
            if secrets::is_credential_constant(name, text)
                || secrets::contains_secret(text)
                || !secrets::is_prose(text)
            {
                constants.insert(text, name);
            }
        }
        Expr::Variable { name, value } => collect_secret_constants(name, value, constants),
        _ => {
            for child in expr.get_children() {
                collect_secret_constants("", child, constants);
            }
        }
    }
}

/// Returns the message that the current version extracts from the source that produced `text`.
fn redact_message(text: &str, constants: &SecretConstants<'_>) -> String {
    let mut text = text.to_owned();
    for (value, name) in constants {
        let value = Message::escape_literal(value.trim());
        // A constant that is an entire message is redacted in part, below.
        if text != value {
            text = text.replace(&*value, &format!("{{{name}}}"));
        }
    }
    message::redact_stored_message(text)
}

fn derive_slug(message: &str) -> String {
    paths::slugify_text(
        &Message::new(message.to_owned())
            .iter_fixed_parts()
            .collect::<Vec<_>>()
            .join(" "),
    )
}
