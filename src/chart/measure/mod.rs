//! Summarising a chart's data, to choose its axes and colours.

mod bins;

use kurbo::Size;
use peniko::Color;

use super::column::Meaning;
use super::geometry::{GeometryBuilder, Summary};
use super::limits::{Limits, MARGIN};
use super::plot::{Colors, PlotKind};
use super::scale::{Scale, View, warp};
use super::{Chart, ChartError, ColorMap, Column, Marker, Plot, PlotReport, Theme, grid};
use crate::Result;

/// The share of the gap between two places that their bars fill.
const BAR_SHARE: f64 = 0.8;
/// The share of a chart's cell that its area is expected to get, before it has been laid out.
const EXPECTED_SHARE: f64 = 0.7;

pub struct Measured<'a> {
    pub chart: &'a Chart,
    pub plots: Vec<MeasuredPlot>,
    pub view: View,
    /// The colour axis, if a plot uses it.
    pub colors: Option<Scale>,
    /// Where the theme's colours for categories begin, after those of plots.
    pub first_category: usize,
    color_limits: Limits<'a>,
}

pub struct MeasuredPlot {
    /// With its columns in the terms of their axes.
    pub plot: Plot,
    /// Of x, y, and then the sizes or u and v.
    pub summary: Summary,
    /// Without its opacity.
    pub color: Color,
    pub opacity: f32,
    pub derived: Derived,
}

pub enum Derived {
    Nothing,
    /// From each x to its bar's sides, warped.
    BarOffsets([f64; 2]),
    /// The lower edges, counts and upper edges.
    Bins([Column; 3]),
    /// Along x and y.
    Edges([Vec<f64>; 2]),
    /// A density's counts, its cells across and down, and the greatest count, once the area is known.
    Counts(Column, [u32; 2], f64),
}

impl<'a> Measured<'a> {
    /// `cell` is the room for the chart and its labels, in logical pixels.
    pub async fn new(
        chart: &'a Chart,
        theme: &Theme,
        cell: Size,
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Self> {
        let mut plots = chart.plots.clone();
        for plot in &plots {
            plot.check()?;
            plot.columns().try_for_each(|(_, column)| column.check_device(builder.device()))?;
        }
        let count = |is_it: fn(&PlotKind) -> bool| {
            chart.plots.iter().filter(|plot| is_it(&plot.kind)).count()
        };
        let histograms = count(|kind| matches!(kind, PlotKind::Histogram(_)));
        let has_density = count(|kind| matches!(kind, PlotKind::Density(_))) > 0;
        let has_cells = count(|kind| matches!(kind, PlotKind::Cells(_))) > 0;

        let mut limits = |index, name, axis, has_numbers| {
            Limits::new(
                name,
                axis,
                plots.iter_mut().filter_map(|plot| plot.column_on(index)).collect(),
                has_numbers,
            )
        };
        let mut axes = [
            limits(0, "x", &chart.x, has_cells)?,
            limits(1, "y", &chart.y, has_cells || histograms > 0)?,
        ];
        let mut color_limits = limits(2, "colour", &chart.color, has_density)?;
        color_limits.is_log |=
            has_density && chart.color.kind.is_none() && color_limits.meaning == Meaning::Numbers;

        let (mut measured, mut first_category) = (Vec::new(), 0);
        for plot in plots {
            let summary = summarize(&plot, &axes, builder).await?;
            if let Some(Colors::Values(values)) = &plot.colors {
                color_limits.include(
                    builder.summarize(&[(values, color_limits.is_log)]).await?.extents[0],
                    0.0,
                );
            }
            let takes_color = match plot.kind {
                PlotKind::Line(_) => true,
                PlotKind::Density(_) => false,
                _ => plot.colors.is_none(),
            };
            let color = if takes_color { theme.color(first_category) } else { theme.muted };
            first_category += usize::from(takes_color && plot.color.is_none());
            let opacity = plot.opacity.unwrap_or(match plot.kind {
                PlotKind::Histogram(_) if histograms > 1 => 0.6,
                _ if plot.area_title().is_some() && plot.alphas.is_none() => 0.75,
                _ => 1.0,
            });
            let color = plot.color.unwrap_or(color);
            measured.push(MeasuredPlot {
                plot,
                summary,
                color,
                opacity,
                derived: Derived::Nothing,
            });
        }

        place_bars(&mut measured, &mut axes);
        bins::count(&mut measured, &mut axes, builder).await?;
        for plot in &mut measured {
            plot.extend_axes(&mut axes, EXPECTED_SHARE * cell)?;
        }
        let view =
            [axes[0].settle(false)?, axes[1].settle(chart.plots.iter().any(Plot::is_image))?];
        let mut measured =
            Self { chart, plots: measured, view, colors: None, first_category, color_limits };
        // Until a density has been counted, its colour bar has the widest labels that are usual.
        measured.settle_colors(has_density.then_some(1e4))?;
        Ok(measured)
    }

    /// `densest` is the most rows in one cell of a density, if there is one.
    pub fn settle_colors(&mut self, densest: Option<f64>) -> Result<(), ChartError> {
        let has_values =
            |measured: &MeasuredPlot| matches!(measured.plot.colors, Some(Colors::Values(_)));
        if densest.is_none() && !self.plots.iter().any(has_values) {
            return Ok(());
        }
        let mut limits = self.color_limits.clone();
        limits.include(densest.into_iter().flat_map(|most| [1.0, most.max(5.0)]), 0.0);
        if let (ColorMap::BlueRed, Some([low, high])) = (self.chart.color_map, limits.included())
            && limits.meaning == Meaning::Numbers
            && !limits.is_log
            && (low..high).contains(&0.0)
        {
            limits.include([-high, -low], 0.0);
        }
        self.colors = Some(limits.settle(false)?);
        Ok(())
    }

    /// Whether x counts something, such as years, so that ticks between its values mean nothing.
    pub fn has_whole_x(&self) -> bool {
        let x = &self.view[0];
        let is_whole =
            |it: &MeasuredPlot| it.plot.coordinates().first().is_some_and(Column::is_whole);
        // On a longer axis the ticks are whole anyway, and the rows need not be looked at.
        (1.0..40.0).contains(&(x.max().floor() - x.min().ceil()))
            && x.meaning == Meaning::Numbers
            && self.plots.iter().any(|measured| measured.summary.points > 0)
            && self.plots.iter().all(is_whole)
    }

    pub fn has_equal_scales(&self) -> bool {
        self.chart.has_equal_scales.unwrap_or_else(|| self.chart.plots.iter().any(Plot::is_image))
    }
}

async fn summarize(
    plot: &Plot,
    axes: &[Limits<'_>; 2],
    builder: &mut GeometryBuilder<'_>,
) -> Result<Summary> {
    if let PlotKind::Cells(_) = plot.kind {
        let colors: Vec<_> = plot.color_columns().iter().map(|column| (column, false)).collect();
        return builder.summarize(&colors).await;
    }
    let are_positive = [axes[0].is_log, axes[1].is_log, false, false];
    let coordinates = plot.coordinates().iter().zip(are_positive);
    let sizes = plot.sizes.iter().map(|sizes| (&sizes.column, true));
    let columns: Vec<_> = coordinates.chain(sizes).collect();
    builder.summarize(&columns).await
}

/// Stands the chart's plots of bars side by side.
fn place_bars(plots: &mut [MeasuredPlot], [x, _]: &mut [Limits<'_>; 2]) {
    let is_bars = |measured: &&mut MeasuredPlot| matches!(measured.plot.kind, PlotKind::Bars(_));
    let bars: Vec<_> = plots.iter_mut().filter(is_bars).collect();
    let gap = match x.meaning {
        Meaning::Categories(_) => None,
        _ => bars.iter().filter_map(|bars| bars.least_gap(x.is_log)).reduce(f64::min),
    };
    let (count, unit) = (bars.len() as f64, if x.is_log { 10_f64.log2() } else { 1.0 });
    for (place, bars) in bars.into_iter().enumerate() {
        let width =
            bars.plot.bar_width.map_or(BAR_SHARE * gap.unwrap_or(1.0), |width| width * unit);
        let offsets = [0.0, 1.0].map(|side| width * ((place as f64 + side) / count - 0.5));
        bars.derived = Derived::BarOffsets(offsets);
    }
}

/// Bars grow from zero. A log axis has none, so its floor lies well under the lowest bar.
fn include_heights(y: &mut Limits<'_>, [low, high]: [f64; 2]) {
    // A short bar's margin must not lift the others off the axis.
    let tips = [(low < 0.0).then_some(low), (high > 0.0).then_some(high)];
    y.include(tips.into_iter().flatten(), MARGIN);
    y.include([if y.is_log { low / 3.0 } else { 0.0 }], 0.0);
}

impl MeasuredPlot {
    pub fn report(&self) -> PlotReport {
        let points = self.summary.points;
        PlotReport {
            name: self.plot.name.clone(),
            points,
            skipped: self.plot.rows() as u64 - points,
        }
    }

    /// Of a plain marker or of the largest bubble, in logical pixels.
    pub fn marker_size(&self) -> f64 {
        self.plot.size.unwrap_or(match self.summary.points {
            _ if self.plot.area_title().is_some() => {
                (700.0 / (self.summary.points as f64).sqrt()).clamp(12.0, 56.0)
            }
            _ if self.plot.marker.is_some_and(|marker| marker != Marker::Circle)
                && self.summary.points <= 500 =>
            {
                9.0
            }
            ..=500 => 7.0,
            501..=5_000 => 5.0,
            5_001..=100_000 => 3.0,
            _ => 2.0,
        })
    }

    /// Of the longest arrow, when the field's positions span `spread` logical pixels.
    pub fn arrow_length(&self, spread: Size) -> f64 {
        let points = self.summary.points as f64;
        let spacing = (spread.area() / points).sqrt().max(spread.max_side() / points);
        // Most vectors are far shorter than the longest, which in a dense field must overlap others.
        let share = if self.plot.is_normalized { 0.8 } else { (26.0 / spacing).clamp(1.1, 2.2) };
        self.plot.size.unwrap_or(if spacing > 0.0 {
            (share * spacing).clamp(6.0, 60.0)
        } else {
            60.0
        })
    }

    /// Between two of its bars' places, warped.
    fn least_gap(&self, is_log: bool) -> Option<f64> {
        let gap = if let Some(values) = self.plot.coordinates()[0].host_values() {
            let warped = values.iter().map(|&value| warp(value, is_log));
            let mut places: Vec<_> = warped.filter(|place| place.is_finite()).collect();
            places.sort_unstable_by(f64::total_cmp);
            places.array_windows().map(|[a, b]| b - a).filter(|&gap| gap > 0.0).reduce(f64::min)?
        } else {
            let [low, high] = self.summary.extents[0].map(|value| warp(value, is_log));
            (high - low) / (self.plot.rows() as f64 - 1.0)
        };
        (gap > 0.0 && gap.is_finite()).then_some(gap)
    }

    /// Asks the axes for room, in an area of about `size` logical pixels.
    fn extend_axes(&mut self, axes: &mut [Limits<'_>; 2], size: Size) -> Result<(), ChartError> {
        let (plot, [xs, ys, sizes, _]) = (&self.plot, self.summary.extents);
        let reach = match (&plot.kind, &self.derived) {
            (&PlotKind::Cells(counts), _) => return self.extend_axes_to_cells(counts, axes),
            _ if self.summary.points == 0 => return Ok(()),
            (PlotKind::Histogram(_), _) => return Ok(()),
            (_, &Derived::BarOffsets(offsets)) => {
                let sides = [0, 1].map(|end| warp(xs[end], axes[0].is_log) + offsets[end]);
                axes[0].include_warped(sides, MARGIN / 2.0);
                include_heights(&mut axes[1], ys);
                return Ok(());
            }
            (PlotKind::Field(_), _) => self.arrow_length(size / EXPECTED_SHARE),
            _ if plot.sizes.is_some() && plot.area_title().is_none() => sizes[1] / 2.0,
            _ => plot.shown_marker().map_or(0.0, |_| self.marker_size() / 2.0),
        };
        for ((axis, extent), length) in axes.iter_mut().zip([xs, ys]).zip([size.width, size.height])
        {
            let share = (reach / length).min(0.25);
            let least = if matches!(plot.kind, PlotKind::Field(_)) { 0.0 } else { MARGIN };
            axis.include(extent, (share / (1.0 - 2.0 * share)).max(least));
        }
        Ok(())
    }

    fn extend_axes_to_cells(
        &mut self,
        counts: [usize; 2],
        axes: &mut [Limits<'_>; 2],
    ) -> Result<(), ChartError> {
        if counts.contains(&0) {
            return Ok(());
        }
        let [x, y] = [0, 1].map(|axis| {
            grid::edges(self.plot.edges[axis].as_ref(), counts, axis, axes[axis].is_log)
        });
        let edges = [x?, y?];
        for (axis, edges) in axes.iter_mut().zip(&edges) {
            axis.include([edges[0], edges[edges.len() - 1]], 0.0);
        }
        self.derived = Derived::Edges(edges);
        Ok(())
    }
}
