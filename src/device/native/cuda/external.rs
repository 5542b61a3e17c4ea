//! Sharing memory with a caller's CUDA kernels.

use std::ffi::c_void;
use std::ptr::without_provenance_mut;

use cudarc::driver::{DevicePtr, MappedBuffer};

use super::memory::Allocation;
use super::{Cuda, adapter, failure};
use crate::Result;
use crate::device::gpu::Memory;
use crate::device::interop::external::{Export, ExternalApi, Import, Uuid};

struct Mapping {
    _buffer: MappedBuffer,
    address: usize,
}

// SAFETY: The driver's handles belong to a context, which cudarc makes current to free them.
unsafe impl Send for Mapping {}
// SAFETY: A shared reference reaches only the address.
unsafe impl Sync for Mapping {}

impl ExternalApi for Cuda {
    fn uuid(&self) -> Option<Uuid> {
        adapter::uuid_of(self.stream.context().ordinal())
    }

    fn cuda_ordinal(&self) -> Option<usize> {
        Some(self.stream.context().ordinal())
    }

    fn argument(&self, memory: &Memory) -> *mut c_void {
        without_provenance_mut(memory.handle().own::<Allocation>().address_of(0, 0) as usize)
    }

    fn import(&self, export: Export) -> Result<Box<dyn Import>> {
        // SAFETY: The file stands for Vulkan memory of that size on this GPU.
        let memory =
            unsafe { self.stream.context().import_external_memory(export.file, export.bytes) };
        let buffer = memory.and_then(|memory| memory.map_all()).map_err(failure)?;
        let address = buffer.device_ptr(&self.stream).0 as usize;
        Ok(Box::new(Mapping { _buffer: buffer, address }))
    }

    fn finish(&self) -> Result<()> {
        self.stream.context().synchronize().map_err(failure)
    }
}

/// CUDA has no notion of who owns the memory.
impl Import for Mapping {
    fn acquire(&self) -> Result<*mut c_void> {
        Ok(without_provenance_mut(self.address))
    }

    fn release(&self) -> Result<()> {
        Ok(())
    }
}
