//! Heat maps, images and densities.

use kurbo::Rect;
use peniko::Color;

use super::Painter;
use crate::Result;
use crate::chart::drawing::Mark;
use crate::chart::geometry::{Channel, GeometryBuilder};
use crate::chart::measure::{Derived, Measured};
use crate::chart::plot::PlotKind;
use crate::chart::{Column, Plot};

/// In logical pixels.
const LARGEST_CELL: f64 = 16.0;

impl Painter<'_, '_> {
    pub(super) fn heatmap(&mut self, edges: &[Vec<f64>; 2]) -> Result<()> {
        let maps = self.maps();
        let edges =
            [0, 1].map(|axis| edges[axis].iter().map(|&edge| maps[axis].apply(edge)).collect());
        self.cells(&self.measured.plot, edges)
    }

    pub(super) fn density(&mut self, counts: &Column, [across, down]: [u32; 2]) -> Result<()> {
        let even = |cells: u32, length: f64| {
            (0..=cells).map(|edge| length * f64::from(edge) / f64::from(cells)).collect()
        };
        let edges = [even(across, self.size.width), even(down, self.size.height)];
        self.cells(&Plot::heatmap(counts, across as usize, down as usize), edges)
    }

    fn cells(&mut self, grid: &Plot, edges: [Vec<f64>; 2]) -> Result<()> {
        let shading = self.shading(grid, Color::TRANSPARENT, Color::TRANSPARENT);
        let texels = self.builder.cells(&shading, [&edges[0], &edges[1]], self.pixels())?;
        self.marks.push(Mark::Picture(texels, self.measured.opacity));
        Ok(())
    }
}

/// Counts each density of `chart` for an `area`, unless that is done. Returns whether any was new.
pub async fn count_densities(
    chart: &mut Measured<'_>,
    area: Rect,
    unit: f64,
    builder: &mut GeometryBuilder<'_>,
) -> Result<bool> {
    let mut is_new = false;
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
        if matches!(measured.derived, Derived::Counts(_, counted, _) if counted == cells) {
            continue;
        }
        let [x, y] = measured.plot.axes().map(|axis| &chart.view[axis]);
        let maps = [x.map(cells[0].into()), y.map_down(cells[1].into())];
        let xy = [0, 1].map(|axis| Channel::new(&measured.plot.coordinates[axis], maps[axis]));
        let counts = Column::from(&builder.density(xy, cells)?);
        let most = builder.summarize(&[(&counts, false)]).await?.extents[0][1];
        (measured.derived, is_new) = (Derived::Counts(counts, cells, most), true);
    }
    Ok(is_new)
}
