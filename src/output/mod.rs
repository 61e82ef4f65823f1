//! Writes a site to a directory, a zip archive or a single HTML file.

pub mod directory;
pub mod single_file;
pub mod zip;

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
};

use rayon::prelude::*;
use tempfile::NamedTempFile;

use crate::diagnostic::{IoContext, Result};

/// The start of the name of each temporary file that [`replace_file`] creates.
const TEMPORARY_FILE_PREFIX: &str = ".faultbook-tmp-";

/// Atomically replaces the file at `path` with the output of `write`. On failure, the file is
/// unchanged.
pub fn replace_file<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    let (mut temporary, value) = write_temporary_file(path, write)?;
    // On Windows, `fs::rename` can replace a file that another process has open. `persist` cannot.
    fs::rename(temporary.path(), path).with_io_context("write", path)?;
    temporary.disable_cleanup(true);
    Ok(value)
}

/// Atomically creates a file at `path` that contains `text`. Fails if `path` exists.
pub fn create_file(path: &Path, text: &str) -> Result<()> {
    let (temporary, ()) = write_temporary_file(path, |writer| {
        writer
            .write_all(text.as_bytes())
            .with_io_context("write", path)
    })?;
    temporary
        .persist_noclobber(path)
        .map(drop)
        .with_io_context("write", path)
}

/// Calls `write` with a new temporary file in the directory of `path`.
fn write_temporary_file<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<(NamedTempFile, T)> {
    let directory = get_parent_directory(path);
    fs::create_dir_all(directory).with_io_context("create", directory)?;
    remove_stale_temporary_files(path);
    // `make_in` keeps the default permissions, whereas `tempfile_in` restricts them to the owner.
    let temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_FILE_PREFIX)
        .make_in(directory, |path| File::create_new(path))
        .with_io_context("write", path)?;
    // The lock marks the file as in use. If the file system has no locks, no process removes it.
    _ = temporary.as_file().lock();
    let mut writer = BufWriter::with_capacity(1 << 18, temporary.as_file());
    let value = write(&mut writer)?;
    writer
        .flush()
        .and_then(|()| temporary.as_file().sync_all())
        .with_io_context("write", path)?;
    drop(writer);
    Ok((temporary, value))
}

/// Removes the temporary files that killed processes left in the directory of `path`. A running
/// process holds a lock on its temporary file. Errors are ignored, because the files are harmless.
pub fn remove_stale_temporary_files(path: &Path) {
    let entries = fs::read_dir(get_parent_directory(path))
        .into_iter()
        .flatten()
        .flatten();
    for entry in entries {
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with(TEMPORARY_FILE_PREFIX)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Calls `prepare` on `items` in parallel and passes the results to `consume` in order. At most two
/// batches of `batch_size` results are in memory.
fn process_in_order<T: Sync, U: Send>(
    items: &[T],
    batch_size: usize,
    prepare: impl Fn(&T) -> Result<U> + Sync,
    mut consume: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    let mut prepared: Vec<U> = Vec::new();
    for batch in items.chunks(batch_size).chain([&[][..]]) {
        let (consumed, next_batch) = rayon::join(
            || prepared.drain(..).try_for_each(&mut consume),
            || batch.par_iter().map(&prepare).collect::<Result<_>>(),
        );
        prepared = consumed.and(next_batch)?;
    }
    Ok(())
}
