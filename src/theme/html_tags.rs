//! Locates the HTML tags in a template's markup, which need not be a well-formed document.

use std::ops::Range;

/// The elements next to which whitespace is not rendered.
const BLOCK_ELEMENTS: &str = "address article aside blockquote body dd details dialog div dl dt \
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html li link main meta \
    nav ol p section summary table tbody td tfoot th thead title tr ul";

/// The elements in which whitespace is significant.
const VERBATIM_ELEMENTS: [&str; 5] = ["code", "pre", "script", "style", "textarea"];

/// A start tag or an end tag. Ranges are byte offsets in the markup.
pub struct HtmlTag<'a> {
    pub range: Range<usize>,
    /// Includes the leading slash of an end tag.
    pub name: &'a str,
    pub attribute_range: Range<usize>,
}

impl HtmlTag<'_> {
    pub fn is_block(&self) -> bool {
        let name = self.name.trim_start_matches('/');
        BLOCK_ELEMENTS
            .split(' ')
            .any(|element| element.eq_ignore_ascii_case(name))
    }

    /// Returns whether this is the start tag of an element in which whitespace is significant.
    pub fn is_verbatim(&self) -> bool {
        VERBATIM_ELEMENTS
            .iter()
            .any(|element| element.eq_ignore_ascii_case(self.name))
    }

    pub fn is_end_tag_of(&self, element: &str) -> bool {
        self.name
            .strip_prefix('/')
            .is_some_and(|name| name.eq_ignore_ascii_case(element))
    }
}

pub fn find_html_tags(markup: &str) -> impl Iterator<Item = HtmlTag<'_>> {
    let mut previous_end = 0;
    markup.match_indices('<').filter_map(move |(start, _)| {
        let tag = parse_html_tag(markup, start).filter(|_| start >= previous_end)?;
        previous_end = tag.range.end;
        Some(tag)
    })
}

/// Parses the tag whose `<` is at offset `start`. Returns `None` if that `<` does not start a tag.
fn parse_html_tag(markup: &str, start: usize) -> Option<HtmlTag<'_>> {
    let after_bracket = &markup[start + 1..];
    let from_name = after_bracket.strip_prefix('/').unwrap_or(after_bracket);
    if !from_name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let after_name = from_name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let name_end = markup.len() - after_name.len();
    let end = name_end + find_closing_bracket(after_name).or_else(|| after_name.find('>'))?;
    Some(HtmlTag {
        range: start..end + 1,
        name: &markup[start + 1..name_end],
        attribute_range: name_end..end,
    })
}

/// Returns the offset of the first `>` in `attributes` that is outside quotes.
fn find_closing_bracket(attributes: &str) -> Option<usize> {
    let mut open_quote = None;
    attributes.bytes().position(|byte| {
        match open_quote {
            None if byte == b'"' || byte == b'\'' => open_quote = Some(byte),
            Some(quote) if byte == quote => open_quote = None,
            _ => {}
        }
        open_quote.is_none() && byte == b'>'
    })
}
