//! The marks of a chart's plots, once its area is known.

mod bars;
mod cells;
mod lines;
mod points;

use kurbo::Size;
use peniko::Color;

use super::column::Meaning;
use super::drawing::Mark;
use super::geometry::{Channel, GeometryBuilder, Shading};
use super::measure::{Derived, Measured, MeasuredPlot};
use super::plot::{Colors, PlotKind};
use super::scale::Map;
use super::{Column, Plot, Theme};
use crate::{Buffer, Result};

pub use cells::count_densities;
pub use lines::line_stroke;

/// The colours in the table of a colour map.
const SHADES: usize = 256;

/// Adds the marks of one plot.
pub struct Painter<'a, 'b> {
    pub chart: &'a Measured<'a>,
    pub measured: &'a MeasuredPlot,
    pub theme: &'a Theme,
    /// Of the area, in whole pixels.
    pub size: Size,
    /// The pixels to a logical pixel.
    pub unit: f64,
    /// False for vectors, in which what these pixels hide could show once they are enlarged.
    pub is_for_pixels: bool,
    pub builder: &'a mut GeometryBuilder<'b>,
    pub marks: &'a mut Vec<Mark>,
}

impl<'a> Painter<'a, '_> {
    pub async fn paint(&mut self) -> Result<()> {
        let measured = self.measured;
        match &measured.derived {
            _ if measured.summary.points == 0 => Ok(()),
            Derived::Nothing => {
                if measured.plot.kind == PlotKind::Line {
                    self.line().await?;
                }
                self.error_bars()?;
                self.markers()
            }
            Derived::Bars(bars) => self.bars(bars).and_then(|()| self.error_bars()),
            Derived::Boxes(boxes) => self.boxes(boxes),
            Derived::Band(sides) => self.band(sides).await,
            &Derived::Arrows(full_size, _) => self.arrows(full_size),
            // Its labels are laid out with it.
            Derived::Slices(_) => Ok(()),
            Derived::Edges(edges) => self.heatmap(edges),
            Derived::Counts(counts, cells, _) => self.density(counts, *cells),
        }
    }

    /// The plot's colour with its opacity.
    fn color(&self) -> Color {
        self.measured.color.multiply_alpha(self.measured.opacity)
    }

    /// The colours of the plot's rows, if it has any, and the brush to draw them with.
    fn tints(&mut self) -> Result<(Option<Buffer<[u8; 4]>>, Color)> {
        let MeasuredPlot { plot, color, opacity, .. } = self.measured;
        if !plot.has_colors_by_row() {
            return Ok((None, self.color()));
        }
        let shading = self.shading(plot, *color, self.theme.missing);
        Ok((Some(self.builder.colors(&shading, plot.rows())?), Color::WHITE.with_alpha(*opacity)))
    }

    fn shading<'p>(&self, plot: &'p Plot, plain: Color, missing: Color) -> Shading<'p> {
        let bytes = |color: Color| color.to_rgba8().to_u8_array();
        let level = |column: &'p Column| Channel::new(column, Map::ratio(column.full_level(), 1.0));
        let (mut channels, missing) =
            ([None, None, None, plot.alphas.as_ref().map(level)], bytes(missing));
        let table = match (&plot.colors, &self.chart.colors) {
            (Some(Colors::Rgb(rgb)), _) => {
                channels[..3].copy_from_slice(&rgb.each_ref().map(|column| Some(level(column))));
                Vec::new()
            }
            (Some(Colors::Values(values)), Some(scale)) => {
                let (map, table): (_, Vec<_>) = if let Meaning::Categories(names) = &scale.meaning {
                    // A number that has no name falls in one of the table's ends.
                    let colors = (0..names.len())
                        .map(|index| bytes(self.theme.color(self.chart.first_category + index)));
                    let count = names.len() as f64;
                    let map = Map::between(-1.5, count + 0.5, false, count + 2.0);
                    (map, [missing].into_iter().chain(colors).chain([missing]).collect())
                } else {
                    let shade =
                        |index| bytes(self.chart.color_at(index as f64 / (SHADES - 1) as f64));
                    (scale.map(SHADES as f64), (0..SHADES).map(shade).collect())
                };
                channels[0] = Some(Channel::new(values, map));
                table
            }
            _ => vec![bytes(plain)],
        };
        Shading { channels, table, missing }
    }

    fn pixels(&self) -> [u32; 2] {
        [self.size.width as u32, self.size.height as u32]
    }

    /// From the plot's values to pixels, across and down the page.
    fn maps(&self) -> [Map; 2] {
        let [x, y] = self.measured.plot.page_axes().map(|axis| &self.chart.view[axis]);
        [x.map(self.size.width), y.map_down(self.size.height)]
    }

    /// The plot's x and y.
    fn channels(&self) -> [Channel<'a>; 2] {
        let (maps, coordinates) = (self.maps(), &self.measured.plot.coordinates);
        [0, 1].map(|axis| Channel::new(&coordinates[axis], maps[axis]))
    }
}
