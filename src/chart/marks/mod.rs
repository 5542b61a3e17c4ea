//! The marks of a chart's plots, once its area is known.

mod bars;
mod cells;
mod contours;
mod lines;
mod points;
mod space;
mod streamlines;

use kurbo::Size;
use peniko::Color;

use super::drawing::Mark;
use super::geometry::{Channel, GeometryBuilder, Shading};
use super::measure::{Derived, Measured, MeasuredPlot};
use super::plot::{Colors, PlotKind};
use super::scale::Map;
use super::typeset::Typesetter;
use super::{Column, Plot, Theme};
use crate::{Buffer, Result};

pub use lines::line_stroke;
pub use space::Solids;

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
    pub typesetter: &'a mut Typesetter,
    /// The size of tick labels.
    pub em: f64,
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
            // A pie is laid out with its labels, and a 3D plot is a solid.
            Derived::Slices(_) | Derived::Vectors(_) => Ok(()),
            Derived::Edges(edges) => self.heatmap(edges),
            Derived::Density(density) => self.density(density),
            Derived::Nodes(nodes, levels) => match measured.plot.kind {
                PlotKind::Contours(_) => self.contours(nodes, levels).await,
                PlotKind::FilledContours(_) => self.filled_contours(nodes, levels),
                _ => self.streamlines(nodes),
            },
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
        let mut channels = [None, None, None, plot.alphas.as_ref().map(level)];
        let table = match (
            &plot.colors,
            plot.color_values().and_then(|_| self.chart.color_table(self.theme, missing)),
        ) {
            (Some(Colors::Rgb(rgb)), _) => {
                channels[..3].copy_from_slice(&rgb.each_ref().map(|column| Some(level(column))));
                Vec::new()
            }
            (Some(Colors::Values(values)), Some((map, table))) => {
                channels[0] = Some(Channel::new(values, map));
                table
            }
            _ => vec![bytes(plain)],
        };
        Shading { channels, table, missing: bytes(missing) }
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
