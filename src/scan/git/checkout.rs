//! The remote and the commit of a work tree, and the relation of that commit to others.

use std::{collections::BTreeSet, path::Path};

use super::command::{Git, GitError};
use crate::{diagnostic::Problem, scan::remote::GitRemote};

/// The state of the git work tree that contains a scanned directory.
pub struct Checkout {
    /// The path of the directory within the repository. It is empty or ends with a slash.
    pub prefix: String,
    pub remote: Option<GitRemote>,
    /// The commit of `HEAD`.
    pub commit: Option<String>,
    /// The first git command that failed.
    failure: Option<GitError>,
    pub(super) git: Git,
    /// The files that differ from `commit` or are untracked.
    changed_files: BTreeSet<String>,
}

impl Checkout {
    /// Reads the remote of the repository that contains `directory`. Returns `None` if there is none, or if the
    /// repository ignores `directory`.
    pub fn open(directory: &Path) -> Option<Self> {
        // The prefix does not depend on git, so that file paths are stable even if git fails.
        let directory = directory.canonicalize().ok()?;
        let root = directory
            .ancestors()
            .find(|path| path.join(".git").exists())?;
        let components = directory.strip_prefix(root).ok()?.iter();
        let mut checkout = Self {
            prefix: components
                .map(|name| format!("{}/", name.display()))
                .collect(),
            remote: None,
            commit: None,
            failure: None,
            git: Git { directory },
            changed_files: BTreeSet::new(),
        };
        let is_ignored = !checkout.prefix.is_empty()
            && checkout
                .query_optional(&["check-ignore", "--quiet", "."], "")
                .is_some();
        checkout.failure = checkout.read_remote().err();
        (!is_ignored).then_some(checkout)
    }

    /// Reads the current commit and the list of changed files. This visits the entire
    /// work tree, so callers run it in parallel with parsing.
    pub fn read_status(&mut self) {
        self.failure = self.failure.take().or_else(|| self.read_commit().err());
    }

    /// Returns the warning for `failure`.
    pub fn describe_failure(&self) -> Option<Problem> {
        let GitError { command, reason } = self.failure.clone()?;
        Some(Problem::GitFailed { command, reason })
    }

    /// Returns the current commit, or `None` if any of `file_paths` has uncommitted changes: a link
    /// to that commit would then name a wrong line or a missing file.
    pub fn find_commit<'a>(&self, mut file_paths: impl Iterator<Item = &'a str>) -> Option<&str> {
        self.commit
            .as_deref()
            .filter(|_| !file_paths.any(|path| self.changed_files.contains(path)))
    }

    /// Returns the last common ancestor of `HEAD` and `commit`, or `None` if git cannot find one.
    pub fn find_merge_base(&self, commit: &str) -> Option<String> {
        self.query_optional(&["merge-base", "--end-of-options", "HEAD", commit], "")
    }

    /// Returns `true` if `HEAD` is a proper ancestor of any of `commits`.
    pub fn is_ancestor_of_any(&self, commits: &BTreeSet<&str>) -> bool {
        self.list_commits_after_head(commits, &["--ancestry-path", "--max-count=1"])
            .is_some_and(|descendants| !descendants.is_empty())
    }

    /// Returns those of `commits` that are not in the history of `HEAD`, as after a rebase or a
    /// squash merge. The server may not have them.
    pub fn find_unreachable<'a>(&self, commits: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let Some(listing) = self.list_commits_after_head(commits, &[]) else {
            return BTreeSet::new();
        };
        let unmerged: BTreeSet<&str> = listing.lines().collect();
        let existing = self
            .query_optional(
                &["cat-file", "--batch-check=%(objectname)"],
                &format_commit_lines(commits),
            )
            .unwrap_or_default();
        let existing: BTreeSet<&str> = existing.lines().collect();
        // A shallow clone lacks most commits of the history of `HEAD`.
        let is_complete = std::cell::LazyCell::new(|| matches!(self.is_shallow(), Ok(false)));
        let unreachable = commits
            .iter()
            .filter(|id| unmerged.contains(*id) || (!existing.contains(*id) && *is_complete));
        unreachable.copied().collect()
    }

    /// Returns `true` if `HEAD` is a commit, such as a tag, and not a branch.
    pub fn is_detached(&self) -> bool {
        self.query_optional(&["symbolic-ref", "--quiet", "HEAD"], "")
            .is_none()
    }

    pub(super) fn is_shallow(&self) -> Result<bool, GitError> {
        let answer = self.git.query(&["rev-parse", "--is-shallow-repository"])?;
        Ok(answer.as_deref() == Some("true"))
    }

    /// Lists the ancestors of `commits` that are not ancestors of `HEAD`. Returns `None` if
    /// `commits` contains no other commit than `HEAD`.
    fn list_commits_after_head(&self, commits: &BTreeSet<&str>, flags: &[&str]) -> Option<String> {
        let head = self.commit.as_deref()?;
        commits.iter().find(|commit| **commit != head)?;
        let arguments = [&["rev-list", "--ignore-missing", "^HEAD", "--stdin"], flags].concat();
        self.query_optional(&arguments, &format_commit_lines(commits))
    }

    /// Runs a query whose failure is treated as a negative answer.
    fn query_optional(&self, arguments: &[&str], input: &str) -> Option<String> {
        self.git.query_with_input(arguments, input).ok()?
    }

    /// Reads the remote `origin`, or else the first remote.
    fn read_remote(&mut self) -> Result<(), GitError> {
        let names = self.git.query(&["remote"])?.unwrap_or_default();
        let origin = names.lines().find(|name| *name == "origin");
        if let Some(name) = origin.or(names.lines().next()) {
            let key = format!("remote.{name}.url");
            let url = self.git.query(&["config", "--get", &key])?;
            self.remote = url.as_deref().and_then(GitRemote::parse);
        }
        Ok(())
    }

    fn read_commit(&mut self) -> Result<(), GitError> {
        let arguments = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=all",
            ".",
        ];
        let status = self.git.query(&arguments)?.unwrap_or_default();
        // Each entry consists of two status letters, a space and the path.
        let paths = status.split('\0').filter_map(|entry| entry.get(3..));
        self.changed_files = paths.map(str::to_owned).collect();
        self.commit = self
            .git
            .query(&["rev-parse", "--quiet", "--verify", "HEAD"])?;
        Ok(())
    }
}

/// Returns one line for each of `commits`. They come from a file, so any value other than an
/// object id is omitted.
fn format_commit_lines(commits: &BTreeSet<&str>) -> String {
    let object_ids = commits
        .iter()
        .filter(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    object_ids.map(|id| format!("{id}\n")).collect()
}
