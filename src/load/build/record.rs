//! Reads the fields of a record, and validates the record as a whole.

use serde::Deserialize;

use super::{
    FileContext,
    fields::{FieldReader, iter_items, parse_integer, split_names},
};
use crate::{
    diagnostic::Problem,
    load::{
        limits::MAX_MESSAGE_BYTES,
        node::{Node, NodeValue},
        source::InputRole,
    },
    model::{LocationContext, Message, Record, ReleaseHistory, SourceLocation},
    urls::is_http_url,
};

/// Reads and validates all fields of a new `record`.
pub fn read_record(
    record: &mut Record,
    fields: &mut FieldReader<'_, '_>,
    context: &FileContext<'_>,
) {
    record.id = fields.read_name("id").unwrap_or_default();
    record.repo = fields
        .read_repo("repo")
        .or_else(|| context.default_repo.map(str::to_owned))
        .unwrap_or_default();
    record.source.0 = context.source.name.clone();
    if let InputRole::Exported { dataset_version } = &context.source.role {
        record.dataset_version = dataset_version.clone().map(Into::into);
    }
    fields.take_value("explains");
    apply_fields(record, fields);
    validate_record(record, fields);
}

/// Sets each field of `record` that `fields` has, except `id` and `repo`, and leaves the others
/// unchanged. Both new records and explanations use this function.
pub fn apply_fields(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    fields.take_value("$schema");
    // A string under this key was already moved to the body, so any remaining value is invalid.
    fields.read_text("markdown");
    if let Some(slug) = fields.read_name("slug") {
        record.slug = slug.into();
    }
    record.aliases.extend(fields.read_names("aliases"));
    record.unlisted |= fields.read_bool("unlisted") == Some(true);
    apply_messages(record, fields);
    apply_translations(record, fields);
    apply_classification(record, fields);
    apply_versions(record, fields);
    apply_source_fields(record, fields);
    apply_documentation(record, fields);
    apply_provenance(record, fields);
    let unknown_fields = fields.iter_unknown_fields();
    record
        .extra
        .extend(unknown_fields.map(|(name, node)| (name.to_string(), node.to_json())));
}

/// A replaced message is kept as a variant, because deployed programs still print it.
fn apply_messages(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    let mut variants = fields.read_list("otherMessages");
    let max_length = variants.iter().map(String::len).max().unwrap_or(0);
    fields.check_length("otherMessages", max_length, MAX_MESSAGE_BYTES);
    if let Some(message) = fields.read_limited_text("errorMessage", MAX_MESSAGE_BYTES) {
        let replaced = std::mem::replace(&mut record.error_message, Message::new(message));
        variants.extend((!replaced.text().is_empty()).then(|| replaced.text().to_owned()));
    }
    for variant in variants {
        if record
            .iter_messages()
            .all(|message| message.text() != variant)
        {
            record.other_messages.push(Message::new(variant));
        }
    }
    if let Some(pattern) = fields.read_text("messagePattern") {
        if !record.error_message.text().is_empty()
            && record.error_message.apply_pattern(&pattern).is_err()
        {
            fields.report_problem("messagePattern", Problem::PatternMismatch);
        }
        record.message_pattern = Some(pattern.into());
    }
}

fn apply_translations(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    let expected = "a map from language tags to messages";
    let translations = fields.convert_value("translatedMessages", expected, parse_translations);
    for (language, message) in translations.unwrap_or_default() {
        if fields.check_length("translatedMessages", message.len(), MAX_MESSAGE_BYTES) {
            record
                .translated_messages
                .insert(language, Message::new(message));
        }
    }
}

fn parse_translations(node: &Node<'_>) -> Option<Vec<(String, String)>> {
    let NodeValue::Map(entries) = &node.value else {
        return None;
    };
    let entries = entries.iter().filter(|(_, message)| !message.is_blank());
    entries
        .map(|(language, message)| Some((language.to_string(), message.as_str()?.to_owned())))
        .collect()
}

fn apply_classification(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    set_field(&mut record.error_code, fields.read_name("errorCode"));
    set_field(
        &mut record.error_type,
        fields.read_choice("errorType", Record::ERROR_TYPES),
    );
    set_field(&mut record.error_class, fields.read_name("errorClass"));
    set_field(&mut record.http_status, fields.read_integer("httpStatus"));
    set_field(
        &mut record.severity,
        fields.read_choice("severity", Record::SEVERITIES),
    );
    set_field(
        &mut record.possible_successor,
        fields.read_name("possibleSuccessor"),
    );
    set_list(&mut record.tags, fields.read_names("tags"));
    set_field(
        &mut record.background_tag,
        fields.read_name("backgroundTag"),
    );
}

fn apply_versions(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    set_field(&mut record.since, fields.read_name("since"));
    set_field(&mut record.until, fields.read_name("until"));
    record.unreleased = fields.read_bool("unreleased").unwrap_or(record.unreleased);
    let expected = "an object with the fields that `faultbook schema` lists";
    let history = fields.convert_value("releaseHistory", expected, |node| {
        let history = ReleaseHistory::deserialize(node.to_json()).ok();
        history.filter(|history| *history != ReleaseHistory::default())
    });
    set_field(&mut record.release_history, history);
}

fn apply_source_fields(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    set_field(&mut record.file_path, fields.read_name("filePath"));
    set_field(&mut record.line_number, fields.read_integer("lineNumber"));
    set_list(&mut record.locations, read_locations(fields));
    set_list(&mut record.causes, fields.read_names("causes"));
    set_field(&mut record.class_comment, fields.read_text("classComment"));
    set_field(&mut record.source_code, fields.read_text("sourceCode"));
    set_field(
        &mut record.source_code_start,
        fields.read_integer("sourceCodeStart"),
    );
    set_field(
        &mut record.source_code_end,
        fields.read_integer("sourceCodeEnd"),
    );
    set_field(&mut record.github_url, read_source_url(fields));
}

fn apply_documentation(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    set_field(&mut record.documentation, fields.read_text("documentation"));
    set_field(
        &mut record.trigger_scenarios,
        join_items(fields.read_list("triggerScenarios")),
    );
    set_field(
        &mut record.common_situations,
        join_items(fields.read_list("commonSituations")),
    );
    set_list(&mut record.solutions, fields.read_list("solutions"));
    set_field(&mut record.example_fix, fields.read_text("exampleFix"));
    set_field(
        &mut record.handling_strategy,
        fields.read_choice("handlingStrategy", Record::STRATEGIES),
    );
    set_field(
        &mut record.validation_code,
        fields.read_text("validationCode"),
    );
    set_field(&mut record.type_guard, fields.read_text("typeGuard"));
    set_field(
        &mut record.try_catch_pattern,
        fields.read_text("tryCatchPattern"),
    );
    set_list(
        &mut record.prevention_tips,
        fields.read_list("preventionTips"),
    );
}

fn apply_provenance(record: &mut Record, fields: &mut FieldReader<'_, '_>) {
    set_field(&mut record.generated_by, fields.read_name("generatedBy"));
    set_field(&mut record.analyzed_sha, fields.read_name("analyzedSha"));
    set_field(&mut record.analyzed_at, fields.read_timestamp("analyzedAt"));
    set_field(
        &mut record.content_changed_at,
        fields.read_timestamp("contentChangedAt"),
    );
    set_field(
        &mut record.schema_version,
        fields.read_integer("schemaVersion"),
    );
    set_field(
        &mut record.dataset_version,
        fields.read_name("datasetVersion"),
    );
}

/// Overwrites `field` unless `value` is `None`.
fn set_field<T>(field: &mut Option<T>, value: Option<impl Into<T>>) {
    if let Some(value) = value {
        *field = Some(value.into());
    }
}

/// Overwrites `field` unless `items` is empty.
fn set_list<T>(field: &mut Box<[T]>, items: Vec<impl Into<T>>) {
    if !items.is_empty() {
        *field = items.into_iter().map(Into::into).collect();
    }
}

fn read_locations(fields: &mut FieldReader<'_, '_>) -> Vec<SourceLocation> {
    let expected = "a list of `{filePath, lineNumber}` objects or `path:line` strings, with context \
                    fields as in `faultbook schema`";
    let locations = fields.convert_value("locations", expected, |node| match node.as_str() {
        Some(text) => Some(split_names(text).map(parse_location_text).collect()),
        None => iter_items(node).map(parse_location).collect(),
    });
    locations.unwrap_or_default()
}

fn parse_location(node: &Node<'_>) -> Option<SourceLocation> {
    if let Some(text) = node.as_str() {
        return Some(parse_location_text(text));
    }
    let line_number = match node.get_field("lineNumber").filter(|line| !line.is_blank()) {
        Some(line) => Some(parse_integer(line)?),
        None => None,
    };
    Some(SourceLocation {
        file_path: node.get_field("filePath")?.as_str()?.trim().to_owned(),
        line_number,
        context: parse_location_context(node).ok()?,
    })
}

/// Reads the fields that `scan --context` adds to a location. Returns `None` if it has none.
fn parse_location_context(node: &Node<'_>) -> serde_json::Result<Option<Box<LocationContext>>> {
    let mut keys = node.as_fields().iter().map(|(key, _)| key);
    if keys.all(|key| key == "filePath" || key == "lineNumber") {
        return Ok(None);
    }
    let context = LocationContext::deserialize(node.to_json())?;
    Ok((context != LocationContext::default()).then(|| Box::new(context)))
}

/// Parses `src/a.rs:12`, or a path without a line number.
fn parse_location_text(text: &str) -> SourceLocation {
    let (path, line_number) = text
        .rsplit_once(':')
        .and_then(|(path, line)| Some((path, Some(line.parse().ok()?))))
        .unwrap_or((text, None));
    SourceLocation {
        file_path: path.to_owned(),
        line_number,
        context: None,
    }
}

fn read_source_url(fields: &mut FieldReader<'_, '_>) -> Option<String> {
    let url = fields.read_name("githubUrl")?;
    if !is_http_url(&url) {
        fields.report_problem("githubUrl", Problem::InvalidSourceUrl);
        return None;
    }
    Some(url)
}

/// Returns a single item unchanged, and formats several items as a Markdown list.
fn join_items(mut items: Vec<String>) -> Option<String> {
    match items.len() {
        0 | 1 => items.pop(),
        _ => Some(items.iter().map(|item| format!("- {item}\n")).collect()),
    }
}

/// Runs the checks that need the complete record, and so do not apply to an explanation.
fn validate_record(record: &Record, fields: &mut FieldReader<'_, '_>) {
    let has_message = !record.error_message.text().is_empty();
    fields.require_field("errorMessage", has_message);
    fields.require_field("repo", !record.repo.is_empty());
    let has_words = record
        .error_message
        .iter_fixed_parts()
        .any(|text| text.contains(char::is_alphanumeric));
    if has_message && !has_words && record.error_code.is_none() {
        fields.report_problem("errorMessage", Problem::OnlyPlaceholders);
    }
    if let (Some(line), Some(first), Some(code)) = (
        record.line_number,
        record.source_code_start,
        &record.source_code,
    ) {
        let last = first.saturating_add(memchr::memchr_iter(b'\n', code.as_bytes()).count() as u32);
        if !(first..=last).contains(&line) {
            fields.report_problem(
                "lineNumber",
                Problem::LineOutsideExcerpt { line, first, last },
            );
        }
    }
    if has_message {
        report_nested_records(fields);
    }
}

/// Reports each unknown field that contains records, because unknown fields are not published.
fn report_nested_records(fields: &mut FieldReader<'_, '_>) {
    let containers: Vec<_> = fields
        .iter_unknown_fields()
        .filter(|(_, node)| node.contains_node(&|node| node.get_field("errorMessage").is_some()))
        .collect();
    for (key, node) in containers {
        let reason = format!("`{key}` contains records, but is a field of another record");
        fields.report_at_node("errorMessage", Problem::SkippedEntry { reason }, node);
    }
}
