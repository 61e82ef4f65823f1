//! Reads the parameters of a function and the bases of a type, in any language.

use tree_sitter::Node;

use super::{
    construct::list_named_children,
    outline::{Construct, SyntaxOutline, is_name_character},
};
use crate::scan::{naming, reference::Reference};

/// The parameters of a function, except `self`.
#[derive(Default)]
pub struct ParameterList<'t> {
    /// A pattern such as `{ code, text }` has an empty name.
    pub names: Vec<&'t str>,
    /// The index of the parameter that receives all remaining arguments.
    pub variadic_index: Option<usize>,
}

impl<'t> SyntaxOutline<'t> {
    pub fn list_parameters(&self, function: &Construct<'t>) -> ParameterList<'t> {
        let mut list = ParameterList::default();
        let Some(signature) = function.signature else {
            return list;
        };
        let nodes = match signature.child_count() {
            0 => vec![signature],
            _ => list_named_children(signature),
        };
        for node in nodes {
            let text = self.get_text(node);
            let declaration = text.split('=').next().unwrap_or_default().trim_end();
            if is_variadic(declaration) {
                list.variadic_index.get_or_insert(list.names.len());
            }
            // Kotlin's modifiers and default values are siblings of the parameter.
            let is_default = self.source[..node.start_byte()].trim_end().ends_with('=');
            if !is_default && !matches!(text, "*" | "/") && !node.kind().ends_with("modifiers") {
                self.collect_parameter_names(node, declaration, &mut list.names);
            }
        }
        if let Some(&("self" | "cls" | "this")) = list.names.first() {
            list.names.remove(0);
            list.variadic_index = list.variadic_index.map(|index| index.saturating_sub(1));
        }
        list
    }

    /// Adds the name in `declaration`, the text of `parameter`. Go can declare several at once.
    fn collect_parameter_names(
        &self,
        parameter: Node<'t>,
        declaration: &'t str,
        names: &mut Vec<&'t str>,
    ) {
        let count = names.len();
        let mut cursor = parameter.walk();
        let fields = parameter.children_by_field_name("name", &mut cursor);
        names.extend(fields.map(|name| self.get_unqualified_name(Some(name))));
        if names.len() == count {
            let before_type = match declaration.split_once(':') {
                Some((name, type_name)) if !type_name.starts_with(':') => name,
                _ => declaration,
            };
            let name = before_type
                .rsplit(|c| !is_name_character(c))
                .find(|word| !word.is_empty());
            names.push(
                name.filter(|_| !declaration.starts_with(['{', '[', '(']))
                    .unwrap_or_default(),
            );
        }
    }

    /// Returns the base types of `definition`, without their generic and constructor arguments.
    pub fn list_bases(&self, definition: &Construct<'t>) -> Vec<Reference> {
        let signature = definition.signature.map_or("", |node| self.get_text(node));
        let mut depth = 0;
        // Python has a list in parentheses, and Ruby has `< Base`.
        let top_level = signature.trim_start_matches(['(', '<']).chars().map(|c| {
            depth += i32::from("<[(".contains(c)) - i32::from(">])".contains(c));
            if depth == 0 { c } else { ' ' }
        });
        let top_level = String::from_iter(top_level)
            .replace("::", ".")
            .replace('\\', ".");
        let paths = top_level.split(|c| !is_name_character(c) && c != '.' && c != '=');
        let bases = paths.filter(|path| !path.contains('=')).map(|path| {
            match path.trim_matches('.').rsplit_once('.') {
                Some((qualifier, name)) => Reference::new(Some(qualifier), name),
                None => Reference::new(None, path.trim_matches('.')),
            }
        });
        let keywords = [
            "",
            "by",
            "extends",
            "implements",
            "private",
            "protected",
            "public",
            "virtual",
            "with",
        ];
        bases
            .filter(|base| !keywords.contains(&&*base.name))
            .collect()
    }

    /// Returns `true` if the name of `definition`, or of one of its bases, is that of an error type.
    pub fn has_error_type_name(&self, definition: &Construct<'t>) -> bool {
        let name = self.get_unqualified_name(definition.name);
        naming::is_error_class(name.trim_end_matches("Kind"))
            || (self.list_bases(definition).iter()).any(|base| naming::is_error_base(&base.name))
    }
}

fn is_variadic(declaration: &str) -> bool {
    declaration.contains("...")
        || declaration.starts_with("vararg")
        || declaration.starts_with("params ")
        || (declaration.starts_with('*') && !declaration.starts_with("**") && declaration != "*")
        || (declaration.ends_with('*') && declaration.contains(": "))
}
