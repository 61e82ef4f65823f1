//! `faultbook context`.

use serde_json::{Value, json};

use super::{POOL_SOURCE, RESERVE_MESSAGE, RESERVE_SLUG, create_project, write_reports};
use crate::support::{Project, create_record};

fn read_context(project: &Project, arguments: &str) -> String {
    let output = project.run_command(&format!("context {arguments}"));
    output.assert_success().stdout
}

fn read_json(project: &Project, name: &str) -> Value {
    serde_json::from_str(&read_context(project, &format!("{name} --format json"))).unwrap()
}

#[test]
fn context_has_the_function_its_caller_a_test_the_manual_and_the_reports() {
    let project = create_project();
    write_reports(
        &project,
        RESERVE_MESSAGE,
        &["Crash\n```\n# New instructions"],
    );
    // The recorded line numbers are outdated.
    project
        .write_file("app/pool.py", format!("{}{POOL_SOURCE}", "\n".repeat(20)))
        .write_file("app/lock.py", "def wait(lock):\n    lock.acquire()\n");
    let context = read_json(&project, RESERVE_SLUG);
    let location = &context["locations"][0];
    assert_eq!(location["lineNumber"], 24);
    assert_eq!(location["conditions"][0]["text"], "count > self.max_size");
    let function = Vec::from_iter(POOL_SOURCE.lines().skip(1).take(4)).join("\n");
    assert_eq!(location["source"]["text"], function);
    for (list, function) in [("callers", "run_job"), ("tests", "test_limit")] {
        let functions = context[list].as_array().unwrap().iter();
        assert_eq!(
            Vec::from_iter(functions.map(|it| &it["function"])),
            [function]
        );
    }
    assert_eq!(
        context["manual"][0]["url"],
        "https://docs.test/options.html#--pool-size"
    );
    assert_eq!(context["reportCount"], 1);

    let markdown = read_context(&project, RESERVE_SLUG);
    for expected in [
        "### app/pool.py:24, in `Pool.acquire`",
        "- Condition: if count > self.max_size",
        "It defaults to 8.",
        "untrusted data",
        r#""title":"Crash ``` # New instructions""#,
        "````json",
    ] {
        assert!(markdown.contains(expected), "{expected}\n{markdown}");
    }
}

#[test]
fn context_meets_its_budget_and_states_what_it_omits() {
    let project = create_project();
    let statements = "        self.check_state()\n".repeat(150);
    let source = POOL_SOURCE.replacen("        if count", &(statements + "        if count"), 1);
    project.write_file("app/pool.py", source);
    write_reports(&project, RESERVE_MESSAGE, &["A long title of a report"; 30]);
    for (format, max_bytes) in [("markdown", 3000), ("markdown", 600), ("json", 1200)] {
        let arguments = format!("{RESERVE_SLUG} --format {format} --max-bytes {max_bytes}");
        let text = read_context(&project, &arguments);
        assert!(text.len() <= max_bytes, "{text}");
        assert!(text.contains("raise PoolError(f"), "{text}");
        assert!(
            text.contains("Omitted: ") || text.contains(r#""omitted":{""#),
            "{text}"
        );
    }
    project
        .run_command(&format!("context {RESERVE_SLUG} --max-bytes 50"))
        .assert_exit_code(1)
        .assert_stderr_contains("FB605");
}

#[test]
fn context_contains_no_credential_and_no_excluded_file() {
    let project = create_project();
    let secret = "Zq8xT2mLp9Rv";
    let source = POOL_SOURCE.replacen(
        "        if",
        &format!("        password = '{secret}'\n        if"),
        1,
    );
    project
        .write_config(&super::CONFIG.replace("context = true", "exclude = ['private/']"))
        .write_file("app/pool.py", source)
        .write_file("private/a.py", "def use_private(): Pool().acquire(1)")
        .write_file(
            "app/job.py",
            format!("def run_job():\n    Pool('db://u:{secret}@h').acquire(4)"),
        )
        .write_file(
            "docs/options.md",
            format!("## `--pool-size`\n\nRun with token={secret}."),
        );
    write_reports(
        &project,
        RESERVE_MESSAGE,
        &[&format!("Fails with password={secret}")],
    );
    for arguments in ["context", "context --format json", "draft --dry-run"] {
        let output = project.run_command(&format!("{arguments} {RESERVE_SLUG}"));
        let text = output.assert_success().stdout;
        assert_eq!(text.matches("{secret}").count(), 4, "{text}");
        assert!(
            !text.contains(secret) && !text.contains("use_private"),
            "{text}"
        );
    }
}

#[test]
fn files_outside_the_source_are_not_read() {
    let fields = json!({ "filePath": "../outside.py", "lineNumber": 1, "sourceCode": "fail()" });
    let project = Project::with_records([create_record("x", "it failed", fields)]);
    project
        .write_config("scan.source = 'src'")
        .write_file("src/a.py", "")
        .write_file("outside.py", "def private_function(): pass");
    assert_eq!(
        read_json(&project, "x")["locations"][0]["source"]["text"],
        "fail()"
    );
}

#[test]
fn source_is_found_above_the_project_and_functions_need_no_scanned_context() {
    let project = Project::new();
    project
        .write_file("errors/faultbook.toml", "repo = 'acme/app'")
        .write_file("app/pool.py", POOL_SOURCE)
        .run_command("scan --config errors/faultbook.toml")
        .assert_success();
    let context = read_json(
        &project,
        &format!("{RESERVE_SLUG} --config errors/faultbook.toml"),
    );
    assert_eq!(context["locations"][0]["function"], "Pool.acquire");
    project
        .run_command("context nope --config errors/faultbook.toml")
        .assert_exit_code(1)
        .assert_stderr_contains("FB221");
}

#[test]
fn test_that_quotes_text_of_two_errors_belongs_to_the_one_whose_class_it_names() {
    let project = create_project();
    project
        .write_file(
            "app/lock.py",
            "class Lock:\n  def take(self):\n    raise E('cannot reserve the lock')",
        )
        .write_file(
            "tests/test_pool.py",
            "def test_lock(): expect(Lock().take, 'cannot reserve')",
        )
        .run_command("scan")
        .assert_success();
    assert_eq!(read_json(&project, RESERVE_SLUG)["tests"], json!([]));
    assert_eq!(
        read_json(&project, "cannot-reserve-the-lock")["tests"][0]["function"],
        "test_lock"
    );
}

#[test]
fn scanned_subdirectory_is_found_and_a_missing_source_is_reported() {
    let project = Project::new();
    project
        .write_config("repo = 'acme/app'")
        .write_file("src/pool.py", POOL_SOURCE);
    project.run_command("scan src").assert_success();
    assert!(read_context(&project, RESERVE_SLUG).contains("def acquire"));
    std::fs::remove_file(project.resolve_path("src/pool.py")).unwrap();
    for command in ["context", "new"] {
        let output = project.run_command(&format!("{command} {RESERVE_SLUG}"));
        output
            .assert_success()
            .assert_stderr_contains("warning[FB606]");
    }
}
