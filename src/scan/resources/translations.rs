//! Reads the translations of the texts that error messages use.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{ResourceBundle, ResourceFailures, ResourceFile, ResourceIndex};

/// The translations of each untranslated text, by locale.
pub type TranslationTable = HashMap<String, BTreeMap<String, String>>;

impl ResourceIndex {
    /// Returns `true` if there is a file for one of `locales`, the setting `scan.locales`.
    pub fn has_translations(&self, locales: Option<&[String]>) -> bool {
        self.iter_translated_files(locales).next().is_some()
    }

    /// Reads the translations of `used_texts` into `locales`. If several bundles translate a text,
    /// the first in path order applies.
    pub fn read_translations(
        &self,
        used_texts: &HashSet<String>,
        locales: Option<&[String]>,
    ) -> (TranslationTable, ResourceFailures) {
        let files = Vec::from_iter(self.iter_translated_files(locales));
        let results = files.par_iter().map(|(bundle, file, _)| {
            // A key without an untranslated entry is itself the text, as in gettext.
            let entries = file
                .read_entries()?
                .into_iter()
                .filter_map(|(key, translation)| {
                    let text = used_texts.get(bundle.texts.get(&key).unwrap_or(&key))?;
                    Some((text, translation))
                });
            Ok(entries.collect())
        });
        let results: Vec<Result<Vec<_>, Box<_>>> = results.collect();

        let (mut table, mut failures) = (TranslationTable::default(), Vec::new());
        for ((_, file, locale), result) in files.into_iter().zip(results) {
            let entries = result.unwrap_or_else(|warning| {
                failures.push((file.name.clone(), *warning));
                Vec::new()
            });
            for (text, translation) in entries {
                let translations = table.entry(text.clone()).or_default();
                translations.entry(locale.to_owned()).or_insert(translation);
            }
        }
        (table, failures)
    }

    fn iter_translated_files(
        &self,
        locales: Option<&[String]>,
    ) -> impl Iterator<Item = (&ResourceBundle, &ResourceFile, &str)> {
        let files = self.bundles.iter().flat_map(|bundle| {
            // The first file is the untranslated one, unless the keys are the texts.
            let first_index = usize::from(!bundle.files[0].path.is_translation());
            let files = bundle.files[first_index..].iter();
            files.filter_map(move |file| Some((bundle, file, file.path.locale.as_deref()?)))
        });
        files.filter(move |(_, _, locale)| {
            locales.is_none_or(|patterns| {
                patterns
                    .iter()
                    .any(|pattern| is_locale_match(locale, pattern))
            })
        })
    }
}

/// Returns `true` if `locale` is `pattern` or a variant of it, as `pt-BR` is of `pt`.
fn is_locale_match(locale: &str, pattern: &str) -> bool {
    let mut subtags = locale.split('-');
    (pattern.split(['-', '_'])).all(|expected| {
        subtags
            .next()
            .is_some_and(|subtag| subtag.eq_ignore_ascii_case(expected))
    })
}
