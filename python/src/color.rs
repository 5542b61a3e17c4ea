//! Colours as Python gives them.

use pyo3::prelude::*;
use windrule::peniko::Color;
use windrule::peniko::color::parse_color;

use crate::error::Error;

/// A CSS colour, or red, green, blue and perhaps alpha from 0 to 1. Errors call it `name`.
pub fn color(name: &str, object: &Bound<'_, PyAny>) -> PyResult<Color> {
    const FORMS: &str = "must be a CSS colour, or 3 or 4 numbers from 0 to 1";
    let fault = || format!("`{name}` {FORMS}, not {object:?}");
    if let Ok(text) = object.extract::<String>() {
        return Ok(parse_color(&text).map_err(|_| Error::value(fault()))?.to_alpha_color());
    }
    let parts: Vec<f32> = object.extract().map_err(|_| Error::of_type(fault()))?;
    match parts[..] {
        _ if !parts.iter().all(|part| (0.0..=1.0).contains(part)) => {}
        [red, green, blue] => return Ok(Color::new([red, green, blue, 1.0])),
        [red, green, blue, alpha] => return Ok(Color::new([red, green, blue, alpha])),
        _ => {}
    }
    Err(Error::value(fault()).into())
}

#[pyfunction]
fn rgba(name: &str, value: &Bound<'_, PyAny>) -> PyResult<(f32, f32, f32, f32)> {
    Ok(color(name, value)?.components.into())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(rgba, module)?)
}
