//! Standing bars and boxes side by side, and stacking bars and areas.

use super::{Axes, Derived, MeasuredPlot};
use crate::Result;
use crate::chart::column::Meaning;
use crate::chart::geometry::{Formula, GeometryBuilder};
use crate::chart::limits::{Limits, MARGIN};
use crate::chart::plot::PlotKind;
use crate::chart::scale::warp;
use crate::chart::{ChartError, Column};

/// The share of the gap between two places that their bars fill, and their boxes.
const BAR_SHARE: f64 = 0.8;
const BOX_SHARE: f64 = 0.64;

pub struct Bars {
    pub sides: [Column; 2],
    /// What is added to each side, warped.
    pub offsets: [f64; 2],
    pub tops: Column,
    /// Where they start, if not at zero.
    pub feet: Option<Column>,
}

/// Stands the plots of bars and boxes along each axis side by side. A stack takes one place.
pub fn place(plots: &mut [MeasuredPlot], axes: &Axes) {
    for (index, axis) in axes.iter().enumerate() {
        let is_here = |it: &&mut MeasuredPlot| {
            matches!(it.plot.kind, PlotKind::Bars | PlotKind::Boxes) && it.plot.axes()[0] == index
        };
        let here: Vec<_> = plots.iter_mut().filter(is_here).collect();
        let gap = match axis.meaning {
            Meaning::Categories(_) => None,
            _ => here.iter().filter_map(|it| least_gap(it, axis.is_log)).reduce(f64::min),
        };
        let first_in_stack =
            |own: usize| here.iter().position(|other| are_stacked(other, here[own])).unwrap_or(own);
        let firsts: Vec<_> = (0..here.len()).map(first_in_stack).collect();
        let places_before = |end| (0..end).filter(|&index| firsts[index] == index).count() as f64;
        let (count, unit) =
            (places_before(here.len()), if axis.is_log { 10_f64.log2() } else { 1.0 });

        for (measured, &first) in here.into_iter().zip(&firsts) {
            let share = if measured.plot.kind == PlotKind::Boxes { BOX_SHARE } else { BAR_SHARE };
            let width =
                measured.plot.bar_width.map_or(share * gap.unwrap_or(1.0), |width| width * unit);
            let offsets =
                [0.0, 1.0].map(|side| width * ((places_before(first) + side) / count - 0.5));
            if let Derived::Boxes(boxes) = &mut measured.derived {
                boxes.offsets = offsets;
            } else if let [places, tops] = &measured.plot.coordinates[..] {
                let (sides, tops) = ([places.clone(), places.clone()], tops.clone());
                measured.derived = Derived::Bars(Bars { sides, offsets, tops, feet: None });
            }
        }
    }
}

fn are_stacked(a: &MeasuredPlot, b: &MeasuredPlot) -> bool {
    a.plot.is_stacked
        && b.plot.is_stacked
        && a.plot.kind == b.plot.kind
        && a.plot.axes() == b.plot.axes()
}

/// Between two of its places, warped.
fn least_gap(measured: &MeasuredPlot, is_log: bool) -> Option<f64> {
    let between = |places: &mut dyn Iterator<Item = f64>| {
        let mut places: Vec<_> =
            places.map(|it| warp(it, is_log)).filter(|it| it.is_finite()).collect();
        places.sort_unstable_by(f64::total_cmp);
        places.array_windows().map(|[a, b]| b - a).filter(|&gap| gap > 0.0).reduce(f64::min)
    };
    let gap = match (&measured.derived, measured.plot.coordinates[0].host_values()) {
        (Derived::Boxes(boxes), _) => between(&mut boxes.each.iter().map(|it| it.0))?,
        (_, Some(places)) => between(&mut places.iter().copied())?,
        _ => {
            let [low, high] = measured.summary.extents[0].map(|value| warp(value, is_log));
            (high - low) / (measured.plot.rows() as f64 - 1.0)
        }
    };
    (gap > 0.0 && gap.is_finite()).then_some(gap)
}

/// Lifts each stacked plot onto those before it, and gives each area its two sides.
pub fn stack(plots: &mut [MeasuredPlot], builder: &mut GeometryBuilder<'_>) -> Result<()> {
    // For each plot of a stack so far: its index, its places, and the totals up and down.
    let mut layers = Vec::<(usize, Column, [Column; 2])>::new();
    for index in 0..plots.len() {
        let measured = &plots[index];
        let (places, heights) = match (&measured.derived, &measured.plot.coordinates[..]) {
            (Derived::Bars(bars), _) if measured.plot.is_stacked => (&bars.sides[0], &bars.tops),
            (_, [x, y]) if measured.plot.kind == PlotKind::Area => (x, y),
            _ => continue,
        };
        let below = layers.iter().rfind(|layer| are_stacked(&plots[layer.0], measured));
        let is_aligned = below.is_none_or(|layer| are_alike(&layer.1, places));
        ChartError::check(is_aligned, "places of stacked plots", "the same, row for row")?;

        let formula = Formula::Stack { diverges: measured.plot.kind != PlotKind::Area };
        let [up, down] = [0, 1].map(|total| below.map(|layer| &layer.2[total]));
        let [feet, tops, up, down] = builder.derive(formula, [Some(heights), up, down])?;
        layers.push((index, places.clone(), [up, down]));
        match &mut plots[index].derived {
            Derived::Bars(bars) => (bars.feet, bars.tops) = (Some(feet), tops),
            derived => *derived = Derived::Band([feet, tops]),
        }
    }
    Ok(())
}

/// Columns in buffers are taken on trust, if they are equally long.
fn are_alike(a: &Column, b: &Column) -> bool {
    let differ = |(a, b): (&f64, &f64)| a != b && !a.is_nan() && !b.is_nan();
    a.len() == b.len()
        && a.host_values()
            .zip(b.host_values())
            .is_none_or(|(a, b)| !a.iter().zip(b.iter()).any(differ))
}

/// Makes room for bars, a histogram, boxes or an area.
pub async fn extend_axes(
    measured: &MeasuredPlot,
    axes: &mut Axes,
    builder: &mut GeometryBuilder<'_>,
) -> Result<()> {
    let ([along, up], [places, mut values, ..]) = (measured.plot.axes(), measured.summary.extents);
    let (offsets, tops) = match &measured.derived {
        Derived::Bars(bars) => (bars.offsets, Some(&bars.tops)),
        Derived::Boxes(boxes) => (boxes.offsets, None),
        Derived::Band([_, tops]) => ([0.0; 2], Some(tops)),
        _ => return Ok(()),
    };
    let sides = [0, 1].map(|end| warp(places[end], axes[along].is_log) + offsets[end]);
    let margin = if measured.plot.kind == PlotKind::Area { 0.0 } else { MARGIN / 2.0 };
    axes[along].include_warped(sides, margin);

    let Some(tops) = tops else {
        axes[up].include(values, MARGIN);
        return Ok(());
    };
    if measured.plot.is_stacked || measured.plot.kind == PlotKind::Histogram {
        values = builder.summarize(&[(tops, axes[up].is_log)]).await?.extents[0];
    }
    include_heights(&mut axes[up], values);
    Ok(())
}

/// Bars grow from zero. A log axis has none, so its floor lies well under the lowest bar.
fn include_heights(axis: &mut Limits, [low, high]: [f64; 2]) {
    // A short bar's margin must not lift the others off the axis.
    let tips = [(low < 0.0).then_some(low), (high > 0.0).then_some(high)];
    axis.include(tips.into_iter().flatten(), MARGIN);
    axis.include([if axis.is_log { low / 3.0 } else { 0.0 }], 0.0);
}
