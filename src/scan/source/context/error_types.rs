//! Reads the code, the documentation and the hints that an error class declares.

use super::{FactExtractor, comments};
use crate::scan::{
    expr::Expr,
    facts::{ErrorTypeFacts, QualifiedName, doc_comment},
    naming,
    source::{
        operands::list_operand_spans,
        outline::{Construct, SyntaxRole},
        sites::BASE_CONSTRUCTORS,
    },
};

impl<'t> FactExtractor<'_, '_, 't> {
    /// Returns the facts of each error type in the file. A type with several blocks occurs once.
    pub(super) fn find_error_types(&mut self) -> Vec<ErrorTypeFacts> {
        let outline = self.flow.outline;
        let mut types: Vec<ErrorTypeFacts> = Vec::new();
        for definition in outline
            .constructs
            .iter()
            .filter(|construct| construct.role == SyntaxRole::Type)
        {
            let name = outline.get_unqualified_name(definition.name);
            if outline.has_error_type_name(definition)
                && !definition.node.has_error()
                && types.iter().all(|other| other.name != name)
            {
                types.push(self.read_error_type(definition, name));
            }
        }
        types
    }

    fn read_error_type(&mut self, definition: &Construct<'t>, name: &str) -> ErrorTypeFacts {
        let (flow, outline) = (self.flow, self.flow.outline);
        let mut codes = Vec::new();
        let mut hints = Vec::new();
        for assignment in flow.iter_constructs(definition.node.byte_range()) {
            let label = outline.get_unqualified_name(assignment.name);
            let hint_kind = naming::classify_hint_name(label).filter(|_| self.has_context);
            if assignment.role != SyntaxRole::Assign
                || !(naming::is_code_label(label) || hint_kind.is_some())
                || outline.find_enclosing_type_name(assignment.node) != Some(name)
            {
                continue;
            }
            let is_class_attribute = !outline.is_in_function(assignment.node);
            let value = Expr::from_parts(self.lowerer.lower_operands(assignment));
            match hint_kind {
                Some(kind) if is_class_attribute => hints.push((kind, value)),
                None if is_class_attribute || outline.is_field_assignment(assignment) => {
                    codes.push(value)
                }
                _ => {}
            }
        }
        let documentation = self
            .has_context
            .then(|| comments::read_documentation(flow, definition.node));
        ErrorTypeFacts {
            name: name.to_owned(),
            // With several assignments, the code depends on the instance.
            code: match &codes[..] {
                [Expr::Text(code)] if naming::is_declared_code(code) => Some(code.clone()),
                _ => None,
            },
            comment: documentation.and_then(|lines| doc_comment::extract_summary(&lines)),
            base_constants: self.list_base_constants(definition),
            hints,
        }
    }

    /// Returns the constants that are an argument of each base constructor call in `definition`.
    fn list_base_constants(&self, definition: &Construct<'t>) -> Vec<QualifiedName> {
        let outline = self.flow.outline;
        let base_calls = self
            .flow
            .iter_constructs(definition.node.byte_range())
            .filter(|call| match call.role {
                SyntaxRole::Super => !outline.get_text(call.node).starts_with("this"),
                SyntaxRole::Call => {
                    BASE_CONSTRUCTORS.contains(&outline.get_unqualified_name(call.name))
                }
                _ => false,
            });
        let constant_lists = base_calls.map(|call| {
            let operands = list_operand_spans(call).into_iter();
            let names =
                operands.filter_map(|operand| QualifiedName::parse(&outline.source[operand.range]));
            names
                .filter(|name| naming::is_upper_case(&name.name))
                .collect::<Vec<_>>()
        });
        let common = constant_lists.reduce(|mut common, constants| {
            common.retain(|constant| constants.contains(constant));
            common
        });
        common.unwrap_or_default()
    }
}
