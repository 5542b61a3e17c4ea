//! Contours, streamlines and densities.

use windrule::chart::{Aggregate, Chart, ColorMap, Column, Figure, Plot};

use crate::{noise, on_grid, over_square, peaks};

const NODES: usize = 120;

pub fn figure() -> Figure {
    let charts = [contours(), filled(), cylinder()].into_iter().chain(densities());
    charts.fold(Figure::new(1320, 760).with_columns(3), Figure::with_chart)
}

fn contours() -> Chart {
    let lines = Plot::contours(on_grid(NODES, peaks), NODES, NODES).with_labels(true);
    Chart::new().with_title("Contours").with_plot(over_square(lines, NODES))
}

fn filled() -> Chart {
    let heights = on_grid(NODES, peaks);
    Chart::new()
        .with_title("Filled contours")
        .with_color_map(ColorMap::BlueRed)
        .with_plot(over_square(Plot::filled_contours(&heights, NODES, NODES), NODES))
        .with_plot(over_square(Plot::contours(heights, NODES, NODES).with_width(0.5), NODES))
}

/// Potential flow past a cylinder that spins.
fn cylinder() -> Chart {
    let outside = |part: fn(f64, f64, f64) -> f64| {
        on_grid(NODES, |x, y| if x.hypot(y) > 1.0 { part(x, y, x * x + y * y) } else { f64::NAN })
    };
    let u = outside(|x, y, square| 1.0 - (x * x - y * y) / square.powi(2) + y / square);
    let v = outside(|x, y, square| -2.0 * x * y / square.powi(2) - x / square);
    let lines = over_square(Plot::streamlines(u, v, NODES, NODES), NODES);
    Chart::new().with_title("Streamlines").with_equal_scales(true).with_plot(lines)
}

fn densities() -> [Chart; 3] {
    const ROWS: usize = 600_000;
    let cloud = |seed, centres: [f64; 3]| {
        let rows = noise(seed).take(ROWS).enumerate();
        rows.map(|(row, it)| centres[row % 3] + [1.0, 0.6, 0.25][row % 3] * it).collect::<Column>()
    };
    let density = Plot::density(cloud(1, [-1.0, 1.2, 0.0]), cloud(2, [0.0, -0.5, 1.4]));
    let names = Column::categories((0..ROWS).map(|row| ["Wide", "Middle", "Tight"][row % 3]));
    let means = density
        .clone()
        .with_color_values(cloud(3, [0.0, 5.0, 10.0]))
        .with_aggregate(Aggregate::Mean);
    [
        Chart::new()
            .with_title("Equalised counts")
            .with_equalized_colors(true)
            .with_plot(density.clone()),
        Chart::new()
            .with_title("The mean of a value")
            .with_color_map(ColorMap::Plasma)
            .with_plot(means),
        Chart::new().with_title("Mixed categories").with_plot(density.with_color_values(names)),
    ]
}
