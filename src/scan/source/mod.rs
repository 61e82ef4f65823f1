//! Parses one source file, and extracts its error sites and definitions. No syntax tree node
//! leaves this module.

mod branches;
mod candidates;
mod construct;
mod context;
mod declarations;
mod definitions;
mod functions;
mod grammar;
mod levels;
mod lower;
mod operands;
mod outline;
pub(super) mod preprocessor;
mod scopes;
mod signatures;
mod sites;
mod streams;
mod syntax_errors;
mod tables;
mod traversal;

use std::sync::OnceLock;

use tree_sitter::Query;

pub use self::context::SETTING_KEYWORDS;
use self::{
    context::MarkerIndex,
    grammar::TreeBuilder,
    lower::{ExprLowerer, WriteIndex},
    outline::SyntaxOutline,
};
use super::{
    languages::{LanguageFeature, SourceLanguage},
    source_file::ParsedSource,
    vocabulary::Vocabulary,
};

/// Parses the files of one language.
pub struct SourceParser {
    pub language: &'static SourceLanguage,
    pub vocabulary: Vocabulary,
    has_context: bool,
    tree_builder: TreeBuilder,
    /// Compiled on first use, because compiling every query takes longer than a small scan.
    query: OnceLock<Query>,
}

impl SourceParser {
    pub fn new(
        language: &'static SourceLanguage,
        custom_functions: &[String],
        has_context: bool,
    ) -> Self {
        Self {
            language,
            vocabulary: Vocabulary::new(language, custom_functions),
            has_context,
            tree_builder: TreeBuilder::new(language),
            query: OnceLock::new(),
        }
    }

    pub fn parse_source(&self, source: &str) -> ParsedSource {
        let features = self.language.features;
        let preprocessed = features
            .contains(&LanguageFeature::Preprocessor)
            .then(|| preprocessor::preprocess_source(source));
        let source = preprocessed.as_deref().unwrap_or(source);
        let grammar = (self.language.grammar)();
        let tree = self.tree_builder.build_tree(source);
        let query = self.query.get_or_init(|| {
            let mut query_source = self.language.query_source.to_owned();
            query_source.extend(
                self.has_context
                    .then_some(self.language.context_query_source),
            );
            Query::new(&grammar, &query_source).unwrap_or_else(|error| {
                panic!(
                    "cannot compile the query for {}: {error}",
                    self.language.name
                )
            })
        });

        let root = tree.root_node();
        let mut markers = MarkerIndex::default();
        let outline = SyntaxOutline::new(query, root, source, |query_match| {
            markers.add_match(query_match, query.capture_names());
        });
        let writes = WriteIndex::new(&outline);
        let mut lowerer = ExprLowerer::new(&outline, self.language, &self.vocabulary, &writes);
        let syntax_error = match features.contains(&LanguageFeature::IncompleteGrammar) {
            true => syntax_errors::find_unparsed_message(&lowerer, root),
            false => syntax_errors::iter_syntax_errors(root).next(),
        };
        let mut contents = summarize_source(&mut lowerer);
        contents.syntax_error_line = syntax_error.map(|node| node.start_position().row);
        contents.facts = context::extract_file_facts(
            &mut lowerer,
            &markers,
            root,
            &contents.sites,
            self.has_context,
        );
        contents.definitions.imports = declarations::list_imports(&lowerer);
        contents
    }
}

/// Returns the sites and the definitions of a file, except its imports.
fn summarize_source(lowerer: &mut ExprLowerer<'_, '_>) -> ParsedSource {
    let mut contents = ParsedSource {
        sites: sites::find_error_sites(lowerer),
        ..ParsedSource::default()
    };
    // A message constant that a site uses does not become a separate site.
    let used_assignments = std::mem::take(&mut lowerer.used_assignments);
    candidates::add_candidate_sites(lowerer, &mut contents.sites);
    definitions::extract_definitions(lowerer, &used_assignments, &mut contents);
    contents.sites.shrink_to_fit();
    contents.definitions.functions = functions::summarize_functions(lowerer, &contents.sites);
    contents.definitions.types = declarations::list_types(lowerer, &contents.sites);
    contents.definitions.namespace = declarations::find_namespace(lowerer.outline);
    contents
}
