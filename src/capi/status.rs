//! How a call ends: its status, its message and its warnings.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Error;
use crate::tensor::TensorError;

/// How a call went. Later versions may add codes, so treat one that you do not know as a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum WrStatus {
    /// It succeeded.
    Ok = 0,
    /// A null or misaligned pointer, an unknown enum value, a bad `struct_size`, a NaN, or a handle
    /// of another device or element type.
    BadArgument = 1,
    /// A size, length or range does not fit what it refers to.
    BadSize = 2,
    /// A scene, drawing, font, image, mesh or chart is not valid.
    BadData = 3,
    /// The call would change a handle that is in use, or use one that is being changed.
    Busy = 4,
    /// This machine, this build or this back end cannot do it.
    Unavailable = 5,
    /// The job is past a limit of the library or the device.
    OverLimit = 6,
    /// An allocation failed.
    OutOfMemory = 7,
    /// The device is gone, and everything on it. Open a new one.
    DeviceLost = 8,
    /// The driver refused or mishandled valid work.
    DriverFailed = 9,
    /// A file cannot be read or written.
    FileFailed = 10,
    /// A bug in windrule. Free the handles that the call was given.
    Internal = 11,
}

/// Why a call failed.
#[derive(Debug)]
pub struct Failure {
    status: WrStatus,
    message: String,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static LAST_WARNINGS: RefCell<CString> = RefCell::default();
}

impl WrStatus {
    pub fn because(self, message: impl Display) -> Failure {
        Failure { status: self, message: message.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::WrongDevice(_)
            | Error::WrongRenderer
            | Error::OutOfTurn(_)
            | Error::UnsupportedBuffer(_)
            | Error::NotFinite(_) => WrStatus::BadArgument,
            Error::OutOfRange { .. } | Error::LengthMismatch { .. } | Error::EmptySize { .. } => {
                WrStatus::BadSize
            }
            Error::Tensor(TensorError::WrongShape { .. }) => WrStatus::BadSize,
            Error::Tensor(_) => WrStatus::BadArgument,
            Error::Unavailable { .. } | Error::Unsupported { .. } | Error::Window(_) => {
                WrStatus::Unavailable
            }
            Error::LimitExceeded { .. }
            | Error::FrameTooComplex { .. }
            | Error::InstanceTooLarge { .. }
            | Error::IndexTooLarge { .. } => WrStatus::OverLimit,
            Error::OutOfMemory { .. } => WrStatus::OutOfMemory,
            Error::DeviceLost(_) => WrStatus::DeviceLost,
            Error::Driver(_) => WrStatus::DriverFailed,
            Error::Io { .. } => WrStatus::FileFailed,
            _ => WrStatus::BadData,
        };
        status.because(error)
    }
}

/// Runs the body of a function that C called. No panic gets past it.
pub fn call(body: impl FnOnce() -> Result) -> WrStatus {
    // A thread that is ending, as in a C++ destructor, may have lost its messages already.
    let _ = LAST_WARNINGS.try_with(|warnings| {
        if !warnings.borrow().is_empty() {
            warnings.take();
        }
    });
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(bug(&*panic)));
    let Err(Failure { status, message }) = outcome else { return WrStatus::Ok };
    let _ = LAST_ERROR.try_with(|error| error.replace(c_string(&message)));
    status
}

fn bug(panic: &(dyn Any + Send)) -> Failure {
    let message = panic.downcast_ref::<&str>().copied();
    let message = message.or(panic.downcast_ref::<String>().map(String::as_str));
    WrStatus::Internal.because(format_args!("a bug in windrule: {}", message.unwrap_or("a panic")))
}

/// Sets the warnings of the call that is running.
pub fn warn(warnings: impl IntoIterator<Item: Display>) {
    let lines: String = warnings.into_iter().map(|warning| format!("{warning}\n")).collect();
    let _ = LAST_WARNINGS.try_with(|warnings| warnings.replace(c_string(&lines)));
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("no zero byte is left")
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wr_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's latest failure happened, or "" before its first. The string lasts until the
/// thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn wr_last_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// What this thread's latest call left out, such as a part of a file or a character that no font
/// has: a line for each, or "". The string lasts until the next call that returns a status.
#[unsafe(no_mangle)]
pub extern "C" fn wr_last_warnings() -> *const c_char {
    LAST_WARNINGS.try_with(|warnings| warnings.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[test]
fn a_panic_becomes_a_status() {
    assert_eq!(call(|| panic!("index {} of\0", 1 + 2)), WrStatus::Internal);
    LAST_ERROR.with_borrow(|error| assert_eq!(&**error, c"a bug in windrule: index 3 of\\0"));
}
