//! Links each release to the adjacent releases, and to the records that it added, fixed, reworded
//! and removed.

use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};

use super::{Group, Groups, NoteLinks, Resolved};
use crate::{
    model::{Note, Record, Version},
    text::get_file_name,
};

/// The version of the changelog section for changes since the latest release.
const UNRELEASED: &str = "unreleased";

/// The relations of each release, by the index of its note.
#[derive(Default)]
pub struct Releases(HashMap<usize, ReleaseRelations>);

#[derive(Default)]
pub struct ReleaseRelations {
    /// The note of the package's next release.
    pub newer: Option<usize>,
    /// The note of the package's previous release.
    pub older: Option<usize>,
    /// The records that this release added or restored.
    pub added: Vec<usize>,
    /// The records that other notes with this version fix.
    pub fixed: Vec<usize>,
    /// The records whose message this release changed.
    pub reworded: Vec<usize>,
    /// The records that the previous release has, and this one lacks.
    pub removed: Vec<usize>,
}

impl Releases {
    /// `notes` must be sorted newest first.
    pub fn new(
        records: &[Resolved<Arc<Record>>],
        notes: &[Resolved<Note>],
        (repos, collections): (&Groups, &Groups),
        links: &NoteLinks,
    ) -> Self {
        let mut releases = Self::default();
        for collection in collections.iter() {
            releases.link_adjacent(collection, notes);
            let Some(repo) = find_repo(collection, notes, (repos, collections)) else {
                continue;
            };
            let index = ReleaseIndex::new(collection, notes);
            for &record in &repo.records {
                releases.add_record(record, &records[record], &index);
            }
            for &note in collection
                .notes
                .iter()
                .filter(|&&note| !is_release_page(&notes[note]))
            {
                let version = notes[note].version.as_deref();
                for fix in links.get_note_links(note).0 {
                    for release in index.find_notes(version, &records[fix.record]) {
                        releases.get_or_insert(release).fixed.push(fix.record);
                    }
                }
            }
        }
        releases
    }

    pub fn get_relations(&self, note: usize) -> &ReleaseRelations {
        static EMPTY: LazyLock<ReleaseRelations> = LazyLock::new(ReleaseRelations::default);
        self.0.get(&note).unwrap_or(&EMPTY)
    }

    fn link_adjacent(&mut self, collection: &Group, notes: &[Resolved<Note>]) {
        let mut previous_by_series = HashMap::default();
        for &note in &collection.notes {
            let Some(series) = notes[note].get_series_key() else {
                continue;
            };
            if let Some(newer) = previous_by_series.insert(series, note) {
                self.get_or_insert(note).newer = Some(newer);
                self.get_or_insert(newer).older = Some(note);
            }
        }
    }

    fn add_record(&mut self, record_index: usize, record: &Record, index: &ReleaseIndex<'_>) {
        let history = record.release_history.as_deref();
        let [added, reworded, removed] = history.map_or([&[][..]; 3], |history| {
            [&history.added[..], &history.reworded, &history.removed]
        });
        let since = (record.since.as_deref()).or(record.unreleased.then_some(UNRELEASED));
        let since = since.filter(|since| added.iter().all(|version| version != since));
        let find_notes = |version: &String| index.find_notes(Some(version), record);
        for release in added
            .iter()
            .flat_map(find_notes)
            .chain(index.find_notes(since, record))
        {
            self.get_or_insert(release).added.push(record_index);
        }
        for release in reworded.iter().flat_map(find_notes) {
            self.get_or_insert(release).reworded.push(record_index);
        }
        let mut removals: Vec<usize> = removed.iter().flat_map(find_notes).collect();
        match history.filter(|history| !history.releases.is_empty()) {
            // `until` is the last version that has the error, so the next release removed it.
            None => {
                let last_releases = index
                    .find_notes(record.until.as_deref(), record)
                    .into_iter();
                removals.extend(last_releases.filter_map(|note| self.get_relations(note).newer));
            }
            Some(history) if record.until.is_some() && history.is_in_latest_release() => {
                removals.extend(index.find_notes(Some(UNRELEASED), record));
            }
            Some(_) => {}
        }
        for release in removals {
            self.get_or_insert(release).removed.push(record_index);
        }
    }

    fn get_or_insert(&mut self, note: usize) -> &mut ReleaseRelations {
        self.0.entry(note).or_default()
    }
}

/// Returns the repository whose releases `collection` describes. A site's only changelog describes
/// its only repository, unless it names another one.
fn find_repo<'a>(
    collection: &Group,
    notes: &[Resolved<Note>],
    (repos, collections): (&'a Groups, &Groups),
) -> Option<&'a Group> {
    repos.find_by_name(&collection.name).or_else(|| {
        let names_no_repo = (collection.notes.iter()).all(|&note| notes[note].repo.is_none());
        let is_unambiguous = repos.len() == 1 && collections.len() == 1 && names_no_repo;
        repos.first().filter(|_| is_unambiguous)
    })
}

/// The release notes of one repository, by package and version.
struct ReleaseIndex<'a> {
    /// One note for each language in which the release is published.
    notes: HashMap<(&'a str, Version), Vec<usize>>,
    packages: HashSet<&'a str>,
    /// The package of a record whose source file is not in a directory named after a package.
    default_package: Option<&'a str>,
}

impl<'a> ReleaseIndex<'a> {
    fn new(collection: &'a Group, notes: &'a [Resolved<Note>]) -> Self {
        let packages: HashSet<&str> = collection
            .notes
            .iter()
            .filter_map(|&index| get_package_name(&notes[index]))
            .collect();
        let default_package = select_default_package(&packages, get_file_name(&collection.name));
        let mut notes_by_release: HashMap<_, Vec<usize>> = HashMap::default();
        for &index in collection
            .notes
            .iter()
            .filter(|&&index| is_release_page(&notes[index]))
        {
            let package = get_package_name(&notes[index]).or(default_package);
            if let Some((package, version)) = package.zip(notes[index].version.as_deref()) {
                notes_by_release
                    .entry((package, Version::new(version)))
                    .or_default()
                    .push(index);
            }
        }
        Self {
            notes: notes_by_release,
            packages,
            default_package,
        }
    }

    /// Returns the notes for `version` of the package that contains `record`.
    fn find_notes(&self, version: Option<&str>, record: &Record) -> Vec<usize> {
        let key = version
            .filter(|name| name.contains(char::is_numeric) || name.eq_ignore_ascii_case(UNRELEASED))
            .and_then(|version| Some((self.find_package(record)?, Version::new(version))));
        key.and_then(|key| self.notes.get(&key))
            .cloned()
            .unwrap_or_default()
    }

    fn find_package(&self, record: &Record) -> Option<&'a str> {
        let mut directories = record
            .file_path
            .as_deref()
            .unwrap_or_default()
            .rsplit('/')
            .skip(1);
        directories
            .find_map(|name| self.packages.get(name).copied())
            .or(self.default_package)
    }
}

fn get_package_name(note: &Note) -> Option<&str> {
    note.get_series_key()
        .map(|(package, _)| get_file_name(package))
}

/// Returns the only package, or else the package that has the repository's name.
fn select_default_package<'a>(packages: &HashSet<&'a str>, repo_name: &'a str) -> Option<&'a str> {
    let candidates = packages.iter().copied();
    match packages.len() {
        0 => Some(repo_name),
        1 => candidates.min(),
        _ => candidates
            .filter(|package| package.eq_ignore_ascii_case(repo_name))
            .min(),
    }
}

/// Returns true for a section of a changelog, and for an announcement such as "Queue 2.0.0".
fn is_release_page(note: &Note) -> bool {
    let has_version_in_title = note
        .version
        .as_ref()
        .is_some_and(|version| note.title.contains(version));
    note.release.is_some() || (note.number.is_none() && has_version_in_title)
}
