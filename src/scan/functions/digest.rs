//! Hashes a syntax tree so that formatting does not change the result.
//!
//! A digest is `<logic>-<text>`, and code is unchanged if either part matches. `<logic>` hashes the
//! tokens and their grouping. `<text>` hashes the exact text, so that code that was not edited also
//! matches after a grammar has changed the shape of its tree. Explanations store digests, so the
//! result for a given tree must never change.

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_64;

/// The shape of the tree already expresses the grouping that these tokens define.
const GROUPING_TOKENS: [&str; 5] = ["(", ")", "{", "}", ";"];
/// The node kinds of adjacent string literals.
const ADJACENT_LITERAL_KINDS: [&str; 2] = ["concatenated_string", "chained_string"];
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// Deeper nodes are hashed as text, which bounds the recursion.
const MAX_DEPTH: usize = 400;

/// The normalised form of a node.
#[derive(PartialEq)]
enum LogicItem {
    Token(String),
    /// The content of a string literal.
    Literal(String),
    /// The items of a chain of `+`, which is flattened so that adjacent literals can be merged.
    Sum(Vec<LogicItem>),
    Group(u64),
}

struct LogicHasher<'a> {
    source: &'a str,
    /// Called with each node that is not ignored, and with its item.
    visit: &'a mut dyn FnMut(Node<'_>, &LogicItem),
}

pub fn compute_digest(node: Node<'_>, source: &str) -> String {
    let visit = &mut |_: Node<'_>, _: &LogicItem| ();
    let item = LogicHasher { source, visit }.normalize_node(node, 0);
    let logic_hash = item.map_or(0, |item| item.compute_hash());
    format!("{logic_hash:016x}-{:016x}", hash_text(node, source))
}

/// Returns true if a node under `root` matches either part of `digest`.
pub fn contains_digest(root: Node<'_>, source: &str, digest: &str) -> bool {
    let mut hashes = digest
        .split('-')
        .map(|part| u64::from_str_radix(part, 16).ok());
    let (logic_hash, text_hash) = (hashes.next().flatten(), hashes.next().flatten());
    let mut is_found = false;
    let visit = &mut |node: Node<'_>, item: &LogicItem| {
        is_found |=
            Some(item.compute_hash()) == logic_hash || Some(hash_text(node, source)) == text_hash;
    };
    LogicHasher { source, visit }.normalize_node(root, 0);
    is_found
}

fn hash_text(node: Node<'_>, source: &str) -> u64 {
    xxh3_64(&source.as_bytes()[node.byte_range()])
}

impl LogicHasher<'_> {
    /// Returns `None` for a node that does not affect the logic.
    fn normalize_node(&mut self, node: Node<'_>, depth: usize) -> Option<LogicItem> {
        let text = self.source.get(node.byte_range()).unwrap_or_default();
        let item = if is_ignored(node, text) {
            return None;
        } else if depth < MAX_DEPTH && is_string_literal(node, text) {
            LogicItem::Literal(self.normalize_literal(node, depth))
        } else if depth >= MAX_DEPTH || node.child_count() == 0 {
            LogicItem::Token(normalize_token(text))
        } else {
            self.normalize_children(node, depth)?
        };
        (self.visit)(node, &item);
        Some(item)
    }

    fn normalize_children(&mut self, node: Node<'_>, depth: usize) -> Option<LogicItem> {
        // The name of a definition is not part of its logic.
        let name = node
            .child_by_field_name("body")
            .and_then(|_| node.child_by_field_name("name"));
        let mut items = Vec::new();
        for child in node.children(&mut node.walk()) {
            if Some(child) == name {
                continue;
            }
            match self.normalize_node(child, depth + 1) {
                // A string that is a statement is documentation.
                Some(LogicItem::Literal(_)) if node.kind() == "expression_statement" => {}
                item => items.extend(item),
            }
        }
        remove_trailing_comma(&mut items);
        if ADJACENT_LITERAL_KINDS.contains(&node.kind()) {
            return Some(merge_literals(items));
        }
        if matches!(&items[..], [_, operator, _] if operator.is_token("+")) {
            items.remove(1);
            return Some(merge_literals(items));
        }
        match items.len() {
            // Unlike empty parentheses, a list of ignored nodes has no meaning.
            0 if node.child(0).is_some_and(|child| child.is_named()) => None,
            // This removes redundant parentheses and braces.
            1 => items.pop(),
            _ => Some(LogicItem::Group(hash_items(&items))),
        }
    }

    /// Returns the content of the literal `node`, with a hash in place of each interpolation.
    fn normalize_literal(&mut self, node: Node<'_>, depth: usize) -> String {
        let mut text = String::new();
        let mut offset = node.start_byte();
        for child in node.named_children(&mut node.walk()) {
            if matches!(child.kind(), "interpolation" | "template_substitution") {
                text += self
                    .source
                    .get(offset..child.start_byte())
                    .unwrap_or_default();
                let item = self.normalize_node(child, depth + 1);
                text += &format!("{{{:x}}}", item.map_or(0, |item| item.compute_hash()));
                offset = child.end_byte();
            }
        }
        text += self.source.get(offset..node.end_byte()).unwrap_or_default();
        remove_quoting(&text)
    }
}

impl LogicItem {
    fn is_token(&self, expected: &str) -> bool {
        matches!(self, Self::Token(text) if text == expected)
    }

    fn compute_hash(&self) -> u64 {
        match self {
            Self::Token(text) => xxh3_64(text.as_bytes()),
            Self::Literal(text) => xxh3_64(format!("\"{text}").as_bytes()),
            Self::Sum(items) => !hash_items(items),
            Self::Group(hash) => *hash,
        }
    }
}

fn hash_items(items: &[LogicItem]) -> u64 {
    let bytes = items
        .iter()
        .flat_map(|item| item.compute_hash().to_le_bytes());
    xxh3_64(&Vec::from_iter(bytes))
}

/// Returns true for comments, annotations, type hints and grouping tokens.
fn is_ignored(node: Node<'_>, text: &str) -> bool {
    let kind = node.kind();
    if node.is_named() {
        return kind.contains("comment")
            || kind.contains("annotation")
            || matches!(kind, "type" | "line_continuation" | "empty_statement");
    }
    let introduces_type_hint = matches!(kind, ":" | "->")
        && node
            .next_sibling()
            .is_some_and(|next| next.is_named() && next.kind() == "type");
    introduces_type_hint || text.trim().is_empty() || GROUPING_TOKENS.contains(&kind)
}

fn is_string_literal(node: Node<'_>, text: &str) -> bool {
    node.is_named()
        && node.kind().contains("string")
        && !ADJACENT_LITERAL_KINDS.contains(&node.kind())
        && text.ends_with(QUOTES)
}

/// Formatters change the case of numbers, as in `0XFF`.
fn normalize_token(text: &str) -> String {
    match text.starts_with(|c: char| c.is_ascii_digit()) {
        true => text.to_ascii_lowercase(),
        false => text.split_whitespace().collect(),
    }
}

/// Removes the prefix and the delimiters of `literal`, the backslashes before quotes, and the
/// indentation of its lines.
fn remove_quoting(literal: &str) -> String {
    let quoted = &literal[literal.find(QUOTES).unwrap_or(0)..];
    let delimiter_length = match quoted.starts_with("\"\"\"") || quoted.starts_with("'''") {
        true => 3,
        false => 1,
    };
    let end = quoted.len().saturating_sub(delimiter_length);
    let content = quoted.get(delimiter_length..end).unwrap_or_default();
    let mut lines = content.split('\n');
    let first_line = lines.next().unwrap_or_default().to_owned();
    lines
        .fold(first_line, |text, line| text + "\n" + line.trim_start())
        .replace("\\\"", "\"")
        .replace("\\'", "'")
}

fn remove_trailing_comma(items: &mut Vec<LogicItem>) {
    let has_bracket = items
        .last()
        .is_some_and(|last| last.is_token("]") || last.is_token(">"));
    if let Some(index) = items.len().checked_sub(1 + usize::from(has_bracket))
        && items[index].is_token(",")
    {
        items.remove(index);
    }
}

/// Concatenates `operands`, so that a literal has the same form wherever it is split into lines.
fn merge_literals(operands: Vec<LogicItem>) -> LogicItem {
    let mut merged: Vec<LogicItem> = Vec::new();
    for operand in operands {
        match (operand, merged.last_mut()) {
            (LogicItem::Sum(items), None) => merged = items,
            (LogicItem::Literal(text), Some(LogicItem::Literal(previous))) => *previous += &text,
            (item, _) => merged.push(item),
        }
    }
    match merged.len() {
        1 => merged.remove(0),
        _ => LogicItem::Sum(merged),
    }
}
