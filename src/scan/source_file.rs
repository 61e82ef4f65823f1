//! A source file, and the error sites and definitions that were extracted from it.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use super::{
    definition::FileDefinitions,
    expr::ErrorSite,
    facts::FileFacts,
    languages::{LANGUAGES, SourceLanguage},
    limit::ScanLimit,
    naming,
    skipped::SkipReason,
};
use crate::{decode, diagnostic::Diagnostic};

/// In bytes. A syntax tree needs about 40 times the memory of its source, and larger files are
/// almost always generated.
pub const MAX_FILE_SIZE: u64 = 3_000_000;

/// A source or resource file of a directory or of a commit.
pub struct ListedFile {
    pub path: PathBuf,
    pub size: u64,
    /// `None` for a file on disk.
    pub blob: Option<Arc<Blob>>,
}

/// One revision of a file in git, shared by all commits that contain it.
#[derive(Default)]
pub struct Blob {
    pub bytes: Vec<u8>,
    pub parsed: OnceLock<Arc<ParsedSource>>,
}

pub struct SourceFile {
    pub listed: ListedFile,
    /// The path from the repository root, with forward slashes.
    pub name: String,
    /// The index into `LANGUAGES`.
    pub language_index: usize,
    /// Empty if the file was not parsed.
    pub contents: Arc<ParsedSource>,
    pub coverage: Coverage,
    /// The reason why all or a part of the file could not be read.
    pub warning: Option<Diagnostic>,
    /// True if a prefilter has selected the file for parsing.
    pub is_selected: bool,
    pub skip_reason: Option<SkipReason>,
    /// The first line that has reached each limit. Set when the records are extracted.
    pub reached_limits: OnceLock<BTreeMap<ScanLimit, u32>>,
}

/// How much of a file a scan has seen. Only a complete scan proves that a message is absent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Complete,
    /// The file has a syntax error.
    Partial,
    /// The file is unreadable, too large, generated or minified.
    Skipped,
}

#[derive(Default)]
pub struct ParsedSource {
    pub sites: Vec<ErrorSite>,
    pub definitions: FileDefinitions,
    pub facts: FileFacts,
    /// The zero-based index of the first line with a syntax error.
    pub syntax_error_line: Option<usize>,
}

impl ListedFile {
    /// Reads at most `MAX_FILE_SIZE` bytes, converting UTF-16 to UTF-8.
    pub fn read_bytes(&self) -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> = match &self.blob {
            Some(blob) => Box::new(&blob.bytes[..]),
            None => Box::new(File::open(&self.path)?),
        };
        let mut bytes = Vec::with_capacity(self.size.min(MAX_FILE_SIZE) as usize + 1);
        decode::create_utf8_reader(source)
            .take(MAX_FILE_SIZE)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns the result of `parse`, which is called at most once for each blob.
    pub fn get_or_parse(&self, parse: impl FnOnce() -> ParsedSource) -> Arc<ParsedSource> {
        match &self.blob {
            Some(blob) => Arc::clone(blob.parsed.get_or_init(|| Arc::new(parse()))),
            None => Arc::new(parse()),
        }
    }
}

/// Converts `bytes` to text with LF line endings. An invalid byte becomes U+FFFD.
pub fn decode_source(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n")
}

impl SourceFile {
    pub fn new(listed: ListedFile, name: String, language_index: usize) -> Self {
        Self {
            listed,
            name,
            language_index,
            contents: Arc::default(),
            coverage: Coverage::Complete,
            warning: None,
            is_selected: false,
            skip_reason: None,
            reached_limits: OnceLock::new(),
        }
    }

    /// Returns `true` if a message that the scan has not found is not in this file.
    pub fn is_completely_seen(&self) -> bool {
        let limits = self.reached_limits.get();
        self.coverage == Coverage::Complete && limits.is_none_or(BTreeMap::is_empty)
    }

    pub fn get_language(&self) -> &'static SourceLanguage {
        &LANGUAGES[self.language_index]
    }

    /// Returns the parent directory of `name`, or `""` for a file in the repository root.
    pub fn get_directory(&self) -> &str {
        self.name
            .rsplit_once('/')
            .map_or("", |(directory, _)| directory)
    }

    /// Returns `true` if the name of the file or of its directory refers to errors.
    pub fn is_error_module(&self) -> bool {
        let directory = self.get_directory().rsplit('/').next().unwrap_or_default();
        naming::has_error_word(self.get_stem()) || naming::has_error_word(directory)
    }

    /// Returns the file name without its extension.
    pub fn get_stem(&self) -> &str {
        Path::new(&self.name)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    }
}
