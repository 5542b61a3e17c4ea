//! What a figure costs to draw.

use super::geometry::suits_splats;
use super::plot::PlotKind;
use super::{Figure, Plot};
use crate::Workload;

/// On one core, to clear and store a pixel.
const PIXEL_NS: f64 = 3.0;

impl Figure {
    /// Uploading its columns, drawing it at its own size and reading the pixels back.
    pub fn workload(&self) -> Workload {
        let pixels =
            self.pixels().map_or(0, |[width, height]| u64::from(width) * u64::from(height));
        let plots = self
            .charts
            .iter()
            .flat_map(|chart| &chart.plots)
            .map(|plot| plot.workload(self.scale, pixels));
        (Workload::compute(PIXEL_NS) + Workload::transfer(4)).times(pixels) + plots.sum()
    }
}

impl Plot {
    fn workload(&self, scale: f64, pixels: u64) -> Workload {
        let marker_size = scale * self.marker_size(self.rows() as u64);
        let is_splatted =
            self.has_equal_markers() && suits_splats(self.rows(), marker_size, pixels as usize);
        // On one core. Lines and the counting kinds reduce their rows before they draw.
        let row_ns = match self.kind {
            PlotKind::Line if self.shown_marker().is_none() && !self.has_colors_by_row() => 100.0,
            PlotKind::Scatter if is_splatted => 250.0,
            PlotKind::Band | PlotKind::Area | PlotKind::Boxes => 300.0,
            PlotKind::Histogram | PlotKind::Density => 130.0,
            kind if kind.grid().is_some() => 130.0,
            PlotKind::Field => 4000.0,
            _ => 1600.0,
        };
        let row_bytes = 8 * self.columns().count() as u64;
        (Workload::compute(row_ns) + Workload::transfer(row_bytes)).times(self.rows() as u64)
    }
}
