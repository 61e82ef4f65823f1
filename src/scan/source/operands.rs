//! Locates the operands of a construct in the source.

use std::ops::Range;

use tree_sitter::Node;

use super::construct::{Construct, Operands, SyntaxRole, list_named_children};

/// One operand, which can consist of several tokens in a macro call.
pub struct OperandSpan<'t> {
    pub range: Range<usize>,
    /// The node of the operand, or its last token.
    pub node: Node<'t>,
}

impl<'t> OperandSpan<'t> {
    pub fn from_node(node: Node<'t>) -> Self {
        let range = node.byte_range();
        Self { range, node }
    }
}

/// Returns the operands of `construct`, in the order of `ExprLowerer::lower_operands`.
pub fn list_operand_spans<'t>(construct: &Construct<'t>) -> Vec<OperandSpan<'t>> {
    let nodes = match &construct.operands {
        Operands::None if matches!(construct.role, SyntaxRole::Call | SyntaxRole::New) => {
            Vec::new()
        }
        Operands::None => list_named_children(construct.node),
        Operands::Nodes(nodes) => nodes.clone(),
        Operands::List(list) => list_named_children(*list),
        Operands::Tokens(token_tree) => return list_macro_arguments(*token_tree),
    };
    nodes.into_iter().map(OperandSpan::from_node).collect()
}

fn list_macro_arguments(token_tree: Node<'_>) -> Vec<OperandSpan<'_>> {
    let mut tokens: Vec<_> = token_tree
        .children(&mut token_tree.walk())
        .skip(1)
        .collect();
    tokens.pop();
    tokens.retain(|token| !token.is_extra());
    let arguments = tokens
        .split(|token| token.kind() == ",")
        .filter_map(|tokens| {
            let (first, last) = (tokens.first()?, tokens.last()?);
            Some(OperandSpan {
                range: first.start_byte()..last.end_byte(),
                node: *last,
            })
        });
    arguments.collect()
}
