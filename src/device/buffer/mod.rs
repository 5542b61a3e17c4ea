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
use super::gpu::{Array, Gpu, Memory, Resource, block_on};
use crate::{Error, Result};

pub(super) use copy::record_write;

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
    Gpu(Memory),
}

impl<T: Pod> Buffer<T> {
    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeroed(device: &Device, len: usize) -> Result<Self> {
        let storage = match device.gpu() {
            Some(gpu) => Storage::Gpu(gpu.allocate("a buffer", Self::bytes_for(len))?),
            None => Storage::Host(Arc::new(RwLock::new(host_zeros("a buffer", len)?))),
        };
        Ok(Self { device: device.clone(), len, storage })
    }

    /// A buffer that holds a copy of `values`.
    pub fn from_slice(device: &Device, values: &[T]) -> Result<Self> {
        let buffer = Self::uninit(device, values.len())?;
        match buffer.on_gpu() {
            Some((gpu, memory)) => gpu.write(memory, 0, cast_slice(values))?,
            None => buffer.write(0, values)?,
        }
        Ok(buffer)
    }

    /// A buffer for something that writes all of it. Until then it holds anything.
    pub(crate) fn uninit(device: &Device, len: usize) -> Result<Self> {
        let Some(gpu) = device.gpu() else { return Self::zeroed(device, len) };
        Ok(Self::from_memory(device, gpu.allocate_uninit("a buffer", Self::bytes_for(len))?, len))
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
        Ok(Self::from_memory(device, memory, len))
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
        if start.is_multiple_of(WORD) && bytes.len().is_multiple_of(WORD) {
            return gpu.write(memory, start as u64, bytes);
        }
        // Only the two ends lie within words, and need a kernel to keep their neighbours.
        let (head, rest) = bytes.split_at((start.next_multiple_of(WORD) - start).min(bytes.len()));
        let (words, tail) = rest.split_at(rest.len() / WORD * WORD);
        gpu.write(memory, (start + head.len()) as u64, words)?;
        let mut recorder = gpu.record();
        record_write(&mut recorder, memory, start, head)?;
        record_write(&mut recorder, memory, start + bytes.len() - tail.len(), tail)?;
        recorder.flush()
    }

    /// Waits for earlier work and copies the elements to the host.
    pub fn read(&self) -> Result<Vec<T>> {
        block_on(self.read_async())
    }

    /// The awaited form of [`read`](Self::read). Do not write the buffer until it is done.
    pub async fn read_async(&self) -> Result<Vec<T>> {
        if self.on_gpu().is_none() {
            return Ok(self.on_host().read().clone());
        }
        let mut values = host_zeros("a download", self.len)?;
        self.read_into_async(0, &mut values).await?;
        Ok(values)
    }

    /// Waits for earlier work and fills `values` with the elements from `offset` on.
    pub fn read_into(&self, offset: usize, values: &mut [T]) -> Result<()> {
        block_on(self.read_into_async(offset, values))
    }

    /// The awaited form of [`read_into`](Self::read_into). Do not write the buffer until it is done.
    pub async fn read_into_async(&self, offset: usize, values: &mut [T]) -> Result<()> {
        check_range(offset, values.len(), self.len)?;
        let Some((gpu, memory)) = self.on_gpu() else {
            values.copy_from_slice(&self.on_host().read()[offset..][..values.len()]);
            return Ok(());
        };
        let (start, bytes) = (offset * size_of::<T>(), cast_slice_mut::<T, u8>(values));
        let lead = start % WORD;
        if lead == 0 {
            return gpu.read(memory, start as u64, bytes).await;
        }
        let mut words = host_zeros("a download", lead + bytes.len())?;
        gpu.read(memory, (start - lead) as u64, &mut words).await?;
        bytes.copy_from_slice(&words[lead..]);
        Ok(())
    }

    /// Fetches one element.
    pub(crate) async fn element(&self, index: usize) -> Result<T> {
        let mut element = [T::zeroed()];
        self.read_into_async(index, &mut element).await.map(|()| element[0])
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
        self.on_gpu()?.1.as_wgpu()
    }

    /// A buffer on the CPU back end that takes over `values`.
    pub(crate) fn from_host(device: &Device, values: Vec<T>) -> Self {
        let (device, len) = (device.clone(), values.len());
        Self { device, len, storage: Storage::Host(Arc::new(RwLock::new(values))) }
    }

    /// The size of the allocation for `len` elements: whole words, and at least one.
    pub(super) fn bytes_for(len: usize) -> u64 {
        byte_size::<T>(len).div_ceil(WORD as u64).max(1).saturating_mul(WORD as u64)
    }

    /// The first `len` elements of an allocation of `device`.
    pub(crate) fn from_memory(device: &Device, memory: Memory, len: usize) -> Self {
        Self { device: device.clone(), len, storage: Storage::Gpu(memory) }
    }

    /// The GPU and the memory, or `None` on the CPU back end.
    pub(crate) fn on_gpu(&self) -> Option<(&Gpu, &Memory)> {
        match &self.storage {
            Storage::Gpu(memory) => Some((self.device.gpu()?, memory)),
            Storage::Host(_) => None,
        }
    }

    /// All of a buffer on a GPU, for a kernel.
    pub(crate) fn whole(&self) -> Resource<'_> {
        self.on_gpu().expect("operations check that buffers are their device's").1.whole()
    }

    /// The same for its clones, and for nothing else while one of them lives.
    pub(crate) fn address(&self) -> usize {
        match &self.storage {
            Storage::Gpu(memory) => memory.address(),
            Storage::Host(values) => Arc::as_ptr(values).addr(),
        }
    }

    /// A handle to the elements, or `None` on the CPU back end.
    pub(crate) fn array(&self) -> Option<Array<T>> {
        Some(Array::new(self.on_gpu()?.1.clone(), self.len as u64))
    }

    pub(crate) fn from_array(device: &Device, array: &Array<T>) -> Self {
        Self::from_memory(device, Memory::clone(array), array.len() as usize)
    }

    /// The elements of a buffer on the CPU back end.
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

pub(super) fn byte_size<T>(len: usize) -> u64 {
    (len as u64).saturating_mul(size_of::<T>() as u64)
}

/// A zeroed vector, or an error where `vec!` would abort.
pub fn host_zeros<T: Zeroable>(what: &'static str, len: usize) -> Result<Vec<T>> {
    let zeros = bytemuck::try_zeroed_vec(len)
        .map_err(|()| Error::OutOfMemory { what, bytes: byte_size::<T>(len) })?;
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&zeros);
    Ok(zeros)
}

/// Faulting in small pages took a third of the time of a shadow on the CPU.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(values: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let std::ops::Range { start, end } = values.as_ptr_range();
    let (first, last) =
        (start.addr().next_multiple_of(HUGE_PAGE), end.addr() / HUGE_PAGE * HUGE_PAGE);
    if first < last {
        // SAFETY: The range lies within `values`, and this advice changes no byte of it.
        unsafe {
            libc::madvise(
                start.with_addr(first).cast_mut().cast(),
                last - first,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}
