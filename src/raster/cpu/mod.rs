//! The CPU back end: the same pieces and marks as the shaders, in threaded Rust.
//!
//! Threads first take runs of items and bin them by row of tiles, then take rows and fill them.
//! Each file is named after the shader that it mirrors.

mod bin;
mod blend;
mod blur;
mod brush;
mod cut;
mod fill;
mod flatten;
mod gradient;
mod mark;
mod overlap;
mod picture;
mod place;
mod polyline;
mod sample;
mod store;

use bytemuck::cast_slice_mut;
use kurbo::{Affine, Point, Vec2};
use rayon::prelude::*;
use web_time::Instant;

use self::bin::Bins;
use self::place::Columns;
use self::store::{Format, Lines};
use super::compose::{Composition, List, Texels};
use super::pass::Pass;
use super::records::{PIXEL, Params, STRAIGHT_ALPHA, TILE, join_affine};
use super::{Antialias, FrameStats, RenderOptions, filter, import};
use crate::device::host_zeros;
use crate::{Buffer, Result, StageTime, TargetFormat};

pub use picture::extended;

/// Items differ greatly in cost, so each thread gets several runs of them.
const RUNS_PER_THREAD: u32 = 8;
/// Fewer segments or tiles than this are done before another thread would wake.
const LEAST_WORK: u32 = 128;

/// A point in fixed point.
type Fixed = [i32; 2];

#[derive(Default)]
pub struct CpuRaster {
    /// For each of a composition's texels, the words that are made here. An image has none.
    made: Vec<Vec<u32>>,
    /// The composition and the mode for which they are right.
    made_for: Option<(u64, Antialias)>,
}

impl CpuRaster {
    pub fn render(
        &mut self,
        composition: &Composition,
        frame: Pass,
        options: &RenderOptions,
        format: TargetFormat,
        pixels: &Buffer<u8>,
    ) -> Result<FrameStats> {
        let key = Some((composition.serial, options.antialias));
        if self.made_for.take() != key || composition.has_live_surfaces() {
            self.make_texels(composition, options)?;
        }
        self.made_for = key;
        let job = Job::new(composition, &self.made, &frame, options, options.background.is_none());
        let stages = job.draw(Format::Target(format), &mut pixels.on_host().write())?;
        let stages = stages.into_iter().filter(|_| options.stage_times).collect();
        Ok(FrameStats { device_bytes: 0, stages })
    }

    fn make_texels(&mut self, composition: &Composition, options: &RenderOptions) -> Result<()> {
        self.made.clear();
        for texels in &composition.texels {
            self.made.push(Vec::new());
            if let Texels::Device(image, size) = texels {
                let words = self.made.last_mut().expect("it was just added");
                *words = host_zeros("a picture", texels.words() as usize)?;
                import::on_host(image, *size, words);
            }
        }
        for surfaces in &composition.surface_passes {
            let (pass, [width, height]) =
                (Pass::of_surfaces(composition, surfaces, options), surfaces.size);
            let mut canvas = host_zeros("a surface", width as usize * height as usize)?;
            Job::new(composition, &self.made, &pass, options, false)
                .draw(Format::Texels, cast_slice_mut(&mut canvas))?;
            let results = surfaces.filters.par_iter().map(|job| {
                Ok((job.texels, filter::cpu::run(&job.program, &canvas, width, job.origin)?))
            });
            for (texels, words) in results.collect::<Result<Vec<_>>>()? {
                self.made[texels] = words;
            }
        }
        Ok(())
    }
}

/// All that one pass reads.
struct Job<'a> {
    composition: &'a Composition,
    made: &'a [Vec<u32>],
    list: &'a List,
    params: &'a Params,
    antialias: Antialias,
    /// Whether to draw over what the target holds.
    has_backdrop: bool,
    /// From the frame's space to pixels.
    view: Affine,
    /// The data of each of the list's series.
    columns: Vec<Columns<'a>>,
}

impl<'a> Job<'a> {
    fn new(
        composition: &'a Composition,
        made: &'a [Vec<u32>],
        Pass { list, params }: &'a Pass,
        options: &RenderOptions,
        has_backdrop: bool,
    ) -> Self {
        let [x, y] = params.shift.map(|fixed| f64::from(fixed) / f64::from(PIXEL));
        let view = join_affine(params.view, [0.0; 2]).with_translation(Vec2::new(x, y));
        let (list, antialias) = (&composition.lists[*list], options.antialias);
        let columns = list.buffers.iter().map(Columns::lock).collect();
        Self { composition, made, list, params, antialias, has_backdrop, view, columns }
    }

    fn draw(&self, format: Format, pixels: &mut [u8]) -> Result<[StageTime; 2]> {
        let (params, began, runs) = (self.params, Instant::now(), self.runs());
        let bins = runs.par_windows(2).with_max_len(1).map(|run| Bins::of(self, run[0]..run[1]));
        let bins: Vec<Bins<'_>> = bins.collect::<Result<_>>()?;
        let binned = began.elapsed();

        let (width, straight_alpha) =
            (params.size[0] as usize, params.options & STRAIGHT_ALPHA != 0);
        let rows = pixels.par_chunks_mut(TILE as usize * width * format.pixel_bytes()).enumerate();
        let at_once =
            if bins.len() > 1 { 1 } else { LEAST_WORK.div_ceil(params.tiles[0]) as usize };
        rows.with_min_len(at_once).for_each_init(
            fill::Scratch::default,
            |scratch, (row, bytes)| {
                fill::fill_row(
                    self,
                    &bins,
                    row,
                    scratch,
                    Lines { bytes, width, format, straight_alpha },
                );
            },
        );
        let stages = [("bin", binned), ("fill", began.elapsed() - binned)];
        Ok(stages.map(|(stage, duration)| StageTime { stage, duration }))
    }

    /// The items at which runs begin and end. No run has much more than its share of either the
    /// items or the heads, unless it is a single item.
    fn runs(&self) -> Vec<u32> {
        let params = self.params;
        let worth = (params.heads + params.tiles[0] * params.tiles[1]) / LEAST_WORK;
        let count =
            u64::from(worth.clamp(1, RUNS_PER_THREAD * rayon::current_num_threads() as u32));
        let mut ends = vec![0, params.items];
        for run in 1..count {
            let share = |of: u32| (u64::from(of) * run / count) as u32;
            ends.push(share(params.items));
            ends.extend((params.segments > 0).then(|| self.item_of_head(share(params.segments))));
        }
        ends.sort_unstable();
        ends.dedup();
        ends
    }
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

/// Transforms a point in `f32`, one rounding after another, exactly as the shaders do it.
#[inline]
fn apply([a, b, c, d]: [f32; 4], offset: [f32; 2], [x, y]: [f32; 2]) -> [f32; 2] {
    [(a * x + c * y) + offset[0], (b * x + d * y) + offset[1]]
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
