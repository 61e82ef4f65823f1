//! Minifies the markup of a template in which each Tera tag has been replaced with a numbered slot.
//!
//! html-minifier collapses whitespace, but it does not know which elements are blocks or what a
//! slot prints. Whitespace next to blocks is therefore removed first, and attribute lists that
//! contain a slot are masked.

use html_minifier::{HTMLMinifier, HTMLMinifierError};

use super::html_tags::find_html_tags;

/// The kind of Tera tag that a slot replaces.
#[derive(Clone, Copy)]
pub enum SlotKind {
    /// `{{ … }}`, which prints text.
    Value,
    /// `{% … %}`, which prints nothing itself.
    Statement,
}

// The markers are Unicode noncharacters, which are reserved for internal use by programs.
const VALUE_START: char = '\u{fde0}';
const STATEMENT_START: char = '\u{fde1}';
const SLOT_END: char = '\u{fde2}';
const ATTRIBUTES_MARKER: char = '\u{fde3}';

/// End tags that are optional in valid HTML, regardless of what an adjacent slot prints.
const OPTIONAL_END_TAGS: [&str; 3] = ["</li>", "</dt>", "</dd>"];

impl SlotKind {
    /// Returns the text that replaces the tag with this `index`.
    pub fn format_slot(self, index: usize) -> String {
        let start = match self {
            Self::Value => VALUE_START,
            Self::Statement => STATEMENT_START,
        };
        format!("{start}{index}{SLOT_END}")
    }
}

/// Returns each segment of `markup` with the index of the slot that follows it, if there is one.
pub fn split_at_slots(markup: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    markup.split_inclusive(SLOT_END).map(|segment| {
        let text_and_index = segment
            .strip_suffix(SLOT_END)
            .and_then(|segment| segment.rsplit_once([VALUE_START, STATEMENT_START]));
        text_and_index.map_or((segment, None), |(text, index)| (text, index.parse().ok()))
    })
}

pub fn minify_markup(markup: &str) -> String {
    let markup = remove_comments(markup);
    let (masked, attribute_lists) = mask_markup(&markup);
    // The markup is incomplete if, for example, another template closes its `<script>`. In that
    // case only the comments are removed.
    let Ok(minified) = collapse_whitespace(&masked) else {
        return markup;
    };
    OPTIONAL_END_TAGS
        .iter()
        .fold(unmask_markup(&minified, &attribute_lists), |markup, tag| {
            markup.replace(tag, "")
        })
}

fn collapse_whitespace(markup: &str) -> Result<String, HTMLMinifierError> {
    let mut minifier = HTMLMinifier::new();
    // Each of these can contain a slot, which must not be removed or moved.
    minifier.set_remove_comments(false);
    minifier.set_minify_css(false);
    minifier.set_minify_js(false);
    minifier.set_minify_code(false);
    minifier.digest(markup)?;
    Ok(String::from_utf8_lossy(&minifier.into_html()?).into_owned())
}

/// Removes HTML comments. A comment that contains a statement is kept, because the matching start
/// or end statement can be outside the comment.
fn remove_comments(markup: &str) -> String {
    let (mut output, mut remainder) = (String::new(), markup);
    while let Some((before, from_comment)) = remainder.split_once("<!--")
        && let Some((comment, after)) = from_comment.split_once("-->")
    {
        let with_comment = &remainder[..remainder.len() - after.len()];
        output += if comment.contains(STATEMENT_START) {
            with_comment
        } else {
            before
        };
        remainder = after;
    }
    output + remainder
}

/// Returns the input for html-minifier, and the attribute lists that were replaced with markers.
fn mask_markup(markup: &str) -> (String, Vec<&str>) {
    let (mut masked, mut attribute_lists) = (String::new(), Vec::new());
    let (mut previous_end, mut is_after_block) = (0, true);
    let mut verbatim_element = None;
    for tag in find_html_tags(markup) {
        let text = &markup[previous_end..tag.range.start];
        let attributes = &markup[tag.attribute_range.clone()];
        match verbatim_element {
            Some(_) => masked += text,
            None => masked += &trim_whitespace(text, is_after_block, tag.is_block()),
        }
        if attributes.contains(SLOT_END) {
            let (name, index) = (tag.name, attribute_lists.len());
            masked += &format!("<{name} {ATTRIBUTES_MARKER}{index}{ATTRIBUTES_MARKER}>");
            attribute_lists.push(attributes);
        } else {
            masked += &markup[tag.range.clone()];
        }
        verbatim_element = match verbatim_element {
            Some(name) => (!tag.is_end_tag_of(name)).then_some(name),
            None => tag.is_verbatim().then_some(tag.name),
        };
        (previous_end, is_after_block) = (tag.range.end, tag.is_block());
    }
    masked += &trim_whitespace(&markup[previous_end..], is_after_block, true);
    (masked, attribute_lists)
}

/// Removes the whitespace in `text`, which is between two HTML tags, that is next to a block.
fn trim_whitespace(mut text: &str, is_after_block: bool, is_before_block: bool) -> String {
    let prints_only_whitespace = !text.contains(VALUE_START)
        && split_at_slots(text).all(|(segment, _)| segment.trim_ascii().is_empty());
    if prints_only_whitespace && is_after_block && is_before_block {
        return text.replace(|c: char| c.is_ascii_whitespace(), "");
    }
    if is_after_block {
        text = text.trim_ascii_start();
    }
    if is_before_block {
        text = text.trim_ascii_end();
    }
    // html-minifier would keep a line break in place of a space.
    text.replace(['\n', '\r', '\t'], " ")
}

/// Replaces the markers that [`mask_markup`] inserted with the original text.
fn unmask_markup(minified: &str, attribute_lists: &[&str]) -> String {
    let mut markup = String::new();
    for (segment_index, segment) in minified.split(ATTRIBUTES_MARKER).enumerate() {
        if segment_index % 2 == 0 {
            markup += segment;
        } else {
            // Remove the space before the marker: the attribute list starts with its own.
            markup.pop();
            let attributes = segment
                .parse()
                .ok()
                .and_then(|index: usize| attribute_lists.get(index));
            markup += attributes.unwrap_or(&"");
        }
    }
    markup
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In `markup`, `«1»` is a value slot and `‹1›` a statement slot. Both are returned as `[1]`.
    fn minify_fixture(markup: &str) -> String {
        let markup = markup
            .replace('«', &VALUE_START.to_string())
            .replace('‹', &STATEMENT_START.to_string())
            .replace(['»', '›'], &SLOT_END.to_string());
        minify_markup(&markup)
            .replace([VALUE_START, STATEMENT_START], "[")
            .replace(SLOT_END, "]")
    }

    #[test]
    fn whitespace_is_removed_between_blocks_and_kept_between_inline_elements() {
        assert_eq!(
            minify_fixture("<ul>\n ‹0›\n <li> «1» </li>\n ‹2›\n</ul>"),
            "<ul>[0]<li>[1][2]</ul>"
        );
        assert_eq!(
            minify_fixture("<div>\n <b>a</b>\n <a>b</a>\n</div>"),
            "<div><b>a</b> <a>b</a></div>"
        );
        assert_eq!(
            minify_fixture("<pre>\n<b>a</b>\n  <div> b</div></pre><p> c</p>"),
            "<pre>\n<b>a</b>\n  <div> b</div></pre><p>c</p>"
        );
    }

    #[test]
    fn tag_with_slot_keeps_attribute_quotes_and_order() {
        let markup = r#"<p id="a"><a‹0› title="x>y"‹1› href="«2»">b</a></p>"#;
        assert_eq!(
            minify_fixture(markup),
            r#"<p id="a"><a[0] title="x>y"[1] href="[2]">b</a></p>"#
        );
    }

    #[test]
    fn comments_are_removed_even_if_a_tag_name_is_a_slot() {
        assert_eq!(
            minify_fixture("<«0» id=\"«1»\">a</«2»><!-- <b>«3»</b> -->"),
            "<[0] id=\"[1]\">a</[2]>"
        );
        assert_eq!(
            minify_fixture("<p id=\"a\">b</p>\n<!-- <p>old</p> -->"),
            "<p id=\"a\">b</p>"
        );
    }

    #[test]
    fn unbalanced_fragment_keeps_all_tags() {
        assert_eq!(minify_fixture("‹0› </div> <div> ‹1›"), "[0]</div><div>[1]");
        assert_eq!(minify_fixture("<p> a <script> b"), "<p> a <script> b");
    }
}
