//! Cutting contours into dashes.
//!
//! A cubic is divided into intervals on which its speed is smooth, and Newton's method steps along
//! each from one end of a dash to the next. `kurbo::dash` measures the whole curve anew for every
//! step, which takes several times as long.

use std::ops::Range;

use kurbo::{Affine, CubicBez, ParamCurve, ParamCurveDeriv, PathSeg, Rect};

use super::contour::{Contours, halves, hull_box};

/// Of each length, as a share of it.
const ACCURACY: f64 = 1e-7;
/// Only a cusp takes this many halvings, or steps.
const MAX_HALVINGS: u32 = 16;
const MAX_STEPS: u32 = 48;

/// A segment is not halved to skip fewer periods than this, or a part that is fewer units across.
const LEAST_SKIPPED_PERIODS: f64 = 16.0;
const LEAST_SKIPPED_SIZE: f64 = 64.0;

/// Where dashes are wanted.
#[derive(Clone, Copy)]
pub struct Window {
    /// From the space in which they are measured to that of `seen`.
    pub transform: Affine,
    pub seen: Rect,
    /// The length of the pattern.
    pub period: f64,
}

impl Window {
    /// Visits the parts of a segment in order, and says of each whether it may be seen.
    pub fn split(&self, segment: PathSeg, visit: &mut dyn FnMut(PathSeg, bool)) {
        let bounds = hull_box(self.transform * segment);
        let is_seen = self.seen.overlaps(bounds);
        let is_large = || {
            bounds.size().max_side() > LEAST_SKIPPED_SIZE
                && hull_length(segment) > LEAST_SKIPPED_PERIODS * self.period
        };
        if !is_seen || self.seen.contains_rect(bounds) || !is_large() {
            return visit(segment, is_seen);
        }
        match halves(segment) {
            (first, second) if first == segment || second == segment => visit(segment, true),
            (first, second) => [first, second].into_iter().for_each(|half| self.split(half, visit)),
        }
    }
}

/// The length of a segment's control polygon.
pub fn hull_length(segment: PathSeg) -> f64 {
    match segment {
        PathSeg::Cubic(CubicBez { p0, p1, p2, p3 }) => {
            p0.distance(p1) + p1.distance(p2) + p2.distance(p3)
        }
        _ => segment.start().distance(segment.end()),
    }
}

/// Takes contours in their path's own space, and passes on their dashes within a window.
pub struct Dasher<'a, C> {
    out: &'a mut C,
    window: Window,
    /// A dash and a gap in turn.
    pattern: &'a [f64],
    first_phase: Phase,
    phase: Phase,
    /// A contour's first dash waits here, since in a loop it continues the last.
    opening: Vec<PathSeg>,
    is_opening: bool,
}

/// A place in the pattern.
#[derive(Clone, Copy)]
struct Phase {
    index: usize,
    /// The length to the end of this dash or gap.
    left: f64,
}

impl Phase {
    fn is_dash(self) -> bool {
        self.index.is_multiple_of(2)
    }

    fn next(self, pattern: &[f64]) -> Self {
        let index = (self.index + 1) % pattern.len();
        Self { index, left: pattern[index] }
    }

    fn after(mut self, distance: f64, pattern: &[f64]) -> Self {
        let mut distance = distance.rem_euclid(pattern.iter().sum());
        while distance > 0.0 && distance >= self.left {
            distance -= self.left;
            self = self.next(pattern);
        }
        Self { left: self.left - distance, ..self }
    }
}

impl<'a, C: Contours> Dasher<'a, C> {
    /// `pattern` has an even number of lengths, and their sum is above zero.
    pub fn new(pattern: &'a [f64], offset: f64, window: Window, out: &'a mut C) -> Self {
        let phase = Phase { index: 0, left: pattern[0] }.after(offset, pattern);
        let (opening, is_opening) = (Vec::new(), phase.is_dash());
        Self { out, window, pattern, first_phase: phase, phase, opening, is_opening }
    }

    fn cut(&mut self, segment: PathSeg) {
        let mut from = 0.0;
        if let PathSeg::Line(line) = segment {
            let length = line.length();
            self.walk(segment, &mut from, Interval { speed: &|_| length, span: 0.0..1.0, length });
        } else {
            Interval::new(&speed_of(segment), 0.0..1.0)
                .divide(0, ACCURACY, &mut |interval| self.walk(segment, &mut from, interval));
        }
        if self.phase.is_dash() {
            self.draw(segment.subsegment(from..1.0));
        }
    }

    /// Moves the pattern on by the length of a segment, and makes no dashes.
    fn skip(&mut self, segment: PathSeg) {
        let mut length = hull_length(segment);
        if let PathSeg::Cubic(_) = segment {
            // However long it is, the dashes after it must lie where they would have.
            let accuracy = (1e-4 * self.window.period / length).clamp(1e-14, ACCURACY);
            length = 0.0;
            Interval::new(&speed_of(segment), 0.0..1.0)
                .divide(0, accuracy, &mut |interval| length += interval.length);
        }
        if self.phase.is_dash() && !std::mem::take(&mut self.is_opening) {
            self.out.end(false);
        }
        self.phase = self.phase.after(length, self.pattern);
    }

    /// Goes along one interval of `segment`. The present dash or gap has run since `from`.
    fn walk(&mut self, segment: PathSeg, from: &mut f64, mut interval: Interval<'_, impl Speed>) {
        while self.phase.left < interval.length {
            let to = interval.advance(self.phase.left);
            if self.phase.is_dash() {
                self.draw(segment.subsegment(*from..to));
                if !std::mem::take(&mut self.is_opening) {
                    self.out.end(false);
                }
            }
            (*from, self.phase) = (to, self.phase.next(self.pattern));
        }
        self.phase.left -= interval.length;
    }

    fn draw(&mut self, piece: PathSeg) {
        if self.is_opening {
            self.opening.push(piece);
        } else {
            self.out.segment(self.window.transform * piece);
        }
    }
}

impl<C: Contours> Contours for Dasher<'_, C> {
    fn segment(&mut self, segment: PathSeg) {
        let window = self.window;
        window.split(segment, &mut |part, is_seen| {
            if is_seen { self.cut(part) } else { self.skip(part) }
        });
    }

    fn end(&mut self, is_closed: bool) {
        let has_last_dash = self.phase.is_dash() && !self.is_opening;
        if has_last_dash && (!is_closed || self.opening.is_empty()) {
            self.out.end(false);
        }
        if !self.opening.is_empty() {
            self.opening
                .drain(..)
                .for_each(|piece| self.out.segment(self.window.transform * piece));
            self.out.end(is_closed && self.is_opening);
        }
        (self.phase, self.is_opening) = (self.first_phase, self.first_phase.is_dash());
    }
}

/// How fast a segment's point moves at each value of its parameter.
trait Speed: Fn(f64) -> f64 {}

impl<F: Fn(f64) -> f64> Speed for F {}

fn speed_of(segment: PathSeg) -> impl Speed {
    let velocity = segment.to_cubic().deriv();
    // Its square could overflow where those of the control polygon's legs do not.
    move |t| 4.0 * (0.25 * velocity.eval(t).to_vec2()).length()
}

/// Part of a segment.
struct Interval<'a, S> {
    speed: &'a S,
    span: Range<f64>,
    length: f64,
}

impl<'a, S: Speed> Interval<'a, S> {
    /// Its length is by Lobatto's rule of four points. Gauss's would miss a cusp near either end.
    fn new(speed: &'a S, span: Range<f64>) -> Self {
        let (middle, width) = (0.5 * (span.start + span.end), span.end - span.start);
        let aside = 0.05_f64.sqrt() * width;
        let inner = speed(middle - aside) + speed(middle + aside);
        let length = width * (speed(span.start) + 5.0 * inner + speed(span.end)) / 12.0;
        Self { speed, span, length }
    }

    /// Visits parts of it, in order, that are short enough for their lengths to be accurate.
    fn divide(self, halvings: u32, accuracy: f64, visit: &mut impl FnMut(Self)) {
        let (Range { start, end }, speed) = (self.span, self.speed);
        let middle = 0.5 * (start + end);
        let halves = [Self::new(speed, start..middle), Self::new(speed, middle..end)];
        // A halving makes the rule 64 times as accurate. The first two can agree by chance.
        let error = (halves[0].length + halves[1].length - self.length).abs() / 64.0;
        let is_rough = halvings < 2 || error > accuracy * self.length;
        for half in halves {
            if is_rough && halvings < MAX_HALVINGS {
                half.divide(halvings + 1, accuracy, visit);
            } else {
                visit(half);
            }
        }
    }

    /// Moves its start on by `distance`, which is less than its length, and returns that start.
    fn advance(&mut self, distance: f64) -> f64 {
        let (mut bracket, mut at, mut short) = (self.span.clone(), self.span.start, distance);
        for _ in 0..MAX_STEPS {
            if short.abs() <= ACCURACY * distance {
                break;
            }
            *(if short > 0.0 { &mut bracket.start } else { &mut bracket.end }) = at;
            at += short / (self.speed)(at);
            if !(bracket.start..=bracket.end).contains(&at) {
                at = 0.5 * (bracket.start + bracket.end);
            }
            short = distance - Self::new(self.speed, self.span.start..at).length;
        }
        (self.span.start, self.length) = (at, self.length - distance);
        at
    }
}

#[cfg(test)]
mod tests {
    use kurbo::{BezPath, PathEl, Point, Shape};
    use proptest::prelude::*;

    use super::*;
    use crate::raster::encode::UNBOUNDED;
    use crate::raster::encode::contour::trace;
    use crate::scene::Paths;

    /// The ends of each dash, and whether it is a loop.
    #[derive(Default)]
    struct Ends {
        dashes: Vec<(Point, Point, bool)>,
        open: Option<(Point, Point)>,
    }

    impl Contours for Ends {
        fn segment(&mut self, segment: PathSeg) {
            let (start, last) = self.open.unwrap_or((segment.start(), segment.start()));
            assert!(last.distance(segment.start()) < 1e-9);
            self.open = Some((start, segment.end()));
        }

        fn end(&mut self, is_closed: bool) {
            let (start, end) = self.open.take().unwrap();
            self.dashes.push((start, end, is_closed));
        }
    }

    fn element() -> impl Strategy<Value = PathEl> {
        // So few places make cusps, and legs of no length.
        let point = || (0..4, 0..3).prop_map(|(x, y)| Point::new(37.1 * x as f64, 41.3 * y as f64));
        prop_oneof![
            point().prop_map(PathEl::LineTo),
            (point(), point()).prop_map(|(a, b)| PathEl::QuadTo(a, b)),
            (point(), point(), point()).prop_map(|(a, b, c)| PathEl::CurveTo(a, b, c)),
        ]
    }

    /// The contour as so many lines that its length is all but the same.
    fn polyline(contour: &[PathEl]) -> Vec<PathEl> {
        let points = kurbo::segments(contour.iter().copied())
            .flat_map(|segment| (1..=1000).map(move |step| segment.eval(f64::from(step) / 1e3)));
        let close = contour.last().filter(|&&last| last == PathEl::ClosePath);
        [contour[0]].into_iter().chain(points.map(PathEl::LineTo)).chain(close.copied()).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(2018),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn dashes_end_where_kurbos_do_along_a_fine_polyline(
            elements in prop::collection::vec(element(), 1..6),
            is_closed: bool,
            pattern in prop::array::uniform4(0.5..60.0),
            offset in -200.0..200.0,
        ) {
            let start = PathEl::MoveTo((-5.0, 0.0).into());
            let contour = [&[start], &elements[..], &[PathEl::ClosePath][..is_closed.into()]].concat();
            let path = BezPath::from_vec(contour.repeat(2));
            let (mut found, mut expected) = (Ends::default(), Ends::default());
            let window = Window { transform: Affine::FLIP_X, seen: UNBOUNDED, period: pattern.iter().sum() };
            let dasher = &mut Dasher::new(&pattern, offset, window, &mut found);
            trace(Paths::of(path.elements()).first(), Affine::IDENTITY, false, dasher);
            let lines = polyline(&contour).repeat(2);
            let dashes = Paths::of(&kurbo::dash(lines.into_iter(), offset, &pattern).collect::<Vec<_>>());
            trace(dashes.first(), Affine::FLIP_X, false, &mut expected);

            prop_assert_eq!(found.dashes.len(), expected.dashes.len());
            let allowed = 1e-5 * BezPath::from_vec(polyline(&contour)).perimeter(1e-3);
            for (found, expected) in found.dashes.iter().zip(&expected.dashes) {
                let miss = found.0.distance(expected.0).max(found.1.distance(expected.1));
                prop_assert!(miss < allowed && found.2 == expected.2, "{found:?}, {expected:?}");
            }
        }
    }
}
