//! The columns of a plot, for one frame.

use pyo3::prelude::*;
use windrule::chart::Column;
use windrule::tensor::Tensor;

use crate::array::{self, Array};
use crate::device::Placement;
use crate::error::Result;
use crate::runtime::work;

#[pyclass(frozen, name = "Column", module = "windrule._native")]
pub struct PyColumn {
    pub column: Column,
    /// The argument's name and its array, which choose the device.
    pub source: Option<(String, Tensor)>,
}

#[pymethods]
impl PyColumn {
    /// The elements of an array, or those at one index along one axis, row after row.
    #[staticmethod]
    fn view(
        name: String,
        values: &Bound<'_, PyAny>,
        part: Option<(usize, usize)>,
        transposed: bool,
    ) -> Result<Self> {
        let mut tensor = array::tensor(&name, values)?;
        if let Some((axis, index)) = part {
            tensor = tensor.select(axis, index)?;
        }
        if transposed {
            tensor = tensor.permuted(&[1, 0])?;
        }
        Ok(Self { column: Column::from(&tensor), source: Some((name, tensor)) })
    }

    /// A copy on the host: of numbers, of seconds after `epoch`, or of places among `names`.
    #[staticmethod]
    fn copy(
        name: &str,
        values: &Bound<'_, PyAny>,
        epoch: Option<i64>,
        names: Option<Vec<String>>,
    ) -> Result<Self> {
        let tensor = array::tensor(name, values)?;
        let column = work(values.py(), || {
            let values = tensor.read_f64()?;
            Ok(match (epoch, names) {
                (Some(epoch), _) => Column::seconds_since(epoch, values),
                (_, Some(names)) => Column::coded(names, values.into_iter().map(|at| at as i64)),
                _ => values.into(),
            })
        })?;
        Ok(Self { column, source: None })
    }
}

/// A number that fills `shape` on the device of `like`, to which only that number is uploaded.
#[pyfunction]
pub fn repeat_beside(
    number: &Bound<'_, PyAny>,
    like: &Bound<'_, PyAny>,
    shape: Vec<usize>,
) -> Result<Array> {
    let (py, number, like) =
        (like.py(), array::tensor("number", number)?, array::tensor("like", like)?);
    let placement = Placement::on(like.device().clone());
    work(py, || Ok(placement.finish(number.to_device(like.device())?.broadcast(&shape)?)?))
}

/// All the elements of a short array, wherever it lies.
#[pyfunction]
pub fn read_values(name: &str, values: &Bound<'_, PyAny>) -> Result<Vec<f64>> {
    array::host_values(name, values)
}

/// The shape of an array, its type, and whether it is on the host.
#[pyfunction]
pub fn inspect_array(
    name: &str,
    values: &Bound<'_, PyAny>,
) -> Result<(Vec<usize>, &'static str, bool)> {
    let tensor = array::tensor(name, values)?;
    Ok((tensor.shape().into(), tensor.dtype().name(), tensor.is_on_host()))
}
