//! The arguments of a scan, and their defaults from the `[scan]` table.

use std::path::{Path, PathBuf};

use crate::settings::{ScanFormat, Settings};

const OUTPUT_FILE_NAME: &str = "scanned.jsonl";

/// The arguments of a scan. The `[scan]` table has the default for each that is `None`.
#[derive(Debug, Clone, Default)]
pub struct ScanOptions {
    /// The root directory of the source tree. The default is `scan.source`, or else `.`.
    pub tree: Option<PathBuf>,
    /// The output file. The default is `scanned.jsonl` in the first input directory.
    pub out: Option<PathBuf>,
    /// The name or URL of the repository. It overrides the configuration and the git remote.
    pub repo: Option<String>,
    /// The patterns of the git tags whose history is read, in the syntax of `git tag --list`.
    pub tags: Option<Vec<String>>,
    /// The release that the source tree is, for a project without tags.
    pub version: Option<String>,
    /// Copy the conditions, comments, hints and settings of each message into its record.
    pub context: Option<bool>,
    /// Copy the source lines around each message into its record.
    pub excerpts: Option<bool>,
    /// Write nothing, and report whether a message or its history would change.
    pub check: Option<bool>,
    /// Continue even if the output file appears to belong to a different source tree.
    pub force: Option<bool>,
    /// The format in which the changed messages are printed.
    pub format: Option<ScanFormat>,
}

/// [`ScanOptions`] with the defaults applied.
pub(super) struct ResolvedScanOptions {
    pub tree: PathBuf,
    pub out: PathBuf,
    pub repo: Option<String>,
    pub tags: Vec<String>,
    pub version: Option<String>,
    pub context: bool,
    pub excerpts: bool,
    pub check: bool,
    pub force: bool,
    pub format: ScanFormat,
}

impl ScanOptions {
    pub(super) fn apply_defaults(self, settings: &Settings) -> ResolvedScanOptions {
        let defaults = settings.scan.clone();
        let directory = settings.get_project_directory();
        let source = defaults.source.map(|path| directory.join(path));
        let out = defaults.out.map(|path| directory.join(path));
        let tags = self.tags.unwrap_or_else(|| defaults.tags.into_vec());
        let version = self.version.as_deref().or(defaults.version.as_deref());
        ResolvedScanOptions {
            tree: self.tree.or(source).unwrap_or_else(|| ".".into()),
            out: self
                .out
                .or(out)
                .unwrap_or_else(|| select_output_path(settings)),
            repo: self.repo.or(defaults.repo),
            tags: tags
                .into_iter()
                .filter(|pattern| !pattern.is_empty())
                .collect(),
            version: version
                .map(str::trim)
                .filter(|name| !name.is_empty())
                .map(str::to_owned),
            context: self.context.unwrap_or(defaults.context),
            excerpts: self.excerpts.unwrap_or(defaults.excerpts),
            check: self.check.unwrap_or(defaults.check),
            force: self.force.unwrap_or(defaults.force),
            format: self.format.unwrap_or(defaults.format),
        }
    }
}

/// Returns a path among the inputs, so that the next build reads the output.
fn select_output_path(settings: &Settings) -> PathBuf {
    let path = settings.find_generated_file_path(OUTPUT_FILE_NAME);
    path.unwrap_or_else(|| Path::new("data").join(OUTPUT_FILE_NAME))
}
