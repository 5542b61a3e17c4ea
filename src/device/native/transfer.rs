//! Moving bytes between the host and the device.

use std::collections::VecDeque;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Native;
use super::driver::Driver;
use crate::device::seam::{Handle, Memory};
use crate::device::staging::{Pinned, Transfers};
use crate::device::traffic::Meter;
use crate::{Error, Result};

/// Writes of up to this size do not wait for earlier work.
const SMALL_BYTES: usize = 256 << 10;
/// With this many small transfers in flight, the next waits for the oldest.
const MAX_SPARES: usize = 16;

/// Pinned memory that carries one transfer at a time. It outlives that transfer.
pub struct Mailbox<D: Driver> {
    _pages: D::Pages,
    contents: NonNull<[u8]>,
    transfer: Option<D::Event>,
    driver: Arc<D>,
}

// SAFETY: `contents` points into `_pages`, which any thread may own, and is reached only through
// `&mut self`.
unsafe impl<D: Driver> Send for Mailbox<D> {}
// SAFETY: As above.
unsafe impl<D: Driver> Sync for Mailbox<D> {}

impl<D: Driver> Mailbox<D> {
    fn new(driver: &Arc<D>, bytes: usize) -> Result<Self> {
        let (_pages, start) = driver.pin(bytes)?;
        // SAFETY: The pages hold `bytes` at `start`, and nothing else knows of them yet.
        unsafe { start.write_bytes(0, bytes) };
        let contents = NonNull::slice_from_raw_parts(start, bytes);
        Ok(Self { _pages, contents, transfer: None, driver: Arc::clone(driver) })
    }

    fn is_idle(&self) -> bool {
        self.transfer.as_ref().is_none_or(|end| self.driver.has_reached(end))
    }

    /// Waits for the transfer.
    pub fn open(&mut self) -> Result<&mut [u8]> {
        self.transfer.take().map_or(Ok(()), |end| self.driver.wait(&end))?;
        // SAFETY: The pages are alive and initialised, and the device has finished with them.
        Ok(unsafe { self.contents.as_mut() })
    }

    fn send(&mut self, bytes: &[u8], to: &Memory, offset: u64) -> Result<()> {
        let driver = Arc::clone(&self.driver);
        let words = &mut self.open()?[..bytes.len().next_multiple_of(4)];
        words[..bytes.len()].copy_from_slice(bytes);
        if !words.is_empty() {
            // SAFETY: Both `open` and `drop` wait for `transfer`.
            self.transfer = Some(unsafe { driver.upload(words, (to.handle.own(), offset)) }?);
        }
        Ok(())
    }

    pub fn fetch(&mut self, from: &Memory, bytes: Range<u64>) -> Result<()> {
        let driver = Arc::clone(&self.driver);
        let room = &mut self.open()?[..(bytes.end - bytes.start) as usize];
        if !room.is_empty() {
            let from = (from.handle.own(), bytes.start);
            // SAFETY: Both `open` and `drop` wait for `transfer`.
            self.transfer = Some(unsafe { driver.download(from, room) }?);
        }
        Ok(())
    }
}

impl<D: Driver> Drop for Mailbox<D> {
    fn drop(&mut self) {
        // A transfer that failed has ended too.
        self.open().ok();
    }
}

/// Makes transfers and counts them. It keeps mailboxes for small ones, since pinning is slow.
pub struct Courier<D: Driver> {
    driver: Arc<D>,
    pub meter: Meter,
    /// Oldest first.
    spares: Mutex<VecDeque<Mailbox<D>>>,
}

impl<D: Driver> Courier<D> {
    pub fn new(driver: &Arc<D>) -> Self {
        Self { driver: Arc::clone(driver), meter: Meter::default(), spares: Mutex::default() }
    }

    pub fn take(&self, bytes: usize) -> Result<Mailbox<D>> {
        let spare = {
            let mut spares = self.spares.lock();
            let is_full = spares.len() >= MAX_SPARES;
            spares.pop_front_if(|oldest| bytes <= SMALL_BYTES && (is_full || oldest.is_idle()))
        };
        spare.map_or_else(|| Mailbox::new(&self.driver, bytes.max(SMALL_BYTES)), Ok)
    }

    pub fn put_back(&self, mailbox: Mailbox<D>) {
        if mailbox.contents.len() == SMALL_BYTES {
            self.spares.lock().push_back(mailbox);
        }
    }

    pub fn write(&self, memory: &Memory, offset: u64, bytes: &[u8]) -> Result<()> {
        self.meter.count_upload(bytes.len());
        if bytes.len() > SMALL_BYTES {
            // SAFETY: `bytes` stays borrowed until the wait is over.
            let end = unsafe { self.driver.upload(bytes, (memory.handle.own(), offset)) }?;
            return self.driver.wait(&end);
        }
        let mut mailbox = self.take(bytes.len())?;
        mailbox.send(bytes, memory, offset)?;
        self.put_back(mailbox);
        Ok(())
    }

    pub fn read(&self, from: &Handle, offset: u64, bytes: &mut [u8]) -> Result<()> {
        self.meter.count_download(bytes.len());
        if bytes.is_empty() {
            return Ok(());
        }
        // SAFETY: `bytes` stays borrowed until the wait is over.
        let end = unsafe { self.driver.download((from.own(), offset), bytes) }?;
        self.driver.wait(&end)
    }
}

struct Pair<D: Driver> {
    courier: Arc<Courier<D>>,
    outgoing: Mailbox<D>,
    incoming: Mailbox<D>,
}

impl<D: Driver> Transfers for Native<D> {
    fn pin(&self, bytes: u64) -> Result<Box<dyn Pinned>> {
        let limit = self.driver.largest_allocation().min(isize::MAX as u64);
        Error::check_limit("bytes in one allocation", bytes, limit)?;
        let mailbox = || Mailbox::new(&self.driver, bytes as usize);
        let courier = Arc::clone(&self.courier);
        Ok(Box::new(Pair { courier, outgoing: mailbox()?, incoming: mailbox()? }))
    }
}

impl<D: Driver> Pinned for Pair<D> {
    fn upload(&mut self, bytes: &[u8], to: &Memory, offset: u64) -> Result<()> {
        self.courier.meter.count_upload(bytes.len());
        self.outgoing.send(bytes, to, offset)
    }

    fn download(&mut self, from: &Memory, bytes: Range<u64>) -> Result<()> {
        self.courier.meter.count_download((bytes.end - bytes.start) as usize);
        self.incoming.fetch(from, bytes)
    }

    fn downloaded(&mut self) -> Result<&[u8]> {
        Ok(self.incoming.open()?)
    }
}
