//! The bar that explains a chart's colour axis.

use kurbo::Rect;
use peniko::Color;

use super::axes::{self, Side};
use super::canvas::Canvas;
use crate::Result;
use crate::chart::column::Meaning;
use crate::chart::measure::Measured;
use crate::chart::plot::PlotKind;
use crate::chart::scale::Scale;

/// Plain stripes need no gradient, which would slow every other path of the frame.
const STRIPES: f64 = 256.0;

/// Adds it to the right of `area`, if the chart has one. Returns how far right the chart now reaches.
pub fn add(
    measured: &Measured<'_>,
    area: Rect,
    cell: Rect,
    canvas: &mut Canvas<'_>,
) -> Result<f64> {
    let is_numeric = |scale: &&Scale| !matches!(scale.meaning, Meaning::Categories(_));
    let Some(scale) = measured.colors.as_ref().filter(is_numeric) else { return Ok(area.x1) };
    let (chart, em) = (measured.chart, canvas.em);
    let bar = Rect::new(area.x1 + 1.2 * em, area.y0, area.x1 + 2.3 * em, area.y1).round();

    let stripes = STRIPES.min(bar.height());
    for stripe in (0..stripes as u32).map(f64::from) {
        let [top, bottom] =
            [stripe, stripe + 1.0].map(|edge| bar.y0 + (bar.height() * edge / stripes).round());
        let [red, green, blue, _] = chart.color_map.at(1.0 - (stripe + 0.5) / stripes);
        // Each runs under the next, so that no seam shows when an SVG is enlarged.
        canvas.fill(
            Rect::new(bar.x0, top, bar.x1, bar.y1.min(bottom + 1.0)),
            Color::from_rgb8(red, green, blue),
        );
    }

    let (_, right) = axes::beside(scale, bar, Side::Right, cell, canvas)?;
    let is_count = chart.plots.iter().any(|plot| matches!(plot.kind, PlotKind::Density(_)));
    let title = if is_count && chart.color.title.is_empty() { "count" } else { &chart.color.title };
    let Some(title) = canvas.axis_title(title, bar.height())? else { return Ok(right) };
    Ok(canvas.place_upright(&title, (right + 0.5 * em, bar.center().y), canvas.theme.text).x1)
}
