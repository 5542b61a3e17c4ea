//! Charts, on every back end.

mod annotations;
mod axes;
mod columns;
mod counts;
mod faults;
mod fields;
mod files;
mod layout;
mod lines;
mod marks;
mod panels;
mod partitions;
mod space;
mod stacks;
mod tensors;
mod warnings;

use itertools::Itertools;
use windrule::chart::{
    Axis, Chart, ChartReport, Column, Element, Figure, Plot, Plotter, Report, Steps,
};
use windrule::kurbo::Point;
use windrule::peniko::Color;
use windrule::{Backend, Buffer, Device, Result, Target};

use crate::support::{self, Picture, WHITE, devices, gpus};

/// The CPU back end places points in `f64` and shaders in `f32`, which can move an edge by a few
/// 2048ths of a pixel or flatten a curve differently.
const PARITY_LEVELS: u8 = 12;
/// That happens along a few edges. All other pixels differ only by the rounding of blends.
const PIXELS_FOR_EACH_MOVED: usize = 1000;
/// The segments of a contour overlap at their ends, where coverage comes from sixteen samples. A
/// moved edge can pass one of them.
const SAMPLE_LEVELS: u8 = 16;
/// Their place in [`every_kind`].
const CONTOURS: usize = 11;
const INK: Color = Color::from_rgb8(255, 0, 0);

#[track_caller]
fn assert_parity(found: &Picture, on_cpu: &Picture) {
    found.assert_like(on_cpu, PARITY_LEVELS);
    let has_moved = |(a, b): &(&[u8; 4], &[u8; 4])| {
        a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > support::BLEND_LEVELS)
    };
    let moved = found.pixels.iter().zip(&on_cpu.pixels).filter(has_moved).count();
    assert!(moved <= on_cpu.pixels.len() / PIXELS_FOR_EACH_MOVED, "{moved} pixels differ");
}

fn column<T: Element>(device: &Device, values: impl IntoIterator<Item = T>) -> Column {
    Column::from(&Buffer::from_slice(device, &values.into_iter().collect::<Vec<_>>()).unwrap())
}

fn floats(device: &Device, values: impl IntoIterator<Item = f32>) -> Column {
    column(device, values)
}

/// With fixed limits and no grid, so that only plots mark the area.
fn chart([x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> Chart {
    let axis = |start, end| Axis::new().with_range(start, end).with_grid(false);
    Chart::new().with_x(axis(x0, x1)).with_y(axis(y0, y1))
}

fn figure(chart: Chart) -> Figure {
    Figure::new(320, 240).with_chart(chart)
}

fn describe(device: &Device, chart: Chart) -> Result<ChartReport> {
    Ok(Plotter::new(device).describe(&figure(chart))?.charts.remove(0))
}

fn try_draw(
    device: &Device,
    figure: &Figure,
    [width, height]: [u32; 2],
) -> Result<(Picture, Report)> {
    let mut target = Target::new(device, width, height)?;
    let report = Plotter::new(device).render(figure, &mut target)?;
    Ok((Picture::of(&target), report))
}

fn draw(device: &Device, chart: Chart) -> Drawn {
    let (picture, mut report) = try_draw(device, &figure(chart), [320, 240]).unwrap();
    Drawn { picture, report: report.charts.remove(0) }
}

struct Drawn {
    picture: Picture,
    report: ChartReport,
}

impl Drawn {
    /// The pixel that holds these values.
    fn at(&self, x: f64, y: f64) -> [u8; 4] {
        let Point { x, y } = self.report.to_pixel(x, y);
        self.picture.at(x as u32, y as u32)
    }

    /// Whether a pixel next to these values, or theirs, is at least half covered with `INK`.
    fn has_ink_near(&self, x: f64, y: f64) -> bool {
        let Point { x, y } = self.report.to_pixel(x, y);
        let near = |place: f64| place as u32 - 1..=place as u32 + 1;
        near(x).any(|x| near(y).any(|y| matches!(self.picture.at(x, y), [255, ..128, ..128, _])))
    }

    /// The middle of each pixel of the area that is not white, with how much `INK` covers it.
    fn ink(&self) -> impl Iterator<Item = (Point, f64)> {
        self.picture.positions().filter_map(|(x, y)| {
            let (middle, pixel) =
                (Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5), self.picture.at(x, y));
            (self.report.area.contains(middle) && pixel != WHITE)
                .then(|| (middle, 1.0 - f64::from(pixel[1]) / 255.0))
        })
    }

    /// How many pixels' worth of ink lies within `radius` pixels of these values.
    fn ink_around(&self, x: f64, y: f64, radius: f64) -> f64 {
        let centre = self.report.to_pixel(x, y);
        self.ink().filter(|(at, _)| at.distance(centre) <= radius).map(|(_, ink)| ink).sum()
    }

    fn counts(&self) -> (u64, u64) {
        (self.report.plots[0].points, self.report.plots[0].skipped)
    }
}

/// One plot of every kind, with rows from a fixed rule.
fn every_kind(device: &Device) -> Vec<Plot> {
    let wave = |rate: f32| floats(device, (0..120).map(|row| (row as f32 * rate).sin()));
    let rows = floats(device, (0..120).map(|row| row as f32));
    vec![
        Plot::line(&rows, wave(0.1)).with_dashes([6.0, 3.0]).with_name("line"),
        Plot::scatter(wave(0.7), wave(1.3)).with_areas(&rows, "area").with_color_values(wave(0.2)),
        Plot::field(wave(0.7), wave(1.3), wave(0.3), wave(0.5)).with_alphas(wave(0.02)),
        Plot::bars(&rows, wave(0.1)),
        Plot::histogram(wave(0.9)),
        Plot::heatmap(wave(0.4), 12, 10),
        Plot::image([wave(0.1), wave(0.2), wave(0.3)], 12, 10),
        Plot::density(wave(0.7), wave(1.3)),
        Plot::band(&rows, wave(0.1), wave(0.07)).with_steps(Steps::Around),
        Plot::bars(&rows, wave(0.1))
            .with_stacked(true)
            .with_horizontal(true)
            .with_x_errors(wave(0.2)),
        Plot::line(&rows, wave(0.1)).with_color_values(wave(0.2)).without_markers(),
        Plot::contours(wave(0.4), 12, 10),
        Plot::filled_contours(wave(0.4), 12, 10),
        Plot::streamlines(wave(0.02), wave(0.05), 12, 10),
        Plot::density(wave(0.7), wave(1.3)).with_color_values(wave(0.2)),
    ]
}

fn figure_of_every_kind(device: &Device) -> Figure {
    let charts = every_kind(device).into_iter().map(|plot| Chart::new().with_plot(plot));
    charts.fold(Figure::new(900, 600).with_columns(4), Figure::with_chart)
}

#[test]
fn back_ends_agree_and_repeat_themselves() {
    let draw = |device| try_draw(device, &figure_of_every_kind(device), [900, 600]).unwrap();
    let (expected, expected_report) = draw(support::cpu());
    for device in gpus() {
        let (picture, report) = draw(device);
        picture.assert_like(&expected, PARITY_LEVELS + SAMPLE_LEVELS);
        let mut others = picture.clone();
        for (at, (x, y)) in picture.positions().enumerate() {
            if expected_report.charts[CONTOURS].area.contains((f64::from(x), f64::from(y))) {
                others.pixels[at] = expected.pixels[at];
            }
        }
        assert_parity(&others, &expected);
        assert!(picture == draw(device).0);
        for (chart, expected) in report.charts.iter().zip_eq(&expected_report.charts) {
            assert_eq!(
                (&chart.x, &chart.y, &chart.plots),
                (&expected.x, &expected.y, &expected.plots)
            );
        }
    }
}

#[test]
fn a_frame_of_device_data_reads_back_a_few_hundred_bytes() {
    // Other tests move data on the shared devices.
    let Some(device) = support::wgpus().next().map(|_| support::open_own(Backend::Wgpu).unwrap())
    else {
        return;
    };
    let many = |rate: f32| floats(&device, (0..200_000).map(|row| (row as f32 * rate).sin()));
    let large = [
        Plot::line(many(1e-5), many(1.0)),
        Plot::density(many(0.7), many(1.3)),
        Plot::histogram(many(0.9)),
    ];
    let (mut plotter, mut target) =
        (Plotter::new(&device), Target::new(&device, 320, 240).unwrap());
    for plot in every_kind(&device).into_iter().chain(large) {
        let figure = figure(Chart::new().with_plot(plot));
        // The first frame may run again, with larger work buffers.
        plotter.render(&figure, &mut target).unwrap();
        let before = device.traffic();
        plotter.render(&figure, &mut target).unwrap();
        let bytes = device.traffic().downloaded - before.downloaded;
        assert!((1..=512).contains(&bytes), "{bytes} bytes for {figure:?}");
    }
    let before = device.traffic().downloaded;
    target.read().unwrap();
    assert_eq!(device.traffic().downloaded - before, 4 * 320 * 240);
}

#[test]
fn each_frame_reads_the_buffers_anew() {
    for device in devices() {
        let heights = Buffer::from_slice(device, &[1.0_f32, 2.0]).unwrap();
        let figure = figure(Chart::new().with_plot(Plot::bars([0.0, 1.0], &heights)));
        let (mut plotter, mut target) =
            (Plotter::new(device), Target::new(device, 320, 240).unwrap());
        plotter.render(&figure, &mut target).unwrap();
        heights.write(0, &[50.0]).unwrap();
        assert!(plotter.render(&figure, &mut target).unwrap().charts[0].y.max > 50.0);
        assert!(Picture::of(&target) == try_draw(device, &figure, [320, 240]).unwrap().0);
    }
}
