//! The `serve` command.

use std::{net::IpAddr, process::ExitCode};

use clap::Args;
use faultbook::Result;

use super::{
    Cli,
    inputs::{InputArguments, PublishArguments},
    terminal::print_output,
};

#[derive(Args)]
#[command(after_help = "Examples:
  faultbook serve --open
  faultbook serve records/ --port 0")]
pub struct ServeArguments {
    #[command(flatten)]
    inputs: InputArguments,
    #[command(flatten)]
    publishing: PublishArguments,
    /// The TCP port; 0 selects a free port
    #[arg(short, long, default_value_t = 4040)]
    port: u16,
    /// The IP address to listen on. A non-loopback address is reachable from other machines
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
}

impl Cli {
    pub(super) fn run_server(&self, arguments: ServeArguments) -> Result<ExitCode> {
        let project = self.open_project(arguments.inputs.into_options(arguments.publishing))?;
        let server = project.serve((arguments.bind, arguments.port).into())?;
        let url = format!("http://{}/", server.address());
        print_output(format!("Serving at {url}\n"));
        if arguments.open
            && let Err(error) = open::that_detached(&url)
        {
            self.terminal
                .print_status(&format!("Cannot open {url} in a browser: {error}"));
        }
        let terminal = self.terminal;
        server.run(move |result| match result {
            Ok(report) => terminal.print_report("Loaded", &report, None),
            Err(error) => terminal.print_failure(&error),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
