//! The structure of `faultbook.toml`, as serde deserialises it.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::forge::ForgeKind;
use crate::urls::is_http_url;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConfigFile {
    pub inputs: Option<Vec<PathBuf>>,
    pub import: Vec<Import>,
    pub docs: Vec<DocsTable>,
    pub out: Option<PathBuf>,
    pub base_url: Option<Spanned<String>>,
    pub repo: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub language: Option<Spanned<String>>,
    pub translations: Vec<TranslationTable>,
    pub intro: Option<Spanned<String>>,
    pub notice: Option<String>,
    pub logo: Option<PathBuf>,
    pub accent: Option<Spanned<String>>,
    pub theme: Option<PathBuf>,
    pub nav: Vec<Spanned<Link>>,
    pub footer: Vec<Spanned<Link>>,
    pub clean_urls: bool,
    pub short_links: bool,
    pub export_data: bool,
    pub host: Option<Host>,
    pub draft: DraftTable,
    pub reports: ReportSettings,
    pub scan: ScanSettings,
    pub search: SearchTable,
    pub tracker: TrackerTemplates,
}

#[derive(Debug, Clone, Hash, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub title: String,
    pub url: String,
}

/// An `[[import]]` table: an existing error catalogue to read as records.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Import {
    pub path: PathBuf,
    /// Maps each record field to a key or column heading in the catalogue.
    #[serde(default)]
    pub fields: BTreeMap<String, String>,
    /// The key whose value contains the nested entries of an entry.
    pub children: Option<String>,
    pub repo: Option<String>,
}

/// A `[[docs]]` table: a manual that error pages quote and link to.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DocsTable {
    pub path: Spanned<PathBuf>,
    pub url: Spanned<String>,
    pub generator: Option<DocsGenerator>,
    /// Files and directories to skip, relative to `path`.
    #[serde(default)]
    pub exclude: Vec<PathBuf>,
    pub repo: Option<String>,
}

/// The tool that publishes a manual. It determines the URLs and anchors of the manual's pages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DocsGenerator {
    Asciidoctor,
    Docusaurus,
    GitHub,
    MkDocs,
    Sphinx,
    VitePress,
}

/// An entry of `translations`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TranslationTable {
    pub language: Spanned<String>,
    pub url: Spanned<String>,
    pub title: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Cloudflare,
    Github,
    Netlify,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScanSettings {
    /// The default for the argument `DIR`. The next fields are the defaults of the flags.
    pub source: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub repo: Option<String>,
    pub tags: TagPatterns,
    pub version: Option<String>,
    pub context: bool,
    pub excerpts: bool,
    pub check: bool,
    pub force: bool,
    pub format: ScanFormat,
    /// The names of project-specific functions that report an error.
    pub functions: Vec<String>,
    /// Patterns in `.gitignore` syntax, appended to the built-in exclusions.
    pub exclude: Vec<String>,
    /// The locales whose translations are recorded. `None` selects all.
    pub locales: Option<Vec<String>>,
    pub line_numbers: Option<bool>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a tag pattern or a list of tag patterns"
)]
#[cfg_attr(not(feature = "scan"), expect(dead_code))]
pub enum TagPatterns {
    #[default]
    #[serde(skip)]
    None,
    One(String),
    Several(Vec<String>),
}

#[cfg(feature = "scan")]
impl TagPatterns {
    pub fn into_vec(self) -> Vec<String> {
        match self {
            Self::None => Vec::new(),
            Self::One(pattern) => vec![pattern],
            Self::Several(patterns) => patterns,
        }
    }
}

/// The format in which `faultbook scan` prints the added, reworded and removed messages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScanFormat {
    /// A short list for a terminal.
    #[default]
    Text,
    /// A complete list in Markdown.
    Markdown,
    /// GitHub Actions annotations.
    Github,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReportSettings {
    /// The ids, codes or slugs of the errors that "Common problems" lists first.
    pub pin: Vec<String>,
    /// The ids, codes or slugs of the errors that "Common problems" omits.
    pub exclude: Vec<String>,
    pub jira_url: Option<JiraUrlTemplate>,
}

/// The URL of a Jira issue, with `{key}` in place of the issue's key.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct JiraUrlTemplate(String);

impl JiraUrlTemplate {
    pub fn build_url(&self, key: &str) -> String {
        self.0.replace("{key}", key)
    }
}

impl TryFrom<String> for JiraUrlTemplate {
    type Error = &'static str;

    fn try_from(template: String) -> Result<Self, Self::Error> {
        (is_http_url(&template) && template.contains("{key}"))
            .then_some(Self(template))
            .ok_or("expected an http or https URL that contains `{key}`")
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DraftTable {
    pub prompt: Option<PathBuf>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchTable {
    pub offline: Option<bool>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrackerTemplates {
    pub host: Option<Spanned<String>>,
    pub kind: Option<ForgeKind>,
    pub repo: Option<Spanned<String>>,
    pub issue: Option<Spanned<String>>,
    pub search: Option<Spanned<String>>,
    pub report: Option<Spanned<String>>,
    pub source: Option<Spanned<String>>,
}
