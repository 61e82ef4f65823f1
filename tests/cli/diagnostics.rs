//! Tests diagnostic output, and that every diagnostic code has a record in `data/`.

use std::{collections::BTreeSet, fs, net::TcpListener};

use serde_json::json;

use crate::support::{Project, commit_all_files, create_record, get_repository_path, run_git};

#[test]
fn check_reports_every_diagnostic_with_its_location() {
    let project = Project::new();
    project.write_file(
        "data/a.jsonl",
        "{\"repo\": \"é\", \"lineNumber\": \"ten\"}\n{\"repo\": \"a\n{\"repo\": \"a\", \"errorMessage\": \"%s\"}\n",
    );
    let diagnostics = project
        .run_command("check --format json")
        .assert_exit_code(1)
        .parse_json();
    let locations: Vec<String> = diagnostics
        .iter()
        .map(|diagnostic| {
            format!(
                "{} {}:{}",
                diagnostic["code"].as_str().unwrap(),
                diagnostic["line"],
                diagnostic["column"]
            )
        })
        .collect();
    assert_eq!(
        locations,
        ["FB203 1:1", "FB204 1:29", "FB201 2:11", "FB208 3:31"]
    );
    assert_eq!(
        (&diagnostics[1]["text"], &diagnostics[1]["severity"]),
        (&json!("\"ten\""), &json!("error"))
    );
    assert!(diagnostics.iter().all(|diagnostic| {
        diagnostic["file"].as_str().unwrap().ends_with("a.jsonl") && diagnostic["hint"].is_string()
    }));
    assert_eq!(project.read_tree("").len(), 1, "check must not write files");
}

#[test]
fn strict_fails_on_warnings() {
    let project = Project::with_records([create_record("x", "%s", json!({}))]);
    project
        .run_command("check")
        .assert_success()
        .assert_stderr_contains("1 warning");
    project
        .run_command("build --strict")
        .assert_exit_code(1)
        .assert_stderr_contains("because of --strict");
    assert!(!project.has_file("public"));
}

#[test]
fn keep_going_publishes_valid_records_and_reports_invalid_ones() {
    let project = Project::with_records([
        json!({ "repo": "a" }),
        create_record("good", "good", json!({})),
    ]);
    project
        .run_command("build --keep-going --quiet")
        .assert_success()
        .assert_stderr_contains("records.json:1:2");
    assert!(project.has_file("public/errors/acme/app/good.html"));
    project
        .run_command("build data missing --keep-going")
        .assert_exit_code(1)
        .assert_stderr_contains("input missing does not exist");
}

#[test]
fn repeated_diagnostics_are_abbreviated_and_long_lines_are_truncated() {
    let project = Project::with_records(
        (0..2500).map(|_| json!({ "repo": "a", "documentation": "x".repeat(2000) })),
    );
    assert!(
        project
            .run_command("check")
            .assert_exit_code(1)
            .assert_stderr_contains("and 2,495 more of FB203")
            .stderr
            .len()
            < 3000
    );
}

fn serialize_record_with_field(field: &str, value: serde_json::Value) -> String {
    create_record("x", "x", json!({ field: value })).to_string()
}

#[test]
fn exceeded_input_limits_are_reported_with_their_values() {
    let nested = format!("{{\"a\": {}1{}}}", "[".repeat(100_000), "]".repeat(100_000));
    for (content, expected) in [
        (
            nested,
            "nesting depth of this record exceeds the limit of 127 levels",
        ),
        (
            serialize_record_with_field("sourceCode", json!("x".repeat(1_000_001))),
            "`sourceCode` exceeds the limit of 1.00 MB",
        ),
        (
            serialize_record_with_field("errorMessage", json!("x".repeat(64_001))),
            "`errorMessage` exceeds the limit of 64.00 kB",
        ),
        (
            serialize_record_with_field("tags", json!(vec!["x"; 1001])),
            "`tags` exceeds the limit of 1,000 items",
        ),
        (
            serialize_record_with_field("other", json!("x".repeat(8_000_000))),
            "this record exceeds the limit of 8.00 MB",
        ),
    ] {
        Project::new()
            .write_file("data/a.json", content)
            .run_command("check")
            .assert_exit_code(1)
            .assert_stderr_contains(expected);
    }
    Project::new()
        .write_sparse_file("data/a.md", 17_000_000)
        .run_command("check")
        .assert_exit_code(1)
        .assert_stderr_contains("this file exceeds the limit of 16.00 MB");
}

fn create_themed_project() -> Project {
    let project = Project::with_demo_data();
    project.write_config("theme = 'theme'\nhost = 'cloudflare'");
    project
}

/// Concatenates the standard error output of several commands.
#[derive(Default)]
struct StderrCollector(String);

impl StderrCollector {
    fn run_command(&mut self, project: &Project, arguments: &str) {
        self.0 += &project.run_command(arguments).stderr;
    }
}

/// Runs commands that together report every diagnostic code, and returns their standard error.
fn trigger_all_diagnostics() -> String {
    let mut stderr = StderrCollector::default();
    trigger_input_diagnostics(&mut stderr);
    trigger_explanation_diagnostics(&mut stderr);
    trigger_url_diagnostics(&mut stderr);
    trigger_catalogue_diagnostics(&mut stderr);
    trigger_changelog_diagnostics(&mut stderr);
    trigger_scan_diagnostics(&mut stderr);
    trigger_draft_diagnostics(&mut stderr);
    trigger_configuration_diagnostics(&mut stderr);
    trigger_command_diagnostics(&mut stderr);
    stderr.0
}

fn trigger_input_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::with_records([
        json!(7),
        json!({ "draft": true }),
        json!({ "repo": "a", "httpStatus": "gone", "solution": "x" }),
        create_record(
            "a",
            "%s",
            json!({ "messagePattern": "other", "githubUrl": "ftp://x" }),
        ),
        create_record(
            "b",
            "one",
            json!({ "lineNumber": 9, "sourceCodeStart": 1, "sourceCode": "x" }),
        ),
        create_record("b", "two", json!({})),
        create_record("c", "old", json!({})),
        create_record("c", "new", json!({ "analyzedAt": "2026-01-01" })),
    ]);
    project
        .write_file("data/a.json", "{,}")
        .write_file("data/b.md", b"# caf\xe9")
        .write_file("data/c.txt", "scratch")
        .write_file("data/d.bak", "");
    project
        .write_file("data/e.md", "---\na: b: c\n---")
        .write_file("data/f.md", "---\nfixes: nothing\n---")
        .write_sparse_file("data/g.md", 17_000_000);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", project.resolve_path("data/up")).unwrap();
    stderr.run_command(&project, "check data missing");
    stderr.run_command(Project::new().write_file("data/.keep", ""), "check");
}

fn trigger_explanation_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::with_records([
        create_record("a", "a", json!({ "errorCode": "E1", "aliases": "b" })),
        create_record("b", "b", json!({ "errorCode": "E1", "repo": "other" })),
    ]);
    project
        .write_file(
            "data/a.md",
            "---\nexplains: [a, E1, E2]\n---\n![a](a.png) [b](b.pdf)",
        )
        .write_file("data/b.md", "---\nexplains: a\n---\nA conflict")
        .write_file("data/c.md", "---\nkind: guide\ncovers: E2\n---")
        .write_file("data/d.md", "---\ncovers: E1\n---")
        .write_file("data/NOTICE.md", "# Notice")
        .write_file("data/export/manifest.json", r#"{"schemaVersion": 2}"#)
        .write_file(
            "data/export/mine.json",
            create_record("c", "c", json!({})).to_string(),
        );
    ["check", "new E1", "new E2", "new a"]
        .into_iter()
        .for_each(|arguments| stderr.run_command(&project, arguments));
    project
        .write_config("[[import]]\npath = 'e.toml'")
        .write_file("e.toml", "")
        .write_file("data/e.yaml", "errorMessage: [")
        .write_file("data/f.yaml", "{ explains: a, id: b }")
        .write_file("data/g.csv", "code,message\n1,a\n2,b")
        .write_file(
            "data/h.json",
            create_record("a", "other", json!({ "repo": "other" })).to_string(),
        );
    stderr.run_command(&project, "check");
}

fn trigger_url_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::with_records(["a", "b", "c"].map(|id| create_record(id, id, json!({}))));
    project.write_config("").build_site().write_records([
        create_record("a", "a", json!({})),
        create_record("b", "b", json!({ "draft": true })),
    ]);
    stderr.run_command(&project, "check");
    stderr.run_command(&project, "build data/records.json");
    fs::remove_dir_all(project.resolve_path("public/.faultbook")).unwrap();
    stderr.run_command(&project, "build");
    stderr.run_command(
        project.write_file(
            "faultbook.lock",
            project.read_file("faultbook.lock") + "errors/acme/app/a.html z\n",
        ),
        "check",
    );
}

fn trigger_catalogue_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::new();
    project
        .write_config(
            "repo = 'a/q'\n[[import]]\npath = 'e.yaml'\nfields = { errorMessage = 'text' }",
        )
        .write_file("e.yaml", "version: 1\nE1: {text: one}\nE2:")
        .write_file("data/a.yaml", "errorMessage: two\ndarft: true")
        .write_file(
            "data/b.json",
            r#"{"errorMessage": "three", "errorMessage": "four"}"#,
        );
    stderr.run_command(&project, "check");
}

fn trigger_changelog_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::new();
    project
        .write_file("data/NEWS", "It is faster now.")
        .write_file("data/412.bugfix.md", "Renew leases sooner.");
    stderr.run_command(
        project.write_file(
            "data/CHANGELOG.md",
            "---\nfixes: Q-1\n---\n## 1.1.0\n- b\n## 1.0.0\n- a\n## 1,0.1\n- c",
        ),
        "check",
    );
}

fn trigger_scan_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::new();
    stderr.run_command(&project, "scan missing");
    stderr.run_command(
        project
            .write_file("a.py", "raise (")
            .write_file("b.py", "#\n".repeat(1_600_000)),
        "scan",
    );
    stderr.run_command(
        project.write_file("a.py", "raise E('the disk is full')"),
        "scan --check",
    );
    stderr.run_command(&project, "scan --version 2");
    stderr.run_command(
        project.write_file("other/c.py", "raise E('no fan')"),
        "scan other",
    );
    stderr.run_command(&project, "scan --tags v*");
    stderr.run_command(project.write_file("a.jsonl", "{}"), "scan --out a.jsonl");
    stderr.run_command(
        project.write_file("a.jsonl", r#"{"scan": {"format": 9}}"#),
        "scan --out a.jsonl",
    );

    let stored_secret = project
        .read_file("data/scanned.jsonl")
        .replace("is full", "has token=abc");
    stderr.run_command(
        project.write_file("b.jsonl", stored_secret),
        "scan --out b.jsonl",
    );
    stderr.run_command(
        project
            .write_file("skipped/a.swift", "")
            .write_file("skipped/tests/a.py", "")
            .write_file(
                "skipped/b.py",
                format!("raise E('''{}''')", "a b\n".repeat(2000)),
            ),
        "scan skipped --out c.jsonl",
    );
    stderr.run_command(&project, "scan --repo https://code.example.com/a/b");
    stderr.run_command(project.write_file(".git", "invalid"), "scan");
    let new_project = Project::new();
    stderr.run_command(&new_project, "init");
    stderr.run_command(&new_project, "check");
    trigger_history_diagnostics(stderr);
}

fn trigger_history_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::new();
    run_git(&project, "init --quiet");
    commit_all_files(project.write_file("a.py", "raise E('the disk is full')"));
    stderr.run_command(&project, "scan --tags v*");
    run_git(&project, "tag v1");
    let head = commit_all_files(project.write_file("b.py", "raise E('the fan is loud')"));
    stderr.run_command(&project, "scan --tags v*");
    run_git(&project, "tag v2");
    run_git(&project, "checkout --quiet v1");
    stderr.run_command(&project, "scan");
    stderr.run_command(
        project.write_file(".git/shallow", head + "\n"),
        "scan --tags v*",
    );
}

fn trigger_draft_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::new();
    project
        .write_config("repo = 'a/b'\nbase_url = 'https://h.test/'")
        .write_file("a.py", "raise E('the disk is full') # https://h.test/e/x")
        .write_file(
            "data/reports.jsonl",
            r#"{"reportFormat": 1, "key": "a/b#1", "errors": ["x"]}"#,
        )
        .write_records([create_record(
            "x",
            "the disk is full",
            json!({ "filePath": "a.py", "unreleased": true }),
        )])
        .write_file("answer", "---\nslug: y\n---\n");
    for command in ["cat answer", "cat missing"] {
        let output = project
            .create_command("draft --command")
            .arg(command)
            .output();
        stderr.0 += &String::from_utf8(output.unwrap().stderr).unwrap();
    }
    for arguments in [
        "context x --max-bytes 9",
        "confirm x",
        "todo --check --min-coverage 50",
    ] {
        stderr.run_command(&project, arguments);
    }
    project.write_file("data/x.md", "---\nexplains: x\n---\nCall `free_space`.");
    stderr.run_command(&project, "check");
    stderr.run_command(&project, "confirm x");
    stderr.run_command(project.write_file("a.py", "pass"), "todo --check");
    fs::remove_file(project.resolve_path("a.py")).unwrap();
    stderr.run_command(&project, "context x");
}

fn trigger_configuration_diagnostics(stderr: &mut StderrCollector) {
    stderr.run_command(
        Project::with_demo_data().write_config("titel = 'x'"),
        "check",
    );
    stderr.run_command(
        Project::with_demo_data().write_config("accent = 'red'"),
        "check",
    );
    stderr.run_command(
        Project::with_demo_data().write_config("logo = 'gone.svg'"),
        "check",
    );
    stderr.run_command(
        Project::with_demo_data()
            .write_config("")
            .write_file("faultbook.lock", "nonsense"),
        "check",
    );
    stderr.run_command(Project::with_demo_data().write_config(""), "build --locked");
    stderr.run_command(
        Project::with_demo_data().write_file("a.json", "[{"),
        "import-issues a.json",
    );
    stderr.run_command(
        Project::with_demo_data().write_file("data/reports.jsonl", r#"{"reportFormat": 2}"#),
        "check",
    );
    stderr.run_command(
        Project::with_demo_data().write_config("reports.pin = ['missing']"),
        "check",
    );
    stderr.run_command(
        create_themed_project().write_file("theme/templates/home.html", "{% if %}"),
        "check",
    );
    stderr.run_command(
        Project::with_demo_data().write_config("nav = [{ title = 'Old', url = 'gone.html' }]"),
        "check",
    );
    stderr.run_command(
        create_themed_project().write_file("theme/templates/records.html", ""),
        "check",
    );
    stderr.run_command(
        create_themed_project().write_file("theme/labels/en.toml", "copy = 1"),
        "check",
    );
    stderr.run_command(
        create_themed_project().write_file("theme/static/index.html", ""),
        "check",
    );
    stderr.run_command(
        create_themed_project().write_sparse_file("theme/static/film.mp4", 27_000_000),
        "build",
    );
    stderr.run_command(
        create_themed_project().write_sparse_file("theme/static/film.mp4", 201_000_000),
        "bundle --out a.html",
    );
}

fn trigger_command_diagnostics(stderr: &mut StderrCollector) {
    let project = Project::with_demo_data();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    for arguments in [
        "build --out data",
        "bundle --out a.zip --tag nope",
        "lookup x",
        &format!("serve --port {}", listener.local_addr().unwrap().port()),
    ] {
        stderr.run_command(&project, arguments);
    }
    stderr.run_command(
        project.build_site().write_file("public/feed.xml", ""),
        "build --base-url https://h.test",
    );
    stderr.run_command(
        project.write_file("a.zip", "PK\x03\x04"),
        "lookup --file a.zip",
    );
    let distinct_lines: String = (0..60_000)
        .map(|number| format!("E{number}Error: Q-104\n"))
        .collect();
    stderr.run_command(
        project.write_file("a.log", distinct_lines),
        "lookup --file a.log",
    );
    stderr.run_command(
        project.write_file("public/.faultbook/files", "nonsense"),
        "build",
    );
    let lock = fs::File::open(project.resolve_path("public/.faultbook/lock")).unwrap();
    lock.lock().unwrap();
    stderr.run_command(&project, "build");
    stderr.run_command(project.write_config(""), "init");
}

#[test]
fn every_diagnostic_matches_its_record_with_or_without_its_code() {
    let site = Project::new();
    assert!(
        site.create_command("build")
            .arg(get_repository_path("data"))
            .status()
            .unwrap()
            .success()
    );
    let mut reported_codes = BTreeSet::new();
    let stderr = trigger_all_diagnostics();
    for (code, block, code_offset) in stderr.split("\n\n").filter_map(|block| {
        block
            .find("[FB")
            .map(|code_offset| (&block[code_offset + 1..code_offset + 6], block, code_offset))
    }) {
        let diagnostic_text = &block[block[..code_offset].rfind('\n').map_or(0, |end| end + 1)..];
        let message = block[code_offset + "[FB000]: ".len()..]
            .lines()
            .next()
            .unwrap();
        assert_eq!(
            site.search_site(diagnostic_text)
                .first()
                .expect(diagnostic_text)
                .code,
            code,
            "{diagnostic_text}"
        );
        let hit = site.search_site(message).into_iter().next().expect(message);
        assert_eq!(
            (hit.code.as_str(), hit.r#match.as_str()),
            (code, "pattern"),
            "{message}"
        );
        reported_codes.insert(code);
    }
    let pages = site
        .list_pages("errors/")
        .into_iter()
        .filter(|path| !path.contains("/index~"))
        .map(|path| site.read_page(&path).get_text("h1 b"));
    let documented_codes: BTreeSet<String> =
        pages.filter(|code| cfg!(unix) || code != "FB105").collect();
    assert_eq!(
        reported_codes,
        BTreeSet::from_iter(documented_codes.iter().map(String::as_str))
    );
}

#[test]
fn empty_file_and_truncated_line_are_reported() {
    Project::with_demo_data()
        .write_file("data/records/queue.json", "")
        .run_command("check")
        .assert_exit_code(1)
        .assert_stderr_contains("the file is empty");
    let lines = format!(
        "{{\"tags\": [\"a\",\n{}\n",
        create_record("x", "x", json!({}))
    );
    Project::new()
        .write_file("data/a.jsonl", lines)
        .run_command("build --keep-going")
        .assert_success()
        .assert_stderr_contains("a.jsonl:1:")
        .assert_stderr_contains("1 record ");
}

/// Returns the value of `key` in the front matter of a record in `data/`.
fn get_front_matter_value(source: &str, key: &str) -> String {
    let prefix = format!("{key}: ");
    let value = source
        .lines()
        .find_map(|line| line.strip_prefix(&prefix))
        .expect(key);
    serde_json::from_str(value).unwrap_or_else(|_| value.to_owned())
}

#[test]
fn manual_lists_every_diagnostic() {
    let mut rows = BTreeSet::new();
    for entry in fs::read_dir(get_repository_path("data"))
        .unwrap()
        .map(Result::unwrap)
    {
        let name = entry.file_name().into_string().unwrap();
        if name.ends_with(".md") {
            let source = fs::read_to_string(entry.path()).unwrap();
            let [code, level, message] = ["errorCode", "severity", "errorMessage"]
                .map(|key| get_front_matter_value(&source, key));
            rows.insert(format!(
                "| [{code}](../data/{name}) | {level} | {message} |\n"
            ));
        }
    }
    let path = get_repository_path("docs/diagnostics.md");
    let manual = fs::read_to_string(&path).unwrap();
    let expected = manual[..manual.find("| [FB").unwrap()].to_owned() + &String::from_iter(rows);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, &expected).unwrap();
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), expected);
}
