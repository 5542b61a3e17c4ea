//! Device memory and mapped staging memory.

use std::sync::{Arc, OnceLock};

use wgpu::{BufferUsages, MapMode};

use super::context::Context;
use crate::device::gpu::Memory;
use crate::device::gpu::hal::{Direction, Handle, HostMemory};
use crate::{Error, Result, parallel};

pub fn allocate(context: &Context, what: &'static str, bytes: u64) -> Result<Handle> {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    context.create_buffer(what, bytes, usage).map(Handle::new)
}

pub fn adopt(buffer: &wgpu::Buffer) -> Result<Memory> {
    let (usage, bytes) = (buffer.usage(), buffer.size() / 4 * 4);
    if !usage.contains(BufferUsages::STORAGE) || bytes == 0 {
        let found = format!("it has {} bytes and the usage {usage:?}", buffer.size());
        return Err(Error::UnsupportedBuffer(format!(
            "it needs STORAGE and a whole word; {found}"
        )));
    }
    Ok(Memory::foreign(Handle::new(buffer.clone()), bytes))
}

/// A buffer that is mapped again after each submission that uses it.
pub struct Mapped {
    /// wgpu panics if this is alive when the buffer is unmapped or the device is destroyed.
    view: OnceLock<wgpu::BufferView>,
    buffer: wgpu::Buffer,
    mode: MapMode,
    is_mapped: bool,
    context: Arc<Context>,
}

impl Mapped {
    pub fn new(context: &Arc<Context>, bytes: usize, direction: Direction) -> Result<Self> {
        let (usage, mode) = match direction {
            Direction::Upload => (BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC, MapMode::Write),
            Direction::Download => (BufferUsages::MAP_READ | BufferUsages::COPY_DST, MapMode::Read),
        };
        let buffer = context.create_buffer("staging memory", bytes as u64, usage)?;
        let (is_mapped, context) = (mode == MapMode::Write, Arc::clone(context));
        Ok(Self { view: OnceLock::new(), buffer, mode, is_mapped, context })
    }

    /// Destroying a device unmaps its buffers, which may be the first sign of that.
    fn explain(&self, error: wgpu::MapRangeError) -> Error {
        self.context.explain(Error::Driver(error.to_string()))
    }

    /// Gives the buffer to the device, with the mode in which to map it afterwards.
    pub fn unmap(&mut self) -> (wgpu::Buffer, MapMode) {
        self.view.take();
        if std::mem::replace(&mut self.is_mapped, true) {
            self.buffer.unmap();
        }
        (self.buffer.clone(), self.mode)
    }
}

impl HostMemory for Mapped {
    unsafe fn write(&mut self, offset: usize, parts: &[&[u8]]) -> Result<()> {
        let (lead, end) =
            (offset % wgpu::MAP_ALIGNMENT as usize, offset + parallel::total_bytes(parts));
        let range = (offset - lead) as u64..end.next_multiple_of(4) as u64;
        let mut view =
            self.buffer.get_mapped_range_mut(range).map_err(|error| self.explain(error))?;
        let mut room = view.slice(lead..);
        // One thread writes to mapped memory at a fraction of the bus's speed.
        let runs = parallel::regroup(parts, parallel::COPY_BYTES);
        let copies = runs.iter().map(|run| (run, room.split_off(..parallel::total_bytes(run))));
        parallel::for_each(copies, |(run, to)| {
            let mut to = to.expect("it is as long");
            for part in run {
                to.split_off(..part.len()).expect("it is as long").copy_from_slice(part);
            }
        });
        Ok(())
    }

    unsafe fn read(&self) -> Result<&[u8]> {
        if let Some(view) = self.view.get() {
            return Ok(view);
        }
        let view = self.buffer.get_mapped_range(..).map_err(|error| self.explain(error))?;
        Ok(self.view.get_or_init(|| view))
    }

    fn end_read(&mut self) {
        self.view.take();
    }
}
