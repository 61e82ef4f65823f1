//! Selects the argument of a reporting call that contains the message.

use super::{
    acceptance,
    call::{CallScope, MessageArgument, ReportingCall},
    placeholders::finish_templates,
    template::{MessageTemplate, ParameterUse},
};
use crate::scan::{
    expr::{Expr, is_phrase},
    format_style::FormatStyle,
    languages::{LanguageFeature, SiteKind},
    naming,
};

impl<'a> ReportingCall<'a> {
    pub fn find_site_message(self, scope: CallScope<'a>) -> Option<MessageArgument<'a>> {
        self.find_message(scope)
            .or_else(|| self.find_table_entry(scope))
    }

    /// Returns the first argument that is a sentence, or else the first shorter message, or else
    /// the message of a nested call.
    fn find_message(self, scope: CallScope<'a>) -> Option<MessageArgument<'a>> {
        let reported = self.evaluate_reported_argument(scope);
        let reported = reported.and_then(|argument| acceptance::retain_messages(argument, scope));
        if reported.is_some() || self.is_inferred {
            return reported;
        }
        let mut short_message = None;
        for index in self.iter_message_indexes() {
            match acceptance::retain_messages(self.evaluate_argument(index, scope), scope) {
                // A short argument before a sentence is a prefix, as in `error("audit fix", "…")`.
                Some(argument) if argument.has_sentence() => return Some(argument),
                argument => short_message = short_message.or(argument),
            }
        }
        short_message
            .or_else(|| (self.iter_nested_calls(scope)).find_map(|call| call.find_message(scope)))
    }

    /// Returns the arguments that the call can print as its message, whether or not they have text.
    pub fn list_arguments(self, scope: CallScope<'a>) -> Vec<MessageArgument<'a>> {
        if self.reporter.is_some() {
            return Vec::from_iter(self.evaluate_reported_argument(scope));
        }
        let mut arguments = Vec::new();
        for index in self.iter_message_indexes() {
            let argument = self.evaluate_argument(index, scope);
            let has_words = argument
                .templates
                .iter()
                .any(|template| template.count_words() > 0);
            let is_format = has_words && argument.templates.iter().any(MessageTemplate::is_phrase);
            arguments.push(argument);
            if is_format {
                return arguments;
            }
        }
        let nested_calls = self.iter_nested_calls(scope);
        arguments.extend(nested_calls.flat_map(|call| call.list_arguments(scope)));
        arguments
    }

    /// Iterates over the indexes of the arguments that are not known to be something else.
    fn iter_message_indexes(self) -> impl Iterator<Item = usize> {
        use SiteKind::{Check, ErrorLog, FatalLog, WarningLog};
        // The first argument of a check is its condition.
        let first_index = usize::from(self.kind == Check && self.arguments.len() > 1);
        let is_log = matches!(self.kind, FatalLog | ErrorLog | WarningLog);
        (first_index..self.arguments.len()).filter(move |&index| {
            // Structured loggers take keys and values after the message.
            let is_attribute = is_log
                && index >= 2
                && matches!(&self.arguments[index - 1], Expr::Text(key) if !is_phrase(key));
            !is_attribute
        })
    }

    /// Returns the message of an error table entry that is an argument of this constructor.
    fn find_table_entry(self, scope: CallScope<'a>) -> Option<MessageArgument<'a>> {
        if !matches!(self.kind, SiteKind::Error | SiteKind::Helper) && self.reporter.is_none() {
            return None;
        }
        self.arguments
            .iter()
            .enumerate()
            .find_map(|(index, argument)| {
                let Expr::Name(reference) = argument else {
                    return None;
                };
                let (constant, evaluator) = scope.evaluator.resolve_constant(reference)?;
                let message = &constant.entry.as_ref()?.message;
                Some(MessageArgument {
                    call: self,
                    index,
                    templates: evaluator.evaluate_format(FormatStyle::Deferred, message, &[]),
                })
            })
    }

    fn iter_nested_calls(self, scope: CallScope<'a>) -> impl Iterator<Item = Self> {
        (self.iter_message_indexes())
            .filter_map(move |index| self.get_nested_call(&self.arguments[index], scope))
    }

    /// Treats `argument` as a call if it is the operand of `throw`, an options object, or an
    /// unknown function that wraps the message.
    fn get_nested_call(self, argument: &'a Expr, scope: CallScope<'a>) -> Option<Self> {
        use SiteKind::{Description, Error, Helper, Throw};
        let argument = match argument {
            Expr::Pair { label, value } if naming::is_message_label(label) => value,
            argument => argument,
        };
        match (argument.resolve_variables(), self.kind) {
            (Expr::Call(call), _) if call.is_site => None,
            (Expr::Call(call), Throw) => {
                let kind = if call.class.is_some() { Error } else { Helper };
                let nested = Self::new(kind, call.class.as_deref(), &call.arguments);
                Some(nested.resolve_callee(&call.callee, scope))
            }
            (Expr::Call(call), Error) => Some(Self::new(Helper, self.class, &call.arguments)),
            (Expr::Call(call), Description) if call.class.is_some() => {
                Some(Self::new(Helper, self.class, &call.arguments))
            }
            (Expr::Group(arguments), Throw | Error | Helper) => {
                Some(Self::new(Helper, self.class, arguments))
            }
            _ => None,
        }
    }

    /// Returns the texts that the project's reporter prints for this call.
    fn evaluate_reported_argument(self, scope: CallScope<'a>) -> Option<MessageArgument<'a>> {
        let (reporter, summary) = self.reporter?;
        let evaluator = scope.evaluator;
        let ParameterUse { index, .. } = reporter.parameter;
        // A call that is recognized by its name has the same message with or without its callee.
        let has_affixes =
            (self.is_inferred || reporter.is_fragment) && reporter.template.segments.len() > 1;
        let is_positional = (self.arguments.get(index))
            .is_some_and(|argument| !matches!(argument, Expr::Pair { .. }));
        if !has_affixes && !self.is_inferred && is_positional && summary.variadic_index.is_none() {
            return Some(self.evaluate_argument(index, scope));
        }
        let mut templates =
            evaluator.evaluate_parameter(reporter.parameter, summary, self.arguments)?;
        if has_affixes {
            acceptance::is_complete_argument(&templates, reporter).then_some(())?;
            evaluator.budget.has_followed_call.set(true);
            templates =
                evaluator.bind_parameters(&reporter.template, summary, self.arguments, &|_| true);
        }
        Some(MessageArgument {
            call: self,
            index,
            templates: finish_templates(templates),
        })
    }

    /// Returns the texts that the call prints if the argument at `index` is its message.
    fn evaluate_argument(self, index: usize, scope: CallScope<'a>) -> MessageArgument<'a> {
        let evaluator = scope.evaluator;
        let (argument, values) = (&self.arguments[index], &self.arguments[index + 1..]);
        // The constructors of the standard library do not format their message.
        let is_literal = values.is_empty()
            || self.kind == SiteKind::Throw
            || (self.kind == SiteKind::Error && self.class.is_some_and(naming::is_standard_class));
        let templates = match (argument, self.style) {
            _ if let Some(templates) = evaluator.evaluate_error_key(argument, values) => templates,
            (Expr::Pair { label, value }, _) if naming::is_message_label(label) => {
                evaluator.evaluate_expr(value)
            }
            (_, Some(style @ FormatStyle::Println)) => {
                evaluator.evaluate_format(style, &self.arguments[0], &self.arguments[1..])
            }
            (_, Some(style)) => evaluator.evaluate_format(style, argument, values),
            (_, None) if is_literal => evaluator.evaluate_expr(argument),
            (_, None) => evaluator.evaluate_format(FormatStyle::Inferred, argument, values),
        };
        let mut templates = finish_templates(templates);
        let features = evaluator.file.get_language().features;
        if self.kind == SiteKind::Wrapper && !features.contains(&LanguageFeature::SeparateCauses) {
            for template in &mut templates {
                template.push_text(": ");
                template.push_placeholder("cause");
            }
        }
        MessageArgument {
            call: self,
            index,
            templates,
        }
    }
}

impl MessageArgument<'_> {
    fn has_sentence(&self) -> bool {
        self.templates.iter().any(MessageTemplate::is_sentence)
    }
}
