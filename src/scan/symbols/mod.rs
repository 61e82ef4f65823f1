//! Resolves names to the constants, functions and types of a tree. A name that is ambiguous, or that
//! is imported from outside the tree, is not resolved.

mod hierarchy;
mod module_path;
mod table;

use self::table::{SymbolName, SymbolTable};
pub use self::{module_path::ImportTarget, table::Symbol};
use super::{
    definition::{Constant, FunctionDefinition, FunctionSummary, TypeDefinition},
    languages::LanguageFeature,
    naming,
    reference::{Qualifier, Reference},
    resources::ResourceIndex,
    source_file::SourceFile,
};

/// The names of constructors, in the languages where it is not the name of the class.
#[rustfmt::skip]
const CONSTRUCTOR_NAMES: &[&str] = &["__init__", "__construct", "constructor", "initialize", "new"];

/// The definitions of all files, by name.
pub struct SymbolIndex<'a> {
    constants: SymbolTable<'a, Constant>,
    functions: SymbolTable<'a, FunctionDefinition>,
    types: SymbolTable<'a, TypeDefinition>,
    pub resources: &'a ResourceIndex,
}

impl<'a> SymbolIndex<'a> {
    pub fn new(files: &'a [SourceFile], resources: &'a ResourceIndex) -> Self {
        let mut index = Self {
            constants: SymbolTable::default(),
            functions: SymbolTable::default(),
            types: SymbolTable::default(),
            resources,
        };
        // Other functions matter only if they make one of these names ambiguous.
        let summarized_names: foldhash::HashSet<&str> = files
            .iter()
            .flat_map(|file| &file.contents.definitions.functions)
            .filter_map(|function| function.summary.as_ref().map(|_| &*function.name))
            .collect();
        for file in files {
            let definitions = &file.contents.definitions;
            let functions = definitions.functions.iter();
            let functions = functions.filter(|function| summarized_names.contains(&*function.name));
            index.functions.insert_all(functions, file);
            index.constants.insert_all(&definitions.constants, file);
            index.types.insert_all(&definitions.types, file);
        }
        index
    }

    pub fn resolve_constant(
        &self,
        reference: &Reference,
        file: &SourceFile,
    ) -> Option<Symbol<'a, Constant>> {
        match self.find_symbols(&self.constants, reference, file)[..] {
            [constant] => Some(constant),
            _ => None,
        }
    }

    /// Returns the functions that a call of `callee` in `file` can run. There are several if the
    /// overloads have the same number of parameters.
    pub fn resolve_function(
        &self,
        callee: &Reference,
        argument_count: usize,
        file: &SourceFile,
    ) -> Vec<(Symbol<'a, FunctionDefinition>, &'a FunctionSummary)> {
        let mut functions = self.find_symbols(&self.functions, callee, file);
        if functions.is_empty() {
            functions = self.find_constructors(callee, file);
        }
        if functions.is_empty() {
            functions = self.find_methods(callee, file);
        }
        if functions.len() > 1 {
            retain_overloads(&mut functions, argument_count);
        }
        let summarized = functions
            .into_iter()
            .map(|function| Some((function, function.item.summary.as_deref()?)));
        summarized.flatten().collect()
    }

    /// Returns the definitions of `reference`, which are all in one type or file.
    fn find_symbols<T: SymbolName>(
        &self,
        table: &SymbolTable<'a, T>,
        reference: &Reference,
        file: &SourceFile,
    ) -> Vec<Symbol<'a, T>> {
        // Only an unqualified name can be an alias.
        if reference.qualifier != Qualifier::None && !table.has_name(&reference.name) {
            return Vec::new();
        }
        let imports = reference
            .get_root()
            .map_or(&[][..], |root| file.contents.definitions.find_imports(root));
        let symbols = match (&reference.qualifier, imports) {
            (_, [import, ..]) => {
                table.find_imported(&ImportTarget::new(import, reference, file), file)
            }
            (Qualifier::SelfType(owner), _) if T::IS_INHERITED => {
                self.find_inherited(table, owner, &reference.name, file)
            }
            (Qualifier::Path(_), _) => table.find_qualified(reference, file),
            (Qualifier::None, _) => self.find_unqualified(table, &reference.name, file),
            _ => Vec::new(),
        };
        table::select_unambiguous(symbols, file)
    }

    /// Searches the scopes in which `name` is visible without an import, innermost first.
    fn find_unqualified<T: SymbolName>(
        &self,
        table: &SymbolTable<'a, T>,
        name: &str,
        file: &SourceFile,
    ) -> Vec<Symbol<'a, T>> {
        if !table.has_name(name) {
            return Vec::new();
        }
        let features = file.get_language().features;
        let has_implicit_receiver = features.contains(&LanguageFeature::ImplicitReceiver);
        let visible = table
            .iter_named(name, file)
            .filter(|symbol| symbol.item.get_owner().is_none() || has_implicit_receiver);
        if features.contains(&LanguageFeature::DirectoryScope) {
            let directory = file.get_directory();
            return Vec::from_iter(
                visible.filter(|symbol| symbol.file.get_directory() == directory),
            );
        }
        let mut symbols = Vec::from_iter(visible.clone().filter(|symbol| symbol.is_in(file)));
        let definitions = &file.contents.definitions;
        for own_type in &definitions.types {
            if symbols.is_empty() && has_implicit_receiver && T::IS_INHERITED {
                symbols = self.find_inherited(table, &own_type.name, name, file);
            }
        }
        for wildcard in definitions.find_imports("") {
            if symbols.is_empty() {
                let target = ImportTarget::from_wildcard(wildcard, name, file);
                symbols = table.find_imported(&target, file);
            }
        }
        // A script can use the constants of another without an import. A method is visible in
        // another type only through a base that is not declared, such as a Ruby module.
        let is_global = match features.contains(&LanguageFeature::ExplicitImports) {
            true => naming::is_upper_case(name) && definitions.find_imports("").is_empty(),
            false => true,
        };
        if symbols.is_empty() && is_global {
            let is_distinctive = naming::is_upper_case(name) || naming::is_distinctive_method(name);
            symbols.extend(
                visible.filter(|symbol| symbol.item.get_owner().is_none() || is_distinctive),
            );
        }
        symbols
    }

    fn find_constructors(
        &self,
        callee: &Reference,
        file: &SourceFile,
    ) -> Vec<Symbol<'a, FunctionDefinition>> {
        let Some(class) = self.resolve_constructed_type(callee, file) else {
            return Vec::new();
        };
        let class_name = &*class.item.name;
        let names = CONSTRUCTOR_NAMES.iter().copied().chain([class_name]);
        names
            .flat_map(|name| self.functions.iter_members(class_name, name, file))
            .filter(|function| function.is_in(class.file))
            .collect()
    }

    /// Resolves a method of an object whose type is not known. The method must be the only one with
    /// its name, and either that name or the name of the variable must point to it.
    fn find_methods(
        &self,
        callee: &Reference,
        file: &SourceFile,
    ) -> Vec<Symbol<'a, FunctionDefinition>> {
        let is_imported = callee
            .get_root()
            .is_some_and(|root| !file.contents.definitions.find_imports(root).is_empty());
        let variable = callee.get_owner().unwrap_or_default();
        let is_type = naming::is_capitalized(variable) && !naming::is_upper_case(variable);
        // A caught error can have any type.
        let is_error = matches!(variable, "err" | "error" | "exception" | "failure");
        if callee.qualifier == Qualifier::None || is_imported || is_type || is_error {
            return Vec::new();
        }
        let methods = self.functions.iter_named(&callee.name, file);
        let methods = methods.filter(|method| method.item.owner.is_some());
        let mut matching = Vec::from_iter(methods.clone().filter(|method| {
            naming::is_named_after(variable, method.item.get_owner().unwrap_or_default())
        }));
        if matching.is_empty() && naming::is_distinctive_method(&callee.name) {
            matching.extend(methods);
        }
        table::select_unambiguous(matching, file)
    }
}

/// Retains the functions that have `argument_count` parameters, or else those that are variadic.
fn retain_overloads(functions: &mut Vec<Symbol<'_, FunctionDefinition>>, argument_count: usize) {
    let has_exact_count = functions
        .iter()
        .any(|function| function.item.parameter_count == argument_count);
    functions.retain(|function| match &function.item.summary {
        _ if has_exact_count => function.item.parameter_count == argument_count,
        Some(summary) => summary
            .variadic_index
            .is_some_and(|index| index <= argument_count),
        None => false,
    });
}
