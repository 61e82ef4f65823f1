//! Tests JSON records: layouts, encodings, value spellings, duplicates and dataset exports.

use serde_json::{Value, json};

use crate::support::{FileTree, Project, assert_trees_equal, create_record, get_repository_path};

fn build_site(name: &str, content: impl AsRef<[u8]>) -> FileTree {
    let project = Project::new();
    project
        .write_file(&format!("data/{name}"), content)
        .run_command("build --strict")
        .assert_success();
    project.read_tree("public")
}

fn create_records() -> [Value; 2] {
    let fields = json!({ "severity": "critical", "lineNumber": 12, "filePath": "a.go", "analyzedAt": "2026-03-01T00:00:00Z" });
    [
        create_record("a", "café closed", fields),
        create_record(
            "b",
            "two\nlines",
            json!({ "tags": ["x", "y"], "solutions": ["Restart."] }),
        ),
    ]
}

#[test]
fn json_layouts_and_encodings_produce_identical_pages() {
    let [first, second] = create_records();
    let pretty = format!("{:#}", json!([first, second]));
    let encode_utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{pretty}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let expected = build_site("a.json", &pretty);
    for (name, content) in [
        ("a.JSONL", format!("\n{first}\r\n\r\n{second}").into_bytes()),
        (
            "a.txt",
            format!(
                "{:#}\n{}",
                json!({ "record": first }),
                json!({ "record": second })
            )
            .into_bytes(),
        ),
        (
            "a",
            format!("\u{feff}{}", pretty.replace('\n', "\r\n")).into_bytes(),
        ),
        ("license.json", encode_utf16(u16::to_le_bytes)),
        ("a.json", encode_utf16(u16::to_be_bytes)),
    ] {
        assert_trees_equal(&expected, &build_site(name, content));
    }
}

#[test]
fn alternative_value_spellings_produce_identical_pages() {
    let fields = json!({ "severity": "Critical", "lineNumber": " 12", "filePath": "a.go", "analyzedAt": "2026-03-01", "errorCode": "" });
    let other = json!({ "repo": "https://github.com/acme/app.git", "tags": "x, y", "solutions": "Restart.", "typeGuard": null });
    let informal = json!([
        create_record("a", "café closed", fields),
        create_record("b", "two\r\nlines", other)
    ]);
    assert_trees_equal(
        &build_site("a.json", json!(create_records()).to_string()),
        &build_site("a.json", informal.to_string()),
    );
}

#[test]
fn configuration_provides_the_default_repository() {
    let project = Project::with_records([json!({ "errorMessage": "out of cheese" })]);
    project
        .run_command("build")
        .assert_exit_code(1)
        .assert_stderr_contains("the required field `repo`");
    assert!(
        project
            .write_config("repo = 'acme/deli'")
            .build_site()
            .has_file("public/errors/acme/deli/out-of-cheese.html")
    );
}

#[test]
fn duplicate_ids_resolve_to_the_newest_record_and_ties_report_both_files() {
    let project = Project::new();
    let create_version = |message, date| {
        create_record("x", message, json!({ "contentChangedAt": date })).to_string()
    };
    project
        .write_file("data/a.json", create_version("old", "2026-01-01"))
        .write_file("data/b.json", create_version("old", "2026-01-01"));
    project
        .run_command("build --strict")
        .assert_success()
        .assert_stderr_contains("1 record ");
    project
        .write_file("data/b.json", create_version("new", "2026-02-01"))
        .run_command("build --strict")
        .assert_success()
        .assert_stderr_contains("using the newer record");
    assert_eq!(
        project.read_page("errors/acme/app/x.html").get_text("h1"),
        "new"
    );
    project
        .write_file("data/a.json", create_version("rival", "2026-02-01"))
        .run_command("build")
        .assert_exit_code(1)
        .assert_stderr_contains("a.json:1:1")
        .assert_stderr_contains("b.json:1:1");
}

fn create_export_project() -> Project {
    let project = Project::new();
    let article = json!({ "slug": "io", "title": "I/O failures", "summary": "Disks fail.", "background": "Often.",
        "commonCauses": [{ "cause": "Age", "detail": "Disks wear." }], "fixes": ["Replace it."], "errorIds": ["x"] });
    project
        .write_file(
            "data/manifest.json",
            r#"{"schemaVersion": 2, "datasetVersion": "2026-09-01"}"#,
        )
        .write_file(
            "data/repos.json",
            r#"[{"repo": "acme/app", "description": "An app.", "language": "Go", "stars": 3}]"#,
        )
        .write_file(
            "data/repos/acme/app.json",
            json!([create_record(
                "x",
                "disk failed",
                json!({ "backgroundTag": "io", "secret": "s3" })
            )])
            .to_string(),
        )
        .write_file("data/info/io.json", article.to_string())
        .write_file("data/info/index.json", "[{}]")
        .write_file("data/search/0.json", "{}")
        .write_file("data/index.json.gz", [0x1f, 0x8b]);
    project
}

#[test]
fn dataset_export_publishes_descriptions_and_articles() {
    let project = create_export_project();
    project.run_command("build --strict").assert_success();
    assert_eq!(
        project
            .read_page("errors/acme/app/index.html")
            .get_text(".summary"),
        "An app."
    );
    assert_eq!(
        project
            .read_page("families/io.html")
            .get_texts("h1, #background p, #causes h3, #fixes li"),
        ["I/O failures", "Often.", "Age", "Replace it."]
    );
    assert!(
        project
            .read_page("errors/acme/app/x.html")
            .get_text("#provenance")
            .contains("2026-09-01")
    );
}

#[test]
fn exported_data_round_trips_to_an_identical_site() {
    let project = create_export_project();
    project.write_file(
        "data/demo.json",
        std::fs::read(get_repository_path("tests/demo/records/queue.json")).unwrap(),
    );
    project
        .write_config("export_data = true")
        .build_site()
        .run_command("build public/data --out again --strict")
        .assert_success();
    assert_trees_equal(
        &project.read_published_files("public"),
        &project.read_published_files("again"),
    );
    assert!(
        !project
            .read_file("public/data/repos/acme/app.jsonl")
            .contains("s3"),
        "unknown fields must not be exported"
    );
}

#[test]
fn location_context_is_validated_and_exported() {
    let location = json!({
        "filePath": "pool.py",
        "lineNumber": 9,
        "function": "Pool.acquire",
        "outcome": "thrown",
        "conditions": [{"kind": "catch", "text": "OSError", "calls": ["open(path)"]}],
        "settings": [{"kind": "flag", "name": "--size", "default": "4"}],
    });
    let fields = json!({"locations": [location], "causes": ["b"], "classComment": "A failure."});
    let project = Project::with_records([
        create_record("a", "the pool is full", fields.clone()),
        create_record("b", "the disk is full", json!({})),
    ]);
    project.write_config("export_data = true").build_site();
    let export = project.read_file("public/data/repos/acme/app.jsonl");
    let line = export.lines().find(|line| line.contains("pool is full"));
    let exported: Value = serde_json::from_str(line.unwrap()).unwrap();
    let exported = exported.get("record").unwrap_or(&exported);
    for (name, value) in fields.as_object().unwrap() {
        assert_eq!(&exported[name], value);
    }

    let location = json!({"filePath": "pool.py", "conditions": [{"kind": "when", "text": "x"}]});
    Project::with_records([create_record("a", "x", json!({"locations": [location]}))])
        .run_command("check")
        .assert_exit_code(1)
        .assert_stderr_contains("`locations`");
}

#[test]
fn every_schema_property_is_validated() {
    let schema = Project::new().run_command("schema").assert_success().stdout;
    assert_eq!(
        schema,
        std::fs::read_to_string(get_repository_path("docs/record.schema.json"))
            .unwrap()
            .replace('\r', ""),
        "run `faultbook schema`"
    );
    let schema: Value = serde_json::from_str(&schema).unwrap();
    let fields = schema["definitions"]["Record"]["properties"]
        .as_object()
        .unwrap();
    assert_eq!(
        schema["definitions"]["Record"]["required"],
        json!(["errorMessage"])
    );
    let mut invalid_record = Value::from_iter(fields.keys().map(|name| (name.as_str(), json!({}))));
    invalid_record["translatedMessages"] = json!({"de": {}});
    assert_eq!(
        Project::with_records([invalid_record])
            .run_command("check --format json")
            .assert_exit_code(1)
            .parse_json()
            .len(),
        fields.len()
    );
}

#[test]
fn hidden_draft_backup_and_metadata_files_are_not_published() {
    let project = Project::with_records([create_record("x", "x", json!({}))]);
    for name in [
        ".hidden.md",
        ".git/a.md",
        "README.md",
        "LICENSE-MIT",
        "sub/licence.txt",
        "drafts/a.md",
        "DRAFT-a.md",
        "README_zh.md",
        "node_modules/a/CHANGELOG.md",
        "a.md~",
        "run.sh",
    ] {
        project.write_file(&format!("data/{name}"), "# Private\n");
    }
    project
        .write_file("data/draft-by-flag.md", "---\nDraft: yes\n---\n# Private")
        .write_file("data/toml.md", "+++\ndraft = true\n+++\n# Private");
    project
        .write_file("data/scratch.txt", "Private\npassword")
        .write_file("theme/templates/home.html", "Private")
        .write_file("outside.md", "# Private");
    project
        .write_file("data/ticket.txt", "Private\nticket#4411")
        .write_file(
            "data/drafts/a.json",
            create_record("a", "Private", json!({})).to_string(),
        );
    project.write_file(
        "data/b.json",
        create_record("b", "Private", json!({ "draft": true })).to_string(),
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.md", project.resolve_path("data/link.md")).unwrap();
    project
        .run_command("build")
        .assert_success()
        .assert_stderr_contains("1 record and 0 notes")
        .assert_stderr_contains("scratch.txt");
    assert!(!project.read_file("public/index.html").contains("Private"));
}
