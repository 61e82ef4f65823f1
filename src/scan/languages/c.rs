//! C and C++.

use super::{LanguageFeature::*, SiteKind, SiteKind::*, SourceLanguage};
use crate::scan::format_style::FormatStyle::*;

/// A `.h` file is parsed as C unless it contains one of these strings.
pub const CPP_KEYWORDS: &[&str] = &["::", "<< \"", "class ", "namespace ", "template", "throw "];

/// C++ code also calls the functions of C libraries.
const REPORTERS: &[(SiteKind, &str)] = &[
    (
        Ignored,
        "static_assert _Static_assert strerror* ferror *_DEBUG *_INFO EXPECT_* ASSERT_*",
    ),
    (Wrapper, "perror die_errno error_errno warning_errno"),
    (
        FatalLog,
        "err errx die DIE FATAL BUG *fatal *Fatal *FATAL *FatalError *_die g_error *critical \
         *CRITICAL *_crit *_emerg",
    ),
    (Panic, "*panic *Panic *PANIC"),
    (
        WarningLog,
        "warnx *_warn *_warning *Warn *Warning *WARN *WARNING warnf *LOGW",
    ),
    (
        ErrorLog,
        "error errmsg errmsg_internal errmsg_plural errorf failf ERROR pr_err dev_err g_printerr \
         *log_err *log_error *LOG_ERR *LOG_ERROR *LogError *logError *LOGE SPDLOG_ERROR \
         SPDLOG_LOGGER_ERROR qCritical qCCritical",
    ),
    (
        Check,
        "CHECK CHECK_* PCHECK *_CHECK *_ENFORCE *_ASSERT_MSG Ensure",
    ),
    (
        Error,
        "Status.* IOStatus.* PyErr_SetString PyErr_Format rb_raise luaL_error g_set_error g_set_error_literal",
    ),
    (Stderr, "cerr wcerr clog wclog errs"),
    (
        Helper,
        "*Error *error *ERROR *Err *_ERR *ErrorFormat *ErrorMsg *ErrorMessage *error_msg \
         *error_message *errmsg *_fail *_FAIL *Fail *Failure *_THROW THROW* throw* Throw* *_throw make_unexpected unexpected",
    ),
];

pub const C: SourceLanguage = SourceLanguage {
    name: "C",
    family: "C",
    extensions: &["c"],
    grammar: || tree_sitter_c::LANGUAGE.into(),
    query_source: include_str!("c.scm"),
    context_query_source: include_str!("context/c.scm"),
    keywords: &["err", "Err", "ERR", "Exception"],
    reporters: REPORTERS,
    formatters: &[
        (
            Printf,
            "err errx warnx die die_errno errmsg errmsg_internal failf psprintf xstrfmt \
             g_strdup_printf StrFormat StringPrintf",
        ),
        (Concat, "StrCat"),
        (Braces, "fmt.format std.format spdlog.* SPDLOG_*"),
    ],
    message_methods: &["what"],
    features: &[
        Preprocessor,
        ByteEscapes,
        PrintfLogging,
        IncompleteGrammar,
        CapitalizedFunctions,
    ],
};

pub const CPP: SourceLanguage = SourceLanguage {
    name: "C++",
    extensions: &[
        "cc", "cpp", "cxx", "c++", "cu", "h", "hh", "hpp", "hxx", "cuh", "ipp",
    ],
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    query_source: concat!(include_str!("c.scm"), include_str!("cpp.scm")),
    context_query_source: concat!(
        include_str!("context/c.scm"),
        include_str!("context/cpp.scm")
    ),
    features: &[
        Preprocessor,
        ByteEscapes,
        PrintfLogging,
        IncompleteGrammar,
        CapitalizedFunctions,
        ImplicitReceiver,
    ],
    ..C
};
