//! The heights of a ripple, computed by a shader and never seen by the host.
//!
//! `cargo run --example surface` opens a window. Add a path to save a file instead.

#[path = "../common/output.rs"]
mod output;
#[path = "../common/shader.rs"]
mod shader;

use std::process::ExitCode;

use windrule::chart::{Axis, Chart, Figure, Plot};
use windrule::{Backend, Buffer, Device, Result};

fn run() -> Result<()> {
    let device = Device::open(Backend::Wgpu)?;
    let heights = Buffer::<f32>::zeroed(&device, 129 * 129)?;
    shader::run(&device, include_str!("values.wgsl"), &[heights.as_wgpu()]);
    let places = || (0..129).map(|node| f64::from(node) / 4.0 - 16.0);
    let plot = Plot::surface(&heights, 129, 129).with_x_centres(places()).with_y_centres(places());
    let chart = Chart::new()
        .with_title("Surface")
        .with_x(Axis::new().with_title("x-axis"))
        .with_y(Axis::new().with_title("y-axis"))
        .with_z(Axis::new().with_title("z-axis"))
        .with_plot(plot);
    output::save_or_show(&device, &Figure::new(1000, 800).with_chart(chart))
}

fn main() -> ExitCode {
    output::exit(run())
}
