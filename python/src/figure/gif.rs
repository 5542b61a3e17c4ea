//! A GIF file that is being written.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use pyo3::prelude::*;
use windrule::file::GifEncoder;

use crate::error::{Error, Result};
use crate::runtime::work;

#[pyclass(module = "windrule._native")]
pub struct Gif(Option<GifEncoder<BufWriter<File>>>);

#[pymethods]
impl Gif {
    #[new]
    fn new(path: PathBuf, width: u32, height: u32, fps: f64) -> Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        Ok(Self(Some(GifEncoder::new(file, [width, height], fps)?)))
    }

    fn write(&mut self, py: Python<'_>, rgba: &[u8]) -> Result<()> {
        let encoder = self.0.as_mut().ok_or_else(|| Error::value("the GIF is closed"))?;
        work(py, || Ok(encoder.push(rgba)?))
    }

    fn finish(&mut self) -> Result<()> {
        self.0.take().map_or(Ok(()), |encoder| Ok(encoder.finish()?.flush()?))
    }

    fn abandon(&mut self) {
        self.0 = None;
    }
}
