//! Figures that cannot be drawn, and data that must not break one.

use proptest::prelude::*;
use proptest::sample::select;
use windrule::Error;
use windrule::chart::{Aggregate, Annotation, Camera, ChartError, Marker};

use super::*;
use crate::support::{cpu, seeded};

#[test]
fn each_fault_is_an_error_that_names_it() {
    let line = || Plot::line([1.0, 2.0], [1.0, 2.0]);
    let with = |plot| Chart::new().with_plot(plot);
    let names = || Column::categories(["a", "b"]);
    for (chart, expected) in [
        (with(Plot::line([1.0], [1.0, 2.0])), "the y column has 2 elements where 1 are needed"),
        (with(Plot::heatmap([1.0; 5], 2, 3)), "has 5 elements where 6"),
        (with(line().with_diameters([1.0])), "the column of sizes"),
        (with(line().with_bins(3)), "a line takes no number of bins"),
        (with(Plot::histogram([1.0]).with_marker(Marker::Star)), "a histogram takes no marker"),
        (with(Plot::histogram([1.0]).with_bins(4097)), "from 1 to 4096"),
        (with(line().with_width(f64::NAN)), "the width must be above 0"),
        (with(line().with_dashes([1.0, 0.0])), "length of a dash or gap"),
        (with(line().with_dashes(std::iter::repeat(1.0))), "at most 32"),
        (with(line().with_opacity(2.0)), "opacity"),
        (with(line().with_stacked(true)), "a line takes no stacking"),
        (with(line().with_y_errors([1.0])), "the column of errors"),
        (with(Plot::bars([1.0], [1.0]).with_x_errors([1.0])), "bars takes no errors in x"),
        (with(Plot::pie(names(), [1.0, -1.0])), "values of a pie must be zero or more"),
        (with(Plot::pie(names(), [1.0, 1.0])).with_plot(line()), "alone in its chart"),
        (with(Plot::boxes(floats(cpu(), [1.0]), [1.0])), "places of boxes must be on the host"),
        (
            with(Plot::area([1.0], [1.0]).with_stacked(true))
                .with_plot(Plot::area([2.0], [1.0]).with_stacked(true)),
            "places of stacked plots must be the same",
        ),
        (with(line()).with_annotation(Annotation::horizontal_line(f64::NAN)), "must be finite"),
        (with(Plot::contours([1.0; 3], 3, 1)), "at least two nodes across and two up"),
        (
            with(Plot::contours([1.0; 4], 2, 2).with_levels([2.0, 1.0])),
            "levels must be finite, rising",
        ),
        (
            with(Plot::density([1.0], [1.0]).with_aggregate(Aggregate::Least)),
            "must be numbers or times",
        ),
        (with(line()).with_plot(Plot::line_3d([1.0], [1.0], [1.0])), "must be all 3D"),
        (with(Plot::surface([1.0; 4], 2, 2).with_opacity(0.5)), "a surface takes no opacity"),
        (with(line()).with_camera(Camera::new().with_elevation(91.0)), "from -90 to 90"),
        (with(line()).with_span(2, 1), "span of a chart"),
        (with(Plot::heatmap([1.0; 2], 2, 1).with_x_edges([0.0, 2.0, 1.0])), "edges of cells"),
        (with(Plot::heatmap([1.0; 2], 2, 1)).with_x(Axis::log()), "above zero on a log axis"),
        (
            with(line()).with_x(Axis::new().with_range(1.0, 1.0)),
            "x axis cannot run from 1.0 to 1.0",
        ),
        (with(line()).with_y(Axis::new().with_max(f64::NAN)), "must be finite"),
        (with(line()).with_y(Axis::new().with_min(3.0).with_max(2.0)), "lower limit is above"),
        (with(line()).with_y(Axis::log().with_range(0.0, 1.0)), "a log axis lies above zero"),
        (with(line()).with_y(Axis::log().with_min(-1.0)), "a log axis lies above zero"),
        (with(Plot::line([1.7e12, 1.8e12], [1.0, 2.0])).with_x(Axis::time()), "Unix seconds"),
        (with(Plot::line([-1e308, 1e308], [1.0, 2.0])), "must be finite"),
        (with(line()).with_plot(Plot::line(names(), [1.0, 2.0])), "names together with numbers"),
        (
            with(Plot::line(names(), [1.0, 2.0])).with_x(Axis::log()),
            "names together with a log scale",
        ),
    ] {
        let message = describe(cpu(), chart).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_figure_without_room_or_pixels_is_an_error() {
    let describe = |figure: Figure| {
        Plotter::new(cpu()).describe(&figure.with_chart(Chart::new())).unwrap_err()
    };
    assert_eq!(describe(Figure::new(30, 20)), ChartError::NoRoom { width: 30, height: 20 }.into());
    assert!(matches!(describe(Figure::new(0, 20)), Error::EmptySize { .. }));
    assert!(matches!(describe(Figure::new(9000, 20).with_scale(2.0)), Error::LimitExceeded { .. }));
    assert!(matches!(describe(Figure::new(300, 200).with_columns(0)), Error::Chart(_)));
}

#[test]
fn another_devices_buffer_is_refused() {
    let elsewhere = floats(&Device::cpu(), [1.0]);
    for device in devices() {
        let chart = Chart::new().with_plot(Plot::line([1.0], &elsewhere));
        assert_eq!(describe(device, chart).unwrap_err(), Error::WrongDevice("column"));
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn any_values_give_a_picture_or_an_error_about_limits(
        rows in prop::collection::vec(prop::array::uniform4(select(vec![
            0.0, -0.0, 1.0, -1.0, 1.000_000_1, 7.5, 1e-45, 1e-20, 1e20, f32::MAX, f32::MIN, f32::NAN, f32::INFINITY,
        ])), 0..6),
        kind in 0..19,
        [is_log_x, is_log_y, is_fixed, is_on_host] in any::<[bool; 4]>(),
    ) {
        let mut counts = Vec::new();
        for device in devices() {
            let [x, y, u, v] = [0, 1, 2, 3].map(|part| {
                let values = rows.iter().map(|row| row[part]);
                if is_on_host && part % 2 == 0 { values.map(f64::from).collect() } else { floats(device, values) }
            });
            let square = |column: Column| column.slice(0..rows.len() / 4 * 4).unwrap();
            let plot = match kind {
                0 => Plot::line(x, y).with_dashes([3.0]),
                1 => Plot::scatter(x, y).with_areas(u, "").with_color_values(v),
                2 => Plot::field(x, y, u, v),
                3 => Plot::bars(x, y).with_alphas(u),
                4 => Plot::histogram(x),
                5 => Plot::density(x, y),
                6 => Plot::band(x, y, u).with_steps(Steps::After),
                7 => Plot::area(x, y).with_stacked(true),
                8 => Plot::line(x, y).with_alphas(u).with_y_errors(v),
                9 => Plot::boxes([1.0], y).with_horizontal(true),
                10 => Plot::histogram(x).with_normalized(true).with_stacked(true),
                11 => Plot::contours(square(x), 2, rows.len() / 4 * 2).with_labels(true),
                12 => Plot::filled_contours(square(x), 2, rows.len() / 4 * 2),
                13 => Plot::streamlines(square(x), square(y), 2, rows.len() / 4 * 2),
                14 => Plot::density(x, y).with_color_values(v),
                15 => Plot::line_3d(x, y, u).with_marker(Marker::Star),
                16 => Plot::field_3d([x, y, u.clone()], [v.clone(), u, v]),
                17 => Plot::surface(square(x), 2, rows.len() / 4 * 2),
                _ => Plot::heatmap(x, rows.len(), 1),
            };
            let [x, y] = [is_log_x, is_log_y].map(|is_log| if is_log && kind < 11 { Axis::log() } else { Axis::new() });
            let chart = Chart::new().with_x(x).with_y(if is_fixed { y.with_range(0.5, 8.0) } else { y });
            match try_draw(device, &figure(chart.with_plot(plot)), [320, 240]) {
                Ok((_, mut report)) => counts.push(report.charts.remove(0).plots.remove(0)),
                Err(error) => prop_assert!(error.to_string().contains("limits"), "{error}"),
            }
        }
        let all = if matches!(kind, 11..14 | 17) { rows.len() / 4 * 4 } else { rows.len() };
        prop_assert!(counts.iter().all(|plot| *plot == counts[0] && plot.points + plot.skipped == all as u64));
    }
}
