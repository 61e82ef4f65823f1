//! Tests that history states nothing about messages that a scan could not see.

use super::*;

#[test]
fn excluded_or_generated_file_keeps_its_messages() {
    let generated = format!("# DO NOT EDIT\n{}", generate_raise_statements(&MESSAGES));
    for (path, content) in [
        ("faultbook.toml", "[scan]\nexclude = ['a.py']"),
        ("app/.ignore", "a.py"),
        ("app/a.py", &generated),
    ] {
        let project = create_scanned_project();
        project
            .write_file(
                "app/b.py",
                generate_raise_statements(&["The broker is busy"]),
            )
            .write_file(path, content);
        for arguments in ["scan app --version 1.1", "scan app"] {
            project
                .run_command(arguments)
                .assert_success()
                .assert_stderr_contains("0 removed");
        }
        assert_eq!(format_releases(&project, MESSAGES[0]), "1.0");
        let history = &find_record(&project, MESSAGES[0])["releaseHistory"];
        assert_eq!(history["unseen"], json!([["1.1", "1.1"]]), "{path}");
    }
}

#[test]
fn message_in_an_unseen_file_of_constants_is_not_removed() {
    let constants = "class Texts { static final String FULL = \"the queue is full\"; }\n";
    let oversized = constants.to_owned() + &"//\n".repeat(1_100_000);
    for (path, content) in [
        ("faultbook.toml", "[scan]\nexclude = ['Texts.java']"),
        ("app/Texts.java", &oversized),
    ] {
        let project = Project::new();
        project
            .write_file("app/Texts.java", constants)
            .write_file(
                "app/Queue.java",
                "class Queue { void add() { throw new IOException(Texts.FULL); } }",
            )
            .write_file("app/a.py", generate_raise_statements(&MESSAGES))
            .run_command("scan app --version 1.0")
            .assert_success();
        project
            .write_file(path, content)
            .run_command("scan app")
            .assert_success();
        assert_eq!(
            find_record(&project, "the queue is full")["until"],
            json!(null),
            "{path}"
        );
    }
}

#[test]
fn unreadable_release_is_neither_a_gap_nor_the_origin_of_a_message() {
    let project = create_repository();
    let oversized = "#\n".repeat(1_600_000);
    for (tag, content) in [
        ("v1.0", generate_raise_statements(&["The broker is busy"])),
        ("v1.1", oversized),
        (
            "v1.2",
            generate_raise_statements(&["The broker is busy", "The fan is loud"]),
        ),
    ] {
        commit_messages(project.write_file("app/b.py", content), &MESSAGES, tag);
        project.run_command("scan --tags v*").assert_success();
    }
    let history = &find_record(&project, "The broker is busy")["releaseHistory"];
    assert_eq!(history["unseen"], json!([["1.1", "1.1"]]));
    assert_eq!([&history["added"], &history["removed"]], [&json!(null); 2]);
    assert_eq!(
        find_record(&project, "The fan is loud")["since"],
        json!(null)
    );
}

#[test]
fn release_without_the_scanned_directory_is_not_the_origin_of_a_message() {
    let project = create_repository();
    commit_all_files(project.write_file("old/a.py", generate_raise_statements(&MESSAGES)));
    run_git(&project, "tag v1.0");
    commit_messages(&project, &MESSAGES, "v2.0");
    project.run_command("scan app --tags v*").assert_success();
    assert_eq!(find_record(&project, MESSAGES[0])["since"], json!(null));
}

const CUSTOM_SOURCE: &str = "complain('The fan is loud')\n";
const CUSTOM_FUNCTIONS: &str = "[scan]\nfunctions = ['complain']";

#[test]
fn changed_settings_read_all_tags_again_and_keep_ids() {
    let project = create_repository();
    commit_messages(&project, &MESSAGES[..2], "v1.0");
    commit_messages(
        project.write_file("app/b.py", CUSTOM_SOURCE),
        &MESSAGES,
        "v1.1",
    );
    project.run_command("scan --tags v*").assert_success();
    let expected = find_record(&project, MESSAGES[2]);
    project
        .write_config(CUSTOM_FUNCTIONS)
        .run_command("scan --tags v*")
        .assert_success()
        .assert_stderr_contains("2 tags read");
    assert_eq!(find_record(&project, "The fan is loud")["since"], "1.1");
    assert_eq!(find_record(&project, MESSAGES[2]), expected);
}

#[test]
fn changed_settings_add_and_remove_nothing_in_releases_that_cannot_be_read_again() {
    let project = create_scanned_project();
    project.write_file("app/b.py", CUSTOM_SOURCE);
    project
        .run_command("scan app --version 1.0")
        .assert_success();
    project
        .write_config(CUSTOM_FUNCTIONS)
        .run_command("scan app")
        .assert_success();
    assert_eq!(
        find_record(&project, "The fan is loud")["unreleased"],
        json!(null)
    );
    project
        .write_file(
            "app/c.py",
            generate_raise_statements(&["The broker is busy"]),
        )
        .run_command("scan app --version 1.1")
        .assert_success();
    assert_eq!(find_record(&project, "The broker is busy")["since"], "1.1");

    project.write_config("");
    for arguments in ["scan app", "scan app", "scan app --version 1.2"] {
        project.run_command(arguments).assert_success();
        assert_eq!(
            get_version_range(&project, "The fan is loud"),
            [json!(null), json!(null)]
        );
    }
    project
        .write_file("app/b.py", "")
        .run_command("scan app")
        .assert_success();
    assert_eq!(find_record(&project, "The fan is loud")["until"], "1.1");
}
