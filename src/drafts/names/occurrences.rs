//! Decides whether citations exist, with one pass over the files of the source and the manual.
//!
//! Each citation is converted to a [`Requirement`] on literal terms. The pass finds the files that
//! contain each term, and the requirements are then evaluated on those sets of files.

use std::{collections::BTreeSet, path::PathBuf};

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use rayon::prelude::*;

use super::citations::{Citation, is_compound_identifier, split_segments};
use crate::drafts::repository::{
    SourceRepository, is_identifier_character, list_directory, read_text_file,
};

/// The forms in which a type is defined, or extended with methods. `{}` is its name. The first form
/// matches a file name.
const TYPE_FORMS: [&str; 12] = [
    "/{}.",
    "class {}",
    "struct {}",
    "interface {}",
    "enum {}",
    "trait {}",
    "object {}",
    "module {}",
    "type {}",
    "impl {}",
    "for {} {",
    "*{}) ",
];
/// The forms of one segment of a nested setting, or of a module path.
const KEY_FORMS: [&str; 9] = [
    "{}:", "{}=", "{} =", "{} {", "[{}]", "\"{}\"", "'{}'", "/{}/", "/{}.",
];
/// The forms in which the file of a type defines a member. `logger.info(` is not among them.
#[rustfmt::skip]
const MEMBER_FORMS: [&str; 19] = [
    " {}(", " {} (", " {}<", " {}[", " {} {", " {} =", " {}:", " {}?", " {};", " {},", " {})",
    " {}\n", "\t{}", "*{}", "&{}", "${}", ":{}", "self.{}", "this.{}",
];
/// The prefixes of accessors, which a compiler or a library can generate from a field.
const ACCESSOR_PREFIXES: [&str; 3] = ["get", "set", "is"];
/// The libraries that derive `--dry-run` from the field or parameter `dry_run`.
const FIELD_FLAG_LIBRARIES: [&str; 3] = ["clap", "structopt", "import typer"];
/// The libraries that derive `--dry-run` from the string `"dry-run"`. The first is Go's.
#[rustfmt::skip]
const STRING_FLAG_LIBRARIES: [&str; 12] = [
    "\t\"flag\"", "import \"flag\"", "pflag", "cobra", "urfave", "clap", "yargs", "getopt_long",
    "commons.cli", "joptsimple", "scopt", "InputOption",
];

/// A condition on the terms that occur in files.
enum Requirement {
    /// A file contains this text, and not as part of a longer name.
    Term(String),
    Any(Vec<Requirement>),
    /// One file meets all of these requirements.
    All(Vec<Requirement>),
    /// One file meets the first two requirements. If no file meets the first, the third applies.
    Conditional(Box<[Requirement; 3]>),
}

/// The texts in which cited names can occur.
pub struct NameSources<'a> {
    pub repository: Option<&'a SourceRepository>,
    /// The files and directories of the manuals.
    pub manual_paths: Vec<PathBuf>,
    /// Further texts, such as the messages of the records.
    pub texts: Vec<String>,
}

/// The indexes of the files that contain each term.
type Postings<'a> = HashMap<&'a str, BTreeSet<usize>>;

impl NameSources<'_> {
    /// Returns the `citations` that do not occur in these sources.
    pub fn find_unknown<'c>(&self, citations: BTreeSet<&'c Citation>) -> BTreeSet<&'c Citation> {
        let requirements: Vec<_> = citations
            .into_iter()
            .map(|citation| (citation, Requirement::from_citation(citation)))
            .collect();
        let mut terms = BTreeSet::new();
        for (_, requirement) in &requirements {
            requirement.collect_terms(&mut terms);
        }
        let postings = self.build_postings(Vec::from_iter(terms));
        let unknown = requirements
            .iter()
            .filter(|(_, requirement)| requirement.find_files(&postings).is_empty());
        unknown.map(|(citation, _)| *citation).collect()
    }

    fn build_postings<'t>(&self, terms: Vec<&'t str>) -> Postings<'t> {
        let mut postings = Postings::default();
        if terms.is_empty() {
            return postings;
        }
        let matcher = AhoCorasick::new(&terms)
            .expect("the term count is within the size limit of the automaton");
        let find_terms = |name: &str, text: &str| {
            let mut indexes = find_term_indexes(&matcher, text);
            indexes.extend(find_term_indexes(&matcher, &format!("/{name}")));
            Some(indexes)
        };
        let mut files = Vec::from_iter(self.texts.iter().filter_map(|text| find_terms("", text)));
        if let Some(repository) = self.repository {
            files.extend(repository.search_files(|_| true, find_terms));
            // Binary files have a path, but no text.
            let names = repository.list_files().iter();
            files.extend(names.filter_map(|name| find_terms(name, "")));
        }
        for path in &self.manual_paths {
            let is_searched = self.repository.is_some_and(|it| it.contains_path(path));
            let paths = list_directory(path)
                .into_par_iter()
                .filter(|_| !is_searched);
            files.par_extend(paths.filter_map(|path| find_terms("", &read_text_file(&path)?)));
        }
        for (file_index, term_indexes) in files.into_iter().enumerate() {
            for index in term_indexes {
                postings.entry(terms[index]).or_default().insert(file_index);
            }
        }
        postings
    }
}

/// Returns the indexes of the terms that occur in `text`, other than as part of a longer name.
fn find_term_indexes(matcher: &AhoCorasick, text: &str) -> BTreeSet<usize> {
    let matches = matcher.find_overlapping_iter(text).filter(|found| {
        let (before, term) = (&text[..found.start()], &text[found.range()]);
        let mut after = &text[found.end()..];
        // `--no-cache` is not `--no-cache-dir`.
        if term.contains(['-', '.']) {
            after = after.strip_prefix('-').unwrap_or(after);
        }
        // `-Dname` sets the property `name`.
        let continues_name = before.ends_with(is_identifier_character) && !before.ends_with("-D");
        !(term.starts_with(is_identifier_character) && continues_name
            || term.ends_with(is_identifier_character)
                && after.starts_with(is_identifier_character))
    });
    matches.map(|found| found.pattern().as_usize()).collect()
}

impl Requirement {
    fn from_citation(citation: &Citation) -> Self {
        let literal = Self::Term(citation.get_text().to_owned());
        match citation {
            Citation::Name(name) => Self::Any(vec![literal, Self::from_name(name)]),
            Citation::Flag(flag) => Self::Any(vec![literal, Self::from_flag_definition(flag)]),
            Citation::Path(path) => Self::Term(path.trim_start_matches(['.', '~']).to_owned()),
            Citation::Url(url) => Self::Term(url.split('#').next().unwrap_or(url).to_owned()),
        }
    }

    /// Returns the requirement for a name that does not occur literally.
    fn from_name(name: &str) -> Self {
        let segments = split_segments(name);
        let to_term = |text: &&str| Self::Term((*text).to_owned());
        match segments[..] {
            // Prose uses the plural of a type, as in "TaskGroups".
            [word] if is_type_name(word) => {
                Self::Any(Vec::from_iter(word.strip_suffix('s').iter().map(to_term)))
            }
            [] | [_] => Self::Any(Vec::new()),
            // The file that defines a type must contain the member, unless it is a library's type.
            [.., owner, member] if is_type_name(owner) => Self::Conditional(Box::new([
                Self::from_forms(&TYPE_FORMS, owner),
                Self::from_member(member),
                Self::All(vec![to_term(&owner), to_term(&member)]),
            ])),
            [.., last] if is_compound_identifier(last) || is_type_name(last) => {
                Self::All(segments.iter().map(to_term).collect())
            }
            // A setting can be written as a key within nested sections.
            _ => Self::Any(Vec::from_iter((1..segments.len()).map(|count| {
                let (sections, key) = (&segments[..count], segments[count..].join("."));
                let keys = sections.iter().copied().chain([key.as_str()]);
                Self::All(keys.map(|key| Self::from_forms(&KEY_FORMS, key)).collect())
            }))),
        }
    }

    fn from_member(member: &str) -> Self {
        let field = ACCESSOR_PREFIXES.iter().find_map(|prefix| {
            let (initial, remainder) = member.strip_prefix(prefix)?.split_at_checked(1)?;
            (initial != initial.to_lowercase()).then(|| initial.to_lowercase() + remainder)
        });
        let names = [member].into_iter().chain(field.as_deref());
        Self::Any(
            names
                .map(|name| Self::from_forms(&MEMBER_FORMS, name))
                .collect(),
        )
    }

    /// Returns the requirement for a flag that is defined without its hyphens.
    fn from_flag_definition(flag: &str) -> Self {
        let name = flag.trim_start_matches('-');
        Self::Any(vec![
            Self::All(vec![
                Self::from_forms(&FIELD_FLAG_LIBRARIES, ""),
                Self::from_forms(&[" {}:"], &name.replace('-', "_")),
            ]),
            Self::All(vec![
                Self::from_forms(&STRING_FLAG_LIBRARIES, ""),
                Self::from_forms(&["\"{}\"", "'{}'"], name),
            ]),
        ])
    }

    /// Requires one of `forms`, with `name` in place of `{}`.
    fn from_forms(forms: &[&str], name: &str) -> Self {
        let terms = forms.iter().map(|form| form.replacen("{}", name, 1));
        Self::Any(terms.map(Self::Term).collect())
    }

    fn collect_terms<'a>(&'a self, terms: &mut BTreeSet<&'a str>) {
        let parts = match self {
            Self::Term(term) => return terms.extend(Some(&**term).filter(|term| !term.is_empty())),
            Self::Any(parts) | Self::All(parts) => &parts[..],
            Self::Conditional(parts) => &parts[..],
        };
        parts.iter().for_each(|part| part.collect_terms(terms));
    }

    /// Returns the indexes of the files that meet this requirement.
    fn find_files(&self, postings: &Postings<'_>) -> BTreeSet<usize> {
        let find_files = |part: &Self| part.find_files(postings);
        match self {
            Self::Term(term) => postings.get(&**term).cloned().unwrap_or_default(),
            Self::Any(parts) => parts.iter().flat_map(find_files).collect(),
            Self::All(parts) => {
                let intersection = parts.iter().map(find_files).reduce(|a, b| &a & &b);
                intersection.unwrap_or_default()
            }
            Self::Conditional(parts) => {
                let [condition, required, fallback] = parts.each_ref().map(find_files);
                match condition.is_empty() {
                    true => fallback,
                    false => &condition & &required,
                }
            }
        }
    }
}

fn is_type_name(name: &str) -> bool {
    name.trim_start_matches('_')
        .starts_with(|c: char| c.is_ascii_uppercase())
        && name.contains(|c: char| c.is_ascii_lowercase())
}
