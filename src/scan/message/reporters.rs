//! Infers the project's own reporters: the functions with a parameter that becomes the message of
//! an error site, directly or through other reporters.

use foldhash::HashSet;
use rayon::prelude::*;

use super::{
    call::{CallScope, ReportingCall},
    evaluate::Evaluator,
    markup,
    roles::{FunctionRole, Reporter, ReporterIndex},
    template::{MessageTemplate, TemplateSegment},
    variants::EvaluationBudget,
};
use crate::{
    model::SiteOutcome,
    scan::{
        definition::{FunctionDefinition, FunctionSite, FunctionSummary},
        expr::ErrorSite,
        languages::SiteKind,
        naming,
        source_file::SourceFile,
        symbols::{Symbol, SymbolIndex},
    },
};

impl ReporterIndex {
    /// Finds the reporters in `files`. Each round adds those that call one from the last round.
    pub fn new(files: &[SourceFile], symbols: &SymbolIndex<'_>) -> Self {
        let mut index = Self::default();
        let mut pending: Vec<_> = files.iter().flat_map(iter_reporting_functions).collect();
        let mut new_names: Option<HashSet<&str>> = None;
        while new_names.as_ref().is_none_or(|names| !names.is_empty()) {
            let affected = pending.par_iter().filter(|(function, summary)| {
                new_names
                    .as_ref()
                    .is_none_or(|names| calls_any(function.file, summary, names))
            });
            let roles: Vec<_> = affected
                .filter_map(|&(function, summary)| {
                    Some((function.item, index.infer_role(function, summary, symbols)?))
                })
                .collect();
            let names = new_names.insert(HashSet::default());
            for (function, role) in roles {
                if matches!(role, FunctionRole::Reporter(_)) {
                    names.insert(&function.name);
                }
                index.set_role(function, role);
            }
            pending.retain(|(function, _)| index.get_reporter(function.item).is_none());
        }
        index
    }

    fn infer_role(
        &self,
        function: Symbol<'_, FunctionDefinition>,
        summary: &FunctionSummary,
        symbols: &SymbolIndex<'_>,
    ) -> Option<FunctionRole> {
        let budget = EvaluationBudget::default();
        let scope = CallScope {
            evaluator: Evaluator::new(symbols, function.file, &budget),
            reporters: self,
        };
        let mut reporters = Vec::new();
        let mut has_own_message = false;
        for function_site in &summary.sites {
            let site = &function.file.contents.sites[function_site.site_index];
            let Some(call) = ReportingCall::from_site(site, scope) else {
                continue;
            };
            // A name such as `deprecated_description` is no evidence if its definition is known.
            let is_uncertain = call.kind == SiteKind::Helper
                && call.reporter.is_none()
                && function_site.is_conditional
                && !function_site.is_thrown;
            if is_uncertain && is_callee_defined_in(site, function.file) {
                continue;
            }
            reporters.extend(describe_reporter(call, function_site, summary, scope));
            has_own_message |= !function_site.is_conditional
                && matches!(
                    call.kind,
                    SiteKind::Error | SiteKind::Throw | SiteKind::Description
                )
                && call.find_site_message(scope).is_some();
        }
        match reporters.into_iter().min_by_key(|reporter| reporter.kind) {
            Some(reporter) => Some(FunctionRole::Reporter(Box::new(reporter))),
            None => has_own_message.then_some(FunctionRole::Factory),
        }
    }
}

fn is_callee_defined_in(site: &ErrorSite, file: &SourceFile) -> bool {
    let mut functions = file.contents.definitions.functions.iter();
    let callee = site.callee.as_ref();
    callee.is_some_and(|callee| functions.any(|function| *function.name == *callee.name))
}

/// Returns the reporter that a function is because of `call`, if that prints a parameter as its
/// message.
fn describe_reporter(
    call: ReportingCall<'_>,
    function_site: &FunctionSite,
    summary: &FunctionSummary,
    scope: CallScope<'_>,
) -> Option<Reporter> {
    // A function that only its name marks as a reporter is as uncertain as a branch.
    let is_conditional = function_site.is_conditional || call.kind == SiteKind::Check;
    let is_certain = !is_conditional && call.kind != SiteKind::Helper;
    let arguments = call.list_arguments(scope);
    let segments = arguments.iter().flat_map(|argument| {
        argument.templates.iter().filter_map(move |template| {
            let (has_message_name, index) = select_message_segment(template, summary, is_certain)?;
            Some((has_message_name, argument, template, index))
        })
    });
    let (_, argument, template, index) =
        segments.min_by_key(|(has_message_name, ..)| !has_message_name)?;
    let TemplateSegment::Placeholder(placeholder) = &template.segments[index] else {
        return None;
    };
    let kind = match argument.call.kind {
        // The last output before an exit is not progress.
        SiteKind::Stderr if summary.has_exit => SiteKind::ErrorLog,
        kind => kind,
    };
    let is_log = matches!(
        kind,
        SiteKind::FatalLog | SiteKind::ErrorLog | SiteKind::WarningLog
    );
    let parameter = placeholder.parameter?;
    let name = &summary.parameter_names[parameter.index];
    let is_fragment = template.count_words() > 0
        && !(template.is_delimited(index) && naming::is_text_parameter(name));
    let is_unique = argument.templates.len() == 1 && template.count_words() > 0;
    Some(Reporter {
        kind,
        class: argument.call.find_class().map(str::to_owned),
        code: argument.find_code(scope).map(str::to_owned),
        parameter,
        template: extract_line(template, index, is_unique || is_fragment),
        is_fragment,
        needs_failure_keyword: (is_log && is_conditional && summary.has_log_levels)
            || argument.call.needs_failure_keyword(),
        outcome: match call.kind {
            _ if is_conditional => None,
            _ if function_site.is_thrown => Some(SiteOutcome::Thrown),
            SiteKind::Panic => Some(SiteOutcome::Fatal),
            _ => call.reporter.and_then(|(reporter, _)| reporter.outcome),
        },
    })
}

/// Returns whether a parameter that supplies the message in `template` is named like one, and the
/// index of its segment. `is_certain` is true if the function always reports `template`.
fn select_message_segment(
    template: &MessageTemplate,
    summary: &FunctionSummary,
    is_certain: bool,
) -> Option<(bool, usize)> {
    let candidates = template
        .iter_placeholders()
        .filter_map(|(index, placeholder)| {
            let name = summary.parameter_names.get(placeholder.parameter?.index)?;
            let is_delimited = template.is_delimited(index);
            let is_message = naming::has_message_word(name)
                || (naming::is_message_parameter(name) && is_delimited);
            let is_text = naming::is_text_parameter(name);
            let is_detail = is_delimited
                && index + 1 == template.segments.len()
                && !naming::is_value_name(name);
            let is_accepted = match template.count_words() {
                0 => is_text || is_certain,
                _ if template.is_sentence() => is_certain && (is_message || is_detail),
                _ => is_message || is_certain,
            };
            is_accepted.then_some((is_message, is_text, index))
        });
    let (is_message, _, index) = candidates.max()?;
    Some((is_message, index))
}

/// Returns the line of `template` that contains the segment at `index`, or only that segment unless
/// `has_affixes`. Only that segment remains a parameter.
fn extract_line(template: &MessageTemplate, index: usize, has_affixes: bool) -> MessageTemplate {
    let mut line = MessageTemplate::default();
    for (other_index, segment) in template.segments.iter().enumerate() {
        match segment {
            _ if other_index == index => line.segments.push(segment.clone()),
            _ if !has_affixes => {}
            TemplateSegment::Placeholder(placeholder)
                if placeholder.is_optional && other_index > index =>
            {
                break;
            }
            TemplateSegment::Placeholder(placeholder) => line.push_placeholder(&placeholder.name),
            TemplateSegment::Text(text) => match (text.rsplit_once('\n'), text.split_once('\n')) {
                (Some((_, start)), _) if other_index < index => {
                    line = MessageTemplate::from_text(start)
                }
                (_, Some((end, _))) => {
                    line.push_text(end);
                    break;
                }
                _ => line.push_text(text),
            },
        }
    }
    markup::strip_markup(&mut line);
    line
}

/// Iterates over the functions of `file` that have a site that can determine their role.
fn iter_reporting_functions(
    file: &SourceFile,
) -> impl Iterator<Item = (Symbol<'_, FunctionDefinition>, &FunctionSummary)> {
    let functions = file.contents.definitions.functions.iter();
    functions.filter_map(move |item| {
        let summary = item.summary.as_deref()?;
        (!summary.sites.is_empty()).then_some((Symbol { item, file }, summary))
    })
}

fn calls_any(file: &SourceFile, summary: &FunctionSummary, names: &HashSet<&str>) -> bool {
    summary.sites.iter().any(|site| {
        let callee = file.contents.sites[site.site_index].callee.as_ref();
        callee.is_some_and(|callee| names.contains(&*callee.name))
    })
}
