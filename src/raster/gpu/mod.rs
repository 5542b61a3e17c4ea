//! The host's part in a GPU frame.

mod output;
mod pool;
mod stages;
mod work;

use std::sync::Arc;

use rayon::prelude::*;

use self::output::{Route, Spares};
use self::pool::Pool;
use self::stages::{Features, Stage};
use self::work::{Counters, Needs, fault, size};
use super::encode::{Encoding, ImageTexels};
use super::records::Params;
use super::{Antialias, FrameStats, Outcome, instance_too_large};
use crate::device::gpu::{BoundKernel, Gpu, Memory, Readback, Recorder, Resource, Submission};
use crate::{Buffer, Error, Result};

pub use output::Output;

#[derive(Default)]
pub struct GpuRaster {
    pool: Pool,
    spares: Spares,
    /// Those of the scene on the device.
    features: Features,
    /// The images at the start of the texels.
    images: Vec<ImageTexels>,
    /// What the last frame that overflowed was found to need.
    shortfall: Needs,
    bound: Option<Bound>,
}

/// The stages, ready to launch for as long as nothing that they were bound to changes.
struct Bound {
    generation: u64,
    features: Features,
    route: Route,
    stages: Vec<(BoundKernel, Stage)>,
}

pub struct GpuFrame {
    submission: Submission,
    counters: Readback<u8>,
    device_bytes: u64,
}

impl GpuFrame {
    pub fn is_finished(&self) -> bool {
        self.submission.is_finished()
    }

    pub fn with_more_bytes(self, bytes: u64) -> Self {
        Self { device_bytes: self.device_bytes + bytes, ..self }
    }
}

impl GpuRaster {
    /// Uploads all of an encoding but its surfaces, for which it leaves room.
    pub fn upload(&mut self, gpu: &Gpu, encoding: &Encoding) -> Result<()> {
        let features = Features::of(encoding);
        features.check(gpu)?;
        let pool = &mut self.pool;
        pool.upload(gpu, "draws", &encoding.draws)?;
        pool.upload(gpu, "segments", &encoding.segments)?;
        pool.upload(gpu, "shapes", &encoding.shapes)?;
        pool.upload(gpu, "points", &encoding.points)?;
        pool.upload(gpu, "brushes", &encoding.brushes)?;
        pool.upload(gpu, "series", &encoding.series)?;
        self.features = features;

        let (texels, generation, resident) =
            (&encoding.texels, pool.generation(), std::mem::take(&mut self.images));
        pool.reserve(gpu, "texels", 4 * texels.words(), 0)?;
        let is_kept = |(old, new): &(&ImageTexels, &ImageTexels)| {
            pool.generation() == generation && Arc::ptr_eq(old, new)
        };
        let kept = resident.iter().zip(&texels.images).take_while(is_kept).count();
        for (first, words) in texels.images().skip(kept).chain([texels.stops()]) {
            gpu.write(pool.get("texels"), 4 * first, bytemuck::cast_slice(words))?;
        }
        self.images.clone_from(&texels.images);
        Ok(())
    }

    pub fn texels(&self) -> &Memory {
        self.pool.get("texels")
    }

    pub fn bytes(&self) -> u64 {
        self.pool.bytes() + self.spares.bytes()
    }

    /// Draws the encoding that was last uploaded.
    pub fn submit(
        &mut self,
        gpu: &Gpu,
        encoding: &Encoding,
        mut params: Params,
        output: &Output<'_>,
    ) -> Result<GpuFrame> {
        stages::plan(&mut params);
        self.reserve_work(gpu, encoding, &params)?;
        let route = self.spares.route(gpu, output)?;
        let sampled = output.options.antialias == Antialias::Sampled;
        let features = Features {
            sampled,
            backdrop: route.has_backdrop,
            format: route.image.format,
            ..self.features
        };
        let (bound, device_bytes) = (self.take_bound(gpu, features, route)?, self.bytes());
        let (pool, Bound { route, stages, .. }) = (&self.pool, &*self.bound.insert(bound));

        let counters = pool.get("counters");
        let mut recorder = gpu.record().timed(output.options.stage_times);
        recorder.clear(counters);
        copy_columns(encoding, pool.get("columns"), &mut recorder);
        route.before(output, &mut recorder);
        for (kernel, stage) in stages {
            recorder.launch(kernel, &params, stage.groups(&params, pool, encoding.depth));
        }
        route.after(output, counters, &mut recorder);
        let counters = recorder.read_back(counters);
        Ok(GpuFrame { submission: recorder.submit()?, counters, device_bytes })
    }

    pub async fn finish(&mut self, frame: GpuFrame) -> Result<Outcome> {
        let report = frame.submission.await?;
        let counters: Counters =
            bytemuck::pod_read_unaligned(&report.get(&frame.counters)?[..size_of::<Counters>()]);
        match counters.faults {
            0 => Ok(Outcome::Drawn(FrameStats { device_bytes: frame.device_bytes, stages: report.times })),
            faults if faults & fault::INSTANCE_TOO_LARGE != 0 => Err(instance_too_large()),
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

    fn reserve_work(&mut self, gpu: &Gpu, encoding: &Encoding, params: &Params) -> Result<()> {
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

    fn take_bound(&mut self, gpu: &Gpu, features: Features, route: Route) -> Result<Bound> {
        let generation = self.pool.generation();
        let earlier = match self.bound.take().filter(|bound| bound.generation == generation) {
            Some(bound) if bound.features == features && bound.route == route => return Ok(bound),
            earlier => earlier,
        };
        let resources: Vec<_> = self
            .pool
            .resources()
            .chain([
                ("image", Resource::Image(&route.image)),
                ("backdrop", Resource::Image(&route.backdrop)),
            ])
            .collect();
        // Another target or scene leaves most stages as they were.
        let kept = |stage: Stage| {
            let earlier = earlier.as_ref().filter(|earlier| {
                stage != Stage::Fill && stage.kernel(earlier.features) == stage.kernel(features)
            })?;
            earlier.stages.iter().find(|(_, other)| *other == stage).cloned()
        };
        let bind = |stage: Stage| match kept(stage) {
            Some(kept) => Ok(kept),
            None => Ok((gpu.bind(&stage.kernel(features), &resources)?, stage)),
        };
        // Compiling takes most of a first frame, and drivers can do several kernels at once.
        let at_once = if earlier.is_some() { usize::MAX } else { 1 };
        let stages = Stage::all(features).into_par_iter().with_min_len(at_once);
        let stages = stages.map(bind).collect::<Result<_>>()?;
        Ok(Bound { generation, features, route, stages })
    }
}

/// Gathers the series' buffers into one, so that a single launch serves any number of them.
fn copy_columns(encoding: &Encoding, columns: &Memory, recorder: &mut Recorder<'_>) {
    fn copy<T>(recorder: &mut Recorder<'_>, buffer: Option<&Buffer<T>>, to: &Memory, word: u32) {
        if let Some(from) = buffer.and_then(Buffer::array) {
            let bytes = from.len() * size_of::<T>() as u64;
            recorder.copy(Memory::slice(&from, ..bytes), to.slice(4 * u64::from(word)..));
        }
    }
    for (series, source) in encoding.series.iter().zip(&encoding.sources) {
        copy(recorder, Some(&source.positions), columns, series.positions);
        copy(recorder, source.sizes.as_ref(), columns, series.sizes);
        copy(recorder, source.colors.as_ref(), columns, series.colors);
        copy(recorder, source.axes.as_ref(), columns, series.axes);
    }
}
