//! Follows the base types of a type, to find inherited members and to recognize error types.

use super::{
    SymbolIndex,
    table::{Symbol, SymbolName, SymbolTable},
};
use crate::scan::{
    definition::{FunctionDefinition, TypeDefinition},
    naming,
    reference::Reference,
    source_file::SourceFile,
};

impl<'a> SymbolIndex<'a> {
    pub fn resolve_type(
        &self,
        reference: &Reference,
        file: &SourceFile,
    ) -> Option<Symbol<'a, TypeDefinition>> {
        let symbol = self.find_symbols(&self.types, reference, file).pop();
        // The qualifier of a nested type is not recorded, as in `Queue::Overflow`.
        let is_nested = reference
            .get_owner()
            .is_some_and(|owner| self.types.has_name(owner));
        symbol.or_else(|| {
            let nested = Reference::new(None, &reference.name);
            is_nested.then(|| self.find_symbols(&self.types, &nested, file).pop())?
        })
    }

    /// Returns the type that `Timeout(…)`, `Timeout.new(…)` or `Failure::Timeout(…)` constructs.
    pub fn resolve_constructed_type(
        &self,
        callee: &Reference,
        file: &SourceFile,
    ) -> Option<Symbol<'a, TypeDefinition>> {
        let is_capitalized = naming::is_capitalized(&callee.name);
        self.resolve_type(callee, file).or_else(|| {
            let parent = (is_capitalized || &*callee.name == "new").then(|| callee.to_parent())?;
            self.resolve_type(&parent?, file)
        })
    }

    /// Returns `class` and those of its ancestors that the tree defines, nearest first.
    pub fn list_ancestors(
        &self,
        class: Symbol<'a, TypeDefinition>,
    ) -> Vec<Symbol<'a, TypeDefinition>> {
        let mut ancestors = vec![class];
        let mut index = 0;
        while let Some(&Symbol { item, file }) = ancestors.get(index) {
            for base in &item.bases {
                let base = self.resolve_type(base, file);
                ancestors.extend(base.filter(|base| {
                    !ancestors
                        .iter()
                        .any(|other| std::ptr::eq(other.item, base.item))
                }));
            }
            index += 1;
        }
        ancestors
    }

    /// Returns `true` if `class` or one of its ancestors is an error type by name or by interface.
    pub fn is_error_type(&self, class: Symbol<'a, TypeDefinition>) -> bool {
        self.list_ancestors(class).iter().any(|ancestor| {
            let mut bases = ancestor.item.bases.iter();
            ancestor.item.is_error
                || naming::is_error_class(&ancestor.item.name)
                || bases.any(|base| naming::is_error_base(&base.name))
        })
    }

    /// Returns `true` if a subclass defines a method with the name of `function`.
    pub fn is_overridden(&self, function: Symbol<'a, FunctionDefinition>) -> bool {
        let Some(owner) = function.item.get_owner() else {
            return false;
        };
        let methods = self
            .functions
            .iter_named(&function.item.name, function.file);
        methods
            .filter_map(|method| self.find_own_type(method.item.get_owner()?, method.file))
            .any(|class| {
                let ancestors = self.list_ancestors(class);
                ancestors[1..].iter().any(|base| &*base.item.name == owner)
            })
    }

    /// Returns the type `name`, if `file` defines it.
    pub fn find_own_type(
        &self,
        name: &str,
        file: &SourceFile,
    ) -> Option<Symbol<'a, TypeDefinition>> {
        let mut types = self.types.iter_named(name, file);
        types.find(|class| class.is_in(file))
    }

    /// Returns the members `name` of the type `owner` in `file`, or else of its nearest ancestor.
    pub(super) fn find_inherited<T: SymbolName>(
        &self,
        table: &SymbolTable<'a, T>,
        owner: &str,
        name: &str,
        file: &SourceFile,
    ) -> Vec<Symbol<'a, T>> {
        if !table.has_name(name) {
            return Vec::new();
        }
        // The methods of a type can be in several files of a directory.
        let mut members = Vec::from_iter(table.iter_members(owner, name, file));
        members.retain(|member| member.file.get_directory() == file.get_directory());
        let class = self
            .find_own_type(owner, file)
            .filter(|_| members.is_empty());
        for ancestor in class.map_or(Vec::new(), |class| self.list_ancestors(class)) {
            if members.is_empty() {
                let candidates = table.iter_members(&ancestor.item.name, name, file);
                members.extend(candidates.filter(|member| member.is_in(ancestor.file)));
            }
        }
        members
    }
}
