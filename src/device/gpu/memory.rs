//! Handles to device memory and images.

use std::marker::PhantomData;
use std::ops::{Bound, Deref, RangeBounds};
use std::sync::Arc;

use super::allocator::Block;
use super::hal::{Handle, Place};
use super::{Limits, Resource};
use crate::TargetFormat;

/// Bytes on the device. Clones share them, and the last to go hands them back for reuse.
#[derive(Clone)]
pub struct Memory {
    pub(super) block: Arc<Block>,
    /// Whole words, and at least one. The allocation may be larger.
    pub bytes: u64,
}

impl Memory {
    /// Memory that the allocator did not make, and never gets.
    pub(in crate::device) fn foreign(handle: Handle, bytes: u64) -> Self {
        Self { block: Arc::new(Block::foreign(handle)), bytes }
    }

    pub(in crate::device) fn handle(&self) -> &Handle {
        &self.block.handle
    }

    /// The same for its clones, and for nothing else while one of them lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.block).addr()
    }

    pub fn whole(&self) -> Resource<'_> {
        Resource::Memory(self, 0..self.bytes)
    }

    pub fn slice(&self, bytes: impl RangeBounds<u64>) -> Slice<'_, u8> {
        Slice::new(self, bytes, self.bytes)
    }

    /// The wgpu buffer. A caller may keep that for longer than the memory, which is therefore
    /// not recycled, unless it is [on loan](Self::lend).
    pub fn as_wgpu(&self) -> Option<&wgpu::Buffer> {
        self.handle().get().inspect(|_| self.block.expose())
    }

    /// For results whose documentation says that their wgpu buffer is reused once they are gone.
    pub fn lend(&self) {
        self.block.lend();
    }
}

impl PartialEq for Memory {
    fn eq(&self, other: &Self) -> bool {
        self.handle() == other.handle()
    }
}

/// [`Memory`] that begins with `len` elements of `T`.
pub struct Array<T> {
    memory: Memory,
    len: u64,
    element: PhantomData<fn() -> T>,
}

impl<T> Array<T> {
    pub fn new(memory: Memory, len: u64) -> Self {
        assert!(len * size_of::<T>() as u64 <= memory.bytes, "an array lies within its memory");
        Self { memory, len, element: PhantomData }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The first `len` elements.
    pub fn prefix(&self, len: u64) -> Self {
        Self::new(self.memory.clone(), len)
    }

    pub fn slice(&self, elements: impl RangeBounds<u64>) -> Slice<'_, T> {
        Slice::new(&self.memory, elements, self.len)
    }
}

impl<T> Clone for Array<T> {
    fn clone(&self) -> Self {
        Self { memory: self.memory.clone(), ..*self }
    }
}

impl<T> Deref for Array<T> {
    type Target = Memory;

    fn deref(&self) -> &Memory {
        &self.memory
    }
}

/// Consecutive elements of device memory. To be copied, they must begin on a word, and a last
/// word that they fill in part is copied whole.
pub struct Slice<'a, T> {
    memory: &'a Memory,
    offset: u64,
    pub(super) len: u64,
    element: PhantomData<fn() -> T>,
}

impl<'a, T> Slice<'a, T> {
    fn new(memory: &'a Memory, range: impl RangeBounds<u64>, len: u64) -> Self {
        let start = match range.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last + 1,
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        assert!(start <= end && end <= len, "{start}..{end} is not within {len} elements");
        let offset = start * size_of::<T>() as u64;
        Self { memory, offset, len: end - start, element: PhantomData }
    }

    /// Its size, rounded up to whole words.
    pub(super) fn bytes(&self) -> u64 {
        (self.len * size_of::<T>() as u64).next_multiple_of(4)
    }

    pub(super) fn place(&self) -> Place {
        debug_assert!(self.offset.is_multiple_of(4), "a copy begins on a word");
        Place { memory: self.memory.clone(), offset: self.offset }
    }
}

impl<'a, T> From<&'a Array<T>> for Slice<'a, T> {
    fn from(array: &'a Array<T>) -> Self {
        array.slice(..)
    }
}

impl<'a> From<&'a Memory> for Slice<'a, u8> {
    fn from(memory: &'a Memory) -> Self {
        memory.slice(..)
    }
}

/// Pixels on the device. Clones share them.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub handle: Handle,
    pub size: [u32; 2],
    /// Its own, or for a caller's texture the nearest.
    pub format: TargetFormat,
    /// Whether kernels can write it. Any other takes only a [`Presentation`](super::Presentation).
    pub is_direct: bool,
    /// Whether it can be copied from.
    pub is_readable: bool,
}

impl Image {
    pub fn row_bytes(&self) -> usize {
        self.size[0] as usize * self.format.pixel_bytes()
    }

    /// The least distance between rows in memory at which one copy moves them all.
    pub fn pitch(&self, limits: Limits) -> usize {
        self.row_bytes().next_multiple_of(limits.row_alignment)
    }
}
