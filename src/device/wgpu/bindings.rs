//! A shader's bindings, read from its text, so that a browser's module needs no WGSL parser.

use crate::device::gpu::Kernel;

pub const READ_IMAGE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: false },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

pub const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};

pub fn storage_buffer(read_only: bool) -> wgpu::BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only };
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub struct Binding<'a> {
    pub name: &'a str,
    pub number: u32,
    pub ty: wgpu::BindingType,
}

/// Each is a line of the form `@group(0) @binding(1) var<storage> name: Type;`.
pub fn declared<'a>(wgsl: &'a str, kernel: &Kernel) -> impl Iterator<Item = Binding<'a>> {
    let written_image = wgpu::BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format: super::image::FORMATS[kernel.format as usize].1,
        view_dimension: wgpu::TextureViewDimension::D2,
    };
    wgsl.lines().filter_map(move |line| {
        let (number, rest) = line.strip_prefix("@group(0) @binding(")?.split_once(") ")?;
        let (variable, ty) = rest.split_once(": ")?;
        let (space, name) = variable.rsplit_once(' ')?;
        let ty = match space {
            "var<uniform>" => UNIFORM,
            "var<storage>" | "var<storage, read>" => storage_buffer(true),
            "var<storage, read_write>" => storage_buffer(false),
            "var" if ty.starts_with("texture_storage_2d") => written_image,
            "var" => READ_IMAGE,
            _ => return None,
        };
        Some(Binding { name, number: number.parse().ok()?, ty })
    })
}
