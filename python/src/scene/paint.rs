//! Colours, gradients, pictures and patterns.

use pyo3::prelude::*;
use windrule::kurbo::Size;
use windrule::peniko::{Extend, Gradient, ImageQuality};
use windrule::{Device, Paint, Pattern, Picture};

use super::PyScene;
use crate::color::color;
use crate::error::{Error, Result};
use crate::images::Images;
use crate::runtime::work;

#[derive(Clone)]
#[pyclass(name = "Paint", module = "windrule._native", frozen)]
pub struct PyPaint {
    pub paint: Paint,
    /// The only device that can draw it, if it has pixels there.
    pub device: Option<Device>,
}

impl PyPaint {
    /// A paint, or a colour.
    pub fn of(object: &Bound<'_, PyAny>) -> Result<Self> {
        match object.cast::<Self>() {
            Ok(paint) => Ok(paint.get().clone()),
            Err(_) => Ok(Self { paint: color("paint", object)?.into(), device: None }),
        }
    }
}

fn extend_named(name: &str) -> Extend {
    match name {
        "repeat" => Extend::Repeat,
        "reflect" => Extend::Reflect,
        _ => Extend::Pad,
    }
}

#[pymethods]
impl PyPaint {
    #[staticmethod]
    fn gradient(
        kind: &str,
        geometry: Vec<f64>,
        stops: Vec<(f32, Bound<'_, PyAny>)>,
        extend: &str,
    ) -> Result<Self> {
        let gradient = match (kind, &geometry[..]) {
            ("linear", &[x0, y0, x1, y1]) => Gradient::new_linear((x0, y0), (x1, y1)),
            ("radial", &[x0, y0, x1, y1, radius]) => {
                Gradient::new_two_point_radial((x0, y0), 0.0, (x1, y1), radius as f32)
            }
            ("sweep", &[x, y, start, end]) => Gradient::new_sweep((x, y), start as f32, end as f32),
            _ => return Err(Error::value(format_args!("{geometry:?} is not a {kind} gradient"))),
        };
        let stops = stops.iter().map(|(offset, it)| Ok((*offset, color("colors", it)?)));
        let stops: Vec<_> = stops.collect::<PyResult<_>>()?;
        let gradient = gradient.with_stops(&stops[..]).with_extend(extend_named(extend));
        Ok(Self { paint: (&gradient).into(), device: None })
    }

    /// Also gives its width and height.
    #[staticmethod]
    fn picture(
        image: &Bound<'_, PyAny>,
        layout: Option<&str>,
        interpolation: &str,
        extend: &str,
    ) -> Result<(Self, u32, u32)> {
        let (py, image) = (image.py(), Images::single("image", image, layout)?);
        image.format("image")?;
        let device = (!image.tensor.is_on_host()).then(|| image.tensor.device().clone());
        let picture = work(py, || {
            let bitmap = image.bitmap()?;
            bitmap.device().synchronize()?;
            Ok(if device.is_some() {
                Picture::from(&bitmap)
            } else {
                Picture::from(&bitmap.read()?)
            })
        })?;
        let picture = picture.with_extend(extend_named(extend)).with_quality(match interpolation {
            "nearest" => ImageQuality::Low,
            "bicubic" => ImageQuality::High,
            _ => ImageQuality::Medium,
        });
        Ok((Self { paint: (&picture).into(), device }, picture.width(), picture.height()))
    }

    #[staticmethod]
    fn pattern(tile: &PyScene, width: f64, height: f64) -> Self {
        let pattern = Pattern::new(tile.scene.clone(), Size::new(width, height));
        Self { paint: (&pattern).into(), device: tile.device.clone() }
    }
}
