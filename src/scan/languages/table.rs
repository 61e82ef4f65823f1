//! The file extensions, grammar, query and function patterns of each language.
//!
//! `vocabulary.rs` defines the pattern syntax, and the patterns that apply to all languages.

use super::{
    LanguageFeature, LanguageFeature::*, SiteKind::*, SourceLanguage, c, csharp, kotlin, scala,
};
use crate::scan::format_style::FormatStyle::*;

pub const LANGUAGES: &[SourceLanguage] = &[
    SourceLanguage {
        name: "Java",
        family: "Java",
        extensions: &["java"],
        grammar: || tree_sitter_java::LANGUAGE.into(),
        query_source: include_str!("java.scm"),
        context_query_source: include_str!("context/java.scm"),
        keywords: &[
            "throw ",
            "Exception(",
            "Error",
            "ERR",
            "assert ",
            "SEVERE",
            "WARN",
            "atWarn",
            "atSevere",
        ],
        reporters: &[
            (
                Check,
                "checkArgument checkState checkNotNull requireNonNull verify verifyNotNull",
            ),
            (Check, "Preconditions.* Validate.* Assert.*"),
            (ErrorLog, "severe"),
            (Stderr, "err.print*"),
        ],
        formatters: &[
            (MessageFormat, "MessageFormat.format"),
            (Printf, "format formatted printf"),
        ],
        message_methods: &["getMessage"],
        features: &[ImplicitReceiver, TextBlocks],
    },
    SourceLanguage {
        name: "Python",
        family: "Python",
        extensions: &["py"],
        grammar: || tree_sitter_python::LANGUAGE.into(),
        query_source: include_str!("python.scm"),
        context_query_source: include_str!("context/python.scm"),
        keywords: &[
            "raise",
            "Error",
            "ERR",
            "Exception",
            "Warning",
            "assert ",
            "stderr",
            "WARN",
        ],
        reporters: &[
            (FatalLog, "sys.exit SystemExit"),
            (Helper, "fail_json"),
            (Stderr, "stderr.write"),
        ],
        formatters: &[(Printf, "%"), (Braces, ".format format_map")],
        message_methods: &["__str__"],
        features: &[ExplicitImports, PrintfLogging],
    },
    SourceLanguage {
        name: "Go",
        family: "Go",
        extensions: &["go"],
        grammar: || tree_sitter_go::LANGUAGE.into(),
        query_source: include_str!("go.scm"),
        context_query_source: include_str!("context/go.scm"),
        keywords: &["Err", "err"],
        reporters: &[
            (Ignored, "t.* tb.*"),
            (
                Error,
                "errors.New errors.Newf xerrors.New fmt.Errorf errors.Errorf xerrors.Errorf",
            ),
            (Error, "status.Error status.Errorf status.New status.Newf"),
            (
                Wrapper,
                "errors.Wrap errors.Wrapf errors.WithMessage errors.WithMessagef",
            ),
            (Panic, "panic Panic Panicf Panicln throw"),
            (FatalLog, "Fatal Fatalf Fatalln Fatalw fatalf Exitf"),
            (ErrorLog, "Error Errorf Errorln Errorw ErrorS ErrorContext"),
            (
                WarningLog,
                "Warn Warnf Warnln Warnw WarnContext Warning Warningf Warningln",
            ),
            (
                Helper,
                "*Error *Errorf *errorf *Err *Errf *Exception errorString",
            ),
            (Stderr, "log.Print*"),
        ],
        formatters: &[
            (
                Printf,
                "Sprintf Fprintf Errorf Newf Wrapf WithMessagef Panicf Fatalf Warnf Warningf Printf",
            ),
            (Print, "Sprint Fprint Error Fatal Panic Warn Warning Print"),
            (
                Println,
                "Sprintln Fprintln Errorln Fatalln Panicln Warnln Warningln Println",
            ),
        ],
        message_methods: &["Error"],
        features: &[DirectoryScope, ByteEscapes, PrintfLogging],
    },
    SourceLanguage {
        name: "Rust",
        family: "Rust",
        extensions: &["rs"],
        grammar: || tree_sitter_rust::LANGUAGE.into(),
        query_source: include_str!("rust.scm"),
        context_query_source: include_str!("context/rust.scm"),
        keywords: &["Err", "ERR", "stderr"],
        reporters: &[
            (Error, "anyhow! bail! eyre! miette! format_err!"),
            (
                Helper,
                "Err .err ok_or ok_or_else map_err *_err! *_error! err! fatal!",
            ),
            (Wrapper, "context with_context wrap_err wrap_err_with"),
            (
                Panic,
                "panic! unreachable! unimplemented! todo! expect bug! span_bug!",
            ),
            (Check, "assert! assert_eq! assert_ne! ensure!"),
            (ErrorLog, "error!"),
            (WarningLog, "warn!"),
            (Stderr, "eprintln! eprint!"),
            (Description, "write! writeln! write_str pad"),
        ],
        formatters: &[(Concat, "concat!"), (Braces, "*!")],
        message_methods: &["fmt", "description"],
        features: &[
            TrimmingContinuation,
            ExplicitImports,
            ImplicitReturn,
            SeparateCauses,
        ],
    },
    JAVASCRIPT,
    SourceLanguage {
        name: "TypeScript",
        extensions: &["ts", "mts", "cts"],
        grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        query_source: TYPESCRIPT_QUERY,
        features: TYPESCRIPT_FEATURES,
        ..JAVASCRIPT
    },
    SourceLanguage {
        name: "TSX",
        extensions: &["tsx"],
        grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
        query_source: TYPESCRIPT_QUERY,
        features: TYPESCRIPT_FEATURES,
        ..JAVASCRIPT
    },
    SourceLanguage {
        name: "Ruby",
        family: "Ruby",
        extensions: &["rb", "rake"],
        grammar: || tree_sitter_ruby::LANGUAGE.into(),
        query_source: include_str!("ruby.scm"),
        context_query_source: include_str!("context/ruby.scm"),
        keywords: &["Error", "ERR", "Exception"],
        reporters: &[
            (Throw, "raise fail"),
            (FatalLog, "abort"),
            (ErrorLog, ".err"),
            (Stderr, "stderr.puts STDERR.puts"),
        ],
        formatters: &[(Printf, "% format sprintf")],
        message_methods: &["message", "to_s"],
        features: &[ImplicitReceiver, ImplicitReturn, ByteEscapes],
    },
    SourceLanguage {
        name: "PHP",
        family: "PHP",
        extensions: &["php"],
        grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
        query_source: include_str!("php.scm"),
        context_query_source: include_str!("context/php.scm"),
        keywords: &["throw ", "Error", "ERR", "Exception", "exit"],
        reporters: &[
            (FatalLog, "die emergency"),
            (ErrorLog, "trigger_error error_log"),
            (Check, "Assert.*"),
        ],
        formatters: &[(Printf, "sprintf vsprintf")],
        message_methods: &[],
        features: &[ByteEscapes],
    },
    c::C,
    c::CPP,
    csharp::CSHARP,
    kotlin::KOTLIN,
    scala::SCALA,
];

/// The grammar lacks the most recent syntax, such as `export type *`.
const TYPESCRIPT_FEATURES: &[LanguageFeature] =
    &[ExplicitImports, IdentityEscapes, IncompleteGrammar];
const TYPESCRIPT_QUERY: &str = concat!(
    include_str!("javascript.scm"),
    include_str!("typescript.scm")
);

const JAVASCRIPT: SourceLanguage = SourceLanguage {
    name: "JavaScript",
    family: "JavaScript",
    extensions: &["js", "mjs", "cjs", "jsx"],
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    query_source: include_str!("javascript.scm"),
    context_query_source: include_str!("context/javascript.scm"),
    keywords: &["throw ", "Error", "ERR", "Exception", "Warning"],
    reporters: &[
        (Check, "invariant assert.ok"),
        (Helper, "reject"),
        (Stderr, "stderr.write"),
    ],
    formatters: &[
        (Printf, "util.format"),
        (Println, "console.error console.warn"),
    ],
    message_methods: &["message"],
    features: &[ExplicitImports, IdentityEscapes],
};
