//! `faultbook init`, `faultbook theme export` and `faultbook schema`, which generate starter files.

use std::{
    fs::{self, File},
    io::Write,
    path::{Component, Path, PathBuf},
};

use crate::{
    diagnostic::{Diagnostic, Error, IoContext, Problem, Result},
    model::Record,
    settings::CONFIG_FILE,
    theme::{self, ThemeFile},
};

const IGNORE_FILE: &str = ".gitignore";
/// The repository name in the example files.
const EXAMPLE_REPO: &str = "my-project";

/// The result of [`init_project`].
#[derive(Debug, Clone)]
pub struct InitReport {
    /// The files that were created.
    pub paths: Vec<PathBuf>,
    /// A warning if git failed, or a note if the host of the git remote is unknown.
    pub diagnostics: Vec<Diagnostic>,
}

/// The values that depend on the git remote.
struct StarterValues {
    config: String,
    repo: String,
    diagnostics: Vec<Diagnostic>,
}

impl Default for StarterValues {
    fn default() -> Self {
        Self {
            config: include_str!("starter/faultbook.toml").to_owned(),
            repo: EXAMPLE_REPO.to_owned(),
            diagnostics: Vec::new(),
        }
    }
}

/// Creates a project in `directory`. Fails without writing if any of its files exists.
pub fn init_project(directory: &Path) -> Result<InitReport> {
    let StarterValues {
        mut config,
        repo,
        diagnostics,
    } = read_starter_values(directory).unwrap_or_default();
    if let Some(source) = find_source_directory(directory) {
        config = config
            .replace("# [scan]", "[scan]")
            .replace("# source = \"..\"", &format!("source = \"{source}\""));
    }
    let mut files = vec![
        (CONFIG_FILE, config),
        (
            "data/example-error.md",
            include_str!("starter/record.md").replace(EXAMPLE_REPO, &repo),
        ),
        (
            "data/example-note.md",
            include_str!("starter/note.md").replace(EXAMPLE_REPO, &repo),
        ),
        ("record.schema.json", generate_record_schema()),
    ];
    // An existing ignore file belongs to the repository, and is not a conflict.
    if !directory.join(IGNORE_FILE).exists() {
        files.push((IGNORE_FILE, "/public/\n".to_owned()));
    }
    let files = files.into_iter().map(|(path, text)| ThemeFile {
        path: path.to_owned(),
        bytes: text.into_bytes().into(),
    });
    let paths = create_new_files(directory, files.collect())?;
    Ok(InitReport { paths, diagnostics })
}

/// Returns the path from `directory`, which may not exist yet, to the root of the repository that
/// contains it. Outside a repository, the root is the working directory.
fn find_source_directory(directory: &Path) -> Option<String> {
    let directory = std::path::absolute(directory).ok()?;
    let working_directory = std::env::current_dir().ok()?;
    let depth = directory
        .ancestors()
        .position(|path| path.join(".git").exists())
        .or_else(|| {
            directory
                .ancestors()
                .position(|path| path == working_directory)
        })?;
    // The depth does not count a `..` component correctly.
    let is_normalized = directory
        .components()
        .all(|component| component != Component::ParentDir);
    is_normalized.then(|| match depth {
        0 => ".".to_owned(),
        _ => vec![".."; depth].join("/"),
    })
}

/// Returns the repository name from the git remote of `directory`, or else the example name.
pub(super) fn find_repo_name(directory: &Path) -> String {
    read_starter_values(directory).unwrap_or_default().repo
}

/// Reads the git remote of the repository that contains `directory`, which may not exist yet.
/// Returns `None` outside a repository.
#[cfg(feature = "scan")]
fn read_starter_values(directory: &Path) -> Option<StarterValues> {
    use crate::{scan::Checkout, settings::Forge};

    const EXAMPLE_HOST_LINE: &str = "# host = \"https://gitlab.example.com\"";
    let directory = std::path::absolute(directory).ok()?;
    let checkout = Checkout::open(directory.ancestors().find(|path| path.is_dir())?)?;
    let mut values = StarterValues::default();
    values
        .diagnostics
        .extend(checkout.describe_failure().map(Into::into));
    if let Some(remote) = checkout.remote {
        let forge = Forge::from_url(&remote.host);
        if forge != Some(Forge::default()) {
            let host_line = format!("host = {}", toml::Value::from(&*remote.host));
            values.config = values
                .config
                .replace("# [tracker]", "[tracker]")
                .replace(EXAMPLE_HOST_LINE, &host_line);
        }
        if forge.is_none() {
            values
                .diagnostics
                .push(Problem::UnknownGitHost { host: remote.host }.into());
        }
        // The examples use the same repository name as a later scan.
        values.repo = remote.repo;
    }
    Some(values)
}

#[cfg(not(feature = "scan"))]
fn read_starter_values(_: &Path) -> Option<StarterValues> {
    None
}

/// Copies the built-in theme into `directory`, and returns the paths of the new files. Fails
/// without writing if any of them exists.
pub fn export_theme(directory: &Path) -> Result<Vec<PathBuf>> {
    create_new_files(directory, theme::list_exportable_files())
}

/// Returns the JSON Schema of a file of records.
pub fn generate_record_schema() -> String {
    format!("{:#}\n", Record::generate_file_schema())
}

/// Creates `files` in `directory`, and returns their paths. Fails without writing if any exists.
pub(super) fn create_new_files(directory: &Path, files: Vec<ThemeFile>) -> Result<Vec<PathBuf>> {
    let paths: Vec<PathBuf> = files
        .iter()
        .map(|file| directory.join(&file.path))
        .collect();
    let diagnostics: Vec<Diagnostic> = paths
        .iter()
        .filter(|path| path.symlink_metadata().is_ok())
        .map(|path| {
            Problem::AlreadyExists {
                path: path.display().to_string(),
            }
            .into()
        })
        .collect();
    if !diagnostics.is_empty() {
        return Err(Error { diagnostics });
    }
    for (path, file) in paths.iter().zip(files) {
        fs::create_dir_all(path.parent().unwrap_or(directory))
            .and_then(|()| File::create_new(path))
            .and_then(|mut output| output.write_all(&file.bytes))
            .with_io_context("write", path)?;
    }
    Ok(paths)
}
