//! Buffers that your own CUDA or OpenCL kernels write and windrule reads.
//!
//! A [`Producer`] is your side of the exchange, on the same GPU as a [`Device`] where there is one.
//! Each of its [`SharedBuffer`]s is an ordinary [`Buffer`] too.
//!
//! ```
//! use windrule::interop::{Producer, Route};
//! use windrule::{Backend, Device, scan};
//! # fn launch_my_kernel(_: *mut std::ffi::c_void) {}
//!
//! let device = Device::auto()?;
//! let either = Producer::open(&device, Backend::Cuda)
//!     .or_else(|_| Producer::open(&device, Backend::OpenCl));
//! let Ok(producer) = either else { return Ok(eprintln!("neither driver is installed")) };
//! if let Route::ThroughHost(reason) = producer.route() {
//!     eprintln!("copying through the host: {reason}");
//! }
//! let mut counts = producer.share::<u32>(1000)?;
//! counts.lend(|pointer| launch_my_kernel(pointer))?;
//! let total = scan::reduce(counts.buffer())?;
//! # Ok::<(), windrule::Error>(())
//! ```

pub(super) mod external;
mod shared;

use std::ffi::c_void;
use std::fmt;

use bytemuck::Pod;

use self::external::ExternalApi;
use super::native;
#[cfg(doc)]
use crate::Buffer;
use crate::{AdapterInfo, Backend, Device, Error, Result};

#[cfg(feature = "cuda")]
pub use native::cuda::{CudaContextGuard, nvrtc::add_nvrtc_folder};
pub use shared::SharedBuffer;

/// How a [`Producer`]'s data reaches its device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// Both use the same memory, and nothing is copied.
    Direct,
    /// Each hand-over copies the whole buffer through the host, for this reason.
    ThroughHost(String),
}

/// A CUDA or OpenCL device on which your kernels write data for a [`Device`]. Clones share it.
#[derive(Clone)]
pub struct Producer {
    consumer: Device,
    /// It is the consumer itself if that is of the producer's back end.
    native: Device,
    route: Route,
}

impl Producer {
    /// Opens the CUDA or OpenCL device that has the UUID of `device`, or else the best one.
    pub fn open(device: &Device, backend: Backend) -> Result<Self> {
        let native = match backend {
            Backend::Wgpu | Backend::Cpu => {
                return Err(Error::Unsupported { feature: "producing shared buffers", backend });
            }
            _ if backend == device.info().backend => device.clone(),
            _ => native::open(backend, native::Choice::Preferring(device.uuid()))?,
        };
        Ok(Self::connect(device, native))
    }

    /// Produces in the context and on the device of your own `cl_command_queue`, which it retains.
    ///
    /// # Safety
    /// `queue` must be a valid `cl_command_queue`.
    #[cfg(feature = "opencl")]
    pub unsafe fn from_opencl_queue(device: &Device, queue: *mut c_void) -> Result<Self> {
        // SAFETY: The caller answers for the queue.
        let beside = unsafe { native::opencl::open_beside(queue) }?;
        Ok(Self::connect(device, native::device_of(beside)))
    }

    pub(crate) fn connect(consumer: &Device, native: Device) -> Self {
        let mut producer = Self { consumer: consumer.clone(), native, route: Route::Direct };
        if let Err(reason) = producer.try_sharing() {
            producer.route = Route::ThroughHost(reason);
        }
        producer
    }

    /// Passes if memory can be shared, which only a trial shows for sure.
    fn try_sharing(&self) -> Result<(), String> {
        if self.is_the_consumer() {
            return Ok(());
        }
        let (theirs, ours) = (self.consumer.info(), self.info());
        let Some(uuid) = self.consumer.uuid() else {
            return Err("only a wgpu device on Linux's Vulkan can export its memory".into());
        };
        if self.external().uuid() != Some(uuid) {
            return Err(format!("{} does not have the UUID of {}", ours.name, theirs.name));
        }
        let trial = self.share::<u32>(1).and_then(|mut buffer| buffer.lend(drop));
        trial.map_err(|error| error.to_string())
    }

    /// A buffer of `len` elements whose bytes are all zero.
    pub fn share<T: Pod>(&self, len: usize) -> Result<SharedBuffer<T>> {
        SharedBuffer::new(self, len)
    }

    /// Whether data is shared or copied.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// What your kernels run on.
    pub fn info(&self) -> &AdapterInfo {
        self.native.info()
    }

    /// The CUDA device, as `cudaSetDevice` numbers it. Pointers belong to its primary context,
    /// which is the one that CUDA's runtime uses. `None` for OpenCL.
    pub fn cuda_ordinal(&self) -> Option<usize> {
        self.external().cuda_ordinal()
    }

    /// The `cl_command_queue` to run your kernels on. It lives as long as the producer or any of
    /// its buffers, and `clGetCommandQueueInfo` gives its context and device. `None` for CUDA.
    pub fn opencl_queue(&self) -> Option<*mut c_void> {
        self.external().opencl_queue()
    }

    fn is_the_consumer(&self) -> bool {
        self.consumer.check_owns("producer", &self.native).is_ok()
    }

    fn external(&self) -> &dyn ExternalApi {
        self.native
            .gpu()
            .and_then(|gpu| gpu.hal().external())
            .expect("the back end is a native one")
    }
}

impl fmt::Debug for Producer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Producer").field(self.info()).field(&self.route).finish()
    }
}

impl Device {
    /// The identity of a wgpu device that may be able to export memory.
    fn uuid(&self) -> Option<external::Uuid> {
        self.wgpu()?.uuid()
    }
}
