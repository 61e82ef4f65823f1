//! Indexes the blocks of the manual by the messages that they quote and the names that they use.

use foldhash::{HashMap, HashSet};

use crate::{
    catalog::{identifiers::visit_names, quote_index::QuoteIndex},
    model::{
        ManualBlock, ManualBlockKind, ManualPage, ManualSection, Message,
        find_compound_setting_names, normalize_name,
    },
    words,
};

// A manual is long, so it contains short phrases by coincidence. These are the minimum numbers of
// words, other than stop words, in a message that matches a quotation or unmarked prose.
const MIN_QUOTED_KEYWORDS: usize = 2;
const MIN_UNQUOTED_KEYWORDS: usize = 5;
/// A message of up to this many words, such as "Configuration file {name}", can equal an unrelated
/// heading or table cell.
const MAX_TITLE_LIKE_WORDS: usize = 3;
/// A text quotes a message only if it contains each of this many leading words. The rest of a long
/// message is often omitted.
pub const REQUIRED_WORD_COUNT: usize = 12;

#[derive(Clone, Copy)]
pub struct BlockReference<'a> {
    pub page: &'a ManualPage,
    pub section: &'a ManualSection,
    /// The index of the block in `section`.
    pub index: usize,
    /// The index of the block among all blocks.
    pub id: usize,
}

pub struct ManualIndex<'a> {
    /// All blocks, in document order. The other fields contain indexes into this list.
    blocks: Vec<BlockReference<'a>>,
    /// Indexes the text of each block.
    text_index: QuoteIndex,
    /// Indexes the quotations in `quotation_blocks`.
    quotation_index: QuoteIndex,
    quotation_blocks: Vec<usize>,
    definitions: HashMap<&'a str, Vec<usize>>,
    mentions: HashMap<&'a str, Vec<usize>>,
}

impl<'a> BlockReference<'a> {
    pub fn get_block(&self) -> &'a ManualBlock {
        &self.section.blocks[self.index]
    }

    pub fn is_in_same_section(&self, other: &Self) -> bool {
        std::ptr::eq(self.section, other.section)
    }
}

impl<'a> ManualIndex<'a> {
    pub fn new(pages: &'a [ManualPage]) -> Self {
        let mut blocks = Vec::new();
        for page in pages {
            for section in &page.sections {
                for index in 0..section.blocks.len() {
                    blocks.push(BlockReference {
                        page,
                        section,
                        index,
                        id: blocks.len(),
                    });
                }
            }
        }
        let (mut definitions, mut mentions) = <(HashMap<_, Vec<_>>, HashMap<_, Vec<_>>)>::default();
        let (mut quotations, mut quotation_blocks) = (Vec::new(), Vec::new());
        for (block_index, block) in blocks.iter().map(BlockReference::get_block).enumerate() {
            for term in &block.terms {
                definitions
                    .entry(term.as_str())
                    .or_default()
                    .push(block_index);
            }
            for name in list_mentioned_names(block) {
                mentions.entry(name).or_default().push(block_index);
            }
            // The index matches a short message only against a complete code span.
            quotations.extend(
                block
                    .quotations
                    .iter()
                    .map(|text| format!("`{}`", text.replace('`', ""))),
            );
            quotation_blocks.resize(quotations.len(), block_index);
        }
        let (text_index, quotation_index) = rayon::join(
            || QuoteIndex::new(blocks.iter().map(|block| block.get_block().text.as_str())),
            || QuoteIndex::new(quotations.iter().map(String::as_str)),
        );
        Self {
            blocks,
            text_index,
            quotation_index,
            quotation_blocks,
            definitions,
            mentions,
        }
    }

    /// Returns the blocks that quote `message`, with the headings first.
    pub fn find_quoting_blocks(&self, message: &Message, repo: &str) -> Vec<BlockReference<'a>> {
        let message_words = words::join_words(message.iter_fixed_parts());
        let keyword_count = message_words
            .split(' ')
            .filter(|word| !words::is_stop_word(word))
            .count();
        let mut indexes = Vec::new();
        // "{name} must be positive" would match the end of many sentences.
        let has_leading_placeholder = message.iter_fixed_parts().next() == Some("");
        if keyword_count >= MIN_QUOTED_KEYWORDS + usize::from(has_leading_placeholder) {
            let quotations = self.quotation_index.find_quoting_texts(message).into_iter();
            indexes.extend(quotations.map(|quotation| self.quotation_blocks[quotation]));
        }
        if keyword_count >= MIN_UNQUOTED_KEYWORDS {
            indexes.extend(self.text_index.find_quoting_texts(message));
        }
        indexes.sort_unstable();
        indexes.dedup();
        let mut blocks = self.resolve_blocks(Some(&indexes), repo);
        blocks.retain(|block| contains_leading_words(&block.get_block().text, &message_words));
        if message_words.split(' ').count() <= MAX_TITLE_LIKE_WORDS {
            blocks.retain(|block| !is_label(block.get_block()) || is_about_errors(block));
        }
        blocks.sort_by_key(|block| block.get_block().kind != ManualBlockKind::Heading);
        blocks
    }

    /// Returns the blocks that define the error `code`, then those that mention it. A code that is
    /// a plain word or a number must be marked as a code, as in "error 1001".
    pub fn find_code_blocks(&self, code: &str, repo: &str) -> Vec<BlockReference<'a>> {
        let is_unambiguous =
            code.contains(char::is_alphabetic) && !code.chars().all(char::is_alphabetic);
        let mut definitions = self.find_definitions(code, repo);
        let mut mentions = self.find_mentions(code, repo);
        if !is_unambiguous {
            definitions.retain(is_about_errors);
            mentions.retain(|block| is_introduced_as_code(&block.get_block().text, code));
        }
        // In other sections, a code block has a sample of unrelated output.
        mentions.retain(|block| {
            block.get_block().kind != ManualBlockKind::Code || is_about_errors(block)
        });
        definitions.extend(mentions);
        definitions
    }

    pub fn find_definitions(&self, name: &str, repo: &str) -> Vec<BlockReference<'a>> {
        self.resolve_blocks(self.definitions.get(name), repo)
    }

    pub fn find_mentions(&self, name: &str, repo: &str) -> Vec<BlockReference<'a>> {
        self.resolve_blocks(self.mentions.get(name), repo)
    }

    /// Returns the blocks at `indexes` whose pages apply to `repo`.
    fn resolve_blocks(&self, indexes: Option<&Vec<usize>>, repo: &str) -> Vec<BlockReference<'a>> {
        let blocks = indexes
            .into_iter()
            .flatten()
            .map(|&index| self.blocks[index]);
        blocks
            .filter(|block| {
                block
                    .page
                    .repo
                    .as_ref()
                    .is_none_or(|name| normalize_name(name) == normalize_name(repo))
            })
            .collect()
    }
}

fn list_mentioned_names(block: &ManualBlock) -> HashSet<&str> {
    let mut names: HashSet<&str> = find_compound_setting_names(&block.text).collect();
    visit_names(&block.text, |name, _| _ = names.insert(name));
    names
}

fn contains_leading_words(text: &str, message_words: &str) -> bool {
    let text_words = words::join_words([text]);
    let text_words: HashSet<&str> = text_words.split(' ').collect();
    message_words
        .split(' ')
        .take(REQUIRED_WORD_COUNT)
        .all(|word| text_words.contains(word))
}

fn is_label(block: &ManualBlock) -> bool {
    matches!(
        block.kind,
        ManualBlockKind::Heading | ManualBlockKind::TableRow
    )
}

/// Returns true if the page or the section of `block` is about errors, so that a short phrase or a
/// number in a heading or a table denotes an error.
fn is_about_errors(block: &BlockReference<'_>) -> bool {
    const TOPICS: [&str; 9] = [
        "error",
        "code",
        "status",
        "troubleshoot",
        "faq",
        "problem",
        "错误",
        "故障",
        "问题",
    ];
    let titles = [&*block.page.name, &block.page.title, &block.section.heading]
        .join(" ")
        .to_lowercase();
    TOPICS.iter().any(|topic| titles.contains(topic))
}

/// Returns true if `code` follows a word such as "error" in `text`.
fn is_introduced_as_code(text: &str, code: &str) -> bool {
    let mut is_introduced = false;
    visit_names(&text.replace('`', ""), |name, is_marked| {
        is_introduced |= is_marked && name == code
    });
    is_introduced
}
