//! Records the code that an explanation describes, and detects changes to it.
//!
//! A digest depends on the source alone. The records only suggest the files in which to look for
//! it, so a scan that finds other locations or conditions does not make an explanation stale.

use std::collections::BTreeSet;

use super::{
    repository::{SourceRepository, is_program_file},
    sites::{self, ResolvedSite},
};
use crate::model::{ContextDigest, FunctionDigest, Record};

/// Returns `None` if the source of none of `records` is in `repository`.
pub fn compute_context_digest(
    records: &[&Record],
    repository: &SourceRepository,
) -> Option<ContextDigest> {
    let mut digest = ContextDigest::default();
    for record in records {
        let sites = sites::resolve_sites(record, Some(repository));
        digest.functions.extend(list_function_digests(&sites));
    }
    if digest.functions.is_empty() {
        return None;
    }
    for anchor in records
        .iter()
        .filter_map(|record| sites::select_anchor(record))
    {
        let counts = count_occurrences(anchor, repository).into_iter();
        let total_count = counts.map(|(_, count)| count).sum();
        digest.occurrences.insert(anchor.to_owned(), total_count);
    }
    Some(digest)
}

/// Returns one digest for each function of `sites`, with the conditions of all its sites.
fn list_function_digests(sites: &[ResolvedSite<'_>]) -> Vec<FunctionDigest> {
    let mut functions: Vec<FunctionDigest> = Vec::new();
    for site in sites {
        let Some((index, span)) = &site.code else {
            continue;
        };
        let (digest, conditions) = (index.compute_digest(span), site.format_conditions());
        match functions
            .iter_mut()
            .find(|function| function.digest == digest && function.file == site.file)
        {
            Some(function) => function.conditions.extend(conditions),
            None => functions.push(FunctionDigest {
                name: span.format_name(),
                file: site.file.to_owned(),
                digest,
                conditions,
            }),
        }
    }
    functions
}

/// Returns the name of each program file that contains `text`, and the number of occurrences.
fn count_occurrences<'a>(text: &str, repository: &'a SourceRepository) -> Vec<(&'a str, usize)> {
    let finder = memchr::memmem::Finder::new(text);
    repository.search_files(is_program_file, |name, source| {
        let count = finder.find_iter(source.as_bytes()).count();
        (count > 0).then_some((name, count))
    })
}

/// Returns one sentence for each difference between `digest` and the current source of `records`,
/// which are the current records that one explanation selects.
pub fn describe_changes(
    digest: &ContextDigest,
    records: &[&Record],
    repository: &SourceRepository,
) -> Vec<String> {
    let mut sites = Vec::new();
    for record in records {
        sites.extend(sites::resolve_sites(record, Some(repository)));
    }
    let current_functions = list_function_digests(&sites);
    let mut changes = Vec::new();
    for function in &digest.functions {
        if !is_unchanged(function, digest, records, repository) {
            changes.push(describe_change(function, &current_functions));
        }
    }
    let has_further_sites = current_functions.len() > digest.functions.len();
    if has_further_sites && has_new_occurrence(digest, repository) {
        let added = current_functions.iter().filter(|current| {
            let mut recorded = digest.functions.iter();
            !recorded.any(|old| (&old.name, &old.file) == (&current.name, &current.file))
        });
        changes.extend(added.map(|added| format!("{} also raises it", format_subject(added))));
    }
    changes
}

/// Looks for `function` in its recorded file, then in the files of `records`, and then in every
/// file that contains the message, because the code can have moved since the last scan.
fn is_unchanged(
    function: &FunctionDigest,
    digest: &ContextDigest,
    records: &[&Record],
    repository: &SourceRepository,
) -> bool {
    let has_function = |name: &str| {
        let index = repository.parse_file(name);
        index.is_some_and(|index| index.contains_digest(&function.digest))
    };
    if has_function(&function.file) {
        return true;
    }
    let index = repository.parse_file(&function.file);
    let mut spans = index.iter().flat_map(|index| &index.functions);
    if function.name.is_some() && spans.any(|span| span.format_name() == function.name) {
        // It was edited in place. An unchanged copy in another file is different code.
        return false;
    }
    let locations = records.iter().flat_map(|record| record.iter_locations());
    let located_files = BTreeSet::from_iter(locations.map(|(file, _)| file));
    located_files.into_iter().any(has_function)
        || digest.occurrences.keys().any(|text| {
            let files = count_occurrences(text, repository);
            files.into_iter().any(|(name, _)| has_function(name))
        })
}

fn has_new_occurrence(digest: &ContextDigest, repository: &SourceRepository) -> bool {
    digest.occurrences.iter().any(|(text, &recorded_count)| {
        let counts = count_occurrences(text, repository).into_iter();
        counts.map(|(_, count)| count).sum::<usize>() > recorded_count
    })
}

fn describe_change(recorded: &FunctionDigest, current_functions: &[FunctionDigest]) -> String {
    let current = current_functions
        .iter()
        .filter(|current| current.name == recorded.name)
        .min_by_key(|current| current.file != recorded.file);
    let Some(current) = current else {
        return format!("{} was changed or removed", format_subject(recorded));
    };
    let subject = format_subject(current);
    let differences = [
        ("removed", list_missing_conditions(recorded, current)),
        ("added", list_missing_conditions(current, recorded)),
    ];
    let differences: Vec<String> = differences
        .into_iter()
        .filter(|(_, conditions)| !conditions.is_empty())
        .map(|(verb, conditions)| format!("{verb} {}", conditions.join(", ")))
        .collect();
    match differences.is_empty() {
        true => format!("the logic of {subject} changed"),
        false => format!(
            "the conditions in {subject} changed: {}",
            differences.join("; ")
        ),
    }
}

/// Returns the conditions of `function` that `other` does not have, in backticks.
fn list_missing_conditions(function: &FunctionDigest, other: &FunctionDigest) -> Vec<String> {
    let conditions = BTreeSet::from_iter(&function.conditions).into_iter();
    conditions
        .filter(|condition| !other.conditions.contains(condition))
        .map(|condition| format!("`{condition}`"))
        .collect()
}

fn format_subject(function: &FunctionDigest) -> String {
    match &function.name {
        Some(name) => format!("`{name}` ({})", function.file),
        None => format!("a statement in {}", function.file),
    }
}
