//! Extracts the definitions outside functions: constants that other files can use, the properties
//! of constant objects, class attributes and error tables.

use foldhash::HashSet;

use super::{
    lower::{self, ExprLowerer},
    outline::{Construct, SyntaxRole},
    sites,
    tables::{GlobalAssignment, add_table_sites, is_wrapped_table},
};
use crate::scan::{
    definition::{Constant, ErrorTableEntry},
    expr::{ErrorSite, Expr, SiteRequirement},
    format_style::FormatStyle,
    languages::SiteKind,
    naming,
    reference::Reference,
    source_file::ParsedSource,
};

/// The objects whose properties are the members of a JavaScript module.
const EXPORT_OBJECTS: &[&str] = &["module", "exports", "default"];

/// Adds constants, and a site for each error table entry and class attribute, to `contents`.
/// `used_assignments` has the node ids of the assignments that the other sites use.
pub fn extract_definitions(
    lowerer: &mut ExprLowerer<'_, '_>,
    used_assignments: &HashSet<usize>,
    contents: &mut ParsedSource,
) {
    let outline = lowerer.outline;
    for (construct_index, assignment) in outline.constructs.iter().enumerate() {
        let node = assignment.node;
        if assignment.role != SyntaxRole::Assign || node.has_error() || outline.is_in_function(node)
        {
            continue;
        }
        let target = assignment.name.map_or("", |name| outline.get_text(name));
        let name = outline.get_unqualified_name(assignment.name);
        let mut path = Vec::from_iter(outline.find_enclosing_type_name(node));
        path.extend(lower::split_path(target).unwrap_or_else(|| vec![name]));
        let definition = GlobalAssignment {
            construct_index,
            line: assignment.get_line_number(),
            source: outline.get_text(node),
            path,
            value: Expr::from_parts(lowerer.lower_operands(assignment)),
            is_used_by_site: used_assignments.contains(&node.id()),
        };
        contents
            .sites
            .extend(build_attribute_site(lowerer, assignment, &definition));
        let entry = add_table_sites(&definition, &mut contents.sites);
        let mut path = definition.path;
        path.retain(|segment| !EXPORT_OBJECTS.contains(segment));
        add_constants(
            &path,
            &definition.value,
            entry,
            &mut contents.definitions.constants,
        );
    }
}

/// Returns a site for a class attribute that the message method of a base class may print.
fn build_attribute_site<'t>(
    lowerer: &ExprLowerer<'_, 't>,
    assignment: &Construct<'t>,
    definition: &GlobalAssignment<'_>,
) -> Option<ErrorSite> {
    let (outline, name) = (lowerer.outline, *definition.path.last()?);
    if definition.is_used_by_site
        || !definition.value.has_phrase()
        || sites::is_message_assignment(outline, assignment)
    {
        return None;
    }
    let class = sites::find_derived_type(outline, assignment)?;
    let arguments = vec![Expr::new_variable(name, definition.value.clone())];
    Some(ErrorSite {
        requirement: Some(SiteRequirement::PrintedAttribute(name.into())),
        class: Some(class.to_owned()),
        style: Some(FormatStyle::Deferred),
        ..ErrorSite::new(
            SiteKind::Description,
            definition.line,
            definition.construct_index,
            arguments,
        )
    })
}

/// Adds the constant at `path` if it has text, and the properties of an object, recursively.
fn add_constants(
    path: &[&str],
    value: &Expr,
    entry: Option<ErrorTableEntry>,
    constants: &mut Vec<Constant>,
) {
    let has_text =
        value.has_phrase() || matches!(value, Expr::Text(key) if naming::is_resource_key(key));
    if let Some((name, owners)) = path.split_last()
        && (entry.is_some() || has_text)
    {
        constants.push(Constant {
            owner: (!owners.is_empty()).then(|| owners.join(".")),
            name: (*name).to_owned(),
            value: if has_text {
                value.clone()
            } else {
                Expr::Unknown
            },
            entry,
        });
    }
    let properties = match value {
        Expr::Group(properties) => properties,
        Expr::Call(call) if is_wrapped_table(&call.arguments) => call.arguments[0].get_children(),
        _ => return,
    };
    let mut texts = Vec::new();
    for property in properties {
        if let Expr::Pair { label, value } = property {
            add_constants(&[path, &[label]].concat(), value, None, constants);
            texts.extend(
                value
                    .has_phrase()
                    .then(|| Expr::new_variable(label, (**value).clone())),
            );
        }
    }
    if !texts.is_empty() && texts.len() == properties.len() && !path.is_empty() {
        let path = [path, &[Reference::ANY_PROPERTY]].concat();
        add_constants(&path, &Expr::Choice(texts), None, constants);
    }
}
