//! Encoding a batch.

use std::sync::atomic::Ordering;

use wgpu::{BufferUsages, MapMode};

use super::context::Context;
use super::fence::{self, SERIAL_BYTES, WgpuFence};
use super::memory::Mapped;
use super::pipeline::{Bound, ParamsSlot};
use super::{Wgpu, image, present};
use crate::device::gpu::hal::{Batch, Command, Hal, Place};
use crate::{Error, Result};

/// The distance between two launches' parameters: the widest alignment that WebGPU allows.
const UNIFORM_STRIDE: usize = 256;
/// Each timed launch takes two queries of one set.
const MAX_LAUNCHES: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

pub fn create_uniforms(context: &Context) -> Result<wgpu::Buffer> {
    let bytes = (MAX_LAUNCHES * UNIFORM_STRIDE) as u64;
    context.create_buffer("parameters", bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)
}

pub fn submit(gpu: &Wgpu, batch: Batch<'_>) -> Result<WgpuFence> {
    let Batch { commands, params, uploads, download, trailer_start, timed } = batch;
    let (context, is_awaited) = (&gpu.context, download.is_some());
    let launches = || commands.iter().filter_map(|command| as_launch(command, params));
    Error::check_limit("launches in one batch", launches().count() as u64, MAX_LAUNCHES as u64)?;
    let timed = timed && context.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    let timed_stages: Vec<_> =
        launches().filter(|_| timed).map(|(bound, ..)| bound.stage).collect();
    let clock =
        (!timed_stages.is_empty()).then(|| Clock::new(context, timed_stages.len())).transpose()?;

    let fence = context.checked("a submission", 0, || {
        let staging = uploads.into_iter().chain(download);
        let staging: Vec<_> = staging.map(|memory| memory.own::<Mapped>().unmap()).collect();
        let mut encoder = Encoder {
            gpu,
            raw: context.device.create_command_encoder(&Default::default()),
            staging: &staging,
            clock: clock.as_ref(),
            launches: 0,
            increments: 0,
        };
        encoder.encode(commands, params);
        if is_awaited {
            encoder.encode_trailer(trailer_start as u64);
        }
        let (increments, encoded) = (encoder.increments, encoder.raw.finish());

        // The lock also keeps another thread's parameters from landing before this batch.
        let mut serial = gpu.serial.expected.lock();
        if let Some(uniforms) = &gpu.uniforms {
            let mut table = Vec::new();
            for (_, params, _) in launches() {
                let end = table.len() + UNIFORM_STRIDE;
                table.extend_from_slice(params);
                table.resize(end, 0);
            }
            context.queue.write_buffer(uniforms, 0, &table);
        }
        gpu.queued_write_bytes.store(0, Ordering::Relaxed);
        let mut fence = WgpuFence::submit(context, encoded, &staging)?;
        *serial = serial.wrapping_add(increments);
        (fence.serial, fence.timed_stages) = (*serial, timed_stages);
        Some(fence)
    })?;
    let mut fence = fence.ok_or_else(|| fence::refusal(context))?;
    if is_awaited {
        *fence.scopes.get_mut() = std::mem::take(&mut context.pending_scopes.lock());
    }
    Ok(fence)
}

fn as_launch<'a>(command: &'a Command, all_params: &'a [u8]) -> Option<(&'a Bound, &'a [u8], u32)> {
    let Command::Launch { kernel, params, groups } = command else { return None };
    Some((kernel.handle.own(), &all_params[params.clone()], *groups))
}

struct Encoder<'a> {
    gpu: &'a Wgpu,
    raw: wgpu::CommandEncoder,
    /// The uploads' buffers, then the download's.
    staging: &'a [(wgpu::Buffer, MapMode)],
    clock: Option<&'a Clock>,
    launches: u32,
    /// How often the serial number goes up.
    increments: u32,
}

impl Encoder<'_> {
    fn encode(&mut self, commands: &[Command], params: &[u8]) {
        let is_launch = |command: &Command| matches!(command, Command::Launch { .. });
        // A pass has a fixed cost, so launches share one unless each must be timed.
        let is_timed = self.clock.is_some();
        // An increment would count towards a launch's time, so it is left out where the driver
        // reports lost work by itself.
        let increments = !is_timed || self.gpu.hides_lost_work;
        // The number must go up, or an earlier submission's trailer could pass for this one's.
        if !(increments && commands.iter().any(is_launch)) {
            self.encode_pass(&[], params, true);
        }
        for run in commands.chunk_by(|a, b| !is_timed && is_launch(a) && is_launch(b)) {
            match &run[0] {
                Command::Launch { .. } => self.encode_pass(run, params, increments),
                other => self.encode_transfer(other),
            }
        }
    }

    fn encode_pass(&mut self, launches: &[Command], params: &[u8], increments: bool) {
        let clock = self.clock.filter(|_| !launches.is_empty());
        let timestamp_writes = clock.map(|clock| clock.around(self.launches));
        let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
        let mut pass = self.raw.begin_compute_pass(&descriptor);
        for (bound, params, groups) in launches.iter().filter_map(|it| as_launch(it, params)) {
            let offset = [self.launches * UNIFORM_STRIDE as u32];
            let offsets = if bound.params == ParamsSlot::Uniform { &offset[..] } else { &[] };
            pass.set_pipeline(&bound.pipeline);
            pass.set_bind_group(0, &bound.resources, offsets);
            if bound.params == ParamsSlot::Immediate {
                pass.set_immediates(0, params);
            }
            pass.dispatch_workgroups(groups, 1, 1);
            self.launches += 1;
        }
        if increments {
            self.gpu.serial.increment(&mut pass);
            self.increments += 1;
        }
    }

    fn encode_transfer(&mut self, command: &Command) {
        let (encoder, staging) = (&mut self.raw, self.staging);
        let download = || &staging[staging.len() - 1].0;
        match *command {
            Command::Clear { ref to, bytes } => {
                encoder.clear_buffer(buffer_of(to), to.offset, Some(bytes));
            }
            Command::Copy { ref from, ref to, bytes } => {
                let (source, target) = (buffer_of(from), buffer_of(to));
                encoder.copy_buffer_to_buffer(source, from.offset, target, to.offset, bytes);
            }
            Command::Upload { staging: index, start, ref to, bytes } => {
                let (source, target) = (&staging[index].0, buffer_of(to));
                encoder.copy_buffer_to_buffer(
                    source,
                    start as u64,
                    target,
                    to.offset,
                    bytes as u64,
                );
            }
            Command::Download { ref from, start, bytes } => {
                let (source, start) = (buffer_of(from), start as u64);
                encoder.copy_buffer_to_buffer(source, from.offset, download(), start, bytes as u64);
            }
            Command::DownloadRows { ref from, ref rows, start } => {
                let pitch = from.pitch(self.gpu.limits());
                image::copy_rows(encoder, from, rows.clone(), (download(), start as u64), pitch);
            }
            Command::CopyImageToMemory { ref from, ref to, pitch } => {
                image::copy_rows(encoder, from, 0..from.size[1], (buffer_of(to), to.offset), pitch);
            }
            Command::CopyImage { ref from, ref to } => {
                let (from, to) = (image::texture_of(from), image::texture_of(to));
                encoder.copy_texture_to_texture(
                    from.as_image_copy(),
                    to.as_image_copy(),
                    to.size(),
                );
            }
            Command::Present(ref presentation) => {
                present::record(&self.gpu.context, encoder, presentation);
            }
            Command::Launch { .. } => unreachable!("launches go in passes"),
        }
    }

    fn encode_trailer(&mut self, start: u64) {
        let download = &self.staging[self.staging.len() - 1].0;
        if let Some(Clock { queries, ticks }) = self.clock {
            self.raw.resolve_query_set(queries, 0..2 * self.launches, ticks, 0);
            let start = start + SERIAL_BYTES as u64;
            self.raw.copy_buffer_to_buffer(ticks, 0, download, start, ticks.size());
        }
        self.raw.copy_buffer_to_buffer(
            self.gpu.serial.memory.handle().own(),
            0,
            download,
            start,
            4,
        );
    }
}

fn buffer_of(place: &Place) -> &wgpu::Buffer {
    place.memory.handle().own()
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
