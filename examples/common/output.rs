//! Where an example's figure goes.

use std::process::ExitCode;

use windrule::chart::{Figure, Plotter};
use windrule::{Device, Result};

/// Saves to the path on the command line, or without one opens a window.
pub fn save_or_show(device: &Device, figure: &Figure) -> Result<()> {
    let mut plotter = Plotter::new(device);
    match std::env::args_os().nth(1) {
        Some(path) => plotter.save(figure, path).map(drop),
        None => plotter.show(figure),
    }
}

pub fn exit(outcome: Result<(), impl std::fmt::Display>) -> ExitCode {
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
