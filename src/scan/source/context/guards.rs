//! Finds the guard clauses of a block: the `if` statements that leave it early.

use foldhash::HashMap;
use tree_sitter::Node;

use super::{
    flow::{BRANCH_ROLES, ControlFlow},
    markers::{Marker, MarkerRole},
};
use crate::scan::source::construct::list_named_children;

/// A statement whose `then` part always leaves the block.
pub struct GuardClause<'a, 't> {
    pub branch: &'a Marker<'t>,
    /// The offset at which execution continues if the exit is not taken.
    pub continuation_offset: usize,
    pub reports_error: bool,
}

/// The statements of one block that affect the conditions of later ones, in source order.
struct BlockGuards<'a, 't> {
    clauses: Vec<GuardClause<'a, 't>>,
    label_offsets: Vec<usize>,
}

/// The guard clauses of each block that was requested, by node id.
#[derive(Default)]
pub struct GuardCache<'a, 't> {
    blocks: HashMap<usize, BlockGuards<'a, 't>>,
}

impl<'a, 't> GuardCache<'a, 't> {
    /// Returns the guard clauses that execution passes in `block` before it reaches `child`.
    pub fn list_guards(
        &mut self,
        flow: &ControlFlow<'a, 't>,
        block: Node<'t>,
        child: Node<'t>,
    ) -> &[GuardClause<'a, 't>] {
        let guards = self
            .blocks
            .entry(block.id())
            .or_insert_with(|| find_block_guards(flow, block));
        let labels = guards.label_offsets.iter().copied();
        let entry_offset = labels.filter(|&offset| offset <= child.start_byte()).max();
        let [start, end] = [entry_offset.unwrap_or(0), child.start_byte()].map(|offset| {
            guards
                .clauses
                .partition_point(|clause| clause.branch.node.end_byte() <= offset)
        });
        &guards.clauses[start..end]
    }
}

fn find_block_guards<'a, 't>(flow: &ControlFlow<'a, 't>, block: Node<'t>) -> BlockGuards<'a, 't> {
    let statements = list_named_children(block);
    let labels = statements
        .iter()
        .filter(|statement| flow.markers.has_role(**statement, MarkerRole::Label));
    BlockGuards {
        label_offsets: labels.map(Node::start_byte).collect(),
        clauses: statements
            .iter()
            .filter_map(|statement| parse_guard(flow, *statement))
            .collect(),
    }
}

fn parse_guard<'a, 't>(
    flow: &ControlFlow<'a, 't>,
    statement: Node<'t>,
) -> Option<GuardClause<'a, 't>> {
    let markers = flow.markers;
    let branch = markers
        .find_marker(statement, BRANCH_ROLES)
        .or_else(|| markers.find_marker(flow.unwrap_statement(statement), BRANCH_ROLES))?;
    // The exit at the end of a loop body may leave only the loop.
    if markers.has_role(branch.node, MarkerRole::Loop) {
        return None;
    }
    let (condition, then) = (branch.condition?, branch.then?);
    Some(GuardClause {
        branch,
        continuation_offset: then.end_byte().max(condition.end_byte()),
        reports_error: flow.is_error_exit(flow.find_final_exit(then)?),
    })
}
