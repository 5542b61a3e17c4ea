//! The little that CUDA and OpenCL do differently.

use std::ptr::NonNull;
use std::time::Duration;

use super::source::Source;
use crate::device::gpu::hal::Handle;
use crate::device::interop::external::ExternalApi;
use crate::{Backend, Result};

/// One device with one queue, whose commands run in order. Sizes are in bytes and never zero.
pub trait Driver: ExternalApi + Send + Sync + 'static {
    const BACKEND: Backend;

    /// Device memory. It may be dropped while commands that use it are queued.
    type Allocation: Send + Sync + 'static;
    /// Page-locked host memory.
    type Pages: Send + Sync;
    /// A compiled kernel. It may be dropped while its launches are queued.
    type Program: Send + Sync;
    /// A place in the queue.
    type Event: Send + Sync;
    /// When a launch began and ended.
    type Timing: Send + Sync;

    fn largest_allocation(&self) -> u64;

    /// Allocates zeroed memory. `what` names it in errors.
    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Self::Allocation>;

    /// Allocates uninitialised pages, which lie at the address that comes with them.
    fn pin(&self, bytes: usize) -> Result<(Self::Pages, NonNull<u8>)>;

    fn clear(&self, to: Place<'_, Self>, bytes: u64) -> Result<()>;

    fn copy(&self, from: Place<'_, Self>, to: Place<'_, Self>, bytes: u64) -> Result<()>;

    /// Queues a copy from the host.
    ///
    /// # Safety
    /// `bytes` must stay allocated and unchanged until a later [`mark`](Self::mark) has been reached.
    unsafe fn upload(&self, bytes: &[u8], to: Place<'_, Self>) -> Result<()>;

    /// Queues a copy to the host.
    ///
    /// # Safety
    /// `bytes` must stay allocated and untouched until a later [`mark`](Self::mark) has been reached.
    unsafe fn download(&self, from: Place<'_, Self>, bytes: &mut [u8]) -> Result<()>;

    fn compile(&self, source: &Source) -> Result<Self::Program>;

    /// Queues a launch, and gives its timing if that is asked for.
    fn launch(&self, launch: &Launch<'_, Self>) -> Result<Option<Self::Timing>>;

    /// The end of what is queued now. All of that is on its way to the device.
    fn mark(&self) -> Result<Self::Event>;

    /// Returns once all that is queued has ended, well or badly.
    fn drain(&self);

    /// Whether [`wait`](Self::wait) would return at once.
    fn has_reached(&self, event: &Self::Event) -> bool;

    /// Returns once the commands before `event` have ended, well or badly.
    fn wait(&self, event: &Self::Event) -> Result<()>;

    /// From the start of one finished launch to the end of another, or of the same.
    fn elapsed(&self, first: &Self::Timing, last: &Self::Timing) -> Result<Duration>;
}

/// An allocation and an offset into it.
pub type Place<'a, D> = (&'a <D as Driver>::Allocation, u64);

pub struct Launch<'a, D: Driver + ?Sized> {
    pub program: &'a D::Program,
    /// One for each slot of the program's source.
    pub arguments: &'a [Argument],
    pub params: &'a [u8],
    pub groups: u32,
    pub timed: bool,
}

pub enum Argument {
    /// The launch's `params`.
    Params,
    /// An allocation and an offset into it.
    Pointer(Handle, u64),
    /// How much of an allocation is bound.
    Bytes(u32),
    /// The width and height of an image.
    Size([u32; 2]),
}
