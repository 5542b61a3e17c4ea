//! Finding and opening adapters.

use std::sync::LazyLock;

use wgpu::{DeviceType, Features};

use super::cannot_block;
use crate::device::gpu::{CAN_BLOCK, MAX_PARAMS, block_on};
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

/// An adapter, and the instance that makes the surfaces which it can present to.
#[derive(Clone)]
pub struct Origin {
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
}

pub fn list_adapters() -> Result<Vec<AdapterInfo>> {
    if !CAN_BLOCK {
        return Err(cannot_block());
    }
    let adapters = block_on(ranked_adapters(&INSTANCE))?;
    Ok(adapters.iter().map(|adapter| describe(adapter.get_info())).collect())
}

/// The one at `index` of the list, which has the best first.
pub async fn adapter(index: usize) -> Result<Origin> {
    let instance = instance();
    let adapter = Backend::Wgpu.adapter_at(&ranked_adapters(&instance).await?, index)?.clone();
    Ok(Origin { instance, adapter })
}

pub fn instance() -> wgpu::Instance {
    INSTANCE.clone()
}

/// wgpu's variables, such as `WGPU_BACKEND`, apply.
///
/// It is never dropped. The last instance to go unloads the drivers, which is not safe with
/// NVIDIA's while other threads use CUDA or OpenCL.
static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    wgpu::Instance::new(descriptor.with_env())
});

/// At least one adapter, best first.
async fn ranked_adapters(instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
    if cfg!(target_arch = "wasm32") {
        // A browser lists none, but chooses one.
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let chosen = instance.request_adapter(&options).await.map(|adapter| vec![adapter]);
        return chosen.map_err(|_| unavailable("this browser offers the page no WebGPU adapter"));
    }
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::PRIMARY).await;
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

pub fn describe(info: wgpu::AdapterInfo) -> AdapterInfo {
    AdapterInfo {
        backend: Backend::Wgpu,
        driver: format!("{:?} {} {}", info.backend, info.driver, info.driver_info).trim().into(),
        is_hardware_gpu: info.device_type != DeviceType::Cpu,
        // Browsers may keep it from the page.
        name: if info.name.is_empty() { "unnamed adapter".into() } else { info.name },
    }
}

pub async fn request_device(
    adapter: &wgpu::Adapter,
    tier: Tier,
) -> Result<(wgpu::Device, wgpu::Queue)> {
    let descriptor =
        if tier == Tier::Native { native_descriptor(adapter) } else { Default::default() };
    // With wgpu's own sizes, the first few bytes to be read back pin 64 MiB, which takes 20 ms.
    let suballocated_device_memory_block_size = 16 << 20..256 << 20;
    let memory_hints = wgpu::MemoryHints::Manual { suballocated_device_memory_block_size };
    let descriptor = wgpu::DeviceDescriptor { memory_hints, ..descriptor };
    check_limits(&descriptor.required_limits)?;
    let opened = adapter.request_device(&descriptor).await;
    opened.map_err(|error| unavailable(format!("{}: {error}", adapter.get_info().name)))
}

pub fn native_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let wanted = Features::SUBGROUP | Features::TIMESTAMP_QUERY | Features::IMMEDIATES;
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & wanted,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}

pub fn has_immediates(features: Features, limits: &wgpu::Limits) -> bool {
    features.contains(Features::IMMEDIATES) && limits.max_immediate_size as usize >= MAX_PARAMS
}

/// Passes if the limits that kernels rely on are at least WebGPU's defaults.
pub fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let of = |limits: &wgpu::Limits| {
        [
            ("storage buffers in a shader", limits.max_storage_buffers_per_shader_stage),
            ("threads in a workgroup", limits.max_compute_invocations_per_workgroup),
            ("bytes of workgroup memory", limits.max_compute_workgroup_storage_size),
        ]
    };
    match of(limits)
        .into_iter()
        .zip(of(&wgpu::Limits::default()))
        .find(|(has, needs)| has.1 < needs.1)
    {
        Some(((what, has), (_, needs))) => {
            Err(unavailable(format!("the device allows {has} {what}, and {needs} are needed")))
        }
        None => Ok(()),
    }
}

fn unavailable(reason: impl Into<String>) -> Error {
    Error::Unavailable { backend: Backend::Wgpu, reason: reason.into() }
}
