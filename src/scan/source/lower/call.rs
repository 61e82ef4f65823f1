//! Lowers calls.

use super::{ExprLowerer, buffers};
use crate::scan::{
    expr::{CallExpr, Expr},
    format_style::FormatStyle,
    languages::SiteKind,
    naming,
    source::{
        operands::list_operand_spans,
        outline::{Construct, Operands, SyntaxRole},
    },
    vocabulary::{self, Callee, TextFunction},
};

/// Methods whose result is named after their receiver.
#[rustfmt::skip]
const CONVERSION_METHODS: &[&str] = &[
    "Error", "display", "inspect", "get", "join", "clone", "getSimpleName",
    "lower", "upper", "title", "capitalize", "casefold", "toLowerCase", "toUpperCase", "downcase",
    "upcase", "to_lowercase", "to_uppercase", "to_string_lossy", "encode", "decode", "as_posix",
    "as_ref", "unwrap", "mkString", "native", "string", "what",
];

/// The conventional C# extension methods that call `string.Format` with their receiver.
const FORMAT_EXTENSIONS: &[&str] = &["FormatWith", "FormatInvariant"];

impl<'t> ExprLowerer<'_, 't> {
    /// Returns the receiver and the name of `call`. The name of a macro includes its `!`.
    pub fn get_callee(&self, call: &Construct<'t>) -> Callee<'t> {
        let outline = self.outline;
        let name = match call.name {
            Some(name) if matches!(outline.get_text(name), "%" | "<<") => outline.get_text(name),
            Some(name) if matches!(call.operands, Operands::Tokens(_)) => {
                let (end, length) = (
                    name.end_byte(),
                    outline.get_unqualified_name(call.name).len(),
                );
                outline.source.get(end - length..=end).unwrap_or_default()
            }
            name => outline.get_unqualified_name(name),
        };
        Callee {
            receiver: call
                .receiver
                .map(|_| outline.get_unqualified_name(call.receiver)),
            name,
        }
    }

    pub(super) fn lower_call(&mut self, call: &Construct<'t>) -> Expr {
        let callee = self.get_callee(call);
        let vocabulary = self.vocabulary;
        // A call without arguments, such as Go's `err.Error()`, is not a reporter or a formatter.
        let is_getter =
            matches!(call.operands, Operands::List(list) if list.named_child_count() == 0);
        let kind = vocabulary.classify_reporter(callee, call.role == SyntaxRole::New);
        match kind.filter(|_| !is_getter) {
            // A function such as `formatError` can also return text.
            Some(SiteKind::Helper) => return self.lower_unknown_call(call, None, true),
            // The call is a separate error site, which produces its message.
            Some(_) => return Expr::new_variable("error", Expr::Unknown),
            None => {}
        }
        if call.receiver.is_some() && vocabulary::is_chained_append(callee.name) {
            return self.lower_append_chain(call);
        }
        if callee.name == "buildString" {
            return self.lower_builder_block(call);
        }
        let style = vocabulary.find_format_style(callee).filter(|_| !is_getter);
        let function = vocabulary.find_text_function(callee);
        if style.is_none() && function.is_none() {
            let receiver = self.lower_call_arguments(|lowerer| lowerer.lower_receiver(call));
            return self.lower_unknown_call(call, receiver.as_ref(), false);
        }
        let receiver = self.lower_receiver(call);
        let mut arguments = self.lower_operands(call);
        if let Some(style) = style {
            let template = receiver.filter(|_| is_template_method(callee));
            let accepts_locale = template.is_none() || FORMAT_EXTENSIONS.contains(&callee.name);
            if accepts_locale && self.has_locale_argument(call, &arguments) {
                arguments.remove(0);
            }
            arguments.splice(..0, template);
            return Expr::Format { style, arguments };
        }
        let text = function
            .and_then(|function| apply_text_function(function, receiver.as_ref(), &arguments));
        // A joined list is one value, even if all its items are optional.
        let text = text.map(|text| match &text {
            Expr::Join(parts) if matches!(parts.first(), Some(Expr::Optional(_))) => {
                Expr::new_variable(
                    &derive_result_name(callee, receiver.as_ref(), &arguments),
                    text,
                )
            }
            _ => text,
        });
        text.unwrap_or_else(|| self.build_call(call, receiver.as_ref(), arguments, false))
    }

    /// Calls `lower` for the operands of a call whose result is probably not their text.
    pub(super) fn lower_call_arguments<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.call_depth += 1;
        let lowered = lower(self);
        self.call_depth -= 1;
        lowered
    }

    fn lower_receiver(&mut self, call: &Construct<'t>) -> Option<Expr> {
        call.receiver.map(|receiver| self.lower_node(receiver))
    }

    fn lower_unknown_call(
        &mut self,
        call: &Construct<'t>,
        receiver: Option<&Expr>,
        is_site: bool,
    ) -> Expr {
        let arguments = self.lower_call_arguments(|lowerer| lowerer.lower_operands(call));
        self.build_call(call, receiver, arguments, is_site)
    }

    fn build_call(
        &mut self,
        call: &Construct<'t>,
        receiver: Option<&Expr>,
        arguments: Vec<Expr>,
        is_site: bool,
    ) -> Expr {
        let callee = self.get_callee(call);
        Expr::Call(Box::new(CallExpr {
            callee: self.lower_callee(call),
            class: callee.get_class_name(),
            result_name: match is_site {
                true => "error".to_owned(),
                false => derive_result_name(callee, receiver, &arguments),
            },
            arguments,
            is_site,
        }))
    }

    /// Returns `true` for a call such as `String.format(Locale.ROOT, "…")`.
    fn has_locale_argument(&self, call: &Construct<'t>, arguments: &[Expr]) -> bool {
        let [first, _, ..] = arguments else {
            return false;
        };
        let operands = list_operand_spans(call);
        let text = operands
            .first()
            .map_or("", |operand| &self.outline.source[operand.range.clone()]);
        !first.has_phrase() && (text == "null" || naming::is_locale_name(text))
    }
}

/// Returns the result of `function`, or `None` if its operands are not known to be text.
fn apply_text_function(
    function: TextFunction,
    receiver: Option<&Expr>,
    arguments: &[Expr],
) -> Option<Expr> {
    let text = match (function, arguments) {
        (TextFunction::Join, _) => return expand_join_call(receiver, arguments),
        _ if receiver.is_some_and(Expr::has_phrase) => receiver?.clone(),
        (TextFunction::Plural, [singular, plural, ..]) if singular.has_phrase() => {
            Expr::Choice(vec![singular.clone(), plural.clone()])
        }
        (TextFunction::Translation, [_, text @ Expr::Text(_)])
            if !arguments[0].has_phrase() && text.has_phrase() =>
        {
            text.clone()
        }
        // A translation key such as `errors.disk_full` is never printed.
        (_, [key @ Expr::Text(_), ..]) if !key.has_phrase() => return None,
        (TextFunction::Translation, [_, _, ..]) => Expr::Format {
            style: FormatStyle::Inferred,
            arguments: arguments.to_vec(),
        },
        _ => arguments.first().or(receiver)?.clone(),
    };
    Some(match function {
        TextFunction::Margin => strip_margin(text),
        _ => text,
    })
}

/// Removes the white space and the `|` at the start of each line of `text`.
fn strip_margin(text: Expr) -> Expr {
    match text {
        Expr::Text(text) => {
            let mut lines = text.split('\n');
            let first_line = lines
                .next()
                .map(|line| line.strip_prefix('|').unwrap_or(line));
            let later_lines = lines.map(|line| line.trim_start().strip_prefix('|').unwrap_or(line));
            Expr::Text(Vec::from_iter(first_line.into_iter().chain(later_lines)).join("\n"))
        }
        Expr::Join(parts) => Expr::Join(parts.into_iter().map(strip_margin).collect()),
        text => text,
    }
}

/// Expands `list.join(" ")`, `" ".join(list)` or `implode(" ", list)` to a concatenation.
fn expand_join_call(receiver: Option<&Expr>, arguments: &[Expr]) -> Option<Expr> {
    let is_separator = |operand: &&Expr| matches!(operand.resolve_variables(), Expr::Text(_));
    let operands = match arguments {
        [_, _] => Vec::from_iter(arguments),
        _ => Vec::from_iter(receiver.into_iter().chain(arguments)),
    };
    let list = operands
        .iter()
        .copied()
        .find(|operand| !is_separator(operand))?;
    let separator = operands.iter().copied().find(is_separator);
    let is_known = matches!(list.resolve_variables(), Expr::Group(_)) || separator.is_some();
    is_known.then(|| buffers::join_list(list, separator.unwrap_or(&Expr::Unknown)))?
}

/// Returns `true` if the receiver is the format string, as in `text.format(a)` and `text % a`.
/// Returns `false` for `String.format(text, a)` and `fmt.Sprintf(text, a)`.
fn is_template_method(callee: Callee<'_>) -> bool {
    callee.name == "%"
        || FORMAT_EXTENSIONS.contains(&callee.name)
        || (callee.name.starts_with("format") && !callee.receiver.is_some_and(is_namespace))
}

fn is_namespace(name: &str) -> bool {
    matches!(name, "util" | "fmt" | "std" | "boost" | "string")
        || (naming::is_capitalized(name) && !naming::is_upper_case(name))
}

/// Returns a placeholder name for the result of a call: `size` for `getSize()`, `path` for
/// `quote(path)`, and `user` for `user.inspect`.
fn derive_result_name(callee: Callee<'_>, receiver: Option<&Expr>, arguments: &[Expr]) -> String {
    let property = callee
        .name
        .strip_prefix("get")
        .or(callee.name.strip_prefix("Get"))
        .map(|suffix| suffix.trim_start_matches('_'));
    // The first argument of `map(repr, names)` is a function.
    let function_count = usize::from(
        callee.receiver.is_none() && matches!(callee.name, "map" | "filter" | "array_map"),
    );
    let argument_name = arguments
        .iter()
        .skip(function_count)
        .map(Expr::get_name)
        .find(|name| !name.is_empty());
    let is_conversion = CONVERSION_METHODS.contains(&callee.name) && arguments.len() < 2;
    let name = match receiver.map(Expr::get_name) {
        Some(receiver) if is_conversion && !receiver.is_empty() => receiver,
        _ => property.or(argument_name).unwrap_or(callee.name),
    };
    let mut letters = name.chars();
    match letters.next().filter(|_| !naming::is_upper_case(name)) {
        Some(first) => first.to_lowercase().chain(letters).collect(),
        None => name.to_owned(),
    }
}
