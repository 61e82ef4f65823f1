//! Bundles the ES modules in `static/scripts/` into classic scripts, which also load from `file://`.
//!
//! A bundle is an entry module and its transitive imports, concatenated into one scope and
//! minified. Modules must therefore use named imports and exports without `as`, and top-level names
//! must be unique within a bundle. A violation of either rule fails the compilation.

use std::fs;

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    ExportNamedDeclaration, ImportDeclaration, ImportDeclarationSpecifier, Program, Statement,
};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_ecmascript::BoundNames;
use oxc_mangler::{MangleOptions, Mangler};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;

pub const SCRIPTS_DIRECTORY: &str = "static/scripts";

pub struct ScriptBundle {
    /// An expression that runs the modules and evaluates to the exports of the entry module.
    pub code: String,
    /// The concatenated source text of the modules.
    pub source: String,
}

/// Bundles the module at `entry_path`, which is relative to `static/scripts/`.
pub fn bundle_module(entry_path: &str) -> ScriptBundle {
    let allocator = Allocator::default();
    let mut linker = ModuleLinker {
        allocator: &allocator,
        program: parse_module(&allocator, "", entry_path),
        module_paths: Vec::new(),
        source: String::new(),
    };
    let exports = linker.add_module(entry_path.to_owned());
    let mut program = linker.program;
    if !exports.is_empty() {
        let return_statement =
            allocator.alloc_str(&format!("return {{ {} }};", exports.join(", ")));
        program
            .body
            .extend(parse_module(&allocator, return_statement, entry_path).body);
    }
    assert_eq!(
        find_duplicate_names(&program),
        [""; 0],
        "the bundle of {entry_path} has duplicate top-level names"
    );
    ScriptBundle {
        code: format!("(()=>{{\"use strict\";{}}})()", minify_program(&program)),
        source: linker.source,
    }
}

/// Concatenates the statements of modules in dependency order.
struct ModuleLinker<'a> {
    allocator: &'a Allocator,
    program: Program<'a>,
    module_paths: Vec<String>,
    source: String,
}

impl<'a> ModuleLinker<'a> {
    /// Adds the module at `path` and returns its exported names. Returns an empty list if the
    /// module has already been added.
    fn add_module(&mut self, path: String) -> Vec<String> {
        if self.module_paths.contains(&path) {
            return Vec::new();
        }
        self.module_paths.push(path.clone());
        let source = self.allocator.alloc_str(&read_module(&path));
        self.source += source;
        let mut exports = Vec::new();
        for statement in parse_module(self.allocator, source, &path).body {
            match statement {
                Statement::ImportDeclaration(import) => {
                    assert!(
                        is_unaliased_import(&import),
                        "cannot bundle {path}: expected named imports without `as`"
                    );
                    self.add_module(resolve_import(&path, &import.source.value));
                }
                Statement::ExportNamedDeclaration(export) => {
                    exports.extend(self.add_export(export.unbox(), &path))
                }
                statement => {
                    assert!(
                        !statement.is_module_declaration(),
                        "cannot bundle {path}: expected named exports only"
                    );
                    self.program.body.push(statement);
                }
            }
        }
        exports
    }

    /// Adds `export function f() {}`, `export { f }` or `export { f } from "./other.js"`, and
    /// returns the exported names. `path` is the module that contains `export`.
    fn add_export(&mut self, export: ExportNamedDeclaration<'a>, path: &str) -> Vec<String> {
        let mut names = Vec::new();
        for specifier in &export.specifiers {
            assert!(
                specifier.local.name() == specifier.exported.name(),
                "cannot bundle {path}: expected exports without `as`"
            );
            names.push(specifier.local.to_string());
        }
        if let Some(source) = export.source {
            self.add_module(resolve_import(path, &source.value));
        }
        if let Some(declaration) = export.declaration {
            declaration.bound_names(&mut |binding| names.push(binding.name.to_string()));
            self.program.body.push(declaration.into());
        }
        names
    }
}

/// Reads the module at `path`, which is relative to `static/scripts/`.
fn read_module(path: &str) -> String {
    fs::read_to_string(format!("{SCRIPTS_DIRECTORY}/{path}"))
        .unwrap_or_else(|error| panic!("cannot read the built-in script {path}: {error}"))
}

fn parse_module<'a>(allocator: &'a Allocator, source: &'a str, path: &str) -> Program<'a> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..Default::default()
    };
    let result = Parser::new(allocator, source, SourceType::mjs())
        .with_options(options)
        .parse();
    let errors = &result.errors;
    assert!(
        errors.is_empty(),
        "cannot parse the built-in script {path}: {errors:?}"
    );
    result.program
}

/// Resolves `specifier` relative to `importer_path`. For example, `../common/dom.js` in
/// `search/main.js` resolves to `common/dom.js`.
fn resolve_import(importer_path: &str, specifier: &str) -> String {
    let mut segments: Vec<&str> = importer_path.split('/').collect();
    segments.pop();
    for segment in specifier.split('/') {
        match segment {
            "." => {}
            ".." => _ = segments.pop(),
            name => segments.push(name),
        }
    }
    segments.join("/")
}

fn is_unaliased_import(import: &ImportDeclaration<'_>) -> bool {
    import
        .specifiers
        .iter()
        .flatten()
        .all(|specifier| match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(named) => {
                named.imported.name() == named.local.name
            }
            _ => false,
        })
}

/// Returns the top-level names that `program` declares more than once.
fn find_duplicate_names(program: &Program<'_>) -> Vec<String> {
    let scoping = SemanticBuilder::new()
        .build(program)
        .semantic
        .into_scoping();
    scoping
        .iter_bindings_in(scoping.root_scope_id())
        .filter(|&symbol| !scoping.symbol_redeclarations(symbol).is_empty())
        .map(|symbol| scoping.symbol_name(symbol).to_owned())
        .collect()
}

/// Mangles names, and removes comments and white space. It applies no other transformation.
fn minify_program(program: &Program<'_>) -> String {
    let options = MangleOptions {
        top_level: true,
        ..Default::default()
    };
    let mangled = Mangler::new().with_options(options).build(program);
    Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(Some(mangled.scoping))
        .build(program)
        .code
}
