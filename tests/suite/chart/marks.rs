//! Markers, arrows, bars and cells.

use std::f64::consts::PI;

use windrule::chart::{ColorMap, Marker, Theme};

use super::*;
use crate::support::{BLACK, BLUE, RED};

fn square() -> Chart {
    chart([0.0, 10.0], [0.0, 10.0]).with_legend(false)
}

fn three_dots(device: &Device) -> Plot {
    Plot::scatter(floats(device, [2.0, 5.0, 8.0]), floats(device, [5.0; 3]))
}

#[track_caller]
fn assert_close(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected, "{found} should be {expected}");
}

#[test]
fn each_marker_has_its_own_area() {
    let areas = [PI / 16.0, PI / 4.0, 1.0, 3_f64.sqrt() / 4.0, 0.518, 0.392, 0.340];
    for device in devices() {
        for (&marker, area) in Marker::ALL.iter().zip(areas) {
            let plot = three_dots(device).with_marker(marker).with_size(40.0).with_color(INK);
            assert_close(
                draw(device, square().with_plot(plot)).ink_around(5.0, 5.0, 35.0),
                1600.0 * area,
                0.02,
            );
        }
    }
}

#[test]
fn sizes_are_diameters_or_areas() {
    for device in devices() {
        let (plot, sizes) = (
            three_dots(device).with_color(INK).with_opacity(1.0),
            floats(device, [10.0, 0.0, 40.0]),
        );
        for (plot, diameters) in [
            (plot.clone().with_diameters(&sizes), [10.0, 0.0, 40.0]),
            (plot.with_areas(&sizes, "").with_size(30.0), [15.0, 0.0, 30.0]),
        ] {
            let drawn = draw(device, square().with_plot(plot));
            for (x, diameter) in [2.0, 5.0, 8.0].into_iter().zip(diameters) {
                assert_close(drawn.ink_around(x, 5.0, 30.0), PI / 4.0 * diameter * diameter, 0.03);
            }
            assert_eq!(drawn.counts(), (2, 1));
        }
    }
}

#[test]
fn automatic_limits_leave_room_for_the_largest_bubble() {
    let plot = Plot::scatter([0.0, 1.0], [0.0, 1.0]).with_diameters([60.0, 60.0]);
    let report = describe(support::cpu(), Chart::new().with_plot(plot)).unwrap();
    let inner = report.area.inset(-30.0);
    assert!(inner.contains(report.to_pixel(0.0, 0.0)) && inner.contains(report.to_pixel(1.0, 1.0)));
}

#[test]
fn rows_blend_in_their_order_with_their_own_colours_and_alphas() {
    for device in devices() {
        let colors = [[0_u8, 255, 0, 255], [255, 0, 0, 255], [0, 0, 255, 51]];
        let [red, green, blue, alpha] =
            Column::interleaved(&Buffer::from_slice(device, &colors).unwrap());
        let stack =
            Plot::scatter([5.0; 3], [5.0; 3]).with_rgb([red, green, blue]).with_alphas(alpha);
        assert_eq!(draw(device, square().with_plot(stack)).at(5.0, 5.0), [204, 0, 51, 255]);

        let faded =
            three_dots(device).with_color(INK).with_alphas(floats(device, [0.2, f32::NAN, 7.0]));
        let drawn = draw(device, square().with_plot(faded));
        assert_eq!([2.0, 5.0, 8.0].map(|x| drawn.at(x, 5.0)), [[255, 204, 204, 255], RED, RED]);
    }
}

#[test]
fn values_take_the_colour_map_and_names_the_palette() {
    const GREY: [u8; 4] = [0xb4, 0xb8, 0xbe, 255];
    for device in devices() {
        let colors = |chart: Chart, values: Column| {
            let figure = figure(chart.with_plot(three_dots(device).with_color_values(values)));
            let theme = Theme::light().with_palette([INK, Color::from_rgb8(0, 0, 255)]);
            let (picture, mut report) =
                try_draw(device, &figure.with_theme(theme), [320, 240]).unwrap();
            let drawn = Drawn { picture, report: report.charts.remove(0) };
            [2.0, 5.0, 8.0].map(|x| drawn.at(x, 5.0))
        };
        let greys = square().with_color_map(ColorMap::Greys);
        assert_eq!(
            colors(greys.clone(), floats(device, [7.0, f32::NAN, -3.0])),
            [BLACK, GREY, WHITE]
        );
        let fixed = greys.with_color_axis(Axis::log().with_range(1.0, 10.0));
        assert_eq!(colors(fixed, floats(device, [99.0, 0.0, 0.5])), [BLACK, GREY, WHITE]);
        assert_eq!(colors(square(), Column::categories(["b", "a", "b"])), [RED, BLUE, RED]);
        let coded = square().with_color_axis(Axis::categories(["a", "b"]));
        assert_eq!(colors(coded, column(device, [1_u8, 2, 0])), [BLUE, GREY, RED]);
        let diverging =
            colors(square().with_color_map(ColorMap::BlueRed), floats(device, [-1.0, 0.0, 9.0]));
        assert!(diverging[1].iter().all(|&level| level > 235), "{diverging:?}");
    }
}

#[test]
fn arrows_point_along_their_vectors_scaled_or_normalised() {
    for device in devices() {
        let [u, v] =
            [[4e20, 0.0, 0.0, f32::NAN], [0.0, -2e20, 0.0, 1.0]].map(|parts| floats(device, parts));
        let field = Plot::field([2.0, 6.0, 2.0, 8.0], [8.0, 8.0, 2.0, 2.0], u, v)
            .with_size(40.0)
            .with_color(INK);
        for (chart, field, reaches) in [
            (square(), field.clone(), [(40.0, 0.0), (0.0, 20.0)]),
            (square(), field.clone().with_normalized(true), [(40.0, 0.0), (0.0, 40.0)]),
            (chart([10.0, 0.0], [10.0, 0.0]), field, [(-40.0, 0.0), (0.0, -20.0)]),
        ] {
            let drawn = draw(device, chart.with_plot(field));
            for ((x, y), reach) in [(2.0, 8.0), (6.0, 8.0)].into_iter().zip(reaches) {
                let tail = drawn.report.to_pixel(x, y);
                let own =
                    drawn.ink().map(|(at, _)| at - tail).filter(|offset| offset.length() < 45.0);
                let tip = own.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
                assert!((tip - reach.into()).length() < 2.0, "{tip:?} should be {reach:?}");
            }
            assert!((3.0..12.0).contains(&drawn.ink_around(2.0, 2.0, 40.0)));
            assert_eq!((drawn.ink_around(8.0, 2.0, 40.0), drawn.counts()), (0.0, (3, 1)));
        }
    }
}

#[test]
fn bars_grow_from_zero_side_by_side() {
    for device in devices() {
        let bars = |heights, color| {
            Plot::bars(column(device, [10_u8, 20]), floats(device, heights)).with_color(color)
        };
        let chart = chart([0.0, 30.0], [-4.0, 4.0]).with_plot(bars([3.0, -2.0], INK));
        let drawn = draw(device, chart.with_plot(bars([1e30, 0.0], Color::from_rgb8(0, 0, 255))));
        let expected =
            [((8.0, 2.9), RED), ((8.0, 3.1), WHITE), ((8.0, -0.1), WHITE), ((5.5, 1.0), WHITE)];
        let more =
            [((12.0, 3.9), BLUE), ((18.0, -1.9), RED), ((18.0, 0.1), WHITE), ((22.0, 0.0), WHITE)];
        for ((x, y), color) in expected.into_iter().chain(more) {
            assert_eq!(drawn.at(x, y), color, "at {x}, {y}");
        }
    }
}

#[test]
fn on_a_log_axis_bars_rise_from_the_floor() {
    for device in devices() {
        let bars = Plot::bars([0.0, 1.0, 2.0], floats(device, [1.0, 0.0, 1000.0])).with_color(INK);
        let drawn = draw(device, Chart::new().with_y(Axis::log()).with_plot(bars));
        let floor = 1.1 * drawn.report.y.min;
        assert_eq!([0.0, 1.0, 2.0].map(|x| drawn.at(x, floor) == RED), [true, false, true]);
        assert!(drawn.at(0.0, 0.9) == RED && drawn.at(0.0, 1.1) != RED && floor < 0.5);
    }
}

#[test]
fn cells_lie_between_their_edges_and_missing_ones_are_holes() {
    for device in devices() {
        let cells = Plot::heatmap(floats(device, [1.0, 0.0, 1.0, 0.0, f32::NAN, 1.0]), 3, 2)
            .with_x_edges([1.0, 2.0, 6.0, 9.0])
            .with_y_edges([9.0, 1.0]);
        let drawn = draw(device, square().with_color_map(ColorMap::Viridis).with_plot(cells));
        let ([high, low], hole) = ([[253, 231, 37, 255], [68, 1, 84, 255]], WHITE);
        assert_eq!(
            [0.9, 1.1, 1.9, 2.1, 5.9, 6.1, 9.1].map(|x| drawn.at(x, 5.2)),
            [hole, high, high, low, low, high, hole]
        );
        assert_eq!([1.5, 4.0, 8.0].map(|x| drawn.at(x, 4.8)), [low, hole, high]);
        assert_eq!(drawn.counts(), (5, 1));
    }
}

#[test]
fn an_image_stands_top_row_first_and_is_averaged_when_shrunk() {
    for device in devices() {
        // Stripes one texel wide above, and blue below.
        let texel =
            |at: usize| if at < 1200 * 600 { [255 * (at % 2) as u8; 3] } else { [0, 0, 255] };
        let texels =
            Buffer::from_slice(device, &(0..1200 * 1200).map(texel).collect::<Vec<_>>()).unwrap();
        let drawn = draw(
            device,
            Chart::new().with_plot(Plot::image(Column::interleaved(&texels), 1200, 1200)),
        );
        let area = drawn.report.area;
        assert!((area.width() - area.height()).abs() <= 1.0);
        assert_eq!(drawn.picture.at(area.center().x as u32, area.y1 as u32 - 5), BLUE);
        assert!((20..1180).all(|x| (100..156).contains(&drawn.at(x.into(), 100.0)[0])));
    }
}

/// A column of sizes makes the same markers into outlines, which are the reference.
#[test]
fn many_equal_markers_look_like_their_outlines() {
    const ROWS: usize = 100_000;
    let share = |row: usize, rate: f64| (row as f64 * rate).fract() as f32;
    let place = |row| match row % 200 {
        // These lie apart, and some of them across each edge.
        0 => [0.618_034, 0.414_214].map(|rate| 11.0 * share(row / 200, rate) - 0.5),
        1 => [f32::NAN, 5.0],
        2 => [1e30, -1e30],
        _ => [0.618_034, 0.414_214].map(|rate| 2.0 + 5.0 * share(row, rate)),
    };
    let points: Vec<_> = (0..ROWS).map(place).collect();
    for (marker, size, opacity) in
        [(Marker::Circle, 2.0, 1.0), (Marker::Triangle, 7.5, 0.6), (Marker::Square, 0.7, 0.01)]
    {
        let scatter = |device| {
            let [x, y] = Column::interleaved(&Buffer::from_slice(device, &points).unwrap());
            Plot::scatter(x, y).with_marker(marker).with_opacity(opacity)
        };
        let picture = |device, plot| draw(device, square().with_plot(plot)).picture;
        let splatted = |device| picture(device, scatter(device).with_size(size));
        let (cpu, sizes) = (support::cpu(), floats(support::cpu(), vec![size as f32; ROWS]));
        let on_cpu = splatted(cpu);
        on_cpu.assert_like(&picture(cpu, scatter(cpu).with_diameters(sizes)), 4);
        for device in gpus() {
            let found = splatted(device);
            assert_parity(&found, &on_cpu);
            assert!(found == splatted(device));
        }
    }
}

/// The sum of their depths is a multiple of 2³².
#[test]
fn a_pile_of_equal_markers_is_opaque() {
    for device in devices() {
        let x = floats(device, vec![5.0; 1 << 20]);
        let pile = Plot::scatter(x.clone(), x).with_marker(Marker::Square).with_size(4.0);
        let drawn = draw(device, square().with_plot(pile.with_color(INK).with_opacity(0.5)));
        assert_eq!(drawn.at(5.0, 5.0), RED);
        assert!((16..=25).contains(&drawn.ink().count()));
    }
}

#[test]
fn leaving_out_hidden_markers_changes_no_pixel_by_over_a_level() {
    const ROWS: usize = 70_000;
    let share = |row: usize, rate: f64| (row as f64 * rate).fract() as f32;
    let parts = |row| {
        let (sine, cosine) = (std::f32::consts::TAU * share(row, 0.618_034)).sin_cos();
        let radius = 3.5 * share(row, 0.414_214) + 1.0;
        let [size, red, blue, alpha] =
            [0.732_051, 0.236_068, 0.645_751, 0.316_625].map(|rate| share(row, rate));
        [5.0 + radius * cosine, 5.0 + radius * sine, 1.0 + 6.0 * size, red, blue, alpha]
    };
    // The CPU back end has no limit on the markers in a tile, and so can draw all of them.
    let crowd = |device, marker, rows_each: usize| {
        let rows = Buffer::from_slice(device, &(0..ROWS).map(parts).collect::<Vec<_>>()).unwrap();
        let plots = (0..ROWS).step_by(rows_each).map(|first| {
            let [x, y, size, red, blue, alpha] = Column::interleaved(&rows)
                .map(|column| column.slice(first..first + rows_each).unwrap());
            let plot = Plot::scatter(x, y).with_marker(marker).with_diameters(size);
            plot.with_rgb([red.clone(), red, blue]).with_alphas(alpha)
        });
        draw(device, plots.fold(square(), Chart::with_plot)).picture
    };
    for marker in [Marker::Square, Marker::Triangle] {
        // Plots this short are drawn whole.
        let whole = crowd(support::cpu(), marker, 10_000);
        crowd(support::cpu(), marker, ROWS).assert_like(&whole, 1);
        gpus().for_each(|device| crowd(device, marker, ROWS).assert_like(&whole, 2));
    }
}
