//! Replaces the values that cannot be a part of one message with a placeholder, and recovers the
//! sentences among them as separate messages.

use super::{
    markup,
    template::{MessageTemplate, TemplatePlaceholder, TemplateSegment},
};
use crate::{scan::naming, secrets};

/// Alternatives within a message that have fewer words become one placeholder: `ok ? "on" : "off"`.
pub const MIN_CLAUSE_WORDS: usize = 4;

pub fn create_placeholder(name: &str) -> Vec<MessageTemplate> {
    TemplatePlaceholder::new(name).into_templates()
}

/// Returns a placeholder for a value that is one of `templates`. It keeps the sentences among them,
/// and the parameter that they pass on.
pub fn collapse_templates(name: &str, templates: Vec<MessageTemplate>) -> TemplatePlaceholder {
    let mut collapsed = TemplatePlaceholder::new(name);
    for mut template in templates {
        let has_words = template.count_words() > 0;
        for placeholder in template.iter_placeholders_mut() {
            let parameter = placeholder.parameter.take().filter(|_| !has_words);
            if collapsed.parameter.is_none() || naming::is_message_parameter(&placeholder.name) {
                collapsed.parameter = parameter.or(collapsed.parameter);
            }
            if !has_words {
                collapsed.sentences.append(&mut placeholder.sentences);
            }
        }
        let is_clause = template.count_words() >= MIN_CLAUSE_WORDS
            || (template.is_sentence() && template.iter_texts().any(naming::has_failure_keyword));
        if is_clause && is_public_prose(&template) {
            collapsed.sentences.push(template);
        }
    }
    collapsed
}

/// Returns `templates`, the values of the variable, constant or function `source_name`, if they can
/// be published. Otherwise, returns a placeholder with `name`.
pub fn filter_named_value(
    source_name: &str,
    name: &str,
    templates: Vec<MessageTemplate>,
) -> Vec<MessageTemplate> {
    if templates
        .iter()
        .any(|template| is_credential(source_name, template))
    {
        create_placeholder(name)
    } else if templates.iter().any(MessageTemplate::is_phrase) {
        templates
    } else {
        // A named single token may be a password.
        collapse_templates(name, templates).into_templates()
    }
}

fn is_credential(name: &str, template: &MessageTemplate) -> bool {
    let mut sentences =
        (template.iter_placeholders()).flat_map(|(_, placeholder)| &placeholder.sentences);
    (template.iter_texts()).any(|text| secrets::is_credential_constant(name, text))
        || sentences.any(|sentence| is_credential(name, sentence))
}

pub fn is_public_prose(template: &MessageTemplate) -> bool {
    secrets::is_prose(&template.iter_texts().collect::<Vec<_>>().join("{}"))
        && !template.contains_secret()
}

/// Removes the markup of `templates`, and adds the separate messages that they contain.
pub fn finish_templates(templates: Vec<MessageTemplate>) -> Vec<MessageTemplate> {
    let mut messages = Vec::new();
    for template in templates {
        split_messages(template, &mut messages);
    }
    messages.iter_mut().for_each(markup::strip_markup);
    messages
}

/// Adds `template` to `messages`, followed by the sentences of its placeholders that can start a
/// message or follow a colon. Any other sentence only adds to a message that finds its page already.
fn split_messages(mut template: MessageTemplate, messages: &mut Vec<MessageTemplate>) {
    let mut sentences = Vec::new();
    let (mut word_count, mut follows_colon) = (0, false);
    for index in 0..template.segments.len() {
        let is_delimited = matches!(&template.segments[index], TemplateSegment::Placeholder(placeholder)
            if !placeholder.sentences.is_empty() && template.is_delimited(index));
        match &mut template.segments[index] {
            TemplateSegment::Text(text) => {
                word_count += MessageTemplate::from_text(text).count_words();
                let text = text.trim_end_matches(is_list_separator);
                follows_colon = text.ends_with([':', '：']) || (text.is_empty() && follows_colon);
            }
            TemplateSegment::Placeholder(placeholder) => {
                let own_sentences = std::mem::take(&mut placeholder.sentences);
                if is_delimited && (follows_colon || word_count < MIN_CLAUSE_WORDS - 1) {
                    sentences.extend(own_sentences);
                }
            }
        }
    }
    trim_optional_placeholders(&mut template);
    messages.push(template);
    for (index, mut sentence) in sentences.into_iter().enumerate() {
        let mut is_advice = false;
        if let Some(TemplateSegment::Text(text)) = sentence.segments.first_mut() {
            *text = text.trim_start_matches(is_list_separator).to_owned();
            is_advice = naming::is_advice(text);
        }
        if !is_advice || (index == 0 && word_count == 0) {
            split_messages(sentence, messages);
        }
    }
}

fn is_list_separator(c: char) -> bool {
    c.is_whitespace() || ",;*•".contains(c)
}

/// Removes the optional placeholders that follow another, or are at either end of `template`.
fn trim_optional_placeholders(template: &mut MessageTemplate) {
    let is_optional = |segment: &TemplateSegment| {
        matches!(segment, TemplateSegment::Placeholder(placeholder)
            if placeholder.is_optional && placeholder.parameter.is_none())
    };
    let is_content = |segment: &TemplateSegment| {
        !is_optional(segment)
            && segment
                .get_text()
                .is_none_or(|text| !text.trim().is_empty())
    };
    let segments = &mut template.segments;
    segments.dedup_by(|next, previous| is_optional(next) && previous.get_text().is_none());
    segments.truncate(
        segments
            .iter()
            .rposition(is_content)
            .map_or(0, |index| index + 1),
    );
    segments.drain(..segments.iter().position(is_content).unwrap_or(0));
}
