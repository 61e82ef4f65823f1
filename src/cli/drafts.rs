//! The arguments and the output of `faultbook context`, `draft` and `confirm`.

use std::{
    num::{NonZeroU64, NonZeroUsize},
    path::PathBuf,
    process::ExitCode,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use clap::{Args, ValueEnum, builder::TypedValueParser, error::ErrorKind};
use faultbook::{
    ContextFormat, DEFAULT_CONTEXT_BYTES, DraftOptions, DraftOutcome, DraftRun, DraftSelection,
    ModelCommand, Options, Result,
};

use super::{Cli, EXIT_INVALID_INPUT, terminal::print_output};

const DEFAULT_TOP_COUNT: usize = 10;

#[derive(Args)]
#[command(after_help = "Examples:
  faultbook context API-06
  faultbook context API-06 --format json --max-bytes 8000")]
pub struct ContextArguments {
    /// The id or the code of the error
    id: String,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: ContextFormatName,
    #[command(flatten)]
    budget: BudgetArguments,
}

#[derive(Args)]
#[command(after_help = "Examples:
  faultbook draft --top 20 --command llm
  faultbook draft API-06 --command 'ollama run llama3.2' --generated-by llama3.2
  faultbook draft API-06 --dry-run")]
pub struct DraftArguments {
    /// The ids or codes of the errors
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Draft the N most reported unexplained errors [default: 10, unless an ID is given]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// The command that reads a prompt and prints an explanation. It is run without a shell
    #[arg(long, value_name = "CMD", required_unless_present = "dry_run")]
    #[arg(value_parser = ModelCommandParser)]
    command: Option<ModelCommand>,
    /// The name of the model, which pages display [default: the name of the program]
    #[arg(long, value_name = "NAME")]
    generated_by: Option<String>,
    /// The maximum number of concurrent commands
    #[arg(short, long, value_name = "N", default_value = "4")]
    jobs: NonZeroUsize,
    /// The time limit of each run of the command
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    timeout: NonZeroU64,
    /// A template that replaces the built-in prompt
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetArguments,
    /// Print the prompts, and run no command
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
#[command(after_help = "Example:\n  faultbook confirm API-06")]
pub struct ConfirmArguments {
    /// The ids or codes of the errors
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
}

#[derive(Args)]
struct BudgetArguments {
    /// The size budget of a context. The least relevant items are omitted first
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CONTEXT_BYTES)]
    max_bytes: usize,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum ContextFormatName {
    #[default]
    Markdown,
    Json,
}

/// Unlike the default parser, this does not quote an invalid value, which can contain a credential.
#[derive(Clone)]
struct ModelCommandParser;

impl TypedValueParser for ModelCommandParser {
    type Value = ModelCommand;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> std::result::Result<ModelCommand, clap::Error> {
        let text = value.to_str().ok_or("it is not valid UTF-8");
        text.and_then(str::parse).map_err(|reason| {
            let message = format!("invalid value for --command: {reason}\n");
            clap::Error::raw(ErrorKind::ValueValidation, message)
        })
    }
}

impl Cli {
    pub(super) fn run_context(&self, arguments: &ContextArguments) -> Result<ExitCode> {
        let format = match arguments.format {
            ContextFormatName::Markdown => ContextFormat::Markdown,
            ContextFormatName::Json => ContextFormat::Json,
        };
        let report = self.run_project_task(|project, progress| {
            project.read_context(&arguments.id, format, arguments.budget.max_bytes, progress)
        })?;
        self.terminal.print_diagnostics(&report.warnings);
        Ok(print_output(report.text))
    }

    pub(super) fn run_draft(&self, arguments: DraftArguments) -> Result<ExitCode> {
        let default_count = usize::from(arguments.ids.is_empty()) * DEFAULT_TOP_COUNT;
        let selection = DraftSelection {
            names: arguments.ids,
            top_count: arguments.top.map_or(default_count, NonZeroUsize::get),
            prompt: arguments.prompt,
            max_context_bytes: arguments.budget.max_bytes,
        };
        let project = self.open_project(Options::default())?;
        let run = project.prepare_drafts(&selection, &())?;
        self.terminal.print_diagnostics(&run.warnings);
        for (id, path) in &run.skipped {
            let line = format!("Skipped {id}: {} explains it", path.display());
            self.terminal.print_status(&line);
        }
        let Some(command) = arguments.command.filter(|_| !arguments.dry_run) else {
            return Ok(print_output(run.render_prompts()?.join("\n")));
        };
        let options = DraftOptions {
            command,
            generated_by: arguments.generated_by,
            job_count: arguments.jobs,
            timeout: Duration::from_secs(arguments.timeout.get()),
        };
        self.run_draft_jobs(&run, &options)
    }

    /// Prints one line for each error as soon as it is finished.
    fn run_draft_jobs(&self, run: &DraftRun<'_>, options: &DraftOptions) -> Result<ExitCode> {
        let (terminal, total_count) = (self.terminal, run.count_pending());
        if total_count == 0 {
            terminal.print_status("There is no error to draft.");
            return Ok(ExitCode::SUCCESS);
        }
        terminal.print_status(&format!("[0/{total_count}] Running the command"));
        let (finished_count, saved_count) = (AtomicUsize::new(0), AtomicUsize::new(0));
        run.run_command(options, |id, outcome| {
            let result = match outcome {
                DraftOutcome::Saved(path) => {
                    saved_count.fetch_add(1, Ordering::Relaxed);
                    format!("Created {}", path.display())
                }
                DraftOutcome::Failed(diagnostics) => {
                    terminal.print_diagnostics(&diagnostics);
                    format!("Failed to draft {id}")
                }
            };
            let number = finished_count.fetch_add(1, Ordering::Relaxed) + 1;
            terminal.print_status(&format!("[{number}/{total_count}] {result}"));
        })?;
        let saved_count = saved_count.into_inner();
        terminal.print_summary("Drafted", &format!("{saved_count} of {total_count}"), &[]);
        if saved_count > 0 {
            terminal.print_status(
                "Review the drafts with `faultbook serve`. To publish one, delete its `draft` \
                 line.",
            );
        }
        Ok(match saved_count == total_count {
            true => ExitCode::SUCCESS,
            false => EXIT_INVALID_INPUT.into(),
        })
    }

    pub(super) fn run_confirm(&self, arguments: &ConfirmArguments) -> Result<ExitCode> {
        let paths = self.run_project_task(|project, progress| {
            project.confirm_explanations(&arguments.ids, progress)
        })?;
        for path in paths {
            let path = path.display().to_string();
            self.terminal.print_summary("Confirmed", &path, &[]);
        }
        Ok(ExitCode::SUCCESS)
    }
}
