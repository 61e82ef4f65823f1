//! Drafts in `serve`, and their absence from everything that is published.

use super::{CONFIG, RESERVE_SLUG, create_project};
use crate::support::Project;

const DRAFT_TEXT: &str = "Unreviewed zebra advice";

fn create_project_with_draft() -> Project {
    let project = create_project();
    let draft =
        format!("---\nexplains: {RESERVE_SLUG}\ndraft: true\ngeneratedBy: m1\n---\n{DRAFT_TEXT}");
    project.write_file("data/a.md", draft);
    project
}

#[cfg(feature = "serve")]
#[test]
fn serve_displays_a_marked_draft_beside_the_facts_and_the_function() {
    use crate::{serve::PreviewServer, support::Page};

    let project = create_project_with_draft();
    let server = PreviewServer::start(&project);
    let path = format!("errors/acme/app/{RESERVE_SLUG}.html");
    let home = Page::parse(&server.fetch_path("/").1);
    assert_eq!(home.get_links("#unreviewed-drafts a"), [&*path]);
    let page = Page::parse(&server.fetch_path(&format!("/{path}")).1);
    assert!(page.get_text("#draft-notice").ends_with("a.md."));
    let columns = page.get_texts(".review-columns > div");
    assert!(columns[0].contains(DRAFT_TEXT), "{columns:?}");
    for expected in [
        "Raised when",
        "The number of connections",
        "return self.idle",
    ] {
        assert!(columns[1].contains(expected), "{columns:?}");
    }
}

#[test]
fn draft_changes_no_published_file() {
    let [without_draft, with_draft] =
        [create_project(), create_project_with_draft()].map(|project| {
            project
                .write_config(&format!(
                    "export_data = true\nbase_url = 'https://h.test/'\n{CONFIG}"
                ))
                .build_site();
            for name in ["a.zip", "a.html"] {
                project
                    .run_command(&format!("bundle --out bundles/{name}"))
                    .assert_success();
            }
            let mut files = project.read_published_files("public");
            files.extend(project.read_tree("bundles"));
            files
        });
    crate::support::assert_trees_equal(&without_draft, &with_draft);
}
