//! Finds the hints of an error site, and the expressions that its placeholders print.

use std::{borrow::Cow, ops::Range};

use tree_sitter::Node;

use super::{FactExtractor, ReportNode, flow::ControlFlow, markers::MarkerRole};
use crate::{
    model::{HintKind, PlaceholderValue},
    scan::{
        expr::Expr,
        facts::{SiteFacts, fragment},
        format_style::FormatStyle,
        naming,
        source::{
            construct::list_named_children,
            operands::{OperandSpan, list_operand_spans},
            outline::{Construct, SyntaxRole},
        },
    },
};

/// The maximum depth of the nested operands that are searched for placeholders.
const MAX_DEPTH: usize = 30;

/// A named operand of a message.
struct NamedOperand<'t> {
    name: String,
    range: Range<usize>,
    node: Node<'t>,
}

impl<'t> FactExtractor<'_, '_, 't> {
    /// Returns the hints among `arguments`, and those that calls such as `add_note` attach.
    pub(super) fn find_hints(
        &mut self,
        report: &ReportNode<'_, 't>,
        arguments: &[Expr],
    ) -> Vec<(HintKind, Expr)> {
        let mut hints = Vec::new();
        collect_labeled_hints(arguments, &mut hints);
        for call in list_attached_calls(self.flow, report) {
            let name = self.flow.outline.get_unqualified_name(call.name);
            if let Some(kind) = naming::classify_hint_name(name) {
                let arguments = self.lowerer.lower_operands(call);
                let style = FormatStyle::Inferred;
                hints.push((kind, Expr::Format { style, arguments }));
            }
        }
        hints
    }

    /// Adds the expression of each operand of `construct` that has a distinct name.
    pub(super) fn add_placeholders(
        &mut self,
        construct: &Construct<'t>,
        arguments: &[Expr],
        facts: &mut SiteFacts,
    ) {
        let mut operands = Vec::new();
        self.collect_named_operands(construct, arguments, 0, &mut operands);
        let mut placeholders: Vec<PlaceholderValue> = Vec::new();
        for operand in &operands {
            let code = self.flow.format_code(operand.range.clone());
            let is_ambiguous = operands.iter().any(|other| {
                other.name == operand.name && self.flow.format_code(other.range.clone()) != code
            });
            self.add_setting_references(operand.range.clone(), operand.node, facts);
            if !is_ambiguous
                && placeholders
                    .iter()
                    .all(|placeholder| *placeholder.name != operand.name)
                && let Some(expression) = self.describe_operand(operand, &code)
            {
                let name = operand.name.as_str().into();
                placeholders.push(PlaceholderValue { name, expression });
            }
        }
        facts.context.placeholders = placeholders.into();
    }

    /// Returns `code`, or the expression that was assigned to it if it only repeats the name.
    fn describe_operand(&self, operand: &NamedOperand<'t>, code: &str) -> Option<Box<str>> {
        if code.trim_matches(['$', '_', '&']) != operand.name {
            return fragment::redact_code(code, &operand.name);
        }
        // The call that produced an error is a `failed` condition.
        if naming::is_error_variable(code) {
            return None;
        }
        let producer = self.flow.find_producer(code, operand.node)?;
        let value = self.flow.format_code(producer.value.byte_range());
        // A message hides the literal value of a variable, because it may be a credential.
        let is_computed = value.contains(['(', '.', '[']) && !value.contains(fragment::is_quote);
        fragment::redact_code(&value, "").filter(|_| producer.is_sole_target && is_computed)
    }

    /// Adds the named operands of `construct`, whose lowered operands are `values`.
    fn collect_named_operands(
        &mut self,
        construct: &Construct<'t>,
        values: &[Expr],
        depth: usize,
        operands: &mut Vec<NamedOperand<'t>>,
    ) {
        let (flow, outline) = (self.flow, self.flow.outline);
        let mut spans = list_operand_spans(construct);
        if construct.role == SyntaxRole::Join && spans.len() < values.len() {
            let nodes = outline.list_concatenated_nodes(construct).into_iter();
            spans = nodes.map(OperandSpan::from_node).collect();
        }
        if depth > MAX_DEPTH || spans.len() != values.len() {
            return;
        }
        for (span, value) in spans.into_iter().zip(values) {
            let inner = outline.get_construct(span.node);
            let is_wrapper = inner
                .is_some_and(|inner| matches!(inner.role, SyntaxRole::Join | SyntaxRole::Pair));
            if matches!(value, Expr::Variable { .. }) && value.has_phrase() && inner.is_none() {
                let producer = flow.find_producer(outline.get_text(span.node), span.node);
                if let Some(message) =
                    producer.and_then(|producer| outline.get_construct(producer.value))
                {
                    let values = self.lowerer.lower_operands(message);
                    self.collect_named_operands(message, &values, depth + 1, operands);
                }
            } else if !value.get_name().is_empty() && !is_wrapper {
                operands.push(NamedOperand {
                    name: value.get_name().trim_matches('_').to_owned(),
                    range: span.range,
                    node: span.node,
                });
            } else if let Some(inner) = inner.filter(|_| !matches!(value, Expr::Text(_))) {
                let first_index = operands.len();
                let values = self.get_lowered_operands(inner, value);
                self.collect_named_operands(inner, &values, depth + 1, operands);
                // A named argument fills the placeholder with its label.
                if let (Expr::Pair { label, value }, [operand]) =
                    (value, &mut operands[first_index..])
                    && !value.get_name().is_empty()
                {
                    operand.name.clone_from(label);
                }
            }
        }
    }

    /// Returns the lowered operands of `construct`, from its lowered `value` if that contains them.
    fn get_lowered_operands<'e>(
        &mut self,
        construct: &Construct<'t>,
        value: &'e Expr,
    ) -> Cow<'e, [Expr]> {
        let operand_count = list_operand_spans(construct).len();
        match (construct.role, value) {
            (SyntaxRole::Join, _) if operand_count == 1 => std::slice::from_ref(value).into(),
            (SyntaxRole::Join | SyntaxRole::Pair | SyntaxRole::Group | SyntaxRole::Choice, _) => {
                value.get_children().into()
            }
            _ => self.lowerer.lower_operands(construct).into(),
        }
    }
}

/// Returns the calls that can add to the error of `report`: those among its operands, the
/// methods in its call chain, and the methods that the next statements call on its variable.
fn list_attached_calls<'a, 't>(
    flow: &ControlFlow<'a, 't>,
    report: &ReportNode<'_, 't>,
) -> Vec<&'a Construct<'t>> {
    let node = report.construct.node;
    // In `ereport(ERROR, errmsg("…"), errhint("…"))`, the hint is an operand of the outer call.
    let outer_call = report.ancestors[1..]
        .iter()
        .find_map(|ancestor| flow.get_call(*ancestor))
        .filter(|_| {
            flow.outline
                .get_unqualified_name(report.construct.name)
                .starts_with("errmsg")
        });
    let range = outer_call.map_or(node, |call| call.node).byte_range();
    let mut calls: Vec<_> = flow
        .iter_calls(range.clone())
        .filter(|call| {
            call.receiver.is_none() && call.node != node && call.node.end_byte() <= range.end
        })
        .collect();
    let block_index = report
        .ancestors
        .iter()
        .position(|node| flow.markers.has_role(*node, MarkerRole::Statements));
    let enclosing = &report.ancestors[1..block_index.unwrap_or(0).max(1)];
    let chain = enclosing
        .iter()
        .filter_map(|ancestor| flow.get_call(*ancestor));
    calls.extend(chain.filter(|call| {
        call.receiver
            .is_some_and(|receiver| receiver.start_byte() == node.start_byte())
    }));
    let assignment = enclosing
        .first()
        .and_then(|parent| flow.markers.get_marker(*parent, MarkerRole::Write));
    if let (Some(target), Some(index)) = (assignment.and_then(|write| write.target), block_index) {
        let variable = flow.outline.get_text(target);
        let next_calls = list_named_children(report.ancestors[index])
            .into_iter()
            .skip_while(|statement| statement.start_byte() < node.end_byte())
            .map_while(|statement| flow.get_call(flow.unwrap_statement(statement)));
        calls.extend(next_calls.filter(|call| {
            call.receiver
                .is_some_and(|receiver| flow.outline.get_text(receiver) == variable)
        }));
    }
    calls
}

/// Adds the named arguments and the entries of option objects whose label denotes a hint.
fn collect_labeled_hints(arguments: &[Expr], hints: &mut Vec<(HintKind, Expr)>) {
    for argument in arguments {
        match argument {
            Expr::Group(entries) => collect_labeled_hints(entries, hints),
            Expr::Pair { label, value } => {
                let kind = naming::classify_hint_name(label)
                    .or((label == "context").then_some(HintKind::Note));
                hints.extend(kind.map(|kind| (kind, (**value).clone())));
            }
            _ => {}
        }
    }
}
