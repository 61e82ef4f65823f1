//! Tests of the path conditions that `scan --context` extracts in each language.
//!
//! In the files in `tests/sources/context/`, a comment with `~` lists the outcome and the
//! conditions of the location on its line. Every location must have such a comment.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use super::{find_record, read_records};
use crate::support::{Project, get_repository_path};

/// Formats `condition` in the notation of the sample files.
fn format_condition(condition: &Value) -> String {
    let prefix = if condition["isEarlyExit"] == true {
        "earlier "
    } else {
        ""
    };
    let [kind, text] = ["kind", "text"].map(|field| condition[field].as_str().unwrap());
    let mut formatted = format!("{prefix}{kind} {text}");
    if let Some(subject) = condition["subject"].as_str() {
        formatted += &format!(" of {subject}");
    }
    if let Some(calls) = condition["calls"].as_array() {
        let calls: Vec<_> = calls.iter().filter_map(Value::as_str).collect();
        formatted += &format!(" around {}", calls.join(", "));
    }
    formatted
}

fn format_location(location: &Value) -> String {
    let outcome = location["outcome"].as_str().map(str::to_owned);
    let conditions = location["conditions"].as_array().into_iter().flatten();
    let facts: Vec<_> = outcome
        .into_iter()
        .chain(conditions.map(format_condition))
        .collect();
    let file_path = location["filePath"].as_str().unwrap();
    format!(
        "{file_path}:{}: {}",
        location["lineNumber"],
        if facts.is_empty() {
            "nothing".to_owned()
        } else {
            facts.join("; ")
        }
    )
}

#[test]
fn each_language_has_the_expected_conditions() {
    let project = Project::new();
    let mut expected = BTreeSet::new();
    let samples = [
        "pool.py",
        "Pool.java",
        "pool.go",
        "pool.rs",
        "pool.js",
        "pool.rb",
        "Pool.php",
        "pool.c",
        "pool.cc",
        "Pool.cs",
        "Pool.kt",
        "Pool.scala",
    ];
    for sample in samples {
        let path = get_repository_path(&format!("tests/sources/context/{sample}.txt"));
        let source = fs::read_to_string(path).unwrap();
        for name in BTreeSet::from([sample.to_owned(), sample.replace(".js", ".ts")]) {
            project.write_file(&format!("app/{name}"), &source);
            for (index, line) in source.lines().enumerate() {
                let facts = line.split_once("~ ").map(|(_, facts)| facts);
                expected.extend(facts.map(|facts| format!("{name}:{}: {facts}", index + 1)));
            }
        }
    }
    project.run_command("scan app --context").assert_success();
    let actual: BTreeSet<String> = read_records(&project)
        .iter()
        .flat_map(|record| record["locations"].as_array().unwrap())
        .map(format_location)
        .collect();
    let missing: Vec<_> = expected.difference(&actual).collect();
    let unexpected: Vec<_> = actual.difference(&expected).collect();
    assert!(
        actual == expected,
        "missing: {missing:#?}\nunexpected: {unexpected:#?}"
    );
}

/// Formats the clauses of `condition` as `subject [not] predicate [operand]`.
fn format_clauses(condition: &Value) -> String {
    let clauses = condition["clauses"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|clause| {
            let negation = json!((clause["isNegated"] == true).then_some("not"));
            let words = [
                &clause["subject"],
                &negation,
                &clause["predicate"],
                &clause["operand"],
            ];
            words
                .into_iter()
                .filter_map(Value::as_str)
                .collect::<Vec<_>>()
                .join(" ")
        });
    let separator = if condition["isDisjunction"] == true {
        " | "
    } else {
        " & "
    };
    clauses.collect::<Vec<_>>().join(separator)
}

#[test]
fn only_simple_conditions_have_clauses() {
    let cases = [
        ("py", "not os.path.exists(path)", "path not exists"),
        ("py", "name is not None", "name not null"),
        ("py", "kind not in ('a', 'b')", "kind not in ('a', 'b')"),
        (
            "py",
            "size < 0 or size > limit - 1",
            "size less 0 | size greater limit - 1",
        ),
        (
            "py",
            "not (size >= 0 and name is None)",
            "size not greaterOrEqual 0 | name not null",
        ),
        ("py", "not isinstance(name, str)", "name not instanceOf str"),
        ("py", "len(items) == 0", "items empty"),
        ("py", "0 < size < 9", ""),
        ("py", "not items", ""),
        ("py", "a == 1 and b == 2 or c == 3", ""),
        ("py", "a == 1 if b else c", ""),
        (
            "js",
            "name == null || !name.startsWith('a')",
            "name null | name not startsWith 'a'",
        ),
        ("js", "!names.includes(name)", "name not in names"),
        ("js", "!names?.includes(name)", ""),
        ("js", "0 === size", "size equal 0"),
        ("js", "!size === 0", ""),
        ("js", "flags & MASK == 0", ""),
        ("js", "ready ? size > 0 : force", ""),
    ];
    let project = Project::new();
    for (index, (extension, condition, _)) in cases.iter().enumerate() {
        let source = match *extension {
            "py" => format!("if {condition}:\n    raise ValueError('case number {index}')\n"),
            _ => format!("if ({condition}) throw new Error('case number {index}');\n"),
        };
        project.write_file(&format!("app/case{index}.{extension}"), source);
    }
    project.run_command("scan app --context").assert_success();
    for (index, (_, condition, expected)) in cases.into_iter().enumerate() {
        let record = find_record(&project, &format!("case number {index}"));
        let actual = &record["locations"][0]["conditions"][0];
        assert_eq!(actual["text"], condition);
        assert_eq!(format_clauses(actual), expected, "{condition}");
    }
}

#[test]
fn function_with_a_syntax_error_has_no_conditions() {
    let project = Project::new();
    project.write_file(
        "app/pool.go",
        r#"package pool
func Open(size int) error {
	if size < 0 {
		return errors.New("the size is negative")
	}
	return nil
}
func Close(isForced bool, size int) error {
	if isForced {
		flush()
	if size > 9 {
		return errors.New("the size is too large")
	}
	return nil
}
"#,
    );
    project.run_command("scan app --context").assert_success();
    let locations = read_records(&project)
        .into_iter()
        .map(|record| format_location(&record["locations"][0]));
    assert_eq!(
        locations.collect::<Vec<_>>(),
        ["pool.go:4: returned; if size < 0", "pool.go:12: nothing"]
    );
}
