//! Parses format directives. `placeholder.rs` uses it to find them in any text, and `scan` to fill
//! them in.

#![cfg_attr(not(feature = "scan"), allow(dead_code))]

/// The maximum length in bytes of a directive. It keeps parsing linear for text with many unclosed
/// brackets.
pub const MAX_DIRECTIVE_LENGTH: usize = 160;

/// What is known about the text that contains a directive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DirectiveContext {
    /// Only the syntax that is rare in prose and in JSON is accepted.
    AnyText,
    FormatString,
}

/// The argument that a directive prints.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DirectiveArgument<'a> {
    /// The next argument, after `skip_count` arguments that specify a width, as in `%*d`.
    Next {
        skip_count: usize,
    },
    /// The argument of the previous directive, as in Java's `%<s`.
    Previous,
    Index(usize),
    Named(&'a str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FormatDirective<'a> {
    /// In bytes.
    pub length: usize,
    pub argument: DirectiveArgument<'a>,
    /// The conversion character of a printf directive, and `s` for a field in braces.
    pub conversion: u8,
    /// True if the directive has flags, a width, a precision or a modifier.
    pub has_options: bool,
}

/// Parses `%s`, `%-8.2f`, `%(name)s`, `%1$d`, `%+[2]v`, `%<id>d`, `%<s`, `%llu`, `%tF` or Qt's `%1`
/// at the start of `text`.
pub fn parse_printf_directive(
    text: &[u8],
    context: DirectiveContext,
) -> Option<FormatDirective<'_>> {
    let text = &text[..text.len().min(MAX_DIRECTIVE_LENGTH)];
    let selector_start = 1 + measure_flags(text.strip_prefix(b"%")?, context);
    let selector = &text[selector_start..];
    let selector = &selector[..match selector.first() {
        Some(b'(') if selector_start == 1 => match_balanced(selector, b'(', b')')?,
        Some(b'[') => match_balanced(selector, b'[', b']')?,
        Some(b'<') => match_angle_brackets(selector).unwrap_or(1),
        Some(b'{') if context == DirectiveContext::FormatString => {
            match_balanced(selector, b'{', b'}')?
        }
        _ => 0,
    }];
    let mut end = selector_start + selector.len();
    // Ruby's `%{name}` has no conversion character.
    let (conversion, length) = if selector.starts_with(b"{") {
        (b's', end)
    } else {
        end += measure_flags(&text[end..], context);
        end += measure_length_modifier(&text[end..]);
        match text.get(end) {
            Some(&verb) if verb.is_ascii_alphabetic() || verb == b'@' => (verb, end + 1),
            _ => return parse_qt_directive(text),
        }
    };
    Some(FormatDirective {
        length,
        argument: parse_printf_argument(selector, &text[1..end]),
        conversion,
        has_options: end > 1 + selector.len(),
    })
}

/// Returns the length of the flags, the width and the precision at the start of `text`.
fn measure_flags(text: &[u8], context: DirectiveContext) -> usize {
    let is_format_string = context == DirectiveContext::FormatString;
    let mut length = 0;
    loop {
        length += match &text[length..] {
            [b'0'..=b'9' | b'-' | b'+' | b'#' | b'.' | b'*' | b'$', ..] => 1,
            // PHP's padding character follows a quote.
            [b'\'', _, b'0'..=b'9' | b'-', ..] if is_format_string => 2,
            // In Java, `(` encloses a negative number. In Python, it starts a name.
            [b'(', b',' | b'.' | b'0'..=b'9', ..] if is_format_string => 1,
            [b'(', b'd' | b'f', remaining @ ..]
                if is_format_string
                    && matches!(remaining, [] | [b' ' | b',' | b'.' | b';', ..]) =>
            {
                1
            }
            [b',' | b'\'' | b' ', remaining @ ..] if is_format_string => {
                match is_numeric_conversion(remaining) {
                    true => 1,
                    false => return length,
                }
            }
            _ => return length,
        };
    }
}

/// Returns `true` for the text after the flag in `% x` or `%,10.2f`, but not in `100% done`.
fn is_numeric_conversion(text: &[u8]) -> bool {
    let text = &text[count_leading_bytes(text, |byte| b"0123456789#+-.*".contains(&byte))..];
    let text = &text[measure_length_modifier(text)..];
    match text {
        [b'd', b'B', ..] | [b'd', b'm', b's', ..] => true,
        [verb, remaining @ ..] => {
            b"diuxXfFeEgGsv".contains(verb)
                && !remaining.first().is_some_and(u8::is_ascii_lowercase)
        }
        [] => false,
    }
}

/// Returns the length of the modifier between the flags and the conversion character: a C size
/// modifier, or Java's `t` for dates and times.
fn measure_length_modifier(text: &[u8]) -> usize {
    let (length, verbs): (usize, &[u8]) = match text {
        [b'I', b'3', b'2', ..] | [b'I', b'6', b'4', ..] => (3, b"diuxXo"),
        [b'l', b'l', ..] | [b'h', b'h', ..] => (2, b"diuxXo"),
        [b'l' | b'h', ..] => (1, b"diuxXofegsc"),
        [b'L' | b'j' | b'z', ..] => (1, b"diuxXofeg"),
        [b't' | b'T', verb, remaining @ ..]
            if verb.is_ascii_alphabetic() && count_leading_bytes(remaining, is_word_byte) == 0 =>
        {
            return 1;
        }
        _ => return 0,
    };
    if text.get(length).is_some_and(|verb| verbs.contains(verb)) {
        length
    } else {
        0
    }
}

/// Returns the argument that a directive selects with `selector`, which is empty or in brackets, or
/// with a position such as `2$` at the start of its `options`.
fn parse_printf_argument<'a>(selector: &'a [u8], options: &[u8]) -> DirectiveArgument<'a> {
    let digits = match selector {
        [b'<'] => return DirectiveArgument::Previous,
        [b'[', digits @ .., _] => Some(digits),
        [_, name @ .., _] => return DirectiveArgument::Named(to_text(name)),
        _ => memchr::memchr(b'$', options).map(|end| &options[..end]),
    };
    match digits.and_then(|digits| to_text(digits).parse::<usize>().ok()) {
        Some(position) => DirectiveArgument::Index(position.saturating_sub(1)),
        None => DirectiveArgument::Next {
            skip_count: memchr::memchr_iter(b'*', options).count(),
        },
    }
}

fn parse_qt_directive(text: &[u8]) -> Option<FormatDirective<'_>> {
    let [_, digit @ b'1'..=b'9', remaining @ ..] = text else {
        return None;
    };
    (!remaining.first().is_some_and(u8::is_ascii_digit)).then(|| FormatDirective {
        length: 2,
        argument: DirectiveArgument::Index(usize::from(digit - b'1')),
        conversion: b's',
        has_options: false,
    })
}

/// Parses `{}`, `{0}`, `{name!r:>8}`, `{0,-5:N2}`, `{@Order}` or `{0:{width}}` at the start of
/// `text`.
pub fn parse_brace_directive(
    text: &[u8],
    context: DirectiveContext,
) -> Option<FormatDirective<'_>> {
    let text = &text[..text.len().min(MAX_DIRECTIVE_LENGTH)];
    let length = match_balanced(text, b'{', b'}').filter(|_| text.starts_with(b"{"))?;
    let content = to_text(&text[1..length - 1]);
    let field = content.split([':', '!', ',']).next().unwrap_or_default();
    let path = field.trim_start_matches(['@', '$']);
    let is_path = path
        .chars()
        .all(|c| c.is_alphanumeric() || "_.[]".contains(c));
    // A space after the colon is the fill character in `{0: >5}`, but not in `{id: 5}`.
    let is_object = context == DirectiveContext::AnyText
        && content
            .split_once(": ")
            .is_some_and(|(_, options)| !options.starts_with(['<', '>', '^']));
    if !is_path || is_object {
        return None;
    }
    let argument = match path.parse() {
        Ok(index) => DirectiveArgument::Index(index),
        Err(_) if path.is_empty() => DirectiveArgument::Next { skip_count: 0 },
        Err(_) => DirectiveArgument::Named(path.rsplit('.').next().unwrap_or(path)),
    };
    Some(FormatDirective {
        length,
        argument,
        conversion: b's',
        has_options: field != content,
    })
}

/// Matches `<name>` or `<*>`, and returns its length.
pub fn match_angle_brackets(text: &[u8]) -> Option<usize> {
    const LITERAL_NAMES: [&[u8]; 6] = [
        b"nil",
        b"init",
        b"clinit",
        b"module",
        b"anonymous",
        b"stdin",
    ];
    let name = &text[1..1 + count_leading_bytes(&text[1..], |byte| {
        is_word_byte(byte) || byte == b'-' || byte == b'*'
    })];
    let is_placeholder = !name.is_empty() && text.get(name.len() + 1) == Some(&b'>');
    (is_placeholder && !LITERAL_NAMES.contains(&name)).then_some(name.len() + 2)
}

/// Returns the length of `text` up to the `close` that balances the `open` at its start.
pub fn match_balanced(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let end = text.iter().position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth == 0
    });
    Some(end? + 1)
}

pub fn count_leading_bytes(text: &[u8], predicate: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| predicate(byte)).count()
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// `bytes` is a part of a string between ASCII delimiters, and therefore valid UTF-8.
fn to_text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}
