//! A message under construction: a sequence of fixed text and placeholders.

use crate::{
    model::{Message, MessagePart},
    scan::{expr::is_phrase, format_style::FormatStyle},
    secrets,
    words::is_unspaced,
};

/// The minimum word count at which any text is accepted as a message.
const MIN_SENTENCE_WORDS: usize = 3;
/// Represents a placeholder in the text that is searched for credentials.
const FLAT_PLACEHOLDER: &str = "{}";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct MessageTemplate {
    pub segments: Vec<TemplateSegment>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TemplateSegment {
    Text(String),
    Placeholder(TemplatePlaceholder),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TemplatePlaceholder {
    /// Empty, or an ASCII identifier.
    pub name: String,
    /// Set if the value is the text that the enclosing function receives for a parameter.
    pub parameter: Option<ParameterUse>,
    /// The sentences that the value can be or contain, such as the items of a list of problems.
    pub sentences: Vec<MessageTemplate>,
    /// True if the value is printed only under some condition.
    pub is_optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ParameterUse {
    pub index: usize,
    /// Set if the parameter is a format string.
    pub style: Option<FormatStyle>,
}

impl TemplatePlaceholder {
    /// Creates a placeholder. It is unnamed unless `name` is an ASCII identifier.
    pub fn new(name: &str) -> Self {
        let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        Self {
            name: if is_identifier {
                name.trim_matches('_')
            } else {
                ""
            }
            .to_owned(),
            ..Self::default()
        }
    }

    pub fn into_templates(self) -> Vec<MessageTemplate> {
        let segments = vec![TemplateSegment::Placeholder(self)];
        vec![MessageTemplate { segments }]
    }
}

impl TemplateSegment {
    pub fn get_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Placeholder(_) => None,
        }
    }

    /// Returns the text without its outer spaces, unless that is empty.
    fn get_visible_text(&self) -> Option<&str> {
        Some(self.get_text()?.trim_matches([' ', '\t'])).filter(|text| !text.is_empty())
    }
}

impl MessageTemplate {
    pub fn from_text(text: &str) -> Self {
        let mut template = Self::default();
        template.push_text(text);
        template
    }

    pub fn from_message(message: &Message) -> Self {
        let mut template = Self::default();
        for part in message.iter_parts() {
            match part {
                MessagePart::Fixed(text) => template.push_text(text),
                MessagePart::Placeholder(placeholder) => {
                    template.push_placeholder(placeholder.trim_matches(['{', '}']))
                }
            }
        }
        template
    }

    pub fn push_text(&mut self, text: &str) {
        match self.segments.last_mut() {
            Some(TemplateSegment::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.segments.push(TemplateSegment::Text(text.to_owned())),
        }
    }

    pub fn push_placeholder(&mut self, name: &str) {
        let placeholder = TemplatePlaceholder::new(name);
        self.segments
            .push(TemplateSegment::Placeholder(placeholder));
    }

    pub fn append_template(&mut self, other: &Self) {
        for segment in &other.segments {
            match segment {
                TemplateSegment::Text(text) => self.push_text(text),
                TemplateSegment::Placeholder(_) => self.segments.push(segment.clone()),
            }
        }
    }

    pub fn iter_texts(&self) -> impl Iterator<Item = &str> {
        self.segments.iter().filter_map(TemplateSegment::get_text)
    }

    /// Iterates over the placeholders, with the index of their segment.
    pub fn iter_placeholders(&self) -> impl Iterator<Item = (usize, &TemplatePlaceholder)> {
        let segments = self.segments.iter().enumerate();
        segments.filter_map(|(index, segment)| match segment {
            TemplateSegment::Placeholder(placeholder) => Some((index, placeholder)),
            TemplateSegment::Text(_) => None,
        })
    }

    pub fn iter_placeholders_mut(&mut self) -> impl Iterator<Item = &mut TemplatePlaceholder> {
        self.segments
            .iter_mut()
            .filter_map(|segment| match segment {
                TemplateSegment::Placeholder(placeholder) => Some(placeholder),
                TemplateSegment::Text(_) => None,
            })
    }

    /// Returns `true` if punctuation or a line break separates the segment at `index` from the
    /// fixed text, so that it can be a sentence of its own.
    pub fn is_delimited(&self, index: usize) -> bool {
        let (previous, next) = self.segments.split_at(index);
        let before = previous
            .iter()
            .rev()
            .find_map(TemplateSegment::get_visible_text);
        let after = next[1..].iter().find_map(TemplateSegment::get_visible_text);
        let [before, after] = [before, after].map(Option::unwrap_or_default);
        (before.is_empty() || before.ends_with([':', '：', '-', '*', ']', '.', ';', '!', '\n']))
            && (after.is_empty() || after.starts_with([':', '-', '(', '[', '.', ',', ';', '\n']))
    }

    /// Returns an estimate of the memory that the segments occupy.
    pub fn measure_bytes(&self) -> usize {
        let sentences = self
            .iter_placeholders()
            .flat_map(|(_, placeholder)| &placeholder.sentences);
        size_of_val(&self.segments[..])
            + self.iter_texts().map(str::len).sum::<usize>()
            + sentences.map(Self::measure_bytes).sum::<usize>()
    }

    pub fn is_phrase(&self) -> bool {
        self.iter_texts().any(is_phrase)
    }

    pub fn is_sentence(&self) -> bool {
        self.count_words() >= MIN_SENTENCE_WORDS
    }

    /// Returns the number of words in the fixed text.
    pub fn count_words(&self) -> usize {
        self.iter_texts()
            .flat_map(str::split_whitespace)
            .map(count_token_words)
            .sum()
    }

    pub fn contains_secret(&self) -> bool {
        self.iter_texts().next().is_some() && secrets::contains_secret(&self.to_flat_text())
    }

    /// Returns this template with a placeholder for each credential in its text. Detection reads
    /// the entire template, because a placeholder can be a part of the context of a credential.
    pub fn redact_secrets(&self) -> Self {
        let secret_ranges = secrets::find_secrets(&self.to_flat_text());
        let mut redacted = Self::default();
        let mut segment_start = 0;
        for segment in &self.segments {
            let TemplateSegment::Text(text) = segment else {
                redacted.segments.push(segment.clone());
                segment_start += FLAT_PLACEHOLDER.len();
                continue;
            };
            let mut offset = 0;
            for range in &secret_ranges {
                let [start, end] = [range.start, range.end]
                    .map(|index| index.saturating_sub(segment_start).min(text.len()));
                if start < end {
                    redacted.push_text(&text[offset..start]);
                    redacted.push_placeholder(secrets::PLACEHOLDER_NAME);
                    offset = end;
                }
            }
            redacted.push_text(&text[offset..]);
            segment_start += text.len();
        }
        redacted
    }

    /// Formats the template in the syntax of `errorMessage`, without the source's indentation.
    pub fn to_message(&self) -> String {
        let mut message = String::new();
        for segment in &self.segments {
            match segment {
                TemplateSegment::Text(text) => message.push_str(&Message::escape_literal(text)),
                TemplateSegment::Placeholder(placeholder) => {
                    message.extend(["{", &placeholder.name, "}"])
                }
            }
        }
        remove_indentation(&message)
    }

    fn to_flat_text(&self) -> String {
        let texts = self.segments.iter().map(|segment| match segment {
            TemplateSegment::Text(text) => text,
            TemplateSegment::Placeholder(_) => FLAT_PLACEHOLDER,
        });
        texts.collect()
    }
}

/// Returns the number of words in `token`, which contains no white space. In a script without
/// spaces, two characters count as one word.
fn count_token_words(token: &str) -> usize {
    match token.chars().filter(|&c| is_unspaced(c)).count() {
        0 => usize::from(token.contains(char::is_alphabetic)),
        character_count => character_count.div_ceil(2),
    }
}

/// Trims `text`, and removes the common indentation of the lines after the first. Heredocs and
/// multi-line strings are indented to match the surrounding code.
fn remove_indentation(text: &str) -> String {
    let mut lines = text.trim().lines().map(str::trim_end);
    let mut result = lines.next().unwrap_or_default().to_owned();
    let indentation = lines
        .clone()
        .filter(|line| !line.is_empty())
        .map(|line| line.len() - line.trim_ascii_start().len())
        .min()
        .unwrap_or(0);
    for line in lines {
        result.extend(["\n", line.get(indentation..).unwrap_or_default()]);
    }
    result
}
