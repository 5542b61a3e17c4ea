//! What an operation needs from a GPU, whichever interface drives it.
//!
//! An operation allocates [`Memory`], binds each [`Kernel`] to its resources once, and then
//! submits a [`Batch`] of steps as often as it likes. Work runs in the order it was handed over.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use super::traffic::Meter;
use super::{Backend, StageTime, TargetFormat};
use crate::Result;

/// The most workgroups that one launch may have.
pub const MAX_GROUPS: u32 = 65_535;
/// The most bytes of parameters that one launch may have.
pub const MAX_PARAMS: usize = 128;

/// A GPU back end. Offsets and sizes are in bytes, and multiples of four.
pub trait Gpu: Any + Send + Sync + super::staging::Transfers {
    fn backend(&self) -> Backend;

    fn limits(&self) -> Limits;

    /// Whether the [`Kernel`] of this path exists here. Binding one that does not is an error.
    fn has_kernel(&self, _path: &str) -> bool {
        true
    }

    /// Where it counts every byte that it uploads or downloads.
    fn meter(&self) -> &Meter;

    /// Whether kernels get the subgroup forms of the files that they import.
    fn has_subgroups(&self) -> bool;

    /// Whether the built-in conversions of half floats are exact for all but NaN.
    fn has_exact_halves(&self) -> bool;

    /// Its driver, if a caller can run CUDA or OpenCL kernels there.
    #[cfg(any(feature = "cuda", feature = "opencl"))]
    fn guest(&self) -> Option<&dyn super::interop::guest::Guest> {
        None
    }

    /// Allocates zeroed memory. `what` names it in errors.
    fn allocate(&self, what: &'static str, bytes: u64) -> Result<Memory>;

    fn write(&self, memory: &Memory, offset: u64, bytes: &[u8]) -> Result<()>;

    /// Waits for earlier work, then reads.
    fn read(&self, memory: &Memory, offset: u64, bytes: &mut [u8]) -> Result<()>;

    /// Allocates a transparent image.
    fn create_image(&self, size: [u32; 2], format: TargetFormat) -> Result<Image>;

    /// Waits for earlier work, then reads tightly packed rows.
    fn read_image(&self, image: &Image, pixels: &mut [u8]) -> Result<()>;

    /// Compiles `kernel` on its first use, and gives each resource that it declares the entry
    /// of `resources` with the same name.
    fn bind(&self, kernel: &Kernel, resources: &[(&str, Resource<'_>)]) -> Result<BoundKernel>;

    fn submit(&self, batch: &Batch<'_>) -> Result<Box<dyn Submission>>;
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes of one allocation that a kernel can see at once.
    pub binding_bytes: u64,
    /// The longest side of an image.
    pub image_side: u32,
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

/// An allocation on the device. Clones share it.
#[derive(Clone)]
pub struct Memory {
    pub handle: Handle,
    pub bytes: u64,
}

impl Memory {
    pub fn whole(&self) -> Resource<'_> {
        Resource::Memory(self, 0..self.bytes)
    }
}

/// Pixels on the device. Clones share them.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub handle: Handle,
    pub size: [u32; 2],
    /// Its own, or for a caller's texture the nearest.
    pub format: TargetFormat,
    /// Whether kernels can write it. A caller's texture may only take a [`Step::Present`].
    pub is_direct: bool,
    /// Whether it can be copied from.
    pub is_readable: bool,
}

impl Image {
    pub fn row_bytes(&self) -> usize {
        self.size[0] as usize * self.format.pixel_bytes()
    }
}

/// Something that a kernel reads or writes.
#[derive(Clone)]
pub enum Resource<'a> {
    /// At most [`Limits::binding_bytes`], starting at a multiple of 256.
    Memory(&'a Memory, Range<u64>),
    Image(&'a Image),
}

/// A compute program, specialised by constants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// Its file under `shaders/` or `kernels/`, without the extension.
    pub path: &'static str,
    /// New values for `u32` constants that the source defines.
    pub constants: Vec<(&'static str, u32)>,
    /// The format of the image that it writes, if any.
    pub format: TargetFormat,
}

impl Kernel {
    pub fn new(path: &'static str) -> Self {
        Self { path, constants: Vec::new(), format: TargetFormat::default() }
    }

    pub fn with(mut self, constant: &'static str, value: u32) -> Self {
        self.constants.push((constant, value));
        self
    }

    /// The name under which it is timed.
    pub fn stage(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, stage)| stage)
    }
}

/// A compiled kernel together with its resources, which it keeps alive.
#[derive(Clone)]
pub struct BoundKernel(pub Handle);

/// One piece of work. It sees everything that earlier steps wrote.
pub enum Step<'a> {
    Clear(&'a Memory),
    Copy {
        from: &'a Memory,
        from_offset: u64,
        to: &'a Memory,
        to_offset: u64,
        bytes: u64,
    },
    Launch {
        kernel: &'a BoundKernel,
        params: &'a [u8],
        groups: u32,
    },
    CopyImage {
        from: &'a Image,
        to: &'a Image,
    },
    /// Copies an image into tightly packed rows.
    PackImage {
        from: &'a Image,
        to: &'a Memory,
    },
    Present(Presentation<'a>),
}

/// Puts one image on another of the same size, unless the first word of `status` is not zero.
pub struct Presentation<'a> {
    pub from: &'a Image,
    pub to: &'a Image,
    pub status: &'a Memory,
    /// Whether `from`, premultiplied, goes over what is there and does not replace it.
    pub blend: bool,
}

impl<'a> Step<'a> {
    /// Runs `groups` workgroups along x, with `params` as the kernel's `params`.
    pub fn launch(kernel: &'a BoundKernel, params: &'a impl Pod, groups: u32) -> Self {
        let params = bytemuck::bytes_of(params);
        debug_assert!(params.len() <= MAX_PARAMS && groups <= MAX_GROUPS);
        Self::Launch { kernel, params, groups }
    }
}

/// Steps that go to the device together.
#[derive(Default)]
pub struct Batch<'a> {
    pub steps: Vec<Step<'a>>,
    /// A small allocation whose contents after the last step come back in the [`Report`].
    pub status: Option<&'a Memory>,
    /// Whether to time each launch, where the device can.
    pub timed: bool,
}

/// A batch in flight.
pub trait Submission: Send + Sync {
    /// Whether [`wait`](Self::wait) would return at once.
    fn is_finished(&self) -> bool;

    fn wait(self: Box<Self>) -> Result<Report>;
}

/// What a finished batch has to say.
#[derive(Default)]
pub struct Report {
    pub status: Vec<u8>,
    pub times: Vec<StageTime>,
    /// From the start of the first timed launch to the end of the last, gaps included.
    pub span: Option<std::time::Duration>,
}
