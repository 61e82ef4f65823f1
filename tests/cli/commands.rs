//! `init`, the configuration file, and terminal output.

use crate::support::{Project, assert_links_resolve};

#[test]
fn init_creates_a_buildable_project_and_overwrites_nothing() {
    let project = Project::new();
    project
        .write_file("site/.gitignore", "mine")
        .run_command("init site")
        .assert_success();
    project
        .run_command("build --strict --config site/faultbook.toml")
        .assert_success()
        .assert_stderr_contains("FB551");
    assert_links_resolve(&project.read_tree("site/public"));
    assert!(
        project.has_file("site/faultbook.lock") && project.read_file("site/.gitignore") == "mine"
    );
    project
        .write_file("site/faultbook.toml", "# edited")
        .run_command("init site")
        .assert_exit_code(2)
        .assert_stderr_contains("already exists");
    assert_eq!(project.read_file("site/faultbook.toml"), "# edited");
}

/// Returns true if `line` is a TOML table header or key assignment.
fn is_setting(line: &str) -> bool {
    line.starts_with('[')
        || line
            .split_once(" = ")
            .is_some_and(|(key, _)| !key.contains(' '))
}

#[test]
fn every_setting_in_the_starter_file_is_valid_and_documented() {
    let project = Project::new();
    project.run_command("init").assert_success();
    let starter = project.read_file("faultbook.toml");
    let settings: Vec<&str> = starter
        .lines()
        .map(|line| line.trim_start_matches("# "))
        .filter(|line| is_setting(line))
        .collect();
    project
        .write_config(&settings.join("\n").replace("../docs", "docs"))
        .write_file("docs/index.md", "# Manual")
        .write_file("errors.yaml", "E1: { repo: a, message: b }")
        .write_file("logo.svg", "<svg/>")
        .write_file("theme/static/a.txt", "")
        .run_command("build")
        .assert_success();
    let manual =
        std::fs::read_to_string(crate::support::get_repository_path("docs/configuration.md"))
            .unwrap();
    for (key, _) in settings.iter().filter_map(|line| line.split_once(" = ")) {
        assert!(manual.contains(&format!("{key}`")), "{key}");
    }
}

#[test]
fn unknown_keys_get_suggestions_and_flags_override_the_configuration() {
    let project = Project::with_demo_data();
    project
        .write_config("\nbaseUrl = 'x'\ntitel = 'y'")
        .run_command("build")
        .assert_stderr_contains("did you mean `title`?")
        .assert_exit_code(1)
        .assert_stderr_contains("did you mean `base_url`?")
        .assert_stderr_contains("faultbook.toml:2:1");
    project
        .write_config("out = 'a'\nbase_url = 'https://a.test'")
        .run_command("build --out b --base-url https://b.test")
        .assert_success();
    assert!(!project.has_file("a") && project.read_file("b/robots.txt").contains("b.test"));
}

#[test]
fn build_prints_one_summary_line_unless_quiet() {
    let project = Project::with_demo_data();
    let run = project.run_command("build").assert_success();
    assert!(
        run.stderr
            .starts_with("Built 5 records and 5 notes into public: ")
            && run.stderr.lines().count() == 1,
        "{}",
        run.stderr
    );
    assert_eq!(
        project.run_command("build --quiet").assert_success().stderr + &run.stdout,
        ""
    );
    project
        .run_command("build --timings")
        .assert_success()
        .assert_stderr_contains("render");
    project.run_command("build --nonsense").assert_exit_code(2);
}

#[test]
fn help_has_examples_and_completions_list_the_commands() {
    let project = Project::new();
    for command in [
        "",
        "build",
        "check",
        "serve",
        "bundle",
        "lookup",
        "init",
        "theme export",
    ] {
        assert!(
            project
                .run_command(&format!("{command} --help"))
                .assert_success()
                .stdout
                .contains("Example"),
            "{command}"
        );
    }
    assert!(
        project
            .run_command("completions fish")
            .assert_success()
            .stdout
            .contains("lookup")
    );
}

#[test]
fn man_writes_a_page_for_each_command() {
    let project = Project::new();
    project.run_command("man man/man1").assert_success();
    assert!(
        project
            .read_file("man/man1/faultbook.1")
            .contains(r"faultbook\-build(1)")
    );
    assert!(
        project
            .read_file("man/man1/faultbook-build.1")
            .contains(r"\-\-locked")
    );
    assert!(project.has_file("man/man1/faultbook-theme-export.1"));

    project
        .run_command("man man/man1/faultbook.1")
        .assert_exit_code(2)
        .assert_stderr_contains("cannot write to man/man1/faultbook.1");
}

#[test]
fn closed_stdout_pipe_is_not_an_error() {
    let project = Project::new();
    let mut child = project.create_command("schema").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn usage_error_does_not_print_the_password_of_a_url() {
    let run = Project::new()
        .run_command("lookup a https://ann:FAKEPW@h.invalid/")
        .assert_exit_code(2)
        .assert_stderr_contains("https://ann:***@h.invalid/");
    assert!(!run.stderr.contains("FAKEPW"), "{}", run.stderr);
}
