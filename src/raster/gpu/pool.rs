//! A renderer's device memory, by the names that the kernels use.

use std::collections::BTreeMap;

use bytemuck::Pod;

use crate::device::gpu::{Gpu, Memory, Resource};
use crate::{Error, Result};

/// No allocation is smaller than one of the largest record, since kernels cannot bind less.
const MIN_BYTES: u64 = 256;
/// Kernels number the tiles of all cells in 32 bits, which holds up to here.
const MAX_BYTES: u64 = 1 << 31;

#[derive(Default)]
pub struct Pool {
    memory: BTreeMap<&'static str, Memory>,
    /// Goes up whenever an allocation is replaced, which outdates kernels bound to the old one.
    generation: u64,
}

impl Pool {
    /// Makes `name` at least `needed` bytes long. If it must grow, it loses its contents and gets
    /// room for `wanted` bytes, or as many of them as the device can bind.
    pub fn reserve(
        &mut self,
        gpu: &Gpu,
        name: &'static str,
        needed: u64,
        wanted: u64,
    ) -> Result<()> {
        if self.memory.get(name).is_some_and(|memory| memory.bytes >= needed) {
            return Ok(());
        }
        let limit = gpu.limits().binding_bytes.min(MAX_BYTES) / MIN_BYTES * MIN_BYTES;
        if needed > limit {
            return Err(Error::FrameTooComplex { buffer: name, requested: needed, limit });
        }
        self.generation += 1;
        self.memory.remove(name);
        // A quarter to spare lets a view or a scene change a little without another allocation.
        let bytes = wanted.max(needed + needed / 4).max(1).next_multiple_of(MIN_BYTES).min(limit);
        self.memory.insert(name, gpu.allocate(name, bytes)?);
        Ok(())
    }

    pub fn upload<T: Pod>(&mut self, gpu: &Gpu, name: &'static str, records: &[T]) -> Result<()> {
        let bytes = bytemuck::cast_slice(records);
        self.reserve(gpu, name, bytes.len() as u64, 0)?;
        gpu.write(self.get(name), 0, bytes)
    }

    pub fn get(&self, name: &str) -> &Memory {
        &self.memory[name]
    }

    pub fn resources(&self) -> impl Iterator<Item = (&'static str, Resource<'_>)> {
        self.memory.iter().map(|(&name, memory)| (name, memory.whole()))
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn bytes(&self) -> u64 {
        self.memory.values().map(|memory| memory.bytes).sum()
    }
}
