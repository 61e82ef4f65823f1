//! The conditions under which a scan refuses to write its output, or fails `--check`.

use std::path::Path;

use crate::{
    diagnostic::Problem,
    scan::{self, ChangeKind, Differences, ScanStore, SourceTree},
    settings::Forge,
    text,
};

/// With fewer messages than this, replacing all of them does not indicate a different tree.
const MIN_MESSAGES_FOR_MISMATCH: usize = 3;

/// Returns `true` if `previous` lacks a change that `--check` requires. Locations, commits and
/// context are exempt, so that a commit that changes no message passes.
pub fn is_outdated(previous: &ScanStore, current: &ScanStore, differences: &Differences) -> bool {
    // Records without a host link to the default server.
    let default_host = Forge::default().url;
    let [previous_host, host] =
        [previous, current].map(|store| store.get_repo_host().unwrap_or(&default_host));
    !differences.changes.is_empty()
        || differences.revised_count > 0
        || previous_host != host
        || previous.needs_repair()
}

pub fn describe_empty_scan(root: &Path, tree: &SourceTree) -> Problem {
    let reason = match tree.files.len() {
        0 => format!(
            "the directory has no source files in {}",
            scan::format_language_names()
        ),
        count => format!(
            "{} read, with no error site",
            text::format_count(count, "source file")
        ),
    };
    Problem::NoMessages {
        path: root.display().to_string(),
        reason,
    }
}

/// Returns the reason why `tree` appears to be a different tree than that of `previous`, or `None`
/// if it is a plausible successor. `prefix` is the path of `tree` within its repository.
pub fn find_tree_mismatch(
    previous: &ScanStore,
    differences: &Differences,
    tree: &SourceTree,
    prefix: &str,
) -> Option<String> {
    let removed_paths: Vec<&str> = differences
        .iter_changes(ChangeKind::Removed)
        .map(|change| &*change.file_path)
        .collect();
    if removed_paths.iter().any(|path| !path.starts_with(prefix)) {
        return Some(format!(
            "the file contains messages from outside the directory {prefix}"
        ));
    }
    let missing_file_count = removed_paths
        .iter()
        .filter(|path| tree.find_file(path).is_none())
        .count();
    let current_count = previous.iter_current_records().count();
    let are_all_removed =
        removed_paths.len() == current_count && current_count >= MIN_MESSAGES_FOR_MISMATCH;
    (missing_file_count * 2 > current_count || are_all_removed).then(|| {
        format!(
            "{} of {} would be marked as removed",
            text::format_number(removed_paths.len()),
            text::format_count(current_count, "message")
        )
    })
}
