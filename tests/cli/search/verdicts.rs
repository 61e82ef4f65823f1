//! Tests of the verdicts for pasted text. The cases in `tests/verdicts/` include false positives.

use std::{collections::BTreeMap, fs};

use faultbook::{Answer, Query, Verdict};
use serde::Deserialize;
use serde_json::json;

use super::open_lookup;
use crate::support::{Project, create_record, get_repository_path};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerdictCase {
    pub text: String,
    /// The expected verdict, or `None` if no error may be reported as found.
    verdict: Option<Verdict>,
    page: Option<String>,
    #[serde(default)]
    cause: String,
    #[serde(default)]
    others: Vec<String>,
    /// The reason why the text never passes through a transport.
    pub untransported: Option<String>,
}

impl VerdictCase {
    fn matches_answer(&self, answer: &Answer) -> bool {
        let Some(verdict) = self.verdict else {
            return answer.found_count == 0;
        };
        let is_first_hit = |page: &String| answer.hits[0].id == *page;
        let other_hits = answer.hits.iter().filter(|hit| hit.found).skip(1);
        answer.verdict == verdict
            && other_hits.map(|hit| &hit.id).eq(&self.others)
            && self.page.as_ref().is_none_or(is_first_hit)
            && answer.undocumented_cause == self.cause
    }
}

pub fn create_project() -> Project {
    let project = Project::new();
    project.write_file(
        "data/records.csv",
        fs::read(get_repository_path("tests/verdicts/records.csv")).unwrap(),
    );
    project
}

pub fn read_cases() -> BTreeMap<String, VerdictCase> {
    let cases = fs::read_to_string(get_repository_path("tests/verdicts/pastes.toml")).unwrap();
    toml::from_str(&cases).unwrap()
}

/// Asserts all cases and reports every mismatch, because one weight change can affect several.
fn assert_verdicts(project: &Project) {
    let cases = read_cases();
    let site = open_lookup(project.build_site());
    let mut mismatches = Vec::new();
    for (name, case) in &cases {
        let answer = site
            .search_text(
                &case.text,
                Query {
                    limit: Some(3),
                    explain: true,
                },
            )
            .unwrap();
        if !case.matches_answer(&answer) {
            mismatches.push(format!("{name}:\n{}", answer.to_text()));
        }
    }
    assert!(
        mismatches.is_empty(),
        "{} of {} verdicts are wrong:\n\n{}",
        mismatches.len(),
        cases.len(),
        mismatches.join("\n")
    );
}

#[test]
fn each_paste_gets_the_expected_verdict() {
    assert_verdicts(&create_project());
}

#[test]
fn verdicts_do_not_depend_on_word_frequency() {
    const WORDS: [&str; 10] = [
        "open",
        "value",
        "present",
        "frames",
        "concatenate",
        "parameter",
        "named",
        "apply",
        "capabilities",
        "find",
    ];
    let filler = (0..1000).map(|n| {
        let [a, b, c] = [n / 100, n / 10 % 10, n % 10].map(|index| WORDS[index]);
        create_record(
            &format!("f{n}"),
            &format!("quorum {a} lost {b} while {c} drains"),
            json!({}),
        )
    });
    assert_verdicts(create_project().write_records(filler));
}

#[test]
fn explain_option_returns_signal_descriptions() {
    let project = create_project();
    let site = open_lookup(project.build_site());
    let text = "java.sql.SQLException: Unable to open a test connection to the given database";
    let get_evidence = |explain| {
        site.search_text(
            text,
            Query {
                limit: Some(1),
                explain,
            },
        )
        .unwrap()
        .hits
        .remove(0)
        .evidence
    };
    assert_eq!(get_evidence(false), []);
    let negative_signals: Vec<String> = get_evidence(true)
        .into_iter()
        .filter(|signal| !signal.supports)
        .map(|signal| signal.text)
        .collect();
    assert_eq!(
        negative_signals,
        [
            "The placeholders capture prose instead of values.",
            "The record's language is Python, but the error's language is Java.",
            "The record's class is OSError, but the line has SQLException.",
        ]
    );
}
