//! CUDA's driver interface, on one stream of a device's primary context.

mod adapter;
mod cache;
mod caller;
mod external;
mod memory;
pub(in crate::device) mod nvrtc;
mod program;

use std::ptr::NonNull;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cudarc::driver::sys::{self, CUevent, CUevent_flags, CUresult};
use cudarc::driver::{CudaEvent, CudaStream, DriverError, result};

use self::cache::KernelCache;
use self::memory::{Allocation, Pages};
use self::program::Program;
use super::driver::{Driver, Launch, Place};
use super::source::Source;
use crate::{Backend, Error, Result};

pub use adapter::{list_adapters, open};
pub use caller::CudaContextGuard;

type ElapsedTime = unsafe extern "C" fn(*mut f32, CUevent, CUevent) -> CUresult;

/// cudarc has only this function's second version, which drivers before 12.8 lack. Later drivers
/// keep the first.
static ELAPSED_TIME: LazyLock<Result<ElapsedTime>> = LazyLock::new(|| {
    // SAFETY: A device is open, so the library is there. The signature is that of cuda.h.
    let symbol = unsafe { sys::culib().get::<ElapsedTime>("cuEventElapsedTime") };
    symbol.map(|function| *function).map_err(|error| Error::Driver(error.to_string()))
});

pub struct Cuda {
    stream: Arc<CudaStream>,
    /// The compute capability, such as 90.
    architecture: i32,
    compiler: &'static nvrtc::Compiler,
    cache: Option<KernelCache>,
    memory_bytes: u64,
}

impl Cuda {
    /// The stream, with its context made current on this thread as the driver's calls need it.
    fn enter(&self) -> Result<&Arc<CudaStream>> {
        self.stream.context().bind_to_thread().map_err(failure)?;
        Ok(&self.stream)
    }

    fn timestamp(&self) -> Result<CudaEvent> {
        self.stream.record_event(Some(CUevent_flags::CU_EVENT_DEFAULT)).map_err(failure)
    }
}

impl Driver for Cuda {
    const BACKEND: Backend = Backend::Cuda;

    type Allocation = Allocation;
    type Pages = Pages;
    type Program = Program;
    type Event = CudaEvent;
    type Timing = [CudaEvent; 2];

    fn largest_allocation(&self) -> u64 {
        self.memory_bytes
    }

    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Allocation> {
        let memory = Allocation::new(self.enter()?, bytes);
        let memory = memory.map_err(|error| allocation_failure(error, what, bytes))?;
        self.clear((&memory, 0), bytes).map(|()| memory)
    }

    fn pin(&self, bytes: usize) -> Result<(Pages, NonNull<u8>)> {
        Pages::new(self.enter()?.context(), bytes)
            .map_err(|error| allocation_failure(error, "staging memory", bytes as u64))
    }

    fn clear(&self, (memory, offset): Place<'_, Self>, bytes: u64) -> Result<()> {
        let (address, stream) = (memory.address_of(offset, bytes), self.enter()?.cu_stream());
        // SAFETY: The range lies in a live allocation of the stream's context.
        unsafe { result::memset_d8_async(address, 0, bytes as usize, stream) }.map_err(failure)
    }

    fn copy(&self, from: Place<'_, Self>, to: Place<'_, Self>, bytes: u64) -> Result<()> {
        let [from, to] = [from, to].map(|(memory, offset)| memory.address_of(offset, bytes));
        let stream = self.enter()?.cu_stream();
        // SAFETY: Both ranges lie in live allocations of the stream's context.
        unsafe { result::memcpy_dtod_async(to, from, bytes as usize, stream) }.map_err(failure)
    }

    unsafe fn upload(&self, bytes: &[u8], (to, offset): Place<'_, Self>) -> Result<()> {
        let (to, stream) = (to.address_of(offset, bytes.len() as u64), self.enter()?.cu_stream());
        // SAFETY: The device's range lies in a live allocation, and the caller answers for `bytes`.
        unsafe { result::memcpy_htod_async(to, bytes, stream) }.map_err(failure)
    }

    unsafe fn download(&self, from: Place<'_, Self>, bytes: &mut [u8]) -> Result<()> {
        let from = from.0.address_of(from.1, bytes.len() as u64);
        let stream = self.enter()?.cu_stream();
        // SAFETY: The device's range lies in a live allocation, and the caller answers for `bytes`.
        unsafe { result::memcpy_dtoh_async(bytes, from, stream) }.map_err(failure)
    }

    fn compile(&self, source: &Source) -> Result<Program> {
        let load =
            |image: &[u8]| Program::load(self.enter()?, image, &source.entry).map_err(failure);
        let key = (self.compiler.to_string(), nvrtc::OPTIONS, self.architecture, &source.text);
        let cached = self.cache.as_ref().and_then(|cache| cache.get(&key));
        if let Some(Ok(program)) = cached.as_deref().map(load) {
            return Ok(program);
        }
        let image = self.compiler.compile(source, self.architecture)?;
        if let Some(cache) = &self.cache {
            cache.insert(&key, &image).ok();
        }
        load(&image)
    }

    fn launch(&self, launch: &Launch<'_, Self>) -> Result<Option<[CudaEvent; 2]>> {
        self.enter()?;
        let start = launch.timed.then(|| self.timestamp()).transpose()?;
        launch.program.launch(launch.arguments, launch.params, launch.groups).map_err(failure)?;
        start.map(|start| Ok([start, self.timestamp()?])).transpose()
    }

    fn mark(&self) -> Result<CudaEvent> {
        self.stream.record_event(Some(CUevent_flags::CU_EVENT_DISABLE_TIMING)).map_err(failure)
    }

    fn drain(&self) {
        self.enter().ok();
        // SAFETY: The stream is alive.
        unsafe { result::stream::synchronize(self.stream.cu_stream()) }.ok();
    }

    fn has_reached(&self, event: &CudaEvent) -> bool {
        event.try_is_complete() != Ok(false)
    }

    fn wait(&self, event: &CudaEvent) -> Result<()> {
        // Entering reports the failure of an earlier drop, which must not cut the wait short.
        let entered = self.enter();
        // SAFETY: The event is alive.
        unsafe { result::event::synchronize(event.cu_event()) }.map_err(failure)?;
        entered.map(drop)
    }

    fn elapsed(&self, [start, _]: &Self::Timing, [_, end]: &Self::Timing) -> Result<Duration> {
        self.enter()?;
        let mut milliseconds = 0.0_f32;
        let elapsed_time = ELAPSED_TIME.as_ref().map_err(Error::clone)?;
        // SAFETY: Both events are alive, and the call writes one float.
        let status =
            unsafe { elapsed_time(&raw mut milliseconds, start.cu_event(), end.cu_event()) };
        status.result().map_err(failure)?;
        Ok(Duration::from_secs_f32(milliseconds.max(0.0) / 1e3))
    }
}

fn describe(error: DriverError) -> String {
    let text = error.error_string().map(|text| text.to_string_lossy());
    format!("{} ({:?})", text.unwrap_or_default(), error.0)
}

fn failure(error: DriverError) -> Error {
    match error.0 {
        // After these the context refuses all further work.
        CUresult::CUDA_ERROR_ILLEGAL_ADDRESS
        | CUresult::CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUresult::CUDA_ERROR_MISALIGNED_ADDRESS
        | CUresult::CUDA_ERROR_LAUNCH_FAILED
        | CUresult::CUDA_ERROR_LAUNCH_TIMEOUT
        | CUresult::CUDA_ERROR_ECC_UNCORRECTABLE
        | CUresult::CUDA_ERROR_CONTEXT_IS_DESTROYED => Error::DeviceLost(describe(error)),
        _ => Error::Driver(describe(error)),
    }
}

fn allocation_failure(error: DriverError, what: &'static str, bytes: u64) -> Error {
    match error.0 {
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => Error::OutOfMemory { what, bytes },
        _ => failure(error),
    }
}

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: Backend::Cuda, reason: reason.into() }
}
