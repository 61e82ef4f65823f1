//! Lowers names: variables, constants, properties and the targets of calls.

use std::borrow::Cow;

use tree_sitter::Node;

use super::ExprLowerer;
use crate::scan::{
    expr::Expr,
    naming,
    reference::{Qualifier, Reference},
    source::outline::{Construct, SyntaxRole, is_name_character},
};

/// The names that refer to the current object or class.
pub const SELF_NAMES: &[&str] = &["self", "this", "cls", "static", "Self"];
/// In bytes. A longer expression is not a qualified name.
const MAX_PATH_LENGTH: usize = 400;

impl<'t> ExprLowerer<'_, 't> {
    /// Lowers `text`, which is used at `node`: a number, a name or an unknown expression.
    pub(super) fn lower_name(&mut self, text: &str, node: Node<'t>) -> Expr {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Expr::Number(text.to_owned());
        }
        let text = &text[..text.floor_char_boundary(MAX_PATH_LENGTH)];
        let (path, subscript) = text.split_once('[').unwrap_or((text, ""));
        let path = join_path_lines(path.trim_start_matches('*'));
        // In `Texts.get().diskFull`, the call returns the only instance of a class of messages.
        let path = match path.split_once(".get().") {
            Some((class, member)) if naming::is_capitalized(class) => {
                format!("{class}.{member}").into()
            }
            _ => path,
        };
        let Some(mut segments) = split_path(&path) else {
            return Expr::Unknown;
        };
        let name = segments[segments.len() - 1];
        if path.starts_with('@') {
            segments.insert(0, "self");
        }
        if !subscript.is_empty() {
            let is_table = naming::is_capitalized(name)
                || naming::has_message_word(name)
                || self.writes.members.contains_key(name);
            segments.push(parse_subscript_key(subscript));
            let value = match is_table {
                true => Expr::Name(self.create_reference(&segments, node)),
                false => Expr::Unknown,
            };
            return Expr::new_variable(name, value);
        }
        let owner = segments.iter().rev().nth(1).copied();
        let owners = segments[..segments.len() - 1].iter().copied();
        let is_credential = |text: &str| naming::is_credential_member(owners.clone(), name, text);
        match self.resolve_name(owner, name, node) {
            Some(value) if owner.is_some() && value.contains_text(is_credential) => {
                Expr::new_variable(name, Expr::Unknown)
            }
            // An error table entry stays a name, and is resolved later in the symbol index.
            Some(value) if !(naming::is_upper_case(name) && matches!(value, Expr::Group(_))) => {
                Expr::new_variable(name, value)
            }
            _ => Expr::Name(self.create_reference(&segments, node)),
        }
    }

    /// Returns the function or class that `call` refers to.
    pub fn lower_callee(&mut self, call: &Construct<'t>) -> Reference {
        let outline = self.outline;
        let name = self.get_callee(call).name;
        let qualified_name = call.name.map_or("", |name| outline.get_text(name));
        let qualifier = match call.receiver {
            Some(receiver) => outline.get_text(receiver),
            None => qualified_name
                .split(name.trim_end_matches('!'))
                .next()
                .unwrap_or_default(),
        };
        // The receiver in `Report(cause).format()` has a known type.
        let constructor = call
            .receiver
            .and_then(|receiver| outline.get_construct(receiver));
        let constructed_class = constructor
            .filter(|call| {
                call.role == SyntaxRole::New
                    || (call.role == SyntaxRole::Call && call.receiver.is_none())
            })
            .map(|call| outline.get_unqualified_name(call.name))
            .filter(|name| naming::is_capitalized(name))
            .unwrap_or_default();
        let path = join_path_lines(&qualifier[..qualifier.floor_char_boundary(MAX_PATH_LENGTH)]);
        let mut segments = match split_path(&path) {
            Some(segments) => segments,
            None if call.receiver.is_none() => Vec::new(),
            None if !constructed_class.is_empty() => vec![constructed_class],
            None => {
                let (qualifier, name) = (Qualifier::Unknown, name.into());
                return Reference { qualifier, name };
            }
        };
        segments.push(name);
        self.create_reference(&segments, call.node)
    }

    /// Marks the import that `reference` needs, if it needs one, as used.
    pub fn record_use(&mut self, reference: &Reference) {
        if let Some(root) = reference.get_root().filter(|root| !self.is_name_used(root)) {
            self.used_names.insert(root.into());
        }
    }

    pub fn is_name_used(&self, name: &str) -> bool {
        self.used_names.contains(name)
    }

    /// `segments` is not empty.
    pub(super) fn create_reference(&mut self, segments: &[&str], node: Node<'t>) -> Reference {
        let (qualifiers, name) = segments.split_at(segments.len() - 1);
        let qualifier = match qualifiers {
            [] | ["exports"] | ["module", "exports"] => Qualifier::None,
            [root, properties @ ..] => match (self.find_self_type(root, node), properties) {
                (Some(type_name), []) => Qualifier::SelfType(type_name.into()),
                (Some(type_name), _) => {
                    Qualifier::Path(format!("{type_name}.{}", properties.join(".")).into())
                }
                // The methods of a JavaScript object literal have no type.
                (None, []) if *root == "this" => Qualifier::None,
                (None, _) => Qualifier::Path(qualifiers.join(".").into()),
            },
        };
        let name = name[0].into();
        let reference = Reference { qualifier, name };
        self.record_use(&reference);
        reference
    }

    /// Returns the name of the enclosing type if `name` refers to it, or to its instance, at `node`.
    fn find_self_type(&self, name: &str, node: Node<'t>) -> Option<&'t str> {
        let outline = self.outline;
        let mut functions = outline.iter_enclosing_constructs(node, SyntaxRole::Function);
        let receiver_type = functions.find_map(|function| function.receiver);
        if SELF_NAMES.contains(&name) {
            let type_name = receiver_type.map(|node| outline.get_unqualified_name(Some(node)));
            return type_name.or_else(|| outline.find_enclosing_type_name(node));
        }
        // Go declares a name for the receiver.
        let declaration = outline.source[..receiver_type?.start_byte()].trim_end();
        let has_name = declaration.strip_suffix(name)?.ends_with('(');
        has_name.then(|| outline.get_unqualified_name(receiver_type))
    }
}

/// Returns the identifiers of `path`, or `None` unless it consists of identifiers, sigils and member
/// access operators.
pub fn split_path(path: &str) -> Option<Vec<&str>> {
    let is_path = path
        .chars()
        .all(|c| is_name_character(c) || "$@.:->\\?".contains(c));
    let segments = path
        .split(|c| !is_name_character(c))
        .filter(|name| !name.is_empty());
    is_path
        .then(|| Vec::from_iter(segments))
        .filter(|segments| !segments.is_empty())
}

/// Removes the white space that a formatter puts before or after a member access operator.
fn join_path_lines(path: &str) -> Cow<'_, str> {
    if !path.contains(char::is_whitespace) {
        return path.into();
    }
    let chunks = Vec::from_iter(path.split_whitespace());
    let has_operators = chunks.windows(2).all(|pair| {
        [".", "?.", "::", "->"]
            .iter()
            .any(|operator| pair[0].ends_with(operator) || pair[1].starts_with(operator))
    });
    match has_operators {
        true => chunks.concat().into(),
        false => path.into(),
    }
}

/// Returns the literal key in `subscript`, the text after `[`, or `Reference::ANY_PROPERTY`.
fn parse_subscript_key(subscript: &str) -> &str {
    let key = subscript.trim_end_matches(']');
    match key.starts_with(['"', '\'', ':']) {
        true => key.trim_matches(|c| !is_name_character(c)),
        false => Reference::ANY_PROPERTY,
    }
}
