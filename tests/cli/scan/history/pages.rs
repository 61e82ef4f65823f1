//! Tests of the history on error pages and release pages, and of source links.

use super::*;
use crate::support::Page;

const RECEIVE: &str = "Could not receive the payload";

fn read_error_page(project: &Project, message: &str) -> Page {
    let slug = find_record(project, message)["slug"].take();
    project.read_page(&format!(
        "errors/acme/queue/{}.html",
        slug.as_str().unwrap()
    ))
}

/// Returns the project, and the commit of each release.
fn build_released_site() -> (Project, [String; 4]) {
    let project = create_repository();
    let commits = [
        commit_messages(&project, &MESSAGES, "v1.0"),
        commit_messages(&project, &[MESSAGES[2], MESSAGES[0], MESSAGES[1]], "v1.1"),
        commit_messages(&project, &[RECEIVE, "The broker is busy"], "v2.0"),
        commit_messages(
            &project,
            &[MESSAGES[2], "The broker is busy", RECEIVE],
            "v2.1",
        ),
    ];
    commit_messages(&project, &[RECEIVE, MESSAGES[2], "The mailbox is full"], "");
    let changelog = ["Unreleased", "2.1", "2.0", "1.1", "1.0"]
        .map(|name| format!("## {name}\n\n- A change.\n\n"));
    project.write_file(
        "data/CHANGELOG.md",
        format!("# Changelog\n\n{}", changelog.concat()),
    );
    project.run_command("scan --tags v*").assert_success();
    project.run_command("build --strict").assert_success();
    (project, commits)
}

#[test]
fn error_page_shows_ranges_gaps_and_the_source_of_each_message() {
    let (project, commits) = build_released_site();
    for (message, releases, notice) in [
        (RECEIVE, "1.0 to 2.1", None),
        (MESSAGES[2], "1.0 to 1.1, 2.1", None),
        ("The mailbox is full", "unreleased source", None),
        (
            MESSAGES[1],
            "1.0 to 1.1",
            Some("This error was removed in 2.0. The last release that has it is 1.1."),
        ),
        (
            "The broker is busy",
            "2.0 to 2.1",
            Some("This error is no longer in the source. It was last found in release 2.1."),
        ),
    ] {
        let page = read_error_page(&project, message);
        assert_eq!(page.get_text("#found-in"), releases);
        assert_eq!(page.get_texts("#versions"), Vec::from_iter(notice));
    }
    let page = read_error_page(&project, RECEIVE);
    assert_eq!(
        page.get_texts("#release-history .message"),
        [RECEIVE, MESSAGES[0]]
    );
    assert_eq!(
        page.get_texts("#release-history .meta span"),
        ["2.0 to 2.1", "1.0 to 1.1"]
    );
    let expected_links = [(&commits[3], 3), (&commits[1], 2)].map(|(commit, line)| {
        format!("https://github.com/acme/queue/blob/{commit}/app/a.py#L{line}")
    });
    assert_eq!(
        page.get_attributes("#release-history a", "href"),
        expected_links
    );
    assert!(!page.has_element("#other-messages"));
    assert_eq!(
        project.search_site(&format!("ValueError: {}", MESSAGES[0]))[0].id,
        find_record(&project, RECEIVE)["id"]
    );
}

#[test]
fn release_page_lists_added_reworded_and_removed_errors() {
    let (project, _) = build_released_site();
    let mut lists = Vec::new();
    for path in project.list_pages("notes/") {
        let page = project.read_page(&path);
        for kind in ["added", "reworded", "removed"] {
            let messages = page.get_texts(&format!("#{kind}-errors li > a"));
            lists.extend(
                messages
                    .iter()
                    .map(|message| format!("{} {kind} {message}", page.get_text("h1"))),
            );
        }
    }
    lists.sort();
    let expected = [
        "2.0 added The broker is busy",
        "2.0 removed The lease has expired",
        "2.0 removed Unknown queue name",
        "2.0 reworded Could not receive the payload",
        "2.1 added Unknown queue name",
        "Unreleased added The mailbox is full",
        "Unreleased removed The broker is busy",
    ];
    assert_eq!(lists.len(), expected.len(), "{lists:#?}");
    assert!(
        lists
            .iter()
            .zip(expected)
            .all(|(item, end)| item.ends_with(end)),
        "{lists:#?}"
    );
}

#[test]
fn commit_of_a_record_contains_all_its_locations() {
    let project = create_repository();
    let get_commit = |message| {
        project.run_command("scan").assert_success();
        find_record(&project, message)["analyzedSha"].take()
    };
    let first = commit_messages(&project, &MESSAGES, "");
    assert_eq!(get_commit(MESSAGES[0]), first);
    project.write_file("app/b.py", generate_raise_statements(&MESSAGES[..1]));
    assert_eq!(get_commit(MESSAGES[0]), json!(null));
    let second = commit_all_files(&project);
    assert_eq!(get_commit(MESSAGES[0]), second);
    assert_eq!(get_commit(MESSAGES[1]), first);

    run_git(&project, "commit --quiet --amend --message squashed");
    assert_eq!(get_commit(MESSAGES[0]), run_git(&project, "rev-parse HEAD"));
}
