//! `COLR`'s gradients as peniko's, which have no negative radii and no angles past a full turn.

use kurbo::Point;
use peniko::{Color, Extend, Gradient};
use skrifa::font::glyph::color::{self, Brush, ColorStop};

/// The angle, in degrees, that stands in for a sweep of none.
const LEAST_SWEEP: f32 = 1e-3;

/// `None` if the brush paints nothing, or is no gradient.
pub fn convert(brush: &Brush<'_>, mut color: impl FnMut(&ColorStop) -> Color) -> Option<Gradient> {
    let point =
        |point: skrifa::raw::types::Point<f32>| Point::new(point.x.into(), (-point.y).into());
    let mut line = |stops: &[ColorStop], extend| {
        let stops = Vec::from_iter(stops.iter().map(|stop| (stop.offset, color(stop))));
        let extend = match extend {
            color::Extend::Repeat => Extend::Repeat,
            color::Extend::Reflect => Extend::Reflect,
            _ => Extend::Pad,
        };
        (!stops.is_empty()).then_some(ColorLine { stops, extend })
    };
    match *brush {
        Brush::Solid { .. } => None,
        Brush::LinearGradient { p0, p1, color_stops, extend } => {
            Some(line(color_stops, extend)?.onto(Gradient::new_linear(point(p0), point(p1))))
        }
        Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
            radial([point(c0), point(c1)], [r0, r1], line(color_stops, extend)?)
        }
        Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
            Some(sweep(point(c0), [start_angle, end_angle], line(color_stops, extend)?))
        }
    }
}

/// Moves the two circles along their cone until neither radius is negative.
fn radial([c0, c1]: [Point; 2], [r0, r1]: [f32; 2], line: ColorLine) -> Option<Gradient> {
    let apex = r0 / (r0 - r1);
    let (line, ends) = if r0.min(r1) >= 0.0 {
        (line, [0.0, 1.0])
    } else if !apex.is_finite() {
        return None;
    } else if line.extend == Extend::Pad {
        let ends = if r1 > r0 { [apex, apex.max(1.0) + 1.0] } else { [apex.min(0.0) - 1.0, apex] };
        (line.between(ends), ends)
    } else {
        // An even number of periods also leaves a reflected line as it was.
        let pairs = if r1 > r0 { (apex / 2.0).ceil() } else { ((apex - 1.0) / 2.0).floor() };
        (line, [2.0 * pairs, 2.0 * pairs + 1.0])
    };
    let [first, last] = ends.map(|t| (c0.lerp(c1, t.into()), (r0 + t * (r1 - r0)).max(0.0)));
    Some(line.onto(Gradient::new_two_point_radial(first.0, first.1, last.0, last.1)))
}

/// Only the part of the line from 0° to 360° shows.
fn sweep(center: Point, [mut start, end]: [f32; 2], mut line: ColorLine) -> Gradient {
    let mut range = (end - start).max(LEAST_SWEEP);
    if line.extend != Extend::Pad {
        start = start.rem_euclid(2.0 * range);
    }
    if start < 0.0 || start + range > 360.0 {
        line = line.between([-start / range, (360.0 - start) / range]);
        (start, range) = (0.0, 360.0);
    }
    line.onto(Gradient::new_sweep(center, start.to_radians(), (start + range).to_radians()))
}

struct ColorLine {
    /// At least one, in order from 0 to 1.
    stops: Vec<(f32, Color)>,
    extend: Extend,
}

impl ColorLine {
    fn onto(self, gradient: Gradient) -> Gradient {
        gradient.with_extend(self.extend).with_stops(self.stops.as_slice())
    }

    /// The stretch between two offsets, which are a few periods apart at most, as a padded line.
    fn between(&self, [from, to]: [f32; 2]) -> Self {
        let periods = match self.extend {
            Extend::Pad => 0..=0,
            _ => from.floor() as i32..=to.floor() as i32,
        };
        let mut unrolled = Vec::new();
        for period in periods {
            let (stops, start) = (self.stops.iter(), period as f32);
            if self.extend == Extend::Reflect && period % 2 != 0 {
                unrolled.extend(stops.rev().map(|&(offset, color)| (start + 1.0 - offset, color)));
            } else {
                unrolled.extend(stops.map(|&(offset, color)| (start + offset, color)));
            }
        }
        let first = unrolled.partition_point(|stop| stop.0 <= from);
        let end = unrolled.partition_point(|stop| stop.0 < to).max(first);
        // The colour at `t`, which lies just before the stop `next`.
        let at = |t: f32, next: usize| {
            let [before, after] =
                [next.max(1) - 1, next.min(unrolled.len() - 1)].map(|it| unrolled[it]);
            let share =
                if after.0 > before.0 { (t - before.0) / (after.0 - before.0) } else { 0.0 };
            before.1.lerp_rect(after.1, share)
        };
        let inside =
            unrolled[first..end].iter().map(|&(t, color)| ((t - from) / (to - from), color));
        let stops = [(0.0, at(from, first))].into_iter().chain(inside).chain([(1.0, at(to, end))]);
        Self { stops: stops.collect(), extend: Extend::Pad }
    }
}

#[cfg(test)]
mod tests {
    use peniko::GradientKind;

    use super::*;

    fn black_to_white(extend: Extend) -> ColorLine {
        ColorLine { stops: vec![(0.0, Color::BLACK), (1.0, Color::WHITE)], extend }
    }

    fn grays(gradient: &Gradient) -> Vec<(f32, f32)> {
        gradient.stops.iter().map(|stop| (stop.offset, stop.color.components[0])).collect()
    }

    #[test]
    fn a_sweep_is_cut_to_one_turn() {
        let cut = |angles, extend| grays(&sweep(Point::ZERO, angles, black_to_white(extend)));
        assert_eq!(cut([-360.0, 360.0], Extend::Pad), [(0.0, 0.5), (1.0, 1.0)]);
        assert_eq!(cut([180.0, 540.0], Extend::Pad), [(0.0, 0.0), (0.5, 0.0), (1.0, 0.5)]);
        let repeated = cut([-180.0, 180.0], Extend::Repeat);
        assert_eq!(repeated, [(0.0, 0.5), (0.5, 1.0), (0.5, 0.0), (1.0, 0.5)]);
        let reflected = cut([-180.0, 180.0], Extend::Reflect);
        assert_eq!(reflected, [(0.0, 0.5), (0.5, 1.0), (0.5, 1.0), (1.0, 0.5)]);
    }

    #[test]
    fn negative_radii_are_moved_past_the_apex() {
        let cone = |radii, extend| {
            let gradient = radial([Point::ZERO; 2], radii, black_to_white(extend))?;
            let GradientKind::Radial(cone) = gradient.kind else { unreachable!() };
            Some(([cone.start_radius, cone.end_radius], grays(&gradient)))
        };
        let (radii, stops) = cone([-10.0, 10.0], Extend::Pad).unwrap();
        assert_eq!((radii, stops), ([0.0, 30.0], vec![(0.0, 0.5), (1.0 / 3.0, 1.0), (1.0, 1.0)]));
        assert_eq!(cone([-10.0, 10.0], Extend::Reflect).unwrap().0, [30.0, 50.0]);
        assert_eq!(cone([10.0, -10.0], Extend::Repeat).unwrap().0, [50.0, 30.0]);
        assert_eq!(cone([-1.0, -1.0], Extend::Pad), None);
    }
}
