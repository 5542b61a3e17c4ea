//! Recording work, to be submitted in one piece.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, bytes_of, cast_slice};

use super::hal::{Batch, Command, Direction, Fence, Place};
use super::staging::{Lease, StagingPool};
use super::{
    Array, BoundKernel, Gpu, Image, Kernel, MAX_GROUPS, MAX_PARAMS, Memory, Readback, Resource,
    Slice, Submission,
};
use crate::Result;
use crate::parallel::{regroup, total_bytes};

/// Each transfer begins at a multiple of this in its staging memory.
pub(super) const ALIGNMENT: usize = 16;
const LONG_BATCH: usize = 256;

/// Commands in the order in which they will run. Each sees everything that earlier ones wrote.
///
/// Nothing reaches the device before [`flush`](Self::flush) or [`submit`](Self::submit), and
/// dropping the recorder forgets what is left. It keeps alive all that its commands use.
pub struct Recorder<'a> {
    gpu: &'a Gpu,
    staging: &'a Arc<StagingPool>,
    commands: Vec<Command>,
    params: Vec<u8>,
    /// Each buffer, and how much of it is filled.
    uploads: Vec<(Lease, usize)>,
    download_bytes: usize,
    timed: bool,
}

/// Puts one image on another of the same size, unless the first word of `status` is not zero.
pub struct Presentation {
    pub from: Image,
    pub to: Image,
    pub status: Memory,
    /// Whether `from`, premultiplied, goes over what is there and does not replace it.
    pub blend: bool,
}

impl<'a> Recorder<'a> {
    pub(in crate::device) fn new(gpu: &'a Gpu, staging: &'a Arc<StagingPool>) -> Self {
        let (commands, params, uploads) = Default::default();
        Self { gpu, staging, commands, params, uploads, download_bytes: 0, timed: false }
    }

    /// Whether [`submit`](Self::submit) times each launch, where the device can.
    pub fn timed(self, timed: bool) -> Self {
        Self { timed, ..self }
    }

    pub fn gpu(&self) -> &'a Gpu {
        self.gpu
    }

    /// A new [array](Gpu::array) that is cleared here.
    pub fn zeros<T>(&mut self, what: &'static str, len: u64) -> Result<Array<T>> {
        let array = self.gpu.array(what, len)?;
        self.clear::<u8>(&*array);
        Ok(array)
    }

    /// A new [array](Gpu::array) that is filled with `values` here.
    pub fn array_of<T: Pod>(&mut self, what: &'static str, values: &[T]) -> Result<Array<T>> {
        let array = self.gpu.array(what, values.len() as u64)?;
        self.upload(&array, values)?;
        Ok(array)
    }

    pub fn clear<'s, T>(&mut self, slice: impl Into<Slice<'s, T>>) {
        let slice = slice.into();
        if slice.bytes() > 0 {
            self.commands.push(Command::Clear { to: slice.place(), bytes: slice.bytes() });
        }
    }

    /// Copies `from` to the start of `to`, which is in another allocation.
    pub fn copy<'s, T>(&mut self, from: impl Into<Slice<'s, T>>, to: impl Into<Slice<'s, T>>) {
        let (from, to) = (from.into(), to.into());
        assert!(from.len <= to.len, "a copy fits where it goes");
        if from.bytes() > 0 {
            let (from, to, bytes) = (from.place(), to.place(), from.bytes());
            debug_assert!(from.memory != to.memory, "wgpu cannot copy within a buffer");
            self.commands.push(Command::Copy { from, to, bytes });
        }
    }

    /// Writes `values` to the start of `to`, and zeros to the rest of their last word. They are
    /// copied to staging memory now.
    pub fn upload<'s, T: Pod>(&mut self, to: impl Into<Slice<'s, T>>, values: &[T]) -> Result<()> {
        let to = to.into();
        assert!(values.len() as u64 <= to.len, "an upload fits where it goes");
        self.upload_bytes(to.place(), &[cast_slice(values)])
    }

    /// The same for `parts` that go one after another, with no copy to join them first.
    pub fn upload_parts<'s>(
        &mut self,
        to: impl Into<Slice<'s, u8>>,
        parts: &[&[u8]],
    ) -> Result<()> {
        let to = to.into();
        assert!(total_bytes(parts) as u64 <= to.len, "an upload fits where it goes");
        self.upload_bytes(to.place(), parts)
    }

    fn upload_bytes(&mut self, mut to: Place, parts: &[&[u8]]) -> Result<()> {
        self.gpu.traffic.count_upload(total_bytes(parts));
        for mut run in regroup(parts, self.staging.largest_upload()) {
            let bytes = total_bytes(&run);
            let padded = bytes.next_multiple_of(4);
            run.push(&[0; 3][..padded - bytes]);
            let has_room = |(lease, filled): &(Lease, usize)| filled + padded <= lease.bytes();
            let staging = self.uploads.iter().position(has_room).unwrap_or(self.uploads.len());
            if staging == self.uploads.len() {
                self.uploads.push((self.staging.take(self.gpu, padded, Direction::Upload)?, 0));
            }
            let (lease, filled) = &mut self.uploads[staging];
            let start = std::mem::replace(filled, (*filled + padded).next_multiple_of(ALIGNMENT));
            lease.write(start, &run)?;
            let next = Place { memory: to.memory.clone(), offset: to.offset + padded as u64 };
            let to = std::mem::replace(&mut to, next);
            self.commands.push(Command::Upload { staging, start, to, bytes: padded });
        }
        Ok(())
    }

    /// Has `from`, as it is at this point, come back in the submission's report.
    pub fn read_back<'s, T>(&mut self, from: impl Into<Slice<'s, T>>) -> Readback<T> {
        let from = from.into();
        let bytes = from.bytes() as usize;
        let start = self.reserve_download(bytes);
        self.gpu.traffic.count_download(bytes);
        if bytes > 0 {
            self.commands.push(Command::Download { from: from.place(), start, bytes });
        }
        Readback::new(start, from.len as usize)
    }

    /// The same for rows of a readable image, which come back [`Image::pitch`] apart.
    pub(super) fn read_back_rows(&mut self, from: &Image, rows: Range<u32>) -> Readback<u8> {
        let bytes = rows.len() * from.pitch(self.gpu.limits());
        let start = self.reserve_download(bytes);
        self.gpu.traffic.count_download(rows.len() * from.row_bytes());
        self.commands.push(Command::DownloadRows { from: from.clone(), rows, start });
        Readback::new(start, bytes)
    }

    fn reserve_download(&mut self, bytes: usize) -> usize {
        let end = (self.download_bytes + bytes).next_multiple_of(ALIGNMENT);
        std::mem::replace(&mut self.download_bytes, end)
    }

    /// Copies a readable image to another of the same size and format.
    pub fn copy_image(&mut self, from: &Image, to: &Image) {
        self.commands.push(Command::CopyImage { from: from.clone(), to: to.clone() });
    }

    /// Copies a readable image into rows that are `pitch` bytes apart. `to` begins at a multiple
    /// of a pixel's size. A pitch other than [`Image::pitch`] takes a copy for each row.
    pub fn copy_image_to<'s, T>(
        &mut self,
        from: &Image,
        to: impl Into<Slice<'s, T>>,
        pitch: usize,
    ) {
        let (to, extent) = (to.into(), (from.size[1] as usize - 1) * pitch + from.row_bytes());
        assert!(pitch >= from.row_bytes() && extent as u64 <= to.bytes(), "the rows fit");
        self.commands.push(Command::CopyImageToMemory {
            from: from.clone(),
            to: to.place(),
            pitch,
        });
    }

    pub fn present(&mut self, presentation: Presentation) {
        self.commands.push(Command::Present(presentation));
    }

    /// Runs `groups` workgroups along x, with `params` as the kernel's `params`.
    pub fn launch(&mut self, kernel: &BoundKernel, params: &impl Pod, groups: u32) {
        self.launch_with_bytes(kernel.clone(), bytes_of(params), groups);
    }

    /// Binds a kernel for one launch.
    pub fn run(
        &mut self,
        kernel: &Kernel,
        resources: &[(&str, Resource<'_>)],
        params: &impl Pod,
        groups: u32,
    ) -> Result<()> {
        self.launch_with_bytes(self.gpu.bind(kernel, resources)?, bytes_of(params), groups);
        Ok(())
    }

    fn launch_with_bytes(&mut self, kernel: BoundKernel, bytes: &[u8], groups: u32) {
        debug_assert!(bytes.len() <= MAX_PARAMS && groups <= MAX_GROUPS);
        if groups > 0 {
            let params = self.params.len()..self.params.len() + bytes.len();
            self.params.extend_from_slice(bytes);
            self.commands.push(Command::Launch { kernel, params, groups });
        }
    }

    /// Submits what is recorded, which has no read-back, and starts afresh. Nobody waits for it:
    /// should it fail on the device, the next [`Submission`] does too.
    pub fn flush(&mut self) -> Result<()> {
        assert!(self.download_bytes == 0, "read-backs need `submit`");
        if self.commands.is_empty() { Ok(()) } else { self.hand_over(&mut None, false).map(drop) }
    }

    /// Flushes a recording of unbounded length before it has more launches than one batch may.
    pub fn flush_if_long(&mut self) -> Result<()> {
        if self.commands.len() >= LONG_BATCH && self.download_bytes == 0 {
            self.flush()
        } else {
            Ok(())
        }
    }

    /// Submits what is recorded, and starts afresh.
    pub fn submit(&mut self) -> Result<Submission> {
        let is_timed = |command: &&Command| self.timed && matches!(command, Command::Launch { .. });
        let trailer_bytes =
            self.gpu.hal.trailer_bytes(self.commands.iter().filter(is_timed).count());
        let trailer = self.download_bytes..self.download_bytes + trailer_bytes;
        let lease = || self.staging.take(self.gpu, trailer.end, Direction::Download);
        let mut download = (trailer.end > 0).then(lease).transpose()?;
        let fence = self.hand_over(&mut download, self.timed)?;
        Ok(Submission::new(fence, download, trailer))
    }

    fn hand_over(&mut self, download: &mut Option<Lease>, timed: bool) -> Result<Arc<dyn Fence>> {
        let (commands, params) = (take(&mut self.commands), take(&mut self.params));
        let mut uploads: Vec<_> = self.uploads.drain(..).map(|(lease, _)| lease).collect();
        let submitted = self.gpu.hal.submit(Batch {
            commands: &commands,
            params: &params,
            uploads: uploads.iter_mut().map(Lease::memory).collect(),
            download: download.as_mut().map(Lease::memory),
            trailer_start: take(&mut self.download_bytes),
            timed,
        });
        match &submitted {
            Ok(fence) => {
                uploads.iter_mut().chain(download).for_each(|lease| lease.in_use_until(fence));
                self.gpu.track(fence)?;
            }
            Err(_) => uploads.into_iter().chain(download.take()).for_each(Lease::discard),
        }
        submitted
    }
}
