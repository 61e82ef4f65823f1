//! Maps command-line arguments to library calls, and their results to output and an exit status.

mod arguments;
#[cfg(feature = "scan")]
mod drafts;
mod inputs;
mod issues;
mod lookup;
#[cfg(feature = "mcp")]
mod mcp;
#[cfg(feature = "scan")]
mod scan;
#[cfg(feature = "serve")]
mod serve;
mod stages;
mod terminal;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::CommandFactory;
use faultbook::{
    Diagnostic, Error, Level, LockMode, Options, Progress, Project, Report, Result, Selection,
};

pub use self::arguments::Arguments;
use self::{
    arguments::{Command, ThemeCommand},
    inputs::PublishArguments,
    stages::StageTracker,
    terminal::{ReportFormat, Terminal, print_output},
};

const EXIT_INVALID_INPUT: u8 = 1;
const EXIT_USAGE_OR_IO: u8 = 2;

pub fn run_command(arguments: Arguments) -> ExitCode {
    let Arguments {
        command,
        config,
        quiet,
        timings,
    } = arguments;
    let cli = Cli {
        config,
        terminal: Terminal { quiet },
        timings,
    };
    cli.dispatch_command(command).unwrap_or_else(|error| {
        cli.terminal.print_failure(&error);
        get_exit_code(&error)
    })
}

/// The global options, which apply to every command.
struct Cli {
    config: Option<PathBuf>,
    terminal: Terminal,
    timings: bool,
}

impl Cli {
    fn dispatch_command(&self, command: Command) -> Result<ExitCode> {
        match command {
            Command::Build {
                inputs,
                publishing,
                out,
                locked,
            } => {
                let project = self.open_project(Options {
                    out,
                    ..inputs.into_options(publishing)
                })?;
                let lock_mode = if locked {
                    LockMode::Frozen
                } else {
                    LockMode::Update
                };
                self.run_with_progress("Built", |progress| project.build(lock_mode, progress))
            }
            Command::Check { inputs, format } => {
                self.run_check(inputs.into_options(PublishArguments::default()), format)
            }
            #[cfg(feature = "serve")]
            Command::Serve(arguments) => self.run_server(arguments),
            Command::Bundle {
                inputs,
                publishing,
                out: (path, format),
                repo,
                tag,
            } => {
                let project = self.open_project(inputs.into_options(publishing))?;
                let selection = Selection {
                    repos: repo,
                    tags: tag,
                };
                self.run_with_progress("Bundled", |progress| {
                    project.bundle(&path, format, &selection, progress)
                })
            }
            #[cfg(feature = "scan")]
            Command::Scan(arguments) => self.run_scan(arguments),
            Command::ImportIssues(arguments) => self.run_import(&arguments),
            Command::Todo(arguments) => self.run_todo(&arguments),
            #[cfg(feature = "scan")]
            Command::Context(arguments) => self.run_context(&arguments),
            #[cfg(feature = "scan")]
            Command::Draft(arguments) => self.run_draft(arguments),
            #[cfg(feature = "scan")]
            Command::Confirm(arguments) => self.run_confirm(&arguments),
            Command::Lookup(arguments) => self.run_lookup(arguments),
            #[cfg(feature = "mcp")]
            Command::Mcp(arguments) => self.run_mcp(&arguments).map(|()| ExitCode::SUCCESS),
            Command::New { name } => self.create_page(&name),
            Command::Init { dir } => self.create_project(&dir),
            Command::Theme(ThemeCommand::Export { dir }) => self.export_theme(&dir),
            Command::Schema => Ok(print_output(faultbook::generate_record_schema())),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "faultbook", &mut script);
                Ok(print_output(script))
            }
            Command::Man { dir } => Ok(self.write_man_pages(&dir)),
        }
    }

    fn open_project(&self, options: Options) -> Result<Project> {
        Project::open(Options {
            config: self.config.clone(),
            ..options
        })
    }

    /// Runs `task` with a progress bar, and prints its report in a line that starts with `verb`.
    fn run_with_progress(
        &self,
        verb: &str,
        task: impl FnOnce(&dyn Progress) -> Result<Report> + Send,
    ) -> Result<ExitCode> {
        let stages = StageTracker::new(!self.terminal.quiet);
        // Running on a rayon worker avoids a thread switch before and after each parallel step.
        let result = rayon::scope(|_| task(&stages));
        let durations = stages.into_durations();
        let total_duration = durations.iter().map(|(_, duration)| *duration).sum();
        self.terminal
            .print_report(verb, &result?, Some(total_duration));
        if self.timings {
            terminal::print_timings(&durations);
        }
        Ok(ExitCode::SUCCESS)
    }

    fn run_check(&self, options: Options, format: ReportFormat) -> Result<ExitCode> {
        let project = self.open_project(options);
        match format {
            ReportFormat::Text => {
                self.run_with_progress("Checked", |progress| project?.check(progress))
            }
            ReportFormat::Json => Ok(match project.and_then(|project| project.check(&())) {
                Ok(report) => terminal::print_json(&report.diagnostics),
                Err(error) => {
                    terminal::print_json(&error.diagnostics);
                    get_exit_code(&error)
                }
            }),
        }
    }

    fn create_page(&self, name: &str) -> Result<ExitCode> {
        let page = self.open_project(Options::default())?.create_page(name)?;
        self.terminal.print_diagnostics(page.warning.as_slice());
        let hint = format!("{page}\nEdit the file. `faultbook serve` previews the page.");
        Ok(self.print_created_files(&[page.path], &hint))
    }

    fn create_project(&self, directory: &Path) -> Result<ExitCode> {
        let report = faultbook::init_project(directory)?;
        for diagnostic in &report.diagnostics {
            self.terminal.print_status(&format!("{diagnostic}\n"));
        }
        let hint = "In that directory, run `faultbook scan` on your source tree and then \
                    `faultbook serve --open`.\n\
                    The two examples in data/ are drafts, so they are not published.";
        Ok(self.print_created_files(&report.paths, hint))
    }

    fn export_theme(&self, directory: &Path) -> Result<ExitCode> {
        let hint = format!(
            "Set `theme = {:?}` in faultbook.toml, and delete the files that you do not modify.",
            directory.display().to_string()
        );
        Ok(self.print_created_files(&faultbook::export_theme(directory)?, &hint))
    }

    fn write_man_pages(&self, directory: &Path) -> ExitCode {
        let result = fs::create_dir_all(directory)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), directory));
        if let Err(error) = result {
            eprintln!("error: cannot write to {}: {error}", directory.display());
            return EXIT_USAGE_OR_IO.into();
        }
        self.terminal
            .print_status(&format!("Wrote the man pages to {}", directory.display()));
        ExitCode::SUCCESS
    }

    fn print_created_files(&self, paths: &[PathBuf], hint: &str) -> ExitCode {
        for path in paths {
            self.terminal
                .print_status(&format!("Created {}", path.display()));
        }
        self.terminal.print_status(hint);
        ExitCode::SUCCESS
    }
}

fn get_exit_code(error: &Error) -> ExitCode {
    let mut errors = error
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == Level::Error);
    if errors.all(Diagnostic::is_input_problem) {
        EXIT_INVALID_INPUT.into()
    } else {
        EXIT_USAGE_OR_IO.into()
    }
}
