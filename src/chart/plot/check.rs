//! Refusing a plot whose columns or settings make no sense.

use super::{MAX_LEVELS, MAX_PATTERN, Plot, PlotKind};
use crate::chart::column::Meaning;
use crate::chart::{ChartError, MAX_BINS, theme};
use crate::{Error, Result};

impl Plot {
    pub(in crate::chart) fn check(&self) -> Result<()> {
        let expected = self.rows();
        Error::check_limit("rows in a plot", expected as u64, u32::MAX.into())?;
        let is_one_box = self.kind == PlotKind::Boxes && self.coordinates[0].len() == 1;
        let mut columns = self.columns().skip(is_one_box.into());
        if let Some((what, column)) = columns.find(|(_, column)| column.len() != expected) {
            return Err(Error::LengthMismatch { what, expected, found: column.len() });
        }
        self.check_uses()?;
        Ok(self.check_ranges()?)
    }

    fn check_uses(&self) -> Result<(), ChartError> {
        use PlotKind::*;
        let kind = self.kind;
        let has_markers = matches!(kind, Line | Scatter);
        let has_rows = has_markers || matches!(kind, Field | Bars | Cells(_));
        let takes_errors = |along_bars| has_markers || (kind == Bars && along_bars);
        let has_errors = self.errors.iter().any(Option::is_some);
        let uses = [
            (
                "colour of its own",
                self.color.is_some(),
                !matches!(kind, Cells(_) | Density | Pie | FilledContours(_)),
            ),
            (
                "column of colours",
                self.colors.is_some(),
                has_rows
                    || kind.is_3d()
                    || (matches!(kind, Pie | Density) && self.color_values().is_some()),
            ),
            ("column of alphas", self.alphas.is_some(), has_rows),
            (
                "width",
                self.width.is_some(),
                has_errors
                    || matches!(
                        kind,
                        Line | Field
                            | Area
                            | Boxes
                            | Contours(_)
                            | Streamlines(_)
                            | Line3d
                            | Field3d
                    ),
            ),
            ("opacity", self.opacity.is_some(), !kind.is_3d()),
            ("dashes", !self.dashes.is_empty(), kind == Line),
            ("steps", self.steps.is_some(), matches!(kind, Line | Band | Area)),
            (
                "marker",
                self.marker.is_some() || self.hides_markers,
                has_markers || matches!(kind, Line3d | Scatter3d),
            ),
            (
                "size",
                self.size.is_some(),
                has_markers
                    || matches!(
                        kind,
                        Field | Density | Streamlines(_) | Line3d | Scatter3d | Field3d
                    ),
            ),
            ("column of sizes", self.sizes.is_some(), has_markers || kind == Scatter3d),
            ("errors in x", self.errors[0].is_some(), takes_errors(self.is_horizontal)),
            ("errors in y", self.errors[1].is_some(), takes_errors(!self.is_horizontal)),
            ("normalising", self.is_normalized, matches!(kind, Field | Histogram | Field3d)),
            ("full size", self.full_size.is_some(), matches!(kind, Field | Field3d)),
            ("horizontal form", self.is_horizontal, matches!(kind, Bars | Histogram | Boxes)),
            ("stacking", self.is_stacked, matches!(kind, Bars | Histogram | Area)),
            ("second y axis", self.is_on_y2, kind != Pie && !kind.is_3d()),
            ("aggregate", self.aggregate.is_some(), kind == Density),
            (
                "levels",
                self.levels.is_some() || self.level_count.is_some(),
                matches!(kind, Contours(_) | FilledContours(_)),
            ),
            ("labels", self.has_labels, matches!(kind, Contours(_))),
            ("number of bins", self.bins.is_some(), kind == Histogram),
            ("bar width", self.bar_width.is_some(), matches!(kind, Bars | Boxes)),
            ("edges", self.edges.iter().any(Option::is_some), kind.grid().is_some()),
            ("partitions", self.partitions.is_some(), kind.counts_rows()),
        ];
        let Some((setting, ..)) = uses.into_iter().find(|&(_, is_set, is_used)| is_set && !is_used)
        else {
            return Ok(());
        };
        let kind = match kind {
            Line => "a line",
            Scatter => "a scatter plot",
            Field => "a vector field",
            Bars => "a plot of bars",
            Histogram => "a histogram",
            Density => "a density",
            Band => "a band",
            Area => "an area",
            Boxes => "a box plot",
            Pie => "a pie",
            Surface(_) => "a surface",
            Line3d => "a 3D line",
            Scatter3d => "a 3D scatter plot",
            Field3d => "a 3D vector field",
            Contours(_) => "a plot of contour lines",
            FilledContours(_) => "a plot of filled contours",
            Streamlines(_) => "a plot of streamlines",
            Cells(_) => "a heat map or image",
        };
        Err(ChartError::UselessSetting { kind, setting })
    }

    fn check_ranges(&self) -> Result<(), ChartError> {
        let check = ChartError::check;
        let dashes = self.dashes.iter().map(|&dash| (Some(dash), "length of a dash or gap"));
        for (length, setting) in dashes.chain([(self.width, "width"), (self.size, "size")]) {
            length.map_or(Ok(()), |length| ChartError::check_length(length, setting))?;
        }
        check(self.dashes.len() <= MAX_PATTERN, "lengths of dashes and gaps", "at most 32")?;
        check(self.color.is_none_or(theme::is_finite), "colour", "finite")?;
        let is_opaque = self.color.is_none_or(|color| color.components[3] >= 1.0);
        check(is_opaque || !self.kind.is_3d(), "colour of a 3D plot", "opaque")?;
        let is_share = |opacity| (0.0..=1.0).contains(&opacity);
        check(self.opacity.is_none_or(is_share), "opacity", "from 0 to 1")?;
        let is_bins = |bins| (1..=MAX_BINS).contains(&bins);
        check(self.bins.is_none_or(is_bins), "number of bins", "from 1 to 4096")?;
        let are_levels = |levels: &Vec<f64>| {
            let least = if matches!(self.kind, PlotKind::FilledContours(_)) { 2 } else { 1 };
            (least..=MAX_LEVELS).contains(&levels.len())
                && levels.iter().all(|it| it.is_finite())
                && levels.is_sorted_by(|a, b| a < b)
        };
        check(
            self.levels.as_ref().is_none_or(are_levels),
            "levels",
            "finite, rising, at most 64, and enough for a line or a band",
        )?;
        check(
            self.level_count.is_none_or(|count| (1..=60).contains(&count)),
            "number of levels",
            "from 1 to 60",
        )?;
        let has_squares = matches!(self.kind, PlotKind::Cells(_))
            || self.kind.grid().is_none_or(|nodes| self.rows() == 0 || !nodes.contains(&1));
        check(has_squares, "grid of this kind of plot", "at least two nodes across and two up")?;
        let has_numbers = self
            .color_values()
            .is_some_and(|values| !matches!(values.meaning(), Meaning::Categories(_)));
        check(
            self.aggregate.is_none() || has_numbers,
            "colour values of a density with an aggregate",
            "numbers or times",
        )?;
        let is_width = |width: f64| width > 0.0 && width.is_finite();
        check(self.full_size.is_none_or(is_width), "full size", "finite and above 0")?;
        check(self.bar_width.is_none_or(is_width), "bar width", "finite and above 0")
    }
}
