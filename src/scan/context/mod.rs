//! Combines the facts of all files into the context of each finding: its class, the statements that
//! raise it by name, the settings that it refers to, and the errors that it wraps.

mod causes;
mod settings;
mod uses;

use foldhash::HashMap;

use self::settings::SettingIndex;
pub use self::{causes::link_causes, uses::UseIndex};
use super::{
    expr::Expr,
    facts::{ErrorTypeFacts, QualifiedName, SiteFacts},
    message::{Finding, MessageExtractor},
    naming,
    reference::Reference,
    source_file::SourceFile,
};
use crate::{
    model::{HintKind, LocationContext, Message, MessagePart, PlaceholderValue, SourceHint},
    secrets,
};

/// An error type, and the file that defines it.
type ErrorTypeDefinition<'a> = (&'a ErrorTypeFacts, &'a SourceFile);

/// The definitions of all files that contribute to the context of a finding.
pub struct ContextIndex<'a> {
    extractor: &'a MessageExtractor<'a>,
    types: HashMap<&'a str, Vec<ErrorTypeDefinition<'a>>>,
    settings: SettingIndex<'a>,
}

impl<'a> ContextIndex<'a> {
    pub fn new(files: &'a [SourceFile], extractor: &'a MessageExtractor<'a>) -> Self {
        let mut types: HashMap<_, Vec<_>> = HashMap::default();
        for file in files {
            for error_type in &file.contents.facts.types {
                types
                    .entry(error_type.name.as_str())
                    .or_default()
                    .push((error_type, file));
            }
        }
        Self {
            extractor,
            types,
            settings: SettingIndex::new(files),
        }
    }

    /// Returns the definition of the class `name` that is visible in `file`: the one in that file,
    /// or else the only one.
    fn find_type(&self, name: &str, file: &SourceFile) -> Option<ErrorTypeDefinition<'a>> {
        let definitions = self.types.get(name)?;
        let local = definitions
            .iter()
            .find(|(_, other)| other.name == file.name);
        let imported = match &definitions[..] {
            [only] if !naming::is_standard_class(name) => Some(only),
            _ => None,
        };
        let definition = local.or(imported).copied();
        definition.filter(|(_, other)| other.get_language().family == file.get_language().family)
    }

    fn find_error_type(&self, finding: &Finding<'_>) -> Option<ErrorTypeDefinition<'a>> {
        self.find_type(finding.class.as_deref()?, finding.file)
    }

    /// Returns the code that the class of `finding` declares, or passes to its base class.
    pub fn find_class_code(&self, finding: &Finding<'_>) -> Option<String> {
        let (error_type, file) = self.find_error_type(finding)?;
        let mut entry_codes =
            error_type
                .base_constants
                .iter()
                .filter_map(|QualifiedName { owner, name }| {
                    let reference = Reference::new(owner.as_deref(), name);
                    let constant = self.extractor.symbols.resolve_constant(&reference, file)?;
                    constant.item.entry.as_ref()?.code.clone()
                });
        let code = error_type.code.clone().or_else(|| entry_codes.next());
        code.filter(|code| !secrets::contains_secret(code))
    }

    pub fn find_class_comment(&self, finding: &Finding<'_>) -> Option<String> {
        self.find_error_type(finding)?.0.comment.clone()
    }

    /// Returns the context of the site of `finding`, in the record with `record_message`.
    pub fn describe_finding(&self, finding: &Finding<'_>, record_message: &str) -> LocationContext {
        let Some(facts) = finding.get_facts() else {
            return LocationContext::default();
        };
        let mut hints = self.evaluate_hints(&facts.hints, finding.file);
        if let Some((error_type, file)) = self.find_error_type(finding) {
            let mut class_hints = self.evaluate_hints(&error_type.hints, file);
            class_hints.retain(|hint| facts.hints.iter().all(|(kind, _)| *kind != hint.kind));
            hints.extend(class_hints);
        }
        hints.retain(|hint| *hint.text != finding.message);
        hints.sort_by_key(|hint| hint.kind);

        let texts = hints
            .iter()
            .map(|hint| &*hint.text)
            .chain([&*finding.message]);
        LocationContext {
            settings: self.settings.resolve_settings(facts, texts, finding.file),
            hints: hints.into(),
            placeholders: match finding.is_indirect {
                true => Box::default(),
                false => rename_placeholders(
                    &facts.context.placeholders,
                    &finding.message,
                    record_message,
                ),
            },
            outcome: finding.reporter_outcome.or(facts.context.outcome),
            ..facts.context.clone()
        }
    }

    /// Returns the context of a statement in `file` that raises an error by name.
    fn describe_use(&self, facts: &SiteFacts, file: &SourceFile) -> LocationContext {
        LocationContext {
            settings: self
                .settings
                .resolve_settings(facts, std::iter::empty(), file),
            placeholders: Box::default(),
            ..facts.context.clone()
        }
    }

    fn evaluate_hints(&self, hints: &[(HintKind, Expr)], file: &SourceFile) -> Vec<SourceHint> {
        let evaluated = hints.iter().filter_map(|(kind, expr)| {
            let text = self.extractor.evaluate_hint(expr, file)?.into();
            Some(SourceHint { kind: *kind, text })
        });
        evaluated.collect()
    }
}

/// Returns those of `values` that `message` prints, with the names of the placeholders at the same
/// positions in `record_message`.
fn rename_placeholders(
    values: &[PlaceholderValue],
    message: &str,
    record_message: &str,
) -> Box<[PlaceholderValue]> {
    if values.is_empty() {
        return Box::default();
    }
    let [names, record_names] = [message, record_message].map(list_placeholder_names);
    let renamed = values.iter().filter_map(|value| {
        let name = record_names.get(names.iter().position(|name| **name == *value.name)?)?;
        let is_distinct = record_names
            .iter()
            .zip(&names)
            .all(|(other, own)| other != name || **own == *value.name);
        (is_distinct && !name.is_empty()).then(|| PlaceholderValue {
            name: name.as_str().into(),
            expression: value.expression.clone(),
        })
    });
    renamed.collect()
}

fn list_placeholder_names(message: &str) -> Vec<String> {
    let message = Message::new(message.to_owned());
    let names = message.iter_parts().filter_map(|part| match part {
        MessagePart::Placeholder(text) => Some(text.trim_matches(['{', '}']).to_owned()),
        MessagePart::Fixed(_) => None,
    });
    names.collect()
}
