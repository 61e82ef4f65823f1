//! A call that reports an error, with what the definition of its callee shows.

use super::{
    evaluate::Evaluator,
    requirements,
    roles::{FunctionRole, Reporter, ReporterIndex},
    template::MessageTemplate,
};
use crate::scan::{
    definition::FunctionSummary,
    expr::{ErrorSite, Expr, SiteRequirement},
    format_style::FormatStyle,
    languages::SiteKind,
    naming,
    reference::Reference,
};

/// What is known about the tree while a call is evaluated.
#[derive(Clone, Copy)]
pub struct CallScope<'a> {
    pub evaluator: Evaluator<'a>,
    pub reporters: &'a ReporterIndex,
}

/// The call of an error site, or a call that is nested in its arguments.
#[derive(Clone, Copy)]
pub struct ReportingCall<'a> {
    pub kind: SiteKind,
    pub class: Option<&'a str>,
    pub style: Option<FormatStyle>,
    pub arguments: &'a [Expr],
    /// Set if the callee is one of the project's reporters.
    pub reporter: Option<(&'a Reporter, &'a FunctionSummary)>,
    /// Set if the callee has its own message.
    factory: Option<&'a FunctionSummary>,
    /// True if the name of the callee does not show that it reports an error.
    pub is_inferred: bool,
}

/// An argument that can contain the message.
pub struct MessageArgument<'a> {
    /// The innermost call that contains the argument.
    pub call: ReportingCall<'a>,
    pub index: usize,
    /// The possible values of the message.
    pub templates: Vec<MessageTemplate>,
}

impl<'a> ReportingCall<'a> {
    /// Returns `None` if the requirement of `site` is not met.
    pub fn from_site(site: &'a ErrorSite, scope: CallScope<'a>) -> Option<Self> {
        let mut call = Self::new(site.kind, site.class.as_deref(), &site.arguments);
        call.style = site.style;
        if site.requirement == Some(SiteRequirement::ReportingCallee) {
            let callee = site.callee.as_ref()?;
            call.class = requirements::find_error_class(callee, scope.evaluator);
            call.is_inferred = call.class.is_none();
            call.kind = SiteKind::Error;
            let call = call.resolve_callee(callee, scope);
            return (!call.is_inferred || call.reporter.is_some()).then_some(call);
        }
        requirements::is_requirement_met(site, scope.evaluator).then(|| match &site.callee {
            Some(callee) => call.resolve_callee(callee, scope),
            None => call,
        })
    }

    pub fn new(kind: SiteKind, class: Option<&'a str>, arguments: &'a [Expr]) -> Self {
        Self {
            kind,
            class,
            style: None,
            arguments,
            reporter: None,
            factory: None,
            is_inferred: false,
        }
    }

    /// Adds what the definition of `callee` shows.
    pub fn resolve_callee(mut self, callee: &Reference, scope: CallScope<'a>) -> Self {
        let Evaluator { symbols, file, .. } = scope.evaluator;
        for (function, summary) in symbols.resolve_function(callee, self.arguments.len(), file) {
            match scope.reporters.get_role(function.item) {
                Some(FunctionRole::Reporter(reporter)) => {
                    // Overloads can have the message at different positions.
                    let argument = summary.find_argument(reporter.parameter.index, self.arguments);
                    let has_message = argument.is_some_and(|argument| {
                        argument.has_phrase() || naming::is_message_parameter(argument.get_name())
                    });
                    if has_message || self.reporter.is_none() {
                        self.reporter = Some((reporter, summary));
                    }
                }
                Some(FunctionRole::Factory) => self.factory = Some(summary),
                None => {}
            }
        }
        if let Some((reporter, _)) = self.reporter
            && (self.is_inferred || self.kind == SiteKind::Helper)
        {
            self.kind = match reporter.kind {
                SiteKind::Description => SiteKind::Error,
                kind => kind,
            };
            self.class = reporter.class.as_deref().or(self.class);
        }
        self
    }

    /// Returns `true` if the argument at `index` fills in the callee's own message.
    pub fn is_factory_value(self, index: usize) -> bool {
        self.factory.is_some_and(|summary| {
            let name = summary.parameter_names.get(index);
            self.reporter.is_none()
                && !matches!(self.arguments[index], Expr::Pair { .. })
                && !name.is_some_and(|name| naming::is_message_parameter(name))
        })
    }

    pub fn needs_failure_keyword(self) -> bool {
        self.is_inferred
            && self
                .reporter
                .is_some_and(|(reporter, _)| reporter.needs_failure_keyword)
    }
}
