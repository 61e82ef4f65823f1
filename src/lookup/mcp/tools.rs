//! The MCP tools `search_errors` and `read_page`.
//!
//! The doc comments on the argument structs are sent to clients as part of the input schemas.

use rmcp::model::{CallToolResult, ContentBlock, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{ToolError, ToolSet, define_tool, parse_arguments, remove_format};
use crate::{
    diagnostic,
    lookup::{
        Lookup,
        engine::{Hit, Query},
        files::SiteRevision,
    },
    text,
};

const INSTRUCTIONS: &str = "This server searches the documented errors of one project. When a \
    command fails, pass its output to search_errors, and then read the fix with read_page.";
const SEARCH_ERRORS: &str = "search_errors";
const SEARCH_ERRORS_DESCRIPTION: &str = "Finds the documented errors in `text`, root cause first. \
    `verdict` rates the first hit: `confident` (it is the error), `likely`, `undocumented-cause` \
    (it only wraps the line in `undocumentedCause`, which has no page), `uncertain` (the hits are \
    only similar to the text), `results` (a plain list, for keywords) or `none`.";
const READ_PAGE: &str = "read_page";
const READ_PAGE_DESCRIPTION: &str = "Returns a complete page as Markdown: what an error means, \
    how to fix it and where it is raised, or a release note or guide.";

const DEFAULT_LIMIT: usize = 5;
/// The maximum number of pages that the error for an ambiguous code lists.
const MAX_LISTED_PAGES: usize = 20;
const MAX_TITLE_LENGTH: usize = 120;

#[derive(Deserialize, JsonSchema)]
struct SearchErrorsArguments {
    /// An error message, a stack trace, a complete log, an error code or keywords. Pass program
    /// output unedited.
    text: String,
    /// The maximum number of hits to return. The default is 5.
    #[schemars(transform = remove_format)]
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct ReadPageArguments {
    /// The `id` of a hit, an error code, or a link from one page of the site to another.
    id: String,
}

/// Runs tool calls against a site that stays open until it changes.
pub struct SiteTools<'a> {
    open_site: &'a dyn Fn() -> diagnostic::Result<Lookup>,
    site: Lookup,
    /// Read before `site` was opened, so that a concurrent rebuild is detected by the next call.
    /// If it is `None`, the next call reopens the site.
    revision: Option<SiteRevision>,
}

impl<'a> SiteTools<'a> {
    pub fn new(open_site: &'a dyn Fn() -> diagnostic::Result<Lookup>) -> diagnostic::Result<Self> {
        Ok(Self {
            open_site,
            site: open_site()?,
            revision: None,
        })
    }

    /// Reopens the site if its revision has changed, because the engine caches the old shards.
    fn refresh_site(&mut self) -> diagnostic::Result<&Lookup> {
        let files = &self.site.files;
        let revision = Some(
            files
                .read_revision()
                .map_err(|reason| files.create_error(reason))?,
        );
        if revision != self.revision {
            self.site = (self.open_site)()?;
            self.revision = revision;
        }
        Ok(&self.site)
    }
}

impl ToolSet for SiteTools<'_> {
    const INSTRUCTIONS: &'static str = INSTRUCTIONS;

    fn define_tools() -> Vec<Tool> {
        vec![
            define_tool::<SearchErrorsArguments>(SEARCH_ERRORS, SEARCH_ERRORS_DESCRIPTION),
            define_tool::<ReadPageArguments>(READ_PAGE, READ_PAGE_DESCRIPTION),
        ]
    }

    fn call_tool(
        &mut self,
        name: &str,
        arguments: Value,
    ) -> Option<Result<CallToolResult, ToolError>> {
        Some(match name {
            SEARCH_ERRORS => parse_arguments(arguments)
                .and_then(|arguments| search_errors(self.refresh_site()?, arguments)),
            READ_PAGE => parse_arguments(arguments)
                .and_then(|arguments| read_page(self.refresh_site()?, arguments)),
            _ => return None,
        })
    }

    fn discard_state(&mut self) {
        self.revision = None;
    }
}

fn search_errors(
    site: &Lookup,
    SearchErrorsArguments { text, limit }: SearchErrorsArguments,
) -> Result<CallToolResult, ToolError> {
    let query = Query {
        limit: limit.or(Some(DEFAULT_LIMIT)),
        ..Query::default()
    };
    let mut answer = site.search_text(&text, query)?;
    for hit in &mut answer.hits {
        hit.url.insert_str(0, site.base_url().unwrap_or_default());
    }
    Ok(CallToolResult::structured(json!({
        "verdict": answer.verdict,
        "undocumentedCause": answer.undocumented_cause,
        "total": answer.total_count,
        "hits": answer.hits,
    })))
}

fn read_page(
    site: &Lookup,
    ReadPageArguments { id }: ReadPageArguments,
) -> Result<CallToolResult, ToolError> {
    let hits = site
        .engine
        .find_pages(&id)
        .map_err(|reason| site.files.create_error(reason))?;
    let url_path = match &hits[..] {
        [hit] => &hit.url,
        [] => parse_internal_link(site, &id).ok_or_else(|| {
            ToolError(format!(
                "No page has the id or code `{id}`. Use {SEARCH_ERRORS} to find ids."
            ))
        })?,
        _ => return Err(create_ambiguity_error(&id, &hits)),
    };
    Ok(CallToolResult::success(vec![ContentBlock::text(
        site.read_page(url_path)?,
    )]))
}

/// Returns the path of `link` relative to the root of `site`, or `None` if `link` is not a link to
/// one of its pages.
fn parse_internal_link<'a>(site: &Lookup, link: &'a str) -> Option<&'a str> {
    let relative_link = link
        .strip_prefix(site.base_url().unwrap_or_default())
        .unwrap_or(link);
    let path = relative_link.split(['#', '?']).next()?;
    (path.contains('/') && !path.contains(':')).then_some(path)
}

fn create_ambiguity_error(code: &str, hits: &[Hit]) -> ToolError {
    let mut message = format!(
        "{} pages have the code `{code}`. Pass one of these ids:",
        hits.len()
    );
    for hit in hits.iter().take(MAX_LISTED_PAGES) {
        let title = text::truncate_to_line(&hit.title, MAX_TITLE_LENGTH);
        message += &format!("\n- {}: {title} ({})", hit.id, hit.repo);
    }
    ToolError(message)
}

#[cfg(test)]
mod tests {
    use std::{cell::Cell, fs};

    use rmcp::model::{CallToolRequestParams, ErrorCode};

    use super::*;
    use crate::{
        LockMode, Options, Project,
        lookup::{SearchEngine, SiteFiles},
    };

    #[test]
    fn panic_fails_one_request_and_the_next_request_succeeds() {
        let directory = tempfile::tempdir().unwrap();
        let config_path = directory.path().join("faultbook.toml");
        fs::write(&config_path, "repo = 'acme/app'").unwrap();
        fs::create_dir(directory.path().join("data")).unwrap();
        let record = json!({ "id": "quota", "errorMessage": "the tenant quota is exhausted" });
        fs::write(directory.path().join("data/quota.json"), record.to_string()).unwrap();
        let options = Options {
            config: Some(config_path),
            ..Options::default()
        };
        Project::open(options)
            .unwrap()
            .build(LockMode::Update, &())
            .unwrap();

        let should_panic = Cell::new(true);
        let open_site = || {
            let mut site =
                Lookup::open(SiteFiles::from_directory(directory.path().join("public")))?;
            if should_panic.get() {
                site.engine =
                    SearchEngine::new(|_| panic!("injected panic in load_files")).unwrap();
            }
            Ok(site)
        };
        let mut tools = SiteTools::new(&open_site).unwrap();
        let request = json!({ "name": SEARCH_ERRORS, "arguments": { "text": "tenant quota" } });
        let request: CallToolRequestParams = serde_json::from_value(request).unwrap();

        let error = tools.handle_request(request.clone()).unwrap_err();
        assert_eq!(error.code, ErrorCode::INTERNAL_ERROR);
        should_panic.set(false);
        let result = tools.handle_request(request).unwrap();
        assert_eq!(result.structured_content.unwrap()["hits"][0]["id"], "quota");
    }
}
