//! Selects the files that have no keyword, but that the parsed files show to be relevant: those that
//! define the text of a site, and those that use one of the project's reporters or error types.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    expr::{Expr, has_words},
    languages::LanguageFeature,
    message::MessageExtractor,
    naming,
    reference::{Qualifier, Reference},
    resources::ResourceIndex,
    source_file::SourceFile,
    symbols::{ImportTarget, Symbol},
};

/// The names that select a file, if it contains one.
#[derive(Default)]
pub struct SourceDemand {
    /// The language families and filters of each name, from all updates.
    known: HashMap<String, Vec<(&'static str, FileFilter)>>,
    /// The names that the last update added or changed, and a matcher for them.
    new_names: Vec<String>,
    matcher: Option<AhoCorasick>,
    /// For each file, at the last update.
    were_selected: Vec<bool>,
}

/// The further condition on a file that contains a name.
#[derive(PartialEq)]
enum FileFilter {
    Any,
    /// The name is followed by `=` or a similar token.
    Definition,
    Directory(String),
    Module(ImportTarget),
    /// The file also contains this name.
    Mention(String),
}

impl SourceDemand {
    /// Replaces the demand with what `files` need, except what earlier updates have demanded.
    /// Returns `false` if that is nothing.
    pub fn update(&mut self, files: &[SourceFile]) -> bool {
        let resources = ResourceIndex::default();
        let extractor = MessageExtractor::new(files, &resources);
        let demands = files.par_iter().enumerate().flat_map_iter(|(index, file)| {
            let is_new = self.were_selected.get(index) != Some(&true);
            let family = file.get_language().family;
            let mut demands = list_missing_definitions(file, &extractor, is_new);
            demands.extend(list_reporting_names(file, &extractor));
            demands
                .into_iter()
                .map(move |(name, filter)| (name, (family, filter)))
        });
        let demands: Vec<_> = demands.collect();
        self.were_selected = files.iter().map(|file| file.is_selected).collect();
        self.new_names.clear();
        for (name, filter) in demands {
            let filters = self.known.entry(name.clone()).or_default();
            if !name.is_empty() && !filters.contains(&filter) {
                filters.push(filter);
                self.new_names.push(name);
            }
        }
        self.new_names.sort_unstable();
        self.new_names.dedup();
        let matcher = AhoCorasick::new(&self.new_names);
        self.matcher =
            Some(matcher.expect("the name count is within the size limit of the automaton"));
        !self.new_names.is_empty()
    }

    /// Returns `true` if `file`, whose content is `bytes`, must be parsed.
    pub fn is_match(&self, file: &SourceFile, bytes: &[u8]) -> bool {
        let is_word_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut matches = self
            .matcher
            .iter()
            .flat_map(|matcher| matcher.find_overlapping_iter(bytes));
        matches.any(|found| {
            let (before, after) = (&bytes[..found.start()], &bytes[found.end()..]);
            let is_word = !before.last().is_some_and(is_word_byte)
                && !after.first().is_some_and(is_word_byte);
            let mut filters = self.known[&self.new_names[found.pattern().as_usize()]].iter();
            is_word
                && filters.any(|(family, filter)| {
                    *family == file.get_language().family && filter.is_match(file, bytes, after)
                })
        })
    }
}

impl FileFilter {
    /// `after` is the part of `bytes` that follows the name.
    fn is_match(&self, file: &SourceFile, bytes: &[u8], after: &[u8]) -> bool {
        match self {
            Self::Any => true,
            Self::Definition => matches!(
                after.trim_ascii_start(),
                [b'=' | b':' | b'(' | b'"' | b'[' | b'\\', ..]
            ),
            Self::Directory(directory) => file.get_directory() == directory,
            Self::Module(target) => target.may_be_in_file(file),
            Self::Mention(name) => memchr::memmem::find(bytes, name.as_bytes()).is_some(),
        }
    }
}

/// Returns the constants and functions in the sites of `file` that have no message yet. `is_new`
/// is true if the previous update did not see the file.
fn list_missing_definitions(
    file: &SourceFile,
    extractor: &MessageExtractor<'_>,
    is_new: bool,
) -> Vec<(String, FileFilter)> {
    let mut demands = Vec::new();
    for site in &file.contents.sites {
        // A site with a literal has its message, and an earlier update has seen most other sites.
        let is_settled = !is_new && site.requirement.is_none();
        if is_settled
            || site
                .arguments
                .iter()
                .any(|argument| matches!(argument, Expr::Text(text) if has_words(text)))
        {
            continue;
        }
        let mut references = Vec::new();
        collect_references(&site.arguments, &mut references);
        if !references.is_empty() && extractor.is_message_missing(site, file) {
            demands.extend(
                references
                    .into_iter()
                    .filter_map(|reference| locate_definition(reference, file)),
            );
        }
    }
    demands
}

fn collect_references<'e>(exprs: &'e [Expr], references: &mut Vec<&'e Reference>) {
    for expr in exprs {
        match expr {
            Expr::Name(reference) => references.push(reference),
            Expr::Format { arguments, .. } => {
                collect_references(arguments.get(..1).unwrap_or_default(), references)
            }
            Expr::Call(call)
                if call.class.is_none() || naming::has_message_word(&call.callee.name) =>
            {
                references.push(&call.callee);
                collect_references(&call.arguments, references);
            }
            _ => collect_references(expr.get_children(), references),
        }
    }
}

/// Returns the name and the filter that select the definition of `reference`, or `None` if it can
/// be in any file.
fn locate_definition(reference: &Reference, file: &SourceFile) -> Option<(String, FileFilter)> {
    if &*reference.name == Reference::ANY_PROPERTY {
        return locate_definition(&reference.to_parent()?, file);
    }
    let features = file.get_language().features;
    let imports = file
        .contents
        .definitions
        .find_imports(reference.get_root().unwrap_or("."));
    let target = imports
        .first()
        .map(|import| ImportTarget::new(import, reference, file));
    let name = target
        .as_ref()
        .map_or(&*reference.name, |target| &target.name)
        .to_owned();
    let filter = match (target, &reference.qualifier) {
        _ if naming::is_upper_case(&name) => FileFilter::Definition,
        (Some(target), _) => FileFilter::Module(target),
        (None, Qualifier::None) if features.contains(&LanguageFeature::DirectoryScope) => {
            FileFilter::Directory(file.get_directory().to_owned())
        }
        (None, Qualifier::None | Qualifier::SelfType(_))
            if naming::is_distinctive_method(&name) =>
        {
            naming::has_message_word(&name).then_some(FileFilter::Definition)?
        }
        (None, Qualifier::Path(_)) => FileFilter::Module(ImportTarget::from_qualifier(reference)),
        _ => return None,
    };
    Some((name, filter))
}

/// Returns the reporters and the error types that `file` defines.
fn list_reporting_names<'f>(
    file: &'f SourceFile,
    extractor: &'f MessageExtractor<'f>,
) -> impl Iterator<Item = (String, FileFilter)> {
    let definitions = &file.contents.definitions;
    let has_directory_scope =
        (file.get_language().features).contains(&LanguageFeature::DirectoryScope);
    let reporters = (definitions.functions.iter())
        .filter(|function| function.summary.is_some() && extractor.is_reporter(function))
        .map(move |function| {
            let filter = match &function.owner {
                _ if has_directory_scope && !naming::is_capitalized(&function.name) => {
                    FileFilter::Directory(file.get_directory().to_owned())
                }
                Some(owner) if !naming::is_distinctive_method(&function.name) => {
                    FileFilter::Mention(owner.to_string())
                }
                _ => FileFilter::Any,
            };
            (function.name.to_string(), filter)
        });
    let error_types = (definitions.types.iter())
        .filter(move |&item| extractor.symbols.is_error_type(Symbol { item, file }))
        .map(|class| (class.name.to_string(), FileFilter::Any));
    reporters.chain(error_types)
}
