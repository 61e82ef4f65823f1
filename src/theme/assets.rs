//! Builds the published static files. The style sheet and the scripts get content-hashed names.

use std::collections::BTreeMap;

use super::{
    files::{FileContent, ThemeFile, is_script, is_style_sheet},
    styles,
};
use crate::{
    diagnostic::{Problem, Result},
    paths, scripts,
    settings::Settings,
};

/// The script that reloads the page while `faultbook serve` runs.
pub const PREVIEW_SCRIPT: &str = include_str!("../../static/scripts/preview/reload.js");

/// The static files of a site, and the paths of those that templates link to.
pub struct Assets {
    pub files: Vec<ThemeFile>,
    pub styles: String,
    /// Runs on every page.
    pub script: String,
    /// Loaded on the first search.
    pub search_script: String,
    /// Runs on redirect pages.
    pub redirect_script: String,
    /// Runs before the first paint, and selects the light or dark colour scheme.
    pub scheme_script: String,
    pub logo: Option<String>,
}

impl Assets {
    pub(super) fn new(
        static_files: BTreeMap<String, FileContent>,
        logo: Option<Vec<u8>>,
        settings: &Settings,
    ) -> Result<Self> {
        let (mut sheets, mut theme_scripts, mut files) = (Vec::new(), Vec::new(), Vec::new());
        for (path, bytes) in static_files {
            if is_style_sheet(&path) {
                sheets.push(ThemeFile { path, bytes });
            } else if is_script(&path) {
                theme_scripts.extend(bytes.iter().chain(b"\n;\n"));
            } else {
                files.push(ThemeFile { path, bytes });
            }
        }
        let concatenated_styles = styles::concatenate_sheets(&sheets, settings);
        let mut style_sheet = concatenated_styles.clone();
        if styles::has_import_rule(&sheets) {
            style_sheet = styles::build_import_sheet(&sheets, settings);
            files.append(&mut sheets);
        }
        validate_paths(&files)?;

        let log_script = add_hashed_file(&mut files, "log.js", scripts::build_log_script(settings));
        let search_source = scripts::build_search_script(&log_script, settings);
        let search_script = add_hashed_file(&mut files, "search.js", search_source);
        // A theme can override this file, as it can override the favicon.
        if files.iter().all(|file| file.path != paths::EMBED) {
            let source =
                scripts::build_embed_script(&search_script, &concatenated_styles, settings);
            files.push(ThemeFile {
                path: paths::EMBED.to_owned(),
                bytes: source.into_bytes().into(),
            });
        }
        let page_source = [
            scripts::build_page_script(&search_script, settings).into_bytes(),
            theme_scripts,
        ]
        .concat();
        let redirect_source = scripts::REDIRECT.build_script(settings);
        let scheme_source = scripts::SCHEME.build_script(settings);
        let logo_extension = settings.logo.as_ref().and_then(|logo| logo.extension());
        let logo_name = format!("logo.{}", logo_extension.unwrap_or_default().display());
        Ok(Self {
            styles: add_hashed_file(&mut files, "site.css", style_sheet),
            script: add_hashed_file(&mut files, "site.js", page_source),
            search_script,
            redirect_script: add_hashed_file(&mut files, "redirect.js", redirect_source),
            scheme_script: add_hashed_file(&mut files, "scheme.js", scheme_source),
            logo: logo.map(|bytes| add_hashed_file(&mut files, &logo_name, bytes)),
            files,
        })
    }
}

fn validate_paths(files: &[ThemeFile]) -> Result<()> {
    let reason = "has a file name that is not valid on every operating system";
    match files.iter().find(|file| !paths::is_inside_site(&file.path)) {
        Some(file) => Err(Problem::ThemeFile {
            path: file.path.clone(),
            reason,
        }
        .into()),
        None => Ok(()),
    }
}

/// Adds `content` to `files` under a path made of `name` and a content hash, and returns the path.
fn add_hashed_file(files: &mut Vec<ThemeFile>, name: &str, content: impl Into<Vec<u8>>) -> String {
    let bytes = content.into();
    let path = paths::build_asset_path(name, &bytes);
    files.push(ThemeFile {
        path: path.clone(),
        bytes: bytes.into(),
    });
    path
}

/// Returns the script that decompresses and displays the pages of a single-file bundle.
pub fn build_single_file_script(settings: &Settings) -> String {
    scripts::SINGLE_FILE.build_script(settings)
}
