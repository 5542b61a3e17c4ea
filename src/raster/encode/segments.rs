//! Writing a path as contours of segments.

use kurbo::{Affine, Line, ParamCurve, PathSeg, Point, Rect, Vec2};

use super::anchor::NEAR;
use super::contour::{Contours, Trimmed, trace};
use super::stroke::StrokeStyle;
use crate::raster::outline::{Curve, Origin, Outliner, Pen};
use crate::raster::records::{Segment, flags};
use crate::scene::Elements;
use crate::scene::bounds::larger;

/// A leg shorter than this share of its curve, or of a tenth of a unit, has no true direction.
const NEGLIGIBLE: f64 = 1e-6;

pub struct SegmentWriter<'a> {
    segments: &'a mut Vec<Segment>,
    points: &'a mut Vec<[f32; 2]>,
    /// The first segment of the open contour.
    first: usize,
}

impl<'a> SegmentWriter<'a> {
    #[inline]
    pub fn new(segments: &'a mut Vec<Segment>, points: &'a mut Vec<[f32; 2]>) -> Self {
        Self { first: segments.len(), segments, points }
    }

    /// With `trim`, it is brought within the guard.
    pub fn fill(self, elements: Elements<'_>, transform: Affine, trim: bool) {
        if trim {
            trace(elements, transform, true, &mut Trimmed(Fill(self)));
        } else {
            trace(elements, transform, true, &mut Fill(self));
        }
    }

    /// Writes a stroke's centre line, or the outline of a wide one. Dashes outside `seen` are left out.
    pub fn stroke(
        self,
        elements: Elements<'_>,
        transform: Affine,
        stroke: &StrokeStyle<'_>,
        seen: Rect,
        trim: bool,
    ) {
        if stroke.is_wide() {
            return outline_stroke(elements, transform, stroke, seen, Trimmed(Fill(self)));
        }
        let mut out = Directed::new(Stroke(self), transform);
        if trim {
            stroke.trace(elements, transform, seen, &mut Trimmed(out));
        } else {
            stroke.trace(elements, transform, seen, &mut out);
        }
    }

    /// Adds a segment that begins at the first of `points`.
    #[inline(always)]
    fn push<const N: usize>(&mut self, points: [Vec2; N], flags: u32) {
        let point_and_flags = (self.points.len() as u32) << flags::FLAG_BITS | flags;
        self.points.extend_from_slice(&points.map(|point| [point.x as f32, point.y as f32]));
        self.segments.push(Segment { point_and_flags, span: 0 });
    }

    /// Marks both ends of the open contour, and gives them `flags` too.
    #[inline]
    fn end_contour(&mut self, flags: u32) {
        let contour = &mut self.segments[self.first..];
        if let Some(last) = contour.len().checked_sub(1) {
            for (index, end) in [(0, flags::FIRST), (last, flags::LAST)] {
                contour[index].point_and_flags |= end | flags;
                contour[index].span = last as u32;
            }
        }
        self.first = self.segments.len();
    }
}

struct Fill<'a>(SegmentWriter<'a>);

impl Contours for Fill<'_> {
    #[inline(always)]
    fn segment(&mut self, segment: PathSeg) {
        let (start, Curve { legs: [a, b, c], is_cubic }) = (segment.start(), legs(segment));
        if is_cubic {
            self.0.push([start.to_vec2(), a, b, c], flags::CUBIC);
        } else {
            self.0.push([start.to_vec2()], 0);
        }
    }

    fn end(&mut self, _: bool) {
        self.0.end_contour(0);
    }
}

/// Takes the centre line of a stroke, and walks forwards along its left side and then back. That
/// makes two outlines around a loop, and one with two caps otherwise.
trait Walk {
    fn curve(&mut self, start: Point, curve: Curve);

    fn end(&mut self, is_loop: bool);
}

/// Passes on the curves that have a direction. A contour of no length gets one stub, so that its
/// caps show.
struct Directed<W> {
    walk: W,
    /// The path's own x axis, which a stub faces.
    x_axis: Vec2,
    /// Where the open contour first stood still.
    standstill: Option<Point>,
    has_length: bool,
}

impl<W> Directed<W> {
    fn new(walk: W, transform: Affine) -> Self {
        let [x, y, ..] = transform.as_coeffs();
        Self { walk, x_axis: Vec2::new(x, y), standstill: None, has_length: false }
    }
}

impl<W: Walk> Contours for Directed<W> {
    #[inline(always)]
    fn segment(&mut self, segment: PathSeg) {
        let mut curve = legs(segment);
        let size = |leg: &Vec2| larger(leg.x.abs(), leg.y.abs());
        let longest = curve.legs.iter().map(size).fold(0.0, larger);
        let negligible = NEGLIGIBLE * larger(longest, 0.1);
        if longest < negligible {
            self.standstill.get_or_insert(segment.start());
            return;
        }
        for leg in &mut curve.legs {
            if size(leg) < negligible {
                *leg = Vec2::ZERO;
            }
        }
        self.walk.curve(segment.start(), curve);
        self.has_length = true;
    }

    fn end(&mut self, is_closed: bool) {
        let has_length = std::mem::take(&mut self.has_length);
        if let Some(point) = self.standstill.take().filter(|_| !has_length) {
            self.walk.curve(point, Curve::line(self.x_axis.normalize() * NEGLIGIBLE));
        }
        self.walk.end(has_length && is_closed);
    }
}

/// Leaves the outlining to the device.
struct Stroke<'a>(SegmentWriter<'a>);

impl Walk for Stroke<'_> {
    #[inline(always)]
    fn curve(&mut self, start: Point, Curve { legs: [a, b, c], is_cubic }: Curve) {
        if is_cubic {
            self.0.push([start.to_vec2(), a, b, c], flags::CUBIC);
        } else {
            self.0.push([start.to_vec2(), a], 0);
        }
    }

    fn end(&mut self, is_loop: bool) {
        self.0.end_contour(if is_loop { 0 } else { flags::OPEN });
    }
}

/// Outlines a stroke here, in f64, as polygons that are true within [`NEAR`]. Dashes outside `seen`
/// are left out.
pub fn outline_stroke(
    elements: Elements<'_>,
    transform: Affine,
    stroke: &StrokeStyle<'_>,
    seen: Rect,
    out: impl Contours,
) {
    let polygons = Polygons { pen: stroke.pen(), outliner: Outliner::default(), out };
    stroke.trace(elements, transform, seen, &mut Directed::new(polygons, transform));
}

impl Origin for Point {
    fn displaced(self, offset: Vec2) -> Self {
        self + offset
    }
}

struct Polygons<C> {
    pen: Pen,
    outliner: Outliner<Point>,
    out: C,
}

impl<C: Contours> Walk for Polygons<C> {
    fn curve(&mut self, start: Point, curve: Curve) {
        let reached = curve.control_box(start).inflate(self.pen.reach(), self.pen.reach());
        self.outliner.add(&self.pen, start, &curve, NEAR.overlaps(reached));
    }

    fn end(&mut self, is_loop: bool) {
        self.outliner.finish(&self.pen, is_loop, |vertices| {
            for (&from, &to) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
                self.out.segment(Line::new(from, to).into());
            }
            self.out.end(true);
        });
    }
}

#[inline(always)]
fn legs(segment: PathSeg) -> Curve {
    match segment {
        PathSeg::Cubic(cubic) => {
            Curve::cubic([cubic.p1 - cubic.p0, cubic.p2 - cubic.p1, cubic.p3 - cubic.p2])
        }
        _ => Curve::line(segment.end() - segment.start()),
    }
}
