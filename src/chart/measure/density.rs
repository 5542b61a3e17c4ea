//! What the cells of a density hold, once its area is known.

use kurbo::Rect;

use super::{Derived, Measured};
use crate::Result;
use crate::chart::geometry::{Cells, Count, GeometryBuilder, Quantity};
use crate::chart::plot::PlotKind;
use crate::chart::{Aggregate, Column, Theme};

/// In logical pixels.
const LARGEST_CELL: f64 = 16.0;

pub struct Density {
    /// Across and down.
    pub cells: [u32; 2],
    /// The count of rows in each cell, or the aggregate of their values.
    pub values: Column,
    /// The least and the greatest of those.
    pub extent: [f64; 2],
    /// The mean red, green and blue in each cell, if its rows have categories.
    pub mix: Option<[Column; 3]>,
}

/// Counts each density of `chart` for an `area`, unless that is done. Returns whether any was new.
pub async fn count_densities(
    chart: &mut Measured<'_>,
    area: Rect,
    unit: f64,
    theme: &Theme,
    builder: &mut GeometryBuilder<'_>,
) -> Result<bool> {
    let (categories, mut is_new) = (chart.category_colors(theme, theme.missing), false);
    for measured in chart
        .plots
        .iter_mut()
        .filter(|it| it.plot.kind == PlotKind::Density && it.summary.points > 0)
    {
        // With about a row to a cell on average, the crowded parts have enough to show a shape.
        let roomy = (area.area() / measured.summary.points as f64).sqrt().floor();
        let side =
            measured.plot.size.map_or(roomy.min(LARGEST_CELL * unit), |size| size * unit).max(1.0);
        let cells =
            [area.width(), area.height()].map(|length| (length / side).round().max(1.0) as u32);
        if matches!(&measured.derived, Derived::Density(counted) if counted.cells == cells) {
            continue;
        }
        let (plot, [x, y]) = (&measured.plot, measured.plot.axes().map(|axis| &chart.view[axis]));
        let maps = [x.map(cells[0].into()), y.map_down(cells[1].into())];
        let grid = Cells { maps, counts: cells };
        let (values, mix) = match (plot.color_values(), &categories) {
            (None, _) => {
                let [rows] = plot.count([Count::Rows(grid)], builder)?;
                (Column::from(&rows), None)
            }
            (Some(_), None) => {
                let (extent, aggregate) =
                    (measured.summary.extents[2], plot.aggregate.unwrap_or_default());
                let count = Count::Totals(grid, Quantity::value(extent, aggregate));
                let [totals] = plot.count([count], builder)?;
                (builder.averages(&totals, aggregate, extent)?, None)
            }
            (Some(_), Some((map, table))) => {
                let level = |level| Count::Totals(grid, Quantity::level(*map, table, level));
                let [rows, levels @ ..] =
                    plot.count([Count::Rows(grid), level(0), level(1), level(2)], builder)?;
                let [red, green, blue] =
                    levels.map(|totals| builder.averages(&totals, Aggregate::Mean, [0.0, 1.0]));
                (Column::from(&rows), Some([red?, green?, blue?]))
            }
        };
        let is_log = plot.colors.is_none() || chart.color_limits.is_log;
        let extent = builder.summarize(&[(&values, is_log)]).await?.extents[0];
        (measured.derived, is_new) =
            (Derived::Density(Density { cells, values, extent, mix }), true);
    }
    Ok(is_new)
}
