//! Splits format strings into text and directives.

use crate::{
    model::{
        Message, MessagePart,
        directive::{
            DirectiveArgument, DirectiveContext, FormatDirective, parse_brace_directive,
            parse_printf_directive,
        },
    },
    scan::format_style::FormatStyle,
};

#[derive(Debug, PartialEq, Eq)]
pub enum FormatToken<'a> {
    Text(&'a str),
    Directive(FormatDirective<'a>),
}

/// The token at the start of a text, and the number of bytes that it occupies.
type ParsedPrefix<'a> = Option<(FormatToken<'a>, usize)>;

/// Splits the format string `text` according to `style`. `Inferred` accepts only braces: call
/// `is_printf_format` first.
pub fn tokenize_format(style: FormatStyle, text: &str) -> Vec<FormatToken<'_>> {
    use DirectiveContext::{AnyText, FormatString};
    match style {
        FormatStyle::Printf => tokenize_text(text, parse_printf_token),
        FormatStyle::Braces => tokenize_text(text, |suffix| {
            parse_doubled_escape(suffix, &["{{", "}}"])
                .or_else(|| parse_brace_token(suffix, FormatString))
        }),
        FormatStyle::MessageFormat => tokenize_text(text, |suffix| {
            parse_doubled_escape(suffix, &["''"]).or_else(|| parse_brace_token(suffix, AnyText))
        }),
        FormatStyle::Inferred => tokenize_text(text, |suffix| parse_brace_token(suffix, AnyText)),
        FormatStyle::Deferred => tokenize_deferred_format(text),
        FormatStyle::Concat | FormatStyle::Print | FormatStyle::Println => {
            vec![FormatToken::Text(text)]
        }
    }
}

/// Returns `true` if `texts`, the fixed parts of a format string for `value_count` values, use
/// printf syntax. If they also have `{}`, the syntax that consumes all values applies, or else the
/// one that the language prefers.
pub fn is_printf_format(texts: &[&str], value_count: usize, prefers_printf: bool) -> bool {
    let printf_count: usize = texts.iter().map(|text| count_printf_directives(text)).sum();
    let brace_count: usize = texts.iter().map(|text| text.matches("{}").count()).sum();
    match (printf_count == value_count, brace_count == value_count) {
        _ if printf_count == 0 || brace_count == 0 => printf_count > 0,
        (true, false) => true,
        (false, true) => false,
        _ => prefers_printf,
    }
}

/// Counts the directives of `text`, except those that are more probably a part of a word or a URL,
/// as in `100%full` and `a%2Fb`.
fn count_printf_directives(text: &str) -> usize {
    let unescaped = text.split("%%");
    let starts = unescaped.flat_map(|chunk| {
        chunk
            .match_indices('%')
            .map(move |(offset, _)| chunk.split_at(offset))
    });
    let directives = starts.filter(|(before, suffix)| {
        let Some((_, length)) = parse_printf_token(suffix) else {
            return false;
        };
        let is_in_word = before.ends_with(|c: char| c.is_ascii_digit())
            && suffix[length..].starts_with(char::is_alphabetic);
        let is_percent_encoded = matches!(
            suffix.as_bytes(),
            [_, b'2'..=b'7', b'A'..=b'F', ..] | [_, b'2', b'0', b'A'..=b'z', b'a'..=b'z', ..]
        );
        !is_in_word && !is_percent_encoded
    });
    directives.count()
}

/// Calls `parse_prefix` at each character of `text` that can start a directive or an escape.
fn tokenize_text<'a>(
    text: &'a str,
    parse_prefix: impl Fn(&'a str) -> ParsedPrefix<'a>,
) -> Vec<FormatToken<'a>> {
    let mut tokens = Vec::new();
    let mut consumed_length = 0;
    for (offset, _) in text.match_indices(['%', '{', '}', '\'']) {
        if offset >= consumed_length
            && let Some((token, length)) = parse_prefix(&text[offset..])
        {
            tokens.extend([FormatToken::Text(&text[consumed_length..offset]), token]);
            consumed_length = offset + length;
        }
    }
    tokens.push(FormatToken::Text(&text[consumed_length..]));
    tokens
}

/// Parses one of `escapes`, each of which is a doubled character such as `{{`.
fn parse_doubled_escape<'a>(text: &'a str, escapes: &[&str]) -> ParsedPrefix<'a> {
    escapes
        .iter()
        .any(|escape| text.starts_with(escape))
        .then(|| (FormatToken::Text(&text[..1]), 2))
}

fn parse_printf_token(text: &str) -> ParsedPrefix<'_> {
    let mut directive = match text.as_bytes() {
        [b'%', b'%', ..] => return Some((FormatToken::Text("%"), 2)),
        [b'%', b'n', ..] => return Some((FormatToken::Text("\n"), 2)),
        bytes => parse_printf_directive(bytes, DirectiveContext::FormatString)?,
    };
    // In C, `%m` prints the description of `errno`, and consumes no argument.
    if directive.conversion == b'm' && directive.length == 2 {
        directive.argument = DirectiveArgument::Named("errno");
    }
    Some((FormatToken::Directive(directive), directive.length))
}

fn parse_brace_token(text: &str, context: DirectiveContext) -> ParsedPrefix<'_> {
    let directive = parse_brace_directive(text.as_bytes(), context)?;
    Some((FormatToken::Directive(directive), directive.length))
}

/// Splits `text` at every placeholder that a record's message may contain.
fn tokenize_deferred_format(text: &str) -> Vec<FormatToken<'_>> {
    let mut remaining = text;
    let mut tokens = Vec::new();
    for part in Message::new(text.to_owned()).iter_parts() {
        let MessagePart::Placeholder(placeholder) = part else {
            continue;
        };
        let Some((before, after)) = remaining.split_once(placeholder) else {
            continue;
        };
        let placeholder = &remaining[before.len()..][..placeholder.len()];
        let name = match parse_printf_token(placeholder) {
            Some(_) => placeholder.split(['(', ')', '{', '}']).nth(1),
            None => placeholder
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .find(|word| !word.is_empty()),
        };
        let directive = FormatDirective {
            length: placeholder.len(),
            argument: DirectiveArgument::Named(name.unwrap_or_default()),
            conversion: b's',
            has_options: true,
        };
        tokens.extend([FormatToken::Text(before), FormatToken::Directive(directive)]);
        remaining = after;
    }
    tokens.push(FormatToken::Text(remaining));
    tokens
}
