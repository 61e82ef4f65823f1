//! The arguments that the commands that load a project share.

use std::path::PathBuf;

use clap::Args;
use faultbook::Options;

#[derive(Args)]
pub struct InputArguments {
    /// Files and directories of records and notes [default: data]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
}

#[derive(Args, Default)]
pub struct PublishArguments {
    /// The URL at which the site is published
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Publish the valid records and notes even if others have errors
    #[arg(long, conflicts_with = "strict")]
    keep_going: bool,
}

impl InputArguments {
    pub fn into_options(self, publishing: PublishArguments) -> Options {
        let PublishArguments {
            base_url,
            keep_going,
        } = publishing;
        Options {
            inputs: self.paths,
            strict: self.strict,
            base_url,
            keep_going,
            ..Options::default()
        }
    }
}
