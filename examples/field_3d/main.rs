//! Arrows in space, computed by a shader and never seen by the host.
//!
//! `cargo run --example field_3d` opens a window. Add a path to save a file instead.

#[path = "../common/output.rs"]
mod output;
#[path = "../common/shader.rs"]
mod shader;

use std::process::ExitCode;

use windrule::chart::{Axis, Chart, Column, Figure, Plot};
use windrule::{Backend, Buffer, Device, Result};

fn run() -> Result<()> {
    let device = Device::open(Backend::Wgpu)?;
    let arrows = Buffer::<[f32; 6]>::zeroed(&device, 6 * 6 * 6)?;
    shader::run(&device, include_str!("values.wgsl"), &[arrows.as_wgpu()]);
    let [x, y, z, u, v, w] = Column::interleaved(&arrows);
    let plot = Plot::field_3d([x, y, z], [u, v, w.clone()]).with_color_values(w);
    let chart = Chart::new()
        .with_title("Vector field in 3D")
        .with_x(Axis::new().with_title("x-axis"))
        .with_y(Axis::new().with_title("y-axis"))
        .with_z(Axis::new().with_title("z-axis"))
        .with_plot(plot);
    output::save_or_show(&device, &Figure::new(1000, 800).with_chart(chart))
}

fn main() -> ExitCode {
    output::exit(run())
}
