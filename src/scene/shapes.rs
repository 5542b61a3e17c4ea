//! From a kurbo [`Shape`] to path elements.
//!
//! Circles and rounded rectangles come from a table. kurbo works out each arc's sines and tangent,
//! which takes ten times as long as all the rest of a draw.

use std::f64::consts::FRAC_1_SQRT_2;

use kurbo::{Circle, PathEl, Point, Rect, RoundedRect, Shape, Vec2};

use super::paths::{PathId, Paths, Verb};

/// Round shapes become cubics that are true to this share of their size.
const ACCURACY: f64 = 1e-5;
/// The length of a cubic's arms on an eighth of the unit circle: 4/3 tan(π/16).
const ARM: f64 = 0.265_216_489_839_544;

/// Adds `shape` as a path. `scratch` is lent for its memory.
#[inline]
pub fn add(shape: &impl Shape, out: &mut Paths, scratch: &mut Vec<PathEl>) -> PathId {
    if let Some(elements) = shape.as_path_slice() {
        out.extend(elements);
    } else if let Some(rect) = shape.as_rect() {
        add_rect(rect, out);
    } else if let Some(circle) = shape.as_circle() {
        add_circle(circle, out);
    } else if let Some(rect) = shape.as_rounded_rect() {
        add_rounded_rect(rect, out);
    } else {
        scratch.clear();
        trace_any(shape, scratch);
        out.extend(scratch);
    }
    out.finish()
}

/// The shape as a rectangle and one radius for all its corners, if it is one.
pub fn as_rounded_box(shape: &impl Shape) -> Option<(Rect, f64)> {
    let of_circle = |circle: Circle| (circle.bounding_box(), circle.radius.abs());
    let of_rounded = |rect: RoundedRect| Some((rect.rect(), rect.radii().as_single_radius()?));
    (shape.as_rect().map(|rect| (rect.abs(), 0.0)))
        .or_else(|| shape.as_circle().map(of_circle))
        .or_else(|| shape.as_rounded_rect().and_then(of_rounded))
}

fn trace_any(shape: &impl Shape, out: &mut Vec<PathEl>) {
    // A coarse outline comes first. It tells the shape's size, and is all that a polygon needs.
    for element in shape.path_elements(f64::INFINITY) {
        out.push(element);
        // An infinite shape can yield elements without end. The renderer reports this one.
        if !element.is_finite() {
            return;
        }
    }
    if out.iter().any(|element| matches!(element, PathEl::CurveTo(..))) {
        let tolerance = ACCURACY * out.as_slice().bounding_box().size().max_side();
        if tolerance.is_normal() {
            out.clear();
            out.extend(shape.path_elements(tolerance));
        }
    }
}

// These begin where kurbo's do and go the same way round, which dashes show.

#[inline]
fn add_rect(Rect { x0, y0, x1, y1 }: Rect, out: &mut Paths) {
    let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
    out.push(&[Verb::Move, Verb::Line, Verb::Line, Verb::Line, Verb::Close], &corners);
}

fn add_circle(Circle { center, radius }: Circle, out: &mut Paths) {
    let mut spoke = Vec2::new(radius, 0.0);
    out.push(&[Verb::Move], &[center + spoke]);
    for _ in 0..4 {
        add_quarter_turn(center, spoke, out);
        spoke = spoke.turn_90();
    }
    out.push(&[Verb::Close], &[]);
}

fn add_rounded_rect(shape: RoundedRect, out: &mut Paths) {
    let (Rect { x0, y0, x1, y1 }, radii) = (shape.rect(), shape.radii());
    let (mut outwards, mut verb) = (Vec2::new(-1.0, 0.0), Verb::Move);
    for (corner, radius) in [
        (Point::new(x0, y0), radii.top_left),
        (Point::new(x1, y0), radii.top_right),
        (Point::new(x1, y1), radii.bottom_right),
        (Point::new(x0, y1), radii.bottom_left),
    ] {
        let spoke = outwards * radius;
        let start = corner - spoke.turn_90();
        out.push(&[verb], &[start]);
        if radius != 0.0 {
            add_quarter_turn(start - spoke, spoke, out);
        }
        (outwards, verb) = (outwards.turn_90(), Verb::Line);
    }
    out.push(&[Verb::Close], &[]);
}

/// Two cubics from `centre + spoke` on, which stray from the circle by 4e-6 of its radius.
#[inline(always)]
fn add_quarter_turn(centre: Point, spoke: Vec2, out: &mut Paths) {
    let at = |along: f64, across: f64| centre + (along * spoke + across * spoke.turn_90());
    let (middle, arm) = (FRAC_1_SQRT_2, ARM * FRAC_1_SQRT_2);
    let (more, less) = (middle + arm, middle - arm);
    out.push(
        &[Verb::Cubic; 2],
        &[
            at(1.0, ARM),
            at(more, less),
            at(middle, middle),
            at(less, more),
            at(ARM, 1.0),
            at(0.0, 1.0),
        ],
    );
}

#[cfg(test)]
mod tests {
    use kurbo::{ParamCurve, ParamCurveNearest};

    use super::*;

    fn assert_follows_kurbo(shape: &impl Shape) {
        let mut paths = Paths::default();
        add(shape, &mut paths, &mut Vec::new());
        let (ours, theirs): (Vec<_>, _) = (paths.first().collect(), shape.to_path(1e-9));
        assert_eq!(ours[0], theirs.elements()[0]);
        assert!((ours.as_slice().area() / theirs.area() - 1.0).abs() < ACCURACY);
        for segment in kurbo::segments(ours) {
            for point in [0.0, 0.2, 0.5, 0.8].map(|t| segment.eval(t)) {
                let misses = theirs.segments().map(|other| other.nearest(point, 1e-9).distance_sq);
                assert!(misses.fold(f64::MAX, f64::min).sqrt() < ACCURACY * 40.0, "{point}");
            }
        }
    }

    #[test]
    fn shapes_from_the_table_are_kurbos() {
        assert_follows_kurbo(&Rect::new(5.0, 2.0, -4.0, 32.0));
        assert_follows_kurbo(&Circle::new((3.0, -8.0), 20.0));
        assert_follows_kurbo(&RoundedRect::new(1.0, 2.0, 41.0, 32.0, (3.0, 0.0, 15.0, 7.5)));
    }
}
