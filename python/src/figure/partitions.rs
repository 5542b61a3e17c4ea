//! What the workers of a cluster run.

use bytemuck::{cast_slice, pod_collect_to_vec};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use windrule::chart::{Chart, Figure, Query};

use super::reader::Reader;
use crate::device;
use crate::error::Result;
use crate::runtime::work;

#[pyfunction]
pub fn tally<'py>(
    query: &[u8],
    part: &Bound<'py, PyAny>,
    device: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyBytes>> {
    let (py, mut reader) = (part.py(), Reader::default());
    let part = reader.plot(part)?;
    let workload = Figure::new(1, 1).with_chart(Chart::new().with_plot(part.clone())).workload();
    let device = device::choose(device, &reader.arrays(), workload)?.device;
    let words = work(py, || Ok(Query::from_bytes(query)?.tally(&device, &part)?))?;
    Ok(PyBytes::new(py, cast_slice(&words)))
}

#[pyfunction]
pub fn merge_tallies<'py>(
    py: Python<'py>,
    query: &[u8],
    first: &[u8],
    second: &[u8],
) -> Result<Bound<'py, PyBytes>> {
    let words = work(py, || {
        let [mut words, more]: [Vec<u32>; 2] = [first, second].map(pod_collect_to_vec);
        Query::from_bytes(query)?.merge(&mut words, &more)?;
        Ok(words)
    })?;
    Ok(PyBytes::new(py, cast_slice(&words)))
}
