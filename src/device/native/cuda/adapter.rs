//! Finding and opening CUDA devices.

use std::sync::LazyLock;

use cudarc::driver::sys::CUdevice_attribute::{
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
};
use cudarc::driver::{CudaContext, DriverError, result, sys};

use super::cache::KernelCache;
use super::caller::CudaContextGuard;
use super::nvrtc::{self, Compiler};
use super::{Cuda, describe, unavailable};
use crate::device::interop::external::Uuid;
use crate::device::native::Choice;
use crate::{AdapterInfo, Backend, Error, Result};

/// The first version with every function that is called here. cudarc panics on a missing one.
const OLDEST_DRIVER: i32 = 12_000;

/// The driver's version, such as 12080, once it has started.
static DRIVER: LazyLock<Result<i32>> = LazyLock::new(|| {
    // SAFETY: This loads NVIDIA's driver, whose initialisers are sound to run at any time.
    if !unsafe { sys::is_culib_present() } {
        return Err(unavailable("the CUDA driver was not found; is an NVIDIA driver installed?"));
    }
    let mut number = 0;
    // SAFETY: The library is there, and this call needs no initialisation.
    unsafe { sys::cuDriverGetVersion(&raw mut number) }.result().map_err(refusal)?;
    if number < OLDEST_DRIVER {
        let (has, needs) = (version(number), version(OLDEST_DRIVER));
        return Err(unavailable(format!("the driver has {has}, and {needs} is needed")));
    }
    result::init().map_err(refusal)?;
    Ok(number)
});

/// Whether the driver's functions can be called, with no need to load it.
pub fn has_started() -> bool {
    LazyLock::get(&DRIVER).is_some_and(Result::is_ok)
}

fn version(number: i32) -> String {
    format!("CUDA {}.{}", number / 1000, number % 1000 / 10)
}

fn refusal(error: DriverError) -> Error {
    unavailable(describe(error))
}

/// A device that some NVRTC can compile for.
struct Adapter {
    info: AdapterInfo,
    ordinal: usize,
    /// The compute capability, such as 90.
    architecture: i32,
    compiler: &'static Compiler,
}

impl Adapter {
    fn new(driver: i32, ordinal: i32) -> Result<Self> {
        let device = result::device::get(ordinal).map_err(refusal)?;
        // SAFETY: The driver has just given this device.
        let attribute = |it| unsafe { result::device::get_attribute(device, it) }.map_err(refusal);
        let architecture = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
            + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let compiler = nvrtc::find(driver / 1000, architecture)?;
        let info = AdapterInfo {
            backend: Backend::Cuda,
            name: result::device::get_name(device).map_err(refusal)?,
            driver: format!("{}, {compiler}", version(driver)),
            is_hardware_gpu: true,
        };
        Ok(Self { info, ordinal: ordinal as usize, architecture, compiler })
    }

    fn start(&self) -> Result<Cuda, DriverError> {
        let (context, &Self { architecture, compiler, .. }) =
            (CudaContext::new(self.ordinal)?, self);
        let memory_bytes = context.total_mem()? as u64;
        // SAFETY: This only stops cudarc from ordering its own slices, of which there are none, and
        // from waiting for the whole context to make a stream.
        unsafe { context.disable_event_tracking() };
        let (stream, cache) = (context.new_stream()?, KernelCache::of_user());
        Ok(Cuda { stream, architecture, compiler, cache, memory_bytes })
    }
}

/// At least one, in CUDA's order, which is fastest first.
fn adapters() -> Result<Vec<Adapter>> {
    let (driver, mut usable, mut refused) = (DRIVER.clone()?, Vec::new(), None);
    for ordinal in 0..result::device::get_count().map_err(refusal)? {
        match Adapter::new(driver, ordinal) {
            Ok(adapter) => usable.push(adapter),
            Err(error) => _ = refused.get_or_insert(error),
        }
    }
    if usable.is_empty() {
        return Err(refused.unwrap_or_else(|| unavailable("the driver has no device")));
    }
    Ok(usable)
}

pub fn list_adapters() -> Result<Vec<AdapterInfo>> {
    Ok(adapters()?.into_iter().map(|adapter| adapter.info).collect())
}

pub fn uuid_of(ordinal: usize) -> Option<Uuid> {
    let uuid = result::device::get(ordinal as i32).and_then(result::device::get_uuid).ok()?;
    Some(bytemuck::cast(uuid.bytes))
}

pub fn open_ordinal(ordinal: usize) -> Result<(AdapterInfo, Cuda)> {
    let adapter = Adapter::new(DRIVER.clone()?, ordinal.try_into().unwrap_or(i32::MAX))?;
    let _callers = CudaContextGuard::new();
    Ok((adapter.info.clone(), adapter.start().map_err(refusal)?))
}

pub fn open(choice: Choice) -> Result<(AdapterInfo, Cuda)> {
    let adapters = adapters()?;
    let adapter = choice.among(Backend::Cuda, &adapters, |adapter| uuid_of(adapter.ordinal))?;
    Ok((adapter.info.clone(), adapter.start().map_err(refusal)?))
}
