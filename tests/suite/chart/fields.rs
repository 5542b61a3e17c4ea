//! Contours, streamlines, and the aggregates of a density.

use windrule::chart::{Aggregate, ChartWarning, ColorMap, OutputFormat, Theme};

use super::*;

const NODES: usize = 41;

/// `value` of x and y from -2 to 2.
fn on_grid(device: &Device, value: impl Fn(f32, f32) -> f32) -> Column {
    let at = |node: usize| node as f32 / 10.0 - 2.0;
    floats(device, (0..NODES * NODES).map(|node| value(at(node % NODES), at(node / NODES))))
}

fn over_square(plot: Plot) -> Chart {
    chart([-2.0, 2.0], [-2.0, 2.0])
        .with_plot(plot.with_x_edges([-2.05, 2.05]).with_y_edges([-2.05, 2.05]))
}

fn round(radius: f64) -> impl Iterator<Item = (f64, f64)> {
    (0..40)
        .map(|step| (f64::from(step) * 0.157).sin_cos())
        .map(move |(y, x)| (radius * x, radius * y))
}

fn radius_of(drawn: &Drawn, pixel: Point) -> f64 {
    let (x, y) = drawn.report.to_values(pixel);
    x.hypot(y)
}

#[test]
fn contours_follow_their_levels_and_stop_at_missing_values() {
    for device in devices() {
        let cone = on_grid(device, |x, y| if x > 1.25 { f32::NAN } else { x.hypot(y) });
        let lines = Plot::contours(cone, NODES, NODES)
            .with_levels([0.5, 1.5, 9.0])
            .with_color(INK)
            .with_width(2.0);
        let drawn = draw(device, over_square(lines.clone()));
        assert!(
            round(0.5)
                .chain(round(1.5))
                .filter(|(x, _)| !(1.2..1.3).contains(x))
                .all(|(x, y)| drawn.has_ink_near(x, y) == (x < 1.2))
        );
        assert!(
            drawn.ink().all(|(at, _)| ((radius_of(&drawn, at) - 1.0).abs() - 0.5).abs() < 0.05)
        );

        let (svg, _) = Plotter::new(device)
            .encode(&figure(over_square(lines.with_labels(true))), OutputFormat::Svg)
            .unwrap();
        let svg = String::from_utf8(svg).unwrap();
        assert!(svg.contains(">1.5<") && svg.contains(">0.5<") && !svg.contains(">9<"));
    }
}

#[test]
fn filled_contours_have_one_colour_between_two_levels() {
    for device in devices() {
        let bands = Plot::filled_contours(on_grid(device, f32::hypot), NODES, NODES)
            .with_levels([0.5, 1.0, 1.5]);
        let drawn = draw(device, over_square(bands));
        let [hole, inner, inner_too, outer, beyond] = [0.45, 0.55, 0.95, 1.05, 1.55]
            .map(|radius| round(radius).map(|(x, y)| drawn.at(x, y)).all_equal_value().unwrap());
        assert!(
            [hole, beyond] == [WHITE; 2]
                && inner == inner_too
                && inner != outer
                && ![inner, outer].contains(&WHITE)
        );
    }
}

#[test]
fn constant_values_fill_with_one_colour_and_warn_of_no_lines() {
    for device in devices() {
        let zeros = on_grid(device, |_, _| 0.0);
        let drawn = draw(device, over_square(Plot::filled_contours(&zeros, NODES, NODES)));
        assert_ne!(round(1.0).map(|(x, y)| drawn.at(x, y)).all_equal_value().unwrap(), WHITE);
        for plot in
            [Plot::contours(&zeros, NODES, NODES), Plot::streamlines(&zeros, &zeros, NODES, NODES)]
        {
            let (_, report) = try_draw(device, &figure(over_square(plot)), [320, 240]).unwrap();
            assert!(matches!(report.warnings[..], [ChartWarning::NoLines { .. }]));
        }
    }
}

#[test]
fn streamlines_of_a_rotation_are_circles_that_fill_the_chart() {
    for device in devices() {
        let lines =
            Plot::streamlines(on_grid(device, |_, y| -y), on_grid(device, |x, _| x), NODES, NODES);
        let drawn = draw(device, over_square(lines.with_color(INK).with_width(2.0)));
        assert!(round(0.7).chain(round(1.6)).all(|(x, y)| drawn.ink_around(x, y, 24.0) > 10.0));
        // From a point of a line, the circle through it is inked one way or the other.
        let inked = drawn.ink().filter(|it| it.1 > 0.99).map(|it| drawn.report.to_values(it.0));
        let inked = inked.filter(|(x, y)| (0.5..1.7).contains(&x.hypot(*y))).collect_vec();
        let turned = |(x, y): (f64, f64), angle: f64| {
            drawn.has_ink_near(x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos())
        };
        let on_circles = inked.iter().filter(|&&at| turned(at, 0.2) || turned(at, -0.2)).count();
        assert!(on_circles > inked.len() * 9 / 10, "{on_circles} of {}", inked.len());
    }
}

#[test]
fn a_density_shows_the_mean_least_or_greatest_of_a_value() {
    for device in devices() {
        let [x, values] = [[2.5, 2.5, 2.5, 2.5, 7.5], [0.0, 8.0, 10.0, f32::NAN, 3.0]]
            .map(|it| floats(device, it));
        let draw = |plot| {
            let chart = chart([0.0, 10.0], [0.0, 10.0]).with_color_map(ColorMap::Greys);
            draw(device, chart.with_color_axis(Axis::new().with_range(-5.3, 15.0)).with_plot(plot))
        };
        for (aggregate, expected) in
            [(Aggregate::Mean, 6.0), (Aggregate::Least, 0.0), (Aggregate::Greatest, 10.0)]
        {
            let density =
                Plot::density(&x, [5.3; 5]).with_color_values(&values).with_aggregate(aggregate);
            let found = draw(density);
            assert_eq!(
                found.at(2.5, 5.3),
                draw(Plot::scatter([5.0], [5.0]).with_color_values([expected])).at(5.0, 5.0)
            );
            assert_eq!((found.at(5.0, 2.0), found.counts()), (WHITE, (4, 1)));
        }
    }
}

#[test]
fn a_density_mixes_the_colours_of_categories() {
    for device in devices() {
        let density = Plot::density(floats(device, [1.0, 1.0, 9.0, 9.0]), [1.0; 4])
            .with_size(60.0)
            .with_color_values(Column::categories(["a", "b", "b", "b"]));
        let theme = Theme::light().with_palette([INK, Color::from_rgb8(0, 0, 254)]);
        let figure = figure(chart([0.0, 10.0], [0.0, 10.0]).with_plot(density)).with_theme(theme);
        let (picture, mut report) = try_draw(device, &figure, [320, 240]).unwrap();
        let drawn = Drawn { picture, report: report.charts.remove(0) };
        assert!(matches!(drawn.at(1.0, 1.0), [127 | 128, 0, 127, 255]), "{:?}", drawn.at(1.0, 1.0));
        assert_eq!(drawn.at(9.0, 1.0), [0, 0, 254, 255]);
    }
}

#[test]
fn equalised_colours_follow_the_ranks_of_the_values() {
    for device in devices() {
        let colors = |values: [f32; 5], equalized| {
            let chart = Chart::new().with_equalized_colors(equalized).with_plot(Plot::heatmap(
                floats(device, values),
                5,
                1,
            ));
            let drawn = draw(device, chart);
            [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| drawn.at(x, 0.0))
        };
        let [found, even] =
            [colors([0.0, 1.0, 2.0, 30.0, 100.0], true), colors([0.0, 1.0, 2.0, 3.0, 4.0], false)];
        // The even table has 256 steps.
        assert!(
            found.as_flattened().iter().zip(even.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 3),
            "{found:?}, {even:?}"
        );
    }
}
