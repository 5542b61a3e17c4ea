//! Uncertainty, stacks, distributions and annotations.

use std::f64::consts::TAU;

use windrule::chart::{Annotation, Axis, Chart, Column, Figure, LegendPlace, Plot, Steps};

use crate::{noise, sampled};

pub fn figure() -> Figure {
    let charts =
        [fit(), areas(), bars(), boxes(), distribution(), steps(), pulse(), spiral(), pie()];
    charts.into_iter().fold(Figure::new(1320, 1020).with_columns(3), Figure::with_chart)
}

fn fit() -> Chart {
    let (span, decay) = ([0.0, 5.0], |t: f64| 8.0 * (-0.5 * t).exp());
    let side = |sign: f64| sampled(span, 60, |t| decay(t) + sign * (0.35 + 0.1 * t));
    let times = (0..10).map(|step| 0.25 + 0.5 * f64::from(step));
    let measured: Column = times.clone().zip(noise(3)).map(|(t, it)| decay(t) + 0.4 * it).collect();
    let points = Plot::scatter(Column::from_iter(times), measured).with_y_errors([0.6; 10]);
    Chart::new()
        .with_title("Error bars and a band")
        .with_legend_place(LegendPlace::TopRight)
        .with_plot(Plot::line(sampled(span, 60, |t| t), sampled(span, 60, decay)).with_name("Fit"))
        .with_plot(Plot::band(sampled(span, 60, |t| t), side(-1.0), side(1.0)))
        .with_plot(points.with_name("Measured"))
}

fn areas() -> Chart {
    let layer = |(name, peak): (&str, f64)| {
        let load =
            sampled([0.0, 24.0], 97, |hour| 0.6 + 3.0 * (-((hour - peak) / 4.0).powi(2)).exp());
        Plot::area(sampled([0.0, 24.0], 97, |hour| hour), load).with_stacked(true).with_name(name)
    };
    let layers = [("Transit", 8.0), ("Offices", 13.0), ("Homes", 19.0)].map(layer);
    layers.into_iter().fold(Chart::new().with_title("Stacked areas"), Chart::with_plot)
}

fn bars() -> Chart {
    let stages = Column::categories(["Assemble", "Factor", "Solve", "Refine"]);
    let layer = |(name, times): (&str, [f64; 4])| {
        Plot::bars(&stages, times).with_horizontal(true).with_stacked(true).with_name(name)
    };
    let layers = [
        ("Compute", [4.0, 9.0, 3.0, 2.0]),
        ("Copy", [2.0, 1.0, 2.5, 0.5]),
        ("Wait", [0.5, 2.0, 1.0, 1.5]),
    ];
    layers
        .map(layer)
        .into_iter()
        .fold(Chart::new().with_title("Stacked horizontal bars"), Chart::with_plot)
}

fn boxes() -> Chart {
    let doses = Column::categories((0..600).map(|row| ["None", "Low", "High"][row % 3]));
    let plot = |(name, seed): (&str, u32)| {
        let response = |(it, row): (f64, u32)| (0.25 * it).exp() * f64::from(4 + row % 3 * seed);
        Plot::boxes(&doses, Column::from_iter(noise(seed.into()).zip(0..600).map(response)))
            .with_name(name)
    };
    Chart::new().with_title("Box plots").with_plot(plot(("Day 1", 1))).with_plot(plot(("Day 7", 2)))
}

fn distribution() -> Chart {
    let normal = sampled([-4.0, 4.0], 200, |x| (-x * x / 2.0).exp() / TAU.sqrt());
    let sample = Plot::histogram(Column::from_iter(noise(5).take(4000))).with_normalized(true);
    Chart::new()
        .with_title("A histogram as a density")
        .with_plot(sample.with_opacity(0.6))
        .with_plot(Plot::line(sampled([-4.0, 4.0], 200, |x| x), normal))
}

fn steps() -> Chart {
    let (x, y) = (sampled([0.0, 12.0], 13, |x| x), sampled([0.0, 12.0], 13, |x| (0.5 * x).sin()));
    Chart::new()
        .with_title("Steps")
        .with_plot(Plot::area(&x, y).with_steps(Steps::After))
        .with_plot(
            Plot::line(x, sampled([0.0, 12.0], 13, |x| (0.5 * x).cos())).with_steps(Steps::Around),
        )
}

fn pulse() -> Chart {
    let response = sampled([0.0, 10.0], 300, |t| 1.0 - (-0.5 * t).exp() * (2.0 * t).cos());
    Chart::new()
        .with_title("Annotations")
        .with_plot(Plot::line(sampled([0.0, 10.0], 300, |t| t), response))
        .with_annotation(
            Annotation::horizontal_line(1.0).with_dashes([5.0, 4.0]).with_text("Target"),
        )
        .with_annotation(Annotation::vertical_span(6.0, f64::INFINITY).with_text("Settled"))
        .with_annotation(Annotation::text("Overshoot", 4.2, 1.38).with_arrow_to(1.6, 1.46))
}

fn spiral() -> Chart {
    let along = |value: fn(f64) -> f64| sampled([0.0, 25.0], 400, value);
    let [x, y] = [along(|t| (-0.08 * t).exp() * t.cos()), along(|t| (-0.08 * t).exp() * t.sin())];
    let line = Plot::line(x, y).with_color_values(along(|t| t)).with_width(3.0).without_markers();
    Chart::new()
        .with_title("Colour along a line")
        .with_color_axis(Axis::new().with_title("Time"))
        .with_plot(line)
}

fn pie() -> Chart {
    let parts = Column::categories(["Solver", "Assembly", "Output", "Mesh", "Other"]);
    Chart::new().with_title("A pie").with_plot(Plot::pie(parts, [46.0, 27.0, 15.0, 10.0, 2.0]))
}
