//! The `--backend` flag.

use windrule::{Backend, Device};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum BackendChoice {
    /// A hardware GPU if there is one, else the CPU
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

    pub fn open(self) -> windrule::Result<Device> {
        self.named().map_or_else(Device::auto, Device::open)
    }
}
