//! The native module of the Python package, `windrule._native`.
//!
//! It only translates. Signatures, defaults and documentation are in `python/windrule`, and
//! `_native.pyi` there describes what is here.

mod color;
mod error;
mod runtime;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    color::register(module)?;
    runtime::register(module)?;
    Ok(())
}
