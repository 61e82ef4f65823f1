//! Tests of search ranking. They run the same JavaScript engine as the browser.

mod index;
mod records;
mod transports;
mod verdicts;

use std::{collections::BTreeMap, sync::LazyLock};

use faultbook::{Lookup, Query, SiteFiles, Verdict};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::json;

use crate::support::{Project, create_record};

const LEASE_ID: &str = "a1b2c3d4e5f60718";
const LEASE_LINE: &str =
    "Lease on partition 7 expired before renewLeaseHolder replied, broker: 10.0.0.3:9092";
const SUBJECTS: [&str; 8] = [
    "index", "socket", "ledger", "cursor", "mailbox", "snapshot", "replica", "bucket",
];

/// A built site with enough records to produce several shards of each kind.
static SITE: LazyLock<Project> = LazyLock::new(|| {
    let messages = [
        ("hello", "ERROR: hello"),
        ("title", "title: missing (see \\ and *)"),
        ("proto", "constructor of __proto__ was replaced"),
        ("cpp", "C++ compiler is too old"),
        ("csharp", "C# compiler is too old"),
        ("c", "C compiler is too old"),
        ("null", "x is null"),
        ("not-null", "x is not null"),
        ("russian", "Привет не получен"),
        ("cafe", "the café is closed"),
        ("slots", "%s"),
        ("status", "status: %s"),
        ("hresult", "Access is denied (0x80070005)"),
        (
            "multi",
            "Could not resolve these dependencies:\n{list}\nRun the installer again",
        ),
        ("python", "option {name!r} was given twice"),
    ];
    let plain = messages.map(|(id, message)| create_record(id, message, json!({})));
    let coded = ["E0308", "E0309", "404", "ERR_FOO_BAR", "ERR_FOO"]
        .map(|code| create_record(code, "something went wrong", json!({ "errorCode": code })));
    let duplicates = ["alpha", "beta", "gamma"].map(|name| {
        create_record(
            name,
            "shape of the matrix is wrong",
            json!({ "repo": format!("py/{name}"), "filePath": format!("{name}/core.py"), "lineNumber": 40 }),
        )
    });
    let filler_records = (0..512).map(|n| {
        let [a, b, c] = select_subjects(n);
        create_record(
            &format!("f{n}"),
            &format!("failed to sync {a} %s with {b} of {{}} after {c} reset"),
            json!({}),
        )
    });
    let project = Project::with_demo_data();
    project
        .write_records(
            plain
                .into_iter()
                .chain(coded)
                .chain(duplicates)
                .chain(filler_records),
        )
        .build_site();
    project
});

/// Returns a distinct combination of three `SUBJECTS` for each `record_number` below 512.
fn select_subjects(record_number: usize) -> [&'static str; 3] {
    [record_number / 64, record_number / 8 % 8, record_number % 8].map(|index| SUBJECTS[index])
}

/// Returns a log line that matches the generated record with `record_number`.
fn format_log_line(record_number: usize) -> String {
    let [a, b, c] = select_subjects(record_number);
    let second = record_number % 60;
    format!("14:22:{second:02} ERROR failed to sync {a} 1 with {b} of 2 after {c} reset\n")
}

fn open_lookup(project: &Project) -> Lookup {
    Lookup::open(SiteFiles::from_directory(project.resolve_path("public"))).unwrap()
}

fn search_ids(text: &str) -> Vec<String> {
    SITE.search_site(text)
        .into_iter()
        .map(|hit| hit.id)
        .collect()
}

#[track_caller]
fn assert_first_hits(cases: &[(&str, &str)]) {
    for (text, id) in cases {
        assert_eq!(
            search_ids(text).first().map(String::as_str),
            Some(*id),
            "{text}"
        );
    }
}

#[test]
fn pasted_line_captures_placeholder_values() {
    let hit = &SITE.search_site(&format!(
        "2026-11-03 14:22:07,481 ERROR [main] c.a.Consumer - {LEASE_LINE}"
    ))[0];
    assert_eq!(
        (hit.id.as_str(), hit.r#match.as_str(), hit.confident),
        (LEASE_ID, "pattern", true)
    );
    assert_eq!(hit.values, ["7", "10.0.0.3:9092"]);
    assert_eq!(
        SITE.search_site("错误：tenant quota of ５００ Ünits bytes is exhausted")[0].values,
        ["５００ Ünits"]
    );
}

#[test]
fn log_formatting_does_not_affect_the_match() {
    for text in [
        format!(
            "\x1b[1;31m{}\x1b[0m",
            LEASE_LINE.replace("expired", "\x1b[1mexpired\x1b[22m")
        ),
        format!("> ```\n> {LEASE_LINE}\n> ```"),
        format!(
            "{}",
            json!({ "level": "error", "msg": format!("stopped\n\t\"{LEASE_LINE}\"") })
        ),
        format!(
            "web-1  | {}",
            LEASE_LINE.replace("before ", "before\nweb-1  | ")
        ),
        LEASE_LINE.replace("renewLease", "renewLe\nase"),
        format!("{LEASE_LINE} at dev.acme.A.run(A.java:1) at dev.acme.B.run(B.java:2)"),
        LEASE_LINE.replace(", ", "，").replace(": ", "："),
    ] {
        let hit = &SITE.search_site(&text)[0];
        assert_eq!(
            (hit.id.as_str(), hit.r#match.as_str()),
            (LEASE_ID, "pattern"),
            "{text}"
        );
        assert_eq!(
            hit.values[1].trim_end_matches('"'),
            "10.0.0.3:9092",
            "{text}"
        );
    }
    let multiline_hit = &SITE
        .search_site("Could not resolve these dependencies:\n  left-pad\nRun the installer again")
        [0];
    assert_eq!(
        (multiline_hit.id.as_str(), &multiline_hit.values[..]),
        ("multi", &["left-pad".to_owned()][..])
    );
}

#[test]
fn root_cause_ranks_first_in_java_python_and_go() {
    let wrapper = "JobException: The consumer job stopped unexpectedly";
    let frame = "\tat dev.acme.queue.JobRunner.run(JobRunner.java:10)";
    let java = format!(
        "{wrapper}\n{frame}\n{wrapper}\n{frame}\nCaused by: LeaseExpiredException: {LEASE_LINE}\n\t... 3 more"
    );
    assert_eq!(search_ids(&java)[..2], [LEASE_ID, "job-failed"]);
    assert!(SITE.search_site(&java)[1].line.starts_with(wrapper));

    let traceback = "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    raise E('x is not null')";
    let python = format!(
        "{traceback}\nValueError: option 'v' was given twice\n\nDuring handling of the above exception, another exception occurred:\n\n{traceback}\n{wrapper}"
    );
    let found: Vec<String> = SITE
        .search_site(&python)
        .into_iter()
        .filter(|hit| hit.found)
        .map(|hit| hit.id)
        .collect();
    assert_eq!(
        found,
        ["python", "job-failed"],
        "the echoed `raise` line must not be reported as an error"
    );

    assert_eq!(
        search_ids("cannot open segment file \"7.seg\": tenant quota of 9 bytes is exhausted")[..2],
        ["quota", "segment-open"]
    );
}

#[test]
fn stack_frames_disambiguate_duplicate_messages() {
    for name in ["alpha", "beta", "gamma"] {
        let trace = format!(
            "  File \"C:\\venv\\{name}\\core.py\", line 44, in f\nValueError: shape of the matrix is wrong"
        );
        assert_first_hits(&[(&trace, name)]);
    }
}

#[test]
fn query_operators_are_matched_literally() {
    assert_first_hits(&[
        ("ERROR: hello", "hello"),
        ("title:", "title"),
        ("\\", "title"),
        ("*", "title"),
        ("constructor", "proto"),
        ("__proto__", "proto"),
    ]);
    assert!(search_ids("(").contains(&"title".to_owned()));
}

#[test]
fn codes_symbols_and_stop_words_are_searchable() {
    assert_first_hits(&[
        ("C++", "cpp"),
        ("C#", "csharp"),
        ("0x80070005", "hresult"),
        ("x is null", "null"),
        ("x is not null", "not-null"),
    ]);
    assert_first_hits(&[
        ("E0308", "E0308"),
        ("404", "404"),
        ("err_foo_bar", "ERR_FOO_BAR"),
        ("error[E0309]: other words\n  --> a.rs", "E0309"),
    ]);
}

#[test]
fn keywords_match_prefixes_prose_and_typos() {
    let typed = [
        "LeaseHolder",
        "renewleaseholder",
        "partition expi",
        "aprtition",
        "hibernate laptops",
        "LeaseExpiredException",
        "Q-104",
        LEASE_ID,
    ];
    assert_first_hits(&typed.map(|text| (text, LEASE_ID)));
    assert_first_hits(&[
        ("连接", "chinese"),
        ("привет", "russian"),
        ("cafe", "cafe"),
        ("scheduler thread", "acme/queue#412"),
    ]);
}

#[test]
fn transliterated_slug_finds_its_page() {
    assert_first_hits(&[
        ("wu fa lian jie shu ju k", "chinese"),
        ("wufa-lian-jie-shu-ju-ku", "chinese"),
    ]);
    assert!(search_ids("ku zebra yonder").is_empty());
}

#[test]
fn reworded_or_truncated_message_is_a_fuzzy_match() {
    for text in [
        "WARN Lease on partition 7 expired before renewLeaseHolder came back.",
        &LEASE_LINE[..44],
    ] {
        let hit = &SITE.search_site(text)[0];
        assert_eq!(
            (hit.id.as_str(), hit.r#match.as_str(), hit.confident),
            (LEASE_ID, "similar", false),
            "{text}"
        );
    }
}

#[test]
fn text_without_a_message_has_no_pattern_match() {
    let frames = "\tat dev.acme.queue.lease.LeaseKeeper.renew(LeaseKeeper.java:87)\n\tat java.lang.Thread.run(Thread.java:748)";
    for text in [
        r#"{"status":"fail","message":"null"}"#,
        frames,
        "anything at all",
        "%s",
    ] {
        assert!(
            SITE.search_site(text)
                .iter()
                .all(|hit| hit.r#match == "similar"),
            "{text}"
        );
    }
    assert_first_hits(&[(frames, LEASE_ID)]);
    assert!(
        search_ids(
            "The printer on the third floor is out of magenta toner again, and nobody knows why"
        )
        .is_empty()
    );
}

#[test]
fn common_word_results_respect_the_limit() {
    assert_eq!(search_ids("failed").len(), 5);
}

#[test]
fn message_with_thirty_placeholders_matches_without_backtracking() {
    let project = Project::with_records([create_record(
        "x",
        &format!("begin {} end of it", "%s, a ".repeat(30)),
        json!({}),
    )]);
    let paste = format!("begin {}", "a, a ".repeat(500));
    assert!(
        project
            .build_site()
            .search_site(&paste)
            .iter()
            .all(|hit| hit.r#match != "pattern")
    );
    assert_eq!(
        project.search_site(&format!("{paste} end of it"))[0].r#match,
        "pattern"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..<_>::default() })]
    #[test]
    fn message_is_found_with_arbitrary_values_and_surrounding_text(
        n in 0..512_usize,
        values in ["[!-~é世]{1,20}", "[!-~]{1,8}( [a-z]{1,8}){0,3}"],
        noise in ["[ -~]{0,60}", "[ -~\n]{0,200}"],
    ) {
        let [a, b, c] = select_subjects(n);
        let text = format!("{}\n{} - failed to sync {a} {} with {b} of {} after {c} reset", noise[1], noise[0], values[0], values[1]);
        prop_assert_eq!(&search_ids(&text)[0], &format!("f{n}"));
    }
}

#[test]
fn inline_frames_and_fields_are_excluded_from_values() {
    for text in [
        format!(
            "Traceback (most recent call last): File \"a.py\", line 3, in f g() RuntimeError: {LEASE_LINE}"
        ),
        format!(
            "thread 'main' panicked at a.rs:1:1: {LEASE_LINE} note: run with `RUST_BACKTRACE=1` to see more"
        ),
        format!("Error: {LEASE_LINE} at run (/app/a.js:1:2) at /app/b.js:3:4"),
        format!("{{'msg': '{LEASE_LINE}', 'password': 'x'}}"),
        format!("msg=\"{LEASE_LINE}\" trace.id=abc"),
        format!("PHP Fatal error:  Uncaught Exception: {LEASE_LINE} in /var/www/a.php:12"),
        format!("a.rb:5:in 'f': {LEASE_LINE} (RuntimeError)"),
    ] {
        assert_eq!(
            SITE.search_site(&text).first().expect(&text).values,
            ["7", "10.0.0.3:9092"],
            "{text}"
        );
    }
}

#[test]
fn root_cause_ranks_first_in_other_chain_formats_and_among_warnings() {
    let wrapper = "The consumer job stopped unexpectedly";
    let warnings: String = (0..64)
        .map(|n| {
            format!(
                "WARN failed to sync {} 1 with {} of 2 after index reset\n",
                SUBJECTS[n / 8],
                SUBJECTS[n % 8]
            )
        })
        .collect();
    for text in [
        format!(
            "a.rb:5:in 'f': {wrapper} (JobError)\n\tfrom a.rb:9:in 'main'\na.rb:3:in 'g': {LEASE_LINE} (LeaseError)"
        ),
        format!("Error:\n   0: {wrapper}\n   1: {LEASE_LINE}"),
        format!(
            "{:#}",
            json!({ "error": { "a": wrapper, "caused_by": { "reason": LEASE_LINE } } })
        ),
        format!(
            "LeaseException: {LEASE_LINE}\n\tSuppressed: IOException\n\tCaused by: JobException: {wrapper}"
        ),
        format!("{warnings}LeaseException: {LEASE_LINE}\n{warnings}"),
    ] {
        assert_first_hits(&[(&text, LEASE_ID)]);
    }
}

#[test]
fn prose_or_assignment_is_not_a_confident_match() {
    let project = Project::with_records([
        create_record("a", "%s is not in %s", json!({})),
        create_record("b", "took too long", json!({ "errorCode": "TIMEOUT" })),
    ]);
    project.build_site();
    for text in [
        "Thanks! The example is not in the README.",
        "INFO starting with TIMEOUT=30",
        "we set the TIMEOUT higher",
    ] {
        assert!(
            project.search_site(text).iter().all(|hit| !hit.confident),
            "{text}"
        );
    }
    assert!(project.search_site("request failed with TIMEOUT")[0].confident);
}

#[test]
fn total_is_exact_and_all_hits_are_retrievable() {
    let site = open_lookup(&SITE);
    for limit in [Some(3), None] {
        let answer = site
            .search_text(
                "sync reset",
                Query {
                    limit,
                    explain: false,
                },
            )
            .unwrap();
        assert_eq!(
            (answer.verdict, answer.total_count, answer.hits.len()),
            (Verdict::Results, 512, limit.unwrap_or(512))
        );
    }
}

#[test]
fn every_error_of_a_long_paste_is_found_and_counted() {
    let repeat = format_log_line(0).replace("14:22", "15:01");
    let paste: String = (0..512)
        .step_by(7)
        .map(format_log_line)
        .chain([repeat])
        .collect();
    let answer = open_lookup(&SITE)
        .search_text(&paste, Query::default())
        .unwrap();
    let found: BTreeMap<_, _> = answer
        .hits
        .into_iter()
        .filter(|hit| hit.found)
        .map(|hit| (hit.id, hit.count))
        .collect();
    let expected = (0..512)
        .step_by(7)
        .map(|n| (format!("f{n}"), if n == 0 { 2 } else { 1 }));
    assert_eq!(found, expected.collect::<BTreeMap<_, _>>());
}

#[test]
fn lines_that_differ_only_in_code_digits_are_not_merged() {
    let noise: String = (0..20)
        .map(|n| format!("INFO batch {n} is done\n"))
        .collect();
    let hits = SITE.search_site(&format!(
        "{noise}build failed with E0308\nbuild failed with E0309\n{noise}"
    ));
    assert_eq!(
        hits.iter()
            .filter(|hit| hit.found)
            .map(|hit| &hit.id)
            .collect::<Vec<_>>(),
        ["E0308", "E0309"]
    );
}

#[test]
fn message_is_found_after_pathological_regex_input() {
    for unit in [
        " ",
        "\t^",
        "-",
        "1-",
        "a.",
        ".a(",
        "at ",
        ":1:in '",
        "<!--",
        "a=============================================================== ",
        "During handling of the above exception",
    ] {
        let text = format!("{}x\n{LEASE_LINE}", unit.repeat(6000 / unit.len()));
        assert_first_hits(&[(&text, LEASE_ID)]);
    }
}
