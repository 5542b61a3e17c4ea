//! Copies between buffers, and uploads of rows.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{Buffer, Storage, THREADS, WINDOW, WORD, binding_around, check_range};
use crate::device::gpu::{Kernel, MAX_GROUPS, Memory, Recorder, Resource};
use crate::{Error, Result};

/// The words that a workgroup of the `copy` kernel moves.
const COPY_GROUP_WORDS: u32 = 4 * THREADS;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CopyParams {
    source_start: u32,
    start: u32,
    count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Params {
    source_start: u32,
    start: u32,
    end: u32,
    width: u32,
    pitch: u32,
}

/// Rows of `width` units that begin `pitch` apart.
#[derive(Clone, Copy)]
struct Rows {
    start: usize,
    width: usize,
    pitch: usize,
    count: usize,
}

impl Rows {
    /// The distance from the start of the first row to the end of the last.
    fn extent(self) -> usize {
        self.pitch.saturating_mul(self.count - 1).saturating_add(self.width)
    }

    fn in_bytes<T>(self) -> Self {
        // A lone row's pitch is never used, so it may be of any size.
        let pitch = if self.count == 1 { self.width } else { self.pitch };
        let [start, width, pitch] = [self.start, self.width, pitch].map(|n| n * size_of::<T>());
        Self { start, width, pitch, count: self.count }
    }
}

impl<T: Pod> Buffer<T> {
    /// Overwrites the elements from `offset` on with `range` of `source`, on the device.
    ///
    /// `source` may be this buffer, and the two ranges may overlap.
    pub fn copy_from(&self, offset: usize, source: &Self, range: Range<usize>) -> Result<()> {
        self.device.check_owns("source buffer", &source.device)?;
        let count = range.len();
        check_range(range.start, count, source.len)?;
        check_range(offset, count, self.len)?;
        match (&self.storage, &source.storage) {
            _ if count == 0 => Ok(()),
            (Storage::Gpu(to), Storage::Gpu(from)) if to != from => {
                let mut recorder = self.device.gpu().expect("the buffer is on a GPU").record();
                let row = Rows { start: offset, width: count, pitch: count, count: 1 };
                copy_rows(
                    &mut recorder,
                    from,
                    range.start * size_of::<T>(),
                    to,
                    row.in_bytes::<T>(),
                )?;
                recorder.flush()
            }
            (Storage::Gpu(_), _) => {
                let spare = Self::uninit(&self.device, count)?;
                spare.copy_from(0, source, range)?;
                self.copy_from(offset, &spare, 0..count)
            }
            (Storage::Host(to), _) => {
                let from = source.on_host();
                // Locking in order of address lets two threads copy in opposite directions.
                let (mut to, from) = match Arc::as_ptr(to).cmp(&std::ptr::from_ref(from)) {
                    std::cmp::Ordering::Equal => {
                        to.write().copy_within(range, offset);
                        return Ok(());
                    }
                    std::cmp::Ordering::Less => (to.write(), from.read()),
                    std::cmp::Ordering::Greater => {
                        let from = from.read();
                        (to.write(), from)
                    }
                };
                to[offset..][..count].copy_from_slice(&from[range]);
                Ok(())
            }
        }
    }

    /// Uploads a rectangle of `[width, height]` elements, leaving the gaps between its rows alone.
    ///
    /// Row `y` is read from `values[y * values_pitch..]` and written at `offset + y * pitch`.
    pub fn write_rows(
        &self,
        offset: usize,
        pitch: usize,
        values: &[T],
        values_pitch: usize,
        [width, height]: [usize; 2],
    ) -> Result<()> {
        let least_pitch = pitch.min(values_pitch) as u64;
        Error::check_limit("elements in a row, given its pitch", width as u64, least_pitch)?;
        if width == 0 || height == 0 {
            return Ok(());
        }
        let rows = Rows { start: offset, width, pitch, count: height };
        check_range(offset, rows.extent(), self.len)?;
        check_range(0, Rows { pitch: values_pitch, ..rows }.extent(), values.len())?;

        let sources = values.chunks(values_pitch).take(height).map(|row| &row[..width]);
        let Some((gpu, memory)) = self.on_gpu() else {
            for (row, source) in self.on_host().write()[offset..].chunks_mut(pitch).zip(sources) {
                row[..width].copy_from_slice(source);
            }
            return Ok(());
        };
        let packed = Self::from_slice(&self.device, &sources.collect::<Vec<_>>().concat())?;
        let (_, packed) = packed.on_gpu().expect("both buffers are on one device");
        let mut recorder = gpu.record();
        copy_rows(&mut recorder, packed, 0, memory, rows.in_bytes::<T>())?;
        recorder.flush()
    }
}

/// Uploads `bytes` to any place, and keeps the bytes around them.
pub fn record_write(
    recorder: &mut Recorder<'_>,
    to: &Memory,
    start: usize,
    bytes: &[u8],
) -> Result<()> {
    let width = bytes.len();
    if width == 0 {
        return Ok(());
    }
    if start.is_multiple_of(WORD) && width.is_multiple_of(WORD) {
        return recorder.upload(to.slice(start as u64..), bytes);
    }
    let aligned = recorder.array_of("an upload", bytes)?;
    copy_rows(recorder, &aligned, 0, to, Rows { start, width, pitch: width, count: 1 })
}

/// Copies the consecutive bytes of `from` that begin at `source_start` into `rows` of `to`.
fn copy_rows(
    recorder: &mut Recorder<'_>,
    from: &Memory,
    source_start: usize,
    to: &Memory,
    rows: Rows,
) -> Result<()> {
    let Rows { start, width, pitch, count } = rows;
    let bytes = width * count;
    if width == pitch && [source_start, start, bytes].iter().all(|n| n.is_multiple_of(WORD)) {
        return copy_words(recorder, (from, source_start), (to, start), bytes);
    }
    // A window holds either several rows or a part of one.
    let band = (WINDOW / pitch).max(1);
    for y in (0..count).step_by(band) {
        for x in (0..width).step_by(WINDOW) {
            let window = Rows {
                start: start + y * pitch + x,
                width: WINDOW.min(width - x),
                pitch: WINDOW.min(pitch),
                count: band.min(count - y),
            };
            copy_window(recorder, from, source_start + y * width + x, to, window)?;
        }
    }
    Ok(())
}

/// Copies whole words. For all but a few, a kernel is faster than the driver's own copy.
fn copy_words(
    recorder: &mut Recorder<'_>,
    (from, source_start): (&Memory, usize),
    (to, start): (&Memory, usize),
    bytes: usize,
) -> Result<()> {
    if bytes < 1 << 20 {
        let [from_offset, to_offset, bytes] = [source_start, start, bytes].map(|n| n as u64);
        recorder.copy(from.slice(from_offset..from_offset + bytes), to.slice(to_offset..));
        return Ok(());
    }
    // Each binding may begin up to 256 bytes early.
    let bindable = (recorder.gpu().limits().binding_bytes - 256) / 256 * 256;
    let window = bindable.min(u64::from(MAX_GROUPS * COPY_GROUP_WORDS) * WORD as u64) as usize;
    (0..bytes).step_by(window).try_for_each(|done| {
        let len = window.min(bytes - done);
        let [read, written] =
            [source_start, start].map(|at| binding_around(at + done..at + done + len));
        let words = |bytes: usize| (bytes / WORD) as u32;
        let params = CopyParams {
            source_start: words(source_start + done - read.start as usize),
            start: words(start + done - written.start as usize),
            count: words(len),
        };
        let resources =
            [("source", Resource::Memory(from, read)), ("words", Resource::Memory(to, written))];
        let groups = params.count.div_ceil(COPY_GROUP_WORDS);
        recorder.run(&Kernel::new("device/copy"), &resources, &params, groups)
    })
}

/// Does the work of [`copy_rows`] within one window, at any alignment.
fn copy_window(
    recorder: &mut Recorder<'_>,
    from: &Memory,
    source_start: usize,
    to: &Memory,
    rows: Rows,
) -> Result<()> {
    let read = binding_around(source_start..source_start + rows.width * rows.count);
    let written = binding_around(rows.start..rows.start + rows.extent());
    let start = (rows.start as u64 - written.start) as u32;
    let params = Params {
        source_start: (source_start as u64 - read.start) as u32,
        start,
        end: start + rows.extent() as u32,
        width: rows.width as u32,
        pitch: rows.pitch as u32,
    };
    let resources =
        [("source", Resource::Memory(from, read)), ("words", Resource::Memory(to, written))];
    let groups = params.end.div_ceil(WORD as u32 * THREADS);
    recorder.run(&Kernel::new("device/copy_rows"), &resources, &params, groups)?;
    recorder.flush_if_long()
}

#[test]
fn params_match_the_shaders() {
    use crate::device::shader_checks::assert_layout;
    assert_layout!("device/copy", CopyParams { source_start, start, count });
    assert_layout!("device/copy_rows", Params { source_start, start, end, width, pitch });
}
