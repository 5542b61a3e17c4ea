//! A spiral in space, computed by a shader and never seen by the host.
//!
//! `cargo run --example line_3d` opens a window. Add a path to save a file instead.

#[path = "../common/output.rs"]
mod output;
#[path = "../common/shader.rs"]
mod shader;

use std::process::ExitCode;

use windrule::chart::{Axis, Chart, Column, Figure, Plot};
use windrule::{Backend, Buffer, Device, Result};

fn run() -> Result<()> {
    let device = Device::open(Backend::Wgpu)?;
    let points = Buffer::<[f32; 4]>::zeroed(&device, 2000)?;
    shader::run(&device, include_str!("values.wgsl"), &[points.as_wgpu()]);
    let [x, y, z, radius] = Column::interleaved(&points);
    let plot = Plot::line_3d(x, y, z).with_color_values(radius).with_width(2.5);
    let chart = Chart::new()
        .with_title("Spiral")
        .with_x(Axis::new().with_title("x-axis"))
        .with_y(Axis::new().with_title("y-axis"))
        .with_z(Axis::new().with_title("z-axis"))
        .with_plot(plot);
    output::save_or_show(&device, &Figure::new(1000, 800).with_chart(chart))
}

fn main() -> ExitCode {
    output::exit(run())
}
