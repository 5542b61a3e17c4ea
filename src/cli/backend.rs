//! The `--backend` and `--adapter` flags.

use windrule::{Backend, Device, Workload};

#[derive(Clone, Copy, clap::Args)]
pub struct BackendChoice {
    /// Where the work runs. A named back end runs or fails; it is never swapped for another
    #[arg(long, global = true, value_enum, default_value_t)]
    backend: BackendName,

    /// Which of the back end's devices to use, as `windrule devices` numbers them from 0. With no
    /// --backend, it is one of wgpu's
    #[arg(long, global = true, value_name = "N")]
    adapter: Option<usize>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum BackendName {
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
        match self.backend {
            BackendName::Auto => self.adapter.and(Some(Backend::Wgpu)),
            BackendName::Wgpu => Some(Backend::Wgpu),
            BackendName::Cuda => Some(Backend::Cuda),
            BackendName::Opencl => Some(Backend::OpenCl),
            BackendName::Cpu => Some(Backend::Cpu),
        }
    }

    pub fn adapter(self) -> Option<usize> {
        self.adapter
    }

    /// Whether `auto` leaves a job to the CPU without looking for a GPU.
    pub fn skips_gpu(self, workload: Workload) -> bool {
        self.named().is_none() && !workload.repays_gpu()
    }

    pub fn open_for(self, workload: Workload) -> windrule::Result<Device> {
        if self.skips_gpu(workload) { Ok(Device::cpu()) } else { self.open() }
    }

    pub fn open(self) -> windrule::Result<Device> {
        match self.named() {
            Some(backend) => Device::open_adapter(backend, self.adapter.unwrap_or(0)),
            None => Device::auto(),
        }
    }
}
