//! Lowers the syntax nodes of an expression to an [`Expr`].

mod buffers;
mod call;
mod escapes;
mod interpolated;
mod literal;
mod macros;
mod names;
mod variables;
mod writes;

use foldhash::HashSet;
use tree_sitter::Node;

pub use self::{
    names::{SELF_NAMES, split_path},
    writes::WriteIndex,
};
use super::{
    construct::list_named_children,
    outline::{Construct, Operands, SyntaxOutline, SyntaxRole, is_name_character},
};
use crate::scan::{
    expr::Expr, languages::SourceLanguage, limit::ScanLimit, vocabulary::Vocabulary,
};

pub struct ExprLowerer<'a, 't> {
    pub outline: &'a SyntaxOutline<'t>,
    pub language: &'a SourceLanguage,
    pub vocabulary: &'a Vocabulary,
    pub writes: &'a WriteIndex<'a, 't>,
    /// The node ids of the assignments whose value a lowered expression has used.
    pub used_assignments: HashSet<usize>,
    /// The first segments of the references in lowered expressions.
    used_names: HashSet<Box<str>>,
    /// The variable that the current statement appends to.
    written_name: Option<&'t str>,
    depth: usize,
    /// The number of enclosing calls of unknown functions.
    call_depth: usize,
    expansion_count: usize,
}

impl<'a, 't> ExprLowerer<'a, 't> {
    pub fn new(
        outline: &'a SyntaxOutline<'t>,
        language: &'a SourceLanguage,
        vocabulary: &'a Vocabulary,
        writes: &'a WriteIndex<'a, 't>,
    ) -> Self {
        Self {
            outline,
            language,
            vocabulary,
            writes,
            used_assignments: HashSet::default(),
            used_names: HashSet::default(),
            written_name: None,
            depth: 0,
            call_depth: 0,
            expansion_count: 0,
        }
    }

    /// Lowers the operands of `construct`. If the query captured none, the named children are the
    /// operands, except in a call.
    pub fn lower_operands(&mut self, construct: &Construct<'t>) -> Vec<Expr> {
        let nodes = match &construct.operands {
            Operands::None if matches!(construct.role, SyntaxRole::Call | SyntaxRole::New) => {
                Vec::new()
            }
            Operands::None if construct.role == SyntaxRole::Join => {
                self.outline.list_concatenated_nodes(construct)
            }
            Operands::None => list_named_children(construct.node),
            Operands::Nodes(nodes) => nodes.clone(),
            Operands::List(list) => list_named_children(*list),
            Operands::Tokens(tokens) => return self.lower_macro_arguments(*tokens),
        };
        nodes
            .into_iter()
            .map(|node| self.lower_node(node))
            .collect()
    }

    pub fn lower_node(&mut self, node: Node<'t>) -> Expr {
        if self.depth == ScanLimit::ExpressionDepth.get_maximum() {
            return Expr::Truncated(ScanLimit::ExpressionDepth);
        }
        if self.depth == 0 {
            self.expansion_count = 0;
        }
        self.depth += 1;
        let expr = match self.outline.get_construct(node) {
            Some(construct) => self.lower_construct(construct),
            None => self.lower_name(self.outline.get_text(node), node),
        };
        self.depth -= 1;
        expr
    }

    fn lower_construct(&mut self, construct: &Construct<'t>) -> Expr {
        let node = construct.node;
        match construct.role {
            SyntaxRole::String => self.lower_string(node),
            SyntaxRole::Interpolated(style) => self.lower_interpolated(node, style),
            SyntaxRole::Newline => Expr::Text("\n".to_owned()),
            SyntaxRole::NameOf => {
                let mut names = self
                    .outline
                    .get_text(node)
                    .rsplit(|c| !is_name_character(c));
                Expr::Text(
                    names
                        .find(|name| !name.is_empty())
                        .unwrap_or_default()
                        .to_owned(),
                )
            }
            SyntaxRole::Heredoc => self
                .outline
                .find_heredoc_body(node)
                .map_or(Expr::Unknown, |body| self.lower_string(body)),
            SyntaxRole::Join => Expr::from_parts(self.lower_operands(construct)),
            SyntaxRole::Choice => Expr::Choice(self.lower_operands(construct)),
            SyntaxRole::Group => Expr::Group(self.lower_operands(construct)),
            SyntaxRole::Repetition => {
                let item = Expr::from_parts(self.lower_operands(construct));
                Expr::Group(vec![Expr::Optional(Box::new(item))])
            }
            SyntaxRole::Pair => {
                let key = construct
                    .name
                    .map_or("", |name| self.outline.get_text(name));
                Expr::Pair {
                    label: key.trim_matches(|c| !is_name_character(c)).to_owned(),
                    value: Box::new(Expr::from_parts(self.lower_operands(construct))),
                }
            }
            SyntaxRole::Call | SyntaxRole::New => self.lower_call(construct),
            SyntaxRole::Block => self.lower_block(node),
            _ => Expr::Unknown,
        }
    }

    /// Lowers the last statement of `block`, which can be a wrapper around an `if` or a `match`.
    fn lower_block(&mut self, block: Node<'t>) -> Expr {
        let Some(last) = list_named_children(block).pop() else {
            return Expr::Unknown;
        };
        let inner = last.named_child(0).filter(|inner| {
            self.outline.get_construct(last).is_none() && inner.byte_range() == last.byte_range()
        });
        self.lower_node(inner.unwrap_or(last))
    }
}
