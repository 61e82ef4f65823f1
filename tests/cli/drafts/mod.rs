//! `context`, `draft`, `confirm`, and the parts of `check` and `todo` that read the source.

#[cfg(unix)]
mod command;
mod context;
mod names;
mod review;
mod site_urls;
mod staleness;

use serde_json::{Value, json};

use crate::support::Project;

const CONFIG: &str = "repo = 'acme/app'\nscan = { source = '.', context = true }\n\
    docs = [{ path = 'docs', url = 'https://docs.test/{path}.html' }]\n";
const POOL_SOURCE: &str = r#"class Pool:
    def acquire(self, count):
        if count > self.max_size:
            raise PoolError(f"cannot reserve {count} connections, raise --pool-size")
        return self.idle[:count]

    def close(self):
        if self.is_closed:
            raise PoolError("the pool is already closed")
"#;
const RESERVE_MESSAGE: &str = "cannot reserve {count} connections, raise --pool-size";
const CLOSED_MESSAGE: &str = "the pool is already closed";
/// The slug of the record with `RESERVE_MESSAGE`.
const RESERVE_SLUG: &str = "cannot-reserve-connections-raise-pool-size";
const CLOSED_SLUG: &str = "the-pool-is-already-closed";

/// Creates a scanned project with two errors, a caller, a test and a manual.
fn create_project() -> Project {
    let project = Project::new();
    project
        .write_config(CONFIG)
        .write_file("app/pool.py", POOL_SOURCE)
        .write_file(
            "app/job.py",
            "from pool import Pool\n\ndef run_job(pool):\n    pool.acquire(4)\n",
        )
        .write_file(
            "tests/test_pool.py",
            "def test_limit():\n    with raises(PoolError, match='connections, raise'):\n        \
             Pool().acquire(99)\n",
        )
        .write_file(
            "docs/options.md",
            "# Options\n\n## `--pool-size`\n\nThe number of connections.\n\nIt defaults to 8.\n",
        );
    project.run_command("scan").assert_success();
    project
}

/// Returns the row of `todo` for the error with `message`.
fn find_todo_item(project: &Project, message: &str) -> Option<Value> {
    let items = project.run_command("todo --format json").assert_success();
    items
        .parse_json()
        .into_iter()
        .find(|item| item["title"] == message)
}

/// Writes one report of the error with `message` for each of `titles`.
fn write_reports(project: &Project, message: &str, titles: &[&str]) {
    let id = &find_todo_item(project, message).unwrap()["id"];
    let lines = titles.iter().zip(1..).map(|(title, number)| {
        let url = format!("https://github.com/acme/app/issues/{number}");
        let key = format!("acme/app#{number}");
        json!({ "reportFormat": 1, "key": key, "errors": [id], "title": title, "url": url })
            .to_string()
            + "\n"
    });
    project.write_file("data/reports.jsonl", String::from_iter(lines));
}
