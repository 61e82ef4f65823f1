//! Verifies that the names that an explanation cites exist in the source or the manual.

mod citations;
mod occurrences;

use std::{collections::BTreeSet, path::Path};

use rayon::prelude::*;

use self::{
    citations::{Citation, extract_citations},
    occurrences::NameSources,
};
use super::repository::{SourceRepository, compute_line_number, read_text_file};
use crate::{
    diagnostic::{Diagnostic, Level, Location, Problem},
    model::Record,
    settings::Settings,
};

/// Returns an error for each citation of `draft` that does not exist. `draft` was parsed from
/// `text` and explains `record`. It can link only to `known_urls` and to URLs in the sources.
pub fn verify_draft(
    (draft, text): (&Record, &str),
    record: &Record,
    known_urls: Vec<String>,
    repository: Option<&SourceRepository>,
    settings: &Settings,
) -> Vec<Diagnostic> {
    let mut sources = create_sources([record], repository, settings);
    sources.texts.extend(known_urls);
    let citations = extract_citations(draft);
    let unknown = sources.find_unknown(citations.iter().collect());
    let diagnostics = unknown.into_iter().map(|citation| {
        let mut diagnostic = report_citation(citation, &draft.origin, text);
        diagnostic.severity = Level::Error;
        diagnostic
    });
    diagnostics.collect()
}

/// Returns a note for each name that does not exist. Each item of `explanations` is a record, and
/// the fields of one file that explains it.
pub fn check_explanations(
    explanations: &[(&Record, &Record)],
    repository: &SourceRepository,
    settings: &Settings,
) -> Vec<Diagnostic> {
    let citations: Vec<Vec<Citation>> = explanations
        .par_iter()
        .map(|(_, explanation)| extract_citations(explanation))
        .collect();
    // An author can link to any site.
    let names = citations
        .iter()
        .flatten()
        .filter(|citation| !matches!(citation, Citation::Url(_)));
    let records = explanations.iter().map(|(record, _)| *record);
    let unknown = create_sources(records, Some(repository), settings).find_unknown(names.collect());

    let mut diagnostics = Vec::new();
    for ((_, explanation), citations) in explanations.iter().zip(&citations) {
        let citations = BTreeSet::from_iter(citations);
        let mut unknown_citations = citations.intersection(&unknown).peekable();
        if unknown_citations.peek().is_some() {
            let origin = &explanation.origin;
            let text = read_markdown_file(&origin.file).unwrap_or_default();
            diagnostics
                .extend(unknown_citations.map(|citation| report_citation(citation, origin, &text)));
        }
    }
    diagnostics
}

/// A data file can contain many explanations, so only a Markdown file is searched for a name.
fn read_markdown_file(path: &Path) -> Option<String> {
    path.extension().filter(|extension| *extension == "md")?;
    read_text_file(path)
}

fn create_sources<'a, 'r>(
    records: impl IntoIterator<Item = &'r Record>,
    repository: Option<&'a SourceRepository>,
    settings: &Settings,
) -> NameSources<'a> {
    let manuals = settings.manuals.iter();
    NameSources {
        repository,
        manual_paths: manuals.map(|manual| manual.path.clone()).collect(),
        texts: records.into_iter().map(format_record_facts).collect(),
    }
}

/// Returns the fields of `record` that come from the source.
fn format_record_facts(record: &Record) -> String {
    let fields = [&record.error_code, &record.error_class, &record.source_code];
    let mut texts = Vec::from_iter(fields.into_iter().filter_map(Option::as_deref));
    texts.extend(record.iter_messages().map(|message| message.text()));
    texts.extend(record.iter_locations().map(|(path, _)| path));
    let contexts = record.iter_contexts();
    texts.extend(contexts.filter_map(|context| context.function.as_deref()));
    texts.join("\n")
}

/// Reports `citation` at its first line in `text`, or else at `origin`.
fn report_citation(citation: &Citation, origin: &Location, text: &str) -> Diagnostic {
    let name = citation.get_text().to_owned();
    let offset = text.find(&name);
    let problem = Problem::UnknownName { name };
    match offset.map(|offset| compute_line_number(text, offset) as usize - 1) {
        Some(index) => {
            let line = text.lines().nth(index).unwrap_or_default();
            problem.report_on_line(&origin.file, index, line)
        }
        None => problem.report_at(origin, ""),
    }
}
