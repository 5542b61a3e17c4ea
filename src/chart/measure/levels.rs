//! Choosing the levels of contours.

use super::MeasuredPlot;
use crate::chart::ChartError;
use crate::chart::limits::Limits;
use crate::chart::plot::{MAX_LEVELS, PlotKind};
use crate::chart::ticks::{self, Step};

const USUAL_STEPS: usize = 15;

/// The plot's levels, if it has any. The colour axis makes room for them if the plot uses it.
pub fn choose(measured: &MeasuredPlot, colors: &mut Limits) -> Result<Vec<f64>, ChartError> {
    let (plot, [low, high]) = (&measured.plot, measured.summary.extents[0]);
    let is_filled = matches!(plot.kind, PlotKind::FilledContours(_));
    if measured.summary.points == 0 || !(is_filled || matches!(plot.kind, PlotKind::Contours(_))) {
        return Ok(Vec::new());
    }
    let levels = match &plot.levels {
        Some(levels) => levels.clone(),
        None => {
            // An axis that holds just the values has the fixed limits, and widens a single value.
            let mut alone = colors.emptied();
            alone.include([if colors.is_log && low <= 0.0 { 1e-6 * high } else { low }, high], 0.0);
            let (scale, steps) = (alone.settle(false)?, plot.level_count.unwrap_or(USUAL_STEPS));
            let (mut levels, mut ends) = (Vec::new(), [scale.min(), scale.max()]);
            if scale.is_log {
                levels.extend(
                    ticks::choices(&scale, steps)
                        .next()
                        .into_iter()
                        .flatten()
                        .map(|tick| tick.value),
                );
            } else {
                let step = Step::at_least((ends[1] - ends[0]) / steps as f64);
                levels.extend(step.counts(ends[0], ends[1]).map(|count| step.times(count)));
                ends = [(ends[0] / step.times(1)).floor(), (ends[1] / step.times(1)).ceil()]
                    .map(|count| step.times(count as i64));
            }
            levels.retain(|&level| {
                ends[0] < level && level < ends[1] && (is_filled || low < level && level < high)
            });
            levels.truncate(MAX_LEVELS - 2);
            if is_filled {
                colors.include(ends, 0.0);
                // The outer bands take whatever lies past a fixed limit.
                return Ok([&[ends[0].min(low)], &levels[..], &[ends[1].max(high)]].concat());
            }
            levels
        }
    };
    if measured.uses_color_axis {
        colors.include(levels.iter().copied(), 0.0);
        colors.include([low, high].into_iter().filter(|_| !is_filled), 0.0);
    }
    Ok(levels)
}
