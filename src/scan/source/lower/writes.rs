//! Indexes the statements that assign to a variable, or that append to a string, buffer or list.

use foldhash::{HashMap, HashSet};
use tree_sitter::Node;

use super::names::{SELF_NAMES, split_path};
use crate::scan::{
    naming,
    source::{
        operands::list_operand_spans,
        outline::{Construct, Operands, SyntaxOutline, SyntaxRole},
    },
    vocabulary::{self, WriteCall},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteKind {
    Assign,
    /// An operator such as `+=`.
    Append,
    /// `text = text + suffix`.
    SelfAppend,
    /// PHP's `$list[] = item`.
    Push,
    Call(WriteCall),
}

#[derive(Clone, Copy)]
pub struct TextWrite<'a, 't> {
    pub construct: &'a Construct<'t>,
    pub kind: WriteKind,
    /// The name of the variable or field.
    pub name: &'t str,
}

/// Each list is in the order in which its writes take effect.
#[derive(Default)]
pub struct WriteIndex<'a, 't> {
    /// The writes of unqualified names, by name.
    pub variables: HashMap<&'t str, Vec<TextWrite<'a, 't>>>,
    /// The writes of fields and of names outside functions, by name and enclosing type.
    pub members: HashMap<&'t str, HashMap<Option<&'t str>, Vec<TextWrite<'a, 't>>>>,
    /// The appends that are error sites, by node id.
    pub error_appends: HashMap<usize, TextWrite<'a, 't>>,
}

impl<'a, 't> WriteIndex<'a, 't> {
    pub fn new(outline: &'a SyntaxOutline<'t>) -> Self {
        let mut writes = Vec::from_iter(
            (outline.constructs.iter()).filter_map(|construct| classify_write(outline, construct)),
        );
        // A chain of appends is one write.
        let receivers = writes.iter().filter_map(|(construct, kind)| {
            construct
                .receiver
                .filter(|_| matches!(kind, WriteKind::Call(WriteCall::Method { .. })))
        });
        let chained_ids: HashSet<usize> = receivers.map(|receiver| receiver.id()).collect();
        writes.retain(|(construct, ..)| !chained_ids.contains(&construct.node.id()));
        writes.sort_by_key(|(construct, ..)| construct.node.end_byte());
        let mut index = Self::default();
        for (construct, kind) in writes {
            let target = find_target(outline, construct, kind).trim_start_matches(['&', '*']);
            let target = target
                .strip_prefix("mut ")
                .unwrap_or(target)
                .trim_end_matches("[]");
            if let Some(segments) = split_path(target) {
                let name = segments[segments.len() - 1];
                let write = TextWrite {
                    construct,
                    kind,
                    name,
                };
                let is_field = target.starts_with('@') || SELF_NAMES.contains(&segments[0]);
                index.insert_write(outline, write, is_field, segments.len() == 1 && !is_field);
            }
        }
        index
    }

    fn insert_write(
        &mut self,
        outline: &SyntaxOutline<'t>,
        write: TextWrite<'a, 't>,
        is_field: bool,
        is_variable: bool,
    ) {
        let (node, name) = (write.construct.node, write.name);
        if write.is_append() && outline.has_prose(node) {
            let is_item = matches!(write.kind, WriteKind::Call(_) | WriteKind::Push);
            // An assigned buffer is followed to its site. The site of any other is not known.
            let is_received_buffer = naming::has_error_word(name)
                && naming::is_buffer_name(name)
                && !self.variables.contains_key(name);
            if (naming::is_error_list(name) && is_item) || is_received_buffer {
                self.error_appends.insert(node.id(), write);
                return;
            }
        }
        if is_variable {
            self.variables.entry(name).or_default().push(write);
        }
        if is_field || (is_variable && !outline.is_in_function(node)) {
            let owner = outline.find_enclosing_type_name(node);
            self.members
                .entry(name)
                .or_default()
                .entry(owner)
                .or_default()
                .push(write);
        }
    }
}

impl TextWrite<'_, '_> {
    pub fn is_append(self) -> bool {
        !matches!(
            self.kind,
            WriteKind::Assign
                | WriteKind::Call(WriteCall::Replace { .. } | WriteCall::Clear | WriteCall::Edit)
        )
    }
}

fn classify_write<'a, 't>(
    outline: &SyntaxOutline<'t>,
    construct: &'a Construct<'t>,
) -> Option<(&'a Construct<'t>, WriteKind)> {
    let kind = match construct.role {
        SyntaxRole::Append => WriteKind::Append,
        SyntaxRole::Call => WriteKind::Call(classify_call(outline, construct)?),
        SyntaxRole::Assign => {
            let target = outline.get_text(construct.name?);
            let value = match &construct.operands {
                Operands::Nodes(nodes) => outline.get_construct(nodes[0]),
                _ => None,
            };
            match value {
                _ if target.ends_with("[]") && target.starts_with('$') => WriteKind::Push,
                Some(value) if is_self_append(outline, value, target) => WriteKind::SelfAppend,
                // In Go's `list = append(list, item)`, the call is the write.
                Some(value)
                    if value.role == SyntaxRole::Call
                        && classify_call(outline, value) == Some(WriteCall::AppendItems)
                        && find_first_operand(outline, value) == target =>
                {
                    return None;
                }
                _ => WriteKind::Assign,
            }
        }
        _ => return None,
    };
    Some((construct, kind))
}

pub fn classify_call<'t>(outline: &SyntaxOutline<'t>, call: &Construct<'t>) -> Option<WriteCall> {
    let is_macro = matches!(call.operands, Operands::Tokens(_));
    let (name, starts_at_zero) = (outline.get_text(call.name?), || {
        find_first_operand(outline, call) == "0"
    });
    vocabulary::classify_write_call(name, call.receiver.is_some(), is_macro, starts_at_zero)
}

/// Returns `true` if `value` is a concatenation whose first operand is the variable `target`.
fn is_self_append<'t>(outline: &SyntaxOutline<'t>, value: &Construct<'t>, target: &str) -> bool {
    value.role == SyntaxRole::Join
        && matches!(outline.list_concatenated_nodes(value)[..], [first, _, ..]
            if outline.get_text(first) == target)
}

/// Returns the source of the variable that `construct` writes.
fn find_target<'t>(
    outline: &SyntaxOutline<'t>,
    construct: &Construct<'t>,
    kind: WriteKind,
) -> &'t str {
    let target = match kind {
        WriteKind::Call(WriteCall::Method { .. }) => split_append_chain(outline, construct).0,
        WriteKind::Call(WriteCall::Clear | WriteCall::Prepend | WriteCall::Edit) => {
            construct.receiver
        }
        WriteKind::Call(_) => return find_first_operand(outline, construct),
        _ => construct.name,
    };
    let target = target.filter(|node| outline.get_construct(*node).is_none());
    target.map_or("", |node| outline.get_text(node))
}

fn find_first_operand<'t>(outline: &SyntaxOutline<'t>, call: &Construct<'t>) -> &'t str {
    let first = list_operand_spans(call).into_iter().next();
    first.map_or("", |operand| &outline.source[operand.range])
}

/// Returns the first receiver in a chain of appends that ends with `last`, and the calls in order.
pub fn split_append_chain<'a, 't>(
    outline: &'a SyntaxOutline<'t>,
    last: &'a Construct<'t>,
) -> (Option<Node<'t>>, Vec<&'a Construct<'t>>) {
    let chain = std::iter::successors(Some(last), |call| {
        outline.get_construct(call.receiver?).filter(|inner| {
            inner.role == SyntaxRole::Call
                && matches!(
                    classify_call(outline, inner),
                    Some(WriteCall::Method { .. })
                )
        })
    });
    let mut calls = Vec::from_iter(chain);
    calls.reverse();
    (calls[0].receiver, calls)
}
