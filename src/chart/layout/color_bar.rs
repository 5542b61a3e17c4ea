//! The bar that explains a chart's colour axis.

use kurbo::Rect;

use super::axes::{Ruler, Side};
use super::canvas::Canvas;
use super::chart::Surroundings;
use crate::Result;
use crate::chart::column::Meaning;
use crate::chart::measure::{Derived, Measured, MeasuredPlot};
use crate::chart::plot::PlotKind;
use crate::chart::scale::Scale;

/// Plain stripes need no gradient, which would slow every other path of the frame.
const STRIPES: f64 = 256.0;
/// With fewer rows, no count has a longer label than those that stand in for it.
const SIX_DIGITS: u64 = 100_000;

/// Adds it beside `area` from `left` on, if the chart has one. Returns how far up and right the
/// chart now reaches.
pub fn add(
    measured: &Measured<'_>,
    area: Rect,
    left: f64,
    around: &Surroundings,
    canvas: &mut Canvas<'_>,
) -> Result<Rect> {
    let (chart, em) = (measured.chart, canvas.em);
    let is_shown =
        |scale: &&Scale| !matches!(scale.meaning, Meaning::Categories(_)) && !chart.color.is_hidden;
    let Some(scale) = measured.colors.as_ref().filter(is_shown) else {
        return Ok(Rect { x1: left, ..area });
    };
    let bar = Rect::new(left + 1.2 * em, area.y0, left + 2.3 * em, area.y1).round();

    let stripes = STRIPES.min(bar.height());
    for stripe in (0..stripes as u32).map(f64::from) {
        let [top, bottom] =
            [stripe, stripe + 1.0].map(|edge| bar.y0 + (bar.height() * edge / stripes).round());
        // Each runs under the next, so that no seam shows when an SVG is enlarged.
        canvas.fill(
            Rect::new(bar.x0, top, bar.x1, bar.y1.min(bottom + 1.0)),
            measured.color_at(1.0 - (stripe + 0.5) / stripes),
        );
    }

    let is_count =
        chart.plots.iter().any(|plot| plot.kind == PlotKind::Density && plot.colors.is_none());
    let title = if is_count && chart.color.title.is_empty() { "count" } else { &chart.color.title };
    // Ticks mark where the bands of filled contours meet.
    let mut axis = chart.color.clone();
    for plot in measured.plots.iter().filter(|_| chart.color.ticks.is_none() && !scale.is_log) {
        if let (PlotKind::FilledContours(_), Derived::Nodes(_, levels)) =
            (plot.plot.kind, &plot.derived)
        {
            axis = axis.with_ticks(levels.iter().copied());
        }
    }
    let ruler = Ruler {
        axis: &axis,
        scale,
        area: bar,
        cell: around.cell,
        has_labels: true,
        is_steady: around.is_steady,
    };
    let mut reach = ruler.beside(Side::Right, title, bar.height(), canvas)?.1;
    // Should the labels outgrow their room, the area would shrink and every row be counted again.
    if is_count && measured.plots.iter().any(is_long_and_uncounted) {
        reach.x1 += em;
        canvas.reserve(reach);
    }
    Ok(reach)
}

fn is_long_and_uncounted(measured: &MeasuredPlot) -> bool {
    measured.plot.kind == PlotKind::Density
        && measured.summary.points >= SIX_DIGITS
        && !matches!(measured.derived, Derived::Density(_))
}
