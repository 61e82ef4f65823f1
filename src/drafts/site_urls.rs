//! Finds the URLs in the source that point at this site, and reports those that have no page.

use foldhash::HashSet;
use percent_encoding::percent_decode_str;
use url::Position;

use super::repository::{SourceRepository, compute_line_number, is_test_file};
use crate::{
    diagnostic::{Diagnostic, Problem},
    model::RecordNameIndex,
    paths, secrets,
    site::Site,
};

/// The characters that end a URL in source code or markup.
const DELIMITERS: &str = "\"'`<>()[]\\|,;";
/// The characters that start a placeholder, as in `{code}`, `$code`, `%s` and `*`.
const PLACEHOLDER_MARKERS: [char; 4] = ['{', '$', '%', '*'];
/// A URL that ends in one of these characters can be a prefix to which a program appends a name.
const PREFIX_ENDINGS: [char; 4] = ['/', '-', '_', '='];

struct SiteUrlChecker<'a> {
    site: &'a Site,
    paths: HashSet<&'a str>,
}

/// Returns a warning for each URL under the base URL of `site` that leads to no file.
pub fn check_site_urls(site: &Site, repository: &SourceRepository) -> Vec<Diagnostic> {
    let Some(base_url) = &site.settings.base_url else {
        return Vec::new();
    };
    // Without the scheme, this also finds `http` links to an `https` site.
    let base = &base_url[Position::AfterScheme..];
    let finder = memchr::memmem::Finder::new(base);
    let checker = SiteUrlChecker {
        site,
        paths: site.files.iter().map(|file| &*file.path).collect(),
    };
    let is_selected = |name: &str| !is_test_file(name) && !repository.is_excluded(name);
    let diagnostics = repository.search_files(is_selected, |name, text| {
        let mut diagnostics = Vec::new();
        for offset in finder.find_iter(text.as_bytes()) {
            let suffix = extract_url_suffix(&text[offset + base.len()..]);
            if let Some(suffix) = suffix.filter(|suffix| !checker.has_target(suffix)) {
                let url = secrets::redact_text(&format!("{base_url}{suffix}")).into_owned();
                let index = compute_line_number(text, offset) as usize - 1;
                let path = repository.format_path(name);
                let diagnostic = Problem::DeadSiteUrl { url }.report_on_line(&path, index, "");
                diagnostics.push(checker.add_case_hint(diagnostic, suffix));
            }
        }
        Some(diagnostics)
    });
    diagnostics.into_iter().flatten().collect()
}

/// Returns the start of `text` that belongs to a URL, without its fragment. Returns `None` if a
/// program completes the URL at run time.
fn extract_url_suffix(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_ascii_graphic() || c == '#' || DELIMITERS.contains(c));
    let (suffix, remainder) = text.split_at(end.unwrap_or(text.len()));
    let has_placeholder = suffix.contains(PLACEHOLDER_MARKERS)
        || remainder.starts_with("#{")
        || (remainder.starts_with('<') && !remainder.starts_with("</"));
    let is_concatenated = remainder
        .strip_prefix(['"', '\'', '`'])
        .is_some_and(|remainder| remainder.trim_start_matches(' ').starts_with('+'));
    (!has_placeholder && !is_concatenated).then(|| suffix.trim_end_matches(['.', ':', '!', '?']))
}

impl SiteUrlChecker<'_> {
    /// Returns true if `suffix`, a URL relative to the site root, leads to a page or to the manual.
    fn has_target(&self, suffix: &str) -> bool {
        let (path, query) = suffix.split_once('?').unwrap_or((suffix, ""));
        let candidates = paths::list_candidate_files(path);
        if candidates.iter().any(|candidate| candidate == paths::GO) {
            let id = query.split('&').find_map(|pair| pair.strip_prefix("id="));
            return id.is_none_or(|id| id.is_empty() || self.has_page_name(id));
        }
        candidates.iter().any(|path| self.paths.contains(&**path))
            || self.paths.contains(&*format!("{path}/index.html"))
            || paths::is_in_search_index(path)
            || (path.ends_with(PREFIX_ENDINGS) && self.paths.iter().any(|p| p.starts_with(path)))
            || self.is_in_manual(suffix)
    }

    /// Returns true if `go.html` finds a page for the percent-encoded `name`.
    fn has_page_name(&self, name: &str) -> bool {
        let (name, catalog) = (
            percent_decode_str(name).decode_utf8_lossy(),
            &self.site.catalog,
        );
        let records = catalog.get_listed_records().iter();
        let index = RecordNameIndex::new(records.map(|record| &*record.item), [&*name]);
        let removed_ids = catalog.iter_removed_pages().map(|(id, _)| id);
        let note_slugs = catalog.notes.iter().map(|note| &*note.slug);
        !index.find_records(&name, None).is_empty()
            || removed_ids
                .chain(note_slugs)
                .any(|id| id.eq_ignore_ascii_case(&name))
    }

    /// A manual can be published in a subdirectory of the site.
    fn is_in_manual(&self, suffix: &str) -> bool {
        let settings = &self.site.settings;
        let base_url = settings.base_url.as_ref().map_or("", |url| url.as_str());
        settings.manuals.iter().any(|manual| {
            let prefix = manual.url_template.split('{').next().unwrap_or_default();
            let directory = prefix.strip_prefix(base_url).unwrap_or_default();
            !directory.is_empty() && suffix.starts_with(directory)
        })
    }

    fn add_case_hint(&self, diagnostic: Diagnostic, suffix: &str) -> Diagnostic {
        let lower_case = suffix.to_lowercase();
        match self.has_target(&lower_case) {
            true => diagnostic.with_hint(format!("paths are lower case: write `{lower_case}`")),
            false => diagnostic,
        }
    }
}
