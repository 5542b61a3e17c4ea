//! Devices, and the memory on them.
//!
//! ```
//! use windrule::{Buffer, Device};
//!
//! let device = Device::auto()?;
//! let buffer = Buffer::from_slice(&device, &[1_u32, 2, 3])?;
//! buffer.write(1, &[20])?;
//! assert_eq!(buffer.read()?, [1, 20, 3]);
//! # Ok::<(), windrule::Error>(())
//! ```

mod buffer;
pub(crate) mod gpu;
#[cfg(any(feature = "cuda", feature = "opencl"))]
pub mod interop;
#[cfg(any(feature = "cuda", feature = "opencl"))]
mod native;
#[cfg(test)]
#[path = "../../tests/suite/support/required.rs"]
pub(crate) mod required;
#[cfg(test)]
pub(crate) mod shader_checks;
mod staging;
mod stopwatch;
mod traffic;
mod wgpu;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use self::gpu::{Gpu, block_on};
use self::wgpu::Wgpu;
use crate::{Error, Result};

#[cfg(feature = "window")]
pub(crate) use self::wgpu::instance as wgpu_instance;
pub use buffer::Buffer;
pub(crate) use buffer::{check_range, host_zeros};
pub use gpu::MemoryUse;
pub use staging::Staging;
pub(crate) use stopwatch::Stopwatch;
pub use traffic::Traffic;

/// A way of running the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// WGSL on Vulkan, Metal or DX12, or in a browser on WebGPU.
    Wgpu,
    /// Native CUDA kernels.
    Cuda,
    /// Native OpenCL kernels.
    OpenCl,
    /// Threaded Rust. It is always available.
    Cpu,
}

impl Backend {
    /// Every back end, whether or not it is available.
    pub const ALL: &[Self] = &[Self::Wgpu, Self::Cuda, Self::OpenCl, Self::Cpu];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgpu => "wgpu",
            Self::Cuda => "cuda",
            Self::OpenCl => "opencl",
            Self::Cpu => "cpu",
        }
    }

    /// The adapters of this back end, best first, or why it has none.
    pub fn adapters(self) -> Result<Vec<AdapterInfo>> {
        match self {
            Self::Wgpu => wgpu::list_adapters(),
            #[cfg(feature = "cuda")]
            Self::Cuda => native::cuda::list_adapters(),
            #[cfg(feature = "opencl")]
            Self::OpenCl => native::opencl::list_adapters(),
            Self::Cpu => Ok(vec![AdapterInfo::cpu()]),
            #[cfg(not(all(feature = "cuda", feature = "opencl")))]
            _ => Err(self.not_built()),
        }
    }

    fn adapter_at<T>(self, adapters: &[T], index: usize) -> Result<&T> {
        adapters.get(index).ok_or_else(|| Error::Unavailable {
            backend: self,
            reason: format!("it has no adapter {index}; its last is {}", adapters.len() - 1),
        })
    }

    pub(crate) fn not_built(self) -> Error {
        let reason = format!("windrule was built without the `{self}` feature");
        Error::Unavailable { backend: self, reason }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a device runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AdapterInfo {
    /// The back end that drives it.
    pub backend: Backend,
    /// Its product name.
    pub name: String,
    /// The interface and driver that reach it.
    pub driver: String,
    /// False for the CPU back end and for software drivers such as lavapipe.
    pub is_hardware_gpu: bool,
}

impl AdapterInfo {
    fn cpu() -> Self {
        Self {
            backend: Backend::Cpu,
            name: "CPU".into(),
            driver: format!("{} threads", rayon::current_num_threads()),
            is_hardware_gpu: false,
        }
    }
}

/// The precision of a [`Target`](crate::Target). Every format holds sRGB-encoded values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetFormat {
    /// A byte for each of red, green, blue and alpha.
    #[default]
    Rgba8,
    /// A half float for each.
    Rgba16Float,
    /// An `f32` for each.
    Rgba32Float,
}

impl TargetFormat {
    /// The size of one pixel.
    pub const fn pixel_bytes(self) -> usize {
        match self {
            Self::Rgba8 => 4,
            Self::Rgba16Float => 8,
            Self::Rgba32Float => 16,
        }
    }
}

/// How long one stage of an operation took on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTime {
    /// The stage's name.
    pub stage: &'static str,
    /// GPU time by timestamp queries, or wall time on the CPU back end.
    pub duration: Duration,
}

/// An open GPU, or the CPU back end. Clones share it, and it may be used from any thread.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    info: AdapterInfo,
    /// `None` for the CPU back end.
    gpu: Option<Gpu>,
}

impl Device {
    /// Opens the best hardware GPU, or the CPU back end if none can be used.
    ///
    /// It never takes a software driver, which is far slower than the CPU back end.
    ///
    /// # Panics
    ///
    /// In a browser, as do the other blocking calls that open wgpu. Use their awaited forms there.
    pub fn auto() -> Result<Self> {
        block_on(Self::auto_async())
    }

    /// The awaited form of [`auto`](Self::auto).
    pub async fn auto_async() -> Result<Self> {
        let is_hardware =
            |best: &wgpu::Origin| wgpu::describe(best.adapter.get_info()).is_hardware_gpu;
        let Some(adapter) = wgpu::adapter(0).await.ok().filter(is_hardware) else {
            return Ok(Self::cpu());
        };
        match Self::on_adapter(adapter, wgpu::Tier::Native).await {
            Err(Error::Unavailable { .. }) => Ok(Self::cpu()),
            opened => opened,
        }
    }

    /// Opens the best adapter of `backend`, or fails. No other back end stands in for it.
    pub fn open(backend: Backend) -> Result<Self> {
        Self::open_adapter(backend, 0)
    }

    /// The awaited form of [`open`](Self::open). CUDA and OpenCL open within the first poll.
    pub async fn open_async(backend: Backend) -> Result<Self> {
        Self::open_adapter_async(backend, 0).await
    }

    /// Opens the adapter that [`Backend::adapters`] lists at `index`, or fails.
    ///
    /// ```
    /// use windrule::{Backend, Device};
    ///
    /// let adapters = Backend::Wgpu.adapters().unwrap_or_default();
    /// if let Some(index) = adapters.iter().position(|adapter| adapter.name.contains("Radeon")) {
    ///     let device = Device::open_adapter(Backend::Wgpu, index)?;
    ///     assert_eq!(device.info(), &adapters[index]);
    /// }
    /// # Ok::<(), windrule::Error>(())
    /// ```
    pub fn open_adapter(backend: Backend, index: usize) -> Result<Self> {
        block_on(Self::open_adapter_async(backend, index))
    }

    /// The awaited form of [`open_adapter`](Self::open_adapter).
    pub async fn open_adapter_async(backend: Backend, index: usize) -> Result<Self> {
        match backend {
            Backend::Wgpu => {
                Self::on_adapter(wgpu::adapter(index).await?, wgpu::Tier::Native).await
            }
            Backend::Cuda | Backend::OpenCl => cfg_select! {
                any(feature = "cuda", feature = "opencl") => {
                    native::open(backend, native::Choice::Index(index))
                }
                _ => Err(backend.not_built()),
            },
            Backend::Cpu => backend.adapter_at(&[Self::cpu()], index).cloned(),
        }
    }

    /// Opens wgpu with WebGPU's default limits, no optional feature and every shader check on.
    ///
    /// This shows how a job fares on the least capable GPU that windrule supports.
    pub fn open_portable() -> Result<Self> {
        block_on(Self::open_portable_async())
    }

    /// The awaited form of [`open_portable`](Self::open_portable).
    pub async fn open_portable_async() -> Result<Self> {
        Self::on_adapter(wgpu::adapter(0).await?, wgpu::Tier::Portable).await
    }

    /// The CPU back end. It works on rayon's current thread pool.
    pub fn cpu() -> Self {
        Self(Arc::new(Shared { info: AdapterInfo::cpu(), gpu: None }))
    }

    /// Works on your own wgpu device, so that windrule can use your buffers and textures.
    ///
    /// WebGPU's default limits are enough, and [`wgpu_descriptor`](Self::wgpu_descriptor) makes it
    /// faster. Your error and device-loss callbacks stay as they are.
    pub fn from_wgpu(device: ::wgpu::Device, queue: ::wgpu::Queue) -> Result<Self> {
        block_on(Self::from_wgpu_async(device, queue))
    }

    /// The awaited form of [`from_wgpu`](Self::from_wgpu).
    pub async fn from_wgpu_async(device: ::wgpu::Device, queue: ::wgpu::Queue) -> Result<Self> {
        Ok(Self::on_wgpu(Wgpu::adopt(device, queue)?).await)
    }

    /// The optional features and the limits of `adapter` that windrule puts to use.
    pub fn wgpu_descriptor(adapter: &::wgpu::Adapter) -> ::wgpu::DeviceDescriptor<'static> {
        wgpu::native_descriptor(adapter)
    }

    async fn on_adapter(adapter: wgpu::Origin, tier: wgpu::Tier) -> Result<Self> {
        Ok(Self::on_wgpu(Wgpu::open(adapter, tier).await?).await)
    }

    async fn on_wgpu(gpu: Wgpu) -> Self {
        let info = wgpu::describe(gpu.handles().0.adapter_info());
        Self(Arc::new(Shared { info, gpu: Some(wgpu::finish_opening(gpu).await) }))
    }

    /// What the device runs on.
    pub fn info(&self) -> &AdapterInfo {
        &self.0.info
    }

    /// Whether scans use subgroup operations here, rather than workgroup memory alone.
    pub fn uses_subgroups(&self) -> bool {
        self.gpu().is_some_and(|gpu| gpu.hal().has_subgroups())
    }

    /// The wgpu device and queue, for running your own shaders on windrule's buffers.
    /// `None` on other back ends.
    pub fn as_wgpu(&self) -> Option<(&::wgpu::Device, &::wgpu::Queue)> {
        self.wgpu().map(Wgpu::handles)
    }

    pub(crate) fn adopt_texture(&self, texture: &::wgpu::Texture) -> Result<gpu::Image> {
        self.wgpu().ok_or(Error::WrongDevice("texture"))?.adopt_texture(texture)
    }

    /// Passes if a caller's texture can be a picture here.
    pub(crate) fn check_sampled_texture(&self, texture: &::wgpu::Texture) -> Result<()> {
        self.wgpu().ok_or(Error::WrongDevice("texture"))?;
        wgpu::check_sampled_texture(texture)
    }

    /// A caller's texture as an image for kernels to read, and what to copy into that first, if
    /// anything.
    pub(crate) fn adopt_sampled_texture(
        &self,
        texture: &::wgpu::Texture,
    ) -> Result<(gpu::Image, Option<gpu::Image>)> {
        self.wgpu().ok_or(Error::WrongDevice("texture"))?.adopt_sampled_texture(texture)
    }

    /// What it was opened from, unless it is a caller's or of another back end.
    #[cfg(feature = "window")]
    pub(crate) fn wgpu_origin(&self) -> Option<(&::wgpu::Instance, &::wgpu::Adapter)> {
        self.wgpu()?.origin.as_ref().map(|origin| (&origin.instance, &origin.adapter))
    }

    fn wgpu(&self) -> Option<&Wgpu> {
        self.gpu()?.hal_as()
    }

    /// The GPU, or `None` on the CPU back end.
    pub(crate) fn gpu(&self) -> Option<&Gpu> {
        self.0.gpu.as_ref()
    }

    /// Whether `other` is a clone of this device. Two that were opened apart share nothing.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Where its `memory` begins, on the CUDA back end.
    pub(crate) fn cuda_address(&self, _memory: &gpu::Memory) -> Option<*mut std::ffi::c_void> {
        cfg_select! {
            feature = "cuda" => Some(interop::external::ExternalApi::argument(self.cuda().ok()?, _memory)),
            _ => None,
        }
    }

    /// Passes if `owner`, the device of the resource called `what`, is this device.
    pub(crate) fn check_owns(&self, what: &'static str, owner: &Self) -> Result<()> {
        if self.is_same(owner) { Ok(()) } else { Err(Error::WrongDevice(what)) }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(self.info()).finish()
    }
}

/// Every GPU device that opens, for the library's own tests.
#[cfg(test)]
pub(crate) fn test_gpus() -> impl Iterator<Item = Device> {
    let named = [Backend::Wgpu, Backend::Cuda, Backend::OpenCl].into_iter();
    let attempts = named.map(|backend| (backend.name(), Device::open(backend)));
    (attempts.chain([("wgpu", Device::open_portable())]))
        .filter_map(|(name, attempt)| required::unless_missing(name, "a unit test", attempt))
        .map(required::never_closed)
}
