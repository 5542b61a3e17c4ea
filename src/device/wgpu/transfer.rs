//! Allocating device memory, and moving bytes in and out of it.

use wgpu::BufferUsages;

use super::context::Context;
use crate::device::seam::{Handle, Memory};
use crate::{Error, Result, crew};

/// Large transfers go in parts of this size, so that staging memory stays small.
pub const STAGING_BYTES: usize = 32 << 20;
const BYTES_PER_JOB: usize = 128 << 10;

pub fn allocate(context: &Context, what: &'static str, bytes: u64) -> Result<Memory> {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    Ok(Memory { handle: Handle::new(context.create_buffer(what, bytes, usage)?), bytes })
}

pub fn adopt(buffer: &wgpu::Buffer) -> Result<Memory> {
    let (usage, bytes) = (buffer.usage(), buffer.size() / 4 * 4);
    if !usage.contains(BufferUsages::STORAGE) || bytes == 0 {
        let found = format!("it has {} bytes and the usage {usage:?}", buffer.size());
        return Err(Error::UnsupportedBuffer(format!(
            "it needs STORAGE and a whole word; {found}"
        )));
    }
    Ok(Memory { handle: Handle::new(buffer.clone()), bytes })
}

pub fn write(context: &Context, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
    context.meter.count_upload(bytes.len());
    for (part, start) in bytes.chunks(STAGING_BYTES).zip((offset..).step_by(STAGING_BYTES)) {
        context.checked("an upload", part.len() as u64, || stage(context, buffer, start, part))?;
        if part.len() == STAGING_BYTES {
            context.wait(&context.submit(None, |_| {})?)?;
        }
    }
    Ok(())
}

/// One thread writes to staging memory at a fraction of the bus's speed.
fn stage(context: &Context, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
    let size = wgpu::BufferSize::new(bytes.len() as u64);
    let view = size.and_then(|size| context.queue.write_buffer_with(buffer, offset, size));
    let Some(mut view) = view else { return };
    let mut room = view.slice(..);
    let copies = bytes.chunks(BYTES_PER_JOB).map(|from| (from, room.split_off(..from.len())));
    crew::share(copies, |(from, to)| to.expect("the view is as long").copy_from_slice(from));
}

pub fn read(context: &Context, buffer: &wgpu::Buffer, offset: u64, bytes: &mut [u8]) -> Result<()> {
    context.meter.count_download(bytes.len());
    let staging = context.borrow_readback(bytes.len().min(STAGING_BYTES) as u64)?;
    for (part, start) in bytes.chunks_mut(STAGING_BYTES).zip((offset..).step_by(STAGING_BYTES)) {
        context.wait(&context.submit(Some(&staging), |encoder| {
            encoder.copy_buffer_to_buffer(buffer, start, &staging, 0, part.len() as u64);
        })?)?;
        context.read_mapped(&staging, |mapped| part.copy_from_slice(&mapped[..part.len()]))?;
    }
    context.give_back(staging);
    Ok(())
}
