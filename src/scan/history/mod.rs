//! The history of every message: a table with one row for each error, and one column for each
//! revision. The revisions are the releases in version order, and then the working tree.
//!
//! ```text
//! stored records → table → clear the revisions to read → add each snapshot → assign ids → records
//!      (load)                        (update)                  (fold)         (identity)  (export)
//! ```
//!
//! A column depends only on its own revision and on the columns before it, so the table does not
//! depend on the order of scans. Only ids and slugs do, because they must not change.

mod changes;
mod commits;
mod correction;
mod entry;
mod export;
mod fold;
mod identity;
mod load;
mod releases;
mod retention;
mod revisions;
mod table;
mod unmerged;
mod update;
mod visibility;

pub use self::{
    changes::{ChangeKind, Differences, MessageChange},
    revisions::{RevisionReader, ScannedDirectory, describe_missing_repository},
    update::HistoryInputs,
};
