//! Running resizes and operations.

use std::fmt;
use std::time::Duration;

use bytemuck::{cast_slice, cast_slice_mut};

use super::resize::{self, Job};
use super::{Bitmap, BitmapError, Op, ResizeOptions, ops, with_sample};
use crate::device::Stopwatch;
use crate::{Device, Error, Result};

/// The most operations in one chain.
pub const MAX_OPS: usize = 256;

/// Resizes into bitmaps that you own, applies operations, and times its work on request.
///
/// On a GPU a call returns once the work is queued. Later work on the device sees the result.
pub struct Processor {
    device: Device,
    stopwatch: Stopwatch,
}

impl Processor {
    /// A processor for bitmaps on `device`.
    pub fn new(device: &Device) -> Self {
        Self { device: device.clone(), stopwatch: Stopwatch::default() }
    }

    pub(super) fn device(&self) -> &Device {
        &self.device
    }

    /// Whether each call waits for its work and sets [`elapsed`](Self::elapsed).
    #[must_use]
    pub fn with_timing(mut self, timing: bool) -> Self {
        self.stopwatch.is_on = timing;
        self
    }

    /// How long the last call's work took, measured as for
    /// [`Scanner::elapsed`](crate::scan::Scanner::elapsed).
    pub fn elapsed(&self) -> Option<Duration> {
        self.stopwatch.elapsed
    }

    /// Fills `target` with `source` at the target's size. They must have the same format.
    ///
    /// Each pixel is the average of the area that it covers, at any ratio along either axis.
    /// Integers are rounded once, with ties going up, and are the same on every back end.
    pub fn resize(
        &mut self,
        source: &Bitmap,
        target: &mut Bitmap,
        options: &ResizeOptions,
    ) -> Result<()> {
        self.stopwatch.elapsed = None;
        self.device.check_owns("source", source.device())?;
        self.device.check_owns("target", target.device())?;
        if source.format() != target.format() {
            return Err(
                BitmapError::FormatMismatch { from: source.format(), to: target.format() }.into()
            );
        }
        let job = Job::new(source.layout, target.layout, options);
        let (from, to) = (source.words(), target.words());
        let Some(((gpu, from), (_, to))) = from.on_gpu().zip(to.on_gpu()) else {
            let (from, mut to) = (from.on_host().read(), to.on_host().write());
            self.stopwatch.run_on_host(|| {
                resize::cpu::resize(job, cast_slice(&from), cast_slice_mut(&mut to))
            });
            return Ok(());
        };
        let mut recorder = gpu.record();
        resize::gpu::record(&mut recorder, job, from, to)?;
        self.stopwatch.submit(recorder)
    }

    /// Applies `ops` in order and in place, in one pass over memory.
    pub fn apply(&mut self, bitmap: &mut Bitmap, ops: &[Op]) -> Result<()> {
        self.stopwatch.elapsed = None;
        self.device.check_owns("bitmap", bitmap.device())?;
        Error::check_limit("operations in one chain", ops.len() as u64, MAX_OPS as u64)?;
        let (layout, format) = (bitmap.layout, bitmap.format());
        ops.iter().try_for_each(|op| op.check(format.channels))?;
        let ops: Vec<_> = ops.iter().copied().filter(|op| !op.does_nothing()).collect();
        if ops.is_empty() {
            return Ok(());
        }
        let Some((gpu, memory)) = bitmap.words().on_gpu() else {
            let mut words = bitmap.words().on_host().write();
            self.stopwatch.run_on_host(|| {
                with_sample!(format.depth, T => {
                    let samples: &mut [T] = cast_slice_mut(&mut words);
                    ops::cpu::apply(&mut samples[..layout.samples()], format, &ops);
                })
            });
            return Ok(());
        };
        let mut recorder = gpu.record();
        ops::gpu::record(&mut recorder, (memory, layout), &ops)?;
        self.stopwatch.submit(recorder)
    }
}

impl fmt::Debug for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Processor(on {})", self.device.info().backend)
    }
}

impl Bitmap {
    /// A new bitmap with this one at another size. See [`Processor::resize`].
    pub fn resized(&self, width: u32, height: u32, options: &ResizeOptions) -> Result<Self> {
        let mut target = Self::uninit(self.device(), width, height, self.format())?;
        Processor::new(self.device()).resize(self, &mut target, options)?;
        Ok(target)
    }

    /// Applies `ops` in order and in place, in one pass over memory.
    pub fn apply(&mut self, ops: &[Op]) -> Result<()> {
        Processor::new(self.device()).apply(self, ops)
    }
}
