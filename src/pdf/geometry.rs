//! Paths and transforms. They are composed here in `f64`, since a PDF's numbers are `f32` at best.

use krilla::geom::{Path, PathBuilder, Transform};
use krilla::paint::FillRule;
use kurbo::{Affine, BezPath, PathEl, Point, Vec2};
use peniko::Fill;

/// Within this many points of the origin, an `f32` is true to a hundredth of one.
const MAX_COORDINATE: f64 = 100_000.0;

pub fn is_in_range(transform: Affine) -> bool {
    transform.as_coeffs().iter().all(|number| number.abs() <= MAX_COORDINATE)
}

pub fn transform(transform: Affine) -> Transform {
    let [a, b, c, d, x, y] = transform.as_coeffs().map(|number| number as f32);
    Transform::from_row(a, b, c, d, x, y)
}

/// A transform's uniform scale, and what remains of it without that and its translation. `None` if
/// it flattens the plane, or nearly so.
pub fn split(transform: Affine) -> Option<(f64, Affine)> {
    let scale = transform.determinant().abs().sqrt();
    let rest = transform.with_translation(Vec2::ZERO).then_scale(scale.recip());
    rest.as_coeffs().iter().all(|number| number.abs() < 100.0).then_some((scale, rest))
}

/// Whether a transform of determinant ±1 keeps circles round.
pub fn is_rigid(transform: Affine) -> bool {
    let [a, b, c, d, ..] = transform.as_coeffs();
    (a * a + b * b + c * c + d * d - 2.0).abs() < 1e-9
}

pub fn placed(elements: impl IntoIterator<Item = PathEl>, transform: Affine) -> BezPath {
    elements.into_iter().map(|element| transform * element).collect()
}

/// `None` if it has no segment, or reaches too far.
pub fn path(outline: &BezPath) -> Option<Path> {
    let narrow = |Point { x, y }: Point| {
        (x.abs().max(y.abs()) <= MAX_COORDINATE).then_some([x as f32, y as f32])
    };
    let mut path = PathBuilder::new();
    for element in outline {
        match element {
            PathEl::MoveTo(to) => narrow(to).map(|[x, y]| path.move_to(x, y))?,
            PathEl::LineTo(to) => narrow(to).map(|[x, y]| path.line_to(x, y))?,
            PathEl::QuadTo(control, to) => {
                let ([a, b], [x, y]) = (narrow(control)?, narrow(to)?);
                path.quad_to(a, b, x, y);
            }
            PathEl::CurveTo(first, second, to) => {
                let ([a, b], [c, d], [x, y]) = (narrow(first)?, narrow(second)?, narrow(to)?);
                path.cubic_to(a, b, c, d, x, y);
            }
            PathEl::ClosePath => path.close(),
        }
    }
    path.finish()
}

/// Makes each subpath of no length a short line along `step`. Viewers differ on whether the caps of
/// one show.
pub fn with_dots_as_lines(outline: &BezPath, step: Vec2) -> BezPath {
    let mut lines = BezPath::new();
    for subpath in outline.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        let stays_at = |at: Point, element: &PathEl| match *element {
            PathEl::MoveTo(to) | PathEl::LineTo(to) => to == at,
            PathEl::QuadTo(control, to) => [control, to] == [at; 2],
            PathEl::CurveTo(first, second, to) => [first, second, to] == [at; 3],
            PathEl::ClosePath => true,
        };
        match *subpath {
            [PathEl::MoveTo(at), _, ..] if subpath.iter().all(|element| stays_at(at, element)) => {
                lines.extend([PathEl::MoveTo(at), PathEl::LineTo(at + step)]);
            }
            _ => lines.extend(subpath.iter().copied()),
        }
    }
    lines
}

pub fn rule(rule: Fill) -> FillRule {
    match rule {
        Fill::NonZero => FillRule::NonZero,
        Fill::EvenOdd => FillRule::EvenOdd,
    }
}
