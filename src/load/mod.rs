//! Reads the inputs, and returns all valid content together with every diagnostic.
//!
//! `discover` finds the files, a reader in `read` parses each into documents, and `dispatch` passes
//! those to `build` or `notes`, which validate them and produce the model.

mod articles;
mod attachments;
mod build;
mod cache;
mod changelog;
mod discover;
mod dispatch;
mod document;
#[cfg(feature = "scan")]
mod draft;
mod keys;
mod limits;
mod manual;
mod node;
mod notes;
mod read;
mod reports;
mod source;
mod translate;

use rayon::prelude::*;

use self::{
    build::FileContext,
    document::DocumentBody,
    read::ImportSuggestion,
    source::{InputFile, InputFormat, InputRole},
};
pub use self::{
    build::{Explanation, apply_explanations, pair_explanations},
    cache::InputCache,
    read::{BATCH_BYTES, FrameBatch, FrameSplitter},
    reports::{REPORTS_FILE_NAME, parse_reports, serialize_reports},
};
#[cfg(feature = "scan")]
pub use self::{
    draft::{EXPLANATORY_FIELDS, parse_draft},
    manual::load_manuals,
};
use crate::{
    diagnostic::{Diagnostic, Level, Location, Problem, Result},
    markup,
    model::{IssueReport, Note, SiteContent},
    progress::Progress,
    settings::Settings,
};

/// The result of reading all inputs.
#[derive(Default)]
pub struct LoadedInputs {
    pub content: SiteContent,
    /// Content that is never published. It is loaded so that the page of an item that became a
    /// draft is deleted without a redirect or a removal notice.
    pub drafts: SiteContent,
    pub explanations: Vec<Explanation>,
    /// Only `faultbook serve` applies these.
    pub draft_explanations: Vec<Explanation>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The result of reading one file.
#[derive(Default, Clone)]
struct LoadedFile {
    content: SiteContent,
    drafts: SiteContent,
    explanations: Vec<Explanation>,
    draft_explanations: Vec<Explanation>,
    diagnostics: Vec<Diagnostic>,
    /// True if the file is input for faultbook. Only other files can be attachments.
    is_recognised: bool,
    suggestion: Option<ImportSuggestion>,
    /// The syntax error of a data file that has none of faultbook's keys.
    syntax_error: Option<Diagnostic>,
}

/// Reads every input of `settings`. With a `cache`, only new and modified files are parsed.
pub fn load_inputs(
    settings: &Settings,
    cache: Option<&mut InputCache>,
    progress: &dyn Progress,
) -> LoadedInputs {
    let (sources, diagnostics) = discover::discover_sources(settings);
    progress.start_stage("read", sources.len());
    let mut files: Vec<LoadedFile> = match cache {
        Some(cache) => cache.load_files(&sources, |source| load_file(source, settings)),
        None => sources
            .par_iter()
            .map(|source| load_file(source, settings))
            .inspect(|_| progress.complete_step())
            .collect(),
    };

    let mut loaded = LoadedInputs {
        diagnostics,
        ..LoadedInputs::default()
    };
    if let Some((intro, config)) = settings.intro.as_ref().zip(settings.config_path.as_ref()) {
        let body = DocumentBody::new(
            &intro.text,
            Location::from_file_start(config).with_position(intro.position),
        );
        loaded.content.intro = build::build_markdown(&body, &mut loaded.content.links);
    }
    if let Some((notice, config)) = settings.notice.as_ref().zip(settings.config_path.as_ref()) {
        loaded.content.links.extend(markup::find_prose_links(
            notice,
            &Location::from_file_start(config),
        ));
    }
    for file in &mut files {
        loaded.content.append(std::mem::take(&mut file.content));
    }
    notes::assign_package_names(&mut loaded.content.notes);
    articles::add_guides(&mut loaded.content, &settings.labels);
    attachments::resolve_links(&mut loaded.content, &sources, &mut files);
    loaded.content.manual_pages =
        manual::load_manuals(settings, &|_| true, &mut loaded.diagnostics);
    for file in files {
        loaded.drafts.append(file.drafts);
        loaded.explanations.extend(file.explanations);
        loaded.draft_explanations.extend(file.draft_explanations);
        loaded.diagnostics.extend(file.diagnostics);
    }
    loaded
}

/// Parses `source`, and then applies the rules that exclude a file because of its path.
fn load_file(source: &InputFile, settings: &Settings) -> LoadedFile {
    let mut file = parse_file(source, settings);
    let start = Location::from_file_start(&source.path);
    if source.is_draft() {
        let notice =
            (source.is_data() && file.is_recognised).then(|| Problem::Draft.report_at(&start, ""));
        return LoadedFile {
            diagnostics: Vec::from_iter(notice),
            ..file.into_drafts()
        };
    }
    let has_records = !file.content.records.is_empty();
    if matches!(source.role, InputRole::OutsideExportRepos) {
        // A file without records is assumed to be an index from a later export format.
        return LoadedFile::from_notice(
            has_records.then(|| Problem::RecordsOutsideExport.report_at(&start, "")),
        );
    }
    if source.is_project_metadata()
        && !source.is_data()
        && !has_records
        && file.explanations.is_empty()
    {
        let is_readme = source.get_stem().eq_ignore_ascii_case("readme")
            && !file.content.notes.iter().any(Note::has_note_metadata);
        return LoadedFile::from_notice(
            (!is_readme).then(|| Problem::ProjectMetadataFile.report_at(&start, "")),
        );
    }
    if !file.is_recognised {
        report_unrecognised_file(&mut file, source, settings);
    }
    file
}

fn parse_file(source: &InputFile, settings: &Settings) -> LoadedFile {
    if let Some(reports) = reports::read_input_reports(&source.path) {
        return LoadedFile::from_reports(reports);
    }
    let mut file = LoadedFile {
        is_recognised: source.get_import().is_some(),
        ..LoadedFile::default()
    };
    let context = FileContext {
        source,
        default_repo: settings.default_repo.as_deref(),
    };
    let result = read::read_source(source, &settings.imports, &mut file, &|document, file| {
        dispatch::add_document(document, &context, file);
    });
    if let Err(error) = result {
        // A data or Markdown file that fails to parse can contain a draft, so it must not be
        // published as an attachment.
        file.is_recognised |= !matches!(source.detect_format(), None | Some(InputFormat::Text));
        file.diagnostics.extend(error.diagnostics);
    }
    file
}

/// Replaces the diagnostics of individual entries with one diagnostic for the file.
fn report_unrecognised_file(file: &mut LoadedFile, source: &InputFile, settings: &Settings) {
    let start = Location::from_file_start(&source.path);
    if let Some(suggestion) = file
        .suggestion
        .take_if(|suggestion| suggestion.entry_count > 1)
    {
        let import = suggestion.to_toml(settings.to_relative_path(&source.path));
        let hint = format!("check this mapping, and add it to faultbook.toml:\n{import}");
        file.diagnostics = vec![
            Problem::UnmappedCatalogue
                .report_at(&start, "")
                .with_hint(hint),
        ];
    } else if source.is_media() {
        file.diagnostics.clear();
    } else if source.is_data() && source.detect_format() != Some(InputFormat::Json) {
        let diagnostic = Problem::UnrecognizedFile.report_at(&start, "");
        file.diagnostics = vec![match file.syntax_error.take() {
            Some(Diagnostic {
                line: Some(line),
                message,
                ..
            }) => diagnostic.with_hint(format!(
                "if this file is an error catalogue, correct line {line}: {message}"
            )),
            _ => diagnostic,
        }];
    }
}

impl LoadedFile {
    /// Creates the result for a file that is excluded, with an optional diagnostic that says why.
    fn from_notice(notice: Option<Diagnostic>) -> Self {
        Self {
            diagnostics: Vec::from_iter(notice),
            is_recognised: true,
            ..Self::default()
        }
    }

    fn from_reports(reports: Result<Vec<IssueReport>>) -> Self {
        let mut file = Self::from_notice(None);
        match reports {
            Ok(reports) => file.content.reports = reports,
            Err(error) => file.diagnostics = error.diagnostics,
        }
        file
    }

    fn append(&mut self, other: Self) {
        self.content.append(other.content);
        self.drafts.append(other.drafts);
        self.explanations.extend(other.explanations);
        self.draft_explanations.extend(other.draft_explanations);
        self.diagnostics.extend(other.diagnostics);
        self.is_recognised |= other.is_recognised;
        if let Some(suggestion) = other.suggestion {
            self.add_suggestion(suggestion);
        }
    }

    /// Keeps the first suggestion, and adds the entry counts of later ones to it.
    fn add_suggestion(&mut self, suggestion: ImportSuggestion) {
        match &mut self.suggestion {
            Some(first) => first.entry_count += suggestion.entry_count,
            None => self.suggestion = Some(suggestion),
        }
    }

    /// Moves all content to `drafts` and discards the diagnostics, since drafts can be incomplete.
    fn into_drafts(mut self) -> Self {
        self.drafts.append(self.content);
        self.draft_explanations.extend(self.explanations);
        Self {
            draft_explanations: self.draft_explanations,
            drafts: self.drafts,
            is_recognised: true,
            ..Self::default()
        }
    }

    fn count_errors(&self) -> usize {
        self.diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == Level::Error)
            .count()
    }
}
