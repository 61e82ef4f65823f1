//! The short links of codes, and the verification of the site's URLs in the source.

use serde_json::{Value, json};

use crate::support::{Project, create_record};

const CONFIG: &str = "base_url = 'https://h.test/errors/'\nshort_links = true\nscan.source = 'src'";

fn create_coded_record(id: &str, code: &str) -> Value {
    create_record(
        id,
        &format!("the {id} failed"),
        json!({ "errorCode": code }),
    )
}

fn read_redirect(project: &Project, path: &str) -> String {
    project
        .read_page(path)
        .get_attributes("link[rel=canonical]", "href")
        .concat()
}

#[test]
fn short_link_of_a_code_survives_sharing_and_removal() {
    let mut hidden = create_coded_record("hidden", "Q-9");
    hidden["unlisted"] = true.into();
    let (lease, disk) = (
        create_coded_record("lease", "Q-1"),
        create_coded_record("disk", "LEASE"),
    );
    let project = Project::with_records([lease.clone(), disk.clone(), hidden]);
    project.write_config(CONFIG).build_site();
    assert!(read_redirect(&project, "e/q-1.html").ends_with("/lease.html"));
    assert!(read_redirect(&project, "e/lease.html").ends_with("/lease.html"));
    assert!(!project.has_file("public/e/q-9.html"));

    project
        .write_records([lease, disk.clone(), create_coded_record("quota", "q-1")])
        .build_site();
    assert!(read_redirect(&project, "e/q-1.html").ends_with("/codes/q-1.html"));
    project.write_records([disk]).build_site();
    assert_eq!(
        project.read_page("e/q-1.html").get_text("h1"),
        "No longer documented"
    );
}

#[test]
fn check_reports_urls_in_the_source_that_have_no_page() {
    let source = r#"
        "https://h.test/errors/e/q-1.html", "http://h.test/errors/e/q-1#solutions"
        // See https://h.test/errors/go.html?id=Q-1, https://h.test/errors/ or https://h.test/a.
        "https://h.test/errors/e/" + code, "https://h.test/errors/e/q" + n, "https://h.test/errors/e/"
        f"https://h.test/errors/e/{code}.html", "https://h.test/errors/e/%s.html"
        "https://h.test/errors/e/q-2.html"
        <a href="https://h.test/errors/go.html?id=Q-2">
        (https://h.test/errors/e/Q-1.html).
    "#;
    let project = Project::with_records([create_coded_record("lease", "Q-1")]);
    project
        .write_config(CONFIG)
        .write_file("src/a.py", source)
        .write_file("src/tests/a.py", "https://h.test/errors/e/q-3.html");
    let diagnostics = project
        .run_command("check --format json")
        .assert_success()
        .parse_json();
    let lines = diagnostics
        .iter()
        .map(|it| (it["code"].as_str().unwrap(), it["line"].as_u64().unwrap()));
    assert_eq!(
        Vec::from_iter(lines),
        [("FB610", 6), ("FB610", 7), ("FB610", 8)]
    );
    assert_eq!(
        diagnostics[2]["hint"],
        "paths are lower case: write `e/q-1.html`"
    );
    project.run_command("check --strict").assert_exit_code(1);
}
