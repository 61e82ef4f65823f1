//! Predicates that recognize error classes, error codes and message fields by naming convention.

use crate::{model::HintKind, secrets};

const ERROR_CLASS_SUFFIXES: &[&str] = &["Error", "Exception", "Warning", "Failure"];
#[rustfmt::skip]
const ERROR_WORDS: &[&str] = &[
    "err", "errs", "errmsg", "error", "errors", "exception", "exceptions", "failure",
];
#[rustfmt::skip]
const MESSAGE_WORDS: &[&str] = &[
    "message", "msg", "detail", "description", "desc", "reason", "text", "err", "error", "fmt",
    "template",
];
#[rustfmt::skip]
const FAILURE_KEYWORDS: &[&str] = &[
    "error", "warn", "fatal", "fail", "cannot", "n't ", "not ", "unable", "invalid", "illegal",
    "unknown", "missing", "unsupported", "denied", "exceed", "must ",
    " no ", " bad ", " too ", "already", "conflict", "corrupt", "incorrect", "out of ", "refused",
    "require", "expect", " null", "timed out", "unrecogni", "wrong",
];
#[rustfmt::skip]
const LOGGER_WORDS: &[&str] = &[
    "console", "glog", "klog", "lg", "log", "logger", "logging", "logrus", "slog", "warnings",
];
/// The names of parameters that contain a complete message.
#[rustfmt::skip]
const MESSAGE_PARAMETER_WORDS: &[&str] = &[
    "message", "msg", "errmsg", "reason", "detail", "details", "description", "explanation", "why",
    "warning", "format", "fmt", "template", "error", "err",
];
/// The other names of parameters that contain text.
#[rustfmt::skip]
const TEXT_PARAMETER_WORDS: &[&str] = &[
    "args", "desc", "f", "line", "m", "messages", "s", "str", "string", "text", "what",
];
#[rustfmt::skip]
const VALUE_WORDS: &[&str] = &[
    "action", "class", "column", "command", "expression", "feature", "field", "file", "format", "id",
    "input", "key", "kind", "label", "method", "name", "op", "operation", "option", "path", "query",
    "sql", "table", "type", "url", "value",
];
/// The first words of names that are frequent in libraries, such as `getMessage` or `to_json`.
const ACCESSOR_WORDS: &[&str] = &["as", "get", "has", "is", "set", "to"];
/// The starts of sentences that tell the reader what to do, and follow the error itself.
#[rustfmt::skip]
const ADVICE_PREFIXES: &[&str] = &[
    "and ", "check ", "consider ", "did you", "for more", "hint", "however", "if you", "make sure",
    "note", "or ", "perhaps ", "please ", "read ", "run ", "see ", "tip", "to ", "try ", "use ",
    "you can", "you may",
];
/// In a file that does not define it, such a name probably refers to the standard library.
#[rustfmt::skip]
const STANDARD_CLASSES: &[&str] = &[
    "ArgumentError", "ArgumentException", "AssertionError", "AttributeError", "ConnectionError",
    "DomainException", "Error", "Exception", "IOException", "IllegalArgumentException",
    "IllegalStateException", "ImportError", "IndexError", "InvalidArgumentException",
    "InvalidOperationException", "KeyError", "LogicException", "NotImplementedError", "OSError",
    "ParseException", "RangeError", "RuntimeError", "RuntimeException", "SQLException",
    "StandardError", "SyntaxError", "TimeoutError", "TimeoutException", "TypeError",
    "UnexpectedValueException", "UnsupportedOperationException", "ValueError",
];
const HINT_WORDS: &[&str] = &[
    "advice",
    "errhint",
    "help",
    "hint",
    "remedy",
    "suggestion",
    "tip",
];
const NOTE_WORDS: &[&str] = &["errdetail", "note"];
/// The other words of a name such as `with_help` or `hint_text`.
const HINT_AFFIXES: &[&str] = &["add", "message", "msg", "set", "stmt", "text", "with"];

/// Returns `true` if `name` starts with an upper-case letter, after any underscores.
pub fn is_capitalized(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// Returns `true` for a name such as `MAX_SIZE` or `E001`.
pub fn is_upper_case(name: &str) -> bool {
    is_capitalized(name) && !name.contains(char::is_lowercase)
}

/// Returns `true` for a name such as `ParseError` or `IOException`.
pub fn is_error_class(name: &str) -> bool {
    is_capitalized(name)
        && ERROR_CLASS_SUFFIXES
            .iter()
            .any(|suffix| name.ends_with(suffix))
}

/// Returns `true` if a type with the base `name` is an error type.
pub fn is_error_base(name: &str) -> bool {
    is_error_class(name) || matches!(name, "Throwable" | "exception") || name.ends_with("_error")
}

pub fn is_standard_class(name: &str) -> bool {
    STANDARD_CLASSES.contains(&name)
}

/// Returns `true` for a name such as `ApiErrorCode`, `ERR_TIMEOUT` or `default_error_messages`.
pub fn has_error_word(name: &str) -> bool {
    has_word(name, ERROR_WORDS)
}

/// Returns `true` for a name such as `addWarning`, `warn_once` or `deprecated`.
pub fn has_warning_word(name: &str) -> bool {
    let words = [
        "warn",
        "warning",
        "warnings",
        "deprecate",
        "deprecated",
        "deprecation",
    ];
    has_word(name, &words)
}

/// Returns `true` for a name such as `MESSAGES`, `formatMessage` or `errMsg`.
pub fn has_message_word(name: &str) -> bool {
    has_word(name, &["message", "messages", "msg", "msgs"])
}

/// Returns `true` for a table such as `MESSAGES` or `default_messages`.
pub fn is_message_table(name: &str) -> bool {
    ends_with_word(name, &["messages", "msgs"])
}

/// Returns `true` for a text such as `errors.diskFull`.
pub fn is_resource_key(text: &str) -> bool {
    let is_segment = |segment: &str| {
        segment.starts_with(|c: char| c.is_ascii_alphabetic())
            && segment
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    text.contains('.') && text.split('.').all(is_segment)
}

/// Returns `true` for a name such as `error_buffer` or `errBuf`.
pub fn is_buffer_name(name: &str) -> bool {
    ends_with_word(name, &["buf", "buffer", "builder"])
}

/// Returns `true` for an expression such as `Locale.ROOT` or `CultureInfo.InvariantCulture`.
pub fn is_locale_name(name: &str) -> bool {
    has_word(name, &["locale", "culture", "provider"]) || matches!(name, "ROOT" | "ENGLISH" | "US")
}

/// Returns `true` for a function such as `write_error_line`, `failWith` or `warn_once`.
pub fn has_reporter_word(name: &str) -> bool {
    has_word(name, &["error", "fatal"])
        || has_warning_word(name)
        || iter_words(name).next() == Some("fail")
}

/// Returns `true` for a list such as `errors`, `error_messages` or `warnings`.
pub fn is_error_list(name: &str) -> bool {
    let lists = [
        "errors",
        "errs",
        "failures",
        "problems",
        "violations",
        "warnings",
    ];
    ends_with_word(name, &lists)
        || (has_error_word(name) && ends_with_word(name, &["list", "messages", "msgs"]))
}

/// Returns `true` for a name such as `message`, `errMsg` or `default_detail`.
pub fn is_message_label(name: &str) -> bool {
    ends_with_word(name, MESSAGE_WORDS)
}

/// Returns `true` for a parameter such as `message`, `reason` or `errorFormat`.
pub fn is_message_parameter(name: &str) -> bool {
    ends_with_word(name, MESSAGE_PARAMETER_WORDS)
}

/// Returns `true` for a message parameter, and for one such as `text` or `s`.
pub fn is_text_parameter(name: &str) -> bool {
    is_message_parameter(name) || ends_with_word(name, TEXT_PARAMETER_WORDS)
}

/// Returns `true` for a parameter such as `typeName` or `path`, which contains no sentence.
pub fn is_value_name(name: &str) -> bool {
    ends_with_word(name, VALUE_WORDS)
}

/// Returns `true` if a library is unlikely to have a method `name`, so that a call on any object
/// refers to the project's method.
pub fn is_distinctive_method(name: &str) -> bool {
    match &split_identifier(name)[..] {
        [first, _, ..] => !ACCESSOR_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(first)),
        _ => false,
    }
}

/// Returns `true` if the two names end with the same word, as `reporter` and `ConsoleReporter` do.
pub fn is_named_after(variable: &str, type_name: &str) -> bool {
    let words = split_identifier(variable);
    words
        .last()
        .is_some_and(|word| ends_with_word(type_name, &[word]))
}

/// Returns `true` if a variable with `name` probably contains one string, and not a list or a
/// character.
pub fn is_string_name(name: &str) -> bool {
    let is_plural =
        name.ends_with('s') && !["ss", "us", "alias"].iter().any(|end| name.ends_with(end));
    let other_types = [
        "argv", "b", "c", "ch", "char", "list", "map", "r", "rune", "set", "slice",
    ];
    (name == "s" || !is_plural) && !ends_with_word(name, &other_types)
}

/// Returns `true` if `text`, the value of the member `name`, is a credential by that name or by one
/// of its `owners`, as in `config.secrets.admin`. A class such as `Token` can also have messages.
pub fn is_credential_member<'o>(
    mut owners: impl Iterator<Item = &'o str>,
    name: &str,
    text: &str,
) -> bool {
    secrets::is_credential_constant(name, text)
        || (owners.any(|owner| secrets::is_credential_constant(owner, text))
            && !(has_message_word(name) || has_error_word(name) || has_failure_keyword(text)))
}

/// Returns `true` if `text` starts like a hint.
pub fn is_advice(text: &str) -> bool {
    let text = text.to_lowercase();
    ADVICE_PREFIXES
        .iter()
        .any(|prefix| text.starts_with(prefix))
}

/// Returns `true` for `API-06`, `E0308`, `ERR_TIMEOUT` or `models.E001`, and `false` for `invalid`
/// or `GET`.
pub fn is_error_code(text: &str) -> bool {
    let last_segment = text.rsplit('.').next().unwrap_or(text);
    let is_single_token = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let is_errno =
        last_segment.starts_with('E') && last_segment.len() > 3 && last_segment != "ERROR";
    let is_constant = is_upper_case(last_segment)
        && (is_errno || last_segment.contains(|c: char| c.is_ascii_digit() || c == '_'));
    is_single_token && (is_constant || is_numbered_code(last_segment))
}

/// Returns `true` for `E0308` or `Doris-05`, and `false` for `UTF-8` or `Base64`.
pub fn is_numbered_code(text: &str) -> bool {
    let prefix = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let min_digit_count = if prefix.ends_with('-') { 2 } else { 3 };
    is_capitalized(text) && text.len() - prefix.len() >= min_digit_count
}

/// Returns `true` if `text` contains a word that is typical of error messages.
pub fn has_failure_keyword(text: &str) -> bool {
    let text = format!(" {}", text.to_lowercase());
    FAILURE_KEYWORDS
        .iter()
        .any(|keyword| text.contains(keyword))
}

/// Returns `true` for a variable such as `err`, `readErr` or `err2`, and `false` for `errClosed`.
pub fn is_error_variable(name: &str) -> bool {
    let stem = name
        .trim_start_matches('$')
        .trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.ends_with("err") || stem.ends_with("Err"))
        && stem != "stderr"
        && stem.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Returns `true` for the receiver of a logging call, such as `log`, `LOGGER` or `console`.
pub fn is_logger(name: &str) -> bool {
    ends_with_word(name, LOGGER_WORDS)
}

/// Classifies the name of an argument or a function that attaches a text to an error, such as
/// `hint_stmt`, `add_note` or `errhint`.
pub fn classify_hint_name(name: &str) -> Option<HintKind> {
    let mut words = split_identifier(name);
    words.retain(|word| !is_listed(word, HINT_AFFIXES));
    match &words[..] {
        [word] if is_listed(word, HINT_WORDS) => Some(HintKind::Hint),
        [word] if is_listed(word, NOTE_WORDS) => Some(HintKind::Note),
        _ => None,
    }
}

/// Returns `true` for the name of a field that contains an error code.
pub fn is_code_label(name: &str) -> bool {
    let words = split_identifier(name).join(" ");
    is_listed(&words, &["code", "error code", "err code", "reference"])
}

/// Returns `true` if `text`, the value of such a field, is a code: `E0308` or `disk-full`.
pub fn is_declared_code(text: &str) -> bool {
    let is_kebab_case = text.contains('-')
        && text
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    is_kebab_case || is_error_code(text)
}

pub fn has_word(name: &str, words: &[&str]) -> bool {
    iter_words(name).any(|word| is_listed(word, words))
}

fn ends_with_word(name: &str, words: &[&str]) -> bool {
    iter_words(name)
        .last()
        .is_some_and(|word| is_listed(word, words))
}

fn is_listed(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

fn split_identifier(name: &str) -> Vec<&str> {
    iter_words(name).collect()
}

/// Iterates over the words of `name`, which is in camel case or snake case.
fn iter_words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic())
        .flat_map(|mut run| {
            std::iter::from_fn(move || {
                let bytes = run.as_bytes();
                let end = (1..bytes.len()).find(|&index| {
                    bytes[index].is_ascii_uppercase()
                        && (bytes[index - 1].is_ascii_lowercase()
                            || bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase))
                });
                let word;
                (word, run) = run.split_at(end.unwrap_or(run.len()));
                (!word.is_empty()).then_some(word)
            })
        })
}
