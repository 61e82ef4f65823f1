//! Evaluates the expressions that refer to the text of a key in a resource file.

use super::{evaluate::Evaluator, template::MessageTemplate};
use crate::scan::{
    expr::{CallExpr, Expr, is_phrase},
    format_style::FormatStyle,
    naming,
    reference::Reference,
    resources::{ResourceFormat, ResourceText},
};

/// A call looks up a key if its name or its receiver has one of these words.
#[rustfmt::skip]
const LOOKUP_WORDS: &[&str] = &[
    "bundle", "gettext", "intl", "lang", "localization", "localize", "localized", "localizer",
    "message", "messages", "msg", "nls", "resource", "resources", "string", "strings", "t", "text",
    "tr", "trans", "translate", "translation", "translator",
];
/// The names that do the same, and that are not words.
const LOOKUP_NAMES: &[&str] = &["_", "__", "i18n", "I18n", "l10n", "L10n"];
/// The keys of an object with one of these words in its name are not resource keys.
#[rustfmt::skip]
const DATA_WORDS: &[&str] = &[
    "conf", "config", "configuration", "env", "json", "options", "params", "preferences", "prefs",
    "properties", "props", "row", "settings",
];
/// The usual names of a class with a member for each key, other than the name of the bundle.
const ACCESSOR_CLASSES: &[&str] = &["Messages", "Res", "Resources", "SR", "Strings"];

impl<'a> Evaluator<'a> {
    /// Returns the text that `expr` looks up, if it does. `outer_values` fill it in unless the
    /// lookup has its own values.
    pub fn evaluate_resource(
        self,
        expr: &Expr,
        outer_values: &[Expr],
    ) -> Option<Vec<MessageTemplate>> {
        if !self.symbols.resources.has_keys() {
            return None;
        }
        let (resource, values) = match expr.resolve_variables() {
            Expr::Name(reference) => (self.find_member(reference)?, &[][..]),
            Expr::Call(call) => self.find_called_resource(call)?,
            _ => return None,
        };
        Some(self.fill_resource(
            resource,
            if values.is_empty() {
                outer_values
            } else {
                values
            },
        ))
    }

    /// Returns the text of `expr` if it is the key of an error, as in
    /// `new AppException("error.disk.full", path)`.
    pub fn evaluate_error_key(self, expr: &Expr, values: &[Expr]) -> Option<Vec<MessageTemplate>> {
        let key = self
            .symbols
            .resources
            .has_keys()
            .then(|| self.get_key(expr))??;
        let resource = self.find_key(key).filter(|resource| {
            key.contains(['.', '_', ':'])
                && (naming::has_error_word(key) || naming::has_failure_keyword(resource.text))
        })?;
        Some(self.fill_resource(resource, values))
    }

    fn fill_resource(self, resource: ResourceText<'_>, values: &[Expr]) -> Vec<MessageTemplate> {
        let has_index = (resource.text.split('{').skip(1))
            .any(|suffix| suffix.starts_with(|c: char| c.is_ascii_digit()));
        let style = match (resource.file.path.format, has_index) {
            (ResourceFormat::Properties, true) => FormatStyle::MessageFormat,
            (_, true) => FormatStyle::Braces,
            (ResourceFormat::Properties | ResourceFormat::Resx, _) => FormatStyle::Inferred,
            (ResourceFormat::Json | ResourceFormat::Po, _) => FormatStyle::Deferred,
        };
        self.evaluate_format(style, &Expr::Text(resource.text.to_owned()), values)
    }

    /// Returns the text and the values of `Strings.DiskFull(path)` or `getString("disk.full", path)`.
    fn find_called_resource(self, call: &CallExpr) -> Option<(ResourceText<'a>, &[Expr])> {
        if let Some(resource) = self.find_member(&call.callee) {
            return Some((resource, &call.arguments));
        }
        let owner = call.callee.get_owner().unwrap_or_default();
        let is_lookup = [owner, &call.callee.name]
            .iter()
            .any(|name| LOOKUP_NAMES.contains(name) || naming::has_word(name, LOOKUP_WORDS));
        if !is_lookup || naming::has_word(owner, DATA_WORDS) {
            return None;
        }
        // The key can follow a locale, a bundle or a class.
        let mut arguments = call.arguments.iter().enumerate().take(2);
        arguments.find_map(|(index, argument)| {
            let resource = match (self.get_key(argument), argument) {
                (Some(key), _) => self.find_key(key),
                (None, Expr::Name(constant)) if naming::is_capitalized(&constant.name) => {
                    self.find_key(&constant.name)
                }
                (None, Expr::Name(member)) => self.find_member(member),
                _ => None,
            };
            Some((resource?, &call.arguments[index + 1..]))
        })
    }

    /// Returns the text of a member of a generated class, such as `Resources.DiskFull`.
    fn find_member(self, reference: &Reference) -> Option<ResourceText<'a>> {
        let (resources, owner) = (self.symbols.resources, reference.get_owner()?);
        let find_in = |has_any_name: bool| {
            resources.find_text(&reference.name, self.file, |path| {
                matches!(
                    path.format,
                    ResourceFormat::Properties | ResourceFormat::Resx
                ) && (has_any_name || path.get_stem().eq_ignore_ascii_case(owner))
            })
        };
        naming::is_capitalized(owner).then_some(())?;
        find_in(false).or_else(|| ACCESSOR_CLASSES.contains(&owner).then(|| find_in(true))?)
    }

    /// Returns the text of `key`, which can start with the name of its bundle: `errors:diskFull`.
    fn find_key(self, key: &str) -> Option<ResourceText<'a>> {
        let resources = self.symbols.resources;
        resources.find_text(key, self.file, |_| true).or_else(|| {
            let (stem, key) = key.split_once([':', '.'])?;
            resources.find_text(key, self.file, |path| path.get_stem() == stem)
        })
    }

    /// Returns the literal that `expr` refers to, or the `id` of `{ id: "…" }`, unless it is a phrase.
    fn get_key<'e>(self, expr: &'e Expr) -> Option<&'e str>
    where
        'a: 'e,
    {
        match expr.resolve_variables() {
            Expr::Text(key) if !is_phrase(key) => Some(key),
            Expr::Name(reference) => {
                let (constant, evaluator) = self.resolve_constant(reference)?;
                evaluator.get_key(&constant.value)
            }
            Expr::Group(fields) => fields.iter().find_map(|field| match field {
                Expr::Pair { label, value } if label == "id" => self.get_key(value),
                _ => None,
            }),
            _ => None,
        }
    }
}
