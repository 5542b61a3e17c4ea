//! Bands, stacks, steps, error bars, boxes and pies.

use windrule::chart::{ChartWarning, OutputFormat};

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn in_blue(plot: Plot) -> Plot {
    plot.with_color(Color::from_rgb8(0, 0, 255))
}

#[test]
fn a_band_fills_between_its_sides_but_not_its_gaps() {
    for device in devices() {
        let x = floats(device, [-1e9, 2.0, 4.0, 5.0, 6.0, 9.0]);
        let low = floats(device, [2.0, 2.0, 2.0, f32::NAN, -1e20, -1e20]);
        let band =
            Plot::band(x, low, [6.0, 6.0, 6.0, 6.0, 4.0, 7.0]).with_color(INK).with_opacity(1.0);
        let drawn = draw(device, chart([0.0, 10.0], [0.0, 10.0]).with_plot(band));
        assert_eq!(
            [(0.2, 4.0), (3.8, 5.8), (6.2, 0.2), (8.0, 5.7)].map(|(x, y)| drawn.at(x, y)),
            [RED; 4]
        );
        let outside = [(3.0, 6.3), (3.0, 1.7), (5.0, 3.0), (8.0, 6.3), (9.3, 3.0), (6.0, 9.0)];
        assert_eq!(outside.map(|(x, y)| drawn.at(x, y)), [WHITE; 6]);
        assert_eq!(drawn.counts(), (5, 1));
    }
}

#[test]
fn a_long_band_is_solid_and_reaches_the_floor_of_a_log_axis() {
    for device in devices() {
        let rows = || (0..6000).map(|row| row as f32);
        let high = floats(device, rows().map(|row| 10.0 + row.sin()));
        let band = Plot::band(
            floats(device, rows()),
            floats(device, rows().map(f32::cos).map(|it| it - 1.0)),
            high,
        );
        let log = Axis::log().with_range(1.0, 100.0).with_grid(false);
        let drawn = draw(
            device,
            chart([0.0, 5999.0], [0.0, 1.0])
                .with_y(log)
                .with_plot(band.with_color(INK).with_opacity(1.0)),
        );
        for x in (1..60).map(|step| 100.0 * f64::from(step)) {
            assert_eq!([1.05, 8.0, 12.0].map(|y| drawn.at(x, y)), [RED, RED, WHITE]);
        }
    }
}

#[test]
fn bars_stack_away_from_zero_either_way_round() {
    for (device, is_horizontal) in devices().cartesian_product([false, true]) {
        let layer = |heights| {
            Plot::bars([1.0, 2.0, 3.0], floats(device, heights))
                .with_stacked(true)
                .with_horizontal(is_horizontal)
        };
        let layers =
            [layer([2.0, 2.0, f32::NAN]).with_color(INK), in_blue(layer([3.0, -3.0, 3.0]))];
        let plain = Axis::new().with_grid(false);
        let drawn = draw(
            device,
            layers
                .into_iter()
                .fold(Chart::new().with_x(plain.clone()).with_y(plain), Chart::with_plot),
        );
        let at = |place, value| {
            if is_horizontal { drawn.at(value, place) } else { drawn.at(place, value) }
        };
        assert_eq!(
            [-1.0, 1.8, 2.2, 4.8, 5.15].map(|value| at(1.0, value)),
            [WHITE, RED, BLUE, BLUE, WHITE]
        );
        assert_eq!([-2.8, 1.8, 2.2].map(|value| at(2.0, value)), [BLUE, RED, WHITE]);
        assert_eq!([0.2, 2.8, 3.2].map(|value| at(3.0, value)), [BLUE, BLUE, WHITE]);
    }
}

#[test]
fn areas_stack_and_steps_hold_their_values() {
    for device in devices() {
        let layer = |y| {
            Plot::area([0.0, 4.0, 8.0], floats(device, y))
                .with_stacked(true)
                .with_steps(Steps::After)
        };
        let layers = [layer([1.0, 3.0, 0.0]).with_color(INK), in_blue(layer([4.0, 4.0, 0.0]))];
        let drawn = draw(
            device,
            layers.into_iter().fold(chart([0.0, 10.0], [0.0, 10.0]), Chart::with_plot),
        );
        assert_eq!([0.8, 1.2, 4.8, 5.2].map(|y| drawn.at(3.7, y)), [RED, BLUE, BLUE, WHITE]);
        assert_eq!([2.8, 3.2, 6.8, 7.2].map(|y| drawn.at(4.3, y)), [RED, BLUE, BLUE, WHITE]);

        for (steps, rise) in [(Steps::Before, 2.0), (Steps::Around, 5.0), (Steps::After, 8.0)] {
            let line = Plot::line([2.0, 8.0], floats(device, [1.0, 9.0]))
                .with_steps(steps)
                .with_color(INK);
            let drawn = draw(device, chart([0.0, 10.0], [0.0, 10.0]).with_plot(line));
            assert!(drawn.has_ink_near(rise, 3.0) && drawn.has_ink_near(rise, 7.0), "{steps:?}");
        }
    }
}

#[test]
fn error_bars_reach_their_ends_and_the_axes_hold_them() {
    for device in devices() {
        let point = Plot::scatter([5.0], floats(device, [5.0])).with_color(INK);
        let point = point.with_uneven_y_errors(floats(device, [1.0]), [4.0]).with_x_errors([2.0]);
        let drawn = draw(device, chart([0.0, 10.0], [0.0, 10.0]).with_plot(point.clone()));
        assert!(
            [(5.0, 4.0), (5.0, 7.0), (5.0, 9.0), (3.0, 5.0), (7.0, 5.0)]
                .iter()
                .all(|&(x, y)| drawn.has_ink_near(x, y))
        );
        assert!(
            [(5.0, 3.7), (5.0, 9.3), (2.7, 5.0)].iter().all(|&(x, y)| !drawn.has_ink_near(x, y))
        );
        let report = describe(device, Chart::new().with_plot(point)).unwrap();
        assert!(report.y.max > 9.0 && report.y.min < 4.0 && report.x.max > 7.0);
    }
}

#[test]
fn boxes_have_numpys_quartiles_whether_on_the_host_or_in_a_buffer() {
    // Their quartiles are 3.25, 5.5 and 7.75, and the whiskers end at 1 and 9.
    let values = [9.0, 1.0, 18.0, 3.0, 2.0, 6.0, 4.0, 8.0, 5.0, 7.0, f32::NAN];
    let two_boxes = || values.into_iter().flat_map(|value| [value, -value]);
    let places: Column = (0..22).map(|row| f64::from(1 + row % 2)).collect();
    let draw = |device, places: &Column, values: Column| {
        draw(
            device,
            chart([0.0, 3.0], [-20.0, 20.0]).with_plot(Plot::boxes(places, values).with_color(INK)),
        )
    };
    let expected = draw(support::cpu(), &places, two_boxes().map(f64::from).collect());
    for (place, sign) in [(1.0, 1.0), (2.0, -1.0)] {
        assert!([3.25, 5.5, 7.75].iter().all(|y| expected.has_ink_near(place + 0.2, sign * y)));
        assert!([1.0, 9.0, 18.0].iter().all(|y| expected.has_ink_near(place, sign * y)));
        assert!([4.4, 10.0, 14.0].iter().all(|y| !expected.has_ink_near(place, sign * y)));
    }
    for device in devices() {
        let found = draw(device, &places, floats(device, two_boxes()));
        assert_parity(&found.picture, &expected.picture);
        assert_eq!(found.counts(), (20, 2));
        let single = draw(device, &[2.0].into(), floats(device, values));
        assert!(single.has_ink_near(2.0, 18.0) && single.has_ink_near(2.2, 5.5));
    }
}

#[test]
fn a_normalised_histogram_has_an_area_of_one() {
    for device in devices() {
        let histogram = Plot::histogram(floats(device, [1.0, 1.0, 1.0, 3.0])).with_bins(2);
        let drawn = draw(
            device,
            chart([0.0, 4.0], [0.0, 0.5])
                .with_plot(histogram.with_normalized(true).with_color(INK)),
        );
        assert_eq!(
            [(1.0, 0.365), (1.0, 0.385), (3.0, 0.115), (3.0, 0.135)].map(|(x, y)| drawn.at(x, y)),
            [RED, WHITE, RED, WHITE]
        );
    }
}

#[test]
fn a_pie_goes_clockwise_from_the_top() {
    for device in devices() {
        let names = Column::categories(["a", "b", "c"]);
        let pie = Chart::new().with_plot(Plot::pie(&names, floats(device, [1.0, f32::NAN, 3.0])));
        let drawn = draw(device, pie.clone());
        let [first, second, third] =
            [(0.6, 0.6), (0.6, 0.4), (0.4, 0.6)].map(|(x, y)| drawn.at(x, y));
        assert!(first != second && second == third && ![first, second].contains(&WHITE));
        assert_eq!(drawn.counts(), (2, 1));
        let (svg, _) = Plotter::new(device).encode(&figure(pie), OutputFormat::Svg).unwrap();
        assert!(String::from_utf8(svg).unwrap().contains(">75%<"));
        let empty =
            draw(device, Chart::new().with_plot(Plot::pie(names, floats(device, [0.0; 3]))));
        assert_eq!(empty.at(0.6, 0.6), WHITE);
    }
}

#[test]
fn a_line_takes_each_rows_colour_and_alpha() {
    for device in devices() {
        let rgb = [[1.0, 0.0, 0.0, 0.0], [0.0; 4], [0.0, 1.0, 1.0, 0.0]]
            .map(|levels| floats(device, levels));
        let line = Plot::line([-1e9, 3.0, 6.0, 9.0], [5.0; 4])
            .with_rgb(rgb)
            .with_alphas([1.0, 1.0, 0.0, 1.0]);
        let drawn = draw(
            device,
            chart([0.0, 10.0], [0.0, 10.0]).with_plot(line.with_width(6.0).without_markers()),
        );
        assert_eq!([1.0, 4.5, 7.5].map(|x| drawn.at(x, 5.0)), [RED, BLUE, WHITE]);
    }
}

#[test]
fn one_singular_vector_leaves_the_other_arrows_their_length() {
    for device in devices() {
        let draw = |singular: f32| {
            let [x, y] =
                [1, 5].map(|stride| floats(device, (0..25).map(|row| (row / stride % 5) as f32)));
            let u = floats(device, (0..25).map(|row| if row == 0 { singular } else { 1.0 }));
            let field = Plot::field(x, y, u, [0.0; 25]).with_color(INK).with_size(40.0);
            try_draw(device, &figure(chart([-1.0, 5.0], [-1.0, 5.0]).with_plot(field)), [320, 240])
                .unwrap()
        };
        assert_eq!(draw(2.0).1.warnings, []);
        let (picture, mut report) = draw(1e9);
        assert!(matches!(report.warnings[..], [ChartWarning::ArrowsShortened { plot: 0, .. }]));
        assert!(Drawn { picture, report: report.charts.remove(0) }.has_ink_near(2.25, 2.0));
    }
}
