//! Determines what a site does with its error: whether it throws, returns, wraps or logs it.

use tree_sitter::Node;

use super::{
    ReportNode,
    conditions::{HandledError, PathCondition},
    flow::{ControlFlow, EXIT_ROLES},
    markers::MarkerRole,
};
use crate::{
    model::SiteOutcome,
    scan::{
        facts::fragment,
        languages::SiteKind,
        naming,
        source::{construct::list_named_children, outline::Operands},
    },
};

/// The functions whose result contains the error in their argument.
#[rustfmt::skip]
const WRAPPING_FUNCTIONS: &[&str] = &[
    "Err", "Errorf", "Some", "Trace", "WithStack", "anyhow", "bail", "from", "new",
];

/// Returns `None` if the source does not show the outcome, as for an error that is only assigned.
pub fn classify_outcome<'t>(
    flow: &ControlFlow<'_, 't>,
    report: &ReportNode<'_, 't>,
    path: &PathCondition<'_, '_, 't>,
    has_cause: bool,
) -> Option<SiteOutcome> {
    use SiteKind::*;
    let is_logged = matches!(report.kind, FatalLog | ErrorLog | WarningLog | Stderr);
    let is_warning_object = report.class.is_some_and(|class| class.ends_with("Warning"));
    match find_exit_role(flow, &report.ancestors) {
        Some(MarkerRole::Terminate) => Some(SiteOutcome::Fatal),
        _ if report.kind == Panic => Some(SiteOutcome::Fatal),
        Some(MarkerRole::Throw) if has_cause => Some(SiteOutcome::Wrapped),
        Some(MarkerRole::Throw | MarkerRole::Precondition) => Some(SiteOutcome::Thrown),
        _ if is_logged => classify_logging(flow, report, path),
        // A helper in a return statement may throw or log instead.
        Some(_) if report.kind == Check || is_warning_object || !is_error_value(flow, report) => {
            None
        }
        Some(_) if has_cause || report.kind == Wrapper => Some(SiteOutcome::Wrapped),
        Some(_) => Some(SiteOutcome::Returned),
        None => None,
    }
}

fn is_error_value<'t>(flow: &ControlFlow<'_, 't>, report: &ReportNode<'_, 't>) -> bool {
    let name = flow.outline.get_unqualified_name(report.construct.name);
    let is_handler = flow
        .markers
        .has_role(report.construct.node, MarkerRole::Failure);
    report.kind != SiteKind::Helper || name == "Err" || is_handler
}

/// Returns the role of the statement that throws or returns the value of `ancestors[0]`.
pub fn find_exit_role<'t>(
    flow: &ControlFlow<'_, 't>,
    ancestors: &[Node<'t>],
) -> Option<MarkerRole> {
    use MarkerRole::*;
    let markers = flow.markers;
    let mut is_consumed = false;
    for (index, &node) in ancestors.iter().enumerate() {
        let roles = [Throw, Terminate, Return, Propagation, Precondition];
        if let Some(marker) = markers.find_marker(node, &roles) {
            let is_returned = matches!(marker.role, Return | Propagation);
            return (!(is_returned && is_consumed)).then_some(marker.role);
        }
        // In `return retry(error)`, the result need not be the error.
        is_consumed |= index > 0 && is_consuming_call(flow, node, ancestors[0]);
        // The result of a failure handler, such as the closure of `map_err`, is the new error.
        let mut callers = ancestors[index + 1..].iter().take(2);
        let is_handler = callers.any(|caller| markers.has_role(*caller, Failure));
        if markers.has_role(node, Statements) || (flow.is_function(node) && !is_handler) {
            break;
        }
    }
    None
}

/// Returns `true` if `node` is a call that has `error` in an argument, and may not return it.
fn is_consuming_call<'t>(flow: &ControlFlow<'_, 't>, node: Node<'t>, error: Node<'t>) -> bool {
    flow.get_call(node).is_some_and(|call| {
        call.node.start_byte() < error.start_byte()
            && !flow.markers.has_role(node, MarkerRole::Failure)
            && !WRAPPING_FUNCTIONS.contains(&flow.outline.get_unqualified_name(call.name))
    })
}

fn classify_logging<'t>(
    flow: &ControlFlow<'_, 't>,
    report: &ReportNode<'_, 't>,
    path: &PathCondition<'_, '_, 't>,
) -> Option<SiteOutcome> {
    // Another object's `error` method, such as an argument parser's, may end the process.
    let call = report.construct;
    let is_logger = report.kind == SiteKind::Stderr
        || matches!(call.operands, Operands::Tokens(_))
        || naming::is_logger(flow.outline.get_unqualified_name(call.receiver));
    if !is_logger || report.kind == SiteKind::FatalLog {
        return None;
    }
    let block = report
        .ancestors
        .iter()
        .find(|node| flow.markers.has_role(**node, MarkerRole::Statements))?;
    let mut statements = list_named_children(*block).into_iter();
    let next_statement =
        statements.find(|statement| statement.start_byte() >= call.node.end_byte());
    let next_exit = next_statement.and_then(|statement| {
        let exit = flow
            .markers
            .find_marker(flow.unwrap_statement(statement), EXIT_ROLES)?;
        Some((exit.role, flow.outline.get_text(exit.node)))
    });
    let is_recoverable = report.kind == SiteKind::WarningLog || path.handled_error.is_some();
    let is_in_branch = path
        .conditions
        .iter()
        .any(|condition| !condition.is_early_exit);
    Some(match (next_statement, next_exit) {
        (_, Some((MarkerRole::Terminate, _))) if is_whole_statement(flow, report) => {
            SiteOutcome::Fatal
        }
        (None, _) | (_, Some((MarkerRole::Jump, "continue" | "continue;" | "next")))
            if is_recoverable && is_in_branch && !is_followed_by_exit(flow, report) =>
        {
            SiteOutcome::Ignored
        }
        _ => SiteOutcome::Logged,
    })
}

fn is_whole_statement<'t>(flow: &ControlFlow<'_, 't>, report: &ReportNode<'_, 't>) -> bool {
    let mut enclosing = report.ancestors.iter().skip(1).take(2);
    enclosing.any(|node| flow.markers.has_role(*node, MarkerRole::Statements))
}

/// Returns `true` if a block around `report` ends by reporting an error.
fn is_followed_by_exit<'t>(flow: &ControlFlow<'_, 't>, report: &ReportNode<'_, 't>) -> bool {
    let enclosing = report
        .ancestors
        .iter()
        .take_while(|node| !flow.is_function(**node));
    enclosing
        .filter_map(|node| flow.find_final_exit(*node))
        .any(|exit| flow.is_error_exit(exit))
}

/// Returns `true` if the statement of `report` passes on the `handled_error`.
pub fn has_cause<'t>(
    flow: &ControlFlow<'_, 't>,
    report: &ReportNode<'_, 't>,
    handled_error: Option<&HandledError<'_, 't>>,
) -> bool {
    let Some(error) = handled_error else {
        return false;
    };
    let Some(variable) = &error.variable else {
        return report.kind == SiteKind::Wrapper;
    };
    let mut enclosing = report.ancestors.iter().take(2);
    let statement = enclosing.find(|node| flow.markers.has_role(**node, MarkerRole::Throw));
    let text = flow
        .outline
        .get_text(*statement.unwrap_or(&report.construct.node));
    variable != "ok" && fragment::list_paths(text).contains(&variable.as_str())
}
