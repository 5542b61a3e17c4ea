//! The host's part in a GPU frame. All its uploads, passes and filters go in one submission.

mod arena;
mod bindings;
mod output;
mod resident;
mod stages;
mod work;

use self::bindings::Bindings;
use self::output::{Route, Spares};
use self::resident::{Layout, Residents};
use self::stages::Features;
use self::work::{Counters, Needs, WorkBuffers, fault};
use super::compose::{Composition, FilterJob, Texels};
use super::filter::gpu::{Filters, Job};
use super::import::Importer;
use super::pass::Pass;
use super::{Antialias, FrameStats, Outcome, instance_too_large};
use crate::device::gpu::{Array, Gpu, Memory, Readback, Recorder, Submission};
use crate::{Buffer, Error, Result, StageTime};

pub use output::Output;

#[derive(Default)]
pub struct GpuRaster {
    residents: Residents,
    stages: Stages,
    spares: Spares,
    importer: Importer,
    filters: Filters,
    /// The surfaces that were last recorded, and whether a frame that made them has succeeded.
    surfaces: Option<(Surfaces, bool)>,
    /// What the last frame that overflowed was found to need.
    shortfall: Needs,
}

/// All that the texels of surfaces depend on, unless they are live: the composition and the mode.
type Surfaces = (u64, Antialias);

/// What the passes of a frame take turns with.
#[derive(Default)]
struct Stages {
    work: WorkBuffers,
    bindings: Bindings,
    /// The geometry and the texels that `bindings` have.
    arenas: Option<[Memory; 2]>,
    deep_tiles: DeepTiles,
}

/// What a renderer knows of deep tiles. While it expects none, it saves the launches that split them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum DeepTiles {
    #[default]
    Unseen,
    /// A frame overflowed, and its bounds on entries allow for some.
    Suspected,
    Seen,
}

impl DeepTiles {
    fn after(self, frame: &Counters) -> Self {
        match (self, frame.deep_tiles > 0) {
            (Self::Seen, _) => Self::Seen,
            (_, true) if frame.entry_bound == 0 => Self::Seen,
            (_, true) => Self::Suspected,
            (_, false) if frame.faults == 0 => Self::Unseen,
            (_, false) => self,
        }
    }
}

pub struct GpuFrame {
    submission: Submission,
    counters: Readback<Counters>,
    surfaces: Surfaces,
    device_bytes: u64,
}

impl GpuFrame {
    pub fn is_finished(&self) -> bool {
        self.submission.is_finished()
    }
}

impl GpuRaster {
    pub fn submit(
        &mut self,
        gpu: &Gpu,
        composition: &Composition,
        frame: Pass,
        output: &Output<'_>,
    ) -> Result<GpuFrame> {
        self.try_submit(gpu, composition, frame, output).inspect_err(|_| {
            // Uploads may not have been made, and buffers may have been replaced.
            self.residents.clear();
            self.stages.bindings.clear();
            self.surfaces = None;
        })
    }

    fn try_submit(
        &mut self,
        gpu: &Gpu,
        composition: &Composition,
        mut frame: Pass,
        output: &Output<'_>,
    ) -> Result<GpuFrame> {
        let (options, route) = (output.options, self.spares.route(gpu, output)?);
        let surfaces = (composition.serial, options.antialias);
        let are_made = self.surfaces == Some((surfaces, true)) && !composition.has_live_surfaces();
        self.surfaces = Some((surfaces, are_made));
        let surface_passes = if are_made { &[][..] } else { &composition.surface_passes };
        let mut passes: Vec<_> =
            surface_passes.iter().map(|it| Pass::of_surfaces(composition, it, options)).collect();

        let mut recorder = gpu.record().timed(options.stage_times);
        let layout = self.residents.place(&mut recorder, composition)?;
        // A shortfall that cannot be met must fail this frame only.
        let least = std::mem::take(&mut self.shortfall);
        for pass in [&mut frame].into_iter().chain(&mut passes) {
            self.stages.prepare(gpu, composition, layout, pass, least)?;
        }
        for Pass { list, params } in [&frame].into_iter().chain(&passes) {
            if self.stages.work.reserve_tiles(gpu, params, &composition.lists[*list])? {
                self.stages.bindings.clear();
            }
        }
        let counters = self.stages.work.counters.array().clone();
        recorder.clear(&counters);
        copy_columns(composition, self.stages.work.columns.array(), &mut recorder);
        route.before(output, &mut recorder);
        for (texels, &first_word) in composition.texels.iter().zip(&layout.first_words) {
            if let Texels::Device(image, size) = texels {
                self.importer.record(&mut recorder, image, *size, &layout.texels, first_word)?;
                recorder.flush_if_long()?;
            }
        }

        let antialias = options.antialias;
        for (pass, surfaces) in passes.iter().zip(surface_passes) {
            let canvas = self.spares.route_to_canvas(gpu, surfaces.size, &route)?;
            self.stages.record(&mut recorder, composition, layout, pass, &canvas, antialias)?;
            let jobs = surfaces.filters.iter().map(|FilterJob { program, origin, texels }| Job {
                program,
                origin: *origin,
                first_word: layout.first_words[*texels],
            });
            self.filters.record(
                &mut recorder,
                &jobs.collect::<Vec<_>>(),
                &canvas.image,
                &layout.texels,
            )?;
        }
        self.stages.record(&mut recorder, composition, layout, &frame, &route, antialias)?;
        route.after(output, &counters, &mut recorder);
        let counters = recorder.read_back(&counters);
        let submission = recorder.submit()?;

        self.stages.bindings.end_frame();
        self.importer.end_frame();
        let device_bytes = self.residents.bytes()
            + self.stages.work.bytes()
            + self.spares.bytes()
            + self.importer.bytes()
            + self.filters.bytes();
        Ok(GpuFrame { submission, counters, surfaces, device_bytes })
    }

    pub async fn finish(&mut self, frame: GpuFrame) -> Result<Outcome> {
        let report = frame.submission.await?;
        let counters = report.get(&frame.counters)?;
        let counters = Counters { faults: counters[0].faults, ..counters[1] };
        if let Some((surfaces, are_made)) = &mut self.surfaces
            && *surfaces == frame.surfaces
        {
            *are_made = counters.faults == 0;
        }
        self.stages.deep_tiles = self.stages.deep_tiles.after(&counters);
        match counters.faults {
            0 => Ok(Outcome::Drawn(FrameStats {
                device_bytes: frame.device_bytes,
                stages: summed(&report.times),
            })),
            faults if faults & fault::INSTANCE_TOO_LARGE != 0 => Err(instance_too_large()),
            faults if faults & fault::LOOP_CUT_SHORT != 0 => Err(Error::Driver(
                "it ended a shader's loop early, as lavapipe does when a tile has thousands of \
                 blend modes, or very many edges of one path; the CPU back end has no such limit"
                    .into(),
            )),
            _ => {
                self.shortfall = Needs::counted(&counters);
                Ok(Outcome::Resubmit)
            }
        }
    }
}

impl Stages {
    /// Completes a pass's parameters, and makes room for its work.
    fn prepare(
        &mut self,
        gpu: &Gpu,
        composition: &Composition,
        layout: &Layout,
        pass: &mut Pass,
        least: Needs,
    ) -> Result<()> {
        let (params, list) = (&mut pass.params, &composition.lists[pass.list]);
        (params.first_header, params.first_instance) =
            (layout.first_header, layout.first_instances[pass.list]);
        stages::plan(params, self.deep_tiles != DeepTiles::Unseen);
        let arenas = Some([layout.geometry.clone(), layout.texels.clone()]);
        if self.work.reserve(gpu, params, list, composition.column_words, least)?
            || self.arenas != arenas
        {
            self.bindings.clear();
            self.arenas = arenas;
        }
        Ok(())
    }

    fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        composition: &Composition,
        layout: &Layout,
        pass: &Pass,
        route: &Route,
        antialias: Antialias,
    ) -> Result<()> {
        let (list, backdrop, format) =
            (&composition.lists[pass.list], route.has_backdrop, route.image.format);
        let features = Features { antialias, backdrop, format, ..Features::of(list, &pass.params) };
        let buffers = || {
            let geometry = ["geometry_words", "geometry_pairs", "geometry_quads"]
                .map(|name| (name, layout.geometry.whole()));
            [self.work.resources(), geometry.into(), vec![("texels", layout.texels.whole())]]
                .concat()
        };
        for (kernel, stage) in self.bindings.get(recorder.gpu(), features, route, buffers)? {
            stage.launch(recorder, kernel, &pass.params, &self.work, list.depth)?;
        }
        Ok(())
    }
}

/// Gathers the series' buffers into one, so that a single launch serves any number of them.
fn copy_columns(composition: &Composition, columns: &Array<u32>, recorder: &mut Recorder<'_>) {
    fn copy<T>(recorder: &mut Recorder<'_>, buffer: Option<&Buffer<T>>, to: &Memory, word: u32) {
        if let Some(from) = buffer.and_then(Buffer::array) {
            let bytes = from.len() * size_of::<T>() as u64;
            recorder.copy(Memory::slice(&from, ..bytes), to.slice(4 * u64::from(word)..));
        }
    }
    for (series, buffers) in
        composition.lists.iter().flat_map(|list| list.series.iter().zip(&list.buffers))
    {
        copy(recorder, Some(&buffers.positions), columns, series.positions);
        copy(recorder, buffers.sizes.as_ref(), columns, series.sizes);
        copy(recorder, buffers.colors.as_ref(), columns, series.colors);
        copy(recorder, buffers.axes.as_ref(), columns, series.axes);
    }
}

/// One time for each stage, in the order of their last launches.
fn summed(launches: &[StageTime]) -> Vec<StageTime> {
    let mut stages: Vec<StageTime> = Vec::new();
    for &StageTime { stage, duration } in launches {
        let earlier =
            stages.iter().position(|time| time.stage == stage).map(|at| stages.remove(at));
        stages.push(StageTime {
            stage,
            duration: duration + earlier.map(|it| it.duration).unwrap_or_default(),
        });
    }
    stages
}
