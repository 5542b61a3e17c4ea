//! Markers and arrows.

use kurbo::Size;

use super::Painter;
use crate::chart::Marker;
use crate::chart::drawing::Mark;
use crate::chart::geometry::{ArrowStyle, Channel};
use crate::chart::plot::Sizes;
use crate::chart::scale::Map;
use crate::{Buffer, Result, Series};

/// In logical pixels.
const LEAST_BUBBLE: f64 = 3.0;

impl Painter<'_, '_> {
    pub(super) fn markers(&mut self) -> Result<()> {
        let Some(marker) = self.measured.plot.shown_marker() else { return Ok(()) };
        let (positions, (colors, color)) =
            (self.builder.positions(self.channels())?, self.tints()?);
        let size = self.unit * self.measured.marker_size();
        if self.is_for_pixels
            && self.measured.plot.has_equal_markers()
            && let Some(texels) =
                self.builder.splat(&positions, (marker, size), color, self.pixels())?
        {
            self.marks.push(Mark::Picture(texels, 1.0));
            return Ok(());
        }
        let series = Series { positions, sizes: Some(self.marker_sizes()?), colors, axes: None };
        if self.is_for_pixels {
            self.builder.cull(&series, marker, color.components[3], self.pixels())?;
        }
        self.marks.push(Mark::Instances(marker.outline(), series, color));
        Ok(())
    }

    pub(super) fn marker_sizes(&mut self) -> Result<Buffer<f32>> {
        let (measured, size) = (self.measured, self.unit * self.measured.marker_size());
        match &measured.plot.sizes {
            None => self.builder.equal_sizes(size, measured.plot.rows()),
            Some(Sizes { column, area_title: None }) => {
                self.builder.sizes(Channel::new(column, Map::ratio(1.0, self.unit)), None)
            }
            Some(Sizes { column, .. }) => {
                let least = (self.unit * LEAST_BUBBLE).min(size / 4.0).powi(2).ceil() as u32;
                let areas = Map::ratio(measured.size_extent()[1], size * size);
                self.builder.sizes(Channel::new(column, areas), Some(least))
            }
        }
    }

    pub(super) fn arrows(&mut self, full_size: f32) -> Result<()> {
        let (measured, [x, y]) = (self.measured, self.channels());
        let [xs, ys, ..] = measured.summary.extents;
        let spread =
            |map: Map, [low, high]: [f64; 2]| (map.apply(high) - map.apply(low)).abs() / self.unit;
        let length = measured.arrow_length(Size::new(spread(x.map, xs), spread(y.map, ys)));
        // The margins of a small chart hold no more.
        let room = 0.16 * self.size.min_side() / self.unit;
        let length = if measured.plot.size.is_some() { length } else { length.min(room) };
        let shaft = measured.plot.width.unwrap_or((0.075 * length).clamp(1.4, 2.6));
        let style = ArrowStyle {
            length: self.unit * length,
            shaft: self.unit * shaft,
            dot: self.unit * (1.3 * shaft),
            is_normalized: measured.plot.is_normalized,
        };

        // A vector's parts run the way that their axes do.
        let part = |index: usize, along: Map| {
            Channel::new(
                &measured.plot.coordinates[index],
                measured.vector_map(along.span.signum()),
            )
        };
        let [arrows, dots] =
            self.builder.arrows([x, y, part(2, x.map), part(3, y.map)], full_size, &style)?;
        let (colors, color) = self.tints()?;
        self.marks.extend([
            Mark::Instances(
                Marker::Circle.outline(),
                Series { colors: colors.clone(), ..dots },
                color,
            ),
            Mark::Instances(style.outline(), Series { colors, ..arrows }, color),
        ]);
        Ok(())
    }
}
