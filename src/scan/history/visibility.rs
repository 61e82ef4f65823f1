//! Decides whether a message that a scan did not find may still be in the source.

use std::path::Path;

use aho_corasick::AhoCorasick;
use foldhash::HashSet;
use rayon::prelude::*;

use crate::{
    model::Message,
    scan::{
        git::CommitTree,
        source_file::{Coverage, ListedFile, SourceFile},
        store::StoredRecord,
        tree::SourceTree,
        walk::{self, FileTree},
    },
};

/// The number of words in the phrases by which a message is recognized in unparsed text. The whole
/// message rarely occurs, because literals are split across lines.
const PHRASE_WORD_COUNT: usize = 3;

/// The parts of a revision that the scan has and has not seen.
pub struct Visibility<'a> {
    tree: &'a SourceTree,
    origin: TreeOrigin<'a>,
}

enum TreeOrigin<'a> {
    Commit(&'a CommitTree),
    Directory {
        root: &'a Path,
        /// The path of `root` within its git repository, if it has one.
        prefix: Option<&'a str>,
        /// The setting `scan.exclude`.
        exclude: &'a [String],
    },
}

/// A message that an earlier revision has, and that a scan did not find.
pub struct MissingMessage<'a> {
    pub record: &'a StoredRecord,
    /// True if another faultbook version or other settings extracted the message, so that this scan
    /// may not recognize it even in a file that it parses completely.
    pub may_be_unrecognized: bool,
}

impl<'a> Visibility<'a> {
    pub fn of_commit(tree: &'a SourceTree, entries: &'a CommitTree) -> Self {
        let origin = TreeOrigin::Commit(entries);
        Self { tree, origin }
    }

    pub fn of_directory(
        tree: &'a SourceTree,
        root: &'a Path,
        prefix: Option<&'a str>,
        exclude: &'a [String],
    ) -> Self {
        let origin = TreeOrigin::Directory {
            root,
            prefix,
            exclude,
        };
        Self { tree, origin }
    }

    /// Returns, for each of `messages`, whether the revision may still contain it.
    pub fn find_unseen(&self, messages: &[MissingMessage<'_>]) -> Vec<bool> {
        let mut are_unseen: Vec<bool> = (messages.iter())
            .map(|message| self.has_unseen_location(message))
            .collect();
        let undecided: Vec<usize> = (0..messages.len())
            .filter(|&index| !are_unseen[index])
            .collect();
        if undecided.is_empty() {
            return are_unseen;
        }
        // The text can be a constant in a file that was not parsed, or can have moved to one.
        let excluded_files = self.list_excluded_files();
        let incomplete_files = (self.tree.files.iter())
            .filter(|file| !file.is_completely_seen())
            .map(|file| &file.listed);
        let files: Vec<&ListedFile> = incomplete_files.chain(&excluded_files).collect();
        let texts = undecided
            .iter()
            .map(|&index| &*messages[index].record.error_message);
        for found in find_texts(texts, &files) {
            are_unseen[undecided[found]] = true;
        }
        are_unseen
    }

    /// Lists the files and directories of which the scan has seen nothing.
    pub fn list_unseen_paths(&self) -> Vec<String> {
        let files = self
            .tree
            .files
            .iter()
            .filter(|file| self.is_unseen_file(file));
        let names = files.map(|file| file.name.as_str());
        let paths = names.chain(self.iter_unreadable_directories());
        paths.map(str::to_owned).collect()
    }

    /// A file with a syntax error is seen in part if it still has error sites. That is normal in a
    /// language with a preprocessor.
    fn is_unseen_file(&self, file: &SourceFile) -> bool {
        match file.coverage {
            _ if self.tree.has_unreadable_bundle && !file.contents.sites.is_empty() => true,
            Coverage::Complete => false,
            Coverage::Partial => file.contents.sites.is_empty(),
            Coverage::Skipped => true,
        }
    }

    fn has_unseen_location(&self, message: &MissingMessage<'_>) -> bool {
        let text = &*message.record.error_message;
        let paths: HashSet<&str> = message.record.iter_file_paths().collect();
        paths
            .into_iter()
            .any(|path| match self.tree.find_file(path) {
                Some(file) if self.is_unseen_file(file) => true,
                Some(file) => {
                    message.may_be_unrecognized && !find_texts([text], &[&file.listed]).is_empty()
                }
                None => {
                    let mut directories = self.iter_unreadable_directories();
                    self.has_file(path)
                        || directories.any(|directory| Path::new(path).starts_with(directory))
                }
            })
    }

    /// Returns `true` if the revision has a file at `path`, whether or not the scan has read it.
    fn has_file(&self, path: &str) -> bool {
        match self.origin {
            TreeOrigin::Commit(entries) => entries.contains_path(&Path::new("/").join(path)),
            TreeOrigin::Directory { root, prefix, .. } => path
                .strip_prefix(prefix.unwrap_or_default())
                .is_some_and(|relative_path| root.join(relative_path).is_file()),
        }
    }

    /// Lists the files that only `scan.exclude` removes from a directory. Commits need no such
    /// list, because they are all read again when that setting changes.
    fn list_excluded_files(&self) -> Vec<ListedFile> {
        let TreeOrigin::Directory {
            root,
            prefix,
            exclude: [_, ..],
        } = self.origin
        else {
            return Vec::new();
        };
        let scanned: HashSet<&Path> = self
            .tree
            .files
            .iter()
            .map(|file| &*file.listed.path)
            .collect();
        let mut listing = walk::list_source_files(root, &[], prefix.is_some()).unwrap_or_default();
        listing.files.retain(|file| !scanned.contains(&*file.path));
        listing.files
    }

    fn iter_unreadable_directories(&self) -> impl Iterator<Item = &str> {
        let paths = self.tree.read_failures.keys().map(String::as_str);
        paths.filter(|path| self.tree.find_file(path).is_none())
    }
}

/// Returns the index of each of `messages` of which one of `files` contains most phrases.
fn find_texts<'a>(
    messages: impl IntoIterator<Item = &'a str>,
    files: &[&ListedFile],
) -> Vec<usize> {
    if files.is_empty() {
        return Vec::new();
    }
    let (mut phrases, mut phrase_ranges) = (Vec::new(), Vec::new());
    for message in messages {
        let start = phrases.len();
        phrases.extend(list_phrases(message));
        phrase_ranges.push(start..phrases.len());
    }
    let matcher =
        AhoCorasick::new(&phrases).expect("the phrases are within the size limit of the automaton");
    let indexes = files.par_iter().flat_map_iter(|file| {
        let bytes = file.read_bytes().unwrap_or_default();
        let found: HashSet<usize> = (matcher.find_overlapping_iter(&bytes))
            .map(|found| found.pattern().as_usize())
            .collect();
        let ranges = phrase_ranges.iter().enumerate();
        ranges.filter_map(move |(index, range)| {
            let found_count = range.clone().filter(|id| found.contains(id)).count();
            (found_count * 2 > range.len()).then_some(index)
        })
    });
    indexes.collect()
}

/// Returns each sequence of `PHRASE_WORD_COUNT` words between the placeholders of `message`, and
/// each shorter text between two placeholders.
fn list_phrases(message: &str) -> Vec<String> {
    let mut phrases = Vec::new();
    for part in Message::new(message.to_owned()).iter_fixed_parts() {
        // Quotes and line breaks are escaped in the source.
        for segment in part.split(['"', '\'', '\\', '\n']) {
            let words: Vec<&str> = segment.split_whitespace().collect();
            let windows = words.windows(words.len().clamp(1, PHRASE_WORD_COUNT));
            phrases.extend(windows.map(|window| window.join(" ")));
        }
    }
    phrases.retain(|phrase| phrase.contains(char::is_alphabetic));
    phrases
}
