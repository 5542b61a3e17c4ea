//! Ending on Ctrl-C with no draft left behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::{Mutex, MutexGuard};
use tempfile::NamedTempFile;

use crate::report;

/// The drafts that exist. Files come and go only while this is held.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file that is removed unless it is published.
pub struct Draft(Option<NamedTempFile>);

impl Draft {
    pub fn create_in(folder: &Path) -> io::Result<Self> {
        let mut drafts = DRAFTS.lock();
        // `create_new` gives the permissions of any new file, where tempfile's own are private.
        let file = tempfile::Builder::new()
            .prefix(".windrule")
            .make_in(folder, |draft| File::create_new(draft))?;
        drafts.push(file.path().into());
        Ok(Self(Some(file)))
    }

    pub fn file(&mut self) -> &mut File {
        self.0.as_mut().expect("only its end takes the file").as_file_mut()
    }

    pub fn publish(mut self, path: &Path) -> io::Result<()> {
        self.end(|file| file.persist(path).map(drop).map_err(|failure| failure.error))
    }

    fn end(&mut self, how: impl FnOnce(NamedTempFile) -> io::Result<()>) -> io::Result<()> {
        let Some(file) = self.0.take() else { return Ok(()) };
        let mut drafts = DRAFTS.lock();
        drafts.retain(|draft| draft != file.path());
        how(file)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = self.end(NamedTempFile::close);
    }
}

/// Removes the drafts. No other comes while the result is held.
fn clean_up() -> MutexGuard<'static, Vec<PathBuf>> {
    let drafts = DRAFTS.lock();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    report(format_args!("interrupted: unfinished files are left as they were"));
    drafts
}

/// From now on, Ctrl-C or a request to terminate cleans up before it ends the program.
pub fn watch() {
    if let Err(error) = install() {
        report(format_args!("warning: Ctrl-C may leave a draft behind: {error}"));
    }
}

#[cfg(unix)]
fn install() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        for signal in &mut signals {
            let _drafts = clean_up();
            // A shell stops its loop only if the program dies of the signal itself.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(windows)]
fn install() -> Result<(), ctrlc::Error> {
    /// `STATUS_CONTROL_C_EXIT`.
    const INTERRUPTED: u32 = 0xc000_013a;

    ctrlc::set_handler(|| {
        let _drafts = clean_up();
        std::process::exit(INTERRUPTED.cast_signed());
    })
}
