//! The devices that tests run on.

use std::io::Write;
use std::sync::LazyLock;

use windrule::{Backend, Device};

static CPU: LazyLock<Device> = LazyLock::new(Device::cpu);

static GPUS: LazyLock<Vec<(&str, Device)>> = LazyLock::new(|| {
    let attempts =
        [("wgpu", Device::open(Backend::Wgpu)), ("wgpu, portable forms", Device::open_portable())];
    let mut opened = Vec::new();
    for (name, attempt) in attempts {
        match attempt {
            Ok(device) => {
                let scans = if device.uses_subgroups() { "subgroups" } else { "workgroup memory" };
                announce(&format!(
                    "RUNNING {name} on {}, scanning with {scans}",
                    device.info().name
                ));
                opened.push((name, device));
            }
            Err(error) if is_required(Backend::Wgpu) => panic!("{name} must run, but {error}"),
            Err(error) => announce(&format!("SKIPPED {name} in every test: {error}")),
        }
    }
    opened
});

/// `WINDRULE_REQUIRE` lists the back ends whose absence is a failure and not a skip.
fn is_required(backend: Backend) -> bool {
    std::env::var("WINDRULE_REQUIRE")
        .is_ok_and(|names| names.split(',').any(|name| name == backend.name()))
}

/// Writes past the test harness, which hides the output of tests that pass.
pub fn announce(message: &str) {
    std::io::stderr().write_all(format!("\n{message}\n").as_bytes()).unwrap();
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
