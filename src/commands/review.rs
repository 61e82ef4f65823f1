//! Applies draft explanations to the records that `faultbook serve` displays.

use std::sync::Arc;

use crate::{
    identity::Resolved,
    load::{self, Explanation},
    model::Record,
    settings::Settings,
};

/// Paths are already assigned, so a draft cannot change a URL.
#[cfg_attr(not(feature = "scan"), expect(unused_variables))]
pub fn apply_drafts(
    records: &mut [Resolved<Arc<Record>>],
    drafts: &[Explanation],
    settings: &Settings,
) {
    if drafts.is_empty() {
        return;
    }
    let pairs = load::pair_explanations(records.iter().map(|record| &*record.item), drafts);
    for &(index, draft) in &pairs {
        let record = Arc::make_mut(&mut records[index].item);
        draft.apply_to_record(record);
        record.draft_file = Some(draft.get_origin().file.display().to_string().into());
    }
    #[cfg(feature = "scan")]
    add_function_excerpts(records, pairs.iter().map(|&(index, _)| index), settings);
}

/// Sets the excerpt of each record at `indexes` to the function that raises it, so that a reviewer
/// sees the code that the draft describes.
#[cfg(feature = "scan")]
fn add_function_excerpts(
    records: &mut [Resolved<Arc<Record>>],
    indexes: impl Iterator<Item = usize>,
    settings: &Settings,
) {
    use crate::drafts::{SourceRepository, read_function_excerpt};

    let all_records = records.iter().map(|record| &*record.item);
    let Some(repository) = SourceRepository::find(settings, all_records) else {
        return;
    };
    for index in indexes {
        let record = Arc::make_mut(&mut records[index].item);
        if let Some(excerpt) = read_function_excerpt(record, &repository) {
            record.source_code = Some(excerpt.text.into());
            record.source_code_start = Some(excerpt.first_line);
            record.source_code_end = None;
        }
    }
}
