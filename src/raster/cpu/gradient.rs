//! The colour of a gradient at a pixel.

use std::f32::consts::TAU;

use super::Job;
use super::blend::{Rgba, Strip};
use super::mark::SIDE;
use crate::raster::records::{Gradient, PIXEL, Stop, ramp};

impl Job<'_> {
    /// Gradient `index` times `color`, in the column of a tile that begins at pixel `x`, `y`.
    #[inline(always)]
    pub fn gradient_strip(&self, index: u32, color: Rgba, [x, y]: [usize; 2]) -> Strip {
        let gradient = &self.encoding.gradients[index as usize];
        let stops = &self.encoding.stops[gradient.first_stop as usize..][..gradient.stops as usize];
        let shift = self.params.shift.map(|fixed| fixed as f32 / PIXEL as f32);
        let mut strip = [[0.0; SIDE]; 4];
        for row in 0..SIDE {
            let pixel = [x as f32 + 0.5 - shift[0], (y + row) as f32 + 0.5 - shift[1]];
            let point = multiply(gradient.matrix, multiply(self.params.inverse_view, pixel));
            let Some(t) =
                position(gradient, [point[0] + gradient.offset[0], point[1] + gradient.offset[1]])
            else {
                continue;
            };
            let mixed = mix_stops(stops, t, gradient.straight_alpha != 0);
            for (channel, column) in strip.iter_mut().enumerate() {
                column[row] = mixed[channel] * color[channel];
            }
        }
        strip
    }
}

#[inline(always)]
fn multiply([a, b, c, d]: [f32; 4], [x, y]: [f32; 2]) -> [f32; 2] {
    [a * x + c * y, b * x + d * y]
}

/// How far along the stops a point in the gradient's space lies, unless it has no colour.
#[inline(always)]
fn position(gradient: &Gradient, [x, y]: [f32; 2]) -> Option<f32> {
    let t = match gradient.kind {
        ramp::RADIAL => radial_position(gradient.shape, [x, y])?,
        ramp::SWEEP => (y.atan2(x).rem_euclid(TAU) - gradient.shape[0]) * gradient.shape[1],
        _ => x,
    };
    Some(match gradient.extend {
        ramp::REPEAT => t - t.floor(),
        ramp::REFLECT => (t - 2.0 * (0.5 * t).round_ties_even()).abs(),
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
    let [red, green, blue, alpha] = std::array::from_fn(|channel| {
        before.color[channel] * (1.0 - between) + after.color[channel] * between
    });
    let scale = if straight_alpha { alpha } else { 1.0 };
    [red * scale, green * scale, blue * scale, alpha]
}
