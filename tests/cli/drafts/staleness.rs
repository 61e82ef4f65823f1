//! Digests of explanations: `new`, `todo`, `todo --check` and `confirm`.

use std::fs;

use serde_json::json;

use super::{
    CLOSED_MESSAGE, POOL_SOURCE, RESERVE_MESSAGE, RESERVE_SLUG, create_project, find_todo_item,
    write_reports,
};
use crate::support::Project;

/// A file name, its source, the same code reformatted, and an edit of the logic in the source.
/// Explanations store the digest, so it must not change.
struct LanguageCase {
    file: &'static str,
    source: &'static str,
    reformatted: &'static str,
    edit: (&'static str, &'static str),
    digest: &'static str,
}

const LANGUAGE_CASES: &[LanguageCase] = &[
    LanguageCase {
        file: "a.py",
        source: "def f(a, b=1):\n  if a and b in [0XF, 'x']:\n    g(u'%s' % a)\n    raise E('the disk is full')\n",
        reformatted: "class A: pass\ndef f(\n    a: int,\n    b: List[str] = 1,\n) -> None:\n    \"\"\"Doc.\"\"\"\n    \
            if (\n        a  # Why.\n        and b in [0xf, \"x\",]\n    ):\n        g(\"%s\" % (a))\n        \
            raise E(\n            \"the disk \"\n            \"is full\"\n        )\n",
        edit: ("    raise", "  raise"),
        digest: "16922c0eef1dace8-8778ad1f8fe9d1fd",
    },
    LanguageCase {
        file: "A.java",
        source: "class A { void f(int a) { if ((a + 1) * 2 > 3) throw new IllegalStateException(\"the disk is full \" + a); } }",
        reformatted: "class A {\n  int b;\n  @Override\n  void f(int a) {\n    // Why.\n    if (((a + 1) * 2) > 3) {\n      \
            throw new IllegalStateException(\"the disk \"\n + \"is full \" + a);\n    }\n  }\n}",
        edit: ("(a + 1) * 2", "a + 1 * 2"),
        digest: "ef7d4ded8851c236-fae7bf039bb4588b",
    },
    LanguageCase {
        file: "a.ts",
        source: "const f = a => { if (a === 'it\\'s') throw new Error(`the disk is full ${a+1}`) }",
        reformatted: "const f = (a: string) => {\n  if (a === \"it's\") {\n    throw new Error(\n      `the disk is full ${a + 1}`,\n    );\n  }\n};",
        edit: ("===", "!=="),
        digest: "b7d6a43fd8af0523-2d112d3a79e062ab",
    },
    LanguageCase {
        file: "a.go",
        source: "package a\nvar (\n\tErrFull = errors.New(\"the disk is full\")\n)\nfunc f(a int) error { if a > 1 { return ErrFull }; return nil }\n",
        reformatted: "package a\nvar (\n\tother = 1\n\tErrFull = errors.New(\n\"the disk is full\",\n)\n)\nfunc f(a int) error {\n\tif a > 1 {\n\t\treturn ErrFull\n\t}\n\treturn nil\n}\n",
        edit: ("a > 1", "a > 2"),
        digest: "6f875c62552d583e-5da639ac52580d64",
    },
    LanguageCase {
        file: "a.rs",
        source: "fn f(a: u8) { match a { 1 => panic!(\"the disk is full\"), _ => g(a) } }",
        reformatted: "/// Doc.\nfn f(\n    a: u8,\n) {\n    match a {\n        1 => {\n            panic!(\n\"the disk is full\",\n)\n        }\n        _ => g(a),\n    }\n}",
        edit: ("1 =>", "2 =>"),
        digest: "3b119771b7f2b816-53cf1623ef1d8ed6",
    },
    LanguageCase {
        file: "a.rb",
        source: "def f(a)\n  raise ArgumentError, 'the disk is full' if g a\nend\n",
        reformatted: "\ndef f a\n  # Why.\n  raise(ArgumentError,\n \"the disk is full\") if g(a)\nend\n",
        edit: (" if ", " unless "),
        digest: "fea3b3da919dae55-1910720508eeec2f",
    },
    LanguageCase {
        file: "a.php",
        source: "<?php function f($a) { if ($a) throw new Exception('the disk is full'); }",
        reformatted: "<?php\nfunction f($a)\n{\n    if ($a) {\n        throw new Exception(\"the disk is full\");\n    }\n}",
        edit: ("($a) throw", "(!$a) throw"),
        digest: "86d7de7793f2938a-8b19e209962e994a",
    },
    LanguageCase {
        file: "a.c",
        source: "API int f(int a) {\n#if 0\n  g(1);\n#endif\n  if (a) errx(1, \"the disk is full\");\n}\n",
        reformatted: "#define B 1\nAPI int f(int a)\n{\n#if 0\n\tg(1);\n#endif\n\tif (a) { /* Why. */\n\t\terrx(1, \"the disk \"\n\"is full\");\n\t}\n}\n",
        edit: ("g(1)", "g(2)"),
        digest: "8866700f4339846f-bc29e39cbe175236",
    },
    LanguageCase {
        file: "a.cpp",
        source: "void A::f(int a) { if (a) throw std::runtime_error(\"the disk is full\"); }",
        reformatted: "namespace n {\nvoid A::f(int a)\n{\n  if (a) {\n    throw std::runtime_error{\"the disk is full\"};\n  }\n}\n}",
        edit: ("(a) throw", "(!a) throw"),
        digest: "b83f05c6b4405f75-7b3e93cd6d7ec0c1",
    },
    LanguageCase {
        file: "A.cs",
        source: "class A { void F(int a) { if (a > 1) throw new IOException(\"the disk is full\"); } }",
        reformatted: "class A\n{\n  void F(int a)\n  {\n    // Why.\n    if (a > 1)\n    {\n      throw new IOException(\"the disk \" +\n\"is full\");\n    }\n  }\n}",
        edit: ("a > 1", "a < 1"),
        digest: "80115c44d84c027f-8ae6bd31aff42888",
    },
    LanguageCase {
        file: "A.kt",
        source: "fun f(a: Int) { if (a > 1) throw IOException(\"the disk is full\") }\n",
        reformatted: "fun f(\n  a: Int,\n) {\n  // Why.\n  if (a > 1) {\n    throw IOException(\n\"the disk is full\",\n)\n  }\n}\n",
        edit: ("a > 1", "a > 2"),
        digest: "87ba901f08976b2c-39bd632139c3082d",
    },
    LanguageCase {
        file: "A.scala",
        source: "object A { def f(a: Int) = if (a > 1) throw new IOException(\"the disk is full\") }\n",
        reformatted: "object A {\n  def f(a: Int) = {\n    // Why.\n    if (a > 1) {\n      throw new IOException(\n\"the disk is full\")\n    }\n  }\n}\n",
        edit: ("a > 1", "a > 2"),
        digest: "bf36867eaf5fa347-63a98ef5cb552395",
    },
];

/// Creates an explanation with `faultbook new`, and returns its path.
fn explain_error(project: &Project, slug: &str) -> String {
    project.run_command(&format!("new {slug}")).assert_success();
    let path = format!("data/{slug}.md");
    project.write_file(&path, project.read_file(&path) + "Try again.\n");
    path
}

fn is_stale(project: &Project) -> bool {
    let items = project
        .run_command("todo --format json")
        .assert_success()
        .parse_json();
    items.iter().any(|item| item["status"] == "stale")
}

#[test]
fn only_a_change_of_logic_makes_an_explanation_stale() {
    let mut mismatches = Vec::new();
    for case in LANGUAGE_CASES {
        let project = Project::new();
        project
            .write_config("repo = 'a/b'")
            .write_file(case.file, case.source);
        project.run_command("scan --context").assert_success();
        let text = project.read_file(&explain_error(&project, "the-disk-is-full"));
        let digest = &text.split_once(r#""digest":""#).unwrap().1[..33];
        let edited = case.source.replace(case.edit.0, case.edit.1);
        let results =
            [case.reformatted, &edited].map(|it| is_stale(project.write_file(case.file, it)));
        if (digest, results) != (case.digest, [false, true]) {
            mismatches.push(format!("{} {digest} {results:?}", case.file));
        }
    }
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn moved_code_and_a_different_scan_result_are_no_change() {
    let project = create_project();
    project.write_file(
        "app/other.py",
        "def f(count):\n    complain(f'cannot reserve {count} connections, raise --pool-size')",
    );
    explain_error(&project, RESERVE_SLUG);
    // This scan records no conditions, and finds a site that the first one missed.
    project.write_config("repo = 'acme/app'\nscan.functions = ['complain']");
    project.run_command("scan").assert_success();
    assert!(
        project
            .read_file("data/scanned.jsonl")
            .contains("app/other.py")
    );
    assert!(!is_stale(&project));

    let source = POOL_SOURCE
        .replace("acquire", "reserve")
        .replace("is_closed", "is_done");
    project
        .write_file("app/pool.py", "")
        .write_file("lib/pools.py", source);
    assert!(!is_stale(&project));
    project.run_command("scan").assert_success();
    assert!(!is_stale(&project));
}

#[test]
fn todo_states_what_changed_until_the_explanation_is_confirmed() {
    let project = create_project();
    let path = explain_error(&project, RESERVE_SLUG);
    project.write_file(&path, project.read_file(&path).replace('\n', "\r\n"));
    let new_site = "def grow(count):\n    raise PoolError(f\"cannot reserve {count} connections, raise --pool-size\")\n";
    let mut source = POOL_SOURCE.to_owned();
    for (edit, expected) in [
        (
            ("count >", "count >="),
            "the conditions in `Pool.acquire` (app/pool.py) changed: removed `if count > self.max_size`; added `if count >= self.max_size`",
        ),
        (
            ("[:count]", "[count:]"),
            "the logic of `Pool.acquire` (app/pool.py) changed",
        ),
        (
            ("class Pool:", &format!("{new_site}class Pool:")),
            "`grow` (app/pool.py) also raises it",
        ),
        (
            (new_site, ""),
            "`grow` (app/pool.py) was changed or removed",
        ),
    ] {
        source = source.replace(edit.0, edit.1);
        project
            .write_file("app/pool.py", &source)
            .run_command("scan")
            .assert_success();
        assert_eq!(
            find_todo_item(&project, RESERVE_MESSAGE).unwrap()["changes"],
            json!([expected])
        );
        assert!(
            project
                .run_command("todo --limit 1")
                .stdout
                .contains(expected)
        );
        project
            .run_command("todo --check stale")
            .assert_exit_code(1)
            .assert_stderr_contains(expected);
        project
            .run_command(&format!("confirm {RESERVE_SLUG}"))
            .assert_success();
        project.run_command("todo --check stale").assert_success();
    }
    let text = project.read_file(&path);
    assert_eq!(text.matches("contextDigest").count(), 1);
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert!(
        text.contains("# solutions:") && text.ends_with("Try again.\r\n"),
        "{text}"
    );
}

#[test]
fn explanation_of_a_removed_error_is_not_stale_and_a_missing_source_fails_the_check() {
    let project = create_project();
    explain_error(&project, RESERVE_SLUG);
    project.write_config("repo = 'acme/app'\nscan.source = 'missing'");
    project
        .run_command("todo")
        .assert_success()
        .assert_stderr_contains("warning[FB606]");
    project
        .run_command("todo --check stale")
        .assert_exit_code(1);

    fs::remove_file(project.resolve_path("app/pool.py")).unwrap();
    project
        .write_config("repo = 'acme/app'")
        .write_file("app/new.py", format!("raise PoolError('{CLOSED_MESSAGE}')"));
    assert_eq!(project.run_command("scan").status, 0);
    project.run_command("todo --check stale").assert_success();
}

#[test]
fn min_coverage_counts_published_explanations() {
    let project = create_project();
    project
        .run_command("todo --min-coverage 100")
        .assert_success();
    write_reports(&project, RESERVE_MESSAGE, &["a"]);
    let explanation = format!("---\nexplains: {RESERVE_SLUG}\ndraft: true\n---\nWait.\n");
    project
        .write_file("data/a.md", &explanation)
        .run_command("todo --check --min-coverage 1")
        .assert_exit_code(1)
        .assert_stderr_contains("cover 0% of the reports");
    project
        .write_file("data/a.md", explanation.replace("draft: true\n", ""))
        .run_command("todo --min-coverage 100")
        .assert_success();
}

#[test]
fn check_fails_on_an_unreleased_error_until_it_has_a_published_explanation() {
    let project = create_project();
    project.run_command("scan --version 1.0").assert_success();
    project.run_command("todo --check").assert_success();
    project
        .write_file("app/disk.py", "raise PoolError('the disk is full')")
        .run_command("scan")
        .assert_success();
    project.run_command("todo --check stale").assert_success();
    let explanation = "---\nexplains: the-disk-is-full\ndraft: true\n---\nDelete files.\n";
    project.write_file("data/a.md", explanation);
    for arguments in ["todo --check", "todo --check unreleased --format json"] {
        project
            .run_command(arguments)
            .assert_exit_code(1)
            .assert_stderr_contains("no published explanation: the disk is full")
            .assert_stderr_contains("Failed with 1 error");
    }
    project
        .write_file("data/a.md", explanation.replace("draft: true\n", ""))
        .run_command("todo --check")
        .assert_success();
}
