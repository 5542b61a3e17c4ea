//! Files that C names.

use std::ffi::c_char;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::args;
use super::status::{Failure, Result, WrStatus};
use crate::Error;
use crate::file::replace;

/// A file's name: any bytes on Unix, and UTF-8 elsewhere.
///
/// # Safety
///
/// As for [`args::c_str`].
pub unsafe fn path<'a>(name: *const c_char) -> Result<&'a Path> {
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStrExt;
        // SAFETY: The caller's promise is the same.
        let name = unsafe { args::c_str(name, "file name") }?;
        Ok(Path::new(std::ffi::OsStr::from_bytes(name.to_bytes())))
    }
    #[cfg(not(unix))]
    {
        // SAFETY: The caller's promise is the same.
        unsafe { args::string(name, "file name") }.map(Path::new)
    }
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failure =
        |error| WrStatus::FileFailed.because(format!("cannot read {}: {error}", path.display()));
    let (file, mut bytes) = (File::open(path).map_err(failure)?, Vec::new());
    Error::check_limit("bytes in a file", file.metadata().map_err(failure)?.len(), limit)?;
    // A pipe or a device does not tell its length.
    file.take(limit + 1).read_to_end(&mut bytes).map_err(failure)?;
    Error::check_limit("bytes in a file", bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// Writes all of `bytes` or leaves `path` as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result {
    replace(path, bytes).map_err(|error| {
        WrStatus::FileFailed.because(format!("cannot write {}: {error}", path.display()))
    })
}

pub fn unknown_extension(path: &Path, known: &str) -> Failure {
    WrStatus::BadArgument.because(format_args!("{} does not end in {known}", path.display()))
}
