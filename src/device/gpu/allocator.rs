//! Recycling device memory. A driver takes some 40 ms to find and clear a GiB, which is sixty times
//! as long as a scan of it.
//!
//! A block can be reused as soon as its last handle is gone, even with work on it in flight,
//! because its next user's work is submitted later and so runs later.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::hal::Handle;
use super::{Array, Gpu, Memory};
use crate::{Device, Result};

const DEFAULT_LIMIT: u64 = 4 << 30;
/// So much may be cached however little was in use.
const SMALL_CACHE: u64 = 32 << 20;
const MAX_BLOCKS: usize = 1024;
/// A block that this many submissions had no use for is freed.
const MAX_AGE: u64 = 1024;
/// Working memory is a multiple of the kernels' largest element.
const QUAD_BYTES: u64 = 16;

/// The device memory behind windrule's buffers, bitmaps, meshes and work. Targets are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryUse {
    /// The bytes that something holds.
    pub in_use: u64,
    /// The bytes that nothing holds, which are kept for reuse.
    pub cached: u64,
}

impl Device {
    /// How much device memory is in use and how much is cached. Both are zero on the CPU back end.
    pub fn memory_use(&self) -> MemoryUse {
        self.gpu().map_or_else(MemoryUse::default, |gpu| gpu.allocator.0.lock().usage)
    }

    /// Gives all cached memory back to the driver, after waiting for the work in flight.
    ///
    /// Memory that you drop is kept for later calls, since allocating takes longer than most
    /// operations. windrule trims by itself when it runs out; call this to make room for others.
    pub fn trim(&self) -> Result<()> {
        self.gpu().map_or(Ok(()), Gpu::trim)
    }

    /// Sets the most bytes that are cached, which is 4 GiB at first. Zero turns recycling off.
    ///
    /// Whatever the limit, the cache holds at most 32 MiB or twice the most that was in use at
    /// once, and frees what 1,024 submissions in a row had no use for.
    pub fn set_cache_limit(&self, bytes: u64) {
        if let Some(gpu) = self.gpu() {
            gpu.allocator.update(|cache| cache.limit = bytes);
        }
    }
}

impl Gpu {
    /// Zeroed memory whose allocation has exactly `bytes`. `what` names it in errors.
    pub fn allocate(&self, what: &'static str, bytes: u64) -> Result<Memory> {
        let (memory, is_recycled) = self.take(what, bytes, bytes)?;
        if is_recycled {
            let mut recorder = self.record();
            recorder.clear(&memory);
            recorder.flush()?;
        }
        Ok(memory)
    }

    /// The same, holding anything.
    pub fn allocate_uninit(&self, what: &'static str, bytes: u64) -> Result<Memory> {
        Ok(self.take(what, bytes, bytes)?.0)
    }

    /// `len` elements that hold anything, padded to a multiple of 16 bytes.
    ///
    /// The allocation is rounded up by as much as an eighth, so that it serves other lengths too.
    pub fn array<T>(&self, what: &'static str, len: u64) -> Result<Array<T>> {
        let bytes = len.saturating_mul(size_of::<T>() as u64).clamp(1, u64::MAX / 4);
        let bytes = bytes.next_multiple_of(QUAD_BYTES);
        let rounded = bytes.next_multiple_of((bytes.next_power_of_two() / 16).max(256));
        let capacity = if rounded <= self.limits().binding_bytes { rounded } else { bytes };
        Ok(Array::new(self.take(what, bytes, capacity)?.0, len))
    }

    /// The memory, and whether it has been used before.
    fn take(&self, what: &'static str, bytes: u64, capacity: u64) -> Result<(Memory, bool)> {
        let cached = self.allocator.0.lock().take(capacity);
        let is_recycled = cached.is_some();
        let allocate = || self.retry_after_trim(|| self.hal.allocate(what, capacity));
        let handle = cached.map_or_else(allocate, Ok)?;
        self.allocator.0.lock().note_use(capacity);
        let mut block = Block::foreign(handle);
        (block.capacity, block.allocator) = (capacity, Arc::downgrade(&self.allocator));
        Ok((Memory { block: Arc::new(block), bytes }, is_recycled))
    }
}

/// An allocation that is in use.
pub struct Block {
    pub handle: Handle,
    capacity: u64,
    allocator: Weak<Allocator>,
    is_exposed: AtomicBool,
    is_lent: AtomicBool,
}

impl Block {
    pub fn foreign(handle: Handle) -> Self {
        let (is_exposed, is_lent) = Default::default();
        Self { handle, capacity: 0, allocator: Weak::new(), is_exposed, is_lent }
    }

    pub fn expose(&self) {
        self.is_exposed.store(true, Ordering::Relaxed);
    }

    pub fn lend(&self) {
        self.is_lent.store(true, Ordering::Relaxed);
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let Some(allocator) = self.allocator.upgrade() else { return };
        let is_reusable = !*self.is_exposed.get_mut() || *self.is_lent.get_mut();
        allocator.update(|cache| {
            cache.usage.in_use -= self.capacity;
            if is_reusable && self.capacity <= cache.limit {
                cache.usage.cached += self.capacity;
                let (handle, bytes, since) =
                    (self.handle.clone(), self.capacity, cache.submissions);
                cache.idle.push_back(Idle { handle, bytes, since });
            }
        });
    }
}

#[derive(Default)]
pub struct Allocator(Mutex<Cache>);

impl Allocator {
    pub fn trim(&self) {
        let _freed = {
            let mut cache = self.0.lock();
            (cache.usage.cached, cache.peak) = (0, cache.usage.in_use);
            std::mem::take(&mut cache.idle)
        };
    }

    /// Counts a submission.
    pub fn age(&self) {
        self.update(|cache| cache.submissions += 1);
    }

    /// Changes the cache, then frees what is over its bounds. Freeing can be slow, so it is done
    /// without the lock.
    fn update(&self, change: impl FnOnce(&mut Cache)) {
        let _freed: Vec<_> = {
            let mut cache = self.0.lock();
            change(&mut cache);
            std::iter::from_fn(|| cache.evict()).collect()
        };
    }
}

struct Cache {
    /// Least recently used first.
    idle: VecDeque<Idle>,
    usage: MemoryUse,
    /// The most bytes in use since the last trim.
    peak: u64,
    limit: u64,
    submissions: u64,
}

struct Idle {
    handle: Handle,
    bytes: u64,
    /// The count of submissions when it was handed back.
    since: u64,
}

impl Default for Cache {
    fn default() -> Self {
        let (idle, usage) = Default::default();
        Self { idle, usage, peak: 0, limit: DEFAULT_LIMIT, submissions: 0 }
    }
}

impl Cache {
    fn take(&mut self, bytes: u64) -> Option<Handle> {
        let idle = self.idle.remove(self.idle.iter().rposition(|idle| idle.bytes == bytes)?)?;
        self.usage.cached -= bytes;
        Some(idle.handle)
    }

    fn note_use(&mut self, bytes: u64) {
        self.usage.in_use += bytes;
        self.peak = self.peak.max(self.usage.in_use);
    }

    fn evict(&mut self) -> Option<Idle> {
        let bound = self.limit.min(SMALL_CACHE.max(2 * self.peak));
        let is_over = self.usage.cached > bound || self.idle.len() > MAX_BLOCKS;
        let now = self.submissions;
        let oldest = self.idle.pop_front_if(|oldest| is_over || now - oldest.since > MAX_AGE)?;
        self.usage.cached -= oldest.bytes;
        Some(oldest)
    }
}
