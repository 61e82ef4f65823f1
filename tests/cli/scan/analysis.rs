//! Tests of what surrounds the interprocedural analysis: skipped files, limits, credentials, context
//! and upgrades. `languages.rs` tests the extracted messages.

use serde_json::json;

use super::{SCAN_OUTPUT_PATH, find_record, read_messages, read_records};
use crate::support::Project;

#[test]
fn skipped_files_are_counted_by_language_and_by_rule() {
    let project = Project::new();
    let source = "raise OSError('the disk is full')";
    for path in ["a.py", "tests/b.py", "tests/deep/c.py", "legacy/d.py"] {
        project.write_file(&format!("app/{path}"), source);
    }
    for path in [
        "View.m",
        "Model.mm",
        "Main.swift",
        "README.md",
        "tests/data.txt",
    ] {
        project.write_file(&format!("app/{path}"), "");
    }
    project
        .write_file("app/stubs.py", format!("# @generated\n{source}"))
        .write_config("[scan]\nexclude = ['legacy/']")
        .run_command("scan app")
        .assert_success()
        .assert_stderr_contains(
            "3 source files in unsupported languages: Objective-C (2), Swift (1)",
        )
        .assert_stderr_contains(
            "4 source files by these rules: `[Tt]ests/` (2), `legacy/` (1), generated (1)",
        );
}

#[test]
fn python_subpackage_named_docs_is_scanned() {
    let project = Project::new();
    project
        .write_file("app/shop/__init__.py", "")
        .write_file(
            "app/shop/docs/__init__.py",
            "raise OSError('cannot save the file')",
        )
        .write_file(
            "app/docs/conf.py",
            "raise OSError('cannot build the manual')",
        )
        .run_command("scan app")
        .assert_success();
    assert_eq!(read_messages(&project), ["cannot save the file"]);
}

#[test]
fn invalid_bytes_cost_no_message() {
    let project = Project::new();
    let source =
        b"# J\xfcrgen\nraise OSError('the disk is full')\nraise OSError('no caf\xe9 is open')";
    let scan = project
        .write_file("app/a.py", source)
        .run_command("scan app")
        .assert_success();
    assert!(!scan.stderr.contains("warning"), "{}", scan.stderr);
    assert_eq!(
        read_messages(&project),
        ["no caf{} is open", "the disk is full"]
    );
}

/// Returns a Go function that reports one of `count` messages.
fn generate_switch(count: usize) -> String {
    let cases = String::from_iter(
        (0..count).map(|n| format!("case {n}:\nmessage = \"slot s{n} is taken\"\n")),
    );
    format!(
        "package a\nfunc f() error {{\nswitch code {{\n{cases}}}\nreturn errors.New(message)\n}}\n"
    )
}

#[test]
fn reached_limit_is_reported_and_removes_no_record() {
    let project = Project::new();
    let scan = project
        .write_file("app/a.go", generate_switch(999))
        .run_command("scan app")
        .assert_success();
    assert!(!scan.stderr.contains("warning"), "{}", scan.stderr);
    assert_eq!(read_records(&project).len(), 999);
    project
        .write_file("app/a.go", generate_switch(1010))
        .run_command("scan app")
        .assert_success()
        .assert_stderr_contains("exceeds the limit of 1,000 messages in one statement");
    let records = read_records(&project);
    assert_eq!(records.len(), 1010);
    assert!(records.iter().all(|record| record["until"].is_null()));
}

#[test]
fn long_concatenation_keeps_all_its_operands() {
    let project = Project::new();
    let operands = vec!["'ab '"; 600].join(" +\n");
    project
        .write_file(
            "app/a.js",
            format!("throw new Error('first ' + {operands} + 'last')"),
        )
        .run_command("scan app")
        .assert_success();
    assert_eq!(
        read_messages(&project),
        [format!("first {}last", "ab ".repeat(600))]
    );
}

#[test]
fn followed_text_does_not_leak_credentials() {
    let source = r#"
from conf import PASSPHRASE as phrase, PASSWORDS, SETTINGS, get_password as read_value
class Secrets:
    admin = "fake purple monkey"
CONFIG = {"password": "fake horse battery", "dsn": "host=db password=FAKE1"}
ERROR_MESSAGES = {"api_key": "fake staple horse"}
def get_passphrase():
    return "fake horse battery staple"
def build_url():
    return "psql -h db -U app FAKE2"
def get_word():
    return "fakeword"
def describe(user, password):
    return f"cannot log in as {user} with {password}"
def give_up(message, token):
    sys.exit(f"fatal: {message} ({token})")
class Locked(Exception):
    def __str__(self):
        return self.secret
class Vault(Locked):
    secret = "fake battery horse"
def connect():
    raise OSError(CONFIG["password"])
    raise OSError("cannot connect to " + CONFIG["dsn"])
    raise OSError(get_passphrase())
    raise OSError("cannot run " + build_url())
    raise OSError("cannot say " + get_word())
    raise OSError(describe("fakeuser", "fake horse battery"))
    give_up("cannot send token=FAKE3 today", "fake token value")
    raise OSError("cannot unlock with " + phrase)
    raise OSError("cannot sign in with " + PASSWORDS["admin"])
    raise OSError("cannot join with " + SETTINGS["secrets"]["admin"])
    raise OSError("cannot open with " + read_value())
    raise OSError("cannot enter with " + Secrets.admin)
    lines = []
    if verbose:
        lines.append("the login used password=FAKE4 before")
    raise OSError("cannot log in: " + ", ".join(lines))
"#;
    let settings = r#"
PASSPHRASE = "fake horse battery"
PASSWORDS = {"admin": "fake purple monkey"}
SETTINGS = {"secrets": {"admin": "fake purple monkey"}}
def get_password(): return "fake horse battery"
"#;
    let project = Project::new();
    project
        .write_file("app/conf.py", settings)
        .write_file("app/a.py", source)
        .run_command("scan app --context")
        .assert_success();
    let output = project.read_file(SCAN_OUTPUT_PATH);
    assert!(!output.to_lowercase().contains("fake"), "{output}");
    find_record(&project, "cannot log in as {user} with {password}");
    find_record(
        &project,
        "fatal: cannot send token={secret} today ({token})",
    );
}

#[test]
fn context_of_a_followed_message_is_that_of_its_site() {
    let source = "
def describe(zone):
    return f'zone {zone} has no price'
def refuse(message):
    raise ValueError(message)
def price(order):
    if order.is_foreign:
        raise KeyError(describe(order.zone))
    if order.is_empty:
        refuse('the order has no items')
";
    let project = Project::new();
    project
        .write_file("app/a.py", source)
        .run_command("scan app --context")
        .assert_success();
    for (message, line, condition) in [
        ("zone {zone} has no price", 8, "order.is_foreign"),
        ("the order has no items", 10, "order.is_empty"),
    ] {
        let location = &find_record(&project, message)["locations"][0];
        assert_eq!(location["lineNumber"], line);
        assert_eq!(location["function"], "price");
        assert_eq!(location["outcome"], "thrown");
        assert_eq!(
            location["conditions"].as_array().unwrap().last().unwrap()["text"],
            condition
        );
        assert!(location["placeholders"].is_null(), "{location}");
    }
}

#[test]
fn ids_from_an_earlier_extractor_survive_more_complete_templates() {
    let source = "
raise OSError('[green]the disk[/] is full')
raise OSError('cannot open ' + describe(slot))
raise OSError('cannot decrypt the archive')
def describe(slot):
    return f'slot {slot} of the rack'
";
    let messages = [
        "[green]the disk[/] is full",
        "cannot open {slot}",
        "cannot encrypt the archive",
    ];
    let lines = messages.iter().zip(2..).map(|(message, line)| {
        let location = json!({ "filePath": "a.py", "lineNumber": line });
        let record = json!({
            "id": format!("id{line}"), "errorMessage": message, "slug": format!("slug{line}"),
            "repo": "app", "filePath": "a.py", "lineNumber": line, "locations": [location],
            "scan": { "format": 1 },
        });
        format!("{record}\n")
    });
    let project = Project::new();
    project
        .write_file(SCAN_OUTPUT_PATH, String::from_iter(lines))
        .write_file("app/a.py", source)
        .run_command("scan app")
        .assert_success();
    for (message, line) in [
        ("the disk is full", 2),
        ("cannot open slot {slot} of the rack", 3),
    ] {
        let record = find_record(&project, message);
        assert_eq!(record["id"], format!("id{line}"));
        assert!(record["otherMessages"].is_null(), "{record}");
        assert_eq!(record["slug"], format!("slug{line}"));
    }
    assert_ne!(
        find_record(&project, "cannot decrypt the archive")["id"],
        "id4"
    );
}
