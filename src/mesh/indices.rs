//! The index arrays of a mesh on a device.

use crate::{Buffer, Result};

/// One of the index arrays of a [`Mesh`](super::Mesh). Kernels trust them, so they cannot be
/// written.
#[derive(Clone, Copy, Debug)]
pub struct Indices<'a>(pub(super) &'a Buffer<u32>);

impl<'a> Indices<'a> {
    /// The number of indices.
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Waits for earlier work and copies the indices to the host.
    pub fn read(self) -> Result<Vec<u32>> {
        self.0.read()
    }

    /// The awaited form of [`read`](Self::read).
    pub async fn read_async(self) -> Result<Vec<u32>> {
        self.0.read_async().await
    }

    /// Copies the indices to a new buffer without leaving the device.
    pub fn to_buffer(self) -> Result<Buffer<u32>> {
        let copy = Buffer::uninit(self.0.device(), self.len())?;
        copy.copy_from(0, self.0, 0..self.len()).map(|()| copy)
    }

    /// The wgpu buffer, for your own shaders to read. `None` on other back ends.
    pub fn as_wgpu(self) -> Option<&'a wgpu::Buffer> {
        self.0.as_wgpu()
    }
}
