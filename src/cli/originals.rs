//! Keeping an input that an output is about to replace.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::files;

/// The files that must outlast a job.
#[derive(Default)]
pub struct Originals(HashSet<PathBuf>);

impl Originals {
    pub fn of(inputs: &[PathBuf]) -> Self {
        Self(inputs.iter().filter_map(|input| identity(input)).collect())
    }

    /// Calls `write`. If `output` is one of the originals, that is copied first, and the result is
    /// a note that says where to.
    pub fn keep_through(
        &self,
        output: &Path,
        write: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<String>> {
        if identity(output).is_none_or(|file| !self.0.contains(&file)) {
            return write().map(|()| None);
        }
        let name = output.display();
        let copy =
            copy_beside(output).with_context(|| format!("cannot keep the original {name}"))?;
        write().inspect_err(|_| _ = fs::remove_file(&copy))?;
        Ok(Some(format!("note: the original {name} is kept as {}", copy.display())))
    }
}

/// What all the names of a file have in common, hard links aside.
pub fn identity(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().filter(|file| file.is_file() && !files::is_standard_stream(path))
}

/// The new ending keeps the copy out of the pattern that found the original.
fn copy_beside(original: &Path) -> io::Result<PathBuf> {
    let (mut source, mut number) = (File::open(original)?, 1);
    let (path, mut copy) = loop {
        let ending = if number == 1 { "orig".into() } else { format!("orig{number}") };
        let path = original.with_added_extension(ending);
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => break (path, created?),
        }
    };
    let mut fill = || {
        let metadata = source.metadata()?;
        copy.set_permissions(metadata.permissions())?;
        io::copy(&mut source, &mut copy)?;
        copy.set_modified(metadata.modified()?)
    };
    fill().inspect_err(|_| _ = fs::remove_file(&path)).map(|()| path)
}
