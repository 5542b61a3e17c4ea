//! Allocating device memory, and moving bytes in and out of it.

use wgpu::{BufferUsages, TextureUsages};

use super::context::Context;
use crate::Result;
use crate::device::seam::{Handle, Image, Memory};

/// Large transfers go in parts of this size, so that staging memory stays small.
const STAGING_BYTES: usize = 32 << 20;

pub fn allocate(context: &Context, what: &'static str, bytes: u64) -> Result<Memory> {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    Ok(Memory { handle: Handle::new(context.create_buffer(what, bytes, usage)?), bytes })
}

pub fn write(context: &Context, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) -> Result<()> {
    for (part, start) in bytes.chunks(STAGING_BYTES).zip((offset..).step_by(STAGING_BYTES)) {
        let upload = || context.queue.write_buffer(buffer, start, part);
        context.checked("an upload", part.len() as u64, upload)?;
        if part.len() == STAGING_BYTES {
            context.wait(&context.submit(None, |_| {})?)?;
        }
    }
    Ok(())
}

pub fn read(context: &Context, buffer: &wgpu::Buffer, offset: u64, bytes: &mut [u8]) -> Result<()> {
    let staging = context.create_readback(bytes.len().min(STAGING_BYTES) as u64)?;
    for (part, start) in bytes.chunks_mut(STAGING_BYTES).zip((offset..).step_by(STAGING_BYTES)) {
        context.wait(&context.submit(Some(&staging), |encoder| {
            encoder.copy_buffer_to_buffer(buffer, start, &staging, 0, part.len() as u64);
        })?)?;
        context.read_mapped(&staging, |mapped| part.copy_from_slice(&mapped[..part.len()]))?;
    }
    Ok(())
}

pub fn create_image(context: &Context, width: u32, height: u32) -> Result<Image> {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("a target"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: TextureUsages::STORAGE_BINDING
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let bytes = 4 * u64::from(width) * u64::from(height);
    let create = || context.device.create_texture(&descriptor).create_view(&Default::default());
    Ok(Image(Handle::new(context.checked("a target", bytes, create)?)))
}

pub fn read_image(context: &Context, view: &wgpu::TextureView, pixels: &mut [u8]) -> Result<()> {
    let texture = view.texture();
    let row_bytes = texture.width() as usize * 4;
    let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let band_rows = (STAGING_BYTES / pitch).min(texture.height() as usize);
    let staging = context.create_readback((band_rows * pitch) as u64)?;
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch as u32), ..Default::default() };

    for (band, y) in pixels.chunks_mut(band_rows * row_bytes).zip((0..).step_by(band_rows)) {
        let origin = wgpu::Origin3d { x: 0, y, z: 0 };
        context.wait(&context.submit(Some(&staging), |encoder| {
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
                wgpu::Extent3d { height: (band.len() / row_bytes) as u32, ..texture.size() },
            );
        })?)?;
        context.read_mapped(&staging, |mapped| {
            for (row, padded) in band.chunks_mut(row_bytes).zip(mapped.chunks(pitch)) {
                row.copy_from_slice(&padded[..row_bytes]);
            }
        })?;
    }
    Ok(())
}
