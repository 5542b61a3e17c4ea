//! Transfers that do not block, through reusable pinned memory.

use std::fmt;
use std::ops::Range;

use bytemuck::{Pod, cast_slice};

use super::buffer::{WORD, byte_size};
use super::seam::{Batch, Memory};
use super::{Buffer, Device, check_range};
use crate::{Error, Result};

/// Host memory that a device reaches directly, for transfers that overlap other work.
///
/// It carries one upload and one download of up to `capacity` elements at a time. Use several in
/// turn to keep more in flight.
///
/// ```
/// use windrule::{Buffer, Device, Staging};
///
/// let device = Device::auto()?;
/// let buffer = Buffer::<u32>::zeroed(&device, 4)?;
/// let mut staging = Staging::new(&device, 4)?;
/// staging.upload(&buffer, 1, &[7, 8])?;
/// staging.download(&buffer, 0..3)?;
/// assert_eq!(staging.downloaded()?, [0, 7, 8]);
/// # Ok::<(), windrule::Error>(())
/// ```
pub struct Staging<T> {
    device: Device,
    capacity: usize,
    /// `None` on the CPU twin.
    pinned: Option<Box<dyn Pinned>>,
    /// Where the last download lies in the pinned memory, in bytes.
    arriving: Range<usize>,
    /// The last download on the CPU twin.
    copied: Vec<T>,
}

/// The part of the seam that moves data through staging memory.
pub trait Transfers {
    /// Pins memory for uploads and downloads of up to `bytes`.
    fn pin(&self, bytes: u64) -> Result<Box<dyn Pinned>>;
}

/// Pinned memory. Its transfers run in order with the device's other work.
pub trait Pinned: Send + Sync {
    /// Waits for the previous upload, and starts one of `bytes`, padded to whole words.
    fn upload(&mut self, bytes: &[u8], to: &Memory, offset: u64) -> Result<()>;

    /// Starts a download, which replaces the previous one.
    fn download(&mut self, from: &Memory, bytes: Range<u64>) -> Result<()>;

    /// Waits for the download, which is at the start of the result.
    fn downloaded(&mut self) -> Result<&[u8]>;
}

impl<T: Pod> Staging<T> {
    /// Staging memory for transfers of up to `capacity` elements.
    pub fn new(device: &Device, capacity: usize) -> Result<Self> {
        // A download that starts inside a word brings the whole word.
        let words = byte_size::<T>(capacity).div_ceil(WORD as u64) + 1;
        let pinned = device.gpu().map(|gpu| gpu.pin(words.saturating_mul(WORD as u64)));
        let (device, pinned) = (device.clone(), pinned.transpose()?);
        Ok(Self { device, capacity, pinned, arriving: 0..0, copied: Vec::new() })
    }

    /// The most elements in one transfer.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Starts to overwrite the elements of `buffer` from `offset` on. Later work sees `values`.
    ///
    /// It waits only for this memory's previous upload.
    pub fn upload(&mut self, buffer: &Buffer<T>, offset: usize, values: &[T]) -> Result<()> {
        self.check(buffer, offset, values.len())?;
        let Some((pinned, (_, memory))) = self.pinned.as_mut().zip(buffer.on_gpu()) else {
            return buffer.write(offset, values);
        };
        let (start, bytes) = (offset * size_of::<T>(), cast_slice::<T, u8>(values));
        if start.is_multiple_of(WORD) && bytes.len().is_multiple_of(WORD) {
            return pinned.upload(bytes, memory, start as u64);
        }
        let aligned = Buffer::zeroed(&self.device, values.len())?;
        pinned.upload(bytes, aligned.on_gpu().expect("the device is a GPU").1, 0)?;
        buffer.copy_from(offset, &aligned, 0..values.len())
    }

    /// Starts to fetch `range` of `buffer`, as earlier work leaves it.
    pub fn download(&mut self, buffer: &Buffer<T>, range: Range<usize>) -> Result<()> {
        self.check(buffer, range.start, range.len())?;
        self.arriving = 0..0;
        let Some((pinned, (_, memory))) = self.pinned.as_mut().zip(buffer.on_gpu()) else {
            self.copied.clear();
            self.copied.extend_from_slice(&buffer.on_host().read()[range.start..][..range.len()]);
            return Ok(());
        };
        let (start, bytes) = (range.start * size_of::<T>(), range.len() * size_of::<T>());
        let lead = start % WORD;
        let words = (start - lead) as u64..(start + bytes).next_multiple_of(WORD) as u64;
        pinned.download(memory, words)?;
        self.arriving = lead..lead + bytes;
        Ok(())
    }

    /// Waits for the last download and lends its elements. Before the first there are none.
    pub fn downloaded(&mut self) -> Result<&[T]> {
        match &mut self.pinned {
            None => Ok(&self.copied),
            Some(_) if self.arriving.is_empty() => Ok(&[]),
            Some(pinned) => Ok(cast_slice(&pinned.downloaded()?[self.arriving.clone()])),
        }
    }

    fn check(&self, buffer: &Buffer<T>, offset: usize, count: usize) -> Result<()> {
        self.device.check_owns("buffer", buffer.device())?;
        check_range(offset, count, buffer.len())?;
        Error::check_limit("elements in one staged transfer", count as u64, self.capacity as u64)
    }
}

impl<T> fmt::Debug for Staging<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (element, backend) = (std::any::type_name::<T>(), self.device.info().backend);
        write!(f, "Staging<{element}>({} on {backend})", self.capacity)
    }
}

impl Device {
    /// Waits until all the work and transfers handed to the device so far are done.
    pub fn synchronize(&self) -> Result<()> {
        self.gpu().map_or(Ok(()), |gpu| gpu.submit(&Batch::default())?.wait().map(drop))
    }
}
