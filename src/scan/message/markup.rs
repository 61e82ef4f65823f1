//! Removes the markup that a console library or a terminal renders as a style, and does not print.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::template::{MessageTemplate, TemplateSegment};

#[rustfmt::skip]
const COLORS: &[&str] = &[
    "black", "blue", "cyan", "gray", "green", "grey", "magenta", "red", "white", "yellow",
];
/// The predefined styles of Symfony Console, Cleo and Rich, other than colors.
#[rustfmt::skip]
const STYLES: &[&str] = &[
    "b", "bold", "c1", "c2", "comment", "dim", "error", "highlight", "info", "italic", "question",
    "success", "underline", "warning",
];
#[rustfmt::skip]
const STYLE_ATTRIBUTES: &[&str] = &["bg=", "fg=", "href=", "link=", "options="];

/// A tag such as `<error>`, `</>` or `[bold red]`.
struct StyleTag<'t> {
    segment_index: usize,
    range: Range<usize>,
    bracket: &'t str,
    /// True if only white space precedes the tag.
    is_first: bool,
    is_closing: bool,
    name: &'t str,
}

/// Removes style tags, ANSI escape sequences, and control characters except LF and tab.
pub fn strip_markup(template: &mut MessageTemplate) {
    let has_markup = |text: &str| text.contains(|c: char| c == '<' || c == '[' || c.is_control());
    if !template.iter_texts().any(has_markup) {
        return;
    }
    let mut ranges = find_style_tags(template).into_iter().peekable();
    for (index, segment) in std::mem::take(&mut template.segments)
        .into_iter()
        .enumerate()
    {
        let TemplateSegment::Text(text) = segment else {
            template.segments.push(segment);
            continue;
        };
        let (mut stripped, mut offset) = (String::new(), 0);
        while let Some((_, range)) = ranges.next_if(|(segment_index, _)| *segment_index == index) {
            stripped += &text[offset..range.start];
            offset = range.end;
        }
        template.push_text(&strip_control_sequences(&(stripped + &text[offset..])));
    }
}

/// Returns the segment index and the range of each tag that sets a style, in order. Other tags are
/// text, as in `missing <version> element` or `[ERROR]`.
fn find_style_tags(template: &MessageTemplate) -> Vec<(usize, Range<usize>)> {
    let tags = list_tags(template);
    let mut is_style: Vec<bool> = tags.iter().map(StyleTag::is_unambiguous).collect();
    let mut open_indexes: Vec<usize> = Vec::new();
    for (index, tag) in tags.iter().enumerate() {
        if !tag.is_closing {
            open_indexes.push(index);
            continue;
        }
        let find_opening = |is_match: &dyn Fn(&StyleTag<'_>) -> bool| {
            let mut openings = open_indexes.iter().map(|&index| &tags[index]);
            openings.rposition(|opening| opening.bracket == tag.bracket && is_match(opening))
        };
        let position = match tag.name {
            "" => find_opening(&|opening| opening.has_style_name())
                .or_else(|| find_opening(&|_| true)),
            name => find_opening(&|opening| opening.name == name),
        };
        // Named tags in angle brackets can also be XML.
        let is_xml = tag.bracket == "<" && !tag.name.is_empty() && !tag.has_style_name();
        if let Some(position) = position {
            let opening_index = open_indexes.remove(position);
            is_style[opening_index] = !is_xml;
            is_style[index] = !is_xml;
        }
    }
    let styles = tags
        .into_iter()
        .zip(is_style)
        .filter(|(_, is_style)| *is_style);
    styles
        .map(|(tag, _)| (tag.segment_index, tag.range))
        .collect()
}

fn list_tags(template: &MessageTemplate) -> Vec<StyleTag<'_>> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"<(?:/|/?[a-z][a-z0-9_]*(?:=[^<>\s]*)?)>|\[(?:/|/?[a-z][a-z0-9_. ]*(?:=[^\]\s]*)?)\]",
        )
        .expect("the pattern is a valid regular expression")
    });
    let mut tags = Vec::new();
    for (segment_index, segment) in template.segments.iter().enumerate() {
        let text = segment.get_text().unwrap_or_default();
        for tag in TAG.find_iter(text) {
            let (bracket, content) = tag.as_str()[..tag.len() - 1].split_at(1);
            tags.push(StyleTag {
                segment_index,
                range: tag.range(),
                bracket,
                is_first: segment_index == 0 && text[..tag.start()].trim_end().is_empty(),
                is_closing: content.starts_with('/'),
                name: content.trim_start_matches('/'),
            });
        }
    }
    tags
}

impl StyleTag<'_> {
    fn has_style_name(&self) -> bool {
        self.name.split(' ').all(|word| {
            STYLES.contains(&word) || COLORS.contains(&word.trim_start_matches("bright_"))
        }) || self.has_style_attribute()
    }

    fn has_style_attribute(&self) -> bool {
        STYLE_ATTRIBUTES
            .iter()
            .any(|prefix| self.name.starts_with(prefix))
    }

    /// Returns `true` if the tag sets a style even without a counterpart, which the end of the text
    /// or another call can replace.
    fn is_unambiguous(&self) -> bool {
        let has_color = self.name.split(' ').any(|word| COLORS.contains(&word));
        self.has_style_attribute()
            || (self.has_style_name() && self.is_closing)
            || (self.has_style_name() && self.is_first && (has_color || self.bracket == "<"))
    }
}

/// Removes ANSI escape sequences such as `ESC[31m`, and control characters except LF and tab.
fn strip_control_sequences(text: &str) -> String {
    let mut chunks = text.split("\x1b[");
    let first_chunk = chunks.next();
    let later_chunks = chunks.map(|chunk| {
        chunk
            .split_once(|c: char| c.is_ascii_alphabetic())
            .map_or("", |(_, text)| text)
    });
    first_chunk
        .into_iter()
        .chain(later_chunks)
        .flat_map(str::chars)
        .filter(|&c| !c.is_control() || c == '\n' || c == '\t')
        .collect()
}
