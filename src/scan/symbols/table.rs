//! The definitions of one kind in all files.

use foldhash::HashMap;

use super::module_path::ImportTarget;
use crate::scan::{
    definition::{Constant, FunctionDefinition, TypeDefinition},
    reference::Reference,
    source_file::SourceFile,
};

pub trait SymbolName {
    /// True if a lookup continues in the base types.
    const IS_INHERITED: bool = true;

    fn get_name(&self) -> &str;

    /// Returns the enclosing types or objects, separated by dots.
    fn get_owner_path(&self) -> Option<&str>;

    fn get_owner(&self) -> Option<&str> {
        self.get_owner_path()?.rsplit('.').next()
    }
}

/// A definition, and the file that contains it.
pub struct Symbol<'a, T> {
    pub item: &'a T,
    pub file: &'a SourceFile,
}

pub struct SymbolTable<'a, T> {
    by_name: HashMap<&'a str, Vec<Symbol<'a, T>>>,
    /// By the last segment of the owner, which is empty if there is none, and by name.
    by_owner: HashMap<(&'a str, &'a str), Vec<Symbol<'a, T>>>,
}

impl<'a, T: SymbolName> SymbolTable<'a, T> {
    pub fn insert_all(&mut self, items: impl IntoIterator<Item = &'a T>, file: &'a SourceFile) {
        for item in items {
            let (symbol, name) = (Symbol { item, file }, item.get_name());
            let key = (item.get_owner().unwrap_or_default(), name);
            self.by_name.entry(name).or_default().push(symbol);
            self.by_owner.entry(key).or_default().push(symbol);
        }
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// Iterates over the definitions of `name` that the language of `file` can use.
    pub fn iter_named<'s>(
        &'s self,
        name: &str,
        file: &SourceFile,
    ) -> impl Iterator<Item = Symbol<'a, T>> + Clone + use<'s, 'a, T> {
        filter_by_family(self.by_name.get(name), file)
    }

    /// Like `iter_named`, for the members of `owner`, or for top-level names if it is empty.
    pub fn iter_members(
        &self,
        owner: &str,
        name: &str,
        file: &SourceFile,
    ) -> std::vec::IntoIter<Symbol<'a, T>> {
        let by_owner: &HashMap<(&str, &str), Vec<Symbol<'a, T>>> = &self.by_owner;
        Vec::from_iter(filter_by_family(by_owner.get(&(owner, name)), file)).into_iter()
    }

    /// Returns the definitions that match `target` best.
    pub fn find_imported(&self, target: &ImportTarget, file: &SourceFile) -> Vec<Symbol<'a, T>> {
        let members = self.iter_members(&target.owner, &target.name, file);
        let top_level = self.iter_members("", &target.name, file);
        let candidates = members
            .filter(|_| !target.owner.is_empty())
            .chain(top_level);
        let scored = candidates.filter_map(|symbol| {
            let score = target.score_definition(symbol.file, symbol.item.get_owner_path())?;
            Some((score, symbol))
        });
        select_best(scored.collect())
    }

    /// Resolves a reference whose qualifier is not imported: it is a type, or a module path.
    pub fn find_qualified(&self, reference: &Reference, file: &SourceFile) -> Vec<Symbol<'a, T>> {
        if !self.has_name(&reference.name) {
            return Vec::new();
        }
        let owner = reference.get_owner().unwrap_or_default();
        let members = Vec::from_iter(self.iter_members(owner, &reference.name, file));
        match members.is_empty() {
            true => self.find_imported(&ImportTarget::from_qualifier(reference), file),
            false => members,
        }
    }
}

/// Narrows `symbols` to those in `file`, or else in its directory. Returns none if they are still
/// in several files or types.
pub fn select_unambiguous<'a, T: SymbolName>(
    symbols: Vec<Symbol<'a, T>>,
    file: &SourceFile,
) -> Vec<Symbol<'a, T>> {
    let scored = symbols.into_iter().map(|symbol| {
        let is_sibling = symbol.file.get_directory() == file.get_directory();
        ((symbol.is_in(file), is_sibling), symbol)
    });
    let mut nearest = select_best(scored.collect());
    let is_ambiguous = nearest.iter().any(|symbol| {
        !symbol.is_in(nearest[0].file)
            || symbol.item.get_owner_path() != nearest[0].item.get_owner_path()
    });
    if is_ambiguous {
        nearest.clear();
    }
    nearest
}

fn select_best<S: Ord + Copy, T>(scored: Vec<(S, T)>) -> Vec<T> {
    let best_score = scored.iter().map(|(score, _)| *score).max();
    let best = scored
        .into_iter()
        .filter(|(score, _)| Some(*score) == best_score);
    best.map(|(_, item)| item).collect()
}

fn filter_by_family<'s, 'a, T>(
    symbols: Option<&'s Vec<Symbol<'a, T>>>,
    file: &SourceFile,
) -> impl Iterator<Item = Symbol<'a, T>> + Clone + use<'s, 'a, T> {
    let family = file.get_language().family;
    let symbols = symbols.into_iter().flatten().copied();
    symbols.filter(move |symbol| symbol.file.get_language().family == family)
}

impl<T> Symbol<'_, T> {
    pub fn is_in(&self, file: &SourceFile) -> bool {
        std::ptr::eq(self.file, file)
    }
}

impl<T> Clone for Symbol<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Symbol<'_, T> {}

impl<T> Default for SymbolTable<'_, T> {
    fn default() -> Self {
        Self {
            by_name: HashMap::default(),
            by_owner: HashMap::default(),
        }
    }
}

impl SymbolName for Constant {
    fn get_name(&self) -> &str {
        &self.name
    }

    fn get_owner_path(&self) -> Option<&str> {
        self.owner.as_deref()
    }
}

impl SymbolName for FunctionDefinition {
    fn get_name(&self) -> &str {
        &self.name
    }

    fn get_owner_path(&self) -> Option<&str> {
        self.owner.as_deref()
    }
}

impl SymbolName for TypeDefinition {
    const IS_INHERITED: bool = false;

    fn get_name(&self) -> &str {
        &self.name
    }

    fn get_owner_path(&self) -> Option<&str> {
        None
    }
}
