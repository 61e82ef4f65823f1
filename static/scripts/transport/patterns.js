// The syntax of logs and stack traces. src/lookup/log/patterns.rs compiles these literals too, so
// they must be valid in Rust's `regex` crate: no lookaround, no backreference and no `\s`. A pattern
// with the flag `i` must consist of ASCII characters and positive classes.

/* eslint-disable no-control-regex -- ANSI color codes start with the ESC character */

export const COLOR_CODE = joinPatterns("g", [/\x1b\[[0-9;?]*[A-Za-z]/]);

/** Matches one prefix that a log collector, a terminal UI or a quotation adds to every line. */
export const LINE_PREFIX = joinPatterns("u", [
  /^ {0,3}> ?/,
  /^ *[|×\u2190-\u2bff\u{1f300}-\u{1faff}][\ufe0f\u2500-\u257f>]* ?/u, // Borders and icons
  /^(?:\d+\|)?[a-z][\w.-]* +\|(?: |$)/, // Docker Compose, PM2
  /^\[pod\/[^\] ]+\](?: |$)/, // kubectl
  /^#\d+ \d+\.\d+(?: |$)/, // BuildKit
  /^ *\d+>/, // MSBuild
  /^\d\d:\d\d:[\d:.]+(?:\t|$)/, // Visual Studio
  /^(?:<\d+>)?[A-Z][a-z]{2} +\d+ \d\d:\d\d:[\d.]+ [\w.-]+ [\w./-]+(?:\[\d+\])?:(?: |$)/, // syslog
  /^\d{4}-\d\d-\d\dT[\d:.+Z-]+ (?:[\w.-]+ )?[\w./-]+\[[\w.]+\]:(?: |$)/, // journald, Heroku
  /^\d{4}-\d\d-\d\dT[\d:.+Z-]+ std(?:out|err) [FP](?: |$)/, // CRI
  /^\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]?(?: |$)/, // CI systems, Docker
]);

/** Matches a line that is one JSON object, possibly an element of an array. */
export const JSON_OBJECT = joinPatterns("", [/^[[, ]*\{ ?"[^\n]*\}[\], ]*$/]);
/** Matches a JSON number or string. A key includes its colon. */
export const JSON_TOKEN = joinPatterns("g", [/"[^"\\]*(?:\\[^\n][^"\\]*)*"(?: ?:)?|-?\d[\d.]*/]);
/** Matches a value that can be a message, and not an id or a timestamp. */
export const TEXT_VALUE = joinPatterns("", [/[^\d ] | [^\d ]|[^ -~]/]);
export const MESSAGE_KEY = joinPatterns("i", [/^@?(?:log|message|msg|textPayload|line)$/]);
/** Matches the key of a field that classifies the message. */
export const LABEL_KEY = joinPatterns("i", [
  /(?:level|levelname|severity|code|type|class)$/,
  /^logger|^caller$/,
]);
/** Matches the key of a field that can contain another error. */
export const DETAIL_KEY = joinPatterns("i", [/err|exc|stack|cause|reason|detail|message/]);

/** Matches a part of a sentence, which no id, name or prefix contains. */
export const PHRASE = joinPatterns("", [/[a-z] [a-z]+ [a-z]/]);

/** Matches an escaped color code, a syslog newline or an HTML entity, or else a duration. */
export const MARKUP_ESCAPE = joinPatterns("g", [
  /\[\d\d?m(?:s\b|\])/,
  /(?:␛|\\u001[bB]|\\x1[bB]|\\033|\\e|\^\[)\[[0-9;?]*[A-Za-z]|\[(?:\d{1,2};){0,3}\d{1,2}m/,
  /#012|&(?:lt|gt|quot|amp|#34|#39|#x27);/,
]);
export const STRING_ESCAPE = joinPatterns("g", [/(?:\\u[0-9a-fA-F]{4})+|\\["\\/nrt]/]);
/** Matches a JSON or logfmt value, up to its closing quote or the end of a truncated line. */
export const QUOTED_VALUE = joinPatterns("g", [/(?:": ?\[?"|\w=")[^"\\]*(?:\\[^\n][^"\\]*)*/]);
/** Matches an escaped line break that cannot be part of a Windows path. */
export const ESCAPED_LINE_BREAK = joinPatterns("", [/\\n(?:\\t| {2}|\d{4}|\[)/]);

/** Matches from the last character of a JSON object to the start of the next, in a long line. */
export const OBJECT_SEPARATOR = joinPatterns("g", [/\}[ ,|]{0,3}\{"/]);
/** Matches from the space after a log record to the start of the next, in a long line. */
export const RECORD_SEPARATOR = joinPatterns("g", [
  / \| /,
  / \[?(?:[\d/-]{8,10}[ T])?\d\d:\d\d:[\d.,Z]+\]?[ -]+(?:\d+ )?\[?(?:INFO|DEBUG|WARN|ERROR|FATAL)/,
]);
/** Matches a line with a time, a date or a log level before its first lower-case word. */
export const RECORD_START = joinPatterns("", [
  /^(?:(?:[^ a-z][^ ]*|[a-z][^ \d=]*[\d=][^ ]*) +){0,3}[^ ]*(?:\d\d:\d\d:\d\d|\d{4}[./-]\d\d[./-]\d\d|\b(?:INFO|DEBUG|TRACE|WARN|WARNING|ERROR|FATAL|SEVERE)\b|level=)/,
]);

/** Matches a line that consists of one stack frame. */
export const STACK_FRAME = joinPatterns("", [
  /^[ \t]*at (?:async |new )?[^ (]+(?: \[as \w+\])? ?\([^\n]*\)(?: ?\{| ~?\[[^\]]*\]| in [^\n]*:line \d+)?$/, // JVM, JavaScript, .NET
  /^[ \t]*at (?:async )?(?:[^ (]+:\d+(?: ?\{)?|<anonymous>)$/, // JavaScript, Rust
  /^[ \t]*File "[^"]+", line \d+(?:, in [^ ]+)?$/, // Python
  /^[ \t]*[^ ]+\.py\(\d+\): [^ ]+$/,
  /^(?:File )?[^ ]+\.pyx?(?::\d+,)? in [\w<]/, // IPython
  /^[ \t]+[^ ]+\.\w+:\d+(?::\d+)?$|^[ \t]*[^ ]+\.\w+:\d+ \+0x/, // Go
  /^(?:created by [^\n]+|(?:panic|[\w/-]+\.[\w/.*[\]-]*(?:\(\*?[\w.[\]]+\)[\w.[\]-]+)?)\((?:[{}., ?]|0x[0-9a-f]+\b)*\))$/,
  /^[ \t]*(?:from )?[^ ]+:\d+:in [`'][^']*'$/, // Ruby
  /^[ \t]*#\d+ +(?:[^ ]+\(\d+\): |\{main\}|0x[0-9a-f]+ |\[internal)/, // PHP, gdb
  /^[ \t]*\d+: +(?:0x[0-9a-f]+ - |[<\w]+::[^ ]+(?: as [^ ]+)?$)/, // Rust
]);
/** Matches a line of a stack trace that is neither a frame nor a message. */
export const TRACE_DECORATION = joinPatterns("", [
  /^[ \t]*(?:\.\.\. \d+ |--- End of |[~^][ ~^]*$)/,
  /^(?:goroutine \d+ \[|\[signal |note: run with `RUST_BACKTRACE)/,
  /^[ \t]*[Ss]tack ?(?:back)?trace:$/,
]);
/** Matches a line that adds a cause to a chain of errors. */
export const CHAINED_CAUSE = joinPatterns("", [
  /^[ \t]*(?:Caused by|Suppressed:|---> [A-Za-z]|\[cause\]:)/,
  /^ *(?:During handling of the above exception|The above exception was the direct cause)/,
]);
/** Matches an item of Rust's list of causes, or a frame of its backtrace. */
export const NUMBERED_ITEM = joinPatterns("", [/^[ \t]+\d+: /]);
/** Matches a line whose message follows on the next line. */
export const CAUSE_HEADER = joinPatterns("", [
  /(?:Caused by|^Error|panicked at [^ ]+|exception(?: occurred)?|tack backtrace):$/,
]);
export const PYTHON_FRAME = joinPatterns("", [
  /\bFile "[^"]+", line \d+(?:, in [^ ]+)?$/,
  /\.pyx?(?::\d+,)? in (?:[\w.]+\([^\n]*\)|<[^\n]*>(?:\(\))?)$/,
]);
/** Matches an indented line under a Python frame that is kept: a paste can end with the `raise`. */
export const RAISE_STATEMENT = joinPatterns("", [/^[ \t]*(?:raise |[\w.]+(?:Error|Exception): )/]);
/** Matches the start of a stack frame that may continue on the next line. */
export const WRAPPED_FRAME = joinPatterns("", [/^[ \t]*(?:at|File)\b/]);
/** Matches the last line of a Python traceback. */
export const PYTHON_EXCEPTION = joinPatterns("", [/^ *[\w.]+(?:: |$)/]);
/** Matches a line that contains a thrown error, or starts a Python traceback. */
export const THROWN_ERROR = joinPatterns("", [
  /(?:Exception|Error)\b ?[:：]|\bpanic(?:ked)?\b|Caused by: |Traceback \(most/,
]);
/** Matches a source line after its line number, as compilers, test runners and notebooks print it. */
export const NUMBERED_SOURCE = joinPatterns("", [
  /^[ >-]*\d{1,5} ?[│|]/,
  /^(?:-+> | {2,})\d+ {2,}[^\d ]/,
]);
/** Matches the start of a string literal in a numbered line. */
export const STRING_LITERAL = joinPatterns("", [/(?:[(│|] *|= |return )[a-z]?["'`]/]);

/** Matches the start of an HTML comment in a Markdown line, or a code fence. */
export const COMMENT_OR_FENCE = joinPatterns("", [/^ {0,3}(?:```|~~~|(?:[#*-][^<`"]*)?<!--)/]);

/** Matches a number that a keyword or a compiler's prefix marks as a code: `status 404`, `TS2322`. */
export const NUMERIC_CODE = joinPatterns("gi", [
  /(?:code|error|errno|status|http)[ !-/:-@[-^`{-~]{1,3}\d+\b/,
  /\b[a-z]{1,4}-?\d{3,}\b/,
]);
/** Matches the file extension and the line number of a source location. */
export const LOCATION_SUFFIX = joinPatterns("g", [
  /(\.[a-z]{1,5})(?::line |:|\(|", line | on line )\d+/,
]);
/** Matches a log level, or a word that indicates a failure or a cause. */
export const SEVERITY_KEYWORD = joinPatterns("gi", [
  /caused by|suppressed|info|debug|trace|warn|error|exception|fatal|panic|fail/,
  /severe|critical|denied|cannot|unable|invalid|refused/,
]);

/**
 * @param {string} flags
 * @param {RegExp[]} alternatives
 */
function joinPatterns(flags, alternatives) {
  return new RegExp(alternatives.map(({ source }) => source).join("|"), flags);
}
