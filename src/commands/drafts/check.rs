//! The part of `faultbook check` that reads the source.

use crate::{
    commands::{AssembledSite, repository::find_repository},
    diagnostic::Diagnostic,
    drafts,
    model::Record,
};

/// Reports the cited names that do not exist, and the URLs in the source that have no page. Reports
/// nothing if the source is not available.
pub fn check_against_source(assembled: &AssembledSite) -> Vec<Diagnostic> {
    let site = &assembled.site;
    let Some(repository) = find_repository(site) else {
        return Vec::new();
    };
    let records = &site.catalog.records;
    let mut pairs = assembled.pair_explanations();
    pairs.extend(assembled.pair_drafts());
    let files: Vec<(&Record, Record)> = pairs
        .into_iter()
        .map(|(index, explanation)| (&*records[index].item, explanation.to_record()))
        .collect();
    let self_explaining = records
        .iter()
        .filter(|record| record.explained_in.is_empty() && record.is_explained())
        .map(|record| (&*record.item, &*record.item));
    let explanations: Vec<(&Record, &Record)> = files
        .iter()
        .map(|(record, fields)| (*record, fields))
        .chain(self_explaining)
        .filter(|(record, _)| repository.contains_record(record))
        .collect();

    let mut diagnostics = drafts::check_explanations(&explanations, &repository, &site.settings);
    diagnostics.extend(drafts::check_site_urls(site, &repository));
    diagnostics.sort_by(|left, right| left.get_sort_key().cmp(&right.get_sort_key()));
    diagnostics.dedup();
    diagnostics
}
