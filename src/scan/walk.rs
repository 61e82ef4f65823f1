//! Lists the source files of a tree, excluding tests, examples, and vendored and generated code.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc,
};

use ignore::{
    DirEntry, Match, WalkBuilder,
    gitignore::{Gitignore, GitignoreBuilder},
};

use super::{
    languages::SourceLanguage,
    resources::ResourcePath,
    skipped::{SkipReason, SkippedFiles},
    source_file::ListedFile,
};
use crate::diagnostic::{Problem, Result};

/// A directory that exists in every built site. The scripts of a site are not project source.
const SITE_MARKER_DIRECTORY: &str = ".faultbook";

/// The directory structure of a file system or of a commit.
pub trait FileTree {
    fn contains_path(&self, path: &Path) -> bool;

    /// Returns the names of the entries of `directory`, or `None` if it cannot be read.
    fn list_names(&self, directory: &Path) -> Option<Vec<String>>;
}

struct FileSystem;

impl FileTree for FileSystem {
    fn contains_path(&self, path: &Path) -> bool {
        path.exists()
    }

    fn list_names(&self, directory: &Path) -> Option<Vec<String>> {
        let entries = fs::read_dir(directory).ok()?.flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        Some(names.collect())
    }
}

#[derive(Default)]
pub struct SourceListing {
    pub files: Vec<ListedFile>,
    /// The path and the error message of each directory that could not be read.
    pub unreadable_directories: Vec<(PathBuf, String)>,
    pub skipped: SkippedFiles,
}

/// Lists the source files under `root`. `exclude` contains patterns in `.gitignore` syntax.
pub fn list_source_files(
    root: &Path,
    exclude: &[String],
    is_in_git: bool,
) -> Result<SourceListing> {
    let rules = build_exclude_rules(root, exclude)?;
    let (skip_sender, skip_receiver) = mpsc::channel();
    // Outside a repository, ignore files in parent directories do not apply. The user's global
    // ignore file never applies, so that the result is the same on every machine.
    let walk = WalkBuilder::new(root)
        .require_git(is_in_git)
        .parents(is_in_git)
        .git_global(false)
        .filter_entry(move |entry| {
            let is_directory = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_submodule = is_in_git && is_directory && entry.path().join(".git").exists();
            let reason = find_skip_reason(entry.path(), is_directory, &rules, &FileSystem);
            let Some(reason) = reason.or(is_submodule.then_some(SkipReason::Submodule)) else {
                return true;
            };
            _ = skip_sender.send((is_directory.then(|| entry.path().to_owned()), reason));
            false
        })
        .build();

    let mut listing = SourceListing::default();
    for entry in walk {
        match entry {
            Ok(entry) => listing.files.extend(convert_entry(entry)),
            Err(error) => listing
                .unreadable_directories
                .extend(extract_io_error(&error)),
        }
    }
    for (directory, reason) in skip_receiver.try_iter() {
        match directory {
            Some(directory) => listing.skipped.add_directory(&directory, reason),
            None => listing.skipped.add_file(reason),
        }
    }
    Ok(listing)
}

/// Returns `None` unless `entry` is a regular file.
fn convert_entry(entry: DirEntry) -> Option<ListedFile> {
    let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
    is_file.then(|| ListedFile {
        size: entry.metadata().map_or(0, |metadata| metadata.len()),
        path: entry.into_path(),
        blob: None,
    })
}

/// Returns the path and message of an I/O error. Returns `None` for other errors: they describe
/// invalid patterns in ignore files, which git also skips.
fn extract_io_error(error: &ignore::Error) -> Option<(PathBuf, String)> {
    match error {
        ignore::Error::WithPath { path, err } => {
            Some((path.clone(), err.io_error()?.kind().to_string()))
        }
        ignore::Error::WithDepth { err, .. } => extract_io_error(err),
        _ => None,
    }
}

/// Combines the built-in exclusions with `exclude`, the setting `scan.exclude`.
pub fn build_exclude_rules(root: &Path, exclude: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    let default_patterns = include_str!("skipped.gitignore").lines();
    for pattern in default_patterns.chain(exclude.iter().map(String::as_str)) {
        builder
            .add_line(None, pattern)
            .map_err(describe_invalid_pattern)?;
    }
    Ok(builder.build().map_err(describe_invalid_pattern)?)
}

fn describe_invalid_pattern(error: ignore::Error) -> Problem {
    Problem::InvalidSetting {
        reason: format!("invalid pattern in `scan.exclude`: {error}"),
    }
}

/// Returns `None` if a scan reads the file, or enters the directory, at `path` in `tree`.
pub fn find_skip_reason(
    path: &Path,
    is_directory: bool,
    rules: &Gitignore,
    tree: &impl FileTree,
) -> Option<SkipReason> {
    if !is_directory
        && SourceLanguage::find_index(path).is_none()
        && ResourcePath::parse(path).is_none()
    {
        return Some(SkipReason::from_extension(path));
    }
    match rules.matched(path, is_directory) {
        Match::Ignore(rule) => {
            let pattern = rule.original();
            let is_library = (pattern.starts_with("[Tt]est")
                || matches!(pattern, "doc/" | "docs/"))
                && is_python_library(path, tree);
            (!is_library).then(|| SkipReason::Pattern(pattern.to_owned()))
        }
        Match::None if is_directory => tree
            .contains_path(&path.join(SITE_MARKER_DIRECTORY))
            .then_some(SkipReason::Site),
        _ => None,
    }
}

/// Returns `true` for a Python subpackage such as `django.test` or `botocore.docs`, which is a part
/// of the project's library and contains no tests.
fn is_python_library(directory: &Path, tree: &impl FileTree) -> bool {
    let is_python_package = |path: &Path| tree.contains_path(&path.join("__init__.py"));
    !directory.ends_with("tests")
        && is_python_package(directory)
        && directory.parent().is_some_and(is_python_package)
        && tree
            .list_names(directory)
            .is_some_and(|names| !names.iter().any(|name| name.starts_with("test_")))
}
