//! Tests that a URL is never reassigned, stays valid after ordinary edits, and is reported when it
//! is retired.

mod codes;
mod messages;
mod model;
mod new;
mod notes;
mod project_model;
pub mod random;
mod records;
mod scan_model;
mod upgrade;

use serde_json::{Value, json};

use crate::support::{Page, Project};

const REMOVAL_TITLE: &str = "No longer documented";

fn create_project() -> Project {
    let project = Project::new();
    project.write_config("repo = 'a/q'\nshort_links = true");
    project
}

fn create_minimal_record(message: &str) -> Value {
    json!({ "errorMessage": message })
}

/// Returns the path that the relative URL `href` refers to from the page at `path`.
fn resolve_url(path: &str, href: &str) -> String {
    let base_url = url::Url::parse(&format!("https://h.test/{path}")).unwrap();
    base_url.join(href).unwrap().path()[1..].to_owned()
}

/// Returns the page at `path`, or its target if it is a redirect.
#[track_caller]
fn follow_redirect(project: &Project, path: &str) -> Page {
    let page = project.read_page(path);
    match page.get_attributes("script", "data-target").pop() {
        Some(target) => project.read_page(&resolve_url(path, &target)),
        None => page,
    }
}

#[track_caller]
fn get_title(project: &Project, path: &str) -> String {
    follow_redirect(project, path).get_text("h1")
}

/// Returns the target paths of the links that `selector` matches on the page at `path`.
#[track_caller]
fn get_link_targets(project: &Project, path: &str, selector: &str) -> Vec<String> {
    let links = project.read_page(path).get_attributes(selector, "href");
    links.iter().map(|href| resolve_url(path, href)).collect()
}
