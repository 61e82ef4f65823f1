//! Terminal output. Results go to standard output, and all other messages to standard error.

use std::{
    collections::BTreeMap,
    fmt::Write as _,
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anstyle::{AnsiColor, Style};
use faultbook::{Diagnostic, Error, Level, Report};
use indicatif::HumanCount;

/// If a code occurs more often than this, only its first [`ABBREVIATED_COUNT`] diagnostics print.
const MAX_UNABBREVIATED_COUNT: usize = 20;
const ABBREVIATED_COUNT: usize = 5;
/// This code is never abbreviated, because only the build that retires a page reports it.
const RETIRED_PAGE_CODE: &str = "FB408";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy)]
pub struct Terminal {
    pub quiet: bool,
}

impl Terminal {
    /// Prints `line` to standard error unless `quiet` is set.
    pub fn print_status(self, line: &str) {
        if !self.quiet {
            write_stderr(&format!("{line}\n"));
        }
    }

    /// Prints `diagnostics`. With `quiet`, prints only the errors.
    pub fn print_diagnostics(self, diagnostics: &[Diagnostic]) {
        let min_severity = if self.quiet {
            Level::Error
        } else {
            Level::Note
        };
        print_diagnostics(diagnostics, min_severity);
    }

    /// Prints the diagnostics of `report`, and a summary line that starts with `verb`.
    pub fn print_report(self, verb: &str, report: &Report, duration: Option<Duration>) {
        self.print_diagnostics(&report.diagnostics);
        let mut line = format!("{} {report}", apply_style(verb, AnsiColor::Green));
        if let Some(duration) = duration {
            _ = write!(line, " in {:.2} s", duration.as_secs_f64());
        }
        if let Some(warnings) = format_severity_count(&report.diagnostics, Level::Warning) {
            _ = write!(line, "; {warnings}");
        }
        if let Some(errors) = format_severity_count(&report.diagnostics, Level::Error) {
            _ = write!(line, "; skipped the inputs with {errors}");
        }
        self.print_status(&line);
    }

    /// Prints `warnings` and a summary line, for a command that does not produce a [`Report`].
    pub fn print_summary(self, verb: &str, summary: &str, warnings: &[Diagnostic]) {
        if !self.quiet {
            print_diagnostics(warnings, Level::Note);
        }
        let mut line = format!("{} {summary}", apply_style(verb, AnsiColor::Green));
        if let Some(count) = format_severity_count(warnings, Level::Warning) {
            _ = write!(line, "; {count}");
        }
        self.print_status(&line);
    }

    /// Prints the diagnostics of `error` and their counts. With `quiet`, prints only those
    /// of the highest severity.
    pub fn print_failure(self, error: &Error) {
        let max_severity = error
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostic.severity)
            .max();
        let min_severity = max_severity.filter(|_| self.quiet).unwrap_or(Level::Note);
        print_diagnostics(&error.diagnostics, min_severity);
        let counts: Vec<String> = [Level::Error, Level::Warning]
            .into_iter()
            .filter_map(|severity| format_severity_count(&error.diagnostics, severity))
            .collect();
        let cause = if max_severity == Some(Level::Error) {
            ""
        } else {
            ", because of --strict"
        };
        let verb = apply_style("Failed", AnsiColor::Red);
        self.print_status(&format!("{verb} with {}{cause}", counts.join(" and ")));
    }
}

pub fn print_timings(stage_durations: &[(&str, Duration)]) {
    for (name, duration) in stage_durations {
        write_stderr(&format!(
            "{name:>8} {:>9.1} ms\n",
            duration.as_secs_f64() * 1000.0
        ));
    }
}

/// Writes `output` to standard output. A broken pipe, as in `faultbook schema | head`, is not an
/// error.
pub fn print_output(output: impl AsRef<[u8]>) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(output.as_ref())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            write_stderr(&format!(
                "error: cannot write to standard output: {error}\n"
            ));
            super::EXIT_USAGE_OR_IO.into()
        }
        _ => ExitCode::SUCCESS,
    }
}

pub fn print_json(value: &impl serde::Serialize) -> ExitCode {
    print_output(
        serde_json::to_string_pretty(value).expect("`value` should serialise to JSON") + "\n",
    )
}

/// anstream strips the colours unless standard error is a terminal and `NO_COLOR` is unset.
fn write_stderr(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// Prints the `diagnostics` whose severity is at least `min_severity`, abbreviating frequent codes.
fn print_diagnostics(diagnostics: &[Diagnostic], min_severity: Level) {
    let diagnostics = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity >= min_severity);
    let mut abbreviated_totals: BTreeMap<&str, usize> = BTreeMap::new();
    for diagnostic in diagnostics.clone() {
        *abbreviated_totals.entry(diagnostic.code).or_default() += 1;
    }
    abbreviated_totals
        .retain(|&code, total| *total > MAX_UNABBREVIATED_COUNT && code != RETIRED_PAGE_CODE);

    let mut running_counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut text = String::new();
    for diagnostic in diagnostics {
        let count = running_counts.entry(diagnostic.code).or_default();
        *count += 1;
        if *count <= ABBREVIATED_COUNT || !abbreviated_totals.contains_key(diagnostic.code) {
            _ = writeln!(text, "{}\n", format_diagnostic(diagnostic));
        }
    }
    for (code, total) in abbreviated_totals {
        let omitted_count = HumanCount((total - ABBREVIATED_COUNT) as u64);
        _ = writeln!(text, "… and {omitted_count} more of {code}");
    }
    write_stderr(&text);
}

/// Formats `diagnostic` with its label, such as `error[FB204]`, in the colour of its severity.
fn format_diagnostic(diagnostic: &Diagnostic) -> String {
    let colour = match diagnostic.severity {
        Level::Error => AnsiColor::Red,
        Level::Warning => AnsiColor::Yellow,
        Level::Note => AnsiColor::Cyan,
    };
    let plain_text = diagnostic.to_string();
    let (label, details) = plain_text.split_once(':').unwrap_or_default();
    format!("{}:{details}", apply_style(label, colour))
}

/// Returns a text such as "2 warnings", or `None` if no diagnostic has `severity`.
fn format_severity_count(diagnostics: &[Diagnostic], severity: Level) -> Option<String> {
    match diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == severity)
        .count()
    {
        0 => None,
        1 => Some(format!("1 {severity}")),
        count => Some(format!("{} {severity}s", HumanCount(count as u64))),
    }
}

fn apply_style(text: &str, colour: AnsiColor) -> String {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    format!("{style}{text}{style:#}")
}
