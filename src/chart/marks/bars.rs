//! Bars, error bars and boxes.

use kurbo::{Rect, Shape, Size};
use peniko::Color;

use super::Painter;
use crate::chart::drawing::{Item, Mark};
use crate::chart::geometry::{BarStyle, Channel, Formula};
use crate::chart::measure::{Bars, Boxes, Derived};
use crate::chart::scale::Map;
use crate::chart::{Column, Marker};
use crate::{Result, Series};

/// In logical pixels: the thickness of error bars and whiskers, and how far a cap reaches out.
const RULE: f64 = 1.25;
const CAP_REACH: f64 = 3.0;
const OUTLIER: f64 = 4.5;
/// Over this many, the caps of error bars would run into each other.
const MOST_CAPS: u64 = 150;

impl Painter<'_, '_> {
    pub(super) fn bars(&mut self, bars: &Bars) -> Result<()> {
        let (plot, [along, up]) = (&self.measured.plot, self.own_maps());
        let style = BarStyle {
            offsets: bars
                .offsets
                .map(|offset| (offset / along.span * along.length).clamp(-1e9, 1e9)),
            base: up.apply(if up.is_log { self.chart.view[plot.axes()[1]].min() } else { 0.0 }),
            gap: self.unit.round().max(1.0),
            ..self.bar_style(plot.is_horizontal)
        };
        let [near, far] = bars.sides.each_ref().map(|side| Channel::new(side, along));
        let feet = bars.feet.as_ref().map(|feet| Channel::new(feet, up));
        let series = self.builder.bars([near, Channel::new(&bars.tops, up), far], feet, &style)?;
        let (colors, color) = self.tints()?;
        self.marks.push(Mark::Instances(BarStyle::outline(), Series { colors, ..series }, color));
        Ok(())
    }

    pub(super) fn error_bars(&mut self) -> Result<()> {
        let (measured, plot) = (self.measured, &self.measured.plot);
        for (axis, ends) in measured.errors.iter().enumerate() {
            let Some([low, high]) = ends else { continue };
            let floor = self.floor(plot.page_axes()[axis]);
            let [low, high] =
                self.builder.derive(Formula::Pair { floor }, [Some(low), Some(high), None])?;
            let (places, color) = match &measured.derived {
                Derived::Bars(Bars { sides, offsets: [near, far], .. }) => (
                    Channel::new(&sides[0], self.own_maps()[0].shifted(near.midpoint(*far))),
                    self.theme.text,
                ),
                _ => (self.channels()[1 - axis], self.color()),
            };
            let thickness = self.rule();
            self.rules(axis, places, [&low, &high], thickness, 0.0, color)?;
            let cap = thickness + 2.0 * (CAP_REACH * self.unit).round();
            for end in [&low, &high].into_iter().filter(|_| measured.summary.points <= MOST_CAPS) {
                self.rules(axis, places, [end, end], cap, thickness, color)?;
            }
        }
        Ok(())
    }

    /// Bars of `width` pixels between two ends along x or y, which are longer by `thickness`.
    pub(super) fn rules(
        &mut self,
        axis: usize,
        places: Channel<'_>,
        ends: [&Column; 2],
        width: f64,
        thickness: f64,
        color: Color,
    ) -> Result<()> {
        let style = BarStyle {
            offsets: [-width / 2.0, width / 2.0],
            thickness,
            ..self.bar_style(axis == 0)
        };
        let [feet, tops] = ends.map(|end| Channel::new(end, self.maps()[axis]));
        let series = self.builder.bars([places, tops, places], Some(feet), &style)?;
        self.marks.push(Mark::Instances(BarStyle::outline(), series, color));
        Ok(())
    }

    pub(super) fn boxes(&mut self, boxes: &Boxes) -> Result<()> {
        let (is_horizontal, [along, up], rule) =
            (self.measured.plot.is_horizontal, self.own_maps(), self.rule());
        let (color, bounds) = (self.color(), self.size.to_rect().inflate(1.0, 1.0));
        let mut fill = |[x0, x1]: [f64; 2], [y0, y1]: [f64; 2], color| {
            let rect =
                if is_horizontal { Rect::new(y0, x0, y1, x1) } else { Rect::new(x0, y0, x1, y1) };
            let path = rect.abs().intersect(bounds).to_path(0.0);
            self.marks.push(Mark::Item(Item::Fill(path, color)));
        };
        for &(place, levels) in &boxes.each {
            let [near, far] = boxes.offsets.map(|offset| along.shifted(offset).apply(place));
            let around = |middle: f64, reach: f64| {
                let start = (middle - rule / 2.0).round();
                [start - reach, start + rule + reach]
            };
            let (middle, reach) =
                (near.midpoint(far), (0.44 * (far - near).abs() - rule / 2.0).floor().max(1.0));
            let (stem, cap, sides) =
                (around(middle, 0.0), around(middle, (reach / 2.0).floor()), around(middle, reach));
            let mut levels = levels.map(|level| around(up.apply(level), 0.0));
            if up.span < 0.0 {
                levels.reverse();
            }
            let [first, start, median, end, last] = levels;
            fill(sides, [start[0], end[1]], color.multiply_alpha(0.25));
            for (across, along) in [
                (stem, [first[0], start[0]]),
                (stem, [end[1], last[1]]),
                (cap, first),
                (cap, last),
                (sides, start),
                (sides, end),
                (sides, [median[0], median[1] + rule]),
                ([sides[0], sides[0] + rule], [start[0], end[1]]),
                ([sides[1] - rule, sides[1]], [start[0], end[1]]),
            ] {
                fill(across, along, color);
            }
        }

        let [places, values] = &boxes.outliers;
        if values.is_empty() {
            return Ok(());
        }
        let [places, values] =
            [Channel::new(places, boxes.outlier_map(along)), Channel::new(values, up)];
        let positions = self.builder.positions(if is_horizontal {
            [values, places]
        } else {
            [places, values]
        })?;
        let series = Series::new(&positions)
            .with_sizes(&self.builder.equal_sizes(OUTLIER * self.unit, positions.len())?)?;
        self.marks.push(Mark::Instances(
            Marker::Circle.outline(),
            series,
            color.multiply_alpha(0.7),
        ));
        Ok(())
    }

    /// From the plot's places and from its values to pixels.
    fn own_maps(&self) -> [Map; 2] {
        let [across, down] = self.maps();
        if self.measured.plot.is_horizontal { [down, across] } else { [across, down] }
    }

    /// The thickness of error bars and whiskers, in whole pixels.
    fn rule(&self) -> f64 {
        (self.unit * self.measured.plot.width.unwrap_or(RULE)).round().max(1.0)
    }

    fn bar_style(&self, is_horizontal: bool) -> BarStyle {
        let size =
            if is_horizontal { Size::new(self.size.height, self.size.width) } else { self.size };
        BarStyle { size, offsets: [0.0; 2], base: 0.0, gap: 0.0, is_horizontal, thickness: 0.0 }
    }
}
