//! Both sides of a stroke in one pass. They share each point and direction of the centre line, so
//! they agree which of them draws the tip of a cusp.

use kurbo::Vec2;

use super::curve::{Curve, whole_steps};
use super::pen::{PIVOT, Pen, turns_away};
use crate::raster::records::TOLERANCE;
use crate::raster::records::style::BEVEL;

/// A gap between two sides narrower than this, in pixels, needs no join.
const SMOOTH_GAP: f64 = 0.02;
const ALONG_X: Vec2 = Vec2::new(1.0, 0.0);

/// A point that others are measured from, in pixels.
pub trait Origin: Copy + Default {
    fn displaced(self, offset: Vec2) -> Self;
}

/// Outlines contours, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Outliner<V> {
    /// The left side on the way out.
    out: Vec<V>,
    /// The left side on the way back, in reverse.
    back: Vec<V>,
    /// How the contour begins and ends so far, each facing away from it.
    ends: Option<[End<V>; 2]>,
}

/// One end of a segment, as a walk along the segment arrives there.
#[derive(Clone, Copy)]
struct End<V> {
    /// The segment's start.
    origin: V,
    centre: Vec2,
    direction: Vec2,
    /// In pen space, or zero for a cubic.
    line_length: f64,
    is_visible: bool,
}

/// A point of the centre line, and its direction there.
type Station = (Vec2, Vec2);

impl<V: Origin> Outliner<V> {
    /// Continues the contour. If nothing of the segment can show, one vertex a side is enough.
    pub fn add(&mut self, pen: &Pen, origin: V, curve: &Curve, is_visible: bool) {
        let (chord, first) = (curve.chord(), pen.direction(curve.start_tangent(), ALONG_X));
        let (last, line_length) = match curve.is_cubic {
            true => (pen.direction(curve.end_tangent(), ALONG_X), 0.0),
            false => (first, pen.in_pen_space(chord).length()),
        };
        let start = End { origin, centre: Vec2::ZERO, direction: -first, line_length, is_visible };
        let end = End { centre: chord, direction: last, ..start };
        match self.ends {
            Some([beginning, previous]) => {
                self.join(pen, &previous, &start);
                self.ends = Some([beginning, end]);
            }
            None => self.ends = Some([start, end]),
        }

        self.out.push(origin.displaced(pen.offset(first)));
        if is_visible && curve.is_cubic {
            let (steps, mut here) = (steps(pen, curve, [first, last]), (Vec2::ZERO, first));
            for step in 1..steps {
                let t = f64::from(step) / f64::from(steps);
                let next = (curve.point(t), pen.direction(curve.tangent(t), last));
                self.smooth_over(pen, origin, here, next);
                here = next;
                let offset = pen.offset(here.1);
                self.out.push(origin.displaced(here.0 + offset));
                self.back.push(origin.displaced(here.0 - offset));
            }
            self.smooth_over(pen, origin, here, (chord, last));
        }
        self.back.push(origin.displaced(chord - pen.offset(last)));
    }

    /// Ends the contour, and gives its polygons: two for a loop, and otherwise one.
    pub fn finish(&mut self, pen: &Pen, is_loop: bool, mut polygon: impl FnMut(&[V])) {
        let Some([start, end]) = self.ends.take() else { return };
        if is_loop {
            self.join(pen, &end, &start);
            polygon(&self.out);
            self.out.clear();
        } else {
            end.turn(pen, -end.direction, pen.end_cap(), &mut self.out);
        }
        self.out.extend(self.back.drain(..).rev());
        if !is_loop {
            start.turn(pen, -start.direction, pen.start_cap(), &mut self.out);
        }
        polygon(&self.out);
        self.out.clear();
    }

    #[inline]
    fn join(&mut self, pen: &Pen, end: &End<V>, start: &End<V>) {
        if (end.direction + start.direction).length() > (SMOOTH_GAP / pen.radius).min(0.1) {
            end.join(pen, start, &mut self.out);
            reversed(&mut self.back, |back| start.join(pen, end, back));
        }
    }

    /// One edge serves a step unless the curve turns sharply in it, or bends tighter than the pen
    /// so that a side runs backwards. Then the pen turns on the spot, goes straight, and turns again.
    #[inline(always)]
    fn smooth_over(
        &mut self,
        pen: &Pen,
        origin: V,
        (start, before): Station,
        (end, after): Station,
    ) {
        // This is the test below, squared and with some room, which spares most steps its roots.
        let (chord, limit) = (pen.in_pen_space(end - start), 0.6 * pen.step_angle);
        let (square, nearest) = (chord.length_squared(), chord.dot(before).min(chord.dot(after)));
        let cosine = 1.0 - 0.499 * limit * limit;
        if nearest * nearest.abs() > cosine * cosine * square
            && 0.999 * square > chord.cross(after - before).abs()
        {
            return;
        }
        let side = |(start, before): Station, (end, after): Station, vertices: &mut Vec<V>| {
            let along = pen.direction(end - start, before);
            let swerve = (along - before).length_squared().max((after - along).length_squared());
            let advance = pen.in_pen_space(end - start).dot(along) + along.cross(after - before);
            if swerve.sqrt() > limit || advance < 0.0 {
                let mut emit = |offset| vertices.push(origin.displaced(offset));
                pen.turn_on_the_spot(start, before, along, &mut emit);
                pen.turn_on_the_spot(end, along, after, &mut emit);
            }
        };
        side((start, before), (end, after), &mut self.out);
        reversed(&mut self.back, |back| side((end, -after), (start, -before), back));
    }
}

impl<V: Origin> End<V> {
    /// Goes on into the segment of which `other` is an end.
    fn join(&self, pen: &Pen, other: &Self, vertices: &mut Vec<V>) {
        let (before, after) = (self.direction, -other.direction);
        // Between long lines a short cut stays under both, and darkens the corner less.
        let is_covered = before.dot(after) > 0.0
            && self.line_length.min(other.line_length) > -2.0 * before.cross(after);
        let inner = if is_covered { BEVEL } else { PIVOT };
        self.turn(pen, after, if turns_away(before, after) { pen.join() } else { inner }, vertices);
    }

    /// Adds the side's last vertex and its corner. The next side's first vertex completes that.
    fn turn(&self, pen: &Pen, after: Vec2, shape: u32, vertices: &mut Vec<V>) {
        if self.is_visible {
            let mut emit = |offset| vertices.push(self.origin.displaced(offset));
            emit(self.centre + pen.offset(self.direction));
            pen.corner(self.centre, self.direction, after, shape, &mut emit);
        }
    }
}

/// Reverses the vertices that `add` adds.
fn reversed<V>(vertices: &mut Vec<V>, add: impl FnOnce(&mut Vec<V>)) {
    let first = vertices.len();
    add(vertices);
    vertices[first..].reverse();
}

/// Enough steps for the centre line, and for the turning that the control polygon allows.
#[inline]
fn steps(pen: &Pen, curve: &Curve, [first, last]: [Vec2; 2]) -> u32 {
    let middle = pen.direction(curve.legs[1], first);
    // A chord is shorter than its angle, and the turning is seldom even.
    let turning = 1.25 * ((middle - first).length() + (last - middle).length());
    let tolerance = (TOLERANCE - pen.slack * pen.radius).max(0.5 * TOLERANCE);
    whole_steps(curve.steps(tolerance).max(turning / pen.step_angle))
}
