//! Encodes a name as one path segment.
//!
//! A segment depends only on its own name, so adding a tag never changes the path of another tag.
//! Segments are lowercase ASCII and valid on Windows. A name that is used verbatim never contains
//! `~`, which is reserved for digest and page number suffixes.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::{model::normalize_name, text};

// These limits keep every path within 180 characters, including separators and digests.
const MAX_OWNER_LENGTH: usize = 39;
const MAX_REPO_LENGTH: usize = 50;
pub(super) const MAX_NAME_LENGTH: usize = 64;
pub(super) const DIGEST_LENGTH: usize = 10;
const MAX_SLUG_LENGTH: usize = 50;

/// Derives a slug from `source_text`. Text without Latin letters is transliterated.
pub fn slugify_text(source_text: &str) -> String {
    let mut slug = to_ascii_kebab_case(source_text, MAX_SLUG_LENGTH);
    if !slug.contains(|c: char| c.is_ascii_alphabetic()) && !source_text.is_ascii() {
        slug = to_ascii_kebab_case(
            &deunicode::deunicode(
                &source_text[..source_text.floor_char_boundary(4 * MAX_SLUG_LENGTH)],
            )
            .replace('\'', ""),
            MAX_SLUG_LENGTH,
        );
    }
    if slug.is_empty() {
        "error".to_owned()
    } else {
        slug
    }
}

/// Like [`slugify_text`], but omits a last word that the length limit would truncate. Use it only
/// for a slug that is stored, because derived slugs must not change.
#[cfg(feature = "scan")]
pub fn slugify_words(source_text: &str) -> String {
    let mut slug = slugify_text(source_text);
    let longer_slug = to_ascii_kebab_case(source_text, MAX_SLUG_LENGTH + 1);
    let is_truncated = longer_slug
        .strip_prefix(&slug)
        .is_some_and(|rest| !rest.is_empty() && !rest.starts_with('-'));
    if let Some(index) = slug.rfind('-').filter(|_| is_truncated) {
        slug.truncate(index);
    }
    slug
}

/// Derives a slug from an error `code`: `PD:etcd:ErrGet` becomes `pd-etcd-errget`.
pub fn slugify_code(code: &str) -> Option<String> {
    Some(to_ascii_kebab_case(code, MAX_NAME_LENGTH)).filter(|slug| !slug.is_empty())
}

pub(super) fn encode_repo_directory(repo: &str) -> String {
    match repo.split_once('/') {
        Some((owner, name)) => [
            encode_directory_name(owner, MAX_OWNER_LENGTH),
            encode_directory_name(name, MAX_REPO_LENGTH),
        ]
        .join("/"),
        None => encode_directory_name(repo, MAX_REPO_LENGTH).into_owned(),
    }
}

/// Escapes `404`, because Cloudflare serves a `404.html` for every missing path in its directory.
pub(super) fn encode_page_name(name: &str) -> Cow<'_, str> {
    escape_reserved_name("404", encode_segment(name, MAX_NAME_LENGTH))
}

/// Escapes `node_modules`, because Wrangler does not upload it and most `.gitignore` files list it.
fn encode_directory_name(name: &str, max_length: usize) -> Cow<'_, str> {
    escape_reserved_name("node_modules", encode_segment(name, max_length))
}

/// Appends a constant suffix, so that the 404 page can redirect from the `reserved` name.
fn escape_reserved_name<'a>(reserved: &str, segment: Cow<'a, str>) -> Cow<'a, str> {
    if segment == reserved {
        format!("{reserved}~0").into()
    } else {
        segment
    }
}

/// Returns the normalised `name` if it is a safe segment, or else its ASCII part and a digest.
pub(super) fn encode_segment(name: &str, max_length: usize) -> Cow<'_, str> {
    let key = normalize_name(name);
    if is_safe_segment(&key, max_length) {
        return key;
    }
    let stem = to_ascii_kebab_case(&key, max_length - DIGEST_LENGTH - 1);
    let stem = if stem.is_empty() { "x" } else { &stem };
    format!("{stem}~{}", &text::compute_digest(&[&key])[..DIGEST_LENGTH]).into()
}

/// Returns true if Windows reserves the lowercase `file_name`, as it does `nul` and `aux.md`.
pub fn is_windows_device(file_name: &str) -> bool {
    match file_name.split('.').next().unwrap_or(file_name).as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        _ => false,
    }
}

fn is_safe_segment(name: &str, max_length: usize) -> bool {
    (1..=max_length).contains(&name.len())
        && name.bytes().all(is_safe_byte)
        && !name.starts_with(['.', '-'])
        // As a directory, such a name could collide with the file of another name.
        && ![".", ".html", ".jsonl"].iter().any(|suffix| name.ends_with(suffix))
        && name != "index"
        && !is_windows_device(name)
}

pub(super) fn is_safe_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.')
}

fn to_ascii_kebab_case(name: &str, max_length: usize) -> String {
    let unaccented: String = name
        .nfkd()
        .filter(|&c| !unicode_normalization::char::is_combining_mark(c))
        .collect();
    let kebab = text::to_kebab_case(&unaccented, |c| c.is_ascii_alphanumeric());
    kebab[..kebab.len().min(max_length)]
        .trim_end_matches('-')
        .to_owned()
}
