//! Distinguishes the text of a message from data, such as a command line or a header.

use std::sync::LazyLock;

use regex::Regex;

use super::{compile_pattern, values::is_example_value};

/// Words that are frequent in English messages, and are not used as credentials or commands.
#[rustfmt::skip]
const COMMON_WORDS: &[&str] = &[
    "a", "again", "an", "and", "are", "argument", "as", "at", "bad", "be", "been", "before", "but",
    "by", "can", "cannot", "check", "could", "do", "does", "empty", "error", "expects", "fails",
    "failure", "file", "flag", "for", "forbidden", "from", "has", "have", "if", "in", "incorrect",
    "instead", "invalid", "is", "it", "may", "mismatch", "must", "needs", "no", "not", "of", "on",
    "only", "option", "or", "overrides", "parameter", "please", "requires", "see", "set", "should",
    "takes", "that", "the", "this", "timeout", "to", "too", "try", "unknown", "use", "via", "was",
    "when", "while", "will", "with", "without", "wrong", "you", "your",
];
const WORD_SUFFIXES: &[&str] = &["ed", "ing", "ion", "ble", "ly"];

/// Returns `true` if `text` is a sentence, a label such as `s3: `, or contains only plain words.
/// Any other text is data, which can contain a credential in a syntax that no rule detects.
pub fn is_prose(text: &str) -> bool {
    let text = text.trim();
    let is_sentence = !text.is_ascii()
        || text.split_whitespace().any(is_common_word)
        || (text.starts_with(char::is_uppercase) && text.ends_with(['.', '!', '?']));
    let is_label = text.ends_with([':', ']']) && text.split_whitespace().count() <= 2;
    is_sentence || is_label || !text.split_whitespace().any(is_data_token)
}

/// Returns `true` if `token` is a common word, or has a suffix such as that of `denied`.
pub fn is_message_word(token: &str) -> bool {
    let word = token.trim_end_matches(|c: char| c.is_ascii_punctuation());
    let has_suffix = word.chars().all(char::is_alphabetic)
        && WORD_SUFFIXES.iter().any(|suffix| word.ends_with(suffix));
    has_suffix || !word.is_ascii() || is_common_word(word)
}

fn is_common_word(token: &str) -> bool {
    let word = token.trim_matches(['(', ')', ',', '.', ':', ';', '!', '?']);
    COMMON_WORDS
        .iter()
        .any(|common| common.eq_ignore_ascii_case(word))
}

/// Returns `true` for a flag, a key with a fixed value, and a mixture of letters and digits.
fn is_data_token(token: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        compile_pattern("^--?[A-Za-z]|[A-Za-z0-9][=:@][A-Za-z0-9]|[A-Za-z][0-9]|[0-9][A-Za-z]{3}")
    });
    PATTERN.is_match(token) && !is_example_value(token)
}
