//! Device memory and page-locked host memory.

use std::ptr::NonNull;
use std::sync::Arc;

use cudarc::driver::sys::CUdeviceptr;
use cudarc::driver::{CudaContext, CudaStream, DriverError, result};

use super::CudaContextGuard;

pub struct Allocation {
    address: CUdeviceptr,
    bytes: u64,
    stream: Arc<CudaStream>,
    /// What keeps a caller's memory alive.
    owner: Option<Box<dyn Send + Sync>>,
}

impl Allocation {
    /// Uninitialised memory for work on `stream`, whose context must be current.
    pub fn new(stream: &Arc<CudaStream>, bytes: u64) -> Result<Self, DriverError> {
        // SAFETY: The stream is alive, and the host never reads through the address.
        let address = unsafe {
            match stream.context().has_async_alloc() {
                true => result::malloc_async(stream.cu_stream(), bytes as usize),
                false => result::malloc_sync(bytes as usize),
            }
        }?;
        Ok(Self { address, bytes, stream: Arc::clone(stream), owner: None })
    }

    /// A caller's memory, for work on `stream`.
    pub fn borrowed(
        stream: &Arc<CudaStream>,
        address: CUdeviceptr,
        bytes: u64,
        owner: Box<dyn Send + Sync>,
    ) -> Self {
        Self { address, bytes, stream: Arc::clone(stream), owner: Some(owner) }
    }

    /// The start of a range. The driver checks no bounds, so this does.
    pub fn address_of(&self, offset: u64, bytes: u64) -> CUdeviceptr {
        assert!(offset <= self.bytes && bytes <= self.bytes - offset, "past an allocation's end");
        self.address + offset
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let (stream, context) = (&self.stream, self.stream.context());
        let _callers = CudaContextGuard::new();
        if self.owner.is_some() {
            // The caller's allocator knows nothing of this stream, and may reuse the memory at once.
            return context.record_err(stream.synchronize());
        }
        // SAFETY: The memory is freed once, and after all that was queued on the one stream that
        // uses it.
        let freed = context.bind_to_thread().and_then(|()| unsafe {
            match context.has_async_alloc() {
                true => result::free_async(self.address, stream.cu_stream()),
                false => stream.synchronize().and_then(|()| result::free_sync(self.address)),
            }
        });
        context.record_err(freed);
    }
}

pub struct Pages {
    address: usize,
    context: Arc<CudaContext>,
}

impl Pages {
    /// `context` must be current.
    pub fn new(
        context: &Arc<CudaContext>,
        bytes: usize,
    ) -> Result<(Self, NonNull<u8>), DriverError> {
        // SAFETY: Nothing reads the memory here.
        let start = unsafe { result::malloc_host(bytes, 0) }?;
        let pages = Self { address: start.expose_provenance(), context: Arc::clone(context) };
        Ok((pages, NonNull::new(start.cast()).expect("the allocation succeeded")))
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let start = std::ptr::with_exposed_provenance_mut(self.address);
        // SAFETY: `malloc_host` gave this address, and it is freed once.
        let free = |()| unsafe { result::free_host(start) };
        self.context.record_err(self.context.bind_to_thread().and_then(free));
    }
}
