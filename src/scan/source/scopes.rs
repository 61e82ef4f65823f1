//! Finds the blocks, functions and types that contain a node. A syntax tree has no links to parent
//! nodes, and descending from its root is slow.

use std::{cmp::Reverse, ops::Range};

use tree_sitter::Node;

pub struct ScopeIndex {
    /// Each scope precedes those that it contains.
    scopes: Vec<Scope>,
}

struct Scope {
    range: Range<usize>,
    node_id: usize,
    construct_index: usize,
    /// The index of the innermost scope that contains this one.
    parent: Option<usize>,
}

impl ScopeIndex {
    /// `nodes` has the construct index and the node of each scope.
    pub fn new(mut nodes: Vec<(usize, Node<'_>)>) -> Self {
        nodes.sort_by_key(|(_, node)| {
            (
                node.start_byte(),
                Reverse((node.end_byte(), node.descendant_count())),
            )
        });
        let mut index = Self { scopes: Vec::new() };
        for (construct_index, node) in nodes {
            let parent = index.find_innermost(node, index.scopes.len());
            index.scopes.push(Scope {
                range: node.byte_range(),
                node_id: node.id(),
                construct_index,
                parent,
            });
        }
        index
    }

    /// Iterates over the construct indexes of the scopes that contain `node`, innermost first.
    pub fn iter_enclosing(&self, node: Node<'_>) -> impl Iterator<Item = usize> + use<'_> {
        let start = node.start_byte();
        let end_index = self
            .scopes
            .partition_point(|scope| scope.range.start <= start);
        let innermost = self.find_innermost(node, end_index);
        // A scope does not contain itself, nor do its descendants with the same range.
        let own_scope = self
            .iter_ancestors(innermost)
            .take_while(|scope| scope.range == node.byte_range())
            .find(|scope| scope.node_id == node.id());
        self.iter_ancestors(own_scope.map_or(innermost, |scope| scope.parent))
            .map(|scope| scope.construct_index)
    }

    /// Returns the innermost scope before `end_index` whose range contains `node`.
    fn find_innermost(&self, node: Node<'_>, end_index: usize) -> Option<usize> {
        let end = node.end_byte();
        std::iter::successors(end_index.checked_sub(1), |&index| self.scopes[index].parent)
            .find(|&index| self.scopes[index].range.end >= end)
    }

    fn iter_ancestors(&self, first: Option<usize>) -> impl Iterator<Item = &Scope> {
        std::iter::successors(first, |&index| self.scopes[index].parent)
            .map(|index| &self.scopes[index])
    }
}
