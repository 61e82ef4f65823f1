//! Corrects the templates that another extractor has stored for releases that are not read again.

use foldhash::HashSet;

use super::{entry::HistoryEntry, table::HistoryTable};
use crate::scan::{
    matching::MatchCandidate, records::compute_message_key, refinement, store::StoredRecord,
};

impl HistoryTable {
    /// Replaces the message of each current entry of which `records`, the working tree, has a more
    /// complete template. The source has not changed, so this is neither a rewording nor a removal.
    /// The messages of `orphans` are not new, so they correct no entry.
    pub fn correct_messages(&mut self, records: &[StoredRecord], orphans: &[HistoryEntry]) {
        let mut extracted: Vec<_> = (records.iter())
            .map(|record| MatchCandidate::new(record, &record.error_message))
            .collect();
        let extracted_keys: HashSet<String> =
            extracted.iter().map(|item| item.key.to_string()).collect();
        let stored_keys: HashSet<String> = (self.entries.iter().chain(orphans))
            .flat_map(|entry| entry.record.iter_messages())
            .map(|message| compute_message_key(message))
            .collect();
        extracted.retain(|candidate| !stored_keys.contains(&*candidate.key));

        let (indexes, missing): (Vec<usize>, Vec<_>) = (self.entries.iter().enumerate())
            .filter(|(_, entry)| entry.record.is_current())
            .map(|(index, HistoryEntry { record, .. })| {
                (index, MatchCandidate::new(record, &record.error_message))
            })
            .filter(|(_, candidate)| !extracted_keys.contains(&*candidate.key))
            .unzip();
        for (missing, refined) in refinement::find_refinements(&missing, &extracted) {
            self.entries[indexes[missing]].correct_message(extracted[refined].message);
        }
    }
}

impl HistoryEntry {
    fn correct_message(&mut self, message: &str) {
        let former_key = compute_message_key(&self.record.error_message);
        if let Some(variant) = self
            .variants
            .iter_mut()
            .find(|variant| variant.key == former_key)
        {
            (variant.message, variant.key) = (message.to_owned(), compute_message_key(message));
        }
        self.record.correct_message(message);
    }
}
