//! Finding and opening OpenCL devices.

use std::sync::{Arc, LazyLock};

use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue, retain_command_queue};
use opencl3::context::Context;
use opencl3::device::{self, Device};
use opencl3::error_codes::{ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::types::cl_command_queue;

use super::{OpenCl, unavailable};
use crate::device::interop::external::Uuid;
use crate::device::native::Choice;
use crate::{AdapterInfo, Backend, Error, Result};

/// What kernels take for granted, as WebGPU's default limits have it.
const THREADS: usize = 256;
const LOCAL_BYTES: u64 = 16 << 10;
const FAULTY: &str = "PoCL 5 compiles the kernels wrongly; use PoCL 6 or later";

/// At least one device, best first. They are listed once, since drivers that two threads start
/// together may report none.
static DEVICES: LazyLock<Result<Vec<(AdapterInfo, Device)>>> = LazyLock::new(|| {
    let platforms = match opencl3::platform::get_platforms() {
        Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED)) => {
            return Err(unavailable("the OpenCL loader was not found; is a driver installed?"));
        }
        // A loader with no driver answers with an error, and so does a driver with no device.
        platforms => platforms.unwrap_or_default(),
    };
    let ids =
        platforms.iter().flat_map(|platform| platform.get_devices(device::CL_DEVICE_TYPE_ALL));
    let found: Vec<_> = ids.flatten().map(Device::new).collect();
    let usable = found.iter().filter(|device| is_capable(device).unwrap_or(false));
    let mut devices: Vec<_> = usable.filter_map(|&it| Some((describe(it).ok()?, it))).collect();
    devices.sort_by_key(|(info, device)| {
        (!info.is_hardware_gpu, device.host_unified_memory().unwrap_or(true))
    });
    let capable = devices.len();
    devices.retain(|(info, _)| !is_faulty(info));
    match (found.len(), capable, devices.len()) {
        (0, ..) => Err(unavailable("the OpenCL loader found no device; is a driver installed?")),
        (_, 0, _) => Err(unavailable(format!(
            "no device compiles OpenCL C 1.2 for workgroups of {THREADS} threads"
        ))),
        (.., 0) => Err(unavailable(FAULTY)),
        _ => Ok(devices),
    }
});

/// PoCL 5 crashes on the kernels' barriers, and with its other method of compiling them it draws
/// layers wrongly.
fn is_faulty(info: &AdapterInfo) -> bool {
    info.driver.contains("PoCL 5.")
}

fn is_capable(device: &Device) -> Result<bool, ClError> {
    Ok(device.available()?
        && device.compiler_available()?
        && device.endian_little()?
        && device.opencl_c_version()?.as_str() >= "OpenCL C 1.2"
        && device.max_work_group_size()? >= THREADS
        && device.local_mem_size()? >= LOCAL_BYTES)
}

fn describe(device: Device) -> Result<AdapterInfo, ClError> {
    let interface: Vec<_> = device.version()?.split(' ').take(3).map(str::to_owned).collect();
    Ok(AdapterInfo {
        backend: Backend::OpenCl,
        name: device.name()?.trim().into(),
        driver: format!("{} {}", interface.join(" ").trim(), device.driver_version()?),
        is_hardware_gpu: device.dev_type()? & device::CL_DEVICE_TYPE_GPU != 0,
    })
}

fn devices() -> Result<&'static [(AdapterInfo, Device)]> {
    DEVICES.as_deref().map_err(Error::clone)
}

pub fn list_adapters() -> Result<Vec<AdapterInfo>> {
    Ok(devices()?.iter().map(|(info, _)| info.clone()).collect())
}

pub fn has_extension(device: &Device, name: &str) -> bool {
    device.extensions().is_ok_and(|names| names.split(' ').any(|listed| listed == name))
}

pub fn uuid_of(device: &Device) -> Option<Uuid> {
    has_extension(device, "cl_khr_device_uuid").then(|| device.uuid_khr().ok())?
}

pub fn open(choice: Choice) -> Result<(AdapterInfo, OpenCl)> {
    let (info, device) = choice.among(Backend::OpenCl, devices()?, |(_, it)| uuid_of(it))?;
    let opened = Context::from_device(device).and_then(|context| start(context, device));
    Ok((info.clone(), opened.map_err(|error| unavailable(format!("{}: {error}", info.name)))?))
}

/// Opens the device of a caller's queue in the same context. That queue may be out of order, so
/// our own work gets another.
///
/// # Safety
/// `queue` must be valid.
pub unsafe fn open_beside(queue: cl_command_queue) -> Result<(AdapterInfo, OpenCl)> {
    let attempt = || {
        // SAFETY: The queue is valid, and so is its context. Each wrapper gives up the reference
        // that is taken for it here.
        let (queue, context) = unsafe {
            retain_command_queue(queue)?;
            let queue = CommandQueue::new(queue, 1);
            let (context, device) = (queue.context()?, queue.device()?);
            cl3::context::retain_context(context)?;
            (queue, Context::new(context, &[device]))
        };
        let device = Device::new(context.default_device());
        Ok((describe(device)?, OpenCl { callers_queue: Some(queue), ..start(context, &device)? }))
    };
    let (info, driver) = attempt()
        .map_err(|error: ClError| unavailable(format!("the queue cannot be used: {error}")))?;
    if is_faulty(&info) { Err(unavailable(FAULTY)) } else { Ok((info, driver)) }
}

fn start(context: Context, device: &Device) -> Result<OpenCl, ClError> {
    let queue = Arc::new(CommandQueue::create_default(&context, CL_QUEUE_PROFILING_ENABLE)?);
    let build_options =
        match device.single_fp_config()? & device::CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT {
            0 => "-cl-std=CL1.2 -w",
            _ => "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt",
        };
    Ok(OpenCl {
        queue,
        callers_queue: None,
        context,
        largest_allocation: device.max_mem_alloc_size()?,
        build_options,
    })
}
