//! Checks that the Rust and JavaScript reducers return equal entries for generated sites and logs.

use std::cell::Cell;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, TestRunner},
};

use super::{FilterDocument, LogEntry, reduce_log};
use crate::{lookup::SearchEngine, scripts::include_bundle, testing::create_seeded_config};

const CASE_COUNT: u32 = 128;

#[rustfmt::skip]
const MESSAGE_WORDS: &[&str] = &[
    "lease", "has expired", "Can't open", "the café's", "disk is full", "EOF", "é", "a", "42", ":",
    "无法连接", "数据库", "ΟΔΟΣ", "ｆｕｌｌ", "실패", "𠮷𠮷", "😀", "\"", "<&>", "C:\\new", "\n", "\n",
];
const CODES: &[&str] = &["", "", "", "Q-104", "2322", "-32602", "NoSuchKey"];
const REPOS: &[&str] = &["", "acme/queue", "acme/库"];
const CLASSES: &[&str] = &["", "a.b.LeaseError", "io::Fault"];
const SOURCE_PATHS: &[&str] = &["src/Keeper.java", "pool/main.go", "a\\job.py"];

/// Inserted before and after messages, and as the values of placeholders.
#[rustfmt::skip]
const NOISE: &[&str] = &[
    "", "", " ", "7", "81 ", "x", "one or two ", "of\u{a0}them ", "of\u{3000}it ", "é", "😀", "😀.",
    "😁", "，", "[", "): ", "ERROR ", "INFO ", "a.IOException: ", "myerror: ", "theerror: ",
    "Caused by: ", "[queue] ", "库 ", "keeper ", "LeaseError ", "Q-104 ", "TS2322 ", "code=-32602 ",
    "status😀😀2322 ", "\x1b[31m", "\\u001b[0m", "\\n", "&amp;", "\\ud83d\\ude00", "web-1  | ", "> ",
];
/// Complete lines, most of which continue or end a stack trace.
#[rustfmt::skip]
const TRACE_LINES: &[&str] = &[
    "", " \u{feff}", "\u{85}", "\tat a.b.X.run(Keeper.java:9)", "\tat a.b.X.run(Other.java:2)",
    "\t... 3 more", "Caused by:", "    0: read", "Traceback (most recent call last):",
    "  File \"a/job.py\", line 3, in run", "goroutine 1 [running]:", "\t/pool/main.go:12 +0x1d",
    "    step()", "    raise Fault(1)", "KeyError: 7", "\tat a.b.X.ru", "n(Keeper.java:9)", "```",
    "  12 | lease has expired", "<!-- a", "b -->", "## c <!-- d --> e", "INFO next",
    "thread 'main' panicked at src/a.rs:1:2:", "2026-01-01T10:00:00Z     at run (a.js:1:2)",
];

const LINE_PREFIXES: &[&str] = &["[build] ", "#18 5.1 ", "10:00:01 ERROR é: "];

/// Loggers and terminals apply these transformations to messages.
const TRANSFORMS: &[fn(&str) -> String] = &[
    str::to_owned,
    str::to_owned,
    str::to_uppercase,
    |text| {
        serde_json::json!({ "msg": text })
            .to_string()
            .replace('é', "\\u00e9")
    },
    |text| {
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('"', "&quot;")
    },
    |text| text.replace('\n', "#012"),
    |text| text.replacen(' ', "\n", 1),
    |text| format!("level=info msg={text:?} id=\"7\""),
    |text| serde_json::json!({ "level": 3, "log": "x", "error": text }).to_string(),
    |text| format!("│ {text} │"),
];

fn generate_document() -> impl Strategy<Value = FilterDocument> {
    let fixed_part = vec(select(MESSAGE_WORDS), 0..4).prop_map(|words| words.join(" "));
    let metadata = (
        select(CODES),
        select(REPOS),
        select(CLASSES),
        vec(select(SOURCE_PATHS), 0..3),
    );
    (vec(fixed_part, 1..4), metadata).prop_map(|(fixed_parts, (code, repo, error_class, paths))| {
        FilterDocument {
            parts: fixed_parts
                .join("\0{}\0")
                .split('\0')
                .map(str::to_owned)
                .collect(),
            code: code.into(),
            repo: repo.into(),
            error_class: error_class.into(),
            locations: paths.into_iter().map(|path| (path.to_owned(), 9)).collect(),
            ..FilterDocument::default()
        }
    })
}

/// Generates several lines of one of `messages`, with noise before it, in its placeholders and
/// after it. Consecutive lines differ in one of those positions, so many have equal signatures.
fn generate_message_lines(messages: Vec<String>) -> impl Strategy<Value = String> {
    let edits = vec((0..3_usize, select(NOISE)), 1..5);
    (
        select(messages),
        vec(select(NOISE), 3),
        edits,
        any::<Index>(),
    )
        .prop_map(|(message, mut noise, edits, transform_index)| {
            let mut lines = Vec::new();
            for (position, text) in edits {
                noise[position] = text;
                let line = format!(
                    "{}{} {}",
                    noise[0],
                    message.replace("{}", noise[1]),
                    noise[2]
                );
                lines.push(transform_index.get(TRANSFORMS)(&line));
            }
            lines.join("\n")
        })
}

/// Generates one or more lines, which may exceed the length limit of a stack frame or of a chunk.
fn generate_lines(messages: Vec<String>) -> impl Strategy<Value = String> {
    let padding = (select(&["x ", "é.", "界", "😀"][..]), 0..1200_usize)
        .prop_map(|(text, count)| text.repeat(count));
    let padded_message = (padding.clone(), generate_message_lines(messages.clone()))
        .prop_map(|(padding, message)| format!("{padding} {} ", message.replace('\n', " ")));
    prop_oneof![
        40 => generate_message_lines(messages),
        12 => select(TRACE_LINES).prop_map(str::to_owned),
        4 => (select(LINE_PREFIXES), vec(select(TRACE_LINES), 1..6)).prop_map(|(prefix, lines)| {
            prefix.to_owned() + &lines.join(&format!("\n{prefix}"))
        }),
        1 => padding.prop_map(|padding| format!("\tat {padding}")),
        1 => vec(padded_message, 1..4).prop_map(|parts| parts.join("| ")),
    ]
}

fn generate_site_and_log() -> impl Strategy<Value = (Vec<FilterDocument>, String)> {
    vec(generate_document(), 1..5).prop_flat_map(|documents| {
        let messages = documents
            .iter()
            .map(|document| document.parts.concat())
            .collect();
        let log = (
            vec(generate_lines(messages), 1..25),
            select(&["\n", "\r\n", "\r"][..]),
        )
            .prop_map(|(lines, line_ending)| lines.join(line_ending));
        (Just(documents), log)
    })
}

/// Returns a JavaScript function that reduces a log, writing `partLength` code points at a time.
fn build_javascript_reducer() -> String {
    let filter_module = include_bundle!("log/filter").code;
    let reducer_module = include_bundle!("log/reducer").code;
    format!(
        "(documents, log, partLength) => {{
            globalThis.structuredClone ??= (text) => text;
            const filter = new ({filter_module}.LogFilter)();
            documents.forEach((doc, number) => filter.addDocument({{ ...doc, number, kind: 'error' }}));
            const reducer = new ({reducer_module}.LogReducer)(filter);
            const characters = [...log];
            for (let start = 0; start < characters.length; start += partLength) {{
                reducer.writeText(characters.slice(start, start + partLength).join(''));
            }}
            return reducer.finish();
        }}"
    )
}

#[test]
fn rust_and_javascript_reducers_return_equal_entries() {
    let engine = SearchEngine::new(|_| Ok(Vec::new())).unwrap();
    let javascript_reducer = build_javascript_reducer();
    let merged_entry_count = Cell::new(0);
    let inputs = (generate_site_and_log(), 50..5000_usize);
    let mut runner = TestRunner::new(Config {
        cases: CASE_COUNT,
        max_shrink_iters: 200,
        ..create_seeded_config()
    });
    let result = runner.run(&inputs, |((documents, log), part_length)| {
        let rust_entries = reduce_log(&documents, &log);
        let javascript_entries: Vec<LogEntry> = engine
            .call_function(&javascript_reducer, (&documents, &log, part_length))
            .unwrap();
        prop_assert_eq!(&rust_entries, &javascript_entries);
        let merged_entries = rust_entries.iter().filter(|entry| entry.count > 1);
        merged_entry_count.set(merged_entry_count.get() + merged_entries.count());
        Ok(())
    });
    result.unwrap();
    // Signatures are compared only through the entries that they merge.
    assert!(
        merged_entry_count.get() > 50,
        "merged entries: {}",
        merged_entry_count.get()
    );
}
