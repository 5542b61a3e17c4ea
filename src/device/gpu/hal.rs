//! The hardware abstraction layer: what each GPU back end implements.
//!
//! Offsets and sizes are in bytes, and multiples of four.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::task::Waker;
use std::time::Duration;

use super::{BoundKernel, Image, Kernel, Memory, Presentation, Resource};
use crate::{Result, StageTime, TargetFormat};

pub trait Hal: Any + Send + Sync {
    fn limits(&self) -> Limits;

    /// Whether kernels get the subgroup forms of the files that they import.
    fn has_subgroups(&self) -> bool;

    fn has_exact_halves(&self) -> bool;

    /// Its driver, if a caller can run CUDA or OpenCL kernels there.
    #[cfg(any(feature = "cuda", feature = "opencl"))]
    fn external(&self) -> Option<&dyn crate::device::interop::external::ExternalApi> {
        None
    }

    /// Allocates zeroed device memory. `what` names it in errors.
    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Handle>;

    fn allocate_staging(&self, bytes: usize, direction: Direction) -> Result<Box<dyn HostMemory>>;

    fn create_image(&self, size: [u32; 2], format: TargetFormat) -> Result<Image>;

    fn bind(&self, kernel: &Kernel, resources: &[(&str, Resource<'_>)]) -> Result<Handle>;

    /// Queues a small write with no submission of its own, or declines by giving false.
    fn try_write(&self, _to: &Memory, _offset: u64, _bytes: &[u8]) -> Result<bool> {
        Ok(false)
    }

    /// The room that it needs after a batch's read-backs, for what [`Fence::outcome`] reads.
    fn trailer_bytes(&self, _timed_launches: usize) -> usize {
        0
    }

    /// The batch's staging memory is in use until the fence is reached. On an error it is not.
    fn submit(&self, batch: Batch<'_>) -> Result<Arc<dyn Fence>>;
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes of one allocation that a kernel can see at once.
    pub binding_bytes: u64,
    /// The longest side of an image.
    pub image_side: u32,
    /// An image goes to memory in one copy if its rows land a multiple of this many bytes apart.
    pub row_alignment: usize,
}

/// An object that only the back end which made it can look into.
#[derive(Clone)]
pub struct Handle(Arc<dyn Any + Send + Sync>);

impl Handle {
    pub fn new(object: impl Any + Send + Sync) -> Self {
        Self(Arc::new(object))
    }

    /// The object, if the back end that keeps it as a `T` made it.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }

    /// The object, for the back end that made it.
    pub fn own<T: Any>(&self) -> &T {
        self.get().expect("operations check that resources are their device's")
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Upload,
    Download,
}

/// Mapped or pinned memory, which both the host and the device reach.
pub trait HostMemory: Any + Send + Sync {
    /// Writes `parts` one after another.
    ///
    /// # Safety
    /// No submission may be using the memory.
    unsafe fn write(&mut self, offset: usize, parts: &[&[u8]]) -> Result<()>;

    /// # Safety
    /// As for [`write`](Self::write).
    unsafe fn read(&self) -> Result<&[u8]>;

    /// Lets go of whatever [`read`](Self::read) holds.
    fn end_read(&mut self) {}
}

impl dyn HostMemory {
    /// The memory, for the back end that made it.
    pub fn own<T: Any>(&mut self) -> &mut T {
        (self as &mut dyn Any).downcast_mut().expect("staging memory stays with its device")
    }
}

/// Commands that go to the device together.
#[derive(Default)]
pub struct Batch<'a> {
    pub commands: &'a [Command],
    /// The parameters of all launches.
    pub params: &'a [u8],
    pub uploads: Vec<&'a mut dyn HostMemory>,
    /// Where read-backs arrive.
    pub download: Option<&'a mut dyn HostMemory>,
    /// Where in `download` the trailer goes.
    pub trailer_start: usize,
    /// Whether to time each launch, where the device can.
    pub timed: bool,
}

/// One piece of work, which is never empty. It sees everything that earlier ones wrote.
pub enum Command {
    Clear {
        to: Place,
        bytes: u64,
    },
    Copy {
        from: Place,
        to: Place,
        bytes: u64,
    },
    /// From `start` in the batch's upload memory of index `staging`.
    Upload {
        staging: usize,
        start: usize,
        to: Place,
        bytes: usize,
    },
    /// To `start` in the batch's download memory.
    Download {
        from: Place,
        start: usize,
        bytes: usize,
    },
    /// The same for rows, which land [`Image::pitch`] apart.
    DownloadRows {
        from: Image,
        rows: Range<u32>,
        start: usize,
    },
    CopyImage {
        from: Image,
        to: Image,
    },
    CopyImageToMemory {
        from: Image,
        to: Place,
        pitch: usize,
    },
    Launch {
        kernel: BoundKernel,
        params: Range<usize>,
        groups: u32,
    },
    Present(Presentation),
}

/// An allocation and an offset into it.
pub struct Place {
    pub memory: Memory,
    pub offset: u64,
}

/// The end of a submission.
pub trait Fence: Send + Sync {
    /// Whether the submission has ended, well or badly. If not, and the platform's own event loop
    /// drives the device, `waker` is woken once it has.
    fn poll(&self, waker: Option<&Waker>) -> bool;

    /// Blocks until it has ended.
    fn wait(&self) -> Result<()>;

    /// How a submission that has ended went. `trailer` is empty if nothing was downloaded.
    fn outcome(&self, trailer: &[u8]) -> Result<Timings>;
}

#[derive(Default)]
pub struct Timings {
    pub stages: Vec<StageTime>,
    /// From the start of the first timed launch to the end of the last, gaps included.
    pub span: Option<Duration>,
}
