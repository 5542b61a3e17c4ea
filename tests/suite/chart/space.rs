//! 3D charts.

use windrule::chart::{Camera, Marker};

use super::*;

const BLUE: Color = Color::from_rgb8(0, 0, 255);
/// A pixel has nine samples, and back ends may round one or two of them to either side of an edge.
const TWO_SAMPLES: u8 = 58;

fn unit_box(plots: impl IntoIterator<Item = Plot>) -> Chart {
    let axis = || Axis::new().with_range(0.0, 1.0);
    plots.into_iter().fold(
        Chart::new().with_x(axis()).with_y(axis()).with_z(axis()).with_axes(false),
        Chart::with_plot,
    )
}

/// Over the whole box, with a height for each x.
fn sheet(device: &Device, nodes: usize, height: impl Fn(f32) -> f32) -> Plot {
    let share = |node: usize| (node % nodes) as f32 / (nodes - 1) as f32;
    let places = || (0..nodes).map(|node| f64::from(share(node)));
    let heights = floats(device, (0..nodes * nodes).map(|node| height(share(node))));
    Plot::surface(heights, nodes, nodes).with_x_centres(places()).with_y_centres(places())
}

/// Whether red, blue or neither shows at a point of the box.
fn hue_at(drawn: &Drawn, point: [f64; 3]) -> char {
    let Point { x, y } = drawn.report.to_pixel_3d(point).unwrap();
    match drawn.picture.at(x as u32, y as u32) {
        [100..=255, ..40, ..40, _] => 'r',
        [..40, ..40, 100..=255, _] => 'b',
        _ => '-',
    }
}

#[test]
fn crossing_surfaces_hide_each_other_from_above_and_below() {
    for (device, elevation) in devices().cartesian_product([60.0, -60.0]) {
        let sheets = [
            sheet(device, 2, |x| 0.4 + 0.2 * x).with_color(INK),
            sheet(device, 7, |_| 0.5).with_color(BLUE),
        ];
        let drawn =
            draw(device, unit_box(sheets).with_camera(Camera::new().with_elevation(elevation)));
        let hues = [0.2, 0.48, 0.52, 0.8].map(|x| hue_at(&drawn, [x, 0.5, 0.5]));
        assert_eq!(String::from_iter(hues), if elevation > 0.0 { "bbrr" } else { "rrbb" });
    }
}

#[test]
fn a_surface_has_no_seams_but_has_holes_and_ends_at_the_box() {
    for device in devices() {
        let drawn = draw(device, unit_box([sheet(device, 50, |x| 0.2 + 0.3 * x).with_color(INK)]));
        let inner =
            (5..95).cartesian_product(5..95).map(|(x, y)| [x, y].map(|it| f64::from(it) / 100.0));
        let reds = inner.map(|[x, y]| drawn.report.to_pixel_3d([x, y, 0.2 + 0.3 * x]).unwrap());
        let reds = reds.map(|at| drawn.picture.at(at.x as u32, at.y as u32)).collect_vec();
        assert!(reds.iter().all(|pixel| pixel[1] == 0 && pixel[0].abs_diff(reds[0][0]) <= 1));

        let heights = |x: f32| if (0.15..0.25).contains(&x) { f32::NAN } else { 1.5 * x };
        let from_above = Camera::new().with_elevation(90.0);
        let drawn = draw(
            device,
            unit_box([sheet(device, 11, heights).with_color(INK)]).with_camera(from_above),
        );
        assert_eq!(
            [0.05, 0.2, 0.35, 0.64, 0.69].map(|x| hue_at(&drawn, [x, 0.5, 0.0])),
            ['r', '-', 'r', 'r', '-']
        );
        assert_eq!(drawn.counts(), (110, 11));
    }
}

#[test]
fn lines_markers_and_arrows_show_on_a_surface_and_not_under_it() {
    for (device, (z, hue)) in devices().cartesian_product([(0.5, 'r'), (0.35, 'b')]) {
        let column = |values: [f32; 2]| floats(device, values);
        let plots = [
            Plot::line_3d(column([0.3, 0.7]), [0.3; 2], [z; 2]).with_width(4.0),
            Plot::scatter_3d(column([0.3, f32::NAN]), [0.5; 2], [z; 2]).with_marker(Marker::Square),
            Plot::field_3d(
                [[0.5].into(), [0.5].into(), [z].into()],
                [[1.0].into(), [0.0].into(), floats(device, [0.0])],
            )
            .with_width(4.0),
        ];
        let sheet = sheet(device, 3, |_| 0.5).with_color(BLUE);
        let drawn = draw(
            device,
            unit_box(plots.map(|plot| plot.with_color(INK)).into_iter().chain([sheet])),
        );
        assert_eq!(
            [[0.5, 0.3, z], [0.3, 0.5, z], [0.62, 0.5, z]].map(|at| hue_at(&drawn, at)),
            [hue; 3]
        );
        assert_eq!(hue_at(&drawn, [0.44, 0.5, z]), 'b');
    }
}

#[test]
fn back_ends_agree_on_3d_charts_and_repeat_themselves() {
    let draw = |device| {
        let wave = |rate: f32| floats(device, (0..120).map(|row| (row as f32 * rate).sin()));
        let plots = [
            Plot::surface(wave(0.4), 12, 10),
            Plot::line_3d(wave(0.1), wave(0.23), wave(0.02)).with_color_values(wave(0.02)),
            Plot::scatter_3d(wave(0.7), wave(1.3), wave(0.3)),
            Plot::field_3d([0.7, 1.3, 0.3].map(wave), [0.1, 0.2, 0.5].map(wave)),
        ];
        let figure = plots
            .map(|plot| Chart::new().with_plot(plot))
            .into_iter()
            .fold(Figure::new(560, 400).with_columns(2), Figure::with_chart);
        try_draw(device, &figure, [560, 400]).unwrap()
    };
    let (expected, report) = draw(support::cpu());
    assert!(report.charts.iter().all(|chart| chart.z.as_ref().is_some_and(|z| z.ticks.len() > 1)));
    for device in gpus() {
        let (found, _) = draw(device);
        found.assert_like(&expected, TWO_SAMPLES);
        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| {
            a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > PARITY_LEVELS)
        };
        assert!(
            found.pixels.iter().zip(&expected.pixels).filter(differs).count()
                <= found.pixels.len() / PIXELS_FOR_EACH_MOVED
        );
        assert!(found == draw(device).0);
    }
}
