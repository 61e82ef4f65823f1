//! Lowers the string literals of Kotlin, Scala and C#, whose grammars do not mark all of their
//! syntax with nodes.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::{
    ExprLowerer,
    escapes::decode_escapes,
    literal::{build_literal, push_text},
};
use crate::scan::{
    expr::Expr,
    source::{
        construct::list_named_children,
        outline::{InterpolationStyle, SyntaxRole, is_name_character},
    },
};

impl<'t> ExprLowerer<'_, 't> {
    /// Lowers the literal `node`. Its text is the source between its quotes, except for the
    /// children that are escape sequences or interpolated expressions.
    pub(super) fn lower_interpolated(&mut self, node: Node<'t>, style: InterpolationStyle) -> Expr {
        let outline = self.outline;
        let literal = outline.get_text(node);
        let prefix_length = literal.find('"').unwrap_or(0);
        let quote_count = match literal[prefix_length..].starts_with("\"\"\"") {
            true if !literal[..prefix_length].contains('@') => 3,
            _ => 1,
        };
        let mut offset = node.start_byte() + prefix_length + quote_count;
        let end = node.end_byte().saturating_sub(quote_count);
        let mut parts = Vec::new();
        for child in list_named_children(node) {
            let role = outline.get_role(child);
            if role == Some(SyntaxRole::Delimiter) {
                continue;
            }
            let text = outline.source.get(offset..child.start_byte());
            self.push_literal_text(text.unwrap_or_default(), node, style, &mut parts);
            offset = child.end_byte();
            match role {
                Some(SyntaxRole::Escape) => {
                    push_text(&mut parts, &decode_escapes(&[outline.get_text(child)], &[]))
                }
                _ => parts.push(self.lower_node(child)),
            }
        }
        let text = outline.source.get(offset..end).unwrap_or_default();
        self.push_literal_text(text, node, style, &mut parts);
        build_literal(parts)
    }

    /// Appends `text`, a part of the literal `node` that contains no child node, to `parts`.
    fn push_literal_text(
        &mut self,
        text: &str,
        node: Node<'t>,
        style: InterpolationStyle,
        parts: &mut Vec<Expr>,
    ) {
        match style {
            InterpolationStyle::Plain => push_text(parts, text),
            InterpolationStyle::Braces => {
                let mut text = text.replace("{{", "{").replace("}}", "}");
                if self
                    .outline
                    .get_text(node)
                    .trim_start_matches('$')
                    .starts_with('@')
                {
                    text = text.replace("\"\"", "\"");
                }
                push_text(parts, &text);
            }
            InterpolationStyle::Printf => push_text(parts, &decode_printf_text(text)),
            InterpolationStyle::Dollar => {
                let mut chunks = text.split('$');
                push_text(parts, chunks.next().unwrap_or_default());
                for chunk in chunks {
                    let suffix = chunk.trim_start_matches(is_name_character);
                    if chunk.starts_with(|c: char| c.is_alphabetic() || c == '_') {
                        let name = &chunk[..chunk.len() - suffix.len()];
                        parts.push(self.lower_name(name, node));
                        push_text(parts, suffix);
                    } else {
                        push_text(parts, &format!("${chunk}"));
                    }
                }
            }
        }
    }
}

/// Removes the directive that formats the preceding value from `text`, and decodes `%%` and `%n`.
fn decode_printf_text(text: &str) -> String {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^%[-+#, 0-9.]*[a-mo-zA-Z]").expect("the pattern is a valid regular expression")
    });
    let text = DIRECTIVE.replace(text, "");
    let chunks: Vec<_> = text
        .split("%%")
        .map(|chunk| chunk.replace("%n", "\n"))
        .collect();
    chunks.join("%")
}
