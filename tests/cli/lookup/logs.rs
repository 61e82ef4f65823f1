//! Tests searching complete logs with `--file`, `--all` and `--unknown`.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use crate::support::{Project, create_record};

const LEASE: &str =
    "2026-03-01 10:00:00 ERROR the lease of worker w-7 expired before its renewal arrived\n";
const QUOTA: &str = "2026-03-01 10:00:01 WARN tenant quota of 4096 bytes is exhausted\n";

fn build_site() -> Project {
    let project = Project::with_records([
        create_record(
            "lease",
            "the lease of worker {name} expired before its renewal arrived",
            json!({}),
        ),
        create_record(
            "quota",
            "tenant quota of {limit} bytes is exhausted",
            json!({}),
        ),
        create_record(
            "wrapper",
            "the nightly compaction job {id} was aborted by its supervisor",
            json!({}),
        ),
    ]);
    project.build_site();
    project
}

/// Returns about 200 kB of distinct lines that match no record.
fn generate_noise() -> String {
    (0..3000)
        .map(|number| {
            format!("2026-03-01 09:00:00 INFO request {number} served by host-{number:x} in time\n")
        })
        .collect()
}

fn generate_long_log() -> String {
    [
        &generate_noise(),
        LEASE,
        QUOTA,
        &generate_noise(),
        LEASE,
        &generate_noise(),
    ]
    .concat()
}

fn compress_bytes(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Returns a `[field, count]` pair for each of `items`.
fn extract_counts(items: &[Value], field: &str) -> Value {
    items
        .iter()
        .map(|item| json!([item[field], item["count"]]))
        .collect()
}

#[test]
fn counts_are_independent_of_encoding_and_compression() {
    let project = build_site();
    let log = generate_long_log();
    let utf16: Vec<u8> = format!("\u{feff}{log}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let as_json: String = log
        .lines()
        .map(|line| format!("{}\n", json!({ "msg": format!("{line}\n") })))
        .collect();
    let (first_part, second_part) = log.split_at(log.find(QUOTA).unwrap());
    for (variant, bytes) in [
        ("plain", log.clone().into_bytes()),
        ("CRLF", log.replace('\n', "\r\n").into()),
        (
            "coloured",
            log.replace("lease", "\x1b[1;31mlease\x1b[0m").into(),
        ),
        ("JSON", as_json.into()),
        ("one line", log.replace('\n', " | ").into()),
        (
            "with binary data",
            [
                b"\0\xff\xfe\x80".repeat(9000),
                b"\n".into(),
                log.clone().into(),
            ]
            .concat(),
        ),
        ("gzipped UTF-16", compress_bytes(&utf16)),
        (
            "gzipped in two parts",
            [compress_bytes(first_part), compress_bytes(second_part)].concat(),
        ),
    ] {
        let mut hits = project
            .write_file("a.log", bytes)
            .run_command("lookup --all --file a.log --format json")
            .assert_success()
            .parse_json();
        hits.sort_by_key(|hit| hit["id"].to_string());
        assert_eq!(
            extract_counts(&hits, "id"),
            json!([["lease", 2], ["quota", 1]]),
            "{variant}"
        );
    }
}

#[test]
fn counts_from_files_and_standard_input_are_summed() {
    let project = build_site();
    project
        .write_file("a.log", generate_long_log())
        .write_file("b.log", QUOTA);
    for flags in ["", "--all"] {
        let arguments = format!("lookup {flags} --file a.log --file b.log --file - --format json");
        let hits = project
            .run_with_stdin(&arguments, compress_bytes(LEASE))
            .assert_success()
            .parse_json();
        assert_eq!(
            extract_counts(&hits, "id"),
            json!([["lease", 3], ["quota", 2]])
        );
    }
    let text = project
        .run_command("lookup --file a.log --limit 1")
        .assert_success()
        .stdout;
    assert!(
        text.contains(" · 2 times")
            && text.contains("Found 2 known errors.")
            && text.contains("--all"),
        "{text}"
    );
}

#[test]
fn each_occurrence_in_one_line_is_counted() {
    let project = build_site();
    for (separator, count) in [(" ", 3), ("; ", 150), (" | ", 150), (" ", 2000)] {
        let messages =
            (0..count).map(|n| format!("tenant quota of {n} bytes is exhausted{separator}"));
        project.write_file(
            "a.log",
            String::from_iter(messages.map(|message| format!("ERROR {message}"))),
        );
        for flags in ["", "--all"] {
            let hits = project
                .run_command(&format!(
                    "lookup {flags} --file a.log --limit 1 --format json"
                ))
                .assert_success()
                .parse_json();
            assert_eq!(
                extract_counts(&hits, "id"),
                json!([["quota", count]]),
                "{separator:?} {flags}"
            );
        }
    }
}

#[test]
fn message_does_not_span_the_records_of_one_line() {
    let records =
        "10:00:01 INFO tenant quota of 5 users 10:00:02 INFO pool of 9 bytes is exhausted ";
    build_site()
        .run_with_stdin("lookup --all", records.repeat(100))
        .assert_exit_code(1);
}

fn format_mount_error(code: &str) -> String {
    format!("shard {code} cannot be mounted")
}

#[test]
fn all_flag_has_no_limit_and_exits_with_1_without_matches() {
    let codes: Vec<String> = (1000..1130).map(|number| format!("Q-{number}")).collect();
    let project = Project::with_records(codes.iter().map(|code| {
        create_record(
            code,
            &format_mount_error(code),
            json!({ "errorCode": code }),
        )
    }));
    let log: String = codes
        .iter()
        .map(|code| format!("ERROR {}\n", format_mount_error(code)))
        .collect();
    let hits = project
        .build_site()
        .run_with_stdin("lookup --all --format json", log)
        .assert_success()
        .parse_json();
    assert_eq!(
        extract_counts(&hits, "id"),
        codes.iter().map(|code| json!([code, 1])).collect::<Value>()
    );
    assert!(
        project
            .run_with_stdin("lookup --all --format json", generate_noise())
            .assert_exit_code(1)
            .assert_stderr_contains("No match.")
            .parse_json()
            .is_empty()
    );
}

#[test]
fn unknown_flag_groups_undocumented_failures_by_template() {
    let project = build_site();
    let mut log = [
        LEASE,
        "10:00 INFO retrying after an error\n12 passed, 0 failed\n",
    ]
    .concat();
    log += "java.lang.IllegalStateException: the nightly compaction job 7 was aborted by its supervisor\n\
            \tat a.B.run(B.java:1)\nCaused by: java.io.IOException: the tape jammed\n\tat a.C.run(C.java:2)\n";
    for (number, user) in ["ann", "bob", "cy", "dee", "eve"].iter().enumerate() {
        log += &format!("10:0{number} ERROR no mailbox for {user} in /srv/{number}/mail\n");
    }
    log += &"Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    g()\nKeyError: 'k'\n".repeat(2);
    project.write_file("a.log", log);

    let failures = project
        .run_command("lookup --unknown --file a.log --format json")
        .assert_success()
        .parse_json();
    let templates = [
        "* ERROR no mailbox for * in *",
        "KeyError: '*'",
        "Caused by: java.io.IOException: the tape jammed",
    ];
    assert_eq!(
        extract_counts(&failures, "shape"),
        json!([[templates[0], 5], [templates[1], 2], [templates[2], 1]])
    );
    let text = project
        .run_command("lookup --unknown --file a.log --limit 1")
        .assert_success()
        .stdout;
    assert_eq!(
        text,
        format!(
            "        5  {}\n           a.log:8: 10:00 ERROR no mailbox for ann in /srv/0/mail\n",
            templates[0]
        )
    );

    let items = project
        .run_command("lookup --all --unknown --file a.log --format json")
        .assert_success()
        .parse_json();
    assert_eq!(
        Vec::from_iter(items.iter().map(|item| &item["kind"])),
        ["error", "error", "unknown", "unknown", "unknown"]
    );
    project
        .run_with_stdin("lookup --unknown", LEASE)
        .assert_exit_code(1)
        .assert_stderr_contains("No undocumented failures found.");
    project
        .run_command("lookup --unknown --file a.log --format markdown")
        .assert_exit_code(2)
        .assert_stderr_contains("cannot combine --unknown with --format markdown");
}

#[test]
fn truncated_unsupported_or_missing_log_is_an_error() {
    let project = build_site();
    let compressed = compress_bytes(generate_long_log());
    project
        .write_file("cut.gz", &compressed[..compressed.len() / 2])
        .write_file("a.xz", b"\xfd7zXZ\0\0\x04");
    for (file, expected) in [
        ("cut.gz", "cannot read cut.gz"),
        ("a.xz", "compressed with xz"),
        ("gone.log", "gone.log"),
    ] {
        assert_eq!(
            project
                .run_command(&format!("lookup --all --file {file} --format json"))
                .assert_exit_code(2)
                .assert_stderr_contains(expected)
                .stdout,
            ""
        );
    }
}
