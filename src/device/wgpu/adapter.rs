//! Finding and opening adapters.

use wgpu::{DeviceType, Features};

use crate::device::seam::MAX_PARAMS;
use crate::device::{AdapterInfo, Backend};
use crate::{Error, Result};

/// How much of an adapter to use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    /// Its own limits, and the optional features that help.
    Native,
    /// WebGPU's default limits and no optional feature.
    Portable,
}

pub fn list_adapters() -> Result<Vec<AdapterInfo>> {
    Ok(ranked_adapters()?.iter().map(describe).collect())
}

pub fn best_adapter() -> Result<wgpu::Adapter> {
    Ok(ranked_adapters()?.swap_remove(0))
}

/// At least one adapter, best first. wgpu's variables, such as `WGPU_BACKEND`, apply.
fn ranked_adapters() -> Result<Vec<wgpu::Adapter>> {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor.with_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
    if adapters.is_empty() {
        return Err(unavailable(
            "no Vulkan, Metal or DX12 adapter was found; is a GPU driver installed?",
        ));
    }
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    Ok(adapters)
}

pub fn describe(adapter: &wgpu::Adapter) -> AdapterInfo {
    let info = adapter.get_info();
    AdapterInfo {
        backend: Backend::Wgpu,
        driver: format!("{:?} {} {}", info.backend, info.driver, info.driver_info).trim().into(),
        is_hardware_gpu: info.device_type != DeviceType::Cpu,
        name: info.name,
    }
}

pub fn request_device(adapter: &wgpu::Adapter, tier: Tier) -> Result<(wgpu::Device, wgpu::Queue)> {
    let mut descriptor = wgpu::DeviceDescriptor::default();
    if tier == Tier::Native {
        let limits = adapter.limits();
        let mut wanted = Features::SUBGROUP | Features::TIMESTAMP_QUERY;
        wanted.set(Features::IMMEDIATES, limits.max_immediate_size as usize >= MAX_PARAMS);
        descriptor.required_features = adapter.features() & wanted;
        descriptor.required_limits = limits;
    }
    pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|error| unavailable(format!("{}: {error}", adapter.get_info().name)))
}

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: Backend::Wgpu, reason: reason.into() }
}
