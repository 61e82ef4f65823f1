//! Combines the configuration file and the command-line options into validated settings.

mod accent;
mod file;
mod forge;
mod keys;
mod language;
mod manual;
mod schema;
mod tracker;
mod validator;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use toml::Spanned;
use url::Url;

pub use self::{
    accent::Accent,
    file::Intro,
    language::Translation,
    manual::ManualSettings,
    schema::{DocsGenerator, Host, Import, Link, ReportSettings, ScanSettings},
    tracker::Tracker,
    validator::parse_base_url,
};
use self::{file::ConfigSource, schema::ConfigFile, validator::SettingsValidator};
#[cfg(feature = "scan")]
pub use self::{forge::Forge, schema::ScanFormat};
use crate::{
    decode, diagnostic::Result, labels::Labels, model::parse_repo_name, text, urls::is_safe_url,
};

pub const CONFIG_FILE: &str = "faultbook.toml";
pub const LOCK_FILE: &str = "faultbook.lock";
const DEFAULT_INPUT_DIRECTORY: &str = "data";
const DEFAULT_OUTPUT_DIRECTORY: &str = "public";
const DEFAULT_LANGUAGE: &str = "en";

/// The command-line options of a project. A value that is set overrides the configuration file.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The configuration file. Defaults to `faultbook.toml` in the working directory, if it exists.
    pub config: Option<PathBuf>,
    /// Files and directories to read instead of the configured inputs.
    pub inputs: Vec<PathBuf>,
    /// The output directory.
    pub out: Option<PathBuf>,
    /// The URL at which the site is published.
    pub base_url: Option<String>,
    /// Treat warnings as errors.
    pub strict: bool,
    /// Publish the valid inputs even if others have errors.
    pub keep_going: bool,
}

#[derive(Debug, Clone)]
pub struct Settings {
    pub config_path: Option<PathBuf>,
    pub inputs: Vec<PathBuf>,
    pub imports: Vec<Import>,
    pub manuals: Vec<ManualSettings>,
    pub output_directory: PathBuf,
    /// The lock file. `None` unless the inputs are those of a configuration file.
    pub lock_path: Option<PathBuf>,
    /// Always ends in a slash.
    pub base_url: Option<Url>,
    pub default_repo: Option<String>,
    pub title: String,
    /// True if the configuration does not set `title`.
    pub has_default_title: bool,
    pub description: String,
    /// A BCP 47 language tag.
    pub language: String,
    pub labels: Labels,
    /// The versions of the site in other languages.
    pub translations: Vec<Translation>,
    pub intro: Option<Intro>,
    pub notice: Option<String>,
    pub logo: Option<PathBuf>,
    pub accent: Option<Accent>,
    pub theme: Option<PathBuf>,
    pub nav: Vec<Link>,
    pub footer: Vec<Link>,
    pub clean_urls: bool,
    pub short_links: bool,
    pub export_data: bool,
    pub host: Option<Host>,
    pub offline_search: bool,
    /// The template that replaces the built-in prompt of `faultbook draft`.
    #[cfg_attr(not(feature = "scan"), expect(dead_code))]
    pub prompt: Option<PathBuf>,
    pub reports: ReportSettings,
    #[cfg_attr(not(feature = "scan"), expect(dead_code))]
    pub scan: ScanSettings,
    pub tracker: Tracker,
}

impl Settings {
    /// Reads the configuration file, applies `options` and reports every invalid value.
    pub fn read(options: &Options) -> Result<Self> {
        let default_path = Path::new(CONFIG_FILE);
        let config_path = options
            .config
            .as_deref()
            .or(default_path.exists().then_some(default_path));
        let text = config_path
            .map(decode::read_text)
            .transpose()?
            .unwrap_or_default();
        let source = ConfigSource {
            path: config_path.unwrap_or(default_path),
            text: &text,
        };
        let file = source.parse_config()?;
        let mut validator = SettingsValidator::new(source);
        let settings = Self::from_config(file, config_path, options, &mut validator)?;
        validator.into_result().map(|()| settings)
    }

    fn from_config(
        file: ConfigFile,
        config_path: Option<&Path>,
        options: &Options,
        validator: &mut SettingsValidator<'_>,
    ) -> Result<Self> {
        let directory = config_path.and_then(Path::parent).unwrap_or(Path::new(""));
        let configured_inputs = list_configured_inputs(&file, directory);
        let uses_configured_inputs =
            options.inputs.is_empty() || are_same_paths(&options.inputs, &configured_inputs);
        let imports = file
            .import
            .into_iter()
            .map(|import| Import {
                path: directory.join(&import.path),
                ..import
            })
            .filter(|import| uses_configured_inputs || is_under_any(&import.path, &options.inputs))
            .collect();
        let manuals = file
            .docs
            .into_iter()
            .filter_map(|table| ManualSettings::from_table(table, directory, validator))
            .collect();
        let title = file.title.filter(|title| !title.trim().is_empty());
        let configured_output = file.out.unwrap_or_else(|| DEFAULT_OUTPUT_DIRECTORY.into());
        let base_url = match &options.base_url {
            Some(url) => validator.validate_option(parse_base_url(url)),
            None => validator.validate_value(file.base_url, |url| parse_base_url(&url)),
        };
        let nav = validate_links(file.nav, validator);
        let footer = validate_links(file.footer, validator);
        let theme = file.theme.map(|theme| directory.join(theme));
        let language = validator
            .validate_value(file.language, |tag| language::parse_language_tag(&tag))
            .unwrap_or_else(|| DEFAULT_LANGUAGE.to_owned());
        let labels = Labels::read(&language, theme.as_deref())?;
        Ok(Self {
            config_path: config_path.map(Path::to_owned),
            lock_path: (config_path.is_some() && uses_configured_inputs)
                .then(|| directory.join(LOCK_FILE)),
            inputs: if uses_configured_inputs {
                configured_inputs
            } else {
                options.inputs.clone()
            },
            imports,
            manuals,
            output_directory: options
                .out
                .clone()
                .unwrap_or_else(|| directory.join(configured_output)),
            base_url,
            default_repo: file
                .repo
                .as_deref()
                .map(parse_repo_name)
                .filter(|repo| !repo.is_empty()),
            has_default_title: title.is_none(),
            title: title.unwrap_or_else(|| labels.get_label("site_title").into()),
            description: file
                .description
                .unwrap_or_else(|| labels.get_label("site_description").into()),
            translations: language::validate_translations(file.translations, &language, validator),
            language,
            labels,
            intro: file.intro.map(|intro| validator.source.locate_intro(intro)),
            notice: file.notice,
            logo: file.logo.map(|logo| directory.join(logo)),
            accent: validator.validate_value(file.accent, |colour| colour.parse()),
            theme,
            nav,
            footer,
            clean_urls: file.clean_urls,
            short_links: file.short_links,
            export_data: file.export_data,
            host: file.host,
            prompt: file.draft.prompt.map(|prompt| directory.join(prompt)),
            reports: file.reports,
            scan: file.scan,
            offline_search: file.search.offline.unwrap_or(true),
            tracker: Tracker::new(file.tracker, validator),
        })
    }

    /// Prefixes a default title with the name of `repo`, which is the site's only repository.
    pub fn add_project_to_title(&mut self, repo: &str) {
        if self.has_default_title {
            let values = [
                ("project", text::get_file_name(repo)),
                ("title", &self.title),
            ];
            self.title = self.labels.format_label("project_site_title", &values);
        }
    }

    /// Returns the path at which a build reads the generated file `file_name`: the input with that
    /// name, or else a file in the first input directory. Returns `None` if there is neither.
    pub fn find_generated_file_path(&self, file_name: &str) -> Option<PathBuf> {
        let file = self.inputs.iter().find(|input| input.ends_with(file_name));
        let directory = self
            .inputs
            .iter()
            .find(|input| input.is_dir() || input.extension().is_none());
        file.cloned()
            .or(directory.map(|directory| directory.join(file_name)))
    }

    /// Returns every file and directory that the site is built from.
    pub fn iter_source_paths(&self) -> impl Iterator<Item = &Path> {
        self.inputs
            .iter()
            .chain(self.imports.iter().map(|import| &import.path))
            .chain(self.manuals.iter().map(|manual| &manual.path))
            .chain(&self.config_path)
            .chain(&self.theme)
            .chain(&self.logo)
            .map(PathBuf::as_path)
    }

    /// Returns the directory that paths in the configuration file are relative to.
    pub fn get_project_directory(&self) -> &Path {
        self.config_path
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
    }

    /// Returns `path` relative to the project directory, or unchanged if it is outside it.
    pub fn to_relative_path<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(self.get_project_directory())
            .unwrap_or(path)
    }
}

fn list_configured_inputs(file: &ConfigFile, directory: &Path) -> Vec<PathBuf> {
    let default_input = directory.join(DEFAULT_INPUT_DIRECTORY);
    match &file.inputs {
        Some(inputs) => inputs.iter().map(|input| directory.join(input)).collect(),
        // A project that imports a catalogue does not need the default input directory.
        None if !file.import.is_empty() && !default_input.exists() => Vec::new(),
        None => vec![default_input],
    }
}

fn validate_links(links: Vec<Spanned<Link>>, validator: &mut SettingsValidator<'_>) -> Vec<Link> {
    links
        .into_iter()
        .filter_map(|link| validator.validate_value(Some(link), validate_link))
        .collect()
}

fn validate_link(link: Link) -> std::result::Result<Link, String> {
    if is_safe_url(&link.url) || !link.url.contains(':') {
        return Ok(link);
    }
    Err(format!(
        "invalid `url` for the link `{}`: expected an http, https or mailto URL, or a site path",
        link.title
    ))
}

/// Returns true if all paths exist, and `left` and `right` resolve to the same set.
fn are_same_paths(left: &[PathBuf], right: &[PathBuf]) -> bool {
    canonicalize_paths(left).is_some_and(|left| Some(left) == canonicalize_paths(right))
}

fn canonicalize_paths(paths: &[PathBuf]) -> Option<BTreeSet<PathBuf>> {
    paths.iter().map(|path| path.canonicalize().ok()).collect()
}

/// Returns true if `path` exists, and equals or is inside one of `ancestors`.
fn is_under_any(path: &Path, ancestors: &[PathBuf]) -> bool {
    let mut ancestors = ancestors
        .iter()
        .filter_map(|ancestor| ancestor.canonicalize().ok());
    path.canonicalize()
        .is_ok_and(|path| ancestors.any(|ancestor| path.starts_with(ancestor)))
}
