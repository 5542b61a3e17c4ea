//! Splitting a path into contours of lines and cubics, with far-away parts trimmed off.

use kurbo::{Affine, CubicBez, Line, ParamCurve, PathEl, PathSeg, Point, Rect};

use super::anchor::{GUARD, NEAR};
use super::check_finite;
use crate::SceneFault;
use crate::scene::bounds::{NO_BOUNDS, transformed, union};
use crate::scene::{Elements, Verb};

/// Beyond this, products of coordinates would overflow even f64.
const MAX_COORDINATE: f64 = 1e150;

/// Takes the subpaths of a path, a segment at a time. Quadratics have been raised to cubics.
pub trait Contours {
    fn segment(&mut self, segment: PathSeg);

    fn end(&mut self, is_closed: bool);
}

impl<C: Contours> Contours for &mut C {
    fn segment(&mut self, segment: PathSeg) {
        (**self).segment(segment);
    }

    fn end(&mut self, is_closed: bool) {
        (**self).end(is_closed);
    }
}

/// The box around a path's control points, once it is transformed.
#[inline]
pub fn control_box(path: Elements<'_>, transform: Affine) -> Result<Rect, SceneFault> {
    let (Elements { verbs, points }, bounds) = (path, path.bounds());
    check_finite(bounds.is_finite() || points.is_empty(), "path")?;
    match verbs.first() {
        Some(Verb::Move) => {}
        Some(_) => return Err(SceneFault::Unsupported("a path that does not begin with a move")),
        None => return Ok(NO_BOUNDS),
    }
    let outer @ Rect { x0, y0, x1, y1 } = transformed(bounds, transform);
    check_finite([x0, y0, x1, y1].iter().all(|side| side.abs() < MAX_COORDINATE), "path")?;
    if let [_, 0.0, 0.0, ..] = transform.as_coeffs() {
        return Ok(outer);
    }
    let turned = points.iter().map(|&point| transform * point);
    Ok(turned.fold(NO_BOUNDS, |bounds, Point { x, y }| union(bounds, Rect::new(x, y, x, y))))
}

/// The box around a segment's control points.
pub fn hull_box(segment: PathSeg) -> Rect {
    match segment {
        PathSeg::Cubic(cubic) => {
            Rect::from_points(cubic.p0, cubic.p1).union(Rect::from_points(cubic.p2, cubic.p3))
        }
        _ => Rect::from_points(segment.start(), segment.end()),
    }
}

/// Hands each subpath that has more than a move to `out`. `close_all` closes the open ones.
pub fn trace(elements: Elements<'_>, transform: Affine, close_all: bool, out: &mut impl Contours) {
    let (mut start, mut last, mut is_empty) = (Point::ORIGIN, Point::ORIGIN, true);
    for element in elements {
        (last, is_empty) = match element {
            PathEl::LineTo(end) => {
                let end = transform * end;
                out.segment(Line::new(last, end).into());
                (end, false)
            }
            PathEl::QuadTo(control, end) => {
                let (control, end) = (transform * control, transform * end);
                let towards_control = |from: Point| from + (control - from) * (2.0 / 3.0);
                let (a, b) = (towards_control(last), towards_control(end));
                out.segment(CubicBez::new(last, a, b, end).into());
                (end, false)
            }
            PathEl::CurveTo(a, b, end) => {
                let (a, b, end) = (transform * a, transform * b, transform * end);
                out.segment(CubicBez::new(last, a, b, end).into());
                (end, false)
            }
            PathEl::ClosePath => {
                if last != start || is_empty {
                    out.segment(Line::new(last, start).into());
                }
                out.end(true);
                (start, true)
            }
            PathEl::MoveTo(next) => {
                if !is_empty {
                    end_open(Line::new(last, start), close_all, out);
                }
                start = transform * next;
                (start, true)
            }
        };
    }
    if !is_empty {
        end_open(Line::new(last, start), close_all, out);
    }
}

#[inline(always)]
fn end_open(gap: Line, is_closed: bool, out: &mut impl Contours) {
    if is_closed && gap.p0 != gap.p1 {
        out.segment(gap.into());
    }
    out.end(is_closed);
}

/// Brings contours within [`GUARD`] without changing anything within [`NEAR`].
pub struct Trimmed<C>(pub C);

impl<C: Contours> Contours for Trimmed<C> {
    fn segment(&mut self, segment: PathSeg) {
        let bounds = hull_box(segment);
        if GUARD.contains_rect(bounds) {
            self.0.segment(segment);
        } else if NEAR.overlaps(bounds) {
            let (first, second) = halves(segment);
            self.segment(first);
            self.segment(second);
        } else {
            // It lies wholly beyond one side, and so does a line between its clamped ends.
            let clamp = |point: Point| {
                Point::new(point.x.clamp(GUARD.x0, GUARD.x1), point.y.clamp(GUARD.y0, GUARD.y1))
            };
            let line = Line::new(clamp(segment.start()), clamp(segment.end()));
            if line.p0 != line.p1 {
                self.0.segment(line.into());
            }
        }
    }

    fn end(&mut self, is_closed: bool) {
        self.0.end(is_closed);
    }
}

/// Midpoints keep the near end of a segment exact however far away the other one is.
pub fn halves(segment: PathSeg) -> (PathSeg, PathSeg) {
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
