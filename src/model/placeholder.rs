//! Finds the format placeholders of common programming languages, and literal-text escapes, in a
//! message.

use std::ops::Range;

use super::directive::{
    self, DirectiveContext, MAX_DIRECTIVE_LENGTH, count_leading_bytes, is_word_byte,
    match_angle_brackets, match_balanced,
};

pub enum MessageToken<'a> {
    Placeholder,
    /// An escape such as `{"<script>"}`, with the text between its quotes.
    Escape(&'a str),
}

/// Iterates over the placeholders and escapes of `text`, in order.
pub fn find_tokens(text: &str) -> impl Iterator<Item = (Range<usize>, MessageToken<'_>)> {
    let bytes = text.as_bytes();
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let start = offset
                + bytes[offset..]
                    .iter()
                    .position(|byte| b"%{$#<\\".contains(byte))?;
            let remaining = &bytes[start..bytes.len().min(start + MAX_DIRECTIVE_LENGTH)];
            if let Some(literal) = parse_escape(&text[start..]) {
                offset = start + literal.len() + r#"{""}"#.len();
                return Some((start..offset, MessageToken::Escape(literal)));
            }
            if let Some(length) = match_placeholder(remaining, &bytes[..start]) {
                offset = start + length;
                return Some((start..offset, MessageToken::Placeholder));
            }
            offset = start + if remaining.starts_with(b"%%") { 2 } else { 1 };
        }
    })
}

fn parse_escape(text: &str) -> Option<&str> {
    let (literal, remaining) = text.strip_prefix("{\"")?.split_once('"')?;
    (!literal.is_empty() && remaining.starts_with('}')).then_some(literal)
}

/// Returns the length of the placeholder at the start of `text`. `before` is the preceding text.
fn match_placeholder(text: &[u8], before: &[u8]) -> Option<usize> {
    let follows_word = before.last().copied().is_some_and(is_word_byte);
    match text {
        [b'$' | b'#' | b'%', b'{', ..] if !contains_escape(text) => {
            Some(1 + match_balanced(&text[1..], b'{', b'}')?)
        }
        // A space is a flag in "bad magic % x", but not in "100% x".
        [b'%', b' ', b'x' | b'X' | b'd', remaining @ ..]
            if !follows_word && count_leading_bytes(remaining, is_word_byte) == 0 =>
        {
            Some(3)
        }
        [b'%', ..] => match_percent_delimited(text).or_else(|| match_printf(text)),
        [b'{', ..] if !contains_escape(text) => match_braces(text),
        [b'$', b'1'..=b'9', remaining @ ..]
            if !follows_word && count_leading_bytes(remaining, is_word_byte) == 0 =>
        {
            Some(2)
        }
        // Upper-case `$PATH` is usually literal text, and lower-case `$name` is a variable.
        [b'$', b'a'..=b'z' | b'_', ..] if !ends_with_class_name(before) => {
            Some(measure_variable(text))
        }
        [b'#', b'@', first, ..] if is_word_byte(*first) => {
            Some(2 + count_leading_bytes(&text[2..], is_word_byte))
        }
        // The `<T>` of the generic type `List<T>` is not a placeholder.
        [b'<', ..] if !follows_word => match_angle_brackets(text),
        [b'\\', b'(', first, ..] if is_word_byte(*first) => match_swift_interpolation(text),
        _ => None,
    }
}

/// Returns true if an escape starts before the first closing brace, as in `${"{x}"}` or
/// `{a{"<b>"}`.
fn contains_escape(text: &[u8]) -> bool {
    memchr::memmem::find(
        &text[1..1 + count_leading_bytes(&text[1..], |byte| byte != b'}')],
        b"{\"",
    )
    .is_some()
}

/// Returns true if the last word of `before` has an upper-case letter, as `Outer` in `Outer$inner`
/// does.
fn ends_with_class_name(before: &[u8]) -> bool {
    let word = before
        .iter()
        .rev()
        .take(MAX_DIRECTIVE_LENGTH)
        .take_while(|&&byte| is_word_byte(byte));
    word.into_iter().any(u8::is_ascii_uppercase)
}

/// Matches `%name%`, but not the start of `%dx%d` or `%lu%%`, and returns its length.
fn match_percent_delimited(text: &[u8]) -> Option<usize> {
    let closing = 1 + count_leading_bytes(&text[1..], is_word_byte);
    let remaining = &text[closing..];
    let is_closed = remaining.starts_with(b"%")
        && !remaining.starts_with(b"%%")
        && match_printf(remaining).is_none();
    (closing > 2 && is_closed).then_some(closing + 1)
}

fn match_printf(text: &[u8]) -> Option<usize> {
    Some(directive::parse_printf_directive(text, DirectiveContext::AnyText)?.length)
}

/// Matches `{}`, `{0}`, `{name!r}`, `{{name}}` or an f-string expression, and returns its length.
/// JSON and debug-formatted structs do not match.
fn match_braces(text: &[u8]) -> Option<usize> {
    let length = match_balanced(text, b'{', b'}')?;
    let inside = &text[1..length - 1];
    let is_placeholder = match inside {
        [b'{', name @ .., b'}'] => !name.iter().any(|byte| b"{\"'%".contains(byte)),
        [b'"' | b'\'', ..] => memchr::memmem::find(inside, b".join(").is_some(),
        [b' ' | b'\n' | b'%', ..] => false,
        _ => !inside.contains(&b'{') || allows_nested_braces(inside),
    };
    is_placeholder.then_some(length)
}

/// Returns true if `inside` has a syntax that allows nested braces: Python's `t:.{digits}f`, or the
/// `0,choice,…` and `n, plural, …` of Java and ICU.
fn allows_nested_braces(inside: &[u8]) -> bool {
    match &inside[count_leading_bytes(inside, |byte| is_word_byte(byte) || byte == b'.')..] {
        [b':' | b'!', format @ ..] => !format.iter().any(|byte| b" \"'".contains(byte)),
        [b',', kind @ ..] => ["choice", "plural", "select"]
            .iter()
            .any(|name| kind.trim_ascii_start().starts_with(name.as_bytes())),
        _ => false,
    }
}

/// Returns the length of the `$name` or `$this->name` at the start of `text`.
fn measure_variable(text: &[u8]) -> usize {
    let length = 1 + count_leading_bytes(&text[1..], is_word_byte);
    match &text[length..] {
        [b'-', b'>', field @ ..] if field.first().copied().is_some_and(is_word_byte) => {
            length + 2 + count_leading_bytes(field, is_word_byte)
        }
        _ => length,
    }
}

/// Matches Swift's `\(name)`, but not the `\(a\)` of a regular expression, and returns its length.
fn match_swift_interpolation(text: &[u8]) -> Option<usize> {
    let length = 1 + match_balanced(&text[1..], b'(', b')')?;
    (!text[1..length].contains(&b'\\')).then_some(length)
}
