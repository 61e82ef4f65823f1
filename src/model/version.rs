//! Orders version strings in SemVer, PEP 440, Debian and similar schemes.

/// A sort key for a version string: `1.9 < 1.10-rc.2 < 1.10-rc.10 < 1.10 < 1.10a < Unreleased`. Two
/// spellings of the same version, such as `v1.2` and `1.2.0`, are equal.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    is_unreleased: bool,
    /// The `1` of `1!2.0` in PEP 440, or of `1:2.0` in Debian.
    epoch: u64,
    /// The dotted numbers, without trailing zeros.
    numbers: Vec<u64>,
    suffix: Vec<SuffixToken>,
}

/// A component of a version suffix. The variants are in ascending sort order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum SuffixToken {
    /// `.dev1` and `~rc1` sort before the version that they modify.
    Development,
    /// The start of a pre-release suffix such as `-alpha` or `b2`.
    PreRelease,
    End,
    /// The `+` that starts build metadata.
    Build,
    Number(u64),
    Label(String),
    /// `.post1`, `p1` and the `a` of `1.1.1a` sort after the version that they modify.
    PostRelease,
}

const POST_RELEASE_LABELS: [&str; 8] = ["post", "p", "pl", "patch", "hotfix", "sp", "rev", "r"];
/// Labels that are ignored, so that `5.3.0.RELEASE` equals `5.3.0`.
const FINAL_LABELS: [&str; 4] = ["final", "release", "ga", "stable"];

impl Version {
    pub fn new(name: &str) -> Self {
        let Some(start) = name.find(|c: char| c.is_ascii_digit()) else {
            return Self {
                is_unreleased: true,
                ..Self::default()
            };
        };
        // Revision numbers such as `r131` sort before dotted versions, which projects adopt later.
        let zeros = if &name[..start] == "r" { "0.0.0." } else { "" };
        let name = zeros.to_owned() + &name[start..].trim_end().to_lowercase();
        let with_epoch = name
            .split_once(['!', ':'])
            .and_then(|(epoch, remainder)| Some((epoch.parse().ok()?, remainder)));
        let (epoch, remainder) = with_epoch.unwrap_or((0, &name));
        let dotted = remainder
            .split(|c: char| !c.is_ascii_digit() && c != '.')
            .next()
            .unwrap_or(remainder);
        let dotted = dotted.trim_end_matches('.');
        let mut numbers: Vec<u64> = dotted.split('.').map(parse_number).collect();
        let suffix = parse_suffix(&remainder[dotted.len()..], numbers.len());
        while numbers.pop_if(|last| *last == 0).is_some() {}
        Self {
            is_unreleased: false,
            epoch,
            numbers,
            suffix,
        }
    }

    /// Returns `false` for a name without a digit, such as `Unreleased`.
    pub fn is_numbered(&self) -> bool {
        !self.is_unreleased
    }

    /// Returns `true` for a version such as `2.0-rc.1`, `2.0b1` or `2.0.dev3`.
    #[cfg(feature = "scan")]
    pub fn is_pre_release(&self) -> bool {
        self.suffix.iter().any(|token| *token < SuffixToken::End)
    }
}

/// Parses `suffix`, which follows `number_count` dotted numbers.
fn parse_suffix(suffix: &str, number_count: usize) -> Vec<SuffixToken> {
    let is_letter_release = matches!(
        suffix.as_bytes(),
        [b'a'..=b'z'] | [b'a'..=b'z', b'-', ..] | [b'z', b'a'..=b'z']
    );
    if is_letter_release {
        return vec![
            SuffixToken::PostRelease,
            SuffixToken::Label(suffix.to_owned()),
        ];
    }
    // SemVer orders `-dev` alphabetically, like any other label.
    let is_semver = number_count >= 3 && suffix.starts_with('-');
    let runs = suffix.as_bytes().chunk_by(|a, b| {
        (a.is_ascii_digit() && b.is_ascii_digit())
            || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    });
    let mut tokens: Vec<SuffixToken> = runs
        .filter_map(|run| parse_suffix_token(str::from_utf8(run).ok()?, is_semver))
        .collect();
    match tokens.first() {
        // `1.2-1` is a revision of `1.2`, but `1.2.0-1` is a pre-release of `1.2.0`.
        Some(SuffixToken::Number(_)) if !is_semver => tokens.insert(0, SuffixToken::PostRelease),
        Some(SuffixToken::Number(_) | SuffixToken::Label(_)) => {
            tokens.insert(0, SuffixToken::PreRelease)
        }
        _ => {}
    }
    tokens.push(SuffixToken::End);
    tokens
}

fn parse_suffix_token(run: &str, is_semver: bool) -> Option<SuffixToken> {
    match run {
        "+" => Some(SuffixToken::Build),
        "~" => Some(SuffixToken::Development),
        "dev" if !is_semver => Some(SuffixToken::Development),
        _ if POST_RELEASE_LABELS.contains(&run) => Some(SuffixToken::PostRelease),
        _ if FINAL_LABELS.contains(&run) => None,
        _ if run.starts_with(|c: char| c.is_ascii_digit()) => {
            Some(SuffixToken::Number(parse_number(run)))
        }
        _ => run
            .starts_with(char::is_alphabetic)
            .then(|| SuffixToken::Label(run.to_owned())),
    }
}

fn parse_number(digits: &str) -> u64 {
    digits.parse().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_ascending(names: &str) {
        let names: Vec<&str> = names.split_whitespace().collect();
        for pair in names.windows(2) {
            assert!(Version::new(pair[0]) < Version::new(pair[1]), "{pair:?}");
        }
    }

    #[test]
    fn semver_pre_releases_follow_the_specification() {
        assert_ascending(
            "0.9 1.0.0-1 1.0.0-2 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta 1.0.0-beta.2 \
             1.0.0-beta.11 1.0.0-dev 1.0.0-rc.1 1.0.0 1.0.0+5 v1.0.1 1.9.0 1.10.0 Unreleased",
        );
    }

    #[test]
    fn python_versions_follow_pep_440() {
        assert_ascending(
            "1.0.dev4 1.0a1 1.0a2.dev4 1.0a2 1.0a12 1.0b2 1.0b2.post3.dev4 1.0b2.post3 1.0rc1 1.0 1.0+local \
             1.0.post4.dev3 1.0.post4 1.0.15 1.1.dev1 2026.1 1!0.1",
        );
    }

    #[test]
    fn letter_and_revision_suffixes_sort_after_the_base_version() {
        assert_ascending("1.1.1-pre9 1.1.1 1.1.1a 1.1.1p 1.1.1z 1.1.1za 1.1.2 9.3 9.3p1 9.3p2");
        assert_ascending(
            "1.1~rc1-1 1.1-1~bpo1 1.1-1 1.1-1+deb12u1 1.1-1ubuntu1 1.1-2 1.1-10 1:0.9-1",
        );
        assert_ascending("r99 r131 0.1 1.7.3");
        assert_ascending("2025-12-31 2026-02-10 2026-10-02");
    }

    #[test]
    fn spellings_of_one_version_are_equal() {
        for name in ["v1.2", "1.2.0", "1.2.0.RELEASE"] {
            assert_eq!(Version::new(name), Version::new("1.2"), "{name}");
        }
    }
}
