//! Transfers that do not block, through reusable pinned memory.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice};

use super::buffer::{WORD, byte_size, record_write};
use super::gpu::{Readback, Recorder, Report, StagingPool, Submission, block_on};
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
    /// `None` on the CPU back end.
    pool: Option<Arc<StagingPool>>,
    download: Option<Download>,
    /// The last download on the CPU back end.
    copied: Vec<T>,
}

struct Download {
    /// It gives way to its report.
    submission: Option<Submission>,
    report: Option<Result<Report>>,
    words: Readback<u8>,
    /// Where the elements lie in those words.
    bytes: Range<usize>,
}

impl<T: Pod> Staging<T> {
    /// Staging memory for transfers of up to `capacity` elements.
    pub fn new(device: &Device, capacity: usize) -> Result<Self> {
        // A download that starts inside a word brings the whole word.
        let words = byte_size::<T>(capacity).div_ceil(WORD as u64) + 1;
        let bytes = usize::try_from(words.saturating_mul(WORD as u64)).unwrap_or(usize::MAX);
        let pool = device.gpu().map(|gpu| StagingPool::fixed(gpu, bytes)).transpose()?;
        Ok(Self { device: device.clone(), capacity, pool, download: None, copied: Vec::new() })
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
        let Some((pool, (gpu, memory))) = self.pool.as_ref().zip(buffer.on_gpu()) else {
            return buffer.write(offset, values);
        };
        let mut recorder = Recorder::new(gpu, pool);
        record_write(&mut recorder, memory, offset * size_of::<T>(), cast_slice(values))?;
        recorder.flush()
    }

    /// Starts to fetch `range` of `buffer`, as earlier work leaves it.
    pub fn download(&mut self, buffer: &Buffer<T>, range: Range<usize>) -> Result<()> {
        self.check(buffer, range.start, range.len())?;
        self.download = None;
        let Some((pool, (gpu, memory))) = self.pool.as_ref().zip(buffer.on_gpu()) else {
            self.copied.clear();
            self.copied.extend_from_slice(&buffer.on_host().read()[range.start..][..range.len()]);
            return Ok(());
        };
        let (start, bytes) = (range.start * size_of::<T>(), range.len() * size_of::<T>());
        let lead = start % WORD;
        let words = (start - lead) as u64..(start + bytes).next_multiple_of(WORD) as u64;
        let mut recorder = Recorder::new(gpu, pool);
        let words = recorder.read_back(memory.slice(words));
        let submission = Some(recorder.submit()?);
        self.download =
            Some(Download { submission, report: None, words, bytes: lead..lead + bytes });
        Ok(())
    }

    /// Waits for the last download and lends its elements. Before the first there are none.
    pub fn downloaded(&mut self) -> Result<&[T]> {
        block_on(self.downloaded_async())
    }

    /// The awaited form of [`downloaded`](Self::downloaded).
    pub async fn downloaded_async(&mut self) -> Result<&[T]> {
        let Some(download) = &mut self.download else { return Ok(&self.copied) };
        if let Some(submission) = &mut download.submission {
            download.report = Some(submission.await);
            download.submission = None;
        }
        match &download.report {
            Some(Ok(report)) if !download.bytes.is_empty() => {
                Ok(cast_slice(&report.get(&download.words)?[download.bytes.clone()]))
            }
            Some(Err(error)) => Err(error.clone()),
            _ => Ok(&[]),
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
        block_on(self.synchronize_async())
    }

    /// The awaited form of [`synchronize`](Self::synchronize).
    pub async fn synchronize_async(&self) -> Result<()> {
        let Some(gpu) = self.gpu() else { return Ok(()) };
        let submission = gpu.record().submit()?;
        submission.await.map(drop)
    }
}
