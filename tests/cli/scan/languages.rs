//! Tests of message extraction in each language.
//!
//! The files in `tests/sources/` list the expected records in comments: `=>` for the same line, and
//! `v>` for the next line. A line without such a comment must produce no record.

use std::{collections::BTreeSet, fs};

use serde_json::Value;

use super::{SCAN_OUTPUT_PATH, read_messages, read_records};
use crate::support::{Project, get_repository_path};

/// Copies the sample files `names` into a project, and returns it with the expected records.
fn load_samples(names: &[&str], encode: fn(String) -> Vec<u8>) -> (Project, BTreeSet<String>) {
    let project = Project::new();
    let mut expected = BTreeSet::new();
    for name in names {
        let source =
            fs::read_to_string(get_repository_path(&format!("tests/sources/{name}.txt"))).unwrap();
        for (index, line) in source.lines().enumerate() {
            for (marker, line_offset) in [("//=> ", 1), ("#=> ", 1), ("//v> ", 2), ("#v> ", 2)] {
                expected.extend(
                    line.split_once(marker)
                        .map(|(_, record)| format!("{}: {record}", index + line_offset)),
                );
            }
        }
        project.write_file(&format!("app/{name}"), encode(source));
    }
    (project, expected)
}

/// Formats `record` in the notation of the sample files.
fn format_record(record: &Value) -> String {
    let fields = [
        get_text_field(record, "errorMessage").map(|message| message.replace('\n', "\\n")),
        get_text_field(record, "errorClass").map(|class| format!("class {class}")),
        get_text_field(record, "errorCode").map(|code| format!("code {code}")),
        get_text_field(record, "errorType"),
        get_text_field(record, "severity").filter(|severity| severity != "error"),
    ];
    format!(
        "{}: {}",
        record["lineNumber"],
        fields.into_iter().flatten().collect::<Vec<_>>().join(" | ")
    )
}

fn get_text_field(record: &Value, field: &str) -> Option<String> {
    record[field].as_str().map(str::to_owned)
}

#[track_caller]
fn assert_extracts_expected_records(names: &[&str], encode: fn(String) -> Vec<u8>) {
    let (project, expected) = load_samples(names, encode);
    let scan = project.run_command("scan app").assert_success();
    assert!(!scan.stderr.contains("warning"), "{}", scan.stderr);
    let actual: BTreeSet<String> = read_records(&project).iter().map(format_record).collect();
    let (missing, unexpected): (Vec<_>, Vec<_>) = (
        expected.difference(&actual).collect(),
        actual.difference(&expected).collect(),
    );
    assert!(
        missing.is_empty() && unexpected.is_empty(),
        "missing {missing:#?}\nextra {unexpected:#?}"
    );
    project.run_command("check --strict").assert_success();
}

#[test]
fn extracts_messages_from_java() {
    assert_extracts_expected_records(&["Queue.java", "Texts.java"], String::into_bytes);
}

#[test]
fn extracts_messages_from_python() {
    assert_extracts_expected_records(&["queue.py"], String::into_bytes);
}

#[test]
fn extracts_messages_from_go() {
    assert_extracts_expected_records(&["queue.go"], String::into_bytes);
}

#[test]
fn extracts_messages_from_rust() {
    assert_extracts_expected_records(&["queue.rs"], String::into_bytes);
}

#[test]
fn extracts_messages_from_javascript_and_typescript() {
    assert_extracts_expected_records(&["queue.js", "queue.ts", "view.tsx"], String::into_bytes);
}

#[test]
fn extracts_messages_from_ruby() {
    assert_extracts_expected_records(&["queue.rb"], String::into_bytes);
}

#[test]
fn extracts_messages_from_php() {
    assert_extracts_expected_records(&["Queue.php"], String::into_bytes);
}

#[test]
fn extracts_messages_from_c() {
    assert_extracts_expected_records(&["queue.c"], String::into_bytes);
}

#[test]
fn extracts_messages_from_cpp() {
    assert_extracts_expected_records(&["queue.cc"], String::into_bytes);
}

#[test]
fn extracts_messages_from_csharp() {
    assert_extracts_expected_records(&["Queue.cs"], String::into_bytes);
}

#[test]
fn extracts_messages_from_kotlin() {
    assert_extracts_expected_records(&["Queue.kt"], String::into_bytes);
}

#[test]
fn extracts_messages_from_scala() {
    assert_extracts_expected_records(&["Queue.scala"], String::into_bytes);
}

#[test]
fn a_header_is_parsed_as_c_or_cpp_according_to_its_syntax() {
    let project = Project::new();
    project
        .write_file("app/texts.h", "#define FULL \"the queue is full\"\n")
        .write_file(
            "app/c.h",
            "void f(void) { die(\"%s is new\", new->name); die(FULL); }",
        )
        .write_file(
            "app/cpp.h",
            "void g() { throw std::logic_error(\"no such job\"); }",
        )
        .run_command("scan app")
        .assert_success();
    assert_eq!(
        read_messages(&project),
        ["no such job", "the queue is full", "{name} is new"]
    );
}

#[test]
fn level_and_stream_arguments_determine_the_severity() {
    let names = [
        "Levels.java",
        "levels.go",
        "levels.py",
        "levels.rs",
        "levels.php",
    ];
    assert_extracts_expected_records(&names, String::into_bytes);
}

#[test]
fn follows_text_through_python_modules_and_classes() {
    let names = [
        "flow/planner.py",
        "flow/texts.py",
        "flow/reports.py",
        "flow/nightly.py",
    ];
    assert_extracts_expected_records(&names, String::into_bytes);
}

#[test]
fn follows_text_through_helpers_reporters_and_buffers() {
    #[rustfmt::skip]
    let names = [
        "flow/Ledger.java", "flow/depot.go", "flow/depot.rs", "flow/tariff.js", "flow/wording.ts",
        "flow/crates.rb", "flow/Route.php", "flow/ring.c", "flow/Hall.kt",
    ];
    assert_extracts_expected_records(&names, String::into_bytes);
}

#[test]
fn crlf_bom_and_utf16_sources_yield_the_same_records() {
    let names = ["Queue.java", "Texts.java"];
    assert_extracts_expected_records(&names, |source| {
        format!("\u{feff}{}", source.replace('\n', "\r\n")).into_bytes()
    });
    assert_extracts_expected_records(&names, |source| {
        format!("\u{feff}{source}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    });
}

#[test]
fn configured_functions_are_treated_as_reporters() {
    let project = Project::new();
    project.write_file(
        "app/a.py",
        "oops('the disk is %s', state)\nui.moan('the fan is loud')\nother.moan('not this one')\n",
    );
    project
        .run_command("scan app")
        .assert_exit_code(1)
        .assert_stderr_contains("found no error messages in app");
    project
        .write_config("[scan]\nfunctions = ['oops', 'ui.moan']")
        .run_command("scan app")
        .assert_success();
    assert_eq!(
        read_messages(&project),
        ["the disk is {state}", "the fan is loud"]
    );
}

#[test]
fn scan_terminates_on_circular_and_exponential_definitions() {
    let doubling: String = (1..60)
        .map(|n| format!("V{n} = V{0} + V{0}\n", n - 1))
        .collect();
    let sum = vec!["x"; 5000].join("\n+ ");
    let source = format!(
        "A = B + ' a b'\nB = A + ' c d'\nV0 = 'e f '\n{doubling}def f():\n raise E(A)\n raise E(V59)\n raise E({sum})\n raise E('the last one')\n"
    );
    let project = Project::new();
    project
        .write_file("app/a.py", source)
        .run_command("scan app")
        .assert_success();
    assert!(project.read_file(SCAN_OUTPUT_PATH).contains("the last one"));
}
