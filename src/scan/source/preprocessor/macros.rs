//! Rewrites macro definitions as constants and functions, and uses of macros as ordinary syntax.

use super::{
    SourceEdits,
    lexer::{CToken, CTokenKind, Directive},
};
use crate::scan::naming::is_upper_case;

/// The keywords that can be next to a string literal.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "and", "asm", "case", "co_return", "co_yield", "do", "else", "extern", "not", "operator", "or",
    "return", "sizeof", "throw",
];
/// A macro that contains one of these words can report an error without containing a literal.
const REPORTING_WORDS: &[&str] = &["__VA_ARGS__", "cerr", "stderr", "throw"];
/// The maximum number of tokens in the arguments of a macro that is rewritten.
const MAX_ARGUMENT_TOKENS: usize = 100;

/// Rewrites a `#define` that can affect a message, and removes any other.
pub fn rewrite_definition(directive: &Directive<'_>, edits: &mut SourceEdits) {
    let Some((name, parameters, body)) = split_definition(directive) else {
        return edits.replace(directive.get_range(), "");
    };
    let keyword_range = directive.tokens[0].start..name.start;
    let is_function = !parameters.is_empty() || body.iter().any(|token| token.text == ";");
    if is_function {
        edits.replace(keyword_range, "void ");
        rewrite_parameters(parameters, edits);
        let header_end = parameters.last().unwrap_or(name).get_end();
        edits.insert(
            header_end,
            if parameters.is_empty() { "() {" } else { " {" },
        );
    } else {
        edits.replace(keyword_range, "const char *");
        edits.insert(name.get_end(), " =");
    }
    let (operators, body): (Vec<_>, Vec<CToken<'_>>) =
        body.iter().partition(|token| token.text.starts_with('#'));
    for token in operators {
        edits.replace(token.get_range(), "");
    }
    for &offset in &directive.continuation_offsets {
        edits.replace(offset..offset + 1, "");
    }
    rewrite_uses(&body, edits);
    let end = directive.get_range().end;
    edits.insert(end, if is_function { "; }" } else { ";" });
}

/// Returns the name, the parenthesized parameters and the body of a `#define`. Returns `None` if
/// the body cannot affect a message, or has unbalanced brackets.
fn split_definition<'a, 's>(
    directive: &'a Directive<'s>,
) -> Option<(&'a CToken<'s>, &'a [CToken<'s>], &'a [CToken<'s>])> {
    let (name, tokens) = directive.tokens.get(2..)?.split_first()?;
    let parameter_count = match tokens.first()?.start == name.get_end() {
        true => measure_arguments(tokens)?,
        false => 0,
    };
    let (parameters, body) = tokens.split_at(parameter_count);
    let is_relevant = body
        .iter()
        .any(|token| token.kind == CTokenKind::String || REPORTING_WORDS.contains(&token.text));
    let is_balanced = body.iter().map(CToken::get_depth_change).sum::<isize>() == 0;
    (is_relevant && is_balanced).then_some((name, parameters, body))
}

fn rewrite_parameters(parameters: &[CToken<'_>], edits: &mut SourceEdits) {
    for pair in parameters.windows(2) {
        match (pair[0].kind, pair[1].text) {
            (CTokenKind::Word, "...") => edits.replace(pair[1].get_range(), ""),
            (_, "...") => edits.replace(pair[1].get_range(), "int __VA_ARGS__"),
            _ if pair[1].kind == CTokenKind::Word => edits.insert(pair[1].start, "int "),
            _ => {}
        }
    }
}

/// Rewrites the macros in `tokens` that are parts of a string, loop headers or class attributes.
pub fn rewrite_uses(tokens: &[CToken<'_>], edits: &mut SourceEdits) {
    let mut is_joined = vec![false; tokens.len()];
    for index in 0..tokens.len() {
        let remaining = &tokens[index..];
        rewrite_loop_header(remaining, edits);
        remove_class_attribute(remaining, edits);
        if !is_joined[index] {
            let part_indexes = list_string_parts(tokens, index);
            part_indexes.iter().for_each(|&part| is_joined[part] = true);
            join_string_parts(
                part_indexes.iter().map(|&part| tokens[part]).collect(),
                edits,
            );
        }
    }
}

/// Returns the index of each literal, name or macro call in the sequence that starts at `index`.
fn list_string_parts(tokens: &[CToken<'_>], mut index: usize) -> Vec<usize> {
    let mut part_indexes = Vec::new();
    while let Some(length) = measure_string_part(tokens, index) {
        part_indexes.push(index);
        index += length;
    }
    part_indexes
}

/// Inserts `+` between literals and macros, as in `"cannot read " NAME`. `parts` contains the first
/// token of each.
fn join_string_parts(parts: Vec<CToken<'_>>, edits: &mut SourceEdits) {
    if parts.iter().all(|part| part.kind != CTokenKind::String) {
        return;
    }
    for pair in parts.windows(2) {
        if pair.iter().any(|part| part.kind != CTokenKind::String) {
            edits.insert(pair[1].start, " + ");
        }
        if let Some(literal) = expand_format_macro(&pair[0], &pair[1]) {
            edits.replace(pair[1].get_range(), literal);
        }
    }
}

/// Returns the number of tokens in the literal, name or macro call at `tokens[index]`.
fn measure_string_part(tokens: &[CToken<'_>], index: usize) -> Option<usize> {
    let token = tokens.get(index)?;
    let is_literal_suffix = index > 0
        && tokens[index - 1].get_end() == token.start
        && token
            .text
            .starts_with(|c: char| c == '_' || c.is_lowercase());
    match token.kind {
        CTokenKind::String => Some(1),
        CTokenKind::Word if is_literal_suffix || KEYWORDS.contains(&token.text) => None,
        CTokenKind::Word if is_upper_case(token.text) => {
            Some(1 + measure_arguments(&tokens[index + 1..]).unwrap_or(0))
        }
        CTokenKind::Word => Some(1),
        _ => None,
    }
}

/// Returns a literal for `name` if it is a printf conversion such as `PRIu64` or `INT64_FORMAT`.
fn expand_format_macro(previous: &CToken<'_>, name: &CToken<'_>) -> Option<&'static str> {
    let before_flags = previous
        .text
        .strip_suffix('"')?
        .trim_end_matches(|c: char| c.is_ascii_digit() || "-+#.*".contains(c));
    match name.kind {
        CTokenKind::Word if before_flags.ends_with('%') && !before_flags.ends_with("%%") => {
            Some("\"d\"")
        }
        CTokenKind::Word if name.text.contains("INT") && name.text.ends_with("_FORMAT") => {
            Some("\"%d\"")
        }
        _ => None,
    }
}

/// Rewrites `list_for_each(item, items) {` as a `for` statement.
fn rewrite_loop_header(tokens: &[CToken<'_>], edits: &mut SourceEdits) {
    let [previous, name, arguments @ ..] = tokens else {
        return;
    };
    if matches!(previous.text, ";" | "{" | "}")
        && ["foreach", "for_each", "FOREACH", "FOR_EACH"]
            .iter()
            .any(|word| name.text.contains(word))
        && let Some(length) = measure_arguments(arguments)
        && let Some(next) = arguments.get(length)
        && (next.text == "{" || next.kind == CTokenKind::Word)
    {
        edits.insert(name.start, "for (;;");
        edits.insert(arguments[length - 1].get_end(), ")");
    }
}

/// Removes the macro from `class EXPORT Name {` and `class EXPORT Name : Base {`.
fn remove_class_attribute(tokens: &[CToken<'_>], edits: &mut SourceEdits) {
    if let [keyword, attribute, name, next, ..] = tokens
        && matches!(keyword.text, "class" | "struct")
        && is_upper_case(attribute.text)
        && name.kind == CTokenKind::Word
        && name.text != "final"
        && matches!(next.text, "{" | ":" | "final")
    {
        edits.replace(attribute.get_range(), "");
    }
}

/// Returns the number of tokens in the parentheses at the start of `tokens`, including both.
fn measure_arguments(tokens: &[CToken<'_>]) -> Option<usize> {
    tokens.first().filter(|token| token.text == "(")?;
    let mut depth = 0;
    let last_index = tokens.iter().take(MAX_ARGUMENT_TOKENS).position(|token| {
        depth += token.get_depth_change();
        depth == 0
    })?;
    Some(last_index + 1)
}
