//! Finds the syntax errors that a scan reports.

use tree_sitter::Node;

use super::{lower::ExprLowerer, sites};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Iterates over the error and missing nodes under `root`, in source order.
pub fn iter_syntax_errors(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut stack = vec![root];
    let nodes = std::iter::from_fn(move || {
        let node = stack.pop()?;
        let first_child_index = stack.len();
        stack.extend(node.children(&mut node.walk()).filter(Node::has_error));
        stack[first_child_index..].reverse();
        Some(node)
    });
    nodes.filter(|node| node.is_error() || node.is_missing())
}

/// Returns a site with a literal and a syntax error, or else a literal that is a part of no
/// expression.
pub fn find_unparsed_message<'t>(
    lowerer: &ExprLowerer<'_, 't>,
    root: Node<'t>,
) -> Option<Node<'t>> {
    let outline = lowerer.outline;
    let site = outline.constructs.iter().find(|construct| {
        construct.node.has_error()
            && outline.get_text(construct.node).contains(QUOTES)
            && sites::is_error_site(lowerer, construct)
    });
    site.map(|site| site.node).or_else(|| {
        iter_syntax_errors(root).find_map(|error| {
            error.children(&mut error.walk()).find(|child| {
                let text = outline.get_text(*child);
                let is_literal = text.starts_with(QUOTES) || child.kind() == "string_content";
                is_literal && (text.len() == 1 || text.contains(' '))
            })
        })
    })
}
