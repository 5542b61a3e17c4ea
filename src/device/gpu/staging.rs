//! Recycling the mapped or pinned memory that transfers go through. Pinning takes longer than
//! filling.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::hal::{Direction, Fence, HostMemory};
use super::{CAN_BLOCK, Gpu};
use crate::Result;

/// The smallest buffer in each [`Direction`]. Several small uploads share one.
const MIN_BYTES: [usize; 2] = [64 << 10, 4 << 10];
/// Larger uploads are split over several buffers.
const MAX_UPLOAD_BYTES: usize = 16 << 20;
/// With this many buffers or bytes of one size in flight, the next transfer waits for the oldest.
const MAX_ALIKE: usize = 64;
const MAX_ALIKE_BYTES: usize = 64 << 20;
/// The most that is kept for each direction.
const MAX_KEPT_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct StagingPool {
    /// For each direction, oldest first. Some may be in flight.
    kept: [Mutex<VecDeque<StagingBuffer>>; 2],
    /// If set, the pool has one buffer of this size for each direction.
    fixed_bytes: Option<usize>,
}

impl StagingPool {
    /// A pool for one upload and one download of up to `bytes` at a time, allocated now.
    pub fn fixed(gpu: &Gpu, bytes: usize) -> Result<Arc<Self>> {
        let bytes = bytes.saturating_add(gpu.hal.trailer_bytes(0) + super::recorder::ALIGNMENT);
        let pool = Arc::new(Self { fixed_bytes: Some(bytes), ..Self::default() });
        pool.take(gpu, bytes, Direction::Upload)?;
        pool.take(gpu, bytes, Direction::Download)?;
        Ok(pool)
    }

    pub(super) fn largest_upload(&self) -> usize {
        self.fixed_bytes.unwrap_or(MAX_UPLOAD_BYTES)
    }

    /// A buffer of at least `bytes` that no submission is using.
    pub(super) fn take(
        self: &Arc<Self>,
        gpu: &Gpu,
        bytes: usize,
        direction: Direction,
    ) -> Result<Lease> {
        let least = MIN_BYTES[direction as usize];
        let bytes = self.fixed_bytes.unwrap_or_else(|| bytes.max(least).next_power_of_two());
        let mut buffer = match self.reusable(bytes, direction) {
            Some(buffer) => buffer,
            None => {
                let memory = gpu.retry_after_trim(|| gpu.hal.allocate_staging(bytes, direction))?;
                StagingBuffer { memory, bytes, fence: None }
            }
        };
        buffer.fence.take().map_or(Ok(()), |fence| fence.wait())?;
        Ok(Lease { buffer: Some(buffer), pool: Arc::clone(self), direction })
    }

    /// The oldest buffer of this size, if it is idle or there are too many to add another.
    fn reusable(&self, bytes: usize, direction: Direction) -> Option<StagingBuffer> {
        let kept = &self.kept[direction as usize];
        let (oldest, alike) = {
            let mut kept = kept.lock();
            let at = kept.iter().position(|buffer| buffer.bytes == bytes)?;
            let alike = kept.iter().filter(|buffer| buffer.bytes == bytes).count();
            (kept.remove(at)?, alike)
        };
        let is_full =
            self.fixed_bytes.is_some() || alike >= MAX_ALIKE || alike * bytes >= MAX_ALIKE_BYTES;
        if (is_full && CAN_BLOCK) || oldest.fence.as_ref().is_none_or(|fence| fence.poll(None)) {
            return Some(oldest);
        }
        kept.lock().push_front(oldest);
        None
    }

    fn put_back(&self, buffer: StagingBuffer, direction: Direction) {
        let _freed: Vec<_> = {
            let mut kept = self.kept[direction as usize].lock();
            kept.push_back(buffer);
            let mut bytes: usize = kept.iter().map(|buffer| buffer.bytes).sum();
            let evict = || {
                let is_over = bytes > MAX_KEPT_BYTES && self.fixed_bytes.is_none();
                kept.pop_front_if(|_| is_over).inspect(|oldest| bytes -= oldest.bytes)
            };
            std::iter::from_fn(evict).collect()
        };
    }

    pub(super) fn trim(&self) {
        let _freed = self.kept.each_ref().map(|kept| std::mem::take(&mut *kept.lock()));
    }
}

struct StagingBuffer {
    memory: Box<dyn HostMemory>,
    bytes: usize,
    /// The end of the last submission that used it.
    fence: Option<Arc<dyn Fence>>,
}

impl Drop for StagingBuffer {
    fn drop(&mut self) {
        if let Some(fence) = self.fence.take().filter(|_| CAN_BLOCK) {
            // A submission that failed has ended too.
            fence.wait().ok();
        }
    }
}

/// A staging buffer that goes back to its pool when dropped.
pub struct Lease {
    /// `None` only while it is being dropped.
    buffer: Option<StagingBuffer>,
    pool: Arc<StagingPool>,
    direction: Direction,
}

impl Lease {
    pub fn bytes(&self) -> usize {
        self.buffer().bytes
    }

    pub fn write(&mut self, offset: usize, parts: &[&[u8]]) -> Result<()> {
        let buffer = self.buffer_mut();
        assert!(buffer.fence.is_none(), "staging memory is written before it is submitted");
        // SAFETY: No submission has had it since `take` waited for the last.
        unsafe { buffer.memory.write(offset, parts) }
    }

    pub fn read(&self) -> Result<&[u8]> {
        let buffer = self.buffer();
        assert!(buffer.fence.is_none(), "staging memory is read once its submission has ended");
        // SAFETY: As was just checked.
        unsafe { buffer.memory.read() }
    }

    /// The memory, for a batch whose fence must then be given to [`in_use_until`](Self::in_use_until).
    pub fn memory(&mut self) -> &mut dyn HostMemory {
        &mut *self.buffer_mut().memory
    }

    pub fn in_use_until(&mut self, fence: &Arc<dyn Fence>) {
        self.buffer_mut().fence = Some(Arc::clone(fence));
    }

    /// Waits for its submission, which takes no time if that has ended.
    pub fn reclaim(&mut self) -> Result<()> {
        self.buffer_mut().fence.take().map_or(Ok(()), |fence| fence.wait())
    }

    /// Frees a buffer that a failure has left in an unknown state.
    pub fn discard(mut self) {
        self.buffer = None;
    }

    fn buffer(&self) -> &StagingBuffer {
        self.buffer.as_ref().expect("a lease has its buffer")
    }

    fn buffer_mut(&mut self) -> &mut StagingBuffer {
        self.buffer.as_mut().expect("a lease has its buffer")
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(mut buffer) = self.buffer.take() {
            buffer.memory.end_read();
            self.pool.put_back(buffer, self.direction);
        }
    }
}
