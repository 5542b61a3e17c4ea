//! What one plot's rows come to, and the room that they need.

use kurbo::Size;
use peniko::Color;

use super::{Axes, Bars, Boxes, Density, bars, boxes, levels};
use crate::chart::axis::{COLOR, Z};
use crate::chart::geometry::{Channel, Formula, GeometryBuilder, Summary};
use crate::chart::limits::MARGIN;
use crate::chart::partitions::Overview;
use crate::chart::plot::PlotKind;
use crate::chart::scale::Map;
use crate::chart::{ChartError, Column, Plot, PlotReport, grid};
use crate::{Error, Result};

/// The share of a chart's cell that its area is expected to get, before it has been laid out.
const EXPECTED_SHARE: f64 = 0.7;
const MAX_SLICES: u64 = 1024;

pub struct MeasuredPlot {
    /// With its columns in the terms of their axes.
    pub plot: Plot,
    /// Of its coordinates, and then its sizes.
    pub summary: Summary,
    /// Of its partitions, if it has any.
    overview: Option<Overview>,
    /// Without its opacity.
    pub color: Color,
    pub opacity: f32,
    /// Whether it takes colours from the colour axis.
    pub uses_color_axis: bool,
    pub derived: Derived,
    /// The lower and upper ends of its error bars along x, and along y.
    pub errors: [Option<[Column; 2]>; 2],
}

pub enum Derived {
    Nothing,
    Bars(Bars),
    Boxes(Boxes),
    /// The lower and the upper side of a band or an area.
    Band([Column; 2]),
    /// The size of a vector that gets the longest arrow, as a share of the largest part of any,
    /// and whether that was chosen to leave some out of proportion.
    Arrows(f32, bool),
    /// A size that no vector of a 3D field exceeds.
    Vectors(f64),
    /// The share of the whole and the colour value of each slice of a pie.
    Slices(Vec<[f64; 2]>),
    /// Along x and y.
    Edges([Vec<f64>; 2]),
    /// The places of a grid's nodes along x and y, and the levels of its contours.
    Nodes([Vec<f64>; 2], Vec<f64>),
    /// Once the area is known.
    Density(Density),
}

impl MeasuredPlot {
    pub(super) async fn new(
        plot: Plot,
        color: Color,
        opacity: f32,
        axes: &mut Axes,
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Self> {
        if let Some(values) = plot.color_values().filter(|_| plot.kind != PlotKind::Density) {
            let summary = builder.summarize(&[(values, axes[COLOR].is_log)]).await?;
            axes[COLOR].include(summary.extents[0], 0.0);
        }
        let are_logs = || summarized_columns(&plot, axes).iter().map(|column| column.1).collect();
        let overview =
            plot.partitions.as_ref().map(|it| it.summarize(&plot, are_logs())).transpose()?;
        let (summary, derived) = match (plot.kind, &overview) {
            (_, Some(overview)) => (overview.summary(), Derived::Nothing),
            (PlotKind::Boxes, _) => boxes::measure(&plot, axes, builder).await?,
            (PlotKind::Pie, _) => slices(&plot, builder).await?,
            _ => (summarize(&plot, axes, builder).await?, Derived::Nothing),
        };
        let uses_color_axis = plot.color_values().is_some()
            || matches!(plot.kind, PlotKind::Density | PlotKind::FilledContours(_));
        let errors = [None, None];
        Ok(Self { plot, summary, overview, color, opacity, uses_color_axis, derived, errors })
    }

    pub fn report(&self) -> PlotReport {
        let points = self.summary.points;
        let rows = self.overview.map_or(self.plot.rows() as u64, |overview| overview.rows);
        PlotReport { name: self.plot.name.clone(), points, skipped: rows - points }
    }

    /// Whether no value of its first coordinate can have a fraction.
    pub fn has_whole_places(&self) -> bool {
        match self.overview {
            Some(overview) => overview.has_fractions == 0,
            None => self.plot.coordinates.first().is_some_and(Column::is_whole),
        }
    }

    /// Whether it is a plot of contour lines or streamlines that cannot have any.
    pub fn has_no_lines(&self) -> bool {
        let [[low, high], second, ..] = self.summary.extents;
        match (self.plot.kind, &self.derived) {
            _ if self.summary.points == 0 => false,
            (PlotKind::Contours(_), Derived::Nodes(_, levels)) => {
                !levels.iter().any(|&level| low < level && level <= high)
            }
            (PlotKind::Streamlines(_), _) => [[low, high], second] == [[0.0; 2]; 2],
            _ => false,
        }
    }

    /// Takes the parts of a field's vectors to at most 1, or -1 along an axis that runs backwards.
    pub fn vector_map(&self, sign: f64) -> Map {
        let parts = if self.plot.kind == PlotKind::Field { 2..4 } else { 0..2 };
        let largest =
            self.summary.extents[parts].iter().flatten().map(|part| part.abs()).fold(0.0, f64::max);
        Map::ratio(if largest > 0.0 { largest } else { 1.0 }, sign)
    }

    /// The least and the greatest in its column of sizes.
    pub fn size_extent(&self) -> [f64; 2] {
        self.summary.extents[self.plot.coordinates.len()]
    }

    /// Of a plain marker or of the largest bubble, in logical pixels.
    pub fn marker_size(&self) -> f64 {
        self.plot.marker_size(self.summary.points)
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

    /// Asks the axes for room, in a chart that has a `cell` of so many logical pixels.
    pub(super) async fn extend_axes(
        &mut self,
        axes: &mut Axes,
        cell: Size,
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<()> {
        let ([across, up], [xs, ys, ..]) = (self.plot.axes(), self.summary.extents);
        if self.plot.kind.is_3d() {
            let coordinates = (0..3).zip(self.summary.extents).take(self.plot.coordinates.len());
            for (axis, extent) in
                coordinates.filter_map(|(index, it)| Some((self.plot.axis_of(index)?, it)))
            {
                axes[axis].include(
                    extent,
                    if self.plot.kind == PlotKind::Field3d { 2.0 * MARGIN } else { MARGIN },
                );
            }
        }
        if self.plot.kind == PlotKind::Field3d {
            // No vector is longer than one with the largest of each part.
            let parts = Vec::from_iter(self.plot.coordinates[3..].iter().map(|part| (part, false)));
            let extents = builder.summarize(&parts).await?.extents;
            self.derived = Derived::Vectors(
                extents[..3].iter().fold(0.0, |size: f64, [low, high]| size.hypot(high.max(-low))),
            );
        }
        if let Some(counts) = self.plot.kind.grid() {
            return Ok(self.extend_axes_to_grid(counts, axes)?);
        } else if self.summary.points == 0 || self.plot.kind.is_3d() {
            return Ok(());
        }
        self.extend_axes_to_errors(axes, builder).await?;
        let reach = match self.plot.kind {
            PlotKind::Pie => return Ok(()),
            PlotKind::Bars | PlotKind::Histogram | PlotKind::Boxes | PlotKind::Area => {
                return bars::extend_axes(self, axes, builder).await;
            }
            PlotKind::Band => {
                axes[across].include(xs, MARGIN);
                for side in &self.plot.coordinates[1..] {
                    let summary = builder.summarize(&[(side, axes[up].is_log)]).await?;
                    axes[up].include(summary.extents[0], MARGIN);
                }
                self.derived =
                    Derived::Band([1, 2].map(|side| self.plot.coordinates[side].clone()));
                return Ok(());
            }
            PlotKind::Field => {
                self.derived = self.scale_arrows(axes, builder).await?;
                self.arrow_length(cell)
            }
            _ if self.plot.sizes.is_some() && self.plot.area_title().is_none() => {
                self.size_extent()[1] / 2.0
            }
            _ => self.plot.shown_marker().map_or(0.0, |_| self.marker_size() / 2.0),
        };
        for (axis, extent, length) in [(across, xs, cell.width), (up, ys, cell.height)] {
            let share = (reach / (EXPECTED_SHARE * length)).min(0.25);
            let least = if self.plot.kind == PlotKind::Field { 0.0 } else { MARGIN };
            axes[axis].include(extent, (share / (1.0 - 2.0 * share)).max(least));
        }
        Ok(())
    }

    async fn scale_arrows(
        &self,
        axes: &Axes,
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Derived> {
        let (plot, parts) = (&self.plot, self.vector_map(1.0));
        if plot.is_normalized || plot.full_size.is_some() {
            let size = plot.full_size.map_or(1.0, |size| parts.apply(size) as f32);
            return Ok(Derived::Arrows(size.max(f32::MIN_POSITIVE), false));
        }
        let channels = std::array::from_fn(|index| {
            let map = plot
                .axis_of(index)
                .map_or(parts, |axis| Map { is_log: axes[axis].is_log, ..Map::IDENTITY });
            Channel::new(&plot.coordinates[index], map)
        });
        let (size, is_exceeded) = builder.full_size(channels).await?;
        Ok(Derived::Arrows(size, is_exceeded))
    }

    async fn extend_axes_to_errors(
        &mut self,
        axes: &mut Axes,
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<()> {
        for (index, axis) in self.plot.page_axes().into_iter().enumerate() {
            let Some([below, above]) = &self.plot.errors[index] else { continue };
            let centres = if let Derived::Bars(bars) = &self.derived {
                &bars.tops
            } else {
                &self.plot.coordinates[index]
            };
            let ends: [_; 2] =
                builder.derive(Formula::Errors, [centres, below, above].map(Some))?;
            for end in &ends {
                let summary = builder.summarize(&[(end, axes[axis].is_log)]).await?;
                axes[axis].include(summary.extents[0], MARGIN);
            }
            self.errors[index] = Some(ends);
        }
        Ok(())
    }

    fn extend_axes_to_grid(
        &mut self,
        counts: [usize; 2],
        axes: &mut Axes,
    ) -> Result<(), ChartError> {
        if counts.contains(&0) {
            return Ok(());
        }
        let has_cells = matches!(self.plot.kind, PlotKind::Cells(_));
        let [x, y] = [0, 1].map(|index| {
            let axis = &mut axes[self.plot.axes()[index]];
            let find = if has_cells { grid::edges } else { grid::centres };
            let places = find(self.plot.edges[index].as_ref(), counts, index, axis.is_log)?;
            axis.include([places[0], places[places.len() - 1]], 0.0);
            Ok::<_, ChartError>(places)
        });
        self.derived = match has_cells {
            true => Derived::Edges([x?, y?]),
            false => Derived::Nodes([x?, y?], levels::choose(self, &mut axes[COLOR])?),
        };
        Ok(())
    }
}

async fn summarize(plot: &Plot, axes: &Axes, builder: &mut GeometryBuilder<'_>) -> Result<Summary> {
    if let PlotKind::Cells(_) = plot.kind {
        let colors: Vec<_> = plot.color_columns().iter().map(|column| (column, false)).collect();
        return builder.summarize(&colors).await;
    }
    if let [x, y, z, u, v, w] = &plot.coordinates[..] {
        // A summary takes four columns, so the last is one that is missing wherever a part is.
        let [parts] = builder.derive(Formula::Pair { floor: f64::MIN }, [u, v, w].map(Some))?;
        let [x, y, z] = [(x, 0), (y, 1), (z, Z)].map(|(column, axis)| (column, axes[axis].is_log));
        return builder.summarize(&[x, y, z, (&parts, false)]).await;
    }
    builder.summarize(&summarized_columns(plot, axes)).await
}

/// Each with whether its values must be above zero.
fn summarized_columns<'a>(plot: &'a Plot, axes: &Axes) -> Vec<(&'a Column, bool)> {
    // A band reaches down to the floor of a log axis, and a stack lifts its parts off it.
    let is_free = |index| index > 0 && (plot.kind == PlotKind::Band || plot.is_stacked);
    let is_log =
        |index| plot.axis_of(index).is_some_and(|axis| axes[axis].is_log) && !is_free(index);
    let coordinates =
        plot.coordinates.iter().enumerate().map(|(index, column)| (column, is_log(index)));
    let sizes = plot.sizes.iter().map(|sizes| (&sizes.column, true));
    let aggregated = plot
        .color_values()
        .filter(|_| plot.kind == PlotKind::Density)
        .map(|values| (values, false));
    coordinates.chain(sizes).chain(aggregated).collect()
}

async fn slices(plot: &Plot, builder: &mut GeometryBuilder<'_>) -> Result<(Summary, Derived)> {
    Error::check_limit("slices in a pie", plot.rows() as u64, MAX_SLICES)?;
    let values = builder.read_column(&plot.coordinates[0]).await?;
    let colors = builder.read_column(&plot.color_columns()[0]).await?;
    let rows: Vec<_> =
        values.into_iter().zip(colors).filter(|(value, _)| !value.is_nan()).collect();
    let total: f64 = rows.iter().map(|(value, _)| value).sum();
    let are_sound = total.is_finite() && rows.iter().all(|&(value, _)| value >= 0.0);
    ChartError::check(are_sound, "values of a pie", "zero or more, with a finite sum")?;
    let slices =
        rows.iter().filter(|(value, _)| *value > 0.0).map(|&(value, color)| [value / total, color]);
    Ok((Summary { points: rows.len() as u64, ..Summary::EMPTY }, Derived::Slices(slices.collect())))
}
