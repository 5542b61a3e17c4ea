//! Whole frames of charts at 1000×800, each with new axis limits and a new view, from data on the device.

mod support;

use std::time::Instant;

use rayon::prelude::*;
use windrule::chart::{Axis, Camera, Chart, Column, Figure, Plot, Plotter};
use windrule::{Buffer, Device, Result, Target};

/// The same on every run, from 0 to 1 without 0.
fn random(row: usize, part: u64) -> f32 {
    let mut bits = (8 * row as u64 + part + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits >> 40) + 1) as f32 / (1 << 24) as f32
}

/// Two normally distributed values.
fn normal(row: usize) -> [f32; 2] {
    let radius = (-2.0 * random(row, 0).ln()).sqrt();
    let (sine, cosine) = (std::f32::consts::TAU * random(row, 1)).sin_cos();
    [radius * cosine, radius * sine]
}

fn uniform(row: usize) -> [f32; 2] {
    [0, 1].map(|part| random(row, part))
}

/// Heavy-tailed, so that most rows lie in one corner's pixel.
fn crowded(row: usize) -> [f32; 2] {
    uniform(row).map(|value| value.powi(60))
}

fn buffer<T: bytemuck::Pod + Send>(
    device: &Device,
    rows: usize,
    make: fn(usize) -> T,
) -> Result<Buffer<T>> {
    Buffer::from_slice(device, &(0..rows).into_par_iter().map(make).collect::<Vec<_>>())
}

/// A plot, and limits of x that hold it.
type Case = (Plot, [f64; 2]);
type Maker = fn(&Device, usize) -> Result<Case>;

fn bubbles(device: &Device, rows: usize) -> Result<Case> {
    let [x, y] = Column::interleaved(&buffer(device, rows, normal)?);
    let diameters = buffer(device, rows, |row| 2.0 + 4.0 * random(row, 2))?;
    let colors =
        buffer(device, rows, |row| [3, 4, 5, 6].map(|part| (255.0 * random(row, part)) as u8))?;
    let [red, green, blue, alpha] = Column::interleaved(&colors);
    let plot = Plot::scatter(x, y).with_diameters(&diameters).with_rgb([red, green, blue]);
    Ok((plot.with_alphas(alpha), [-5.0, 5.0]))
}

/// A plot of points within the unit square.
fn spread(
    device: &Device,
    rows: usize,
    place: fn(usize) -> [f32; 2],
    plot: fn(Column, Column) -> Plot,
) -> Result<Case> {
    let [x, y] = Column::interleaved(&buffer(device, rows, place)?);
    Ok((plot(x, y), [-0.05, 1.05]))
}

fn faint(x: Column, y: Column) -> Plot {
    Plot::scatter(x, y).with_opacity(0.01)
}

fn colored(x: Column, y: Column) -> Plot {
    Plot::scatter(x, y.clone()).with_color_values(y)
}

fn means(x: Column, y: Column) -> Plot {
    Plot::density(x, y.clone()).with_color_values(y)
}

/// Noise on a slow wave, with a spike now and then.
fn time_series(device: &Device, rows: usize) -> Result<Case> {
    let levels = buffer(device, rows, |row| {
        let spike = if row % 1_234_567 == 1000 { 20.0 } else { 0.0 };
        5.0 * (row as f32 * 2e-6).sin() + normal(row)[0] + spike
    })?;
    Ok((Plot::line(&buffer(device, rows, |row| row as u32)?, &levels), [0.0, rows as f64]))
}

fn density(device: &Device, rows: usize) -> Result<Case> {
    let [x, y] = Column::interleaved(&buffer(device, rows, normal)?);
    Ok((Plot::density(x, y), [-6.0, 6.0]))
}

/// The heights of hills on a square grid.
fn hills(device: &Device, nodes: usize) -> Result<(Column, usize)> {
    let side = nodes.isqrt();
    let wave = |node: usize, rate: f32| (rate * node as f32 / side as f32).sin();
    let heights = (0..side * side).map(|node| wave(node % side, 13.0) * wave(node / side, 9.0));
    Ok((Column::from(&Buffer::from_slice(device, &heights.collect::<Vec<_>>())?), side))
}

fn contours(device: &Device, nodes: usize) -> Result<Case> {
    let ((heights, side), levels) =
        (hills(device, nodes)?, (0..10).map(|level| 0.2 * f64::from(level) - 0.9));
    Ok((Plot::contours(heights, side, side).with_levels(levels), [0.0, side as f64]))
}

fn surface(device: &Device, nodes: usize) -> Result<Case> {
    let (heights, side) = hills(device, nodes)?;
    Ok((Plot::surface(heights, side, side), [0.0, side as f64]))
}

fn cloud(device: &Device, rows: usize) -> Result<Case> {
    let [x, y] = Column::interleaved(&buffer(device, rows, normal)?);
    Ok((Plot::scatter_3d(x, y, &buffer(device, rows, |row| random(row, 2))?), [-5.0, 5.0]))
}

fn main() -> Result<()> {
    support::compare(|bench| {
        let cases: [(_, _, Maker); _] = [
            ("a line of 1,000 points", 1000, time_series),
            ("1 million bubbles", 1_000_000, bubbles),
            ("1 million points, uniform", 1_000_000, |on, n| spread(on, n, uniform, Plot::scatter)),
            ("1 million points, crowded", 1_000_000, |on, n| spread(on, n, crowded, Plot::scatter)),
            ("1 million points, crowded, at 1%", 1_000_000, |on, n| spread(on, n, crowded, faint)),
            ("1 million coloured points, uniform", 1_000_000, |on, n| {
                spread(on, n, uniform, colored)
            }),
            ("1 million coloured points, crowded", 1_000_000, |on, n| {
                spread(on, n, crowded, colored)
            }),
            ("a line of 1 million points, uniform", 1_000_000, |on, n| {
                spread(on, n, uniform, Plot::line)
            }),
            ("a line of 1 million points, crowded", 1_000_000, |on, n| {
                spread(on, n, crowded, Plot::line)
            }),
            ("a time series of 10 million points", 10_000_000, time_series),
            ("the density of 100 million points", 100_000_000, density),
            ("the density of 100 million points, uniform", 100_000_000, |on, n| {
                spread(on, n, uniform, Plot::density)
            }),
            ("the density of 100 million points, crowded", 100_000_000, |on, n| {
                spread(on, n, crowded, Plot::density)
            }),
            ("the means of 100 million points, crowded", 100_000_000, |on, n| {
                spread(on, n, crowded, means)
            }),
            ("ten contour levels of a 2048² grid", 2048 * 2048, contours),
            ("a 1024² surface", 1024 * 1024, surface),
            ("1 million 3D points", 1_000_000, cloud),
        ];
        for (name, rows, make) in cases {
            if !bench.wants(name) {
                continue;
            }
            let (plot, [start, end]) =
                make(&bench.device, if bench.is_full { rows } else { 1000 })?;
            let (mut plotter, mut target) =
                (Plotter::new(&bench.device), Target::new(&bench.device, 1000, 800)?);
            let mut phase = 0.0_f64;
            bench.measure(name, || {
                phase += 1.0;
                let (began, slack) = (Instant::now(), 0.01 * (end - start));
                let x =
                    Axis::new().with_range(start + slack * phase.sin(), end + slack * phase.cos());
                let chart = Chart::new()
                    .with_title(name)
                    .with_x(x.with_title("x"))
                    .with_plot(plot.clone())
                    .with_camera(Camera::new().with_azimuth(phase));
                plotter.render(&Figure::new(1000, 800).with_chart(chart), &mut target)?;
                Ok(began.elapsed())
            })?;
        }
        Ok(())
    })
}
