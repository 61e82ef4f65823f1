//! Reads a file as it is on each side of a merge.

use std::path::Path;

use super::command::Git;

/// A revision that exists only during or after a merge, and the two sides of that merge.
const MERGE_STATES: [(&str, [&str; 2]); 3] = [
    ("MERGE_HEAD", ["HEAD", "MERGE_HEAD"]),
    ("REBASE_HEAD", ["HEAD", "REBASE_HEAD"]),
    ("HEAD^2", ["HEAD^1", "HEAD^2"]),
];

/// Returns the text of the file at `path` on each side of the merge that is in progress, or that
/// `HEAD` is. The result is empty if there is no such merge, or if git fails.
pub fn read_merge_sides(path: &Path) -> Vec<String> {
    let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else {
        return Vec::new();
    };
    let git = Git {
        directory: Path::new(".").join(directory),
    };
    let query = |arguments: &[&str]| git.query(arguments).ok().flatten();
    let merge = MERGE_STATES
        .iter()
        .find(|(marker, _)| query(&["rev-parse", "--quiet", "--verify", marker]).is_some());
    let sides = merge.into_iter().flat_map(|(_, sides)| sides);
    sides
        .filter_map(|side| query(&["cat-file", "blob", &format!("{side}:./{}", name.display())]))
        .collect()
}
