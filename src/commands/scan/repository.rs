//! Selects the repository name and the host that the records of a scan contain.

use super::options::ResolvedScanOptions;
use crate::{
    model,
    scan::{GitRemote, ScanStore},
    settings::Settings,
};

/// Selects the repository name. The previous scan has priority over the git remote, which has
/// a different owner in a fork.
pub fn select_repo_name(
    settings: &Settings,
    options: &ResolvedScanOptions,
    previous: &ScanStore,
    remote: Option<&GitRemote>,
) -> String {
    let directory = options.tree.canonicalize().ok();
    let candidates = [
        options
            .repo
            .as_deref()
            .and_then(|repo| extract_repo_path(repo, &[':', '@'])),
        settings
            .default_repo
            .as_deref()
            .and_then(|repo| extract_repo_path(repo, &['@'])),
        previous.records.first().map(|record| record.repo.clone()),
        remote.map(|remote| remote.repo.clone()),
        directory.and_then(|path| Some(path.file_name()?.to_str()?.to_owned())),
    ];
    candidates
        .iter()
        .flatten()
        .map(|name| model::parse_repo_name(name))
        .find(|name| !name.is_empty())
        .unwrap_or_else(|| "project".to_owned())
}

/// Returns `repo`, or only its path if one of `url_markers` shows that it is a URL, which may
/// contain credentials.
fn extract_repo_path(repo: &str, url_markers: &[char]) -> Option<String> {
    match repo.contains(url_markers) {
        true => GitRemote::parse(repo).map(|remote| remote.repo),
        false => Some(repo.to_owned()),
    }
}

/// Selects the base URL of the server that hosts `repo`. The previous scan has priority over a git
/// remote with a different path, which belongs to a fork or a mirror.
pub fn select_repo_host(
    options: &ResolvedScanOptions,
    previous: &ScanStore,
    remote: Option<&GitRemote>,
    repo: &str,
) -> Option<String> {
    let requested = options.repo.as_deref().and_then(GitRemote::parse);
    let matching_remote = remote.filter(|remote| remote.repo.eq_ignore_ascii_case(repo));
    let host = requested
        .as_ref()
        .or(matching_remote)
        .map(|remote| &*remote.host);
    host.or(previous.get_repo_host())
        .or(remote.map(|remote| &*remote.host))
        .map(str::to_owned)
}
