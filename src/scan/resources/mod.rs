//! Reads resource files: Java resource bundles, `.resx` files, JSON locale files and gettext
//! catalogs. They contain the texts of keys, and the translations of texts.

mod formats;
mod paths;
mod translations;

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use self::formats::ResourceEntries;
pub use self::{formats::ResourceFormat, paths::ResourcePath, translations::TranslationTable};
use super::source_file::{ListedFile, MAX_FILE_SIZE, SourceFile};
use crate::{
    diagnostic::{Diagnostic, Problem},
    text,
};

/// A warning for each file that could not be read, with the name of the file.
pub type ResourceFailures = Vec<(String, Diagnostic)>;

pub struct ResourceFile {
    pub listed: ListedFile,
    /// The path from the repository root, with forward slashes.
    pub name: String,
    pub path: ResourcePath,
}

/// The files that have the same keys in different locales.
struct ResourceBundle {
    /// Not empty. Sorted by `rank_locale`, and then by name.
    files: Vec<ResourceFile>,
    /// The entries of the untranslated file.
    texts: HashMap<String, String>,
}

/// The bundles of a tree.
#[derive(Default)]
pub struct ResourceIndex {
    bundles: Vec<ResourceBundle>,
    /// The indexes of the bundles that define each key.
    bundle_indexes: HashMap<String, Vec<usize>>,
}

/// The untranslated text of a key.
#[derive(Clone, Copy)]
pub struct ResourceText<'a> {
    pub text: &'a str,
    pub file: &'a ResourceFile,
}

impl ResourceIndex {
    /// Groups `files` into bundles, and reads the untranslated file of each.
    pub fn read(mut files: Vec<ResourceFile>) -> (Self, ResourceFailures) {
        files.sort_by_cached_key(|file| (rank_locale(&file.path), file.name.clone()));
        let mut groups: BTreeMap<_, Vec<ResourceFile>> = BTreeMap::new();
        for file in files {
            let key = (file.path.bundle.clone(), file.path.format);
            groups.entry(key).or_default().push(file);
        }
        groups.retain(|_, files| files.iter().any(|file| file.path.is_message_file()));
        let results: Vec<_> = groups
            .into_par_iter()
            .map(|(_, files)| (read_source_entries(&files), files))
            .collect();

        let (mut index, mut failures) = (Self::default(), Vec::new());
        for (bundle_index, (entries, files)) in results.into_iter().enumerate() {
            let entries = entries.unwrap_or_else(|warning| {
                failures.push((files[0].name.clone(), *warning));
                Vec::new()
            });
            let texts = HashMap::from_iter(entries);
            for key in texts.keys() {
                index
                    .bundle_indexes
                    .entry(key.clone())
                    .or_default()
                    .push(bundle_index);
            }
            index.bundles.push(ResourceBundle { files, texts });
        }
        (index, failures)
    }

    pub fn has_keys(&self) -> bool {
        !self.bundle_indexes.is_empty()
    }

    /// Returns the text of `key` in the bundle that is nearest to `source`, among those that
    /// `is_candidate` accepts. Returns `None` if equally near bundles have different texts.
    pub fn find_text(
        &self,
        key: &str,
        source: &SourceFile,
        is_candidate: impl Fn(&ResourcePath) -> bool,
    ) -> Option<ResourceText<'_>> {
        let bundles = self
            .bundle_indexes
            .get(key)?
            .iter()
            .map(|&index| &self.bundles[index]);
        let mut candidates: Vec<_> = bundles
            .map(|bundle| ResourceText {
                text: &bundle.texts[key],
                file: &bundle.files[0],
            })
            .filter(|found| found.file.path.format.is_used_by(source.get_language()))
            .filter(|found| is_candidate(&found.file.path))
            .map(|found| (measure_proximity(&found.file.name, source), found))
            .collect();
        let max_proximity = candidates.iter().map(|(proximity, _)| *proximity).max()?;
        candidates.retain(|(proximity, _)| *proximity == max_proximity);
        let (_, first) = candidates[0];
        candidates
            .iter()
            .all(|(_, other)| other.text == first.text)
            .then_some(first)
    }
}

impl ResourceFile {
    fn read_entries(&self) -> Result<ResourceEntries, Box<Diagnostic>> {
        let entries = match self.listed.read_bytes() {
            _ if self.listed.size > MAX_FILE_SIZE => Err(format!(
                "the file size exceeds {}",
                text::format_size(MAX_FILE_SIZE)
            )),
            Ok(bytes) => self.path.format.parse_entries(&bytes),
            Err(error) => Err(error.to_string()),
        };
        entries.map_err(|reason| {
            Box::new(Problem::UnreadableSource { reason }.report_in_file(&self.listed.path))
        })
    }
}

/// Reads the untranslated file among `files`: the one without a locale, or else the English one, or
/// else the only one. A gettext catalog in another language is always a translation.
fn read_source_entries(files: &[ResourceFile]) -> Result<ResourceEntries, Box<Diagnostic>> {
    let first = &files[0];
    match !first.path.is_translation()
        || (files.len() == 1 && first.path.format != ResourceFormat::Po)
    {
        true => first.read_entries(),
        false => Ok(Vec::new()),
    }
}

fn rank_locale(path: &ResourcePath) -> usize {
    match path.locale.as_deref() {
        None => 0,
        Some("en") => 1,
        Some("en-US") => 2,
        _ => 3 + usize::from(path.is_translation()),
    }
}

/// Returns the number of directory names that the resource file `name` shares with `source`, and
/// then the negated number of its other directories. Order is ignored, because a build can merge
/// `src/main/resources/a/b` with `src/main/java/a/b`.
fn measure_proximity(name: &str, source: &SourceFile) -> (usize, isize) {
    let (shared, other): (Vec<_>, Vec<_>) = name.rsplit('/').skip(1).partition(|directory| {
        source
            .get_directory()
            .split('/')
            .any(|other| other == *directory)
    });
    (shared.len(), -other.len().cast_signed())
}
