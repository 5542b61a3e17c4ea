//! Heat maps, images and densities.

use peniko::Color;

use super::Painter;
use crate::Result;
use crate::chart::Plot;
use crate::chart::drawing::Mark;
use crate::chart::geometry::{Channel, Shading};
use crate::chart::measure::Density;
use crate::chart::scale::Map;

/// The alpha of a cell with one row, where colours are mixed. It grows with the count's logarithm.
const FAINTEST: f64 = 0.3;

impl Painter<'_, '_> {
    pub(super) fn heatmap(&mut self, edges: &[Vec<f64>; 2]) -> Result<()> {
        let shading = self.shading(&self.measured.plot, Color::TRANSPARENT, Color::TRANSPARENT);
        self.cells(&shading, self.in_pixels(edges))
    }

    pub(super) fn density(&mut self, density: &Density) -> Result<()> {
        let even = |cells: u32, length: f64| {
            (0..=cells).map(|edge| length * f64::from(edge) / f64::from(cells)).collect()
        };
        let ([across, down], values) = (density.cells, &density.values);
        let grid = Plot::heatmap(values, across as usize, down as usize);
        let grid = density.mix.iter().cloned().fold(grid, Plot::with_rgb);
        let mut shading = self.shading(&grid, Color::TRANSPARENT, Color::TRANSPARENT);
        if density.mix.is_some() && density.extent[1] > 1.0 {
            let span = density.extent[1].log2() / (1.0 - FAINTEST);
            shading.channels[3] = Some(Channel::new(
                values,
                Map { is_log: true, origin: -FAINTEST * span, span, length: 1.0 },
            ));
        }
        self.cells(&shading, [even(across, self.size.width), even(down, self.size.height)])
    }

    /// Places along x and along y.
    pub(super) fn in_pixels(&self, places: &[Vec<f64>; 2]) -> [Vec<f64>; 2] {
        let maps = self.maps();
        [0, 1].map(|axis| places[axis].iter().map(|&place| maps[axis].apply(place)).collect())
    }

    fn cells(&mut self, shading: &Shading<'_>, edges: [Vec<f64>; 2]) -> Result<()> {
        let texels = self.builder.cells(shading, [&edges[0], &edges[1]], self.pixels())?;
        self.marks.push(Mark::Picture(texels, self.measured.opacity));
        Ok(())
    }
}
