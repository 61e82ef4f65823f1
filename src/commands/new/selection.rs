//! Finds the records that the argument of `faultbook new` matches exactly.

use std::rc::Rc;

use crate::{
    diagnostic::{Problem, Result},
    lookup::{Query, SearchEngine},
    matching::NormalizedMessage,
    model::{Message, Record, RecordNameIndex},
    site::OutputIndex,
};

/// The maximum number of ids in the diagnostic for an ambiguous message.
const MAX_REPORTED_IDS: usize = 5;
/// The value of `Hit::match` if the text contains every fixed part of the message, in order.
const PATTERN_MATCH: &str = "pattern";

/// Returns the records whose id, code or slug is `query`. Otherwise returns the record whose
/// message equals `query` after normalisation, or is a template that matches `query`.
pub fn find_records<'a>(query: &str, site: &'a Rc<OutputIndex>) -> Result<Vec<&'a Record>> {
    let records: Vec<&Record> = site
        .site
        .catalog
        .records
        .iter()
        .map(|page| &*page.item)
        .collect();
    let indexes = find_indexes_by_name(query, &records)?;
    let mut matches = Vec::from_iter(indexes.into_iter().map(|index| records[index]));
    if matches.is_empty() {
        matches = find_by_message(query, &records);
        if matches.is_empty() && !records.is_empty() {
            let ids = search_template_instance(query, site)?;
            matches.extend(records.iter().filter(|record| ids.contains(&record.id)));
        }
        require_unique_match(query, &matches)?;
    }
    Ok(matches)
}

/// Returns the indexes of the `records` whose id, code or slug is `name`.
pub fn find_indexes_by_name(name: &str, records: &[&Record]) -> Result<Vec<usize>> {
    let names = RecordNameIndex::new(records.iter().copied(), [name]);
    let indexes = names.find_records(name, None);
    if let Some((first, second)) = names.find_distinct_repos(&indexes) {
        let ids = format!("in {first} and in {second}");
        return Err(Problem::AmbiguousRecord {
            name: name.to_owned(),
            ids,
        }
        .into());
    }
    Ok(indexes)
}

/// Prefers records with exactly `text` to those that are equal to it only after normalisation.
fn find_by_message<'a>(text: &str, records: &[&'a Record]) -> Vec<&'a Record> {
    let digest = NormalizedMessage::from_message(&Message::new(text.to_owned())).to_digest();
    let mut matches = records.to_vec();
    matches.retain(|record| {
        let mut messages = record.iter_messages().map(NormalizedMessage::from_message);
        messages.any(|message| message.to_digest() == digest)
    });
    if matches.iter().any(|record| has_message(record, text)) {
        matches.retain(|record| has_message(record, text));
    }
    matches
}

fn has_message(record: &Record, text: &str) -> bool {
    record.iter_messages().any(|message| message.text() == text)
}

pub fn require_unique_match(query: &str, matches: &[&Record]) -> Result<()> {
    if matches.len() <= 1 {
        return Ok(());
    }
    let ids: Vec<&str> = matches
        .iter()
        .take(MAX_REPORTED_IDS)
        .map(|record| &*record.id)
        .collect();
    Err(Problem::AmbiguousRecord {
        name: query.to_owned(),
        ids: ids.join(", "),
    }
    .into())
}

/// Searches `site` as the search box does, and returns the ids of the errors whose complete message
/// is in `text`. Similar messages are ignored.
fn search_template_instance(text: &str, site: &Rc<OutputIndex>) -> Result<Vec<String>> {
    let site = Rc::clone(site);
    let query = Query {
        limit: Some(MAX_REPORTED_IDS),
        ..Query::default()
    };
    let result =
        SearchEngine::new(move |paths| paths.iter().map(|path| read_file(&site, path)).collect())
            .and_then(|engine| engine.search_text(text, query))
            .map_err(|reason| Problem::InvalidSite {
                path: "the inputs".to_owned(),
                reason,
            })?;
    let hits = result.hits.into_iter();
    Ok(hits
        .filter(|hit| hit.found && hit.kind == "error" && hit.r#match == PATTERN_MATCH)
        .map(|hit| hit.id)
        .collect())
}

fn read_file(site: &OutputIndex, path: &str) -> std::result::Result<String, String> {
    let bytes = site.render_path(path).and_then(Result::ok);
    bytes
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .ok_or_else(|| format!("cannot read {path}"))
}
