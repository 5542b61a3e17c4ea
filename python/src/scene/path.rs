//! Paths.

use pyo3::prelude::*;
use windrule::kurbo::{Affine, BezPath, Ellipse, Point, Rect, Shape};

use crate::array;
use crate::error::{Error, Result};
use crate::runtime::work;

/// How far a curve may lie from an ellipse, as a share of its radius.
const TOLERANCE: f64 = 1e-6;

#[pyclass(name = "Path", module = "windrule._native", frozen)]
pub struct PyPath(pub BezPath);

impl PyPath {
    fn checked(name: &str, path: BezPath) -> Result<Self> {
        if path.is_finite() {
            Ok(Self(path))
        } else {
            Err(Error::value(format_args!("`{name}` must be finite")))
        }
    }
}

#[pymethods]
impl PyPath {
    #[staticmethod]
    fn parse(name: &str, data: &str) -> Result<Self> {
        let path = BezPath::from_svg(data);
        Self::checked(
            name,
            path.map_err(|error| {
                Error::value(format_args!("`{name}` is not SVG path data: {error}"))
            })?,
        )
    }

    #[staticmethod]
    fn rect(rect: [f64; 4], radius: f64) -> Self {
        let [x, y, width, height] = rect;
        let rect = Rect::from_origin_size((x, y), (width, height));
        Self(if (radius * TOLERANCE).is_normal() {
            rect.to_rounded_rect(radius).to_path(radius * TOLERANCE)
        } else {
            rect.to_path(0.0)
        })
    }

    #[staticmethod]
    fn ellipse(ellipse: [f64; 4]) -> Self {
        let [x, y, across, down] = ellipse;
        let mut circle = Ellipse::new(Point::ZERO, (1.0, 1.0), 0.0).to_path(TOLERANCE);
        circle.close_path();
        Self(Affine::new([across, 0.0, 0.0, down, x, y]) * circle)
    }

    #[staticmethod]
    fn through(points: &Bound<'_, PyAny>, is_closed: bool) -> Result<Self> {
        let tensor = array::tensor("points", points)?;
        if !matches!(tensor.shape(), [_, 2]) {
            return Err(array::wrong_shape("points", "(n, 2)", &tensor));
        }
        if !tensor.is_on_host() {
            return Err(Error::value(
                "`points` of a Path must be on the host; `polyline` draws them from CUDA",
            ));
        }
        let (values, mut path) = (work(points.py(), || Ok(tensor.read_f64()?))?, BezPath::new());
        for (index, &[x, y]) in values.as_chunks().0.iter().enumerate() {
            if index == 0 { path.move_to((x, y)) } else { path.line_to((x, y)) }
        }
        if is_closed && !values.is_empty() {
            path.close_path();
        }
        Self::checked("points", path)
    }

    fn joined(&self, other: &Self) -> Self {
        Self(self.0.iter().chain(other.0.iter()).collect())
    }

    fn transformed(&self, transform: [f64; 6]) -> Self {
        Self(Affine::new(transform) * &self.0)
    }

    fn bounds(&self) -> (f64, f64, f64, f64) {
        corners(self.0.bounding_box())
    }

    fn data(&self) -> String {
        self.0.to_svg()
    }
}

pub fn corners(Rect { x0, y0, x1, y1 }: Rect) -> (f64, f64, f64, f64) {
    (x0, y0, x1, y1)
}
