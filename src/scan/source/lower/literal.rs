//! Lowers string literals: resolves their escape sequences and lowers interpolated expressions.

use tree_sitter::Node;

use super::{ExprLowerer, escapes::decode_escapes};
use crate::scan::{expr::Expr, languages::LanguageFeature, source::outline::SyntaxRole};

impl<'t> ExprLowerer<'_, 't> {
    pub(super) fn lower_string(&mut self, node: Node<'t>) -> Expr {
        let mut parts = Vec::new();
        match node.child_count() {
            0 => push_text(&mut parts, &self.decode_character_literal(node)),
            _ => self.collect_string_parts(node, &mut parts),
        }
        build_literal(parts)
    }

    fn decode_character_literal(&self, node: Node<'t>) -> String {
        let text = self.outline.get_text(node);
        match text
            .get(1..text.len().saturating_sub(1))
            .unwrap_or_default()
        {
            escape if escape.starts_with('\\') => decode_escapes(&[escape], self.language.features),
            content => content.to_owned(),
        }
    }

    fn collect_string_parts(&mut self, node: Node<'t>, parts: &mut Vec<Expr>) {
        let (outline, features) = (self.outline, self.language.features);
        let is_text = outline.get_role(node) == Some(SyntaxRole::Text);
        let mut offset = node.start_byte();
        let mut escapes = Vec::new();
        let mut indentation = None;
        for child in node.children(&mut node.walk()) {
            // The source between child nodes contains the line breaks of heredocs, which are kept,
            // and quotes without a node, which are not.
            let gap = outline
                .source
                .get(offset..child.start_byte())
                .unwrap_or_default();
            let (role, child_source) = (outline.get_role(child), outline.get_text(child));
            // Java's grammar has no node for some escape sequences in a text block.
            let gap = match !is_text && gap.starts_with('\\') {
                true => {
                    escapes.push(gap);
                    ""
                }
                false => gap,
            };
            let follows_continuation = escapes.last() == Some(&"\\\n");
            if !escapes.is_empty() && (role != Some(SyntaxRole::Escape) || !gap.is_empty()) {
                push_text(
                    parts,
                    &decode_escapes(&std::mem::take(&mut escapes), features),
                );
            }
            if is_text || gap.trim().is_empty() {
                push_text(parts, gap);
            }
            offset = child.end_byte();
            match role {
                Some(SyntaxRole::Text) if follows_continuation && child.child_count() == 0 => {
                    let limit =
                        *indentation.get_or_insert_with(|| self.measure_skipped_indentation(node));
                    let length = child_source.len() - child_source.trim_ascii_start().len();
                    push_text(parts, &child_source[length.min(limit)..]);
                }
                Some(SyntaxRole::Text | SyntaxRole::String) => {
                    self.collect_string_parts(child, parts)
                }
                Some(SyntaxRole::Escape) => escapes.push(child_source),
                Some(SyntaxRole::Delimiter) => {}
                _ if child.is_named() => parts.push(self.lower_node(child)),
                // Python keeps the backslash of an unknown escape sequence.
                _ if is_text => push_text(parts, child_source),
                _ => {}
            }
        }
        push_text(parts, &decode_escapes(&escapes, features));
        if is_text {
            let remainder = outline
                .source
                .get(offset..node.end_byte())
                .unwrap_or_default();
            // Ruby's grammar has no nodes for `\'` and `\\` in a single-quoted string.
            let prefix = &outline.source[..node.start_byte()];
            match prefix.ends_with('\'') && !prefix.ends_with("r'") {
                true => push_text(parts, &remainder.replace("\\'", "'").replace("\\\\", "\\")),
                false => push_text(parts, remainder),
            }
        }
    }

    /// Returns the maximum number of white space bytes that a backslash at the end of a line in
    /// `literal` removes from the next line.
    fn measure_skipped_indentation(&self, literal: Node<'t>) -> usize {
        let (features, text) = (self.language.features, self.outline.get_text(literal));
        if features.contains(&LanguageFeature::TrimmingContinuation) {
            return usize::MAX;
        }
        let lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
        let indentation = lines
            .map(|line| line.len() - line.trim_ascii_start().len())
            .min();
        indentation
            .filter(|_| features.contains(&LanguageFeature::TextBlocks))
            .unwrap_or(0)
    }
}

/// Returns the literal with `parts`. Text that could not be decoded becomes a placeholder.
pub fn build_literal(parts: Vec<Expr>) -> Expr {
    let is_undecoded = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
    let mut decoded = Vec::with_capacity(parts.len());
    for part in parts {
        match part {
            // Some bytes of another encoding are valid UTF-8 by chance.
            Expr::Text(text) if is_undecoded(&text) => {
                for run in text
                    .as_bytes()
                    .chunk_by(|a, b| a.is_ascii() == b.is_ascii())
                {
                    match str::from_utf8(run) {
                        Ok(run) if !is_undecoded(run) => push_text(&mut decoded, run),
                        _ => decoded.push(Expr::Unknown),
                    }
                }
            }
            part => decoded.push(part),
        }
    }
    match decoded[..] {
        [] => Expr::Text(String::new()),
        [Expr::Text(_)] => decoded.remove(0),
        _ => Expr::Join(decoded),
    }
}

pub fn push_text(parts: &mut Vec<Expr>, text: &str) {
    match parts.last_mut() {
        Some(Expr::Text(last)) => last.push_str(text),
        _ if text.is_empty() => {}
        _ => parts.push(Expr::Text(text.to_owned())),
    }
}
