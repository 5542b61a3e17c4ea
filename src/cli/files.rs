//! Reading inputs and writing outputs, where `-` is standard input or output.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, ensure};

/// A stream shows its length only by being read, so an endless one costs this much to refuse.
const MAX_STREAM_BYTES: u64 = 512 << 20;

/// Whatever read standard output has ended, as `head` does once it has enough.
#[derive(Debug, thiserror::Error)]
#[error("standard output is closed")]
pub struct StdoutClosed;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&path)
}

/// Whether it is `-`, or has no extension and names a descriptor, a pipe or a device.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = is_stdout(path) || path.starts_with("/dev/fd");
    let is_special = || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    is_standard_stream(path) || path.extension().is_none() && (is_descriptor || is_special())
}

/// Refuses more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> anyhow::Result<Vec<u8>> {
    let open = || -> io::Result<(Box<dyn Read>, Option<u64>)> {
        if is_standard_stream(path) {
            return Ok((Box::new(io::stdin()), None));
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
    };
    let (input, len) = open().context("cannot read it")?;
    let most = if len.is_some() { limit } else { limit.min(MAX_STREAM_BYTES) };
    let check = |len: u64| {
        let advice = if most < limit { " for a stream; a file may be larger" } else { "" };
        ensure!(len <= most, "it is over the limit of {} MiB{advice}", most >> 20);
        Ok(())
    };
    check(len.unwrap_or(0))?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len.unwrap_or(0) as usize).context("cannot read it")?;
    input.take(most + 1).read_to_end(&mut bytes).context("cannot read it")?;
    check(bytes.len() as u64).map(|()| bytes)
}

/// Writes to standard output.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    write_with(Path::new("-"), |out| Ok(write!(out, "{text}")?))
}

/// Writes all of `bytes` or leaves `path` as it was.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_with(path, |out| Ok(out.write_all(bytes)?))
}

/// Writes all that `produce` does or leaves `path` as it was.
pub fn write_with(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> windrule::Result<()>,
) -> anyhow::Result<()> {
    let (written, name) = if is_standard_stream(path) {
        let mut out = BufWriter::new(io::stdout().lock());
        (produce(&mut out).and_then(|()| Ok(out.flush()?)), "to standard output".into())
    } else {
        (windrule::file::replace_with(path, produce), path.display().to_string())
    };
    match written {
        Err(windrule::Error::Io { kind: io::ErrorKind::BrokenPipe, .. }) if is_stdout(path) => {
            Err(StdoutClosed.into())
        }
        Err(windrule::Error::Io { .. }) => written.context(format!("cannot write {name}")),
        _ => Ok(written?),
    }
}
