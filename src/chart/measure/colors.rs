//! Settling the colour axes, and the colour of a value.

use peniko::Color;

use super::{Derived, Measured, MeasuredPlot};
use crate::Result;
use crate::chart::axis::COLOR;
use crate::chart::column::Meaning;
use crate::chart::geometry::GeometryBuilder;
use crate::chart::plot::PlotKind;
use crate::chart::{ColorMap, Theme};

/// Until a density has been counted, its colour bar has the widest labels that are usual.
const USUAL_COUNT: f64 = 1e4;

/// Gives each chart whose plots use it a colour axis. Call it again once densities are counted.
pub async fn settle_colors(
    charts: &mut [Measured<'_>],
    _builder: &mut GeometryBuilder<'_>,
) -> Result<()> {
    for index in 0..charts.len() {
        let own = &charts[index];
        if !own.plots.iter().any(MeasuredPlot::uses_color_axis) {
            continue;
        }
        let mut limits = own.color_limits.emptied();
        for member in charts.iter().filter(|other| other.groups[COLOR] == own.groups[COLOR]) {
            limits.merge(&member.color_limits);
            for density in member.plots.iter().filter(|it| it.plot.kind == PlotKind::Density) {
                let most = if let Derived::Counts(.., most) = density.derived {
                    most
                } else if density.summary.points > 0 {
                    USUAL_COUNT
                } else {
                    0.0
                };
                limits.include([1.0, most.max(5.0)], 0.0);
            }
        }
        if let (ColorMap::BlueRed, Some([low, high])) = (own.chart.color_map, limits.included())
            && limits.meaning == Meaning::Numbers
            && !limits.is_log
            && (low..high).contains(&0.0)
        {
            limits.include([-high, -low], 0.0);
        }
        charts[index].colors = Some(limits.settle(false)?);
    }
    Ok(())
}

impl Measured<'_> {
    /// The colour at `share` of the way along its colour axis.
    pub fn color_at(&self, share: f64) -> Color {
        let [red, green, blue, _] = self.chart.color_map.at(share);
        Color::from_rgb8(red, green, blue)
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
