//! The part of `faultbook todo` that reads the source.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::StaleFile;
use crate::{
    commands::{
        AssembledSite,
        repository::{describe_missing_source, find_repository},
    },
    diagnostic::Diagnostic,
    drafts,
};

/// Returns the stale explanation of each record that has one, by the record's index. Also returns a
/// warning if there are digests and no source.
pub fn find_stale_explanations(
    assembled: &AssembledSite,
) -> (BTreeMap<usize, StaleFile>, Option<Diagnostic>) {
    let site = &assembled.site;
    let records = &site.catalog.records;
    let mut pairs = assembled.pair_explanations();
    // The explanation of a removed error describes the versions that have it.
    pairs.retain(|&(index, it)| it.digest.is_some() && records[index].until.is_none());
    if pairs.is_empty() {
        return Default::default();
    }
    let Some(repository) = find_repository(site) else {
        return (
            BTreeMap::new(),
            Some(describe_missing_source(&site.settings)),
        );
    };
    pairs.retain(|&(index, _)| repository.contains_record(&records[index]));
    let groups = pairs.par_chunk_by(|left, right| std::ptr::eq(left.1, right.1));
    let stale_files = groups.filter_map(|group| {
        let explanation = group[0].1;
        let explained = Vec::from_iter(group.iter().map(|&(index, _)| &*records[index].item));
        let changes =
            drafts::describe_changes(explanation.digest.as_ref()?, &explained, &repository);
        let file = explanation.get_origin().file.to_path_buf();
        let stale_file = (!changes.is_empty()).then_some(StaleFile { file, changes })?;
        Some(
            group
                .iter()
                .map(move |&(index, _)| (index, stale_file.clone())),
        )
    });
    (stale_files.flatten_iter().collect(), None)
}
