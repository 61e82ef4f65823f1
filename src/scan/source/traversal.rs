//! Runs a query in time that is linear in the size of a syntax tree.
//!
//! A query cursor updates every unfinished match at every node, and each `+` of a long concatenation
//! has one. A deep tree is therefore queried in layers.

use tree_sitter::{Node, Query, QueryCursor, QueryMatch, StreamingIterator};

/// The number of tree levels at which the matches of one layer start.
const LAYER_DEPTH: usize = 128;

/// Passes each match of `query` under `root` to `on_match`.
pub fn run_query<'t>(
    query: &Query,
    root: Node<'t>,
    source: &str,
    mut on_match: impl FnMut(&QueryMatch<'_, 't>),
) {
    let mut cursor = QueryCursor::new();
    cursor.set_max_start_depth(Some(LAYER_DEPTH as u32 - 1));
    let mut layer_roots = vec![root];
    while let Some(layer_root) = layer_roots.pop() {
        let mut matches = cursor.matches(query, layer_root, source.as_bytes());
        while let Some(query_match) = matches.next() {
            on_match(query_match);
        }
        collect_descendants(layer_root, LAYER_DEPTH, &mut layer_roots);
    }
}

/// Adds the nodes that are `depth` levels below `node` to `descendants`.
fn collect_descendants<'t>(node: Node<'t>, depth: usize, descendants: &mut Vec<Node<'t>>) {
    if depth == 0 {
        descendants.push(node);
    } else if node.descendant_count() > depth {
        for child in node.named_children(&mut node.walk()) {
            collect_descendants(child, depth - 1, descendants);
        }
    }
}
