//! Reading inputs and writing outputs, where `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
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
    write_with(path, |out| Ok(out.write_all(bytes)?))
}

/// Writes all that `produce` does or leaves `path` as it was.
pub fn write_with(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let buffered = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        produce(&mut out)?;
        Ok(out.flush()?)
    };
    let (written, name) = if is_standard_stream(path) {
        (buffered(&mut io::stdout().lock()), "to standard output".into())
    } else {
        (replace(path, buffered), path.display().to_string())
    };
    // What went wrong in making the contents is no fault of the file.
    written.map_err(|error| {
        if error.is::<windrule::Error>() {
            error
        } else {
            error.context(format!("cannot write {name}"))
        }
    })
}

fn replace(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // A link keeps pointing where it did, and a pipe or device is written and not replaced.
    let path = &fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return produce(&mut File::create(path)?);
    }
    let folder = path.parent().unwrap_or(path);
    // `create_new` gives the permissions of any new file, where tempfile's own are private.
    let mut draft = tempfile::Builder::new()
        .prefix(".windrule")
        .make_in(folder, |draft| File::create_new(draft))?;
    produce(draft.as_file_mut())?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}
