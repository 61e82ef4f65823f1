//! Lowers the strings and lists that several statements build.

use std::ops::Range;

use tree_sitter::Node;

use super::{
    ExprLowerer,
    writes::{self, TextWrite, WriteKind},
};
use crate::scan::{
    expr::Expr,
    format_style::FormatStyle,
    source::outline::{Construct, SyntaxRole},
    vocabulary::{self, WriteCall},
};

/// An appended value, and the branches and loops around it, outermost first.
type AppendedValue = (Expr, Vec<Range<usize>>);

impl<'a, 't> ExprLowerer<'a, 't> {
    /// Returns the value that `write` assigns or appends.
    pub fn lower_written_value(&mut self, write: TextWrite<'a, 't>) -> Expr {
        let construct = write.construct;
        self.used_assignments.insert(construct.node.id());
        match write.kind {
            WriteKind::Call(WriteCall::Method { .. }) => {
                return Expr::from_parts(self.lower_chain_values(construct));
            }
            WriteKind::Call(WriteCall::Edit) => return Expr::Unknown,
            // Lists are emptied with `clear`, which some strings also have.
            WriteKind::Call(WriteCall::Clear)
                if self
                    .get_callee(construct)
                    .name
                    .eq_ignore_ascii_case("clear") =>
            {
                return Expr::Group(Vec::new());
            }
            WriteKind::Call(WriteCall::Clear) => return Expr::Text(String::new()),
            _ => {}
        }
        let mut values = self.lower_written_operands(write);
        match write.kind {
            WriteKind::Call(WriteCall::Replace { format_index }) => Expr::Format {
                style: FormatStyle::Printf,
                arguments: values.split_off(format_index.min(values.len())),
            },
            WriteKind::Call(WriteCall::Prepend) => values.pop().unwrap_or(Expr::Unknown),
            WriteKind::Call(_) if !values.is_empty() => {
                let values = values.split_off(1);
                self.format_appended_values(construct, values)
            }
            _ => Expr::from_parts(values),
        }
    }

    /// Lowers the operands of `write`. The variable itself is not expanded.
    fn lower_written_operands(&mut self, write: TextWrite<'a, 't>) -> Vec<Expr> {
        let previous = std::mem::replace(
            &mut self.written_name,
            match write.kind {
                WriteKind::Call(_) | WriteKind::SelfAppend => Some(write.name),
                _ => None,
            },
        );
        let mut values = self.lower_operands(write.construct);
        self.written_name = previous;
        if let (WriteKind::SelfAppend, [Expr::Join(parts)]) = (write.kind, &mut values[..]) {
            parts.remove(0);
        }
        values
    }

    /// Lowers an expression such as `new StringBuilder("a").append(b)`.
    pub(super) fn lower_append_chain(&mut self, last: &Construct<'t>) -> Expr {
        let (receiver, _) = writes::split_append_chain(self.outline, last);
        let receiver = receiver.map_or(Expr::Unknown, |receiver| self.lower_node(receiver));
        let mut parts = vec![read_initial_text(&receiver).unwrap_or(receiver)];
        parts.extend(self.lower_chain_values(last));
        Expr::Join(parts)
    }

    /// Lowers Kotlin's `buildString { append(a) }`, whose calls have no receiver.
    pub(super) fn lower_builder_block(&mut self, builder: &Construct<'t>) -> Expr {
        let (outline, range) = (self.outline, builder.node.byte_range());
        let start =
            (outline.constructs).partition_point(|other| other.node.start_byte() <= range.start);
        let calls = outline.constructs[start..]
            .iter()
            .take_while(|call| call.node.start_byte() < range.end);
        let mut values = Vec::new();
        for call in calls.filter(|call| call.role == SyntaxRole::Call) {
            let mut chain =
                std::iter::successors(Some(call), |call| outline.get_construct(call.receiver?));
            let is_own_append = chain
                .clone()
                .last()
                .is_some_and(|first| first.receiver.is_none())
                && chain.all(|call| vocabulary::is_chained_append(self.get_callee(call).name));
            if is_own_append {
                let operands = self.lower_operands(call);
                let branches = outline.list_branches(call.node, &[range.start]);
                values.push((
                    call.node.end_byte(),
                    self.format_appended_values(call, operands),
                    branches,
                ));
            }
        }
        values.sort_by_key(|(end, ..)| *end);
        // The outermost branch is the block itself.
        let values = values
            .into_iter()
            .map(|(_, value, branches)| (value, branches.into_iter().skip(1).collect()));
        build_text(Expr::Text(String::new()), values.collect())
    }

    fn lower_chain_values(&mut self, last: &Construct<'t>) -> Vec<Expr> {
        let (_, calls) = writes::split_append_chain(self.outline, last);
        let values = calls.into_iter().map(|call| {
            let values = self.lower_operands(call);
            self.format_appended_values(call, values)
        });
        values.collect()
    }

    /// Returns the text that `call` appends, if its arguments are `values`.
    fn format_appended_values(&self, call: &Construct<'t>, mut values: Vec<Expr>) -> Expr {
        let callee = self.get_callee(call);
        let has_newline =
            callee.name.trim_end_matches('!').ends_with("ln") || callee.name.ends_with("Line");
        let text = match self.vocabulary.find_format_style(callee) {
            _ if values.is_empty() => Expr::Text(String::new()),
            Some(style) => Expr::Format {
                style,
                arguments: values,
            },
            // The other arguments are a format's values, or identify the field of a validation.
            None if values.len() > 1 && values[0].has_phrase() => Expr::Format {
                style: FormatStyle::Inferred,
                arguments: values,
            },
            None => values.swap_remove(values.iter().position(Expr::has_phrase).unwrap_or(0)),
        };
        match has_newline {
            true => Expr::Join(vec![text, Expr::Text("\n".to_owned())]),
            false => text,
        }
    }

    /// Returns the value at `usage` of a variable that has the value `initial` after `assignment`.
    /// `appends` are the later writes, in order. Without an assignment, `initial` can be `None`.
    pub(super) fn apply_appends(
        &mut self,
        initial: Option<Expr>,
        assignment: Option<Node<'t>>,
        appends: &[TextWrite<'a, 't>],
        usage: Node<'t>,
    ) -> Expr {
        let Some(first_append) = appends.first() else {
            return initial.unwrap_or(Expr::Unknown);
        };
        let offsets = [usage, assignment.unwrap_or(usage)].map(|node| node.start_byte());
        let mut values: Vec<AppendedValue> = Vec::new();
        let mut prefixes = Vec::new();
        let mut previous_end = assignment.map(|node| node.end_byte());
        for &append in appends {
            let node = append.construct.node;
            if let Some(truncated) = self.count_expansion() {
                values.push((truncated, Vec::new()));
                break;
            }
            // A function that receives the variable can append to it.
            if previous_end
                .is_some_and(|start| self.is_passed(append.name, start..node.start_byte()))
            {
                values.push((Expr::Optional(Box::new(Expr::Unknown)), Vec::new()));
            }
            previous_end = Some(node.end_byte());
            let value = (
                self.lower_written_value(append),
                self.outline.list_branches(node, &offsets),
            );
            match append.kind {
                WriteKind::Call(WriteCall::Prepend) => prefixes.insert(0, value),
                _ => values.push(value),
            }
        }
        let appends_text = match first_append.kind {
            WriteKind::Call(WriteCall::Method { is_text }) => is_text,
            WriteKind::Call(WriteCall::AppendItems | WriteCall::Prepend) | WriteKind::Push => false,
            _ => !matches!(values.first(), Some((Expr::Group(_), _))),
        };
        let text = initial.as_ref().and_then(read_initial_text);
        let appended = match (initial, text) {
            (Some(Expr::Group(items)), _) if items.is_empty() && appends_text => {
                build_text(Expr::Text(String::new()), values)
            }
            (Some(Expr::Group(items)), _) => build_list(items, values),
            (_, Some(text)) => build_text(text, values),
            (_, None) if !appends_text => build_list(vec![create_unknown_part()], values),
            (initial, None) => build_text(initial.unwrap_or_else(create_unknown_part), values),
        };
        if prefixes.is_empty() {
            return appended;
        }
        let is_list = matches!(appended, Expr::Group(_));
        prefixes.push((appended, Vec::new()));
        match is_list {
            true => build_list(Vec::new(), prefixes),
            false => build_text(Expr::Text(String::new()), prefixes),
        }
    }

    /// Returns `true` if the variable `name` is an argument of a call in `range`.
    fn is_passed(&self, name: &str, range: Range<usize>) -> bool {
        let code = self.outline.source.get(range).unwrap_or_default();
        code.match_indices(name).any(|(offset, _)| {
            let before = code[..offset]
                .trim_end_matches("mut ")
                .trim_end_matches([' ', '&', '$']);
            before.ends_with(['(', ',']) && code[offset + name.len()..].starts_with([',', ')'])
        })
    }
}

fn create_unknown_part() -> Expr {
    Expr::Optional(Box::new(Expr::Unknown))
}

/// Returns the content of `value` if it is a string or a new buffer.
fn read_initial_text(value: &Expr) -> Option<Expr> {
    let Expr::Call(call) = value else {
        let is_string = matches!(
            value.resolve_variables(),
            Expr::Text(_) | Expr::Join(_) | Expr::Format { .. }
        );
        return is_string.then(|| value.clone());
    };
    let class = call.class.as_deref().or(call.callee.get_owner())?;
    let is_buffer = matches!(
        class,
        "Buffer"
            | "Builder"
            | "String"
            | "StringBuffer"
            | "StringBuilder"
            | "StringIO"
            | "StringWriter"
    );
    is_buffer.then(|| match call.arguments.first() {
        Some(text) if text.has_phrase() || matches!(text, Expr::Text(_)) => text.clone(),
        None | Some(Expr::Number(_)) => Expr::Text(String::new()),
        Some(_) => create_unknown_part(),
    })
}

fn build_list(mut items: Vec<Expr>, values: Vec<AppendedValue>) -> Expr {
    for (value, branches) in values {
        let new_items = match value {
            Expr::Group(new_items) => new_items,
            item => vec![item],
        };
        items.extend(new_items.into_iter().map(|item| match branches.is_empty() {
            true => item,
            false => Expr::Optional(Box::new(item)),
        }));
    }
    Expr::Group(items)
}

/// Concatenates `initial` and `values`. The values of each branch form one optional part.
fn build_text(initial: Expr, values: Vec<AppendedValue>) -> Expr {
    let mut open_branches: Vec<Range<usize>> = Vec::new();
    let mut levels = vec![vec![initial]];
    for (value, branches) in values
        .into_iter()
        .chain([(Expr::Text(String::new()), Vec::new())])
    {
        let shared_count = open_branches
            .iter()
            .zip(&branches)
            .take_while(|(a, b)| a == b)
            .count();
        while levels.len() > shared_count + 1
            && let Some(parts) = levels.pop()
            && let Some(outer) = levels.last_mut()
        {
            outer.push(Expr::Optional(Box::new(Expr::Join(parts))));
        }
        levels.resize_with(branches.len() + 1, Vec::new);
        levels[branches.len()].push(value);
        open_branches = branches;
    }
    Expr::Join(levels.swap_remove(0))
}

/// Returns the text of `list` with `separator` between its items, if some of them have words.
pub fn join_list(list: &Expr, separator: &Expr) -> Option<Expr> {
    let items = match list.resolve_variables() {
        Expr::Group(items)
            if matches!(list, Expr::Group(_)) || items.iter().any(Expr::has_phrase) =>
        {
            items
        }
        // The list that a function returns may have sentences.
        call @ Expr::Call(_) => {
            let items = vec![Expr::Optional(Box::new(call.clone()))];
            return Some(Expr::new_variable(list.get_name(), Expr::Group(items)));
        }
        _ => return None,
    };
    let mut parts = Vec::new();
    let mut has_item = false;
    for item in items {
        match item {
            Expr::Optional(_) if !has_item => parts.push(item.clone()),
            Expr::Optional(item) => {
                parts.push(Expr::Optional(Box::new(Expr::Join(vec![
                    separator.clone(),
                    (**item).clone(),
                ]))));
            }
            _ => {
                parts.extend(has_item.then(|| separator.clone()));
                parts.push(item.clone());
                has_item = true;
            }
        }
    }
    Some(match list.get_name() {
        "" => Expr::Join(parts),
        name => Expr::new_variable(name, Expr::Join(parts)),
    })
}
