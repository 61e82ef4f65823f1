//! `faultbook todo`: ranks the errors that need an explanation by their number of reports.

mod check;
#[cfg(feature = "scan")]
mod stale;
mod table;

use std::path::PathBuf;

use foldhash::HashSet;
use serde::Serialize;

pub use self::check::TodoRule;
#[cfg(feature = "scan")]
use self::stale::find_stale_explanations;
use super::Project;
use crate::{
    diagnostic::{Diagnostic, Result},
    progress::Progress,
};

/// The errors that need an explanation.
#[derive(Debug, Clone)]
pub struct TodoList {
    /// Sorted by descending `report_count`.
    pub items: Vec<TodoItem>,
    /// The number of distinct issues that report any error of the site.
    pub issue_count: usize,
    /// The number of those issues that report an explained error.
    pub explained_issue_count: usize,
    /// Set if explanations have a digest, and the source to compare it with was not found.
    pub source_warning: Option<Diagnostic>,
}

/// An error that needs an explanation.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TodoItem {
    /// The id of the record.
    pub id: String,
    /// The message.
    pub title: String,
    /// The reason for which the error is listed.
    pub status: TodoStatus,
    /// The number of distinct issues that report the error.
    pub report_count: usize,
    /// True if no release has the error, and it is not an internal assertion.
    #[serde(skip)]
    pub is_new: bool,
    /// Set if `status` is `Stale`.
    #[serde(flatten)]
    pub stale_file: Option<StaleFile>,
    /// The number of distinct issues that report an error without an explanation, up to this item.
    #[serde(skip)]
    pub covered_issue_count: usize,
}

/// An explanation that describes code that has changed.
#[derive(Debug, Clone, Serialize)]
pub struct StaleFile {
    /// The file of the explanation.
    pub file: PathBuf,
    /// One sentence for each change.
    pub changes: Vec<String>,
}

/// The reason for which an error is in a [`TodoList`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TodoStatus {
    /// The error has no explanation.
    Unexplained,
    /// The only explanation of the error is a draft.
    Draft,
    /// The code has changed since the explanation was written or confirmed.
    Stale,
}

impl Project {
    /// Lists the errors whose explanation is missing, a draft or stale, most reported first.
    pub fn list_todo_items(&self, progress: &dyn Progress) -> Result<TodoList> {
        let assembled = self.assemble_without_manuals(progress)?;
        let catalog = &assembled.site.catalog;
        let drafted_indexes: HashSet<usize> =
            assembled.pair_drafts().iter().map(|pair| pair.0).collect();
        let (mut stale_files, source_warning) = find_stale_explanations(&assembled);

        let (mut listed_keys, mut explained_keys) = (HashSet::default(), HashSet::default());
        let mut items = Vec::new();
        for index in assembled.rank_records_by_reports() {
            let record = &catalog.records[index];
            let reports = catalog.reports.get_reports(index);
            let keys = reports.iter().map(|report| report.key.as_str());
            let stale_file = stale_files.remove(&index).filter(|_| record.is_explained());
            match record.is_explained() {
                true => explained_keys.extend(keys),
                false => listed_keys.extend(keys),
            }
            let status = match stale_file {
                Some(_) => TodoStatus::Stale,
                None if record.is_explained() => continue,
                None if drafted_indexes.contains(&index) => TodoStatus::Draft,
                None => TodoStatus::Unexplained,
            };
            items.push(TodoItem {
                id: record.id.clone(),
                title: record.error_message.text().to_owned(),
                status,
                report_count: reports.len(),
                is_new: record.unreleased && !record.is_internal_assertion(),
                stale_file,
                covered_issue_count: listed_keys.len(),
            });
        }
        Ok(TodoList {
            items,
            issue_count: listed_keys.union(&explained_keys).count(),
            explained_issue_count: explained_keys.len(),
            source_warning,
        })
    }
}

#[cfg(not(feature = "scan"))]
fn find_stale_explanations(
    _: &super::AssembledSite,
) -> (
    std::collections::BTreeMap<usize, StaleFile>,
    Option<Diagnostic>,
) {
    Default::default()
}
