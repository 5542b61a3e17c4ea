//! Queueing a batch, and learning that it has ended.

use std::sync::Arc;
use std::task::Waker;

use super::Bound;
use super::driver::{self, Driver, Launch};
use super::pinned::Pinned;
use crate::device::gpu::hal::{Batch, Command, Fence, Place, Timings};
use crate::{Error, Result, StageTime};

pub struct NativeFence<D: Driver> {
    end: D::Event,
    timings: Vec<(&'static str, D::Timing)>,
    driver: Arc<D>,
}

pub fn submit<D: Driver>(driver: &Arc<D>, mut batch: Batch<'_>) -> Result<NativeFence<D>> {
    let mut timings = Vec::new();
    let queued = batch.commands.iter().try_for_each(|command| {
        timings.extend(queue(&**driver, command, &mut batch)?);
        Ok(())
    });
    // Without a fence, only a wait frees the staging memory of what was queued.
    let end = queued.and_then(|()| driver.mark()).inspect_err(|_| driver.drain())?;
    Ok(NativeFence { end, timings, driver: Arc::clone(driver) })
}

fn queue<D: Driver>(
    driver: &D,
    command: &Command,
    batch: &mut Batch<'_>,
) -> Result<Option<(&'static str, D::Timing)>> {
    let mut download = |from: driver::Place<'_, D>, start: usize, bytes: usize| {
        let pinned = batch.download.as_mut().expect("a read-back has room").own::<Pinned<D>>();
        // SAFETY: Staging memory is left alone until the batch's fence is reached.
        unsafe { driver.download(from, pinned.range(start, bytes)) }
    };
    match *command {
        Command::Clear { ref to, bytes } => driver.clear(place::<D>(to), bytes),
        Command::Copy { ref from, ref to, bytes } => {
            driver.copy(place::<D>(from), place::<D>(to), bytes)
        }
        Command::Upload { staging, start, ref to, bytes } => {
            let pinned = batch.uploads[staging].own::<Pinned<D>>();
            // SAFETY: As above.
            unsafe { driver.upload(pinned.range(start, bytes), place::<D>(to)) }
        }
        Command::Download { ref from, start, bytes } => download(place::<D>(from), start, bytes),
        Command::DownloadRows { ref from, ref rows, start } => {
            let top = u64::from(rows.start) * from.row_bytes() as u64;
            download((from.handle.own(), top), start, rows.len() * from.row_bytes())
        }
        Command::CopyImage { ref from, ref to } => {
            let bytes = from.row_bytes() as u64 * u64::from(from.size[1]);
            driver.copy((from.handle.own(), 0), (to.handle.own(), 0), bytes)
        }
        Command::CopyImageToMemory { ref from, ref to, pitch } => {
            let (row_bytes, pitch) = (from.row_bytes() as u64, pitch as u64);
            let (height, (memory, start)) = (u64::from(from.size[1]), place::<D>(to));
            let at_once = if pitch == row_bytes { height } else { 1 };
            (0..height).step_by(at_once as usize).try_for_each(|y| {
                let rows = (from.handle.own(), y * row_bytes);
                driver.copy(rows, (memory, start + y * pitch), at_once * row_bytes)
            })
        }
        Command::Launch { ref kernel, ref params, groups } => {
            let Bound::<D> { compiled, arguments } = kernel.handle.own();
            let (program, params) = (&compiled.program, &batch.params[params.clone()]);
            let timing = driver.launch(&Launch {
                program,
                arguments,
                params,
                groups,
                timed: batch.timed,
            })?;
            return Ok(timing.map(|timing| (compiled.stage, timing)));
        }
        Command::Present(_) => {
            Err(Error::Unsupported { feature: "wgpu textures", backend: D::BACKEND })
        }
    }
    .map(|()| None)
}

fn place<D: Driver>(place: &Place) -> driver::Place<'_, D> {
    (place.memory.handle().own(), place.offset)
}

impl<D: Driver> Fence for NativeFence<D> {
    fn poll(&self, _waker: Option<&Waker>) -> bool {
        self.driver.has_reached(&self.end)
    }

    fn wait(&self) -> Result<()> {
        self.driver.wait(&self.end)
    }

    fn outcome(&self, _trailer: &[u8]) -> Result<Timings> {
        let stages = self.timings.iter().map(|&(stage, ref timing)| {
            self.driver.elapsed(timing, timing).map(|duration| StageTime { stage, duration })
        });
        let ends = self.timings.first().zip(self.timings.last());
        let span = ends.map(|(first, last)| self.driver.elapsed(&first.1, &last.1)).transpose()?;
        Ok(Timings { stages: stages.collect::<Result<_>>()?, span })
    }
}
