//! Streamlines, each with an arrowhead.

use kurbo::Stroke;

use super::Painter;
use crate::Result;
use crate::chart::drawing::Mark;
use crate::chart::geometry::{Channel, Flow, TABLE_STEPS};
use crate::chart::grid;
use crate::chart::marker::polygon;

/// In logical pixels.
const STREAMLINE_WIDTH: f64 = 1.1;
/// The usual and the most cells in an area. Each has a seed, with memory for a whole line.
const CELLS: [f64; 2] = [900.0, 6000.0];

impl Painter<'_, '_> {
    pub(super) fn streamlines(&mut self, nodes: &[Vec<f64>; 2]) -> Result<()> {
        let (measured, maps, in_pixels) = (self.measured, self.maps(), self.in_pixels(nodes));
        let [usual, least] = CELLS.map(|cells| (self.size.area() / cells).sqrt());
        let spacing = measured
            .plot
            .size
            .map_or(usual.max(9.0 * self.unit), |size| (size * self.unit).max(least));

        // Along a log axis, a unit moves a point less the farther out it is.
        let gain = |axis: usize, at: f64| {
            let map = maps[axis];
            map.length
                / map.span
                / if map.is_log { map.invert(at) * std::f64::consts::LN_2 } else { 1.0 }
        };
        let lengths = [self.size.width, self.size.height];
        let most = [0, 1].map(|axis| gain(axis, 0.0).abs().max(gain(axis, lengths[axis]).abs()));
        let tables = [0, 1].map(|axis| {
            let entry = |step: usize| {
                let at = spacing * step as f64 / TABLE_STEPS as f64;
                let place =
                    if at <= lengths[axis] { grid::locate(&in_pixels[axis], at) } else { -1.0 };
                [place, (gain(axis, at.min(lengths[axis])) / most[0].max(most[1])) as f32]
            };
            (0..=(lengths[axis] / spacing).ceil() as usize * TABLE_STEPS).map(entry).collect()
        });
        let parts = [0, 1]
            .map(|part| Channel::new(&measured.plot.coordinates[part], measured.vector_map(1.0)));
        let [lines, heads] = self.builder.streamlines(&Flow {
            parts,
            nodes: nodes.each_ref().map(Vec::len),
            spacing,
            tables,
        })?;

        let width = self.unit * measured.plot.width.unwrap_or(STREAMLINE_WIDTH);
        let heads = self.builder.links(
            &heads,
            (0.3 * spacing + 2.0 * width) as f32,
            self.size.to_rect().inflate(spacing, spacing),
        )?;
        let head = polygon([(0.0, -0.5), (1.0, 0.0), (0.0, 0.5)]);
        self.marks.extend([
            Mark::Polyline(lines, Stroke::new(width), self.color()),
            Mark::Instances(head, heads, self.color()),
        ]);
        Ok(())
    }
}
