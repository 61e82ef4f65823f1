//! Tests of `scan --tags`.

use super::*;

const BROKER: &str = "The broker is busy";
const RECEIVE: &str = "Could not receive the payload";

/// `MESSAGES[2]` is missing from 1.9, and `MESSAGES[0]` is corrected in 1.10.
fn create_released_project() -> Project {
    let project = create_repository();
    commit_messages(&project, &MESSAGES, "v1.0");
    commit_messages(&project, &[MESSAGES[0], MESSAGES[1], BROKER], "v1.9");
    commit_messages(&project, &["Only a candidate has this"], "v1.10-rc.1");
    commit_messages(&project, &[RECEIVE, MESSAGES[2], BROKER], "");
    run_git(&project, "tag --annotate --message release v1.10");
    commit_messages(&project, &[RECEIVE, MESSAGES[2], "The mailbox is full"], "");
    project
}

#[test]
fn history_follows_version_order_and_ignores_pre_releases() {
    let project = create_released_project();
    project
        .run_command("scan --tags v*")
        .assert_success()
        .assert_stderr_contains("history of 3 releases, 3 tags read");
    let expected = [
        json!([RECEIVE, null, null, [MESSAGES[0]]]),
        json!([BROKER, "1.9", "1.10", null]),
        json!([MESSAGES[1], null, "1.9", null]),
        json!(["The mailbox is full", null, null, null]),
        json!([MESSAGES[2], null, null, null]),
    ];
    assert_eq!(summarize_records(&project), expected);
    assert_eq!(format_releases(&project, MESSAGES[2]), "1.0, 1.10");
    assert_eq!(
        find_record(&project, "The mailbox is full")["unreleased"],
        true
    );
    assert_eq!(
        find_record(&project, MESSAGES[1])["analyzedSha"],
        run_git(&project, "rev-parse v1.9")
    );
    assert_eq!(run_git(&project, "status --porcelain"), "");
}

#[test]
fn rescan_reads_only_new_tags() {
    let project = create_released_project();
    project
        .write_config("[scan]\ntags = 'v*'")
        .run_command("scan")
        .assert_success();
    let output = project.read_file(SCAN_OUTPUT_PATH);
    for arguments in ["scan", "scan --tags="] {
        project
            .run_command(arguments)
            .assert_success()
            .assert_stderr_contains("history of 3 releases\n");
        assert_eq!(project.read_file(SCAN_OUTPUT_PATH), output);
    }
    run_git(&project, "tag v2.0");
    project.run_command("scan --check").assert_exit_code(1);
    project
        .run_command("scan")
        .assert_success()
        .assert_stderr_contains("4 releases, 1 tag read");
    assert_eq!(find_record(&project, "The mailbox is full")["since"], "2.0");
}

#[test]
fn moved_tag_is_read_again_and_deleted_tag_is_kept_without_force() {
    let project = create_released_project();
    project.run_command("scan --tags v*").assert_success();
    run_git(&project, "tag --force v1.10");
    run_git(&project, "tag --delete v1.0");
    project.run_command("scan --tags v*").assert_success();
    assert_eq!(format_releases(&project, BROKER), "1.9");
    assert_eq!(format_releases(&project, MESSAGES[1]), "1.0-1.9");
    project
        .run_command("scan --tags v* --force")
        .assert_success();
    assert_eq!(format_releases(&project, MESSAGES[1]), "1.9");
}

#[test]
fn version_is_the_tag_name_without_its_prefix() {
    let project = create_repository();
    commit_messages(&project, &MESSAGES, "latest");
    let tags = [
        "go1.1",
        "k8s-1.2",
        "REL_1_3",
        "app/REL1_4",
        "app@1.5",
        "v1.6",
        "1.6.0",
        "1.7.post1",
    ];
    for tag in tags {
        run_git(&project, &format!("tag {tag}"));
    }
    let flags = tags.map(|tag| format!("--tags {tag}")).join(" ");
    project
        .run_command(&format!("scan {flags}"))
        .assert_success();
    let state = &read_records(&project)[0]["scan"];
    let releases = state["releases"].as_array().unwrap().iter();
    let versions: Vec<_> = releases.map(|release| &release["version"]).collect();
    assert_eq!(
        versions,
        ["1.1", "1.2", "1.3", "1.4", "1.5", "1.6.0", "1.7.post1"]
    );
}

#[test]
fn commit_and_checkout_select_the_same_files() {
    let project = create_repository();
    let paths = [
        "a.py",
        "ignored.py",
        "tests/a.py",
        ".hidden/a.py",
        "old/a.py",
        "samples/a.py",
        "lib/skipped.py",
        "lib/kept.py",
        "lib/.tools/a.py",
        "pkg/test/client.py",
        "site/a.js",
        "näme with spaces.py",
    ];
    for path in paths {
        project.write_file(
            &format!("app/{path}"),
            format!("throw_error('cannot use {path}')"),
        );
    }
    for (path, content) in [
        ("pkg/__init__.py", ""),
        ("pkg/test/__init__.py", ""),
        ("site/.faultbook/files", ""),
        ("lib/.gitignore", "*.py\n!kept.py\n!.tools\n"),
        ("lib/.tools/.ignore", "!a.py\n"),
        ("../.gitignore", "/data\n/faultbook.*\n/app/ignored.py\n"),
    ] {
        project.write_file(&format!("app/{path}"), content);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("tests/a.py", project.resolve_path("app/link.py")).unwrap();
    run_git(&project, "add --force app");
    commit_all_files(&project);
    run_git(&project, "tag v1.0");
    project
        .write_config("[scan]\nexclude = ['/old/', '!samples/']\nfunctions = ['throw_error']")
        .run_command("scan app --tags v*")
        .assert_success();
    let records = read_records(&project);
    assert_eq!(records.len(), 6, "{records:#?}");
    for record in records {
        assert_eq!(
            record["releaseHistory"]["releases"],
            json!([["1.0", "1.0"]]),
            "{record}"
        );
        assert_eq!(record["until"], json!(null), "{record}");
    }
}

#[test]
fn branch_without_the_latest_release_does_not_remove_its_messages() {
    let project = create_repository();
    commit_messages(&project, &MESSAGES, "v1.0");
    commit_messages(&project, &[RECEIVE, MESSAGES[1], BROKER], "v2.0");
    run_git(&project, "checkout --quiet -b maintenance v1.0");
    commit_messages(&project, &[MESSAGES[0], MESSAGES[2]], "");
    project.run_command("scan --tags v*").assert_success();
    let expected = [
        json!([RECEIVE, null, null, [MESSAGES[0]]]),
        json!([BROKER, "2.0", null, null]),
        json!([MESSAGES[1], null, "2.0", null]),
        json!([MESSAGES[2], null, "1.0", null]),
    ];
    assert_eq!(summarize_records(&project), expected);

    let output = project.read_file(SCAN_OUTPUT_PATH);
    clone_repository(&project, "--depth 1");
    project.run_command("scan clone --tags v*").assert_success();
    assert_eq!(project.read_file(SCAN_OUTPUT_PATH), output);
}

#[test]
fn old_release_does_not_restore_a_message_that_spans_two_files() {
    let project = create_repository();
    project
        .write_file("app/texts.py", "FULL = 'the queue is full'")
        .write_file("app/b.py", "from texts import FULL\nraise OSError(FULL)");
    commit_messages(&project, &MESSAGES, "v1.0");
    commit_messages(project.write_file("app/b.py", ""), &MESSAGES, "v2.0");
    run_git(&project, "checkout --quiet v1.0");
    project.run_command("scan --tags v*").assert_success();
    assert_eq!(find_record(&project, "the queue is full")["until"], "1.0");
}

fn clone_repository(project: &Project, flags: &str) {
    run_git(project, "config uploadpack.allowFilter true");
    run_git(
        project,
        &format!("clone --quiet --no-local {flags} . clone"),
    );
}

#[test]
fn shallow_clone_changes_no_history() {
    let project = create_released_project();
    project.run_command("scan --tags v*").assert_success();
    let output = project.read_file(SCAN_OUTPUT_PATH);
    run_git(&project, "tag v3.0");
    clone_repository(&project, "--depth 1");
    project
        .run_command("scan clone --tags v*")
        .assert_success()
        .assert_stderr_contains("skipped the release tag `v3.0`");
    assert_eq!(project.read_file(SCAN_OUTPUT_PATH), output);
}

#[test]
fn unusable_tags_or_repository_fail_and_change_nothing() {
    let cases = [
        ("", "scan --tags release-*", "no tag matches `release-*`"),
        ("", "scan --tags v* --tags x*", "no tag matches `x*`"),
        ("", "scan --tags *-rc.*", "only pre-releases"),
        (
            "",
            "scan --tags v* --tags other-*",
            "`other-1.0` and `v1.0` are different commits",
        ),
        (
            "",
            "scan --tags *",
            "different prefixes, such as `other-1.0` and `v1.0`",
        ),
        ("--depth 1", "scan clone --tags v*", "shallow clone"),
        (
            "--filter=blob:none",
            "scan clone --tags v*",
            "partial clone",
        ),
    ];
    for (clone_flags, arguments, expected_error) in cases {
        let project = create_released_project();
        run_git(&project, "tag other-1.0");
        project.run_command("scan").assert_success();
        let output = project.read_file(SCAN_OUTPUT_PATH);
        if !clone_flags.is_empty() {
            clone_repository(&project, clone_flags);
        }
        project
            .run_command(arguments)
            .assert_exit_code(1)
            .assert_stderr_contains(expected_error);
        assert_eq!(project.read_file(SCAN_OUTPUT_PATH), output);
    }
}

#[test]
fn tags_require_git_and_a_repository() {
    let project = create_released_project();
    let mut command = project.create_command("scan --tags v*");
    let output = command
        .env("PATH", project.resolve_path("app"))
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        stderr.contains("error[FB553]") && stderr.contains("git is not installed"),
        "{stderr}"
    );
    assert!(!output.status.success() && !project.has_file(SCAN_OUTPUT_PATH));
    create_scanned_project()
        .run_command("scan app --tags v*")
        .assert_exit_code(1)
        .assert_stderr_contains("app is not in a git repository");
}
