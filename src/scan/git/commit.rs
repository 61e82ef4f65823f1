//! Reads the source files of a commit from the object database, without a checkout.

use std::{
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread,
};

use foldhash::HashMap;
use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};

use super::{checkout::Checkout, command::Git};
use crate::{
    diagnostic::Result,
    scan::{
        files::ParserSet,
        source_file::{Blob, ListedFile, MAX_FILE_SIZE},
        tree::SourceTree,
        walk::{self, FileTree, SourceListing},
    },
};

/// In descending order of precedence, as in a walk of a directory.
const IGNORE_FILE_NAMES: [&str; 2] = [".ignore", ".gitignore"];

/// The path of a file and the id of its blob. A parse result depends on both.
type BlobKey = (PathBuf, String);

/// Reads commits one after another. A file that is unchanged from the previous commit is neither
/// read nor parsed again.
pub struct CommitReader<'a> {
    git: &'a Git,
    prefix: &'a str,
    /// The scanned directory. In a commit, the repository root has the path `/`.
    root: PathBuf,
    rules: Gitignore,
    parsers: &'a ParserSet,
    blobs: HashMap<BlobKey, Arc<Blob>>,
    ignore_files: HashMap<BlobKey, Gitignore>,
}

/// The entries of a commit: the name and the kind of each, by directory.
#[derive(Default)]
pub struct CommitTree(HashMap<PathBuf, Vec<(String, TreeEntry)>>);

enum TreeEntry {
    Directory,
    /// A regular file, with the id of its blob.
    File(String),
    /// A symbolic link or a submodule.
    Other,
}

impl<'a> CommitReader<'a> {
    /// `exclude` is the setting `scan.exclude`.
    pub fn new(checkout: &'a Checkout, exclude: &[String], parsers: &'a ParserSet) -> Result<Self> {
        let root = Path::new("/").join(checkout.prefix.trim_end_matches('/'));
        Ok(Self {
            git: &checkout.git,
            prefix: &checkout.prefix,
            rules: walk::build_exclude_rules(&root, exclude)?,
            root,
            parsers,
            blobs: HashMap::default(),
            ignore_files: HashMap::default(),
        })
    }

    /// Parses each of `commits`, and passes its index, its sources and its entries to `consume`.
    /// Reads only the files whose path from the repository root `is_requested` accepts.
    ///
    /// Git, the parser and `consume` work on three consecutive commits at a time, because each of
    /// them alone would leave cores idle.
    pub fn read_commits(
        &mut self,
        commits: &[String],
        is_requested: &(dyn Fn(&Path) -> bool + Sync),
        mut consume: impl FnMut(usize, SourceTree, CommitTree),
    ) -> Result<()> {
        let (root, prefix, parsers) = (self.root.clone(), self.prefix, self.parsers);
        let parse_listing = |(listing, entries)| {
            let sources = SourceTree::parse_listing(listing, &root, prefix, parsers, &());
            (sources, entries)
        };
        thread::scope(|scope| {
            let listings = (commits.iter()).map(|commit| self.list_commit(commit, is_requested));
            let trees = prefetch_items(scope, listings).map(|result| result.map(parse_listing));
            for (index, tree) in prefetch_items(scope, trees).enumerate() {
                let (sources, entries) = tree?;
                consume(index, sources, entries);
            }
            Ok(())
        })
    }

    fn list_commit(
        &mut self,
        commit: &str,
        is_requested: &dyn Fn(&Path) -> bool,
    ) -> Result<(SourceListing, CommitTree)> {
        let arguments = ["ls-tree", "-r", "-t", "-z", "--full-tree", "--", commit];
        let tree = CommitTree::parse(&self.git.query(&arguments)?.unwrap_or_default());
        self.load_ignore_files(&tree)?;
        let mut keys = Vec::new();
        self.select_files(&tree, &self.root, &mut keys);
        keys.retain(|(path, _)| path.strip_prefix("/").is_ok_and(is_requested));
        self.load_blobs(keys)?;

        let files = self.blobs.iter().map(|((path, _), blob)| ListedFile {
            path: path.clone(),
            size: blob.bytes.len() as u64,
            blob: Some(Arc::clone(blob)),
        });
        let listing = SourceListing {
            files: files.collect(),
            ..SourceListing::default()
        };
        Ok((listing, tree))
    }

    /// Appends to `keys` each file under `directory` that a scan of a checkout would read.
    fn select_files(&self, tree: &CommitTree, directory: &Path, keys: &mut Vec<BlobKey>) {
        let ignore_files: Vec<&Gitignore> = IGNORE_FILE_NAMES
            .iter()
            .flat_map(|name| directory.ancestors().map(move |parent| parent.join(name)))
            .filter_map(|path| self.ignore_files.get(&tree.find_blob(path)?))
            .collect();
        for (name, entry) in tree.list_entries(directory) {
            let path = directory.join(name);
            let is_directory = matches!(entry, TreeEntry::Directory);
            if walk::find_skip_reason(&path, is_directory, &self.rules, tree).is_some()
                || is_ignored(&path, name, is_directory, &ignore_files)
            {
                continue;
            }
            match entry {
                TreeEntry::Directory => self.select_files(tree, &path, keys),
                TreeEntry::File(id) => keys.push((path, id.clone())),
                TreeEntry::Other => {}
            }
        }
    }

    fn load_ignore_files(&mut self, tree: &CommitTree) -> Result<()> {
        let keys: Vec<BlobKey> = (tree.0.keys())
            .flat_map(|directory| IGNORE_FILE_NAMES.map(|name| directory.join(name)))
            .filter_map(|path| tree.find_blob(path))
            .filter(|key| !self.ignore_files.contains_key(key))
            .collect();
        let contents = self.read_blobs(&keys)?;
        for (key, bytes) in keys.into_iter().zip(contents) {
            let rules = parse_ignore_file(&key.0, &bytes);
            self.ignore_files.insert(key, rules);
        }
        Ok(())
    }

    /// Replaces `self.blobs` with the blobs of `keys`.
    fn load_blobs(&mut self, keys: Vec<BlobKey>) -> Result<()> {
        let mut previous_blobs = std::mem::take(&mut self.blobs);
        let mut missing_keys = Vec::new();
        for key in keys {
            match previous_blobs.remove(&key) {
                Some(blob) => _ = self.blobs.insert(key, blob),
                None => missing_keys.push(key),
            }
        }
        drop(previous_blobs);
        let blobs = self.read_blobs(&missing_keys)?.into_iter().map(|bytes| {
            Arc::new(Blob {
                bytes,
                ..Blob::default()
            })
        });
        self.blobs.extend(missing_keys.into_iter().zip(blobs));
        Ok(())
    }

    fn read_blobs(&self, keys: &[BlobKey]) -> Result<Vec<Vec<u8>>> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let input: String = keys.iter().map(|(_, id)| format!("{id}\n")).collect();
        let arguments = ["cat-file", "--batch=%(objectsize)", "--buffer"];
        let contents = self.git.stream_output(&arguments, &input, |output| {
            keys.iter().map(|_| read_batch_object(output)).collect()
        })?;
        Ok(contents.unwrap_or_default())
    }
}

impl CommitTree {
    /// Parses the output of `git ls-tree -r -t -z`.
    fn parse(listing: &str) -> Self {
        let mut tree = Self::default();
        for (metadata, path) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            let entry = match metadata.split(' ').collect::<Vec<_>>()[..] {
                [_, "tree", _] => TreeEntry::Directory,
                [mode, "blob", id] if mode.starts_with("100") => TreeEntry::File(id.to_owned()),
                _ => TreeEntry::Other,
            };
            let (directory, name) = path.rsplit_once('/').unwrap_or(("", path));
            let entries = tree.0.entry(Path::new("/").join(directory)).or_default();
            entries.push((name.to_owned(), entry));
        }
        tree
    }

    fn list_entries(&self, directory: &Path) -> &[(String, TreeEntry)] {
        self.0.get(directory).map_or(&[], Vec::as_slice)
    }

    fn find_entry(&self, path: &Path) -> Option<&TreeEntry> {
        let file_name = path.file_name()?;
        let mut entries = self.list_entries(path.parent()?).iter();
        Some(&entries.find(|(name, _)| **name == *file_name)?.1)
    }

    fn find_blob(&self, path: PathBuf) -> Option<BlobKey> {
        match self.find_entry(&path)? {
            TreeEntry::File(id) => Some((path, id.clone())),
            _ => None,
        }
    }
}

impl FileTree for CommitTree {
    fn contains_path(&self, path: &Path) -> bool {
        self.find_entry(path).is_some()
    }

    fn list_names(&self, directory: &Path) -> Option<Vec<String>> {
        let entries = self.0.get(directory)?;
        Some(entries.iter().map(|(name, _)| name.clone()).collect())
    }
}

/// Iterates over `items` on another thread, which stays one item ahead of the returned iterator.
fn prefetch_items<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    mut items: impl Iterator<Item = T> + Send + 'scope,
) -> mpsc::IntoIter<T> {
    let (sender, receiver) = mpsc::sync_channel(0);
    scope.spawn(move || items.all(|item| sender.send(item).is_ok()));
    receiver.into_iter()
}

/// Applies the first of `ignore_files` that has a rule for `path`. Without a rule, `path` is
/// ignored if it is hidden.
fn is_ignored(path: &Path, name: &str, is_directory: bool, ignore_files: &[&Gitignore]) -> bool {
    let mut matches = ignore_files
        .iter()
        .map(|rules| rules.matched(path, is_directory));
    match matches.find(|result| !result.is_none()) {
        Some(result) => matches!(result, Match::Ignore(_)),
        None => name.starts_with('.'),
    }
}

/// Skips invalid patterns, as git does.
fn parse_ignore_file(path: &Path, bytes: &[u8]) -> Gitignore {
    let mut builder = GitignoreBuilder::new(path.parent().unwrap_or(path));
    let text = String::from_utf8_lossy(bytes);
    for line in text.trim_start_matches('\u{feff}').lines() {
        _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// Reads one object from `git cat-file --batch`. Keeps at most one byte more than `MAX_FILE_SIZE`,
/// which is enough to detect that the file is too large.
fn read_batch_object(output: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let size: u64 = header
        .trim_end()
        .parse()
        .map_err(|_| io::Error::other(format!("object {}", header.trim_end())))?;
    let kept_size = size.min(MAX_FILE_SIZE + 1);
    let mut bytes = vec![0; kept_size as usize];
    output.read_exact(&mut bytes)?;
    // A line feed follows each object.
    io::copy(&mut output.take(size - kept_size + 1), &mut io::sink())?;
    Ok(bytes)
}
