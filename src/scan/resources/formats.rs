//! Parses a resource file into its keys and texts.

use std::{borrow::Cow, sync::LazyLock};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use java_properties::{LineContent, PropertiesIter};
use regex::Regex;
use serde_json::Value;

use crate::scan::languages::SourceLanguage;

/// The fields that contain the text of a JSON entry that is an object.
const TEXT_FIELDS: &[&str] = &["message", "defaultMessage", "translation", "other"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResourceFormat {
    /// A Java resource bundle.
    Properties,
    /// .NET resources.
    Resx,
    Json,
    /// A gettext catalog. Its keys are usually the untranslated texts.
    Po,
}

pub type ResourceEntries = Vec<(String, String)>;

impl ResourceFormat {
    pub fn from_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "properties" => Self::Properties,
            "resx" => Self::Resx,
            "json" => Self::Json,
            "po" => Self::Po,
            _ => return None,
        })
    }

    pub fn is_used_by(self, language: &SourceLanguage) -> bool {
        match self {
            Self::Properties => language.family == "Java",
            Self::Resx => language.family == "C#",
            Self::Json | Self::Po => true,
        }
    }

    /// Returns the entries of `bytes` that have a text, or a description of the syntax error.
    pub fn parse_entries(self, bytes: &[u8]) -> Result<ResourceEntries, String> {
        let text = decode_text(bytes);
        let mut entries = match self {
            Self::Properties => parse_properties(&text),
            Self::Resx => parse_resx(&text).map_err(|error| error.to_string())?,
            Self::Json => parse_json(&text).map_err(|error| error.to_string())?,
            Self::Po => parse_po(&text).map_err(|error| error.to_string())?,
        };
        entries.retain(|(_, text)| !text.trim().is_empty());
        Ok(entries)
    }
}

/// Decodes `bytes` as UTF-8, or else in the `charset=` of a `.po` header, or else as Latin-1, which
/// was the encoding of resource bundles before Java 9.
fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let declared_encoding = memchr::memmem::find(bytes, b"charset=").and_then(|offset| {
        let label = &bytes[offset + "charset=".len()..];
        Encoding::for_label(label.split(|byte| b"\\\"".contains(byte)).next()?)
    });
    declared_encoding.unwrap_or(WINDOWS_1252).decode(bytes).0
}

/// Skips an entry with an escape sequence that is not a character, such as half of a surrogate pair.
fn parse_properties(text: &str) -> ResourceEntries {
    let lines = PropertiesIter::new_with_encoding(text.as_bytes(), UTF_8).flatten();
    let entries = lines.filter_map(|line| match line.consume_content() {
        LineContent::KVPair(key, value) => Some((key, value)),
        LineContent::Comment(_) => None,
    });
    entries.collect()
}

fn parse_resx(text: &str) -> Result<ResourceEntries, roxmltree::Error> {
    let document = roxmltree::Document::parse(text)?;
    let strings = document.root_element().children().filter(|node| {
        node.has_tag_name("data") && !node.has_attribute("type") && !node.has_attribute("mimetype")
    });
    let entries = strings.filter_map(|node| {
        let value = node.children().find(|child| child.has_tag_name("value"))?;
        Some((node.attribute("name")?.to_owned(), value.text()?.to_owned()))
    });
    Ok(entries.collect())
}

fn parse_json(text: &str) -> serde_json::Result<ResourceEntries> {
    let mut entries = Vec::new();
    collect_json_entries("", &serde_json::from_str(text)?, &mut entries);
    Ok(entries)
}

/// Adds the texts in `value` to `entries`. The keys of nested objects are joined with dots, and the
/// key of an array item is its `id`.
fn collect_json_entries(key: &str, value: &Value, entries: &mut ResourceEntries) {
    match value {
        Value::String(text) => entries.push((key.to_owned(), text.clone())),
        Value::Object(fields) => {
            let text = TEXT_FIELDS.iter().find_map(|name| value[name].as_str());
            entries.extend(text.map(|text| (key.to_owned(), text.to_owned())));
            let separator = if key.is_empty() { "" } else { "." };
            for (name, field) in fields {
                collect_json_entries(&format!("{key}{separator}{name}"), field, entries);
            }
        }
        Value::Array(items) => {
            for item in items {
                if let Some(id) = item["id"].as_str() {
                    collect_json_entries(id, item, entries);
                }
            }
        }
        _ => {}
    }
}

/// Skips fuzzy and obsolete entries, as gettext does.
fn parse_po(text: &str) -> Result<ResourceEntries, ferrocat_po::ParseError> {
    // The preprocessor step gives a macro such as `PRIu64` the same value.
    static CONVERSION_MACRO: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("<PRI[A-Za-z0-9]+>").expect("the pattern is a valid regular expression")
    });
    let mut entries = Vec::new();
    for item in ferrocat_po::parse_po(&CONVERSION_MACRO.replace_all(text, "d"))?.items {
        if item.obsolete || item.flags.iter().any(|flag| flag == "fuzzy") {
            continue;
        }
        let singular = item.msgstr.first().unwrap_or_default();
        let plural = item.msgstr.get(1).unwrap_or(singular);
        entries.extend(item.msgid_plural.map(|key| (key, plural.to_owned())));
        entries.push((item.msgid, singular.to_owned()));
    }
    Ok(entries)
}
