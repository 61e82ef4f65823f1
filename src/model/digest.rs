//! The field `contextDigest` of an explanation, which identifies the code that it describes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The state of the source when an explanation was written or last confirmed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ContextDigest {
    pub functions: Vec<FunctionDigest>,
    /// The number of occurrences in the source of a literal part of each message. It increases
    /// when a throw site is added, but not when `scan` learns to recognise an existing one.
    #[serde(default)]
    pub occurrences: BTreeMap<String, usize>,
}

/// A function that raises the error, or a statement outside any function.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FunctionDigest {
    /// `None` for a statement or an anonymous function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The path from the repository root.
    pub file: String,
    pub digest: String,
    /// Used only to describe a change, and never to detect one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
}
