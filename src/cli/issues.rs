//! The arguments and the output of `faultbook import-issues` and `faultbook todo`.

use std::{num::NonZeroUsize, path::PathBuf, process::ExitCode};

use clap::{Args, ValueEnum};
use faultbook::{IssueFailure, Options, Progress, Project, Result, TodoRule};
use indicatif::HumanCount;

use super::{
    Cli,
    stages::StageTracker,
    terminal::{self, ReportFormat, print_json, print_output},
};

const DEFAULT_ROW_COUNT: usize = 20;

#[derive(Args)]
#[command(after_help = "Examples:
  gh api --paginate 'repos/{owner}/{repo}/issues?state=all' | faultbook import-issues -
  faultbook import-issues jira-export/ --unknown")]
pub struct ImportArguments {
    /// JSON exports of GitHub, GitLab or Jira: files, directories, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Also list the reported failures that have no page
    #[arg(long)]
    unknown: bool,
    #[command(flatten)]
    list: ListArguments,
}

#[derive(Args)]
#[command(after_help = "Examples:
  faultbook todo --limit 50
  faultbook todo --check --min-coverage 80
  faultbook todo --unknown issues.json")]
pub struct TodoArguments {
    /// Instead, list the failures in these exports that have no page
    #[arg(long, value_name = "PATH", num_args = 1..)]
    unknown: Vec<PathBuf>,
    /// Fail on these kinds of errors [default: all]
    #[arg(long, value_name = "KIND", value_enum, num_args = 0.., value_delimiter = ',')]
    #[arg(conflicts_with = "unknown")]
    check: Option<Vec<CheckKind>>,
    /// Fail if less than this percentage of the reports concerns an explained error
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    #[arg(conflicts_with = "unknown")]
    min_coverage: Option<u8>,
    #[command(flatten)]
    list: ListArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CheckKind {
    /// Errors that are in no release and have no explanation
    Unreleased,
    /// Explanations whose code has changed
    Stale,
}

impl TodoArguments {
    fn list_rules(&self) -> Vec<TodoRule> {
        let kinds = [
            (CheckKind::Unreleased, TodoRule::NoUnexplainedNewErrors),
            (CheckKind::Stale, TodoRule::NoStaleExplanations),
        ];
        let selected = kinds.into_iter().filter(|(kind, _)| {
            let check = self.check.as_ref();
            check.is_some_and(|kinds| kinds.is_empty() || kinds.contains(kind))
        });
        let rules = selected.map(|(_, rule)| rule);
        rules
            .chain(self.min_coverage.map(TodoRule::MinCoverage))
            .collect()
    }
}

#[derive(Args)]
struct ListArguments {
    /// The maximum number of rows [default: 20 for text, and no limit for JSON]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// The format of the list
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

impl ListArguments {
    fn get_limit(&self) -> usize {
        match (self.limit, self.format) {
            (Some(limit), _) => limit.get(),
            (None, ReportFormat::Text) => DEFAULT_ROW_COUNT,
            (None, ReportFormat::Json) => usize::MAX,
        }
    }
}

impl Cli {
    pub(super) fn run_import(&self, arguments: &ImportArguments) -> Result<ExitCode> {
        let summary = self.run_project_task(|project, progress| {
            project.import_issues(&arguments.paths, arguments.unknown, progress)
        })?;
        self.terminal
            .print_summary("Imported", &summary.to_string(), &[]);
        Ok(match arguments.unknown {
            true => self.print_issue_failures(&summary.unknown_failures, &arguments.list),
            false => ExitCode::SUCCESS,
        })
    }

    pub(super) fn run_todo(&self, arguments: &TodoArguments) -> Result<ExitCode> {
        if !arguments.unknown.is_empty() {
            let failures = self.run_project_task(|project, progress| {
                project.find_unknown_failures(&arguments.unknown, progress)
            })?;
            return Ok(self.print_issue_failures(&failures, &arguments.list));
        }
        let list = self.run_project_task(Project::list_todo_items)?;
        let limit = arguments.list.get_limit();
        let rules = arguments.list_rules();
        let status = match arguments.list.format {
            ReportFormat::Json => print_json(&Vec::from_iter(list.items.iter().take(limit))),
            ReportFormat::Text if !rules.is_empty() => ExitCode::SUCCESS,
            ReportFormat::Text => {
                let (table, stale_files) = (list.format_table(limit), list.format_stale_files());
                print_output(table + &stale_files + &list.format_conclusion(limit) + "\n")
            }
        };
        list.check_rules(&rules)?;
        self.terminal
            .print_diagnostics(list.source_warning.as_slice());
        if !rules.is_empty() {
            self.terminal.print_summary("Passed", "every check", &[]);
        }
        Ok(status)
    }

    /// Runs `task` on the configured project, with a progress bar.
    pub(super) fn run_project_task<T>(
        &self,
        task: impl FnOnce(&Project, &dyn Progress) -> Result<T>,
    ) -> Result<T> {
        let project = self.open_project(Options::default())?;
        let stages = StageTracker::new(!self.terminal.quiet);
        let result = task(&project, &stages);
        let durations = stages.into_durations();
        if self.timings {
            terminal::print_timings(&durations);
        }
        result
    }

    fn print_issue_failures(&self, failures: &[IssueFailure], list: &ListArguments) -> ExitCode {
        let listed = &failures[..failures.len().min(list.get_limit())];
        let status = match list.format {
            ReportFormat::Json => print_json(&listed),
            ReportFormat::Text => {
                print_output(String::from_iter(listed.iter().map(format_failure)))
            }
        };
        self.terminal.print_status(&match failures.len() {
            0 => "No undocumented failures found.".to_owned(),
            count => format!(
                "Listed {} of {} undocumented failures, by number of issues. `faultbook new \
                 'MESSAGE'` creates a page for one.",
                HumanCount(listed.len() as u64),
                HumanCount(count as u64),
            ),
        });
        status
    }
}

fn format_failure(failure: &IssueFailure) -> String {
    let IssueFailure {
        message, key, line, ..
    } = failure;
    let count = HumanCount(failure.report_count as u64).to_string();
    format!("{count:>7}  {message}\n{:>7}  {key}: {line}\n", "")
}
