//! Kotlin.

use super::{LanguageFeature::*, SiteKind::*, SourceLanguage, SyntaxMask};
use crate::scan::format_style::FormatStyle::*;

/// Without these masks, one occurrence can make the grammar lose the rest of a file.
const MASKS: &[SyntaxMask] = &[
    // A guard in `when`. context/kotlin.scm recognizes it by the original text of the comma.
    SyntaxMask {
        pattern: r#"(?m)^[ \t]*!?i[sn] [^\n(){}"]*? (if) .*(?:->|\($|&&$|\|\|$)"#,
        filler: ", ",
    },
    // Soft keywords that are used as names.
    SyntaxMask {
        pattern: r"(?-u:\b)(actual|data|expect|external|final|inner|open|operator|value|where) ?[=(.?!]",
        filler: "x",
    },
    SyntaxMask {
        pattern: r"(?m)^[ \t]*(get|set) ?[=.?\[]",
        filler: "x",
    },
    SyntaxMask {
        pattern: r" (suspend) \{",
        filler: "x",
    },
    SyntaxMask {
        pattern: r"[)}] (get|set) [A-Za-z]",
        filler: "x",
    },
    // An annotation of an accessor or of a primary constructor.
    SyntaxMask {
        pattern: r"(@[A-Za-z.]+(?:\([^()\n]*\))?)[ \n]+(?:(?:internal|private|protected|public) )?(?:get|set|constructor)\(",
        filler: " ",
    },
    // A multi-dollar string, which becomes a name.
    SyntaxMask {
        pattern: r#"[( ](\$\$+"[^"\n]+")"#,
        filler: "x",
    },
];

pub const KOTLIN: SourceLanguage = SourceLanguage {
    name: "Kotlin",
    family: "Java",
    extensions: &["kt"],
    grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    query_source: include_str!("kotlin.scm"),
    context_query_source: include_str!("context/kotlin.scm"),
    keywords: &["throw ", "Exception", "Error", "ERR", "WARN", "SEVERE"],
    reporters: &[
        (
            Check,
            "require requireNotNull check checkNotNull checkArgument checkState",
        ),
        (ErrorLog, ".error severe Log.e Timber.e Logger.e"),
        (WarningLog, "Log.w Timber.w Logger.w"),
        (Throw, "error"),
        (Stderr, "err.print*"),
    ],
    formatters: &[
        (MessageFormat, "MessageFormat.format"),
        (Printf, "format printf"),
    ],
    message_methods: &[],
    features: &[ImplicitReceiver, IncompleteGrammar, MaskedSyntax(MASKS)],
};
