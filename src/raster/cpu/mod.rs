//! The CPU back end: the same pieces and marks as the shaders, in threaded Rust.
//!
//! Threads first take runs of items and bin them by row of tiles, then take rows and fill them.
//! A file that mirrors a shader is named after it.

mod area;
mod bin;
mod blend;
mod blur;
mod brush;
mod cut;
mod fill;
mod flatten;
mod gradient;
mod mark;
mod order;
mod overlap;
mod picture;
mod place;
mod polyline;
mod runs;
mod sample;
mod store;

use bytemuck::{cast_slice, cast_slice_mut};
use kurbo::{Affine, Point, Vec2};
use parking_lot::Mutex;
use rayon::prelude::*;
use web_time::Instant;

use self::bin::{Bins, Rows};
use self::fill::Scratch;
use self::place::Columns;
use self::store::{Format, Lines};
use super::compose::{Composition, List, Texels};
use super::filter::cpu::Planes;
use super::outline::Origin;
use super::pass::Pass;
use super::records::{PIXEL, Params, STRAIGHT_ALPHA, TILE, join_affine};
use super::{Antialias, FrameStats, RenderOptions, filter, import};
use crate::device::host_zeros;
use crate::{Buffer, Result, StageTime, TargetFormat, parallel};

pub use picture::extended;

/// Items differ greatly in cost, so each thread gets several runs of them.
const RUNS_PER_THREAD: u32 = 4;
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
    memory: Memory,
    planes: Planes,
}

/// What one pass leaves for the next to write over. New pages took a tenth of a frame's time.
#[derive(Default)]
struct Memory {
    rows: Vec<Rows>,
    #[allow(clippy::vec_box, reason = "each is large, and is taken and put back for every row")]
    scratch: Mutex<Vec<Box<Scratch>>>,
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
        let stages =
            job.draw(Format::Target(format), &mut pixels.on_host().write(), &mut self.memory)?;
        let stages = stages.into_iter().filter(|_| options.stage_times).collect();
        Ok(FrameStats { device_bytes: 0, stages })
    }

    fn make_texels(&mut self, composition: &Composition, options: &RenderOptions) -> Result<()> {
        // A renderer that draws a single frame is spared holding on to its planes.
        self.planes.is_keeping = !self.made.is_empty();
        self.made.drain(..).for_each(|words| self.planes.put_back(words));
        for texels in &composition.texels {
            self.made.push(Vec::new());
            if let Texels::Device(image, size) = texels {
                let words = self.made.last_mut().expect("it was just added");
                *words = host_zeros("a picture", texels.words() as usize)?;
                import::on_host(image, *size, words);
            }
        }
        let mut memory = Memory::default();
        for surfaces in &composition.surface_passes {
            let (pass, [width, height]) =
                (Pass::of_surfaces(composition, surfaces, options), surfaces.size);
            let (mut canvas, is_zeroed) =
                self.planes.take("a surface", width as usize * height as usize)?;
            Job::new(composition, &self.made, &pass, options, false).draw(
                Format::Texels { is_zeroed },
                cast_slice_mut(&mut canvas),
                &mut memory,
            )?;
            let results = surfaces.filters.par_iter().map(|job| {
                let source = (cast_slice(&canvas), width, job.origin);
                Ok((job.texels, filter::cpu::run(&job.program, source, &self.planes)?))
            });
            for (texels, words) in results.collect::<Result<Vec<_>>>()? {
                self.made[texels] = words;
            }
            self.planes.put_back(canvas);
        }
        self.planes.drop_unused();
        Ok(())
    }
}

/// Whether memory for `capacity` elements is worth keeping after a pass that needed `used`.
fn is_well_used(used: usize, capacity: usize) -> bool {
    capacity <= 8 * used + (1 << 14)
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

    fn draw(
        &self,
        format: Format,
        pixels: &mut [u8],
        memory: &mut Memory,
    ) -> Result<[StageTime; 2]> {
        let (params, began, runs) = (self.params, Instant::now(), self.runs());
        let new_bins = |_| Bins { items: Vec::new(), rows: memory.rows.pop().unwrap_or_default() };
        let mut bins: Vec<_> = (1..runs.len()).map(new_bins).collect();
        let mut results: Vec<_> = bins.iter().map(|_| Ok(())).collect();
        parallel::for_each(
            bins.iter_mut().zip(runs.windows(2)).zip(&mut results),
            |((bins, run), result)| *result = bins.fill(self, run[0]..run[1]),
        );
        results.into_iter().collect::<Result<()>>()?;
        let binned = began.elapsed();

        let (width, straight_alpha) =
            (params.size[0] as usize, params.options & STRAIGHT_ALPHA != 0);
        let row_bytes = TILE as usize * width * format.pixel_bytes();
        let at_once =
            if bins.len() > 1 { 1 } else { LEAST_WORK.div_ceil(params.tiles[0]) as usize };
        parallel::for_each(pixels.chunks_mut(at_once * row_bytes).enumerate(), |(job, rows)| {
            let spare = memory.scratch.lock().pop();
            let mut scratch = spare.unwrap_or_default();
            for (row, bytes) in (job * at_once..).zip(rows.chunks_mut(row_bytes)) {
                scratch.fill_row(self, &bins, row, Lines { bytes, width, format, straight_alpha });
            }
            memory.scratch.lock().push(scratch);
        });
        memory.rows = bins.into_iter().rev().map(|bins| bins.rows).collect();
        memory.scratch.get_mut().iter_mut().for_each(|scratch| scratch.end_pass());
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

impl Origin for Fixed {
    #[inline]
    fn displaced(self, offset: Vec2) -> Self {
        let offset = offset * f64::from(PIXEL);
        [self[0].wrapping_add(round(offset.x)), self[1].wrapping_add(round(offset.y))]
    }
}

/// A point in pixels, in fixed point.
#[inline]
fn fixed(point: Vec2) -> Fixed {
    Fixed::default().displaced(point)
}

/// Rounds ties to even, as WGSL does. The addition pushes the fraction out of the mantissa, where
/// `round_ties_even` would be a library call on baseline x86-64.
#[inline]
fn round(value: f64) -> i32 {
    (value + (3_u64 << 51) as f64).to_bits() as i32
}
