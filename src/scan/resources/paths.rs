//! Recognizes resource files, and derives their bundle and locale from their path.

use std::path::Path;

use super::formats::ResourceFormat;
use crate::text;

/// The ISO 639 codes that a path can contain. Some that are common abbreviations, such as `io` and
/// `ts`, are omitted.
const LANGUAGE_CODES: &str = "af am ar ast az be bg bn bo br bs ca ckb cs cy da de dsb el en eo es \
    et eu fa fi fil fo fr fy ga gd gl gu he hi hr hsb ht hu hy ia id in is it iw ja ka kab kk km kn \
    ko ku ky lb lo lt lv mk ml mn mr ms mt my nb ne nl nn no oc pa pl pt ro ru si sk sl sq sr sv sw \
    ta te tg th tk tl tr tt udm ug uk ur uz vi yue zh zu";
/// A JSON file is a resource only if its path contains one of these words.
#[rustfmt::skip]
const LOCALIZATION_WORDS: &[&str] = &[
    "i18n", "intl", "l10n", "lang", "langs", "language", "languages", "locale", "locales",
    "localization", "messages", "nls", "strings", "translation", "translations",
];
/// The same for the name of a `.properties` file without translations.
#[rustfmt::skip]
const BUNDLE_WORDS: &[&str] = &[
    "bundle", "error", "exception", "i18n", "l10n", "message", "msg", "resource", "string", "text",
];

#[derive(Debug, PartialEq, Eq)]
pub struct ResourcePath {
    pub format: ResourceFormat,
    /// The path without its locale and extension, which all files of a bundle share.
    pub bundle: String,
    /// A language tag such as `pt-BR`.
    pub locale: Option<String>,
}

impl ResourcePath {
    /// Returns `None` if the file at `path` is not a resource.
    pub fn parse(path: &Path) -> Option<Self> {
        let format = ResourceFormat::from_extension(path.extension()?.to_str()?)?;
        let path = path.with_extension("");
        let mut segments: Vec<&str> = path.iter().filter_map(|name| name.to_str()).collect();
        let has_localization_word = has_localization_word(&segments);
        let locale = match format {
            ResourceFormat::Properties => remove_locale_suffix(&mut segments, &['_']),
            ResourceFormat::Resx => remove_locale_suffix(&mut segments, &['.']),
            ResourceFormat::Json if !has_localization_word => return None,
            ResourceFormat::Json | ResourceFormat::Po => Some(
                remove_locale_segment(&mut segments)
                    .or_else(|| remove_locale_suffix(&mut segments, &['.', '_', '-']))?,
            ),
        };
        Some(Self {
            format,
            bundle: segments.join("/"),
            locale,
        })
    }

    /// Returns `true` unless the file may be a `.properties` file that contains configuration.
    pub fn is_message_file(&self) -> bool {
        let segments: Vec<&str> = self.bundle.rsplit('/').take(2).collect();
        let stem = segments[0].to_lowercase();
        self.format != ResourceFormat::Properties
            || self.locale.is_some()
            || has_localization_word(&segments)
            || BUNDLE_WORDS.iter().any(|word| stem.contains(word))
    }

    /// Returns `true` if the file has a locale other than English.
    pub fn is_translation(&self) -> bool {
        let language = self.locale.as_deref().and_then(|tag| tag.split('-').next());
        language.is_some_and(|language| language != "en")
    }

    /// Returns the last segment of `bundle`.
    pub fn get_stem(&self) -> &str {
        text::get_file_name(&self.bundle)
    }
}

fn has_localization_word(segments: &[&str]) -> bool {
    let mut words = segments
        .iter()
        .flat_map(|segment| segment.split(['.', '-', '_']));
    words.any(|word| {
        LOCALIZATION_WORDS
            .iter()
            .any(|expected| word.eq_ignore_ascii_case(expected))
    })
}

/// Removes the file or directory name that is a locale, as in `de.po` or `de/LC_MESSAGES/app.po`.
fn remove_locale_segment(segments: &mut Vec<&str>) -> Option<String> {
    let mut candidates = segments.iter().enumerate().rev().take(3);
    let (index, locale) =
        candidates.find_map(|(index, name)| Some((index, parse_locale(name)?)))?;
    segments.remove(index);
    Some(locale)
}

/// Removes the locale that follows one of `separators` in the file name: `messages_pt_BR`.
fn remove_locale_suffix(segments: &mut [&str], separators: &[char]) -> Option<String> {
    let stem = segments.last_mut()?;
    let (offset, locale) = stem
        .match_indices(separators)
        .find_map(|(offset, _)| Some((offset, parse_locale(&stem[offset + 1..])?)))?;
    *stem = &stem[..offset];
    Some(locale)
}

/// Converts a name such as `pt_BR`, `zh-Hans` or `sr@latin` to a language tag.
fn parse_locale(name: &str) -> Option<String> {
    let (name, modifier) = name.split_once('@').unwrap_or((name, ""));
    let mut subtags = name.split(['_', '-']);
    let language = subtags.next()?;
    let is_subtag = |subtag: &str| match subtag.as_bytes() {
        [_, _] => subtag.bytes().all(|byte| byte.is_ascii_alphabetic()),
        [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => true,
        _ => ["arab", "cyrl", "hans", "hant", "latn"].contains(&&*subtag.to_lowercase()),
    };
    let is_valid = LANGUAGE_CODES.split(' ').any(|code| code == language)
        && subtags.all(is_subtag)
        && modifier.bytes().all(|byte| byte.is_ascii_lowercase());
    let tag = name.replace('_', "-");
    is_valid.then(|| match modifier {
        "" => tag,
        _ => format!("{tag}-{modifier}"),
    })
}
