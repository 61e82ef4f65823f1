//! Detects credentials in text that faultbook copies from a project, so that they are not stored
//! or published.
//!
//! Detection uses the syntax around a value (a URL, a header, `password=`), the formats of known
//! tokens, and randomness. Prose that only mentions a credential ("invalid password") and
//! placeholders (`token=%s`) do not match.

#![cfg_attr(not(feature = "scan"), allow(dead_code))]

mod prose;
mod random;
#[cfg(test)]
mod tests;
mod values;

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use regex::{Captures, Match, Regex};

#[cfg_attr(not(feature = "scan"), allow(unused_imports))]
pub use self::prose::is_prose;
use self::{
    prose::is_message_word,
    random::find_random_strings,
    values::{
        is_basic_credential, is_bearer_token, is_code_between_literals, is_example_value,
        is_generated_value, is_pem_body, is_plain_word, is_port_and_path, is_type_name,
    },
};

/// The name of the placeholder that replaces a credential.
pub const PLACEHOLDER_NAME: &str = "secret";

/// A shorter user name in an HTTP URL is not treated as a token.
const MIN_URL_TOKEN_LENGTH: usize = 8;

/// Matches the end of an identifier whose value is a credential.
const CREDENTIAL_NAME: &str = "(?i-u:pass(?:word|wd|phrase|code)|pwd|[_.-]pass|[_.-]pw|secret|token\
    |credentials?|(?:api|access|account|app|auth|client|encryption|licen[cs]e|master|private|secret\
    |shared|signing|subscription)[ _.-]?key(?:[_.-]?base)?|session[_.-]?id|dsn|connection[_.-]?string\
    |authorization|auth[_.-]?header|cookie)";

/// Matches a string literal, with its quotes. The quotes may be escaped, as in JSON in a string.
const QUOTED_VALUE: &str = r#"""(?s:".*?"")"|'''(?s:.*?)'''|\\"[^"\n]*\\"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n]*`"#;

/// Words that make an identifier the name of a message, as in `INVALID_PASSWORD`.
const FAILURE_NAME: &str = "(?i-u:invalid|missing|bad|wrong|incorrect|expired|empty|unknown\
    |expected|weak|(?:^|_)no_)|No[A-Z]";

/// Words that occur in the names of messages, and also in names such as `MSG_BROKER_SECRET`.
const MESSAGE_NAME: &str = "(?i-u:err|fail|msg|message)";

/// A pattern whose group `value` is a credential if `is_credential` accepts the match.
struct DetectionRule {
    pattern: Regex,
    is_credential: fn(&Captures<'_>) -> bool,
}

impl DetectionRule {
    fn new(pattern: &str, is_credential: fn(&Captures<'_>) -> bool) -> Self {
        let pattern = pattern
            .replace("<NAME>", CREDENTIAL_NAME)
            .replace("<QUOTED>", QUOTED_VALUE)
            .replace("<BARE>", r#"[^\s"'`;&]*[^\s"'`;&,.:)\]]"#)
            .replace(r"\b", r"(?-u:\b)");
        Self {
            pattern: compile_pattern(&pattern),
            is_credential,
        }
    }

    fn find_ranges(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        let mut offset = 0;
        while let Some(captures) = self.pattern.captures_at(text, offset) {
            let value = captures
                .name("value")
                .expect("each rule has a `value` group");
            let unquoted = strip_quotes(value.as_str());
            if !is_example_value(unquoted) && (self.is_credential)(&captures) {
                ranges.push(get_unquoted_range(value));
                offset = value.end();
            } else if captures.name("name").is_some() {
                // The rejected value may start the next match: `bad token: password=hunter2`.
                offset = value.start();
            } else {
                offset = value.end();
            }
        }
        ranges
    }
}

/// The rules for every kind of text.
static TEXT_RULES: LazyLock<Vec<DetectionRule>> = LazyLock::new(|| {
    vec![
        // A PEM block, and the start of a block whose end marker is in another string.
        DetectionRule::new(
            r#"-----BEGIN [A-Z0-9 ]+-----(?<value>[A-Za-z0-9+/=\s\\"'`,:.-]+?)-----END "#,
            |captures| is_pem_body(&captures["value"]),
        ),
        DetectionRule::new(
            r"-----BEGIN [A-Z0-9 ]+-----(?:\s*\n|\\n)\s*(?<value>[A-Za-z0-9+/=]{8,}(?:(?:\n\s*|\\n)[A-Za-z0-9+/=]{4,})*)",
            |captures| !is_plain_word(&captures["value"]),
        ),
        // The password of a URL, and a token in the position of the user name.
        DetectionRule::new(r#"://[^\s/:"']*:(?<value>[^\s"']+)@"#, |captures| {
            !is_port_and_path(&captures["value"])
        }),
        DetectionRule::new(r#"https?://(?<value>[^\s/:@"']+)@"#, |captures| {
            captures["value"].len() >= MIN_URL_TOKEN_LENGTH
        }),
        // Connection strings of Go's MySQL driver and of Oracle's JDBC driver.
        DetectionRule::new(
            r#"[A-Za-z0-9_}]:(?<value>[^\s"']+)@(?:tcp|unix)?\("#,
            |_| true,
        ),
        DetectionRule::new(r#":(?:thin|oci):[^\s/]+/(?<value>[^\s"']+)@"#, |_| true),
        // An address without a scheme. The port or path distinguishes it from `user:ann@host`.
        DetectionRule::new(
            r#"(?:^|[\s=("'])[A-Za-z0-9_.{}-]+:(?<value>[^\s/"']+)@(?:(?<digest>sha[0-9]+:)|[A-Za-z0-9.{}_-]+(?<suffix>:[0-9{]|/)?)"#,
            |captures| {
                captures.name("digest").is_none()
                    && (captures.name("suffix").is_some() || is_generated_value(&captures["value"]))
            },
        ),
        // Passwords on a command line.
        DetectionRule::new(r"--[a-z-]*<NAME> +(?<value><QUOTED>|<BARE>)", |captures| {
            let value = &captures["value"];
            !value.starts_with('-')
                && !is_code_between_literals(strip_quotes(value))
                && !is_message_word(value)
        }),
        DetectionRule::new(
            r#"\b(?:(?:mysql|mariadb)[a-z-]* (?:[^\n"]* )?-p|redis-cli (?:[^\n"]* )?-a +|(?:sshpass|mongo[a-z]*|docker login) (?:[^\n"]*? )??-p +)(?<value><QUOTED>|<BARE>)"#,
            |captures| !is_code_between_literals(strip_quotes(&captures["value"])),
        ),
        // `password:value`, and Oracle's `user/password@host:1521`.
        DetectionRule::new(
            r#"(?:\s|^)(?i-u:password|passwd|pwd):(?<value>[A-Za-z0-9][^\s"',;]*)"#,
            |captures| !is_message_word(&captures["value"]),
        ),
        DetectionRule::new(
            r#"(?:^|[\s"'])[A-Za-z0-9_]+/(?<value>[^\s/"']+)@(?://)?[A-Za-z0-9.-]+:[0-9]{2,5}\b"#,
            |_| true,
        ),
        // An XML element.
        DetectionRule::new(r"<[A-Za-z_:.-]*<NAME>>(?<value>[^<\n]+)</", |_| true),
        // Signed URLs and webhooks.
        DetectionRule::new(
            r"[?&](?i-u:key|auth|sig|[a-z-]*signature)=(?<value><BARE>)",
            |_| true,
        ),
        DetectionRule::new(
            r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?<value><BARE>)",
            |_| true,
        ),
        // HTTP headers, and `curl -u user:password`.
        DetectionRule::new(
            r#"(?i-u:authorization)["'\\]*\s*[:=]\s*["'\\]*(?i-u:bearer|basic|token|digest|negotiate|apikey) +(?<value><BARE>)"#,
            |_| true,
        ),
        DetectionRule::new(r"\b(?i-u:bearer) +(?<value><BARE>)", |captures| {
            is_bearer_token(&captures["value"])
        }),
        DetectionRule::new(
            r"\b(?i-u:basic) +(?<value>[A-Za-z0-9+/]{6,}=*)",
            |captures| is_basic_credential(&captures["value"]),
        ),
        DetectionRule::new(
            r#"\b(?i-u:cookie): *[A-Za-z0-9_.-]+=(?<value>[^\n"']*[^\s"'])"#,
            |_| true,
        ),
        DetectionRule::new(
            r#"\bcurl .*?(?:-u|--user) +["']?[^\s:]+:(?<value><BARE>)"#,
            |_| true,
        ),
        // `password=value`, `"password": "value"`, `password: value` and `password value`.
        DetectionRule::new(
            r#"(?<name>(?:(?i-u:expected|unknown) )?[A-Za-z0-9_.-]*<NAME>)(?<separator>["'\\\]]* *(?:=>|:=|=|:) *| +(?:is +)?)(?<value><QUOTED>|<BARE>)"#,
            is_credential_assignment,
        ),
        // `pass` and `key` are common words, so they need an assignment.
        DetectionRule::new(r"\b(?i-u:pass|pw)=(?<value><BARE>)", |_| true),
        DetectionRule::new(r"\b(?i-u:key)=(?<value><BARE>)", |captures| {
            is_generated_value(&captures["value"])
        }),
        // In an ODBC connection string, a password extends to the semicolon.
        DetectionRule::new(r#";(?i-u:password|pwd)=(?<value>[^;"'\n]+);"#, |_| true),
        DetectionRule::new(r"\bIDENTIFIED BY +(?<value><QUOTED>)", |_| true),
        // Tokens with a prefix that identifies the issuer, and JSON Web Tokens.
        DetectionRule::new(
            r"\b(?<value>(?:gh[oprsu]_|github_pat_|glpat-|xox[abeprs]-|[rs]k_(?:live|test)_|whsec_|AIza|ya29\.)[A-Za-z0-9_-]{8,}|A[KS]IA[A-Z0-9]{16}|eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]*)",
            |_| true,
        ),
        DetectionRule::new(
            r"\b(?<value>(?:sk-|npm_|pypi-|hf_)[A-Za-z0-9_-]{16,})",
            |captures| {
                captures["value"].contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
            },
        ),
    ]
});

/// Additional rules for source code, in which any literal assigned to a credential name matches.
static SOURCE_RULES: LazyLock<Vec<DetectionRule>> = LazyLock::new(|| {
    vec![
        DetectionRule::new(
            r#"\b(?:KEY|(?i-u:pass|pw)) *:?= *[bru]?(?<value><QUOTED>)"#,
            |_| true,
        ),
        // A literal that is appended to a credential name, or is a format argument after one.
        DetectionRule::new(
            r#"<NAME>[ :=]+["']\s*[+.]\s*[bru]?(?<value>"[^"\s]*"|'[^'\s]*')"#,
            |_| true,
        ),
        DetectionRule::new(
            r#"<NAME>(?: is)?[ :=]+'?(?:%[sqvr]|\{[0-9]*\})[^"\n]*" *(?:%|,|\.format)(?:[^"\n]*[ (,])?(?<value>"[^\n]*")"#,
            |_| true,
        ),
        // A user name and a password: `auth=("admin", "value")`.
        DetectionRule::new(
            r#"(?i-u:auth|login)(?: *= *)?\(\s*(?:<QUOTED>),\s*(?<value><QUOTED>)"#,
            |_| true,
        ),
        DetectionRule::new(
            // `PASSWORD: &str = "value"`, `setPassword("value")`, `getenv("PASSWORD", "value")`.
            r#"(?<name>[A-Za-z0-9_]*<NAME>)(?:(?::[^=\n"(),]+| +string|["']\])?\s*(?:=>|:=|\|\|=|={1,3}|!==?|:)[\s(]*|\(|["'],\s*|["'][\])]? *(?:\|\||\?\?|or|=>|:) *)[bru]?(?<value><QUOTED>)"#,
            |captures| {
                let value = strip_quotes(&captures["value"]);
                !is_code_between_literals(value) && is_credential_constant(&captures["name"], value)
            },
        ),
    ]
});

/// Additional rules for messages and string literals. In code, `password: value` is a type
/// annotation or refers to a variable.
static LITERAL_RULES: LazyLock<Vec<DetectionRule>> = LazyLock::new(|| {
    vec![
        // A header, or an item in a list of fields, whose value is one token.
        DetectionRule::new(
            r#"(?:\bAuthorization|\b[A-Z][A-Za-z-]*-<NAME>|(?:(?m:^)|[,;{] *|\bwith )[A-Za-z0-9_.-]*<NAME>): +(?<value><BARE>)(?:[,;}"']|(?m:$))"#,
            |captures| {
                let value = &captures["value"];
                !is_message_word(value) && !value.trim_end_matches('=').contains('=')
            },
        ),
        // The value of an `Authorization` header.
        DetectionRule::new(r"(?:\bBearer|^Basic) +(?<value><BARE>)$", |captures| {
            !is_message_word(&captures["value"])
        }),
    ]
});

/// Returns the byte ranges of the credentials in `text`, in ascending order and without overlap.
pub fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let ranges = apply_rules(&TEXT_RULES, text).chain(apply_rules(&LITERAL_RULES, text));
    merge_ranges(ranges.chain(find_random_strings(text)).collect())
}

/// Returns `true` if `text` contains a credential.
pub fn contains_secret(text: &str) -> bool {
    !find_secrets(text).is_empty()
}

/// Replaces each credential in `text` with `{secret}`.
pub fn redact_text(text: &str) -> Cow<'_, str> {
    replace_ranges(text, &find_secrets(text))
}

/// Replaces each credential in the source code `source` with `{secret}`. The number of lines does
/// not change.
pub fn redact_source(source: &str) -> Cow<'_, str> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| compile_pattern(QUOTED_VALUE));
    let mut ranges: Vec<_> = apply_rules(&TEXT_RULES, source)
        .chain(apply_rules(&SOURCE_RULES, source))
        .chain(find_random_strings(source))
        .collect();
    for literal in LITERAL.find_iter(source) {
        let Range { start, end } = get_unquoted_range(literal);
        let literal_ranges = apply_rules(&LITERAL_RULES, &source[start..end]);
        ranges.extend(literal_ranges.map(|range| start + range.start..start + range.end));
    }
    replace_ranges(source, &merge_ranges(ranges))
}

/// Returns `true` if `value` is a credential when a program interpolates it after `prefix`, as in
/// `"login with password %s" % "swordfish"`.
pub fn is_credential_argument(prefix: &str, value: &str) -> bool {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        compile_pattern(&format!(
            r#"(?<parser>(?i-u:expected|unknown) )?{CREDENTIAL_NAME}(?: is)?[ :=]+["'`]?$"#
        ))
    });
    let label = LABEL.captures(prefix);
    label.is_some_and(|captures| captures.name("parser").is_none())
        && !value.contains(char::is_whitespace)
        && !is_example_value(value)
        && !is_message_word(value)
}

/// Returns `true` if `name` shows that a constant with the text `value` is a credential, as in
/// `PASSPHRASE = "correct horse"`. Returns `false` for a message about a credential, as in
/// `INVALID_TOKEN = "Log in again"` or `SHORT_PASSWORD = "Password is too short"`.
pub fn is_credential_constant(name: &str, value: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| compile_pattern(&format!("(?:{CREDENTIAL_NAME}|(?i-u:psk))[sS]?$")));
    static FAILURE: LazyLock<Regex> = LazyLock::new(|| compile_pattern(FAILURE_NAME));
    static SENTENCE: LazyLock<Regex> = LazyLock::new(|| {
        compile_pattern(&format!(
            "{CREDENTIAL_NAME} (?:is|has|was|must|cannot|does|not|expired|required) ?\
             |(?i-u:invalid|missing|wrong|incorrect|your) {CREDENTIAL_NAME}"
        ))
    });
    static MESSAGE: LazyLock<Regex> = LazyLock::new(|| compile_pattern(MESSAGE_NAME));
    static MENTION: LazyLock<Regex> = LazyLock::new(|| compile_pattern(CREDENTIAL_NAME));
    if !NAME.is_match(name) {
        return false;
    }
    let is_sentence = !value.starts_with(|c: char| c.is_ascii_lowercase())
        && value.split(' ').any(is_message_word);
    let is_message = MESSAGE.is_match(name)
        && value.contains(|c: char| c == ' ' || !c.is_ascii())
        && (MENTION.is_match(value) || is_sentence);
    !FAILURE.is_match(name) && !is_message && !SENTENCE.is_match(value)
}

fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("each built-in pattern is a valid regular expression")
}

fn apply_rules(rules: &[DetectionRule], text: &str) -> impl Iterator<Item = Range<usize>> {
    rules.iter().flat_map(move |rule| rule.find_ranges(text))
}

fn merge_ranges(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

/// Replaces each of `ranges` with the placeholder, followed by the line breaks that it contained.
fn replace_ranges<'t>(text: &'t str, ranges: &[Range<usize>]) -> Cow<'t, str> {
    if ranges.is_empty() {
        return text.into();
    }
    let mut redacted = String::new();
    let mut offset = 0;
    for range in ranges {
        redacted.extend([&text[offset..range.start], "{", PLACEHOLDER_NAME, "}"]);
        redacted.extend(text[range.clone()].matches('\n'));
        offset = range.end;
    }
    (redacted + &text[offset..]).into()
}

fn get_unquoted_range(value: Match<'_>) -> Range<usize> {
    let quote_length = (value.len() - strip_quotes(value.as_str()).len()) / 2;
    value.start() + quote_length..value.end() - quote_length
}

fn strip_quotes(value: &str) -> &str {
    ["\"\"\"", "'''", "\\\"", "\"", "'", "`"]
        .iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value)
}

/// Decides whether the value after a credential name is a credential. The less the separator
/// resembles an assignment, the more the value must resemble a generated string.
fn is_credential_assignment(captures: &Captures<'_>) -> bool {
    let name = captures["name"].to_ascii_lowercase();
    let (separator, value) = (&captures["separator"], &captures["value"]);
    // "unexpected token: IDENTIFIER" is a message of a parser.
    if separator != "=" && (name.ends_with(" token") || (name == "token" && is_type_name(value))) {
        return false;
    }
    let unquoted = strip_quotes(value);
    if unquoted.len() < value.len() {
        let has_quoted_name = separator.starts_with(['"', '\'', '\\']);
        return !is_code_between_literals(unquoted)
            && (is_generated_value(unquoted)
                || separator.contains('=')
                || has_quoted_name
                || name.contains("pass"))
            && (!unquoted.contains(' ') || is_credential_constant(&name, unquoted));
    }
    let is_header = separator.starts_with(':') && name.starts_with("x-");
    let is_call = value.split_once('(').is_some_and(|(callee, _)| {
        callee
            .chars()
            .all(|c| c.is_ascii_alphabetic() || "_.".contains(c))
    });
    let is_spaced_password =
        separator == " = " && name.contains("pass") && value.chars().all(char::is_alphanumeric);
    !is_call && (separator == "=" || is_spaced_password || is_header || is_generated_value(value))
}
