//! Generates the contents of the file that `faultbook new` creates.

use crate::{
    model::{Message, Record},
    paths, text,
};

/// The maximum length of a quoted message, in characters.
const MAX_QUOTE_LENGTH: usize = 200;
/// The maximum number of records that the summary lists. The file lists all of them.
const MAX_SUMMARY_RECORDS: usize = 10;

/// The end of each file. It contains only comments, so that an unedited file publishes nothing.
const PROMPTS: &str = "\
# solutions:
#   - The first thing to try.
---

<!-- Describe the cause and the fix here. You can use headings, tables, code blocks and images. -->
";

pub struct NewFile {
    /// The preferred file name, without the extension.
    pub stem: String,
    pub text: String,
    pub explained_ids: Vec<String>,
    /// The description of the match that is printed to the user.
    pub summary: String,
}

impl NewFile {
    /// Generates an explanation of `records`, which must not be empty. It refers to them by id,
    /// because a code can later be assigned to another error. `digest_field` can be empty.
    pub fn from_records(records: &[&Record], digest_field: &str) -> Self {
        let mut summary = format!(
            "The file explains {}:",
            text::format_count(records.len(), "record")
        );
        for record in records.iter().take(MAX_SUMMARY_RECORDS) {
            summary += &format!("\n  {}  {}", record.id, describe_record(record));
        }
        if records.len() > MAX_SUMMARY_RECORDS {
            summary += &format!("\n  and {} more", records.len() - MAX_SUMMARY_RECORDS);
        }
        let explains_field = format_explains_field(records);
        Self {
            stem: choose_file_stem(records[0]),
            text: format!("---\n{explains_field}{digest_field}{PROMPTS}"),
            explained_ids: records.iter().map(|record| record.id.clone()).collect(),
            summary,
        }
    }

    /// Generates a new record with the template `message`. `repo` is omitted if it is `None`.
    pub fn from_message(message: &str, repo: Option<&str>) -> Self {
        let repo_field = repo
            .map(|repo| format!("repo: {}\n", quote_yaml(repo)))
            .unwrap_or_default();
        let fixed_text = Message::new(message.to_owned())
            .iter_fixed_parts()
            .collect::<Vec<_>>()
            .join(" ");
        Self {
            stem: paths::slugify_text(&fixed_text),
            text: format!(
                "---\nerrorMessage: {}\n{repo_field}{PROMPTS}",
                quote_yaml(message)
            ),
            explained_ids: Vec::new(),
            summary: format!(
                "No record matches exactly, so the file is a new record with the message:\n  {}\n\
                 Replace any remaining names or values in `errorMessage` with placeholders.",
                format_single_line(message)
            ),
        }
    }
}

/// Returns the name, without the extension, of a file that explains `record`.
pub fn choose_file_stem(record: &Record) -> String {
    let code_slug = record.error_code.as_deref().and_then(paths::slugify_code);
    code_slug.unwrap_or_else(|| paths::slugify_text(&record.slug))
}

fn format_explains_field(records: &[&Record]) -> String {
    if let [record] = records {
        return format!(
            "# {}\nexplains: {}\n",
            describe_record(record),
            quote_yaml(&record.id)
        );
    }
    let mut field = "explains:\n".to_owned();
    for record in records {
        field += &format!(
            "  - {} # {}\n",
            quote_yaml(&record.id),
            describe_record(record)
        );
    }
    field
}

/// Returns the code and the message of `record` on one line.
fn describe_record(record: &Record) -> String {
    let message = record.error_message.text();
    match &record.error_code {
        Some(code) => format_single_line(&format!("{code}: {message}")),
        None => format_single_line(message),
    }
}

fn format_single_line(message: &str) -> String {
    text::truncate_to_line(message, MAX_QUOTE_LENGTH)
        .chars()
        .map(text::to_printable_char)
        .collect()
}

/// Formats `value` as a JSON string, which is valid YAML. Without quotes, YAML would not parse a
/// value such as `null` or `007` as a string.
fn quote_yaml(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}
