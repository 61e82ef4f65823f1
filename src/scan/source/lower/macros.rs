//! Lowers the arguments of Rust's macro calls, which the grammar does not parse.

use tree_sitter::Node;

use super::{ExprLowerer, literal::push_text, names::split_path};
use crate::scan::{
    expr::{CallExpr, Expr},
    source::outline::{SyntaxRole, is_name_character},
};

impl<'t> ExprLowerer<'_, 't> {
    /// Lowers the comma-separated arguments between the brackets of `token_tree`.
    pub(super) fn lower_macro_arguments(&mut self, token_tree: Node<'t>) -> Vec<Expr> {
        let tokens = list_inner_tokens(token_tree);
        let mut arguments = Vec::from_iter(
            (tokens.split(|token| token.kind() == ","))
                .filter(|tokens| !tokens.is_empty())
                .map(|tokens| self.lower_macro_argument(tokens)),
        );
        if let Some(index) = arguments
            .iter()
            .position(|argument| matches!(argument, Expr::Text(_)))
            && let Some(expanded) = self.expand_captures(&arguments[index], &arguments, token_tree)
        {
            arguments[index] = expanded;
        }
        arguments
    }

    /// Replaces each `{name}` in `format_string` that captures a parameter or a variable with text.
    fn expand_captures(
        &mut self,
        format_string: &Expr,
        arguments: &[Expr],
        node: Node<'t>,
    ) -> Option<Expr> {
        let Expr::Text(text) = format_string else {
            return None;
        };
        let mut parts = Vec::new();
        let mut offset = 0;
        for (start, _) in text
            .match_indices('{')
            .filter(|(start, _)| !text[..*start].ends_with('{'))
        {
            let suffix = text[start + 1..].trim_start_matches(is_name_character);
            let name = &text[start + 1..text.len() - suffix.len()];
            let is_argument = arguments
                .iter()
                .any(|argument| matches!(argument, Expr::Pair { label, .. } if label == name));
            if is_argument || !suffix.starts_with('}') || !name.starts_with(char::is_alphabetic) {
                continue;
            }
            let value = self.lower_name(name, node);
            if !matches!(value.resolve_variables(), Expr::Unknown) {
                push_text(&mut parts, &text[offset..start]);
                parts.push(value);
                offset = start + name.len() + "{}".len();
            }
        }
        push_text(&mut parts, &text[offset..]);
        (offset > 0).then_some(Expr::Join(parts))
    }

    /// Recognizes a named argument, a literal, a nested macro, a call or a name in `tokens`.
    fn lower_macro_argument(&mut self, tokens: &[Node<'t>]) -> Expr {
        let outline = self.outline;
        match tokens {
            [label, operator, value @ ..] if matches!(operator.kind(), "=" | ":") => Expr::Pair {
                label: outline.get_text(*label).to_owned(),
                value: Box::new(self.lower_macro_argument(value)),
            },
            [token] => self.lower_node(*token),
            [.., last] if outline.get_role(*last) == Some(SyntaxRole::Call) => {
                self.lower_node(*last)
            }
            [operator, value @ ..] if operator.kind() == "&" => self.lower_macro_argument(value),
            [first, .., last] => {
                // Use the last identifier that is not called: `path` in `self.path.display()`.
                let name = tokens
                    .iter()
                    .filter(|token| token.child_count() == 0)
                    .filter(|token| !outline.source[token.end_byte()..].starts_with('('))
                    .map(|token| outline.get_text(*token))
                    .rfind(|text| text.starts_with(char::is_alphabetic));
                let path = outline.source[first.start_byte()..last.start_byte()].trim_end();
                let value = self.lower_token_path(path, *last).unwrap_or(Expr::Unknown);
                Expr::new_variable(name.unwrap_or_default(), value)
            }
            [] => Expr::Unknown,
        }
    }

    /// Lowers `path` followed by the token `last`, as in `describe(bay)` or `texts::FULL`.
    fn lower_token_path(&mut self, path: &str, last: Node<'t>) -> Option<Expr> {
        let last_text = self.outline.get_text(last);
        if !last_text.starts_with('(') {
            return path
                .ends_with("::")
                .then(|| self.lower_name(&format!("{path}{last_text}"), last));
        }
        let segments = split_path(path)?;
        let callee = self.create_reference(&segments, last);
        let arguments = self.lower_call_arguments(|lowerer| lowerer.lower_macro_arguments(last));
        Some(Expr::Call(Box::new(CallExpr {
            result_name: callee.name.to_string(),
            callee,
            class: None,
            arguments,
            is_site: false,
        })))
    }
}

fn list_inner_tokens(token_tree: Node<'_>) -> Vec<Node<'_>> {
    let mut tokens = Vec::from_iter(token_tree.children(&mut token_tree.walk()).skip(1));
    tokens.pop();
    tokens.retain(|token| !token.is_extra());
    tokens
}
