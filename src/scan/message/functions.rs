//! Evaluates the calls of the project's own functions. The text of a function is evaluated with a
//! placeholder for each parameter, and the arguments of a call are then substituted.

use super::{
    evaluate::Evaluator,
    placeholders::{collapse_templates, create_placeholder, filter_named_value},
    template::{MessageTemplate, ParameterUse, TemplatePlaceholder, TemplateSegment},
    variants::VariantBuilder,
};
use crate::scan::{
    definition::{FunctionDefinition, FunctionSummary},
    expr::{CallExpr, Expr},
    format_style::FormatStyle,
    naming,
    reference::Qualifier,
    symbols::Symbol,
};

impl Evaluator<'_> {
    /// Returns the texts that `call` can return, or a placeholder.
    pub fn evaluate_call(self, call: &CallExpr) -> Vec<MessageTemplate> {
        let returned = self
            .evaluate_returned_text(call)
            .or_else(|| self.evaluate_entry_getter(call))
            .unwrap_or_default();
        if returned
            .iter()
            .any(|template| template.count_words() > 0 || has_sentences(template))
        {
            self.budget.has_followed_call.set(true);
            return filter_named_value(&call.callee.name, &call.result_name, returned);
        }
        create_placeholder(&call.result_name)
    }

    /// Evaluates a call such as `Reason.SLOW.getMessage()`. The method can add to the text.
    fn evaluate_entry_getter(self, call: &CallExpr) -> Option<Vec<MessageTemplate>> {
        let is_getter = call.arguments.is_empty() && naming::is_message_label(&call.callee.name);
        let entry_name = is_getter.then(|| call.callee.to_parent())??;
        let (constant, evaluator) = self.resolve_constant(&entry_name)?;
        let mut templates = evaluator.evaluate_format(
            FormatStyle::Deferred,
            &constant.entry.as_ref()?.message,
            &[],
        );
        templates.extend(create_placeholder(&call.result_name));
        Some(templates)
    }

    fn evaluate_returned_text(self, call: &CallExpr) -> Option<Vec<MessageTemplate>> {
        let functions =
            self.symbols
                .resolve_function(&call.callee, call.arguments.len(), self.file);
        let [(function, summary)] = functions[..] else {
            return None;
        };
        let returned_text = summary.returned_text.as_ref()?;
        if self
            .function
            .is_some_and(|caller| std::ptr::eq(caller, function.item))
        {
            return None;
        }
        let mut evaluator = self.enter_definition(function.file)?;
        evaluator.function = Some(function.item);
        let templates = evaluator.evaluate_expr(returned_text);
        let bound = templates.iter().map(|template| {
            let is_message = |index| is_message_segment(template, index, summary);
            self.bind_parameters(template, summary, &call.arguments, &is_message)
        });
        // An import can give the function another name.
        let mut templates = filter_named_value(
            &function.item.name,
            &call.result_name,
            self.collect_alternatives(bound),
        );
        if !self.is_statically_bound(call, function) {
            templates.extend(create_placeholder(&call.result_name));
        }
        Some(templates)
    }

    /// Returns `false` if `call` may run another method than `function`.
    fn is_statically_bound(
        self,
        call: &CallExpr,
        function: Symbol<'_, FunctionDefinition>,
    ) -> bool {
        match (&function.item.owner, &call.callee.qualifier) {
            (None, _) => true,
            (_, Qualifier::None | Qualifier::SelfType(_)) => !self.symbols.is_overridden(function),
            (Some(owner), _) => call.callee.get_owner() == Some(owner),
        }
    }

    /// Substitutes `arguments` for the parameters in `template`, a text of the function with
    /// `summary`. Only the segments whose index `is_message` accepts become fixed text.
    pub fn bind_parameters(
        self,
        template: &MessageTemplate,
        summary: &FunctionSummary,
        arguments: &[Expr],
        is_message: &dyn Fn(usize) -> bool,
    ) -> Vec<MessageTemplate> {
        let mut builder = VariantBuilder::new(self.budget);
        for (index, segment) in template.segments.iter().enumerate() {
            let placeholder = match segment {
                TemplateSegment::Text(text) => {
                    builder.append_text(text);
                    continue;
                }
                TemplateSegment::Placeholder(placeholder) => placeholder,
            };
            let values = placeholder.parameter.and_then(|parameter| {
                let name = summary.parameter_names.get(parameter.index)?;
                let values = self.evaluate_parameter(parameter, summary, arguments)?;
                Some(filter_named_value(name, &placeholder.name, values))
            });
            builder.append_values(match values {
                Some(values) if is_message(index) => values,
                values => {
                    let values = values.unwrap_or_default();
                    let parameter = collapse_templates("", values).parameter;
                    TemplatePlaceholder {
                        parameter,
                        ..placeholder.clone()
                    }
                    .into_templates()
                }
            });
        }
        builder.into_templates()
    }

    /// Returns the text that `parameter` stands for in a call with `arguments`.
    pub fn evaluate_parameter(
        self,
        parameter: ParameterUse,
        summary: &FunctionSummary,
        arguments: &[Expr],
    ) -> Option<Vec<MessageTemplate>> {
        let argument = summary.find_argument(parameter.index, arguments)?;
        let first_value_index = summary
            .variadic_index
            .unwrap_or(summary.parameter_names.len());
        let values = arguments
            .get(first_value_index.max(parameter.index + 1)..)
            .unwrap_or_default();
        // The function can format its text with a call that is not in the vocabulary.
        let is_format = summary.variadic_index == Some(parameter.index)
            || matches!(&*summary.parameter_names[parameter.index], "fmt" | "format");
        let inferred_style = (is_format && !values.is_empty()).then_some(FormatStyle::Inferred);
        Some(match parameter.style.or(inferred_style) {
            Some(style) => self.evaluate_format(style, argument, values),
            // A reporter can receive the lines of its message as a list.
            None if matches!(argument, Expr::Group(_)) => {
                let lines = argument
                    .get_children()
                    .iter()
                    .flat_map(|line| self.evaluate_expr(line));
                collapse_templates("", lines.collect()).into_templates()
            }
            None => self.evaluate_expr(argument),
        })
    }
}

fn has_sentences(template: &MessageTemplate) -> bool {
    let mut placeholders = template.iter_placeholders();
    placeholders.any(|(_, placeholder)| !placeholder.sentences.is_empty())
}

/// Returns `true` if the parameter at segment `index` of `template` supplies the text of the
/// message. Otherwise it is a value, and all calls of the function share one message.
fn is_message_segment(template: &MessageTemplate, index: usize, summary: &FunctionSummary) -> bool {
    let TemplateSegment::Placeholder(placeholder) = &template.segments[index] else {
        return false;
    };
    let name =
        (placeholder.parameter).and_then(|parameter| summary.parameter_names.get(parameter.index));
    !template.is_sentence()
        || name.is_some_and(|name| {
            naming::has_message_word(name)
                || (naming::is_message_parameter(name) && template.is_delimited(index))
        })
}
