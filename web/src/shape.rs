//! Shapes from plain values.

use windrule::kurbo::{BezPath, Circle, PathEl, Rect, RoundedRect};

use crate::error::Result;
use crate::value::{Fields, Value};

/// Circles and rectangles stay as they are, since the library records those more quickly.
pub enum Shape {
    Path(BezPath),
    Rect(Rect),
    Rounded(RoundedRect),
    Circle(Circle),
}

/// Evaluates `$body` with `$name` as the kurbo shape within `$shape`.
macro_rules! with_shape {
    ($shape:expr, |$name:ident| $body:expr) => {
        match &$shape {
            $crate::shape::Shape::Path($name) => $body,
            $crate::shape::Shape::Rect($name) => $body,
            $crate::shape::Shape::Rounded($name) => $body,
            $crate::shape::Shape::Circle($name) => $body,
        }
    };
}
pub(crate) use with_shape;

pub fn read(value: &Value) -> Result<Shape> {
    let Some(data) = value.js().as_string() else { return value.fields(from_fields) };
    let path = BezPath::from_svg(&data);
    path.map(Shape::Path).map_err(|error| value.must_be(format_args!("SVG path data: {error}")))
}

fn from_fields(fields: &Fields) -> Result<Shape> {
    let number = |key| fields.required(key)?.number();
    if fields.has("points") {
        let is_closed = fields.optional("closed", Value::boolean)?.unwrap_or(false);
        return polyline(&fields.required("points")?, is_closed).map(Shape::Path);
    }
    if fields.has("cx") {
        return Ok(Shape::Circle(Circle::new((number("cx")?, number("cy")?), number("r")?)));
    }
    let rect =
        Rect::from_origin_size((number("x")?, number("y")?), (number("width")?, number("height")?));
    let radius = fields.optional("radius", Value::number)?;
    Ok(radius.map_or(Shape::Rect(rect), |radius| Shape::Rounded(rect.to_rounded_rect(radius))))
}

fn polyline(value: &Value, is_closed: bool) -> Result<BezPath> {
    let numbers = value.numbers()?;
    let (points, []) = numbers.as_chunks() else { return Err(value.must_be("pairs of x and y")) };
    let verb = |index| if index == 0 { PathEl::MoveTo } else { PathEl::LineTo };
    let lines = points.iter().enumerate().map(|(index, &[x, y])| verb(index)((x, y).into()));
    Ok(lines.chain((is_closed && !points.is_empty()).then_some(PathEl::ClosePath)).collect())
}
