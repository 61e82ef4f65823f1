//! Assigns each quotation in the manual to the messages that it quotes.

use foldhash::HashMap;
use rayon::prelude::*;

use super::index::{BlockReference, ManualIndex};
use crate::{
    model::{Message, Record},
    words,
};

pub struct MessageQuote<'a> {
    pub block: BlockReference<'a>,
    pub message: &'a Message,
}

/// Returns the quotes of each of `records`. A block that quotes "LLM field {name} exists" does not
/// also quote "field {name} exists", which is a part of that message.
pub fn find_quotes<'a>(
    records: &[&'a Record],
    index: &ManualIndex<'a>,
) -> Vec<Vec<MessageQuote<'a>>> {
    let mut quotes: Vec<_> = records
        .par_iter()
        .map(|&record| find_record_quotes(record, index))
        .collect();
    let mut messages_by_block: HashMap<usize, Vec<String>> = HashMap::default();
    for quote in quotes.iter().flatten() {
        messages_by_block
            .entry(quote.block.id)
            .or_default()
            .push(format_words(quote.message));
    }
    for record_quotes in &mut quotes {
        record_quotes.retain(|quote| {
            let message = format_words(quote.message);
            let mut others = messages_by_block[&quote.block.id].iter();
            !others.any(|other| other.len() > message.len() && other.contains(&message))
        });
    }
    quotes
}

fn find_record_quotes<'a>(record: &'a Record, index: &ManualIndex<'a>) -> Vec<MessageQuote<'a>> {
    let mut quotes = Vec::new();
    for message in record.iter_messages() {
        let blocks = index.find_quoting_blocks(message, &record.repo);
        quotes.extend(
            blocks
                .into_iter()
                .map(|block| MessageQuote { block, message }),
        );
    }
    quotes
}

/// Returns the fixed words of `message` with a space before and after each.
pub fn format_words(message: &Message) -> String {
    format!(" {} ", words::join_words(message.iter_fixed_parts()))
}
