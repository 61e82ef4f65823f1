//! Preprocesses a template's source for Tera: inlines `labels.name` and minifies the markup.
//!
//! Both steps run once for each template. They add no work to a page and never process its values.

use super::{
    minify::{self, SlotKind},
    tera_syntax,
};
use crate::{
    diagnostic::Position,
    labels::{self, Labels},
    markup,
};

const LABEL_PREFIX: &str = "labels.";

/// A `{{ … }}` or `{% … %}` tag and its position in the original source.
struct TeraTag {
    text: String,
    position: Position,
}

/// A reference to a label that no label file defines.
#[derive(Debug)]
pub struct UnknownLabel {
    pub name: String,
    pub position: Position,
}

pub fn preprocess_template(source: &str, labels: &Labels) -> Result<String, UnknownLabel> {
    let (markup, tags) = extract_tags(source, labels)?;
    Ok(restore_tags(&minify::minify_markup(&markup), &tags))
}

/// Replaces each tag with a numbered slot, and returns the markup and the tags. Comments are
/// removed, and `{{ labels.name }}` is replaced with the escaped label.
fn extract_tags(source: &str, labels: &Labels) -> Result<(String, Vec<TeraTag>), UnknownLabel> {
    let (mut markup, mut tags) = (String::new(), Vec::new());
    let (mut remainder, mut position) = (source, Position::START);
    while let Some((text, tag, after_tag)) = tera_syntax::split_at_first_tag(remainder) {
        markup += if tag[2..].starts_with('-') {
            text.trim_end()
        } else {
            text
        };
        position = position.skip_text(text.as_bytes());
        if let Some(label) = find_printed_label(tag, labels) {
            markup::write_escaped(label, &mut markup);
        } else if !tera_syntax::is_comment(tag) {
            let kind = if tag.starts_with("{%") {
                SlotKind::Statement
            } else {
                SlotKind::Value
            };
            markup += &kind.format_slot(tags.len());
            let text =
                inline_labels(tag, labels).map_err(|name| UnknownLabel { name, position })?;
            tags.push(TeraTag { text, position });
        }
        let trims_after = ["-}}", "-%}", "-#}"]
            .iter()
            .any(|delimiter| tag.ends_with(delimiter));
        let unprocessed = if trims_after {
            after_tag.trim_start()
        } else {
            after_tag
        };
        let consumed = text.len()..remainder.len() - unprocessed.len();
        position = position.skip_text(&remainder.as_bytes()[consumed]);
        remainder = unprocessed;
    }
    Ok((markup + remainder, tags))
}

/// Replaces each slot with its tag. The tag is padded to its original line and, where possible,
/// its original column, so that the positions in Tera's errors refer to the original source.
fn restore_tags(markup: &str, tags: &[TeraTag]) -> String {
    let mut source = String::new();
    let mut position = Position::START;
    for (text, slot_index) in minify::split_at_slots(markup) {
        let start = source.len();
        source += text;
        if let Some(tag) = slot_index.map(|index| &tags[index]) {
            // A trailing `{` would merge with the tag's delimiter. `{#-` trims the added space.
            source += if text.ends_with('{') { " {#- #}" } else { "" };
            source += &format_padding(
                position.skip_text(&source.as_bytes()[start..]),
                tag.position,
            );
            source += &tag.text;
        }
        position = position.skip_text(&source.as_bytes()[start..]);
    }
    source
}

/// Returns whitespace that advances from `start` to `end`, preceded by a `-#}` so that Tera does
/// not print it. Returns an empty string if `end` is too close to `start`.
fn format_padding(start: Position, end: Position) -> String {
    const TRIM_COMMENT: &str = "{# -#}";
    let line_count = end.line.saturating_sub(start.line);
    let column = if line_count > 0 {
        1
    } else {
        start.column + TRIM_COMMENT.len()
    };
    match end.column.checked_sub(column) {
        Some(space_count) => [
            TRIM_COMMENT,
            &"\n".repeat(line_count),
            &" ".repeat(space_count),
        ]
        .concat(),
        None => String::new(),
    }
}

/// Returns the label's text if `tag` is exactly `{{ labels.name }}`. Returns `None` for a text that
/// contains `{`, which Tera could parse as the start of a tag.
fn find_printed_label<'a>(tag: &str, labels: &'a Labels) -> Option<&'a str> {
    let name = tera_syntax::parse_expression(tag)?.strip_prefix(LABEL_PREFIX)?;
    labels
        .find_label(name, None)
        .filter(|label| !label.contains('{'))
}

/// Replaces each `labels.name` in `tag` with a string literal. The error is the first unknown name.
fn inline_labels(tag: &str, labels: &Labels) -> Result<String, String> {
    if tera_syntax::is_raw_block(tag) {
        return Ok(tag.to_owned());
    }
    let (mut inlined, mut copied_end) = (String::new(), 0);
    for (start, _) in tera_syntax::iter_code_characters(tag) {
        let continues_path = tag[..start].ends_with(|c| c == '.' || labels::is_name_character(c));
        let Some(suffix) = tag[start..]
            .strip_prefix(LABEL_PREFIX)
            .filter(|_| !continues_path)
        else {
            continue;
        };
        let name = suffix
            .split(|c| !labels::is_name_character(c))
            .next()
            .unwrap_or_default();
        let label = labels.find_label(name, None).ok_or(name)?;
        let literal = label
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', "\\n");
        inlined.extend([&tag[copied_end..start], "\"", &literal, "\""]);
        copied_end = start + LABEL_PREFIX.len() + name.len();
    }
    Ok(inlined + &tag[copied_end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render_source(source: &str) -> String {
        let source = preprocess_template(source, &Labels::read("en", None).unwrap()).unwrap();
        tera::Tera::one_off(&source, &tera::context! { x => "a  b" }, true).unwrap()
    }

    #[test]
    fn markup_is_minified_and_values_are_unchanged() {
        let source = "<div class=\"a\">\n  {% if x %}\n  <p title=\"{{ x }}\">\n  \
            {{ x }}\n </p>\n  {% endif %}\n</div>\n";
        assert_eq!(
            render_source(source),
            "<div class=\"a\"><p title=\"a  b\">a  b</p></div>"
        );
    }

    #[test]
    fn labels_are_inlined_in_markup_and_expressions() {
        let source =
            r#"<b title="{{ labels.go }}">{{ labels.copy if x else 1 }} {{ "labels.copy" }}</b>"#;
        assert_eq!(
            render_source(source),
            r#"<b title="Go to an error">Copy labels.copy</b>"#
        );
    }

    #[test]
    fn strings_raw_blocks_and_whitespace_control_keep_tera_semantics() {
        assert_eq!(
            render_source(r#"a {{- "}}  \"" | length -}} b {#- c -#} d"#),
            "a5bd"
        );
        assert_eq!(
            render_source("{% raw %}{{ labels.copy }}  {% if %}{% endraw %}"),
            "{{ labels.copy }}  {% if %}"
        );
        assert_eq!(render_source("{ {%- if x %}1{% endif %}}"), "{1}");
        assert_eq!(
            render_source("<p>&#123;&#123; x }}</p>"),
            "<p>&#123;&#123; x }}</p>"
        );
    }
}
