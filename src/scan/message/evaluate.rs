//! Evaluates an expression to the message templates that it can produce, in any language.

use super::{
    placeholders::{
        MIN_CLAUSE_WORDS, collapse_templates, create_placeholder, filter_named_value,
        is_public_prose,
    },
    template::{MessageTemplate, ParameterUse, TemplatePlaceholder},
    variants::{EvaluationBudget, VariantBuilder},
};
use crate::scan::{
    definition::{Constant, FunctionDefinition},
    expr::Expr,
    limit::ScanLimit,
    reference::Reference,
    source_file::SourceFile,
    symbols::SymbolIndex,
};

/// Returns the translation of a literal, if it has one.
pub type TextTranslator<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Evaluates the expressions of one file.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub symbols: &'a SymbolIndex<'a>,
    pub file: &'a SourceFile,
    pub budget: &'a EvaluationBudget,
    /// The function whose return value is evaluated.
    pub function: Option<&'a FunctionDefinition>,
    pub translator: Option<TextTranslator<'a>>,
    /// The number of constants and functions between the site and `file`.
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        symbols: &'a SymbolIndex<'a>,
        file: &'a SourceFile,
        budget: &'a EvaluationBudget,
    ) -> Self {
        Self {
            symbols,
            file,
            budget,
            function: None,
            translator: None,
            depth: 0,
        }
    }

    /// Returns the evaluator for a definition in `file`, or `None` at the depth limit, which also
    /// terminates cycles.
    pub fn enter_definition(self, file: &'a SourceFile) -> Option<Self> {
        if self.depth == ScanLimit::ReferenceDepth.get_maximum() {
            self.budget.report_limit(ScanLimit::ReferenceDepth);
            return None;
        }
        let depth = self.depth + 1;
        Some(Self {
            file,
            depth,
            ..self
        })
    }

    /// Returns the constant that `reference` refers to, and the evaluator for its value.
    pub fn resolve_constant(self, reference: &Reference) -> Option<(&'a Constant, Self)> {
        let constant = self.symbols.resolve_constant(reference, self.file)?;
        Some((constant.item, self.enter_definition(constant.file)?))
    }

    /// Returns a template for each possible value of `expr`. An unknown value is a placeholder.
    pub fn evaluate_expr(self, expr: &Expr) -> Vec<MessageTemplate> {
        let name = expr.get_name();
        let text_length = if let Expr::Text(text) = expr {
            text.len()
        } else {
            0
        };
        if !self.budget.consume_bytes(size_of::<Expr>() + text_length) {
            return create_placeholder(name);
        }
        if let Some(translation) = self.translate_literal(expr) {
            return vec![MessageTemplate::from_text(&translation)];
        }
        if let Some(templates) = self.evaluate_resource(expr, &[]) {
            return templates;
        }
        match expr {
            Expr::Text(text) => vec![MessageTemplate::from_text(text)],
            Expr::Join(parts) => self.evaluate_join(parts, ""),
            Expr::Choice(branches) => {
                self.collect_alternatives(branches.iter().map(|branch| self.evaluate_expr(branch)))
            }
            Expr::Format { style, arguments } => match arguments.split_first() {
                Some((format_string, values)) => {
                    self.evaluate_format(*style, format_string, values)
                }
                None => create_placeholder(""),
            },
            Expr::Variable { value, .. } => {
                filter_named_value(name, name, self.evaluate_expr(value))
            }
            Expr::Name(reference) => match self.resolve_constant(reference) {
                Some((constant, evaluator)) if !constant.is_credential() => {
                    let values = evaluator.evaluate_expr(&constant.value);
                    // An import can give the constant another name.
                    filter_named_value(name, name, filter_named_value(&constant.name, name, values))
                }
                _ => create_placeholder(name),
            },
            Expr::Call(call) => self.evaluate_call(call),
            &Expr::Parameter(index) => {
                let parameter = Some(ParameterUse { index, style: None });
                TemplatePlaceholder {
                    parameter,
                    ..TemplatePlaceholder::default()
                }
                .into_templates()
            }
            Expr::Optional(value) => {
                let collapsed = collapse_templates("", self.evaluate_expr(value));
                TemplatePlaceholder {
                    is_optional: true,
                    ..collapsed
                }
                .into_templates()
            }
            // The format of a printed list is unknown, but the items that branches add are known.
            Expr::Group(items) => {
                let optional_items = items
                    .iter()
                    .filter(|item| matches!(item, Expr::Optional(_)));
                let templates = optional_items.flat_map(|item| self.evaluate_expr(item));
                collapse_templates("", templates.collect()).into_templates()
            }
            &Expr::Truncated(limit) => {
                self.budget.report_limit(limit);
                create_placeholder("")
            }
            Expr::Number(_) | Expr::Pair { .. } | Expr::Unknown => create_placeholder(name),
        }
    }

    pub fn collect_alternatives(
        self,
        alternatives: impl Iterator<Item = Vec<MessageTemplate>>,
    ) -> Vec<MessageTemplate> {
        let mut alternatives = alternatives.flatten();
        let maximum = ScanLimit::Alternatives.get_maximum();
        let templates = alternatives.by_ref().take(maximum).collect();
        if alternatives.next().is_some() {
            self.budget.report_limit(ScanLimit::Alternatives);
        }
        templates
    }

    pub fn evaluate_join<'e>(
        self,
        parts: impl IntoIterator<Item = &'e Expr>,
        separator: &str,
    ) -> Vec<MessageTemplate> {
        let mut builder = VariantBuilder::new(self.budget);
        for (index, part) in parts.into_iter().enumerate() {
            builder.append_text(if index > 0 { separator } else { "" });
            builder.append_values(self.evaluate_part(part));
        }
        builder.into_templates()
    }

    /// Evaluates `expr` as a part of a longer message.
    pub fn evaluate_part(self, expr: &Expr) -> Vec<MessageTemplate> {
        select_part(expr.get_name(), expr, self.evaluate_expr(expr))
    }

    /// Like `evaluate_part`, for the value of the named argument or parameter `name`.
    pub fn evaluate_named_part(self, name: &str, expr: &Expr) -> Vec<MessageTemplate> {
        let mut templates = filter_named_value(name, name, self.evaluate_expr(expr));
        // A short literal is a value, like those of other calls with the same template.
        if !templates.iter().all(MessageTemplate::is_sentence) {
            templates = collapse_templates(name, templates).into_templates();
        }
        select_part(name, expr, templates)
    }
}

/// Returns `templates`, the values of `expr`, if they can be a part of a longer message. Short
/// alternatives, and several values without fixed text, become one placeholder.
fn select_part(name: &str, expr: &Expr, templates: Vec<MessageTemplate>) -> Vec<MessageTemplate> {
    let is_named = !name.is_empty() || matches!(expr, Expr::Call(_));
    let is_lookup = match expr.resolve_variables() {
        Expr::Name(reference) => &*reference.name == Reference::ANY_PROPERTY,
        value => matches!(value, Expr::Call(_)),
    };
    let is_substituted = match templates.as_slice() {
        [template] if template.iter_texts().next().is_none() => template.segments.len() < 2,
        // A named value that is data, such as a connection string, is hidden entirely.
        _ if is_named && !templates.iter().all(is_public_prose) => false,
        [] => false,
        [_] => true,
        // One page for the message is better than one for each result of a function or a table.
        _ if is_lookup => false,
        _ => templates
            .iter()
            .all(|template| template.count_words() >= MIN_CLAUSE_WORDS),
    };
    match is_substituted {
        true => templates,
        false => collapse_templates(name, templates).into_templates(),
    }
}
