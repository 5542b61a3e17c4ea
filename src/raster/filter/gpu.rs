//! Running many filters at once on a GPU: launch k does step k of them all.
//!
//! Jobs are sorted from the most steps to the fewest. Those that still have a step then always
//! come first, so each keeps the same workgroups in every launch, and one table serves them all.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use bytemuck::cast_slice;

use super::step::{FilterJob, FilterStep, Op, Params};
use super::{MAX_PLANE_BYTES, Program, TEXEL_BYTES};
use crate::device::gpu::{BoundKernel, Gpu, Image, Kernel, MAX_GROUPS, Memory, Recorder, Resource};
use crate::{Error, Result};

/// A thread has four texels, over which it spreads the cost of finding its job.
const GROUP_TEXELS: u64 = 4 * 256;
const SUM_BYTES: u64 = 16;
/// Jobs share a batch while its planes and its sums each fit in this. More would be no faster.
const BATCH_BYTES: u64 = 256 << 20;
/// Kernels cannot bind less than one of the largest record.
const MIN_BYTES: u64 = 256;

/// The kernels' names for the working memory. The host fills the first three.
const ARRAYS: [&str; 5] = ["jobs", "steps", "tables", "planes", "sums"];

/// In the order in which they run, each with the operations that need it.
const KERNELS: [(&str, RangeInclusive<Op>); 3] = [
    ("raster/filter/sum", Op::WideBox..=Op::WideBox),
    ("raster/filter/apply", Op::Load..=Op::Greatest),
    ("raster/filter/gather", Op::Extend..=Op::Lighting),
];

pub struct Job<'a> {
    pub program: &'a Program,
    /// Its top left in the source.
    pub origin: [u32; 2],
    /// Where its result goes: two words a texel, in tightly packed rows.
    pub first_word: u32,
}

/// Runs filters, and keeps its memory and its bound kernels for the next ones.
#[derive(Default)]
pub struct Filters {
    batch: Batch,
    /// One for each of [`ARRAYS`].
    arrays: [Option<Memory>; 5],
    bound: Option<Bound>,
}

struct Bound {
    source: Image,
    texels: Memory,
    /// One for each of [`KERNELS`], bound when it is first needed.
    kernels: [Option<BoundKernel>; 3],
}

impl Filters {
    /// Records the work that filters each job's part of `source`, four floats a pixel, into
    /// `texels`. It flushes the recorder only once that holds hundreds of commands.
    pub fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        jobs: &[Job<'_>],
        source: &Image,
        texels: &Memory,
    ) -> Result<()> {
        self.bound.take_if(|bound| bound.source != *source || bound.texels != *texels);
        let mut jobs: Vec<_> = jobs.iter().filter(|job| job.program.texels() > 0).collect();
        jobs.sort_by_key(|job| Reverse(job.program.steps.len()));
        let room = recorder.gpu().limits().binding_bytes.min(BATCH_BYTES);
        let mut rest = &jobs[..];
        while !rest.is_empty() {
            self.batch.clear();
            let taken = rest.iter().take_while(|job| self.batch.try_add(job, room)).count();
            self.upload(recorder)?;
            self.launch(recorder, &rest[..taken], source, texels)?;
            rest = &rest[taken..];
        }
        Ok(())
    }

    /// The device memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.arrays.iter().flatten().map(|memory| memory.bytes).sum()
    }

    /// Makes room for the batch, and uploads its records.
    fn upload(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        let Batch { jobs, steps, tables, texels, sums, .. } = &self.batch;
        let records: [&[u8]; 3] = [cast_slice(jobs), cast_slice(steps), cast_slice(tables)];
        let work = [texels * TEXEL_BYTES, sums * SUM_BYTES];
        let sizes = records.iter().map(|bytes| bytes.len() as u64).chain(work);
        for ((array, name), bytes) in self.arrays.iter_mut().zip(ARRAYS).zip(sizes) {
            if array.as_ref().is_none_or(|memory| memory.bytes < bytes) {
                (self.bound, *array) = (None, None);
                *array = Some(allocate(recorder.gpu(), name, bytes)?);
            }
        }
        let mut filled = self.arrays.iter().flatten().zip(records);
        filled.try_for_each(|(memory, bytes)| recorder.upload(memory, bytes))
    }

    fn launch(
        &mut self,
        recorder: &mut Recorder<'_>,
        mut jobs: &[&Job<'_>],
        source: &Image,
        texels: &Memory,
    ) -> Result<()> {
        let gpu = recorder.gpu();
        let bind = |path| {
            let arrays = ARRAYS.into_iter().zip(self.arrays.iter().flatten().map(Memory::whole));
            let given = [("source", Resource::Image(source)), ("texels", texels.whole())];
            gpu.bind(&Kernel::new(path), &arrays.chain(given).collect::<Vec<_>>())
        };
        let Bound { kernels, .. } = self.bound.get_or_insert_with(|| Bound {
            source: source.clone(),
            texels: texels.clone(),
            kernels: Default::default(),
        });

        for index in 0..jobs[0].program.steps.len() {
            jobs = &jobs[..jobs.partition_point(|job| job.program.steps.len() > index)];
            let last = &self.batch.jobs[jobs.len() - 1];
            let params = Params { step_index: index as u32, jobs: jobs.len() as u32 };
            for ((path, ops), kernel) in KERNELS.into_iter().zip(&mut *kernels) {
                if jobs.iter().any(|job| ops.contains(&job.program.steps[index].op)) {
                    let kernel = match kernel {
                        Some(kernel) => kernel,
                        none => none.insert(bind(path)?),
                    };
                    recorder.launch(kernel, &params, last.first_group + last.groups);
                }
            }
            recorder.flush_if_long()?;
        }
        Ok(())
    }
}

/// A quarter to spare lets a view or a scene change a little without another allocation.
fn allocate(gpu: &Gpu, buffer: &'static str, requested: u64) -> Result<Memory> {
    let limit = gpu.limits().binding_bytes.min(MAX_PLANE_BYTES) / MIN_BYTES * MIN_BYTES;
    if requested > limit {
        return Err(Error::FrameTooComplex { buffer, requested, limit });
    }
    let bytes = (requested + requested / 4).max(1).next_multiple_of(MIN_BYTES);
    gpu.allocate_uninit(buffer, bytes.min(limit))
}

/// Jobs that run in the same launches, and how much they take of everything.
#[derive(Default)]
struct Batch {
    jobs: Vec<FilterJob>,
    steps: Vec<FilterStep>,
    tables: Vec<f32>,
    texels: u64,
    sums: u64,
    groups: u32,
}

impl Batch {
    fn clear(&mut self) {
        self.jobs.clear();
        self.steps.clear();
        self.tables.clear();
        (self.texels, self.sums, self.groups) = (0, 0, 0);
    }

    /// Adds the job if it is the first, or if no array then passes `room` bytes.
    fn try_add(&mut self, &Job { program, origin, first_word }: &Job<'_>, room: u64) -> bool {
        let groups = program.texels().div_ceil(GROUP_TEXELS).min(MAX_GROUPS.into()) as u32;
        let texels = self.texels + program.texels() * u64::from(program.planes);
        let sums = self.sums + if program.has_wide_boxes() { program.texels() } else { 0 };
        let steps = size_of_val(&self.steps[..]) + size_of_val(&program.steps[..]);
        let tables = size_of_val(&self.tables[..]) + size_of_val(&program.tables[..]);
        let largest = (texels * TEXEL_BYTES).max(sums * SUM_BYTES).max(steps.max(tables) as u64);
        if !self.jobs.is_empty() && (largest > room || self.groups + groups > MAX_GROUPS) {
            return false;
        }
        self.jobs.push(FilterJob {
            size: program.size,
            origin,
            first_group: self.groups,
            groups,
            first_step: self.steps.len() as u32,
            first_table: self.tables.len() as u32,
            first_texel: self.texels as u32,
            first_sum: self.sums as u32,
            first_word,
            padding: 0,
        });
        self.steps.extend_from_slice(&program.steps);
        self.tables.extend_from_slice(&program.tables);
        (self.texels, self.sums, self.groups) = (texels, sums, self.groups + groups);
        true
    }
}
