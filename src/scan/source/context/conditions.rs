//! Computes the path condition of a node: the branches, cases, handlers and early exits that
//! execution passes in order to reach it. A condition that may no longer hold there is omitted.

use std::ops::Range;

use tree_sitter::Node;

use super::{
    failures::{self, FailureTest},
    flow::{BRANCH_ROLES, ControlFlow, contains_node},
    guards::GuardCache,
    markers::{Marker, MarkerRole},
};
use crate::{
    model::{ClausePredicate, Condition, ConditionClause, ConditionKind},
    scan::{
        facts::{clauses, fragment},
        source::{
            construct::list_named_children, operands::list_operand_spans, outline::Construct,
        },
    },
};

/// The outermost conditions beyond this number are omitted.
const MAX_CONDITIONS: usize = 8;
const MAX_EARLY_EXITS: usize = 3;
/// The number of guard clauses before a site that are examined, in each block.
const MAX_GUARD_CLAUSES: usize = 20;
/// The checks that fail if their first argument is false.
#[rustfmt::skip]
const BOOLEAN_CHECKS: &[&str] = &[
    "assert", "Assert", "debug_assert", "assume", "CHECK", "check", "checkArgument", "checkState",
    "ensure", "invariant", "isTrue", "ok", "require", "state", "validState", "verify",
];
const NULL_CHECKS: &[&str] = &[
    "checkNotNull",
    "notNull",
    "requireNonNull",
    "requireNotNull",
    "verifyNotNull",
];

/// The conditions under which one node runs.
pub struct PathCondition<'p, 'a, 't> {
    pub flow: &'a ControlFlow<'a, 't>,
    /// The node and its ancestors, innermost first.
    pub ancestors: &'p [Node<'t>],
    /// Innermost first.
    pub conditions: Vec<Condition>,
    /// The source ranges of the expressions in `conditions`.
    pub ranges: Vec<Range<usize>>,
    /// The error that the innermost `catch` or `failed` condition handles.
    pub handled_error: Option<HandledError<'a, 't>>,
    /// True once a branch around the node is found, even if its condition is omitted.
    is_in_branch: bool,
}

pub struct HandledError<'a, 't> {
    /// The name of the variable that contains the error. `None` if it is passed implicitly.
    pub variable: Option<String>,
    pub calls: Vec<&'a Construct<'t>>,
    /// Empty if any error is handled.
    pub caught_types: Vec<String>,
}

impl<'p, 'a, 't> PathCondition<'p, 'a, 't> {
    /// Computes the conditions of `ancestors[0]`. `check` is that node's call, if it is a
    /// precondition such as `checkArgument(…)`.
    pub fn new(
        flow: &'a ControlFlow<'a, 't>,
        ancestors: &'p [Node<'t>],
        check: Option<&Construct<'t>>,
        guards: &mut GuardCache<'a, 't>,
    ) -> Self {
        let mut path = Self {
            flow,
            ancestors,
            conditions: Vec::new(),
            ranges: Vec::new(),
            handled_error: None,
            is_in_branch: false,
        };
        path.add_own_condition(check);
        path.is_in_branch = check.is_some() || !path.conditions.is_empty();
        for (index, pair) in ancestors.windows(2).enumerate() {
            let (child, parent) = (pair[0], pair[1]);
            if path.conditions.len() >= MAX_CONDITIONS {
                break;
            }
            // A function can run at any later time, unless it is the handler of a failure.
            if flow.is_function(parent) {
                let mut callers = ancestors[index + 2..].iter().take(2);
                if !callers.any(|node| flow.markers.has_role(*node, MarkerRole::Failure)) {
                    break;
                }
            } else {
                path.add_early_exits(parent, child, guards);
                path.add_enclosing_condition(parent, child);
            }
        }
        path.conditions.truncate(MAX_CONDITIONS);
        path
    }

    /// Adds the condition that the node itself tests.
    fn add_own_condition(&mut self, check: Option<&Construct<'t>>) {
        let (node, markers) = (self.ancestors[0], self.flow.markers);
        if let Some(failure) = markers.get_marker(node, MarkerRole::Failure) {
            self.add_failure(failure);
        } else if let Some(assertion) = markers.get_marker(node, MarkerRole::Precondition) {
            if let Some(condition) = assertion.condition {
                self.add_test(condition.byte_range(), condition, false, node.start_byte());
            }
        } else if let Some(call) = check {
            self.add_check(call);
        }
    }

    fn add_check(&mut self, call: &Construct<'t>) {
        let operands = list_operand_spans(call);
        let [tested, _, ..] = &operands[..] else {
            return;
        };
        let name = self.flow.outline.get_unqualified_name(call.name);
        if BOOLEAN_CHECKS.contains(&name) {
            self.add_test(
                tested.range.clone(),
                tested.node,
                false,
                call.node.start_byte(),
            );
        } else if NULL_CHECKS.contains(&name)
            && let Some(subject) = self.read_code(tested.range.clone())
        {
            let mut condition = Condition::new(
                ConditionKind::Unless,
                format!("{name}({subject}, …)").into(),
            );
            condition.clauses = Box::new([ConditionClause {
                subject,
                predicate: ClausePredicate::Null,
                is_negated: false,
                operand: None,
            }]);
            self.push_condition(condition, tested.range.clone());
        }
    }

    /// Adds the condition under which `parent` runs its `child`.
    fn add_enclosing_condition(&mut self, parent: Node<'t>, child: Node<'t>) {
        let markers = self.flow.markers;
        if let Some(failure) = markers.get_marker(parent, MarkerRole::Failure)
            && failures::is_in_handler(failure, self.ancestors[0])
        {
            self.add_failure(failure);
        } else if let Some(branch) = markers.find_marker(parent, BRANCH_ROLES) {
            self.add_branch(branch, child);
        } else if let Some(case) = markers.get_marker(parent, MarkerRole::Case) {
            self.add_case(case, child);
        } else if let Some(handler) = markers.get_marker(parent, MarkerRole::Catch) {
            self.add_catch(handler);
        } else {
            return;
        }
        self.is_in_branch = true;
    }

    fn add_branch(&mut self, branch: &Marker<'t>, child: Node<'t>) {
        let (Some(condition), site) = (branch.condition, self.ancestors[0]) else {
            return;
        };
        let header_end = branch
            .then
            .map_or(0, |then| then.end_byte())
            .max(condition.end_byte());
        if branch.then.is_some_and(|then| contains_node(then, site)) {
            self.add_branch_test(branch, true, child.start_byte());
        } else if site.start_byte() >= header_end {
            // The `elif` clauses before `child` are its siblings.
            for sibling in list_named_children(branch.node).into_iter().rev() {
                if let Some(earlier) = self.flow.markers.find_marker(sibling, BRANCH_ROLES)
                    && (header_end..child.start_byte()).contains(&sibling.start_byte())
                    && self.conditions.len() < MAX_CONDITIONS
                {
                    self.add_branch_test(earlier, false, child.start_byte());
                }
            }
            self.add_branch_test(branch, false, child.start_byte());
        }
    }

    /// Adds the condition of `branch`. `is_taken` is true if its `then` part runs.
    fn add_branch_test(&mut self, branch: &Marker<'t>, is_taken: bool, offset: usize) {
        if let Some(condition) = branch.condition {
            let start = branch.initializer.unwrap_or(condition).start_byte();
            let is_true = is_taken == (branch.role == MarkerRole::If);
            self.add_test(start..condition.end_byte(), condition, is_true, offset);
        }
    }

    /// Adds the fact that the code in `range`, which ends with `node`, has the value `is_true` when
    /// execution continues at `offset`.
    pub fn add_test(&mut self, range: Range<usize>, node: Node<'t>, is_true: bool, offset: usize) {
        let code = self.flow.format_code(range.clone());
        let code = fragment::strip_parentheses(&code);
        // The text before the expression is Go's initializer statement.
        let initializer = &self.flow.outline.source[range.start..node.start_byte()];
        let expression = match initializer.trim_end().ends_with(';') {
            true => &self.flow.format_code(node.byte_range()),
            false => code,
        };
        let operands = clauses::list_implied_operands(expression, is_true);
        let failure_tests: Vec<_> = operands
            .iter()
            .filter_map(|operand| FailureTest::parse(self.flow, operand, is_true, node))
            .collect();
        let is_constant = ["true", "false", "0", "1"].contains(&code.to_lowercase().as_str());
        if failure_tests.len() < operands.len()
            && !is_constant
            && !self.flow.is_reassigned(code, offset, self.ancestors)
            && let Some(text) = fragment::redact_code(code, "")
        {
            let kind = if is_true {
                ConditionKind::If
            } else {
                ConditionKind::Unless
            };
            let (clauses, is_disjunction) =
                clauses::parse_clauses(&text, is_true).unwrap_or_default();
            let condition = Condition {
                clauses: clauses.into(),
                is_disjunction,
                ..Condition::new(kind, text)
            };
            self.push_condition(condition, range);
        }
        for test in failure_tests {
            self.add_failure_test(test);
        }
    }

    /// Adds the negated conditions of the statements in `block` that leave it before `child`.
    fn add_early_exits(
        &mut self,
        block: Node<'t>,
        child: Node<'t>,
        guards: &mut GuardCache<'a, 't>,
    ) {
        if !self.flow.markers.has_role(block, MarkerRole::Statements) {
            return;
        }
        for guard in guards
            .list_guards(self.flow, block, child)
            .iter()
            .rev()
            .take(MAX_GUARD_CLAUSES)
        {
            let early_exits = self
                .conditions
                .iter()
                .filter(|condition| condition.is_early_exit);
            if early_exits.count() >= MAX_EARLY_EXITS {
                break;
            }
            // An error's own condition says more than the absence of other errors.
            if !(self.is_in_branch && guard.reports_error) {
                let first_index = self.conditions.len();
                self.add_branch_test(guard.branch, false, guard.continuation_offset);
                for added in &mut self.conditions[first_index..] {
                    added.is_early_exit = added.kind != ConditionKind::Failed;
                }
            }
        }
    }

    /// Returns the code in `range` as it can be published.
    pub fn read_code(&self, range: Range<usize>) -> Option<Box<str>> {
        fragment::redact_code(
            fragment::strip_parentheses(&self.flow.format_code(range)),
            "",
        )
    }

    pub fn push_condition(&mut self, condition: Condition, range: Range<usize>) {
        if !self.conditions.contains(&condition) {
            self.conditions.push(condition);
            self.ranges.push(range);
        }
    }
}
