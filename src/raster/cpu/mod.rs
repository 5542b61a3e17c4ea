//! The CPU twin: the same pieces and marks as the shaders, in threaded Rust.
//!
//! Threads first take runs of items and bin them by row of tiles, then take rows and fill them.
//! Each file is named after the shader that it mirrors.

mod bin;
mod blend;
mod brush;
mod cut;
mod fill;
mod flatten;
mod gradient;
mod mark;
mod picture;
mod place;
mod polyline;
mod store;

use std::time::Instant;

use kurbo::{Affine, Point, Vec2};
use rayon::prelude::*;

use self::bin::Bins;
use self::place::Columns;
use self::store::Lines;
use super::encode::Encoding;
use super::records::{PIXEL, Params, TILE, join_affine};
use super::{Antialias, FrameStats, RenderOptions};
use crate::{Result, StageTime, TargetFormat};

/// Items differ greatly in cost, so each thread gets several runs of them.
const RUNS_PER_THREAD: u32 = 8;
/// Fewer segments or tiles than this are done before another thread would wake.
const LEAST_WORK: u32 = 128;

/// A point in fixed point.
type Fixed = [i32; 2];

/// All that one frame reads.
struct Job<'a> {
    encoding: &'a Encoding,
    texels: &'a [u32],
    params: &'a Params,
    is_sampled: bool,
    /// Whether to draw over what the target holds.
    has_backdrop: bool,
    /// From the encoding's space to pixels.
    view: Affine,
    /// The data of each of the encoding's series.
    columns: Vec<Columns<'a>>,
}

pub fn render(
    encoding: &Encoding,
    texels: &[u32],
    params: &Params,
    options: &RenderOptions,
    format: TargetFormat,
    pixels: &mut [u8],
) -> Result<FrameStats> {
    let shift = params.shift.map(|fixed| f64::from(fixed) / f64::from(PIXEL));
    let view = join_affine(params.view, [0.0; 2]).with_translation(Vec2::new(shift[0], shift[1]));
    let job = Job {
        encoding,
        texels,
        params,
        is_sampled: options.antialias == Antialias::Sampled,
        has_backdrop: options.background.is_none(),
        view,
        columns: encoding.sources.iter().map(Columns::lock).collect(),
    };

    let began = Instant::now();
    let runs = runs(encoding, params);
    let bins = runs.par_windows(2).with_max_len(1).map(|run| Bins::of(&job, run[0]..run[1]));
    let bins: Vec<Bins> = bins.collect::<Result<_>>()?;
    let binned = began.elapsed();

    let (width, straight_alpha) = (params.size[0] as usize, params.straight_alpha != 0);
    let rows = pixels.par_chunks_mut(TILE as usize * width * format.pixel_bytes()).enumerate();
    let at_once = if bins.len() > 1 { 1 } else { LEAST_WORK.div_ceil(params.tiles[0]) as usize };
    rows.with_min_len(at_once).for_each_init(fill::Scratch::default, |scratch, (row, bytes)| {
        fill::fill_row(&job, &bins, row, scratch, Lines { bytes, width, format, straight_alpha });
    });

    let stages = [("bin", binned), ("fill", began.elapsed() - binned)];
    let stages = stages
        .into_iter()
        .filter(|_| options.stage_times)
        .map(|(stage, duration)| StageTime { stage, duration });
    Ok(FrameStats { device_bytes: 0, stages: stages.collect() })
}

/// The items at which runs begin and end. No run has much more than its share of either the items
/// or the segments, unless it is a single item.
fn runs(encoding: &Encoding, params: &Params) -> Vec<u32> {
    let worth = (params.heads + params.tiles[0] * params.tiles[1]) / LEAST_WORK;
    let count = u64::from(worth.clamp(1, RUNS_PER_THREAD * rayon::current_num_threads() as u32));
    let mut ends = vec![0, params.items];
    for run in 1..count {
        let share = |of: u32| (u64::from(of) * run / count) as u32;
        ends.push(share(params.items));
        ends.extend(encoding.segments.get(share(params.segments) as usize).map(|at| at.item));
    }
    ends.sort_unstable();
    ends.dedup();
    ends
}

impl Job<'_> {
    /// Each product is rounded by itself, exactly as the shaders do it.
    #[inline]
    fn to_fixed(&self, [x, y]: [f32; 2]) -> Fixed {
        let Params { view, shift, .. } = self.params;
        let term = |factor: f32, value: f32| round(f64::from(factor * PIXEL as f32 * value));
        let along = |axis: usize| term(view[axis], x) + term(view[axis + 2], y) + shift[axis];
        [along(0), along(1)]
    }
}

#[inline]
fn to_point([x, y]: [f32; 2]) -> Point {
    Point::new(x.into(), y.into())
}

/// The point `offset` pixels from `origin`.
#[inline]
fn displaced(origin: Fixed, offset: Vec2) -> Fixed {
    let offset = offset * f64::from(PIXEL);
    [origin[0].wrapping_add(round(offset.x)), origin[1].wrapping_add(round(offset.y))]
}

/// Rounds ties to even, as WGSL does. The addition pushes the fraction out of the mantissa, where
/// `round_ties_even` would be a library call on baseline x86-64.
#[inline]
fn round(value: f64) -> i32 {
    (value + (3_u64 << 51) as f64).to_bits() as i32
}
