//! Scenes: their drawing calls, and their pixels and files.

mod output;
mod paint;
mod path;
mod text;

use pyo3::prelude::*;
use windrule::filter::{Effect, Filter, Input};
use windrule::kurbo::{Affine, Cap, Join, Point, Rect, Stroke, Vec2};
use windrule::peniko::{Fill, Mix};
use windrule::tensor::{Dtype, Element};
use windrule::{Buffer, Device, DrawOptions, MaskKind, Scene, Series};

use self::paint::PyPaint;
use self::path::{PyPath, corners};
use self::text::PyText;
pub use self::text::SYSTEM_FONTS;
use crate::color::color;
use crate::error::{Error, Result};
use crate::runtime::work;
use crate::{array, device};

pub use text::warn_of_missing;

/// In the order of `_BLEND_MODES` in `_scene.py`.
const MIXES: [Mix; 16] = {
    use Mix::*;
    [
        Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
        SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity,
    ]
};

#[pyclass(name = "Scene", module = "windrule._native")]
pub struct PyScene {
    pub scene: Scene,
    /// The only device that can draw it, once it has arrays there.
    device: Option<Device>,
}

impl From<Scene> for PyScene {
    /// For a scene that has no arrays on a device.
    fn from(scene: Scene) -> Self {
        Self { scene, device: None }
    }
}

/// What every draw has: its transform, opacity, whether its rule is even-odd, and its id.
#[derive(FromPyObject)]
struct Draw([f64; 6], f32, bool, Option<u64>);

impl Draw {
    fn refine(&self, options: DrawOptions<'_>) {
        let &Self(transform, opacity, is_even_odd, id) = self;
        let options = options
            .transform(Affine::new(transform))
            .opacity(opacity)
            .fill_rule(fill_rule(is_even_odd));
        id.into_iter().fold(options, DrawOptions::id);
    }
}

fn fill_rule(is_even_odd: bool) -> Fill {
    if is_even_odd { Fill::EvenOdd } else { Fill::NonZero }
}

/// A stroke's width, cap, join, mitre limit, dashes and their offset.
#[derive(FromPyObject)]
struct Pen(f64, String, String, f64, Vec<f64>, f64);

impl From<Pen> for Stroke {
    fn from(Pen(width, cap, join, miter_limit, dashes, offset): Pen) -> Self {
        let cap = match &*cap {
            "round" => Cap::Round,
            "square" => Cap::Square,
            _ => Cap::Butt,
        };
        let join = match &*join {
            "round" => Join::Round,
            "bevel" => Join::Bevel,
            _ => Join::Miter,
        };
        Self::new(width)
            .with_caps(cap)
            .with_join(join)
            .with_miter_limit(miter_limit)
            .with_dashes(offset, dashes)
    }
}

impl PyScene {
    /// Notes that the argument called `name` can only be drawn on `device`.
    fn bind_to(&mut self, name: &str, device: Option<&Device>) -> Result<()> {
        let Some(device) = device else { return Ok(()) };
        let own = self.device.get_or_insert_with(|| device.clone());
        if !own.is_same(device) {
            let [from, to] = [device, own].map(device::name_of);
            return Err(Error::value(format_args!(
                "`{name}` is on {from}, but the scene is on {to}"
            )));
        }
        Ok(())
    }

    fn paint(&mut self, paint: &Bound<'_, PyAny>) -> Result<windrule::Paint> {
        let PyPaint { paint, device } = PyPaint::of(paint)?;
        self.bind_to("paint", device.as_ref()).map(|()| paint)
    }

    /// A copy of an array on the scene's device, as `dtype`. `shape` has `None` for any length.
    fn buffer<T: Element>(
        &mut self,
        name: &str,
        object: &Bound<'_, PyAny>,
        dtype: Dtype,
        shape: &[Option<usize>],
    ) -> Result<Buffer<T>> {
        let tensor = array::tensor(name, object)?;
        let fits = |(len, needed): (&usize, &Option<usize>)| needed.is_none_or(|it| it == *len);
        if tensor.shape().len() != shape.len() || !tensor.shape().iter().zip(shape).all(fits) {
            let lens = Vec::from_iter(
                shape.iter().map(|len| len.map_or("n".into(), |len| len.to_string())),
            );
            return Err(array::wrong_shape(name, &format!("({})", lens.join(", ")), &tensor));
        }
        if dtype == Dtype::U8 && tensor.dtype() != dtype {
            return Err(Error::of_type(format_args!(
                "`{name}` must be of uint8, not {}",
                tensor.dtype()
            )));
        }
        self.bind_to(name, (!tensor.is_on_host()).then(|| tensor.device()))?;
        let device = &*self.device.get_or_insert_with(|| device::cpu().clone());
        work(object.py(), || {
            let buffer = tensor.converted(dtype)?.to_device(device)?.to_buffer()?;
            device.synchronize()?;
            Ok(buffer)
        })
    }
}

#[pymethods]
impl PyScene {
    #[new]
    fn new(device: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        Ok(Self { scene: Scene::new(), device: device::given(device)? })
    }

    /// Fills a path or text, or strokes it if there is a `pen`.
    fn draw(
        &mut self,
        shape: &Bound<'_, PyAny>,
        paint: &Bound<'_, PyAny>,
        pen: Option<Pen>,
        draw: Draw,
    ) -> Result<()> {
        let (paint, stroke) = (self.paint(paint)?, pen.map(Stroke::from));
        draw.refine(match (shape.cast::<PyText>(), &stroke) {
            (Ok(text), None) => self.scene.fill_text(&text.get().0, Point::ZERO, paint),
            (Ok(text), Some(stroke)) => {
                self.scene.stroke_text(&text.get().0, Point::ZERO, stroke, paint)
            }
            (Err(_), stroke) => {
                let path = &shape.cast::<PyPath>().map_err(PyErr::from)?.get().0;
                match stroke {
                    Some(stroke) => self.scene.stroke(path, stroke, paint),
                    None => self.scene.fill(path, paint),
                }
            }
        });
        Ok(())
    }

    /// Fills `marker` at each point, or else strokes a line through them. `columns` are the points,
    /// their sizes and their colours.
    fn draw_series(
        &mut self,
        columns: (Bound<'_, PyAny>, Option<Bound<'_, PyAny>>, Option<Bound<'_, PyAny>>),
        marker: Option<&PyPath>,
        paint: &Bound<'_, PyAny>,
        pen: Pen,
        draw: Draw,
    ) -> Result<()> {
        let (points, sizes, colors) = columns;
        let (paint, points) =
            (self.paint(paint)?, self.buffer("points", &points, Dtype::F32, &[None, Some(2)])?);
        let (mut series, count) = (Series::new(&points), Some(points.len()));
        if let Some(sizes) = sizes {
            series = series.with_sizes(&self.buffer("sizes", &sizes, Dtype::F32, &[count])?)?;
        }
        if let Some(colors) = colors {
            series = series.with_colors(&self.buffer(
                "colors",
                &colors,
                Dtype::U8,
                &[count, Some(4)],
            )?)?;
        }
        draw.refine(match marker {
            Some(marker) => self.scene.fill_instances(&marker.0, &series, paint),
            None => self.scene.stroke_polyline(&series, &pen.into(), paint),
        });
        Ok(())
    }

    fn blurred_rect(
        &mut self,
        rect: [f64; 4],
        radius: f64,
        deviation: f64,
        paint: &Bound<'_, PyAny>,
        draw: Draw,
    ) -> Result<()> {
        let rect = Rect::from_origin_size((rect[0], rect[1]), (rect[2], rect[3]));
        draw.refine(self.scene.fill_blurred_rect(rect, radius, deviation, color("color", paint)?));
        Ok(())
    }

    fn append(&mut self, other: &Self, transform: [f64; 6], id: Option<u64>) -> Result<()> {
        self.bind_to("other", other.device.as_ref())?;
        match id {
            Some(id) => self.scene.append_with_id(&other.scene, Affine::new(transform), id),
            None => self.scene.append(&other.scene, Affine::new(transform)),
        }
        Ok(())
    }

    fn copy(&self) -> Self {
        Self { scene: self.scene.clone(), device: self.device.clone() }
    }

    /// A scene for the same device, with no calls.
    fn emptied(&self) -> Self {
        Self { scene: Scene::new(), device: self.device.clone() }
    }

    fn is_empty(&self) -> bool {
        self.scene.is_empty()
    }

    fn push_clip(&mut self, path: &PyPath, is_even_odd: bool, invert: bool) {
        self.scene.push_clip(&path.0).fill_rule(fill_rule(is_even_odd)).invert(invert);
    }

    fn push_group(&mut self, opacity: f32, mix: usize) {
        self.scene.push_group(opacity).blend(MIXES[mix % MIXES.len()]);
    }

    fn begin_mask(&mut self, by_luminance: bool) {
        self.scene.begin_mask(if by_luminance { MaskKind::Luminance } else { MaskKind::Alpha });
    }

    /// Appends `other` blurred, or over its own shadow if that has an offset and a colour.
    fn append_filtered(
        &mut self,
        other: &Self,
        deviation: f64,
        shadow: Option<((f64, f64), Bound<'_, PyAny>)>,
    ) -> Result<()> {
        self.bind_to("other", other.device.as_ref())?;
        // The bounds leave series out.
        let everywhere = Rect::new(-1e9, -1e9, 1e9, 1e9);
        let bounds = other.scene.bounds().filter(|it| other.device.is_none() && it.is_finite());
        let reach =
            4.0 * deviation + shadow.as_ref().map_or(0.0, |it| Vec2::from(it.0).hypot()) + 1.0;
        let mut filter = Filter::new(bounds.map_or(everywhere, |it| it.inflate(reach, reach)));
        let (input, deviation) = (Input::SOURCE, Vec2::splat(deviation));
        match shadow {
            Some((offset, paint)) => {
                filter.add_drop_shadow(input, offset.into(), deviation, color("color", &paint)?)
            }
            None => filter.add(Effect::Blur { input, deviation }),
        };
        self.scene.push_filter(&filter, Affine::IDENTITY);
        self.scene.append(&other.scene, Affine::IDENTITY);
        self.scene.pop_layer();
        Ok(())
    }

    fn pop_layer(&mut self) {
        self.scene.pop_layer();
    }

    fn bounds(&self, py: Python<'_>) -> Result<Option<(f64, f64, f64, f64)>> {
        work(py, || Ok(self.scene.bounds().map(corners)))
    }

    fn ids_at(&self, py: Python<'_>, x: f64, y: f64) -> Result<Vec<u64>> {
        let hits = || self.scene.hits((x, y), &windrule::HitOptions::new());
        work(py, || Ok(hits().into_iter().flat_map(|hit| hit.ids).collect()))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyScene>()?;
    module.add_class::<PyPath>()?;
    module.add_class::<PyPaint>()?;
    module.add_class::<PyText>()?;
    output::register(module)
}
