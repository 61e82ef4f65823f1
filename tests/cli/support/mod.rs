//! A test project in a temporary directory, with helpers to run the binary and inspect its output.

mod crawl;
mod git;
mod host;
mod page;

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub use crawl::assert_links_resolve;
pub use git::{commit_all_files, create_git_command, run_git};
pub use host::StaticServer;
pub use page::Page;
use serde_json::{Value, json};

pub const LEASE_PAGE: &str = "errors/acme/queue/lease-expired.html";

pub type FileTree = BTreeMap<String, Vec<u8>>;

pub struct Project(tempfile::TempDir);

pub struct CommandOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Returns the absolute path of `path`, which is relative to the repository root.
pub fn get_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Creates a record of the repository `acme/app`, extended with `fields`.
pub fn create_record(id: &str, message: &str, fields: Value) -> Value {
    let mut record = json!({ "id": id, "slug": id, "repo": "acme/app", "errorMessage": message });
    record
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    record
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Creates a project whose `data` directory is a copy of `tests/demo`.
    pub fn with_demo_data() -> Self {
        Self::from_fixture("tests/demo", "data/")
    }

    /// Creates a project from the repository directory `directory`, adding `prefix` to each path.
    pub fn from_fixture(directory: &str, prefix: &str) -> Self {
        let project = Self::new();
        for (path, bytes) in read_directory_tree(&get_repository_path(directory)) {
            project.write_file(&format!("{prefix}{path}"), bytes);
        }
        project
    }

    pub fn with_records(records: impl IntoIterator<Item = Value>) -> Self {
        let project = Self::new();
        project.write_records(records);
        project
    }

    pub fn resolve_path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write_file(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.resolve_path(path).parent().unwrap()).unwrap();
        fs::write(self.resolve_path(path), content).unwrap();
        self
    }

    /// Writes a sparse file of `size` zero bytes, which uses no disk space.
    pub fn write_sparse_file(&self, path: &str, size: u64) -> &Self {
        self.write_file(path, "");
        fs::File::options()
            .write(true)
            .open(self.resolve_path(path))
            .unwrap()
            .set_len(size)
            .unwrap();
        self
    }

    pub fn write_records(&self, records: impl IntoIterator<Item = Value>) -> &Self {
        self.write_file("data/records.json", Value::from_iter(records).to_string())
    }

    pub fn write_config(&self, toml: &str) -> &Self {
        self.write_file("faultbook.toml", toml)
    }

    /// Creates a `faultbook` command. `arguments` is split at white space.
    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_faultbook"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for proxy in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(proxy).env_remove(proxy.to_uppercase());
        }
        command
    }

    pub fn run_command(&self, arguments: &str) -> CommandOutput {
        self.run_with_stdin(arguments, "")
    }

    pub fn run_with_stdin(&self, arguments: &str, input: impl AsRef<[u8]>) -> CommandOutput {
        let mut child = self.create_command(arguments).spawn().unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_ref())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        CommandOutput {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn build_site(&self) -> &Self {
        self.run_command("build").assert_success();
        self
    }

    #[track_caller]
    pub fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.resolve_path(path))
            .unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
    }

    #[track_caller]
    pub fn read_page(&self, path: &str) -> Page {
        Page::parse(&self.read_file(&format!("public/{path}")))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.resolve_path(path).exists()
    }

    pub fn read_tree(&self, directory: &str) -> FileTree {
        read_directory_tree(&self.resolve_path(directory))
    }

    /// Reads the site in `directory` without `.faultbook`, which depends on the build history.
    pub fn read_published_files(&self, directory: &str) -> FileTree {
        self.read_tree(directory)
            .into_iter()
            .filter(|(path, _)| !path.starts_with(".faultbook"))
            .collect()
    }

    /// Returns the paths in the site that start with `directory`, except for index pages.
    pub fn list_pages(&self, directory: &str) -> Vec<String> {
        let paths = self.read_tree("public").into_keys();
        paths
            .filter(|path| path.starts_with(directory) && !path.ends_with("/index.html"))
            .collect()
    }

    /// Searches the built site through the library.
    pub fn search_site(&self, text: &str) -> Vec<faultbook::Hit> {
        let options = faultbook::Options {
            out: Some(self.resolve_path("public")),
            ..<_>::default()
        };
        faultbook::Project::open(options)
            .unwrap()
            .search_site(text, 5)
            .unwrap()
            .hits
    }
}

impl CommandOutput {
    #[track_caller]
    pub fn assert_success(self) -> Self {
        self.assert_exit_code(0)
    }

    #[track_caller]
    pub fn assert_exit_code(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_stderr_contains(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "expected {text:?} in:\n{}",
            self.stderr
        );
        self
    }

    pub fn parse_json(&self) -> Vec<Value> {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Asserts that two trees are equal. On failure, prints only the paths that differ.
#[track_caller]
pub fn assert_trees_equal(left: &FileTree, right: &FileTree) {
    let differing_paths: Vec<&String> = left
        .keys()
        .chain(right.keys())
        .filter(|path| left.get(*path) != right.get(*path))
        .collect();
    assert!(
        differing_paths.is_empty(),
        "these files differ: {differing_paths:?}"
    );
}

fn read_directory_tree(directory: &Path) -> FileTree {
    let files = walkdir::WalkDir::new(directory)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.relative_path().to_str().unwrap().replace('\\', "/"),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}
