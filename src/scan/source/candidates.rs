//! Finds the calls that report an error if another file shows their callee to be a reporter or an
//! error type.

use foldhash::HashSet;
use tree_sitter::Node;

use super::{
    lower::ExprLowerer,
    operands::list_operand_spans,
    outline::{Construct, Operands, SyntaxOutline, SyntaxRole, is_name_character},
};
use crate::scan::{
    expr::{ErrorSite, Expr, SiteRequirement, has_words},
    languages::SiteKind,
    naming,
};

/// In bytes. A longer operand is not a name.
const MAX_NAME_LENGTH: usize = 200;
/// Later names in an argument list are in a nested function.
const MAX_NAME_COUNT: usize = 60;

/// Adds a site for each call that is not in `sites`, and that has an argument that can be a message.
pub fn add_candidate_sites(lowerer: &mut ExprLowerer<'_, '_>, sites: &mut Vec<ErrorSite>) {
    let outline = lowerer.outline;
    let mut covered_nodes = HashSet::default();
    for site in sites.iter() {
        let construct = &outline.constructs[site.construct_index];
        covered_nodes.insert(construct.node.id());
        // The site of a throw statement evaluates the call that is its operand.
        if let (SyntaxRole::Throw, Operands::Nodes(operands)) =
            (construct.role, &construct.operands)
        {
            covered_nodes.extend(operands.iter().map(Node::id));
        }
    }
    for (index, construct) in outline.constructs.iter().enumerate() {
        if matches!(construct.role, SyntaxRole::Call | SyntaxRole::New)
            && !covered_nodes.contains(&construct.node.id())
            && !construct.node.has_error()
        {
            sites.extend(build_candidate(lowerer, construct, index));
        }
    }
    sites.sort_by_key(|site| site.construct_index);
}

fn build_candidate<'t>(
    lowerer: &mut ExprLowerer<'_, 't>,
    call: &Construct<'t>,
    construct_index: usize,
) -> Option<ErrorSite> {
    let outline = lowerer.outline;
    let callee = lowerer.get_callee(call);
    if !has_message_operand(outline, call) || !lowerer.vocabulary.may_be_reporter(callee) {
        return None;
    }
    let arguments = lowerer.lower_operands(call);
    if !arguments.iter().any(may_be_message) {
        return None;
    }
    let kind = match call.role == SyntaxRole::New || naming::is_capitalized(callee.name) {
        true => SiteKind::Error,
        false => SiteKind::Helper,
    };
    Some(ErrorSite {
        requirement: Some(SiteRequirement::ReportingCallee),
        callee: Some(lowerer.lower_callee(call)),
        ..ErrorSite::new(kind, call.get_line_number(), construct_index, arguments)
    })
}

/// Returns `true` if the source of an operand of `call` has prose or a name that can refer to it.
fn has_message_operand<'t>(outline: &SyntaxOutline<'t>, call: &Construct<'t>) -> bool {
    // Listing the operands is slower than searching their source.
    if let Operands::List(list) = call.operands
        && !outline.has_prose(list)
        && !outline
            .get_text(list)
            .split(|c| !is_name_character(c))
            .take(MAX_NAME_COUNT)
            .any(is_message_name)
    {
        return false;
    }
    list_operand_spans(call).into_iter().any(|operand| {
        let text = &outline.source[operand.range];
        let name = match outline.get_construct(operand.node) {
            Some(inner) if inner.role == SyntaxRole::Function => return false,
            _ if outline.has_prose(operand.node) => return true,
            Some(inner) if inner.role == SyntaxRole::Call => {
                outline.get_unqualified_name(inner.name)
            }
            _ if text.len() > MAX_NAME_LENGTH => return false,
            _ => outline.get_unqualified_name(Some(operand.node)),
        };
        is_message_name(name)
    })
}

fn is_message_name(name: &str) -> bool {
    !name.is_empty()
        && (naming::is_upper_case(name)
            || naming::is_text_parameter(name)
            || naming::has_message_word(name))
}

/// Returns `true` if `expr` has prose, or may have it in another function or file.
pub fn may_be_message(expr: &Expr) -> bool {
    match expr {
        Expr::Text(text) => has_words(text),
        Expr::Name(reference) => {
            naming::is_upper_case(&reference.name) || naming::has_message_word(&reference.name)
        }
        Expr::Variable { name, value } if matches!(**value, Expr::Parameter(_)) => {
            naming::is_text_parameter(name)
        }
        Expr::Call(call) => {
            naming::has_message_word(&call.callee.name) && &*call.callee.name != "getMessage"
        }
        _ => expr.get_children().iter().any(may_be_message),
    }
}
