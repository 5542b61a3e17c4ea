//! Recording an operation's launches, running them and timing them.

use std::time::{Duration, Instant};

use bytemuck::Pod;

use crate::Result;
use crate::device::seam::{Batch, BoundKernel, Gpu, Kernel, Memory, Resource, Step};

/// Launches that own their kernels and parameters, and keep their memory alive.
#[derive(Default)]
pub struct Launches(Vec<(BoundKernel, Vec<u8>, u32)>);

impl Launches {
    pub fn push(
        &mut self,
        gpu: &dyn Gpu,
        kernel: &Kernel,
        resources: &[(&str, Resource<'_>)],
        params: &impl Pod,
        groups: u32,
    ) -> Result<()> {
        self.0.push((gpu.bind(kernel, resources)?, bytemuck::bytes_of(params).to_vec(), groups));
        Ok(())
    }

    /// The steps for a [`Batch`].
    pub fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        self.0.iter().map(|(kernel, params, groups)| Step::Launch {
            kernel,
            params,
            groups: *groups,
        })
    }
}

/// Working memory that is kept from one call to the next, and only ever grows.
#[derive(Default)]
pub struct Scratch {
    kept: Vec<(&'static str, usize, Memory)>,
    /// The epoch of the last integer scan that used it, or zero.
    pub(super) epoch: u32,
}

impl Scratch {
    /// At least `bytes` under the key (`what`, `index`), holding whatever was last left there.
    pub fn get(
        &mut self,
        gpu: &dyn Gpu,
        what: &'static str,
        index: usize,
        bytes: u64,
    ) -> Result<Memory> {
        if let Some(at) = self.kept.iter().position(|kept| (kept.0, kept.1) == (what, index)) {
            if self.kept[at].2.bytes >= bytes {
                return Ok(self.kept[at].2.clone());
            }
            self.kept.swap_remove(at);
        }
        let memory = gpu.allocate(what, bytes)?;
        self.kept.push((what, index, memory.clone()));
        Ok(memory)
    }

    /// The same, beginning with `records`. Work that was submitted earlier sees the old contents.
    pub fn upload<T: Pod>(
        &mut self,
        gpu: &dyn Gpu,
        what: &'static str,
        index: usize,
        records: &[T],
    ) -> Result<Memory> {
        let bytes = bytemuck::cast_slice(records);
        let memory = self.get(gpu, what, index, bytes.len() as u64)?;
        gpu.write(&memory, 0, bytes)?;
        Ok(memory)
    }
}

/// Runs work, and on request remembers how long it took.
#[derive(Debug, Default)]
pub struct Stopwatch {
    pub is_on: bool,
    pub elapsed: Option<Duration>,
}

impl Stopwatch {
    /// Hands the launches to the device. It waits for them only to time them.
    pub fn submit(&mut self, gpu: &dyn Gpu, launches: &Launches) -> Result<()> {
        let batch = Batch { steps: launches.steps().collect(), status: None, timed: self.is_on };
        let submission = gpu.submit(&batch)?;
        self.elapsed = if self.is_on { submission.wait()?.span } else { None };
        Ok(())
    }

    pub fn run_on_host<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.elapsed = self.is_on.then(|| start.elapsed());
        result
    }
}
