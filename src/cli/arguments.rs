//! Command-line arguments and their help text.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use faultbook::BundleFormat;

use super::{
    inputs::{InputArguments, PublishArguments},
    terminal::ReportFormat,
};

/// Turn error records and changelog notes into a searchable troubleshooting site
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Examples:
  faultbook init errors && cd errors    Create a project
  faultbook serve --open                Preview the site with live reload
  faultbook build                       Write the site to public/

Exit status: 0 success, 1 invalid input or no match, 2 usage or I/O error"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// The configuration file [default: faultbook.toml, if it exists]
    #[arg(long, global = true, value_name = "FILE", help_heading = "General")]
    pub config: Option<PathBuf>,

    /// Print only errors and results
    #[arg(short, long, global = true, help_heading = "General")]
    pub quiet: bool,

    /// Print the duration of each stage
    #[arg(long, global = true, help_heading = "General")]
    pub timings: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build the site
    #[command(after_help = "Examples:
  faultbook build
  faultbook build records/ CHANGELOG.md --out site --base-url https://example.com/errors/
  faultbook build --locked --strict")]
    Build {
        #[command(flatten)]
        inputs: InputArguments,
        #[command(flatten)]
        publishing: PublishArguments,
        /// The output directory [default: public]
        #[arg(short, long, value_name = "DIR")]
        out: Option<PathBuf>,
        /// Fail if faultbook.lock would change
        #[arg(long)]
        locked: bool,
    },

    /// Validate the inputs and the theme without writing any file
    #[command(after_help = "Examples:
  faultbook check --strict
  faultbook check new-record.json --format json")]
    Check {
        #[command(flatten)]
        inputs: InputArguments,
        /// The output format. Text abbreviates frequent codes; JSON lists every diagnostic
        #[arg(long, value_enum, default_value_t)]
        format: ReportFormat,
    },

    /// Preview the site, reloading the browser when a file changes
    #[cfg(feature = "serve")]
    Serve(super::serve::ServeArguments),

    /// Write an offline copy: a zip archive or a single HTML file
    #[command(after_help = "Examples:
  faultbook bundle --out docs.zip
  faultbook bundle --out queue.html --repo acme/queue --tag storage")]
    Bundle {
        #[command(flatten)]
        inputs: InputArguments,
        #[command(flatten)]
        publishing: PublishArguments,
        /// The output file, ending in .zip or .html
        #[arg(short, long, value_name = "FILE", value_parser = parse_bundle_path)]
        out: (PathBuf, BundleFormat),
        /// Include only this repository; may be repeated
        #[arg(long, value_name = "OWNER/NAME")]
        repo: Vec<String>,
        /// Include only pages with this tag; may be repeated
        #[arg(long)]
        tag: Vec<String>,
    },

    /// Match a message, log or stack trace against a built site
    Lookup(super::lookup::LookupArguments),

    /// Serve a built site or the project to coding agents over MCP, on standard input and output
    #[cfg(feature = "mcp")]
    Mcp(super::mcp::McpArguments),

    /// Generate a record for every error message in a source tree
    #[cfg(feature = "scan")]
    Scan(super::scan::ScanArguments),

    /// Link the issues in a tracker's export to the errors that they quote
    ImportIssues(super::issues::ImportArguments),

    /// List the errors whose explanation is missing or stale, most reported first
    Todo(super::issues::TodoArguments),

    /// Print the source, callers, tests, manual sections and reports of an error
    #[cfg(feature = "scan")]
    Context(super::drafts::ContextArguments),

    /// Have a command draft explanations, and verify the names that they cite
    #[cfg(feature = "scan")]
    Draft(super::drafts::DraftArguments),

    /// Record that an explanation still holds after its code has changed
    #[cfg(feature = "scan")]
    Confirm(super::drafts::ConfirmArguments),

    /// Create a Markdown file that explains an error
    #[command(after_help = "Examples:
  faultbook new API-06
  faultbook new 'lease on partition 7 expired'")]
    New {
        /// The error's id, code or message. A message that matches no record creates a new record
        name: String,
    },

    /// Create a project with a configuration file and examples
    #[command(after_help = "Example:\n  faultbook init errors")]
    Init {
        /// The project directory
        #[arg(default_value = ".")]
        dir: PathBuf,
    },

    /// Manage themes
    #[command(subcommand)]
    Theme(ThemeCommand),

    /// Print the JSON Schema of record files, for editors
    #[command(after_help = "Example:\n  faultbook schema > record.schema.json")]
    Schema,

    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  faultbook completions bash > ~/.local/share/bash-completion/completions/faultbook"
    )]
    Completions {
        /// The shell to generate the script for
        shell: clap_complete::Shell,
    },

    /// Write a man page for each command into a directory
    #[command(after_help = "Example:\n  faultbook man ~/.local/share/man/man1")]
    Man {
        /// The destination directory
        dir: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum ThemeCommand {
    /// Copy the built-in templates and styles into a directory
    #[command(after_help = "Example:\n  faultbook theme export theme")]
    Export {
        /// The destination directory
        #[arg(default_value = "theme")]
        dir: PathBuf,
    },
}

fn parse_bundle_path(name: &str) -> Result<(PathBuf, BundleFormat), &'static str> {
    Ok((
        name.into(),
        BundleFormat::from_path(name.as_ref())
            .ok_or("expected a file name that ends in .zip or .html")?,
    ))
}
