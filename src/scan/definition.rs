//! What one file defines and imports. Only what can affect the text of a message is kept.

use super::{expr::Expr, naming, reference::Reference};

#[derive(Default)]
pub struct FileDefinitions {
    pub constants: Vec<Constant>,
    pub functions: Vec<FunctionDefinition>,
    pub types: Vec<TypeDefinition>,
    /// Sorted by local name. Imports that no retained expression uses are omitted.
    pub imports: Vec<ImportDeclaration>,
    /// The package or namespace that the file declares.
    pub namespace: Option<Box<str>>,
}

/// A constant, a class attribute or a property of a constant object.
#[derive(Debug)]
pub struct Constant {
    /// The enclosing type, or the path of the object, separated by dots.
    pub owner: Option<String>,
    pub name: String,
    pub value: Expr,
    pub entry: Option<ErrorTableEntry>,
}

/// The code and message of a constant that belongs to an error table, such as an enum.
#[derive(Debug)]
pub struct ErrorTableEntry {
    pub code: Option<String>,
    pub message: Expr,
}

pub struct FunctionDefinition {
    /// The type of a method.
    pub owner: Option<Box<str>>,
    pub name: Box<str>,
    /// Excludes `self`.
    pub parameter_count: usize,
    /// `None` if the function neither returns nor reports text.
    pub summary: Option<Box<FunctionSummary>>,
}

/// What a function does with text.
pub struct FunctionSummary {
    pub parameter_names: Vec<Box<str>>,
    /// The index of the parameter that receives all remaining arguments.
    pub variadic_index: Option<usize>,
    /// True if the source of the function mentions a log level, or one that is not an error.
    pub has_log_levels: bool,
    /// True if the source of the function has a call that ends the process.
    pub has_exit: bool,
    pub returned_text: Option<Expr>,
    /// The sites that use a parameter, or that always create an error.
    pub sites: Vec<FunctionSite>,
}

pub struct FunctionSite {
    /// The index into `ParsedSource::sites`.
    pub site_index: usize,
    /// True if the site is in a branch or a loop, or follows a return statement.
    pub is_conditional: bool,
    /// True if the site is in a statement that throws.
    pub is_thrown: bool,
}

pub struct TypeDefinition {
    pub name: Box<str>,
    pub bases: Vec<Reference>,
    /// True if the type implements the language's error interface without naming it.
    pub is_error: bool,
}

pub struct ImportDeclaration {
    /// The name in the importing file. Empty for a wildcard.
    pub local_name: Box<str>,
    /// The module and the member as they are written, such as `../texts/FULL` or `acme.Texts`.
    pub path: Box<str>,
}

impl FileDefinitions {
    /// Returns the imports that declare `local_name`.
    pub fn find_imports(&self, local_name: &str) -> &[ImportDeclaration] {
        let imports = &self.imports;
        let start = imports.partition_point(|import| &*import.local_name < local_name);
        let end = imports.partition_point(|import| &*import.local_name <= local_name);
        &imports[start..end]
    }
}

impl Constant {
    /// Returns `true` if the path of the constant shows that it is a credential.
    pub fn is_credential(&self) -> bool {
        let owners = self.owner.as_deref().unwrap_or_default().split('.');
        (self.value)
            .contains_text(|text| naming::is_credential_member(owners.clone(), &self.name, text))
    }
}

impl FunctionSummary {
    /// Returns the argument for the parameter at `index`, by name or by position.
    pub fn find_argument<'e>(&self, index: usize, arguments: &'e [Expr]) -> Option<&'e Expr> {
        let name = self.parameter_names.get(index)?;
        let named = arguments.iter().find_map(|argument| match argument {
            Expr::Pair { label, value } if **label == **name => Some(&**value),
            _ => None,
        });
        let positional = arguments.get(index);
        named.or(positional.filter(|argument| !matches!(argument, Expr::Pair { .. })))
    }
}
