//! The supported languages. Each has a tree-sitter query, which describes its syntax with the
//! captures in `source/construct.rs`, and a row in `table.rs`, which lists its error functions.
//! A second query in `context/` describes its control flow.

mod c;
mod csharp;
mod kotlin;
mod scala;
mod table;

use std::path::Path;

pub use self::table::LANGUAGES;
use super::format_style::FormatStyle;

pub struct SourceLanguage {
    pub name: &'static str,
    /// The first of the languages that can use each other's definitions.
    pub family: &'static str,
    extensions: &'static [&'static str],
    pub grammar: fn() -> tree_sitter::Language,
    pub query_source: &'static str,
    /// The query for control flow, which `--context` appends to `query_source`.
    pub context_query_source: &'static str,
    /// A file is parsed only if it contains one of these strings or the name of a reporter.
    pub keywords: &'static [&'static str],
    /// The functions that report an error, as space-separated patterns. The first match applies.
    pub reporters: &'static [(SiteKind, &'static str)],
    /// The functions that fill in a template. A function can be both a reporter and a formatter.
    pub formatters: &'static [(FormatStyle, &'static str)],
    /// The methods that return the message of an error type.
    pub message_methods: &'static [&'static str],
    pub features: &'static [LanguageFeature],
}

#[derive(PartialEq, Eq)]
pub enum LanguageFeature {
    /// Names are visible in all files of a directory without an import.
    DirectoryScope,
    /// A call without a receiver can refer to a method of the current object.
    ImplicitReceiver,
    /// A backslash at the end of a line in a string also removes the next line's indentation.
    TrimmingContinuation,
    /// A multi-line literal loses the indentation that all its lines have.
    TextBlocks,
    /// The escape sequences `\x41` and `\101` are bytes of UTF-8 text, and not code points.
    ByteEscapes,
    /// A backslash before a letter without an escape sequence, such as `\e`, has no effect.
    IdentityEscapes,
    /// A name from another file is visible only if it is imported.
    ExplicitImports,
    /// The last expression of a function is its return value.
    ImplicitReturn,
    /// Loggers usually have printf directives, and not `{}`.
    PrintfLogging,
    /// A wrapper prints only its own message, and a report lists the causes separately.
    SeparateCauses,
    /// The source has C's preprocessor directives and macros.
    Preprocessor,
    /// Valid code often has syntax errors, so only one that affects a message is reported.
    IncompleteGrammar,
    /// A file with a syntax error is parsed again with these masks.
    MaskedSyntax(&'static [SyntaxMask]),
    /// A function such as `ReportError` can be named like a class, so only a constructor has one.
    CapitalizedFunctions,
}

/// Hides valid syntax that a grammar rejects.
#[derive(PartialEq, Eq)]
pub struct SyntaxMask {
    /// A regular expression with one group.
    pub pattern: &'static str,
    /// The ASCII text that is repeated to overwrite the group.
    pub filler: &'static str,
}

/// How a site reports its message. If a message has sites of several kinds, the kind that is
/// declared first determines the record's type and primary location.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SiteKind {
    /// An entry in an error table, usually with a code.
    Entry,
    /// A constructor of an error.
    Error,
    /// A statement that throws its argument, which is a message or an error.
    Throw,
    /// The message that an error type defines for itself.
    Description,
    /// A wrapper whose text is its message, a colon and the wrapped error.
    Wrapper,
    Panic,
    /// A precondition or an assertion.
    Check,
    /// A function that creates or reports an error. Its arguments may be fragments of a message.
    Helper,
    FatalLog,
    ErrorLog,
    WarningLog,
    /// Output to standard error, which may also be progress or usage text.
    Stderr,
    /// A function whose name resembles that of a reporter, but that reports no error.
    Ignored,
}

impl SourceLanguage {
    /// Returns the index of C if `path` is a `.h` file whose `source` has no syntax of C++.
    pub fn detect_c_header(path: &Path, source: &[u8]) -> Option<usize> {
        let is_c_header = path.extension()? == "h"
            && (c::CPP_KEYWORDS.iter())
                .all(|word| memchr::memmem::find(source, word.as_bytes()).is_none());
        LANGUAGES
            .iter()
            .position(|language| is_c_header && language.name == c::C.name)
    }

    /// Returns the index into [`LANGUAGES`] for the extension of `path`.
    pub fn find_index(path: &Path) -> Option<usize> {
        let extension = path.extension()?.to_str()?;
        LANGUAGES
            .iter()
            .position(|language| language.extensions.contains(&extension))
    }
}
