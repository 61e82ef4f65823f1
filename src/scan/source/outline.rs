//! Runs a language's query on a syntax tree, and indexes the captured nodes by role.

use std::{cell::OnceCell, ops::Range};

use foldhash::{HashMap, HashMapExt};
use tree_sitter::{Node, Query, QueryMatch};

pub use super::construct::{Construct, InterpolationStyle, Operands, SyntaxRole};
use super::{construct::list_named_children, scopes::ScopeIndex, streams, traversal};
use crate::scan::expr::has_words;

/// The constructs of one source file.
pub struct SyntaxOutline<'t> {
    pub root: Node<'t>,
    pub source: &'t str,
    /// In source order, excluding test code.
    pub constructs: Vec<Construct<'t>>,
    /// The index into `constructs` for each node id, excluding statement roles.
    index_by_node: HashMap<usize, usize>,
    pub imports: Vec<Construct<'t>>,
    scopes: ScopeIndex,
    /// The offsets of the literals that have words, in order.
    prose_offsets: Vec<usize>,
    /// The variable or property that each anonymous function is assigned to, by node id.
    function_names: HashMap<usize, Node<'t>>,
    /// By the node id of the marker.
    heredoc_bodies: OnceCell<HashMap<usize, Node<'t>>>,
}

impl<'t> SyntaxOutline<'t> {
    /// Runs `query`, and passes each match that is not a construct to `on_other_match`.
    pub fn new(
        query: &Query,
        root: Node<'t>,
        source: &'t str,
        mut on_other_match: impl FnMut(&QueryMatch<'_, 't>),
    ) -> Self {
        let (mut constructs, mut imports) = (Vec::new(), Vec::new());
        traversal::run_query(
            query,
            root,
            source,
            |query_match| match Construct::from_match(query_match, query.capture_names()) {
                Some(
                    import @ Construct {
                        role: SyntaxRole::Import | SyntaxRole::WildcardImport,
                        ..
                    },
                ) => imports.push(import),
                Some(construct) => constructs.push(construct),
                None => on_other_match(query_match),
            },
        );
        streams::convert_streams(&mut constructs, source);
        constructs.sort_by_key(|construct| construct.node.start_byte());
        let test_ranges: Vec<_> = constructs
            .iter()
            .filter(|construct| construct.role == SyntaxRole::Test)
            .filter_map(|construct| find_annotated_range(construct.node))
            .collect();
        constructs.retain(|construct| {
            !test_ranges
                .iter()
                .any(|range| range.contains(&construct.node.start_byte()))
        });

        let mut index_by_node = HashMap::with_capacity(constructs.len());
        for (index, construct) in constructs.iter().enumerate() {
            if !construct.role.is_statement() {
                index_by_node.entry(construct.node.id()).or_insert(index);
            }
        }
        let scopes = constructs
            .iter()
            .enumerate()
            .filter_map(|(index, construct)| {
                let is_scope = matches!(
                    construct.role,
                    SyntaxRole::Block | SyntaxRole::Function | SyntaxRole::Type
                );
                (is_scope && index_by_node[&construct.node.id()] == index)
                    .then_some((index, construct.node))
            });
        Self {
            root,
            source,
            scopes: ScopeIndex::new(scopes.collect()),
            prose_offsets: list_prose_offsets(&constructs, source),
            function_names: map_function_names(&constructs),
            heredoc_bodies: OnceCell::new(),
            constructs,
            index_by_node,
            imports,
        }
    }

    pub fn iter_constructs(&self, role: SyntaxRole) -> impl Iterator<Item = &Construct<'t>> {
        let constructs = self.constructs.iter();
        constructs.filter(move |construct| construct.role == role)
    }

    /// Returns `true` if `node` contains a literal with words.
    pub fn has_prose(&self, node: Node<'t>) -> bool {
        let offsets = &self.prose_offsets;
        let next = offsets.get(offsets.partition_point(|&offset| offset < node.start_byte()));
        next.is_some_and(|&offset| offset < node.end_byte())
    }

    /// Returns the operands of the concatenation `join`, with those of its left operand in its
    /// place. A long chain is too deep for recursion.
    pub fn list_concatenated_nodes(&self, join: &Construct<'t>) -> Vec<Node<'t>> {
        let mut reversed = Vec::new();
        let mut next = Some(join).filter(|join| matches!(join.operands, Operands::None));
        while let Some(join) = next {
            reversed.extend(list_named_children(join.node).into_iter().rev());
            next = reversed
                .last()
                .and_then(|&first| self.get_construct(first))
                .filter(|first| {
                    first.role == SyntaxRole::Join
                        && matches!(first.operands, Operands::None)
                        && first.node.kind_id() == join.node.kind_id()
                });
            reversed.truncate(reversed.len() - usize::from(next.is_some()));
        }
        reversed.reverse();
        reversed
    }

    pub fn get_construct(&self, node: Node<'t>) -> Option<&Construct<'t>> {
        self.index_by_node
            .get(&node.id())
            .map(|&index| &self.constructs[index])
    }

    pub fn get_role(&self, node: Node<'t>) -> Option<SyntaxRole> {
        self.get_construct(node).map(|construct| construct.role)
    }

    pub fn get_text(&self, node: Node<'t>) -> &'t str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// Iterates over the blocks, the functions or the types that contain `node`, innermost first.
    pub fn iter_enclosing_constructs(
        &self,
        node: Node<'t>,
        role: SyntaxRole,
    ) -> impl Iterator<Item = &Construct<'t>> {
        let scopes = self
            .scopes
            .iter_enclosing(node)
            .map(|index| &self.constructs[index]);
        scopes.filter(move |construct| construct.role == role)
    }

    /// Returns the innermost block, function or type that contains `node`.
    pub fn find_enclosing_construct(
        &self,
        node: Node<'t>,
        role: SyntaxRole,
    ) -> Option<&Construct<'t>> {
        self.iter_enclosing_constructs(node, role).next()
    }

    pub fn find_enclosing_call(&self, node: Node<'t>) -> Option<&Construct<'t>> {
        let ancestors = std::iter::successors(self.find_statement(node), |ancestor| {
            ancestor.child_with_descendant(node)
        });
        ancestors
            .take_while(|ancestor| *ancestor != node)
            .filter_map(|ancestor| self.get_construct(ancestor))
            .filter(|construct| construct.role == SyntaxRole::Call)
            .last()
    }

    /// Returns the name of `function`, or of the variable that it is assigned to, or `""`.
    pub fn get_function_name(&self, function: &Construct<'t>) -> &'t str {
        let assigned_name = self.function_names.get(&function.node.id()).copied();
        let name = function
            .name
            .or(assigned_name)
            .map_or("", |name| self.get_text(name));
        let last_segment = name
            .trim_end_matches(['!', '?'])
            .rsplit(|c| !is_name_character(c))
            .next();
        last_segment.unwrap_or_default()
    }

    /// Returns the innermost function with a name that contains `node`.
    pub fn find_named_function(&self, node: Node<'t>) -> Option<&Construct<'t>> {
        self.iter_enclosing_constructs(node, SyntaxRole::Function)
            .find(|function| !self.get_function_name(function).is_empty())
    }

    /// Returns the type of which `function` is a method.
    pub fn find_method_owner(&self, function: &Construct<'t>) -> Option<&'t str> {
        let mut scopes = self
            .scopes
            .iter_enclosing(function.node)
            .map(|index| &self.constructs[index]);
        let parent = scopes.find(|scope| scope.role != SyntaxRole::Block);
        let type_name = parent
            .filter(|parent| parent.role == SyntaxRole::Type)
            .and_then(|parent| parent.name);
        function
            .receiver
            .or(type_name)
            .map(|name| self.get_unqualified_name(Some(name)))
    }

    /// Returns the name of the innermost type that contains `node`.
    pub fn find_enclosing_type_name(&self, node: Node<'t>) -> Option<&'t str> {
        let enclosing_type = self.find_enclosing_construct(node, SyntaxRole::Type)?;
        Some(self.get_unqualified_name(enclosing_type.name))
    }

    pub fn is_in_function(&self, node: Node<'t>) -> bool {
        self.find_enclosing_construct(node, SyntaxRole::Function)
            .is_some()
    }

    /// Returns `true` if the target of `assignment` is a field, as in `self.message = …`.
    pub fn is_field_assignment(&self, assignment: &Construct<'t>) -> bool {
        assignment
            .name
            .is_some_and(|name| self.get_text(name).contains(['.', '>', '@', '[']))
    }

    /// Returns the identifiers in the parameter list or the base class list of `construct`.
    pub fn iter_signature_names(&self, construct: &Construct<'t>) -> impl Iterator<Item = &'t str> {
        let signature = construct.signature.map_or("", |node| self.get_text(node));
        signature.split(|c| !is_name_character(c))
    }

    /// Returns the last segment of the path at `node`: `Map` for `java.util.Map<K, V>`. Returns
    /// `""` if there is none.
    pub fn get_unqualified_name(&self, node: Option<Node<'t>>) -> &'t str {
        let text = node.map_or("", |node| self.get_text(node));
        // A Ruby method can end with `!` or `?`.
        let text = text.strip_suffix(['!', '?']).unwrap_or(text);
        let path = match text.ends_with(['>', ']']) {
            true => text.split(['<', '[']).next().unwrap_or(text),
            false => text,
        };
        path.rsplit(|c| !is_name_character(c))
            .next()
            .unwrap_or_default()
    }

    /// Returns the body that belongs to the heredoc `marker`. Bodies are in the order of markers.
    pub fn find_heredoc_body(&self, marker: Node<'t>) -> Option<Node<'t>> {
        let bodies = self.heredoc_bodies.get_or_init(|| {
            let markers = self
                .iter_constructs(SyntaxRole::Heredoc)
                .map(|marker| marker.node.id());
            let bodies = self
                .iter_constructs(SyntaxRole::HeredocBody)
                .map(|body| body.node);
            markers.zip(bodies).collect()
        });
        bodies.get(&marker.id()).copied()
    }
}

fn list_prose_offsets(constructs: &[Construct<'_>], source: &str) -> Vec<usize> {
    let literals = constructs.iter().filter(|construct| match construct.role {
        SyntaxRole::String | SyntaxRole::Interpolated(_) => {
            has_words(&source[construct.node.byte_range()])
        }
        role => role == SyntaxRole::Heredoc,
    });
    literals.map(|literal| literal.node.start_byte()).collect()
}

fn map_function_names<'t>(constructs: &[Construct<'t>]) -> HashMap<usize, Node<'t>> {
    let is_anonymous = |function: &&Construct<'t>| {
        function.role == SyntaxRole::Function && function.name.is_none()
    };
    let ids: foldhash::HashSet<usize> = constructs
        .iter()
        .filter(is_anonymous)
        .map(|function| function.node.id())
        .collect();
    let names =
        constructs
            .iter()
            .filter_map(|construct| match (construct.role, &construct.operands) {
                (SyntaxRole::Assign | SyntaxRole::Pair, Operands::Nodes(values))
                    if ids.contains(&values[0].id()) =>
                {
                    Some((values[0].id(), construct.name?))
                }
                _ => None,
            });
    names.collect()
}

/// Returns the byte range of the item after `attribute`, skipping other attributes and comments.
fn find_annotated_range(attribute: Node<'_>) -> Option<Range<usize>> {
    std::iter::successors(attribute.next_named_sibling(), Node::next_named_sibling)
        .find(|node| node.kind_id() != attribute.kind_id() && !node.is_extra())
        .map(|item| item.byte_range())
}

pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
