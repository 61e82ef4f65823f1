//! Tests that both versions of the file format are read without loss.

use super::*;

const FORMAT_1: &str = r#"{"id":"a1","errorMessage":"Disk {path} is full","otherMessages":["Disk full"],"errorClass":"OSError","errorType":"exception","severity":"error","since":"1.1","repo":"acme/app","slug":"disk-full","filePath":"a.py","lineNumber":1,"locations":[{"filePath":"a.py","lineNumber":1}],"analyzedSha":"0123456789abcdef","documentation":"Added by hand.","scan":{"format":1,"version":"1.2"}}
{"id":"b2","errorMessage":"The fan is loud","errorCode":"F-01","since":"0.9","until":"1.0","repo":"acme/app","slug":"fan","tags":["cooling"],"filePath":"b.py","locations":[{"filePath":"b.py"}],"scan":{"format":1}}
{"id":"c3","errorMessage":"The tape is torn","until":"2026-01-31","repo":"acme/app","slug":"tape","filePath":"b.py","locations":[{"filePath":"b.py"}],"scan":{"format":1}}
"#;

const FORMAT_2: &str = r#"{"id":"a1","errorMessage":"Disk {path} is full","otherMessages":["Disk full","Disk {path} is ful"],"errorClass":"OSError","errorType":"exception","severity":"error","since":"1.1","repo":"acme/app","slug":"disk-full","filePath":"a.py","lineNumber":1,"locations":[{"filePath":"a.py","lineNumber":1}],"releaseHistory":{"releases":[["1.1","1.1"],["1.3","1.4"]],"unseen":[["1.2","1.2"]],"added":["1.1"],"reworded":["1.4"],"messages":[{"message":"Disk {path} is ful","releases":[["1.1","1.1"],["1.3","1.3"]],"filePath":"old.py","lineNumber":7,"commit":"abc3"},{"releases":[["1.4","1.4"]],"filePath":"a.py","lineNumber":1,"commit":"abc4"}]},"scan":{"format":2,"migrated":{"messages":["Disk full"]},"extractor":"0","releases":[{"version":"1.0"},{"version":"1.1"},{"version":"1.2"},{"version":"1.3","tag":"v1.3","commit":"abc3","digest":"0"},{"version":"1.4","tag":"v1.4","commit":"abc4","digest":"0","unseenPaths":["big.py"]}]}}
{"id":"b2","errorMessage":"The fan is loud","until":"1.0","repo":"acme/app","slug":"fan","filePath":"b.py","locations":[{"filePath":"b.py"}],"releaseHistory":{"releases":[["1.0","1.0"]],"removed":["1.1"],"messages":[{"releases":[["1.0","1.0"]],"filePath":"b.py"}]},"scan":{"format":2}}
"#;

const DISK_SOURCE: &str = "raise OSError(f'Disk {path} is full')";

/// Asserts that the output file has every field of every line in `original`, other than `scan`.
#[track_caller]
fn assert_fields_are_kept(project: &Project, original: &str) {
    let records = read_records(project);
    for line in original.lines() {
        let expected: serde_json::Map<String, Value> = serde_json::from_str(line).unwrap();
        let record = records
            .iter()
            .find(|record| record["id"] == expected["id"])
            .expect(line);
        for (name, value) in expected.iter().filter(|(name, _)| *name != "scan") {
            assert_eq!(record[name], *value, "{name} of {record}");
        }
    }
}

#[test]
fn each_format_keeps_every_id_message_and_version() {
    for original in [FORMAT_1, FORMAT_2] {
        let project = Project::new();
        let with_crlf = format!("\u{feff}{}\r\n", original.replace('\n', "\r\n"));
        project
            .write_file(SCAN_OUTPUT_PATH, with_crlf)
            .write_file("app/a.py", DISK_SOURCE);
        project.run_command("scan app --check").assert_success();
        project.run_command("build --strict").assert_success();
        project.write_file(
            "app/c.py",
            generate_raise_statements(&["Zips are not supported"]),
        );
        for _ in 0..2 {
            project.run_command("scan app").assert_success();
            assert_fields_are_kept(&project, original);
        }
        project.run_command("build --strict").assert_success();
    }
}

#[test]
fn more_complete_template_continues_a_released_record() {
    let message = "Disk {path} is full, so the job was stopped before {step}";
    for arguments in ["scan app", "scan app --version 1.3"] {
        let project = Project::new();
        project
            .write_file(
                SCAN_OUTPUT_PATH,
                FORMAT_1.replace("Disk {path} is full", "Disk {path}"),
            )
            .write_file("app/a.py", format!("raise OSError(f'{message}')"))
            .run_command(arguments)
            .assert_success();
        assert_eq!(find_record(&project, message)["id"], "a1");
        assert_eq!(
            summarize_records(&project)[0],
            json!([message, "1.1", null, ["Disk full"]])
        );
    }
}

#[test]
fn tags_correct_only_the_format_1_versions_that_they_contradict() {
    let project = create_repository();
    project
        .write_file(SCAN_OUTPUT_PATH, FORMAT_1)
        .write_file("a.py", DISK_SOURCE);
    commit_messages(&project, &MESSAGES[..1], "v1.2");
    project.run_command("scan --tags v*").assert_success();
    let mut expected = [
        json!([MESSAGES[0], null, null, null]),
        json!(["Disk {path} is full", "1.1", null, ["Disk full"]]),
        json!(["The fan is loud", "0.9", "1.0", null]),
        json!(["The tape is torn", null, "2026-01-31", null]),
    ];
    assert_eq!(summarize_records(&project), expected);

    run_git(&project, "tag v1.0");
    project.run_command("scan --tags v*").assert_success();
    expected[1][1] = json!(null);
    assert_eq!(summarize_records(&project), expected);
    assert_eq!(find_record(&project, "Disk {path} is full")["id"], "a1");
}

#[test]
fn output_file_that_cannot_round_trip_is_not_overwritten() {
    for (content, expected_error) in [
        (
            FORMAT_1.replace(r#""format":1"#, r#""format":3"#),
            "format 3 requires a newer faultbook",
        ),
        (
            format!("{FORMAT_1}{}", json!({ "errorMessage": "By hand" })),
            "has no `scan` field",
        ),
        (format!("# Notes\n{FORMAT_1}"), "not a JSON object"),
    ] {
        let project = Project::new();
        project
            .write_file(SCAN_OUTPUT_PATH, &content)
            .write_file("app/a.py", generate_raise_statements(&MESSAGES));
        project
            .run_command("scan app --force")
            .assert_exit_code(1)
            .assert_stderr_contains(expected_error);
        assert_eq!(project.read_file(SCAN_OUTPUT_PATH), content);
    }
}
