//! Checks the requirements of the sites that one file alone does not show to report an error.

use super::evaluate::Evaluator;
use crate::scan::{
    definition::TypeDefinition,
    expr::{ErrorSite, Expr, SiteRequirement},
    languages::SiteKind,
    reference::Reference,
    symbols::Symbol,
};

/// Returns the name of the error type that `callee` constructs, if it constructs one.
pub fn find_error_class<'a>(callee: &Reference, evaluator: Evaluator<'a>) -> Option<&'a str> {
    let class = evaluator
        .symbols
        .resolve_constructed_type(callee, evaluator.file)?;
    evaluator
        .symbols
        .is_error_type(class)
        .then_some(&class.item.name)
}

/// Returns `true` if `site` has no requirement, or one on its class or its file that is met.
pub fn is_requirement_met(site: &ErrorSite, evaluator: Evaluator<'_>) -> bool {
    let Evaluator { symbols, file, .. } = evaluator;
    let find_error_type = || {
        let class = symbols.find_own_type(site.class.as_deref()?, file)?;
        symbols.is_error_type(class).then_some(class)
    };
    match &site.requirement {
        None => true,
        Some(SiteRequirement::ErrorModule) => file.is_error_module(),
        Some(SiteRequirement::ErrorType) => find_error_type().is_some(),
        Some(SiteRequirement::PrintedAttribute(name)) => find_error_type().is_some_and(|class| {
            let mut ancestors = symbols.list_ancestors(class).into_iter();
            ancestors.any(|ancestor| prints_attribute(ancestor, name))
        }),
        Some(SiteRequirement::ReportingCallee) => false,
    }
}

/// Returns `true` if a message that `class` defines for itself contains a value with `name`.
fn prints_attribute(class: Symbol<'_, TypeDefinition>, name: &str) -> bool {
    let sites = class.file.contents.sites.iter();
    let descriptions = sites.filter(|site| {
        site.kind == SiteKind::Description
            && !matches!(site.requirement, Some(SiteRequirement::PrintedAttribute(_)))
            && site.class.as_deref() == Some(&class.item.name)
    });
    descriptions
        .flat_map(|site| &site.arguments)
        .any(|argument| {
            argument.contains(&|expr: &Expr| {
                !matches!(expr, Expr::Pair { .. }) && expr.get_name() == name
            })
        })
}
