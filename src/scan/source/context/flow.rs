//! Answers questions about the control flow and the variables of one file.

use std::{cell::RefCell, ops::Range};

use tree_sitter::Node;

use super::markers::{Marker, MarkerIndex, MarkerRole};
use crate::scan::{
    facts::fragment,
    naming,
    source::{
        construct::list_named_children,
        outline::{Construct, SyntaxOutline, SyntaxRole},
    },
};

pub const BRANCH_ROLES: &[MarkerRole] = &[MarkerRole::If, MarkerRole::Unless];
pub const EXIT_ROLES: &[MarkerRole] = &[
    MarkerRole::Throw,
    MarkerRole::Terminate,
    MarkerRole::Return,
    MarkerRole::Jump,
];
/// The methods that change a collection, and so invalidate a condition on it.
#[rustfmt::skip]
const MUTATING_METHODS: &[&str] = &[
    "add", "addAll", "append", "clear", "delete", "discard", "extend", "insert", "poll", "pop",
    "popleft", "push", "put", "putAll", "remove", "retain", "shift", "splice", "take",
    "truncate", "unshift", "update",
];

/// A change of one or more variables.
struct VariableWrite<'t> {
    node: Node<'t>,
    target: &'t str,
    value: Option<Node<'t>>,
}

/// The assignment that determines the value of a variable.
pub struct Producer<'t> {
    pub value: Node<'t>,
    /// False if the variable receives only a part of `value`, as in `count, err := read()`.
    pub is_sole_target: bool,
}

pub struct ControlFlow<'a, 't> {
    pub outline: &'a SyntaxOutline<'t>,
    pub markers: &'a MarkerIndex<'t>,
    pub root: Node<'t>,
    /// Sorted by the end of the node, which is where a write takes effect.
    writes: Vec<VariableWrite<'t>>,
    /// The most recent result of `list_ancestors`, outermost first.
    ancestor_chain: RefCell<Vec<Node<'t>>>,
}

impl<'a, 't> ControlFlow<'a, 't> {
    pub fn new(
        outline: &'a SyntaxOutline<'t>,
        markers: &'a MarkerIndex<'t>,
        root: Node<'t>,
    ) -> Self {
        let assignments = markers
            .iter_markers(MarkerRole::Write)
            .map(|marker| VariableWrite {
                node: marker.node,
                target: outline.get_text(marker.target.unwrap_or(marker.node)),
                value: marker.value,
            });
        let mutations = outline.constructs.iter().filter_map(|call| {
            let target = outline.get_text(call.receiver?);
            is_mutating_method(outline.get_text(call.name?)).then_some(VariableWrite {
                node: call.node,
                target,
                value: None,
            })
        });
        let mut writes: Vec<_> = assignments.chain(mutations).collect();
        writes.sort_by_key(|write| write.node.end_byte());
        Self {
            outline,
            markers,
            root,
            writes,
            ancestor_chain: RefCell::new(vec![root]),
        }
    }

    /// Returns `node` and its ancestors, innermost first.
    pub fn list_ancestors(&self, node: Node<'t>) -> Vec<Node<'t>> {
        // Descending from the root is linear in the number of top-level items, and consecutive
        // requests share most of their ancestors.
        let mut chain = self.ancestor_chain.borrow_mut();
        let shared_count = chain[1..].partition_point(|ancestor| {
            contains_node(*ancestor, node) && ancestor.byte_range() != node.byte_range()
        });
        chain.truncate(1 + shared_count);
        let mut current = chain[shared_count];
        while let Some(child) = current
            .child_with_descendant(node)
            .filter(|_| current != node)
        {
            chain.push(child);
            current = child;
        }
        chain.iter().rev().copied().collect()
    }

    /// Returns `true` if no syntax error can have changed the nesting of `ancestors`.
    pub fn is_well_formed(&self, ancestors: &[Node<'t>]) -> bool {
        if !self.root.has_error() {
            return true;
        }
        let has_broken_end = ancestors
            .iter()
            .filter(|node| **node != self.root)
            .any(|node| {
                let last_child = node.children(&mut node.walk()).last();
                node.is_error() || last_child.is_some_and(|child| child.is_missing())
            });
        let outermost_function = ancestors.iter().rfind(|node| self.is_function(**node));
        !has_broken_end
            && !self.root.is_error()
            && outermost_function.is_some_and(|function| !function.has_error())
    }

    pub fn is_function(&self, node: Node<'t>) -> bool {
        self.outline.get_role(node) == Some(SyntaxRole::Function)
            || self.markers.has_role(node, MarkerRole::Closure)
    }

    /// Returns the call or constructor call at `node`, if it is one.
    pub fn get_call(&self, node: Node<'t>) -> Option<&'a Construct<'t>> {
        self.outline
            .get_construct(node)
            .filter(|construct| is_call(construct))
    }

    /// Iterates over the calls that start in `range`, in source order.
    pub fn iter_calls(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = &'a Construct<'t>> + use<'a, 't> {
        self.iter_constructs(range)
            .filter(|construct| is_call(construct))
    }

    /// Iterates over the constructs that start in `range`, in source order.
    pub fn iter_constructs(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = &'a Construct<'t>> + use<'a, 't> {
        let constructs = &self.outline.constructs;
        let first_index =
            constructs.partition_point(|construct| construct.node.start_byte() < range.start);
        constructs[first_index..]
            .iter()
            .take_while(move |construct| construct.node.start_byte() < range.end)
    }

    /// Returns the node that `statement` wraps, as an expression statement wraps its expression.
    pub fn unwrap_statement(&self, statement: Node<'t>) -> Node<'t> {
        match statement.named_child(0) {
            Some(child)
                if statement.named_child_count() == 1
                    && child.start_byte() == statement.start_byte()
                    && child.end_byte() + ";".len() >= statement.end_byte()
                    && !self.markers.has_role(statement, MarkerRole::Propagation) =>
            {
                child
            }
            _ => statement,
        }
    }

    /// Returns the exit statement with which `node` ends, if it has one.
    pub fn find_final_exit(&self, mut node: Node<'t>) -> Option<&'a Marker<'t>> {
        loop {
            let candidates = [node, self.unwrap_statement(node)];
            let mut exits = candidates.iter();
            if let Some(exit) = exits.find_map(|node| self.markers.find_marker(*node, EXIT_ROLES)) {
                return Some(exit);
            }
            let block = candidates
                .into_iter()
                .find(|node| self.markers.has_role(*node, MarkerRole::Statements))?;
            node = list_named_children(block).pop()?;
        }
    }

    /// Returns `true` if `exit` reports an error. A macro such as `bail!` always does.
    pub fn is_error_exit(&self, exit: &Marker<'t>) -> bool {
        matches!(exit.role, MarkerRole::Throw | MarkerRole::Terminate)
            || self.get_call(exit.node).is_some()
            || naming::has_error_word(self.outline.get_text(exit.node))
    }

    /// Returns `true` if a variable in `code` can change between `offset` and `ancestors[0]`.
    pub fn is_reassigned(&self, code: &str, offset: usize, ancestors: &[Node<'t>]) -> bool {
        let writes = self.list_writes(offset..self.find_reachable_end(offset, ancestors));
        let paths = match writes {
            [] => return false,
            _ => fragment::list_paths(code),
        };
        writes
            .iter()
            .any(|write| paths.iter().any(|path| write.is_affecting(path)))
    }

    /// Returns the assignment that gave the variable `name` its value at `usage`, if it is the same
    /// on every path.
    pub fn find_producer(&self, name: &str, usage: Node<'t>) -> Option<Producer<'t>> {
        let ancestors = self.list_ancestors(usage);
        let function = ancestors.iter().find(|node| self.is_function(**node));
        let start = function.map_or(0, Node::start_byte);
        let writes = self.list_writes(start..usage.start_byte());
        let write = writes.iter().rfind(|write| write.is_affecting(name))?;
        let targets = fragment::split_top_level(write.target.trim_start_matches("mut "), &[","]);
        let is_conditional = self
            .list_ancestors(write.node)
            .into_iter()
            .take_while(|node| !ancestors.contains(node))
            .any(|node| self.is_control_structure(node));
        let is_valid = targets.contains(&name)
            && !is_conditional
            && !self.is_reassigned(name, write.node.end_byte(), &ancestors);
        is_valid.then_some(Producer {
            value: write.value?,
            is_sole_target: targets.len() == 1,
        })
    }

    fn is_control_structure(&self, node: Node<'t>) -> bool {
        use MarkerRole::*;
        let roles = [If, Unless, Case, Catch, Loop, Statements, Label];
        self.is_function(node) || self.markers.find_marker(node, &roles).is_some()
    }

    /// Returns the end of the code after `offset` that can run before `ancestors[0]`. That includes
    /// the rest of a loop that starts after `offset`.
    fn find_reachable_end(&self, offset: usize, ancestors: &[Node<'t>]) -> usize {
        let outermost_loop = ancestors
            .iter()
            .take_while(|node| node.start_byte() >= offset)
            .filter(|node| self.markers.has_role(**node, MarkerRole::Loop))
            .last();
        outermost_loop.map_or(ancestors[0].start_byte(), Node::end_byte)
    }

    /// Returns the writes that end after `range.start`, up to and including `range.end`.
    fn list_writes(&self, range: Range<usize>) -> &[VariableWrite<'t>] {
        let [start, end] = [range.start, range.end].map(|offset| {
            self.writes
                .partition_point(|write| write.node.end_byte() <= offset)
        });
        self.writes.get(start..end).unwrap_or_default()
    }

    /// Returns the source text in `range` on one line, without comments.
    pub fn format_code(&self, range: Range<usize>) -> String {
        let text = self.outline.source.get(range.clone()).unwrap_or_default();
        if !text.contains(['#', '/', '\\']) {
            return fragment::join_lines(text);
        }
        let mut code = String::new();
        let mut offset = range.start;
        let mut stack = Vec::from_iter(self.root.descendant_for_byte_range(range.start, range.end));
        while let Some(node) = stack.pop() {
            if node.end_byte() <= offset || node.start_byte() >= range.end {
                continue;
            }
            if node.is_extra() && node.start_byte() >= offset {
                code.extend([&self.outline.source[offset..node.start_byte()], "\n"]);
                offset = node.end_byte().min(range.end);
            } else {
                let first_child_index = stack.len();
                stack.extend(node.children(&mut node.walk()));
                stack[first_child_index..].reverse();
            }
        }
        fragment::join_lines(&(code + &self.outline.source[offset..range.end]))
    }
}

impl VariableWrite<'_> {
    /// Returns `true` if this write can change the value of `path`: one is a prefix of the other.
    fn is_affecting(&self, path: &str) -> bool {
        if self.target == path {
            return true;
        }
        let path = path.trim_start_matches("this.");
        let Some(variable) = fragment::split_path(path).next() else {
            return false;
        };
        // The index in `items[index] = …` does not change.
        let is_subscript = self.target.ends_with(']') && !self.target.contains(',');
        let target = match self.target.split_once('[') {
            Some((collection, _)) if is_subscript && !collection.is_empty() => collection,
            _ => self.target,
        };
        target.contains(variable)
            && fragment::list_paths(target).into_iter().any(|target| {
                let target = target.trim_start_matches("this.");
                fragment::split_path(target)
                    .zip(fragment::split_path(path))
                    .all(|(a, b)| a == b)
            })
    }
}

/// Ruby marks a method that changes its receiver with `!`.
fn is_mutating_method(name: &str) -> bool {
    MUTATING_METHODS.contains(&name) || name.starts_with("set") || name.ends_with('!')
}

fn is_call(construct: &Construct<'_>) -> bool {
    matches!(construct.role, SyntaxRole::Call | SyntaxRole::New)
}

/// Returns `true` if `inner` is `outer` or one of its descendants.
pub fn contains_node(outer: Node<'_>, inner: Node<'_>) -> bool {
    outer.start_byte() <= inner.start_byte() && inner.end_byte() <= outer.end_byte()
}
