//! Sharing memory with a caller's OpenCL kernels.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};
use std::sync::Arc;

use cl3::ext::{CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, clEnqueueAcquireExternalMemObjectsKHR_t};
use opencl3::command_queue::CommandQueue;
use opencl3::device::Device;
use opencl3::error_codes::{CL_SUCCESS, ClError};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};

use super::{OpenCl, adapter, allocation_failure, failure};
use crate::device::gpu::Memory;
use crate::device::interop::external::{Export, ExternalApi, Import, Uuid};
use crate::{Backend, Error, Result};

const UNSUPPORTED: Error = Error::Unsupported {
    feature: "cl_khr_external_memory_opaque_fd on this driver",
    backend: Backend::OpenCl,
};

/// The functions that acquire and release external memory are both of this type.
type Transfer = clEnqueueAcquireExternalMemObjectsKHR_t;

struct External {
    buffer: Buffer<u8>,
    queue: Arc<CommandQueue>,
    acquire: Transfer,
    release: Transfer,
}

impl OpenCl {
    fn device(&self) -> Device {
        Device::new(self.context.default_device())
    }

    /// Loaders do not export the functions of extensions, so opencl3 cannot find them.
    fn transfer_function(&self, name: &CStr) -> Option<Transfer> {
        let (loader, platform) =
            (cl3::load_library().as_ref().ok()?, self.device().platform().ok()?);
        let address = loader.clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr())?;
        // SAFETY: The address is null or that of the named function, which has this signature.
        Some(unsafe { std::mem::transmute::<*mut c_void, Transfer>(address) })
            .filter(Option::is_some)
    }
}

impl ExternalApi for OpenCl {
    fn uuid(&self) -> Option<Uuid> {
        adapter::uuid_of(&self.device())
    }

    fn opencl_queue(&self) -> Option<*mut c_void> {
        Some(self.callers_queue.as_ref().unwrap_or(&self.queue).get())
    }

    fn argument(&self, memory: &Memory) -> *mut c_void {
        memory.handle().own::<Buffer<u8>>().get()
    }

    fn import(&self, export: Export) -> Result<Box<dyn Import>> {
        if !adapter::has_extension(&self.device(), "cl_khr_external_memory_opaque_fd") {
            return Err(UNSUPPORTED);
        }
        let [acquire, release] =
            [c"clEnqueueAcquireExternalMemObjectsKHR", c"clEnqueueReleaseExternalMemObjectsKHR"]
                .map(|name| self.transfer_function(name).ok_or(UNSUPPORTED));
        let (acquire, release, bytes) = (acquire?, release?, export.bytes);
        let properties =
            [CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR.into(), descriptor_of(&export.file)?, 0];
        // SAFETY: The list ends in zero, and names Vulkan memory of that size on this GPU.
        let buffer = unsafe {
            let (list, size) = (properties.as_ptr(), bytes as usize);
            Buffer::create_with_properties(&self.context, list, CL_MEM_READ_WRITE, size, null_mut())
        };
        let buffer = buffer.map_err(|error| allocation_failure(error, "a shared buffer", bytes))?;
        // An import that succeeds takes the descriptor over.
        std::mem::forget(export.file);
        Ok(Box::new(External { buffer, queue: Arc::clone(&self.queue), acquire, release }))
    }

    fn finish(&self) -> Result<()> {
        let mut queues = self.callers_queue.iter().chain([&*self.queue]);
        queues.try_for_each(CommandQueue::finish).map_err(failure)
    }
}

fn descriptor_of(_file: &std::fs::File) -> Result<u64> {
    cfg_select! {
        unix => Ok(std::os::fd::AsRawFd::as_raw_fd(_file) as u64),
        _ => Err(UNSUPPORTED),
    }
}

impl External {
    fn enqueue(&self, transfer: Transfer) -> Result<()> {
        let (transfer, buffer) = (transfer.ok_or(UNSUPPORTED)?, self.buffer.get());
        // SAFETY: The one buffer is external memory of the queue's context. No event is named.
        match unsafe { transfer(self.queue.get(), 1, &buffer, 0, null(), null_mut()) } {
            CL_SUCCESS => Ok(()),
            code => Err(failure(ClError(code))),
        }
    }
}

impl Import for External {
    fn acquire(&self) -> Result<*mut c_void> {
        self.enqueue(self.acquire).map(|()| self.buffer.get())
    }

    fn release(&self) -> Result<()> {
        self.enqueue(self.release)
    }
}
