//! `faultbook todo --check`: the rules that fail a CI job.

use super::{TodoList, TodoStatus};
use crate::diagnostic::{Diagnostic, Error, Level, Problem, Result};

/// A requirement on a [`TodoList`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TodoRule {
    /// Every error that is in no release has a published explanation.
    NoUnexplainedNewErrors,
    /// No explanation is stale.
    NoStaleExplanations,
    /// At least this percentage of the reports concerns an explained error.
    MinCoverage(u8),
}

impl TodoList {
    /// Fails with one diagnostic for each violation of `rules`.
    pub fn check_rules(&self, rules: &[TodoRule]) -> Result<()> {
        let mut diagnostics = Vec::new();
        for &rule in rules {
            match rule {
                TodoRule::NoUnexplainedNewErrors => self.check_new_errors(&mut diagnostics),
                TodoRule::NoStaleExplanations => self.check_staleness(&mut diagnostics),
                TodoRule::MinCoverage(minimum) => diagnostics.extend(self.check_coverage(minimum)),
            }
        }
        match diagnostics.is_empty() {
            true => Ok(()),
            false => Err(Error { diagnostics }),
        }
    }

    fn check_new_errors(&self, diagnostics: &mut Vec<Diagnostic>) {
        for item in &self.items {
            if item.is_new && item.status != TodoStatus::Stale {
                let (id, message) = (item.id.clone(), item.title.clone());
                diagnostics.push(Problem::UnexplainedNewError { id, message }.into());
            }
        }
    }

    fn check_staleness(&self, diagnostics: &mut Vec<Diagnostic>) {
        // Without the source, the rule must not pass.
        if let Some(mut diagnostic) = self.source_warning.clone() {
            diagnostic.severity = Level::Error;
            diagnostics.push(diagnostic);
        }
        for item in &self.items {
            if let Some(stale) = &item.stale_file {
                let (id, changes) = (item.id.clone(), stale.changes.join("; "));
                let problem = Problem::StaleExplanation { id, changes };
                diagnostics.push(problem.report_in_file(&stale.file));
            }
        }
    }

    fn check_coverage(&self, minimum: u8) -> Option<Diagnostic> {
        let is_below = 100 * self.explained_issue_count < usize::from(minimum) * self.issue_count;
        let share = self.format_share(self.explained_issue_count);
        is_below.then(|| Problem::LowCoverage { share, minimum }.into())
    }
}
