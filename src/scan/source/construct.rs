//! The captures of a language's query, and the construct that each match describes.

use tree_sitter::{Node, QueryMatch};

/// The function of a node. Each query pattern has exactly one capture that names a role. Its other
/// captures set the fields of the [`Construct`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SyntaxRole {
    /// A string literal. Named children without one of the next three roles are interpolated.
    String,
    Text,
    Escape,
    Delimiter,
    /// A literal whose text is its source, except for escape sequences and interpolated children.
    Interpolated(InterpolationStyle),
    /// A name for a line break, such as `std::endl`.
    Newline,
    /// A call whose value is the name of its argument.
    NameOf,
    /// A chain of `<<`, which `streams.rs` converts to other roles.
    Stream,
    /// The marker of a heredoc whose body is a separate node.
    Heredoc,
    HeredocBody,
    /// A concatenation, or a wrapper such as parentheses.
    Join,
    /// An expression whose value is one of its operands.
    Choice,
    /// A list, map or tuple.
    Group,
    /// A list with any number of its operand, such as a comprehension.
    Repetition,
    /// A named argument, or an entry of a map.
    Pair,
    Call,
    New,
    Throw,
    Assert,
    /// A call of the base class constructor.
    Super,
    Return,
    /// An attribute that contains a message, such as `#[error("…")]`.
    Template,
    /// An expression that stores or returns the text of an error, as in `*errmsg = "…"`.
    Message,
    Assign,
    /// A compound assignment such as `+=`.
    Append,
    Block,
    Function,
    Type,
    /// The import of the `@name`, or of the whole `@module`, under an optional `@alias`.
    Import,
    WildcardImport,
    /// The declaration of the file's package.
    Namespace,
    /// An attribute that marks the next item as test code.
    Test,
}

/// The syntax in the text of an interpolated literal for which its grammar has no nodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InterpolationStyle {
    Plain,
    /// Kotlin's `$name`.
    Dollar,
    /// C#'s `{{` and `}}`, and `""` in a verbatim literal.
    Braces,
    /// The directives of Scala's `f"$size%.2f"`.
    Printf,
}

impl SyntaxRole {
    fn from_capture_name(name: &str) -> Option<Self> {
        Some(match name {
            "string" => Self::String,
            "string.text" => Self::Text,
            "string.escape" => Self::Escape,
            "string.delimiter" => Self::Delimiter,
            "interpolated.plain" => Self::Interpolated(InterpolationStyle::Plain),
            "interpolated.dollar" => Self::Interpolated(InterpolationStyle::Dollar),
            "interpolated.braces" => Self::Interpolated(InterpolationStyle::Braces),
            "interpolated.printf" => Self::Interpolated(InterpolationStyle::Printf),
            "newline" => Self::Newline,
            "nameof" => Self::NameOf,
            "stream" => Self::Stream,
            "message" => Self::Message,
            "heredoc" => Self::Heredoc,
            "heredoc.body" => Self::HeredocBody,
            "concatenation" => Self::Join,
            "conditional" => Self::Choice,
            "collection" => Self::Group,
            "repetition" => Self::Repetition,
            "pair" => Self::Pair,
            "call" => Self::Call,
            "constructor" => Self::New,
            "throw" => Self::Throw,
            "assert" => Self::Assert,
            "super" => Self::Super,
            "return" => Self::Return,
            "attribute.message" => Self::Template,
            "assignment" => Self::Assign,
            "assignment.append" => Self::Append,
            "block" => Self::Block,
            "function" => Self::Function,
            "type" => Self::Type,
            "import" => Self::Import,
            "import.wildcard" => Self::WildcardImport,
            "namespace" => Self::Namespace,
            "attribute.test" => Self::Test,
            _ => return None,
        })
    }

    /// Returns `true` for a role that a node can have in addition to an expression role. For
    /// example, the last expression of a Ruby method is also its return statement.
    pub fn is_statement(self) -> bool {
        use SyntaxRole::*;
        matches!(
            self,
            Throw
                | Assert
                | Super
                | Return
                | Template
                | Message
                | Assign
                | Append
                | Namespace
                | Test
        )
    }
}

/// One match of the query.
pub struct Construct<'t> {
    pub role: SyntaxRole,
    pub node: Node<'t>,
    pub name: Option<Node<'t>>,
    /// The `@receiver` of a call or a method, or the `@module` of an import.
    pub receiver: Option<Node<'t>>,
    pub alias: Option<Node<'t>>,
    /// The `@parameters` of a function, or the `@base` of a type.
    pub signature: Option<Node<'t>>,
    pub operands: Operands<'t>,
}

/// The nodes that the query captured as the operands of a construct.
pub enum Operands<'t> {
    None,
    /// Each `@operand`.
    Nodes(Vec<Node<'t>>),
    /// The `@operands` node, whose named children are the operands.
    List(Node<'t>),
    /// The `@tokens` node of a macro call, in which commas separate the operands.
    Tokens(Node<'t>),
}

impl<'t> Construct<'t> {
    pub fn from_match(query_match: &QueryMatch<'_, 't>, capture_names: &[&str]) -> Option<Self> {
        let captures = query_match
            .captures()
            .iter()
            .map(|capture| (capture_names[capture.index as usize], capture.node));
        let (role, node) = captures
            .clone()
            .find_map(|(name, node)| Some((SyntaxRole::from_capture_name(name)?, node)))?;
        let mut construct = Self {
            role,
            node,
            name: None,
            receiver: None,
            alias: None,
            signature: None,
            operands: Operands::None,
        };
        for (name, node) in captures {
            match (name, &mut construct.operands) {
                ("name", _) => construct.name = Some(node),
                ("receiver" | "module", _) => construct.receiver = Some(node),
                ("alias", _) => construct.alias = Some(node),
                ("parameters" | "base", _) => construct.signature = Some(node),
                ("operand", Operands::Nodes(nodes)) => nodes.push(node),
                ("operand", operands) => *operands = Operands::Nodes(vec![node]),
                ("operands", operands) => *operands = Operands::List(node),
                ("tokens", operands) => *operands = Operands::Tokens(node),
                _ => {}
            }
        }
        Some(construct)
    }

    /// Returns the one-based line number of the name, because a call chain can start many lines
    /// before it.
    pub fn get_line_number(&self) -> u32 {
        self.name.unwrap_or(self.node).start_position().row as u32 + 1
    }
}

/// Returns the named children of `node`, excluding comments.
pub fn list_named_children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}
