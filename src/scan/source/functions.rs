//! Summarizes the functions of a file: the text that they return, and the sites that can make them
//! a reporter.

use foldhash::HashMap;

use super::{
    lower::ExprLowerer,
    outline::{Construct, Operands, SyntaxOutline, SyntaxRole},
};
use crate::scan::{
    definition::{FunctionDefinition, FunctionSite, FunctionSummary},
    expr::{ErrorSite, Expr, has_words},
    languages::{LanguageFeature, SiteKind},
    naming,
};

const LEVEL_WORDS: &[&str] = &["debug", "info", "level", "priority", "severity", "verbose"];
const EXIT_CALLS: &[&str] = &["exit(", "exit ", "abort(", "exitprocess("];

/// Returns the named functions of the file that has `sites`.
pub fn summarize_functions(
    lowerer: &mut ExprLowerer<'_, '_>,
    sites: &[ErrorSite],
) -> Vec<FunctionDefinition> {
    let outline = lowerer.outline;
    let mut sites_by_function = group_sites(outline, sites);
    let returns_by_function = group_returns(outline);
    let mut functions = Vec::new();
    for function in outline.iter_constructs(SyntaxRole::Function) {
        let name = outline.get_function_name(function);
        if name.is_empty() {
            continue;
        }
        let sites = sites_by_function
            .remove(&function.node.id())
            .unwrap_or_default();
        let returns = returns_by_function.get(&function.node.id());
        let returned_text =
            lower_returned_text(lowerer, function, returns.map_or(&[], Vec::as_slice));
        let parameters = outline.list_parameters(function);
        let has_summary = returned_text.is_some() || !sites.is_empty();
        functions.push(FunctionDefinition {
            owner: outline.find_method_owner(function).map(Box::from),
            name: name.into(),
            parameter_count: parameters.names.len(),
            summary: has_summary.then(|| {
                let source = outline.get_text(function.node).to_ascii_lowercase();
                Box::new(FunctionSummary {
                    parameter_names: parameters.names.iter().copied().map(Box::from).collect(),
                    variadic_index: parameters.variadic_index,
                    has_log_levels: LEVEL_WORDS.iter().any(|word| source.contains(word)),
                    has_exit: EXIT_CALLS.iter().any(|call| source.contains(call)),
                    returned_text,
                    sites,
                })
            }),
        });
    }
    functions.shrink_to_fit();
    functions
}

/// Returns the sites that use a parameter or always create an error, by the node id of their
/// function.
fn group_sites(
    outline: &SyntaxOutline<'_>,
    sites: &[ErrorSite],
) -> HashMap<usize, Vec<FunctionSite>> {
    let mut groups: HashMap<usize, Vec<FunctionSite>> = HashMap::default();
    for (site_index, site) in sites.iter().enumerate() {
        let node = outline.constructs[site.construct_index].node;
        let has_parameter = (site.arguments.iter())
            .any(|argument| argument.contains(&|expr| matches!(expr, Expr::Parameter(_))));
        let creates_error = site.requirement.is_none()
            && matches!(
                site.kind,
                SiteKind::Error | SiteKind::Throw | SiteKind::Description
            );
        let function = (has_parameter || creates_error).then(|| outline.find_named_function(node));
        let Some(function) = function.flatten() else {
            continue;
        };
        let body = function
            .node
            .child_by_field_name("body")
            .unwrap_or(function.node);
        let mut branches = outline.list_branches(node, &[function.node.start_byte()]);
        let body_block = outline
            .iter_enclosing_constructs(node, SyntaxRole::Block)
            .take_while(|block| block.node.start_byte() >= function.node.start_byte())
            .last();
        branches.retain(|range| body_block.is_none_or(|block| block.node.byte_range() != *range));
        let statement = outline
            .find_statement(node)
            .filter(|_| body_block.is_some())
            .unwrap_or(node);
        let preceding_code = outline
            .source
            .get(body.start_byte()..statement.start_byte());
        let is_conditional =
            !branches.is_empty() || preceding_code.is_some_and(|code| code.contains("return"));
        if has_parameter || !is_conditional {
            let statement = outline.get_text(statement);
            groups
                .entry(function.node.id())
                .or_default()
                .push(FunctionSite {
                    site_index,
                    is_conditional,
                    is_thrown: statement.starts_with("throw ") || statement.starts_with("raise "),
                });
        }
    }
    groups
}

/// Returns the return statements, by the node id of their function.
fn group_returns<'a, 't>(outline: &'a SyntaxOutline<'t>) -> HashMap<usize, Vec<&'a Construct<'t>>> {
    let mut groups: HashMap<usize, Vec<_>> = HashMap::default();
    for statement in outline.iter_constructs(SyntaxRole::Return) {
        if let Some(function) =
            outline.find_enclosing_construct(statement.node, SyntaxRole::Function)
        {
            groups
                .entry(function.node.id())
                .or_default()
                .push(statement);
        }
    }
    groups
}

/// Returns the values of `function`, if one of them can be the text of a message.
fn lower_returned_text<'t>(
    lowerer: &mut ExprLowerer<'_, 't>,
    function: &Construct<'t>,
    returns: &[&Construct<'t>],
) -> Option<Expr> {
    let outline = lowerer.outline;
    let has_message_name = naming::has_message_word(outline.get_function_name(function));
    if !(has_message_name || outline.has_prose(function.node)) || function.node.has_error() {
        return None;
    }
    let has_implicit_return = lowerer
        .language
        .features
        .contains(&LanguageFeature::ImplicitReturn);
    let mut branches = Vec::new();
    for statement in returns {
        // A query marks any literal that can be the value of a block, which need not be the last.
        let is_implicit =
            matches!(&statement.operands, Operands::Nodes(nodes) if nodes[0] == statement.node);
        if !(has_implicit_return && is_implicit) {
            branches.push(Expr::from_parts(lowerer.lower_operands(statement)));
        }
    }
    if let Some(body) = function.node.child_by_field_name("body")
        && let Some(role) = outline.get_role(body)
        && (has_implicit_return || (role != SyntaxRole::Block && returns.is_empty()))
    {
        branches.push(lowerer.lower_node(body));
    }
    let count = branches.len();
    branches.retain(|branch| has_text(branch, has_message_name));
    let has_other_values = branches.len() < count;
    (!branches.is_empty()).then(|| {
        branches.extend(has_other_values.then_some(Expr::Unknown));
        Expr::Choice(branches)
    })
}

/// Returns `true` if `expr` has a literal with words, or a name for such a literal.
fn has_text(expr: &Expr, has_message_name: bool) -> bool {
    match expr {
        Expr::Text(text) => has_words(text),
        Expr::Name(reference) => has_message_name && naming::is_capitalized(&reference.name),
        Expr::Call(call) => naming::has_message_word(&call.callee.name) && !call.is_site,
        Expr::Group(items) => (items.iter())
            .any(|item| matches!(item, Expr::Optional(_)) && has_text(item, has_message_name)),
        _ => (expr.get_children().iter()).any(|child| has_text(child, has_message_name)),
    }
}
