//! Finds the comments that belong to a statement, a function or a type.

use tree_sitter::Node;

use super::{
    ReportNode,
    flow::{BRANCH_ROLES, ControlFlow, contains_node},
    markers::MarkerRole,
    outcome,
};
use crate::scan::{
    facts::doc_comment,
    languages::SiteKind,
    source::{construct::list_named_children, operands::list_operand_spans},
};

/// Returns the comment above or after the statement of `report`. If the statement is the only
/// one in an `if`, the comment can also be above the `if`.
pub fn find_statement_comment<'t>(
    flow: &ControlFlow<'_, 't>,
    report: &ReportNode<'_, 't>,
) -> Option<Box<str>> {
    let (markers, ancestors) = (flow.markers, &report.ancestors);
    let is_in_function = ancestors.iter().any(|node| flow.is_function(*node));
    let block_index = ancestors
        .iter()
        .position(|node| markers.has_role(*node, MarkerRole::Statements))
        .filter(|&index| index > 0 && is_in_function);
    let lines = match block_index {
        None => read_documentation(flow, ancestors[0]),
        Some(index) => [
            Some(ancestors[index - 1]),
            find_sole_branch(flow, &ancestors[index..]),
        ]
        .into_iter()
        .flatten()
        .filter(|node| is_at_line_start(flow, node.start_byte()))
        .map(|node| read_comment_above(flow, node.start_byte()))
        .find(|lines| !lines.is_empty())
        .or_else(|| read_trailing_comment(flow, ancestors[index - 1]))?,
    };
    doc_comment::extract_summary(&lines).map(Into::into)
}

/// Returns the `if` without an `else` whose body is the block `ancestors[0]`, if that block has
/// only one statement.
fn find_sole_branch<'t>(flow: &ControlFlow<'_, 't>, ancestors: &[Node<'t>]) -> Option<Node<'t>> {
    let (block, mut parents) = (ancestors[0], ancestors.iter().skip(1).take(2));
    let branch = parents.find_map(|node| flow.markers.find_marker(*node, BRANCH_ROLES))?;
    let is_sole_branch = list_named_children(branch.node).last() == branch.then.as_ref()
        && contains_node(branch.then?, block)
        && list_named_children(block).len() == 1;
    is_sole_branch.then_some(branch.node)
}

/// Returns what the documentation of the enclosing function states about the error of `report`.
pub fn find_throws_comment<'t>(
    flow: &ControlFlow<'_, 't>,
    report: &ReportNode<'_, 't>,
) -> Option<Box<str>> {
    let function = report
        .ancestors
        .iter()
        .find(|node| flow.is_function(**node))?;
    let lines = read_documentation(flow, *function);
    let thrown_class = report
        .class
        .filter(|_| outcome::find_exit_role(flow, &report.ancestors) == Some(MarkerRole::Throw));
    let entry = match report.kind {
        _ if lines.is_empty() => None,
        SiteKind::Error if thrown_class.is_some() => {
            doc_comment::find_throws_entry(&lines, thrown_class?)
        }
        SiteKind::Throw => {
            let class = list_operand_spans(report.construct)
                .first()
                .map(|operand| operand.node);
            doc_comment::find_throws_entry(&lines, flow.outline.get_unqualified_name(class))
        }
        SiteKind::Panic | SiteKind::Check => doc_comment::find_section(&lines, "Panics"),
        SiteKind::Error | SiteKind::Wrapper | SiteKind::Helper => {
            doc_comment::find_section(&lines, "Errors")
        }
        _ => None,
    };
    entry.map(Into::into)
}

/// Returns the lines of the docstring of `definition`, or else of the comment above it.
pub fn read_documentation<'t>(flow: &ControlFlow<'_, 't>, definition: Node<'t>) -> Vec<&'t str> {
    let documented = flow.markers.get_marker(definition, MarkerRole::Documented);
    match documented.and_then(|marker| marker.value) {
        Some(docstring) => doc_comment::strip_delimiters(flow.outline.get_text(docstring)),
        None => read_comment_above(flow, definition.start_byte()),
    }
}

/// Returns the lines of the comments directly above the line at `offset`, skipping attributes.
fn read_comment_above<'t>(flow: &ControlFlow<'_, 't>, offset: usize) -> Vec<&'t str> {
    let source = flow.outline.source;
    let mut comments = Vec::new();
    let mut line_start = find_line_start(source, offset);
    while line_start > 0 {
        let previous_start = find_line_start(source, line_start - 1);
        let line = source[previous_start..line_start].trim_end();
        if line.trim_start().starts_with('@') || line.trim_start().starts_with("#[") {
            line_start = previous_start;
            continue;
        }
        let Some(comment) = find_comment_ending_at(flow, previous_start + line.len())
            .filter(|comment| !line.is_empty() && is_at_line_start(flow, comment.start_byte()))
        else {
            break;
        };
        comments.push(flow.outline.get_text(comment));
        line_start = find_line_start(source, comment.start_byte());
    }
    comments
        .into_iter()
        .rev()
        .flat_map(doc_comment::strip_delimiters)
        .collect()
}

/// Returns the lines of the comment that directly follows `statement` on its last line.
fn read_trailing_comment<'t>(
    flow: &ControlFlow<'_, 't>,
    statement: Node<'t>,
) -> Option<Vec<&'t str>> {
    let rest = flow.outline.source[statement.end_byte()..]
        .lines()
        .next()?
        .trim_end();
    if !rest.trim_start().starts_with(['#', '/']) {
        return None;
    }
    let comment = find_comment_ending_at(flow, statement.end_byte() + rest.len())?;
    Some(doc_comment::strip_delimiters(
        flow.outline.get_text(comment),
    ))
}

fn find_comment_ending_at<'t>(flow: &ControlFlow<'_, 't>, end: usize) -> Option<Node<'t>> {
    let token = flow
        .root
        .descendant_for_byte_range(end.checked_sub(1)?, end)?;
    // Rust's grammar has a node for the text of a doc comment.
    let comment = match token.kind() {
        "doc_comment" | "*/" | "//" | "/" => flow
            .list_ancestors(token)
            .into_iter()
            .find(Node::is_extra)?,
        _ => token,
    };
    (comment.is_extra() && comment.kind().contains("comment")).then_some(comment)
}

fn find_line_start(source: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &source.as_bytes()[..offset]).map_or(0, |index| index + 1)
}

fn is_at_line_start(flow: &ControlFlow<'_, '_>, offset: usize) -> bool {
    let source = flow.outline.source;
    source[find_line_start(source, offset)..offset]
        .trim()
        .is_empty()
}
