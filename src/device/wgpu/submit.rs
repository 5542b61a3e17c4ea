//! Running a batch, and fetching its status and timestamps.

use std::sync::Arc;
use std::time::Duration;

use wgpu::BufferUsages;

use super::context::{Context, Ticket};
use super::pipeline::{Bound, ParamsSlot};
use super::{image, present};
use crate::device::StageTime;
use crate::device::seam::{Batch, Report, Step, Submission};
use crate::{Error, Result};

/// The distance between two launches' parameters: the widest alignment that WebGPU allows.
const UNIFORM_STRIDE: usize = 256;
/// Each timed launch takes two queries of one set.
const MAX_LAUNCHES: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

pub fn create_uniforms(context: &Context) -> Result<wgpu::Buffer> {
    let bytes = (MAX_LAUNCHES * UNIFORM_STRIDE) as u64;
    context.create_buffer("parameters", bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)
}

pub struct InFlight {
    context: Arc<Context>,
    ticket: Ticket,
    /// Receives the status, then two timestamps for each timed stage.
    readback: Option<wgpu::Buffer>,
    status_bytes: usize,
    timed_stages: Vec<&'static str>,
}

pub fn submit(
    context: &Arc<Context>,
    uniforms: Option<&wgpu::Buffer>,
    batch: &Batch<'_>,
) -> Result<InFlight> {
    let launches = || batch.steps.iter().filter_map(as_launch);
    Error::check_limit("launches in one batch", launches().count() as u64, MAX_LAUNCHES as u64)?;
    if let Some(uniforms) = uniforms {
        let mut table = Vec::new();
        for (_, params, _) in launches() {
            let end = table.len() + UNIFORM_STRIDE;
            table.extend_from_slice(params);
            table.resize(end, 0);
        }
        super::transfer::write(context, uniforms, 0, &table)?;
    }

    let timed = batch.timed && context.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    let timed_stages: Vec<_> =
        launches().filter(|_| timed).map(|(bound, ..)| bound.stage).collect();
    let clock =
        (!timed_stages.is_empty()).then(|| Clock::new(context, timed_stages.len())).transpose()?;
    let status_bytes = batch.status.map_or(0, |status| status.bytes);
    let report_bytes = status_bytes + clock.as_ref().map_or(0, |clock| clock.ticks.size());
    let readback = (report_bytes > 0).then(|| context.borrow_readback(report_bytes)).transpose()?;

    let ticket = context.submit(readback.as_ref(), |encoder| {
        record_steps(context, encoder, &batch.steps, clock.as_ref());
        let Some(readback) = &readback else { return };
        if let Some(status) = batch.status {
            encoder.copy_buffer_to_buffer(status.handle.own(), 0, readback, 0, status_bytes);
        }
        if let Some(Clock { queries, ticks }) = &clock {
            encoder.resolve_query_set(queries, 0..2 * timed_stages.len() as u32, ticks, 0);
            encoder.copy_buffer_to_buffer(ticks, 0, readback, status_bytes, ticks.size());
        }
    })?;
    let (context, status_bytes) = (Arc::clone(context), status_bytes as usize);
    Ok(InFlight { context, ticket, readback, status_bytes, timed_stages })
}

fn as_launch<'a>(step: &Step<'a>) -> Option<(&'a Bound, &'a [u8], u32)> {
    match *step {
        Step::Launch { kernel, params, groups } => Some((kernel.0.own(), params, groups)),
        _ => None,
    }
}

fn record_steps(
    context: &Context,
    encoder: &mut wgpu::CommandEncoder,
    steps: &[Step<'_>],
    clock: Option<&Clock>,
) {
    // A pass has a fixed cost, so launches share one unless each must be timed.
    let share_a_pass =
        |a: &Step<'_>, b: &Step<'_>| clock.is_none() && as_launch(a).and(as_launch(b)).is_some();
    let mut launch_index = 0;
    for run in steps.chunk_by(share_a_pass) {
        match run[0] {
            Step::Clear(memory) => encoder.clear_buffer(memory.handle.own(), 0, None),
            Step::Copy { from, from_offset, to, to_offset, bytes } => {
                encoder.copy_buffer_to_buffer(
                    from.handle.own(),
                    from_offset,
                    to.handle.own(),
                    to_offset,
                    bytes,
                );
            }
            Step::CopyImage { from, to } => {
                let (from, to) = (image::texture_of(from), image::texture_of(to));
                encoder.copy_texture_to_texture(
                    from.as_image_copy(),
                    to.as_image_copy(),
                    to.size(),
                );
            }
            Step::PackImage { from, to } => image::record_packing(encoder, from, to.handle.own()),
            Step::Present(ref presentation) => present::record(context, encoder, presentation),
            Step::Launch { .. } => {
                let timestamp_writes = clock.map(|clock| clock.around(launch_index));
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: None,
                    timestamp_writes,
                });
                for (bound, params, groups) in run.iter().filter_map(as_launch) {
                    let offset = [launch_index * UNIFORM_STRIDE as u32];
                    let offsets =
                        if bound.params == ParamsSlot::Uniform { &offset[..] } else { &[] };
                    pass.set_pipeline(&bound.pipeline);
                    pass.set_bind_group(0, &bound.resources, offsets);
                    if bound.params == ParamsSlot::Immediate {
                        pass.set_immediates(0, params);
                    }
                    pass.dispatch_workgroups(groups, 1, 1);
                    launch_index += 1;
                }
            }
        }
    }
}

/// Timestamp queries, and the buffer that they resolve into.
struct Clock {
    queries: wgpu::QuerySet,
    ticks: wgpu::Buffer,
}

impl Clock {
    fn new(context: &Context, launches: usize) -> Result<Self> {
        let count = 2 * launches as u32;
        let bytes = u64::from(count * wgpu::QUERY_SIZE);
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        Ok(Self {
            queries: context
                .checked("timestamps", bytes, || context.device.create_query_set(&descriptor))?,
            ticks: context.create_buffer(
                "timestamps",
                bytes,
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            )?,
        })
    }

    fn around(&self, launch_index: u32) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(2 * launch_index),
            end_of_pass_write_index: Some(2 * launch_index + 1),
        }
    }
}

impl Submission for InFlight {
    fn is_finished(&self) -> bool {
        self.context.is_finished(&self.ticket)
    }

    fn wait(self: Box<Self>) -> Result<Report> {
        let context = &self.context;
        context.wait(&self.ticket)?;
        let Some(readback) = self.readback else { return Ok(Report::default()) };
        let seconds_per_tick = f64::from(context.queue.get_timestamp_period()) * 1e-9;
        let report = context.read_mapped(&readback, |bytes| {
            let bytes =
                &bytes[..self.status_bytes + self.timed_stages.len() * size_of::<[u64; 2]>()];
            context.meter.count_download(bytes.len());
            let (status, ticks) = bytes.split_at(self.status_bytes);
            let spans =
                ticks.chunks(size_of::<[u64; 2]>()).map(bytemuck::pod_read_unaligned::<[u64; 2]>);
            let ends = spans.clone().next().zip(spans.clone().next_back());
            let span = ends.map(|([begin, _], [_, end])| {
                Duration::from_secs_f64(end.saturating_sub(begin) as f64 * seconds_per_tick)
            });
            let times =
                self.timed_stages.iter().zip(spans).map(|(&stage, [begin, end])| StageTime {
                    stage,
                    duration: Duration::from_secs_f64(
                        end.saturating_sub(begin) as f64 * seconds_per_tick,
                    ),
                });
            Report { status: status.to_vec(), times: times.collect(), span }
        })?;
        context.give_back(readback);
        Ok(report)
    }
}
