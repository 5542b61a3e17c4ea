//! Limits and scales.

use std::time::{Duration, UNIX_EPOCH};

use super::*;

fn dots(device: &Device, x: [f32; 3], y: [f32; 3]) -> Plot {
    Plot::scatter(floats(device, x), floats(device, y)).with_color(INK)
}

#[test]
fn automatic_limits_hold_the_rows_that_are_drawn_and_little_more() {
    for device in devices() {
        let x = floats(device, [-3.0, 1e9, 7.0, f32::INFINITY, -0.0]);
        let y = floats(device, [-20.0, f32::NAN, -10.0, 500.0, -15.0]);
        let report = describe(device, Chart::new().with_plot(Plot::line(x, y))).unwrap();
        assert_eq!(
            [report.x.min, report.x.max, report.y.min, report.y.max],
            [-3.4, 7.4, -20.4, -9.6]
        );
        assert_eq!((report.plots[0].points, report.plots[0].skipped), (3, 2));
    }
}

#[test]
fn one_value_or_none_gets_a_range_with_distinct_labels() {
    for device in devices() {
        for level in [23.0, 0.0, -1e30, 1e-30] {
            let y =
                describe(device, Chart::new().with_plot(dots(device, [0.0, 1.0, 2.0], [level; 3])))
                    .unwrap()
                    .y;
            assert!(y.min < level.into() && y.max > level.into());
            assert!(y.ticks.len() > 1 && y.ticks.array_windows().all(|[a, b]| a != b), "{y:?}");
        }
        let empty = Plot::scatter(floats(device, []), floats(device, []));
        let drawn = draw(device, Chart::new().with_y(Axis::log()).with_plot(empty));
        assert_eq!((drawn.counts(), drawn.report.x.min, drawn.report.x.max), ((0, 0), 0.0, 1.0));
    }
}

#[test]
fn one_fixed_limit_leaves_the_other_to_the_data() {
    let y = |axis| {
        describe(
            support::cpu(),
            Chart::new().with_y(axis).with_plot(Plot::line([0.0, 1.0], [5.0, 10.0])),
        )
        .unwrap()
        .y
    };
    let from_zero = y(Axis::new().with_min(0.0));
    assert_eq!([from_zero.min, from_zero.max], [0.0, 10.4]);
    let past_all = y(Axis::new().with_min(20.0));
    assert!(past_all.min == 20.0 && past_all.max > 20.0);
}

#[test]
fn log_and_reversed_axes_place_points_where_their_ticks_say() {
    for device in devices() {
        let chart = Chart::new()
            .with_x(Axis::log().with_range(1e-41, 1e3))
            .with_y(Axis::new().with_range(10.0, 0.0))
            .with_plot(dots(device, [1e-30, 1e-40, -1.0], [2.5, 5.0, 7.5]));
        let drawn = draw(device, chart);
        let area = drawn.report.area;
        let expected = area.origin() + (area.width() / 4.0, area.height() / 4.0);
        assert!(drawn.report.to_pixel(1e-30, 2.5).distance(expected) < 1e-6);
        assert!((drawn.report.to_values(expected).1 - 2.5).abs() < 1e-9);
        assert!(drawn.has_ink_near(1e-30, 2.5) && drawn.has_ink_near(1e-40, 5.0));
        assert_eq!(drawn.counts(), (2, 1));
    }
}

#[test]
fn times_from_different_sources_share_an_axis() {
    const NEW_YEAR: u64 = 1_704_067_200;
    let days = |days: [u64; 2]| {
        Column::timestamps(
            days.map(|day| UNIX_EPOCH + Duration::from_secs(NEW_YEAR + 86_400 * day)),
        )
    };
    for device in devices() {
        let line = |x: Column, level| Plot::line(x, [level; 2]).with_color(INK);
        let stamped =
            Chart::new().with_plot(line(days([1, 2]), 1.0)).with_plot(line(days([3, 4]), 2.0));
        let seconds = column(device, [0, 86_400].map(|seconds| NEW_YEAR as u32 + seconds));
        for (chart, first) in
            [(stamped.clone(), "2 Jan 2024"), (stamped.with_plot(line(seconds, 3.0)), "1 Jan 2024")]
        {
            let drawn = draw(device, chart);
            let day = |day: f64| NEW_YEAR as f64 + 86_400.0 * day;
            assert!(drawn.has_ink_near(day(1.5), 1.0) && drawn.has_ink_near(day(3.5), 2.0));
            assert!(!drawn.has_ink_near(day(3.5), 1.0));
            assert_eq!(drawn.report.x.ticks[0], first);
        }
    }
}

#[test]
fn names_from_several_plots_merge_in_order() {
    for device in devices() {
        let dots = |names, level| {
            Plot::scatter(Column::categories(names), floats(device, [level; 3])).with_color(INK)
        };
        let chart =
            Chart::new().with_plot(dots(["b", "a", ""], 0.0)).with_plot(dots(["c", "b", "c"], 1.0));
        let drawn = draw(device, chart.clone());
        assert_eq!((drawn.counts(), drawn.report.x.ticks.concat()), ((2, 1), "bac".into()));
        assert_eq!([0.0, 1.0, 2.0].map(|x| drawn.has_ink_near(x, 1.0)), [true, false, true]);

        let ordered = draw(device, chart.with_x(Axis::categories(["a", "b"])));
        assert_eq!(ordered.report.x.ticks.concat(), "abc");
        assert_eq!([0.0, 1.0, 2.0].map(|x| ordered.has_ink_near(x, 1.0)), [false, true, true]);
    }
}

#[test]
fn equal_scales_make_a_unit_as_wide_as_it_is_high() {
    let area = describe(support::cpu(), chart([0.0, 10.0], [0.0, 20.0]).with_equal_scales(true))
        .unwrap()
        .area;
    assert!((2.0 * area.width() - area.height()).abs() <= 2.0 && area.height() > 150.0, "{area:?}");
}
