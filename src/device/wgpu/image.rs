//! Textures as images.

use wgpu::{TextureFormat, TextureSampleType, TextureUsages};

use super::context::Context;
use crate::device::TargetFormat;
use crate::device::gpu::Image;
use crate::device::gpu::hal::Handle;
use crate::{Error, Result};

pub const ROW_ALIGNMENT: usize = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize;

/// Each format as wgpu and WGSL know it, in the order of [`TargetFormat`].
pub const FORMATS: [(TargetFormat, TextureFormat, &str); 3] = [
    (TargetFormat::Rgba8, TextureFormat::Rgba8Unorm, "rgba8unorm"),
    (TargetFormat::Rgba16Float, TextureFormat::Rgba16Float, "rgba16float"),
    (TargetFormat::Rgba32Float, TextureFormat::Rgba32Float, "rgba32float"),
];

pub fn texture_of(image: &Image) -> &wgpu::Texture {
    // One that is only copied from may have no usage that allows a view.
    image.handle.get().unwrap_or_else(|| image.handle.own::<wgpu::TextureView>().texture())
}

pub fn create(context: &Context, [width, height]: [u32; 2], format: TargetFormat) -> Result<Image> {
    let usage = TextureUsages::STORAGE_BINDING
        | TextureUsages::TEXTURE_BINDING
        | TextureUsages::COPY_SRC
        | TextureUsages::COPY_DST;
    let descriptor =
        flat_descriptor("a target", [width, height], FORMATS[format as usize].1, usage);
    let bytes = format.pixel_bytes() as u64 * u64::from(width) * u64::from(height);
    adopt(
        context,
        &context.checked("a target", bytes, || context.device.create_texture(&descriptor))?,
    )
}

pub fn adopt(context: &Context, texture: &wgpu::Texture) -> Result<Image> {
    let refuse = |reason: String| Err(Error::UnsupportedTarget(reason));
    check_flat(texture)?;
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

/// Passes if kernels can load colours from the texture, or from a copy of it.
pub fn check_sampled(texture: &wgpu::Texture) -> Result<()> {
    check_flat(texture)?;
    let (format, usage) = (texture.format(), texture.usage());
    let is_float = matches!(format.sample_type(None, None), Some(TextureSampleType::Float { .. }));
    let reason = if !is_float || format.components() < 3 {
        format!("a picture needs normalised or float red, green and blue, which {format:?} lacks")
    } else if !usage.intersects(TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC) {
        format!("a picture needs TEXTURE_BINDING or COPY_SRC, and the usage is {usage:?}")
    } else {
        return Ok(());
    };
    Err(Error::UnsupportedTarget(reason))
}

/// An image that kernels can load from. If the texture allows only copies, that is a new image,
/// and the second is the texture to copy into it. Neither serves for anything else.
pub fn adopt_sampled(context: &Context, texture: &wgpu::Texture) -> Result<(Image, Option<Image>)> {
    check_sampled(texture)?;
    let (size, format) = ([texture.width(), texture.height()], TargetFormat::default());
    let image = |handle| Image { handle, size, format, is_direct: false, is_readable: false };
    let is_bindable = texture.usage().contains(TextureUsages::TEXTURE_BINDING);
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let copy = flat_descriptor("a picture", size, texture.format(), usage);
    let first_level = wgpu::TextureViewDescriptor {
        usage: Some(TextureUsages::TEXTURE_BINDING),
        mip_level_count: Some(1),
        ..Default::default()
    };
    let bytes = texture.format().theoretical_memory_footprint(texture.size());
    let view = context.checked("a picture", bytes, || {
        let copy = (!is_bindable).then(|| context.device.create_texture(&copy));
        copy.as_ref().unwrap_or(texture).create_view(&first_level)
    })?;
    Ok((image(Handle::new(view)), (!is_bindable).then(|| image(Handle::new(texture.clone())))))
}

fn flat_descriptor(
    label: &'static str,
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn check_flat(texture: &wgpu::Texture) -> Result<()> {
    let is_flat =
        texture.dimension() == wgpu::TextureDimension::D2 && texture.depth_or_array_layers() == 1;
    if !is_flat || texture.sample_count() != 1 {
        let reason = "it must be a single 2D texture with one sample a pixel";
        return Err(Error::UnsupportedTarget(reason.into()));
    }
    Ok(())
}

/// Copies rows to `pitch` bytes apart. One copy can only do that if the pitch is aligned.
pub fn copy_rows(
    encoder: &mut wgpu::CommandEncoder,
    image: &Image,
    rows: std::ops::Range<u32>,
    (buffer, start): (&wgpu::Buffer, u64),
    pitch: usize,
) {
    let texture = texture_of(image);
    let bytes_per_row = Some(pitch.next_multiple_of(ROW_ALIGNMENT) as u32);
    let at_once = if pitch.is_multiple_of(ROW_ALIGNMENT) { rows.len() } else { 1 };
    for (y, offset) in rows.step_by(at_once).zip((start..).step_by(pitch)) {
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..texture.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo {
                buffer,
                layout: wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None },
            },
            wgpu::Extent3d { height: at_once as u32, ..texture.size() },
        );
    }
}
