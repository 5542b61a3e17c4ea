//! The colour of a gradient at a pixel.

use std::f32::consts::TAU;

use crate::raster::mix::{Rgba, premultiply};
use crate::raster::records::{Brush, Stop, brush};

/// The premultiplied colour at a point in the gradient's space.
#[inline(always)]
pub fn color(gradient: &Brush, texels: &[u32], point: [f32; 2]) -> Rgba {
    let words = gradient.stops as usize * size_of::<Stop>() / 4;
    let stops = bytemuck::cast_slice(&texels[gradient.first as usize..][..words]);
    position(gradient, point)
        .map_or([0.0; 4], |t| mix_stops(stops, t, gradient.mode == brush::STRAIGHT_STOPS))
}

/// How far along the stops a point in the gradient's space lies, unless it has no colour.
#[inline(always)]
fn position(gradient: &Brush, [x, y]: [f32; 2]) -> Option<f32> {
    let t = match gradient.kind {
        brush::RADIAL => radial_position(gradient.shape, [x, y])?,
        brush::SWEEP => (y.atan2(x).rem_euclid(TAU) - gradient.shape[0]) * gradient.shape[1],
        _ => x,
    };
    Some(match gradient.extend {
        brush::REPEAT => t - t.floor(),
        brush::REFLECT => (t - 2.0 * (0.5 * t).round_ties_even()).abs(),
        _ => t,
    })
}

/// The largest `t` whose circle passes through the point.
#[inline(always)]
fn radial_position([step_x, step_y, radius, growth]: [f32; 4], [x, y]: [f32; 2]) -> Option<f32> {
    let a = step_x * step_x + step_y * step_y - growth * growth;
    let b = x * step_x + y * step_y + radius * growth;
    let c = x * x + y * y - radius * radius;
    // This form of the roots stays accurate as `a` goes to zero. With no root it is NaN.
    let q = b + (b * b - a * c).sqrt() * if b < 0.0 { -1.0 } else { 1.0 };
    let roots = [(a.abs() > 1e-6).then(|| q / a), (q.abs() > 1e-20).then(|| c / q)];
    roots.into_iter().flatten().filter(|t| radius + t * growth >= 0.0).reduce(f32::max)
}

#[inline(always)]
fn mix_stops(stops: &[Stop], t: f32, straight_alpha: bool) -> Rgba {
    let index = stops[1..stops.len() - 1].partition_point(|stop| stop.offset <= t);
    let (before, after) = (&stops[index], &stops[index + 1]);
    let between = ((t - before.offset) / (after.offset - before.offset).max(1e-9)).clamp(0.0, 1.0);
    let [from, to] = [before, after].map(|stop| [stop.red, stop.green, stop.blue, stop.alpha]);
    let color =
        std::array::from_fn(|channel| from[channel] * (1.0 - between) + to[channel] * between);
    if straight_alpha { premultiply(color) } else { color }
}
