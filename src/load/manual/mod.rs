//! Reads the manuals that `[[docs]]` names, and splits each page into sections with URLs.

mod anchors;
mod blocks;
mod page_url;
mod terms;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use self::anchors::{SectionAnchors, inline_asciidoc_ids, split_explicit_id};
use super::{
    changelog::{ChangelogNameMatch, names},
    document::{InputDocument, SourceSpan},
    keys::parse_draft_marker,
    limits,
    node::{Field, is_same_key},
    read::parse_document,
    source::{InputFile, InputFormat},
};
use crate::{
    decode,
    diagnostic::{Diagnostic, IoContext, Level, Location, Problem, Result},
    markup,
    model::{ManualBlock, ManualBlockKind, ManualPage, ManualSection},
    paths,
    settings::{DocsGenerator, ManualSettings, Settings},
};

/// Directories that contain dependencies or the output of a documentation generator.
const GENERATED_DIRECTORIES: [&str; 3] = ["node_modules", "_build", "_site"];

type TextPredicate<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// Returns the pages of all manuals, in a deterministic order. A page that cannot be read is
/// skipped with a warning. A page whose text `is_selected` rejects is returned without text.
pub fn load_manuals(
    settings: &Settings,
    is_selected: TextPredicate<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ManualPage> {
    let mut pages = Vec::new();
    for manual in &settings.manuals {
        let files = list_manual_files(manual, settings).unwrap_or_else(|error| {
            diagnostics.extend(error.diagnostics);
            Vec::new()
        });
        let generator = manual
            .generator
            .or_else(|| page_url::infer_generator(manual));
        let results: Vec<_> = files
            .par_iter()
            .map(|(file, format)| read_page(file, *format, manual, generator, is_selected))
            .collect();
        for result in results {
            match result {
                Ok(page) => pages.extend(page),
                Err(error) => diagnostics.extend(error.diagnostics.into_iter().map(to_warning)),
            }
        }
    }
    pages
}

fn to_warning(mut diagnostic: Diagnostic) -> Diagnostic {
    diagnostic.severity = Level::Warning;
    diagnostic
}

/// Fails if the path of `manual` does not exist or has no file in a supported format.
fn list_manual_files(
    manual: &ManualSettings,
    settings: &Settings,
) -> Result<Vec<(InputFile, InputFormat)>> {
    // A misspelled `exclude` would publish excerpts that its author meant to omit.
    let mut configured_paths = [&manual.path].into_iter().chain(&manual.excluded_paths);
    if let Some(path) = configured_paths.find(|path| !path.exists()) {
        let hint =
            "in [[docs]], `path` is relative to the configuration file, and `exclude` to `path`";
        let problem = Problem::MissingInput {
            path: path.display().to_string(),
        };
        return Err(problem
            .report_at(&manual.origin, "")
            .with_hint(hint.to_owned())
            .into());
    }
    // A project can be inside its manual's directory. Its own pages are not part of the manual.
    let excluded_paths: Vec<PathBuf> = (settings.inputs.iter().chain(&settings.theme))
        .chain(&manual.excluded_paths)
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let entries = WalkDir::new(&manual.path)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_excluded_entry(entry, &excluded_paths));
    let mut files = Vec::new();
    for entry in entries {
        let entry = entry.with_io_context("read", &manual.path)?;
        let (relative_path, is_file) = match entry.depth() {
            0 => (Path::new(entry.file_name()), entry.path().is_file()),
            _ => (entry.relative_path(), entry.file_type().is_file()),
        };
        let file = InputFile::new(entry.path().to_owned(), relative_path);
        if let Some(format @ (InputFormat::Markdown | InputFormat::Rst | InputFormat::AsciiDoc)) =
            file.detect_format().filter(|_| is_file)
        {
            files.push((file, format));
        }
    }
    if files.is_empty() {
        let reason = format!(
            "`path` in [[docs]] has no Markdown, reStructuredText or AsciiDoc file: {}",
            manual.path.display()
        );
        return Err(Problem::InvalidSetting { reason }
            .report_at(&manual.origin, "")
            .into());
    }
    files.sort_by(|(left, _), (right, _)| left.path.cmp(&right.path));
    Ok(files)
}

fn is_excluded_entry(entry: &DirEntry, excluded_paths: &[PathBuf]) -> bool {
    let path = entry.path();
    entry.is_hidden()
        || GENERATED_DIRECTORIES
            .iter()
            .any(|name| entry.file_name() == *name)
        || (entry.file_type().is_dir() && path.join(paths::STATE_DIRECTORY).exists())
        || path
            .canonicalize()
            .is_ok_and(|path| excluded_paths.contains(&path))
}

/// Returns `None` for a changelog, and if the manual does not publish or list the page.
fn read_page(
    file: &InputFile,
    format: InputFormat,
    manual: &ManualSettings,
    generator: Option<DocsGenerator>,
    is_selected: TextPredicate<'_>,
) -> Result<Option<ManualPage>> {
    let generator = generator.unwrap_or_else(|| page_url::get_default_generator(format));
    if file.is_draft() || is_changelog(&file.name) || page_url::is_partial(&file.name, generator) {
        return Ok(None);
    }
    let mut text = read_page_text(&file.path, format)?;
    if !is_selected(&text) {
        text.clear();
    }
    let span = SourceSpan {
        text: &text,
        start: Location::from_file_start(&file.path),
    };
    let InputDocument { fields, body, .. } = parse_document(&span, format)?;
    let Some(body) = body.filter(|_| !fields.iter().any(is_withholding_field)) else {
        return Ok(None);
    };
    let url = page_url::build_page_url(&manual.url_template, file, &fields, generator);
    let anchors = SectionAnchors::new(generator, &text);
    let sections = split_sections(
        blocks::parse_blocks(&markup::normalize_markdown(&body.text)),
        &url,
        anchors,
    );
    let first_heading = sections
        .iter()
        .map(|section| &*section.heading)
        .find(|text| !text.is_empty());
    let title = page_url::find_text_field(&fields, "title").or(first_heading);
    Ok(Some(ManualPage {
        repo: manual.repo.clone(),
        name: file.name.to_string(),
        title: title.unwrap_or(file.get_stem()).to_owned(),
        sections,
    }))
}

/// Returns true if the file `name` or one of its directories has the name of a changelog. Such a
/// file describes past versions, and belongs in `inputs`.
fn is_changelog(name: &str) -> bool {
    name.split('/')
        .any(|segment| names::classify_path(segment) == ChangelogNameMatch::Exact)
}

fn read_page_text(path: &Path, format: InputFormat) -> Result<String> {
    if path.metadata().with_io_context("read", path)?.len() > limits::MAX_TEXT_FILE_BYTES {
        let problem = limits::create_size_problem("this file", limits::MAX_TEXT_FILE_BYTES);
        return Err(problem.report_in_file(path).into());
    }
    let text = decode::read_text(path)?;
    Ok(match format {
        InputFormat::AsciiDoc => inline_asciidoc_ids(&text),
        _ => text,
    })
}

/// Returns true if the front matter field marks its page as a draft or as unlisted.
fn is_withholding_field((name, node): &Field<'_>) -> bool {
    parse_draft_marker(name, node) != Some(false)
        || (is_same_key(name, "unlisted") && node.parse_bool() != Some(false))
}

fn split_sections(
    blocks: Vec<ManualBlock>,
    page_url: &str,
    mut anchors: SectionAnchors,
) -> Vec<ManualSection> {
    let mut sections = Vec::new();
    let mut section = ManualSection {
        heading: String::new(),
        url: page_url.to_owned(),
        blocks: Vec::new(),
    };
    for mut block in blocks {
        if block.kind == ManualBlockKind::Heading {
            let (text, explicit_id) = split_explicit_id(&block.text);
            let heading = text.replace('`', "");
            let anchor = anchors.allocate_anchor(&heading, explicit_id);
            let next_section = ManualSection {
                url: page_url::append_anchor(page_url, anchor.as_deref()),
                heading,
                blocks: Vec::new(),
            };
            sections.push(std::mem::replace(&mut section, next_section));
            block.text = text.to_owned();
        }
        section.blocks.push(block);
    }
    sections.push(section);
    sections
}
