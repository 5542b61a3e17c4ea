//! Drawing onto a caller's image.

use pyo3::prelude::*;
use windrule::canvas::{Boxes, Canvas, Compositor};
use windrule::tensor::Tensor;
use windrule::{Device, Scene, Workload};

use crate::array;
use crate::color::color;
use crate::device::{self, PerDevice, PyDevice};
use crate::error::{Error, Result};
use crate::images::Images;
use crate::runtime::work;
use crate::scene::{PyScene, warn_of_missing};

/// A canvas lasts for one frame, so its device keeps the labels and the scratch memory.
static COMPOSITORS: PerDevice<Compositor> = PerDevice::new();

fn canvas_of(image: &Bound<'_, PyAny>, layout: Option<&str>) -> Result<(Canvas, Device)> {
    let Images { tensor, layout } = Images::single("image", image, layout)?;
    let canvas = Canvas::new(&tensor, layout).map_err(|error| {
        Error::value(format_args!("`image` cannot be drawn on in place: {error}"))
    })?;
    Ok((canvas, device::choose(None, &[("image", &tensor)], Workload::default())?.device))
}

/// Checks an image, and gives its width, height and device.
#[pyfunction]
fn describe_canvas(image: &Bound<'_, PyAny>, layout: Option<&str>) -> Result<(u32, u32, PyDevice)> {
    let (canvas, device) = canvas_of(image, layout)?;
    Ok((canvas.width(), canvas.height(), device.into()))
}

fn corners_of(corners: &Bound<'_, PyAny>, device: &Device) -> Result<Tensor> {
    let tensor = array::tensor("xyxy", corners)?;
    if !tensor.is_on_host() && !tensor.device().is_same(device) {
        let [from, to] = [tensor.device(), device].map(device::name_of);
        return Err(Error::value(format_args!("`xyxy` is on {from}, but `image` is on {to}")));
    }
    match tensor.shape() {
        [_, 4] => Ok(tensor),
        [0 | 4] => Ok(tensor.reshaped(&[tensor.len() / 4, 4])?),
        _ => Err(array::wrong_shape("xyxy", "(boxes, 4)", &tensor)),
    }
}

/// Checks the corners of boxes, and counts them.
#[pyfunction]
fn count_boxes(corners: &Bound<'_, PyAny>, device: &Bound<'_, PyAny>) -> Result<usize> {
    let device = device::given(Some(device))?.unwrap_or_else(|| device::cpu().clone());
    Ok(corners_of(corners, &device)?.shape()[0])
}

/// The corners, labels, colours, line width and text size of boxes.
type BoxArguments<'py> = (Bound<'py, PyAny>, Vec<String>, Vec<Bound<'py, PyAny>>, f32, f64);

enum Step {
    Scene(Scene),
    Boxes(Boxes),
}

impl Step {
    fn new(step: &Bound<'_, PyAny>, device: &Device) -> Result<Self> {
        if let Ok(scene) = step.cast::<PyScene>() {
            return Ok(Self::Scene(scene.borrow().scene.clone()));
        }
        let (corners, labels, colors, line_width, text_size): BoxArguments<'_> = step.extract()?;
        let colors: Vec<_> =
            colors.iter().map(|it| color("colors", it)).collect::<PyResult<_>>()?;
        let boxes =
            Boxes::new(&corners_of(&corners, device)?).with_labels(labels).with_colors(colors);
        Ok(Self::Boxes(boxes.with_line_width(line_width).with_text_size(text_size)))
    }
}

#[pyfunction]
fn draw_on(
    image: &Bound<'_, PyAny>,
    layout: Option<&str>,
    white: Option<f32>,
    steps: Vec<Bound<'_, PyAny>>,
) -> Result<()> {
    let (canvas, device) = canvas_of(image, layout)?;
    let canvas = white.into_iter().fold(canvas, Canvas::with_white);
    let steps: Vec<_> = steps.iter().map(|step| Step::new(step, &device)).collect::<Result<_>>()?;
    let draw = |compositor: &mut Compositor| {
        let mut missing = Vec::new();
        for step in &steps {
            match step {
                Step::Scene(scene) => compositor.draw(scene, &canvas)?,
                Step::Boxes(boxes) => missing.extend(compositor.draw_boxes(boxes, &canvas)?),
            }
        }
        device.synchronize().map(|()| missing)
    };
    let missing = work(image.py(), || Ok(COMPOSITORS.with(&device, Compositor::new, draw)?))?;
    warn_of_missing(image.py(), &missing)
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(describe_canvas, module)?)?;
    module.add_function(wrap_pyfunction!(count_boxes, module)?)?;
    module.add_function(wrap_pyfunction!(draw_on, module)?)
}
