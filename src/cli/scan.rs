//! The arguments of `faultbook scan`, and its terminal output.

use std::{path::PathBuf, process::ExitCode, time::Duration};

use clap::{Args, ValueEnum};
use faultbook::{
    ChangeKind, Differences, MessageChange, Options, Result, ScanFormat, ScanOptions, ScanReport,
};
use indicatif::HumanCount;

use super::{Cli, stages::StageTracker, terminal};

/// The maximum number of messages printed for each kind of change.
const MAX_LISTED_MESSAGES: usize = 10;
/// The maximum number of characters printed for each message.
const MAX_MESSAGE_LENGTH: usize = 100;
const CHANGE_LABELS: [(ChangeKind, &str); 3] = [
    (ChangeKind::Added, "added"),
    (ChangeKind::Reworded, "reworded"),
    (ChangeKind::Removed, "removed"),
];
const TRACKER_HINT: &str = "The pages will not link to the source or to an issue tracker, because \
    the tree has no git remote. Pass --repo URL, or set the URL templates under [tracker].";

#[derive(Args)]
#[command(after_help = "Examples:
  faultbook scan .. --context --tags 'v*'
  faultbook scan ../server --out data/server.jsonl --version 2.4.0
  faultbook scan .. --check --format markdown")]
pub struct ScanArguments {
    /// The root directory of the source tree [default: `scan.source`, or else .]
    #[arg(value_name = "DIR")]
    tree: Option<PathBuf>,
    /// The output file [default: data/scanned.jsonl]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The name or URL of the repository [default: from the configuration or the git remote]
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Option<String>,
    /// Read the releases whose git tags match PATTERN, such as 'v*'; can be repeated
    #[arg(long, value_name = "PATTERN")]
    tags: Option<Vec<String>>,
    /// Record the source tree as this release, for a project without git tags
    #[arg(long)]
    version: Option<String>,
    /// Record the conditions, comments, hints and settings of each message; the site publishes them
    #[arg(long, value_name = "BOOL", num_args = 0..=1)]
    #[arg(
        require_equals = true,
        default_missing_value = "true",
        hide_possible_values = true
    )]
    context: Option<bool>,
    /// Copy the source lines around each message into its record; the site publishes them
    #[arg(long, value_name = "BOOL", num_args = 0..=1)]
    #[arg(
        require_equals = true,
        default_missing_value = "true",
        hide_possible_values = true
    )]
    excerpts: Option<bool>,
    /// Write nothing, and fail if a message or its history would change
    #[arg(long, value_name = "BOOL", num_args = 0..=1)]
    #[arg(
        require_equals = true,
        default_missing_value = "true",
        hide_possible_values = true
    )]
    check: Option<bool>,
    /// Continue even if the output file appears to belong to a different source tree
    #[arg(long, value_name = "BOOL", num_args = 0..=1)]
    #[arg(
        require_equals = true,
        default_missing_value = "true",
        hide_possible_values = true
    )]
    force: Option<bool>,
    /// Print the added, reworded and removed messages in this format [default: text]
    #[arg(long, value_enum)]
    format: Option<ChangeFormat>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ChangeFormat {
    /// A short list on standard error
    Text,
    /// A complete list on standard output, for a pull request comment or a job summary
    Markdown,
    /// GitHub Actions annotations on standard output
    Github,
}

impl From<ChangeFormat> for ScanFormat {
    fn from(format: ChangeFormat) -> Self {
        match format {
            ChangeFormat::Text => Self::Text,
            ChangeFormat::Markdown => Self::Markdown,
            ChangeFormat::Github => Self::Github,
        }
    }
}

impl Cli {
    pub(super) fn run_scan(&self, arguments: ScanArguments) -> Result<ExitCode> {
        let options = ScanOptions {
            tree: arguments.tree,
            out: arguments.out,
            repo: arguments.repo,
            tags: arguments.tags,
            version: arguments.version,
            context: arguments.context,
            excerpts: arguments.excerpts,
            check: arguments.check,
            force: arguments.force,
            format: arguments.format.map(Into::into),
        };
        let project = self.open_project(Options::default())?;
        let stages = StageTracker::new(!self.terminal.quiet);
        let result = project.scan_source_tree(&options, &stages);
        let timings = stages.into_durations();
        let report = result?;

        let exit_code = self.print_changes(&report);
        let elapsed = timings.iter().map(|(_, duration)| *duration).sum();
        self.terminal.print_summary(
            "Scanned",
            &format_summary(&report, elapsed),
            &report.diagnostics,
        );
        if self.timings {
            terminal::print_timings(&timings);
        }
        if let Some(error) = report.outdated {
            return Err(error);
        }
        self.terminal.print_status(&format_result(&report));
        if report.needs_tracker && !report.is_check {
            self.terminal.print_status(TRACKER_HINT);
        }
        Ok(exit_code)
    }

    fn print_changes(&self, report: &ScanReport) -> ExitCode {
        let differences = &report.differences;
        match report.format {
            ScanFormat::Markdown => terminal::print_output(differences.to_markdown()),
            ScanFormat::Github => terminal::print_output(differences.to_github_annotations()),
            ScanFormat::Text if report.is_first => ExitCode::SUCCESS,
            ScanFormat::Text => {
                for (kind, label) in CHANGE_LABELS {
                    for line in format_changes(differences, kind, label) {
                        self.terminal.print_status(&line);
                    }
                }
                ExitCode::SUCCESS
            }
        }
    }
}

/// Returns a sentence that states which source text the output file contains.
fn format_result(report: &ScanReport) -> String {
    let out = report.out.display();
    let contents = match (report.has_context, report.has_excerpts) {
        _ if report.is_check => return format!("{out} is up to date."),
        (true, true) => "source context and excerpts",
        (true, false) => "source context",
        (false, true) => "source excerpts",
        (false, false) => {
            return format!(
                "The records are in {out}. No source code was copied; pass --context to record \
                 when each error is raised, or --excerpts to include the lines around it."
            );
        }
    };
    format!("The records are in {out}, with {contents} that the site will publish.")
}

fn format_summary(report: &ScanReport, elapsed: Duration) -> String {
    let differences = &report.differences;
    let change_counts = CHANGE_LABELS.map(|(kind, label)| {
        let count = differences.iter_changes(kind).count();
        format!("{} {label}", HumanCount(count as u64))
    });
    let releases = match (report.release_count, report.read_tag_count) {
        (0, _) => String::new(),
        (count, 0) => format!("; history of {}", format_count(count, "release")),
        (count, read_count) => format!(
            "; history of {}, {} read",
            format_count(count, "release"),
            format_count(read_count, "tag")
        ),
    };
    format!(
        "{} of {} in {:.2} s: {}; {}, {} moved or updated{releases}",
        format_count(report.file_count, "file"),
        report.repo,
        elapsed.as_secs_f64(),
        format_count(report.message_count, "message"),
        change_counts.join(", "),
        HumanCount((differences.moved_count + differences.revised_count) as u64),
    )
}

/// Returns one line for each of the first changes of `kind`, and one with the number of the others.
fn format_changes(differences: &Differences, kind: ChangeKind, label: &str) -> Vec<String> {
    let omitted_count = differences
        .iter_changes(kind)
        .skip(MAX_LISTED_MESSAGES)
        .count();
    let last_line =
        (omitted_count > 0).then(|| format!("… and {} more", HumanCount(omitted_count as u64)));
    differences
        .iter_changes(kind)
        .take(MAX_LISTED_MESSAGES)
        .map(format_change)
        .chain(last_line)
        .map(|item| format!("{label:>8} {item}"))
        .collect()
}

fn format_change(change: &MessageChange) -> String {
    let message = format_message(&change.message);
    match &change.previous_message {
        Some(previous) => format!("{}\n{:>8} {message}", format_message(previous), "to"),
        None => message,
    }
}

/// Truncates `message`, and replaces its control characters with spaces.
fn format_message(message: &str) -> String {
    let characters = message
        .chars()
        .map(|c| if c.is_control() { ' ' } else { c });
    characters
        .take(MAX_MESSAGE_LENGTH)
        .chain(message.chars().nth(MAX_MESSAGE_LENGTH).map(|_| '…'))
        .collect()
}

fn format_count(count: usize, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{} {noun}{suffix}", HumanCount(count as u64))
}
