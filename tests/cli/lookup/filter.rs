//! Checks that log reduction has no false negatives: every match that an entry has when it is
//! searched alone is also found in a log of similar entries.

use std::collections::BTreeMap;

use faultbook::{Answer, Log, Lookup, Query, SiteFiles};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::json;

use crate::support::{Project, create_record};

/// Each message with its error code.
const MESSAGES: &[(&str, &str)] = &[
    (
        "the lease of worker {} expired before its renewal arrived",
        "Q-104",
    ),
    ("could not open {}", ""),
    ("{} is not a valid checkpoint for {}.", "2322"),
    ("Can't parse \"{}\": <tenant> & région missing", ""),
    (
        "retried {}times, giving up on C:\\new\\table",
        "PD:etcd:ErrGet",
    ),
    (
        "the schema is out of date\nrun the migration tool before starting {}",
        "",
    ),
    ("无法连接数据库{}，请检查网络设置", "NoSuchKey"),
    ("Deadlocked", ""),
];
const VALUES: &[&str] = &[
    "7",
    "",
    "eu-west",
    "/var/a b.db",
    "alice",
    "that one of all the others",
    "“é”",
    "[1, 2]",
];
const PREFIXES: &[&str] = &[
    "",
    "10:00:01 ERROR ",
    "10:00:02 INFO ",
    "[warn] ",
    "ERROR and so it ",
    "ValueError: ",
    "java.io.IOException: ",
];
const SUFFIXES: &[&str] = &[
    "",
    ".",
    " or so they say",
    ": EOF",
    "\n\tat a.Store.run(Store.java:12)",
    "\n    at run (/srv/a.js:1:2)",
];
const CODES: &[&str] = &[
    "",
    "",
    "",
    "[Q-104] ",
    "TS2322: ",
    "code=2322 ",
    "PD:etcd:ErrGet ",
    "NoSuchKey: ",
];

/// Loggers and terminals apply these transformations to messages.
const TRANSFORMS: &[fn(&str) -> String] = &[
    str::to_owned,
    str::to_owned,
    str::to_uppercase,
    |text| text.replacen(' ', "", 1).replacen(' ', "  ", 2),
    |text| {
        text.replacen(' ', " \x1b[1;31m", 1)
            .replacen("e ", "e\x1b[0m ", 1)
    },
    |text| text.replacen(' ', " [31m", 1),
    |text| {
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('"', "&quot;")
    },
    |text| {
        json!({ "msg": text })
            .to_string()
            .replace('é', "\\u00e9")
            .replace('<', "\\u003c")
    },
    |text| text.replace('\n', "#012"),
    |text| {
        text.lines()
            .map(|line| format!("web-1  | {line}\r\n"))
            .collect()
    },
];

fn generate_entry(message: &'static str) -> impl Strategy<Value = String> {
    let logged_message = prop_oneof![5 => Just(message), 1 => Just("")];
    let context = (select(PREFIXES), select(CODES), select(SUFFIXES));
    (logged_message, select(VALUES), context, select(TRANSFORMS)).prop_map(
        |(message, value, context, transform)| {
            let (prefix, code, suffix) = context;
            // A multi-line message gets no code, because the code and the stack frames that
            // support it would be in different entries.
            let code = if message.contains('\n') { "" } else { code };
            transform(&format!(
                "{prefix}{code}{}{suffix}",
                message.replace("{}", value)
            ))
        },
    )
}

fn add_counts(counts: &mut BTreeMap<String, u64>, answer: Answer) {
    for hit in answer
        .hits
        .into_iter()
        .filter(|hit| hit.found && hit.r#match != "similar")
    {
        *counts.entry(hit.id).or_default() += hit.count;
    }
}

#[test]
fn log_search_finds_every_match_of_its_individual_entries() {
    let project = Project::with_records(MESSAGES.iter().enumerate().map(
        |(number, (message, code))| {
            create_record(
                &format!("m{number}"),
                message,
                json!({ "errorCode": code, "filePath": "a/Store.java" }),
            )
        },
    ));
    let site = Lookup::open(SiteFiles::from_directory(
        project.build_site().resolve_path("public"),
    ))
    .unwrap();
    let logs = select(MESSAGES)
        .prop_flat_map(|(message, _)| prop::collection::vec(generate_entry(message), 1..12));
    let match_count = std::cell::Cell::new(0);

    let config = Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&logs, |entries| {
        let (mut expected_counts, mut log_counts) = (BTreeMap::new(), BTreeMap::new());
        for entry in &entries {
            // The second line prevents a short entry from being searched as keywords.
            add_counts(
                &mut expected_counts,
                site.search_text(&format!("{entry}\n-"), Query::default())
                    .unwrap(),
            );
        }
        // The separator is a log record, so that no entry continues the previous one.
        let log = entries.join("\nINFO -\n");
        let answer = site
            .find_errors(
                vec![Log::new("log", log.as_bytes()).unwrap()],
                Query::default(),
            )
            .unwrap();
        add_counts(&mut log_counts, answer);
        for (id, count) in &expected_counts {
            prop_assert!(
                log_counts.get(id) >= Some(count),
                "expected at least {expected_counts:?}, found {log_counts:?} in:\n{log}"
            );
        }
        match_count.set(match_count.get() + expected_counts.values().sum::<u64>());
        Ok(())
    });
    result.unwrap();
    assert!(
        match_count.get() > 100,
        "expected more than 100 matching entries, found {}",
        match_count.get()
    );
}
