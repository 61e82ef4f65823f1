//! Compiles the patterns of `static/scripts/transport/patterns.js`, which documents each of them.
//! The syntax of logs is therefore defined once for both reducers.

use std::sync::LazyLock;

use regex::Regex;

const JAVASCRIPT_SOURCE: &str = include_str!("../../../static/scripts/transport/patterns.js");

macro_rules! declare_patterns {
    ($($name:ident),* $(,)?) => {
        $(pub static $name: LazyLock<Regex> = LazyLock::new(|| compile_export(stringify!($name)));)*
    };
}

declare_patterns! {
    CAUSE_HEADER, CHAINED_CAUSE, COLOR_CODE, COMMENT_OR_FENCE, DETAIL_KEY, ESCAPED_LINE_BREAK,
    JSON_OBJECT, JSON_TOKEN, LABEL_KEY, LINE_PREFIX, LOCATION_SUFFIX, MARKUP_ESCAPE, MESSAGE_KEY,
    NUMBERED_ITEM, NUMBERED_SOURCE, NUMERIC_CODE, OBJECT_SEPARATOR, PHRASE, PYTHON_EXCEPTION,
    PYTHON_FRAME, QUOTED_VALUE, RAISE_STATEMENT, RECORD_SEPARATOR, RECORD_START, SEVERITY_KEYWORD,
    STACK_FRAME, STRING_ESCAPE, STRING_LITERAL, TEXT_VALUE, THROWN_ERROR, TRACE_DECORATION,
    WRAPPED_FRAME,
}

/// Matches a JavaScript comment, or else captures the source of a regular expression literal.
static COMMENT_OR_LITERAL: LazyLock<Regex> =
    LazyLock::new(|| compile_pattern(r"//.*|/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])+)/"));

/// Compiles `export const NAME = joinPatterns("flags", [/a/, /b/]);`.
fn compile_export(name: &str) -> Regex {
    let (flags, literals) = JAVASCRIPT_SOURCE
        .split_once(&format!("export const {name} = joinPatterns(\""))
        .and_then(|(_, rest)| rest.split_once("]);\n")?.0.split_once('"'))
        .unwrap_or_else(|| panic!("patterns.js does not export {name}"));
    let alternatives = COMMENT_OR_LITERAL
        .captures_iter(literals)
        .filter_map(|literal| Some(literal.get(1)?.as_str()));
    let pattern = convert_dialect(&Vec::from_iter(alternatives).join("|"));
    match flags.contains('i') {
        true => compile_pattern(&format!("(?i-u:{pattern})")),
        false => compile_pattern(&pattern),
    }
}

/// Compiles a regular expression that matches any of `alternatives`, in JavaScript's dialect.
pub fn compile_alternatives(alternatives: &[&str]) -> Regex {
    compile_pattern(&convert_dialect(&alternatives.join("|")))
}

fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the built-in log patterns are valid regular expressions")
}

/// In JavaScript, `\w`, `\d` and `\b` match only ASCII, and `[` is literal inside a class.
fn convert_dialect(pattern: &str) -> String {
    let mut converted = String::new();
    let mut is_in_class = false;
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (character, is_in_class) {
            ('\\', _) => match characters.next() {
                Some('w') => converted += "[[:word:]]",
                Some('d') => converted += "[0-9]",
                Some('b') => converted += r"(?-u:\b)",
                escaped => converted.extend(['\\'].into_iter().chain(escaped)),
            },
            ('[', true) => converted += r"\[",
            _ => {
                is_in_class = character == '[' || (is_in_class && character != ']');
                converted.push(character);
            }
        }
    }
    converted
}
