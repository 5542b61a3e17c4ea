//! The wgpu back end.

mod adapter;
pub(super) mod bindings;
mod context;
#[cfg(any(feature = "cuda", feature = "opencl"))]
#[cfg_attr(not(target_os = "linux"), path = "no_export.rs")]
mod export;
mod fence;
mod image;
mod memory;
mod pipeline;
mod present;
mod probe;
mod serial;
pub(super) mod source;
mod submit;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use self::context::Context;
use self::pipeline::Pipeline;
use self::probe::ProbeResults;
use self::serial::Serial;
use self::source::Dialect;
use super::gpu::hal::{Batch, Direction, Fence, Hal, Handle, HostMemory};
use super::gpu::{Image, Kernel, Limits, Memory, Resource};
use crate::{Backend, Error, Result, TargetFormat};

#[cfg(feature = "window")]
pub use adapter::instance;
pub use adapter::{Origin, Tier, adapter, describe, list_adapters, native_descriptor};
pub use image::check_sampled as check_sampled_texture;
pub use memory::adopt as adopt_buffer;
pub use probe::finish_opening;

/// Writes of up to this size go in wgpu's own queue of writes, which is quicker than a submission.
const SMALL_WRITE_BYTES: usize = 16 << 10;
/// wgpu allocates for each of them, and frees nothing before the next submission.
const MAX_QUEUED_WRITE_BYTES: usize = 512 << 10;

pub struct Wgpu {
    context: Arc<Context>,
    tier: Tier,
    /// `None` for a caller's own device.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub origin: Option<Origin>,
    /// Holds the parameters of a batch's launches where the device has no immediates.
    uniforms: Option<wgpu::Buffer>,
    serial: Serial,
    /// Whether wgpu takes work that the driver killed for finished.
    hides_lost_work: bool,
    queued_write_bytes: AtomicUsize,
    /// It is set by the time that the device is open.
    probe_results: OnceLock<ProbeResults>,
    /// Each has a lock of its own, so that different kernels compile side by side.
    pipelines: Mutex<HashMap<Kernel, Arc<Mutex<Option<Pipeline>>>>>,
}

impl Wgpu {
    pub async fn open(origin: Origin, tier: Tier) -> Result<Self> {
        let (device, queue) = adapter::request_device(&origin.adapter, tier).await?;
        let context = Context::new(device, queue);
        context.watch_for_loss();
        Ok(Self { origin: Some(origin), ..Self::new(context, tier)? })
    }

    pub fn adopt(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self> {
        adapter::check_limits(&device.limits())?;
        Self::new(Context::new(device, queue), Tier::Native)
    }

    fn new(context: Context, tier: Tier) -> Result<Self> {
        let context = Arc::new(context);
        let uniforms = if adapter::has_immediates(context.device.features(), &context.limits) {
            None
        } else {
            Some(submit::create_uniforms(&context)?)
        };
        Ok(Self {
            serial: Serial::new(&context, tier)?,
            hides_lost_work: context.device.adapter_info().backend == wgpu::Backend::Metal,
            context,
            tier,
            origin: None,
            uniforms,
            queued_write_bytes: AtomicUsize::new(0),
            probe_results: OnceLock::new(),
            pipelines: Mutex::default(),
        })
    }

    pub fn handles(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.context.device, &self.context.queue)
    }

    pub fn adopt_texture(&self, texture: &wgpu::Texture) -> Result<Image> {
        image::adopt(&self.context, texture)
    }

    pub fn adopt_sampled_texture(&self, texture: &wgpu::Texture) -> Result<(Image, Option<Image>)> {
        image::adopt_sampled(&self.context, texture)
    }

    fn compile(&self, kernel: &Kernel) -> Result<Pipeline> {
        let subgroups = self.has_subgroups() || kernel.path.ends_with(".subgroup");
        let dialect = Dialect { subgroups, immediates: self.uniforms.is_none() };
        Pipeline::compile(&self.context, kernel, dialect, self.tier)
    }
}

fn cannot_block() -> Error {
    let feature = "blocking calls in a browser; use the awaited ones";
    Error::Unsupported { feature, backend: Backend::Wgpu }
}

impl Hal for Wgpu {
    fn limits(&self) -> Limits {
        let limits = &self.context.limits;
        Limits {
            binding_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            image_side: limits.max_texture_dimension_2d,
            row_alignment: image::ROW_ALIGNMENT,
        }
    }

    fn has_subgroups(&self) -> bool {
        self.probe_results.get().is_some_and(|probe_results| probe_results.subgroups)
    }

    fn has_exact_halves(&self) -> bool {
        self.probe_results.get().is_some_and(|probe_results| probe_results.exact_halves)
    }

    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Handle> {
        memory::allocate(&self.context, what, bytes)
    }

    fn allocate_staging(&self, bytes: usize, direction: Direction) -> Result<Box<dyn HostMemory>> {
        Ok(Box::new(memory::Mapped::new(&self.context, bytes, direction)?))
    }

    fn create_image(&self, size: [u32; 2], format: TargetFormat) -> Result<Image> {
        image::create(&self.context, size, format)
    }

    fn bind(&self, kernel: &Kernel, resources: &[(&str, Resource<'_>)]) -> Result<Handle> {
        let slot = Arc::clone(self.pipelines.lock().entry(kernel.clone()).or_default());
        let mut slot = slot.lock();
        let pipeline = match &mut *slot {
            Some(pipeline) => pipeline,
            empty => empty.insert(self.compile(kernel)?),
        };
        pipeline.bind(&self.context, self.uniforms.as_ref(), resources).map(Handle::new)
    }

    fn try_write(&self, to: &Memory, offset: u64, bytes: &[u8]) -> Result<bool> {
        let page_bytes = bytes.len().next_multiple_of(4096);
        let is_taken = bytes.len() <= SMALL_WRITE_BYTES
            && bytes.len().is_multiple_of(4)
            && self.queued_write_bytes.fetch_add(page_bytes, Ordering::Relaxed)
                < MAX_QUEUED_WRITE_BYTES;
        if is_taken {
            let write = || self.context.queue.write_buffer(to.handle().own(), offset, bytes);
            self.context.checked("an upload", bytes.len() as u64, write)?;
        }
        Ok(is_taken)
    }

    fn trailer_bytes(&self, timed_launches: usize) -> usize {
        fence::SERIAL_BYTES + timed_launches * size_of::<[u64; 2]>()
    }

    fn submit(&self, batch: Batch<'_>) -> Result<Arc<dyn Fence>> {
        Ok(Arc::new(submit::submit(self, batch)?))
    }
}
