//! The field names that faultbook defines, and the detection of misspelled control keys.
//!
//! The control keys `draft`, `unlisted` and `explains` decide whether and where a document is
//! published. Ignoring a misspelled one would publish private text, so it is an error.

use super::node::{Field, Node, is_same_key};
use crate::text;

/// The field names that a table header or an `[[import]]` mapping can use.
#[rustfmt::skip]
pub const RECORD_FIELDS: &[&str] = &[
    "id", "repo", "slug", "aliases", "errorCode", "errorMessage", "otherMessages", "messagePattern",
    "errorType", "errorClass", "httpStatus", "severity", "filePath", "lineNumber", "locations",
    "since", "until", "sourceCode", "sourceCodeStart", "sourceCodeEnd", "githubUrl",
    "documentation", "markdown", "triggerScenarios", "commonSituations", "solutions", "exampleFix",
    "handlingStrategy", "validationCode", "typeGuard", "tryCatchPattern", "preventionTips", "tags",
    "backgroundTag", "analyzedSha", "analyzedAt", "contentChangedAt", "schemaVersion",
    "datasetVersion", "explains", "draft", "unlisted", "possibleSuccessor", "causes",
    "classComment", "unreleased", "releaseHistory", "generatedBy", "translatedMessages",
];

/// The fields that identify one record, which nested records therefore do not inherit.
pub const IDENTITY_FIELDS: [&str; 3] = ["id", "slug", "aliases"];

/// Returns whether the field `name` with the value `node` marks its document as a draft, or `None`
/// if `name` is a draft flag and `node` is not a boolean.
pub fn parse_draft_marker(name: &str, node: &Node<'_>) -> Option<bool> {
    // Matching on the first byte avoids the string comparisons for most fields of a large file.
    match name.as_bytes().first().map(u8::to_ascii_lowercase) {
        _ if node.is_blank() => Some(false),
        Some(b'd' | b'i' | b'_') if is_any_key(name, &["draft", "isDraft"]) => node.parse_bool(),
        // The value of `published` can also be a date.
        Some(b'p') if is_any_key(name, &["published", "publish"]) => {
            Some(node.parse_bool() == Some(false))
        }
        Some(b's') if is_same_key(name, "status") => Some(
            node.as_str()
                .is_some_and(|status| status.trim().eq_ignore_ascii_case("draft")),
        ),
        _ => Some(false),
    }
}

/// Returns the control key that `name` misspells, if any. `node` is the field's value.
pub fn find_misspelled_control_key(name: &str, node: &Node<'_>) -> Option<&'static str> {
    if node.is_blank() || is_any_key(name, &["draft", "isDraft", "published", "publish"]) {
        return None;
    }
    let flag = node.parse_bool();
    let candidates = [
        "draft",
        "unlisted",
        "explains",
        "isDraft",
        "drafted",
        "unlist",
        "published",
    ];
    match (text::find_similar_name(name, &candidates)?, flag) {
        ("isDraft" | "drafted", Some(_)) => Some("draft"),
        ("unlist", Some(_)) => Some("unlisted"),
        ("published", Some(false)) => Some("published"),
        ("isDraft" | "drafted" | "unlist" | "published", _) => None,
        // `raft` and `craft` are valid names for fields that are not boolean.
        ("draft", None) if !name.starts_with(['d', 'D']) => None,
        (key, _) => (key != name).then_some(key),
    }
}

/// Returns true if the field is a draft marker, `unlisted`, or a boolean with a misspelling of
/// either name. Such a field applies to every entry nested in the map that contains it.
pub fn is_visibility_field(name: &str, node: &Node<'_>) -> bool {
    parse_draft_marker(name, node) != Some(false)
        || is_same_key(name, "unlisted")
        || (node.parse_bool().is_some()
            && find_misspelled_control_key(name, node).is_some_and(|key| key != "explains"))
}

/// Returns true if `name` is `explains` or a misspelling of it.
pub fn resembles_explains(name: &str) -> bool {
    text::find_similar_name(name, &["explains"]).is_some()
}

/// Returns true if `name` equals one of `keys`, ignoring case and separators.
pub fn is_any_key(name: &str, keys: &[&str]) -> bool {
    keys.iter().any(|key| is_same_key(name, key))
}

/// Replaces a name such as `Error Message` with its spelling in [`RECORD_FIELDS`].
pub fn normalize_field_name((name, _): &mut Field<'_>) {
    if let Some(&known) = RECORD_FIELDS.iter().find(|known| is_same_key(name, known)) {
        *name = known.into();
    }
}

/// Prepends to `fields` each of `defaults` that it does not override. A draft marker is always
/// prepended, because `draft: false` on an entry does not publish part of a draft file.
pub fn inherit_fields<'a>(fields: &mut Vec<Field<'a>>, defaults: &[Field<'a>]) {
    for default @ (name, node) in defaults.iter().rev() {
        if parse_draft_marker(name, node) != Some(false)
            || fields.iter().all(|(other, _)| other != name)
        {
            fields.insert(0, default.clone());
        }
    }
}
