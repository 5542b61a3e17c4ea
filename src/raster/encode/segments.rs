//! Writing a path as linked segments.

use kurbo::{Affine, Line, ParamCurve, PathEl, PathSeg, Point, Rect, Vec2};

use super::NO_BOUNDS;
use super::anchor::{GUARD, MAX_REACH, NEAR};
use super::contour::{Contour, control_box, for_each_contour};
use super::stroke::{StrokeStyle, walk};
use crate::SceneFault;
use crate::raster::outline::{Curve, Pen, Side};
use crate::raster::records::{Segment, flags};

/// A leg shorter than this share of its curve, or of a tenth of a unit, has no true direction.
const NEGLIGIBLE: f64 = 1e-6;

pub struct SegmentWriter<'a> {
    segments: &'a mut Vec<Segment>,
    points: &'a mut Vec<[f32; 2]>,
    item: u32,
}

impl<'a> SegmentWriter<'a> {
    pub fn new(segments: &'a mut Vec<Segment>, points: &'a mut Vec<[f32; 2]>, item: u32) -> Self {
        Self { segments, points, item }
    }

    /// Writes what can show of a path, and returns its bounds.
    pub fn path(
        &mut self,
        elements: &[PathEl],
        transform: Affine,
        stroke: Option<&StrokeStyle<'_>>,
    ) -> Result<Rect, SceneFault> {
        let reach = stroke.map_or(0.0, StrokeStyle::reach);
        let controls = control_box(elements, transform)?;
        let bounds = controls.inflate(reach, reach);
        if !NEAR.overlaps(bounds) {
            return Ok(NO_BOUNDS);
        }
        match stroke {
            Some(stroke) if reach > MAX_REACH => {
                visit_contours(elements, transform, Some(stroke), |contour| {
                    self.wide_stroke(contour, &stroke.pen)
                });
            }
            _ => self.contours(elements, transform, stroke, !GUARD.contains_rect(controls)),
        }
        Ok(bounds)
    }

    pub fn contours(
        &mut self,
        elements: &[PathEl],
        transform: Affine,
        stroke: Option<&StrokeStyle<'_>>,
        trim: bool,
    ) {
        let mut curves = Vec::new();
        visit_contours(elements, transform, stroke, |contour| {
            if trim {
                contour.trim();
            }
            if stroke.is_some() { self.stroke(contour, &mut curves) } else { self.fill(contour) }
        });
    }

    fn fill(&mut self, contour: &Contour) {
        let first = self.segments.len();
        for segment in &contour.segments {
            let point = self.points.len() as u32;
            self.push_point(segment.start().to_vec2());
            if let PathSeg::Cubic(_) = segment {
                self.push_legs(&legs(segment));
                self.push_segment(point, flags::CUBIC);
            } else {
                self.push_segment(point, 0);
            }
        }
        self.close_loop(first);
    }

    /// `curves` is scratch space.
    fn stroke(&mut self, contour: &Contour, curves: &mut Vec<(u32, u32)>) {
        curves.clear();
        let is_closed = for_each_stroked_curve(contour, |start, curve| {
            curves.push((self.points.len() as u32, if curve.is_cubic { flags::CUBIC } else { 0 }));
            self.push_point(start.to_vec2());
            self.push_legs(&curve);
        });
        let mut first = self.segments.len();
        for stride in walk(curves.len(), is_closed) {
            let (point, kind) = curves[stride.segment];
            let direction = if stride.is_reversed { flags::REVERSED } else { 0 };
            let ending = if stride.following.is_none() { flags::CAPPED } else { 0 };
            self.push_segment(point, flags::STROKED | kind | direction | ending);
            if stride.is_last {
                self.close_loop(first);
                first = self.segments.len();
            }
        }
    }

    /// Outlines a stroke here, in f64, and writes the part that can show as a fill.
    fn wide_stroke(&mut self, contour: &Contour, pen: &Pen) {
        let mut curves = Vec::new();
        let is_closed = for_each_stroked_curve(contour, |start, curve| curves.push((start, curve)));
        let mut vertices = Vec::new();
        for stride in walk(curves.len(), is_closed) {
            let (start, curve) = curves[stride.segment];
            let following = stride.following.map(|index| curves[index].1);
            let is_visible =
                NEAR.overlaps(curve.control_box(start).inflate(pen.reach(), pen.reach()));
            Side { curve, is_reversed: stride.is_reversed, following }.outline(
                pen,
                is_visible,
                &mut |offset| vertices.push(start + offset),
            );
            if stride.is_last {
                let mut outline = Contour::default();
                for (&from, &to) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
                    outline.push_trimmed(Line::new(from, to).into());
                }
                self.fill(&outline);
                vertices.clear();
            }
        }
    }

    fn push_point(&mut self, point: Vec2) {
        self.points.push([point.x as f32, point.y as f32]);
    }

    fn push_legs(&mut self, curve: &Curve) {
        curve.legs[..if curve.is_cubic { 3 } else { 1 }]
            .iter()
            .for_each(|&leg| self.push_point(leg));
    }

    fn push_segment(&mut self, point: u32, flags: u32) {
        let next = self.segments.len() as u32 + 1;
        self.segments.push(Segment { point, next, item: self.item, flags });
    }

    fn close_loop(&mut self, first: usize) {
        if let Some(last) = self.segments[first..].last_mut() {
            last.next = first as u32;
        }
    }
}

fn visit_contours(
    elements: &[PathEl],
    transform: Affine,
    stroke: Option<&StrokeStyle<'_>>,
    visit: impl FnMut(&mut Contour),
) {
    match stroke {
        Some(stroke) if !stroke.has_width() => {}
        Some(stroke) if stroke.is_dashed() => {
            for_each_contour(stroke.dashes(elements).into_iter(), transform, false, visit)
        }
        _ => for_each_contour(elements.iter().copied(), transform, stroke.is_none(), visit),
    }
}

fn legs(segment: &PathSeg) -> Curve {
    match segment {
        PathSeg::Cubic(cubic) => {
            Curve::cubic([cubic.p1 - cubic.p0, cubic.p2 - cubic.p1, cubic.p3 - cubic.p2])
        }
        _ => Curve::line(segment.end() - segment.start()),
    }
}

/// Visits the curves that have a direction, and returns whether they form a loop. A contour of
/// no length gets one stub, so that its caps show.
fn for_each_stroked_curve(contour: &Contour, mut visit: impl FnMut(Point, Curve)) -> bool {
    let mut has_length = false;
    for segment in &contour.segments {
        let mut curve = legs(segment);
        let sizes = curve.legs.map(|leg| leg.x.abs().max(leg.y.abs()));
        let negligible = NEGLIGIBLE * sizes.into_iter().fold(0.1, f64::max);
        for (leg, size) in curve.legs.iter_mut().zip(sizes) {
            if size < negligible {
                *leg = Vec2::ZERO;
            }
        }
        if curve.start_tangent() != Vec2::ZERO {
            visit(segment.start(), curve);
            has_length = true;
        }
    }
    if let Some(first) = contour.segments.first().filter(|_| !has_length) {
        visit(first.start(), Curve::line(contour.x_axis * NEGLIGIBLE));
    }
    has_length && contour.is_closed
}
