//! Tests of the published index files.

use faultbook::{Log, Lookup, Query, SiteFiles, Verdict};

use super::{SITE, open_lookup};
use crate::support::{Project, get_repository_path};

#[test]
fn index_has_at_most_one_file_per_thirty_documents() {
    let count = SITE.read_tree("public/search").len();
    assert!((14..=540 / 30 + 1).contains(&count), "{count}");
}

#[test]
fn each_shard_is_published_once_as_a_script_or_as_json() {
    let project = Project::with_demo_data();
    let list_extensions = || -> Vec<String> {
        let paths = project.build_site().read_tree("public/search").into_keys();
        paths
            .map(|path| path.rsplit('.').next().unwrap().to_owned())
            .collect()
    };
    let find_first_url = || {
        project
            .search_site("lease on partition 7 expired")
            .remove(0)
            .url
    };
    let script_result = (list_extensions(), find_first_url());
    assert_eq!(
        script_result
            .0
            .iter()
            .filter(|extension| *extension == "js")
            .count(),
        4,
        "three shards and the manifest"
    );
    assert_eq!(script_result.0.len(), 5);

    project.write_config("search.offline = false");
    assert_eq!(
        (list_extensions(), find_first_url()),
        (vec!["json".to_owned(); 4], script_result.1)
    );
}

/// Release 0.2.0 built `tests/index-0.2/` from `tests/index-0.2/records.jsonl`.
#[test]
fn index_of_release_0_2_is_searchable() {
    let site = Lookup::open(SiteFiles::from_directory(get_repository_path(
        "tests/index-0.2",
    )))
    .unwrap();
    let line = "ERROR the lease of worker w-7 expired";
    let log = Log::new("log", line.as_bytes()).unwrap();
    let answers = [line, "Q-104", "renew"].map(|text| site.search_text(text, Query::default()));
    for answer in answers
        .into_iter()
        .chain([site.find_errors(vec![log], Query::default())])
    {
        assert_eq!(answer.unwrap().hits[0].id, "lease");
    }
}

#[test]
fn empty_index_builds_and_returns_no_hits() {
    let project = Project::new();
    project
        .write_file(
            "data/a.md",
            "---\ntitle: Hidden plans\nunlisted: true\n---\nNot yet.",
        )
        .build_site();
    assert_eq!(
        open_lookup(&project)
            .search_text("hidden plans", Query::default())
            .unwrap()
            .verdict,
        Verdict::None
    );
}
