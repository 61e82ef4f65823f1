//! Decides whether the text of an argument is a message, and not a key, a name or a fragment.

use super::{
    call::{CallScope, MessageArgument, ReportingCall},
    roles::Reporter,
    template::MessageTemplate,
};
use crate::scan::{languages::SiteKind, naming};

/// The minimum length of a one-word message. Shorter words are abbreviations or names.
const MIN_SINGLE_WORD_LENGTH: usize = 4;
/// Words that are only a prefix for another message, as in `error: {cause}`.
const PREFIX_WORDS: &[&str] = &["error", "warning", "fatal", "exception", "failed", "reason"];
/// By convention, a one-word argument of these classes is the name of a parameter or an object.
#[rustfmt::skip]
const NAMING_CLASSES: &[&str] = &[
    "ArgumentNullException", "ArgumentOutOfRangeException", "NullPointerException",
    "ObjectDisposedException",
];

/// Returns `argument` with only the templates that are messages, or `None` if there is none.
pub fn retain_messages<'a>(
    mut argument: MessageArgument<'a>,
    scope: CallScope<'_>,
) -> Option<MessageArgument<'a>> {
    let call = argument.call;
    if call.is_factory_value(argument.index) {
        argument.templates.retain(|template| {
            template.is_sentence() && template.iter_texts().any(naming::has_failure_keyword)
        });
    }
    argument
        .templates
        .retain(|template| is_message(call, template, scope));
    (!argument.templates.is_empty()).then_some(argument)
}

/// Returns `true` if `values`, the texts of an argument, add more than a name to the template of
/// `reporter`, or pass a parameter on.
pub fn is_complete_argument(values: &[MessageTemplate], reporter: &Reporter) -> bool {
    let min_word_count = if reporter.is_fragment { 1 } else { 2 };
    values.iter().any(|value| {
        let mut placeholders = value.iter_placeholders();
        value.count_words() >= min_word_count
            || placeholders.any(|(_, placeholder)| {
                placeholder.parameter.is_some() || !placeholder.sentences.is_empty()
            })
    })
}

fn is_message(call: ReportingCall<'_>, template: &MessageTemplate, scope: CallScope<'_>) -> bool {
    use SiteKind::*;
    // The keywords are English.
    let is_translated = scope.evaluator.translator.is_some();
    let has_failure_keyword =
        || is_translated || template.iter_texts().any(naming::has_failure_keyword);
    match (call.kind, template.count_words()) {
        (_, 0) => false,
        (_, 1) if call.is_inferred => false,
        (Error | Throw | Panic | Wrapper | Description, 1) => {
            is_single_word_message(call, template)
        }
        (FatalLog | ErrorLog | WarningLog, 1) => {
            template.is_phrase() && is_single_word_message(call, template)
        }
        (_, 1) => false,
        _ if call.needs_failure_keyword() => has_failure_keyword(),
        (Helper, _) => template.is_sentence() || has_failure_keyword(),
        (Stderr, _) => has_failure_keyword(),
        _ => true,
    }
}

/// Returns `true` if the only word of `template` is a complete message, as in
/// `errors.New("timeout")`.
fn is_single_word_message(call: ReportingCall<'_>, template: &MessageTemplate) -> bool {
    let text: String = template.iter_texts().collect();
    let word = text.trim_matches(|c: char| !c.is_alphabetic());
    let has_other_arguments = call.arguments.len() > 1 && call.kind != SiteKind::Throw;
    let is_identifier = call
        .class
        .is_some_and(|class| NAMING_CLASSES.contains(&class))
        || !word.chars().all(char::is_alphabetic);
    let is_descriptive = word.chars().count() >= MIN_SINGLE_WORD_LENGTH
        && !PREFIX_WORDS.contains(&word.to_lowercase().as_str());
    // A wrapper is followed by its cause.
    let is_phrase = template.is_phrase() || call.kind == SiteKind::Wrapper;
    is_descriptive && (is_phrase || !(has_other_arguments || is_identifier))
}
