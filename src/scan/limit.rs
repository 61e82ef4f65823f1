//! The limits that keep the time and memory of a scan linear in the size of the source.

use std::fmt;

/// A limit that a site has reached. The site then yields fewer or less specific messages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScanLimit {
    /// The nesting of operands and variables in one expression.
    ExpressionDepth,
    /// The variables that one expression expands. Definitions can grow exponentially.
    VariableExpansions,
    /// The length of a chain of constants and functions that refer to each other.
    ReferenceDepth,
    /// The bytes of text that the evaluation of one site copies.
    EvaluatedBytes,
    /// The messages of one site.
    Alternatives,
    /// The combinations of the independent alternatives in one message.
    Combinations,
    /// In bytes. Longer text is a help page or a document.
    MessageLength,
    /// The locations of one record.
    Locations,
}

impl ScanLimit {
    pub const fn get_maximum(self) -> usize {
        match self {
            Self::ExpressionDepth => 100,
            Self::VariableExpansions => 2000,
            Self::ReferenceDepth => 6,
            Self::EvaluatedBytes => 4_000_000,
            Self::Alternatives | Self::Locations => 1000,
            Self::Combinations => 12,
            Self::MessageLength => 4000,
        }
    }
}

impl fmt::Display for ScanLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = match self {
            Self::ExpressionDepth => "nested expressions",
            Self::VariableExpansions => "variables in one expression",
            Self::ReferenceDepth => "nested constants and function calls",
            Self::EvaluatedBytes => "bytes of text in one expression",
            Self::Alternatives => "messages in one statement",
            Self::Combinations => "combinations of alternatives in one message",
            Self::MessageLength => "bytes in one message",
            Self::Locations => "locations of one message",
        };
        let maximum = crate::text::format_number(self.get_maximum());
        write!(formatter, "{maximum} {unit}")
    }
}
