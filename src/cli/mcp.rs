//! The arguments of `faultbook mcp`.

use clap::Args;
use faultbook::Result;

use super::{Cli, lookup::SiteArguments};

#[derive(Args)]
#[command(after_help = "Examples:
  faultbook mcp --site https://example.com/errors/
  faultbook mcp --project --config errors/faultbook.toml")]
pub struct McpArguments {
    #[command(flatten)]
    site: SiteArguments,
    /// Instead, offer tools that draft explanations for the project
    #[cfg(feature = "scan")]
    #[arg(long, conflicts_with_all = ["site", "base_url"])]
    project: bool,
}

impl Cli {
    pub(super) fn run_mcp(&self, arguments: &McpArguments) -> Result<()> {
        #[cfg(feature = "scan")]
        if arguments.project {
            return faultbook::serve_project_mcp(faultbook::Options {
                config: self.config.clone(),
                ..faultbook::Options::default()
            });
        }
        faultbook::serve_mcp(|| self.open_site(arguments.site.clone()))
    }
}
