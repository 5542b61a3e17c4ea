//! Everything around one chart's area.

use kurbo::{Rect, Size};

use super::canvas::Canvas;
use super::{axes, color_bar, legend};
use crate::Result;
use crate::chart::column::Meaning;
use crate::chart::drawing::Item;
use crate::chart::measure::Measured;
use crate::chart::scale::Scale;
use crate::chart::ticks::{self, Tick};

/// The size of a chart's title, in ems.
const TITLE: f64 = 1.25;

pub struct Frame {
    /// On whole pixels.
    pub area: Rect,
    /// Around all its items.
    pub bounds: Rect,
    pub beneath: Vec<Item>,
    pub above: Vec<Item>,
    /// Along x and y.
    pub ticks: [Vec<Tick>; 2],
}

impl Frame {
    /// The area takes `room`, which is what the margins leave of the chart's `cell`.
    pub(super) fn new(
        measured: &Measured<'_>,
        cell: Rect,
        room: Rect,
        canvas: &mut Canvas<'_>,
    ) -> Result<Self> {
        let (chart, [x, y], em, text) =
            (measured.chart, &measured.view, canvas.em, canvas.theme.text);
        let area =
            if measured.has_equal_scales() { with_equal_scales(room, x, y, em) } else { room };

        let (x_ticks, bottom) = axes::below(x, measured.has_whole_x(), area, cell, canvas)?;
        if let Some(title) = canvas.axis_title(&chart.x.title, room.width())? {
            canvas.place_below(&title, (area.center().x, bottom + 0.45 * em), text);
        }
        let (y_ticks, left) = axes::beside(y, area, axes::Side::Left, cell, canvas)?;
        if let Some(title) = canvas.axis_title(&chart.y.title, room.height())? {
            let left = left - 0.6 * em - title.text.bounds().height();
            canvas.place_upright(&title, (left, area.center().y), text);
        }
        canvas.fill(Rect::new(area.x0 - canvas.rule, area.y0, area.x0, area.y1), canvas.theme.axis);
        canvas.fill(
            Rect::new(area.x0 - canvas.rule, area.y1, area.x1, area.y1 + canvas.rule),
            canvas.theme.axis,
        );

        // The outer labels of the y axis and the colour bar reach half a line past the area.
        let mut top = area.y0 - 0.7 * em;
        if !chart.hides_legend {
            let right = color_bar::add(measured, area, cell, canvas)?;
            let beside = Rect::new(
                right + 1.3 * em,
                area.y0,
                right + 1.3 * em + 0.35 * cell.width(),
                room.y1,
            );
            top = legend::add(measured, area, top, beside, canvas)?;
        }
        if let Some(title) = canvas.heading(&chart.title, TITLE, room.width())? {
            canvas.place_below(&title, (area.center().x, top - title.text.bounds().height()), text);
        }
        let (above, bounds) = canvas.take();

        let ticks = [x_ticks, y_ticks];
        add_grid(measured, &ticks, area, canvas);
        Ok(Self { area, bounds, beneath: canvas.take().0, above, ticks })
    }
}

/// The largest rectangle in the middle of `room` in which a unit is as wide as it is high.
fn with_equal_scales(room: Rect, x: &Scale, y: &Scale, em: f64) -> Rect {
    let aspect = (x.map(1.0).span / y.map(1.0).span).abs();
    let size = Size::new(room.height() * aspect, room.width() / aspect);
    Rect::from_center_size(
        room.center(),
        size.clamp(Size::new(em, em).max(Size::new(2.0, 2.0)).min(room.size()), room.size()),
    )
    .round()
}

fn add_grid(measured: &Measured<'_>, ticks: &[Vec<Tick>; 2], area: Rect, canvas: &mut Canvas<'_>) {
    let ([x, y], chart) = (&measured.view, measured.chart);
    let axes = [(x, &chart.x, x.map(area.width())), (y, &chart.y, y.map_down(area.height()))];
    for (index, (scale, axis, map)) in axes.into_iter().enumerate() {
        if !axis.has_grid.unwrap_or(!matches!(scale.meaning, Meaning::Categories(_))) {
            continue;
        }
        let (grid, minor) = (canvas.theme.grid, ticks::minor(scale, map.length / canvas.unit));
        let minor = minor.into_iter().map(|value| (value, grid.multiply_alpha(0.5)));
        for (value, color) in minor.chain(ticks[index].iter().map(|tick| (tick.value, grid))) {
            let at = canvas.snap(map.apply(value), [0.0, map.length]);
            let line = match index {
                0 => Rect::new(at, 0.0, at + canvas.rule, area.height()),
                _ => Rect::new(0.0, at, area.width(), at + canvas.rule),
            };
            canvas.fill(line + area.origin().to_vec2(), color);
        }
    }
}
