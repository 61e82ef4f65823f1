//! Lists the tags that name releases, in the order of their versions.

use std::sync::LazyLock;

use regex::Regex;

use super::{checkout::Checkout, command::GitError};
use crate::{
    diagnostic::{Problem, Result},
    model::Version,
};

/// The name of a tag, its object, and the target of that object if it is an annotated tag.
const TAG_FORMAT: &str =
    "--format=%(refname:strip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)";

/// Captures the version in a tag name. It starts at a number that begins a component of the name,
/// which excludes the `8` of `k8s-1.2`. Otherwise it starts at the first digit, as in `go1.22`.
static TAG_VERSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(?:.*/)?(?:[vV]?([0-9].*)|[^.]*?(?:[-@]|[^0-9.]_)[vV]?([0-9].*)|[^0-9]*([0-9].*))$",
    )
    .expect("the pattern is valid")
});

#[derive(Debug, Clone)]
pub struct ReleaseTag {
    pub name: String,
    /// The name without its prefix: `1.2` for `v1.2`, `queue-1.2` or `REL_1_2`.
    pub version: String,
    pub commit: String,
}

/// The result of [`Checkout::list_release_tags`].
#[derive(Default)]
pub struct TagListing {
    /// In ascending order of their versions, without pre-releases.
    pub releases: Vec<ReleaseTag>,
    /// True if the clone lacks old commits. `releases` is then incomplete.
    pub is_shallow: bool,
    /// True if the clone lacks the files of old commits.
    pub is_partial: bool,
}

impl Checkout {
    /// Lists the tags that match any of `patterns`, which have the syntax of `git tag --list`.
    pub fn list_release_tags(&self, patterns: &[String]) -> Result<TagListing> {
        let promisor_keys = r"^(extensions\.partialclone|remote\..*\.promisor)$";
        let promisors = self.git.query(&["config", "--get-regexp", promisor_keys])?;
        let is_shallow = self.is_shallow()?;

        let mut releases = Vec::new();
        for pattern in patterns {
            let arguments = ["tag", "--list", "--no-column", TAG_FORMAT, "--", pattern];
            let listing = self.git.query(&arguments)?.unwrap_or_default();
            let tags: Vec<_> = listing.lines().filter_map(parse_release_tag).collect();
            if tags.is_empty() && !is_shallow {
                return Err(describe_unmatched_pattern(pattern, &listing).into());
            }
            check_prefixes(pattern, &tags)?;
            releases.extend(tags);
        }
        Ok(TagListing {
            releases: sort_releases(releases)?,
            is_shallow,
            is_partial: promisors.is_some(),
        })
    }
}

impl From<GitError> for crate::diagnostic::Diagnostic {
    fn from(error: GitError) -> Self {
        let reason = error.to_string();
        Problem::UnreadableReleases { reason }.into()
    }
}

/// Returns `None` if the tag in `line` is a pre-release, has no version or is not of a commit.
fn parse_release_tag(line: &str) -> Option<ReleaseTag> {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let [name, .., "commit", commit] = fields[..] else {
        return None;
    };
    let version = extract_version(name)?;
    (!Version::new(&version).is_pre_release()).then(|| ReleaseTag {
        name: name.to_owned(),
        version,
        commit: commit.to_owned(),
    })
}

fn extract_version(tag_name: &str) -> Option<String> {
    let (_, [version]) = TAG_VERSION.captures(tag_name)?.extract();
    Some(match version.contains('.') {
        true => version.to_owned(),
        false => version.replace('_', "."),
    })
}

/// Fails if the `tags` of one `pattern` differ in their prefix, other than by a final `v`. They
/// probably belong to different packages, whose versions cannot be compared.
fn check_prefixes(pattern: &str, tags: &[ReleaseTag]) -> Result<()> {
    let mut pairs = tags.array_windows();
    let Some([a, b]) = pairs.find(|[a, b]| get_prefix(a) != get_prefix(b)) else {
        return Ok(());
    };
    let reason = format!(
        "`{pattern}` matches tags with different prefixes, such as `{}` and `{}`",
        a.name, b.name
    );
    Err(Problem::InvalidTagPattern { reason }.into())
}

fn get_prefix(tag: &ReleaseTag) -> &str {
    tag.name[..tag.name.len() - tag.version.len()].trim_end_matches(['v', 'V'])
}

/// Sorts `releases`, and keeps one tag of each version. Fails if two such tags differ in commit.
fn sort_releases(mut releases: Vec<ReleaseTag>) -> Result<Vec<ReleaseTag>> {
    releases.sort_by_cached_key(|tag| (Version::new(&tag.version), tag.name.clone()));
    releases.dedup_by(|a, b| a.commit == b.commit && have_equal_versions(a, b));
    let conflict = releases
        .array_windows()
        .find(|[a, b]| have_equal_versions(a, b));
    if let Some([a, b]) = conflict {
        let reason = format!(
            "`{}` and `{}` are different commits of version {}",
            a.name, b.name, a.version
        );
        return Err(Problem::InvalidTagPattern { reason }.into());
    }
    Ok(releases)
}

fn have_equal_versions(a: &ReleaseTag, b: &ReleaseTag) -> bool {
    Version::new(&a.version) == Version::new(&b.version)
}

/// `listing` is the output of `git tag` for `pattern`.
fn describe_unmatched_pattern(pattern: &str, listing: &str) -> Problem {
    let reason = match listing.split_whitespace().next() {
        None => format!("no tag matches `{pattern}`"),
        Some(name) => format!(
            "`{pattern}` matches only pre-releases and tags without a version, such as `{name}`"
        ),
    };
    Problem::InvalidTagPattern { reason }
}
