//! Lines, bands and areas.

use kurbo::{Cap, Rect, Stroke};

use super::Painter;
use crate::chart::drawing::Mark;
use crate::chart::geometry::{BarStyle, Channel, Formula, Polyline};
use crate::chart::plot::PlotKind;
use crate::chart::{Column, Marker, Plot, Steps};
use crate::{Result, Series};

/// In logical pixels.
const LINE_WIDTH: f64 = 1.75;
const LEAST_DOT: f64 = 4.0;

impl Painter<'_, '_> {
    pub(super) async fn line(&mut self) -> Result<()> {
        let (plot, summary) = (&self.measured.plot, &self.measured.summary);
        let mut stroke = line_stroke(plot, self.unit);
        let dot = (2.0 * stroke.width).max(LEAST_DOT * self.unit);
        let bounds = self.size.to_rect().inflate(dot, dot);
        let is_tinted = plot.has_colors_by_row() && plot.dashes.is_empty() && plot.steps.is_none();
        let (mut polyline, (colors, color)) = match is_tinted {
            true => (self.builder.positions(self.channels())?, self.tints()?),
            false => (self.builder.polyline(self.channels(), bounds).await?, (None, self.color())),
        };
        let discs = |polyline: &Polyline, sizes| {
            let series =
                Series { sizes: Some(sizes), colors: colors.clone(), ..Series::new(polyline) };
            Mark::Instances(Marker::Circle.outline(), series, color)
        };

        let is_one_point = summary.extents[..2].iter().all(|[low, high]| low == high);
        if is_one_point || summary.points < plot.rows() as u64 {
            let width = if is_one_point { dot } else { stroke.width };
            self.marks
                .push(discs(&polyline, self.builder.dots(&polyline, dot as f32, width as f32)?));
        }
        if is_tinted {
            // Round joins would show through links that are not opaque.
            if plot.alphas.is_none() && self.measured.opacity == 1.0 {
                self.marks
                    .push(discs(&polyline, self.builder.equal_sizes(stroke.width, plot.rows())?));
            }
            let links = self.builder.links(&polyline, stroke.width as f32, bounds)?;
            self.marks.push(Mark::Instances(
                BarStyle::outline(),
                Series { colors, ..links },
                color,
            ));
            return Ok(());
        }
        polyline = self.stepped(polyline)?;
        if !stroke.dash_pattern.is_empty() {
            polyline = self
                .builder
                .dashes(&polyline, &std::mem::take(&mut stroke.dash_pattern), bounds)
                .await?;
        }
        self.marks.push(Mark::Polyline(polyline, stroke, color));
        Ok(())
    }

    pub(super) async fn band(&mut self, [low, high]: &[Column; 2]) -> Result<()> {
        let (plot, [x, y]) = (&self.measured.plot, self.channels());
        let floor = self.floor(plot.page_axes()[1]);
        let [low, high] =
            self.builder.derive(Formula::Pair { floor }, [Some(low), Some(high), None])?;
        let stroke = line_stroke(plot, self.unit);
        let bounds = self.size.to_rect().inflate(stroke.width + 2.0, stroke.width + 2.0);
        let sides = [
            self.side([x, Channel::new(&high, y.map)], bounds).await?,
            self.side([x, Channel::new(&low, y.map)], bounds).await?,
        ];
        let (outline, top) = (self.builder.outline(&sides)?, sides[0].clone());
        self.marks.push(Mark::Band { sides, outline, color: self.color() });

        // With no length along x there is nothing to fill, so its height shows as a rule.
        let [first, last] = self.measured.summary.extents[0];
        if first == last {
            self.rules(1, x, [&low, &high], 3.0 * stroke.width, 0.0, self.measured.color)?;
        } else if plot.kind == PlotKind::Area {
            // In a stack, a thin line covers the seam between two layers.
            let (width, color) = match plot.is_stacked && plot.width.is_none() {
                true => (1.0, self.color()),
                false => (stroke.width, self.measured.color),
            };
            self.marks.push(Mark::Polyline(top, Stroke::new(width), color));
        }
        Ok(())
    }

    async fn side(&mut self, xy: [Channel<'_>; 2], bounds: Rect) -> Result<Polyline> {
        let polyline = self.builder.polyline(xy, bounds).await?;
        self.stepped(polyline)
    }

    fn stepped(&mut self, polyline: Polyline) -> Result<Polyline> {
        let share = match self.measured.plot.steps {
            None => return Ok(polyline),
            Some(Steps::Before) => 0.0,
            Some(Steps::Around) => 0.5,
            Some(Steps::After) => 1.0,
        };
        self.builder.steps(&polyline, share)
    }

    /// A value well below what `axis` shows, which stands in for those that a log axis cannot.
    pub(super) fn floor(&self, axis: usize) -> f64 {
        let scale = &self.chart.view[axis];
        let far_below = scale.min() * (scale.min() / scale.max()).powi(2);
        if scale.is_log { far_below.max((scale.min() / 2.0).min(1e-37)) } else { f64::MIN }
    }
}

pub fn line_stroke(plot: &Plot, unit: f64) -> Stroke {
    let stroke = Stroke::new(unit * plot.width.unwrap_or(LINE_WIDTH));
    if plot.dashes.is_empty() {
        return stroke;
    }
    stroke.with_caps(Cap::Butt).with_dashes(0.0, plot.dashes.iter().map(|dash| unit * dash))
}
