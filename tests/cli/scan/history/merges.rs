//! Tests of output files that two branches have changed.

use super::*;

/// Returns the output file after a scan of `files`, which starts from the output file `base`.
fn scan_branch(base: &str, files: &[(&str, &[&str])], arguments: &str) -> String {
    let project = Project::new();
    project.write_file(SCAN_OUTPUT_PATH, base);
    for (path, messages) in files {
        project.write_file(&format!("app/{path}"), generate_raise_statements(messages));
    }
    project
        .run_command(&format!("scan app {arguments}"))
        .assert_success();
    project.read_file(SCAN_OUTPUT_PATH)
}

#[test]
fn id_depends_only_on_the_repository_and_the_normalized_message() {
    let ids = [
        ("a.py", "The {name} is busy"),
        ("net/b.py", "the {job} is busy."),
    ]
    .map(|(path, message)| {
        let project = Project::new();
        project
            .write_file(
                &format!("app/{path}"),
                format!("raise OSError(f{message:?})"),
            )
            .run_command("scan app")
            .assert_success();
        read_records(&project)[0]["id"].clone()
    });
    assert_eq!(ids[0], ids[1]);
}

#[test]
fn scan_repairs_a_file_with_both_sides_of_a_merge() {
    let base = scan_branch("", &[("a.py", &MESSAGES)], "--version 1.0");
    let ours = scan_branch(&base, &[("a.py", &MESSAGES[1..])], "--version 1.1");
    let their_files = [("a.py", &MESSAGES[..]), ("b.py", &["The broker is busy"])];
    let theirs = scan_branch(&base, &their_files, "");
    let merged_files = [("a.py", &MESSAGES[1..]), their_files[1]];
    let expected = scan_branch(&ours, &merged_files, "");
    for merged in [
        format!("{ours}{theirs}"),
        format!("{theirs}{ours}"),
        format!("<<<<<<< HEAD\n{ours}||||||| base\n{base}=======\n{theirs}>>>>>>> feature\n"),
    ] {
        assert_eq!(scan_branch(&merged, &merged_files, ""), expected);
    }
}

#[test]
fn duplicate_id_becomes_an_alias_and_duplicate_slug_gets_a_suffix() {
    let ours = scan_branch("", &[("a.py", &MESSAGES[..2])], "");
    let mut record: Value = serde_json::from_str(ours.lines().next().unwrap()).unwrap();
    record["id"] = json!("f1");
    let same_message = record.to_string();
    (record["id"], record["errorMessage"]) = (json!("f2"), json!(MESSAGES[2]));

    let project = Project::new();
    project
        .write_file(
            SCAN_OUTPUT_PATH,
            format!("{ours}{same_message}\n{record}\n"),
        )
        .write_file("data/why.md", "---\nexplains: f1\n---\nRestart the peer.")
        .write_file("app/a.py", generate_raise_statements(&MESSAGES));
    project.run_command("scan app --check").assert_exit_code(1);
    project.run_command("scan app").assert_success();
    assert_eq!(find_record(&project, MESSAGES[0])["aliases"], json!(["f1"]));
    assert_eq!(
        find_record(&project, MESSAGES[2])["slug"],
        "could-not-recieve-the-payload-f2"
    );
    project.run_command("build --strict").assert_success();
    let page = project.read_file("public/errors/app/could-not-recieve-the-payload.html");
    assert!(page.contains("Restart the peer."));
}

#[test]
fn release_is_read_again_if_a_merge_lost_part_of_its_history() {
    let project = create_repository();
    commit_messages(&project, &MESSAGES, "v1.0");
    project.run_command("scan --tags v*").assert_success();
    let old_output = project.read_file(SCAN_OUTPUT_PATH);
    run_git(&project, "tag v1.1");
    project.run_command("scan --tags v*").assert_success();
    let expected = project.read_file(SCAN_OUTPUT_PATH);

    let lines = expected.lines().take(2).chain(old_output.lines().skip(2));
    project.write_file(SCAN_OUTPUT_PATH, lines.collect::<Vec<_>>().join("\n"));
    project
        .run_command("scan --tags v*")
        .assert_success()
        .assert_stderr_contains("1 tag read");
    assert_eq!(project.read_file(SCAN_OUTPUT_PATH), expected);
}

#[test]
fn ids_of_the_other_side_are_recovered_after_resolving_a_conflict_with_one_side() {
    for is_committed in [false, true] {
        let project = create_repository();
        let scan_and_commit = |path: &str, messages: &[&str]| {
            project.write_file(path, generate_raise_statements(messages));
            project.run_command("scan").assert_success();
            commit_all_files(&project);
        };
        project.write_file(".gitignore", "");
        scan_and_commit("a.py", &MESSAGES[1..]);
        run_git(&project, "checkout --quiet -b feature");
        scan_and_commit("b.py", &MESSAGES[..1]);
        let expected = find_record(&project, MESSAGES[0]);
        scan_and_commit("b.py", &["Could not receive the payload"]);
        run_git(&project, "checkout --quiet main");
        scan_and_commit("a.py", &[MESSAGES[2], MESSAGES[1]]);

        create_git_command(&project, "merge --no-commit feature")
            .output()
            .unwrap();
        run_git(&project, &format!("checkout HEAD -- {SCAN_OUTPUT_PATH}"));
        if is_committed {
            commit_all_files(&project);
        }
        project.run_command("scan").assert_success();
        let record = find_record(&project, "Could not receive the payload");
        assert_eq!(
            [&record["id"], &record["slug"]],
            [&expected["id"], &expected["slug"]]
        );
    }
}
