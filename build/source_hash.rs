//! Embeds a hash of the sources in the binary. An incremental build skips pages whose inputs are
//! unchanged, which is correct only if the code that renders them is also unchanged.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

const SOURCE_PATHS: [&str; 5] = ["build", "src", "templates", "static", "Cargo.lock"];

/// Sets `FAULTBOOK_SOURCE_HASH` for the compiler, and reruns the build script if a source changes.
pub fn export_source_hash() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCE_PATHS
        .map(Path::new)
        .into_iter()
        .filter(|path| path.exists())
    {
        println!("cargo::rerun-if-changed={}", source.display());
        hash_tree(source, &mut hasher)?;
    }
    println!(
        "cargo::rustc-env=FAULTBOOK_SOURCE_HASH={:x}",
        hasher.finish()
    );
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut children = fs::read_dir(path)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children
        .iter()
        .try_for_each(|child| hash_tree(child, hasher))
}
