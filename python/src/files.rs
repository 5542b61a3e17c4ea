//! Whole files, with errors that name them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::runtime::work;

/// A file of over `limit` bytes is refused, as is a device that never ends.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = File::open(path).and_then(|file| match file.metadata()?.len() {
        length if length > limit => Ok(length),
        _ => Ok(file.take(limit + 1).read_to_end(&mut bytes)? as u64),
    });
    if length.map_err(|error| named("read", path, &error.into()))? > limit {
        return Err(Error::value(format!("{} is over the limit of {limit} bytes", path.display())));
    }
    Ok(bytes)
}

/// Writes all of `bytes`, or leaves `path` as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    windrule::file::replace(path, bytes).map_err(|error| named("write", path, &error))
}

fn named(verb: &str, path: &Path, error: &windrule::Error) -> Error {
    let kind = match error {
        windrule::Error::Io { kind, .. } => *kind,
        _ => io::ErrorKind::Other,
    };
    io::Error::new(kind, format!("cannot {verb} {}: {error}", path.display())).into()
}

#[pyfunction]
fn replace_file(py: Python<'_>, path: PathBuf, contents: &[u8]) -> Result<()> {
    work(py, || replace(&path, contents))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(replace_file, module)?)
}
