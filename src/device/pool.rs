//! Device memory that is used again once nothing else holds it.

use std::sync::Arc;

use super::seam::{Gpu, Memory};
use crate::Result;

/// How many jobs an allocation is kept for after its last use.
const PATIENCE: u64 = 8;
/// Allocations are multiples of the kernels' largest element.
pub const QUAD_BYTES: u64 = 16;

#[derive(Default)]
pub struct Pool {
    /// Each allocation, and the job that last took it.
    kept: Vec<(Arc<Memory>, u64)>,
    job: u64,
}

impl Pool {
    pub fn begin_job(&mut self) {
        self.job += 1;
        self.kept.retain(|(_, taken)| self.job - taken <= PATIENCE);
    }

    /// At least `bytes`, holding anything. Work that is still queued on them runs first.
    pub fn take(&mut self, gpu: &dyn Gpu, what: &'static str, bytes: u64) -> Result<Arc<Memory>> {
        let bytes = bytes.max(1).next_multiple_of(QUAD_BYTES);
        let fits = bytes..=(bytes + bytes / 8).min(gpu.limits().binding_bytes);
        let spare = (self.kept.iter_mut())
            .filter(|(memory, _)| Arc::strong_count(memory) == 1 && fits.contains(&memory.bytes))
            .min_by_key(|(memory, _)| memory.bytes);
        if let Some((memory, taken)) = spare {
            *taken = self.job;
            return Ok(Arc::clone(memory));
        }
        let memory = Arc::new(gpu.allocate(what, bytes)?);
        self.kept.push((Arc::clone(&memory), self.job));
        Ok(memory)
    }
}
