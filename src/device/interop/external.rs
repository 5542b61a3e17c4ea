//! What sharing memory needs from CUDA and from OpenCL.

use std::ffi::c_void;
use std::fs::File;

use crate::Result;
use crate::device::gpu::Memory;

/// What a GPU is known by in every interface.
pub type Uuid = [u8; 16];

/// Vulkan memory that another interface can import.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct Export {
    /// An opaque descriptor.
    pub file: File,
    /// The size of the whole allocation.
    pub bytes: u64,
}

/// Which way exported memory's ownership goes.
#[derive(Clone, Copy)]
pub enum Handover {
    ToExternal,
    ToVulkan,
}

/// A driver on which a caller runs kernels of their own.
pub trait ExternalApi {
    fn uuid(&self) -> Option<Uuid>;

    fn cuda_ordinal(&self) -> Option<usize> {
        None
    }

    fn opencl_queue(&self) -> Option<*mut c_void> {
        None
    }

    /// What a kernel takes for memory of this device: a pointer or a `cl_mem`.
    fn argument(&self, memory: &Memory) -> *mut c_void;

    fn import(&self, export: Export) -> Result<Box<dyn Import>>;

    /// Waits for the caller's kernels, and for our own work.
    fn finish(&self) -> Result<()>;
}

/// Vulkan's memory, as a [`ExternalApi`] sees it.
pub trait Import: Send + Sync {
    /// Takes it over from Vulkan in its queue's order, and gives the kernels' argument.
    fn acquire(&self) -> Result<*mut c_void>;

    /// Gives it back in its queue's order.
    fn release(&self) -> Result<()>;
}
