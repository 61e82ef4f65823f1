//! Formats the file of a draft, and edits the field `contextDigest` of an existing file.

use serde_json::Value;

use crate::{
    load::EXPLANATORY_FIELDS,
    model::{ContextDigest, Record},
    secrets, text,
};

const DIGEST_KEY: &str = "contextDigest:";
/// In characters.
const MAX_QUOTE_LENGTH: usize = 200;

/// Returns the file for `draft`, which explains `record`. The fields are serialised again, so no
/// text of a model can add a key to the front matter.
pub fn format_draft(
    record: &Record,
    draft: &Record,
    generated_by: &str,
    digest: Option<&ContextDigest>,
) -> String {
    let message = text::truncate_to_line(record.error_message.text(), MAX_QUOTE_LENGTH);
    let mut file = format!(
        "---\n# {message}\nexplains: {}\ndraft: true\ngeneratedBy: {}\n",
        Value::from(&*record.id),
        Value::from(generated_by)
    );
    let values = serde_json::to_value(draft).expect("a record should serialise to JSON");
    for field in EXPLANATORY_FIELDS {
        match &values[field] {
            Value::String(text) => file += &format!("{field}: {}", format_scalar(text, "  ")),
            Value::Array(items) if !items.is_empty() => {
                file += &format!("{field}:\n");
                for text in items.iter().filter_map(Value::as_str) {
                    file += &format!("  - {}", format_scalar(text, "    "));
                }
            }
            _ => {}
        }
    }
    file.extend(digest.map(format_digest_field));
    file += "---\n";
    if let Some(body) = &draft.markdown {
        file += &format!("\n{}\n", secrets::redact_text(&body.text));
    }
    file.chars().map(text::to_printable_char).collect()
}

/// Formats `text` without credentials as a YAML scalar that ends in a line break.
fn format_scalar(text: &str, indentation: &str) -> String {
    let text = secrets::redact_text(text.trim_end());
    // The first line of a block determines its indentation.
    if !text.contains('\n') || text.starts_with(char::is_whitespace) {
        return format!("{}\n", Value::from(text));
    }
    let mut block = "|-\n".to_owned();
    for line in text.lines() {
        block += format!("{indentation}{line}").trim_end();
        block.push('\n');
    }
    block
}

/// Formats `digest` as a YAML field, with one line for each function.
pub fn format_digest_field(digest: &ContextDigest) -> String {
    let mut field = format!("{DIGEST_KEY}\n  functions:\n");
    for function in &digest.functions {
        field += &format!("    - {}\n", serialize_json(function));
    }
    field + &format!("  occurrences: {}\n", serialize_json(&digest.occurrences))
}

fn serialize_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("a digest should serialise to JSON")
}

/// Returns `file` with `digest` as the last field of its front matter, and without any former
/// digest. Returns `None` unless `file` starts with YAML front matter in block style.
pub fn replace_digest_field(file: &str, digest: &ContextDigest) -> Option<String> {
    let mut lines = text::split_lines_inclusive(file);
    let opening_fence = lines
        .next()
        .filter(|line| line.trim_start_matches('\u{feff}').trim_end() == "---")?;
    let line_break = if opening_fence.ends_with("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let mut edited = opening_fence.to_owned();
    let (mut is_in_digest, mut has_explains_key) = (false, false);
    for line in lines.by_ref() {
        if line.trim_end() == "---" {
            edited += &format_digest_field(digest).replace('\n', line_break);
            edited.extend([line].into_iter().chain(lines));
            return has_explains_key.then_some(edited);
        }
        has_explains_key |= line.starts_with("explains");
        is_in_digest = line.starts_with(DIGEST_KEY) || (is_in_digest && line.starts_with(' '));
        if !is_in_digest {
            edited += line;
        }
    }
    None
}
