//! Python's arrays as tensors.

mod result;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use windrule::Workload;
use windrule::tensor::{Dtype, Tensor};

use crate::error::{Error, Result};
use crate::runtime::work;
use crate::{device, dlpack};

pub use result::Array;

/// Views any array of numbers, and keeps it alive. Errors call it `name`.
///
/// A CUDA array's device waits for the producer's current stream as of now, so call this for each use.
pub fn tensor(name: &str, object: &Bound<'_, PyAny>) -> Result<Tensor> {
    static NDARRAY: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let py = object.py();
    if let Ok(array) = object.cast::<Array>() {
        return array.get().for_use();
    }
    // NumPy's own interface has more than its DLPack: masks, bfloat16, and read-only arrays in 1.x.
    if !object.is_instance(NDARRAY.import(py, "numpy", "ndarray")?)?
        && object.get_type().hasattr(intern!(py, "__dlpack__"))?
    {
        let has_gradient = object
            .getattr_opt(intern!(py, "requires_grad"))?
            .is_some_and(|it| it.is_truthy().unwrap_or(false));
        let plain = if has_gradient { &object.call_method0("detach")? } else { object };
        if let Some(tensor) = dlpack::import(name, plain)? {
            return Ok(tensor);
        }
    }
    let described = py.import("windrule._arrays")?.call_method1("host_view", (name, object))?;
    let (owner, address, dtype, shape, strides, is_writable): (
        Py<PyAny>,
        usize,
        String,
        Vec<usize>,
        Vec<isize>,
        bool,
    ) = described.extract()?;
    let (pointer, dtype) =
        (std::ptr::with_exposed_provenance_mut(address), dtype_named(name, &dtype)?);
    // SAFETY: NumPy keeps these elements for as long as the array lives.
    let tensor = unsafe { Tensor::from_host(pointer, dtype, &shape, Some(&strides), owner) }?;
    Ok(if is_writable { tensor } else { tensor.read_only() })
}

/// The values of a short array, wherever it lies.
pub fn host_values(name: &str, object: &Bound<'_, PyAny>) -> Result<Vec<f64>> {
    let tensor = tensor(name, object)?;
    work(object.py(), || Ok(tensor.read_f64()?))
}

pub fn dtype_named(name: &str, dtype: &str) -> Result<Dtype> {
    Dtype::ALL.iter().copied().find(|known| known.name() == dtype).ok_or_else(|| {
        Error::of_type(format_args!(
            "`{name}` must be of booleans, integers or real floats, not {dtype}"
        ))
    })
}

pub fn wrong_shape(name: &str, expected: &str, tensor: &Tensor) -> Error {
    Error::value(format_args!(
        "`{name}` must have the shape {expected}, not {}",
        shape_text(tensor)
    ))
}

/// As Python writes a tuple.
fn shape_text(tensor: &Tensor) -> String {
    let lens = Vec::from_iter(tensor.shape().iter().map(usize::to_string));
    format!("({}{})", lens.join(", "), if lens.len() == 1 { "," } else { "" })
}

/// Runs `job` on the array called `name`, on the device that [`device::choose`] gives.
pub fn apply(
    py: Python<'_>,
    (name, tensor): (&str, &Tensor),
    device: Option<&Bound<'_, PyAny>>,
    workload: Workload,
    job: impl FnOnce(Tensor) -> windrule::Result<Tensor> + Send,
) -> Result<Array> {
    let placement = device::choose(device, &[(name, tensor)], workload)?;
    work(py, || Ok(placement.finish(job(tensor.to_device(&placement.device)?)?)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Array>()
}
