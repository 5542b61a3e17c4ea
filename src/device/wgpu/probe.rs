//! Asking a device, as it opens, what WebGPU does not promise.

use super::{Tier, Wgpu};
use crate::Result;
use crate::device::gpu::{Gpu, Kernel, Readback, Submission};

/// What the probes found.
#[derive(Clone, Copy, Default)]
pub struct ProbeResults {
    /// Subgroups are full, and their lanes are consecutive threads.
    pub subgroups: bool,
    pub exact_halves: bool,
}

/// The back end, ready for work. A device that fails a probe for another reason than the one
/// that it is asked about fails again on its first job.
pub async fn finish_opening(hal: Wgpu) -> Gpu {
    let has_subgroups = hal.context.device.features().contains(wgpu::Features::SUBGROUP);
    let is_native = hal.tier == Tier::Native;
    let mut gpu = Gpu::new(hal);
    let lanes = has_subgroups.then(|| start(&gpu, "device/probe.subgroup", "regular_lanes", 1));
    let faults = is_native.then(|| start(&gpu, "bitmap/probe_halves", "faults", 256));
    let probe_results = ProbeResults {
        subgroups: count(lanes).await == Some(256),
        exact_halves: count(faults).await == Some(0),
    };
    gpu.hal_as::<Wgpu>().expect("it was made from one").probe_results.get_or_init(|| probe_results);
    gpu.traffic = Default::default();
    gpu
}

type Probe = Result<(Submission, Readback<u32>)>;

/// Starts a kernel whose one resource is the word `counter`.
fn start(gpu: &Gpu, path: &'static str, counter: &str, groups: u32) -> Probe {
    let mut recorder = gpu.record();
    let word = recorder.zeros::<u32>("a probe", 1)?;
    recorder.run(&Kernel::new(path), &[(counter, word.whole())], &(), groups)?;
    let readback = recorder.read_back(&word);
    Ok((recorder.submit()?, readback))
}

async fn count(probe: Option<Probe>) -> Option<u32> {
    let (submission, readback) = probe?.ok()?;
    Some(submission.await.ok()?.get(&readback).ok()?[0])
}
