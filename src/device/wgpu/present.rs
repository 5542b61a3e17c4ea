//! The render pass that reaches textures which kernels cannot write.

use super::bindings::{READ_IMAGE, storage_buffer};
use super::context::Context;
use super::image::texture_of;
use super::source::{self, Dialect};
use crate::device::gpu::{Kernel, Presentation};

pub fn record(context: &Context, encoder: &mut wgpu::CommandEncoder, presentation: &Presentation) {
    let Presentation { ref from, ref to, ref status, blend } = *presentation;
    let format = texture_of(to).format();
    let pipeline = context
        .presenters
        .lock()
        .entry((format, blend))
        .or_insert_with(|| compile(&context.device, format, blend))
        .clone();
    let entries = [
        wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(from.handle.own()),
        },
        wgpu::BindGroupEntry {
            binding: 1,
            resource: status.handle().own::<wgpu::Buffer>().as_entire_binding(),
        },
    ];
    let layout = pipeline.get_bind_group_layout(0);
    let resources = context.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    });

    let attachment = wgpu::RenderPassColorAttachment {
        view: to.handle.own(),
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &resources, &[]);
    pass.draw(0..3, 0..1);
}

fn shader(is_srgb: bool, blend: bool) -> Kernel {
    Kernel::new("device/present").with("IS_SRGB", is_srgb.into()).with("BLENDS", blend.into())
}

fn compile(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    blend: bool,
) -> wgpu::RenderPipeline {
    let shader = shader(format.has_srgb_suffix(), blend);
    let wgsl = source::assemble(&shader, Dialect { subgroups: false, immediates: false });
    let label = Some(shader.path);
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    });
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    };
    let entries = [entry(0, READ_IMAGE), entry(1, storage_buffer(true))];
    let resources = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layout = wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&resources)],
        immediate_size: 0,
    };
    let blend = blend.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend,
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

#[test]
fn every_form_is_portable() {
    let forms = [false, true].map(|is_srgb| [false, true].map(|blend| shader(is_srgb, blend)));
    crate::device::shader_checks::assert_all_portable(forms.into_iter().flatten());
}
