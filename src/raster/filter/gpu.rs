//! Running a filter on the GPU.

use super::step::op;
use super::{Program, TEXEL_BYTES};
use crate::Result;
use crate::device::seam::{Batch, Gpu, Image, Kernel, MAX_GROUPS, Memory, Resource, Step};
use crate::raster::gpu::Pool;

const THREADS: u64 = 256;
const SUM_BYTES: u64 = 16;
/// Well within the launches that one batch may have.
const STEPS_PER_BATCH: usize = 256;

/// Filters `source`, and writes the result's texels to `to` at `to_offset`.
pub fn run(
    gpu: &dyn Gpu,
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
    for part in program.steps.chunks(STEPS_PER_BATCH) {
        let mut steps = Vec::new();
        for step in part {
            if let Some(sum) = sum.as_ref().filter(|_| step.op == op::BOX) {
                steps.push(Step::launch(sum, step, program.size[1 - step.mode as usize]));
            }
            steps.push(Step::launch(&apply, step, groups));
        }
        gpu.submit(&Batch { steps, ..Batch::default() })?;
    }
    let (from, from_offset) = (pool.get("planes"), plane_bytes * u64::from(program.result()));
    let steps = vec![Step::Copy { from, from_offset, to, to_offset, bytes: plane_bytes }];
    gpu.submit(&Batch { steps, ..Batch::default() }).map(drop)
}
