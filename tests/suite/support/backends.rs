//! The devices that tests run on.

use std::sync::LazyLock;

use windrule::{Backend, Device};

use super::{announce, never_closed, unless_missing};

static CPU: LazyLock<Device> = LazyLock::new(Device::cpu);

static GPUS: LazyLock<Vec<(&str, Device)>> = LazyLock::new(|| {
    let forms: [(_, _, fn(Backend) -> _); _] = [
        ("wgpu", Backend::Wgpu, Device::open),
        ("wgpu, portable forms", Backend::Wgpu, |_| Device::open_portable()),
        ("cuda", Backend::Cuda, Device::open),
        ("opencl", Backend::OpenCl, Device::open),
    ];
    let opened = forms.into_iter().filter_map(|(name, backend, open)| {
        let device = if_wanted(backend, &format!("{name} in every test"), || open(backend))?;
        let scans = if device.uses_subgroups() { "subgroups" } else { "workgroup memory" };
        announce(&format!("RUNNING {name} on {}, scanning with {scans}", device.info().name));
        Some((name, device))
    });
    opened.collect()
});

/// [`unless_missing`] for a back end that `WINDRULE_ONLY` lists, or for any if that is not set.
pub fn if_wanted<T>(
    backend: Backend,
    skipped: &str,
    open: impl FnOnce() -> windrule::Result<T>,
) -> Option<T> {
    let attempt = match std::env::var("WINDRULE_ONLY") {
        Ok(names) if !names.split(',').any(|name| name == backend.name()) => {
            Err("WINDRULE_ONLY leaves it out".into())
        }
        _ => open().map_err(|error| error.to_string()),
    };
    unless_missing(backend.name(), skipped, attempt)
}

/// A device for one test alone.
pub fn open_own(backend: Backend) -> windrule::Result<Device> {
    Device::open(backend).map(never_closed)
}

pub fn cpu() -> &'static Device {
    &CPU
}

/// Every GPU device there is. Each is named on the way, so that a failure shows where it was.
pub fn gpus() -> impl Iterator<Item = &'static Device> {
    GPUS.iter().map(|(name, device)| {
        println!("on {name}");
        device
    })
}

/// The wgpu devices: the native one, and then the portable one.
pub fn wgpus() -> impl Iterator<Item = &'static Device> {
    gpus().filter(|device| device.info().backend == Backend::Wgpu)
}

/// The CPU back end, then every GPU device.
pub fn devices() -> impl Iterator<Item = &'static Device> {
    std::iter::once(cpu()).inspect(|_| println!("on cpu")).chain(gpus())
}
