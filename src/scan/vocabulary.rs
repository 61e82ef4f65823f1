//! Classifies function calls by name: reporters, formatters, and the functions that pass on or
//! append text.

use aho_corasick::AhoCorasick;

use super::{
    format_style::FormatStyle,
    languages::{SiteKind, SourceLanguage},
    naming::{self, is_capitalized, is_error_class},
};

/// The reporters of all languages. Those of a specific language have priority.
const COMMON_REPORTERS: &[(SiteKind, &str)] = &[
    (
        SiteKind::Ignored,
        "is* has* get* expect* assertR* assertT* assert_r* ignore* suppress*",
    ),
    (SiteKind::FatalLog, "fatal critical"),
    (SiteKind::ErrorLog, "error .exception"),
    (SiteKind::WarningLog, "warn warning"),
    (SiteKind::Check, "assert"),
    (SiteKind::Helper, "fail"),
];

const COMMON_FORMATTERS: &[(FormatStyle, &str)] = &[(FormatStyle::Inferred, "format sprintf")];

/// The functions whose result is the text of their operands.
const TEXT_FUNCTIONS: &[(TextFunction, &str)] = &[
    (
        TextFunction::Translation,
        "_ __ N_ gettext ugettext gettext_lazy ugettext_lazy gettext_noop pgettext pgettext_lazy \
         *_gettext dgettext t tr translate",
    ),
    (
        TextFunction::Plural,
        "ngettext ungettext ngettext_lazy n_ _n Q_",
    ),
    (TextFunction::Margin, "trimMargin stripMargin"),
    (
        TextFunction::Join,
        "join Join joinToString mkString implode",
    ),
    (
        TextFunction::Identity,
        "dedent cleandoc strip lstrip rstrip trim Trim chomp squish freeze dup strip_heredoc \
         stripIndent trimIndent TrimSpace toString ToString to_string to_owned into as_str c_str \
         to_s str .String getvalue String.from String.valueOf Text Text.from_markup \
         std.string std.string_view QString QStringLiteral QLatin1String TEXT _T",
    ),
    // Colors and styles.
    (
        TextFunction::Identity,
        "chalk.* click.style colored bold dim red yellow green cyan color.RedString color.YellowString",
    ),
];

/// The functions that are too frequent to keep as possible reporters, and that never are.
const NON_REPORTERS: &str = "info* Info* debug* Debug* trace* Trace* fine* put* equals* Equals \
    contains* Contains startsWith endsWith out.* append* Append*";

#[rustfmt::skip]
const HELPER_SUFFIXES: &[&str] = &[
    "Error", "Exception", "Warning", "_error", "_err", "_exception", "_warning", "_warn",
];

/// How the result of a function depends on the text of its operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextFunction {
    /// Trims, converts or colors its operand.
    Identity,
    /// Like `Identity`, but further arguments fill in the text.
    Translation,
    /// Selects one of its first two arguments.
    Plural,
    /// Removes the `|` at the start of each line.
    Margin,
    /// Joins a list with a separator.
    Join,
}

/// How a call changes a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteCall {
    /// Appends to its receiver, which can also be a list unless `is_text` is true.
    Method { is_text: bool },
    /// Empties its receiver.
    Clear,
    /// Inserts its last argument at the start of its receiver.
    Prepend,
    /// Changes its receiver in another way.
    Edit,
    /// Appends text to its first argument.
    AppendText,
    /// Appends to the list in its first argument.
    AppendItems,
    /// Stores the result of the format string at `format_index` in its first argument.
    Replace { format_index: usize },
}

/// The function patterns of one language, including those from `scan.functions`.
pub struct Vocabulary {
    custom_reporters: Vec<(CalleePattern, SiteKind)>,
    reporters: Vec<(CalleePattern, SiteKind)>,
    non_reporters: Vec<(CalleePattern, ())>,
    formatters: Vec<(CalleePattern, FormatStyle)>,
    text_functions: Vec<(CalleePattern, TextFunction)>,
    keywords: AhoCorasick,
}

/// The target of a call. In `self.log.error(…)`, the receiver is `log` and the name is `error`.
#[derive(Debug, Clone, Copy)]
pub struct Callee<'a> {
    /// `Some("")` if the receiver has no name, such as a literal.
    pub receiver: Option<&'a str>,
    pub name: &'a str,
}

/// A pattern of the form `name`, `receiver.name`, or `.name` for any receiver. A `*` at either or
/// both ends of the name matches any text.
struct CalleePattern {
    receiver: Option<String>,
    name: String,
}

impl Vocabulary {
    pub fn new(language: &SourceLanguage, custom_functions: &[String]) -> Self {
        let custom_reporters = custom_functions.iter().map(|name| {
            let kind = match name.to_lowercase().contains("warn") {
                true => SiteKind::WarningLog,
                false => SiteKind::Error,
            };
            (CalleePattern::new(name), kind)
        });
        let custom_reporters: Vec<_> = custom_reporters.collect();
        let reporters: Vec<_> = parse_patterns(language.reporters)
            .chain(parse_patterns(COMMON_REPORTERS))
            .collect();
        let keywords = custom_reporters
            .iter()
            .chain(&reporters)
            .filter(|(_, kind)| *kind != SiteKind::Ignored)
            .map(|(pattern, _)| pattern.get_keyword())
            .chain(language.keywords.iter().copied());
        Self {
            keywords: AhoCorasick::new(keywords)
                .expect("the keyword count is within the size limit of the automaton"),
            formatters: parse_patterns(language.formatters)
                .chain(parse_patterns(COMMON_FORMATTERS))
                .collect(),
            text_functions: parse_patterns(TEXT_FUNCTIONS).collect(),
            non_reporters: parse_patterns(&[((), NON_REPORTERS)]).collect(),
            custom_reporters,
            reporters,
        }
    }

    /// Returns `true` if `source` contains a keyword, and can therefore contain an error site.
    pub fn has_keyword(&self, source: &[u8]) -> bool {
        self.keywords.is_match(source)
    }

    /// Returns how a call of `callee` reports an error, or `None` if it reports none.
    pub fn classify_reporter(&self, callee: Callee<'_>, is_constructor: bool) -> Option<SiteKind> {
        let builtin_kind = || find_match(&self.reporters, callee).filter(|_| !is_constructor);
        if let Some(kind) = find_match(&self.custom_reporters, callee).or_else(builtin_kind) {
            return (kind != SiteKind::Ignored).then_some(kind);
        }
        let is_on_error_class = callee.receiver.is_some_and(is_error_class);
        if is_error_class(callee.name)
            || (is_on_error_class && (callee.name == "new" || is_capitalized(callee.name)))
        {
            return Some(SiteKind::Error);
        }
        let is_helper = HELPER_SUFFIXES
            .iter()
            .any(|suffix| callee.name.ends_with(suffix));
        (is_on_error_class || is_helper || naming::has_reporter_word(callee.name))
            .then_some(SiteKind::Helper)
    }

    /// Returns `false` if `callee` is known not to be one of the project's reporters.
    pub fn may_be_reporter(&self, callee: Callee<'_>) -> bool {
        find_match(&self.non_reporters, callee).is_none()
            && find_match(&self.reporters, callee) != Some(SiteKind::Ignored)
            && self.find_text_function(callee).is_none()
            && self.find_format_style(callee).is_none()
    }

    /// Returns the format style of `callee`, or `None` if it is not a formatting function.
    pub fn find_format_style(&self, callee: Callee<'_>) -> Option<FormatStyle> {
        find_match(&self.formatters, callee)
    }

    pub fn find_text_function(&self, callee: Callee<'_>) -> Option<TextFunction> {
        find_match(&self.text_functions, callee)
    }
}

/// Returns how a call of the function, method or macro `name` changes a variable. `starts_at_zero`
/// tells whether its first argument is `0`.
pub fn classify_write_call(
    name: &str,
    has_receiver: bool,
    is_macro: bool,
    starts_at_zero: impl Fn() -> bool,
) -> Option<WriteCall> {
    Some(match name {
        "write" | "writeln" if is_macro => WriteCall::AppendText,
        "Fprint"
        | "Fprintf"
        | "Fprintln"
        | "strcat"
        | "strlcat"
        | "strncat"
        | "StrAppend"
        | "appendStringInfo"
        | "appendStringInfoString"
        | "appendPQExpBuffer"
        | "appendPQExpBufferStr"
        | "strbuf_addf"
        | "strbuf_addstr" => WriteCall::AppendText,
        "snprintf" | "vsnprintf" => WriteCall::Replace { format_index: 2 },
        "asprintf" | "vasprintf" => WriteCall::Replace { format_index: 1 },
        "append" | "array_push" if !has_receiver => WriteCall::AppendItems,
        _ if !has_receiver => return None,
        "clear" | "Clear" | "reset" | "Reset" => WriteCall::Clear,
        "setLength" | "truncate" | "Truncate" | "resize" if starts_at_zero() => WriteCall::Clear,
        "insert" | "Insert" | "insert_str" if starts_at_zero() => WriteCall::Prepend,
        "prepend" | "unshift" => WriteCall::Prepend,
        "delete" | "erase" | "insert" | "Insert" | "insert_str" | "pop" | "remove" | "Remove"
        | "reverse" | "shift" | "splice" => WriteCall::Edit,
        "Append" | "AppendFormat" | "AppendLine" | "appendLine" | "push_str" | "WriteString"
        | "WriteByte" | "WriteRune" => WriteCall::Method { is_text: true },
        "<<" | "add" | "Add" | "append" | "emplace_back" | "extend" | "push" | "push_back"
        | "write" => WriteCall::Method { is_text: false },
        _ => return None,
    })
}

/// Returns `true` if the method `name` appends to a string or a buffer, and returns it.
pub fn is_chained_append(name: &str) -> bool {
    matches!(
        name,
        "<<" | "append" | "appendLine" | "Append" | "AppendFormat" | "AppendLine"
    )
}

impl Callee<'_> {
    /// Returns the class that the call constructs: `Timeout` for `Timeout(…)` and `Timeout.new(…)`.
    pub fn get_class_name(self) -> Option<String> {
        let factory_class = self
            .receiver
            .filter(|receiver| self.name == "new" || is_error_class(receiver));
        let name = factory_class.unwrap_or(self.name);
        is_capitalized(name).then(|| name.to_owned())
    }
}

impl CalleePattern {
    /// Parses `pattern`. The separators `::`, `->` and `\` are equivalent to `.`.
    fn new(pattern: &str) -> Self {
        let normalized = pattern
            .replace("::", ".")
            .replace("->", ".")
            .replace('\\', ".")
            .replace('$', "");
        let mut segments = normalized.rsplit('.').map(str::to_owned);
        Self {
            name: segments.next().unwrap_or_default(),
            receiver: segments.next(),
        }
    }

    fn is_match(&self, callee: Callee<'_>) -> bool {
        let has_name = match (self.name.strip_prefix('*'), self.name.strip_suffix('*')) {
            (Some(_), Some(_)) => callee.name.contains(self.name.trim_matches('*')),
            (Some(suffix), _) => callee.name.ends_with(suffix),
            (_, Some(prefix)) => callee.name.starts_with(prefix),
            // The pattern `oops` also matches the macro `oops!`.
            _ => {
                callee.name == self.name
                    || callee.name.strip_suffix('!') == Some(self.name.as_str())
            }
        };
        has_name
            && match self.receiver.as_deref() {
                None => true,
                Some("") => callee.receiver.is_some(),
                expected => expected == callee.receiver,
            }
    }

    /// Returns a substring of the source text of every matching call.
    fn get_keyword(&self) -> &str {
        match self.name.trim_matches('*') {
            "" => self.receiver.as_deref().unwrap_or_default(),
            name => name,
        }
    }
}

/// Splits the space-separated patterns of each row, and pairs each with the value of its row.
fn parse_patterns<T: Copy>(rows: &[(T, &str)]) -> impl Iterator<Item = (CalleePattern, T)> {
    rows.iter().flat_map(|&(value, patterns)| {
        patterns
            .split_whitespace()
            .map(move |pattern| (CalleePattern::new(pattern), value))
    })
}

fn find_match<T: Copy>(table: &[(CalleePattern, T)], callee: Callee<'_>) -> Option<T> {
    table
        .iter()
        .find(|(pattern, _)| pattern.is_match(callee))
        .map(|&(_, value)| value)
}
