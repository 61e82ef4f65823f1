//! The verification of cited names, through `faultbook check`.

use serde_json::Value;

use super::{CLOSED_SLUG, create_project};

/// Each text of an explanation, and the names in it that do not exist.
const CASES: &[(&str, &[&str])] = &[
    (
        "`Pool.acquire`, `Pool::close()`, `pool.acquire(1)` and `self.max_size`.",
        &[],
    ),
    (
        "`Pool.release`, `Job.acquire` and `resize`.",
        &["Job.acquire", "Pool.release", "resize"],
    ),
    (
        "`Pool.already` is no member, but `Queue.getDepth()` is generated.",
        &["Pool.already"],
    ),
    ("`Pool.run_job` is in another class.", &["Pool.run_job"]),
    (
        "Call shrinkPool, PoolResizer or grow_pool, then reopen().",
        &["PoolResizer", "grow_pool", "reopen", "shrinkPool"],
    ),
    (
        "Use GitHub, macOS or Node.js, e.g. 1.2.3, for read/write and/or fail-over--or not.",
        &[],
    ),
    (
        "`--pool-size=4`, --pool and `app run --max-idle 3 -v`.",
        &["--max-idle", "--pool"],
    ),
    (
        "`--dry-run` is derived from a field, and `--wet-run` is not.",
        &["--wet-run"],
    ),
    (
        "`app/pool.py:4`, `./app`, pool.py, app/queue.py and `/etc/pool.conf`.",
        &["/etc/pool.conf", "app/queue.py"],
    ),
    (
        "`pool.retry.delay`, `pool.retry.limit` and `POOL_HOME=/x`.",
        &["POOL_HOME", "pool.retry.limit"],
    ),
    (
        "`my_table`, `<table_name>`, `/path/to/x.db`, `true` and https://other.test/a_b.",
        &[],
    ),
    (
        "`PoolError: the pool is already closed` is one of the PoolErrors.",
        &[],
    ),
    (
        "```\nnew_pool = Pool()\nnew_pool.acquire(1)\nfor idle_item in new_pool.idle: pass\n```",
        &[],
    ),
    (
        "```\nif not pool.is_empty():\n    pool.drain()\n```",
        &["drain", "is_empty"],
    ),
    (
        "```\nmax_idle = 1\nmax_idle = 2\nretry-delay: 3\n```",
        &["max_idle", "retry-delay"],
    ),
    (
        "```\nPool sharedPool = open(\"/var/a.db\");\nset(\"pool.idle.limit\", 1)\n```",
        &["pool.idle.limit"],
    ),
    (
        "A name in `another_explanation` is no evidence.",
        &["another_explanation"],
    ),
];

#[test]
fn check_notes_each_cited_name_that_does_not_exist() {
    let project = create_project();
    project
        .write_file(
            "app/cli.rs",
            "use clap::Parser;\nstruct Arguments { dry_run: bool }",
        )
        .write_file(
            "app/job.py",
            "class Job:\n    def run_job(self, pool: Pool): pass",
        )
        .write_file("app/Queue.java", "@Data class Queue { int depth; }")
        .write_file("config/default.yaml", "pool:\n  retry:\n    delay: 1\n")
        .write_file("data/note.md", "# another_explanation\n");
    for (index, (text, _)) in CASES.iter().enumerate() {
        let draft = format!("---\nexplains: {CLOSED_SLUG}\ndraft: true\n---\n{text}\n");
        project.write_file(&format!("data/{index}.md"), draft);
    }
    let diagnostics = project
        .run_command("check --strict --format json")
        .assert_success()
        .parse_json();
    let mut mismatches = Vec::new();
    for (index, (text, expected)) in CASES.iter().enumerate() {
        let is_in_file = |it: &&Value| it["file"].as_str().unwrap()[5..] == format!("{index}.md");
        let messages = diagnostics
            .iter()
            .filter(is_in_file)
            .map(|it| it["message"].as_str().unwrap());
        let mut names = Vec::from_iter(messages.map(|message| message.split('`').nth(1).unwrap()));
        names.sort_unstable();
        if names != *expected {
            mismatches.push((text, names));
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn note_has_the_line_of_the_name_and_requires_the_source() {
    let project = create_project();
    let explanation =
        format!("---\nexplains: {CLOSED_SLUG}\nsolutions:\n  - Call `reopen`.\n---\n");
    project
        .write_file("data/a.md", explanation)
        .run_command("check --strict")
        .assert_success()
        .assert_stderr_contains("note[FB601]")
        .assert_stderr_contains("a.md:4:");
    std::fs::remove_dir_all(project.resolve_path("app")).unwrap();
    let output = project
        .write_config("")
        .run_command("check")
        .assert_success();
    assert!(!output.stderr.contains("FB601"));
}
