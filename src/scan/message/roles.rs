//! The role of each function that reports or creates an error.

use foldhash::HashMap;

use super::template::{MessageTemplate, ParameterUse};
use crate::{
    model::SiteOutcome,
    scan::{definition::FunctionDefinition, languages::SiteKind},
};

/// How a function reports the text that it receives.
pub struct Reporter {
    pub kind: SiteKind,
    pub class: Option<String>,
    pub code: Option<String>,
    pub parameter: ParameterUse,
    /// The line that the function prints, with a placeholder for `parameter`.
    pub template: MessageTemplate,
    /// True if the argument is not a message without `template`, as for `"Unsupported " + what`.
    pub is_fragment: bool,
    /// True if the function logs only some of its arguments as errors.
    pub needs_failure_keyword: bool,
    /// What the function does with the error, if it always does.
    pub outcome: Option<SiteOutcome>,
}

/// What a function does with its arguments.
pub enum FunctionRole {
    Reporter(Box<Reporter>),
    /// The function creates an error with its own message, and its arguments are values.
    Factory,
}

#[derive(Default)]
pub struct ReporterIndex {
    /// By the address of the `FunctionDefinition`.
    roles: HashMap<usize, FunctionRole>,
}

impl ReporterIndex {
    pub fn get_role(&self, function: &FunctionDefinition) -> Option<&FunctionRole> {
        self.roles.get(&get_address(function))
    }

    pub fn get_reporter(&self, function: &FunctionDefinition) -> Option<&Reporter> {
        match self.get_role(function)? {
            FunctionRole::Reporter(reporter) => Some(reporter),
            FunctionRole::Factory => None,
        }
    }

    pub fn set_role(&mut self, function: &FunctionDefinition, role: FunctionRole) {
        self.roles.insert(get_address(function), role);
    }
}

fn get_address(function: &FunctionDefinition) -> usize {
    std::ptr::from_ref(function).addr()
}
