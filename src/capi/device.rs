//! Devices.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use bytemuck::CheckedBitPattern;
use parking_lot::RwLock;

use super::args::{Extensible, StructOut, known, required};
use super::handle::{create, free, handle, read};
use super::status::{Result, WrStatus, c_string, call};
use crate::{Backend, Device, MemoryUse, Traffic};

/// An open GPU, or the CPU back end.
pub struct WrDevice(RwLock<DeviceState>);
handle!(WrDevice(DeviceState), "device");

pub struct DeviceState {
    device: Device,
    name: CString,
    driver: CString,
}

impl From<Device> for DeviceState {
    fn from(device: Device) -> Self {
        let info = device.info();
        Self { name: c_string(&info.name), driver: c_string(&info.driver), device }
    }
}

pub fn device_of(handle: Option<&WrDevice>) -> Result<Device> {
    Ok(read(handle)?.device.clone())
}

/// A way of running the work.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrBackend {
    /// The best hardware GPU, or the CPU back end if there is none.
    Auto = 0,
    /// WGSL on Vulkan, Metal or DX12.
    Wgpu = 1,
    /// Native kernels, in a build with the feature `cuda`.
    Cuda = 2,
    /// Native kernels, in a build with the feature `opencl`.
    Opencl = 3,
    /// Threaded Rust. It is always available.
    Cpu = 4,
}

impl WrBackend {
    pub fn named(self) -> Option<Backend> {
        match self {
            Self::Auto => None,
            Self::Wgpu => Some(Backend::Wgpu),
            Self::Cuda => Some(Backend::Cuda),
            Self::Opencl => Some(Backend::OpenCl),
            Self::Cpu => Some(Backend::Cpu),
        }
    }
}

/// What a device runs on. The strings last as long as its handle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrDeviceInfo {
    struct_size: usize,
    /// Its product name.
    name: *const c_char,
    /// The interface and driver that reach it.
    driver: *const c_char,
    /// Never `WR_BACKEND_AUTO`.
    backend: WrBackend,
    /// False for the CPU back end and for software drivers.
    is_hardware_gpu: bool,
}

// SAFETY: Zeros are null pointers, `Auto` and false.
unsafe impl Extensible for WrDeviceInfo {}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrTraffic {
    struct_size: usize,
    uploaded: u64,
    downloaded: u64,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrTraffic {}

/// The device memory behind buffers, bitmaps, meshes and work, in bytes. Targets are not counted.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WrMemoryUse {
    struct_size: usize,
    /// What something holds.
    in_use: u64,
    /// What nothing holds, and is kept for reuse.
    cached: u64,
}

// SAFETY: It holds only numbers.
unsafe impl Extensible for WrMemoryUse {}

/// Opens the best adapter of a back end. No other back end stands in for one that is named.
#[unsafe(no_mangle)]
pub extern "C" fn wr_device_open(
    backend: MaybeUninit<WrBackend>,
    out: Option<&mut MaybeUninit<*mut WrDevice>>,
) -> WrStatus {
    create(out, || Ok(known(backend)?.named().map_or_else(Device::auto, Device::open)?.into()))
}

/// How many adapters a back end has, which is at least one, or else `WR_STATUS_UNAVAILABLE`.
/// `WR_BACKEND_AUTO` counts wgpu's.
#[unsafe(no_mangle)]
pub extern "C" fn wr_adapter_count(
    backend: MaybeUninit<WrBackend>,
    out: Option<&mut MaybeUninit<usize>>,
) -> WrStatus {
    call(|| {
        let out = required(out, "out")?;
        out.write(known(backend)?.named().unwrap_or(Backend::Wgpu).adapters()?.len());
        Ok(())
    })
}

/// Opens one of the adapters that `wr_adapter_count` counts. They are numbered from 0, best first.
#[unsafe(no_mangle)]
pub extern "C" fn wr_device_open_adapter(
    backend: MaybeUninit<WrBackend>,
    index: usize,
    out: Option<&mut MaybeUninit<*mut WrDevice>>,
) -> WrStatus {
    create(out, || {
        Ok(Device::open_adapter(known(backend)?.named().unwrap_or(Backend::Wgpu), index)?.into())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_device_info(
    device: Option<&WrDevice>,
    out: *mut WrDeviceInfo,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let out = unsafe { StructOut::new(out) }?;
        let DeviceState { device, name, driver } = &*read(device)?;
        let backend = match device.info().backend {
            Backend::Wgpu => WrBackend::Wgpu,
            Backend::Cuda => WrBackend::Cuda,
            Backend::OpenCl => WrBackend::Opencl,
            Backend::Cpu => WrBackend::Cpu,
        };
        out.write(WrDeviceInfo {
            struct_size: 0,
            name: name.as_ptr(),
            driver: driver.as_ptr(),
            backend,
            is_hardware_gpu: device.info().is_hardware_gpu,
        });
        Ok(())
    })
}

/// The bytes that have crossed between the host and the GPU since the device was opened. On the CPU
/// back end they stay zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_device_traffic(
    device: Option<&WrDevice>,
    out: *mut WrTraffic,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let out = unsafe { StructOut::new(out) }?;
        let Traffic { uploaded, downloaded } = device_of(device)?.traffic();
        out.write(WrTraffic { struct_size: 0, uploaded, downloaded });
        Ok(())
    })
}

/// On the CPU back end both counts stay zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wr_device_memory_use(
    device: Option<&WrDevice>,
    out: *mut WrMemoryUse,
) -> WrStatus {
    call(|| {
        // SAFETY: The caller lends a struct of the size that it states.
        let out = unsafe { StructOut::new(out) }?;
        let MemoryUse { in_use, cached } = device_of(device)?.memory_use();
        out.write(WrMemoryUse { struct_size: 0, in_use, cached });
        Ok(())
    })
}

/// Gives the memory that is kept for reuse back to the driver, after waiting for the work in
/// flight. windrule does so by itself when it runs out.
#[unsafe(no_mangle)]
pub extern "C" fn wr_device_trim(device: Option<&WrDevice>) -> WrStatus {
    call(|| Ok(device_of(device)?.trim()?))
}

/// Sets the most bytes that are kept for reuse, which is 4 GiB at first. Zero turns recycling off.
#[unsafe(no_mangle)]
pub extern "C" fn wr_device_set_cache_limit(device: Option<&WrDevice>, bytes: u64) -> WrStatus {
    call(|| device_of(device).map(|device| device.set_cache_limit(bytes)))
}

/// Waits until all the work handed to the device so far is done.
#[unsafe(no_mangle)]
pub extern "C" fn wr_device_synchronize(device: Option<&WrDevice>) -> WrStatus {
    call(|| Ok(device_of(device)?.synchronize()?))
}

#[unsafe(no_mangle)]
pub extern "C" fn wr_device_free(device: Option<Box<WrDevice>>) {
    free(device);
}
