//! Parses an explanation file that a model wrote, and restricts it to the explanatory fields.

use super::{
    build::{self, FieldReader},
    document::SourceSpan,
    keys::is_any_key,
    read::parse_document,
    source::InputFormat,
};
use crate::{
    diagnostic::{Error, Location, Problem, Result},
    model::Record,
};

/// The fields that a draft can set, in the order in which they are saved.
pub const EXPLANATORY_FIELDS: [&str; 10] = [
    "documentation",
    "triggerScenarios",
    "commonSituations",
    "solutions",
    "exampleFix",
    "preventionTips",
    "handlingStrategy",
    "validationCode",
    "typeGuard",
    "tryCatchPattern",
];
/// The fields that faultbook sets when it saves a draft. A model's values for them are discarded.
const GENERATED_FIELDS: [&str; 4] = ["explains", "draft", "generatedBy", "contextDigest"];

/// Returns a record that has only the explanatory fields and the body of `text`. Every warning is
/// a failure. Diagnostics are located relative to `start`.
pub fn parse_draft(text: &str, start: Location) -> Result<Record> {
    let file = SourceSpan { text, start };
    let mut document = parse_document(&file, InputFormat::Markdown)?;
    if !document.is_front_matter {
        let reason = "the first line must be `---`".to_owned();
        return Err(Problem::InvalidFrontMatter { reason }
            .report_at(&file.start, text)
            .into());
    }
    let mut diagnostics = Vec::new();
    document.fields.retain(|(key, node)| {
        let is_allowed = EXPLANATORY_FIELDS
            .iter()
            .any(|field| key.eq_ignore_ascii_case(field));
        if !is_allowed && !is_any_key(key, &GENERATED_FIELDS) {
            let problem = Problem::ForbiddenDraftField {
                field: key.to_string(),
            };
            let hint = format!("use only these fields: {}", EXPLANATORY_FIELDS.join(", "));
            let location = document.span.locate_node(node);
            diagnostics.push(problem.report_at(&location, "").with_hint(hint));
        }
        is_allowed
    });

    let mut record = Record {
        origin: file.start.clone(),
        ..Record::default()
    };
    let mut reader = FieldReader::new(&document.fields, &document.span, true);
    build::apply_fields(&mut record, &mut reader);
    record.markdown = document
        .body
        .and_then(|body| build::build_markdown(&body, &mut Vec::new()))
        .map(Box::new);
    reader.finish_validation(&mut diagnostics);
    if diagnostics.is_empty() && !record.is_explained() {
        let problem = Problem::MissingField {
            field: "documentation",
        };
        let hint = "describe what the error means in `documentation`".to_owned();
        diagnostics.push(problem.report_at(&file.start, "").with_hint(hint));
    }
    match diagnostics.is_empty() {
        true => Ok(record),
        false => Err(Error { diagnostics }),
    }
}
