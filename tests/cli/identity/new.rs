//! Tests which records `faultbook new` binds an explanation to.

use std::fs;

use serde_json::json;

use crate::support::{CommandOutput, Project, assert_trees_equal, create_record};

const MESSAGE: &str = "failed to encrypt the payload for tenant {id} with the configured key";

fn create_coded_project() -> Project {
    Project::with_records([create_record(
        "x",
        MESSAGE,
        json!({ "errorCode": "API-06" }),
    )])
}

/// Unlike `Project::run_command`, passes `query` as one argument.
fn run_new(project: &Project, query: &str) -> CommandOutput {
    let output = project.create_command("new").arg(query).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    CommandOutput {
        status: output.status.code().unwrap(),
        stdout,
        stderr,
    }
}

#[test]
fn file_is_not_named_after_a_windows_device() {
    let record = create_record("x", MESSAGE, json!({ "errorCode": "AUX" }));
    let project = Project::with_records([record]);
    run_new(&project, "x").assert_success();
    assert!(project.has_file("data/aux-2.md"));
}

#[test]
fn exact_match_is_bound_by_id_and_publishes_nothing_until_edited() {
    let instance = "ERROR failed to encrypt the payload for tenant 7 with the configured key";
    for query in ["x", "api-06", MESSAGE, instance] {
        let project = create_coded_project();
        let expected = project.build_site().read_published_files("public");
        run_new(&project, query)
            .assert_success()
            .assert_stderr_contains("explains 1 record")
            .assert_stderr_contains(MESSAGE);
        assert!(
            project
                .read_file("data/api-06.md")
                .contains("\nexplains: \"x\"\n"),
            "{query}"
        );
        project.run_command("build --strict").assert_success();
        assert_trees_equal(&expected, &project.read_published_files("public"));
        project
            .run_command("new x")
            .assert_exit_code(1)
            .assert_stderr_contains("already explained in")
            .assert_stderr_contains("api-06.md");
    }
}

#[test]
fn similar_message_becomes_a_record_of_the_same_repository_without_reported_values() {
    let project = create_coded_project();
    let query = "failed to decrypt the payload for tenant 7 with the configured key";
    run_new(&project, query)
        .assert_success()
        .assert_stderr_contains("No record matches");
    let hit = project.build_site().search_site(query).remove(0);
    assert_eq!(
        (hit.title, hit.repo),
        (query.replace('7', "{value}"), "acme/app".to_owned())
    );
}

#[test]
fn shared_code_is_bound_to_the_id_of_each_record() {
    let ids = ["null", "007", "true"];
    let project = Project::with_records(
        ids.map(|id| create_record(id, "bad: #1", json!({ "errorCode": "null" }))),
    );
    project
        .run_command("new null")
        .assert_success()
        .assert_stderr_contains("explains 3 records");
    project.write_file(
        "data/null.md",
        project.read_file("data/null.md") + "The cause.",
    );
    project.run_command("build --strict").assert_success();
    for id in ids {
        assert_eq!(
            project
                .read_page(&format!("errors/acme/app/{id}.html"))
                .get_text(".prose p"),
            "The cause."
        );
    }
}

#[test]
fn explanation_stays_with_its_record_when_codes_are_renumbered() {
    let project = create_coded_project();
    project.run_command("new API-06").assert_success();
    project
        .write_file(
            "data/api-06.md",
            project.read_file("data/api-06.md") + "The cause.",
        )
        .write_records([
            create_record("x", MESSAGE, json!({ "errorCode": "API-07" })),
            create_record("y", "wrong password", json!({ "errorCode": "API-06" })),
        ]);
    assert_eq!(
        project
            .build_site()
            .read_page("errors/acme/app/x.html")
            .get_text(".prose p"),
        "The cause."
    );
    assert!(
        project
            .read_page("errors/acme/app/y.html")
            .get_texts(".prose p")
            .is_empty()
    );
}

#[test]
fn records_with_a_common_slug_prefix_get_separate_files() {
    let prefix = "a".repeat(50);
    let ids = ["read", "write"].map(|suffix| format!("{prefix}-{suffix}"));
    let project = Project::with_records(ids.iter().map(|id| create_record(id, id, json!({}))));
    for (id, file_name) in ids
        .iter()
        .zip([format!("{prefix}.md"), format!("{prefix}-2.md")])
    {
        run_new(&project, id).assert_success();
        assert!(
            project
                .read_file(&format!("data/{file_name}"))
                .contains(&format!("explains: \"{id}\""))
        );
    }
}

#[test]
fn unknown_code_is_an_error_but_unknown_message_starts_an_empty_project() {
    let project = create_coded_project();
    project.write_config("repo = 'acme/app'");
    project
        .run_command("new API-07")
        .assert_exit_code(1)
        .assert_stderr_contains("no record has the id or code `API-07`");
    fs::remove_dir_all(project.resolve_path("data")).unwrap();
    run_new(&project, "quota: \"{n}\" is #one").assert_success();
    assert_eq!(
        project.build_site().search_site("quota")[0].title,
        "quota: \"{n}\" is #one"
    );
}

#[test]
fn missing_input_is_reported_and_not_created() {
    let project = Project::new();
    run_new(&project, "the disk is full").assert_stderr_contains("FB102");
    assert!(
        !project.has_file("data"),
        "a directory without faultbook.toml is not a project"
    );

    let project = create_coded_project();
    project.write_config("inputs = ['data', 'CHANGELOG.md']");
    run_new(&project, "the disk is full").assert_stderr_contains("FB102");
    assert!(!project.has_file("CHANGELOG.md"));
}

#[test]
fn new_record_requires_repo_setting_if_the_site_has_several_repositories() {
    let project =
        Project::with_records(["a", "b"].map(|id| create_record(id, id, json!({ "repo": id }))));
    run_new(&project, "the disk is full").assert_stderr_contains("the site has 2 repositories");
    assert_eq!(project.read_tree("data").len(), 1);
}

#[cfg(unix)]
#[test]
fn failed_write_leaves_no_file() {
    let project = create_coded_project();
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" new x";
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_faultbook")])
        .current_dir(project.resolve_path(""));
    assert!(!shell.output().unwrap().status.success());
    assert_eq!(project.read_tree("data").len(), 1);
    project.run_command("new x").assert_success();
}
