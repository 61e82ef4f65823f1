//! Implements `explains`, which applies the fields of one document to records from other files.

use std::sync::Arc;

use serde::Deserialize;

use super::{fields::FieldReader, record::apply_fields};
use crate::{
    diagnostic::{Diagnostic, Location, Problem},
    load::{
        document::{BODY_FIELD, SourceSpan},
        node::{Field, copy_field},
    },
    model::{ContextDigest, Markdown, Record, RecordNameIndex},
};

#[derive(Clone)]
pub struct Explanation {
    /// The ids, codes or slugs in `explains`, each with its location.
    targets: Vec<(String, Location)>,
    /// Restricts codes and slugs, which are not unique across repositories, to one repository.
    repo: Option<String>,
    fields: Vec<Field<'static>>,
    pub markdown: Option<Box<Markdown>>,
    #[cfg_attr(not(feature = "scan"), expect(dead_code))]
    pub digest: Option<ContextDigest>,
    /// The index of the input that contains the explanation.
    input_index: usize,
}

impl Explanation {
    /// Validates every field through `reader`, so that applying the explanation cannot fail.
    pub(in crate::load) fn new(
        fields: &[Field<'_>],
        reader: &mut FieldReader<'_, '_>,
        input_index: usize,
    ) -> Self {
        let targets = reader.read_located_names("explains");
        reader.require_field("explains", !targets.is_empty());
        let repo = reader.read_repo("repo");
        if reader.take_value("id").is_some() {
            reader.report_problem("id", Problem::IdInExplanation);
        }
        let expected = "the value that `faultbook confirm` writes";
        let digest = reader.convert_value("contextDigest", expected, |node| {
            ContextDigest::deserialize(node.to_json()).ok()
        });
        apply_fields(&mut Record::default(), reader);
        let fields = fields
            .iter()
            .filter(|(name, node)| !node.is_blank() && !is_own_key(name))
            .map(|field| copy_field(field, ""))
            .collect();
        Self {
            targets,
            repo,
            fields,
            markdown: None,
            digest,
            input_index,
        }
    }

    /// Returns the location of the first value of `explains`.
    pub fn get_origin(&self) -> &Location {
        &self.targets[0].1
    }

    /// Iterates over the names in `explains`.
    #[cfg(feature = "scan")]
    pub fn iter_target_names(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|(name, _)| name.as_str())
    }

    /// Returns a record that has only the fields of this explanation.
    #[cfg(feature = "scan")]
    pub fn to_record(&self) -> Record {
        let mut record = Record {
            origin: self.get_origin().clone(),
            ..Record::default()
        };
        self.apply_to_record(&mut record);
        record
    }

    pub fn apply_to_record(&self, record: &mut Record) {
        let empty_span = SourceSpan {
            text: "",
            start: Location::default(),
        };
        apply_fields(
            record,
            &mut FieldReader::new(&self.fields, &empty_span, true),
        );
        if self.markdown.is_some() {
            record.markdown.clone_from(&self.markdown);
        }
    }

    /// Returns the name of a field that `self` and `other` set to different values. `aliases` and
    /// `otherMessages` are merged, so they never conflict.
    fn find_conflicting_field<'e>(&'e self, other: &Self) -> Option<&'e str> {
        for (name, node) in &self.fields {
            let mut other_values = other.fields.iter().filter(|(key, _)| key == name);
            if !matches!(&**name, "aliases" | "otherMessages")
                && other_values.any(|(_, value)| value.to_json() != node.to_json())
            {
                return Some(name);
            }
        }
        (self.markdown.as_ref()?.text != other.markdown.as_ref()?.text).then_some(BODY_FIELD)
    }
}

/// Returns true if the field `name` describes the explanation itself, and so is not applied to
/// records.
fn is_own_key(name: &str) -> bool {
    ["explains", "repo", "id", "contextDigest"]
        .iter()
        .any(|key| name.eq_ignore_ascii_case(key))
}

/// An explanation paired with one of the records that it selects.
struct ExplanationMatch<'a> {
    record_index: usize,
    /// A later input has higher priority. Within one input, a match by id outranks one by code.
    priority: (usize, bool),
    origin: &'a Location,
    explanation: &'a Explanation,
}

/// Applies `explanations` to `records`. An explanation that selects one of `drafts` is valid and
/// has no effect.
pub fn apply_explanations(
    records: &mut [Arc<Record>],
    drafts: &[Arc<Record>],
    explanations: &[Explanation],
    diagnostics: &mut Vec<Diagnostic>,
) {
    if explanations.is_empty() {
        return;
    }
    let published = Vec::from_iter(records.iter().map(|record| &**record));
    let mut matches = match_explanations(&published, drafts, explanations, diagnostics);
    matches.sort_by_key(|matched| (matched.record_index, matched.priority, matched.origin));
    for (earlier, later) in matches.iter().zip(matches.iter().skip(1)) {
        if (earlier.record_index, earlier.priority) == (later.record_index, later.priority)
            && let Some(field) = later
                .explanation
                .find_conflicting_field(earlier.explanation)
        {
            let other = earlier.origin.to_string();
            let problem = Problem::ConflictingExplanations {
                field: field.to_owned(),
                other,
            };
            diagnostics.push(problem.report_at(later.origin, ""));
        }
    }
    for matched in matches {
        let record = Arc::make_mut(&mut records[matched.record_index]);
        matched.explanation.apply_to_record(record);
        record.explained_in.0.push(matched.origin.file.clone());
    }
}

/// Pairs each of `explanations` with the index of each of `records` that it selects.
pub fn pair_explanations<'a, 'r>(
    records: impl Iterator<Item = &'r Record>,
    explanations: &'a [Explanation],
) -> Vec<(usize, &'a Explanation)> {
    if explanations.is_empty() {
        return Vec::new();
    }
    let matches = match_explanations(&Vec::from_iter(records), &[], explanations, &mut Vec::new());
    let pairs = matches.into_iter();
    pairs
        .map(|matched| (matched.record_index, matched.explanation))
        .collect()
}

fn match_explanations<'a>(
    records: &[&Record],
    drafts: &[Arc<Record>],
    explanations: &'a [Explanation],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ExplanationMatch<'a>> {
    let targets = explanations
        .iter()
        .flat_map(|explanation| &explanation.targets);
    let name_index = RecordNameIndex::new(
        records
            .iter()
            .copied()
            .chain(drafts.iter().map(|record| &**record)),
        targets.map(|(name, _)| name.as_str()),
    );
    let mut matches = Vec::new();
    for explanation in explanations {
        for (name, origin) in &explanation.targets {
            let indices = name_index.find_records(name, explanation.repo.as_deref());
            if indices.is_empty() {
                diagnostics.push(
                    Problem::UnresolvedExplains { name: name.clone() }.report_at(origin, name),
                );
            } else if let Some((first, second)) = name_index.find_distinct_repos(&indices) {
                let problem = Problem::AmbiguousCode {
                    name: name.clone(),
                    first,
                    second,
                };
                diagnostics.push(problem.report_at(origin, name));
            } else {
                for record_index in indices.into_iter().filter(|&index| index < records.len()) {
                    let code = records[record_index].error_code.as_ref();
                    let is_id = code.is_none_or(|code| !code.eq_ignore_ascii_case(name));
                    let priority = (explanation.input_index, is_id);
                    matches.push(ExplanationMatch {
                        record_index,
                        priority,
                        origin,
                        explanation,
                    });
                }
            }
        }
    }
    matches
}
