//! The colours of a gradient in a column of pixels.

use std::f32::consts::TAU;

use super::blend::Strip;
use super::mark::{Column, SIDE, column};
use crate::raster::records::{Brush, Stop, brush};

/// The premultiplied colours at points in the gradient's space. `words` begin with its stops.
#[inline(always)]
pub fn strip(gradient: &Brush, words: &[u32], x: &Column<f32>, y: &Column<f32>) -> Strip {
    let len = gradient.stops as usize * size_of::<Stop>() / 4;
    let stops: &[Stop] = bytemuck::cast_slice(&words[..len]);
    let t = positions(gradient, x, y);

    // Neighbours mostly lie between the same two stops, so each pair colours all that it can.
    let (mut strip, mut left) = ([[0.0; SIDE]; 4], t);
    while let Some(&first) = left.iter().find(|t| !t.is_nan()) {
        let inner = &stops[1..stops.len() - 1];
        let index = inner.partition_point(|stop| stop.offset <= first);
        let low = if index == 0 { f32::NEG_INFINITY } else { stops[index].offset };
        let high =
            if index == inner.len() { f32::INFINITY } else { inner[index].offset.next_down() };
        // Rounding can leave stops slightly out of order, and the loop must end even so.
        let (low, high) = (low.min(first), high.max(first));
        let is_between = |row: usize| (low <= left[row]) & (left[row] <= high);
        let colors = mix(&stops[index], &stops[index + 1], &t);
        for (channel, colors) in strip.iter_mut().zip(&colors) {
            *channel = column(|row| if is_between(row) { colors[row] } else { channel[row] });
        }
        left = column(|row| if is_between(row) { f32::NAN } else { left[row] });
    }
    if gradient.mode == brush::STRAIGHT_STOPS {
        let [colors @ .., alpha] = &mut strip;
        for channel in colors {
            *channel = column(|row| channel[row] * alpha[row]);
        }
    }
    strip
}

/// How far along the stops each point lies, or NaN where it has no colour.
#[inline(always)]
fn positions(gradient: &Brush, x: &Column<f32>, y: &Column<f32>) -> Column<f32> {
    let shape = gradient.shape;
    let t = match gradient.kind {
        brush::RADIAL => column(|row| radial_position(shape, [x[row], y[row]])),
        brush::SWEEP => column(|row| (y[row].atan2(x[row]).rem_euclid(TAU) - shape[0]) * shape[1]),
        _ => *x,
    };
    match gradient.extend {
        brush::REPEAT => column(|row| t[row] - t[row].floor()),
        brush::REFLECT => column(|row| (t[row] - 2.0 * (0.5 * t[row]).round_ties_even()).abs()),
        _ => t,
    }
}

/// The largest `t` whose circle passes through the point, or NaN.
#[inline(always)]
fn radial_position([step_x, step_y, radius, growth]: [f32; 4], [x, y]: [f32; 2]) -> f32 {
    let a = step_x * step_x + step_y * step_y - growth * growth;
    let b = x * step_x + y * step_y + radius * growth;
    let c = x * x + y * y - radius * radius;
    // This form of the roots stays accurate as `a` goes to zero. With no root it is NaN.
    let q = b + (b * b - a * c).sqrt() * if b < 0.0 { -1.0 } else { 1.0 };
    let root =
        |t: f32, exists: bool| if exists & (radius + t * growth >= 0.0) { t } else { f32::NAN };
    root(q / a, a.abs() > 1e-6).max(root(c / q, q.abs() > 1e-20))
}

#[inline(always)]
fn mix(before: &Stop, after: &Stop, t: &Column<f32>) -> Strip {
    let length = (after.offset - before.offset).max(1e-9);
    let between = column(|row| ((t[row] - before.offset) / length).clamp(0.0, 1.0));
    let channel =
        |from: f32, to: f32| column(|row| from * (1.0 - between[row]) + to * between[row]);
    [
        channel(before.red, after.red),
        channel(before.green, after.green),
        channel(before.blue, after.blue),
        channel(before.alpha, after.alpha),
    ]
}
