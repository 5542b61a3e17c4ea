//! Running a filter on the GPU.

use super::step::op;
use super::{Program, TEXEL_BYTES};
use crate::Result;
use crate::device::gpu::{Gpu, Image, Kernel, MAX_GROUPS, Memory, Resource};
use crate::raster::gpu::Pool;

const THREADS: u64 = 256;
const SUM_BYTES: u64 = 16;
/// Well within the launches that one batch may have.
const STEPS_PER_BATCH: usize = 256;

/// Filters `source`, and writes the result's texels to `to` at `to_offset`.
pub fn run(
    gpu: &Gpu,
    pool: &mut Pool,
    program: &Program,
    source: &Image,
    to: &Memory,
    to_offset: u64,
) -> Result<()> {
    let plane_bytes = program.texels() * TEXEL_BYTES;
    let has_boxes = program.steps.iter().any(|step| step.op == op::BOX);
    pool.reserve(gpu, "planes", plane_bytes * u64::from(program.planes), 0)?;
    pool.reserve(gpu, "sums", if has_boxes { program.texels() * SUM_BYTES } else { 0 }, 0)?;
    pool.upload(gpu, "tables", &program.tables)?;

    let resources: Vec<_> = pool.resources().chain([("source", Resource::Image(source))]).collect();
    let apply = gpu.bind(&Kernel::new("raster/filter/apply"), &resources)?;
    let sum =
        has_boxes.then(|| gpu.bind(&Kernel::new("raster/filter/sum"), &resources)).transpose()?;
    let groups = program.texels().div_ceil(THREADS).min(MAX_GROUPS.into()) as u32;
    let mut recorder = gpu.record();
    for part in program.steps.chunks(STEPS_PER_BATCH) {
        for step in part {
            if let Some(sum) = sum.as_ref().filter(|_| step.op == op::BOX) {
                recorder.launch(sum, step, program.size[1 - step.mode as usize]);
            }
            recorder.launch(&apply, step, groups);
        }
        recorder.flush()?;
    }
    let (from, from_offset) = (pool.get("planes"), plane_bytes * u64::from(program.result()));
    recorder.copy(from.slice(from_offset..from_offset + plane_bytes), to.slice(to_offset..));
    recorder.flush()
}
