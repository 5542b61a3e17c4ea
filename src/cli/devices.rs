//! `windrule devices`.

use std::io::Write;

use windrule::{Backend, Error};

use crate::backend::BackendChoice;

pub fn run(choice: BackendChoice) -> anyhow::Result<()> {
    let chosen = choice.open()?;
    let mut out = std::io::stdout().lock();
    for &backend in Backend::ALL {
        match backend.adapters() {
            Ok(adapters) => {
                for (rank, adapter) in adapters.iter().enumerate() {
                    let note = match backend {
                        _ if rank == 0 && backend == chosen.info().backend => " [chosen]",
                        Backend::Cpu => "",
                        _ if adapter.is_hardware_gpu => "",
                        _ => " [software driver: auto passes it over]",
                    };
                    writeln!(out, "{backend:<7} {}, {}{note}", adapter.name, adapter.driver)?;
                }
            }
            Err(Error::Unavailable { reason, .. }) => {
                writeln!(out, "{backend:<7} unavailable: {reason}")?
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
