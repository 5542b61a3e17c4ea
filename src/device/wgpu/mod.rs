//! The wgpu back end.

mod adapter;
mod context;
#[cfg(any(feature = "cuda", feature = "opencl"))]
#[cfg_attr(not(target_os = "linux"), path = "no_export.rs")]
mod export;
mod image;
mod pipeline;
mod present;
pub(super) mod source;
mod staging;
mod submit;
mod transfer;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use self::context::Context;
use self::pipeline::Pipeline;
use self::source::Dialect;
use super::seam::{
    Batch, BoundKernel, Gpu, Image, Kernel, Limits, Memory, Resource, Step, Submission,
};
use super::traffic::Meter;
use crate::{Result, TargetFormat};

#[cfg(feature = "window")]
pub use adapter::instance;
pub use adapter::{Origin, Tier, best_adapter, describe, list_adapters, native_descriptor};
pub use transfer::adopt as adopt_buffer;

pub struct Wgpu {
    context: Arc<Context>,
    tier: Tier,
    /// `None` for a caller's own device.
    #[cfg_attr(not(all(feature = "chart", feature = "window")), expect(dead_code))]
    pub origin: Option<Origin>,
    /// Holds the parameters of a batch's launches where the device has no immediates.
    uniforms: Option<Mutex<wgpu::Buffer>>,
    subgroups: OnceLock<bool>,
    exact_halves: OnceLock<bool>,
    /// Each has a lock of its own, so that different kernels compile side by side.
    pipelines: Mutex<HashMap<Kernel, Arc<Mutex<Option<Pipeline>>>>>,
}

impl Wgpu {
    pub fn open(origin: Origin, tier: Tier) -> Result<Self> {
        let (device, queue) = adapter::request_device(&origin.adapter, tier)?;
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
            Some(Mutex::new(submit::create_uniforms(&context)?))
        };
        Ok(Self {
            context,
            tier,
            origin: None,
            uniforms,
            subgroups: OnceLock::new(),
            exact_halves: OnceLock::new(),
            pipelines: Mutex::default(),
        })
    }

    pub fn handles(&self) -> (&wgpu::Device, &wgpu::Queue) {
        (&self.context.device, &self.context.queue)
    }

    pub fn adopt_texture(&self, texture: &wgpu::Texture) -> Result<Image> {
        image::adopt(&self.context, texture)
    }

    /// Compiles the forms that suit the device. Nearly all that have subgroups pass the probe, so
    /// compiling does not wait for it.
    fn compile(&self, kernel: &Kernel) -> Result<Pipeline> {
        let is_offered = self.context.device.features().contains(wgpu::Features::SUBGROUP);
        let expected = self.subgroups.get().copied().unwrap_or(is_offered);
        let pipeline = self.compile_as(kernel, expected);
        if self.has_subgroups() == expected { pipeline } else { self.compile_as(kernel, false) }
    }

    fn compile_as(&self, kernel: &Kernel, subgroups: bool) -> Result<Pipeline> {
        let dialect = Dialect { subgroups, immediates: self.uniforms.is_none() };
        Pipeline::compile(&self.context, kernel, dialect, self.tier)
    }

    fn attach(
        &self,
        pipeline: &Pipeline,
        resources: &[(&str, Resource<'_>)],
    ) -> Result<BoundKernel> {
        let uniforms = self.uniforms.as_ref().map(|buffer| buffer.lock().clone());
        pipeline.bind(&self.context, uniforms.as_ref(), resources)
    }

    /// wgpu promises neither full subgroups nor a lane layout, so ask the device.
    fn subgroups_are_regular(&self) -> Result<bool> {
        Ok(self.probe("device/probe.subgroup", "regular_lanes", 1)? == 256)
    }

    /// Runs a kernel whose one resource is the word `count`, and gives that.
    fn probe(&self, path: &'static str, count: &str, groups: u32) -> Result<u32> {
        let verdict = self.allocate("a probe", 4)?;
        let pipeline = self.compile_as(&Kernel::new(path), path.ends_with(".subgroup"))?;
        let probe = self.attach(&pipeline, &[(count, verdict.whole())])?;
        let steps = vec![Step::launch(&probe, &(), groups)];
        let report = self.submit(&Batch { steps, status: Some(&verdict), timed: false })?.wait()?;
        Ok(bytemuck::pod_read_unaligned(&report.status))
    }
}

impl Gpu for Wgpu {
    fn backend(&self) -> crate::Backend {
        crate::Backend::Wgpu
    }

    fn limits(&self) -> Limits {
        let limits = &self.context.limits;
        Limits {
            binding_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size),
            image_side: limits.max_texture_dimension_2d,
        }
    }

    fn meter(&self) -> &Meter {
        &self.context.meter
    }

    fn has_subgroups(&self) -> bool {
        *self.subgroups.get_or_init(|| {
            // A device that fails the probe for another reason fails again on its first job.
            self.context.device.features().contains(wgpu::Features::SUBGROUP)
                && self.subgroups_are_regular().unwrap_or(false)
        })
    }

    fn has_exact_halves(&self) -> bool {
        *self.exact_halves.get_or_init(|| {
            self.tier == Tier::Native && self.probe("bitmap/probe_halves", "faults", 256) == Ok(0)
        })
    }

    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Memory> {
        transfer::allocate(&self.context, what, bytes)
    }

    fn write(&self, memory: &Memory, offset: u64, bytes: &[u8]) -> Result<()> {
        transfer::write(&self.context, memory.handle.own(), offset, bytes)
    }

    fn read(&self, memory: &Memory, offset: u64, bytes: &mut [u8]) -> Result<()> {
        transfer::read(&self.context, memory.handle.own(), offset, bytes)
    }

    fn create_image(&self, size: [u32; 2], format: TargetFormat) -> Result<Image> {
        image::create(&self.context, size, format)
    }

    fn read_image(&self, image: &Image, pixels: &mut [u8]) -> Result<()> {
        image::read(&self.context, image, pixels)
    }

    fn bind(&self, kernel: &Kernel, resources: &[(&str, Resource<'_>)]) -> Result<BoundKernel> {
        let slot = Arc::clone(self.pipelines.lock().entry(kernel.clone()).or_default());
        match &mut *slot.lock() {
            Some(pipeline) => self.attach(pipeline, resources),
            empty => self.attach(empty.insert(self.compile(kernel)?), resources),
        }
    }

    fn submit(&self, batch: &Batch<'_>) -> Result<Box<dyn Submission>> {
        // Holding the lock keeps another thread's parameters from landing before this batch.
        let uniforms = self.uniforms.as_ref().map(Mutex::lock);
        Ok(Box::new(submit::submit(&self.context, uniforms.as_deref(), batch)?))
    }
}
