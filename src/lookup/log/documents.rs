//! Reads every message and code from a search index. `docs/search.md` describes the format.

use std::{num::NonZeroUsize, sync::OnceLock};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::haystack::extract_letters;
use crate::{lookup::files::SiteFiles, paths, scripts, text::get_file_name};

// The column indices of a document's row.
const KIND_COLUMN: usize = 1;
const PARTS_COLUMN: usize = 3;
const REPO_COLUMN: usize = 4;
const CODE_COLUMN: usize = 7;
const CLASS_COLUMN: usize = 8;
const LOCATIONS_COLUMN: usize = 9;

/// In bytes. A shorter name is ignored, because it can occur in an id by chance.
const MIN_NAME_LENGTH: usize = 3;

/// The fields of an error document that the filter uses. They are empty for other kinds.
#[derive(Default)]
#[cfg_attr(
    test,
    derive(Debug, Clone, Deserialize, serde::Serialize),
    serde(default)
)]
pub struct FilterDocument {
    /// The message, split into alternating fixed text and placeholders.
    pub parts: Vec<String>,
    pub code: String,
    pub repo: String,
    #[cfg_attr(test, serde(rename = "errorClass"))]
    pub error_class: String,
    /// The path and line number of each source location that raises the error.
    pub locations: Vec<(String, u32)>,
    #[cfg_attr(test, serde(skip))]
    pub(super) origin_names: OnceLock<Vec<Vec<u8>>>,
}

impl FilterDocument {
    /// Returns whether one of the locations has the same file name as `path`, ignoring case.
    pub fn has_source_file(&self, path: &str) -> bool {
        self.locations.iter().any(|(source_path, _)| {
            get_file_name(source_path).eq_ignore_ascii_case(get_file_name(path))
        })
    }

    /// Returns the letters of the names that can identify the error's origin in a log: the stems of
    /// its source files and of their parent directories, its repository, and its class.
    pub fn get_origin_names(&self) -> &[Vec<u8>] {
        self.origin_names.get_or_init(|| {
            self.locations
                .iter()
                .flat_map(|(path, _)| path.rsplit(['/', '\\']).take(2))
                .filter_map(|component| component.split('.').next())
                .chain([get_file_name(&self.repo)])
                .chain(self.error_class.rsplit(['.', ':', '\\']).next())
                .map(extract_letters)
                .filter(|name| name.len() >= MIN_NAME_LENGTH)
                .collect()
        })
    }
}

#[derive(Deserialize)]
struct SearchManifest {
    /// Each message weight, with the number of documents that have it.
    weights: Vec<(u32, usize)>,
    documents: ChunkLayout,
    extension: String,
}

#[derive(Deserialize)]
struct ChunkLayout {
    #[serde(rename = "folder")]
    directory: String,
    #[serde(rename = "perChunk")]
    chunk_size: NonZeroUsize,
}

/// Returns all documents of the index, ordered by document number.
pub fn read_documents(files: &SiteFiles) -> Result<Vec<FilterDocument>, String> {
    let SearchManifest {
        weights,
        documents,
        extension,
    } = read_json(files, paths::SEARCH_MANIFEST, |json| {
        serde_json::from_str(json)
    })?;
    let document_count: usize = weights.iter().map(|(_, count)| count).sum();
    let chunk_count = document_count.div_ceil(documents.chunk_size.get());
    let chunks: Vec<Vec<FilterDocument>> = files.run_in_thread_pool(|| {
        (0..chunk_count)
            .into_par_iter()
            .map(|chunk_index| {
                paths::build_shard_path(&documents.directory, chunk_index, &extension)
            })
            .map(|path| read_json(files, &path, parse_chunk))
            .collect::<Result<_, _>>()
    })?;
    Ok(chunks.into_iter().flatten().collect())
}

fn read_json<T>(
    files: &SiteFiles,
    path: &str,
    parse_json: fn(&str) -> serde_json::Result<T>,
) -> Result<T, String> {
    parse_json(scripts::extract_json(&files.read_file(path)?))
        .map_err(|error| format!("cannot parse {path} as a search index file: {error}"))
}

fn parse_chunk(json: &str) -> serde_json::Result<Vec<FilterDocument>> {
    serde_json::from_str::<Vec<Vec<&RawValue>>>(json)?
        .iter()
        .map(|row| parse_row(row))
        .collect()
}

fn parse_row(row: &[&RawValue]) -> serde_json::Result<FilterDocument> {
    if parse_column::<&str>(row, KIND_COLUMN)? != "error" {
        return Ok(FilterDocument::default());
    }
    Ok(FilterDocument {
        parts: parse_column(row, PARTS_COLUMN)?,
        code: parse_column(row, CODE_COLUMN)?,
        repo: parse_column(row, REPO_COLUMN)?,
        error_class: parse_column(row, CLASS_COLUMN)?,
        locations: parse_column(row, LOCATIONS_COLUMN)?,
        origin_names: OnceLock::new(),
    })
}

/// Returns the default value if `row` has no `column`, because trailing empty columns are optional.
fn parse_column<'a, T: Deserialize<'a> + Default>(
    row: &[&'a RawValue],
    column: usize,
) -> serde_json::Result<T> {
    row.get(column)
        .map_or_else(|| Ok(T::default()), |json| serde_json::from_str(json.get()))
}
