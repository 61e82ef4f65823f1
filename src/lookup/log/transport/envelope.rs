//! Converts a line of a JSON log to the text that a plain logger would have printed.

use super::escapes::unescape_string;
use crate::lookup::log::patterns::{
    DETAIL_KEY, JSON_OBJECT, JSON_TOKEN, LABEL_KEY, MESSAGE_KEY, TEXT_VALUE,
};

/// Returns `level=error: message: detail` for a JSON object that has a message field. A detail with
/// several lines, such as a stack trace, starts on a new line.
pub fn unwrap_envelope(line: &str) -> Option<String> {
    if !line.starts_with(['{', '[', ',', ' ']) || !JSON_OBJECT.is_match(line) {
        return None;
    }
    let mut message = None;
    let [mut labels, mut details, mut traces] = [const { String::new() }; 3];
    let mut key = "";
    for token in JSON_TOKEN.find_iter(line).map(|token| token.as_str()) {
        let string = token
            .strip_prefix('"')
            .and_then(|rest| rest.rsplit_once('"'));
        let text = string.map_or(token, |(text, _)| text);
        let value = unescape_string(text);
        let value = value.trim_end_matches('\n');
        // The elements of an array have the key of the array.
        if token.ends_with(':') {
            key = text;
        } else if message.is_none() && string.is_some() && MESSAGE_KEY.is_match(key) {
            message = Some(value.to_owned());
        } else if LABEL_KEY.is_match(key) {
            labels.extend([key, "=", value, ": "]);
        } else if value.contains('\n') {
            traces.extend(["\n", value]);
        } else if !value.is_empty() && (DETAIL_KEY.is_match(key) || TEXT_VALUE.is_match(value)) {
            details.extend([": ", value]);
        }
    }
    Some([labels, message?, details, traces].concat())
}
