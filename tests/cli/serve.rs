//! The preview server. The reload script is tested in `tests/browser`.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Child,
};

use serde_json::{Value, json};

use crate::support::{Project, create_record};

const PAGE: &str = "/errors/acme/app/x.html";

pub struct PreviewServer {
    process: Child,
    address: String,
}

impl PreviewServer {
    pub fn start(project: &Project) -> Self {
        Self::start_with_arguments(project, "")
    }

    fn start_with_arguments(project: &Project, arguments: &str) -> Self {
        let mut process = project
            .create_command(&format!("serve --port 0 --quiet {arguments}"))
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            process,
            address: line
                .trim_start_matches("Serving at http://")
                .trim_end_matches('/')
                .to_owned(),
        }
    }

    fn fetch_with_host(&self, host: &str, path: &str) -> (u16, String) {
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut response).unwrap();
        (
            response[9..12].parse().unwrap(),
            response.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    pub fn fetch_path(&self, path: &str) -> (u16, String) {
        self.fetch_with_host(&self.address, path)
    }

    /// Returns the state as soon as its attempt differs from `known_attempt`.
    fn poll_state(&self, known_attempt: &Value) -> Value {
        serde_json::from_str(
            &self
                .fetch_path(&format!("/.faultbook/state?{known_attempt}"))
                .1,
        )
        .unwrap()
    }

    /// Returns the response for each of `paths` and the errors, with attempt numbers removed.
    fn capture_responses(&self, paths: &[&str]) -> Vec<(u16, String)> {
        let state = self.poll_state(&Value::Null);
        let site_attempt = state["site"].to_string();
        paths
            .iter()
            .map(|path| self.fetch_path(path))
            .map(|(status, body)| (status, body.replace(&site_attempt, "")))
            .chain([(0, state["errors"].to_string())])
            .collect()
    }

    /// Long-polls like the reload script until `is_done(page, errors)` returns true.
    #[track_caller]
    fn wait_until(&self, is_done: impl Fn(&str, &str) -> bool) {
        let mut known_attempt = Value::Null;
        loop {
            let state = self.poll_state(&known_attempt);
            assert_ne!(
                state["attempt"], known_attempt,
                "timed out waiting for a reload"
            );
            let (status, page) = self.fetch_path(PAGE);
            assert_eq!(status, 200);
            if is_done(&page, state["errors"].as_str().unwrap()) {
                return;
            }
            known_attempt = state["attempt"].clone();
        }
    }
}

impl Drop for PreviewServer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[test]
fn server_serves_only_site_files_and_writes_nothing() {
    let project = Project::with_records([create_record("x", "first", json!({}))]);
    let before = project.write_config("").read_tree("");
    let server = PreviewServer::start(&project);
    assert!(server.address.starts_with("127.0.0.1:"));
    for path in [
        "/",
        PAGE,
        "/errors/acme/app/x",
        "/errors/acme/app/",
        "/search/index.json",
    ] {
        assert_eq!(server.fetch_path(path).0, 200, "{path}");
    }
    for path in [
        "/faultbook.toml",
        "/../faultbook.toml",
        "/%2e%2e/data/records.json",
        "/search/../data/records.json",
    ] {
        let (status, body) = server.fetch_path(path);
        assert!(status == 404 && body.contains("Page not found"), "{path}");
    }
    assert_eq!(server.fetch_with_host("rebound.test", "/").0, 403);
    assert_eq!(project.read_tree(""), before);
}

#[test]
fn server_reloads_on_changes_and_keeps_the_last_valid_site() {
    let project = Project::with_records([create_record("x", "first", json!({}))]);
    let server = PreviewServer::start(&project);
    server.wait_until(|page, _| page.contains("first"));

    project.write_file(
        "saved",
        json!([create_record("x", "second", json!({}))]).to_string(),
    );
    fs::rename(
        project.resolve_path("saved"),
        project.resolve_path("data/records.json"),
    )
    .unwrap();
    server.wait_until(|page, _| page.contains("second"));

    project.write_file("data/records.json", "[{");
    server.wait_until(|page, errors| page.contains("second") && errors.contains("FB201"));
    project.write_records([create_record("x", "third", json!({}))]);
    server.wait_until(|page, errors| page.contains("third") && errors.is_empty());

    project
        .write_file("theme/templates/record.html", "themed")
        .write_config("theme = 'theme'");
    server.wait_until(|page, _| page.starts_with("themed"));
    project.write_file("theme/templates/record.html", "{{ nope }}");
    server
        .wait_until(|page, errors| page.starts_with("themed") && errors.contains("record.html:1"));
}

#[test]
fn server_reloads_after_the_manual_changes() {
    let project =
        Project::with_records([create_record("x", "full", json!({ "errorCode": "Q-1" }))]);
    project
        .write_config("docs = [{ path = 'docs', url = 'https://d.test/{path}' }]")
        .write_file("docs/guide/a.md", "After Q-1, retry.");
    let server = PreviewServer::start(&project);
    server.wait_until(|page, _| page.contains("After Q-1, retry."));
    project.write_file("docs/guide/a.md", "After Q-1, restart.");
    server.wait_until(|page, _| page.contains("After Q-1, restart."));
}

#[test]
fn site_attempt_changes_after_a_restart() {
    let project = Project::with_records([create_record("x", "first", json!({}))]);
    let before = PreviewServer::start(&project).poll_state(&Value::Null);
    let after = PreviewServer::start(&project).poll_state(&before["attempt"]);
    assert_ne!(before["site"], after["site"]);
}

#[test]
fn keep_going_serves_an_error_page_for_an_invalid_record() {
    let records = [
        create_record("x", "fine", json!({})),
        create_record("y", "broken", json!({ "lineNumber": "ten" })),
    ];
    let project = Project::with_records(records);
    let server = PreviewServer::start_with_arguments(&project, "--keep-going");
    server.wait_until(|page, errors| page.contains("fine") && errors.contains("FB204"));
    let (status, page) = server.fetch_path("/errors/acme/app/y.html");
    assert!(
        status == 500 && page.contains("FB204") && page.contains("lineNumber"),
        "{page}"
    );
}

#[test]
fn state_contains_warnings_until_they_are_fixed() {
    let project = Project::with_records([create_record("x", "first", json!({}))]);
    project.write_file("data/why.md", "---\nexplains: missing\n---\nExplained.");
    let server = PreviewServer::start(&project);
    let state = server.poll_state(&Value::Null);
    let warnings = state["warnings"].as_str().unwrap();
    assert!(
        warnings.starts_with("warning[") && warnings.contains("why.md"),
        "{state}"
    );
    assert_eq!(state["errors"], "");

    project.write_file("data/why.md", "---\nexplains: x\n---\nExplained.");
    server.wait_until(|page, _| page.contains("Explained."));
    assert_eq!(server.poll_state(&Value::Null)["warnings"], "");
}

fn write_record(project: &Project, path: &str, message: &str) {
    project.write_file(path, create_record("x", message, json!({})).to_string());
}

#[test]
fn server_watches_created_and_renamed_directories() {
    let project = Project::with_records([create_record("other", "other", json!({}))]);
    write_record(&project, "data/a/x.json", "first");
    let server = PreviewServer::start(&project);
    server.wait_until(|page, _| page.contains("first"));

    fs::rename(
        project.resolve_path("data/a"),
        project.resolve_path("data/b"),
    )
    .unwrap();
    write_record(&project, "data/b/x.json", "second");
    server.wait_until(|page, _| page.contains("second"));
    write_record(&project, "data/b/x.json", "third");
    server.wait_until(|page, _| page.contains("third"));

    project.write_file("data/c/d/y.json", "{");
    server.wait_until(|_, errors| errors.contains("FB201"));
    project.write_file(
        "data/c/d/y.json",
        create_record("y", "fixed", json!({})).to_string(),
    );
    server.wait_until(|_, errors| errors.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn server_does_not_watch_ignored_directories() {
    let project = Project::with_records([create_record("x", "first", json!({}))]);
    project
        .run_command("build --out data/old-site")
        .assert_success();
    project
        .write_file("data/node_modules/a/b.json", "{}")
        .write_file("data/.git/objects/a", "")
        .write_file("elsewhere/deep/a", "");
    std::os::unix::fs::symlink(
        project.resolve_path("elsewhere"),
        project.resolve_path("data/link"),
    )
    .unwrap();
    let server = PreviewServer::start(&project);
    server.wait_until(|page, _| page.contains("first"));

    let descriptors = fs::read_dir(format!("/proc/{}/fdinfo", server.process.id())).unwrap();
    let descriptor_details =
        descriptors.filter_map(|entry| fs::read_to_string(entry.unwrap().path()).ok());
    assert_eq!(
        String::from_iter(descriptor_details)
            .matches("inotify wd:")
            .count(),
        2,
        "expected watches on the project directory and on `data`"
    );
}

/// The path and the new content of an edited file.
type FileEdit = (&'static str, String);

fn create_record_at_line(id: &str, line_number: u32) -> Value {
    create_record(
        id,
        "the disk is full",
        json!({ "filePath": "a.rs", "lineNumber": line_number }),
    )
}

fn edit_record(message: &str, fields: Value) -> FileEdit {
    (
        "data/x.json",
        create_record("x", message, fields).to_string(),
    )
}

#[test]
fn reload_after_editing_a_record_equals_a_restart() {
    let project =
        Project::with_records([create_record_at_line("y", 1), create_record_at_line("z", 9)]);
    project.write_file(
        "data/x.json",
        create_record("x", "first", json!({})).to_string(),
    );
    project.write_file("data/why.md", "---\nexplains: y\n---\nExplained.");
    project.write_file(
        "data/note.md",
        "---\ntitle: Leases\nrepo: acme/app\n---\nEnds `the lease ran out too early`.",
    );
    project.write_config("").build_site();

    assert_reloads_equal_restarts(
        &project,
        &["x", "y", "z", "moved"],
        [
            edit_record(
                "the lease ran out too early",
                json!({ "tags": ["io"], "filePath": "a.rs", "lineNumber": 5 }),
            ),
            (
                "data/records.json",
                json!([create_record_at_line("y", 7), create_record_at_line("z", 9)]).to_string(),
            ),
            (
                "data/why.md",
                "---\nexplains: [y, z]\n---\nExplained anew.".to_owned(),
            ),
            edit_record("second", json!({ "slug": "moved" })),
            edit_record("third", json!({ "slug": "moved" })),
            edit_record("broken", json!({ "lineNumber": "ten" })),
            edit_record("fourth", json!({})),
            edit_record("fifth", json!({ "draft": true })),
            (
                "data/x.json",
                json!({ "repo": "acme/app", "errorMessage": "first" }).to_string(),
            ),
            ("faultbook.toml", "title = 'Renamed'".to_owned()),
        ],
    );
}

fn create_record_without_id(documentation: &str) -> Value {
    let mut record = create_record(
        "u",
        "no id",
        json!({ "errorCode": "U1", "documentation": documentation }),
    );
    record.as_object_mut().unwrap().remove("id");
    record
}

fn create_record_without_slug(message: &str, documentation: &str) -> Value {
    let mut record = create_record("d", message, json!({ "documentation": documentation }));
    record.as_object_mut().unwrap().remove("slug");
    record
}

fn edit_explanation(front_matter: &str, body: &str) -> FileEdit {
    (
        "data/why.md",
        format!("---\nexplains: {front_matter}\n---\n{body}"),
    )
}

#[test]
fn reload_after_editing_an_explanation_equals_a_restart() {
    let project = Project::with_records([create_record("old", "renamed", json!({ "slug": "r" }))]);
    project.write_config("").build_site();
    project.write_file(
        "data/records.json",
        create_record("new", "renamed", json!({ "slug": "r" })).to_string(),
    );
    project.write_file(
        "data/d.json",
        create_record_without_slug("derived", "One.").to_string(),
    );
    project.write_file("data/u.json", create_record_without_id("One.").to_string());
    project.write_file(
        "data/c.json",
        create_record("c", "coded", json!({ "errorCode": "old" })).to_string(),
    );
    project.write_file("data/why.md", "---\nexplains: [d, new]\n---\nExplained.");
    project.write_file("data/code.md", "---\nexplains: U1\n---\nBy its code.");
    project.write_file(
        "data/note.md",
        "---\ntitle: Leases\nrepo: acme/app\n---\nThey end.",
    );
    project.build_site();

    assert_reloads_equal_restarts(
        &project,
        &["derived", "reworded", "u", "r", "c", "moved"],
        [
            edit_explanation("[d, new]", "Explained anew, with [a link](note.md)."),
            edit_explanation("[d, new]\ntags: [io]", "Tagged."),
            (
                "data/d.json",
                create_record_without_slug("derived", "Two.").to_string(),
            ),
            (
                "data/d.json",
                create_record_without_slug("reworded", "Two.").to_string(),
            ),
            ("data/u.json", create_record_without_id("Two.").to_string()),
            (
                "data/code.md",
                "---\nexplains: U1\n---\nStill by its code.".to_owned(),
            ),
            (
                "data/note.md",
                "---\ntitle: Leases\nrepo: acme/app\n---\nThey end early.".to_owned(),
            ),
            edit_explanation("old", "For a former id, and for a code."),
            edit_explanation("old", "For both again."),
            edit_explanation("d", "For one."),
            edit_explanation("d\nslug: moved", "For one."),
        ],
    );
}

fn serialize_record_with_id(message: &str) -> String {
    json!({ "id": "a", "repo": "acme/app", "errorMessage": message }).to_string()
}

fn create_duplicate_record(severity: &str) -> Value {
    json!({ "repo": "acme/app", "errorMessage": "duplicate", "errorCode": "E1", "severity": severity })
}

#[test]
fn reload_detects_identity_changes_in_fields_that_an_explanation_overrides() {
    let project = Project::with_records([create_duplicate_record("error")]);
    project
        .write_file(
            "data/duplicate.json",
            create_duplicate_record("warning").to_string(),
        )
        .write_file("data/a.json", serialize_record_with_id("before"));
    project.write_file(
        "data/a.md",
        "---\nexplains: a\nerrorMessage: nicer\n---\nExplained.",
    );
    project.write_file(
        "data/duplicates.md",
        "---\nexplains: E1\nseverity: info\n---\nExplained.",
    );
    let edits = [
        ("data/a.json", serialize_record_with_id("after")),
        (
            "data/duplicate.json",
            create_duplicate_record("error").to_string(),
        ),
    ];
    assert_reloads_equal_restarts(
        project.write_config(""),
        &["before", "after", "duplicate"],
        edits,
    );
}

/// Applies each of `edits`, and compares the list pages and the pages of `slugs` with those of a
/// newly started server.
fn assert_reloads_equal_restarts<const N: usize>(
    project: &Project,
    slugs: &[&str],
    edits: [FileEdit; N],
) {
    let pages = Vec::from_iter(
        slugs
            .iter()
            .map(|slug| format!("/errors/acme/app/{slug}.html")),
    );
    let lists = [
        "/",
        "/errors/acme/app/index.html",
        "/tags/io.html",
        "/notes/acme/app/note.html",
        "/search/index.json",
    ];
    let paths: Vec<&str> = pages.iter().map(String::as_str).chain(lists).collect();
    let server = PreviewServer::start_with_arguments(project, "--keep-going");
    let mut before = server.capture_responses(&paths);
    for (file, content) in edits {
        let known_attempt = server.poll_state(&Value::Null)["attempt"].clone();
        fs::rename(
            project.write_file("saved", &content).resolve_path("saved"),
            project.resolve_path(file),
        )
        .unwrap();
        server.poll_state(&known_attempt);
        let expected =
            PreviewServer::start_with_arguments(project, "--keep-going").capture_responses(&paths);
        assert_ne!(expected, before, "the edit {content} has no effect");
        assert_eq!(server.capture_responses(&paths), expected, "{content}");
        before = expected;
    }
}

#[test]
fn edit_with_unchanged_size_and_modification_time_is_detected() {
    let project = Project::with_records([create_record("x", "first", json!({}))]);
    let server = PreviewServer::start(&project);
    server.wait_until(|page, _| page.contains("first"));
    let time = fs::metadata(project.resolve_path("data/records.json"))
        .unwrap()
        .modified()
        .unwrap();
    project.write_file(
        "saved",
        project
            .read_file("data/records.json")
            .replace("first", "other"),
    );
    fs::File::options()
        .write(true)
        .open(project.resolve_path("saved"))
        .unwrap()
        .set_modified(time)
        .unwrap();
    fs::rename(
        project.resolve_path("saved"),
        project.resolve_path("data/records.json"),
    )
    .unwrap();
    server.wait_until(|page, _| page.contains("other"));
}
