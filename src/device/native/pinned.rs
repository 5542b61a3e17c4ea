//! Page-locked staging memory.

use std::ptr::NonNull;

use super::driver::Driver;
use crate::device::gpu::hal::HostMemory;
use crate::{Result, parallel};

pub struct Pinned<D: Driver> {
    _pages: D::Pages,
    contents: NonNull<[u8]>,
}

// SAFETY: `contents` points into `_pages`, which any thread may own.
unsafe impl<D: Driver> Send for Pinned<D> {}
// SAFETY: A shared reference only reads.
unsafe impl<D: Driver> Sync for Pinned<D> {}

impl<D: Driver> Pinned<D> {
    pub fn new(driver: &D, bytes: usize) -> Result<Self> {
        let (_pages, start) = driver.pin(bytes)?;
        // SAFETY: The pages hold `bytes` at `start`, and nothing else knows of them yet.
        unsafe { start.write_bytes(0, bytes) };
        Ok(Self { _pages, contents: NonNull::slice_from_raw_parts(start, bytes) })
    }

    /// # Safety
    /// The device must not be using these bytes.
    pub unsafe fn range(&mut self, start: usize, bytes: usize) -> &mut [u8] {
        assert!(start + bytes <= self.contents.len(), "past the end of staging memory");
        // SAFETY: The range lies in the pages, which are alive and initialised.
        unsafe { NonNull::slice_from_raw_parts(self.contents.cast().add(start), bytes).as_mut() }
    }
}

impl<D: Driver> HostMemory for Pinned<D> {
    unsafe fn write(&mut self, offset: usize, parts: &[&[u8]]) -> Result<()> {
        // SAFETY: The caller answers for the device.
        let room = unsafe { self.range(offset, parallel::total_bytes(parts)) };
        let runs = parallel::regroup(parts, parallel::COPY_BYTES);
        parallel::for_each(
            runs.iter().zip(room.chunks_mut(parallel::COPY_BYTES)),
            |(run, mut to)| {
                for part in run {
                    to.split_off_mut(..part.len()).expect("it is as long").copy_from_slice(part);
                }
            },
        );
        Ok(())
    }

    unsafe fn read(&self) -> Result<&[u8]> {
        // SAFETY: The pages are alive and initialised, and the caller answers for the device.
        Ok(unsafe { self.contents.as_ref() })
    }
}
