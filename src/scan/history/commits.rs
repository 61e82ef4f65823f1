//! Selects the commit to which the source links of a record lead.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::scan::{
    git::Checkout,
    store::{ScanStore, StoredRecord},
};

/// Gives each of `records` its commit from `previous` if its message and its locations are
/// unchanged, because its source links are then still valid. Otherwise every commit would rewrite
/// every record.
pub fn keep_commits(
    records: &mut [StoredRecord],
    previous: &ScanStore,
    checkout: Option<&Checkout>,
) {
    // Format 1 stored the commit even if a location other than the first was not committed.
    let is_format_1 = previous.state.extractor.is_none();
    let previous_by_id: HashMap<&str, &StoredRecord> = (previous.iter_current_records())
        .map(|record| (&*record.id, record))
        .collect();
    let mut replacements = Vec::new();
    for record in records.iter_mut().filter(|record| record.is_current()) {
        if let Some(stored) = previous_by_id.get(&*record.id)
            && let Some(commit) = stored.analyzed_sha.as_deref()
            && have_equal_sources(stored, record)
        {
            replacements.push((record, commit));
        }
    }
    let commits = replacements.iter().map(|(_, commit)| *commit).collect();
    let unreachable = checkout.map_or_else(BTreeSet::new, |checkout| {
        checkout.find_unreachable(&commits)
    });
    for (record, commit) in replacements {
        if record.analyzed_sha.is_none() || !(is_format_1 || unreachable.contains(commit)) {
            record.analyzed_sha = Some(commit.to_owned());
        }
    }
}

fn have_equal_sources(a: &StoredRecord, b: &StoredRecord) -> bool {
    let [a_sites, b_sites] = [a, b].map(|record| {
        let sites = record.locations.iter();
        sites.map(|site| (&site.file_path, site.line_number))
    });
    (&a.error_message, &a.location, &a.source_code)
        == (&b.error_message, &b.location, &b.source_code)
        && a_sites.eq(b_sites)
}
