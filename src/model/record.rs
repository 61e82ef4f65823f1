//! The error record. Its field comments are the descriptions in the JSON Schema.
//!
//! Records account for most of a build's memory, so strings and lists are boxed and have no spare
//! capacity.

use std::{path::Path, sync::Arc};

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{LocationContext, Markdown, Message, ReleaseHistory};
use crate::{diagnostic::Location, fingerprint::Unhashed, text::get_file_name};

/// An error that a program can report, with its causes and solutions.
#[derive(Debug, Clone, Default, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// A permanent identifier. Derived from the repository, code, message and file if absent.
    #[schemars(with = "Option<String>")]
    pub id: String,
    /// The repository, as `owner/name` or a name without an owner. Required unless faultbook.toml
    /// sets a default.
    #[schemars(with = "Option<String>")]
    pub repo: String,
    /// The last segment of the page's URL. Derived from the message if absent.
    #[schemars(with = "Option<String>")]
    pub slug: Box<str>,
    /// Former ids, slugs or paths that redirect to this page.
    #[schemars(with = "Option<Vec<String>>")]
    pub aliases: Vec<String>,
    /// The code that the program prints, such as `E0308`. It does not have to be unique.
    pub error_code: Option<Box<str>>,
    /// The literal message, with placeholders such as `%s` or `{name}` for the parts that vary.
    #[schemars(with = "String")]
    pub error_message: Message,
    /// Additional or former variants of the message. Search matches each in the same way as
    /// `errorMessage`.
    #[schemars(with = "Option<Vec<String>>")]
    pub other_messages: Vec<Message>,
    /// The message in other languages, by language tag. Search matches each in the same way as
    /// `errorMessage`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub translated_messages: BTreeMap<String, Message>,
    /// A regular expression whose groups mark additional variable parts of the message.
    pub message_pattern: Option<Box<str>>,
    /// The mechanism by which the program reports the error.
    #[schemars(extend("examples" = Record::ERROR_TYPES))]
    pub error_type: Option<Box<str>>,
    /// The exception class or error type.
    pub error_class: Option<Box<str>>,
    /// The HTTP status code of the error.
    pub http_status: Option<u32>,
    /// The severity level of the error.
    #[schemars(extend("examples" = Record::SEVERITIES))]
    pub severity: Option<Box<str>>,
    /// The source file that raises the error, relative to the repository.
    pub file_path: Option<Box<str>>,
    /// The number of the line that raises the error.
    pub line_number: Option<u32>,
    /// All source locations that raise the error.
    #[schemars(with = "Option<Vec<SourceLocation>>")]
    pub locations: Box<[SourceLocation]>,
    /// The first version that has the error.
    pub since: Option<Box<str>>,
    /// The last version that has the error. The page remains published and shows this version.
    pub until: Option<Box<str>>,
    /// If true, the source has the error, but no scanned release has it yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(with = "Option<bool>")]
    pub unreleased: bool,
    /// The releases that have the error. `scan` sets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_history: Option<Box<ReleaseHistory>>,
    /// The id of the record that may have replaced this one. The two pages link to each other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub possible_successor: Option<Box<str>>,
    /// The ids of the records that this error wraps. Their pages link to each other.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schemars(with = "Option<Vec<String>>")]
    pub causes: Box<[Box<str>]>,
    /// The documentation comment of the error class, as plain text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_comment: Option<Box<str>>,
    /// A source excerpt that contains the line that raises the error.
    pub source_code: Option<Box<str>>,
    /// The line number of the first line of `sourceCode`.
    pub source_code_start: Option<u32>,
    /// The line number of the last line of `sourceCode`.
    pub source_code_end: Option<u32>,
    /// A permanent URL of the source.
    pub github_url: Option<Box<str>>,
    /// A description of what the error means.
    pub documentation: Option<Box<str>>,
    /// A full explanation in Markdown. In a Markdown file, this is the text after the front matter.
    #[schemars(with = "Option<String>")]
    pub markdown: Option<Box<Markdown>>,
    /// The conditions that trigger the error.
    pub trigger_scenarios: Option<Box<str>>,
    /// The situations in which the error commonly occurs.
    pub common_situations: Option<Box<str>>,
    /// Solutions for the error, in order of preference.
    #[schemars(with = "Option<Vec<String>>")]
    pub solutions: Box<[Box<str>]>,
    /// Example code for the fix. The comment lines `before` and `after` split it into two blocks.
    pub example_fix: Option<Box<str>>,
    /// The recommended way for calling code to handle the error.
    #[schemars(extend("examples" = Record::STRATEGIES))]
    pub handling_strategy: Option<Box<str>>,
    /// Code that checks for the condition in advance.
    pub validation_code: Option<Box<str>>,
    /// Code that narrows a type so that the error cannot occur.
    pub type_guard: Option<Box<str>>,
    /// Code that catches the error.
    pub try_catch_pattern: Option<Box<str>>,
    /// Practices that prevent the error.
    #[schemars(with = "Option<Vec<String>>")]
    pub prevention_tips: Box<[Box<str>]>,
    /// Topic tags. Each tag has an index page.
    #[schemars(with = "Option<Vec<String>>")]
    pub tags: Box<[String]>,
    /// The error family, which groups the same kind of failure across repositories.
    pub background_tag: Option<Box<str>>,
    /// The commit that the record describes.
    pub analyzed_sha: Option<Box<str>>,
    /// The date or timestamp at which the record was created.
    #[schemars(with = "Option<String>")]
    pub analyzed_at: Option<Timestamp>,
    /// The date or timestamp of the last content change. If two records have the same id, the later
    /// one is published.
    #[schemars(with = "Option<String>")]
    pub content_changed_at: Option<Timestamp>,
    /// The model that drafted the explanation. The page states that a model drafted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generated_by: Option<Box<str>>,
    /// The version of the record format.
    pub schema_version: Option<u32>,
    /// If true, the page is published, but no list, feed, export or search index refers to it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(with = "Option<bool>")]
    pub unlisted: bool,

    /// The dataset version from the record's envelope or from the export manifest.
    #[serde(skip)]
    pub dataset_version: Option<Box<str>>,
    /// Unknown fields. Custom templates can read them, but the built-in theme does not publish
    /// them.
    #[serde(skip)]
    pub extra: Map<String, Value>,
    /// The files whose `explains` field selects this record.
    #[serde(skip)]
    pub explained_in: Unhashed<Vec<Arc<Path>>>,
    /// The file of the draft that was applied to this record. Only `serve` applies drafts.
    #[serde(skip)]
    pub draft_file: Option<Box<str>>,
    /// The path of the file relative to its input, without the extension.
    #[serde(skip)]
    pub source: Unhashed<Arc<str>>,
    #[serde(skip)]
    pub origin: Location,
}

/// A source location that raises an error.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Place")]
pub struct SourceLocation {
    /// The source file, relative to the repository.
    pub file_path: String,
    /// The line number in that file.
    pub line_number: Option<u32>,
    /// What the source states about this location. `scan --context` sets it.
    #[serde(flatten)]
    pub context: Option<Box<LocationContext>>,
}

impl Record {
    pub const SEVERITIES: &[&str] = &["critical", "error", "warning", "info"];
    pub const ERROR_TYPES: &[&str] = &[
        "exception",
        "error_code",
        "console",
        "http",
        "validation",
        "panic",
    ];
    pub const STRATEGIES: &[&str] = &["try-catch", "type-guard", "validation", "retry", "fallback"];

    /// Returns `content_changed_at`, or otherwise `analyzed_at`.
    pub fn get_update_time(&self) -> Option<Timestamp> {
        self.content_changed_at.or(self.analyzed_at)
    }

    /// Iterates over `error_message` and then `other_messages`.
    pub fn iter_messages(&self) -> impl Iterator<Item = &Message> {
        [&self.error_message]
            .into_iter()
            .chain(&self.other_messages)
    }

    /// Iterates over the file and line of each source location, starting with `file_path`. An item
    /// of `locations` that repeats it is skipped.
    pub fn iter_locations(&self) -> impl Iterator<Item = (&str, Option<u32>)> {
        let primary = self
            .file_path
            .as_deref()
            .map(|path| (path, self.line_number));
        let others = self
            .locations
            .iter()
            .map(|location| (location.file_path.as_str(), location.line_number));
        primary
            .into_iter()
            .chain(others.filter(move |&location| Some(location) != primary))
    }

    /// Returns true if the record has any prose field or an example fix.
    pub fn is_explained(&self) -> bool {
        self.iter_prose().next().is_some() || self.example_fix.is_some()
    }

    /// Returns the last component of `file_path`.
    pub fn get_file_name(&self) -> Option<&str> {
        self.file_path.as_deref().map(get_file_name)
    }

    /// Iterates over the prose fields and the Markdown body.
    pub fn iter_prose(&self) -> impl Iterator<Item = &str> {
        self.iter_prose_fields()
            .chain(self.markdown.as_ref().map(|markdown| &*markdown.text))
    }

    /// Iterates over the prose fields, excluding the Markdown body.
    pub fn iter_prose_fields(&self) -> impl Iterator<Item = &str> {
        let paragraphs = [
            &self.documentation,
            &self.trigger_scenarios,
            &self.common_situations,
        ];
        paragraphs
            .into_iter()
            .flatten()
            .chain(&self.solutions)
            .chain(&self.prevention_tips)
            .map(AsRef::as_ref)
    }

    /// Generates the JSON Schema for a file of records.
    pub fn generate_file_schema() -> Value {
        /// A record with the version of its dataset.
        #[derive(JsonSchema)]
        #[serde(rename_all = "camelCase")]
        #[expect(dead_code, reason = "only its schema is used")]
        struct Envelope {
            record: Record,
            dataset_version: Option<String>,
        }

        #[derive(JsonSchema)]
        #[serde(untagged)]
        #[expect(dead_code, reason = "only its schema is used")]
        enum Item {
            Bare(Record),
            Wrapped(Envelope),
        }

        /// One error record, or an array of them.
        #[derive(JsonSchema)]
        #[serde(untagged, rename = "faultbook records")]
        #[expect(dead_code, reason = "only its schema is used")]
        enum File {
            One(Box<Item>),
            Many(Vec<Item>),
        }

        schemars::generate::SchemaSettings::draft07()
            .into_generator()
            .into_root_schema_for::<File>()
            .to_value()
    }
}
