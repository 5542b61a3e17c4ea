//! Colours, gradients and pens from plain values.

use windrule::Paint;
use windrule::kurbo::{Cap, Join, Stroke};
use windrule::peniko::{ColorStop, Fill, Gradient};

use crate::error::Result;
use crate::value::{Fields, Value};

pub fn read(value: &Value) -> Result<Paint> {
    if !value.js().is_object() {
        return value.color().map(Paint::from);
    }
    value.fields(|fields| {
        let gradient = if fields.has("radial") {
            let [x, y, radius] = fields.required("radial")?.tuple()?;
            Gradient::new_radial((x, y), radius as f32)
        } else {
            let [x0, y0, x1, y1] = fields.required("linear")?.tuple()?;
            Gradient::new_linear((x0, y0), (x1, y1))
        };
        let stops = fields.required("stops")?.items()?;
        let stops = stops.iter().map(stop).collect::<Result<Vec<_>>>()?;
        Ok(Paint::from(&gradient.with_stops(&stops[..])))
    })
}

fn stop(value: &Value) -> Result<ColorStop> {
    match &value.items()?[..] {
        [offset, color] => Ok((offset.number()? as f32, color.color()?).into()),
        _ => Err(value.must_be("an offset and a colour")),
    }
}

pub fn fill_rule(fields: &Fields) -> Result<Fill> {
    let rules = [("nonzero", Fill::NonZero), ("evenodd", Fill::EvenOdd)];
    Ok(fields.optional("fillRule", |it| it.one_of(&rules))?.unwrap_or(Fill::NonZero))
}

/// The defaults are those of a 2D canvas.
pub fn stroke(fields: &Fields) -> Result<Stroke> {
    let caps = [("butt", Cap::Butt), ("round", Cap::Round), ("square", Cap::Square)];
    let joins = [("miter", Join::Miter), ("round", Join::Round), ("bevel", Join::Bevel)];
    let plain = Stroke::new(1.0).with_caps(Cap::Butt).with_join(Join::Miter).with_miter_limit(10.0);
    (fields.refine(plain))
        .with("width", Value::number, |stroke, width| Stroke { width, ..stroke })
        .with("cap", |it| it.one_of(&caps), Stroke::with_caps)
        .with("join", |it| it.one_of(&joins), Stroke::with_join)
        .with("miterLimit", Value::number, Stroke::with_miter_limit)
        .with("dashes", Value::numbers, |stroke, dashes| stroke.with_dashes(0.0, dashes))
        .with("dashOffset", Value::number, |stroke, dash_offset| Stroke { dash_offset, ..stroke })
        .finish()
}
