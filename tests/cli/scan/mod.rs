//! Tests of `faultbook scan`, and their shared helpers.

mod analysis;
mod conditions;
mod context;
mod history;
mod hosts;
mod languages;
mod resources;
mod secrets;
mod trees;

use serde_json::Value;

use crate::support::{Project, commit_all_files, create_git_command, run_git};

const SCAN_OUTPUT_PATH: &str = "data/scanned.jsonl";

/// Returns Python source code with one `raise` statement for each of `messages`.
fn generate_raise_statements(messages: &[&str]) -> String {
    messages
        .iter()
        .map(|message| format!("raise ValueError({message:?})\n"))
        .collect()
}

/// Returns the records in the output file of the scan.
fn read_records(project: &Project) -> Vec<Value> {
    project
        .read_file(SCAN_OUTPUT_PATH)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Returns the sorted messages in the output file of the scan.
fn read_messages(project: &Project) -> Vec<String> {
    let mut messages: Vec<_> = read_records(project)
        .iter()
        .map(|record| record["errorMessage"].as_str().unwrap().into())
        .collect();
    messages.sort();
    messages
}

#[track_caller]
fn find_record(project: &Project, message: &str) -> Value {
    read_records(project)
        .into_iter()
        .find(|record| record["errorMessage"] == message)
        .expect(message)
}
