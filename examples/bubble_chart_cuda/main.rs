//! The bubble chart, computed by a CUDA kernel and drawn by wgpu from the same memory.
//!
//! `cargo run --features cuda --example bubble_chart_cuda` opens a window. Add a path to
//! save a file instead.

mod feed;
#[path = "../bubble_chart/figure.rs"]
mod figure;
#[path = "../common/output.rs"]
mod output;
#[path = "../common/producer.rs"]
mod producer;

use std::error::Error;
use std::process::ExitCode;

use windrule::{Backend, Device};

fn run() -> Result<(), Box<dyn Error>> {
    let device = Device::auto()?;
    let samples = feed::samples(&producer::open(&device, Backend::Cuda)?, figure::SAMPLES)?;
    Ok(output::save_or_show(&device, &figure::figure(&samples))?)
}

fn main() -> ExitCode {
    output::exit(run())
}
