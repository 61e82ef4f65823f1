//! The build script. It bundles the scripts, configures the linker and hashes the sources.

mod bundler;
mod source_hash;

use std::{env, fs, io, path::Path};

use self::bundler::{SCRIPTS_DIRECTORY, bundle_module};

/// The modules that `src/lookup/log/tests/differential.rs` compares with their Rust equivalents.
const TESTED_MODULES: [&str; 2] = ["log/filter", "log/reducer"];

/// The size of the main thread's stack on Linux and macOS, in bytes.
const STACK_SIZE: usize = 8 << 20;

fn main() -> io::Result<()> {
    let output_directory = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    for module in list_entry_modules()? {
        write_bundle(&module, output_directory.as_ref())?;
    }
    set_windows_stack_size();
    source_hash::export_source_hash()
}

/// The default of 1 MB is no larger than the stack limit of QuickJS, which runs on the main thread.
fn set_windows_stack_size() {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_SIZE}");
    } else if target.ends_with("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_SIZE}");
    }
}

/// Returns the path of each entry module, relative to `static/scripts/` and without `.js`.
fn list_entry_modules() -> io::Result<Vec<String>> {
    let mut modules = Vec::from(TESTED_MODULES.map(String::from));
    for entry in fs::read_dir(SCRIPTS_DIRECTORY)? {
        let entry = entry?;
        if entry.path().join("main.js").exists() {
            modules.push(format!("{}/main", entry.file_name().display()));
        }
    }
    Ok(modules)
}

/// Writes the minified bundle to `{module}.js`, and its source text to `{module}.source.js`.
fn write_bundle(module: &str, output_directory: &Path) -> io::Result<()> {
    let bundle = bundle_module(&format!("{module}.js"));
    let path = output_directory.join(module);
    fs::create_dir_all(path.parent().expect("path is inside output_directory"))?;
    fs::write(path.with_extension("js"), bundle.code)?;
    fs::write(path.with_extension("source.js"), bundle.source)
}
