//! C#.

use super::{LanguageFeature::*, SiteKind::*, SourceLanguage};
use crate::scan::format_style::FormatStyle::*;

pub const CSHARP: SourceLanguage = SourceLanguage {
    name: "C#",
    family: "C#",
    extensions: &["cs"],
    grammar: || tree_sitter_c_sharp::LANGUAGE.into(),
    query_source: include_str!("csharp.scm"),
    context_query_source: include_str!("context/csharp.scm"),
    keywords: &["throw ", "Exception"],
    reporters: &[
        // Release builds omit the calls of `Debug`.
        (
            Ignored,
            "Debug.Assert Debug.Fail Debug.Write* Assert.* Is* Has*",
        ),
        (Stderr, "Error.Write*"),
        (FatalLog, "LogCritical Fatal FatalFormat FailFast"),
        (ErrorLog, "LogError Error ErrorFormat TraceError WriteError"),
        (
            WarningLog,
            "LogWarning Warn WarnFormat Warning TraceWarning WriteWarning",
        ),
        (Check, "Trace.Assert Contract.Requires Guard.* Ensure.*"),
        (Throw, "Throw*"),
        (
            Helper,
            "*Error *Exception Fail Failure BadRequest NotFound Conflict Unauthorized Problem \
             StatusCode",
        ),
    ],
    formatters: &[
        (
            Braces,
            "Format AppendFormat FormatWith FormatInvariant LogCritical LogError LogWarning",
        ),
        (Concat, "string.Concat String.Concat"),
    ],
    message_methods: &["Message"],
    features: &[ImplicitReceiver, IncompleteGrammar, CapitalizedFunctions],
};
