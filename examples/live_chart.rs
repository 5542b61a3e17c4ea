//! A window that follows a buffer while another thread writes it.

use std::time::{Duration, Instant};

use windrule::chart::{Axis, Chart, Column, Figure, Plot, Plotter};
use windrule::peniko::color::palette::css;
use windrule::{Buffer, Device, Result};

const SAMPLES: usize = 500;

/// Each sample's place and height.
fn wave(seconds: f32) -> [[f32; 2]; SAMPLES] {
    std::array::from_fn(|index| {
        let x = 20.0 * index as f32 / SAMPLES as f32;
        [x, (-0.1 * x).exp() * (2.0 * x - 3.0 * seconds).sin()]
    })
}

fn main() -> Result<()> {
    let device = Device::auto()?;
    let samples = Buffer::from_slice(&device, &wave(0.0))?;
    let [x, height] = Column::interleaved(&samples);
    let chart = Chart::new()
        .with_title("A damped wave")
        .with_y(Axis::new().with_range(-1.0, 1.0))
        .with_plot(Plot::line(x, height).with_color(css::RED).with_width(3.0));

    let began = Instant::now();
    std::thread::spawn(move || {
        while samples.write(0, &wave(began.elapsed().as_secs_f32())).is_ok() {
            std::thread::sleep(Duration::from_millis(10));
        }
    });
    Plotter::new(&device).show(&Figure::new(640, 400).with_chart(chart))
}
