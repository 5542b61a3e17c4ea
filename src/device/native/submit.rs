//! Running a batch, and fetching its status and times.

use std::sync::Arc;

use super::Bound;
use super::driver::{Driver, Launch};
use super::transfer::{Courier, Mailbox};
use crate::device::seam::{Batch, Handle, Image, Report, Step, Submission};
use crate::{Error, Result, StageTime};

pub struct InFlight<D: Driver> {
    driver: Arc<D>,
    courier: Arc<Courier<D>>,
    end: D::Event,
    /// Where the status arrives, and its size.
    status: Option<(Mailbox<D>, usize)>,
    timings: Vec<(&'static str, D::Timing)>,
}

pub fn submit<D: Driver>(
    driver: &Arc<D>,
    courier: &Arc<Courier<D>>,
    batch: &Batch<'_>,
) -> Result<InFlight<D>> {
    let mut timings = Vec::new();
    let copy_image = |from: &Image, to: &Handle| {
        let bytes = from.row_bytes() as u64 * u64::from(from.size[1]);
        driver.copy((from.handle.own(), 0), (to.own(), 0), bytes)
    };
    for step in &batch.steps {
        match *step {
            Step::Copy { bytes: 0, .. } | Step::Launch { groups: 0, .. } => {}
            Step::Clear(memory) => driver.clear(memory.handle.own(), memory.bytes.max(4))?,
            Step::Copy { from, from_offset, to, to_offset, bytes } => {
                driver.copy(
                    (from.handle.own(), from_offset),
                    (to.handle.own(), to_offset),
                    bytes,
                )?;
            }
            Step::CopyImage { from, to } => copy_image(from, &to.handle)?,
            Step::PackImage { from, to } => copy_image(from, &to.handle)?,
            Step::Launch { kernel, params, groups } => {
                let Bound::<D> { compiled, arguments } = kernel.0.own();
                let (program, timed) = (&compiled.program, batch.timed);
                let timing =
                    driver.launch(&Launch { program, arguments, params, groups, timed })?;
                timings.extend(timing.map(|timing| (compiled.stage, timing)));
            }
            Step::Present(_) => {
                return Err(Error::Unsupported { feature: "wgpu textures", backend: D::BACKEND });
            }
        }
    }
    let status = batch.status.map(|status| {
        courier.meter.count_download(status.bytes as usize);
        let mut mailbox = courier.take(status.bytes as usize)?;
        mailbox.fetch(status, 0..status.bytes).map(|()| (mailbox, status.bytes as usize))
    });
    let (status, end) = (status.transpose()?, driver.mark()?);
    let (driver, courier) = (Arc::clone(driver), Arc::clone(courier));
    Ok(InFlight { driver, courier, end, status, timings })
}

impl<D: Driver> Submission for InFlight<D> {
    fn is_finished(&self) -> bool {
        self.driver.has_reached(&self.end)
    }

    fn wait(mut self: Box<Self>) -> Result<Report> {
        self.driver.wait(&self.end)?;
        let status = match &mut self.status {
            Some((mailbox, bytes)) => mailbox.open()?[..*bytes].to_vec(),
            None => Vec::new(),
        };
        let times = self.timings.iter().map(|&(stage, ref timing)| {
            self.driver.elapsed(timing, timing).map(|duration| StageTime { stage, duration })
        });
        let ends = self.timings.first().zip(self.timings.last());
        let span = ends.map(|(first, last)| self.driver.elapsed(&first.1, &last.1)).transpose()?;
        Ok(Report { status, times: times.collect::<Result<_>>()?, span })
    }
}

impl<D: Driver> Drop for InFlight<D> {
    fn drop(&mut self) {
        if let Some((mailbox, _)) = self.status.take() {
            self.courier.put_back(mailbox);
        }
    }
}
