//! Textures as the seam's images.

use wgpu::{TextureFormat, TextureUsages};

use super::context::Context;
use super::transfer::STAGING_BYTES;
use crate::device::TargetFormat;
use crate::device::seam::{Handle, Image};
use crate::{Error, Result};

const ROW_ALIGNMENT: usize = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize;

/// Each format as wgpu and WGSL know it, in the order of [`TargetFormat`].
pub const FORMATS: [(TargetFormat, TextureFormat, &str); 3] = [
    (TargetFormat::Rgba8, TextureFormat::Rgba8Unorm, "rgba8unorm"),
    (TargetFormat::Rgba16Float, TextureFormat::Rgba16Float, "rgba16float"),
    (TargetFormat::Rgba32Float, TextureFormat::Rgba32Float, "rgba32float"),
];

pub fn texture_of(image: &Image) -> &wgpu::Texture {
    image.handle.own::<wgpu::TextureView>().texture()
}

pub fn create(context: &Context, [width, height]: [u32; 2], format: TargetFormat) -> Result<Image> {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("a target"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMATS[format as usize].1,
        usage: TextureUsages::STORAGE_BINDING
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    let bytes = format.pixel_bytes() as u64 * u64::from(width) * u64::from(height);
    adopt(
        context,
        &context.checked("a target", bytes, || context.device.create_texture(&descriptor))?,
    )
}

pub fn adopt(context: &Context, texture: &wgpu::Texture) -> Result<Image> {
    let refuse = |reason: String| Err(Error::UnsupportedTarget(reason));
    let is_flat =
        texture.dimension() == wgpu::TextureDimension::D2 && texture.depth_or_array_layers() == 1;
    if !is_flat || texture.sample_count() != 1 {
        return refuse("it must be a single 2D texture with one sample a pixel".into());
    }
    let (given, usage) = (texture.format(), texture.usage());
    let known = FORMATS.iter().find(|(_, format, _)| *format == given).map(|&(format, ..)| format);
    let is_direct = known.is_some() && usage.contains(TextureUsages::STORAGE_BINDING);
    let format = match (known, given.remove_srgb_suffix()) {
        (Some(format), _) => format,
        (_, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm) => TargetFormat::Rgba8,
        (_, TextureFormat::Rgb10a2Unorm | TextureFormat::Rgba16Unorm) => TargetFormat::Rgba16Float,
        _ => return refuse(format!("{given:?} is not an RGBA or BGRA colour format")),
    };
    if !is_direct && !usage.contains(TextureUsages::RENDER_ATTACHMENT) {
        return refuse(format!("a {given:?} texture of usage {usage:?} needs RENDER_ATTACHMENT"));
    }
    let descriptor = wgpu::TextureViewDescriptor { mip_level_count: Some(1), ..Default::default() };
    let view = context.checked("a target", 0, || texture.create_view(&descriptor))?;
    Ok(Image {
        handle: Handle::new(view),
        size: [texture.width(), texture.height()],
        format,
        is_direct,
        is_readable: known.is_some() && usage.contains(TextureUsages::COPY_SRC),
    })
}

pub fn read(context: &Context, image: &Image, pixels: &mut [u8]) -> Result<()> {
    context.meter.count_download(pixels.len());
    let row_bytes = image.row_bytes();
    let pitch = row_bytes.next_multiple_of(ROW_ALIGNMENT);
    let band_rows = (STAGING_BYTES / pitch).min(image.size[1] as usize);
    let staging = context.borrow_readback((band_rows * pitch) as u64)?;
    for (band, top) in pixels.chunks_mut(band_rows * row_bytes).zip((0..).step_by(band_rows)) {
        let rows = top..top + (band.len() / row_bytes) as u32;
        context
            .wait(&context.submit(Some(&staging), |encoder| {
                copy_rows(encoder, image, rows, &staging, 0)
            })?)?;
        context.read_mapped(&staging, |mapped| {
            for (row, padded) in band.chunks_mut(row_bytes).zip(mapped.chunks(pitch)) {
                row.copy_from_slice(&padded[..row_bytes]);
            }
        })?;
    }
    context.give_back(staging);
    Ok(())
}

/// Copies into tightly packed rows. One copy can only do that if they happen to be aligned.
pub fn record_packing(encoder: &mut wgpu::CommandEncoder, image: &Image, buffer: &wgpu::Buffer) {
    let rows_at_once =
        if image.row_bytes().is_multiple_of(ROW_ALIGNMENT) { image.size[1] } else { 1 };
    for top in (0..image.size[1]).step_by(rows_at_once as usize) {
        copy_rows(
            encoder,
            image,
            top..top + rows_at_once,
            buffer,
            u64::from(top) * image.row_bytes() as u64,
        );
    }
}

fn copy_rows(
    encoder: &mut wgpu::CommandEncoder,
    image: &Image,
    rows: std::ops::Range<u32>,
    buffer: &wgpu::Buffer,
    offset: u64,
) {
    let texture = texture_of(image);
    let bytes_per_row = Some(image.row_bytes().next_multiple_of(ROW_ALIGNMENT) as u32);
    encoder.copy_texture_to_buffer(
        wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: 0, y: rows.start, z: 0 },
            ..texture.as_image_copy()
        },
        wgpu::TexelCopyBufferInfo {
            buffer,
            layout: wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None },
        },
        wgpu::Extent3d { height: rows.len() as u32, ..texture.size() },
    );
}
