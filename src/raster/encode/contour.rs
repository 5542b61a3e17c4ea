//! Splitting a path into contours of lines and cubics, with far-away parts trimmed off.

use kurbo::{Affine, CubicBez, Line, ParamCurve, PathEl, PathSeg, Point, Rect, Vec2};

use super::anchor::{GUARD, NEAR};
use super::{NO_BOUNDS, check_finite};
use crate::SceneFault;

/// Beyond this, products of coordinates would overflow even f64.
const MAX_COORDINATE: f64 = 1e150;

/// One subpath. Quadratics have been raised to cubics.
#[derive(Default)]
pub struct Contour {
    pub segments: Vec<PathSeg>,
    pub is_closed: bool,
    /// The direction of the path's own x axis, which a contour of no length faces.
    pub x_axis: Vec2,
}

/// The box around a path's control points, once it is transformed.
pub fn control_box(elements: &[PathEl], transform: Affine) -> Result<Rect, SceneFault> {
    let (mut bounds, mut is_finite) = (NO_BOUNDS, true);
    let mut include = |point: &Point| {
        let point = transform * *point;
        is_finite &= point.x.abs() < MAX_COORDINATE && point.y.abs() < MAX_COORDINATE;
        bounds = bounds.union_pt(point);
    };
    for element in elements {
        match element {
            PathEl::MoveTo(a) | PathEl::LineTo(a) => include(a),
            PathEl::QuadTo(a, b) => [a, b].into_iter().for_each(&mut include),
            PathEl::CurveTo(a, b, c) => [a, b, c].into_iter().for_each(&mut include),
            PathEl::ClosePath => {}
        }
    }
    check_finite(is_finite, "path")?;
    match elements.first() {
        Some(PathEl::MoveTo(_)) | None => Ok(bounds),
        Some(_) => Err(SceneFault::Unsupported("a path that does not begin with a move")),
    }
}

/// Calls `visit` with each subpath that has more than a move. `close_all` closes the open ones.
pub fn for_each_contour(
    elements: impl Iterator<Item = PathEl>,
    transform: Affine,
    close_all: bool,
    mut visit: impl FnMut(&mut Contour),
) {
    let [x, y, ..] = transform.as_coeffs();
    let mut contour = Contour { x_axis: Vec2::new(x, y).normalize(), ..Contour::default() };
    let (mut start, mut last) = (Point::ORIGIN, Point::ORIGIN);
    for element in elements.chain([PathEl::MoveTo(Point::ORIGIN)]) {
        let element = transform * element;
        match element {
            PathEl::LineTo(end) => contour.segments.push(Line::new(last, end).into()),
            PathEl::QuadTo(control, end) => {
                let (first, second) =
                    (last + (control - last) * (2.0 / 3.0), end + (control - end) * (2.0 / 3.0));
                contour.segments.push(CubicBez::new(last, first, second, end).into());
            }
            PathEl::CurveTo(a, b, end) => {
                contour.segments.push(CubicBez::new(last, a, b, end).into())
            }
            PathEl::MoveTo(_) | PathEl::ClosePath => {
                let is_close = element == PathEl::ClosePath;
                contour.is_closed = is_close || close_all;
                if contour.is_closed && last != start || is_close && contour.segments.is_empty() {
                    contour.segments.push(Line::new(last, start).into());
                }
                if !contour.segments.is_empty() {
                    visit(&mut contour);
                    contour.segments.clear();
                }
                start = element.end_point().unwrap_or(start);
            }
        }
        last = element.end_point().unwrap_or(start);
    }
}

impl Contour {
    /// Brings the contour within [`GUARD`] without changing anything within [`NEAR`].
    pub fn trim(&mut self) {
        for segment in std::mem::take(&mut self.segments) {
            self.push_trimmed(segment);
        }
    }

    pub fn push_trimmed(&mut self, segment: PathSeg) {
        let bounds = match segment {
            PathSeg::Cubic(cubic) => {
                Rect::from_points(cubic.p0, cubic.p1).union(Rect::from_points(cubic.p2, cubic.p3))
            }
            _ => Rect::from_points(segment.start(), segment.end()),
        };
        if GUARD.contains_rect(bounds) {
            self.segments.push(segment);
        } else if NEAR.overlaps(bounds) {
            let (first, second) = halves(segment);
            self.push_trimmed(first);
            self.push_trimmed(second);
        } else {
            // It lies wholly beyond one side, and so does a line between its clamped ends.
            let clamp = |point: Point| {
                Point::new(point.x.clamp(GUARD.x0, GUARD.x1), point.y.clamp(GUARD.y0, GUARD.y1))
            };
            let line = Line::new(clamp(segment.start()), clamp(segment.end()));
            if line.p0 != line.p1 {
                self.segments.push(line.into());
            }
        }
    }
}

/// Midpoints keep the near end of a segment exact however far away the other one is.
fn halves(segment: PathSeg) -> (PathSeg, PathSeg) {
    let PathSeg::Cubic(CubicBez { p0, p1, p2, p3 }) = segment else {
        let (start, end) = (segment.start(), segment.end());
        return (
            Line::new(start, start.midpoint(end)).into(),
            Line::new(start.midpoint(end), end).into(),
        );
    };
    let (a, b, c) = (p0.midpoint(p1), p1.midpoint(p2), p2.midpoint(p3));
    let (before, after) = (a.midpoint(b), b.midpoint(c));
    let middle = before.midpoint(after);
    (CubicBez::new(p0, a, before, middle).into(), CubicBez::new(middle, after, c, p3).into())
}
