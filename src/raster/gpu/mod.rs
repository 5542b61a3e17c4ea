//! The host's part in a GPU frame, written against the seam.

mod pool;
mod stages;
mod work;

use rayon::prelude::*;

use self::pool::Pool;
use self::stages::{Features, Stage};
use self::work::{Counters, Needs, fault, size};
use super::encode::Encoding;
use super::records::Params;
use super::{FrameStats, Outcome, instance_too_large};
use crate::device::seam::{Batch, BoundKernel, Gpu, Image, Memory, Resource, Step, Submission};
use crate::{Buffer, Error, Result};

#[derive(Default)]
pub struct GpuRaster {
    pool: Pool,
    /// The features of the scene on the device, or `None` if it is out of date.
    uploaded: Option<Features>,
    /// What the last frame that overflowed was found to need.
    shortfall: Needs,
    bound: Option<Bound>,
}

/// The stages, ready to launch for as long as nothing that they were bound to changes.
struct Bound {
    generation: u64,
    features: Features,
    image: Image,
    stages: Vec<(BoundKernel, Stage)>,
}

pub struct GpuFrame {
    submission: Box<dyn Submission>,
    device_bytes: u64,
}

impl GpuFrame {
    pub fn is_finished(&self) -> bool {
        self.submission.is_finished()
    }
}

impl GpuRaster {
    pub fn forget_scene(&mut self) {
        self.uploaded = None;
    }

    pub fn submit(
        &mut self,
        gpu: &dyn Gpu,
        encoding: &Encoding,
        image: &Image,
        mut params: Params,
        timed: bool,
    ) -> Result<GpuFrame> {
        stages::plan(&mut params);
        let features = self.upload(gpu, encoding)?;
        self.reserve_work(gpu, encoding, &params)?;
        let bound = self.take_bound(gpu, features, image)?;
        let (pool, bound) = (&self.pool, self.bound.insert(bound));

        let counters = pool.get("counters");
        let mut steps = vec![Step::Clear(counters)];
        copy_columns(encoding, pool.get("columns"), &mut steps);
        let launches = bound.stages.iter();
        steps.extend(launches.map(|(kernel, stage)| {
            Step::launch(kernel, &params, stage.groups(&params, pool, encoding.depth))
        }));
        let submission = gpu.submit(&Batch { steps, status: Some(counters), timed })?;
        Ok(GpuFrame { submission, device_bytes: pool.bytes() })
    }

    pub fn finish(&mut self, frame: GpuFrame) -> Result<Outcome> {
        let report = frame.submission.wait()?;
        let counters: Counters =
            bytemuck::pod_read_unaligned(&report.status[..size_of::<Counters>()]);
        match counters.faults {
            0 => Ok(Outcome::Drawn(FrameStats { device_bytes: frame.device_bytes, stages: report.times })),
            faults if faults & fault::INSTANCE_TOO_LARGE != 0 => Err(instance_too_large()),
            faults if faults & fault::COUNTER_WRAPPED != 0 => Err(Error::LimitExceeded {
                what: "records in one of the frame's work buffers",
                requested: 1 << 32,
                limit: u32::MAX.into(),
            }),
            faults if faults & fault::LOOP_CUT_SHORT != 0 => Err(Error::Driver(
                "it ended a shader's loop early, as lavapipe does when thousands of paths share a tile; \
                 the CPU back end has no such limit"
                    .into(),
            )),
            _ => {
                self.shortfall = Needs::counted(&counters);
                Ok(Outcome::Resubmit)
            }
        }
    }

    fn upload(&mut self, gpu: &dyn Gpu, encoding: &Encoding) -> Result<Features> {
        if let Some(features) = self.uploaded {
            return Ok(features);
        }
        self.pool.upload(gpu, "draws", &encoding.draws)?;
        self.pool.upload(gpu, "segments", &encoding.segments)?;
        self.pool.upload(gpu, "shapes", &encoding.shapes)?;
        self.pool.upload(gpu, "points", &encoding.points)?;
        self.pool.upload(gpu, "gradients", &encoding.gradients)?;
        self.pool.upload(gpu, "stops", &encoding.stops)?;
        self.pool.upload(gpu, "series", &encoding.series)?;
        Ok(*self.uploaded.insert(Features::of(encoding)))
    }

    fn reserve_work(&mut self, gpu: &dyn Gpu, encoding: &Encoding, params: &Params) -> Result<()> {
        // A shortfall that cannot be met must fail this frame only.
        let least = std::mem::take(&mut self.shortfall);
        let guess = Needs::guess(params);
        let heads = u64::from(params.heads);

        let pool = &mut self.pool;
        let mut reserve = |name, record: u64, least: u64, guess: u64| {
            pool.reserve(gpu, name, record * least, record * guess)
        };
        reserve("counters", size_of::<Counters>() as u64, 1, 0)?;
        reserve("columns", 4, encoding.column_words.into(), 0)?;
        reserve("placements", size::PLACEMENT, params.items.into(), 0)?;
        reserve("tiles", size::TILE, stages::tile_count(params), 0)?;
        reserve("buckets", size::BUCKET, stages::bucket_count(params), 0)?;
        reserve("deep_layers", 1, stages::deep_layer_bytes(params, encoding.depth), 0)?;
        reserve("cells", size::CELL, least.cells, guess.cells)?;
        reserve("vertices", size::VERTEX, heads + least.vertices, heads + guess.vertices)?;
        reserve("pieces", size::PIECE, least.pieces, guess.pieces)?;
        reserve("pairs", size::PAIR, least.pairs, guess.pairs)?;
        reserve("commands", size::COMMAND, least.entries, guess.entries)?;

        // Kernels check for room in the widest buffer of each group only, so the rest follow it.
        let pieces = pool.get("pieces").bytes / size::PIECE;
        let entries = pool.get("commands").bytes / size::COMMAND;
        pool.reserve(gpu, "sorted_pieces", pieces * size::SORTED_PIECE, 0)?;
        pool.reserve(gpu, "entries", entries * size::ENTRY, 0)?;
        pool.reserve(gpu, "keys", entries * size::KEY, 0)
    }

    fn take_bound(&mut self, gpu: &dyn Gpu, features: Features, image: &Image) -> Result<Bound> {
        let generation = self.pool.generation();
        let is_current = |bound: &Bound| {
            (bound.generation, bound.features) == (generation, features) && bound.image == *image
        };
        if let Some(bound) = self.bound.take().filter(is_current) {
            return Ok(bound);
        }
        let resources: Vec<_> =
            self.pool.resources().chain([("image", Resource::Image(image))]).collect();
        // Compiling takes most of a first frame, and drivers can do several kernels at once.
        let bind = |stage: Stage| Ok((gpu.bind(&stage.kernel(features), &resources)?, stage));
        let stages = Stage::all(features).into_par_iter().map(bind).collect::<Result<_>>()?;
        Ok(Bound { generation, features, image: image.clone(), stages })
    }
}

/// Gathers the series' buffers into one, so that a single launch serves any number of them.
fn copy_columns<'a>(encoding: &'a Encoding, columns: &'a Memory, steps: &mut Vec<Step<'a>>) {
    fn copy<'a, T>(buffer: &'a Buffer<T>, to: &'a Memory, word: u32) -> Option<Step<'a>> {
        let (from, bytes) = (buffer.on_gpu()?.1, (buffer.len() * size_of::<T>()) as u64);
        Some(Step::Copy { from, from_offset: 0, to, to_offset: 4 * u64::from(word), bytes })
    }
    for (series, source) in encoding.series.iter().zip(&encoding.sources) {
        steps.extend(copy(&source.positions, columns, series.positions));
        steps.extend(source.sizes.as_ref().and_then(|sizes| copy(sizes, columns, series.sizes)));
        steps
            .extend(source.colors.as_ref().and_then(|colors| copy(colors, columns, series.colors)));
    }
}
