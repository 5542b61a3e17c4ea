//! Vulkan buffers whose memory CUDA and OpenCL can import.

use std::fs::File;
use std::os::fd::FromRawFd;

use ash::khr::external_memory_fd;
use ash::vk;
use wgpu::BufferUsages;
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan;

use super::Wgpu;
use super::fence::{self, WgpuFence};
use crate::device::gpu::Memory;
use crate::device::gpu::hal::{Batch, Command, Fence, Hal, Handle, Place};
use crate::device::interop::external::{Export, Handover, Uuid};
use crate::{Backend, Error, Result};

const WHAT: &str = "a shared buffer";
const OPAQUE_FD: vk::ExternalMemoryHandleTypeFlags = vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;
const UNSUPPORTED: Error =
    Error::Unsupported { feature: "exporting memory on this driver", backend: Backend::Wgpu };

impl Wgpu {
    /// `None` unless the device is on Vulkan 1.1 or later.
    fn vulkan(&self) -> Option<impl std::ops::Deref<Target = vulkan::Device>> {
        // SAFETY: Nothing here destroys the device, or any object that wgpu owns.
        let device = unsafe { self.context.device.as_hal::<Vulkan>() }?;
        let instance = device.shared_instance();
        // SAFETY: The physical device is one of this instance's.
        let properties = unsafe {
            instance.raw_instance().get_physical_device_properties(device.raw_physical_device())
        };
        let version = properties.api_version.min(instance.instance_api_version());
        (version >= vk::API_VERSION_1_1).then_some(device)
    }

    pub fn uuid(&self) -> Option<Uuid> {
        let device = self.vulkan()?;
        let mut identity = vk::PhysicalDeviceIDProperties::default();
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut identity);
        let (instance, physical) = (device.shared_instance(), device.raw_physical_device());
        // SAFETY: Vulkan 1.1 has this call and both structures.
        unsafe {
            instance.raw_instance().get_physical_device_properties2(physical, &mut properties)
        };
        Some(identity.device_uuid)
    }

    /// Allocates zeroed memory that another interface can import.
    pub fn export(&self, bytes: u64) -> Result<(Memory, Export)> {
        Error::check_limit("bytes in one allocation", bytes, self.context.limits.max_buffer_size)?;
        let device = self.vulkan().filter(|device| can_export(device)).ok_or(UNSUPPORTED)?;
        let (buffer, export) = allocate(&device, bytes).map_err(|error| match error {
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::OutOfMemory { what: WHAT, bytes }
            }
            _ => Error::Driver(format!("{WHAT}: {error}")),
        })?;
        drop(device);
        let descriptor = wgpu::BufferDescriptor {
            label: Some(WHAT),
            size: bytes,
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        // SAFETY: The buffer is this device's, has that size and usage, and is cleared below before
        // anything can read it.
        let buffer = self.context.checked(WHAT, bytes, || unsafe {
            self.context.device.create_buffer_from_hal::<Vulkan>(buffer, &descriptor)
        })?;
        let memory = Memory::foreign(Handle::new(buffer), bytes);
        let clear = Command::Clear { to: Place { memory: memory.clone(), offset: 0 }, bytes };
        self.submit(Batch { commands: &[clear], ..Batch::default() })?;
        Ok((memory, export))
    }

    /// Transfers the ownership of exported memory, after all earlier work, and waits for that.
    pub fn hand_over(&self, memory: &Memory, handover: Handover) -> Result<()> {
        let (raw, ours) = {
            let device = self.vulkan().ok_or(UNSUPPORTED)?;
            (device.raw_device().clone(), device.queue_family_index())
        };
        // SAFETY: Only the handle is taken, and it is not destroyed.
        let buffer = unsafe {
            memory.handle().own::<wgpu::Buffer>().as_hal::<Vulkan>().map(|it| it.raw_handle())
        };
        let buffer = buffer.ok_or_else(|| Error::Driver(format!("{WHAT} was destroyed")))?;
        let [from, to] = match handover {
            Handover::ToExternal => [ours, vk::QUEUE_FAMILY_EXTERNAL],
            Handover::ToVulkan => [vk::QUEUE_FAMILY_EXTERNAL, ours],
        };
        let barrier = vk::BufferMemoryBarrier::default()
            .buffer(buffer)
            .size(vk::WHOLE_SIZE)
            .src_queue_family_index(from)
            .dst_queue_family_index(to)
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        let context = &self.context;
        let submitted = context.checked(WHAT, 0, || {
            let mut encoder = context.device.create_command_encoder(&Default::default());
            // SAFETY: The command buffer is recording and is left so. wgpu does not know that it
            // uses the buffer, but `memory` is borrowed until it has run.
            unsafe {
                encoder.as_hal_mut::<Vulkan, _, _>(|encoder| {
                    let commands = encoder.expect("the device is on Vulkan").raw_handle();
                    raw.cmd_pipeline_barrier(commands, all, all, flags, &[], &[barrier], &[]);
                });
            }
            WgpuFence::submit(context, encoder.finish(), &[])
        })?;
        submitted.ok_or_else(|| fence::refusal(context))?.wait()
    }
}

fn usage() -> vk::BufferUsageFlags {
    use vk::BufferUsageFlags as Usage;
    Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST
}

fn can_export(device: &vulkan::Device) -> bool {
    use vk::ExternalMemoryFeatureFlags as Feature;
    let query =
        vk::PhysicalDeviceExternalBufferInfo::default().usage(usage()).handle_type(OPAQUE_FD);
    let mut answer = vk::ExternalBufferProperties::default();
    let (instance, physical) =
        (device.shared_instance().raw_instance(), device.raw_physical_device());
    // SAFETY: Vulkan 1.1 has this call.
    unsafe {
        instance.get_physical_device_external_buffer_properties(physical, &query, &mut answer)
    };
    let features = answer.external_memory_properties.external_memory_features;
    // OpenCL has no way to say that an allocation is dedicated.
    device.enabled_device_extensions().contains(&external_memory_fd::NAME)
        && features.contains(Feature::EXPORTABLE)
        && !features.contains(Feature::DEDICATED_ONLY)
}

/// The device must be one that [`can_export`].
fn allocate(device: &vulkan::Device, bytes: u64) -> Result<(vulkan::Buffer, Export), vk::Result> {
    let (raw, instance) = (device.raw_device(), device.shared_instance().raw_instance());
    let mut external = vk::ExternalMemoryBufferCreateInfo::default().handle_types(OPAQUE_FD);
    let info = vk::BufferCreateInfo::default().size(bytes).usage(usage()).push_next(&mut external);
    // SAFETY: The device can export such a buffer, and each call gets objects of this device that
    // the calls before it made. They pass to wgpu on success and are destroyed on failure, where a
    // null `memory` is ignored. The descriptor is a new one, so the file is its only owner.
    unsafe {
        let buffer = raw.create_buffer(&info, None)?;
        let needs = raw.get_buffer_memory_requirements(buffer);
        let kinds = instance.get_physical_device_memory_properties(device.raw_physical_device());
        let kind = (0..).zip(kinds.memory_types_as_slice()).find(|(index, kind)| {
            needs.memory_type_bits >> index & 1 == 1
                && kind.property_flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
        });
        let mut memory = vk::DeviceMemory::null();
        let mut back_and_export = || {
            let mut exported = vk::ExportMemoryAllocateInfo::default().handle_types(OPAQUE_FD);
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(kind.ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)?.0)
                .push_next(&mut exported);
            memory = raw.allocate_memory(&info, None)?;
            raw.bind_buffer_memory(buffer, memory, 0)?;
            let request = vk::MemoryGetFdInfoKHR::default().memory(memory).handle_type(OPAQUE_FD);
            external_memory_fd::Device::new(instance, raw).get_memory_fd(&request)
        };
        let descriptor = back_and_export().inspect_err(|_| {
            raw.destroy_buffer(buffer, None);
            raw.free_memory(memory, None);
        })?;
        let export = Export { file: File::from_raw_fd(descriptor), bytes: needs.size };
        Ok((vulkan::Buffer::from_raw_managed(buffer, memory, 0, needs.size), export))
    }
}
