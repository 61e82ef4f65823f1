//! Keeps the URLs of an error code valid after records with that code are removed or renumbered.
//!
//! A code has a list at `codes/<code>.html` only while at least two records have it. If one record
//! remains, the path redirects to it. If none remains, the path has a removal page, which
//! `go.html?id=<code>` also finds.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use foldhash::HashMap;

use super::{
    registration::PageIdentity,
    registry::Registry,
    stubs::{self, StubKind, StubPage},
};
use crate::{
    model::{Record, normalize_name},
    paths,
};

/// The pages that have or had one code.
#[derive(Default)]
struct CodeUsage<'a> {
    /// The code as it was written in one of `former_pages`.
    code: &'a str,
    current_pages: Vec<usize>,
    former_pages: Vec<usize>,
}

/// Adds the code of each of `records` to its page. The site does not refer to unlisted records, so
/// their codes are cleared.
pub fn store_codes(records: &[Arc<Record>], identities: &[PageIdentity], registry: &mut Registry) {
    for (record, identity) in records.iter().zip(identities) {
        let page = &mut registry[identity.page];
        if record.unlisted {
            page.codes.clear();
        } else if let Some(code) = &record.error_code {
            page.add_code(code);
        }
    }
}

/// Returns a stub for each code that a page no longer has, unless the code still has a list.
pub fn build_code_stubs(
    records: &[Arc<Record>],
    identities: &[PageIdentity],
    registry: &Registry,
    is_current: &[bool],
) -> Vec<StubPage> {
    let current_codes: HashMap<usize, Cow<'_, str>> = records
        .iter()
        .zip(identities)
        .filter(|(record, _)| !record.unlisted)
        .filter_map(|(record, identity)| {
            Some((identity.page, normalize_name(record.error_code.as_ref()?)))
        })
        .collect();
    let mut usages: BTreeMap<Cow<'_, str>, CodeUsage<'_>> = BTreeMap::new();
    for (index, page) in registry.pages().iter().enumerate() {
        for code in &page.codes {
            let key = normalize_name(code);
            if current_codes.get(&index) != Some(&key) {
                let usage = usages.entry(key).or_default();
                usage.code = usage.code.max(code);
                usage.former_pages.push(index);
            }
        }
    }
    for (&page, key) in &current_codes {
        if let Some(usage) = usages.get_mut(key) {
            usage.current_pages.push(page);
        }
    }
    usages
        .values()
        .filter_map(|usage| usage.build_stub(registry, is_current))
        .collect()
}

/// Returns a short link for each current code of a listed record, and for each of `code_stubs`. A
/// code that has become shared leads to its list, because released programs print these links.
pub fn build_code_short_links(
    records: &[Arc<Record>],
    identities: &[PageIdentity],
    registry: &Registry,
    code_stubs: &[StubPage],
) -> Vec<StubPage> {
    let mut kinds: BTreeMap<String, StubKind> = BTreeMap::new();
    for (record, identity) in records.iter().zip(identities) {
        if let Some(code) = record.error_code.as_ref().filter(|_| !record.unlisted) {
            let path = paths::build_code_path(code);
            let kind = match kinds.contains_key(&path) {
                true => StubKind::RedirectToList {
                    path: path.clone(),
                    entries: 1,
                },
                false => StubKind::Redirect(registry[identity.page].path.clone()),
            };
            kinds.insert(path, kind);
        }
    }
    for stub in code_stubs {
        kinds.entry(stub.path.clone()).or_insert(stub.kind.clone());
    }
    let links = kinds.into_iter().map(|(code_path, kind)| StubPage {
        path: paths::convert_to_short_link_path(&code_path),
        kind,
    });
    links.collect()
}

impl CodeUsage<'_> {
    fn build_stub(&self, registry: &Registry, is_current: &[bool]) -> Option<StubPage> {
        let kind = match self.current_pages[..] {
            [] => self.choose_removal_kind(registry, is_current)?,
            [page] => StubKind::Redirect(registry[page].path.clone()),
            _ => return None,
        };
        Some(StubPage {
            path: paths::build_code_path(self.code),
            kind,
        })
    }

    /// Returns `None` if all `former_pages` are drafts. The removal page has a possible successor
    /// if the former pages lead to exactly one record.
    fn choose_removal_kind(&self, registry: &Registry, is_current: &[bool]) -> Option<StubKind> {
        let mut successors = Vec::new();
        for &page in &self.former_pages {
            match stubs::choose_stub_kind(page, registry, is_current) {
                Some(StubKind::Unavailable) => return Some(StubKind::Unavailable),
                Some(StubKind::Redirect(path)) => successors.push(Some(path)),
                Some(StubKind::Removed {
                    possible_successor, ..
                }) => successors.push(possible_successor),
                Some(StubKind::RedirectToList { .. } | StubKind::RemovedUnlisted) | None => {}
            }
        }
        successors.dedup();
        let possible_successor = successors.pop()?.filter(|_| successors.is_empty());
        Some(StubKind::Removed {
            id: self.code.to_owned(),
            possible_successor,
        })
    }
}
