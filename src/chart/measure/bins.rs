//! Choosing the bins that a chart's histograms share, and filling them.

use super::{Axes, Bars, Derived, MeasuredPlot};
use crate::chart::column::Meaning;
use crate::chart::geometry::{Count, GeometryBuilder};
use crate::chart::limits::{Limits, MARGIN, extent};
use crate::chart::plot::PlotKind;
use crate::chart::ticks::Step;
use crate::chart::{Column, MAX_BINS};
use crate::{Error, Result};

const DAY: f64 = 86_400.0;

pub async fn count(
    plots: &mut [MeasuredPlot],
    axes: &mut Axes,
    builder: &mut GeometryBuilder<'_>,
) -> Result<()> {
    for (index, axis) in axes.iter_mut().enumerate() {
        let has_values = |it: &&mut MeasuredPlot| {
            it.plot.kind == PlotKind::Histogram
                && it.summary.points > 0
                && it.plot.axes()[0] == index
        };
        let histograms: Vec<_> = plots.iter_mut().filter(has_values).collect();
        let Some(values) = extent(histograms.iter().flat_map(|it| it.summary.extents[0])) else {
            continue;
        };
        let rows = histograms.iter().map(|it| it.summary.points).max().unwrap_or(0);
        let are_whole = histograms.iter().all(|it| it.has_whole_places());
        for histogram in histograms {
            let edges = edges(axis, values, histogram.plot.bins, rows, are_whole)?;
            let [counts] = histogram.plot.count([Count::Bins(edges.clone())], builder)?;
            let tops = match histogram.plot.is_normalized {
                true => densities(&builder.fetch(&counts).await?, &edges),
                false => Column::from(&counts),
            };
            axis.include([edges[0], edges[edges.len() - 1]], MARGIN / 2.0);
            let sides = [edges[..edges.len() - 1].into(), edges[1..].into()];
            histogram.derived = Derived::Bars(Bars { sides, offsets: [0.0; 2], tops, feet: None });
        }
    }
    Ok(())
}

/// The heights at which the areas of the bins add up to one.
fn densities(counts: &[u32], edges: &[f64]) -> Column {
    let total = counts.iter().map(|&count| f64::from(count)).sum::<f64>().max(1.0);
    let bins = counts.iter().zip(edges.array_windows());
    bins.map(|(&count, [low, high])| f64::from(count) / total / (high - low)).collect()
}

fn edges(
    x: &Limits,
    values: [f64; 2],
    bins: Option<usize>,
    rows: u64,
    are_whole: bool,
) -> Result<Vec<f64>> {
    if let Meaning::Categories(names) = &x.meaning {
        Error::check_limit("names in a histogram", names.len() as u64, MAX_BINS as u64)?;
        return Ok((0..=names.len().max(1)).map(|edge| edge as f64 - 0.5).collect());
    }
    // An axis that holds just the values has the fixed limits, and widens a single value.
    let mut alone = x.emptied();
    alone.include(values, 0.0);
    let scale = alone.settle(false)?;
    let [low, high] = [scale.min().min(values[0]), scale.max().max(values[1])];
    let [low, high] = [x.fixed()[0].unwrap_or(low), x.fixed()[1].unwrap_or(high)];

    // Rice's rule.
    let suitable = (2.0 * (rows as f64).cbrt()).clamp(5.0, 200.0);
    if bins.is_some() || x.is_log {
        let bins = bins.unwrap_or(suitable as usize);
        let inner = (1..bins).map(|edge| match (edge as f64, bins as f64) {
            (edge, bins) if x.is_log => {
                10_f64.powf(between([low.log10(), high.log10()], edge, bins))
            }
            (edge, bins) => between([low, high], edge, bins),
        });
        return Ok([low]
            .into_iter()
            .chain(inner.map(|edge| edge.clamp(low, high)))
            .chain([high])
            .collect());
    }

    // Round steps are coarser than the one that was asked for, by half as much again on average.
    let size = (high - low) / suitable / 1.5;
    let (unit, shift) = match x.meaning {
        Meaning::Times { epoch } if size > DAY / 2.0 => (DAY, epoch.rem_euclid(DAY as i64) as f64),
        _ => (1.0, 0.0),
    };
    let step = Step::at_least(if are_whole || unit > 1.0 { (size / unit).max(1.0) } else { size });
    // A bin for each whole number is centred on it.
    let shift = if are_whole && step.times(1) == 1.0 && unit == 1.0 { 0.5 } else { shift };
    let edge = |count| step.times(count) * unit - shift;
    let near = |value: f64| ((value + shift) / unit / step.times(1)) as i64;
    let first =
        (near(low) - 2..near(low) + 2).rfind(|&count| edge(count) <= low).unwrap_or(near(low));
    // Whole numbers on the last edge get a bin of their own, so that all bins hold as many.
    let is_past = |&count: &i64| edge(count) > high || (edge(count) == high && !are_whole);
    let last = (near(high) - 1..near(high) + 3).find(is_past).unwrap_or(near(high));
    Ok((first..=last.max(first + 1)).map(edge).collect())
}

/// Dividing last makes three tenths of the way from 0 to 1 the `f64` that 0.3 reads as.
fn between([low, high]: [f64; 2], edge: f64, bins: f64) -> f64 {
    let exact = (low * (bins - edge) + high * edge) / bins;
    if exact.is_finite() { exact } else { low + (high - low) / bins * edge }
}
