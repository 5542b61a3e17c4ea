//! SVG files as pixels.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use windrule::svg::{
    ColorScheme, Drawing, FitOptions, MAX_SVG_BYTES, ParseOptions, Part, capture_log,
};
use windrule::tensor::Tensor;
use windrule::text::Fonts;
use windrule::{Alpha, Antialias, RenderOptions, Renderer, Target};

use crate::array::Array;
use crate::color::color;
use crate::error::{Error, Result, warn};
use crate::runtime::work;
use crate::scene::SYSTEM_FONTS;
use crate::{device, files};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    path: Option<PathBuf>,
    width: Option<u32>,
    height: Option<u32>,
    zoom: f64,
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

#[pyfunction]
fn render_svg(
    contents: &[u8],
    options: Options,
    background: &Bound<'_, PyAny>,
    device: Option<&Bound<'_, PyAny>>,
) -> Result<Array> {
    let (py, background) = (background.py(), color("background", background)?);
    let (drawing, warnings) = work(py, || options.parse(contents))?;
    warnings.iter().try_for_each(|warning| warn(py, warning))?;
    let size = FitOptions::new().with_size(options.width, options.height).with_zoom(options.zoom);
    let fit = drawing.fit_with(&size)?;
    let placement = device::choose(device, &[], drawing.workload(&fit))?;
    work(py, || {
        let options = (RenderOptions::new().with_view(fit.view).with_background(background))
            .with_antialias(Antialias::Auto)
            .with_alpha(Alpha::Straight);
        let mut target = Target::new(&placement.device, fit.width, fit.height)?;
        Renderer::new(&placement.device).render(drawing.scene(), &mut target, &options)?;
        Ok(placement.finish(Tensor::try_from(&target)?)?)
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(render_svg, module)?)
}
