//! Replacing a file by renaming a temporary one over it.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::NamedTempFile;

use crate::Result;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The temporary files that exist. One is created, renamed or removed only while this is locked.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Writes all of `bytes` to `path`, or leaves it as it was.
///
/// | `path` names | What happens |
/// |---|---|
/// | Nothing | The file appears once it is whole |
/// | A file | A whole new one takes its place, with its mode and, where the system allows, its owner and group. Other hard links keep the old contents |
/// | A read-only file | [`Error::Io`](crate::Error::Io), even for the superuser |
/// | A symbolic link | The link stays, and what it points to is written, whether or not that exists |
/// | A device, a pipe, or an open descriptor such as `/dev/stdout` | It is written in place and never truncated, so a failure may leave a part |
pub fn replace(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    replace_with(path, |out| Ok(out.write_all(bytes)?))
}

/// As [`replace`], with all that `produce` writes. The writer is buffered.
pub fn replace_with(
    path: impl AsRef<Path>,
    produce: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::new(Destination::open(path.as_ref())?);
    produce(&mut out)?;
    Ok(out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?)
}

/// Removes the temporary files of the replacements that are under way on any thread, and calls
/// `exit`. No replacement begins or ends until that returns.
///
/// It is for a program that ends on a signal. It takes a lock, so call it from an ordinary thread.
pub fn remove_temporaries_then<T>(exit: impl FnOnce() -> T) -> T {
    let temporaries = TEMPORARIES.lock();
    temporaries.iter().for_each(|path| _ = fs::remove_file(path));
    exit()
}

enum Destination {
    InPlace(Box<dyn Write>),
    Renamed(Temporary, PathBuf),
}

impl Destination {
    /// Links are followed one by one, since `canonicalize` fails on one that dangles, and goes
    /// through `/dev/stdout` to the file that the shell has opened.
    fn open(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..=MAX_LINKS {
            let folder = path.parent().unwrap_or(&path);
            if let Some(descriptor) = open_descriptor(folder, &path)? {
                return Ok(Self::InPlace(descriptor));
            }
            let old = match fs::symlink_metadata(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                found => Some(found?),
            };
            match &old {
                Some(old) if old.is_symlink() => {
                    path = folder.join(fs::read_link(&path)?);
                    continue;
                }
                Some(old) if !old.is_file() => {
                    return Ok(Self::InPlace(Box::new(File::options().write(true).open(path)?)));
                }
                Some(old) => check_writable(&path, old)?,
                None => {}
            }
            return Ok(Self::Renamed(Temporary::create(folder, old.as_ref())?, path));
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::InPlace(mut out) => out.flush(),
            Self::Renamed(mut temporary, path) => {
                temporary.close(|file| file.persist(path).map(drop).map_err(|fault| fault.error))
            }
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::InPlace(out) => out,
            Self::Renamed(temporary, _) => temporary.file(),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// A writer for `path` if it stands for a process's open descriptor, as `/dev/fd/1` does.
fn open_descriptor(folder: &Path, path: &Path) -> io::Result<Option<Box<dyn Write>>> {
    let Some(number) = path.file_name().and_then(|name| name.to_str()?.parse::<u32>().ok()) else {
        return Ok(None);
    };
    let folder = fs::canonicalize(folder)?;
    let is_own = fs::canonicalize("/dev/fd").is_ok_and(|own| own == folder);
    Ok(match number {
        // Opened anew, it would not share the shell's position in a file, and a socket would refuse.
        1 if is_own => Some(Box::new(io::stdout())),
        2 if is_own => Some(Box::new(io::stderr())),
        _ if is_own || folder.starts_with("/proc") && folder.ends_with("fd") => {
            Some(Box::new(File::options().append(true).open(path)?))
        }
        _ => None,
    })
}

/// A rename asks only the folder's permission, so this asks the file's.
fn check_writable(path: &Path, metadata: &Metadata) -> io::Result<()> {
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path).map(drop)
}

/// A file that is removed unless it is renamed.
struct Temporary(Option<NamedTempFile>);

impl Temporary {
    /// It has the owner and mode of `old`, or else those of any new file.
    fn create(folder: &Path, old: Option<&Metadata>) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if old.is_some() {
            // Nobody may open it before it has the old file's mode.
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut temporary = {
            let mut temporaries = TEMPORARIES.lock();
            let mut builder = tempfile::Builder::new();
            let file = builder.prefix(".windrule").make_in(folder, |path| options.open(path))?;
            temporaries.push(file.path().into());
            Self(Some(file))
        };
        if let Some(old) = old {
            #[cfg(unix)]
            copy_owner(temporary.file(), old);
            temporary.file().set_permissions(old.permissions())?;
        }
        Ok(temporary)
    }

    fn file(&mut self) -> &mut File {
        self.0.as_mut().expect("only `close` takes the file").as_file_mut()
    }

    fn close(&mut self, how: impl FnOnce(NamedTempFile) -> io::Result<()>) -> io::Result<()> {
        let Some(file) = self.0.take() else { return Ok(()) };
        let mut temporaries = TEMPORARIES.lock();
        temporaries.retain(|path| path != file.path());
        how(file)
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let _ = self.close(NamedTempFile::close);
    }
}

/// Only the superuser may give a file away, but anyone may give it to a group that they are in.
#[cfg(unix)]
fn copy_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
}
