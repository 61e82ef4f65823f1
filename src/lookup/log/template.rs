//! Extracts the template of a log line by replacing its variable parts with `*`.
//!
//! The template of `14:22:07 ERROR job 88 of 'eu' lost /var/a.db` is `* ERROR job * of '*' lost *`.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::{Captures, Regex};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::patterns::compile_alternatives;

/// A word is variable if at least this many templates differ only in that word. Fewer templates may
/// be distinct messages, such as `cannot read` and `cannot write`.
const MIN_DISTINCT_VALUES: usize = 4;
/// A template with fewer words is not generalized, because each of its words is significant.
const MIN_WORD_COUNT: usize = 4;
/// The values of these logging fields describe the failure, so they are not masked.
const MESSAGE_FIELDS: [&str; 7] = ["level", "msg", "message", "event", "err", "error", "reason"];

/// Matches a number, an id, a path, a URL, or the abbreviated name of a weekday or a month.
static VARIABLE_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    compile_alternatives(&[
        // Words joined by single punctuation marks, with at least one digit, slash or `@`.
        r"(?:\w+:/)?(?:\w+[.~+-])*\w*[\d/\\@](?:[.,:~+%-]?[\w/\\@])*",
        r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b",
    ])
});

/// Matches a quoted name or a `key=value` field. The two groups capture the text around the value.
static DELIMITED_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    compile_alternatives(&[r#"([ (]['"`]|\w*=['"])[^ '"`]+(['"`])"#, r"(\w+=)[\w.-]+()"])
});

/// Matches masked fields at the end of a line. Loggers append them to only some occurrences.
static TRAILING_FIELDS: LazyLock<Regex> =
    LazyLock::new(|| compile_alternatives(&[r#"(?: [\w.]+="?\*"?)+$"#]));

static CONSECUTIVE_WILDCARDS: LazyLock<Regex> =
    LazyLock::new(|| compile_alternatives(&[r"\*(?:[ ,:.-]*\*)+"]));

pub fn extract_template(line: &str) -> String {
    let masked = VARIABLE_TOKEN.replace_all(line, "*");
    let masked = DELIMITED_VALUE.replace_all(&masked, mask_delimited_value);
    let masked = CONSECUTIVE_WILDCARDS.replace_all(&masked, "*");
    TRAILING_FIELDS.replace(&masked, "").into_owned()
}

fn mask_delimited_value(captures: &Captures<'_>) -> String {
    let (original, [prefix, suffix]) = captures.extract();
    match prefix.split_once('=') {
        Some((field, _)) if MESSAGE_FIELDS.contains(&field) => original.to_owned(),
        _ => format!("{prefix}*{suffix}"),
    }
}

/// Masks each word that takes at least `MIN_DISTINCT_VALUES` values in otherwise equal `templates`,
/// such as the last word of `no such user alice`.
pub fn generalize_templates(mut templates: Vec<&mut String>) {
    let max_word_count = templates
        .iter()
        .map(|template| template.split(' ').count())
        .max()
        .unwrap_or(0);
    for word_index in 0..max_word_count {
        let variable_contexts = find_variable_contexts(&templates, word_index);
        for template in &mut templates {
            let context_hash = extract_word(template, word_index).map(|(hash, _)| hash);
            if context_hash.is_some_and(|hash| variable_contexts.contains(&hash)) {
                let mut words: Vec<&str> = template.split(' ').collect();
                words[word_index] = "*";
                **template = words.join(" ");
            }
        }
    }
}

/// Returns the hashes of the contexts in which the word at `word_index` is variable.
fn find_variable_contexts(templates: &[&mut String], word_index: usize) -> HashSet<u64> {
    let mut words_by_context: HashMap<u64, HashSet<&str>> = HashMap::default();
    for (context_hash, word) in templates
        .iter()
        .filter_map(|template| extract_word(template, word_index))
    {
        words_by_context
            .entry(context_hash)
            .or_default()
            .insert(word);
    }
    words_by_context.retain(|_, words| words.len() >= MIN_DISTINCT_VALUES);
    words_by_context.into_keys().collect()
}

/// Returns a hash of the text around the word at `word_index`, and that word. Returns `None` if the
/// word is an exception class or `template` has fewer than `MIN_WORD_COUNT` words.
fn extract_word(template: &str, word_index: usize) -> Option<(u64, &str)> {
    let word = template.split(' ').nth(word_index)?;
    if word.ends_with("Exception:") || word.ends_with("Error:") {
        return None;
    }
    template
        .split(' ')
        .filter(|word| word.contains(char::is_alphabetic))
        .nth(MIN_WORD_COUNT - 1)?;
    let start: usize = template
        .split(' ')
        .take(word_index)
        .map(|word| word.len() + 1)
        .sum();
    let (prefix, suffix) = (&template[..start], &template[start + word.len()..]);
    Some((
        xxh3_64_with_seed(suffix.as_bytes(), xxh3_64_with_seed(prefix.as_bytes(), 0)),
        word,
    ))
}
