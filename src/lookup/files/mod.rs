//! Reads the files of a built site from a directory, a bundle or a web server.
//!
//! Files are read on demand, so a search loads only the shards that it needs.

#[cfg_attr(not(feature = "http"), path = "http_disabled.rs")]
mod http;
mod read;
mod single_file;
mod zip;

use std::{
    fmt,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use foldhash::HashMap;
use rayon::prelude::*;

use self::{http::RemoteSite, read::read_text, single_file::SingleFileSite, zip::ZipSite};
use crate::{
    diagnostic::{self, Error, Problem},
    markup::is_http_url,
    paths,
};

/// The text files of a built site, by path. Clones share the same storage.
#[derive(Clone)]
pub struct SiteFiles {
    /// The path of the site, or its root URL without credentials.
    location: String,
    storage: Arc<SiteStorage>,
}

enum SiteStorage {
    Directory(PathBuf),
    /// The content of each file, by path.
    Memory(HashMap<String, Vec<u8>>),
    Zip(ZipSite),
    SingleFile(SingleFileSite),
    Remote(Box<RemoteSite>),
}

/// A value that changes when the site is rebuilt with different content.
#[derive(PartialEq)]
pub enum SiteRevision {
    /// The manifest of the search index, which contains the content hashes of all shards.
    Manifest(String),
    /// The modification time of a bundle.
    ModificationTime(SystemTime),
}

impl SiteFiles {
    /// Refers to the site in `directory`, without accessing the file system.
    pub fn from_directory(directory: PathBuf) -> Self {
        Self {
            location: directory.display().to_string(),
            storage: Arc::new(SiteStorage::Directory(directory)),
        }
    }

    /// Creates a site from pairs of a path and the content of that file.
    pub(crate) fn from_memory(files: Vec<(String, Vec<u8>)>) -> Self {
        Self {
            location: "the inputs".to_owned(),
            storage: Arc::new(SiteStorage::Memory(files.into_iter().collect())),
        }
    }

    /// Opens the site at `location`: a directory, a bundle, or an `http://` or `https://` URL.
    pub fn open(location: &Path) -> diagnostic::Result<Self> {
        let path = location.display().to_string();
        let storage = SiteStorage::open(location).map_err(|error| Problem::InvalidSite {
            path: path.clone(),
            reason: error.to_string(),
        })?;
        let location = match &storage {
            SiteStorage::Remote(site) => site.root_url().to_string(),
            _ => path,
        };
        Ok(Self {
            location,
            storage: Arc::new(storage),
        })
    }

    /// Returns the URL of the site's root, or `None` if the site is not read from a server.
    pub(crate) fn get_root_url(&self) -> Option<String> {
        matches!(*self.storage, SiteStorage::Remote(_)).then(|| self.location.clone())
    }

    /// Returns the prefix that turns a page's path into its location, for a site with no base URL.
    pub(crate) fn get_location_prefix(&self) -> String {
        let location = &self.location;
        match &*self.storage {
            SiteStorage::Zip(site) => format!("{location}/{}", site.root_directory()),
            SiteStorage::SingleFile(_) => format!("{location}#/"),
            SiteStorage::Directory(_) | SiteStorage::Memory(_) | SiteStorage::Remote(_) => {
                format!("{}/", location.trim_end_matches('/'))
            }
        }
    }

    pub(crate) fn read_revision(&self) -> Result<SiteRevision, String> {
        match *self.storage {
            SiteStorage::Directory(_) | SiteStorage::Memory(_) | SiteStorage::Remote(_) => self
                .read_file(paths::SEARCH_MANIFEST)
                .map(SiteRevision::Manifest),
            SiteStorage::Zip(_) | SiteStorage::SingleFile(_) => fs::metadata(&self.location)
                .and_then(|metadata| metadata.modified())
                .map(SiteRevision::ModificationTime)
                .map_err(|error| format!("cannot read the bundle's modification time: {error}")),
        }
    }

    /// Returns the text of the file at `path`, or an error message that names `path`.
    pub(crate) fn read_file(&self, path: &str) -> Result<String, String> {
        self.storage
            .read_file(path)
            .map_err(|error| format!("cannot read {path}: {error}"))
    }

    /// Reads the files at `paths` in parallel, and stops at the first error.
    pub(crate) fn read_files(&self, paths: &[String]) -> Result<Vec<String>, String> {
        self.run_in_thread_pool(|| paths.par_iter().map(|path| self.read_file(path)).collect())
    }

    /// Returns the HTML of the page at `url_path`, which has no extension if URLs are clean.
    pub(crate) fn read_page(&self, url_path: &str) -> Result<String, String> {
        let [path, fallback_path] = paths::list_candidate_files(url_path);
        let html = match self.storage.read_file(&path) {
            Err(error) if is_missing_file(&error) && !path.ends_with(".html") => {
                self.storage.read_file(&fallback_path)
            }
            result => result,
        };
        html.map_err(|error| format!("cannot read {url_path}: {error}"))
    }

    /// Runs `operation`, which reads files through rayon. A remote site has its own thread pool,
    /// because concurrent HTTP requests need more threads than there are cores.
    pub(crate) fn run_in_thread_pool<T: Send>(&self, operation: impl FnOnce() -> T + Send) -> T {
        match &*self.storage {
            SiteStorage::Remote(site) => site.thread_pool().install(operation),
            _ => operation(),
        }
    }

    /// Creates the error that reports that this site cannot be searched because of `reason`.
    pub(crate) fn create_error(&self, reason: String) -> Error {
        Problem::InvalidSite {
            path: self.location.clone(),
            reason,
        }
        .into()
    }
}

impl fmt::Debug for SiteFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SiteFiles").field(&self.location).finish()
    }
}

impl SiteStorage {
    fn open(location: &Path) -> io::Result<Self> {
        if let Some(url) = location.to_str().filter(|text| is_http_url(text)) {
            Ok(Self::Remote(Box::new(RemoteSite::open(url)?)))
        } else if fs::metadata(location)?.is_dir() {
            Ok(Self::Directory(location.to_owned()))
        } else if zip::is_zip_file(location)? {
            ZipSite::open(location).map(Self::Zip)
        } else {
            SingleFileSite::open(location).map(Self::SingleFile)
        }
    }

    fn read_file(&self, path: &str) -> io::Result<String> {
        // `path` comes from the search index or from an MCP client, so it is untrusted.
        if !paths::is_inside_site(path) {
            return Err(io::Error::other("the path is outside the site"));
        }
        match self {
            Self::Directory(directory) => read_text(File::open(directory.join(path))?),
            Self::Memory(files) => {
                read_text(files.get(path).ok_or(io::ErrorKind::NotFound)?.as_slice())
            }
            Self::Zip(site) => site.read_file(path),
            Self::SingleFile(site) => site.read_file(path),
            Self::Remote(site) => site.read_file(path),
        }
    }
}

fn is_missing_file(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::IsADirectory
    )
}
