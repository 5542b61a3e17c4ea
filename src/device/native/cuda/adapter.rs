//! Finding and opening CUDA devices.

use std::sync::LazyLock;

use cudarc::driver::{CudaContext, DriverError, result, sys};

use super::{Cuda, describe, nvrtc, unavailable};
use crate::device::interop::external::Uuid;
use crate::{AdapterInfo, Backend, Error, Result};

/// The first version with every function that is called here. cudarc panics on a missing one.
const OLDEST_DRIVER: i32 = 12_080;

/// The driver's version, once it has started.
static DRIVER: LazyLock<Result<String>> = LazyLock::new(|| {
    // SAFETY: This loads NVIDIA's driver, whose initialisers are sound to run at any time.
    if !unsafe { sys::is_culib_present() } {
        return Err(unavailable("the CUDA driver was not found; is an NVIDIA driver installed?"));
    }
    let mut number = 0;
    // SAFETY: The library is there, and this call needs no initialisation.
    unsafe { sys::cuDriverGetVersion(&raw mut number) }.result().map_err(refusal)?;
    let version = |number: i32| format!("CUDA {}.{}", number / 1000, number % 1000 / 10);
    if number < OLDEST_DRIVER {
        let (has, needs) = (version(number), version(OLDEST_DRIVER));
        return Err(unavailable(format!("the driver has {has}, and {needs} is needed")));
    }
    result::init().map_err(refusal)?;
    Ok(version(number))
});

fn refusal(error: DriverError) -> Error {
    unavailable(describe(error))
}

/// At least one adapter, in CUDA's order, which is fastest first.
pub fn list_adapters() -> Result<Vec<AdapterInfo>> {
    let driver = format!("{}, NVRTC {}", DRIVER.clone()?, nvrtc::version()?);
    let adapters = (0..result::device::get_count().map_err(refusal)?).map(|ordinal| {
        let name = result::device::get(ordinal).and_then(result::device::get_name);
        let (name, driver) = (name.map_err(refusal)?, driver.clone());
        Ok(AdapterInfo { backend: Backend::Cuda, name, driver, is_hardware_gpu: true })
    });
    let adapters = adapters.collect::<Result<Vec<_>>>()?;
    if adapters.is_empty() { Err(unavailable("the driver has no device")) } else { Ok(adapters) }
}

pub fn uuid_of(ordinal: usize) -> Option<Uuid> {
    let uuid = result::device::get(ordinal as i32).and_then(result::device::get_uuid).ok()?;
    Some(bytemuck::cast(uuid.bytes))
}

pub fn open(preferred: Option<Uuid>) -> Result<(AdapterInfo, Cuda)> {
    let mut adapters = list_adapters()?;
    let matching = preferred.and_then(|_| (0..adapters.len()).find(|&at| uuid_of(at) == preferred));
    let ordinal = matching.unwrap_or(0);
    Ok((adapters.swap_remove(ordinal), start(ordinal).map_err(refusal)?))
}

fn start(ordinal: usize) -> Result<Cuda, DriverError> {
    let context = CudaContext::new(ordinal)?;
    let (major, minor) = context.compute_capability()?;
    let memory_bytes = context.total_mem()? as u64;
    Ok(Cuda { stream: context.new_stream()?, architecture: 10 * major + minor, memory_bytes })
}
