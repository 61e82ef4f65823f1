//! Generates repositories with branches, tags, merges and scans in a random order, and compares
//! each result with the true history and with a scan that starts from nothing.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::identity::random::{self, SplitMix64};

const STEP_COUNT: usize = 24;
const FILE_COUNT: usize = 3;
const VERBS: [&str; 4] = ["encrypt", "import", "unlock", "publish"];
/// The correct and the misspelled form of each noun.
const NOUNS: [[&str; 2]; 3] = [
    ["connection", "connnection"],
    ["partition", "parttition"],
    ["certificate", "certtificate"],
];
const ERROR_COUNT: usize = VERBS.len() * NOUNS.len();
const BRANCHES: [&str; 3] = ["main", "feature", "maintenance"];

/// The spelling of each error in a commit, by the index of the error.
type SourceState = BTreeMap<usize, usize>;

fn format_message(error: usize, spelling: usize) -> String {
    let noun = NOUNS[error / VERBS.len()][spelling];
    format!("cannot {} the {noun}", VERBS[error % VERBS.len()])
}

fn parse_message(message: &str) -> (usize, usize) {
    let mut pairs = (0..ERROR_COUNT).flat_map(|error| [(error, 0), (error, 1)]);
    pairs
        .find(|&(error, spelling)| format_message(error, spelling) == message)
        .expect(message)
}

struct RepositoryModel {
    project: Project,
    random: SplitMix64,
    /// If true, each branch has its own output file, and merges combine them.
    is_output_tracked: bool,
    states: BTreeMap<String, SourceState>,
    head: String,
    /// The commit of each release, by its minor version.
    releases: BTreeMap<usize, String>,
}

impl RepositoryModel {
    fn new(seed: u64) -> Self {
        let mut model = Self {
            project: create_repository(),
            random: SplitMix64(seed),
            is_output_tracked: seed % 2 == 1,
            states: BTreeMap::new(),
            head: String::new(),
            releases: BTreeMap::new(),
        };
        if model.is_output_tracked {
            model.project.write_file(".gitignore", "/fresh.jsonl\n");
        }
        model.commit_state(
            (0..ERROR_COUNT)
                .step_by(2)
                .map(|error| (error, 0))
                .collect(),
        );
        model.add_tag(model.head.clone());
        for branch in &BRANCHES[1..] {
            run_git(&model.project, &format!("branch {branch}"));
        }
        model
    }

    fn apply_random_step(&mut self) {
        match self.random.generate_index(10) {
            0..=2 => self.commit_edits(),
            3 => self.add_tag(self.head.clone()),
            4 => {
                let index = self.random.generate_index(self.states.len());
                self.add_tag(self.states.keys().nth(index).unwrap().clone());
            }
            5 => {
                let branch = self.random.choose_item(&BRANCHES);
                self.check_out(branch);
            }
            6 => self.merge_branch(),
            7 => self.scan_old_release(),
            _ => self.scan_and_verify(),
        }
    }

    fn write_state(&mut self, state: &SourceState) {
        let mut files = vec!["\n".repeat(self.random.generate_index(3)); FILE_COUNT];
        files[0] += "raise ValueError('a permanent message')\n";
        for (&error, &spelling) in state {
            files[error % FILE_COUNT] +=
                &generate_raise_statements(&[&format_message(error, spelling)]);
        }
        for (index, source) in files.iter().enumerate() {
            self.project
                .write_file(&format!("app/module{index}.py"), source);
        }
    }

    fn commit_state(&mut self, state: SourceState) {
        self.write_state(&state);
        self.commit_files(state);
    }

    fn commit_files(&mut self, state: SourceState) {
        run_git(&self.project, "add --all");
        let number = self.states.len();
        run_git(
            &self.project,
            &format!("commit --quiet --allow-empty --message {number}"),
        );
        self.head = run_git(&self.project, "rev-parse HEAD");
        self.states.insert(self.head.clone(), state);
    }

    fn commit_edits(&mut self) {
        let mut state = self.states[&self.head].clone();
        for _ in 0..3 {
            let error = self.random.generate_index(ERROR_COUNT);
            match (state.remove(&error), self.random.generate_index(2)) {
                (Some(_), 0) => {}
                (Some(spelling), _) => _ = state.insert(error, 1 - spelling),
                (None, spelling) => _ = state.insert(error, spelling),
            }
        }
        self.commit_state(state);
    }

    /// The version is usually the highest, and otherwise that of a backport.
    fn add_tag(&mut self, commit: String) {
        let latest = self.releases.keys().last().copied().unwrap_or(0);
        let minor = match self.random.generate_index(3) {
            0 => self.random.generate_index(latest + 1),
            _ => latest + 5,
        };
        if !self.releases.contains_key(&minor) {
            run_git(&self.project, &format!("tag v1.{minor} {commit}"));
            self.releases.insert(minor, commit);
        }
    }

    fn check_out(&mut self, revision: &str) {
        run_git(
            &self.project,
            &format!("checkout --quiet --force {revision}"),
        );
        self.head = run_git(&self.project, "rev-parse HEAD");
    }

    /// Merges a branch, and leaves any conflict in the output file to the scan.
    fn merge_branch(&mut self) {
        let branch = self.random.choose_item(&BRANCHES);
        let theirs = run_git(&self.project, &format!("rev-parse {branch}"));
        let mut state = self.states[&self.head].clone();
        state.extend(
            self.states[&theirs]
                .iter()
                .filter(|_| self.random.generate_index(2) == 0),
        );
        let arguments = format!("merge --no-commit --no-ff {branch}");
        let output = create_git_command(&self.project, &arguments)
            .output()
            .unwrap();
        assert!(output.status.code() <= Some(1), "{output:?}");
        self.write_state(&state);
        self.project.run_command("scan --tags v*").assert_success();
        self.commit_files(state);
    }

    fn scan_old_release(&mut self) {
        let branch = run_git(&self.project, "branch --show-current");
        let index = self.random.generate_index(self.releases.len());
        self.check_out(&format!("v1.{}", self.releases.keys().nth(index).unwrap()));
        self.project.run_command("scan --tags v*").assert_success();
        read_records(&self.project)
            .iter()
            .for_each(|record| self.verify_releases(record));
        self.check_out(&branch);
    }

    fn scan_and_verify(&mut self) {
        self.project.run_command("scan --tags v*").assert_success();
        let records = read_records(&self.project);
        let mut messages = BTreeSet::new();
        for record in records.iter().filter(|record| is_modelled(record)) {
            self.verify_releases(record);
            self.verify_versions(record);
            self.verify_links(record);
            messages.extend(list_spellings(record));
        }
        let commits = self.releases.values().chain([&self.head]);
        let expected = commits.flat_map(|commit| self.states[commit].clone());
        assert_eq!(messages, expected.collect());

        self.project.write_file("fresh.jsonl", "");
        self.project
            .run_command("scan --tags v* --out fresh.jsonl")
            .assert_success();
        let [actual, fresh] = [SCAN_OUTPUT_PATH, "fresh.jsonl"].map(|path| self.read_history(path));
        assert_eq!(actual, fresh);
        self.project.write_file("fresh.jsonl", "");
        self.project
            .run_command("scan --tags v* --check")
            .assert_success();
        if self.is_output_tracked {
            self.commit_files(self.states[&self.head].clone());
        }
    }

    fn read_history(&self, path: &str) -> BTreeSet<String> {
        let fields = [
            "errorMessage",
            "otherMessages",
            "since",
            "until",
            "unreleased",
            "releaseHistory",
        ];
        let text = self.project.read_file(path);
        let records = text.lines().map(|line| line.parse::<Value>().unwrap());
        records
            .map(|record| json!(fields.map(|field| &record[field])).to_string())
            .collect()
    }

    /// Returns, for each release, whether it has any of `spellings`.
    fn list_presence(&self, spellings: &[(usize, usize)]) -> Vec<bool> {
        let commits = self.releases.values();
        commits
            .map(|commit| {
                spellings
                    .iter()
                    .any(|&spelling| self.has_spelling(commit, spelling))
            })
            .collect()
    }

    fn has_spelling(&self, commit: &str, (error, spelling): (usize, usize)) -> bool {
        self.states[commit].get(&error) == Some(&spelling)
    }

    fn get_version(&self, index: usize) -> String {
        format!("1.{}", self.releases.keys().nth(index).unwrap())
    }

    /// Returns the JSON ranges of the releases that have any of `spellings`.
    fn build_ranges(&self, spellings: &[(usize, usize)]) -> Value {
        let presence: Vec<_> = self
            .list_presence(spellings)
            .into_iter()
            .enumerate()
            .collect();
        let runs = presence.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
        let ranges: Vec<_> = runs
            .map(|run| [run[0].0, run[run.len() - 1].0].map(|index| self.get_version(index)))
            .collect();
        json!(Some(ranges).filter(|ranges| !ranges.is_empty()))
    }

    fn verify_releases(&self, record: &Value) {
        if !is_modelled(record) {
            return;
        }
        let (history, spellings) = (&record["releaseHistory"], list_spellings(record));
        assert!(
            spellings.iter().all(|(error, _)| *error == spellings[0].0),
            "{record}"
        );
        assert_eq!(
            history["releases"],
            self.build_ranges(&spellings),
            "{record}"
        );
        for (message, released) in list_released_messages(record) {
            assert_eq!(
                released["releases"],
                self.build_ranges(&[parse_message(message)]),
                "{record}"
            );
        }
        let error = spellings[0].0;
        let states: Vec<_> = self
            .releases
            .values()
            .map(|commit| self.states[commit].get(&error))
            .collect();
        let is_reworded =
            |pair: &[Option<&usize>]| matches!(pair, [Some(old), Some(new)] if old != new);
        assert!(
            spellings.len() == 2 || !states.windows(2).any(is_reworded),
            "{record}"
        );
    }

    fn verify_versions(&self, record: &Value) {
        let spellings = list_spellings(record);
        let presence = self.list_presence(&spellings);
        let first = presence.iter().position(|&is_present| is_present);
        let last = presence.iter().rposition(|&is_present| is_present);
        let is_current = spellings.iter().any(|&spelling| self.is_current(spelling));
        let since = first
            .filter(|&index| index > 0)
            .map(|index| self.get_version(index));
        let until = last
            .filter(|_| !is_current)
            .map(|index| self.get_version(index));
        assert_eq!(
            [&record["since"], &record["until"]],
            [&json!(since), &json!(until)],
            "{record}"
        );
        assert_eq!(record["unreleased"] == true, first.is_none(), "{record}");
    }

    /// The working tree decides, unless it only lacks a change that the latest release has made.
    fn is_current(&self, spelling: (usize, usize)) -> bool {
        let latest = self.releases.values().last().unwrap();
        let ancestor = match self.releases.values().any(|commit| *commit == self.head) {
            true => self.head.clone(),
            false => run_git(&self.project, &format!("merge-base HEAD {latest}")),
        };
        let is_in_tree = self.has_spelling(&self.head, spelling);
        let is_released = self.list_presence(&[spelling]).contains(&true);
        match is_released && self.has_spelling(&ancestor, spelling) == is_in_tree {
            true => self.has_spelling(latest, spelling),
            false => is_in_tree,
        }
    }

    fn verify_links(&self, record: &Value) {
        let own_link = (
            record["errorMessage"].as_str().unwrap(),
            record,
            "analyzedSha",
        );
        let released =
            list_released_messages(record).map(|(message, item)| (message, item, "commit"));
        for (message, location, commit_field) in released.chain([own_link]) {
            let [commit, path] =
                [commit_field, "filePath"].map(|field| location[field].as_str().unwrap());
            let mut command = create_git_command(&self.project, &format!("show {commit}:{path}"));
            let source = String::from_utf8(command.output().unwrap().stdout).unwrap();
            let line = source
                .lines()
                .nth(location["lineNumber"].as_u64().unwrap() as usize - 1);
            assert!(line.is_some_and(|line| line.contains(message)), "{record}");
        }
    }
}

fn is_modelled(record: &Value) -> bool {
    record["errorMessage"] != "a permanent message"
}

/// Returns the error and the spelling of each message of `record`.
fn list_spellings(record: &Value) -> Vec<(usize, usize)> {
    let other_messages = record["otherMessages"].as_array().into_iter().flatten();
    let messages = [&record["errorMessage"]].into_iter().chain(other_messages);
    messages
        .map(|message| parse_message(message.as_str().unwrap()))
        .collect()
}

fn list_released_messages(record: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let items = record["releaseHistory"]["messages"]
        .as_array()
        .into_iter()
        .flatten();
    items.map(|item| {
        (
            item["message"]
                .as_str()
                .or(record["errorMessage"].as_str())
                .unwrap(),
            item,
        )
    })
}

/// Set `FAULTBOOK_SEEDS=50` to run more seeds.
#[test]
fn history_is_true_and_independent_of_the_order_of_scans() {
    for seed in random::list_seeds(&[101, 102]) {
        println!("seed {seed}");
        let mut model = RepositoryModel::new(seed);
        (0..STEP_COUNT).for_each(|_| model.apply_random_step());
        model.scan_and_verify();
    }
}
