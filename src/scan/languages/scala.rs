//! Scala.

use super::{LanguageFeature::*, SiteKind::*, SourceLanguage};
use crate::scan::format_style::FormatStyle::*;

pub const SCALA: SourceLanguage = SourceLanguage {
    name: "Scala",
    family: "Java",
    extensions: &["scala"],
    grammar: || tree_sitter_scala::LANGUAGE.into(),
    query_source: include_str!("scala.scm"),
    context_query_source: include_str!("context/scala.scm"),
    keywords: &["throw ", "Exception", "Error", "ERR"],
    reporters: &[
        (Throw, "sys.error"),
        (Check, "require assume checkArgument checkState"),
        (ErrorLog, "logError"),
        (WarningLog, "logWarning"),
        (Stderr, "err.print*"),
        (Helper, "Left failAnalysis abort errorAndAbort"),
    ],
    formatters: &[
        (MessageFormat, "MessageFormat.format"),
        (Printf, "format formatted printf"),
    ],
    message_methods: &["getMessage"],
    features: &[ImplicitReceiver, ImplicitReturn, IncompleteGrammar],
};
