//! How large a mesh may be.

use super::Point;
use crate::{Device, Error, Result};

/// The most points, and the most half-edges, in a mesh. On a GPU each of its arrays must also fit
/// in one binding, which holds at least 128 MiB.
pub const MAX_ELEMENTS: usize = 1 << 28;

/// The size of a mesh that is yet to be made.
#[derive(Clone, Copy)]
pub struct Size {
    pub points: u64,
    pub half_edges: u64,
    pub has_texcoords: bool,
}

impl Size {
    /// Passes if `device` can hold and work on such a mesh.
    pub fn check(self, device: &Device) -> Result<()> {
        let binding = device.gpu().map_or(u64::MAX, |gpu| gpu.limits().binding_bytes);
        let most = |bytes: usize| (binding / bytes as u64).min(MAX_ELEMENTS as u64);
        // Prefix sums over half-edges have one more element, and arrays grow in fours.
        let half_edges = match self.has_texcoords {
            true => most(size_of::<[f32; 2]>()),
            false => (binding / size_of::<u32>() as u64 - 4).min(MAX_ELEMENTS as u64),
        };
        Error::check_limit("half-edges in a mesh on this device", self.half_edges, half_edges)?;
        Error::check_limit("points in a mesh on this device", self.points, most(size_of::<Point>()))
    }
}
