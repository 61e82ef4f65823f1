//! Checks that an answer depends neither on the transport of a text nor on the size of the input.

use faultbook::{Answer, Lookup, Query, Verdict};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::json;

use super::{
    open_lookup,
    verdicts::{create_project, read_cases},
};

/// `NN` is replaced with a number that differs in each line.
const PREFIXES: &[&str] = &[
    "web-1  | ",
    "> ",
    "Nov  3 14:22:NN node-7 app[2211]: ",
    "2026-11-03T14:22:NN.481Z ",
    "2026-11-03T14:22:NN.481Z stderr F ",
    "[pod/api-7d9/app] ",
    "#18 5.NN ",
    "  12>",
    "14:10:NN:564\t",
];
/// The engine has no pattern for these, and recognizes them only because lines repeat them.
const UNKNOWN_PREFIXES: &[&str] = &["[build] ", "remote: ", "E/Runtime( 812): ", "Step #NN: "];

#[derive(Debug, Clone)]
enum Transport {
    Prefix(&'static str),
    JsonPerLine,
    JsonObject,
    Frame,
    Color,
    Html,
    SyslogEscapes,
    WordWrap(usize),
    HardWrap(usize),
}

impl Transport {
    fn apply_to(&self, text: &str) -> String {
        match self {
            Self::JsonObject => json!({ "ts": 1, "message": text }).to_string(),
            Self::SyslogEscapes => text.replace('\n', "#012"),
            _ => {
                let lines = (10..).zip(text.lines());
                Vec::from_iter(lines.map(|(number, line)| self.apply_to_line(line, number)))
                    .join("\n")
            }
        }
    }

    fn apply_to_line(&self, line: &str, number: usize) -> String {
        match *self {
            Self::Prefix(prefix) => prefix.replace("NN", &number.to_string()) + line,
            Self::JsonPerLine => {
                json!({ "log": format!("{line}\n"), "stream": "stderr" }).to_string()
            }
            Self::Frame => format!("│ {line:100} │"),
            Self::Color => format!("\x1b[31m{line}\x1b[0m\r"),
            Self::Html => line
                .replace('<', "&lt;")
                .replace('>', "&gt;")
                .replace('"', "&quot;"),
            Self::WordWrap(width) => wrap_line(line, width, true),
            Self::HardWrap(width) => wrap_line(line, width, false),
            Self::JsonObject | Self::SyslogEscapes => {
                unreachable!("these apply to the entire text")
            }
        }
    }
}

fn wrap_line(line: &str, width: usize, breaks_at_space: bool) -> String {
    let Some((limit, _)) = line.char_indices().nth(width) else {
        return line.to_owned();
    };
    let space = line[..limit].rfind(' ').filter(|_| breaks_at_space);
    let (end, next) = space.map_or((limit, limit), |space| (space, space + 1));
    format!(
        "{}\n{}",
        &line[..end],
        wrap_line(&line[next..], width, breaks_at_space)
    )
}

fn list_collectors() -> Vec<Transport> {
    let prefixes = PREFIXES.iter().copied().map(Transport::Prefix);
    prefixes
        .chain([
            Transport::JsonPerLine,
            Transport::JsonObject,
            Transport::Frame,
        ])
        .collect()
}

fn list_transports() -> Vec<Transport> {
    let mut transports = list_collectors();
    transports.extend(UNKNOWN_PREFIXES.iter().copied().map(Transport::Prefix));
    transports.extend([Transport::Color, Transport::Html, Transport::SyslogEscapes]);
    transports.extend([72, 80, 100].map(Transport::WordWrap));
    transports.extend([72, 80, 100].map(Transport::HardWrap));
    transports
}

/// The verdict if an error is found, and the id, confidence and count of each found error.
#[derive(Debug, PartialEq)]
struct AnswerSummary(Option<Verdict>, Vec<(String, bool, u64)>);

fn summarize_answer(answer: &Answer) -> AnswerSummary {
    let found = answer.hits.iter().filter(|hit| hit.found);
    let errors = Vec::from_iter(found.map(|hit| (hit.id.clone(), hit.confident, hit.count)));
    AnswerSummary((!errors.is_empty()).then_some(answer.verdict), errors)
}

/// A text of `tests/verdicts/pastes.toml` with its answer.
#[derive(Debug, Clone)]
struct PlainCase {
    text: String,
    answer: Answer,
}

impl PlainCase {
    /// A log is not matched fuzzily, and a fuzzy match needs unbroken words.
    fn is_fuzzy(&self) -> bool {
        self.answer
            .hits
            .iter()
            .any(|hit| hit.found && hit.r#match == "similar")
    }
}

fn search_cases(site: &Lookup) -> Vec<PlainCase> {
    let cases = read_cases()
        .into_values()
        .filter(|case| case.untransported.is_none());
    cases
        .map(|case| PlainCase {
            answer: site.search_text(&case.text, Query::default()).unwrap(),
            text: case.text,
        })
        .collect()
}

#[test]
fn no_transport_changes_the_answer() {
    let project = create_project();
    let site = open_lookup(project.build_site());
    let mut mismatches = Vec::new();
    for case in search_cases(&site) {
        for transport in list_transports() {
            let text = transport.apply_to(&case.text);
            let answer = summarize_answer(&site.search_text(&text, Query::default()).unwrap());
            let is_supported = !(case.is_fuzzy() && matches!(transport, Transport::HardWrap(_)));
            if is_supported && answer != summarize_answer(&case.answer) {
                mismatches.push(format!("{transport:?} gives {answer:?}:\n{text}"));
            }
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n\n"));
}

#[test]
fn nested_transports_and_input_size_do_not_change_the_answer() {
    let project = create_project();
    let site = open_lookup(project.build_site());
    let mut cases = search_cases(&site);
    cases.retain(|case| !case.is_fuzzy());
    // The largest line count exceeds the length of a paste.
    let line_counts = select(&[0, 1, 20, 1500][..]);
    let inputs = (
        select(cases),
        select(list_transports()),
        select(list_collectors()),
        line_counts,
    );
    let config = Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&inputs, |(case, inner, outer, line_count)| {
        let noise = "2026-11-03 14:20:00 INFO request served from the cache\n".repeat(line_count);
        let text = noise + &outer.apply_to(&inner.apply_to(&case.text));
        let mut actual = summarize_answer(&site.search_text(&text, Query::default()).unwrap());
        let mut expected = summarize_answer(&case.answer);
        // A log lists the errors of a wrapped line in line order.
        if matches!(inner, Transport::WordWrap(_) | Transport::HardWrap(_)) {
            actual.1.sort();
            expected.1.sort();
        }
        prop_assert_eq!(actual, expected);
        Ok(())
    });
    result.unwrap();
}
