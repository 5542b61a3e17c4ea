//! 3D charts.

use windrule::chart::{Axis, Chart, Column, Figure, Plot};

use crate::{noise, on_grid, over_square, peaks, sampled};

const NODES: usize = 90;

pub fn figure() -> Figure {
    let titled = |chart: Chart| {
        chart
            .with_x(Axis::new().with_title("x"))
            .with_y(Axis::new().with_title("y"))
            .with_z(Axis::new().with_title("z"))
    };
    let charts = [surface(), attractor(), clusters(), vortex()].map(titled);
    charts.into_iter().fold(Figure::new(1200, 960).with_columns(2), Figure::with_chart)
}

fn surface() -> Chart {
    let along = |value: fn(f64) -> f64| sampled([0.0, 19.0], 400, value);
    let helix = Plot::line_3d(
        along(|t| 1.3 * t.cos() - 0.2),
        along(|t| 1.3 * t.sin() + 1.3),
        along(|t| 0.45 * t),
    );
    Chart::new()
        .with_title("A surface, and a line that winds round it")
        .with_plot(over_square(Plot::surface(on_grid(NODES, peaks), NODES, NODES), NODES))
        .with_plot(helix.with_color(windrule::peniko::color::palette::css::ORANGE_RED))
}

fn attractor() -> Chart {
    let step = |&[x, y, z]: &[f64; 3]| {
        Some([
            x + 0.04 * (y - x),
            y + 0.004 * (x * (28.0 - z) - y),
            z + 0.004 * (x * y - 8.0 / 3.0 * z),
        ])
    };
    let points: Vec<_> = std::iter::successors(Some([-6.0, -8.0, 20.0]), step).take(8000).collect();
    let [x, y, z] =
        [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).collect::<Column>());
    let line =
        Plot::line_3d(x, y, z).with_color_values(sampled([0.0, 32.0], 8000, |t| t)).with_width(1.2);
    Chart::new()
        .with_title("The Lorenz attractor")
        .with_color_axis(Axis::new().with_title("Time"))
        .with_plot(line)
}

fn clusters() -> Chart {
    let cluster = |(name, seed, centre): (&str, u64, [f64; 3])| {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            noise(seed + axis as u64).take(400).map(|it| centre[axis] + it).collect::<Column>()
        });
        Plot::scatter_3d(x, y, z).with_name(name)
    };
    let plots =
        [("A", 10, [0.0, 0.0, 0.0]), ("B", 20, [4.0, 2.0, 1.0]), ("C", 30, [0.0, 4.0, 4.0])]
            .map(cluster);
    plots.into_iter().fold(Chart::new().with_title("Points"), Chart::with_plot)
}

fn vortex() -> Chart {
    let place =
        |row: u32| [row % 7, row / 7 % 7, 3 * (row / 49)].map(|step| f64::from(step) / 3.0 - 1.0);
    let column = |value: fn([f64; 3]) -> f64| (0..147).map(place).map(value).collect::<Column>();
    let starts = [column(|at| at[0]), column(|at| at[1]), column(|at| at[2])];
    let vectors = [
        column(|at| -at[1]),
        column(|at| at[0]),
        column(|at| 1.0 / (1.0 + 3.0 * at[0].hypot(at[1]))),
    ];
    Chart::new()
        .with_title("Arrows")
        .with_plot(Plot::field_3d(starts, vectors).with_color_values(column(|at| at[2])))
        .with_legend(false)
}
