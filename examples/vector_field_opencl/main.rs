//! The vector field, computed by an OpenCL kernel and drawn by wgpu from the same memory.
//!
//! `cargo run --features opencl --example vector_field_opencl` opens a window. Add a path to
//! save a file instead.

mod feed;
#[path = "../vector_field/figure.rs"]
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
    let (arrows, points) = feed::field(&producer::open(&device, Backend::OpenCl)?)?;
    Ok(output::save_or_show(&device, &figure::figure(&arrows, &points))?)
}

fn main() -> ExitCode {
    output::exit(run())
}
