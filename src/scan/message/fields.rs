//! Finds the class and the code among the arguments of a reporting call.

use super::call::{CallScope, MessageArgument, ReportingCall};
use crate::scan::{expr::Expr, languages::SiteKind, naming};

impl<'a> ReportingCall<'a> {
    /// Returns the class that the call constructs, or the class argument in `raise Timeout, "…"`
    /// or `warn("…", DeprecationWarning)`.
    pub fn find_class(self) -> Option<&'a str> {
        let thrown_class = match (self.kind, self.arguments) {
            (SiteKind::Throw, [class, _, ..]) if self.reporter.is_none() => {
                Some(class.get_name()).filter(|name| naming::is_capitalized(name))
            }
            _ => None,
        };
        let mut names = self.arguments.iter().map(|argument| match argument {
            Expr::Pair { value, .. } => value.get_name(),
            _ => argument.get_name(),
        });
        self.class.or(thrown_class).or_else(|| {
            names.find(|name| naming::is_error_class(name) && name.ends_with("Warning"))
        })
    }
}

impl<'a> MessageArgument<'a> {
    /// Returns the error code from an argument that is labeled as a code, is an error table entry,
    /// or precedes the message, or else the code that the reporter adds.
    pub fn find_code(&self, scope: CallScope<'a>) -> Option<&'a str> {
        let call = self.call;
        let mut arguments = call.arguments.iter().enumerate();
        let code = arguments.find_map(|(index, argument)| {
            let precedes_message = index < self.index && call.kind != SiteKind::Check;
            match argument {
                Expr::Pair { label, value } if naming::is_code_label(label) => {
                    match value.resolve_variables() {
                        Expr::Text(code) if naming::is_declared_code(code) => Some(&**code),
                        _ => None,
                    }
                }
                Expr::Pair { label, value } if label.to_lowercase().ends_with("code") => {
                    get_literal_code(value.resolve_variables())
                }
                Expr::Name(reference) => match scope.evaluator.resolve_constant(reference) {
                    Some((constant, _)) => constant.entry.as_ref()?.code.as_deref(),
                    None => Some(&*reference.name)
                        .filter(|name| precedes_message && naming::is_numbered_code(name)),
                },
                _ if precedes_message => get_literal_code(argument),
                _ => None,
            }
        });
        code.or_else(|| call.reporter?.0.code.as_deref())
    }
}

fn get_literal_code(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Text(text) if naming::is_error_code(text) => Some(text),
        _ => None,
    }
}
