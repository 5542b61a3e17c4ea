//! What an operation needs from a GPU, whichever interface drives it.
//!
//! An operation allocates [`Array`]s, binds each [`Kernel`] to them, and records uploads, copies,
//! launches and read-backs in a [`Recorder`]. Submitting that gives a [`Submission`], which is
//! polled or awaited. All work on a device runs in the order in which it was submitted.

mod allocator;
pub(super) mod hal;
mod kernel;
mod memory;
mod recorder;
mod staging;
mod submission;
#[cfg(test)]
mod tests;
mod transfer;
mod waiters;

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use self::allocator::Allocator;
use self::hal::{Batch, Fence, Hal};
use super::TargetFormat;
use super::traffic::TrafficCounter;
use crate::{Error, Result};

pub use allocator::MemoryUse;
pub use hal::Limits;
pub(crate) use kernel::resources;
pub use kernel::{BoundKernel, Kernel, MAX_GROUPS, MAX_PARAMS, Resource};
pub use memory::{Array, Image, Memory, Slice};
pub use recorder::{Presentation, Recorder};
pub(super) use staging::StagingPool;
pub use submission::{Readback, Report, Submission, block_on};

/// A browser's thread cannot wait. Elsewhere a host that runs far ahead of its device is held back.
pub(super) const CAN_BLOCK: bool = !cfg!(target_family = "wasm");
/// With this many submissions in flight, the next waits for the oldest.
const MAX_IN_FLIGHT: usize = 256;

/// A GPU back end, with the memory that it recycles.
pub struct Gpu {
    allocator: Arc<Allocator>,
    staging: Arc<StagingPool>,
    /// The latest submissions, oldest first.
    in_flight: Mutex<VecDeque<Arc<dyn Fence>>>,
    pub(super) traffic: TrafficCounter,
    hal: Box<dyn Hal>,
}

impl Gpu {
    pub(super) fn new(hal: impl Hal) -> Self {
        Self {
            allocator: Arc::default(),
            staging: Arc::default(),
            in_flight: Mutex::default(),
            traffic: TrafficCounter::default(),
            hal: Box::new(hal),
        }
    }

    pub(super) fn hal(&self) -> &dyn Hal {
        &*self.hal
    }

    pub(super) fn hal_as<H: Hal>(&self) -> Option<&H> {
        (self.hal() as &dyn Any).downcast_ref()
    }

    pub fn limits(&self) -> Limits {
        self.hal.limits()
    }

    /// Whether the built-in conversions of half floats are exact for all but NaN.
    pub fn has_exact_halves(&self) -> bool {
        self.hal.has_exact_halves()
    }

    /// Allocates a transparent image.
    pub fn create_image(&self, size: [u32; 2], format: TargetFormat) -> Result<Image> {
        self.retry_after_trim(|| self.hal.create_image(size, format))
    }

    /// Compiles `kernel` on its first use, and gives each resource that it declares the first
    /// entry of `resources` with the same name. The result can be launched any number of times.
    pub fn bind(&self, kernel: &Kernel, resources: &[(&str, Resource<'_>)]) -> Result<BoundKernel> {
        Ok(BoundKernel::new(self.hal.bind(kernel, resources)?, resources))
    }

    pub fn record(&self) -> Recorder<'_> {
        Recorder::new(self, &self.staging)
    }

    /// Frees the memory that is kept for reuse. Drivers release it once earlier work is done, so
    /// this waits for that where it can.
    pub(super) fn trim(&self) -> Result<()> {
        self.allocator.trim();
        self.staging.trim();
        if CAN_BLOCK { self.hal.submit(Batch::default())?.wait() } else { Ok(()) }
    }

    fn retry_after_trim<T>(&self, allocate: impl Fn() -> Result<T>) -> Result<T> {
        match allocate() {
            Err(Error::OutOfMemory { .. }) => self.trim().and_then(|()| allocate()),
            outcome => outcome,
        }
    }

    /// Notes a new submission, and bounds how many there are.
    fn track(&self, fence: &Arc<dyn Fence>) -> Result<()> {
        self.allocator.age();
        let oldest = {
            let mut in_flight = self.in_flight.lock();
            in_flight.push_back(Arc::clone(fence));
            (in_flight.len() > MAX_IN_FLIGHT).then(|| in_flight.pop_front()).flatten()
        };
        oldest.filter(|_| CAN_BLOCK).map_or(Ok(()), |oldest| oldest.wait())
    }
}
