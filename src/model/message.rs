//! An error message as a template of fixed text and placeholders.

use std::{borrow::Cow, ops::Range};

use serde::{Serialize, Serializer};

use super::{
    pattern,
    placeholder::{self, MessageToken},
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Message {
    /// The message with its escapes resolved.
    text: Box<str>,
    /// The byte ranges of the placeholders in `text`, sorted and disjoint.
    placeholders: Box<[Range<usize>]>,
    /// The original input, if it differs from `text`.
    source: Option<Box<str>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MessagePart<'a> {
    Fixed(&'a str),
    Placeholder(&'a str),
}

/// The error for a pattern whose fixed text does not occur in the message.
#[derive(Debug)]
pub struct PatternMismatchError;

impl Message {
    pub fn new(source: String) -> Self {
        let mut placeholders = Vec::new();
        let mut text = String::new();
        // The number of bytes of `source` that are in `text`. A message without escapes is never
        // copied.
        let mut copied_length = 0;
        for (range, token) in placeholder::find_tokens(&source) {
            let start = text.len() + range.start - copied_length;
            match token {
                MessageToken::Placeholder => placeholders.push(start..start + range.len()),
                MessageToken::Escape(literal) => {
                    text.extend([&source[copied_length..range.start], literal]);
                    copied_length = range.end;
                }
            }
        }
        if copied_length == 0 {
            return Self {
                text: source.into(),
                placeholders: placeholders.into(),
                source: None,
            };
        }
        text += &source[copied_length..];
        Self {
            text: text.into(),
            placeholders: placeholders.into(),
            source: Some(source.into()),
        }
    }

    /// Escapes `literal` so that it parses as fixed text: `<b> is unknown` becomes `{"<b>"} is
    /// unknown`.
    #[cfg_attr(not(feature = "scan"), allow(dead_code))]
    pub fn escape_literal(literal: &str) -> Cow<'_, str> {
        let mut escaped = String::new();
        let mut remaining = literal;
        while let Some((range, _)) = placeholder::find_tokens(remaining).next() {
            // An escape cannot contain a double quote. Escaping only the first character is enough
            // to disable the placeholder.
            let end = if remaining[range.clone()].contains('"') {
                range.start + 1
            } else {
                range.end
            };
            escaped.extend([
                &remaining[..range.start],
                "{\"",
                &remaining[range.start..end],
                "\"}",
            ]);
            remaining = &remaining[end..];
        }
        if escaped.is_empty() {
            literal.into()
        } else {
            (escaped + remaining).into()
        }
    }

    /// Adds a placeholder for each variable part that only `pattern` identifies, such as `8080` in
    /// "port 8080 is taken".
    pub fn apply_pattern(&mut self, pattern: &str) -> Result<(), PatternMismatchError> {
        let mut gaps = pattern::find_gaps(pattern, &self.text).ok_or(PatternMismatchError)?;
        gaps.retain(|gap| {
            let text = &self.text[gap.clone()];
            let next_placeholder = self.placeholders.get(
                self.placeholders
                    .partition_point(|range| range.end <= gap.start),
            );
            // Generated patterns treat all braces as placeholders, including those of JSON.
            text.contains(char::is_alphanumeric)
                && !text.contains(['{', '}'])
                && next_placeholder.is_none_or(|range| range.start >= gap.end)
        });
        gaps.extend_from_slice(&self.placeholders);
        gaps.sort_by_key(|range| range.start);
        self.placeholders = gaps.as_slice().into();
        Ok(())
    }

    /// Returns one message for each value that `pattern` allows, starting with this one: "status
    /// 404" and "status 410" for `status (404|410)`. Returns `None` if no placeholder has such a list.
    pub fn expand_alternatives(&self, pattern: &str) -> Option<Vec<Self>> {
        /// A list that would exceed this number of messages remains a placeholder.
        const MAX_MESSAGE_COUNT: usize = 256;
        let mut choices = pattern::list_choices(pattern);
        let mut messages = Vec::new();
        // Replacing from the end keeps the ranges of the earlier placeholders valid.
        for (index, range) in self.placeholders.iter().enumerate().rev() {
            let value = &self.text[range.clone()];
            let is_value = |choice: &String| choice.eq_ignore_ascii_case(value);
            let Some(position) = choices
                .iter()
                .rposition(|values| values.iter().any(is_value))
            else {
                continue;
            };
            let others = choices.remove(position);
            let others = others.iter().filter(|choice| !is_value(choice));
            let values = [value].into_iter().chain(others.map(String::as_str));
            let sources = if messages.is_empty() {
                std::slice::from_ref(self)
            } else {
                &messages
            };
            if sources.len() * values.clone().count() <= MAX_MESSAGE_COUNT {
                messages = values
                    .flat_map(|value| {
                        sources
                            .iter()
                            .map(move |source| source.fill_placeholder(index, value))
                    })
                    .collect();
            }
        }
        (!messages.is_empty()).then_some(messages)
    }

    /// Returns a copy in which the placeholder at `index` is the fixed text `value`.
    fn fill_placeholder(&self, index: usize, value: &str) -> Self {
        let mut placeholders = self.placeholders.to_vec();
        let Range { start, end } = placeholders.remove(index);
        for range in &mut placeholders[index..] {
            *range = range.start - end + start + value.len()..range.end - end + start + value.len();
        }
        Self {
            text: [&self.text[..start], value, &self.text[end..]]
                .concat()
                .into(),
            placeholders: placeholders.into(),
            source: None,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Iterates over alternating fixed text and placeholders. The first and last parts are fixed
    /// text, which can be empty.
    pub fn iter_parts(&self) -> impl Iterator<Item = MessagePart<'_>> {
        let mut offset = 0;
        let tail = self.placeholders.last().map_or(0, |range| range.end);
        let pairs = self.placeholders.iter().flat_map(move |range| {
            let fixed = &self.text[std::mem::replace(&mut offset, range.end)..range.start];
            [
                MessagePart::Fixed(fixed),
                MessagePart::Placeholder(&self.text[range.clone()]),
            ]
        });
        pairs.chain([MessagePart::Fixed(&self.text[tail..])])
    }

    pub fn iter_fixed_parts(&self) -> impl Iterator<Item = &str> {
        self.iter_parts().filter_map(|part| match part {
            MessagePart::Fixed(text) => Some(text),
            MessagePart::Placeholder(_) => None,
        })
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.source.as_deref().unwrap_or(&self.text))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{create_seeded_config, generate_arbitrary_text};

    fn mark_placeholders(text: &str, pattern: Option<&str>) -> String {
        let mut message = Message::new(text.to_owned());
        if let Some(pattern) = pattern {
            message.apply_pattern(pattern).unwrap();
        }
        let parts = message.iter_parts().map(|part| match part {
            MessagePart::Fixed(text) => text.to_owned(),
            MessagePart::Placeholder(text) => format!("«{text}»"),
        });
        parts.collect()
    }

    #[test]
    fn placeholders_of_common_languages_are_detected() {
        for expected in [
            "open «%q»: «%w»",
            "took «%.2f»s, «%llu» bytes, «%(name)r», «%1$s», «%[2]v», «%1»",
            "«{}» «{0}» «{x!r}» «{:?}» «{{name}}» «${a.b}» «#{x}» «%{path}»",
            "one of «{', '.join(names)}»",
            "«$user» and «$this->name» at «<host>» «<*>»",
            "«%Lf» «%jd» «%ls» «%I64u» «%tF» «%<s» «% x» «%-10[1]s» «%+[2]v» «%<id>d» «%-.192s»",
            "aborted«%n»see «%method%», «%d»x«%d», «%d»ms«%n», «%lu»%%",
            "«\\(path)» «#@host» v«$version» «$1» «{@Order}» «{{ .Name }}»",
            "«{t:.{prec}f}» «{0,choice,0#no files|1<{0} files}» «{n, plural, one {# file} other {# files}}»",
            "expected `{{` after «{}», or {{\"id\": «{0}»}}",
        ] {
            assert_eq!(
                mark_placeholders(&expected.replace(['«', '»'], ""), None),
                expected
            );
        }
    }

    #[test]
    fn text_that_resembles_a_placeholder_is_fixed() {
        for text in [
            "100% full, 5%% off, 5 % done",
            "not in $PATH",
            "List<T> is <nil>",
            "{\"a\": 1} or {\"a\", \"b\"}",
            "Point { x: 1 }",
            "a { b",
            "Outer$inner, Outer$1, $10",
            "does not match \\(a\\)",
        ] {
            assert_eq!(mark_placeholders(text, None), text);
        }
    }

    #[test]
    fn escapes_are_resolved_in_text_and_preserved_in_json() {
        let source = r#"{"<script>"} in {file} needs {"$state"}, not %s"#;
        assert_eq!(
            mark_placeholders(source, None),
            "<script> in «{file}» needs $state, not «%s»"
        );
        assert_eq!(
            serde_json::to_value(Message::new(source.to_owned())).unwrap(),
            source
        );
    }

    #[test]
    fn pattern_groups_become_placeholders() {
        assert_eq!(
            mark_placeholders("port 8080 is taken.", Some(r"^port (\d+) is taken\.$")),
            "port «8080» is taken."
        );
        assert_eq!(
            mark_placeholders("no user bob", Some(r"(?i)No\s+user \w+")),
            "no user «bob»"
        );
        assert_eq!(
            mark_placeholders("read %s: %w", Some("read (.+?): %w")),
            "read «%s»: «%w»"
        );
        assert_eq!(
            mark_placeholders("disk full", Some("out of space|disk full")),
            "disk full"
        );
        assert_eq!(
            mark_placeholders(r#"{"error":"%s"}"#, Some("(.+?)")),
            r#"{"error":"«%s»"}"#
        );
    }

    #[test]
    fn pattern_with_different_fixed_text_is_rejected() {
        assert!(
            Message::new("disk full".to_owned())
                .apply_pattern("disk (.+?) is empty")
                .is_err()
        );
    }

    proptest! {
        #![proptest_config(create_seeded_config())]
        #[test]
        fn parts_concatenate_to_the_message_text(text in generate_arbitrary_text(), pattern in generate_arbitrary_text()) {
            let mut message = Message::new(text);
            _ = message.apply_pattern(&pattern);
            let joined: String = message.iter_parts().map(|(MessagePart::Fixed(text) | MessagePart::Placeholder(text))| text).collect();
            prop_assert_eq!(joined, message.text());
        }

        #[test]
        fn escaped_text_has_no_placeholders(text in r#"[%{}$#<>"\\()@ as1é]{0,16}"#) {
            prop_assert_eq!(mark_placeholders(&Message::escape_literal(&text), None), text);
        }
    }
}
