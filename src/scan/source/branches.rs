//! Finds the branches and loops around a node. Unlike `context/`, it needs only the main query.

use std::ops::Range;

use tree_sitter::Node;

use super::outline::{SyntaxOutline, SyntaxRole, is_name_character};

/// The keywords of the statements whose body need not be a block.
#[rustfmt::skip]
const CONTROL_KEYWORDS: &[&str] = &[
    "case", "do", "else", "for", "foreach", "if", "match", "switch", "unless", "when", "while",
];
/// The operators after which an operand is evaluated conditionally, or repeatedly.
const CONTROL_OPERATORS: &[&str] = &["&&", "||", " or ", " ? ", " ->", "=>"];

impl<'t> SyntaxOutline<'t> {
    /// Returns the ranges of the blocks and control statements that contain `node`, and none of
    /// `offsets`, outermost first. If there is none, `node` runs whenever the code at `offsets` does.
    pub fn list_branches(&self, node: Node<'t>, offsets: &[usize]) -> Vec<Range<usize>> {
        let blocks = self.iter_enclosing_constructs(node, SyntaxRole::Block);
        let statement = self.find_statement(node).filter(|statement| {
            let prefix = self.source.get(statement.start_byte()..node.start_byte());
            prefix.is_some_and(is_control_prefix)
        });
        // Each branch of a control statement without blocks is separate.
        let inner_range = statement
            .filter(|statement| {
                !offsets
                    .iter()
                    .any(|offset| statement.byte_range().contains(offset))
            })
            .map(|_| node.byte_range());
        let mut branches = Vec::from_iter(inner_range);
        branches.extend(
            blocks
                .map(|block| block.node.byte_range())
                .take_while(|range| !offsets.iter().any(|offset| range.contains(offset))),
        );
        branches.reverse();
        branches
    }

    /// Returns the statement of the innermost block, or of the file, that contains `node`.
    pub fn find_statement(&self, node: Node<'t>) -> Option<Node<'t>> {
        let block = self.find_enclosing_construct(node, SyntaxRole::Block);
        block
            .map_or(self.root, |block| block.node)
            .child_with_descendant(node)
    }
}

/// Returns `true` if the code after `prefix`, the start of a statement, may not run exactly once.
fn is_control_prefix(prefix: &str) -> bool {
    let keyword = prefix.split(|c| !is_name_character(c)).next();
    keyword.is_some_and(|keyword| CONTROL_KEYWORDS.contains(&keyword))
        || CONTROL_OPERATORS
            .iter()
            .any(|operator| prefix.contains(operator))
}
