//! Extracts the identifiers, flags, settings, paths and URLs that an explanation cites.
//!
//! A code span that is one name is always a citation. Elsewhere, a token is a citation only if it
//! cannot be an ordinary word.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use regex::Regex;

use crate::{
    drafts::repository::{find_word_offsets, is_identifier_character},
    markup::MARKDOWN_SYNTAX,
    model::Record,
};

/// The first word of a name that stands for a value of the reader, as in `my_pool`.
const PLACEHOLDER_WORDS: &str = "my your some example foo bar baz xxx";
const LITERALS: &str = "true false null nil None True False NULL undefined";
/// Names that are ordinary words in prose, although they have the form of an identifier.
const PRODUCT_NAMES: &str = "BitBucket CentOS ClickHouse DevOps GitHub GitLab IntelliJ JavaScript \
    Node.js NuGet OneDrive OpenShift PowerShell PyCharm RedHat TypeScript WebSocket ZooKeeper";
const DOMAIN_ENDINGS: &str = "com org net io dev";
const FILE_EXTENSIONS: &str = "bat c cc cfg cmd conf cpp cs csv env go gradle h hpp html ini jar \
    java js json jsonl jsx kt lock log md php properties py rb rs rst scala sh sql toml ts tsx txt \
    whl xml yaml yml zip";
const DECLARATION_KEYWORDS: &str = "as class const def final fn for fun func function let mut \
    struct val var";

/// Matches a URL, a placeholder or an email address, or else a token.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
        (?<url> [a-z]+ :// [[:graph:]--[<>"'`()\[\]]]+ )
        | < [a-z] [[:word:]\ -]* > | \{ [[:word:].]* \} | [[:word:].+-]+ @ [[:word:].-]+
        | (?<token> (?: --? | ~/\.? | \.{0,2}/ | \. )? [[:word:]]+
            (?: (?: [-./\#] | :: | -> | /\. ) [[:word:]]+ )* )
    "#;
    Regex::new(pattern).expect("TOKEN is a valid regular expression")
});

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Citation {
    /// An identifier or a setting, possibly qualified: `Pool.acquire`, `pool.size`.
    Name(String),
    Flag(String),
    Path(String),
    Url(String),
}

/// The kind of text that contains a token.
#[derive(Clone, Copy, PartialEq)]
enum TextKind {
    Prose,
    CodeSpan,
    /// An example, which can define names of its own.
    CodeBlock,
}

/// A token with the text around it.
#[derive(Clone, Copy)]
struct CitedToken<'a> {
    text: &'a str,
    before: &'a str,
    after: &'a str,
    /// The complete span, block or run of prose.
    source: &'a str,
    kind: TextKind,
}

impl Citation {
    pub fn get_text(&self) -> &str {
        let (Self::Name(text) | Self::Flag(text) | Self::Path(text) | Self::Url(text)) = self;
        text
    }
}

/// Returns the distinct citations in the explanatory fields and the body of `record`.
pub fn extract_citations(record: &Record) -> Vec<Citation> {
    let mut citations = Vec::new();
    for markdown in record.iter_prose() {
        collect_from_markdown(markdown, &mut citations);
    }
    let examples = [
        &record.example_fix,
        &record.validation_code,
        &record.type_guard,
        &record.try_catch_pattern,
    ];
    for code in examples.into_iter().flatten() {
        collect_from_text(code, TextKind::CodeBlock, &mut citations);
    }
    citations.sort();
    citations.dedup();
    citations
}

fn collect_from_markdown(markdown: &str, citations: &mut Vec<Citation>) {
    let (mut text, mut kind) = (String::new(), TextKind::Prose);
    for event in Parser::new_ext(markdown, MARKDOWN_SYNTAX) {
        // The parser splits text at characters such as `_`.
        if let Event::Text(part) | Event::Html(part) | Event::InlineHtml(part) = &event {
            text += part;
            continue;
        }
        collect_from_text(&std::mem::take(&mut text), kind, citations);
        match event {
            Event::Code(code) => collect_from_text(&code, TextKind::CodeSpan, citations),
            Event::Start(Tag::CodeBlock(_)) => kind = TextKind::CodeBlock,
            Event::End(TagEnd::CodeBlock) => kind = TextKind::Prose,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. })
                if !dest_url.starts_with('#') =>
            {
                citations.push(Citation::Url(dest_url.to_string()));
            }
            _ => {}
        }
    }
}

fn collect_from_text(source: &str, kind: TextKind, citations: &mut Vec<Citation>) {
    for captures in TOKEN.captures_iter(source) {
        if let Some(token) = captures.name("token") {
            let token = CitedToken {
                text: token.as_str(),
                before: &source[..token.start()],
                after: &source[token.end()..],
                source,
                kind,
            };
            token.collect_citations(citations);
        } else if let Some(url) = captures.name("url").filter(|_| kind == TextKind::Prose) {
            // In code, a URL is a value and not a link.
            let url = url.as_str().trim_end_matches(['.', ',', ':', ';']);
            citations.push(Citation::Url(url.to_owned()));
        }
    }
}

impl CitedToken<'_> {
    fn collect_citations(self, citations: &mut Vec<Citation>) {
        let text = self.text;
        if is_placeholder(text) || is_listed(text, LITERALS) {
            return;
        }
        if text.starts_with("--") {
            // In prose, two hyphens directly after a word are a dash.
            if !self.before.ends_with(is_identifier_character) {
                citations.push(Citation::Flag(text.to_owned()));
            }
        } else if let Some(property) = text.strip_prefix("-D").filter(|name| name.contains('.')) {
            citations.push(Citation::Name(property.to_owned()));
        } else if text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) {
            // This is a short option or a number.
        } else if text.contains('/') || has_file_extension(text) && !self.is_called() {
            self.collect_path(citations);
        } else {
            self.collect_name(citations);
        }
    }

    fn collect_path(self, citations: &mut Vec<Citation>) {
        let text = self.text;
        let is_rooted = text.starts_with(['/', '~', '.']);
        let is_cited = match self.kind {
            // Other paths in an example belong to the reader.
            TextKind::CodeBlock => !is_rooted && text.contains('/') && has_file_extension(text),
            TextKind::CodeSpan if self.is_subject() => true,
            _ if is_listed(text, PRODUCT_NAMES) => return,
            _ => has_file_extension(text) || is_rooted && text[1..].contains('/'),
        };
        // After a placeholder, as in `<home>/lib`, the token is only the end of a path.
        let follows_placeholder = self.before.ends_with(['>', '}', '*', '\\', ':']);
        if is_cited && !follows_placeholder {
            citations.push(Citation::Path(text.to_owned()));
        } else if self.kind == TextKind::Prose && !is_rooted {
            // This is a list of alternatives, as in "readRow/writeRow".
            let names = text.split('/').filter(|name| is_compound_identifier(name));
            citations.extend(names.map(|name| Citation::Name(name.to_owned())));
        }
    }

    fn collect_name(self, citations: &mut Vec<Citation>) {
        let name = self.text.trim_start_matches('.');
        let segments = split_segments(name);
        let is_cited = match segments[..] {
            [] => false,
            _ if self.kind == TextKind::Prose && is_listed(name, PRODUCT_NAMES) => false,
            [_] => self.is_simple_name_cited(name),
            [.., last] if is_listed(last, DOMAIN_ENDINGS) => false,
            // This is an abbreviation such as "e.g."
            _ if segments.iter().all(|segment| segment.len() == 1) => false,
            [receiver, ref members @ ..] if self.is_variable(receiver) => {
                let members = members.iter().enumerate().filter(|(index, member)| {
                    is_compound_identifier(member)
                        || index + 2 == segments.len() && self.is_called()
                });
                citations.extend(members.map(|(_, &member)| Citation::Name(member.to_owned())));
                false
            }
            _ => true,
        };
        if is_cited {
            citations.push(Citation::Name(name.to_owned()));
        }
    }

    fn is_simple_name_cited(self, name: &str) -> bool {
        match self.kind {
            TextKind::Prose => is_compound_identifier(name) || self.after.starts_with("()"),
            TextKind::CodeSpan if self.is_subject() => true,
            _ if self.is_defined_by_example(name) => false,
            _ => {
                is_compound_identifier(name)
                    || name.contains('-') && self.is_assigned()
                    || self.text.starts_with('.') && self.is_called()
            }
        }
    }

    /// Returns true if `receiver`, the first segment of the token, is a variable of the reader or
    /// of the example. The source need not use the same variable name.
    fn is_variable(self, receiver: &str) -> bool {
        let is_in_code = self.kind == TextKind::CodeBlock
            && !self.is_assigned()
            && !self.before.ends_with(['"', '\'']);
        let is_type = receiver
            .trim_start_matches('_')
            .starts_with(|c: char| c.is_ascii_uppercase());
        self.is_defined_by_example(receiver) || !is_type && (self.is_called() || is_in_code)
    }

    /// Returns true if the token is what its code span is about, as in `timeout` or `timeout = 5`,
    /// and not the first word of a command or a message.
    fn is_subject(self) -> bool {
        self.before.trim_start_matches(['$', '@', '[']).is_empty()
            && (!self.after.starts_with(' ') || self.is_assigned())
    }

    fn is_called(self) -> bool {
        self.after.starts_with('(')
    }

    fn is_assigned(self) -> bool {
        is_assignment(self.after)
    }

    /// Returns true if the code block declares `name`, or assigns it and later reads it. A setting
    /// is only ever assigned.
    fn is_defined_by_example(self, name: &str) -> bool {
        if self.kind != TextKind::CodeBlock {
            return false;
        }
        let mut is_assigned = false;
        for offset in find_word_offsets(self.source, name) {
            let (before, after) = (&self.source[..offset], &self.source[offset + name.len()..]);
            let is_read = !is_assignment(after) && !before.ends_with('.');
            if is_declaration(before, after) || is_assigned && is_read {
                return true;
            }
            is_assigned |= is_assignment(after) && !before.ends_with('.');
        }
        false
    }
}

fn is_assignment(after: &str) -> bool {
    let after = after
        .trim_start_matches(['"', '\''])
        .trim_start_matches(' ');
    after.starts_with(['=', ':']) && !after.starts_with("==") && !after.starts_with("::")
}

/// Returns true if the text `before` and `after` a name makes it a declaration, as in
/// `let name`, `name :=` and `Pool name =`.
fn is_declaration(before: &str, after: &str) -> bool {
    let previous_word = before
        .strip_suffix(' ')
        .and_then(|text| text.rsplit([' ', '\n', '(']).next())
        .unwrap_or_default();
    let is_type = previous_word.starts_with(|c: char| c.is_ascii_uppercase())
        || is_listed(previous_word, "int long boolean double auto");
    is_listed(previous_word, DECLARATION_KEYWORDS) && !after.starts_with(" to ")
        || after.starts_with(" :=")
        || is_type
            && !is_listed(previous_word, "SET Set ENV")
            && (after.starts_with(" = ") || after.starts_with([')', ',', ';']))
}

/// Splits a qualified name at `.`, `::`, `#` and `->`.
pub fn split_segments(name: &str) -> Vec<&str> {
    let parts = name
        .split("->")
        .flat_map(|part| part.split(['.', ':', '#']));
    parts.filter(|segment| !segment.is_empty()).collect()
}

/// Returns true for `max_size`, `maxSize` and `MaxSize`, but not for `macOS` or `max-size`.
pub fn is_compound_identifier(name: &str) -> bool {
    let has_word_boundary = name.as_bytes().windows(3).any(|window| {
        window[0].is_ascii_alphanumeric()
            && window[1].is_ascii_uppercase()
            && window[2].is_ascii_lowercase()
    });
    !name.contains('-') && (has_word_boundary || name.trim_matches('_').contains('_'))
}

fn has_file_extension(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| is_listed(extension, FILE_EXTENSIONS))
}

fn is_placeholder(token: &str) -> bool {
    token.contains("path/to")
        || token.split('/').any(|segment| {
            // The first word ends at a separator, or at a capital that follows a small letter.
            let is_upper_case = !segment.contains(|c: char| c.is_ascii_lowercase());
            let mut characters = segment.char_indices().skip(1);
            let end = characters
                .find(|&(_, c)| !c.is_ascii_alphabetic() || c.is_uppercase() && !is_upper_case);
            let word = &segment[..end.map_or(segment.len(), |(offset, _)| offset)];
            is_listed(&word.to_ascii_lowercase(), PLACEHOLDER_WORDS)
        })
}

/// `list` contains words that are separated by spaces.
fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
