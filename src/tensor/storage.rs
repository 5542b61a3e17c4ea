//! The bytes behind a tensor, as the host and as kernels reach them.

use std::ffi::c_void;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use parking_lot::{
    MappedRwLockReadGuard, MappedRwLockWriteGuard, RwLock, RwLockReadGuard, RwLockWriteGuard,
};

use super::{Layout, Tensor};
use crate::device::gpu::{Gpu, Memory, Resource};
use crate::{Buffer, Error, Result};

const BINDING_ALIGNMENT: u64 = 256;
/// Kernels number elements in 32 bits.
const MAX_BINDING: u64 = 1 << 31;

#[derive(Clone)]
pub enum Storage {
    Host(Arc<dyn HostBytes>),
    Gpu(Memory),
}

pub trait HostBytes: Send + Sync {
    /// Views may share the bytes, so the lock is recursive.
    fn read(&self) -> MappedRwLockReadGuard<'_, [u8]>;
    fn write(&self) -> MappedRwLockWriteGuard<'_, [u8]>;
    fn address(&self) -> *mut c_void;
}

impl<T: Pod + Send + Sync> HostBytes for Buffer<T> {
    fn read(&self) -> MappedRwLockReadGuard<'_, [u8]> {
        RwLockReadGuard::map(self.on_host().read_recursive(), |all| cast_slice(all))
    }

    fn write(&self) -> MappedRwLockWriteGuard<'_, [u8]> {
        RwLockWriteGuard::map(self.on_host().write(), |all| cast_slice_mut(all))
    }

    fn address(&self) -> *mut c_void {
        self.on_host().read_recursive().as_ptr().cast_mut().cast()
    }
}

/// A caller's memory.
struct Borrowed {
    bytes: RwLock<*mut [u8]>,
    _owner: Box<dyn Send + Sync>,
}

// SAFETY: The bytes are valid on any thread while the owner lives, and the lock orders their uses.
unsafe impl Send for Borrowed {}
// SAFETY: As above.
unsafe impl Sync for Borrowed {}

impl HostBytes for Borrowed {
    fn read(&self) -> MappedRwLockReadGuard<'_, [u8]> {
        // SAFETY: The caller of `Tensor::from_host` answers for the bytes.
        RwLockReadGuard::map(self.bytes.read_recursive(), |&bytes| unsafe { &*bytes })
    }

    fn write(&self) -> MappedRwLockWriteGuard<'_, [u8]> {
        // SAFETY: As above. Operations write no tensor that is read-only.
        RwLockWriteGuard::map(self.bytes.write(), |&mut bytes| unsafe { &mut *bytes })
    }

    fn address(&self) -> *mut c_void {
        self.bytes.read_recursive().cast()
    }
}

impl Storage {
    pub fn of(buffer: &Buffer<impl Pod + Send + Sync>) -> Self {
        match buffer.on_gpu() {
            Some((_, memory)) => Self::Gpu(memory.clone()),
            None => Self::Host(Arc::new(buffer.clone())),
        }
    }

    /// # Safety
    /// As for [`Tensor::from_host`].
    pub unsafe fn borrowing(bytes: *mut [u8], _owner: Box<dyn Send + Sync>) -> Self {
        Self::Host(Arc::new(Borrowed { bytes: RwLock::new(bytes), _owner }))
    }

    fn on_host(&self) -> &dyn HostBytes {
        match self {
            Self::Host(bytes) => &**bytes,
            Self::Gpu(_) => unreachable!("only the CPU back end reads its tensors directly"),
        }
    }

    pub fn host_address(&self) -> *mut c_void {
        self.on_host().address()
    }
}

/// What a kernel is given of a tensor.
pub struct Binding<'a> {
    pub resource: Resource<'a>,
    /// The element of the storage that the resource begins with.
    start: usize,
}

impl Binding<'_> {
    /// The kernel's index for an element of the storage. One before the resource wraps around.
    pub fn index_of(&self, element: usize) -> u32 {
        element.wrapping_sub(self.start) as u32
    }
}

impl Tensor {
    /// `None` on the CPU back end.
    pub(crate) fn memory(&self) -> Option<&Memory> {
        match &self.storage {
            Storage::Gpu(memory) => Some(memory),
            Storage::Host(_) => None,
        }
    }

    /// All of the storage, on the CPU back end.
    pub(crate) fn host_bytes(&self) -> MappedRwLockReadGuard<'_, [u8]> {
        self.storage.on_host().read()
    }

    pub(crate) fn host_bytes_mut(&self) -> MappedRwLockWriteGuard<'_, [u8]> {
        self.storage.on_host().write()
    }

    /// Binds the elements of `part` on a GPU, or fails if they lie too far apart for that.
    pub(crate) fn bind(&self, gpu: &Gpu, part: &Layout) -> Result<Binding<'_>> {
        let (extent, size) = (part.extent(), self.dtype.bytes() as u64);
        let start = extent.start as u64 * size / BINDING_ALIGNMENT * BINDING_ALIGNMENT;
        let end = (extent.end as u64 * size).next_multiple_of(4);
        let limit = gpu.limits().binding_bytes.min(MAX_BINDING);
        Error::check_limit("bytes of a tensor that one launch sees", end - start, limit)?;
        let memory = self.memory().expect("the tensor is on a GPU");
        Ok(Binding {
            resource: Resource::Memory(memory, start..end),
            start: (start / size) as usize,
        })
    }
}
