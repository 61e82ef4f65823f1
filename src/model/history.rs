//! The releases that have an error, as `scan` derives them from the project's tags.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Version;

/// The scanned releases that have an error. It states nothing about any other release.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ReleaseHistory {
    /// The releases that have the error, in ascending order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub releases: Vec<ReleaseRange>,
    /// The releases in which the scan could not determine whether the error exists.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<ReleaseRange>,
    /// The releases that added or restored the error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<String>,
    /// The releases that changed the message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reworded: Vec<String>,
    /// The releases that removed the error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<String>,
    /// Each variant of the message that a release has, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<ReleasedMessage>,
}

/// The first and the last version of a sequence of consecutive scanned releases.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ReleaseRange(pub String, pub String);

/// One variant of a message, and its location in the last release that has it.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReleasedMessage {
    /// The text of the variant. The default is the record's `errorMessage`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The releases that have this variant, in ascending order.
    pub releases: Vec<ReleaseRange>,
    /// The source file, relative to the repository.
    pub file_path: String,
    /// The line number in that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_number: Option<u32>,
    /// The commit that contains this location.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl ReleaseHistory {
    /// Returns the last release that has the error.
    pub fn get_last_release(&self) -> Option<&str> {
        self.releases.last().map(|ReleaseRange(_, last)| &**last)
    }

    /// Returns the release that removed the error, unless a later release has it again.
    pub fn find_final_removal(&self) -> Option<&str> {
        let removal = self.removed.last()?;
        self.is_after_last_release(removal).then_some(removal)
    }

    /// Returns `true` if the error is in the latest scanned release.
    pub fn is_in_latest_release(&self) -> bool {
        let unseen = self.unseen.iter().map(|ReleaseRange(_, last)| last);
        let mut other_releases = unseen.chain(&self.removed);
        !self.releases.is_empty() && !other_releases.any(|name| self.is_after_last_release(name))
    }

    fn is_after_last_release(&self, version: &str) -> bool {
        (self.get_last_release()).is_some_and(|last| Version::new(version) > Version::new(last))
    }
}
