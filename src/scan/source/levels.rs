//! Classifies the calls whose name does not show whether they report an error: a log level or the
//! standard error stream is an argument, or an earlier call in a chain selects the level.

use super::{
    operands::list_operand_spans,
    outline::{Construct, Operands, SyntaxOutline, is_name_character},
};
use crate::scan::{
    expr::Expr, format_style::FormatStyle, languages::SiteKind, naming, vocabulary::Callee,
};

/// A function can have a level argument if its name contains one of these words.
#[rustfmt::skip]
const LOGGING_WORDS: &[&str] = &["log", "report", "msg", "message", "print", "debug", "define"];
/// A function can have a stream argument if its name contains one of these words.
const OUTPUT_WORDS: &[&str] = &["print", "puts", "write"];
/// The methods that complete a chain such as `log.atError().log("…")`.
const FLUENT_METHODS: &[&str] = &["log", "Msg", "Msgf"];
/// The number of leading arguments that can be a level.
const MAX_LEVEL_POSITION: usize = 3;
const MAX_CHAIN_LENGTH: usize = 20;

/// Returns the kind and the format style of `call`, or `None` if only its name can determine them.
/// The kind is `SiteKind::Ignored` for a level such as `DEBUG`.
pub fn classify_call<'t>(
    outline: &SyntaxOutline<'t>,
    call: &Construct<'t>,
    callee: Callee<'_>,
) -> Option<(SiteKind, Option<FormatStyle>)> {
    let kind = find_stream_argument(outline, call)
        .map(|_| SiteKind::Stderr)
        .or_else(|| Some(find_level_argument(outline, call)?.1))
        .or_else(|| find_chain_level(outline, call, callee.name))
        .or_else(|| find_enclosing_level(outline, call, callee.name))?;
    Some((kind, select_format_style(call, callee.name)))
}

/// Removes the level from the `arguments` of `call`, and the stream and any named options if `style`
/// would print them.
pub fn remove_selector_arguments<'t>(
    outline: &SyntaxOutline<'t>,
    call: &Construct<'t>,
    style: Option<FormatStyle>,
    arguments: &mut Vec<Expr>,
) {
    if let Some((index, _)) = find_level_argument(outline, call) {
        arguments[index] = Expr::Unknown;
    }
    if matches!(style, Some(FormatStyle::Print | FormatStyle::Println))
        && let Some(index) = find_stream_argument(outline, call)
    {
        arguments.remove(index);
        arguments.retain(|argument| !matches!(argument, Expr::Pair { .. }));
    }
}

fn select_format_style(call: &Construct<'_>, name: &str) -> Option<FormatStyle> {
    match name {
        _ if matches!(call.operands, Operands::Tokens(_)) => Some(FormatStyle::Braces),
        "LoggerMessage" | "Define" => Some(FormatStyle::Braces),
        "Fprint" => Some(FormatStyle::Print),
        "Fprintln" => Some(FormatStyle::Println),
        "print" if call.receiver.is_none() => Some(FormatStyle::Println),
        "Msgf" | "elog" | "errmsg" | "errmsg_internal" | "syslog" => Some(FormatStyle::Printf),
        _ => name.contains("printf").then_some(FormatStyle::Printf),
    }
}

/// Returns the index of an argument such as `stderr`, `io::stderr()` or `file=sys.stderr`.
fn find_stream_argument<'t>(outline: &SyntaxOutline<'t>, call: &Construct<'t>) -> Option<usize> {
    if !contains_word(outline.get_unqualified_name(call.name), OUTPUT_WORDS) {
        return None;
    }
    let operands = list_operand_spans(call);
    operands.into_iter().position(|operand| {
        let text = outline.source[operand.range].trim_end_matches("()");
        let qualifier = ["stderr", "Stderr", "STDERR"]
            .iter()
            .find_map(|stream| text.strip_suffix(stream));
        // The `stderr` of another object, as in `print(process.stderr)`, is captured output.
        qualifier.is_some_and(|qualifier| {
            ["", "\\", "os."].contains(&qualifier)
                || qualifier.ends_with("io::")
                || qualifier.starts_with("file")
        })
    })
}

/// Returns the index and the kind of an argument such as `LOG_ERR`, `Level.SEVERE` or `Level = LogLevel.Error`.
fn find_level_argument<'t>(
    outline: &SyntaxOutline<'t>,
    call: &Construct<'t>,
) -> Option<(usize, SiteKind)> {
    if !contains_word(outline.get_unqualified_name(call.name), LOGGING_WORDS) {
        return None;
    }
    let operands = list_operand_spans(call).into_iter();
    operands
        .take(MAX_LEVEL_POSITION)
        .map(|operand| &outline.source[operand.range])
        .take_while(|text| !text.starts_with('"'))
        .enumerate()
        .find_map(|(index, text)| Some((index, parse_level_constant(text)?)))
}

fn parse_level_constant(text: &str) -> Option<SiteKind> {
    // The level can have a number, as in `DEBUG1`.
    let text = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let word = text.rsplit(|c: char| !c.is_alphabetic()).next()?;
    let name = text.rsplit(|c| !is_name_character(c)).next()?;
    // `result.Error` is a value, but `LogLevel.Error` and `level::err` are constants.
    let is_constant = naming::is_upper_case(name) || contains_word(text, &["level", "severity"]);
    parse_level(word.trim_start_matches("Level")).filter(|_| is_constant)
}

fn parse_level(word: &str) -> Option<SiteKind> {
    Some(match word.to_ascii_lowercase().as_str() {
        "alert" | "crit" | "critical" | "dfatal" | "emerg" | "fatal" | "panic" => {
            SiteKind::FatalLog
        }
        "commerror" | "err" | "error" | "severe" => SiteKind::ErrorLog,
        "warn" | "warning" => SiteKind::WarningLog,
        // PostgreSQL uses this level for both progress and failures.
        "log" => SiteKind::Stderr,
        "debug" | "fine" | "info" | "information" | "notice" | "trace" | "verbose" => {
            SiteKind::Ignored
        }
        _ => return None,
    })
}

/// Classifies the first call of a chain such as `log.Warn().Err(err).Msg("…")`.
fn find_chain_level<'t>(
    outline: &SyntaxOutline<'t>,
    call: &Construct<'t>,
    name: &str,
) -> Option<SiteKind> {
    if !FLUENT_METHODS.contains(&name) {
        return None;
    }
    let chain = std::iter::successors(Some(call), |call| outline.get_construct(call.receiver?));
    let names = chain
        .take(MAX_CHAIN_LENGTH)
        .skip(1)
        .map(|call| outline.get_unqualified_name(call.name));
    names
        .filter_map(|name| parse_level(name.strip_prefix("at").unwrap_or(name)))
        .filter(|kind| *kind != SiteKind::Stderr)
        .last()
}

/// Classifies the level of PostgreSQL's `ereport(LEVEL, errmsg("…"))`, if `call` is `errmsg`.
fn find_enclosing_level<'t>(
    outline: &SyntaxOutline<'t>,
    call: &Construct<'t>,
    name: &str,
) -> Option<SiteKind> {
    if !name.starts_with("errmsg") {
        return None;
    }
    let report = outline.find_enclosing_call(call.node)?;
    Some(find_level_argument(outline, report)?.1)
}

/// Returns `true` if `text` contains one of the lower-case `words`, in any case.
fn contains_word(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| {
        let mut windows = text.as_bytes().windows(word.len());
        windows.any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
    })
}
