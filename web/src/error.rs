//! Errors as JavaScript exceptions.

use std::fmt::Display;

use wasm_bindgen::prelude::*;
use windrule::Error;
use windrule::table::TableError;

#[wasm_bindgen(raw_module = "./error.js")]
extern "C" {
    pub type WindruleError;

    #[wasm_bindgen(constructor)]
    fn new(code: &str, message: &str) -> WindruleError;

    fn crash(reason: &str);
}

pub type Result<T> = std::result::Result<T, WindruleError>;

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| crash(&panic.to_string())));
}

pub fn bad_argument(message: impl Display) -> WindruleError {
    WindruleError::new("bad-argument", &message.to_string())
}

impl From<Error> for WindruleError {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::WrongDevice(_)
            | Error::NotFinite(_)
            | Error::OutOfRange { .. }
            | Error::LengthMismatch { .. }
            | Error::EmptySize { .. } => "bad-argument",
            Error::Unavailable { .. } | Error::Unsupported { .. } => "unavailable",
            Error::LimitExceeded { .. }
            | Error::FrameTooComplex { .. }
            | Error::InstanceTooLarge { .. } => "over-limit",
            Error::OutOfMemory { .. } => "out-of-memory",
            Error::DeviceLost(_) => "device-lost",
            Error::Driver(_) => "driver",
            Error::NoFont => "no-font",
            _ => "bad-data",
        };
        Self::new(code, &error.to_string())
    }
}

impl From<TableError> for WindruleError {
    fn from(error: TableError) -> Self {
        Error::from(error).into()
    }
}
