//! Matches the path of an import with the path of a file. Build files are not read, so the root of
//! the module hierarchy is unknown, and paths are compared by their segments.

use crate::scan::{
    definition::ImportDeclaration,
    languages::{LanguageFeature, SourceLanguage},
    reference::{Qualifier, Reference},
    source_file::SourceFile,
};

/// The segments that import paths omit, or that only mark a path as relative to the project.
#[rustfmt::skip]
const IMPLICIT_SEGMENTS: &[&str] = &[
    "src", "lib", "index", "mod", "init", "crate", "self", "super", "default",
];

/// The definition that an import, or a qualified name, refers to.
#[derive(PartialEq)]
pub struct ImportTarget {
    /// The normalized modules, types and objects that contain the definition.
    pub segments: Vec<String>,
    /// The last of them, as it is written.
    pub owner: String,
    pub name: String,
    /// False if the qualifier may be a variable, and so does not refer to a module's re-exports.
    is_import: bool,
}

impl ImportTarget {
    /// `import` declares the first segment of `reference` in `file`.
    pub fn new(import: &ImportDeclaration, reference: &Reference, file: &SourceFile) -> Self {
        let mut path = split_import_path(&import.path, file);
        if let Qualifier::Path(qualifier) = &reference.qualifier {
            path.extend(qualifier.split('.').skip(1));
            path.push(&reference.name);
        }
        Self::from_path(path, true)
    }

    pub fn from_wildcard(import: &ImportDeclaration, name: &str, file: &SourceFile) -> Self {
        let mut path = split_import_path(&import.path, file);
        path.push(name);
        Self::from_path(path, true)
    }

    pub fn from_qualifier(reference: &Reference) -> Self {
        let mut path = match &reference.qualifier {
            Qualifier::Path(qualifier) => qualifier.split('.').collect(),
            _ => Vec::new(),
        };
        let is_import = matches!(path.first(), Some(&"crate" | &"super"));
        path.push(&reference.name);
        Self::from_path(path, is_import)
    }

    fn from_path(mut path: Vec<&str>, is_import: bool) -> Self {
        let name = path.pop().unwrap_or_default().to_owned();
        let mut segments = normalize_segments(path.iter().copied());
        segments.dedup();
        Self {
            owner: path.last().copied().unwrap_or_default().to_owned(),
            segments,
            name,
            is_import,
        }
    }

    /// Returns how well a definition in `file`, within `owner`, matches. Returns `None` if it is in
    /// another module.
    pub fn score_definition(&self, file: &SourceFile, owner: Option<&str>) -> Option<usize> {
        let features = file.get_language().features;
        let has_directory_scope = features.contains(&LanguageFeature::DirectoryScope);
        let stem = Some(file.get_stem()).filter(|_| !has_directory_scope);
        let file_path = file.get_directory().split('/').chain(stem);
        let owners = owner.unwrap_or_default().split('.');
        let mut segments = normalize_segments(file_path.chain(owners.clone()));
        segments.dedup();
        let common_length = measure_common_suffix(&self.segments, &segments);
        let namespace = file.contents.definitions.namespace.as_deref();
        let is_in_namespace = namespace.is_some_and(|namespace| {
            let namespace = namespace.split(['.', '\\', ':']);
            normalize_segments(namespace.chain(owners)) == self.segments
        });
        // The path of a Go module is not a directory, and a scan can start inside a package.
        let min_length = match has_directory_scope {
            true => 1,
            false => segments.len().max(2),
        };
        if is_in_namespace || (common_length > 0 && common_length == self.segments.len()) {
            Some(usize::MAX)
        } else if common_length >= min_length {
            Some(common_length)
        } else {
            (self.is_import && !has_directory_scope && self.is_reexport(&segments)).then_some(0)
        }
    }

    /// Returns `true` if the target is a module that contains the one with `segments`.
    fn is_reexport(&self, segments: &[String]) -> bool {
        self.segments.is_empty()
            || segments
                .windows(self.segments.len())
                .any(|window| window == self.segments)
    }

    /// Returns `true` if the file or its directory has the name of a segment of the target.
    pub fn may_be_in_file(&self, file: &SourceFile) -> bool {
        let directory = file.get_directory().rsplit('/').next();
        let features = file.get_language().features;
        let module = match features.contains(&LanguageFeature::DirectoryScope) {
            true => directory.unwrap_or_default(),
            false => file.get_stem(),
        };
        let last_segments = &self.segments[self.segments.len().saturating_sub(2)..];
        let is_in_package = normalize_segments(directory).last() == self.segments.last();
        normalize_segments([module])
            .iter()
            .any(|segment| last_segments.contains(segment))
            || (is_in_package && features.contains(&LanguageFeature::ExplicitImports))
    }
}

/// Splits `path` into its segments. A relative path is resolved against the directory of `file`.
fn split_import_path<'p>(path: &'p str, file: &'p SourceFile) -> Vec<&'p str> {
    let is_file_path = path.contains('/');
    let relative_path = path.trim_start_matches(['.', '/']);
    let prefix = &path[..path.len() - relative_path.len()];
    let mut segments = Vec::new();
    if prefix.starts_with('.') {
        let parent_count = match is_file_path {
            true => prefix.matches("..").count(),
            false => prefix.len() - 1,
        };
        segments.extend(file.get_directory().split('/'));
        segments.truncate(segments.len().saturating_sub(parent_count));
    }
    match is_file_path {
        // A scope or an alias, as in `@acme/queue` or `~/queue`, is not a directory.
        true => segments.extend(
            relative_path
                .split('/')
                .filter(|segment| !segment.starts_with(['@', '~']))
                .map(strip_source_extension),
        ),
        false => segments.extend(relative_path.split(['.', ':', '\\'])),
    }
    segments.retain(|segment| !segment.is_empty());
    segments
}

fn strip_source_extension(segment: &str) -> &str {
    match segment.rsplit_once('.') {
        Some((stem, _)) if SourceLanguage::find_index(segment.as_ref()).is_some() => stem,
        _ => segment,
    }
}

/// Removes case and separators, in which `QueueTexts`, `queue_texts` and `queue-texts` differ.
fn normalize_segments<'s>(segments: impl IntoIterator<Item = &'s str>) -> Vec<String> {
    segments
        .into_iter()
        .map(|segment| segment.replace(['_', '-'], "").to_lowercase())
        .filter(|segment| !segment.is_empty() && !IMPLICIT_SEGMENTS.contains(&segment.as_str()))
        .collect()
}

fn measure_common_suffix(first: &[String], second: &[String]) -> usize {
    let pairs = first.iter().rev().zip(second.iter().rev());
    pairs.take_while(|(a, b)| a == b).count()
}
