//! Prefix sums and totals, with NumPy's axes and types.

use pyo3::prelude::*;
use windrule::Workload;
use windrule::tensor::{Dtype, Tensor};

use crate::array::{self, Array};
use crate::error::{Error, Result};

#[pyfunction]
fn sums(
    values: &Bound<'_, PyAny>,
    kind: &str,
    axis: Option<isize>,
    dtype: Option<&str>,
    device: Option<&Bound<'_, PyAny>>,
) -> Result<Array> {
    let tensor = array::tensor("values", values)?;
    let dtype = match (dtype, tensor.dtype()) {
        (Some(name), _) => array::dtype_named("dtype", name)?,
        (None, own) if own.is_float() => own,
        (None, own) if own.is_signed_integer() || own == Dtype::Bool => Dtype::I64,
        (None, _) => Dtype::U64,
    };
    if dtype == Dtype::Bool {
        return Err(Error::of_type("`dtype` must be of integers or floats, not bool"));
    }
    let rank = tensor.shape().len() as isize;
    if let Some(axis) = axis.filter(|axis| !(-rank..rank).contains(axis)) {
        return Err(Error::value(format_args!("`axis` is {axis}, and `values` has {rank} axes")));
    }
    let add = match kind {
        "inclusive" => Tensor::inclusive_sums,
        "exclusive" => Tensor::exclusive_sums,
        _ => Tensor::totals,
    };
    // The CPU is done before an upload would be.
    array::apply(values.py(), ("values", &tensor), device, Workload::default(), |tensor| match axis
    {
        Some(axis) => add(&tensor, axis.rem_euclid(rank) as usize, dtype),
        None => add(&tensor.reshaped(&[tensor.len()])?, 0, dtype),
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(sums, module)?)
}
