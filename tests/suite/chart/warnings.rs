//! What a chart says when it cannot show all that it was given, and what it refuses.

use windrule::chart::{ChartWarning, OutputFormat, Theme};
use windrule::text::Fonts;

use super::*;
use crate::support::cpu;

fn named_bars(count: usize) -> Report {
    let names = Column::categories((0..count).map(|name| format!("State {name:02}")));
    let chart = Chart::new().with_plot(Plot::bars(names, vec![5.0; count]));
    Plotter::new(cpu()).describe(&Figure::new(500, 350).with_chart(chart)).unwrap()
}

#[test]
fn names_turn_and_shrink_until_the_chart_must_warn() {
    let report = named_bars(51);
    assert_eq!((report.charts[0].x.ticks.len(), &report.warnings[..]), (51, &[][..]));

    let report = named_bars(200);
    let [ChartWarning::NamesLeftOut { axis: "x", shown, all: 200, .. }] = report.warnings[..]
    else {
        panic!("{:?}", report.warnings);
    };
    assert_eq!(shown, report.charts[0].x.ticks.len());
}

#[test]
fn a_missing_font_warns_and_its_name_cannot_break_an_svg() {
    let encode = |font: &str| {
        let figure =
            figure(Chart::new().with_title(font)).with_theme(Theme::light().with_font(font));
        let mut plotter = Plotter::new(cpu()).with_fonts(Fonts::new());
        let (svg, report) = plotter.encode(&figure, OutputFormat::Svg).unwrap();
        (String::from_utf8(svg).unwrap(), report.warnings)
    };
    assert_eq!(encode("'dejavu sans', Nonesuch").1, []);
    assert_eq!(encode("serif").1, []);
    assert_eq!(encode("Nonesuch, sans-serif").1, [ChartWarning::MissingFont("Nonesuch".into())]);
    let forbidden = ['\0', '\u{b}', '\u{1b}', '\u{fffe}', '\u{ffff}'];
    assert!(!encode(&format!("a{}b", String::from_iter(forbidden))).0.contains(forbidden));
}

#[test]
fn the_edges_of_cells_lie_midway_between_their_centres_as_the_axis_shows_them() {
    let limits = |axis, centres: &[f64]| {
        let plot = Plot::heatmap([1.0; 6], 3, 2).with_x_centres(centres.iter().copied());
        describe(cpu(), Chart::new().with_x(axis).with_plot(plot)).map(|it| [it.x.min, it.x.max])
    };
    assert_eq!(limits(Axis::new(), &[1.0, 2.0, 6.0]).unwrap(), [0.5, 8.0]);
    assert_eq!(limits(Axis::log(), &[1.0, 4.0, 16.0]).unwrap(), [0.5, 32.0]);
    assert_eq!(limits(Axis::new(), &[1.0, 2.0, 6.0, 1.0, 2.0, 6.0]).unwrap(), [0.5, 8.0]);
    for (centres, fault) in [
        (&[1.0, 2.0, 6.0, 1.5, 2.5, 6.5][..], "rectilinear"),
        (&[1.0, 2.0], "one for each column"),
        (&[1.0, 3.0, 2.0], "in order"),
        (&[0.0, 1.0, 2.0], "above zero"),
    ] {
        let message = limits(Axis::log(), centres).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
