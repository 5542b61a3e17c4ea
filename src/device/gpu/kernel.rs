//! Compute programs, and what is bound to them.

use std::ops::Range;
use std::sync::Arc;

use super::hal::Handle;
use super::{Image, Memory};
use crate::TargetFormat;

/// The most workgroups that one launch may have.
pub const MAX_GROUPS: u32 = 65_535;
/// The most bytes of parameters that one launch may have.
pub const MAX_PARAMS: usize = 128;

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

impl From<&'static str> for Kernel {
    fn from(path: &'static str) -> Self {
        Self::new(path)
    }
}

/// Whole arrays under a kernel's names for them, which are the variables' own unless given:
/// `resources![counts, sums: self.totals]`.
macro_rules! resources {
    (@one $name:ident) => { $name.whole() };
    (@one $name:ident $array:expr) => { $array.whole() };
    ($($name:ident $(: $array:expr)?),* $(,)?) => {
        [$((stringify!($name), $crate::device::gpu::resources!(@one $name $($array)?))),*]
    };
}
pub(crate) use resources;

/// Something that a kernel reads or writes.
#[derive(Clone)]
pub enum Resource<'a> {
    /// At most [`Limits::binding_bytes`](super::Limits::binding_bytes), from a multiple of 256 on.
    Memory(&'a Memory, Range<u64>),
    Image(&'a Image),
}

/// A compiled kernel together with its resources, which it keeps from being recycled.
#[derive(Clone)]
pub struct BoundKernel {
    pub(in crate::device) handle: Handle,
    _memory: Arc<[Memory]>,
}

impl BoundKernel {
    pub(super) fn new(handle: Handle, resources: &[(&str, Resource<'_>)]) -> Self {
        let memory = resources.iter().filter_map(|(_, resource)| match resource {
            Resource::Memory(memory, _) => Some(Memory::clone(memory)),
            Resource::Image(_) => None,
        });
        Self { handle, _memory: memory.collect() }
    }
}
