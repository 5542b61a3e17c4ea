//! The library's errors and warnings as Python's.

use std::fmt::Display;

use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use windrule::chart::ChartError;

pyo3::import_exception!(windrule._errors, WindruleError);

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A Python exception that `?` makes from the library's errors too. Making one needs no GIL.
#[derive(Debug)]
pub struct Error(PyErr);

impl Error {
    pub fn value(message: impl Display) -> Self {
        Self(PyValueError::new_err(message.to_string()))
    }

    pub fn of_type(message: impl Display) -> Self {
        Self(PyTypeError::new_err(message.to_string()))
    }

    /// For what is no fault of the arguments.
    pub fn runtime(message: impl Display) -> Self {
        Self(WindruleError::new_err(message.to_string()))
    }
}

impl From<windrule::Error> for Error {
    fn from(error: windrule::Error) -> Self {
        use windrule::Error::*;
        match error {
            Unavailable { .. } | Unsupported { .. } | DeviceLost(_) | Driver(_) | Window(_) => {
                Self::runtime(error)
            }
            OutOfMemory { .. } => Self(PyMemoryError::new_err(error.to_string())),
            Io { kind, reason, .. } => std::io::Error::new(kind, reason).into(),
            Chart(ChartError::CannotSave { .. }) => std::io::Error::other(error).into(),
            _ => Self::value(error),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self(error.into())
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

/// Issues a `WindruleWarning` at the caller's line. It fails if warnings are errors.
pub fn warn(py: Python<'_>, message: impl Display) -> Result<()> {
    py.import("windrule._errors")?.call_method1("warn", (message.to_string(),))?;
    Ok(())
}
