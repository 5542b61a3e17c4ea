//! What a test does about missing and faulty drivers. The library's own tests share this file.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::sync::Mutex;

use super::Device;

static ANNOUNCED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Writes past the test harness, which hides the output of tests that pass.
pub fn announce(message: &str) {
    std::io::stderr().write_all(format!("\n{message}\n").as_bytes()).unwrap();
}

/// What `attempt` opened. If it failed, `skipped` is announced as skipped, unless the list in
/// `WINDRULE_REQUIRE` has `name`: then the test fails.
pub fn unless_missing<T>(name: &str, skipped: &str, attempt: Result<T, impl Display>) -> Option<T> {
    let required = std::env::var("WINDRULE_REQUIRE").unwrap_or_default();
    let report = |error| {
        assert!(!required.split(',').any(|listed| listed == name), "{name} must run, but {error}");
        let message = format!("SKIPPED {skipped}: {error}");
        if ANNOUNCED.lock().unwrap().insert(message.clone()) {
            announce(&message);
        }
    };
    attempt.map_err(report).ok()
}

/// Keeps a wgpu device's handle open for good. NVIDIA's Vulkan driver can deadlock if one test
/// closes a device while another test's thread exits.
pub fn never_closed(device: Device) -> Device {
    std::mem::forget(device.as_wgpu().map(|(raw, _)| raw.clone()));
    device
}
