//! Moving indices between a host's 64 bits and a device's 32.

use super::Buffer;
use crate::{Device, Error, Result, loops};

impl Buffer<u32> {
    /// A buffer that holds `indices`, each of which must fit in 32 bits.
    pub fn from_indices(device: &Device, indices: &[u64]) -> Result<Self> {
        Self::from_slice(device, &narrow(indices)?)
    }

    /// Like [`write`](Self::write), for indices that must each fit in 32 bits. If one does not,
    /// nothing is written.
    pub fn write_indices(&self, offset: usize, indices: &[u64]) -> Result<()> {
        self.write(offset, &narrow(indices)?)
    }

    /// Like [`read`](Self::read), with each element widened to 64 bits.
    pub fn read_indices(&self) -> Result<Vec<u64>> {
        let indices = self.read()?;
        Ok(loops::tabulate(indices.len(), |at| indices[at].into()))
    }
}

fn narrow(indices: &[u64]) -> Result<Vec<u32>> {
    match loops::position(indices.len(), |at| indices[at] > u32::MAX.into()) {
        Some(position) => Err(Error::IndexTooLarge { position, index: indices[position] }),
        None => Ok(loops::tabulate(indices.len(), |at| indices[at] as u32)),
    }
}
