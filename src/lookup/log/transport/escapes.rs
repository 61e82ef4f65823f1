//! Decodes the escapes that JSON, logfmt, syslog and HTML apply to a message.

use std::borrow::Cow;

use regex::Captures;

use crate::lookup::log::patterns::{
    ESCAPED_LINE_BREAK, MARKUP_ESCAPE, QUOTED_VALUE, STRING_ESCAPE,
};

/// Decodes the escapes in `line`. The result can have several lines. A backslash outside a quoted
/// value is kept, because it can be part of a Windows path.
pub fn unescape_line(line: &str) -> Cow<'_, str> {
    let text = match MARKUP_ESCAPE.is_match(line) {
        true => MARKUP_ESCAPE.replace_all(line, decode_markup_escape),
        false => line.into(),
    };
    if !text.contains('\\') {
        text
    } else if QUOTED_VALUE.is_match(&text) {
        unescape_quoted_values(&text).into()
    } else if ESCAPED_LINE_BREAK.is_match(&text) {
        unescape_string(&text).into_owned().into()
    } else {
        text
    }
}

/// The closing quote becomes a tab, which ends the message even if that contains quotes.
fn unescape_quoted_values(text: &str) -> String {
    let (mut result, mut copied_length) = (String::new(), 0);
    for value in QUOTED_VALUE.find_iter(text) {
        if value.as_str().contains('\\') && value.start() >= copied_length {
            let unescaped = unescape_string(value.as_str());
            result.extend([&text[copied_length..value.start()], &unescaped, "\t"]);
            copied_length = value.end() + usize::from(text[value.end()..].starts_with('"'));
        }
    }
    result + &text[copied_length..]
}

/// `text` is the content of a JSON string.
pub fn unescape_string(text: &str) -> Cow<'_, str> {
    match text.contains('\\') {
        true => STRING_ESCAPE.replace_all(text, decode_string_escape),
        false => text.into(),
    }
}

fn decode_markup_escape(escape: &Captures<'_>) -> String {
    let decoded = match &escape[0] {
        "#012" => "\n",
        "&lt;" => "<",
        "&gt;" => ">",
        "&amp;" => "&",
        "&quot;" | "&#34;" => "\"",
        "&#39;" | "&#x27;" => "'",
        duration if duration.starts_with('[') && !duration.ends_with('m') => duration,
        _ => "",
    };
    decoded.to_owned()
}

fn decode_string_escape(escape: &Captures<'_>) -> String {
    match &escape[0] {
        r"\n" => "\n".to_owned(),
        r"\t" => "\t".to_owned(),
        r"\r" => String::new(),
        escapes if escapes.starts_with(r"\u") => {
            let code_units = escapes
                .split(r"\u")
                .filter_map(|digits| u16::from_str_radix(digits, 16).ok());
            String::from_utf16_lossy(&Vec::from_iter(code_units))
        }
        escape => escape[1..].to_owned(),
    }
}
