//! Every kind of chart, from formulas and seeded noise.
//!
//! `cargo run --example gallery -- FOLDER [EXTENSION]` saves each sheet there.

mod marks;
mod paper;

use std::path::PathBuf;

use windrule::chart::{Column, Plotter};
use windrule::{Device, Result};

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let folder = PathBuf::from(arguments.next().unwrap_or_default());
    let extension = arguments.next().unwrap_or("png".into());
    // The CPU back end draws the same on every machine.
    let mut plotter = Plotter::new(&Device::cpu());
    for (name, figure) in [("marks", marks::figure()), ("paper", paper::figure())] {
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

/// Nearly normal, with a mean of 0 and a deviation of 1.
fn noise(mut seed: u64) -> impl Iterator<Item = f64> {
    let mut uniform = move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1_u64 << 53) as f64
    };
    std::iter::repeat_with(move || (0..12).map(|_| uniform()).sum::<f64>() - 6.0)
}
