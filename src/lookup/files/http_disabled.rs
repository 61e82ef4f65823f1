//! Replaces `http/` in a build without the `http` feature, where no remote site can be opened.

use std::io;

use rayon::ThreadPool;
use url::Url;

pub enum RemoteSite {}

impl RemoteSite {
    pub fn open(_site_url: &str) -> io::Result<Self> {
        Err(io::Error::other(
            "cannot read a URL, because faultbook was compiled without the `http` feature",
        ))
    }

    pub fn root_url(&self) -> &Url {
        match *self {}
    }

    pub fn thread_pool(&self) -> &ThreadPool {
        match *self {}
    }

    pub fn read_file(&self, _path: &str) -> io::Result<String> {
        match *self {}
    }
}
