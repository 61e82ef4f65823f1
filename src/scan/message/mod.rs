//! Converts an error site into the messages that it prints, with their class and code.

mod acceptance;
mod call;
mod evaluate;
mod fields;
mod format;
mod functions;
mod markup;
mod placeholders;
mod reporters;
mod requirements;
mod resources;
mod roles;
mod selection;
mod template;
mod tokens;
mod translation;
mod variants;

use std::collections::BTreeSet;

use self::{
    call::{CallScope, ReportingCall},
    evaluate::Evaluator,
    roles::ReporterIndex,
    template::MessageTemplate,
    variants::EvaluationBudget,
};
use super::{
    definition::FunctionDefinition,
    expr::{ErrorSite, Expr},
    facts::SiteFacts,
    languages::SiteKind,
    limit::ScanLimit,
    naming,
    resources::ResourceIndex,
    source_file::SourceFile,
    symbols::SymbolIndex,
};
use crate::{
    model::{Message, SiteOutcome},
    secrets,
};

const MIN_HINT_WORDS: usize = 2;

/// One message at one source location.
pub struct Finding<'a> {
    pub message: String,
    /// Each locale, and `message` in that locale.
    pub translations: Vec<(String, String)>,
    pub kind: SiteKind,
    pub class: Option<String>,
    pub code: Option<String>,
    pub file: &'a SourceFile,
    pub line: u32,
    /// True if a part of the message is in another function, whose variables the site cannot see.
    pub is_indirect: bool,
    /// What the project's reporter always does with the error.
    pub reporter_outcome: Option<SiteOutcome>,
    construct_index: usize,
}

/// The result for one site.
#[derive(Default)]
pub struct SiteMessages<'a> {
    pub findings: Vec<Finding<'a>>,
    pub reached_limits: BTreeSet<ScanLimit>,
}

/// The definitions and the reporters of a tree.
pub struct MessageExtractor<'a> {
    pub symbols: SymbolIndex<'a>,
    reporters: ReporterIndex,
}

impl<'a> Finding<'a> {
    pub fn get_facts(&self) -> Option<&'a SiteFacts> {
        self.file.contents.facts.sites.get(&self.construct_index)
    }
}

impl<'a> MessageExtractor<'a> {
    pub fn new(files: &'a [SourceFile], resources: &'a ResourceIndex) -> Self {
        let symbols = SymbolIndex::new(files, resources);
        Self {
            reporters: ReporterIndex::new(files, &symbols),
            symbols,
        }
    }

    /// Returns a finding for each message that `site` can print, with credentials redacted.
    pub fn extract_messages(&self, site: &ErrorSite, file: &'a SourceFile) -> SiteMessages<'a> {
        let budget = EvaluationBudget::default();
        let findings = self.list_findings(site, file, &budget);
        SiteMessages {
            findings: findings
                .filter(|_| !budget.is_exhausted())
                .unwrap_or_default(),
            reached_limits: budget.reached_limits.into_inner(),
        }
    }

    /// Returns `true` if `site` reports an error, but the parsed files do not have its text.
    pub fn is_message_missing(&self, site: &ErrorSite, file: &SourceFile) -> bool {
        let budget = EvaluationBudget::default();
        let scope = self.create_scope(file, &budget);
        ReportingCall::from_site(site, scope)
            .is_some_and(|call| call.find_site_message(scope).is_none())
    }

    pub fn is_reporter(&self, function: &FunctionDefinition) -> bool {
        self.reporters.get_reporter(function).is_some()
    }

    /// Returns the text of the hint `expr` in the syntax of `errorMessage`, with credentials
    /// redacted. Returns `None` if it can have several texts.
    pub fn evaluate_hint(&self, expr: &Expr, file: &SourceFile) -> Option<String> {
        let budget = EvaluationBudget::default();
        let templates = Evaluator::new(&self.symbols, file, &budget).evaluate_expr(expr);
        let [template]: [MessageTemplate; 1] = templates.try_into().ok()?;
        let template = placeholders::finish_templates(vec![template]).swap_remove(0);
        let hint = template.redact_secrets().to_message();
        (template.count_words() >= MIN_HINT_WORDS && is_searchable(&hint, &budget)).then_some(hint)
    }

    fn list_findings(
        &self,
        site: &ErrorSite,
        file: &'a SourceFile,
        budget: &EvaluationBudget,
    ) -> Option<Vec<Finding<'a>>> {
        let scope = self.create_scope(file, budget);
        let call = ReportingCall::from_site(site, scope)?;
        let argument = call.find_site_message(scope)?;
        let code = (site.code.as_deref().or_else(|| argument.find_code(scope)))
            .filter(|code| !secrets::contains_secret(code));
        let has_warning_name =
            (site.callee.as_ref()).is_some_and(|callee| naming::has_warning_word(&callee.name));
        let findings = (argument.templates.iter())
            .map(|template| template.redact_secrets().to_message())
            .filter(|message| is_searchable(message, budget))
            .map(|message| Finding {
                message,
                translations: Vec::new(),
                kind: match call.kind {
                    SiteKind::Helper if has_warning_name => SiteKind::WarningLog,
                    kind => kind,
                },
                class: argument.call.find_class().map(str::to_owned),
                code: code.map(str::to_owned),
                file,
                line: site.line,
                is_indirect: budget.has_followed_call.get(),
                reporter_outcome: call.reporter.and_then(|(reporter, _)| reporter.outcome),
                construct_index: site.construct_index,
            });
        Some(findings.collect())
    }

    fn create_scope<'s>(
        &'s self,
        file: &'s SourceFile,
        budget: &'s EvaluationBudget,
    ) -> CallScope<'s> {
        CallScope {
            evaluator: Evaluator::new(&self.symbols, file, budget),
            reporters: &self.reporters,
        }
    }
}

/// Replaces each credential in `message`, which is in the syntax of `errorMessage`.
pub fn redact_stored_message(message: String) -> String {
    let template = MessageTemplate::from_message(&Message::new(message.clone()));
    match template.contains_secret() {
        true => template.redact_secrets().to_message(),
        false => message,
    }
}

/// Returns `true` if `message` is within the length limit and has a letter outside placeholders.
/// The message is parsed again, because braces from a literal such as `"{a" + x` can form one.
fn is_searchable(message: &str, budget: &EvaluationBudget) -> bool {
    if message.len() > ScanLimit::MessageLength.get_maximum() {
        budget.report_limit(ScanLimit::MessageLength);
        return false;
    }
    Message::new(message.to_owned())
        .iter_fixed_parts()
        .any(|text| text.contains(char::is_alphabetic))
}
