//! Lines, markers and arrows in three dimensions.

use super::roles::Roles;
use super::rows::with_gaps;
use super::series::{Builder, without_gaps};
use super::{ChartKind, Content};
use crate::chart::Plot;
use crate::table::data::ColumnData;
use crate::table::error::Result;

impl Builder<'_> {
    pub fn in_space(mut self, roles: &Roles, kind: ChartKind) -> Result<Content> {
        let (table, options) = (self.table, self.options);
        let read = |column: Option<usize>, above_zero| {
            let data = column.map(|at| ColumnData::numeric(table, at)).transpose()?;
            data.iter().for_each(|data| data.warn_of_gaps(table, above_zero));
            Ok(data.unwrap_or_default())
        };
        let x = read(roles.x, options.x_axis.is_log)?;
        let y = read(roles.ys.first().copied(), options.y_axis.is_log)?;
        let z = read(roles.z, options.z_axis.is_log)?;
        let vectors = [read(roles.u, false)?, read(roles.v, false)?, read(roles.w, false)?];
        let size = read(roles.size, true)?;
        if kind == ChartKind::Line3d || options.has_series_by_name && roles.size.is_none() {
            self.split();
        }
        if kind == ChartKind::Line3d {
            self.groups.iter_mut().for_each(|group| group.rows = with_gaps(table, &group.rows));
        }
        let series = self.series_for(std::slice::from_ref(&z), |_, rows| {
            let [x, y, z] = [&x, &y, &z].map(|data| data.column(rows));
            let mut plot = match kind {
                ChartKind::Line3d => Plot::line_3d(x, y, z),
                ChartKind::Scatter3d => Plot::scatter_3d(x, y, z),
                _ => Plot::field_3d([x, y, z], vectors.each_ref().map(|part| part.column(rows))),
            };
            if roles.size.is_some() {
                plot = plot.with_areas(size.column(rows), size.label());
            }
            let colors = self.color.iter().map(|color| color.column(rows));
            (colors.fold(plot, Plot::with_color_values), without_gaps(rows))
        })?;
        let color = self.color.unwrap_or_default();
        Ok(Content { series, x, y, z: Some(z), color, ..Content::default() })
    }
}
