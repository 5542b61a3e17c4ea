//! Settling the colour axes, and the colour of a value.

use peniko::Color;

use super::{Derived, Measured, MeasuredPlot};
use crate::Result;
use crate::chart::axis::COLOR;
use crate::chart::column::Meaning;
use crate::chart::geometry::GeometryBuilder;
use crate::chart::plot::PlotKind;
use crate::chart::scale::{Map, Scale};
use crate::chart::{ColorMap, Theme};

/// The colours in the table of a colour map, and in that of one which is not spread evenly.
const SHADES: usize = 256;
const UNEVEN_SHADES: usize = 1024;
/// Until a density has been counted, its colour bar has the widest labels that are usual.
const USUAL_COUNT: f64 = 1e4;

/// Gives each chart whose plots use it a colour axis. Call it again once densities are counted.
pub async fn settle_colors(
    charts: &mut [Measured<'_>],
    builder: &mut GeometryBuilder<'_>,
) -> Result<()> {
    for index in 0..charts.len() {
        let own = &charts[index];
        if !own.plots.iter().any(|plot| plot.uses_color_axis) {
            continue;
        }
        let mut limits = own.color_limits.emptied();
        for member in charts.iter().filter(|other| other.groups[COLOR] == own.groups[COLOR]) {
            limits.merge(&member.color_limits);
            for density in member.plots.iter().filter(|it| it.plot.kind == PlotKind::Density) {
                let is_count = density.plot.colors.is_none();
                let [low, high] = match &density.derived {
                    _ if matches!(limits.meaning, Meaning::Categories(_)) => continue,
                    Derived::Density(counted) => counted.extent,
                    _ if is_count && density.summary.points > 0 => [1.0, USUAL_COUNT],
                    _ => density.summary.extents[2],
                };
                limits.include(if is_count { [1.0, high.max(5.0)] } else { [low, high] }, 0.0);
            }
        }
        if let (ColorMap::BlueRed, Some([low, high])) = (own.chart.color_map, limits.included())
            && limits.meaning == Meaning::Numbers
            && !limits.is_log
            && (low..high).contains(&0.0)
        {
            limits.include([-high, -low], 0.0);
        }
        let scale = limits.settle(false)?;
        let members = charts.iter().filter(|other| other.groups[COLOR] == own.groups[COLOR]);
        let users: Vec<_> =
            members.flat_map(|it| &it.plots).filter(|it| it.uses_color_axis).collect();
        let shares = match users[..] {
            _ if own.chart.equalizes_colors => equalized(&scale, &users, builder).await?,
            [MeasuredPlot { plot, derived: Derived::Nodes(_, levels), .. }]
                if matches!(plot.kind, PlotKind::FilledContours(_)) =>
            {
                banded(&scale, levels)
            }
            _ => Vec::new(),
        };
        (charts[index].colors, charts[index].color_shares) = (Some(scale), shares);
    }
    Ok(())
}

/// Each step has the share of all values that lie in it or before it, beyond the first ones.
async fn equalized(
    scale: &Scale,
    users: &[&MeasuredPlot],
    builder: &mut GeometryBuilder<'_>,
) -> Result<Vec<f64>> {
    let map = Map::between(scale.min(), scale.max(), scale.is_log, UNEVEN_SHADES as f64);
    let inner =
        (1..UNEVEN_SHADES).map(|edge| map.invert(edge as f64).clamp(scale.min(), scale.max()));
    let (edges, mut totals) = (
        Vec::from_iter([scale.min()].into_iter().chain(inner).chain([scale.max()])),
        vec![0.0; UNEVEN_SHADES],
    );
    for user in users {
        let values = match (&user.derived, user.plot.kind) {
            (Derived::Density(density), _) => Some(&density.values),
            (_, PlotKind::Density) => None,
            (Derived::Nodes(..), _) => user.plot.color_values().or(user.plot.coordinates.first()),
            _ => user.plot.color_values(),
        };
        let Some(values) = values else { continue };
        let counts = builder.bins(values, &edges)?;
        totals
            .iter_mut()
            .zip(builder.fetch(&counts).await?)
            .for_each(|(total, count)| *total += f64::from(count));
    }
    if scale.start > scale.end {
        totals.reverse();
    }
    let first = totals.iter().copied().find(|&total| total > 0.0).unwrap_or(0.0);
    (1..UNEVEN_SHADES).for_each(|step| totals[step] += totals[step - 1]);
    let rest = totals[UNEVEN_SHADES - 1] - first;
    Ok(totals.iter().filter(|_| rest > 0.0).map(|total| (total - first).max(0.0) / rest).collect())
}

/// Each step has the share at the middle of its band.
fn banded(scale: &Scale, levels: &[f64]) -> Vec<f64> {
    let map = scale.map(1.0);
    let share = |step: usize| {
        let value = map.invert((step as f64 + 0.5) / UNEVEN_SHADES as f64);
        let above = levels.partition_point(|&level| level <= value).clamp(1, levels.len() - 1);
        middle_share(map, [levels[above - 1], levels[above]])
    };
    (0..UNEVEN_SHADES).filter(|_| levels.len() > 1).map(share).collect()
}

fn middle_share(map: Map, band: [f64; 2]) -> f64 {
    let [low, high] = band.map(|level| {
        map.apply(if map.is_log { level.max(f64::MIN_POSITIVE) } else { level }).clamp(0.0, 1.0)
    });
    low.midpoint(high)
}

impl Measured<'_> {
    /// The colour at `share` of the way along its colour axis.
    pub fn color_at(&self, share: f64) -> Color {
        let share = self
            .color_shares
            .get(((share * UNEVEN_SHADES as f64) as usize).min(UNEVEN_SHADES - 1))
            .copied()
            .unwrap_or(share);
        let share = if self.chart.reverses_color_map { 1.0 - share } else { share };
        let [red, green, blue, _] = self.chart.color_map.at(share);
        Color::from_rgb8(red, green, blue)
    }

    pub fn color_of_band(&self, band: [f64; 2]) -> Color {
        self.color_at(self.colors.as_ref().map_or(0.0, |scale| middle_share(scale.map(1.0), band)))
    }

    /// The table of colours for its colour axis, and what takes a value to its place in that.
    pub fn color_table(&self, theme: &Theme, missing: Color) -> Option<(Map, Vec<[u8; 4]>)> {
        self.category_colors(theme, missing).or_else(|| {
            let count = self.color_shares.len().max(SHADES);
            let shade =
                |index| self.color_at(index as f64 / (count - 1) as f64).to_rgba8().to_u8_array();
            Some((self.colors.as_ref()?.map(count as f64), (0..count).map(shade).collect()))
        })
    }

    /// The same if it has names. A number that has none falls in one of the table's ends.
    pub(super) fn category_colors(
        &self,
        theme: &Theme,
        missing: Color,
    ) -> Option<(Map, Vec<[u8; 4]>)> {
        let Meaning::Categories(names) = &self.colors.as_ref()?.meaning else { return None };
        let (count, colors) = (
            names.len() as f64,
            (0..names.len()).map(|index| theme.color(self.first_category + index)),
        );
        let table = [missing]
            .into_iter()
            .chain(colors)
            .chain([missing])
            .map(|it| it.to_rgba8().to_u8_array());
        Some((Map::between(-1.5, count + 0.5, false, count + 2.0), table.collect()))
    }

    pub fn color_of(&self, value: f64, theme: &Theme) -> Color {
        let Some(scale) = self.colors.as_ref().filter(|scale| scale.map(1.0).accepts(value)) else {
            return theme.missing;
        };
        match &scale.meaning {
            Meaning::Categories(names) if value > -0.5 && value < names.len() as f64 - 0.5 => {
                theme.color(self.first_category + value.round() as usize)
            }
            Meaning::Categories(_) => theme.missing,
            _ => self.color_at(scale.map(1.0).apply(value).clamp(0.0, 1.0)),
        }
    }
}
