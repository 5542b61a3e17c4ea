//! The devices that tests run on.

use std::sync::LazyLock;

use windrule::{Backend, Device};

use super::{announce, unless_missing};

static CPU: LazyLock<Device> = LazyLock::new(Device::cpu);

static GPUS: LazyLock<Vec<(&str, Device)>> = LazyLock::new(|| {
    let forms: [(_, _, fn(Backend) -> _); _] = [
        ("wgpu", Backend::Wgpu, Device::open),
        ("wgpu, portable forms", Backend::Wgpu, |_| Device::open_portable()),
        ("cuda", Backend::Cuda, Device::open),
        ("opencl", Backend::OpenCl, Device::open),
    ];
    let opened = forms.into_iter().filter_map(|(name, backend, open)| {
        let attempt = if is_wanted(backend) {
            open(backend).map_err(|error| error.to_string())
        } else {
            Err("WINDRULE_ONLY leaves it out".into())
        };
        let device = unless_missing(backend.name(), &format!("{name} in every test"), attempt)?;
        let scans = if device.uses_subgroups() { "subgroups" } else { "workgroup memory" };
        announce(&format!("RUNNING {name} on {}, scanning with {scans}", device.info().name));
        Some((name, device))
    });
    opened.collect()
});

/// `WINDRULE_ONLY`, if it is set, lists the GPU back ends to run on.
fn is_wanted(backend: Backend) -> bool {
    let listed = std::env::var("WINDRULE_ONLY").ok();
    listed.is_none_or(|names| names.split(',').any(|name| name == backend.name()))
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

/// The CPU twin, then every GPU device.
pub fn devices() -> impl Iterator<Item = &'static Device> {
    std::iter::once(cpu()).inspect(|_| println!("on cpu")).chain(gpus())
}
