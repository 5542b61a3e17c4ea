//! Compiling kernels, with their bindings read from the shader itself.

use std::borrow::Cow;
use std::num::NonZeroU64;

use wgpu::naga::{self, AddressSpace, StorageAccess};

use super::adapter::Tier;
use super::context::Context;
use super::source::{self, Dialect};
use crate::device::gpu::{Kernel, MAX_PARAMS, Resource};
use crate::{Error, Result};

pub struct Pipeline {
    stage: &'static str,
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    /// The name and binding number of each resource.
    slots: Vec<(String, u32)>,
    params: ParamsSlot,
}

/// How a kernel receives its parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ParamsSlot {
    None,
    Immediate,
    Uniform,
}

/// What a bound kernel holds on this back end.
pub struct Bound {
    pub stage: &'static str,
    pub pipeline: wgpu::ComputePipeline,
    pub resources: wgpu::BindGroup,
    pub params: ParamsSlot,
}

impl Pipeline {
    pub fn compile(
        context: &Context,
        kernel: &Kernel,
        dialect: Dialect,
        tier: Tier,
    ) -> Result<Self> {
        let wgsl = source::assemble(kernel, dialect);
        let module = naga::front::wgsl::parse_str(&wgsl)
            .map_err(|error| Error::Driver(error.emit_to_string_with_path(&wgsl, kernel.path)))?;

        let (mut entries, mut slots) = (Vec::new(), Vec::new());
        let (mut params, mut immediate_size) = (ParamsSlot::None, 0);
        for (_, global) in module.global_variables.iter() {
            if global.space == AddressSpace::Immediate {
                params = ParamsSlot::Immediate;
                immediate_size = module.types[global.ty].inner.size(module.to_ctx());
            }
            let Some(naga::ResourceBinding { binding, .. }) = global.binding else { continue };
            if global.space == AddressSpace::Uniform {
                params = ParamsSlot::Uniform;
            } else {
                slots.push((global.name.clone().unwrap_or_default(), binding));
            }
            let (visibility, ty) =
                (wgpu::ShaderStages::COMPUTE, binding_type(&module, global, kernel));
            entries.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None });
        }

        let (device, label) = (&context.device, Some(kernel.path));
        context.checked(kernel.path, 0, || {
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label,
                entries: &entries,
            });
            let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout)],
                immediate_size,
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                module: &create_module(device, label, module, tier),
                entry_point: None,
                // Kernels write workgroup memory before they read it, as CUDA and OpenCL demand.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            Self { stage: kernel.stage(), pipeline, layout, slots, params }
        })
    }

    pub fn bind(
        &self,
        context: &Context,
        uniforms: Option<&wgpu::Buffer>,
        resources: &[(&str, Resource<'_>)],
    ) -> Result<Bound> {
        let named = self.slots.iter().map(|(name, binding)| {
            let Some((_, resource)) = resources.iter().find(|(offered, _)| offered == name) else {
                panic!("the {} kernel was not given `{name}`", self.stage);
            };
            let resource = match resource {
                Resource::Memory(memory, bytes) => {
                    buffer_range(memory.handle().own(), bytes.start, bytes.end - bytes.start)
                }
                Resource::Image(image) => wgpu::BindingResource::TextureView(image.handle.own()),
            };
            wgpu::BindGroupEntry { binding: *binding, resource }
        });
        let params = uniforms.filter(|_| self.params == ParamsSlot::Uniform).map(|buffer| {
            wgpu::BindGroupEntry {
                binding: 0,
                resource: buffer_range(buffer, 0, MAX_PARAMS as u64),
            }
        });
        let entries: Vec<_> = named.chain(params).collect();
        let descriptor = wgpu::BindGroupDescriptor {
            label: Some(self.stage),
            layout: &self.layout,
            entries: &entries,
        };
        Ok(Bound {
            stage: self.stage,
            pipeline: self.pipeline.clone(),
            resources: context
                .checked(self.stage, 0, || context.device.create_bind_group(&descriptor))?,
            params: self.params,
        })
    }
}

fn create_module(
    device: &wgpu::Device,
    label: Option<&str>,
    module: naga::Module,
    tier: Tier,
) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: tier == Tier::Portable,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: Only the guard against endless loops is dropped. The module is one of our own
    // shaders, where every loop steps towards a bound that it cannot pass.
    unsafe {
        device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label, source }, checks)
    }
}

pub const READ_IMAGE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: false },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

pub fn storage_buffer(read_only: bool) -> wgpu::BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only };
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn binding_type(
    module: &naga::Module,
    global: &naga::GlobalVariable,
    kernel: &Kernel,
) -> wgpu::BindingType {
    match (global.space, &module.types[global.ty].inner) {
        (AddressSpace::Uniform, _) => wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        },
        (AddressSpace::Storage { access }, _) => {
            storage_buffer(!access.contains(StorageAccess::STORE))
        }
        (_, naga::TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. }) => {
            wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: super::image::FORMATS[kernel.format as usize].1,
                view_dimension: wgpu::TextureViewDimension::D2,
            }
        }
        _ => READ_IMAGE,
    }
}

fn buffer_range(buffer: &wgpu::Buffer, offset: u64, bytes: u64) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset,
        size: NonZeroU64::new(bytes),
    })
}
