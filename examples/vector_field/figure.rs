//! The vector field's chart, whatever fills its buffers.

use windrule::Buffer;
use windrule::chart::{Axis, Chart, Column, Figure, Marker, Plot};
use windrule::peniko::Color;
use windrule::peniko::color::palette::css;

/// At x and y of 1, 3 and so on up to 19.
pub const ARROWS: usize = 10 * 10;
pub const POINTS: usize = 4;

/// Each arrow is x, y, u and v, and each point x and y.
pub fn figure(arrows: &Buffer<[f32; 4]>, points: &Buffer<[u32; 2]>) -> Figure {
    let [x, y, u, v] = Column::interleaved(arrows);
    let field = Plot::field(x, y, u, v)
        .with_name("Field")
        .with_color(Color::new([0.0, 0.6, 0.3, 1.0]))
        .with_size(34.0);
    let [x, y] = Column::interleaved(points);
    let sinks = Plot::scatter(x, y)
        .with_name("Convergence Points")
        .with_color(css::YELLOW)
        .with_marker(Marker::Circle)
        .with_size(24.0);
    let chart = Chart::new()
        .with_title("Vector field")
        .with_x(Axis::new().with_title("x-axis").with_range(0.0, 20.0))
        .with_y(Axis::new().with_title("y-axis").with_range(0.0, 20.0))
        .with_plot(field)
        .with_plot(sinks);
    Figure::new(640, 480).with_chart(chart)
}
