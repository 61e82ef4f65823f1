//! Indexes the nodes that a language's context query captures: control flow and variable writes.

use foldhash::HashMap;
use tree_sitter::{Node, QueryMatch};

/// The function of a node in control flow. Each pattern of a context query has exactly one capture
/// that names a role. Its other captures set the fields of the [`Marker`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum MarkerRole {
    /// `@then` runs if `@condition` is true. What follows both in the node runs otherwise.
    If,
    /// The same with the opposite condition.
    Unless,
    /// An assertion of `@condition`.
    Precondition,
    /// `@then`, or else the rest of the node, runs if the expression `@condition` fails.
    Failure,
    /// Without a `@subject`, the patterns of its cases are conditions.
    Switch,
    /// A child or grandchild of a switch, with each `@pattern` and an optional guard `@condition`.
    Case,
    /// A case that continues into the next one, unless it ends with an exit.
    Fallthrough,
    /// A handler for each type `@pattern`, with the variable `@target`. It guards `@then`, or
    /// else the code in its parent before the first handler.
    Catch,
    /// A node whose named children run in order.
    Statements,
    Return,
    Throw,
    /// `break`, `continue` or `goto`.
    Jump,
    /// A call that ends the process or panics.
    Terminate,
    /// An expression that returns the error of its operand, such as Rust's `?`.
    Propagation,
    /// Changes or declares `@target`, or else the node itself, optionally with a `@value`.
    Write,
    Loop,
    /// A statement that can run without those before it, such as a target of `goto`.
    Label,
    /// An anonymous function that the main query does not capture.
    Closure,
    /// A function or type that contains its documentation, `@value`.
    Documented,
    /// Reads the environment variable `@value`, or else the one that its last child names.
    Environment,
}

impl MarkerRole {
    fn from_capture_name(name: &str) -> Option<Self> {
        Some(match name {
            "if" => Self::If,
            "unless" => Self::Unless,
            "precondition" => Self::Precondition,
            "failure" => Self::Failure,
            "switch" => Self::Switch,
            "case" => Self::Case,
            "fallthrough" => Self::Fallthrough,
            "catch" => Self::Catch,
            "statements" => Self::Statements,
            "exit.return" => Self::Return,
            "exit.throw" => Self::Throw,
            "exit.jump" => Self::Jump,
            "exit.process" => Self::Terminate,
            "propagation" => Self::Propagation,
            "write" => Self::Write,
            "loop" => Self::Loop,
            "label" => Self::Label,
            "closure" => Self::Closure,
            "documented" => Self::Documented,
            "environment" => Self::Environment,
            _ => return None,
        })
    }
}

/// The merged matches of one role on one node.
pub struct Marker<'t> {
    pub role: MarkerRole,
    pub node: Node<'t>,
    /// The `@condition` or `@subject`.
    pub condition: Option<Node<'t>>,
    /// The start of the text of the condition, such as the statement in Go's `if n := f(); n > 0`.
    pub initializer: Option<Node<'t>>,
    pub then: Option<Node<'t>>,
    pub patterns: Vec<Node<'t>>,
    pub target: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
}

/// The markers of one file. Empty without `--context`.
#[derive(Default)]
pub struct MarkerIndex<'t> {
    markers: Vec<Marker<'t>>,
    index_by_key: HashMap<(usize, MarkerRole), usize>,
}

impl<'t> MarkerIndex<'t> {
    /// Adds `query_match` if it has a capture that names a [`MarkerRole`].
    pub fn add_match(&mut self, query_match: &QueryMatch<'_, 't>, capture_names: &[&str]) {
        let captures = query_match
            .captures()
            .iter()
            .map(|capture| (capture_names[capture.index as usize], capture.node));
        let Some((role, node)) = captures
            .clone()
            .find_map(|(name, node)| Some((MarkerRole::from_capture_name(name)?, node)))
        else {
            return;
        };
        let index = *self
            .index_by_key
            .entry((node.id(), role))
            .or_insert_with(|| {
                self.markers.push(Marker {
                    role,
                    node,
                    condition: None,
                    initializer: None,
                    then: None,
                    patterns: Vec::new(),
                    target: None,
                    value: None,
                });
                self.markers.len() - 1
            });
        let marker = &mut self.markers[index];
        for (name, node) in captures {
            match name {
                "condition" | "subject" => marker.condition = Some(node),
                // A pattern for the operands of a binary expression is slow to compile.
                "operator" => {
                    marker.condition = marker.node.child_by_field_name("left");
                    marker.then = marker.node.child_by_field_name("right");
                }
                "initializer" => marker.initializer = Some(node),
                "then" => marker.then = Some(node),
                "pattern" if !marker.patterns.contains(&node) => marker.patterns.push(node),
                "target" => marker.target = Some(node),
                "value" => marker.value = Some(node),
                _ => {}
            }
        }
    }

    pub fn get_marker(&self, node: Node<'t>, role: MarkerRole) -> Option<&Marker<'t>> {
        let index = self.index_by_key.get(&(node.id(), role))?;
        Some(&self.markers[*index])
    }

    /// Returns the marker of `node` for the first of `roles` that it has.
    pub fn find_marker(&self, node: Node<'t>, roles: &[MarkerRole]) -> Option<&Marker<'t>> {
        roles.iter().find_map(|&role| self.get_marker(node, role))
    }

    pub fn has_role(&self, node: Node<'t>, role: MarkerRole) -> bool {
        self.index_by_key.contains_key(&(node.id(), role))
    }

    pub fn iter_markers(&self, role: MarkerRole) -> impl Iterator<Item = &Marker<'t>> {
        self.markers
            .iter()
            .filter(move |marker| marker.role == role)
    }
}
