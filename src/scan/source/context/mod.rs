//! Extracts the facts around the error sites of one file. The language's context query, whose
//! captures `markers.rs` defines, describes the control flow.

mod cases;
mod comments;
mod conditions;
mod error_types;
mod failures;
mod flow;
mod guards;
mod handlers;
mod markers;
mod outcome;
mod references;
mod settings;
mod values;

use tree_sitter::Node;

use self::{conditions::PathCondition, flow::ControlFlow, guards::GuardCache, markers::MarkerRole};
pub use self::{markers::MarkerIndex, settings::SETTING_KEYWORDS};
use super::{
    lower::{ExprLowerer, SELF_NAMES},
    outline::{Construct, SyntaxRole},
};
use crate::{
    model::SiteOutcome,
    scan::{
        expr::{ErrorSite, Expr},
        facts::{FileFacts, SettingDefinition, SiteFacts, WrappedCalls, fragment},
        languages::{LanguageFeature, SiteKind},
    },
};

/// The state of the extraction for one file.
struct FactExtractor<'l, 'a, 't> {
    lowerer: &'l mut ExprLowerer<'a, 't>,
    flow: &'l ControlFlow<'l, 't>,
    guards: GuardCache<'l, 't>,
    /// If false, no source text is extracted except names and codes.
    has_context: bool,
    settings: Vec<SettingDefinition>,
}

/// A statement or call that reports an error.
struct ReportNode<'c, 't> {
    construct: &'c Construct<'t>,
    /// The node of `construct` and its ancestors, innermost first.
    ancestors: Vec<Node<'t>>,
    kind: SiteKind,
    class: Option<&'c str>,
}

/// Returns the facts of the file with the syntax tree `root` and the error sites `sites`.
pub fn extract_file_facts<'t>(
    lowerer: &mut ExprLowerer<'_, 't>,
    markers: &MarkerIndex<'t>,
    root: Node<'t>,
    sites: &[ErrorSite],
    has_context: bool,
) -> FileFacts {
    let outline = lowerer.outline;
    let flow = ControlFlow::new(outline, markers, root);
    let mut extractor = FactExtractor {
        lowerer,
        flow: &flow,
        guards: GuardCache::default(),
        has_context,
        settings: Vec::new(),
    };
    let mut facts = FileFacts::default();
    if has_context {
        extractor.settings = settings::find_setting_definitions(&flow);
        let functions = outline
            .constructs
            .iter()
            .filter(|construct| construct.role == SyntaxRole::Function);
        let names = functions.filter_map(|function| function.name);
        facts.function_names = names
            .map(|name| outline.get_text(name).to_owned())
            .collect();
    }
    for site in sites {
        // In `throw new Timeout("…")`, the message belongs to the site of the constructor.
        let has_no_message =
            site.arguments
                .iter()
                .all(|argument| match argument.resolve_variables() {
                    Expr::Call(call) => call.is_site && site.kind == SiteKind::Throw,
                    value => matches!(value, Expr::Unknown | Expr::Parameter(_)),
                });
        // Only a constructor can define a message, which is the only fact of a plain scan.
        let is_plain_call = site.kind == SiteKind::Helper && !has_context;
        if has_no_message || is_plain_call || facts.sites.contains_key(&site.construct_index) {
            continue;
        }
        let construct = &outline.constructs[site.construct_index];
        let report = ReportNode {
            construct,
            ancestors: flow.list_ancestors(construct.node),
            kind: site.kind,
            class: site.class.as_deref(),
        };
        let mut site_facts = extractor.extract_site_facts(&report);
        extractor.add_message_facts(&report, site, &mut site_facts);
        facts.sites.insert(site.construct_index, site_facts);
    }
    extractor.add_error_uses(sites, &mut facts);
    facts.types = extractor.find_error_types();
    facts.settings = extractor.settings;
    facts
}

impl<'t> FactExtractor<'_, '_, 't> {
    /// Returns the facts that do not depend on the message of `report`.
    fn extract_site_facts(&mut self, report: &ReportNode<'_, 't>) -> SiteFacts {
        let flow = self.flow;
        let mut facts = SiteFacts::default();
        let is_definition = self.is_definition(report);
        facts.context.outcome = is_definition.then_some(SiteOutcome::Defined);
        if !self.has_context || !flow.is_well_formed(&report.ancestors) {
            return facts;
        }
        let check = (report.kind == SiteKind::Check).then_some(report.construct);
        let path = PathCondition::new(flow, &report.ancestors, check, &mut self.guards);
        let has_cause = outcome::has_cause(flow, report, path.handled_error.as_ref());
        if !is_definition {
            facts.context.outcome = outcome::classify_outcome(flow, report, &path, has_cause);
            facts.context.throws_comment = comments::find_throws_comment(flow, report);
        }
        facts.context.function = self.format_function_name(&report.ancestors);
        facts.context.comment = comments::find_statement_comment(flow, report);
        facts.wrapped_calls = path
            .handled_error
            .filter(|_| has_cause)
            .map(|error| WrappedCalls {
                function_names: error
                    .calls
                    .iter()
                    .flat_map(|call| self.list_callee_names(call))
                    .collect(),
                caught_types: error.caught_types,
            });
        for (condition, range) in path.conditions.iter().zip(path.ranges) {
            if !condition.is_early_exit {
                self.add_setting_references(range, report.construct.node, &mut facts);
            }
        }
        facts.context.conditions = path.conditions.into_iter().rev().collect();
        facts
    }

    /// Adds the facts about the message of `site`.
    fn add_message_facts(
        &mut self,
        report: &ReportNode<'_, 't>,
        site: &ErrorSite,
        facts: &mut SiteFacts,
    ) {
        if facts.context.outcome == Some(SiteOutcome::Defined) {
            facts.definition = self.find_definition(report, site);
        }
        // The entries of a table share one construct.
        if site.kind == SiteKind::Entry && site.line != report.construct.get_line_number() {
            facts.context.comment = None;
        }
        if self.has_context
            && site.kind != SiteKind::Entry
            && self.flow.is_well_formed(&report.ancestors)
        {
            facts.hints = self.find_hints(report, &site.arguments);
            self.add_placeholders(report.construct, &site.arguments, facts);
        }
    }

    /// Returns the name of the innermost named function among `ancestors`, with its type.
    fn format_function_name(&self, ancestors: &[Node<'t>]) -> Option<Box<str>> {
        let (flow, outline) = (self.flow, self.flow.outline);
        let (index, name) = ancestors.iter().enumerate().find_map(|(index, &node)| {
            let function = outline
                .get_construct(node)
                .filter(|_| flow.is_function(node))?;
            let assignment = flow
                .markers
                .get_marker(*ancestors.get(index + 1)?, MarkerRole::Write);
            let name = outline.get_text(
                function
                    .name
                    .or(assignment.and_then(|write| write.target))?,
            );
            fragment::is_path(name.trim_matches(['?', '!', '=', '#'])).then_some((index, name))
        })?;
        let receiver = outline.get_construct(ancestors[index])?.receiver;
        let enclosing_type = ancestors[index + 1..]
            .iter()
            .take_while(|node| !flow.is_function(**node))
            .filter_map(|node| outline.get_construct(*node))
            .find(|construct| construct.role == SyntaxRole::Type);
        Some(
            match outline
                .get_unqualified_name(receiver.or(enclosing_type.and_then(|found| found.name)))
            {
                "" => name.into(),
                type_name => format!("{type_name}.{name}").into(),
            },
        )
    }

    /// Returns the names, as in `LocationContext::function`, that the callee of `call` can have if
    /// it is a free function or a method of the current object.
    fn list_callee_names(&self, call: &Construct<'t>) -> Vec<String> {
        let outline = self.flow.outline;
        let callee = self.lowerer.get_callee(call);
        let caller = outline.find_enclosing_construct(call.node, SyntaxRole::Function);
        let receiver_type = caller.and_then(|function| function.receiver);
        // Go declares a name for the receiver.
        let receiver_name = receiver_type.and_then(|node| node.prev_named_sibling());
        let type_name = match receiver_type {
            Some(_) => Some(outline.get_unqualified_name(receiver_type)),
            None => outline.find_enclosing_type_name(call.node),
        };
        let is_method = match call.receiver.map(|receiver| outline.get_text(receiver)) {
            Some(receiver) => {
                SELF_NAMES.contains(&receiver.trim_start_matches('$'))
                    || receiver_name.is_some_and(|name| outline.get_text(name) == receiver)
            }
            None => self
                .lowerer
                .language
                .features
                .contains(&LanguageFeature::ImplicitReceiver),
        };
        let method = type_name
            .filter(|_| is_method)
            .map(|owner| format!("{owner}.{}", callee.name));
        let function = call.receiver.is_none().then(|| callee.name.to_owned());
        method.into_iter().chain(function).collect()
    }
}
