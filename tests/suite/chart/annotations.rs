//! Annotations, ticks of the caller's own, and formulas.

use windrule::chart::{Annotation, LegendPlace, OutputFormat};

use super::*;
use crate::support::cpu;

fn svg(figure: &Figure) -> String {
    String::from_utf8(Plotter::new(cpu()).encode(figure, OutputFormat::Svg).unwrap().0).unwrap()
}

fn line() -> Chart {
    Chart::new().with_plot(Plot::line([0.0, 1.0], [0.0, 1.0]).with_name("Rise"))
}

#[test]
fn annotations_lie_at_their_values_and_widen_the_axes() {
    let annotations = [
        Annotation::horizontal_line(2.0),
        Annotation::vertical_line(20.0),
        Annotation::vertical_span(8.0, f64::INFINITY),
        Annotation::text("Here", 2.0, 8.0).with_arrow_to(6.0, 8.0),
    ];
    let with_all = |chart| {
        annotations
            .iter()
            .fold(chart, |chart: Chart, it| chart.with_annotation(it.clone().with_color(INK)))
    };
    let drawn = draw(cpu(), with_all(chart([0.0, 10.0], [0.0, 10.0])));
    assert!(
        [(4.0, 2.0), (8.2, 5.0), (9.8, 5.0), (5.0, 8.0)]
            .iter()
            .all(|&(x, y)| drawn.has_ink_near(x, y))
    );
    assert!([(4.0, 2.3), (7.7, 5.0), (6.3, 8.0)].iter().all(|&(x, y)| !drawn.has_ink_near(x, y)));
    assert!(drawn.ink_around(2.0, 8.0, 12.0) > 20.0);
    assert!(describe(cpu(), with_all(line())).unwrap().x.max > 20.0);
}

#[test]
fn an_axis_takes_ticks_and_a_format_of_its_own() {
    let ticks = |axis| describe(cpu(), line().with_x(axis)).unwrap().x.ticks;
    assert_eq!(ticks(Axis::new().with_ticks([0.75, 0.1 + 0.2, 7.0, 0.0])), ["0", "0.3", "0.75"]);
    assert_eq!(
        ticks(Axis::new().with_labelled_ticks([(0.0, "low"), (1.0, "high")])),
        ["low", "high"]
    );
    let percent = Axis::new().with_format(|share| format!("{:.0}%", 100.0 * share));
    assert_eq!(ticks(percent.clone().with_ticks([0.25])), ["25%"]);
    assert_eq!(ticks(percent).last().unwrap(), "100%");
    assert!(ticks(Axis::new().with_ticks([])).is_empty());
}

#[test]
fn long_labels_are_counted_from_an_offset() {
    for ([low, high], offset, label) in [
        ([1.0, 1.0 + 8.5e-12], ">×10⁻¹² + 1<", ">4<"),
        ([1.0 - 4.5e-12, 1.0 + 4.5e-12], ">×10⁻¹² + 1<", ">−2<"),
        ([-2.5e8 - 0.85, -2.5e8], ">− 2.5×10⁸<", ">−0.4<"),
    ] {
        let svg = svg(&figure(chart([0.0, 1.0], [low, high])));
        assert!(svg.contains(offset) && svg.contains(label) && !svg.contains("00000000"), "{svg}");
    }
}

#[test]
fn formulas_are_set_only_if_the_caller_asks() {
    let titled = |title: &str| figure(line().with_title(title));
    assert!(svg(&titled("$u_h^2$")).contains(">$u_h^2$<"));
    let set = svg(&titled(r"\$5, $\alpha_h^{2} \nonesuch$ and $").with_math(true));
    let line_of =
        |text: &str| set.lines().find(|line| line.contains(&format!(">{text}<"))).expect(text);
    let origin = |text| -> Vec<f64> {
        line_of(text)
            .split(['(', ')'])
            .nth(1)
            .unwrap()
            .split(' ')
            .map(|it| it.parse().unwrap())
            .collect()
    };
    let [base, below, above] = ["α", "h", "2"].map(origin);
    assert!(below[0] == above[0] && below[0] > base[0] && above[1] < base[1] && base[1] < below[1]);
    assert!(line_of("α").contains("italic") && !line_of("2").contains("italic"));
    assert!(["$5, ", r"\nonesuch", " and $"].iter().all(|text| set.contains(&format!(">{text}<"))));
}

#[test]
fn a_legend_inside_takes_no_room_from_the_area() {
    let [inside, none] =
        [line().with_legend_place(LegendPlace::TopLeft), line().with_legend(false)]
            .map(|it| draw(cpu(), it));
    assert_eq!(inside.report.area, none.report.area);
    assert!(inside.ink_around(0.2, 0.9, 30.0) > none.ink_around(0.2, 0.9, 30.0) + 30.0);
}
