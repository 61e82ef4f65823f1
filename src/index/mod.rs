//! Builds the search index. `docs/search.md` describes the format, and `static/scripts/engine/`
//! implements the ranking.

mod dictionary;
mod document;
mod postings;
mod row;
mod writer;

use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::json;

pub use self::writer::IndexFile;
use self::{
    dictionary::{ShardBalance, TermDictionary},
    document::{DocumentSource, IndexDocument},
    postings::build_postings,
    row::DocumentRow,
    writer::IndexWriter,
};
use crate::{catalog::Catalog, settings::Settings};

/// The engine rejects an index with a different format version.
const FORMAT_VERSION: u32 = 3;

// Together, these values limit the index to one file per 30 documents.
const DOCUMENTS_PER_CHUNK: usize = 64;
const DOCUMENTS_PER_MESSAGE_SHARD: usize = 80;
const DOCUMENTS_PER_TEXT_SHARD: usize = 200;

/// Calls `emit_file` for each file as soon as it is complete, so that the entire index is never in
/// memory. The manifest is emitted last.
pub fn build_index(catalog: &Catalog, settings: &Settings, emit_file: impl FnMut(IndexFile)) {
    let expansions = document::expand_patterns(catalog);
    let (documents, weight_counts) =
        sort_by_weight(document::collect_documents(catalog, &expansions));
    let document_count = documents.len();
    let mut writer = IndexWriter {
        use_scripts: settings.offline_search,
        emit_file,
    };

    let text_postings = build_postings(&documents, IndexDocument::add_text_keys);
    let text_entry = writer.write_dictionary(
        "text",
        TermDictionary::new(text_postings, document_count).with_spelling_terms(),
        document_count / DOCUMENTS_PER_TEXT_SHARD,
        ShardBalance::Bytes,
    );
    let message_postings = build_postings(&documents, IndexDocument::add_message_keys);
    let messages_entry = writer.write_dictionary(
        "messages",
        TermDictionary::new(message_postings, document_count),
        document_count / DOCUMENTS_PER_MESSAGE_SHARD,
        ShardBalance::Traffic,
    );
    let chunks: Vec<String> = documents
        .par_chunks(DOCUMENTS_PER_CHUNK)
        .map(|chunk| serialize_chunk(chunk, catalog, settings))
        .collect();
    let chunk_directory = writer.write_shards("documents", &chunks, String::clone);
    drop(chunks);
    let variant_pairs = pair_message_variants(&documents);
    let variant_directory = (!variant_pairs.is_empty())
        .then(|| writer.write_shards("wordings", &[variant_pairs], serialize_json));
    let report_counts = list_report_counts(&documents, catalog);
    let report_directory = (!report_counts.is_empty())
        .then(|| writer.write_shards("reports", &[report_counts], serialize_json));

    // Readers report undocumented errors to this repository.
    let main_repo = settings
        .default_repo
        .as_ref()
        .or(catalog.get_single_repo().map(|repo| &repo.name));
    writer.write_manifest(serialize_json(&json!({
        "format": FORMAT_VERSION,
        "extension": writer.get_extension(),
        "baseUrl": settings.base_url.as_ref().map(url::Url::as_str),
        "mainRepo": main_repo,
        "reportUrl": main_repo.and_then(|repo| settings.tracker.build_report_url(repo, "", "")),
        "weights": weight_counts,
        "wordings": variant_directory,
        "reports": report_directory,
        "documents": { "folder": chunk_directory, "perChunk": DOCUMENTS_PER_CHUNK },
        "messages": messages_entry,
        "text": text_entry,
    })));
}

fn serialize_chunk(chunk: &[IndexDocument<'_>], catalog: &Catalog, settings: &Settings) -> String {
    let rows: Vec<DocumentRow<'_>> = chunk
        .iter()
        .map(|document| DocumentRow::new(document, catalog, settings))
        .collect();
    // All chunks are in memory at once. A copy has no spare capacity, whereas `shrink_to_fit` may
    // keep the original allocation.
    serialize_json(&rows).as_str().into()
}

/// Sorts `documents` by message weight, and returns them with the number of documents that have
/// each weight. The engine derives a document's weight from its number and those counts, so it can
/// score a match without loading the document. Equal messages become adjacent, and share a chunk.
fn sort_by_weight(
    documents: Vec<IndexDocument<'_>>,
) -> (Vec<IndexDocument<'_>>, Vec<(u32, usize)>) {
    let mut weighted: Vec<_> = compute_message_weights(&documents)
        .into_iter()
        .zip(documents)
        .collect();
    weighted.par_sort_by(|(left_weight, left), (right_weight, right)| {
        left_weight
            .cmp(right_weight)
            .then_with(|| left.words.cmp(&right.words))
    });
    let weight_counts = weighted
        .chunk_by(|(a, _), (b, _)| a == b)
        .map(|run| (run[0].0, run.len()))
        .collect();
    (
        weighted.into_iter().map(|(_, document)| document).collect(),
        weight_counts,
    )
}

/// Returns, for each of `documents`, the sum of the weights of the words in its message.
fn compute_message_weights(documents: &[IndexDocument<'_>]) -> Vec<u32> {
    // Each value is first the word's document frequency, and is then replaced with its weight.
    let mut weights: HashMap<&str, u32> = HashMap::default();
    for word in documents.iter().flat_map(IndexDocument::iter_words) {
        *weights.entry(word).or_default() += 1;
    }
    for (word, value) in &mut weights {
        *value = dictionary::compute_weight(word, *value, documents.len());
    }
    documents
        .par_iter()
        .map(|document| document.iter_words().map(|word| weights[word]).sum())
        .collect()
}

/// Pairs the document number of each message variant with that of its record's primary message.
fn pair_message_variants(documents: &[IndexDocument<'_>]) -> Vec<(usize, usize)> {
    let mut variants = Vec::new();
    for (number, document) in documents.iter().enumerate() {
        if let DocumentSource::Record {
            record_index,
            is_variant: true,
            ..
        } = document.source
        {
            variants.push((number, record_index));
        }
    }
    let mut primary_numbers =
        HashMap::from_iter(variants.iter().map(|&(_, record_index)| (record_index, 0)));
    for (number, document) in documents.iter().enumerate() {
        if let DocumentSource::Record {
            record_index,
            is_variant: false,
            ..
        } = document.source
        {
            primary_numbers
                .entry(record_index)
                .and_modify(|primary| *primary = number);
        }
    }
    variants
        .into_iter()
        .map(|(number, record_index)| (number, primary_numbers[&record_index]))
        .collect()
}

/// Pairs the number of each document that has reports with the number of those reports.
fn list_report_counts(documents: &[IndexDocument<'_>], catalog: &Catalog) -> Vec<(usize, usize)> {
    let mut counts = Vec::new();
    for (number, document) in documents.iter().enumerate() {
        if let DocumentSource::Record { record_index, .. } = document.source {
            let count = catalog.reports.get_reports(record_index).len();
            counts.extend((count > 0).then_some((number, count)));
        }
    }
    counts
}

fn serialize_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("search index values can be serialized as JSON")
}
