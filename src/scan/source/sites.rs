//! Finds the statements and calls in a file that report an error.

use super::{
    candidates, levels,
    lower::ExprLowerer,
    outline::{Construct, SyntaxOutline, SyntaxRole},
};
use crate::scan::{
    expr::{ErrorSite, SiteRequirement},
    format_style::FormatStyle,
    languages::{LanguageFeature, SiteKind},
    naming,
    vocabulary::Callee,
};

/// The base class constructors that Python and PHP call as ordinary methods.
pub const BASE_CONSTRUCTORS: &[&str] = &["__init__", "__construct"];
/// The names with which PHP instantiates the enclosing class.
const SELF_CONSTRUCTORS: &[&str] = &["self", "static"];

/// The kind, the class and the format style of a site.
type SiteClassification = (SiteKind, Option<String>, Option<FormatStyle>);

/// Returns the error sites of a file in source order, excluding those with a syntax error.
pub fn find_error_sites(lowerer: &mut ExprLowerer<'_, '_>) -> Vec<ErrorSite> {
    let outline = lowerer.outline;
    outline
        .constructs
        .iter()
        .enumerate()
        .filter(|(_, construct)| !construct.node.has_error())
        .filter_map(|(index, construct)| build_site(lowerer, construct, index))
        .collect()
}

pub fn is_error_site<'t>(lowerer: &ExprLowerer<'_, 't>, construct: &Construct<'t>) -> bool {
    classify_construct(lowerer, construct).is_some()
}

fn build_site<'t>(
    lowerer: &mut ExprLowerer<'_, 't>,
    construct: &Construct<'t>,
    construct_index: usize,
) -> Option<ErrorSite> {
    let line = construct.get_line_number();
    if let Some(&write) = lowerer.writes.error_appends.get(&construct.node.id())
        && std::ptr::eq(write.construct, construct)
    {
        let kind = match naming::has_warning_word(write.name) {
            true => SiteKind::WarningLog,
            false => SiteKind::Helper,
        };
        let arguments = vec![lowerer.lower_written_value(write)];
        return Some(ErrorSite::new(kind, line, construct_index, arguments));
    }
    let (kind, class, style) = classify_construct(lowerer, construct)?;
    let mut arguments = lowerer.lower_operands(construct);
    let is_call = matches!(construct.role, SyntaxRole::Call | SyntaxRole::New);
    if construct.role == SyntaxRole::Call {
        levels::remove_selector_arguments(lowerer.outline, construct, style, &mut arguments);
    }
    let is_uncertain =
        kind == SiteKind::Description && !is_in_error_type(lowerer.outline, construct);
    // The message method of a base class can consist of the attributes of its subclasses.
    let may_have_message =
        construct.role == SyntaxRole::Return || arguments.iter().any(candidates::may_be_message);
    if arguments.is_empty() || (is_uncertain && !may_have_message) {
        return None;
    }
    let has_callee = is_call && matches!(kind, SiteKind::Error | SiteKind::Helper);
    Some(ErrorSite {
        requirement: is_uncertain.then_some(SiteRequirement::ErrorType),
        callee: has_callee.then(|| lowerer.lower_callee(construct)),
        class,
        style,
        ..ErrorSite::new(kind, line, construct_index, arguments)
    })
}

fn classify_construct<'t>(
    lowerer: &ExprLowerer<'_, 't>,
    construct: &Construct<'t>,
) -> Option<SiteClassification> {
    let outline = lowerer.outline;
    let (class, style) = match construct.role {
        SyntaxRole::Call | SyntaxRole::New => return classify_call(lowerer, construct),
        SyntaxRole::Throw => {
            let class = construct
                .name
                .map(|name| outline.get_unqualified_name(Some(name)));
            return Some((SiteKind::Throw, class.map(str::to_owned), None));
        }
        SyntaxRole::Message => return Some((SiteKind::Helper, None, None)),
        SyntaxRole::Assert => {
            return Some((SiteKind::Check, Some("AssertionError".to_owned()), None));
        }
        SyntaxRole::Super => (Some(find_derived_type(outline, construct)?), None),
        SyntaxRole::Return => (Some(find_message_method_type(lowerer, construct)?), None),
        SyntaxRole::Template => (
            outline.find_enclosing_type_name(construct.node),
            Some(FormatStyle::Braces),
        ),
        SyntaxRole::Assign if is_message_assignment(outline, construct) => (
            Some(find_derived_type(outline, construct)?),
            Some(FormatStyle::Deferred),
        ),
        _ => return None,
    };
    Some((SiteKind::Description, class.map(str::to_owned), style))
}

fn classify_call<'t>(
    lowerer: &ExprLowerer<'_, 't>,
    call: &Construct<'t>,
) -> Option<SiteClassification> {
    let callee = lowerer.get_callee(call);
    let is_constructor = call.role == SyntaxRole::New;
    if BASE_CONSTRUCTORS.contains(&callee.name)
        || (is_constructor && SELF_CONSTRUCTORS.contains(&callee.name))
    {
        let class = find_derived_type(lowerer.outline, call)?;
        return Some((SiteKind::Description, Some(class.to_owned()), None));
    }
    if !is_constructor
        && let Some((kind, style)) = levels::classify_call(lowerer.outline, call, callee)
    {
        return (kind != SiteKind::Ignored).then_some((kind, None, style));
    }
    let kind = lowerer
        .vocabulary
        .classify_reporter(callee, is_constructor)?;
    let features = lowerer.language.features;
    let class = match kind {
        _ if !is_constructor && features.contains(&LanguageFeature::CapitalizedFunctions) => None,
        SiteKind::Description => Some(find_message_method_type(lowerer, call)?.to_owned()),
        _ if is_constructor || is_error_class_call(callee, kind) => callee.get_class_name(),
        _ => None,
    };
    let style = lowerer
        .vocabulary
        .find_format_style(callee)
        .filter(|_| !is_constructor);
    Some((kind, class, style))
}

/// Returns `true` if `callee` is an error class or a factory method of one. Go's `errors.New` and
/// `status.Error` are capitalized, but are package functions.
fn is_error_class_call(callee: Callee<'_>, kind: SiteKind) -> bool {
    let is_package_function = callee.name == "Error" && callee.receiver == Some("status");
    callee.receiver.is_some_and(naming::is_error_class)
        || (kind == SiteKind::Error && naming::is_error_class(callee.name) && !is_package_function)
}

/// Returns the name of the type that contains `construct`, if it is an error type or may extend one.
pub fn find_derived_type<'t>(
    outline: &SyntaxOutline<'t>,
    construct: &Construct<'t>,
) -> Option<&'t str> {
    let enclosing_type = outline.find_enclosing_construct(construct.node, SyntaxRole::Type)?;
    (enclosing_type.signature.is_some() || outline.has_error_type_name(enclosing_type))
        .then(|| outline.get_unqualified_name(enclosing_type.name))
}

/// Returns `true` if this file alone shows that `construct` describes an error type.
fn is_in_error_type<'t>(outline: &SyntaxOutline<'t>, construct: &Construct<'t>) -> bool {
    let method = outline.find_enclosing_construct(construct.node, SyntaxRole::Function);
    let enclosing_type = outline.find_enclosing_construct(construct.node, SyntaxRole::Type);
    construct.role == SyntaxRole::Template
        || method.is_some_and(|method| method.receiver.is_some())
        || enclosing_type.is_some_and(|definition| outline.has_error_type_name(definition))
}

/// Returns the name of the type if `construct` is in a method that returns the message of an error.
fn find_message_method_type<'t>(
    lowerer: &ExprLowerer<'_, 't>,
    construct: &Construct<'t>,
) -> Option<&'t str> {
    let outline = lowerer.outline;
    let method = outline.find_enclosing_construct(construct.node, SyntaxRole::Function)?;
    if !lowerer
        .language
        .message_methods
        .contains(&outline.get_unqualified_name(method.name))
    {
        return None;
    }
    match method.receiver {
        Some(_) => Some(outline.get_unqualified_name(method.receiver)),
        None => find_derived_type(outline, construct),
    }
}

/// Returns `true` for `self.message = …` in a method, and for `message = …` in a class body.
pub fn is_message_assignment<'t>(outline: &SyntaxOutline<'t>, assignment: &Construct<'t>) -> bool {
    let name = outline.get_unqualified_name(assignment.name);
    !naming::is_upper_case(name)
        && naming::is_message_label(name)
        && (outline.is_field_assignment(assignment) || !outline.is_in_function(assignment.node))
}
