//! Resolves the value of a variable, field or constant at its point of use, within one file.

use tree_sitter::Node;

use super::{ExprLowerer, names::SELF_NAMES, writes::TextWrite};
use crate::scan::{
    expr::Expr,
    limit::ScanLimit,
    naming,
    source::outline::{Construct, SyntaxRole},
};

/// The number of most recent assignments that are lowered even if they have no prose. A variable
/// such as Go's `err` can have hundreds.
const RECENT_ASSIGNMENT_COUNT: usize = 4;
/// In the arguments of more deeply nested calls, only the name of a variable matters.
const MAX_CALL_DEPTH: usize = 1;

impl<'a, 't> ExprLowerer<'a, 't> {
    /// Returns the value of `name`, qualified by `owner`, at the node `usage`. Returns `None` if
    /// this file does not define the name.
    pub(super) fn resolve_name(
        &mut self,
        owner: Option<&str>,
        name: &str,
        usage: Node<'t>,
    ) -> Option<Expr> {
        let (outline, index) = (self.outline, self.writes);
        let is_irrelevant = self.call_depth > MAX_CALL_DEPTH && !naming::is_text_parameter(name);
        if is_irrelevant || self.written_name == Some(name) {
            return Some(Expr::Unknown);
        }
        let writes = take_preceding(index.variables.get(name).map_or(&[], Vec::as_slice), usage);
        let functions = outline.iter_enclosing_constructs(usage, SyntaxRole::Function);
        for function in functions.take_while(|_| owner.is_none()) {
            let start = function.node.start_byte();
            let locals =
                &writes[writes.partition_point(|write| write.construct.node.end_byte() <= start)..];
            let is_parameter = outline
                .iter_signature_names(function)
                .any(|word| word == name);
            if is_parameter || !locals.is_empty() {
                let initial = is_parameter.then(|| self.lower_parameter(function, name, usage));
                return Some(self.merge_reaching_values(
                    locals,
                    initial,
                    function.signature,
                    usage,
                ));
            }
        }
        self.resolve_member(owner, name, usage)
    }

    /// Counts the expansion of one write. Returns a replacement for it if there are too many.
    pub(super) fn count_expansion(&mut self) -> Option<Expr> {
        let limit = ScanLimit::VariableExpansions;
        self.expansion_count += 1;
        (self.expansion_count > limit.get_maximum()).then_some(Expr::Truncated(limit))
    }

    /// The parameters of an anonymous function are unknown, because no call refers to it by name.
    fn lower_parameter(&self, function: &Construct<'t>, name: &str, usage: Node<'t>) -> Expr {
        let outline = self.outline;
        let is_named = outline
            .find_named_function(usage)
            .is_some_and(|named| named.node == function.node);
        if !is_named {
            return Expr::Unknown;
        }
        let names = outline.list_parameters(function).names;
        names
            .iter()
            .position(|other| *other == name)
            .map_or(Expr::Unknown, Expr::Parameter)
    }

    /// Returns the values that `writes` can have stored in a variable when `usage` executes.
    /// `initial` is its value as a parameter, for which `signature` can have a default.
    fn merge_reaching_values(
        &mut self,
        writes: &[TextWrite<'a, 't>],
        initial: Option<Expr>,
        signature: Option<Node<'t>>,
        usage: Node<'t>,
    ) -> Expr {
        let outline = self.outline;
        let mut branches = Vec::new();
        let mut appends = std::collections::VecDeque::new();
        for &write in writes.iter().rev() {
            let node = write.construct.node;
            if let Some(truncated) = self.count_expansion() {
                branches.push(truncated);
                return Expr::Choice(branches);
            }
            if write.is_append() {
                appends.push_front(write);
                continue;
            }
            let is_default =
                signature.is_some_and(|signature| node.end_byte() <= signature.end_byte());
            let is_relevant = match is_default {
                true => naming::has_message_word(write.name),
                false => {
                    branches.len() < RECENT_ASSIGNMENT_COUNT
                        || outline.has_prose(node)
                        || !naming::is_error_variable(write.name)
                }
            };
            if is_relevant {
                let value = self.lower_written_value(write);
                branches.push(self.apply_appends(
                    Some(value),
                    Some(node),
                    appends.make_contiguous(),
                    usage,
                ));
            }
            if !is_default
                && outline
                    .list_branches(node, &[usage.start_byte()])
                    .is_empty()
            {
                return Expr::from_branches(branches);
            }
        }
        // A variable without a declared value has only its assignments, if it has any.
        let appends = if branches.is_empty() || initial.is_some() {
            appends.make_contiguous()
        } else {
            &mut []
        };
        branches.push(self.apply_appends(initial, None, appends, usage));
        Expr::from_branches(branches)
    }

    /// Resolves a constant or a field. Its value is known only if it has exactly one assignment.
    fn resolve_member(&mut self, owner: Option<&str>, name: &str, usage: Node<'t>) -> Option<Expr> {
        let outline = self.outline;
        let writes_by_type = self.writes.members.get(name)?;
        let expected_type = owner
            .filter(|owner| !SELF_NAMES.contains(owner))
            .or_else(|| outline.find_enclosing_type_name(usage));
        let writes_by_type: &foldhash::HashMap<Option<&str>, Vec<TextWrite<'a, 't>>> =
            writes_by_type;
        let writes = match writes_by_type.get(&expected_type) {
            None if owner.is_some() => return None,
            None if writes_by_type.len() == 1 => writes_by_type.values().next(),
            writes => writes.or_else(|| writes_by_type.get(&None)),
        };
        Some(match writes.map_or(&[][..], Vec::as_slice) {
            &[write]
                if !outline.is_in_function(write.construct.node)
                    && !write
                        .construct
                        .node
                        .byte_range()
                        .contains(&usage.start_byte()) =>
            {
                self.count_expansion()
                    .unwrap_or_else(|| self.lower_written_value(write))
            }
            // In a script, top-level variables behave like local variables.
            writes if !outline.is_in_function(usage) => {
                self.merge_reaching_values(take_preceding(writes, usage), None, None, usage)
            }
            _ => Expr::Unknown,
        })
    }
}

/// Returns those of `writes` that end before `usage`.
fn take_preceding<'w, 'a, 't>(
    writes: &'w [TextWrite<'a, 't>],
    usage: Node<'_>,
) -> &'w [TextWrite<'a, 't>] {
    &writes[..writes.partition_point(|write| write.construct.node.end_byte() <= usage.start_byte())]
}
