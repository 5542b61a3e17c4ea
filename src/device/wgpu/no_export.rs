//! Memory is exported on Linux alone. Elsewhere no UUID matches, so data goes through the host.

use super::Wgpu;
use crate::device::gpu::Memory;
use crate::device::interop::external::{Export, Handover, Uuid};
use crate::{Backend, Error, Result};

const UNSUPPORTED: Error =
    Error::Unsupported { feature: "exporting memory on this system", backend: Backend::Wgpu };

impl Wgpu {
    pub fn uuid(&self) -> Option<Uuid> {
        None
    }

    pub fn export(&self, _bytes: u64) -> Result<(Memory, Export)> {
        Err(UNSUPPORTED)
    }

    pub fn hand_over(&self, _memory: &Memory, _handover: Handover) -> Result<()> {
        Err(UNSUPPORTED)
    }
}
