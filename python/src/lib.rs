//! The native module of the Python package, `windrule._native`.
//!
//! It only translates. Signatures, defaults and documentation are in `python/windrule`, and
//! `_native.pyi` there describes what is here.

mod array;
mod canvas;
mod color;
mod device;
mod dlpack;
mod error;
mod figure;
mod files;
mod images;
mod mesh;
mod runtime;
mod scene;
mod sums;
mod svg;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    array::register(module)?;
    canvas::register(module)?;
    color::register(module)?;
    device::register(module)?;
    figure::register(module)?;
    files::register(module)?;
    images::register(module)?;
    mesh::register(module)?;
    runtime::register(module)?;
    scene::register(module)?;
    sums::register(module)?;
    svg::register(module)?;
    // The package lists what is public, so PyO3's list of everything would only mislead.
    module.delattr("__all__")
}
