//! A cosine and a tangent with random bubbles, computed by a shader and never seen by the host.
//!
//! `cargo run --example bubble_chart` opens a window. Add a path to save a file instead.

mod figure;
#[path = "../common/output.rs"]
mod output;
#[path = "../common/shader.rs"]
mod shader;

use std::process::ExitCode;

use windrule::{Backend, Buffer, Device, Result};

fn run() -> Result<()> {
    let device = Device::open(Backend::Wgpu)?;
    let samples = Buffer::zeroed(&device, figure::SAMPLES)?;
    shader::run(&device, include_str!("samples.wgsl"), &[samples.as_wgpu()]);
    output::save_or_show(&device, &figure::figure(&samples))
}

fn main() -> ExitCode {
    output::exit(run())
}
