//! The `--backend` flag.

use windrule::{Backend, Device, Workload};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum BackendChoice {
    /// A hardware GPU if there is one and the job repays opening it, else the CPU
    #[default]
    Auto,
    Wgpu,
    Cuda,
    Opencl,
    Cpu,
}

impl BackendChoice {
    pub fn named(self) -> Option<Backend> {
        match self {
            Self::Auto => None,
            Self::Wgpu => Some(Backend::Wgpu),
            Self::Cuda => Some(Backend::Cuda),
            Self::Opencl => Some(Backend::OpenCl),
            Self::Cpu => Some(Backend::Cpu),
        }
    }

    /// Whether `auto` leaves a job to the CPU without looking for a GPU.
    pub fn skips_gpu(self, workload: Workload) -> bool {
        self.named().is_none() && !workload.repays_gpu()
    }

    pub fn open_for(self, workload: Workload) -> windrule::Result<Device> {
        if self.skips_gpu(workload) { Ok(Device::cpu()) } else { self.open() }
    }

    pub fn open(self) -> windrule::Result<Device> {
        self.named().map_or_else(Device::auto, Device::open)
    }
}
