//! Finds the source that a site's records were scanned from, and reports it if it is missing.

use crate::{
    diagnostic::{Diagnostic, Problem},
    drafts::{self, SourceRepository},
    model::Record,
    settings::Settings,
    site::Site,
};

/// Returns the field `contextDigest` for a new explanation of `records`, and a warning if their
/// source is missing. The field is empty if no function was found.
pub fn build_digest_field(records: &[&Record], site: &Site) -> (String, Option<Diagnostic>) {
    let repository = find_repository(site);
    let repository = repository.as_ref();
    let digest = repository.and_then(|it| drafts::compute_context_digest(records, it));
    (
        digest
            .as_ref()
            .map(drafts::format_digest_field)
            .unwrap_or_default(),
        report_missing_source(records, repository, &site.settings),
    )
}

/// Returns a warning if one of `records` names source files, none of which is in `repository`.
pub fn report_missing_source(
    records: &[&Record],
    repository: Option<&SourceRepository>,
    settings: &Settings,
) -> Option<Diagnostic> {
    let is_missing = records.iter().any(|record| {
        record.until.is_none()
            && record.iter_locations().next().is_some()
            && !repository.is_some_and(|repository| repository.has_source_file(record))
    });
    is_missing.then(|| describe_missing_source(settings))
}

/// Returns the repository that the records of `site` were scanned from.
pub fn find_repository(site: &Site) -> Option<SourceRepository> {
    let records = site.catalog.records.iter();
    SourceRepository::find(&site.settings, records.map(|record| &*record.item))
}

pub fn describe_missing_source(settings: &Settings) -> Diagnostic {
    let source = settings.scan.source.as_deref().unwrap_or(".".as_ref());
    let path = settings.get_project_directory().join(source);
    let path = path.display().to_string();
    Problem::SourceNotFound { path }.into()
}
