//! Transfers of any size, in parts, so that staging memory stays small and the host's copy of one
//! part overlaps the device's copy of the next.

use super::{Gpu, Image, Memory, Readback, Recorder, Submission};
use crate::{Result, parallel};

/// With a submission's trailer, a part fills a staging buffer of 8 MiB.
const PART_BYTES: usize = (8 << 20) - 256;

impl Gpu {
    /// Writes `bytes` from a word on, and zeros to the rest of their last word.
    pub fn write(&self, to: &Memory, offset: u64, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() || self.hal.try_write(to, offset, bytes)? {
            self.traffic.count_upload(bytes.len());
            return Ok(());
        }
        let mut recorder = self.record();
        for (part, start) in bytes.chunks(PART_BYTES).zip((offset..).step_by(PART_BYTES)) {
            recorder.upload(to.slice(start..), part)?;
            recorder.flush()?;
        }
        Ok(())
    }

    /// Reads from a word on, after earlier work.
    pub async fn read(&self, from: &Memory, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let request = |recorder: &mut Recorder<'_>, start: usize, len: usize| {
            let start = offset + start as u64;
            recorder.read_back(from.slice(start..start + len as u64))
        };
        self.read_in_parts(bytes, PART_BYTES, request, parallel::copy).await
    }

    /// Reads a readable image into tightly packed rows, after earlier work.
    pub async fn read_image(&self, image: &Image, pixels: &mut [u8]) -> Result<()> {
        let (row_bytes, pitch) = (image.row_bytes(), image.pitch(self.limits()));
        let request = |recorder: &mut Recorder<'_>, start: usize, len: usize| {
            let [top, bottom] = [start, start + len].map(|bytes| (bytes / row_bytes) as u32);
            recorder.read_back_rows(image, top..bottom)
        };
        let unpad = |from: &[u8], to: &mut [u8]| {
            let rows = parallel::COPY_BYTES.div_ceil(pitch);
            let bands = from.chunks(rows * pitch).zip(to.chunks_mut(rows * row_bytes));
            parallel::for_each(bands, |(from, to)| {
                for (from, to) in from.chunks(pitch).zip(to.chunks_mut(row_bytes)) {
                    to.copy_from_slice(&from[..row_bytes]);
                }
            });
        };
        let rows = (PART_BYTES / pitch).max(1);
        self.read_in_parts(pixels, rows * row_bytes, request, unpad).await
    }

    async fn read_in_parts(
        &self,
        bytes: &mut [u8],
        part_bytes: usize,
        request: impl Fn(&mut Recorder<'_>, usize, usize) -> Readback<u8>,
        deliver: impl Fn(&[u8], &mut [u8]),
    ) -> Result<()> {
        let mut parts = bytes.chunks_mut(part_bytes).zip((0..).step_by(part_bytes));
        let mut start_next = || -> Result<Option<(Submission, _, _)>> {
            let Some((part, start)) = parts.next() else { return Ok(None) };
            let mut recorder = self.record();
            let readback = request(&mut recorder, start, part.len());
            Ok(Some((recorder.submit()?, readback, part)))
        };
        let mut next = start_next()?;
        while let Some((submission, readback, part)) = next {
            next = start_next()?;
            deliver(submission.await?.get(&readback)?, part);
        }
        Ok(())
    }
}
