//! Every kind of chart, from formulas and seeded noise.
//!
//! `cargo run --example gallery -- FOLDER [EXTENSION]` saves each sheet there.

mod fields;
mod marks;
mod paper;
mod space;

use std::path::PathBuf;

use windrule::chart::{Column, Plot, Plotter};
use windrule::{Device, Result};

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = PathBuf::from(arguments.next().unwrap_or_default());
    let extension = arguments.next().unwrap_or("png".into());
    // The CPU back end draws the same on every machine.
    let mut plotter = Plotter::new(&Device::cpu());
    for (name, figure) in [
        ("marks", marks::figure()),
        ("fields", fields::figure()),
        ("paper", paper::figure()),
        ("space", space::figure()),
    ] {
        let report = plotter.save(&figure, folder.join(name).with_extension(&extension))?;
        report.warnings.iter().for_each(|warning| eprintln!("warning: {name}: {warning}"));
    }
    Ok(())
}

/// `value` at `count` even steps from `start` to `end`.
fn sampled([start, end]: [f64; 2], count: u32, value: impl Fn(f64) -> f64) -> Column {
    (0..count)
        .map(|step| value(start + (end - start) * f64::from(step) / f64::from(count - 1)))
        .collect()
}

/// So many even steps from -3 to 3.
fn steps(nodes: usize) -> impl Iterator<Item = f64> {
    (0..nodes).map(move |node| 6.0 * node as f64 / (nodes - 1) as f64 - 3.0)
}

/// `value` of x and y at each node of a square of those steps, row after row.
fn on_grid(nodes: usize, value: impl Fn(f64, f64) -> f64) -> Column {
    steps(nodes).flat_map(|y| steps(nodes).map(move |x| (x, y))).map(|(x, y)| value(x, y)).collect()
}

fn over_square(plot: Plot, nodes: usize) -> Plot {
    plot.with_x_centres(steps(nodes)).with_y_centres(steps(nodes))
}

/// Two hills and a hollow.
fn peaks(x: f64, y: f64) -> f64 {
    let hill = |centre: [f64; 2], width: f64| {
        (-((x - centre[0]).hypot(y - centre[1]) / width).powi(2)).exp()
    };
    7.5 * hill([-0.2, 1.3], 1.2) + 3.5 * hill([1.5, -0.6], 0.9) - 6.0 * hill([-0.8, -1.2], 1.1)
        + 0.2 * x
}

/// Nearly normal, with a mean of 0 and a deviation of 1.
fn noise(mut seed: u64) -> impl Iterator<Item = f64> {
    let mut uniform = move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1_u64 << 53) as f64
    };
    std::iter::repeat_with(move || (0..12).map(|_| uniform()).sum::<f64>() - 6.0)
}
