//! Derives the tag of a record, the module that reports the error, from the path of its file.

use std::{collections::BTreeMap, path::Path};

use super::message::Finding;
use crate::text;

/// A directory with this percentage of the findings is the project itself, and not a module.
const ROOT_PERCENTAGE: usize = 90;
/// Directory names that do not identify a module.
const GENERIC_DIRECTORIES: &[&str] = &[
    "src", "source", "lib", "pkg", "internal", "cmd", "app", "main", "packages", "crates",
    "include",
];

pub struct ModuleNamer<'a> {
    project_name: &'a str,
    /// The deepest directory that contains almost all findings, such as `src/acme`.
    root_directory: &'a Path,
}

impl<'a> ModuleNamer<'a> {
    pub fn new(findings: &[Finding<'a>], repo: &'a str) -> Self {
        let mut finding_counts: BTreeMap<&Path, usize> = BTreeMap::new();
        for file_findings in findings.chunk_by(|a, b| a.file.name == b.file.name) {
            for directory in Path::new(file_findings[0].file.get_directory()).ancestors() {
                *finding_counts.entry(directory).or_default() += file_findings.len();
            }
        }
        let root = finding_counts
            .into_iter()
            .rfind(|(_, count)| count * 100 >= findings.len() * ROOT_PERCENTAGE);
        Self {
            project_name: text::get_file_name(repo),
            root_directory: root.map_or(Path::new(""), |(directory, _)| directory),
        }
    }

    /// Returns the name of the module that contains `path`: `kafka` for
    /// `connectors/kafka/src/main/…`, and `storage` for `src/storage/disk/file.rs`,
    /// `src/acme/_internal/storage/disk.py` or `src/main/java/com/acme/storage/Disk.java`.
    pub fn derive_tag(&self, path: &str) -> Option<String> {
        let directories: Vec<&str> = path.rsplit_once('/')?.0.split('/').collect();
        let source_parent = directories
            .iter()
            .position(|directory| *directory == "src")
            .and_then(|index| directories[..index].last());
        let java_package = directories.last().filter(|_| is_in_jvm_source_set(path));
        let root_depth = match Path::new(path).starts_with(self.root_directory) {
            true => self.root_directory.components().count(),
            false => 0,
        };
        let mut candidates = directories[root_depth..]
            .iter()
            .chain(&directories[..root_depth]);
        let directory = source_parent
            .filter(|name| self.is_module_name(name))
            .or(java_package)
            .or_else(|| candidates.find(|name| self.is_module_name(name)))?;
        Some(text::to_kebab_case(directory, char::is_alphanumeric)).filter(|tag| !tag.is_empty())
    }

    fn is_module_name(&self, directory: &str) -> bool {
        !GENERIC_DIRECTORIES.contains(&directory.trim_start_matches('_'))
            && !directory.eq_ignore_ascii_case(self.project_name)
    }
}

/// Returns `true` for a path in `src/main/`, or in a Kotlin source set such as `src/jvmMain/`.
fn is_in_jvm_source_set(path: &str) -> bool {
    path.contains("src/main/") || (path.contains("src/") && path.contains("/kotlin/"))
}
