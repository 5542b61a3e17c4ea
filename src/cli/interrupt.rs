//! Ending on Ctrl-C with no temporary file left behind.

use windrule::file::remove_temporaries_then;

use crate::report;

fn clean_up_then(exit: impl FnOnce()) {
    remove_temporaries_then(|| {
        report(format_args!("interrupted: unfinished files are left as they were"));
        exit();
    });
}

/// From now on, Ctrl-C or a request to terminate cleans up before it ends the program.
pub fn watch() {
    if let Err(error) = install() {
        report(format_args!("warning: Ctrl-C may leave a temporary file behind: {error}"));
    }
}

#[cfg(unix)]
fn install() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        for signal in &mut signals {
            // A shell stops its loop only if the program dies of the signal itself.
            clean_up_then(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(windows)]
fn install() -> Result<(), ctrlc::Error> {
    /// `STATUS_CONTROL_C_EXIT`.
    const INTERRUPTED: u32 = 0xc000_013a;

    ctrlc::set_handler(|| clean_up_then(|| std::process::exit(INTERRUPTED.cast_signed())))
}
