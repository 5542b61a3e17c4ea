//! Averaging two by two 8-bit pixels on the CPU, as for a mipmap, about as fast as they are read.

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16, u8x32, u16x16, u32x16};

use super::bytes::{load, put};
use crate::simd::prefetch;

/// The processor's own prefetching stops at the end of each page.
const BYTES_AHEAD: usize = 2048;

/// Fills `row` from the two rows in `lines`.
#[inline(always)]
pub fn halve<S: Simd>(simd: S, lines: &[u8], channels: usize, by_alpha: bool, row: &mut [u8]) {
    // Each half of a vector takes this many samples, and puts the two of each pair side by side.
    let step = if channels == 3 { 12 } else { 16 };
    let pairs = u8x32::from_fn(simd, |lane| {
        let (output, side) = (lane % 16 % step / 2, lane % 2);
        (output + (output / channels + side) * channels) as u8
    });
    let packed = u8x16::from_fn(simd, |it| (it / (step / 2) * 8 + it % (step / 2)) as u8 % 16);
    let lanes = u8x32::from_fn(simd, |lane| lane as u8 % 16);
    let alpha_of = lanes | (2 * (channels as u8 - 1));
    let is_alpha = lanes.bitcast::<u16x16<S>>().simd_eq(alpha_of.bitcast::<u16x16<S>>());

    let (pitch, mut at) = (lines.len() / 2, 0);
    while at < row.len() {
        prefetch(lines, 2 * at + BYTES_AHEAD);
        prefetch(lines, 2 * at + BYTES_AHEAD + pitch);
        prefetch(row, at + BYTES_AHEAD / 2);
        let above = load_halves(simd, &lines[2 * at..], step).swizzle_dyn_within_blocks(pairs);
        let below =
            load_halves(simd, &lines[2 * at + pitch..], step).swizzle_dyn_within_blocks(pairs);
        let sums = above.pairwise_widening_add() + below.pairwise_widening_add();
        let mut levels = (sums + 2) >> 2;
        if by_alpha && (is_alpha & sums.simd_ne(4 * 255)).any_true() {
            let alphas = sums.swizzle_dyn_within_blocks(alpha_of);
            let weighted = quotients(products(above, alpha_of) + products(below, alpha_of), alphas);
            levels = (is_alpha | alphas.simd_eq(0)).select(levels, weighted);
        }
        let (low, high) = levels.split();
        put(low.narrow(high).swizzle_dyn(packed).to_array(), &mut row[at..]);
        at += step;
    }
}

#[inline(always)]
fn load_halves<S: Simd>(simd: S, samples: &[u8], step: usize) -> u8x32<S> {
    let (low, high) = load(simd, samples).split();
    low.combine(if step == 16 { high } else { low.slide::<12>(high) })
}

/// For each pair, the sum of its samples times their alphas.
#[inline(always)]
fn products<S: Simd>(samples: u8x32<S>, alpha_of: u8x32<S>) -> u32x16<S> {
    let (samples, alphas) = (samples.widen(), samples.swizzle_dyn_within_blocks(alpha_of).widen());
    let low = samples.0.cast_signed().pairwise_dot_product(alphas.0.cast_signed());
    let high = samples.1.cast_signed().pairwise_dot_product(alphas.1.cast_signed());
    low.combine(high).cast_unsigned()
}

/// Ties go up. The numbers are small enough for floats to be exact.
#[inline(always)]
fn quotients<S: Simd>(sums: u32x16<S>, weights: u16x16<S>) -> u16x16<S> {
    let (low, high) = weights.max(1).widen();
    let weights = low.combine(high);
    let sums: f32x16<S> = (sums + (weights >> 1)).cast_signed().to_float();
    let weights: f32x16<S> = weights.cast_signed().to_float();
    let (low, high) = (sums / weights).to_int::<i32x16<S>>().split();
    low.saturating_narrow(high).cast_unsigned()
}
