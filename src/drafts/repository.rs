//! Finds the repository that the records were scanned from, and reads its text files.

use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use foldhash::HashMap;
use ignore::{
    DirEntry, WalkBuilder, WalkState,
    gitignore::{Gitignore, GitignoreBuilder},
};
use rayon::prelude::*;

use crate::{
    decode,
    model::Record,
    paths,
    scan::{FunctionIndex, find_language_name},
    settings::Settings,
};

/// In bytes. Larger files are almost always generated.
const MAX_FILE_SIZE: u64 = 3_000_000;
/// The number of records of each repository whose files are looked up to recognise its root.
const MAX_SAMPLE_COUNT: usize = 20;
/// A path with one of these words in it is test code.
const TEST_WORDS: [&str; 7] = [
    "test", "tests", "testing", "testdata", "spec", "e2e", "conftest",
];
const TEST_CLASS_SUFFIXES: [&str; 5] = ["Test", "Tests", "IT", "Spec", "Suite"];

/// The files of a repository, excluding hidden and ignored files and the project's own pages.
pub struct SourceRepository {
    /// The canonical directory that the `filePath` of a record is relative to.
    root: PathBuf,
    /// The values of `repo` whose source is under `root`.
    repo_names: Vec<String>,
    /// The canonical inputs. An explanation must not count as evidence for itself.
    input_paths: Vec<PathBuf>,
    /// The setting `scan.exclude`.
    exclude_rules: Gitignore,
    /// Listed on first use.
    file_names: OnceLock<Vec<String>>,
    parsed_files: Mutex<HashMap<String, Option<Arc<FunctionIndex>>>>,
}

impl SourceRepository {
    /// Returns the repository in or above `scan.source`, or else above the project directory, that
    /// has the files of `records`.
    pub fn find<'a>(
        settings: &Settings,
        records: impl Iterator<Item = &'a Record>,
    ) -> Option<Self> {
        let source = settings.scan.source.as_deref();
        let directory = settings.get_project_directory().join(".");
        let tree = directory.join(source.unwrap_or(".".as_ref()));
        let tree = tree.canonicalize().ok().filter(|tree| tree.is_dir())?;
        let git_depth = tree.ancestors().position(|path| path.join(".git").exists());
        let max_depth = git_depth.unwrap_or(usize::from(source.is_none()));
        let candidates = Vec::from_iter(tree.ancestors().take(max_depth + 1));
        let samples = sample_file_paths(records);
        let (root, repo_names) = candidates
            .iter()
            .map(|&root| (root.to_owned(), find_contained_repos(root, &samples)))
            .find(|(_, repo_names)| !repo_names.is_empty())
            .or_else(|| {
                // The configuration identifies the source of the site's main repository.
                let only_repo = samples.keys().next().filter(|_| samples.len() == 1);
                let name = only_repo.copied().or(settings.default_repo.as_deref())?;
                let configured_root = source.and(candidates.last()).map(PathBuf::from);
                let root = find_scanned_subdirectory(&tree, &samples).or(configured_root)?;
                Some((root, vec![name.to_owned()]))
            })?;
        let mut exclude_rules = GitignoreBuilder::new(&tree);
        for pattern in &settings.scan.exclude {
            // `scan` reports an invalid pattern.
            _ = exclude_rules.add_line(None, pattern);
        }
        let input_paths = settings.inputs.iter();
        Some(Self {
            root,
            repo_names,
            input_paths: Vec::from_iter(input_paths.filter_map(|path| path.canonicalize().ok())),
            exclude_rules: exclude_rules.build().unwrap_or_else(|_| Gitignore::empty()),
            file_names: OnceLock::new(),
            parsed_files: Mutex::default(),
        })
    }

    /// Returns true if the current source of `record` is in this repository. An error that was
    /// removed has no current source.
    pub fn contains_record(&self, record: &Record) -> bool {
        record.until.is_none() && self.repo_names.contains(&record.repo)
    }

    /// Returns true if one of the files that `record` names exists.
    pub fn has_source_file(&self, record: &Record) -> bool {
        let mut locations = record.iter_locations();
        locations.any(|(path, _)| self.root.join(path).is_file())
    }

    /// Returns the path of the file `name` for a diagnostic, relative to the working directory if
    /// the file is in it or in one of its ancestors.
    pub fn format_path(&self, name: &str) -> PathBuf {
        let working_directory = Path::new(".").canonicalize().unwrap_or_default();
        match working_directory.strip_prefix(&self.root) {
            Ok(suffix) => PathBuf::from_iter(suffix.iter().map(|_| "..").chain([name])),
            Err(_) => self.root.join(name),
        }
    }

    /// Returns the sorted paths of all files, relative to the root and with forward slashes.
    pub fn list_files(&self) -> &[String] {
        self.file_names.get_or_init(|| {
            let mut names = Vec::new();
            for path in list_directory(&self.root) {
                let is_page = self.input_paths.iter().any(|input| path.starts_with(input))
                    && find_language_name(&path).is_none();
                let name = path.strip_prefix(&self.root).ok().and_then(Path::to_str);
                let name = name.filter(|_| !is_page);
                names.extend(name.map(|name| name.replace(std::path::MAIN_SEPARATOR, "/")));
            }
            names.sort_unstable();
            names
        })
    }

    /// Returns true if `scan.exclude` matches the file `name`.
    pub fn is_excluded(&self, name: &str) -> bool {
        let (path, rules) = (self.root.join(name), &self.exclude_rules);
        !rules.is_empty()
            && path.starts_with(rules.path())
            && rules.matched_path_or_any_parents(path, false).is_ignore()
    }

    pub fn contains_path(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|path| path.starts_with(&self.root))
    }

    /// Reads each text file that `is_selected` accepts, in parallel, and returns the results of
    /// `inspect` for its name and text in the order of the names.
    pub fn search_files<'a, T: Send>(
        &'a self,
        is_selected: impl Fn(&str) -> bool + Sync,
        inspect: impl Fn(&'a str, &str) -> Option<T> + Sync,
    ) -> Vec<T> {
        self.list_files()
            .par_iter()
            .filter(|name| is_selected(name))
            .filter_map(|name| inspect(name, &read_text_file(&self.root.join(name))?))
            .collect()
    }

    /// Returns `None` if `name` is not a readable source file in the repository. A record can name
    /// any path, and the text of the file can be sent to a model.
    pub fn parse_file(&self, name: &str) -> Option<Arc<FunctionIndex>> {
        if let Some(parsed) = self.lock_parsed_files().get(name) {
            return parsed.clone();
        }
        let path = self.root.join(name);
        let parsed = Some(&path)
            .filter(|path| is_relative_path(name) && self.contains_path(path) && path.is_file())
            .filter(|path| !path.is_symlink())
            .and_then(|path| decode::read_text(path).ok())
            .filter(|source| source.len() as u64 <= MAX_FILE_SIZE)
            .and_then(|source| FunctionIndex::parse(&path, source))
            .map(Arc::new);
        self.lock_parsed_files()
            .insert(name.to_owned(), parsed.clone());
        parsed
    }

    fn lock_parsed_files(&self) -> MutexGuard<'_, HashMap<String, Option<Arc<FunctionIndex>>>> {
        self.parsed_files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the primary files of some current records, for each repository of `records`.
fn sample_file_paths<'a>(
    records: impl Iterator<Item = &'a Record>,
) -> BTreeMap<&'a str, Vec<&'a str>> {
    let mut samples: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for record in records {
        let paths = samples.entry(&record.repo).or_default();
        if paths.len() < MAX_SAMPLE_COUNT && record.until.is_none() {
            paths.extend(record.iter_locations().next().map(|(path, _)| path));
        }
    }
    samples
}

/// Returns the repositories for which at least half of the sampled files exist under `root`.
fn find_contained_repos(root: &Path, samples: &BTreeMap<&str, Vec<&str>>) -> Vec<String> {
    let contained = samples.iter().filter(|(_, paths)| {
        let existing = paths.iter().filter(|path| root.join(path).is_file());
        !paths.is_empty() && existing.count() * 2 >= paths.len()
    });
    contained.map(|(&name, _)| name.to_owned()).collect()
}

/// Returns the only subdirectory of `tree` that has the sampled files. Outside git, the paths of a
/// scan are relative to its argument.
fn find_scanned_subdirectory(tree: &Path, samples: &BTreeMap<&str, Vec<&str>>) -> Option<PathBuf> {
    let entries = tree.read_dir().ok()?.flatten();
    let mut matches = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(|entry| entry.path())
        .filter(|path| !find_contained_repos(path, samples).is_empty());
    matches.next().filter(|_| matches.next().is_none())
}

fn is_relative_path(name: &str) -> bool {
    let mut components = Path::new(name).components();
    components.all(|component| matches!(component, Component::Normal(_) | Component::CurDir))
}

/// Lists the regular files under `directory` that are neither hidden nor ignored by git.
pub fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let (sender, receiver) = std::sync::mpsc::channel();
    WalkBuilder::new(directory)
        .require_git(false)
        .parents(false)
        .ignore(false)
        .git_global(false)
        .threads(rayon::current_num_threads())
        .filter_entry(|entry| !is_generated_directory(entry))
        .build_parallel()
        .run(|| {
            Box::new(|entry| {
                if let Ok(entry) = entry
                    && entry.file_type().is_some_and(|kind| kind.is_file())
                {
                    _ = sender.send(entry.into_path());
                }
                WalkState::Continue
            })
        });
    receiver.try_iter().collect()
}

/// Returns true for installed dependencies and for a built site.
fn is_generated_directory(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
        && (entry.file_name() == "node_modules"
            || entry.path().join(paths::STATE_DIRECTORY).is_dir())
}

/// Returns `None` for a file that is unreadable, too large or not UTF-8.
pub fn read_text_file(path: &Path) -> Option<String> {
    let file = File::open(path).ok()?;
    let size = Some(file.metadata().ok()?.len()).filter(|&size| size <= MAX_FILE_SIZE)?;
    // With an exact limit, reading takes one system call.
    let mut text = String::with_capacity(size as usize);
    file.take(size).read_to_string(&mut text).ok().map(|_| text)
}

pub fn is_test_file(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut words = stem.split(|c: char| !c.is_ascii_alphanumeric());
    words.any(|word| {
        TEST_WORDS
            .iter()
            .any(|test| word.eq_ignore_ascii_case(test))
    }) || TEST_CLASS_SUFFIXES
        .iter()
        .any(|suffix| stem.ends_with(suffix))
}

/// Returns true for a file in a supported language that is not test code.
pub fn is_program_file(name: &str) -> bool {
    find_language_name(name.as_ref()).is_some() && !is_test_file(name)
}

/// Returns the one-based number of the line that contains the byte at `offset`.
pub fn compute_line_number(text: &str, offset: usize) -> u32 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() as u32 + 1
}

/// Iterates over the offsets at which `word` occurs in `text` as a complete identifier.
pub fn find_word_offsets<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(text.as_bytes(), word).filter(move |&start| {
        !text[..start].ends_with(is_identifier_character)
            && !text[start + word.len()..].starts_with(is_identifier_character)
    })
}

pub fn is_identifier_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
