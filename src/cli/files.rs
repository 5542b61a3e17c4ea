//! Reading inputs and writing outputs, where `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Context;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads at most one byte more than `limit`, so that an endless input is refused as too long.
pub fn read(path: &Path, limit: u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let open = || -> io::Result<Box<dyn Read>> {
        Ok(if is_standard_stream(path) {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path)?)
        })
    };
    open()
        .and_then(|input| input.take(limit + 1).read_to_end(&mut bytes))
        .context("cannot read it")?;
    Ok(bytes)
}

/// Writes all of `bytes` or leaves `path` as it was.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if is_standard_stream(path) {
        let mut out = io::stdout().lock();
        return out
            .write_all(bytes)
            .and_then(|()| out.flush())
            .context("cannot write to standard output");
    }
    replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link keeps pointing where it did, and a pipe or device is written and not replaced.
    let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(path);
    // `create_new` gives the permissions of any new file, where tempfile's own are private.
    let mut draft = tempfile::Builder::new()
        .prefix(".windrule")
        .make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(bytes)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}
