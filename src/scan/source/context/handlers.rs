//! Adds `catch` and `failed` conditions to a path condition, with the calls that can have failed.

use std::ops::Range;

use tree_sitter::Node;

use super::{
    conditions::{HandledError, PathCondition},
    failures::FailureTest,
    flow::contains_node,
    markers::{Marker, MarkerRole},
};
use crate::{
    model::{Condition, ConditionKind},
    scan::{
        facts::fragment,
        naming,
        source::{construct::list_named_children, outline::Construct},
    },
};

/// If a guarded block has more calls, none is listed: any of them can be the cause.
const MAX_GUARDED_CALLS: usize = 6;
/// In bytes. The arguments of a longer call are replaced with an ellipsis.
const MAX_CALL_LENGTH: usize = 160;

impl<'a, 't> PathCondition<'_, 'a, 't> {
    pub fn add_catch(&mut self, handler: &Marker<'t>) {
        let flow = self.flow;
        let types: Vec<String> = handler
            .patterns
            .iter()
            .map(|pattern| flow.format_code(pattern.byte_range()))
            .collect();
        let keyword = fragment::split_path(flow.outline.get_text(handler.node)).next();
        let text = match &types[..] {
            [] => keyword.unwrap_or_default().to_owned(),
            types => types.join(", "),
        };
        let Some(text) = fragment::redact_code(&text, "") else {
            return;
        };
        let calls = self.list_guarded_calls(handler);
        let mut call_texts: Vec<Box<str>> = Vec::new();
        for text in calls.iter().filter_map(|call| self.format_call(call.node)) {
            if !call_texts.contains(&text) {
                call_texts.push(text);
            }
        }
        self.handled_error.get_or_insert_with(|| HandledError {
            variable: Some(
                handler
                    .target
                    .map_or("", |node| flow.outline.get_text(node))
                    .to_owned(),
            ),
            calls,
            caught_types: types
                .iter()
                .flat_map(|types| fragment::list_paths(types))
                .filter_map(|path| fragment::split_path(path).last().map(str::to_owned))
                .collect(),
        });
        let condition = Condition {
            calls: call_texts.into(),
            is_default: types.is_empty(),
            ..Condition::new(ConditionKind::Catch, text)
        };
        self.push_condition(condition, 0..0);
    }

    /// Returns the byte range of the code that `handler` guards.
    fn find_guarded_range(&self, handler: &Marker<'t>) -> Option<Range<usize>> {
        if let Some(body) = handler.then {
            return Some(body.byte_range());
        }
        let mut enclosing = self
            .ancestors
            .iter()
            .skip_while(|node| **node != handler.node);
        let statement = *enclosing.nth(1)?;
        let first_handler = list_named_children(statement)
            .into_iter()
            .find(|node| self.flow.markers.has_role(*node, MarkerRole::Catch))?;
        Some(statement.start_byte()..first_handler.start_byte())
    }

    /// Returns the outermost calls in the code that `handler` guards.
    fn list_guarded_calls(&self, handler: &Marker<'t>) -> Vec<&'a Construct<'t>> {
        let flow = self.flow;
        let mut calls: Vec<&Construct<'t>> = Vec::new();
        for call in flow.iter_calls(self.find_guarded_range(handler).unwrap_or_default()) {
            let is_logging = call.receiver.is_some_and(|receiver| {
                naming::is_logger(flow.outline.get_unqualified_name(Some(receiver)))
            });
            match calls.last_mut() {
                Some(last) if contains_node(last.node, call.node) => {}
                Some(last) if contains_node(call.node, last.node) => *last = call,
                _ if is_logging => {}
                _ => calls.push(call),
            }
            if calls.len() > MAX_GUARDED_CALLS {
                return Vec::new();
            }
        }
        calls
    }

    /// Adds the expression whose failure `failure` handles.
    pub fn add_failure(&mut self, failure: &Marker<'t>) {
        if let Some(expression) = failure.condition {
            let variable = failure
                .target
                .map(|node| self.flow.outline.get_text(node).to_owned());
            self.add_failed_expression(expression, variable);
        }
    }

    pub fn add_failure_test(&mut self, test: FailureTest<'t>) {
        if let Some(call) = test.failed_call {
            self.add_failed_call(call, Some(test.variable));
        }
    }

    /// Adds `expression`, or the call that produced it if it is a variable.
    pub fn add_failed_expression(&mut self, expression: Node<'t>, variable: Option<String>) {
        let text = self.flow.outline.get_text(expression);
        let producer = fragment::is_path(text)
            .then(|| self.flow.find_producer(text, expression))
            .flatten()
            .filter(|producer| self.flow.outline.get_text(producer.value).contains('('));
        match producer {
            Some(producer) => self.add_failed_call(producer.value, variable),
            None if is_error_value(text) || variable.as_deref() == Some(text) => {}
            None => self.add_failed_call(expression, variable),
        }
    }

    fn add_failed_call(&mut self, call: Node<'t>, variable: Option<String>) {
        let Some(text) = self.format_call(call) else {
            return;
        };
        self.handled_error.get_or_insert(HandledError {
            variable,
            calls: Vec::from_iter(self.flow.get_call(call)),
            caught_types: Vec::new(),
        });
        self.push_condition(
            Condition::new(ConditionKind::Failed, text),
            call.byte_range(),
        );
    }

    /// Returns the text of `call`, without its arguments if it is long or contains this node.
    fn format_call(&self, call: Node<'t>) -> Option<Box<str>> {
        let is_abbreviated =
            call.byte_range().len() > MAX_CALL_LENGTH || contains_node(call, self.ancestors[0]);
        match self.flow.get_call(call).and_then(|call| call.name) {
            Some(name) if is_abbreviated => {
                let callee = self.read_code(call.start_byte()..name.end_byte())?;
                Some(format!("{callee}(…)").into())
            }
            _ => self.read_code(call.byte_range()),
        }
    }
}

/// Returns `true` if the expression `code` is an error, and not a fallible operation: `error`,
/// `Err(e)` or `anyhow!("…")`.
fn is_error_value(code: &str) -> bool {
    let head = code.split('(').next().unwrap_or(code);
    head == "e" || head.starts_with("anyhow") || naming::has_error_word(head)
}
