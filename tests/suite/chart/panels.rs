//! Several charts in one figure, and figures on paper.

use windrule::bitmap::FileFormat;
use windrule::chart::{OutputFormat, Sharing};

use super::*;
use crate::support::cpu;

fn line(x: [f64; 2], y: [f64; 2]) -> Chart {
    Chart::new().with_plot(Plot::line(x, y))
}

fn panels(figure: Figure, charts: impl IntoIterator<Item = Chart>) -> Vec<ChartReport> {
    Plotter::new(cpu())
        .describe(&charts.into_iter().fold(figure, Figure::with_chart))
        .unwrap()
        .charts
}

#[test]
fn panels_are_equally_large_whatever_their_labels_and_may_span_cells() {
    let charts = [1.0, 1e6, 0.001].map(|top| line([0.0, 1.0], [0.0, top]));
    let wide = line([0.0, 1.0], [0.0, 1.0]).with_span(3, 1);
    let found = panels(Figure::new(900, 500).with_columns(3), charts.into_iter().chain([wide]));
    assert!(found[..3].iter().map(|chart| chart.area.size()).all_equal());
    assert_eq!((found[3].area.x0, found[3].area.x1), (found[0].area.x0, found[2].area.x1));

    let tall = Chart::new().with_span(1, 2);
    let found = panels(Figure::new(900, 500).with_columns(2), [tall, Chart::new(), Chart::new()]);
    assert_eq!((found[2].area.x0, found[2].area.y1), (found[1].area.x0, found[0].area.y1));
}

#[test]
fn shared_axes_hold_the_data_of_their_group() {
    let charts = || [1.0, 10.0, 100.0, 1000.0].map(|end| line([0.0, end], [0.0, end]));
    let grid = || Figure::new(600, 500).with_columns(2);
    let found =
        panels(grid().with_shared_x(Sharing::Columns).with_shared_y(Sharing::All), charts());
    assert_eq!(found.iter().map(|chart| chart.x.max).collect_vec(), [104.0, 1040.0, 104.0, 1040.0]);
    assert!(found.iter().all(|chart| chart.y.max == 1040.0));
    // The inner labels are gone.
    let apart = panels(grid(), charts());
    assert!(
        found[0].area.width() > apart[0].area.width()
            && found[0].area.height() > apart[0].area.height()
    );

    let bars = |names: [&str; 2]| {
        Chart::new().with_plot(Plot::bars(Column::categories(names), [1.0, 2.0]))
    };
    let found = panels(grid().with_shared_x(Sharing::All), [bars(["a", "b"]), bars(["c", "a"])]);
    assert!(found.iter().all(|chart| chart.x.ticks == ["a", "b", "c"]));
}

#[test]
fn a_second_y_axis_has_a_scale_of_its_own() {
    for device in devices() {
        let level =
            Plot::line([0.0, 10.0], floats(device, [100.0; 2])).with_y2(true).with_color(INK);
        let drawn = draw(
            device,
            chart([0.0, 10.0], [0.0, 3.0])
                .with_y2(Axis::log().with_range(1.0, 1e3))
                .with_plot(level),
        );
        assert!(drawn.has_ink_near(5.0, 2.0));
        assert_eq!(drawn.report.y2.unwrap().max, 1e3);
    }
}

#[test]
fn with_no_axes_an_image_fills_its_figure_pixel_for_pixel() {
    for device in devices() {
        let pixels: Vec<_> = (0..35_u8).map(|at| [7 * at, 255 - at, at % 2 * 200, 255]).collect();
        let [red, green, blue, _] =
            Column::interleaved(&Buffer::from_slice(device, &pixels).unwrap());
        let chart = Chart::new().with_axes(false).with_plot(Plot::image([red, green, blue], 7, 5));
        assert_eq!(
            try_draw(device, &Figure::new(7, 5).with_chart(chart), [7, 5]).unwrap().0.pixels,
            pixels
        );
    }
}

#[test]
fn a_steady_layout_holds_the_area_still() {
    let mut plotter = Plotter::new(cpu()).with_steady_layout(true);
    let frames = [[0.0, 1.0], [-5e4, 3.0], [1.0, 1.0 + 1e-11], [0.001, 0.00123]];
    let areas = frames
        .map(|limits| plotter.describe(&figure(chart(limits, limits))).unwrap().charts[0].area);
    assert!(areas.iter().all_equal(), "{areas:?}");
}

#[test]
fn files_state_a_figures_size_on_paper() {
    let figure = Figure::in_mm(80.0, 60.0).with_resolution(127.0).with_chart(Chart::new());
    let encode = |format| Plotter::new(cpu()).encode(&figure, format).unwrap().0;
    assert!(
        String::from_utf8(encode(OutputFormat::Svg))
            .unwrap()
            .contains(r#"width="80mm" height="60mm" viewBox="0 0 400 300""#)
    );
    let pixels_a_metre = [b"pHYs".as_slice(), &5000_u32.to_be_bytes()].concat();
    assert!(
        encode(OutputFormat::Image(FileFormat::Png))
            .windows(8)
            .any(|bytes| bytes == pixels_a_metre)
    );
}
