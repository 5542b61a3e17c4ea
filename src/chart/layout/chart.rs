//! Everything around one chart's area.

use kurbo::{Rect, Size};

use super::axes::{Ruler, Side};
use super::canvas::Canvas;
use super::keys::keys;
use super::space::Space;
use super::{annotations, color_bar, legend, pie};
use crate::Result;
use crate::chart::axis::{X, Y, Y2};
use crate::chart::camera::Projection;
use crate::chart::column::Meaning;
use crate::chart::drawing::Item;
use crate::chart::measure::Measured;
use crate::chart::plot::PlotKind;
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
    /// Along x, y and the second y. A hidden axis has none.
    pub ticks: [Vec<Tick>; 3],
    /// Of a 3D chart, whose third axis is z.
    pub projection: Option<Projection>,
}

/// What the figure gives one chart.
pub struct Surroundings {
    /// For its area.
    pub room: Rect,
    /// About what it has together with its labels.
    pub cell: Size,
    /// Whether x and y need labels, which a neighbour may have for them.
    pub has_labels: [bool; 2],
    /// Whether to leave room for the labels of later frames.
    pub is_steady: bool,
}

/// Whether it has nothing around its area.
pub fn is_bare(measured: &Measured<'_>, canvas: &Canvas<'_>) -> bool {
    let chart = measured.chart;
    let explains = measured.colors.is_some() && !chart.color.is_hidden
        || !keys(measured, canvas, 1).is_empty();
    ![X, Y, Y2].iter().any(|&axis| chart.shows(axis))
        && chart.title.is_empty()
        && !chart.is_pie()
        && (chart.hides_legend || !explains)
}

impl Frame {
    pub(super) fn new(
        measured: &Measured<'_>,
        around: &Surroundings,
        canvas: &mut Canvas<'_>,
    ) -> Result<Self> {
        let (chart, view, room, em) = (measured.chart, &measured.view, around.room, canvas.em);
        let space = chart.is_3d().then(|| Space::new(measured, room, em));
        let is_flat = |axis| space.is_none() && chart.shows(axis);
        let area = if measured.has_equal_scales() && space.is_none() {
            with_equal_scales(room, &view[X], &view[Y], em)
        } else {
            room
        };
        canvas.reserve(area);
        let ruler = |axis: usize| Ruler {
            axis: chart.axis(axis),
            scale: &view[axis],
            area,
            cell: around.cell,
            has_labels: around.has_labels.get(axis).copied().unwrap_or(true),
            is_steady: around.is_steady,
        };

        // The outer labels of a y axis or a colour bar reach half a line past the area.
        let (mut ticks, mut top, mut right) =
            (<[Vec<Tick>; 3]>::default(), area.y0 - 0.7 * em, area.x1);
        let (rule, color) = (canvas.rule, canvas.theme.axis);
        if is_flat(X) {
            ticks[X] = ruler(X).below(measured.has_whole_x(), room.width(), canvas)?;
            canvas.fill(Rect::new(area.x0 - rule, area.y1, area.x1, area.y1 + rule), color);
        }
        for (axis, side, x) in [(Y, Side::Left, area.x0 - rule), (Y2, Side::Right, area.x1)] {
            if is_flat(axis) {
                let reach;
                (ticks[axis], reach) =
                    ruler(axis).beside(side, &chart.axis(axis).title, room.height(), canvas)?;
                canvas.fill(Rect::new(x, area.y0, x + rule, area.y1 + rule), color);
                (top, right) = (top.min(reach.y0), right.max(reach.x1));
            }
        }
        if let Some(space) = &space {
            ticks = [
                space.add_axis(0, canvas)?,
                space.add_axis(1, canvas)?,
                space.add_axis(2, canvas)?,
            ];
        }
        pie::add(measured, area, canvas)?;
        annotations::add_above(measured, area, canvas)?;

        if !chart.hides_legend {
            let reach = color_bar::add(measured, area, right, around, canvas)?;
            let left = reach.x1 + 1.3 * em;
            let beside = Rect::new(left, area.y0, left + 0.35 * around.cell.width, room.y1);
            top = legend::add(measured, area, top.min(reach.y0), beside, canvas)?;
        }
        if let Some(title) = canvas.heading(&chart.title, TITLE, room.width())? {
            canvas.place_below(
                &title,
                (area.center().x, top - title.bounds.height()),
                canvas.theme.text,
            );
        }
        let (above, bounds) = canvas.take();

        match &space {
            Some(space) => space.add_walls(&ticks, canvas),
            None => add_grid(measured, &ticks, area, canvas),
        }
        annotations::add_beneath(measured, area, canvas);
        Ok(Self {
            area,
            bounds,
            beneath: canvas.take().0,
            above,
            ticks,
            projection: space.map(|space| space.projection),
        })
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

fn add_grid(measured: &Measured<'_>, ticks: &[Vec<Tick>; 3], area: Rect, canvas: &mut Canvas<'_>) {
    let (x, y, chart) = (&measured.view[X], &measured.view[Y], measured.chart);
    let axes = [(x, &chart.x, x.map(area.width())), (y, &chart.y, y.map_down(area.height()))];
    let has_lines = chart
        .plots
        .iter()
        .any(|plot| matches!(plot.kind, PlotKind::Contours(_) | PlotKind::Streamlines(_)));
    for (index, (scale, axis, map)) in axes.into_iter().enumerate() {
        if !chart.shows(index)
            || !axis
                .has_grid
                .unwrap_or(!has_lines && !matches!(scale.meaning, Meaning::Categories(_)))
        {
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
