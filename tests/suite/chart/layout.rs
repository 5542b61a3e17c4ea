//! Labels never overlap, cover data or leave the picture.

use proptest::prelude::*;
use windrule::Error;
use windrule::chart::{ChartError, OutputFormat};
use windrule::kurbo::{Affine, BezPath, Rect, Shape};
use windrule::text::{Align, Fonts, TextStyle};

use super::*;
use crate::support::{cpu, seeded};

/// Each line of text in a figure's SVG, with the outline of the box around its ink.
fn labels(svg: &[u8]) -> Vec<(String, BezPath)> {
    let label = |line: &str| {
        let between = |start: &str, end| Some(line.split_once(start)?.1.split_once(end)?.0);
        let number =
            |start, end| between(start, end).map_or(0.0, |number| number.parse::<f64>().unwrap());
        let (x, y) = between("translate(", ')').unwrap().split_once(' ').unwrap();
        let align = [("end", Align::Right), ("middle", Align::Center), ("start", Align::Left)];
        let align =
            align.into_iter().find(|(name, _)| between("anchor=\"", '"') == Some(name)).unwrap().1;
        let style = TextStyle::new(number("font-size=\"", '"')).with_align(align);
        let style = style.with_weight(if line.contains("\"bold\"") { 700 } else { 400 });
        let text = between(">", '<').unwrap();
        let place = Affine::translate((0.0, number(" y=\"", '"')))
            .then_rotate(number("rotate(", ')').to_radians())
            .then_translate((x.parse().unwrap(), y.parse().unwrap()).into());
        (text.into(), place * Fonts::new().shape(text, &style).unwrap().ink_bounds().to_path(0.0))
    };
    str::from_utf8(svg)
        .unwrap()
        .lines()
        .filter(|line| line.starts_with("<text"))
        .map(label)
        .collect()
}

/// Two convex outlines are apart if the line along some side of one has all of the other beyond it.
fn are_apart(a: &BezPath, b: &BezPath) -> bool {
    let separates = |one: &BezPath, other: &BezPath| {
        one.segments().any(|side| {
            let side = side.to_cubic();
            other
                .iter()
                .filter_map(|corner| corner.end_point())
                .all(|corner| (side.p3 - side.p0).cross(corner - side.p0) <= 0.0)
        })
    };
    separates(a, b) || separates(b, a)
}

fn texts(figure: &Figure) -> Vec<String> {
    let (svg, _) = Plotter::new(cpu()).encode(figure, OutputFormat::Svg).unwrap();
    labels(&svg).into_iter().map(|(text, _)| text).collect()
}

#[test]
fn every_title_name_and_key_is_shown() {
    let bubbles = Plot::scatter([1.0, 2.0], [1.0, 2.0]).with_areas([30.0, 700.0], "people");
    let by_name = Chart::new()
        .with_title("left")
        .with_x(Axis::new().with_title("across"))
        .with_y(Axis::new().with_title("up"))
        .with_color_axis(Axis::new().with_title("region"))
        .with_plot(
            bubbles.with_color_values(Column::categories(["north", "south"])).with_name("towns"),
        );
    let by_value = Chart::new()
        .with_color_axis(Axis::new().with_title("heat"))
        .with_plot(Plot::heatmap([5000.0, 9000.0], 2, 1));
    let figure = Figure::new(900, 400).with_title("both").with_columns(2);
    let shown = texts(&figure.clone().with_chart(by_name.clone()).with_chart(by_value));
    for text in
        "both left across up towns region north south people 500 100 20 heat 7000".split(' ')
    {
        assert!(shown.contains(&text.into()), "{text} is not among {shown:?}");
    }
    assert!(!texts(&figure.with_chart(by_name.with_legend(false))).contains(&"north".into()));
}

#[test]
fn a_legend_without_room_counts_what_it_leaves_out() {
    let names = Column::categories((0..500).map(|name| format!("name {name}")));
    let shown = texts(&Figure::new(640, 480).with_chart(
        Chart::new().with_plot(Plot::scatter([0.0; 500], [0.0; 500]).with_color_values(names)),
    ));
    let listed = shown.iter().filter(|text| text.starts_with("name")).count();
    assert!(listed > 20 && shown.contains(&format!("and {} more", 500 - listed)), "{shown:?}");
}

#[test]
fn charts_in_a_grid_line_up() {
    let figure = [1.0, 1e-5, 123_456.0, 3.0].into_iter().fold(
        Figure::new(800, 600).with_columns(2),
        |figure, top| {
            figure.with_chart(chart([0.0, 1.0], [0.0, top]).with_title(if top > 2.0 {
                ""
            } else {
                "a title"
            }))
        },
    );
    let areas: Vec<_> = Plotter::new(cpu())
        .describe(&figure)
        .unwrap()
        .charts
        .iter()
        .map(|chart| chart.area)
        .collect();
    assert_eq!(
        (areas[0].x0, areas[1].x1, areas[0].y0, areas[2].y1),
        (areas[2].x0, areas[3].x1, areas[1].y0, areas[3].y1)
    );
}

#[test]
fn characters_that_no_font_has_are_reported() {
    let figure = figure(Chart::new().with_title("a\u{10fffd}"));
    assert_eq!(Plotter::new(cpu()).describe(&figure).unwrap().missing_characters, ['\u{10fffd}']);
}

fn any_chart() -> impl Strategy<Value = Chart> {
    let text = || "([A-Za-z]{1,14} ?){0,9}";
    let values = || {
        (0..4, -9.0..12.0, -6.0..3.0, prop::collection::vec("[A-Za-z]([a-z ]{0,25}[a-z])?", 1..40))
    };
    let columns = [values(), values(), values()];
    (
        columns,
        [text(), text(), text(), text()],
        prop::collection::vec(text(), 0..4),
        any::<[bool; 2]>(),
    )
        .prop_map(
            |(columns, [title, x_title, y_title, color_title], names, [has_areas, is_equal])| {
                let [(x, x_axis), (y, y_axis), (colors, color_axis)] =
                    columns.map(|(kind, size, width, names): (_, f64, f64, Vec<_>)| {
                        let numbers = |size: f64| {
                            (0..40).map(move |row| {
                                10_f64.powf(size) + 10_f64.powf(size + width) * f64::from(row)
                            })
                        };
                        match kind {
                            0 => (numbers(size).map(|value| -value).collect(), Axis::new()),
                            1 => (numbers(size).collect(), Axis::log()),
                            2 => (numbers(size.clamp(3.0, 6.0)).collect(), Axis::time()),
                            _ => (Column::categories(names.iter().cycle().take(40)), Axis::new()),
                        }
                    });
                let mut dots = Plot::scatter(&x, &y).with_color_values(colors);
                if has_areas {
                    dots = dots.with_areas((1..=40).map(f64::from).collect::<Column>(), &title);
                }
                let chart =
                    Chart::new().with_title(title).with_equal_scales(is_equal).with_plot(dots);
                let chart =
                    chart.with_x(x_axis.with_title(x_title)).with_y(y_axis.with_title(y_title));
                let chart = chart.with_color_axis(color_axis.with_title(color_title));
                names
                    .into_iter()
                    .fold(chart, |chart, name| chart.with_plot(Plot::line(&x, &y).with_name(name)))
            },
        )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn labels_stay_apart_and_inside(
        charts in prop::collection::vec(any_chart(), 1..3),
        (width, height, columns) in (200_u32..1200, 150_u32..900, 1_usize..3),
        title in "([A-Za-z]{1,14} ?){0,9}",
    ) {
        let (figure, count) = (Figure::new(width, height).with_columns(columns).with_title(title), charts.len() as u32);
        let (svg, report) = match Plotter::new(cpu()).encode(&charts.into_iter().fold(figure, Figure::with_chart), OutputFormat::Svg) {
            Err(Error::Chart(ChartError::NoRoom { .. })) if width.min(height) < 250 * count => return Ok(()),
            encoded => encoded.unwrap(),
        };
        let (labels, page) = (labels(&svg), Rect::new(0.0, 0.0, width.into(), height.into()));
        prop_assert!(!labels.is_empty());
        for (index, (text, outline)) in labels.iter().enumerate() {
            prop_assert!(page.contains_rect(outline.bounding_box()), "{text} is cut off");
            let is_off_data = report.charts.iter().all(|chart| are_apart(outline, &chart.area.to_path(0.0)));
            prop_assert!(is_off_data, "{text} covers data");
            for (other, others) in &labels[..index] {
                prop_assert!(are_apart(outline, others), "{text} meets {other}");
            }
        }
    }
}
