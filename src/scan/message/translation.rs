//! Translates the messages of a site, by evaluating it again with translated literals. A translation
//! therefore has the same prefix, suffix and placeholder names as its message.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    Finding, MessageExtractor,
    call::ReportingCall,
    evaluate::{Evaluator, TextTranslator},
    is_searchable,
    variants::EvaluationBudget,
};
use crate::scan::{
    expr::{ErrorSite, Expr, has_words},
    resources::TranslationTable,
    source_file::SourceFile,
};

impl Evaluator<'_> {
    /// Returns the translation of `expr` if it is a literal, or a concatenation of literals.
    pub fn translate_literal(self, expr: &Expr) -> Option<String> {
        let translate = self.translator?;
        let mut text = String::new();
        append_literal(expr, &mut text)?;
        has_words(&text).then(|| translate(&text))?
    }
}

impl MessageExtractor<'_> {
    /// Returns the untranslated messages of `site`, and the literals that they may consist of.
    pub fn list_site_texts(
        &self,
        site: &ErrorSite,
        file: &SourceFile,
    ) -> (Vec<String>, Vec<String>) {
        let texts = RefCell::new(Vec::new());
        let messages = self.evaluate_translated(site, file, &|text| {
            texts.borrow_mut().push(text.to_owned());
            None
        });
        (messages, texts.into_inner())
    }

    /// Sets the translations of `findings`, which are the findings of `site`.
    pub fn add_translations(
        &self,
        site: &ErrorSite,
        findings: &mut [Finding<'_>],
        table: &TranslationTable,
    ) {
        let Some(file) = findings
            .first()
            .map(|finding| finding.file)
            .filter(|_| !table.is_empty())
        else {
            return;
        };
        let (messages, texts) = self.list_site_texts(site, file);
        let translations = texts.iter().filter_map(|text| table.get(text));
        let locales: BTreeSet<&String> = translations.flat_map(BTreeMap::keys).collect();
        for locale in locales {
            let translated =
                self.evaluate_translated(site, file, &|text| table.get(text)?.get(locale).cloned());
            // The messages correspond only if the translation has the same alternatives.
            if translated.len() != messages.len() {
                continue;
            }
            for (message, translation) in messages.iter().zip(translated) {
                if let Some(finding) = findings
                    .iter_mut()
                    .find(|finding| finding.message == *message)
                {
                    finding.translations.push((locale.clone(), translation));
                }
            }
        }
    }

    fn evaluate_translated(
        &self,
        site: &ErrorSite,
        file: &SourceFile,
        translator: TextTranslator<'_>,
    ) -> Vec<String> {
        let budget = EvaluationBudget::default();
        let mut scope = self.create_scope(file, &budget);
        scope.evaluator.translator = Some(translator);
        let argument =
            ReportingCall::from_site(site, scope).and_then(|call| call.find_site_message(scope));
        let templates = argument
            .map(|argument| argument.templates)
            .unwrap_or_default();
        let messages = templates
            .iter()
            .map(|template| template.redact_secrets().to_message());
        messages
            .filter(|message| !budget.is_exhausted() && is_searchable(message, &budget))
            .collect()
    }
}

fn append_literal(expr: &Expr, text: &mut String) -> Option<()> {
    match expr {
        Expr::Text(part) => text.push_str(part),
        Expr::Join(parts) => parts
            .iter()
            .try_for_each(|part| append_literal(part, text))?,
        _ => return None,
    }
    Some(())
}
