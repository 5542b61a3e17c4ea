//! The bubble chart, whatever fills its buffer.

use windrule::Buffer;
use windrule::chart::{Axis, Chart, Column, Figure, Marker, Plot};
use windrule::peniko::color::palette::css;

/// x runs from 0 to 2π in steps of 0.1.
pub const SAMPLES: usize = 63;

/// x, its cosine and its tangent, then a bubble's diameter, red, green, blue and alpha.
pub type Sample = [f32; 8];

pub fn figure(samples: &Buffer<Sample>) -> Figure {
    let [x, cosine, tangent, diameter, red, green, blue, alpha] = Column::interleaved(samples);
    let cosine = Plot::line(&x, cosine)
        .with_name("Cosine")
        .with_color(css::RED)
        .with_marker(Marker::Triangle)
        .with_size(20.0);
    let tangent = Plot::line(&x, tangent)
        .with_name("Tangent")
        .with_marker(Marker::Circle)
        .with_diameters(diameter)
        .with_rgb([red, green, blue])
        .with_alphas(alpha);
    let chart = Chart::new()
        .with_title("Bubble chart")
        .with_x(Axis::new().with_title("x").with_range(0.0, std::f64::consts::TAU))
        .with_y(Axis::new().with_title("y").with_range(-1.0, 1.0))
        .with_plot(cosine)
        .with_plot(tangent);
    Figure::new(1000, 800).with_chart(chart)
}
