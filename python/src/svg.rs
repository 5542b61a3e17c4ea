//! SVG files as scenes and pixels.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use windrule::kurbo::Rect;
use windrule::svg::{
    ColorScheme, Drawing, Fit, FitOptions, MAX_SVG_BYTES, ParseOptions, Part, capture_log,
};
use windrule::tensor::Tensor;
use windrule::text::Fonts;
use windrule::{Alpha, Antialias, RenderOptions, Renderer, Target};

use crate::array::Array;
use crate::color::color;
use crate::error::{Error, Result, warn};
use crate::runtime::work;
use crate::scene::{PyScene, SYSTEM_FONTS};
use crate::{device, files};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    path: Option<PathBuf>,
    dpi: f64,
    element: Option<String>,
    stylesheet: Option<String>,
    dark: bool,
    languages: Vec<String>,
    fonts: Vec<PathBuf>,
    system_fonts: bool,
    resources: Vec<PathBuf>,
}

impl Options {
    /// The file at its path, or else `contents`, and the warnings.
    fn parse(&self, contents: &[u8]) -> Result<(Drawing, Vec<String>)> {
        let (fonts, mut warnings) = capture_log(|| match (&self.fonts[..], self.system_fonts) {
            ([], true) => Ok(SYSTEM_FONTS.clone()),
            (folders, has_system) => (folders.iter().try_fold(Fonts::new(), Fonts::with_folder))
                .map(|fonts| if has_system { fonts.with_system_fonts() } else { fonts }),
        });
        let options = (ParseOptions::new().with_fonts(fonts?).with_dpi(self.dpi))
            .with_languages(&self.languages)
            .with_color_scheme(if self.dark { ColorScheme::Dark } else { ColorScheme::Light });
        let options = self.stylesheet.iter().fold(options, ParseOptions::with_stylesheet);
        let own = self.path.as_deref().and_then(Path::parent).map(|it| Path::new(".").join(it));
        let options = own.iter().chain(&self.resources).fold(options, ParseOptions::with_folder);
        let part = self.element.as_deref().map_or(Part::Page, Part::Object);
        let drawing = match &self.path {
            Some(path) => {
                Drawing::parse_part(&files::read(path, MAX_SVG_BYTES)?, &options, part)
                    .map_err(|error| Error::value(format_args!("{}: {error}", path.display())))?
            }
            None => Drawing::parse_part(contents, &options, part)?,
        };
        warnings.extend(drawing.warnings().iter().map(ToString::to_string));
        Ok((drawing, warnings))
    }
}

/// A width and a height, where those are given, and a zoom.
type Sides = (Option<u32>, Option<u32>, f64);

#[pyclass(frozen, module = "windrule._native")]
struct Svg(Drawing);

#[pymethods]
impl Svg {
    #[new]
    fn new(py: Python<'_>, contents: &[u8], options: Options) -> Result<Self> {
        let (drawing, warnings) = work(py, || options.parse(contents))?;
        warnings.iter().try_for_each(|warning| warn(py, warning)).map(|()| Self(drawing))
    }

    fn size(&self) -> (f64, f64) {
        self.0.size().into()
    }

    fn scene(&self) -> PyScene {
        self.0.scene().clone().into()
    }

    fn elements(&self) -> Vec<(String, (f64, f64, f64, f64))> {
        let corners = |Rect { x0, y0, x1, y1 }| (x0, y0, x1, y1);
        self.0.objects().iter().map(|it| (it.id.clone(), corners(it.bounds))).collect()
    }

    /// The size of a frame, and the transform to it.
    fn frame(&self, sides: Sides) -> Result<((u32, u32), [f64; 6])> {
        self.fit(sides).map(|fit| ((fit.width, fit.height), fit.view.as_coeffs()))
    }

    fn render(
        &self,
        sides: Sides,
        background: &Bound<'_, PyAny>,
        device: Option<&Bound<'_, PyAny>>,
    ) -> Result<Array> {
        let (py, fit) = (background.py(), self.fit(sides)?);
        let options = (RenderOptions::new().with_view(fit.view))
            .with_background(color("background", background)?)
            .with_antialias(Antialias::Auto)
            .with_alpha(Alpha::Straight);
        let placement = device::choose(device, &[], self.0.workload(&fit))?;
        work(py, || {
            let mut target = Target::new(&placement.device, fit.width, fit.height)?;
            Renderer::new(&placement.device).render(self.0.scene(), &mut target, &options)?;
            Ok(placement.finish(Tensor::try_from(&target)?)?)
        })
    }
}

impl Svg {
    fn fit(&self, (width, height, zoom): Sides) -> Result<Fit> {
        Ok(self.0.fit_with(&FitOptions::new().with_size(width, height).with_zoom(zoom))?)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Svg>()
}
