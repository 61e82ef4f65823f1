//! Formats the result of `faultbook todo` as text.

use super::{StaleFile, TodoItem, TodoList, TodoStatus};
use crate::text;

/// In characters.
const MAX_TITLE_LENGTH: usize = 90;

impl TodoList {
    /// Formats the first `limit` items as a table.
    pub fn format_table(&self, limit: usize) -> String {
        let items = &self.items[..limit.min(self.items.len())];
        let Some(id_width) = items.iter().map(|item| item.id.chars().count()).max() else {
            return String::new();
        };
        let mut table = format!(
            "Reports  Covered  {:<11}  {:<id_width$}  Message\n",
            "Status", "Id"
        );
        for item in items {
            table += &format!(
                "{:>7}  {:>7}  {:<11}  {:<id_width$}  {}\n",
                text::format_number(item.report_count),
                self.format_share(item.covered_issue_count),
                match item.status {
                    TodoStatus::Unexplained => "unexplained",
                    TodoStatus::Draft => "draft",
                    TodoStatus::Stale => "stale",
                },
                item.id,
                text::truncate_to_line(&item.title, MAX_TITLE_LENGTH),
            );
        }
        table.chars().map(text::to_printable_char).collect()
    }

    /// Lists every stale explanation with its changes, whatever its rank.
    pub fn format_stale_files(&self) -> String {
        let mut list = String::new();
        for item in &self.items {
            if let Some(StaleFile { file, changes }) = &item.stale_file {
                list += &format!("\n{} ({}) is stale:\n", file.display(), item.id);
                list.extend(changes.iter().map(|change| format!("  - {change}\n")));
            }
        }
        if !list.is_empty() {
            list += "`faultbook confirm ID` records that an explanation still holds.\n\n";
        }
        list.chars().map(text::to_printable_char).collect()
    }

    /// States the share of the reports that explaining the first `limit` items would cover.
    pub fn format_conclusion(&self, limit: usize) -> String {
        let needs_explanation = |item: &&TodoItem| item.status != TodoStatus::Stale;
        let total_count = self.items.iter().filter(needs_explanation).count();
        if total_count == 0 {
            return "Every error has an explanation.".to_owned();
        }
        let listed = Vec::from_iter(self.items.iter().take(limit).filter(needs_explanation));
        let errors = text::format_count(total_count, "error");
        if self.issue_count == 0 {
            return format!(
                "{errors} to explain. `faultbook import-issues` ranks them by their reports."
            );
        }
        format!(
            "{errors} to explain. Explaining the first {} would cover {} of {}; explained errors \
             cover {}.\n`faultbook new ID` creates the file for an explanation, and \
             `faultbook draft` has a model draft it.",
            text::format_number(listed.len()),
            self.format_share(listed.last().map_or(0, |item| item.covered_issue_count)),
            text::format_count(self.issue_count, "report"),
            self.format_share(self.explained_issue_count),
        )
    }

    /// Rounds down, so that 100% means every issue.
    pub(super) fn format_share(&self, issue_count: usize) -> String {
        let percentage = (100 * issue_count).checked_div(self.issue_count);
        percentage.map_or_else(|| "-".to_owned(), |percentage| format!("{percentage}%"))
    }
}
