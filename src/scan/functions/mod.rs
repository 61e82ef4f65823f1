//! Lists the functions and calls of one source file, and computes digests of their logic. Drafts
//! use this module, and `scan` itself does not.

mod digest;

use std::{
    ops::{Range, RangeInclusive},
    path::Path,
    sync::{LazyLock, OnceLock},
};

use tree_sitter::{Node, Parser, Point, Query, QueryCursor, QueryMatch, StreamingIterator, Tree};

use super::{
    languages::{LANGUAGES, LanguageFeature, SourceLanguage},
    source::preprocessor,
};
use crate::text;

/// A parsed source file.
pub struct FunctionIndex {
    pub source: String,
    /// In source order, so a function precedes the functions that it contains.
    pub functions: Vec<CodeSpan>,
    /// The name and the one-based line number of each call and constructor call.
    calls: Vec<(String, u32)>,
    language: &'static SourceLanguage,
    /// In a language with a preprocessor, only the line numbers of nodes apply to `source`.
    tree: Tree,
    /// The text that `tree` was parsed from, if it is not `source`.
    preprocessed: Option<String>,
}

/// A function, or a statement outside any function.
#[derive(Debug, Clone, PartialEq)]
pub struct CodeSpan {
    /// `None` for a statement or an anonymous function.
    pub name: Option<String>,
    /// The name of the enclosing type or of the receiver.
    pub owner: Option<String>,
    /// One-based.
    pub lines: RangeInclusive<u32>,
    bytes: Range<usize>,
}

/// Returns the name of the language of the file at `path`, or `None` if it is not supported.
pub fn find_language_name(path: &Path) -> Option<&'static str> {
    SourceLanguage::find_index(path).map(|index| LANGUAGES[index].name)
}

impl FunctionIndex {
    /// Returns `None` if the language of `path` is not supported.
    pub fn parse(path: &Path, source: String) -> Option<Self> {
        let language_index = SourceLanguage::find_index(path)?;
        let language = &LANGUAGES[language_index];
        let has_preprocessor = language.features.contains(&LanguageFeature::Preprocessor);
        let preprocessed = has_preprocessor.then(|| preprocessor::preprocess_source(&source));
        let text = preprocessed.as_ref().unwrap_or(&source);
        let tree = parse_text(language, text);
        let query = get_query(language_index);
        let (mut functions, mut types, mut calls) = (Vec::new(), Vec::new(), Vec::new());
        let mut cursor = QueryCursor::new();
        let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
        while let Some(query_match) = matches.next() {
            let find_node = |name| find_capture(query, query_match, name);
            let read_name = |node| get_unqualified_name(node, text);
            let name = find_node("name");
            if let Some(node) = find_node("function") {
                let name = name.or_else(|| node.parent()?.child_by_field_name("name"));
                functions.push(CodeSpan {
                    name: name.map(read_name),
                    owner: find_node("receiver").map(read_name),
                    ..CodeSpan::from_node(node)
                });
            } else if let Some((node, name)) = find_node("type").zip(name) {
                types.push((node.byte_range(), read_name(name)));
            } else if let Some((_, name)) = find_node("call").or(find_node("constructor")).zip(name)
            {
                calls.push((read_name(name), name.start_position().row as u32 + 1));
            }
        }
        functions.sort_by_key(|function| function.bytes.start);
        types.sort_by_key(|(bytes, _)| bytes.start);
        for function in functions.iter_mut().filter(|span| span.owner.is_none()) {
            let owner = types
                .iter()
                .rfind(|(bytes, _)| bytes.contains(&function.bytes.start));
            function.owner = owner.map(|(_, name)| name.clone());
        }
        drop(matches);
        Some(Self {
            source,
            functions,
            calls,
            language,
            tree,
            preprocessed,
        })
    }

    /// Returns the innermost named function that contains `line`, or else the outermost anonymous
    /// one.
    pub fn find_function(&self, line: u32) -> Option<&CodeSpan> {
        let functions = self.functions.iter();
        let mut enclosing = functions.filter(|function| function.lines.contains(&line));
        let named = enclosing.clone().rfind(|function| function.name.is_some());
        named.or_else(|| enclosing.next())
    }

    /// Returns the statement or definition that starts on `line`, or the outermost conditional
    /// statement around it. Returns `None` if the line is blank or does not exist.
    pub fn find_statement(&self, line: u32) -> Option<CodeSpan> {
        let row = line.checked_sub(1)? as usize;
        let parsed_text = self.preprocessed.as_ref().unwrap_or(&self.source);
        let text = parsed_text.lines().nth(row)?;
        let column = text.find(|c: char| !c.is_whitespace())?;
        let mut node = self.tree.root_node().descendant_for_point_range(
            Point { row, column },
            Point {
                row,
                column: column + 1,
            },
        )?;
        while let Some(parent) = node.parent().filter(|&parent| continues_line(parent, node)) {
            node = parent;
        }
        let conditional = std::iter::successors(Some(node), Node::parent)
            .filter(|ancestor| ancestor.child_by_field_name("condition").is_some())
            .last();
        Some(CodeSpan::from_node(conditional.unwrap_or(node)))
    }

    /// Iterates over the line numbers of the calls of a function or constructor named `name`.
    pub fn iter_call_lines(&self, name: &str) -> impl Iterator<Item = u32> {
        let calls = self.calls.iter();
        calls.filter_map(move |(callee, line)| (callee == name).then_some(*line))
    }

    /// Returns a digest of `span` that ignores its name, formatting and comments.
    pub fn compute_digest(&self, span: &CodeSpan) -> String {
        if self.preprocessed.is_some() {
            let (tree, text) = self.parse_original_lines(span);
            return digest::compute_digest(tree.root_node(), &text);
        }
        let root = self.tree.root_node();
        let node = root.descendant_for_byte_range(span.bytes.start, span.bytes.end);
        digest::compute_digest(node.unwrap_or(root), &self.source)
    }

    /// Returns true if any code in this file has `digest`, a result of [`Self::compute_digest`].
    pub fn contains_digest(&self, digest: &str) -> bool {
        if self.preprocessed.is_none() {
            return digest::contains_digest(self.tree.root_node(), &self.source, digest);
        }
        let statements = (1..=self.source.lines().count() as u32)
            .filter(|&line| self.find_function(line).is_none())
            .filter_map(|line| self.find_statement(line));
        self.functions
            .iter()
            .cloned()
            .chain(statements)
            .any(|span| {
                let (tree, text) = self.parse_original_lines(&span);
                digest::contains_digest(tree.root_node(), &text, digest)
            })
    }

    /// Parses the lines of `span` as they were written, so that a digest covers every branch of an
    /// `#if`, and does not depend on the preprocessor.
    fn parse_original_lines(&self, span: &CodeSpan) -> (Tree, String) {
        let lines = text::split_lines_inclusive(&self.source).take(*span.lines.end() as usize);
        let text = String::from_iter(lines.skip(*span.lines.start() as usize - 1));
        (parse_text(self.language, &text), text)
    }
}

impl CodeSpan {
    fn from_node(node: Node<'_>) -> Self {
        let (start, end) = (node.start_position(), node.end_position());
        // A node that includes its line break ends in column 0 of the next line.
        let last_line = end.row + usize::from(end.column > 0 || end.row == start.row);
        Self {
            name: None,
            owner: None,
            lines: start.row as u32 + 1..=last_line as u32,
            bytes: node.byte_range(),
        }
    }

    /// Returns the name with its owner, as in `Pool.acquire`.
    pub fn format_name(&self) -> Option<String> {
        let name = self.name.as_ref()?;
        Some(match &self.owner {
            Some(owner) => format!("{owner}.{name}"),
            None => name.clone(),
        })
    }
}

fn parse_text(language: &SourceLanguage, text: &str) -> Tree {
    let mut parser = Parser::new();
    parser
        .set_language(&(language.grammar)())
        .expect("the grammar's ABI version is supported by tree-sitter");
    parser
        .parse(text, None)
        .expect("the parser has a language and no cancellation callback")
}

/// Compiles the query of a language on first use.
fn get_query(language_index: usize) -> &'static Query {
    static QUERIES: LazyLock<Vec<OnceLock<Query>>> =
        LazyLock::new(|| LANGUAGES.iter().map(|_| OnceLock::new()).collect());
    QUERIES[language_index].get_or_init(|| {
        let language = &LANGUAGES[language_index];
        Query::new(&(language.grammar)(), language.query_source).unwrap_or_else(|error| {
            panic!("cannot compile the query for {}: {error}", language.name)
        })
    })
}

fn find_capture<'t>(
    query: &Query,
    query_match: &QueryMatch<'_, 't>,
    name: &str,
) -> Option<Node<'t>> {
    let mut captures = query_match.captures().iter();
    let capture = captures.find(|capture| query.capture_names()[capture.index as usize] == name)?;
    Some(capture.node)
}

/// Returns `Map` for `java.util.Map<K, V>` and for `*Map[K]`.
fn get_unqualified_name(node: Node<'_>, source: &str) -> String {
    let text = source.get(node.byte_range()).unwrap_or_default();
    let path = text.split(['<', '[']).next().unwrap_or(text);
    let mut segments = path.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
    let name = segments.find(|segment| !segment.is_empty());
    name.unwrap_or(text).to_owned()
}

/// Returns true if `parent` starts with `child`, and is not a list of statements on separate lines.
fn continues_line(parent: Node<'_>, child: Node<'_>) -> bool {
    parent.parent().is_some()
        && parent.start_byte() == child.start_byte()
        && child
            .next_sibling()
            .is_none_or(|next| next.start_position().row == child.end_position().row)
}
