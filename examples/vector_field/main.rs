//! Arrows and four points, computed by a shader and never seen by the host.
//!
//! `cargo run --example vector_field` opens a window. Add a path to save a file instead.

mod figure;
#[path = "../common/output.rs"]
mod output;
#[path = "../common/shader.rs"]
mod shader;

use std::process::ExitCode;

use windrule::{Backend, Buffer, Device, Result};

fn run() -> Result<()> {
    let device = Device::open(Backend::Wgpu)?;
    let arrows = Buffer::zeroed(&device, figure::ARROWS)?;
    let points = Buffer::zeroed(&device, figure::POINTS)?;
    shader::run(&device, include_str!("field.wgsl"), &[arrows.as_wgpu(), points.as_wgpu()]);
    output::save_or_show(&device, &figure::figure(&arrows, &points))
}

fn main() -> ExitCode {
    output::exit(run())
}
