//! Links each record to the sections of the manual that quote its message, name its code or
//! document one of its settings.

mod excerpt;
mod index;
mod quotes;
mod setting_sections;
#[cfg(feature = "scan")]
mod single_record;

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

#[cfg(feature = "scan")]
pub use self::single_record::{ManualPageFilter, find_manual_links};
use self::{
    index::{BlockReference, ManualIndex},
    quotes::MessageQuote,
    setting_sections::SettingMatcher,
};
use super::Resolved;
use crate::model::{ManualPage, Record, find_compound_setting_names};

const MAX_LINKS_PER_RECORD: usize = 5;
/// The maximum number of sections that are linked for one message, code or setting.
const MAX_LINKS_PER_SUBJECT: usize = 3;

/// The links of each record that has any, by the record's index.
#[derive(Default, Hash)]
pub struct ManualLinks(BTreeMap<usize, Vec<ManualLink>>);

/// A section of the manual that concerns a record.
#[derive(Hash)]
pub struct ManualLink {
    pub page_title: String,
    /// Empty if the section has no heading, or if the heading is the title of the page.
    pub heading: String,
    pub url: String,
    /// Text on one line. The only markup is the backticks around code.
    pub excerpt: String,
    pub reason: ManualLinkReason,
    /// The code or the setting, or the first fixed text of the message.
    pub subject: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ManualLinkReason {
    QuotesMessage,
    NamesCode,
    DefinesSetting,
    MentionsSetting,
}

/// A block that concerns a record, with the reason and the subject of a [`ManualLink`].
type BlockMatch<'a> = (BlockReference<'a>, ManualLinkReason, &'a str);

impl ManualLink {
    /// Returns the excerpt as plain text, without the introduction of a quoted code block.
    pub fn summarize_excerpt(&self) -> String {
        let parts = self.excerpt.split_once(excerpt::OMITTED_CODE_MARKER);
        parts
            .map_or(&*self.excerpt, |(_, prose)| prose)
            .replace('`', "")
    }
}

impl ManualLinks {
    pub fn new(records: &[Resolved<Arc<Record>>], pages: &[ManualPage]) -> Self {
        if pages.is_empty() {
            return Self::default();
        }
        let linked_records = Vec::from_iter(records.iter().map(|record| &*record.item));
        Self::from_subset(&linked_records, records, pages)
    }

    /// Links only `linked_records`, which are among `records`. Keys are indexes into the former.
    fn from_subset(
        linked_records: &[&Record],
        records: &[Resolved<Arc<Record>>],
        pages: &[ManualPage],
    ) -> Self {
        let index = ManualIndex::new(pages);
        let source_paths = records
            .iter()
            .flat_map(|record| record.iter_locations())
            .map(|(path, _)| path);
        let settings = SettingMatcher::new(&index, pages, source_paths);
        let links = linked_records
            .par_iter()
            .zip(quotes::find_quotes(linked_records, &index))
            .map(|(record, quotes)| {
                select_links(find_matching_blocks(record, quotes, &index, &settings))
            })
            .enumerate()
            .filter(|(_, links)| !links.is_empty());
        Self(links.collect())
    }

    /// Returns the links of the record at `record_index`, most specific first.
    pub fn get_record_links(&self, record_index: usize) -> &[ManualLink] {
        self.0.get(&record_index).map_or(&[], Vec::as_slice)
    }
}

/// Converts the first `matches` to links, skipping repeated sections.
fn select_links(matches: Vec<BlockMatch<'_>>) -> Vec<ManualLink> {
    let mut links: Vec<ManualLink> = Vec::new();
    let mut linked_blocks: Vec<BlockReference<'_>> = Vec::new();
    for (block, reason, subject) in matches {
        // One table can define several settings of the record.
        let is_duplicate = linked_blocks.iter().any(|other| {
            other.is_in_same_section(&block)
                && (reason != ManualLinkReason::DefinesSetting || other.id == block.id)
        });
        let subject_link_count = links.iter().filter(|link| link.subject == subject).count();
        if !is_duplicate
            && subject_link_count < MAX_LINKS_PER_SUBJECT
            && links.len() < MAX_LINKS_PER_RECORD
        {
            linked_blocks.push(block);
            links.push(build_link(block, reason, subject));
        }
    }
    links
}

/// Returns the matches for the `quotes` of `record`, then for its code, then for its settings.
fn find_matching_blocks<'a>(
    record: &'a Record,
    quotes: Vec<MessageQuote<'a>>,
    index: &ManualIndex<'a>,
    settings: &SettingMatcher<'a, '_>,
) -> Vec<BlockMatch<'a>> {
    let mut matches = Vec::new();
    for MessageQuote { block, message } in quotes {
        let fixed_text = message
            .iter_fixed_parts()
            .map(str::trim)
            .find(|text| !text.is_empty());
        matches.push((
            block,
            ManualLinkReason::QuotesMessage,
            fixed_text.unwrap_or_default(),
        ));
    }
    if let Some(code) = record.error_code.as_deref() {
        let blocks = index.find_code_blocks(code, &record.repo).into_iter();
        matches.extend(blocks.map(|block| (block, ManualLinkReason::NamesCode, code)));
    }
    for name in list_setting_names(record) {
        let (blocks, reason) = settings.find_blocks(name, record);
        matches.extend(blocks.into_iter().map(|block| (block, reason, name)));
    }
    matches
}

/// Returns the settings that the scan found for `record`, and those that its message names.
fn list_setting_names(record: &Record) -> Vec<&str> {
    let scanned_names = record
        .iter_contexts()
        .flat_map(|context| &context.settings)
        .map(|setting| &*setting.name);
    let message_names = record
        .error_message
        .iter_fixed_parts()
        .flat_map(find_compound_setting_names);
    let mut names = Vec::new();
    for name in message_names.chain(scanned_names) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

fn build_link(block: BlockReference<'_>, reason: ManualLinkReason, subject: &str) -> ManualLink {
    let BlockReference {
        page,
        section,
        index,
        ..
    } = block;
    let heading = Some(&section.heading).filter(|heading| **heading != page.title);
    ManualLink {
        page_title: page.title.clone(),
        heading: heading.cloned().unwrap_or_default(),
        url: section.url.clone(),
        excerpt: excerpt::build_excerpt(&section.blocks, index, subject),
        reason,
        subject: subject.to_owned(),
    }
}
