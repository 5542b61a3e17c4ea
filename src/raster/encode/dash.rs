//! Cutting contours into dashes.
//!
//! A cubic is divided into stretches on which its speed is smooth, and Newton's method steps along
//! each from one end of a dash to the next. `kurbo::dash` measures the whole curve anew for every
//! step, which takes several times as long.

use std::ops::Range;

use kurbo::{Affine, ParamCurve, ParamCurveDeriv, PathSeg};

use super::contour::Contours;

/// Of each length, as a share of it.
const ACCURACY: f64 = 1e-7;
/// Only a cusp takes this many halvings, or steps.
const MAX_HALVINGS: u32 = 16;
const MAX_STEPS: u32 = 48;

/// Takes contours in their path's own space, and passes their dashes on through a transform.
pub struct Dasher<'a, C> {
    out: &'a mut C,
    transform: Affine,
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
}

impl<'a, C: Contours> Dasher<'a, C> {
    /// `pattern` has an even number of lengths, and their sum is above zero.
    pub fn new(pattern: &'a [f64], offset: f64, transform: Affine, out: &'a mut C) -> Self {
        let mut offset = offset.rem_euclid(pattern.iter().sum());
        let mut phase = Phase { index: 0, left: pattern[0] };
        while offset > 0.0 && offset >= phase.left {
            offset -= phase.left;
            phase = phase.next(pattern);
        }
        phase.left -= offset;
        let (opening, is_opening) = (Vec::new(), phase.is_dash());
        Self { out, transform, pattern, first_phase: phase, phase, opening, is_opening }
    }

    /// Goes along one stretch of `segment`. The present dash or gap has run since `from`.
    fn walk(&mut self, segment: PathSeg, from: &mut f64, mut stretch: Stretch<'_, impl Speed>) {
        while self.phase.left < stretch.length {
            let to = stretch.advance(self.phase.left);
            if self.phase.is_dash() {
                self.draw(segment.subsegment(*from..to));
                if !std::mem::take(&mut self.is_opening) {
                    self.out.end(false);
                }
            }
            (*from, self.phase) = (to, self.phase.next(self.pattern));
        }
        self.phase.left -= stretch.length;
    }

    fn draw(&mut self, piece: PathSeg) {
        if self.is_opening {
            self.opening.push(piece);
        } else {
            self.out.segment(self.transform * piece);
        }
    }
}

impl<C: Contours> Contours for Dasher<'_, C> {
    fn segment(&mut self, segment: PathSeg) {
        let mut from = 0.0;
        if let PathSeg::Line(line) = segment {
            let length = line.length();
            self.walk(segment, &mut from, Stretch { speed: &|_| length, span: 0.0..1.0, length });
        } else {
            let velocity = segment.to_cubic().deriv();
            // Its square could overflow where those of the control polygon's legs do not.
            let speed = |t| 4.0 * (0.25 * velocity.eval(t).to_vec2()).length();
            Stretch::new(&speed, 0.0..1.0)
                .divide(0, &mut |stretch| self.walk(segment, &mut from, stretch));
        }
        if self.phase.is_dash() {
            self.draw(segment.subsegment(from..1.0));
        }
    }

    fn end(&mut self, is_closed: bool) {
        let has_last_dash = self.phase.is_dash() && !self.is_opening;
        if has_last_dash && (!is_closed || self.opening.is_empty()) {
            self.out.end(false);
        }
        if !self.opening.is_empty() {
            self.opening.drain(..).for_each(|piece| self.out.segment(self.transform * piece));
            self.out.end(is_closed && self.is_opening);
        }
        (self.phase, self.is_opening) = (self.first_phase, self.first_phase.is_dash());
    }
}

/// How fast a segment's point moves at each value of its parameter.
trait Speed: Fn(f64) -> f64 {}

impl<F: Fn(f64) -> f64> Speed for F {}

/// Part of a segment.
struct Stretch<'a, S> {
    speed: &'a S,
    span: Range<f64>,
    length: f64,
}

impl<'a, S: Speed> Stretch<'a, S> {
    /// Its length is by Lobatto's rule of four points. Gauss's would miss a cusp near either end.
    fn new(speed: &'a S, span: Range<f64>) -> Self {
        let (middle, width) = (0.5 * (span.start + span.end), span.end - span.start);
        let aside = 0.05_f64.sqrt() * width;
        let inner = speed(middle - aside) + speed(middle + aside);
        let length = width * (speed(span.start) + 5.0 * inner + speed(span.end)) / 12.0;
        Self { speed, span, length }
    }

    /// Visits parts of it, in order, that are short enough for their lengths to be accurate.
    fn divide(self, halvings: u32, visit: &mut impl FnMut(Self)) {
        let (Range { start, end }, speed) = (self.span, self.speed);
        let middle = 0.5 * (start + end);
        let halves = [Self::new(speed, start..middle), Self::new(speed, middle..end)];
        // A halving makes the rule 64 times as accurate. The first two can agree by chance.
        let error = (halves[0].length + halves[1].length - self.length).abs() / 64.0;
        let is_rough = halvings < 2 || error > ACCURACY * self.length;
        for half in halves {
            if is_rough && halvings < MAX_HALVINGS {
                half.divide(halvings + 1, visit);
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
            let dasher = &mut Dasher::new(&pattern, offset, Affine::FLIP_X, &mut found);
            trace(Paths::of(&path).newest(), Affine::IDENTITY, false, dasher);
            let lines = polyline(&contour).repeat(2);
            let dashes = Paths::of(kurbo::dash(lines.into_iter(), offset, &pattern));
            trace(dashes.newest(), Affine::FLIP_X, false, &mut expected);

            prop_assert_eq!(found.dashes.len(), expected.dashes.len());
            let allowed = 1e-5 * BezPath::from_vec(polyline(&contour)).perimeter(1e-3);
            for (found, expected) in found.dashes.iter().zip(&expected.dashes) {
                let miss = found.0.distance(expected.0).max(found.1.distance(expected.1));
                prop_assert!(miss < allowed && found.2 == expected.2, "{found:?}, {expected:?}");
            }
        }
    }
}
