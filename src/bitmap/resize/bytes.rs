//! The CPU back end for 8-bit samples that are averaged as they are stored, in vectors.
//!
//! As in [`cpu`](super::cpu), each output row adds up source columns, and then spans of those. A
//! column's sum fits an `i32`, and a window's is exact in an `f64`.

use fearless_simd::{f64x4, prelude::*, u8x32, u16x16, u32x16};

use super::Job;
use super::axis::{Axis, Span};
use super::halve::halve;
use crate::bitmap::Depth;
use crate::simd;

/// Samples in one step along a row.
const STEP: usize = 32;
/// Rows of one weight that are read side by side, before their sums go to memory.
const ROWS_AT_ONCE: usize = 8;

/// Whether [`Rows`] can do `job`, whose vertical axis is `down`.
pub fn suits(job: Job, down: &Axis) -> bool {
    let brightest = if job.weighs_by_alpha { 255 * 255 } else { 255 };
    job.from.format.depth == Depth::U8
        && !job.in_linear_light
        && u64::from(down.total_weight) * brightest <= i32::MAX as u64
}

/// Makes output rows, and keeps its memory from one to the next.
pub struct Rows<'a> {
    job: Job,
    axes: &'a [Axis; 2],
    source: &'a [u8],
    /// The sums down each column of samples, and a spare step.
    plain: Vec<[u32; STEP]>,
    /// The same with each colour times its alpha.
    weighted: Vec<[u32; STEP]>,
}

impl<'a> Rows<'a> {
    pub fn new(job: Job, axes: &'a [Axis; 2], source: &'a [u8]) -> Self {
        Self { job, axes, source, plain: Vec::new(), weighted: Vec::new() }
    }

    /// Fills `row` from the source rows of `span`.
    pub fn make(&mut self, span: Span, row: &mut [u8]) {
        simd::dispatch!(simd => self.make_with(simd, span, row));
    }

    #[inline(always)]
    fn make_with<S: Simd>(&mut self, simd: S, span: Span, row: &mut [u8]) {
        let (Job { from, to, .. }, [across, down]) = (self.job, self.axes);
        let (channels, pitch) = (from.format.channels.count(), from.row_samples());
        let lines = &self.source[span.first as usize * pitch..span.end() as usize * pitch];
        let by_alpha = self.job.weighs_by_alpha;
        if [from.width, from.height] == [2 * to.width, 2 * to.height] {
            return simd::outlined!(simd, halve(simd, lines, channels, by_alpha, row));
        }

        let columns = Columns { lines, pitch, channels, span, down };
        let per_weight = 1.0 / (f64::from(across.total_weight) * f64::from(down.total_weight));
        // Weights that are all alike change no average.
        if !by_alpha || is_opaque(simd, lines, channels) {
            columns.add_up::<S, false>(simd, &mut self.plain);
            for (x, &span) in across.spans.iter().enumerate() {
                let sums = window(simd, self.plain.as_flattened(), channels, across, span);
                put(rounded(sums, f64x4::splat(simd, per_weight)), &mut row[x * channels..]);
            }
            return;
        }
        columns.add_up::<S, true>(simd, &mut self.weighted);
        let (mut has_plain, is_alpha) = (false, f64x4::from_fn(simd, |it| it as f64));
        let is_alpha = is_alpha.simd_eq((channels - 1) as f64);
        for (x, &span) in across.spans.iter().enumerate() {
            let mut sums = window(simd, self.weighted.as_flattened(), channels, across, span);
            let mut shares = f64x4::splat(simd, per_weight);
            let alpha = if channels == 4 { sums[3] } else { sums[1] };
            if alpha > 0.0 {
                shares = is_alpha.select(shares, f64x4::splat(simd, 1.0 / alpha));
            } else {
                if !std::mem::replace(&mut has_plain, true) {
                    columns.add_up::<S, false>(simd, &mut self.plain);
                }
                sums = window(simd, self.plain.as_flattened(), channels, across, span);
            }
            put(rounded(sums, shares), &mut row[x * channels..]);
        }
    }
}

/// The source rows under one output row.
struct Columns<'a> {
    lines: &'a [u8],
    pitch: usize,
    channels: usize,
    span: Span,
    down: &'a Axis,
}

impl Columns<'_> {
    #[inline(always)]
    fn add_up<S: Simd, const BY_ALPHA: bool>(&self, simd: S, sums: &mut Vec<[u32; STEP]>) {
        sums.clear();
        sums.resize(self.pitch.div_ceil(STEP) + 1, [0; STEP]);
        let (count, mut first) = (self.span.count as usize, 0);
        let weight_of = |line: usize| self.down.weight(self.span, self.span.first + line as u32);
        while first < count {
            let weight = weight_of(first);
            let alike = (first..count).take_while(|&line| weight_of(line) == weight);
            let end = first + alike.take(ROWS_AT_ONCE).count();
            let lines = &self.lines[first * self.pitch..end * self.pitch];
            simd::outlined!(simd, self.add::<S, BY_ALPHA>(simd, lines, weight, sums));
            first = end;
        }
    }

    #[inline(always)]
    fn add<S: Simd, const BY_ALPHA: bool>(
        &self,
        simd: S,
        lines: &[u8],
        weight: u32,
        sums: &mut [[u32; STEP]],
    ) {
        let alpha_of = u8x32::from_fn(simd, |it| (it % 16) as u8 | (self.channels as u8 - 1));
        let is_alpha = alpha_of.simd_eq(u8x32::from_fn(simd, |it| (it % 16) as u8));
        for (left, sums) in (0..self.pitch).step_by(STEP).zip(sums) {
            let (mut narrow, mut wide) = ([u16x16::splat(simd, 0); 2], [u32x16::splat(simd, 0); 2]);
            let mut at = left;
            while at < lines.len() {
                // What lies past a row's end goes to sums that are never used.
                let samples = load(simd, &lines[at..]);
                if BY_ALPHA {
                    let alphas = samples.swizzle_dyn_within_blocks(alpha_of);
                    let (low, high) =
                        samples.widening_mul(is_alpha.select(u8x32::splat(simd, 1), alphas));
                    wide = [wide[0] + widened(low), wide[1] + widened(high)];
                } else {
                    let (low, high) = samples.widen();
                    narrow = [narrow[0] + low, narrow[1] + high];
                }
                at += self.pitch;
            }
            for (half, sums) in sums.as_chunks_mut().0.iter_mut().enumerate() {
                let added = if BY_ALPHA { wide[half] } else { widened(narrow[half]) };
                (u32x16::load_array_ref(simd, sums) + added * weight).store_array(sums);
            }
        }
    }
}

#[inline(always)]
fn widened<S: Simd>(values: u16x16<S>) -> u32x16<S> {
    let (low, high) = values.widen();
    low.combine(high)
}

/// The first of `samples`, and zeros if there are too few.
#[inline(always)]
pub fn load<S: Simd>(simd: S, samples: &[u8]) -> u8x32<S> {
    #[cold]
    fn padded(samples: &[u8]) -> [u8; STEP] {
        std::array::from_fn(|at| samples.get(at).copied().unwrap_or(0))
    }
    match samples.first_chunk() {
        Some(whole) => u8x32::load_array_ref(simd, whole),
        None => u8x32::load_array(simd, padded(samples)),
    }
}

/// Writes as many of `levels` as `row` has room for. The next pixels overwrite those too many.
#[inline(always)]
pub fn put<const N: usize>(levels: [u8; N], row: &mut [u8]) {
    match row.first_chunk_mut() {
        Some(whole) => *whole = levels,
        None => simd::copy_start(&levels, row),
    }
}

#[inline(always)]
fn is_opaque<S: Simd>(simd: S, lines: &[u8], channels: usize) -> bool {
    let colors = u8x32::from_fn(simd, |it| if (it + 1) & (channels - 1) == 0 { 0 } else { 255 });
    let (steps, rest) = lines.as_chunks::<STEP>();
    for steps in steps.chunks(32) {
        let mut all = u8x32::splat(simd, 255);
        for step in steps {
            all &= u8x32::load_array_ref(simd, step);
        }
        if (all | colors).simd_eq(255).any_false() {
            return false;
        }
    }
    rest.chunks(channels).all(|pixel| pixel[channels - 1] == 255)
}

/// The sums of one pixel's channels, and in any further lanes those of its neighbours.
#[inline(always)]
fn window<S: Simd>(simd: S, sums: &[u32], channels: usize, across: &Axis, span: Span) -> f64x4<S> {
    #[inline(always)]
    fn column<S: Simd>(simd: S, sums: &[u32], at: usize) -> f64x4<S> {
        let [a, b, c, d] = sums[at..at + 4] else { unreachable!() };
        f64x4::load_array(
            simd,
            [(a as i32).into(), (b as i32).into(), (c as i32).into(), (d as i32).into()],
        )
    }
    let (mut at, last) = (span.first as usize * channels, (span.end() as usize - 1) * channels);
    let first = column(simd, sums, at) * f64::from(span.first_weight);
    if at == last {
        return first;
    }
    let mut between = f64x4::splat(simd, 0.0);
    while at + channels < last {
        at += channels;
        between += column(simd, sums, at);
    }
    first
        + between * f64::from(across.full_weight)
        + column(simd, sums, last) * f64::from(span.last_weight)
}

/// The levels nearest to `sums` times `shares`, with ties going up. A share is one over a whole
/// number below 2³⁸, so a quarter of it breaks a tie, and is more than the product's error.
#[inline(always)]
fn rounded<S: Simd>(sums: f64x4<S>, shares: f64x4<S>) -> [u8; 4] {
    const LOW_BYTES: [u8; 16] = [0, 8, 16, 24, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    // This addition leaves the nearest whole number in the low bits.
    let (low, high) = ((sums + 0.25) * shares + (1_u64 << 52) as f64).to_bytes().split();
    let [a, b, c, d, ..] = low.concat_swizzle_dyn(high, LOW_BYTES).to_array();
    [a, b, c, d]
}
