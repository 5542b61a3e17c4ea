//! Summarising a figure's data, to choose its axes and colours.

mod bars;
mod bins;
mod boxes;
mod colors;
mod density;
mod levels;
mod plot;

use kurbo::Size;

use super::axis::{COLOR, X, Y, Y2};
use super::column::Meaning;
use super::geometry::GeometryBuilder;
use super::layout::Grid;
use super::limits::{Limits, MARGIN};
use super::plot::PlotKind;
use super::scale::{Scale, View};
use super::{Axis, Camera, Chart, ChartError, Figure, Plot, Theme};
use crate::Result;

pub use bars::Bars;
pub use boxes::Boxes;
pub use colors::settle_colors;
pub use density::{Density, count_densities};
pub use plot::{Derived, MeasuredPlot};

/// The limits of x, y, the second y and the colours.
type Axes = [Limits; 4];

pub struct Measured<'a> {
    pub chart: &'a Chart,
    pub plots: Vec<MeasuredPlot>,
    pub view: View,
    pub camera: Camera,
    /// The colour axis, if a plot uses it.
    pub colors: Option<Scale>,
    /// For equal steps along it, how far along the colour map each is. Empty if that is just as far.
    color_shares: Vec<f64>,
    /// Where the theme's colours for categories begin, after those of plots.
    pub first_category: usize,
    /// For each axis, the first chart that it is shared with.
    pub groups: [usize; 4],
    color_limits: Limits,
}

/// Measures each chart. `cell` is the room for one cell of the `grid`, in logical pixels.
pub async fn figure<'a>(
    figure: &'a Figure,
    grid: &Grid,
    cell: Size,
    builder: &mut GeometryBuilder<'_>,
) -> Result<Vec<Measured<'a>>> {
    for chart in &figure.charts {
        chart.check()?;
        let mut columns = chart.plots.iter().flat_map(Plot::columns);
        columns.try_for_each(|(_, column)| column.check_device(builder.device()))?;
    }
    let groups = figure.sharing.map(|sharing| grid.groups(sharing));
    let mut plots: Vec<_> = figure
        .charts
        .iter()
        .map(|chart| Vec::from_iter(chart.plots.iter().map(Plot::completed)))
        .collect();
    plots.iter_mut().flatten().try_for_each(|plot| plot.load_tensors(builder))?;
    let [x, y, y2, color] =
        [X, Y, Y2, COLOR].map(|axis| blank_limits(&figure.charts, &mut plots, axis, &groups[axis]));
    let (blank, mut limits, mut charts) = ([x?, y?, y2?, color?], Vec::new(), Vec::new());

    for (index, ((chart, plots), slot)) in
        figure.charts.iter().zip(plots).zip(&grid.slots).enumerate()
    {
        let mut axes = blank.each_ref().map(|all| all[index].clone());
        let size = Size::new(cell.width * slot[0].len() as f64, cell.height * slot[1].len() as f64);
        let (plots, first_category) =
            measure_plots(plots, &mut axes, &figure.theme, size, builder).await?;
        for (annotation, axis) in chart.annotations.iter().flat_map(|it| [(it, X), (it, Y)]) {
            axes[axis].include_given(annotation.values_on(axis), MARGIN);
        }
        let (groups, color_limits) = (groups.each_ref().map(|it| it[index]), axes[COLOR].clone());
        charts.push(Measured {
            chart,
            plots,
            view: Vec::new(),
            camera: chart.camera,
            colors: None,
            color_shares: Vec::new(),
            first_category,
            groups,
            color_limits,
        });
        limits.push(axes);
    }

    for (index, measured) in charts.iter_mut().enumerate() {
        for axis in [X, Y]
            .into_iter()
            .chain((measured.chart.has_y2() || measured.chart.is_3d()).then_some(Y2))
        {
            let members =
                || (0..limits.len()).filter(|&other| groups[axis][other] == groups[axis][index]);
            let mut shared = limits[index][axis].emptied();
            members().for_each(|other| shared.merge(&limits[other][axis]));
            // Pictures and lists of names are read from the top.
            let are_names = matches!(shared.meaning, Meaning::Categories(_));
            let runs_down = |plot: &Plot| {
                plot.page_axes()[1] == axis && (plot.is_image() || plot.is_horizontal && are_names)
            };
            let is_reversed =
                members().any(|other| figure.charts[other].plots.iter().any(runs_down));
            measured.view.push(shared.settle(is_reversed)?);
        }
    }
    settle_colors(&mut charts, builder).await?;
    Ok(charts)
}

/// One axis of each chart, with nothing on it yet. The columns of a group come to the same terms.
fn blank_limits(
    charts: &[Chart],
    plots: &mut [Vec<Plot>],
    axis: usize,
    groups: &[usize],
) -> Result<Vec<Limits>, ChartError> {
    let mut all = Vec::<Limits>::new();
    for (index, &group) in groups.iter().enumerate() {
        if group < index {
            all.push(all[group].clone());
            continue;
        }
        let members = || charts.iter().zip(groups).filter(|it| *it.1 == group).map(|it| it.0);
        let any =
            |is_it: &dyn Fn(&Plot) -> bool| members().any(|chart| chart.plots.iter().any(is_it));
        let settings = members().map(|chart| chart.axis(axis)).fold(Axis::new(), Axis::or);
        let own = plots.iter_mut().zip(groups).filter(|it| *it.1 == group).flat_map(|it| it.0);
        let columns = own.flat_map(|plot| plot.columns_on(axis)).collect();
        let limits = all.push_mut(Limits::new(
            charts[index].axis_name(axis),
            settings,
            columns,
            any(&|plot| plot.has_numbers_on(axis)),
        )?);
        let shows_counts =
            axis == COLOR && any(&|plot| plot.kind == PlotKind::Density && plot.colors.is_none());
        limits.is_log |=
            shows_counts && limits.axis.kind.is_none() && limits.meaning == Meaning::Numbers;
    }
    Ok(all)
}

/// Also returns how many of the theme's colours the plots take.
async fn measure_plots(
    plots: Vec<Plot>,
    axes: &mut Axes,
    theme: &Theme,
    cell: Size,
    builder: &mut GeometryBuilder<'_>,
) -> Result<(Vec<MeasuredPlot>, usize)> {
    let overlap =
        |kind| plots.iter().filter(|plot| plot.kind == kind && !plot.is_stacked).count() > 1;
    let (histograms_overlap, mut measured, mut taken) =
        (overlap(PlotKind::Histogram), Vec::<MeasuredPlot>::new(), 0);
    let has_picture = plots.iter().any(|plot| {
        matches!(plot.kind, PlotKind::Cells(_) | PlotKind::FilledContours(_) | PlotKind::Density)
    });
    for plot in plots {
        let is_unnamed_band = plot.kind == PlotKind::Band && plot.name.is_empty();
        let line = measured.last().filter(|last| {
            is_unnamed_band && matches!(last.plot.kind, PlotKind::Line | PlotKind::Band)
        });
        let is_plain_flow = matches!(plot.kind, PlotKind::Streamlines(_)) && !has_picture;
        let takes_color = match plot.kind {
            PlotKind::Line => true,
            PlotKind::Surface(_) => plot.colors.is_none(),
            kind if kind == PlotKind::Density || kind.grid().is_some() && !is_plain_flow => false,
            _ => plot.colors.is_none() && line.is_none(),
        };
        let color = if takes_color {
            theme.color(taken)
        } else {
            line.map_or(if plot.kind.grid().is_some() { theme.text } else { theme.muted }, |line| {
                line.color
            })
        };
        taken += usize::from(takes_color && plot.color.is_none());
        let opacity = plot.opacity.unwrap_or(match plot.kind {
            PlotKind::Histogram if histograms_overlap => 0.6,
            PlotKind::Band => 0.22,
            PlotKind::Area if !plot.is_stacked => 0.3,
            _ if plot.area_title().is_some() && plot.alphas.is_none() => 0.75,
            _ => 1.0,
        });
        let color = plot.color.unwrap_or(color);
        let has_levels_in_color = matches!(plot.kind, PlotKind::Contours(_))
            && plot.color.is_none()
            && !has_picture
            && axes[COLOR].meaning == Meaning::Numbers;
        measured
            .push_mut(MeasuredPlot::new(plot, color, opacity, axes, builder).await?)
            .uses_color_axis |= has_levels_in_color;
    }

    bins::count(&mut measured, axes, builder).await?;
    bars::place(&mut measured, axes);
    bars::stack(&mut measured, builder)?;
    for plot in &mut measured {
        plot.extend_axes(axes, cell, builder).await?;
    }
    Ok((measured, taken))
}

impl Measured<'_> {
    /// Whether x counts something, such as years, so that ticks between its values mean nothing.
    pub fn has_whole_x(&self) -> bool {
        let x = &self.view[X];
        let is_whole = |it: &MeasuredPlot| it.plot.axis_of(0) == Some(X) && it.has_whole_places();
        // On a longer axis the ticks are whole anyway, and the rows need not be looked at.
        (1.0..40.0).contains(&(x.max().floor() - x.min().ceil()))
            && x.meaning == Meaning::Numbers
            && self.plots.iter().any(|measured| measured.summary.points > 0)
            && self.plots.iter().all(is_whole)
    }

    pub fn has_equal_scales(&self) -> bool {
        let needs_them = self.chart.is_pie() || self.chart.plots.iter().any(Plot::is_image);
        self.chart.has_equal_scales.unwrap_or(needs_them)
    }
}
