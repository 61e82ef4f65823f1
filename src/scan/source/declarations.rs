//! Extracts the types, the imports and the namespace of a file.

use foldhash::HashMap;

use super::{
    lower::ExprLowerer,
    outline::{Construct, SyntaxOutline, SyntaxRole, is_name_character},
};
use crate::scan::{
    definition::{ImportDeclaration, TypeDefinition},
    expr::ErrorSite,
    languages::SiteKind,
};

/// Returns the types of the file that has `sites`. A type with several blocks occurs once.
pub fn list_types(lowerer: &mut ExprLowerer<'_, '_>, sites: &[ErrorSite]) -> Vec<TypeDefinition> {
    let outline = lowerer.outline;
    let mut types: HashMap<&str, TypeDefinition> = HashMap::default();
    for definition in outline.iter_constructs(SyntaxRole::Type) {
        let name = outline.get_unqualified_name(definition.name);
        let bases = outline.list_bases(definition);
        bases.iter().for_each(|base| lowerer.record_use(base));
        types
            .entry(name)
            .or_insert_with(|| create_type(name))
            .bases
            .extend(bases);
    }
    // A Go type with an `Error` method, or a Rust type with an `#[error]` attribute.
    for site in sites {
        if let (SiteKind::Description, None, Some(name)) =
            (site.kind, &site.requirement, &site.class)
        {
            types
                .entry(name)
                .or_insert_with(|| create_type(name))
                .is_error = true;
        }
    }
    let mut types = Vec::from_iter(types.into_values());
    types.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    types
}

fn create_type(name: &str) -> TypeDefinition {
    TypeDefinition {
        name: name.into(),
        bases: Vec::new(),
        is_error: false,
    }
}

/// Returns the wildcard imports, and the imports that a lowered expression uses. Call this last.
pub fn list_imports(lowerer: &ExprLowerer<'_, '_>) -> Vec<ImportDeclaration> {
    let outline = lowerer.outline;
    let mut imports = Vec::new();
    for import in &outline.imports {
        let module = read_module_path(outline, import);
        let local_name = match (import.role, import.alias.or(import.name)) {
            (SyntaxRole::WildcardImport, _) => "",
            (_, Some(name)) => outline.get_unqualified_name(Some(name)),
            (_, None) => module
                .rsplit(|c| !is_name_character(c))
                .next()
                .unwrap_or_default(),
        };
        if import.role == SyntaxRole::WildcardImport || lowerer.is_name_used(local_name) {
            let member = import.name.map(|name| outline.get_text(name));
            imports.push(ImportDeclaration {
                local_name: local_name.into(),
                path: join_import_path(module, member).into(),
            });
        }
    }
    imports.sort_by(|a, b| a.local_name.cmp(&b.local_name));
    imports
}

pub fn find_namespace(outline: &SyntaxOutline<'_>) -> Option<Box<str>> {
    let declaration = outline.iter_constructs(SyntaxRole::Namespace).next()?;
    Some(outline.get_text(declaration.name?).into())
}

fn read_module_path<'t>(outline: &SyntaxOutline<'t>, import: &Construct<'t>) -> &'t str {
    let text = import
        .receiver
        .map_or("", |module| outline.get_text(module));
    text.trim_matches(['"', '\'', '`'])
}

fn join_import_path(module: &str, member: Option<&str>) -> String {
    match member {
        None => module.to_owned(),
        Some(member) if module.contains('/') => format!("{module}/{member}"),
        Some(member) if module.ends_with('.') => format!("{module}{member}"),
        Some(member) => format!("{module}.{member}"),
    }
}
