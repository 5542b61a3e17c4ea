//! The colours of a gradient in a column of pixels.

use std::f32::consts::TAU;

use fearless_simd::{f32x16, prelude::*};

use super::blend::Colors;
use crate::raster::records::{Brush, Stop, brush};

/// The premultiplied colours at points in the gradient's space. `words` begin with its stops.
#[inline(always)]
pub fn colors<S: Simd>(gradient: &Brush, words: &[u32], x: f32x16<S>, y: f32x16<S>) -> Colors<S> {
    let len = gradient.stops as usize * size_of::<Stop>() / 4;
    let stops: &[Stop] = bytemuck::cast_slice(&words[..len]);
    let (t, inner) = (positions(gradient, x, y), &stops[1..stops.len() - 1]);

    // Neighbours mostly lie between the same two stops, so each pair colours all that it can.
    let (mut colors, mut left) = ([f32x16::splat(t.token(), 0.0); 4], !t.is_nan());
    while left.any_true() {
        let first = t[left.to_bitmask().trailing_zeros() as usize];
        let index = inner.partition_point(|stop| stop.offset <= first);
        let low = if index == 0 { f32::NEG_INFINITY } else { stops[index].offset };
        let high =
            if index == inner.len() { f32::INFINITY } else { inner[index].offset.next_down() };
        // Rounding can leave stops slightly out of order, and the loop must end even so.
        let is_between = left & t.simd_ge(low.min(first)) & t.simd_le(high.max(first));
        let (before, after) = (&stops[index], &stops[index + 1]);
        let length = (after.offset - before.offset).max(1e-9);
        let between = ((t - before.offset) / length).max(0.0).min(1.0);
        let [from, to] = [before, after].map(|it| [it.red, it.green, it.blue, it.alpha]);
        for channel in 0..4 {
            let mixed = (1.0 - between) * from[channel] + between * to[channel];
            colors[channel] = is_between.select(mixed, colors[channel]);
        }
        left &= !is_between;
    }
    if gradient.mode == brush::STRAIGHT_STOPS {
        let [red, green, blue, alpha] = colors;
        colors = [red * alpha, green * alpha, blue * alpha, alpha];
    }
    colors
}

/// How far along the stops each point lies, or NaN where it has no colour.
#[inline(always)]
fn positions<S: Simd>(gradient: &Brush, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    let t = match gradient.kind {
        brush::RADIAL => radial_positions(gradient.shape, x, y),
        brush::SWEEP => {
            let angles = f32x16::from_fn(x.token(), |row| y[row].atan2(x[row]).rem_euclid(TAU));
            (angles - gradient.shape[0]) * gradient.shape[1]
        }
        _ => x,
    };
    match gradient.extend {
        brush::REPEAT => t - t.floor(),
        brush::REFLECT => (t - (t * 0.5).round_ties_even() * 2.0).abs(),
        _ => t,
    }
}

/// The largest `t` whose circle passes through each point, or NaN.
#[inline(always)]
fn radial_positions<S: Simd>(shape: [f32; 4], x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    let [step_x, step_y, radius, growth] = shape;
    let a = step_x * step_x + step_y * step_y - growth * growth;
    let b = x * step_x + y * step_y + radius * growth;
    let c = x * x + y * y - radius * radius;
    // This form of the roots stays accurate as `a` goes to zero. With no root it is NaN.
    let root = (b * b - c * a).sqrt();
    let q = b + b.simd_lt(0.0).select(-root, root);
    let none = f32x16::splat(x.token(), f32::NAN);
    let (first, second) = (if a.abs() > 1e-6 { q / a } else { none }, c / q);
    let first = (first * growth + radius).simd_ge(0.0).select(first, none);
    let exists = q.abs().simd_gt(1e-20) & (second * growth + radius).simd_ge(0.0);
    first.max_precise(exists.select(second, none))
}
