//! Points, with or without a mesh.

use pyo3::prelude::*;
use windrule::mesh::Point;
use windrule::mesh::points::{self, Matrix};
use windrule::tensor::{Dtype, Tensor};
use windrule::{Buffer, Device, Workload};

use crate::array::{self, Array};
use crate::device;
use crate::error::Result;
use crate::runtime::work;

/// An array with a row of x, y and z for each point.
pub fn positions(object: &Bound<'_, PyAny>) -> Result<Tensor> {
    let tensor = array::tensor("points", object)?;
    match tensor.shape() {
        [_, 3] => Ok(tensor),
        _ => Err(array::wrong_shape("points", "(n, 3)", &tensor)),
    }
}

/// A copy of `positions` on `device`, with `weights` or else 1.
pub fn pack(
    device: &Device,
    positions: &Tensor,
    weights: Option<&Tensor>,
) -> Result<Buffer<Point>> {
    let shape = [positions.shape()[0], 1];
    let weights = match weights {
        Some(weights) => weights.to_device(device)?.reshaped(&shape)?,
        None => Tensor::from_slice(device, &[1.0_f32], &[1])?.broadcast(&shape)?,
    };
    Ok(positions.to_device(device)?.converted(Dtype::F32)?.joined(&weights, 1)?.to_buffer()?)
}

/// A copy without the weights.
pub fn unpack(points: &Buffer<Point>) -> windrule::Result<Tensor> {
    Tensor::from(points).slice(1, 0..3)?.converted(Dtype::F32)
}

#[pyfunction]
pub fn transform_points(
    points: &Bound<'_, PyAny>,
    matrix: Matrix,
    weights: Option<&Bound<'_, PyAny>>,
    device: Option<&Bound<'_, PyAny>>,
) -> Result<Array> {
    let (py, positions) = (points.py(), positions(points)?);
    let weights = weights.map(|weights| array::tensor("weights", weights)).transpose()?;
    let count = positions.shape()[0];
    if let Some(weights) = weights.as_ref().filter(|weights| weights.shape() != [count]) {
        return Err(array::wrong_shape("weights", &format!("({count},)"), weights));
    }
    let mut arrays = vec![("points", &positions)];
    arrays.extend(weights.as_ref().map(|weights| ("weights", weights)));
    // Copying host points to a GPU takes longer than moving them.
    let placement = device::choose(device, &arrays, Workload::default())?;
    work(py, || {
        let points = pack(&placement.device, &positions, weights.as_ref())?;
        points::transform(&points, &matrix)?;
        Ok(placement.finish(unpack(&points)?)?)
    })
}
