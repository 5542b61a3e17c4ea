//! Compiling kernels, with their bindings read from the shader itself.

use std::num::NonZeroU64;

use super::adapter::Tier;
use super::bindings::{self, Binding};
use super::context::Context;
use super::source::{self, Dialect};
use crate::Result;
use crate::device::gpu::{Kernel, MAX_PARAMS, Resource};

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
        let (source, immediate_size) = parse(&wgsl, kernel, dialect)?;
        let (mut entries, mut slots) = (Vec::new(), Vec::new());
        let mut params = if immediate_size > 0 { ParamsSlot::Immediate } else { ParamsSlot::None };
        for Binding { name, number: binding, ty } in bindings::declared(&wgsl, kernel) {
            if ty == bindings::UNIFORM {
                params = ParamsSlot::Uniform;
            } else {
                slots.push((name.into(), binding));
            }
            let visibility = wgpu::ShaderStages::COMPUTE;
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
                module: &create_module(device, label, source, tier),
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

/// What wgpu compiles, and the bytes of its immediates.
#[cfg(not(target_arch = "wasm32"))]
fn parse(wgsl: &str, kernel: &Kernel, _: Dialect) -> Result<(wgpu::ShaderSource<'static>, u32)> {
    let module = wgpu::naga::front::wgsl::parse_str(wgsl)
        .map_err(|error| crate::Error::Driver(error.emit_to_string_with_path(wgsl, kernel.path)))?;
    let immediate_size = (module.global_variables.iter())
        .find(|(_, global)| global.space == wgpu::naga::AddressSpace::Immediate)
        .map_or(0, |(_, global)| module.types[global.ty].inner.size(module.to_ctx()));
    Ok((wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)), immediate_size))
}

/// A browser takes the text, and has no immediates.
#[cfg(target_arch = "wasm32")]
fn parse(wgsl: &str, _: &Kernel, dialect: Dialect) -> Result<(wgpu::ShaderSource<'static>, u32)> {
    Ok((wgpu::ShaderSource::Wgsl([dialect.directives(), wgsl].concat().into()), 0))
}

fn create_module(
    device: &wgpu::Device,
    label: Option<&str>,
    source: wgpu::ShaderSource<'_>,
    tier: Tier,
) -> wgpu::ShaderModule {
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

fn buffer_range(buffer: &wgpu::Buffer, offset: u64, bytes: u64) -> wgpu::BindingResource<'_> {
    wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset,
        size: NonZeroU64::new(bytes),
    })
}
