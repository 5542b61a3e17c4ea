//! Scenes as pixels and as files.

use std::path::PathBuf;

use pyo3::prelude::*;
use windrule::bitmap::FileFormat;
use windrule::file::FrameEncoder;
use windrule::kurbo::Affine;
use windrule::pdf::Page;
use windrule::tensor::Tensor;
use windrule::{Alpha, Antialias, RenderOptions, Renderer, Target, TargetFormat};

use super::PyScene;
use crate::array::Array;
use crate::color::color;
use crate::device::{self, PerDevice, Placement};
use crate::error::{Error, Result};
use crate::files;
use crate::runtime::work;

/// Each device keeps the scenes that it has drawn, so a later frame costs what is new in it.
static RENDERERS: PerDevice<Renderer> = PerDevice::new();

/// A frame's size, view and background, and the `device` argument.
#[derive(FromPyObject)]
struct Frame<'py>([u32; 2], [f64; 6], Bound<'py, PyAny>, Bound<'py, PyAny>);

impl Frame<'_> {
    fn options(&self) -> Result<RenderOptions> {
        let options =
            RenderOptions::new().with_view(Affine::new(self.1)).with_alpha(Alpha::Straight);
        Ok(options.with_background(color("background", &self.2)?).with_antialias(Antialias::Auto))
    }

    fn placement(&self, scene: &PyScene) -> Result<Placement> {
        match (device::given(Some(&self.3))?, &scene.device) {
            (Some(device), Some(own)) if !device.is_same(own) => {
                let [asked, own] = [&device, own].map(device::name_of);
                Err(Error::value(format_args!(
                    "`device` is {asked}, but the scene's arrays are on {own}; make it with Scene(device='{asked}')"
                )))
            }
            (given, own) => {
                let device = given.or(own.clone()).unwrap_or_else(|| device::cpu().clone());
                device::check_usable(&device).map(|()| Placement::on(device))
            }
        }
    }
}

#[pyfunction]
fn render_scene(py: Python<'_>, scene: &PyScene, frame: Frame<'_>, dtype: &str) -> Result<Array> {
    let ([width, height], options, placement) =
        (frame.0, frame.options()?, frame.placement(scene)?);
    let format = match dtype {
        "uint8" => TargetFormat::Rgba8,
        "float16" => TargetFormat::Rgba16Float,
        "float32" => TargetFormat::Rgba32Float,
        _ => {
            return Err(Error::of_type(format_args!(
                "`dtype` must be uint8, float16 or float32, not {dtype}"
            )));
        }
    };
    work(py, || {
        let mut target = Target::with_format(&placement.device, width, height, format)?;
        RENDERERS.with(&placement.device, Renderer::new, |it| {
            it.render(&scene.scene, &mut target, &options)
        })?;
        Ok(placement.finish(Tensor::try_from(&target)?)?)
    })
}

#[pyfunction]
fn save_scene(py: Python<'_>, scene: &PyScene, frame: Frame<'_>, path: PathBuf) -> Result<()> {
    let (size, options, placement) = (frame.0, frame.options()?, frame.placement(scene)?);
    let (view, background) = (Affine::new(frame.1), color("background", &frame.2)?);
    let is_pdf = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("pdf"));
    let file = FileFormat::from_path(&path).filter(|file| file.is_writable());
    if file.is_none() && !is_pdf {
        return Err(Error::value(format_args!(
            "`path` must end in .pdf, .png, .jpg, .webp, .tif, .tga or .exr, not {}",
            path.display()
        )));
    }
    let encode = |renderer: &mut Renderer| {
        let Some(file) = file else {
            let page = Page::in_pixels(size[0].into(), size[1].into())?;
            return page.with_view(view).with_background(background).encode(renderer, &scene.scene);
        };
        let mut bytes = Vec::new();
        FrameEncoder::new(file)?
            .encode(renderer, &scene.scene, size, &options, &mut bytes)
            .map(|()| bytes)
    };
    work(py, || files::replace(&path, &RENDERERS.with(&placement.device, Renderer::new, encode)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(render_scene, module)?)?;
    module.add_function(wrap_pyfunction!(save_scene, module)?)
}
