//! Concatenates parts that can each have several values, within the limits of a site.

use std::{cell::Cell, cell::RefCell, collections::BTreeSet};

use super::{
    placeholders::{collapse_templates, create_placeholder},
    template::{MessageTemplate, TemplateSegment},
};
use crate::{scan::limit::ScanLimit, secrets};

/// The work that the evaluation of one site has done.
#[derive(Default)]
pub struct EvaluationBudget {
    copied_bytes: Cell<usize>,
    pub reached_limits: RefCell<BTreeSet<ScanLimit>>,
    /// True if the text of another function was used.
    pub has_followed_call: Cell<bool>,
}

/// The possible values of a concatenation.
pub struct VariantBuilder<'b> {
    variants: Vec<MessageTemplate>,
    budget: &'b EvaluationBudget,
}

impl EvaluationBudget {
    pub fn report_limit(&self, limit: ScanLimit) {
        self.reached_limits.borrow_mut().insert(limit);
    }

    /// Counts `byte_count` copied bytes. Returns `false` if the budget is exhausted.
    pub fn consume_bytes(&self, byte_count: usize) -> bool {
        self.copied_bytes
            .update(|total| total.saturating_add(byte_count));
        if self.is_exhausted() {
            self.report_limit(ScanLimit::EvaluatedBytes);
        }
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.copied_bytes.get() > ScanLimit::EvaluatedBytes.get_maximum()
    }
}

impl<'b> VariantBuilder<'b> {
    pub fn new(budget: &'b EvaluationBudget) -> Self {
        Self {
            variants: vec![MessageTemplate::default()],
            budget,
        }
    }

    pub fn append_text(&mut self, text: &str) {
        if self.budget.consume_bytes(text.len() * self.variants.len()) {
            self.variants
                .iter_mut()
                .for_each(|variant| variant.push_text(text));
        }
    }

    /// Appends each of `values` to each variant. If that gives too many combinations, appends one
    /// placeholder instead.
    pub fn append_values(&mut self, mut values: Vec<MessageTemplate>) {
        let combination_count = self.variants.len() * values.len();
        if self.is_credential(&values) {
            values = create_placeholder(secrets::PLACEHOLDER_NAME);
        } else if self.variants.len().min(values.len()) > 1
            && combination_count > ScanLimit::Combinations.get_maximum()
        {
            self.budget.report_limit(ScanLimit::Combinations);
            values = collapse_templates("", values).into_templates();
        }
        let mut byte_count = measure_templates(&values) * self.variants.len();
        if values.len() > 1 {
            byte_count += measure_templates(&self.variants) * values.len();
        }
        if !self.budget.consume_bytes(byte_count) {
            return;
        }
        let Some((last, others)) = values.split_last() else {
            return;
        };
        let mut combinations = Vec::new();
        for value in others {
            combinations.extend(append_to_each(self.variants.clone(), value));
        }
        combinations.extend(append_to_each(std::mem::take(&mut self.variants), last));
        self.variants = combinations;
    }

    pub fn into_templates(self) -> Vec<MessageTemplate> {
        self.variants
    }

    /// Returns `true` if `values` is a literal that the text before it announces as a credential.
    fn is_credential(&self, values: &[MessageTemplate]) -> bool {
        let [MessageTemplate { segments }] = values else {
            return false;
        };
        let [TemplateSegment::Text(value)] = &segments[..] else {
            return false;
        };
        let mut prefixes =
            (self.variants.iter()).filter_map(|variant| variant.segments.last()?.get_text());
        !value.contains(char::is_whitespace)
            && prefixes.any(|prefix| {
                let start =
                    prefix.floor_char_boundary(prefix.len().saturating_sub(MAX_LABEL_LENGTH));
                secrets::is_credential_argument(&prefix[start..], value)
            })
    }
}

/// The number of bytes before a value that are searched for a label such as `password: `.
const MAX_LABEL_LENGTH: usize = 100;

fn append_to_each(
    mut prefixes: Vec<MessageTemplate>,
    suffix: &MessageTemplate,
) -> Vec<MessageTemplate> {
    prefixes
        .iter_mut()
        .for_each(|prefix| prefix.append_template(suffix));
    prefixes
}

fn measure_templates(templates: &[MessageTemplate]) -> usize {
    templates.iter().map(MessageTemplate::measure_bytes).sum()
}
