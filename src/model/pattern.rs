//! Parses a `messagePattern` as fixed text with variable gaps. Patterns are untrusted input, so
//! they are never executed as regular expressions.

use std::{ops::Range, str::Chars};

/// Returns the byte ranges of `message` that correspond to the gaps of `pattern`, or `None` if
/// `pattern` does not match.
pub fn find_gaps(pattern: &str, message: &str) -> Option<Vec<Range<usize>>> {
    let message = message.to_ascii_lowercase();
    parse_alternatives(pattern)
        .iter()
        .find_map(|segments| align_segments(segments, &message))
}

/// Returns the alternatives of each group of `pattern` that lists only fixed text, such as `404`
/// and `410` for `(404|410)`.
pub fn list_choices(pattern: &str) -> Vec<Vec<String>> {
    let mut choices = Vec::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        let group = chars.as_str();
        parse_atom(c, &mut chars);
        let content = group[..group.len() - chars.as_str().len()].strip_suffix(')');
        let is_quantified = chars.as_str().starts_with(['?', '*', '+', '{']);
        if let Some(content) = content.filter(|_| c == '(' && !is_quantified) {
            // `?:` or `?<name>` can precede the alternatives.
            let unnamed = content
                .strip_prefix('?')
                .and_then(|rest| rest.split_once([':', '>']));
            choices.extend(parse_fixed_alternatives(
                unnamed.map_or(content, |(_, rest)| rest),
            ));
        }
    }
    choices
}

/// Returns `None` unless `group` consists of several alternatives of fixed text.
fn parse_fixed_alternatives(group: &str) -> Option<Vec<String>> {
    let mut alternatives = vec![String::new()];
    let mut chars = group.chars();
    while let Some(c) = chars.next() {
        match parse_atom(c, &mut chars) {
            PatternAtom::Literal(c) => alternatives.last_mut()?.push(c),
            PatternAtom::Alternation => alternatives.push(String::new()),
            PatternAtom::ZeroWidth => {}
            PatternAtom::Gap | PatternAtom::Quantifier => return None,
        }
    }
    (alternatives.len() > 1).then_some(alternatives)
}

/// Returns, for each top-level alternative of `pattern`, the fixed segments between its gaps.
fn parse_alternatives(pattern: &str) -> Vec<Vec<String>> {
    let mut alternatives = Vec::new();
    let mut segments = Vec::new();
    let mut fixed = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match parse_atom(c, &mut chars) {
            PatternAtom::Literal(c) => fixed.push(c.to_ascii_lowercase()),
            PatternAtom::ZeroWidth => {}
            atom @ (PatternAtom::Gap | PatternAtom::Quantifier) => {
                if matches!(atom, PatternAtom::Quantifier) {
                    fixed.pop();
                }
                if !fixed.is_empty() || segments.is_empty() {
                    segments.push(std::mem::take(&mut fixed));
                }
            }
            PatternAtom::Alternation => {
                segments.push(std::mem::take(&mut fixed));
                alternatives.push(std::mem::take(&mut segments));
            }
        }
    }
    segments.push(fixed);
    alternatives.push(segments);
    alternatives
}

enum PatternAtom {
    Literal(char),
    Gap,
    /// A quantifier, which converts the preceding character to a gap.
    Quantifier,
    Alternation,
    ZeroWidth,
}

fn parse_atom(c: char, remaining: &mut Chars<'_>) -> PatternAtom {
    match c {
        '\\' => match remaining.next() {
            Some('n') => PatternAtom::Literal('\n'),
            Some('t') => PatternAtom::Literal('\t'),
            Some('b' | 'A' | 'z' | 'Z') | None => PatternAtom::ZeroWidth,
            Some(class) if class.is_ascii_alphanumeric() => PatternAtom::Gap,
            Some(escaped) => PatternAtom::Literal(escaped),
        },
        '(' if ["?i)", "?s)", "?m)"]
            .iter()
            .any(|flag| remaining.as_str().starts_with(flag)) =>
        {
            remaining.nth(2);
            PatternAtom::ZeroWidth
        }
        '(' | '[' => {
            skip_group(c, remaining);
            PatternAtom::Gap
        }
        '{' if remaining.as_str().starts_with(|c: char| c.is_ascii_digit()) => {
            remaining.find(|&c| c == '}');
            PatternAtom::Quantifier
        }
        '.' => PatternAtom::Gap,
        '*' | '+' | '?' => PatternAtom::Quantifier,
        '|' => PatternAtom::Alternation,
        '^' | '$' => PatternAtom::ZeroWidth,
        _ => PatternAtom::Literal(c),
    }
}

fn skip_group(opener: char, remaining: &mut Chars<'_>) {
    let mut depth = usize::from(opener == '(');
    let mut is_in_class = opener == '[';
    while depth > 0 || is_in_class {
        match remaining.next() {
            Some('\\') => _ = remaining.next(),
            Some('[') => is_in_class = true,
            Some(']') => is_in_class = false,
            Some('(') if !is_in_class => depth += 1,
            Some(')') if !is_in_class => depth -= 1,
            Some(_) => {}
            None => return,
        }
    }
}

fn align_segments(segments: &[String], message: &str) -> Option<Vec<Range<usize>>> {
    let mut gaps = Vec::new();
    let mut offset = 0;
    for (index, segment) in segments.iter().enumerate() {
        let remaining = &message[offset..];
        let is_suffix =
            index > 0 && index + 1 == segments.len() && remaining.ends_with(segment.as_str());
        let start = offset
            + if is_suffix {
                remaining.len() - segment.len()
            } else {
                remaining.find(segment.as_str())?
            };
        if index > 0 {
            gaps.push(offset..start);
        }
        offset = start + segment.len();
    }
    Some(gaps)
}
