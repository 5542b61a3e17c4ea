//! The CUDA and OpenCL back ends. They run the same C kernels, and differ only in their [`Driver`].

#[cfg(test)]
mod checks;
#[cfg(feature = "cuda")]
pub mod cuda;
mod driver;
#[cfg(feature = "opencl")]
pub mod opencl;
mod pinned;
mod source;
mod submit;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use self::driver::{Argument, Driver};
use self::pinned::Pinned;
use self::source::{Slot, Source};
use super::gpu::hal::{Batch, Direction, Fence, Hal, Handle, HostMemory};
use super::gpu::{Gpu, Image, Kernel, Limits, Resource};
use super::interop::external::{ExternalApi, Uuid};
use crate::{AdapterInfo, Backend, Device, Error, MAX_FRAME_SIDE, Result, TargetFormat};

/// Kernels count the bytes of a resource in 32 bits, with room for a sign.
const MAX_BINDING_BYTES: u64 = (1 << 31) - 256;

/// Which of a back end's adapters to open.
#[derive(Clone, Copy)]
pub enum Choice {
    /// The one at this place in the list.
    Index(usize),
    /// The one with this UUID, or else the best.
    Preferring(Option<Uuid>),
}

impl Choice {
    fn among<T>(
        self,
        backend: Backend,
        adapters: &[T],
        uuid_of: impl Fn(&T) -> Option<Uuid>,
    ) -> Result<&T> {
        let index = match self {
            Self::Index(index) => index,
            Self::Preferring(uuid) => {
                uuid.and_then(|_| adapters.iter().position(|it| uuid_of(it) == uuid)).unwrap_or(0)
            }
        };
        backend.adapter_at(adapters, index)
    }
}

pub fn open(backend: Backend, choice: Choice) -> Result<Device> {
    match backend {
        #[cfg(feature = "cuda")]
        Backend::Cuda => cuda::open(choice).map(device_of),
        #[cfg(feature = "opencl")]
        Backend::OpenCl => opencl::open(choice).map(device_of),
        _ => Err(backend.not_built()),
    }
}

pub fn device_of((info, driver): (AdapterInfo, impl Driver)) -> Device {
    super::Device(Arc::new(super::Shared { info, gpu: Some(Gpu::new(Native::new(driver))) }))
}

struct Native<D: Driver> {
    driver: Arc<D>,
    /// Each has a lock of its own, so that different kernels compile side by side.
    compiled: Mutex<HashMap<Kernel, Arc<Lazy<D>>>>,
    /// Keeps the commands of one batch together.
    submitting: Mutex<()>,
}

type Lazy<D> = Mutex<Option<Arc<Compiled<D>>>>;

struct Compiled<D: Driver> {
    stage: &'static str,
    program: D::Program,
    slots: Vec<Slot>,
}

/// What a bound kernel holds on these back ends.
struct Bound<D: Driver> {
    compiled: Arc<Compiled<D>>,
    arguments: Vec<Argument>,
}

impl<D: Driver> Native<D> {
    fn new(driver: D) -> Self {
        let driver = Arc::new(driver);
        Self { driver, compiled: Mutex::default(), submitting: Mutex::default() }
    }

    fn compile(&self, kernel: &Kernel) -> Result<Arc<Compiled<D>>> {
        let entry = Arc::clone(self.compiled.lock().entry(kernel.clone()).or_default());
        let mut entry = entry.lock();
        if let Some(known) = &*entry {
            return Ok(Arc::clone(known));
        }
        if !source::exists(kernel.path) {
            return Err(Error::Unsupported { feature: kernel.path, backend: D::BACKEND });
        }
        let source = Source::assemble(kernel, D::BACKEND);
        let program = self.driver.compile(&source)?;
        let compiled = Compiled { stage: kernel.stage(), program, slots: source.slots };
        Ok(Arc::clone(entry.insert(Arc::new(compiled))))
    }
}

impl<D: Driver> Hal for Native<D> {
    fn limits(&self) -> Limits {
        let binding_bytes = MAX_BINDING_BYTES.min(self.driver.largest_allocation() / 256 * 256);
        Limits { binding_bytes, image_side: MAX_FRAME_SIDE, row_alignment: 4 }
    }

    fn has_subgroups(&self) -> bool {
        D::BACKEND == Backend::Cuda
    }

    fn has_exact_halves(&self) -> bool {
        true
    }

    fn external(&self) -> Option<&dyn ExternalApi> {
        Some(&*self.driver)
    }

    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Handle> {
        Error::check_limit("bytes in one allocation", bytes, self.driver.largest_allocation())?;
        self.driver.allocate(what, bytes).map(Handle::new)
    }

    fn allocate_staging(&self, bytes: usize, _: Direction) -> Result<Box<dyn HostMemory>> {
        let limit = self.driver.largest_allocation().min(isize::MAX as u64);
        Error::check_limit("bytes in one allocation", bytes as u64, limit)?;
        Ok(Box::new(Pinned::new(&*self.driver, bytes)?))
    }

    fn create_image(&self, size: [u32; 2], format: TargetFormat) -> Result<Image> {
        let bytes = format.pixel_bytes() as u64 * u64::from(size[0]) * u64::from(size[1]);
        let handle = self.allocate("a target", bytes)?;
        Ok(Image { handle, size, format, is_direct: true, is_readable: true })
    }

    fn bind(&self, kernel: &Kernel, resources: &[(&str, Resource<'_>)]) -> Result<Handle> {
        let compiled = self.compile(kernel)?;
        let named = |name: &str| match resources.iter().find(|(offered, _)| *offered == name) {
            Some((_, resource)) => resource,
            None => panic!("the {} kernel was not given `{name}`", kernel.path),
        };
        let arguments = compiled.slots.iter().map(|slot| match slot {
            Slot::Params => Argument::Params,
            Slot::Pointer(name) => match named(name) {
                Resource::Memory(memory, bytes) => {
                    assert!(bytes.end <= memory.bytes, "`{name}` is bound past its end");
                    Argument::Pointer(memory.handle().clone(), bytes.start)
                }
                Resource::Image(image) => Argument::Pointer(image.handle.clone(), 0),
            },
            Slot::Extent(name) => match named(name) {
                Resource::Memory(_, bytes) => Argument::Bytes((bytes.end - bytes.start) as u32),
                Resource::Image(image) => Argument::Size(image.size),
            },
        });
        let arguments = arguments.collect();
        Ok(Handle::new(Bound { compiled, arguments }))
    }

    fn submit(&self, batch: Batch<'_>) -> Result<Arc<dyn Fence>> {
        let _together = self.submitting.lock();
        Ok(Arc::new(submit::submit(&self.driver, batch)?))
    }
}
