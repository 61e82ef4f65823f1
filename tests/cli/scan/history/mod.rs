//! Tests what a scan preserves from the previous scan, and the history that it derives.

mod merges;
mod migration;
mod model;
mod pages;
mod review;
mod tags;
mod visibility;

use serde_json::{Value, json};

use super::{
    SCAN_OUTPUT_PATH, commit_all_files, create_git_command, find_record, generate_raise_statements,
    read_records, run_git,
};
use crate::support::Project;

const MESSAGES: [&str; 3] = [
    "Could not recieve the payload",
    "The lease has expired",
    "Unknown queue name",
];

fn create_scanned_project() -> Project {
    let project = Project::new();
    project
        .write_config("")
        .write_file("app/a.py", generate_raise_statements(&MESSAGES))
        .run_command("scan app --version 1.0")
        .assert_success();
    project
}

/// Returns the `since` and `until` fields of the record with `message`.
fn get_version_range(project: &Project, message: &str) -> [Value; 2] {
    ["since", "until"].map(|field| find_record(project, message)[field].clone())
}

/// Returns the message, `since`, `until` and `otherMessages` of each record, sorted by message.
fn summarize_records(project: &Project) -> Vec<Value> {
    let fields = ["errorMessage", "since", "until", "otherMessages"];
    let mut summaries: Vec<Value> = (read_records(project).iter())
        .map(|record| json!(fields.map(|field| &record[field])))
        .collect();
    summaries.sort_by_key(|summary| summary[0].to_string());
    summaries
}

/// Returns the releases of the record with `message`, such as `1.0-1.2, 2.0`.
fn format_releases(project: &Project, message: &str) -> String {
    let record = find_record(project, message);
    let ranges = serde_json::from_value(record["releaseHistory"]["releases"].clone());
    let ranges: Vec<(String, String)> = ranges.unwrap_or_default();
    let names = ranges.into_iter().map(|(first, last)| match first == last {
        true => first,
        false => format!("{first}-{last}"),
    });
    names.collect::<Vec<_>>().join(", ")
}

/// Returns a repository that ignores the files of the site, so that they survive a checkout.
fn create_repository() -> Project {
    let project = Project::new();
    project
        .write_config("")
        .write_file(".gitignore", "/data\n/public\n/faultbook.*\n");
    run_git(&project, "init --quiet --initial-branch main");
    run_git(
        &project,
        "remote add origin https://github.com/acme/queue.git",
    );
    project
}

/// Commits `messages` as the file `app/a.py`, and returns the commit id. Creates `tag` unless it is
/// empty.
fn commit_messages(project: &Project, messages: &[&str], tag: &str) -> String {
    let commit =
        commit_all_files(project.write_file("app/a.py", generate_raise_statements(messages)));
    if !tag.is_empty() {
        run_git(project, &format!("tag {tag}"));
    }
    commit
}

#[test]
fn ids_and_urls_are_kept_after_moves_and_rewordings() {
    let project = create_scanned_project();
    let (before, pages) = (
        read_records(&project),
        project.build_site().list_pages("errors/"),
    );
    project.write_file(
        "app/a.py",
        generate_raise_statements(&["The lease of this job has expired"]),
    );
    project.write_file(
        "app/net/b.py",
        generate_raise_statements(&["Unknown queue name", "Could not receive the payload"]),
    );
    project
        .run_command("scan app")
        .assert_success()
        .assert_stderr_contains("0 added, 2 reworded, 0 removed, 1 moved")
        .assert_stderr_contains("to The lease of this job");
    for (old, new) in before.iter().zip(read_records(&project)) {
        assert_eq!([&old["id"], &old["slug"]], [&new["id"], &new["slug"]]);
    }
    assert_eq!(project.build_site().list_pages("errors/"), pages);
    assert_eq!(
        project.search_site("ValueError: The lease has expired")[0].id,
        find_record(&project, "The lease of this job has expired")["id"]
    );

    project
        .write_file(
            "app/a.py",
            generate_raise_statements(&["The lease has expired"]),
        )
        .run_command("scan app")
        .assert_success()
        .assert_stderr_contains("1 reworded");
    let record = find_record(&project, MESSAGES[1]);
    assert_eq!(
        record["otherMessages"],
        json!(null),
        "no release has another text"
    );
}

#[test]
fn project_without_releases_keeps_former_messages_and_removed_records() {
    let project = Project::new();
    for messages in [
        &MESSAGES[..],
        &[MESSAGES[0], "The lease of this job has expired"],
        &MESSAGES[..2],
    ] {
        project
            .write_file("app/a.py", generate_raise_statements(messages))
            .run_command("scan app")
            .assert_success();
    }
    assert_eq!(
        find_record(&project, MESSAGES[1])["otherMessages"],
        json!(["The lease of this job has expired"])
    );
    assert!(find_record(&project, MESSAGES[2])["until"].is_string());
}

#[test]
fn unrelated_or_substituted_messages_get_new_records() {
    let project = create_scanned_project();
    let replaced = [
        MESSAGES[0],
        "Nobody is listening",
        "",
        "Unknown queue type",
        "Unknown queue size",
    ];
    project
        .write_file("app/a.py", generate_raise_statements(&replaced))
        .run_command("scan app")
        .assert_success()
        .assert_stderr_contains("3 added, 0 reworded, 2 removed");
}

#[test]
fn substituted_word_in_another_file_gets_a_new_record() {
    let project = create_scanned_project();
    let [index, export] = ["index", "export"].map(|command| {
        format!(
            "queue {command} is an experimental command. It may be removed in a future release."
        )
    });
    project
        .write_file("app/index.py", generate_raise_statements(&[&index]))
        .run_command("scan app --version 1.1")
        .assert_success();
    project
        .write_file("app/index.py", "")
        .write_file("app/export.py", generate_raise_statements(&[&export]));
    project
        .run_command("scan app")
        .assert_success()
        .assert_stderr_contains("1 added, 0 reworded, 1 removed");
    assert_ne!(
        find_record(&project, &index)["id"],
        find_record(&project, &export)["id"]
    );
}

#[test]
fn since_and_until_record_when_a_message_was_added_and_removed() {
    let project = create_scanned_project();
    project
        .write_file("app/a.py", generate_raise_statements(&MESSAGES[..2]))
        .write_file(
            "app/b.py",
            generate_raise_statements(&["The broker is busy"]),
        );
    project
        .run_command("scan app --version 1.1")
        .assert_success()
        .assert_stderr_contains("added The broker is busy")
        .assert_stderr_contains("removed Unknown queue name");
    assert_eq!(
        get_version_range(&project, MESSAGES[0]),
        [json!(null), json!(null)]
    );
    assert_eq!(
        get_version_range(&project, MESSAGES[2]),
        [json!(null), json!("1.0")]
    );
    assert_eq!(
        get_version_range(&project, "The broker is busy"),
        [json!("1.1"), json!(null)]
    );

    let id = find_record(&project, MESSAGES[2])["id"].clone();
    project
        .write_file("app/a.py", generate_raise_statements(&MESSAGES))
        .run_command("scan app --version 1.2")
        .assert_success()
        .assert_stderr_contains("1 added");
    assert_eq!(
        (
            get_version_range(&project, MESSAGES[2]),
            &find_record(&project, MESSAGES[2])["id"]
        ),
        ([json!(null), json!(null)], &id)
    );
    assert_eq!(format_releases(&project, MESSAGES[2]), "1.0, 1.2");
}

#[test]
fn versions_can_be_scanned_in_any_order() {
    let releases = [
        ("1.0", &MESSAGES[..]),
        ("1.1", &["Could not receive the payload", MESSAGES[1]]),
        (
            "2.0",
            &["Could not receive the payload", "The broker is busy"],
        ),
    ];
    let orders = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ];
    for order in orders {
        let project = Project::new();
        for (version, messages) in order.map(|index| releases[index]) {
            project
                .write_file("app/a.py", generate_raise_statements(messages))
                .run_command(&format!("scan app --version {version}"))
                .assert_success();
        }
        let expected = [
            json!(["Could not receive the payload", null, null, [MESSAGES[0]]]),
            json!(["The broker is busy", "2.0", null, null]),
            json!([MESSAGES[1], null, "1.1", null]),
            json!([MESSAGES[2], null, "1.0", null]),
        ];
        assert_eq!(summarize_records(&project), expected, "{order:?}");
    }
}

#[test]
fn scans_between_releases_leave_no_trace() {
    let project = create_scanned_project();
    let released = project.read_file(SCAN_OUTPUT_PATH);
    let scan_messages = |messages: &[&str], arguments: &str| {
        project
            .write_file("app/a.py", generate_raise_statements(messages))
            .run_command(&format!("scan app {arguments}"))
            .assert_success();
    };
    scan_messages(
        &[
            MESSAGES[0],
            "The lease of this job has expired",
            "A guard failed",
        ],
        "",
    );
    assert_eq!(find_record(&project, "A guard failed")["unreleased"], true);
    scan_messages(&MESSAGES, "");
    assert_eq!(project.read_file(SCAN_OUTPUT_PATH), released);

    scan_messages(&[MESSAGES[0], "The broker is busy"], "");
    scan_messages(&[MESSAGES[0], "The broker is busy"], "--version 1.1");
    scan_messages(&MESSAGES, "");
    scan_messages(&[MESSAGES[0], "The broker is busy"], "--version 1.2");
    assert_eq!(
        get_version_range(&project, "The broker is busy"),
        [json!("1.1"), json!(null)]
    );
    assert_eq!(
        get_version_range(&project, MESSAGES[1]),
        [json!(null), json!("1.0")]
    );
}

#[test]
fn former_message_is_a_separate_error_while_both_are_in_the_source() {
    let project = create_scanned_project();
    let scan_messages = |messages: &[&str], arguments: &str| {
        project
            .write_file("app/a.py", generate_raise_statements(messages))
            .run_command(&format!("scan app {arguments}"))
            .assert_success();
    };
    let reworded = "The lease of this job has expired";
    scan_messages(&[MESSAGES[0], reworded], "--version 2.0");
    let expected = summarize_records(&project);
    for _ in 0..2 {
        scan_messages(&[MESSAGES[0], reworded, MESSAGES[1]], "");
        assert_eq!(format_releases(&project, MESSAGES[1]), "1.0");
        assert_eq!(format_releases(&project, reworded), "2.0");
    }
    scan_messages(&[MESSAGES[0], reworded], "");
    assert_eq!(summarize_records(&project), expected);
}

#[test]
fn explained_record_is_kept_although_no_release_has_it() {
    let project = create_scanned_project();
    let scan_message = |message: &str| {
        project
            .write_file("app/b.py", generate_raise_statements(&[message]))
            .run_command("scan app")
            .assert_success();
    };
    scan_message("cannot find the lease file");
    let id = find_record(&project, "cannot find the lease file")["id"].take();
    project.write_file(
        "data/why.md",
        format!("---\nexplains: {id}\n---\nCreate it."),
    );
    for _ in 0..2 {
        scan_message("cannot locate the lease file");
        let record = find_record(&project, "cannot find the lease file");
        assert!(
            record["id"] == id && record["until"].is_string(),
            "{record}"
        );
    }
    project.run_command("build --strict").assert_success();
}

#[test]
fn old_checkout_does_not_replace_the_current_messages() {
    let project = create_repository();
    commit_messages(&project, &MESSAGES[..2], "v1.0");
    commit_messages(&project, &MESSAGES[1..], "");
    project.run_command("scan").assert_success();
    run_git(&project, "checkout --quiet v1.0");
    project
        .run_command("scan")
        .assert_success()
        .assert_stderr_contains("FB555");
    project.run_command("scan --version 1.0").assert_success();
    let expected = [
        json!([MESSAGES[0], null, "1.0", null]),
        json!([MESSAGES[1], null, null, null]),
        json!([MESSAGES[2], null, null, null]),
    ];
    assert_eq!(summarize_records(&project), expected);
    project
        .run_command("scan --force")
        .assert_success()
        .assert_stderr_contains("1 removed");
}

#[test]
fn empty_or_unrelated_tree_marks_no_record_as_removed() {
    let project = create_scanned_project();
    let expected_output = project.read_file(SCAN_OUTPUT_PATH);
    project
        .write_file("empty/README", "")
        .run_command("scan empty")
        .assert_exit_code(1)
        .assert_stderr_contains("has no source files");
    project
        .run_command("scan missing")
        .assert_exit_code(2)
        .assert_stderr_contains("not a directory");
    for path in ["other/b.py", "clone/a.py"] {
        project.write_file(
            path,
            generate_raise_statements(&["Something else went wrong"]),
        );
        project
            .run_command(&format!("scan {}", &path[..5]))
            .assert_exit_code(1)
            .assert_stderr_contains("3 of 3 messages would be marked as removed");
    }
    assert_eq!(project.read_file(SCAN_OUTPUT_PATH), expected_output);
    project
        .run_command("scan other --force")
        .assert_success()
        .assert_stderr_contains("3 removed");
}

#[test]
fn subdirectory_scan_does_not_remove_records_from_other_directories() {
    let project = Project::new();
    project
        .write_file("server/a.py", generate_raise_statements(&MESSAGES))
        .write_file(
            "client/b.py",
            generate_raise_statements(&["The broker is busy"]),
        );
    run_git(&project, "init --quiet");
    project.run_command("scan").assert_success();
    project
        .run_command("scan server")
        .assert_exit_code(1)
        .assert_stderr_contains("outside the directory server/");
}

#[test]
fn unparsable_file_is_reported_and_its_records_are_kept() {
    let project = create_scanned_project();
    let expected_output = project.read_file(SCAN_OUTPUT_PATH);
    project.write_file(
        "app/b.py",
        generate_raise_statements(&["The broker is busy"]),
    );
    for (content, warning) in [
        ("def (:\n raise ValueError('The lease".to_owned(), "FB543"),
        ("#\n".repeat(1_600_000), "FB542"),
    ] {
        project
            .write_file("app/a.py", content)
            .run_command("scan app")
            .assert_success()
            .assert_stderr_contains(warning)
            .assert_stderr_contains("a.py")
            .assert_stderr_contains("0 removed");
        assert!(
            expected_output
                .lines()
                .all(|line| project.read_file(SCAN_OUTPUT_PATH).contains(line))
        );
    }
}
