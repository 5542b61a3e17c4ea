//! Shaped text.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use parking_lot::Mutex;
use pyo3::prelude::*;
use windrule::text::{Align, Baseline, Fonts, Text, TextStyle};

use super::path::{PyPath, corners};
use crate::error::{Error, Result, warn};
use crate::files;
use crate::runtime::work;

const MAX_FONT_BYTES: u64 = 1 << 30;

/// They are looked for once, when a family or a character is first missed.
pub static SYSTEM_FONTS: LazyLock<Fonts> = LazyLock::new(|| Fonts::new().with_system_fonts());

#[pyclass(name = "Text", module = "windrule._native", frozen)]
pub struct PyText(pub Text);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Style {
    size: f64,
    family: Option<String>,
    file: Option<PathBuf>,
    weight: u16,
    italic: bool,
    align: String,
    baseline: String,
    max_width: Option<f64>,
    line_height: Option<f64>,
}

/// The system's fonts with those of a file, and the family of its first. It is read once.
fn font_file(path: &Path) -> Result<(Fonts, String)> {
    static FILES: Mutex<Vec<(PathBuf, (Fonts, String))>> = Mutex::new(Vec::new());
    let mut read = FILES.lock();
    if let Some((_, known)) = read.iter().find(|(known, _)| known == path) {
        return Ok(known.clone());
    }
    let fonts = (SYSTEM_FONTS.clone().with_bytes(files::read(path, MAX_FONT_BYTES)?))
        .map_err(|error| Error::value(format_args!("`font`, {}: {error}", path.display())))?;
    let family = format!("'{}'", fonts.added_families().next().unwrap_or_default());
    Ok(read.push_mut((path.into(), (fonts, family))).1.clone())
}

impl Style {
    fn shape(&self, string: &str) -> Result<Text> {
        let style = self.text_style();
        let (fonts, family) = match (&self.file, &self.family) {
            (Some(path), _) => font_file(path)?,
            (None, Some(family)) => (SYSTEM_FONTS.clone(), family.clone()),
            (None, None) => match Fonts::new().shape(string, &style)? {
                text if text.missing().is_empty() => return Ok(text),
                _ => (SYSTEM_FONTS.clone(), "DejaVu Sans".into()),
            },
        };
        Ok(fonts.shape(string, &style.with_family(&family))?)
    }

    fn text_style(&self) -> TextStyle {
        let style = (TextStyle::new(self.size).with_weight(self.weight).with_italic(self.italic))
            .with_align(match &*self.align {
                "center" => Align::Center,
                "right" => Align::Right,
                _ => Align::Left,
            })
            .with_baseline(match &*self.baseline {
                "top" => Baseline::Top,
                "middle" => Baseline::Middle,
                "bottom" => Baseline::Bottom,
                _ => Baseline::Alphabetic,
            });
        let style = self.max_width.into_iter().fold(style, TextStyle::with_max_width);
        self.line_height.into_iter().fold(style, TextStyle::with_line_height)
    }
}

#[pymethods]
impl PyText {
    #[new]
    fn new(py: Python<'_>, string: &str, style: Style) -> Result<Self> {
        let text = work(py, || style.shape(string))?;
        warn_of_missing(py, text.missing()).map(|()| Self(text))
    }

    fn bounds(&self) -> (f64, f64, f64, f64) {
        corners(self.0.bounds())
    }

    fn outline(&self) -> PyPath {
        PyPath(self.0.outline().clone())
    }
}

pub fn warn_of_missing(py: Python<'_>, characters: &[char]) -> Result<()> {
    if characters.is_empty() {
        return Ok(());
    }
    warn(
        py,
        format_args!("no font has {:?}, so boxes are drawn instead", String::from_iter(characters)),
    )
}
