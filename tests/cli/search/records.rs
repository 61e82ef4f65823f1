//! Tests of record fields in search: placeholders, message variants, locations, versions and codes.

use faultbook::Query;
use serde_json::json;

use super::open_lookup;
use crate::support::{Project, create_record};

#[test]
fn each_placeholder_syntax_matches_its_formatted_output() {
    let cases = [
        (r"cannot unpack \(name) twice", "cannot unpack a.zip twice"),
        (
            "Can''t wire bean {0} into {1}",
            "Can't wire bean cart into shop",
        ),
        (
            "Spool has {0,choice,0#no jobs|1<{0} jobs} waiting",
            "Spool has 3 jobs waiting",
        ),
        (
            "wanted `{{` after keyword {}",
            "wanted `{` after keyword impl",
        ),
        (
            r#"payload lacks {{"id": {0}}} altogether"#,
            r#"payload lacks {"id": 3} altogether"#,
        ),
        ("ran {t:.{digits}f} seconds late", "ran 1.25 seconds late"),
        (
            "driver %ls overran by %I64u%%",
            "driver a.dll overran by 12%",
        ),
        (
            "boot halted%nsee the journal",
            "boot halted\nsee the journal",
        ),
        ("dialect v$version is retired", "dialect v3 is retired"),
        (
            "Calling %method% after unmounting is futile",
            "Calling destroy after unmounting is futile",
        ),
    ];
    let project = Project::with_records(
        (0..)
            .zip(cases)
            .map(|(n, (message, _))| create_record(&format!("r{n}"), message, json!({}))),
    );
    project.build_site();
    for (message, printed) in cases {
        let hit = &project.search_site(printed)[0];
        assert_eq!(
            (hit.title.as_str(), hit.r#match.as_str(), hit.found),
            (message, "pattern", true)
        );
    }
}

#[test]
fn escaped_placeholder_syntax_matches_literally() {
    let project = Project::with_records([create_record(
        "a",
        r#"{"<script>"} cannot hold {"$state"} in {file}"#,
        json!({}),
    )]);
    let hit = &project
        .build_site()
        .search_site("<script> cannot hold $state in App.svelte")[0];
    assert_eq!(
        (hit.title.as_str(), &hit.values[..]),
        (
            "<script> cannot hold $state in {file}",
            &["App.svelte".into()][..]
        )
    );
    assert!(
        project
            .search_site("<style> cannot hold $props in App.svelte")
            .iter()
            .all(|hit| !hit.found)
    );
}

#[test]
fn message_variants_and_locations_resolve_to_one_page() {
    let fields = json!({
        "otherMessages": ["the spool %s has overflowed"],
        "locations": [{ "filePath": "app/intake.py", "lineNumber": 5 }, { "filePath": "app/replay.py", "lineNumber": 9 }],
        "tags": ["spool"],
    });
    let duplicate = create_record(
        "twin",
        "the spool %s has overflowed",
        json!({ "repo": "acme/other", "filePath": "lib/a.py" }),
    );
    let project = Project::with_records([
        create_record("spool", "spool %s is brimming", fields),
        duplicate,
    ]);
    let trace =
        "  File \"/srv/app/replay.py\", line 9, in f\nOverflowError: the spool in has overflowed";
    let hits = project
        .build_site()
        .search_site(&format!("{trace}\nOverflowError: spool out is brimming"));
    let hits: Vec<_> = hits
        .iter()
        .map(|hit| (hit.id.as_str(), hit.confident, hit.count))
        .collect();
    assert_eq!(hits, [("spool", true, 2), ("twin", false, 0)]);
    assert_eq!(
        open_lookup(&project)
            .search_text(
                "spool",
                Query {
                    limit: Some(1),
                    explain: false
                }
            )
            .unwrap()
            .total_count,
        2
    );
}

#[test]
fn pattern_alternatives_match_only_the_listed_values() {
    let pattern = r"upstream (?<verb>read|write) of \S+ failed with status (404|410)";
    let message = "upstream read of a.db failed with status 404";
    let project = Project::with_records([create_record(
        "a",
        message,
        json!({ "messagePattern": pattern }),
    )]);
    project.build_site();
    for (verb, status, is_confident) in [
        ("read", 404, true),
        ("write", 410, true),
        ("read", 503, false),
        ("sync", 404, false),
    ] {
        let hits = project.search_site(&format!(
            "upstream {verb} of b.db failed with status {status}"
        ));
        assert_eq!(
            (hits.len(), hits[0].confident),
            (1, is_confident),
            "{verb} {status}"
        );
    }
}

#[test]
fn long_messages_that_differ_at_the_end_are_not_confused() {
    // The second length exceeds the limit of the index.
    for (repeat_count, expected) in [(130, vec!["password"]), (400, vec![])] {
        let start =
            String::from_iter((0..repeat_count).map(|n| format!("option o{n} was checked, ")));
        let project = Project::with_records([
            create_record("disk", &format!("{start}but the disk is full"), json!({})),
            create_record(
                "password",
                &format!("{start}but the password is wrong"),
                json!({}),
            ),
        ]);
        let hits = project
            .build_site()
            .search_site(&format!("{start}but the password is wrong"));
        let confident_hits = hits.iter().filter(|hit| hit.confident);
        assert_eq!(
            Vec::from_iter(confident_hits.map(|hit| hit.id.as_str())),
            expected
        );
    }
}

#[test]
fn hit_reports_versions_and_explanation_status() {
    let explained = create_record(
        "new",
        "the mailbox is sealed",
        json!({ "since": "2.0", "solutions": ["Unseal it."] }),
    );
    let project = Project::with_records([
        create_record("old", "the cursor has drifted", json!({ "until": "1.9" })),
        explained,
    ]);
    project
        .write_file(
            "data/fix.md",
            "---\ntitle: Pin cursors\nversion: 1.10.0\nfixes: [old]\n---\nThey stay put.",
        )
        .build_site();
    let get_hit_status = |text| {
        let hit = project.search_site(text).remove(0);
        (hit.explained, [hit.since, hit.until, hit.fixed_in])
    };
    assert_eq!(
        get_hit_status("the cursor has drifted"),
        (false, ["", "1.9", "1.10.0"].map(String::from))
    );
    assert_eq!(
        get_hit_status("the mailbox is sealed"),
        (true, ["2.0", "", ""].map(String::from))
    );
}

#[test]
fn shared_code_lists_all_pages_and_marks_none_as_found() {
    let thrown = (0..30).map(|n| {
        create_record(
            &format!("t{n}"),
            &format!("fault {n}"),
            json!({ "errorCode": "IO-7" }),
        )
    });
    let entry = create_record(
        "entry",
        "Reading or writing went wrong",
        json!({ "errorCode": "IO-7", "errorType": "error_code" }),
    );
    let project = Project::with_records(thrown.chain([entry]));
    let site = open_lookup(project.build_site());
    for text in ["IO-7", "ERROR the export ended with IO-7\nand nothing else"] {
        let answer = site.search_text(text, Query::default()).unwrap();
        assert_eq!((answer.hits.len(), answer.found_count), (31, 0), "{text}");
        assert_eq!(answer.hits[0].id, "entry", "{text}");
    }
}
