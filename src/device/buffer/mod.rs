//! Typed arrays on a device.

mod copy;
mod fill;
mod indices;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use parking_lot::RwLock;

use super::Device;
use super::seam::{Gpu, Memory};
use crate::{Error, Result};

/// GPUs move memory in words of this many bytes.
pub(super) const WORD: usize = 4;
/// The most bytes that one launch of a memory kernel writes. Every device can bind this many.
const WINDOW: usize = 32 << 20;
/// The threads in a workgroup of a memory kernel.
const THREADS: u32 = 256;

/// An array of plain values on a [`Device`]. Clones share the same memory.
///
/// It may be as large as the device's largest allocation, which is often more than a shader can
/// bind at once.
#[derive(Clone)]
pub struct Buffer<T> {
    device: Device,
    len: usize,
    storage: Storage<T>,
}

#[derive(Clone)]
enum Storage<T> {
    Host(Arc<RwLock<Vec<T>>>),
    Gpu(Arc<Memory>),
}

impl<T: Pod> Buffer<T> {
    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeroed(device: &Device, len: usize) -> Result<Self> {
        let storage = match device.gpu() {
            Some(gpu) => Storage::Gpu(gpu.allocate("a buffer", Self::bytes_for(len))?.into()),
            None => Storage::Host(Arc::new(RwLock::new(host_zeros("a buffer", len)?))),
        };
        Ok(Self { device: device.clone(), len, storage })
    }

    /// A buffer that holds a copy of `values`.
    pub fn from_slice(device: &Device, values: &[T]) -> Result<Self> {
        let buffer = Self::zeroed(device, values.len())?;
        buffer.write(0, values)?;
        Ok(buffer)
    }

    /// Shares your own buffer, which must belong to [`device.as_wgpu()`](Device::as_wgpu), as
    /// many elements as its whole words hold.
    ///
    /// It needs the usage `STORAGE`, which is enough for charts. Reading it or drawing it as a
    /// [`Series`](crate::Series) needs `COPY_SRC` too, and writing it `COPY_DST`.
    pub fn from_wgpu(device: &Device, buffer: &wgpu::Buffer) -> Result<Self> {
        device.as_wgpu().ok_or(Error::WrongDevice("buffer"))?;
        let memory = super::wgpu::adopt_buffer(buffer)?;
        let len = (memory.bytes as usize).checked_div(size_of::<T>()).unwrap_or(0);
        Ok(Self::from_memory(device, memory.into(), len))
    }

    /// Overwrites the elements from `offset` on. Work submitted earlier sees the old values.
    pub fn write(&self, offset: usize, values: &[T]) -> Result<()> {
        let count = values.len();
        check_range(offset, count, self.len)?;
        let Some((gpu, memory)) = self.on_gpu() else {
            self.on_host().write()[offset..][..count].copy_from_slice(values);
            return Ok(());
        };
        let (start, bytes) = (offset * size_of::<T>(), cast_slice::<T, u8>(values));
        let (head, rest) = bytes.split_at((start.next_multiple_of(WORD) - start).min(bytes.len()));
        let (words, tail) = rest.split_at(rest.len() / WORD * WORD);
        patch_word(gpu, memory, start, head)?;
        gpu.write(memory, (start + head.len()) as u64, words)?;
        patch_word(gpu, memory, start + bytes.len() - tail.len(), tail)
    }

    /// Waits for earlier work and copies the elements to the host.
    pub fn read(&self) -> Result<Vec<T>> {
        let Some((gpu, memory)) = self.on_gpu() else {
            return Ok(self.on_host().read().clone());
        };
        // With a multiple of four elements, the bytes are whole words.
        let mut values = host_zeros::<T>("a download", self.len.next_multiple_of(WORD))?;
        let bytes = (self.len * size_of::<T>()).next_multiple_of(WORD);
        gpu.read(memory, 0, &mut cast_slice_mut(&mut values)[..bytes])?;
        values.truncate(self.len);
        Ok(values)
    }

    /// Waits for earlier work and fills `values` with the elements from `offset` on.
    pub fn read_into(&self, offset: usize, values: &mut [T]) -> Result<()> {
        check_range(offset, values.len(), self.len)?;
        let Some((gpu, memory)) = self.on_gpu() else {
            values.copy_from_slice(&self.on_host().read()[offset..][..values.len()]);
            return Ok(());
        };
        let (start, bytes) = (offset * size_of::<T>(), cast_slice_mut::<T, u8>(values));
        let lead = start % WORD;
        if lead == 0 && bytes.len().is_multiple_of(WORD) {
            return gpu.read(memory, start as u64, bytes);
        }
        let mut words = host_zeros("a download", (lead + bytes.len()).next_multiple_of(WORD))?;
        gpu.read(memory, (start - lead) as u64, &mut words)?;
        bytes.copy_from_slice(&words[lead..][..bytes.len()]);
        Ok(())
    }

    /// Changes the length, keeping the elements that remain. New elements are zero.
    ///
    /// A new length means new memory, which earlier clones do not share.
    pub fn resize(&mut self, len: usize) -> Result<()> {
        if len != self.len {
            let resized = Self::zeroed(&self.device, len)?;
            resized.copy_from(0, self, 0..len.min(self.len))?;
            *self = resized;
        }
        Ok(())
    }
}

impl<T> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The wgpu buffer, usable for storage and copies. `None` on other back ends.
    pub fn as_wgpu(&self) -> Option<&wgpu::Buffer> {
        self.on_gpu()?.1.handle.get()
    }

    /// A buffer on the CPU twin that takes over `values`.
    pub(crate) fn from_host(device: &Device, values: Vec<T>) -> Self {
        let (device, len) = (device.clone(), values.len());
        Self { device, len, storage: Storage::Host(Arc::new(RwLock::new(values))) }
    }

    /// The size of the allocation for `len` elements: whole words, and at least one.
    pub(super) fn bytes_for(len: usize) -> u64 {
        byte_size::<T>(len).div_ceil(WORD as u64).max(1).saturating_mul(WORD as u64)
    }

    /// The first `len` elements of an allocation of `device`.
    pub(crate) fn from_memory(device: &Device, memory: Arc<Memory>, len: usize) -> Self {
        Self { device: device.clone(), len, storage: Storage::Gpu(memory) }
    }

    /// The seam and the allocation, or `None` on the CPU twin.
    pub(crate) fn on_gpu(&self) -> Option<(&dyn Gpu, &Memory)> {
        match &self.storage {
            Storage::Gpu(memory) => Some((self.device.gpu()?, memory)),
            Storage::Host(_) => None,
        }
    }

    /// The elements of a buffer on the CPU twin.
    pub(crate) fn on_host(&self) -> &RwLock<Vec<T>> {
        match &self.storage {
            Storage::Host(values) => values,
            Storage::Gpu(_) => unreachable!("operations check that buffers are their device's"),
        }
    }
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (element, backend) = (std::any::type_name::<T>(), self.device.info().backend);
        write!(f, "Buffer<{element}>({} on {backend})", self.len)
    }
}

/// Passes if `count` elements from `offset` on lie within `len`.
pub fn check_range(offset: usize, count: usize, len: usize) -> Result<()> {
    if offset > len || count > len - offset {
        return Err(Error::OutOfRange { offset, count, len });
    }
    Ok(())
}

/// The range that a kernel must bind to see `bytes`.
fn binding_around(bytes: Range<usize>) -> Range<u64> {
    (bytes.start / 256 * 256) as u64..bytes.end.next_multiple_of(WORD) as u64
}

/// Writes bytes that lie within one word, keeping the rest of the word.
fn patch_word(gpu: &dyn Gpu, memory: &Memory, start: usize, bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let (word_start, mut word) = ((start / WORD * WORD) as u64, [0; WORD]);
    gpu.read(memory, word_start, &mut word)?;
    word[start % WORD..][..bytes.len()].copy_from_slice(bytes);
    gpu.write(memory, word_start, &word)
}

pub(super) fn byte_size<T>(len: usize) -> u64 {
    (len as u64).saturating_mul(size_of::<T>() as u64)
}

/// A zeroed vector, or an error where `vec!` would abort.
pub fn host_zeros<T: Zeroable>(what: &'static str, len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len)
        .map_err(|()| Error::OutOfMemory { what, bytes: byte_size::<T>(len) })
}
