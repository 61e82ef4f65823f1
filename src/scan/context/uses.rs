//! Links each defined message to the statements that raise it by name. Imports are not analyzed: a
//! name resolves only if exactly one definition matches it.

use std::path::Path;

use foldhash::HashMap;

use super::ContextIndex;
use crate::{
    model::LocationContext,
    scan::{
        facts::{ErrorDefinition, ErrorUse, QualifiedName},
        languages::LanguageFeature,
        message::Finding,
        naming,
        source_file::SourceFile,
    },
};

/// A definition, and the file that contains it.
type Candidate<'a> = (&'a ErrorDefinition, &'a SourceFile);

/// The statements that raise each definition.
pub struct UseIndex<'a> {
    context: &'a ContextIndex<'a>,
    /// By the file and the name of the definition.
    uses: HashMap<(&'a str, &'a QualifiedName), Vec<(&'a ErrorUse, &'a SourceFile)>>,
}

impl<'a> UseIndex<'a> {
    pub fn new(
        files: &'a [SourceFile],
        findings: &[Finding<'a>],
        context: &'a ContextIndex<'a>,
    ) -> Self {
        // A definition with several messages occurs several times, and is therefore ambiguous.
        let mut definitions: HashMap<&str, Vec<Candidate<'a>>> = HashMap::default();
        for finding in findings {
            if let Some(definition) = get_definition(finding) {
                definitions
                    .entry(&definition.name.name)
                    .or_default()
                    .push((definition, finding.file));
            }
        }
        let mut uses: HashMap<_, Vec<_>> = HashMap::default();
        for file in files {
            for error_use in &file.contents.facts.uses {
                for (name, naming_file) in list_names(error_use, file, context) {
                    if let Some(candidates) = definitions.get(name.name.as_str())
                        && let Some((definition, defining_file)) =
                            resolve_name(name, naming_file, candidates, context)
                        && !(definition.is_overridable && error_use.has_arguments)
                    {
                        let key = (defining_file.name.as_str(), &definition.name);
                        uses.entry(key).or_default().push((error_use, file));
                    }
                }
            }
        }
        Self { context, uses }
    }

    /// Returns the file, line and context of each statement that raises `finding` by name.
    pub fn list_uses(&self, finding: &Finding<'a>) -> Vec<(&'a SourceFile, u32, LocationContext)> {
        let key = get_definition(finding)
            .map(|definition| (finding.file.name.as_str(), &definition.name));
        let uses = key
            .and_then(|key| self.uses.get(&key))
            .into_iter()
            .flatten();
        uses.map(|&(error_use, file)| {
            (
                file,
                error_use.line,
                self.context
                    .describe_use(&file.contents.facts.sites[&error_use.construct_index], file),
            )
        })
        .collect()
    }
}

/// Returns the names that `error_use` raises, and the constants that their classes pass to a base
/// class, each with the file that contains the name.
fn list_names<'a>(
    error_use: &'a ErrorUse,
    file: &'a SourceFile,
    context: &ContextIndex<'a>,
) -> Vec<(&'a QualifiedName, &'a SourceFile)> {
    let classes = error_use
        .names
        .iter()
        .filter_map(|name| context.find_type(&name.name, file));
    let base_constants = classes.flat_map(|(class, class_file)| {
        class
            .base_constants
            .iter()
            .map(move |name| (name, class_file))
    });
    error_use
        .names
        .iter()
        .map(|name| (name, file))
        .chain(base_constants)
        .collect()
}

fn get_definition<'a>(finding: &Finding<'a>) -> Option<&'a ErrorDefinition> {
    finding.get_facts()?.definition.as_ref()
}

/// Returns the one of `candidates` that `name` refers to in `file`.
fn resolve_name<'a>(
    name: &QualifiedName,
    file: &SourceFile,
    candidates: &[Candidate<'a>],
    context: &ContextIndex<'_>,
) -> Option<Candidate<'a>> {
    let mut visible = candidates.iter().filter(|(definition, defining_file)| {
        // A type of the same name in another file may define no message.
        let type_name = definition
            .name
            .owner
            .as_ref()
            .unwrap_or(&definition.name.name);
        let is_type_visible = match context.find_type(type_name, file) {
            Some((_, type_file)) => type_file.name == defining_file.name,
            None => !context.types.contains_key(type_name.as_str()),
        };
        is_type_visible && is_visible(name, file, &definition.name, defining_file)
    });
    match (visible.next(), visible.next()) {
        (Some(&candidate), None) => Some(candidate),
        _ => None,
    }
}

/// Returns `true` if `name` in `file` can refer to `definition` in `defining_file`. Both have the
/// same last segment.
pub fn is_visible(
    name: &QualifiedName,
    file: &SourceFile,
    definition: &QualifiedName,
    defining_file: &SourceFile,
) -> bool {
    let language = file.get_language();
    let has_directory_scope = language.features.contains(&LanguageFeature::DirectoryScope);
    let mut modules = Path::new(defining_file.get_directory())
        .iter()
        .chain([defining_file.get_stem().as_ref()]);
    language.family == defining_file.get_language().family
        && match (&name.owner, &definition.owner) {
            (Some(owner), Some(defining_type)) => owner == defining_type,
            (Some(owner), None) if has_directory_scope => {
                Path::new(defining_file.get_directory()).ends_with(owner)
            }
            (Some(owner), None) => modules.any(|module| module.eq_ignore_ascii_case(owner)),
            (None, None) if has_directory_scope => {
                file.get_directory() == defining_file.get_directory()
            }
            (None, None) => naming::is_capitalized(&name.name) || file.name == defining_file.name,
            // A constant can be imported from its type.
            (None, Some(_)) => naming::is_upper_case(&name.name) || file.name == defining_file.name,
        }
}
