//! The language-independent representation of expressions and error sites. It contains only what
//! affects the text of a message.

use super::{
    format_style::FormatStyle, languages::SiteKind, limit::ScanLimit, reference::Reference,
};
use crate::words;

#[derive(Debug, Clone)]
pub enum Expr {
    /// A string literal, with its escape sequences resolved.
    Text(String),
    Number(String),
    /// A name that lowering did not resolve, such as `Messages.DISK_FULL`.
    Name(Reference),
    /// A name, and its value at the point of use.
    Variable {
        name: String,
        value: Box<Expr>,
    },
    /// The argument that the enclosing function receives for the parameter at this index.
    Parameter(usize),
    /// A concatenation or an interpolated string.
    Join(Vec<Expr>),
    /// Alternative values, such as the branches of `?:`.
    Choice(Vec<Expr>),
    /// A part of a string or list that a branch or a loop adds.
    Optional(Box<Expr>),
    /// A tuple, list, map or object.
    Group(Vec<Expr>),
    /// A named argument, or an entry of a map.
    Pair {
        label: String,
        value: Box<Expr>,
    },
    /// A call of a formatting function. The first argument is the template.
    Format {
        style: FormatStyle,
        arguments: Vec<Expr>,
    },
    Call(Box<CallExpr>),
    /// An expression that was not lowered, because of a limit.
    Truncated(ScanLimit),
    Unknown,
}

/// A call of a function that is not in the vocabulary, or that only its name marks as a reporter.
#[derive(Debug, Clone)]
pub struct CallExpr {
    pub callee: Reference,
    /// The class that the call constructs.
    pub class: Option<String>,
    /// A name for the return value: `size` for `getSize()`.
    pub result_name: String,
    pub arguments: Vec<Expr>,
    /// True if the call is also an error site, which produces the message in its arguments.
    pub is_site: bool,
}

/// A statement, call or table entry that reports an error, if its `requirement` is met.
#[derive(Debug)]
pub struct ErrorSite {
    pub kind: SiteKind,
    pub requirement: Option<SiteRequirement>,
    pub line: u32,
    /// Identifies the statement, call or table within its file.
    pub construct_index: usize,
    /// The function or class that a call refers to.
    pub callee: Option<Reference>,
    pub class: Option<String>,
    pub code: Option<String>,
    /// How the remaining arguments fill in the message, if that is known.
    pub style: Option<FormatStyle>,
    pub arguments: Vec<Expr>,
}

/// What other files, or the path of its file, must show for a site to report an error.
#[derive(Debug, PartialEq, Eq)]
pub enum SiteRequirement {
    /// `callee` is a reporter, or an error type.
    ReportingCallee,
    /// `class` is an error type.
    ErrorType,
    /// `class` is an error type whose message contains the attribute with this name.
    PrintedAttribute(Box<str>),
    /// The path of the file refers to errors.
    ErrorModule,
}

impl ErrorSite {
    pub fn new(kind: SiteKind, line: u32, construct_index: usize, arguments: Vec<Expr>) -> Self {
        Self {
            kind,
            requirement: None,
            line,
            construct_index,
            callee: None,
            class: None,
            code: None,
            style: None,
            arguments,
        }
    }
}

impl Expr {
    pub fn new_variable(name: &str, value: Self) -> Self {
        Self::Variable {
            name: name.to_owned(),
            value: Box::new(value),
        }
    }

    /// Returns the concatenation of `parts`, or the only part.
    pub fn from_parts(mut parts: Vec<Self>) -> Self {
        match parts.len() {
            1 => parts.remove(0),
            _ => Self::Join(parts),
        }
    }

    /// Returns the choice between `branches`, or the only branch.
    pub fn from_branches(mut branches: Vec<Self>) -> Self {
        match branches.len() {
            1 => branches.remove(0),
            _ => Self::Choice(branches),
        }
    }

    pub fn get_children(&self) -> &[Self] {
        match self {
            Self::Join(children) | Self::Choice(children) | Self::Group(children) => children,
            Self::Format { arguments, .. } => arguments,
            Self::Call(call) => &call.arguments,
            Self::Variable { value, .. } | Self::Pair { value, .. } | Self::Optional(value) => {
                std::slice::from_ref(value)
            }
            _ => &[],
        }
    }

    /// Returns `true` if `predicate` accepts this expression, or any expression in it.
    pub fn contains(&self, predicate: &impl Fn(&Self) -> bool) -> bool {
        let mut children = self.get_children().iter();
        predicate(self) || children.any(|child| child.contains(predicate))
    }

    /// Returns `true` if `predicate` accepts a literal in this expression.
    pub fn contains_text(&self, predicate: impl Fn(&str) -> bool) -> bool {
        self.contains(&|expr| matches!(expr, Self::Text(text) if predicate(text)))
    }

    /// Returns the placeholder name for this value, or `""` if the source does not name it.
    pub fn get_name(&self) -> &str {
        match self {
            Self::Name(reference) => &reference.name,
            Self::Variable { name, .. } => name,
            Self::Call(call) => &call.result_name,
            Self::Pair { label, .. } => label,
            _ => "",
        }
    }

    /// Returns the value of a variable, recursively. Returns any other expression unchanged.
    pub fn resolve_variables(&self) -> &Self {
        match self {
            Self::Variable { value, .. } => value.resolve_variables(),
            _ => self,
        }
    }

    /// Returns `true` if this is a string expression that contains a literal of several words.
    pub fn has_phrase(&self) -> bool {
        match self {
            Self::Text(text) => is_phrase(text),
            Self::Group(_) | Self::Call(_) => false,
            _ => self.get_children().iter().any(Self::has_phrase),
        }
    }
}

/// Returns `true` if `text` contains white space, a terminal escape or a script that is written
/// without spaces. Keys, paths and tokens contain none of these.
pub fn is_phrase(text: &str) -> bool {
    text.contains(|c: char| c.is_whitespace() || c == '\x1b' || words::is_unspaced(c))
}

/// Returns `true` if `text` is a phrase with a letter, and not only a separator.
pub fn has_words(text: &str) -> bool {
    is_phrase(text) && text.contains(char::is_alphabetic)
}
