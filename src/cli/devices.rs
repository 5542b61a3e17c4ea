//! `windrule devices`.

use std::fmt::Write;

use anyhow::ensure;
use windrule::{AdapterInfo, Backend, Device, Error, self_check};

use crate::backend::BackendChoice;
use crate::{files, report};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  windrule devices
  windrule devices --backend wgpu    # fails unless that back end opens
  windrule devices --check
  windrule devices --check --backend wgpu --adapter 1")]
pub struct Args {
    /// Run a little of every kind of job on each GPU, compare with the CPU, and print a report
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args, choice: BackendChoice) -> anyhow::Result<()> {
    if args.check { check(choice) } else { list(choice) }
}

fn list(choice: BackendChoice) -> anyhow::Result<()> {
    let chosen = (choice.open()?.info().backend, choice.adapter().unwrap_or(0));
    // In one write, the list is in the pipe before a reader such as `grep -q` can leave.
    let mut out = String::new();
    for &backend in Backend::ALL {
        match backend.adapters() {
            Ok(adapters) => {
                for (index, adapter) in adapters.iter().enumerate() {
                    write!(out, "{backend:<7} {}, {}", adapter.name, adapter.driver)?;
                    if adapters.len() > 1 {
                        write!(out, " [--adapter {index}]")?;
                    }
                    let note = match backend {
                        _ if (backend, index) == chosen => " [chosen]",
                        Backend::Cpu => "",
                        _ if adapter.is_hardware_gpu => "",
                        _ => " [software driver: auto passes it over]",
                    };
                    writeln!(out, "{note}")?;
                }
            }
            Err(Error::Unavailable { reason, .. }) => {
                writeln!(out, "{backend:<7} unavailable: {reason}")?
            }
            Err(error) => return Err(error.into()),
        }
    }
    files::print(out)
}

fn check(choice: BackendChoice) -> anyhow::Result<()> {
    let adapters = adapters_to_check(choice)?;
    ensure!(!adapters.is_empty(), "there is no GPU to check; `windrule devices` says why");
    let mut failed = 0;
    for (index, AdapterInfo { backend, name, driver, .. }) in &adapters {
        report(format_args!("checking --backend {backend} --adapter {index}"));
        let (passed, text) = match Device::open_adapter(*backend, *index) {
            Ok(device) => {
                let report = self_check::run(&device);
                (report.passed(), report.to_string())
            }
            Err(error) => (false, format!("{backend}: {name}, {driver}\n  FAILED  {error}")),
        };
        files::print(format_args!("{text}\n\n"))?;
        failed += usize::from(!passed);
    }
    ensure!(failed == 0, "{failed} of {} devices failed the check", adapters.len());
    Ok(())
}

/// Those that the flags name, each with its index. With no flag they are the hardware GPUs, or if
/// there is none the software drivers.
fn adapters_to_check(choice: BackendChoice) -> anyhow::Result<Vec<(usize, AdapterInfo)>> {
    if let Some(index) = choice.adapter() {
        return Ok(vec![(index, choice.open()?.info().clone())]);
    }
    if let Some(backend) = choice.named() {
        return Ok(backend.adapters()?.into_iter().enumerate().collect());
    }
    let gpus = Backend::ALL.iter().filter(|&&backend| backend != Backend::Cpu);
    let (hardware, software): (Vec<_>, Vec<_>) = gpus
        .flat_map(|backend| backend.adapters().unwrap_or_default().into_iter().enumerate())
        .partition(|(_, adapter)| adapter.is_hardware_gpu);
    Ok(if hardware.is_empty() { software } else { hardware })
}
