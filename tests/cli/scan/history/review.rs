//! Tests of `scan --check`, and of the formats in which it lists changes.

use super::*;

#[test]
fn check_passes_after_commits_that_change_no_message() {
    let project = create_repository();
    commit_messages(&project, &MESSAGES, "v1.0");
    project.write_config("[scan]\ntags = 'v*'\ncontext = true\nexcerpts = true");
    project
        .run_command("scan --check")
        .assert_exit_code(1)
        .assert_stderr_contains("out of date");
    assert!(!project.has_file(SCAN_OUTPUT_PATH));
    project.run_command("scan").assert_success();
    let expected_output = project.read_file(SCAN_OUTPUT_PATH);

    project.write_file(
        "app/net/b.py",
        format!("if retry:\n    raise OSError({:?})", MESSAGES[0]),
    );
    commit_messages(&project, &MESSAGES[1..], "v1.1");
    project
        .run_command("scan --check")
        .assert_success()
        .assert_stderr_contains("3 moved");
    assert_eq!(project.read_file(SCAN_OUTPUT_PATH), expected_output);
}

#[test]
fn commit_that_moves_no_message_leaves_the_file_unchanged() {
    let project = create_repository();
    project.write_config("[scan]\nline_numbers = false");
    commit_messages(&project, &MESSAGES, "v1.0");
    project.run_command("scan --tags v*").assert_success();
    let expected_output = project.read_file(SCAN_OUTPUT_PATH);
    commit_messages(&project, &[MESSAGES[2], MESSAGES[1], MESSAGES[0]], "");
    project.run_command("scan --tags v*").assert_success();
    assert_eq!(project.read_file(SCAN_OUTPUT_PATH), expected_output);
}

fn create_changed_project() -> Project {
    let project = create_scanned_project();
    project
        .write_file(
            "app/a.py",
            generate_raise_statements(&[MESSAGES[1], "Could not receive the payload"]),
        )
        .write_file(
            "app/b,c.py",
            generate_raise_statements(&["Ask @ops about `df`\n::error::5% is *free*"]),
        );
    project
}

#[test]
fn markdown_lists_each_change_as_literal_text() {
    let output = create_changed_project()
        .run_command("scan app --check --format markdown")
        .assert_exit_code(1);
    let expected = "## Error messages\n\n\
        ### Added (1)\n\n- `b,c.py:1`: `` Ask @ops about `df` ::error::5% is *free* ``\n\n\
        ### Reworded (1)\n\n\
        - `a.py:2`: `Could not receive the payload`, formerly `Could not recieve the payload`\n\n\
        ### Removed (1)\n\n- `a.py:3`: `Unknown queue name`\n";
    assert_eq!(output.stdout, expected);
    let output = create_scanned_project().run_command("scan app --check --format markdown");
    assert!(
        output
            .assert_success()
            .stdout
            .contains("No message was added")
    );
}

#[test]
fn github_format_annotates_each_change_with_escaped_text() {
    let output = create_changed_project()
        .write_config("[scan]\nformat = 'github'")
        .run_command("scan app --check")
        .assert_exit_code(1);
    let expected = [
        "::notice file=b%2Cc.py,line=1,title=Added error message::\
         Ask @ops about `df`%0A::error::5%25 is *free*",
        "::notice file=a.py,line=2,title=Reworded error message::\
         Could not receive the payload%0AFormerly: Could not recieve the payload",
        "::notice file=a.py,line=3,title=Removed error message::Unknown queue name",
    ];
    assert_eq!(output.stdout.lines().collect::<Vec<_>>(), expected);
}
