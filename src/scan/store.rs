//! Reads and writes the output file of a scan: JSON Lines of records, which a build reads like any
//! other input. Every later release must be able to read this format.

use std::{collections::BTreeMap, path::Path};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{
    diagnostic::{Diagnostic, Problem, Result},
    model::{LocationContext, ReleaseHistory, SiteOutcome, Version},
    secrets,
};

const FORMAT_VERSION: u64 = 2;
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// The contents of the output file.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct ScanStore {
    pub state: ScanState,
    /// After a merge, several records can have the same id.
    pub records: Vec<StoredRecord>,
    /// True if the file has git's conflict markers.
    pub has_conflict_markers: bool,
}

/// The data that belongs to no single record. Every line must be a record, so the file has no
/// header, and this is a part of the field `scan` in its first line.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ScanState {
    /// A digest of the faultbook version and of the settings that determine the messages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extractor: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<ScannedRelease>,
    /// A digest of each message that the latest release added or removed in a commit that the
    /// working tree does not contain.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmerged: Vec<String>,
    /// The most recent `--version`. Only format 1 has this field.
    #[serde(skip_serializing)]
    pub version: Option<String>,
}

/// A release that a scan has read.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ScannedRelease {
    pub version: String,
    /// `None` for a release that was scanned with `--version`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// A digest of the release's messages, and of the settings with which they were extracted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The files and directories that could not be read. Stored only for the latest release.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unseen_paths: Vec<String>,
}

/// A record in the output file. The fields have the same meaning as in `model::Record`.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredRecord {
    pub id: String,
    pub error_message: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_messages: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub translated_messages: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unreleased: bool,
    /// The id of a record that may have replaced this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub possible_successor: Option<String>,
    pub repo: String,
    /// The base URL of the server that hosts `repo`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo_host: Option<String>,
    pub slug: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(flatten)]
    pub location: StoredLocation,
    pub locations: Vec<StoredSite>,
    /// The ids of the records that this error wraps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class_comment: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analyzed_sha: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_code_start: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release_history: Option<ReleaseHistory>,
    /// Stored in the field `scan`.
    #[serde(skip)]
    pub state: RecordState,
    /// The fields that a scan does not set, such as those that a user added.
    #[serde(flatten)]
    pub extra_fields: Map<String, Value>,
}

/// The data of a record that only the next scan reads.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RecordState {
    /// True if the working tree may contain the message, although this version of faultbook with
    /// these settings does not extract it.
    #[serde(rename = "unrecognized", skip_serializing_if = "std::ops::Not::not")]
    pub is_unrecognized: bool,
    /// The id of a record whose releases have this message as a variant. The two are separate only
    /// because the working tree has both messages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub split_from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub migrated: Option<MigratedHistory>,
}

/// The history that a record had in format 1, which does not say which releases were scanned.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct MigratedHistory {
    /// The former messages, and then the current one.
    pub messages: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
}

/// A source location that reports an error.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredLocation {
    pub file_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_number: Option<u32>,
}

/// A location, and what the source states about it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredSite {
    pub file_path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_number: Option<u32>,
    #[serde(flatten)]
    pub context: LocationContext,
}

impl StoredRecord {
    /// Replaces the message, which an earlier extractor derived from the same source as `message`.
    pub fn correct_message(&mut self, message: &str) {
        let former = std::mem::replace(&mut self.error_message, message.to_owned());
        let migrated = self
            .state
            .migrated
            .iter_mut()
            .flat_map(|history| &mut history.messages);
        for stored in migrated.filter(|stored| **stored == former) {
            message.clone_into(stored);
        }
    }

    /// Returns `true` unless the message was removed from the source.
    pub fn is_current(&self) -> bool {
        self.until.is_none()
    }

    /// Iterates over `other_messages` and then `error_message`.
    pub fn iter_messages(&self) -> impl Iterator<Item = &String> {
        self.other_messages.iter().chain([&self.error_message])
    }

    /// Iterates over every message that the record stores, including those of its history.
    pub fn iter_messages_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let released = (self.release_history.iter_mut())
            .flat_map(|history| &mut history.messages)
            .filter_map(|released| released.message.as_mut());
        let migrated = (self.state.migrated.iter_mut()).flat_map(|history| &mut history.messages);
        std::iter::once(&mut self.error_message)
            .chain(&mut self.other_messages)
            .chain(released)
            .chain(migrated)
    }

    /// Iterates over the file of each location. A file can occur several times.
    pub fn iter_file_paths(&self) -> impl Iterator<Item = &str> {
        let other_paths = self.locations.iter().map(|site| &*site.file_path);
        std::iter::once(&*self.location.file_path).chain(other_paths)
    }

    /// Removes the fields that only `--context` sets.
    pub fn remove_context(&mut self) {
        (self.causes, self.class_comment) = (Vec::new(), None);
        for site in &mut self.locations {
            site.context = LocationContext {
                outcome: site
                    .context
                    .outcome
                    .filter(|outcome| *outcome == SiteOutcome::Defined),
                ..LocationContext::default()
            };
        }
        self.locations.dedup();
    }
}

/// The field `scan`, which identifies a line as scan output.
#[derive(Serialize, Deserialize)]
struct ScanMetadata {
    format: u64,
    #[serde(flatten)]
    record_state: RecordState,
    #[serde(flatten)]
    scan_state: ScanState,
}

#[derive(Serialize)]
struct StoreLine<'a> {
    #[serde(flatten)]
    record: &'a StoredRecord,
    scan: ScanMetadata,
}

impl ScanStore {
    /// Parses `text`, the contents of the file at `path`, which can contain both sides of a merge.
    /// Fails if rewriting it would lose data.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let lines: Vec<&str> = text.lines().collect();
        let parsed_lines: Vec<_> = lines
            .par_iter()
            .enumerate()
            .filter(|(_, line)| !line.trim().is_empty() && !is_conflict_marker(line))
            .map(|(index, line)| (index, parse_line(line)))
            .collect();
        let mut store = Self {
            has_conflict_markers: lines.iter().any(|line| is_conflict_marker(line)),
            ..Self::default()
        };
        for (index, parsed_line) in parsed_lines {
            let (record, state) = match parsed_line {
                Ok(parts) => parts,
                Err(problem) => return Err(report_line(problem, path, index, lines[index]).into()),
            };
            store.state.merge_state(state);
            store.records.push(record);
        }
        Ok(store)
    }

    pub fn to_text(&self) -> String {
        let lines = self.records.par_iter().enumerate().map(|(index, record)| {
            let scan = ScanMetadata {
                format: FORMAT_VERSION,
                record_state: record.state.clone(),
                scan_state: match index {
                    0 => self.state.clone(),
                    _ => ScanState::default(),
                },
            };
            let line = serde_json::to_string(&StoreLine { record, scan });
            line.expect("a record has only string keys, so it serializes to JSON") + "\n"
        });
        lines.collect()
    }

    /// Returns the records whose message is still in the source.
    pub fn iter_current_records(&self) -> impl Iterator<Item = &StoredRecord> {
        self.records.iter().filter(|record| record.is_current())
    }

    /// Returns `true` if the file has records whose [`ScanState::extractor`] is not `extractor`.
    pub fn has_other_extractor(&self, extractor: &str) -> bool {
        !self.records.is_empty() && self.state.extractor.as_deref() != Some(extractor)
    }

    /// Returns `true` if the file contains both sides of a merge.
    pub fn needs_repair(&self) -> bool {
        let mut ids = foldhash::HashSet::default();
        self.has_conflict_markers || !self.records.iter().all(|record| ids.insert(&record.id))
    }

    pub fn get_repo_host(&self) -> Option<&str> {
        self.records
            .iter()
            .find_map(|record| record.repo_host.as_deref())
    }
}

impl ScanState {
    /// Adds the state from another line. Each side of a merge has one.
    fn merge_state(&mut self, other: Self) {
        self.extractor = self.extractor.take().or(other.extractor);
        self.version = (self.version.take().into_iter().chain(other.version))
            .max_by_key(|version| Version::new(version));
        self.releases.extend(other.releases);
        self.unmerged.extend(other.unmerged);
    }
}

fn is_conflict_marker(line: &str) -> bool {
    CONFLICT_MARKERS
        .iter()
        .any(|marker| line.starts_with(marker))
}

fn parse_line(line: &str) -> std::result::Result<(StoredRecord, ScanState), Problem> {
    let mut fields: Map<String, Value> =
        serde_json::from_str(line).map_err(|_| reject_line("this line is not a JSON object"))?;
    let metadata = fields
        .remove("scan")
        .ok_or_else(|| reject_line("this record has no `scan` field"))?;
    if let Some(format) = metadata["format"]
        .as_u64()
        .filter(|&format| format > FORMAT_VERSION)
    {
        return Err(Problem::NewerScanOutput { format });
    }
    let metadata = ScanMetadata::deserialize(metadata).map_err(reject_line)?;
    let mut record = StoredRecord::deserialize(Value::Object(fields)).map_err(reject_line)?;
    record.state = metadata.record_state;
    if metadata.format == 1 {
        record.state.migrated = Some(MigratedHistory {
            messages: record.iter_messages().cloned().collect(),
            since: record.since.clone(),
            until: record.until.clone(),
        });
    }
    Ok((record, metadata.scan_state))
}

fn reject_line(reason: impl ToString) -> Problem {
    Problem::NotScanOutput {
        reason: reason.to_string(),
    }
}

fn report_line(problem: Problem, path: &Path, index: usize, line: &str) -> Diagnostic {
    problem.report_on_line(path, index, &secrets::redact_text(line))
}
