//! Working beside a caller's CUDA code: on their memory, and in order with their streams.

use std::ffi::c_void;
use std::ops::Range;

use cudarc::driver::sys::{self, CUevent_wait_flags, CUpointer_attribute, CUresult, CUstream};
use cudarc::driver::{DriverError, result};

use super::memory::Allocation;
use super::{Cuda, failure};
use crate::device::gpu::Memory;
use crate::device::gpu::hal::Handle;
use crate::device::native::{self, Native};
use crate::{Device, Error, Result};

/// Makes the CUDA context that is current on this thread now current again when it is dropped.
///
/// A CUDA device's work leaves its own context current, which CUDA's runtime takes for a call of
/// `cudaSetDevice`. The guard does nothing if there is no context, or no CUDA device was ever opened.
#[derive(Debug)]
#[must_use]
pub struct CudaContextGuard(Option<sys::CUcontext>);

impl CudaContextGuard {
    /// Notes the current context.
    #[expect(clippy::new_without_default, reason = "a guard is no default value")]
    pub fn new() -> Self {
        Self(
            super::adapter::has_started()
                .then(result::ctx::get_current)
                .and_then(Result::ok)
                .flatten(),
        )
    }
}

impl Drop for CudaContextGuard {
    fn drop(&mut self) {
        if let Some(context) = self.0.filter(|&noted| result::ctx::get_current() != Ok(Some(noted)))
        {
            // SAFETY: The driver gave this context, and refuses one that has been destroyed since.
            unsafe { result::ctx::set_current(context) }.ok();
        }
    }
}

impl Device {
    /// Opens the CUDA back end on the GPU that `cudaSetDevice` calls `ordinal`.
    ///
    /// It works on a stream of its own in that GPU's primary context, which is the one that CUDA's
    /// runtime, PyTorch, CuPy and JAX use.
    pub fn open_cuda(ordinal: usize) -> Result<Self> {
        super::adapter::open_ordinal(ordinal).map(native::device_of)
    }

    /// The number that `cudaSetDevice` has for its GPU. `None` on other back ends.
    pub fn cuda_ordinal(&self) -> Option<usize> {
        Some(self.cuda().ok()?.stream.context().ordinal())
    }

    /// The `CUstream` that all its work goes to, which lives as long as it does. `None` on other
    /// back ends.
    pub fn cuda_stream(&self) -> Option<*mut c_void> {
        Some(self.cuda().ok()?.stream.cu_stream().cast())
    }

    /// Has the device's later work wait for what is queued on your `stream` now. Neither the host
    /// nor any other stream waits.
    ///
    /// # Safety
    /// `stream` must be a live `CUstream` or `cudaStream_t`. Null is the legacy default stream.
    pub unsafe fn wait_for_cuda_stream(&self, stream: *mut c_void) -> Result<()> {
        let cuda = self.cuda()?;
        // SAFETY: The caller answers for their stream.
        unsafe { cuda.order(stream.cast(), cuda.stream.cu_stream()) }.map_err(failure)
    }

    /// Has later work on your `stream` wait for what the device has been given so far. Neither the
    /// host nor any other stream waits.
    ///
    /// # Safety
    /// As for [`wait_for_cuda_stream`](Self::wait_for_cuda_stream).
    pub unsafe fn make_cuda_stream_wait(&self, stream: *mut c_void) -> Result<()> {
        let cuda = self.cuda()?;
        // SAFETY: The caller answers for their stream.
        unsafe { cuda.order(cuda.stream.cu_stream(), stream.cast()) }.map_err(failure)
    }

    pub(crate) fn cuda(&self) -> Result<&Cuda> {
        let native = self.gpu().and_then(|gpu| gpu.hal_as::<Native<Cuda>>());
        let (feature, backend) = ("CUDA's memory and streams", self.info().backend);
        native.map(|native| &*native.driver).ok_or(Error::Unsupported { feature, backend })
    }
}

impl Cuda {
    /// # Safety
    /// Both streams must be alive.
    unsafe fn order(&self, earlier: CUstream, later: CUstream) -> Result<(), DriverError> {
        let _callers = CudaContextGuard::new();
        // This makes the context current, which says whose default streams are meant.
        let event = self.stream.context().new_event(None)?;
        // SAFETY: The caller answers for the streams. An event may be destroyed while it is awaited.
        unsafe {
            result::event::record(event.cu_event(), earlier)?;
            result::stream::wait_event(
                later,
                event.cu_event(),
                CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT,
            )
        }
    }

    /// Whether the driver knows `address` as this GPU's, or as managed memory, which any can reach.
    pub(crate) fn holds(&self, address: usize) -> Result<bool> {
        let _callers = CudaContextGuard::new();
        let ordinal = self.enter()?.context().ordinal();
        let attribute = |attribute| {
            let mut value = 0_u32;
            // SAFETY: Any address may be asked about, and these attributes have at most 32 bits.
            match unsafe {
                sys::cuPointerGetAttribute((&raw mut value).cast(), attribute, address as u64)
            } {
                CUresult::CUDA_ERROR_INVALID_VALUE => Ok(None),
                status => status.result().map(|()| Some(value as usize)).map_err(failure),
            }
        };
        Ok(attribute(CUpointer_attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)? == Some(ordinal)
            || attribute(CUpointer_attribute::CU_POINTER_ATTRIBUTE_IS_MANAGED)? == Some(1))
    }

    /// # Safety
    /// Kernels must be able to reach `addresses` until `owner` is dropped.
    pub(crate) unsafe fn adopt(
        &self,
        addresses: Range<usize>,
        owner: Box<dyn Send + Sync>,
    ) -> Memory {
        let (start, bytes) = (addresses.start as u64, addresses.len() as u64);
        Memory::foreign(Handle::new(Allocation::borrowed(&self.stream, start, bytes, owner)), bytes)
    }
}
