//! Evaluates the calls that fill in a format string, or that print their arguments in sequence.

use super::{
    evaluate::Evaluator,
    placeholders::create_placeholder,
    template::{MessageTemplate, TemplateSegment},
    tokens::{self, FormatToken},
    variants::VariantBuilder,
};
use crate::{
    model::directive::{DirectiveArgument, FormatDirective},
    scan::{expr::Expr, format_style::FormatStyle, languages::LanguageFeature, naming},
};

impl Evaluator<'_> {
    /// Returns the output of a function with the given `style`.
    pub fn evaluate_format(
        self,
        style: FormatStyle,
        format_string: &Expr,
        values: &[Expr],
    ) -> Vec<MessageTemplate> {
        use FormatStyle::{Concat, Print, Println};
        if !matches!(style, Concat | Print | Println)
            && let Some(templates) = self.evaluate_resource(format_string, values)
        {
            return templates;
        }
        let mut templates = self.evaluate_expr(format_string);
        let texts = Vec::from_iter(templates.iter().flat_map(MessageTemplate::iter_texts));
        let operands = std::iter::once(format_string).chain(values);
        let features = self.file.get_language().features;
        let prefers_printf = features.contains(&LanguageFeature::PrintfLogging);
        let is_complete = texts
            .last()
            .is_none_or(|text| text.ends_with(char::is_alphanumeric));
        let style = match style {
            FormatStyle::Println
                if !values.is_empty() && tokens::is_printf_format(&texts, values.len(), true) =>
            {
                FormatStyle::Printf
            }
            FormatStyle::Println => return self.evaluate_join(operands, " "),
            FormatStyle::Print if is_complete => return templates,
            FormatStyle::Print | FormatStyle::Concat => return self.evaluate_join(operands, ""),
            FormatStyle::Inferred
                if tokens::is_printf_format(&texts, values.len(), prefers_printf) =>
            {
                FormatStyle::Printf
            }
            FormatStyle::Inferred
                if texts
                    .iter()
                    .any(|text| text.contains("{0}") && text.contains("''")) =>
            {
                FormatStyle::MessageFormat
            }
            style => style,
        };
        let placeholders = templates
            .iter_mut()
            .flat_map(MessageTemplate::iter_placeholders_mut);
        for parameter in placeholders.filter_map(|placeholder| placeholder.parameter.as_mut()) {
            parameter.style.get_or_insert(style);
        }
        let values = match values {
            [Expr::Group(tuple)] => tuple,
            values => values,
        };
        let filled = templates
            .iter()
            .map(|template| self.fill_template(template, style, values));
        self.collect_alternatives(filled)
    }

    /// Substitutes `values` for the format directives in `template`.
    fn fill_template(
        self,
        template: &MessageTemplate,
        style: FormatStyle,
        values: &[Expr],
    ) -> Vec<MessageTemplate> {
        let mut builder = VariantBuilder::new(self.budget);
        let mut next_index = 0;
        for segment in &template.segments {
            let tokens = match segment {
                TemplateSegment::Text(text) => tokens::tokenize_format(style, text),
                TemplateSegment::Placeholder(placeholder) => {
                    let mut placeholder = placeholder.clone();
                    // The values of a part that is not always present have unknown positions.
                    placeholder.sentences = Vec::from_iter(
                        (placeholder.sentences.iter())
                            .flat_map(|sentence| self.fill_template(sentence, style, &[])),
                    );
                    builder.append_values(placeholder.into_templates());
                    continue;
                }
            };
            for token in tokens {
                match token {
                    FormatToken::Text(text) => builder.append_text(text),
                    FormatToken::Directive(directive) => {
                        let value = select_value(directive.argument, values, &mut next_index);
                        self.append_directive(directive, value, &mut builder);
                    }
                }
            }
        }
        builder.into_templates()
    }

    fn append_directive(
        self,
        directive: FormatDirective<'_>,
        value: Option<&Expr>,
        builder: &mut VariantBuilder<'_>,
    ) {
        let is_verbatim = !directive.has_options && b"svq".contains(&directive.conversion);
        let output = match (directive.argument, value) {
            (DirectiveArgument::Named(name), Some(value)) if is_verbatim => {
                self.evaluate_named_part(name, value)
            }
            (DirectiveArgument::Named(name), _) => create_placeholder(name),
            (_, Some(value)) if is_verbatim => self.evaluate_part(value),
            _ => create_placeholder(value.map_or("", Expr::get_name)),
        };
        // Go's `%q` prints a list in brackets, and a character in single quotes.
        let is_quoted = directive.conversion == b'q'
            && is_verbatim
            && value.is_some_and(|value| {
                matches!(value, Expr::Text(_) | Expr::Join(_))
                    || naming::is_string_name(value.get_name())
            });
        let quote = if is_quoted { "\"" } else { "" };
        builder.append_text(quote);
        builder.append_values(output);
        builder.append_text(quote);
    }
}

/// Returns the value of `argument`, and advances `next_index` past it.
fn select_value<'e>(
    argument: DirectiveArgument<'_>,
    values: &'e [Expr],
    next_index: &mut usize,
) -> Option<&'e Expr> {
    let index = match argument {
        DirectiveArgument::Named(name) => {
            return values.iter().find_map(|value| match value {
                Expr::Pair { label, value } if label == name => Some(&**value),
                _ => None,
            });
        }
        DirectiveArgument::Previous => next_index.checked_sub(1)?,
        DirectiveArgument::Index(index) => index,
        DirectiveArgument::Next { skip_count } => next_index.saturating_add(skip_count),
    };
    *next_index = index.saturating_add(1);
    values.get(index)
}
