//! A figure for two columns of a paper: panels, shared axes, formulas and ticks of its own.

use std::f64::consts::{PI, TAU};

use windrule::chart::{Axis, Chart, Figure, LegendPlace, Marker, Plot, Sharing, Theme};

use crate::sampled;

pub fn figure() -> Figure {
    Figure::in_mm(180.0, 100.0)
        .with_resolution(192.0)
        .with_theme(Theme::light().with_font_size(10.0))
        .with_math(true)
        .with_columns(2)
        .with_shared_x(Sharing::Columns)
        .with_chart(solution())
        .with_chart(convergence().with_span(1, 2))
        .with_chart(energy())
}

fn over_a_period(value: impl Fn(f64) -> f64) -> Plot {
    Plot::line(sampled([0.0, TAU], 200, |t| t), sampled([0.0, TAU], 200, value))
}

fn phase() -> Axis {
    let ticks = [
        (0.0, "0"),
        (0.5 * PI, r"$\pi/2$"),
        (PI, r"$\pi$"),
        (1.5 * PI, r"$3\pi/2$"),
        (TAU, r"$2\pi$"),
    ];
    Axis::new().with_labelled_ticks(ticks)
}

fn solution() -> Chart {
    let percent = Axis::new().with_format(|share| format!("{:.0}%", 100.0 * share));
    Chart::new()
        .with_x(phase())
        .with_y(Axis::new().with_title("$u_h^2$"))
        .with_y2(percent.with_title("Absorbed"))
        .with_plot(over_a_period(|t| t.sin().powi(2)).with_name("$u_h^2$"))
        .with_plot(over_a_period(|t| 1.0 - (-0.4 * t).exp()).with_y2(true).with_name(r"$\eta$"))
}

fn energy() -> Chart {
    Chart::new()
        .with_x(phase().with_title(r"Phase $\omega t$"))
        .with_y(Axis::new().with_title("$E/E_0$"))
        .with_plot(over_a_period(|t| 1.0 + 1e-12 * (t + (5.0 * t).sin())))
}

fn convergence() -> Chart {
    let order = |order: i32| {
        let errors = sampled([-7.0, -1.0], 7, |level| 0.5 * level.exp2().powi(order + 1));
        let line =
            Plot::line(sampled([-7.0, -1.0], 7, f64::exp2), errors).with_marker(Marker::Circle);
        line.with_size(5.0).with_name(format!(r"$p = {order}$, $\mathrm{{O}}(h^{})$", order + 1))
    };
    let chart = Chart::new()
        .with_x(Axis::log().with_title("Mesh size $h$"))
        .with_y(Axis::log().with_title(r"$\|u - u_h\|_{L^2(\Omega)}$"))
        .with_legend_place(LegendPlace::BottomRight);
    (1..=3).map(order).fold(chart, Chart::with_plot)
}
