//! The language-independent facts about the error sites of one file, and the text processing that
//! produces them. `context/` combines the facts of all files.

pub mod clauses;
pub mod doc_comment;
pub mod fragment;

use foldhash::HashMap;

use super::expr::Expr;
use crate::model::{HintKind, LocationContext, SettingReference};

/// The facts of one file. Without `--context`, they contain no source text except names and codes.
#[derive(Default)]
pub struct FileFacts {
    /// By `ErrorSite::construct_index`.
    pub sites: HashMap<usize, SiteFacts>,
    pub uses: Vec<ErrorUse>,
    pub types: Vec<ErrorTypeFacts>,
    pub settings: Vec<SettingDefinition>,
    /// The name of each function, repeated for overloads.
    pub function_names: Vec<String>,
}

/// The facts about one statement or call that reports an error.
#[derive(Default)]
pub struct SiteFacts {
    /// The fields that need no other file. `placeholders` may include names that no message has.
    pub context: LocationContext,
    pub hints: Vec<(HintKind, Expr)>,
    /// The qualified names in the conditions and the message, which may refer to settings.
    pub referenced_names: Vec<String>,
    /// Set if the site defines a message that other code refers to by name.
    pub definition: Option<ErrorDefinition>,
    /// Set if the message wraps the error of another function.
    pub wrapped_calls: Option<WrappedCalls>,
}

/// A name with its qualifier: `ErrorCode.DISK_FULL`, `Error::Io` or `ErrClosed`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct QualifiedName {
    pub owner: Option<String>,
    pub name: String,
}

/// The constant, variant or class that has a message.
pub struct ErrorDefinition {
    pub name: QualifiedName,
    /// True if an argument of the constructor can replace the message.
    pub is_overridable: bool,
}

/// A statement or call that raises a named error, such as `return ErrClosed`.
pub struct ErrorUse {
    /// The class, and the constants among the arguments.
    pub names: Vec<QualifiedName>,
    pub has_arguments: bool,
    pub line: u32,
    /// The key of its facts in `FileFacts::sites`.
    pub construct_index: usize,
}

/// The calls whose error a site wraps.
pub struct WrappedCalls {
    /// The possible names of the called functions, as in `LocationContext::function`.
    pub function_names: Vec<String>,
    /// The exception types that are caught. Empty if any error is.
    pub caught_types: Vec<String>,
}

/// What the definition of an error class states about all its instances.
pub struct ErrorTypeFacts {
    pub name: String,
    pub code: Option<String>,
    /// The constants that every constructor passes to the base class, such as a table entry.
    pub base_constants: Vec<QualifiedName>,
    pub comment: Option<String>,
    pub hints: Vec<(HintKind, Expr)>,
}

/// A call or expression that declares or reads a setting.
#[derive(Clone)]
pub struct SettingDefinition {
    pub setting: SettingReference,
    pub binding: Option<SettingBinding>,
    /// The byte offset of the call in its file.
    pub offset: usize,
}

/// The name by which other code refers to a setting.
#[derive(Clone)]
pub enum SettingBinding {
    /// A constant or a variable outside functions.
    Global(QualifiedName),
    /// An attribute of the parsed command line: `timeout` for `options.timeout`.
    ParsedArgument(String),
}

impl QualifiedName {
    /// Returns the last two segments of `path`, or `None` if it is not a qualified name.
    pub fn parse(path: &str) -> Option<Self> {
        let segments = fragment::split_path(path).filter(|_| fragment::is_path(path));
        let segments: Vec<&str> = segments.collect();
        let (name, qualifiers) = segments.split_last()?;
        Some(Self {
            owner: qualifiers.last().map(|&owner| owner.to_owned()),
            name: (*name).to_owned(),
        })
    }
}
