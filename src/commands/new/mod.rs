//! `faultbook new`: creates the Markdown file in which to explain an error.

mod file;
mod selection;
mod template;

use std::{
    fmt,
    path::{Path, PathBuf},
    rc::Rc,
};

use self::file::NewFile;
#[cfg(feature = "scan")]
pub(super) use self::{
    file::choose_file_stem,
    selection::{find_indexes_by_name, require_unique_match},
};
#[cfg(feature = "scan")]
use super::repository::build_digest_field;
use super::{Project, init};
use crate::{
    catalog::Selection,
    diagnostic::{Diagnostic, Problem, Result},
    model::Record,
    output, paths,
    site::{OutputIndex, OutputTarget},
};

const NO_CONTENT_CODE: &str = "FB101";
const MISSING_INPUT_CODE: &str = "FB102";

/// The file that [`Project::create_page`] created. `Display` describes what it matched.
#[derive(Debug, Clone)]
pub struct NewPage {
    /// The path of the file.
    pub path: PathBuf,
    /// The ids of the records that the file explains. It is empty if the file is a new record.
    pub explained_ids: Vec<String>,
    /// Set if the file has no digest because the source of its records was not found.
    pub warning: Option<Diagnostic>,
    summary: String,
}

impl fmt::Display for NewPage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.summary)
    }
}

impl Project {
    /// Creates a file that explains the records whose id, code, slug or message is `query`. If no
    /// record matches a message exactly, the file is a new record. No file is overwritten.
    pub fn create_page(&self, query: &str) -> Result<NewPage> {
        let query = query.trim();
        let directory = self.find_page_directory()?;
        let site = self.load_site(directory)?;
        let records = match &site {
            Some(site) => selection::find_records(query, site)?,
            None => Vec::new(),
        };
        let mut warning = None;
        let file = if let Some(index) = site.as_ref().filter(|_| !records.is_empty()) {
            let records = exclude_explained(records, directory)?;
            let digest_field;
            (digest_field, warning) = build_digest_field(&records, &index.site);
            NewFile::from_records(&records, &digest_field)
        } else if query.contains(char::is_whitespace) || !query.is_ascii() {
            let repo = self.choose_repo(site.as_deref())?;
            NewFile::from_message(&template::replace_values(query), repo.as_deref())
        } else {
            return Err(Problem::NoSuchRecord {
                name: query.to_owned(),
            }
            .into());
        };
        let path = create_markdown_file(directory, &file.stem, &file.text)?;
        Ok(NewPage {
            path,
            explained_ids: file.explained_ids,
            warning,
            summary: file.summary,
        })
    }

    /// Returns the last input directory, because explanations in later inputs take precedence.
    pub(super) fn find_page_directory(&self) -> Result<&Path> {
        let directory = self
            .settings
            .inputs
            .iter()
            .rfind(|input| input.is_dir() || (!input.exists() && input.extension().is_none()));
        let reason = "`inputs` contains no directory in which to create the file".to_owned();
        match (
            directory,
            self.settings.inputs.iter().find(|input| !input.exists()),
        ) {
            (Some(directory), _) => Ok(directory),
            (None, Some(missing)) => Err(Problem::MissingInput {
                path: missing.display().to_string(),
            }
            .into()),
            (None, None) => Err(Problem::InvalidSetting { reason }.into()),
        }
    }

    /// Returns `None` if the project has no content yet. `directory` may be missing only if it is
    /// the sole input of a configuration file: without one, the working directory is no project.
    fn load_site(&self, directory: &Path) -> Result<Option<Rc<OutputIndex>>> {
        let settings = &self.settings;
        let can_create_directory = settings.config_path.is_some()
            && settings.inputs == [directory]
            && settings.imports.is_empty();
        let indicates_empty_project = |diagnostic: &Diagnostic| {
            diagnostic.code == NO_CONTENT_CODE
                || (diagnostic.code == MISSING_INPUT_CODE && can_create_directory)
        };
        match self.assemble_site(OutputTarget::Preview, &Selection::default(), &()) {
            Err(error) if error.diagnostics.iter().all(indicates_empty_project) => Ok(None),
            assembled => Ok(Some(Rc::new(OutputIndex::new(assembled?.site)))),
        }
    }

    /// Returns the `repo` of a new record, or `None` if the configured default applies.
    fn choose_repo(&self, site: Option<&OutputIndex>) -> Result<Option<String>> {
        if self.settings.default_repo.is_some() {
            return Ok(None);
        }
        let repos = site.map_or(&[][..], |site| &site.site.catalog.repos);
        match repos {
            [] => Ok(Some(init::find_repo_name(
                &self.settings.get_project_directory().join("."),
            ))),
            [repo] => Ok(Some(repo.name.clone())),
            _ => {
                let reason = format!(
                    "cannot choose the repository of a new record: `repo` is not set, and the site \
                     has {} repositories",
                    repos.len()
                );
                Err(Problem::InvalidSetting { reason }.into())
            }
        }
    }
}

/// Removes the records that a Markdown file in `directory` already explains or defines. Fails if
/// that leaves none.
fn exclude_explained<'a>(
    mut records: Vec<&'a Record>,
    directory: &Path,
) -> Result<Vec<&'a Record>> {
    let first = records[0];
    records.retain(|record| find_markdown_file(record, directory).is_none());
    match find_markdown_file(first, directory) {
        Some(path) if records.is_empty() => {
            let (id, path) = (first.id.clone(), path.display().to_string());
            Err(Problem::AlreadyExplained { id, path }.into())
        }
        _ => Ok(records),
    }
}

fn find_markdown_file<'a>(record: &'a Record, directory: &Path) -> Option<&'a Path> {
    let paths = std::iter::once(&record.origin.file).chain(&*record.explained_in);
    paths.map(|path| &**path).find(|path| {
        path.starts_with(directory) && path.extension().is_some_and(|extension| extension == "md")
    })
}

#[cfg(not(feature = "scan"))]
fn build_digest_field(_: &[&Record], _: &crate::site::Site) -> (String, Option<Diagnostic>) {
    Default::default()
}

/// Creates `<stem>.md` in `directory`, or `<stem>-2.md` and so on if that file exists.
pub(super) fn create_markdown_file(directory: &Path, stem: &str, text: &str) -> Result<PathBuf> {
    let path = std::iter::once(format!("{stem}.md"))
        .chain((2..).map(|number| format!("{stem}-{number}.md")))
        .filter(|name| !paths::is_windows_device(name))
        .map(|name| directory.join(name))
        .find(|path| path.symlink_metadata().is_err())
        .expect("the sequence of file names is infinite");
    output::create_file(&path, text).map(|()| path)
}
