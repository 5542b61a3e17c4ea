//! From columns to plots that have a mark for each row.

use super::counts::totals;
use super::groups::{Group, split};
use super::roles::{MAX_SERIES, Roles};
use super::rows::{uncovered_bars, unwrap_clock, with_gaps};
use super::{ChartKind, ChartOptions, Content, Series, Tally};
use crate::chart::Plot;
use crate::table::Table;
use crate::table::cell::quoted;
use crate::table::data::{ColumnData, GAP, all_rows, warn_of_gaps};
use crate::table::error::{ErrorKind, Result, option};
use crate::table::infer::Form;

/// `groups` has one for each panel.
pub fn build(
    table: &Table,
    roles: &Roles,
    groups: Vec<Group>,
    options: &ChartOptions,
) -> Result<Content> {
    let color = roles.color.map(|column| ColumnData::any(table, column)).transpose()?;
    if let Some(ColumnData { name, .. }) = color.as_ref().filter(|color| too_many(color)) {
        let fault = format!("{} has over {MAX_SERIES} names, too many for colours", quoted(name));
        return Err(ErrorKind::limit(MAX_SERIES).because(fault));
    }
    let builder = Builder { table, options, groups, color };
    match options.kind() {
        Some(ChartKind::Histogram) => builder.histogram(&roles.ys),
        Some(ChartKind::Box) => builder.boxes(roles),
        Some(ChartKind::Pie) => builder.pie(roles),
        Some(kind) if kind.is_3d() => builder.in_space(roles, kind),
        kind => builder.against_x(roles, kind),
    }
}

fn too_many(color: &ColumnData) -> bool {
    color.categories().is_some_and(|names| names.len() > MAX_SERIES)
}

pub struct Builder<'a> {
    pub table: &'a Table,
    pub options: &'a ChartOptions,
    pub groups: Vec<Group>,
    /// Until the groups are divided by it.
    pub color: Option<ColumnData>,
}

/// The columns of a chart that has a mark for each row.
struct Columns {
    x: ColumnData,
    /// Those on the first axis, and then those on the second.
    ys: Vec<ColumnData>,
    on_first_axis: usize,
    errors: Vec<ColumnData>,
    size: Option<ColumnData>,
    vectors: Option<(ColumnData, ColumnData)>,
}

impl Builder<'_> {
    fn against_x(mut self, roles: &Roles, kind: Option<ChartKind>) -> Result<Content> {
        let x = self.x(roles, kind)?;
        if roles.ys.is_empty() {
            return self.count_names(x);
        }
        let columns = self.read(x, roles, kind)?;
        let kind = kind.unwrap_or_else(|| self.suitable_kind(&columns));
        if let (Some((u, v)), None) = (&columns.vectors, &self.color) {
            self.color = lengths(u, v);
        }
        let has_overlaps = self.arrange(&columns, kind)?;
        let is_stacked = self.options.is_stacked;
        let places =
            if is_stacked { columns.x.distinct(&all_rows(self.table)).0 } else { Vec::new() };
        let series = self.series_for(&columns.ys, |number, rows| {
            let (x, y) = (&columns.x, &columns.ys[number]);
            if number >= columns.on_first_axis {
                // A line stands out against bars and areas, whose scale is another.
                let kind = if kind == ChartKind::Scatter { kind } else { ChartKind::Line };
                (self.plot(&columns, kind, number, rows).with_y2(true), without_gaps(rows))
            } else if is_stacked {
                let (heights, tally) = totals(x, Some(y), &places, rows);
                let plot = if kind == ChartKind::Bar { Plot::bars } else { Plot::area };
                (plot(places.clone(), heights).with_stacked(true), tally)
            } else if has_overlaps && columns.errors.is_empty() {
                let shown = uncovered_bars(x, y, self.color.as_ref(), rows);
                let tally = Tally::Offset([(rows.len() - shown.len()) as i64, 0]);
                (self.plot(&columns, kind, number, &shown), tally)
            } else {
                (self.plot(&columns, kind, number, rows), without_gaps(rows))
            }
        })?;
        let Columns { x, mut ys, on_first_axis, .. } = columns;
        let y2 = Some(ys.split_off(on_first_axis)).filter(|ys| !ys.is_empty());
        let counts = (kind == ChartKind::Density).then(|| ColumnData::numbers("count", Vec::new()));
        let (y, y2) = (shared_axis(ys)?, y2.map(shared_axis).transpose()?);
        let color = self.color.or(counts).unwrap_or_default();
        Ok(Content { series, x, y, y2, color, ..Content::default() })
    }

    fn x(&self, roles: &Roles, kind: Option<ChartKind>) -> Result<ColumnData> {
        let table = self.table;
        let Some(column) = roles.x else { return Ok(ColumnData::row_numbers(table.len())) };
        if let Some(clock) = roles.clock {
            return ColumnData::moments(table, column, clock);
        }
        let mut x = ColumnData::positions(table, column)?;
        if table.form(column) == Form::Clock && x.is_time() {
            // A scatter of many days shows what the time of day does.
            let is_daily = matches!(kind, Some(ChartKind::Scatter | ChartKind::Density));
            unwrap_clock(table, &mut x, &self.runs(), is_daily);
        }
        Ok(x)
    }

    /// The rows of each line that could be drawn, with its gaps.
    fn runs(&self) -> Vec<Vec<u32>> {
        let by_name = self.names().map(|names| split(&self.groups, names));
        let groups = by_name.as_ref().unwrap_or(&self.groups);
        groups.iter().map(|group| with_gaps(self.table, &group.rows)).collect()
    }

    fn names(&self) -> Option<&ColumnData> {
        self.color.as_ref().filter(|color| color.categories().is_some())
    }

    fn read(&self, x: ColumnData, roles: &Roles, kind: Option<ChartKind>) -> Result<Columns> {
        let (table, ChartOptions { x_axis, y_axis, y2_axis, .. }) = (self.table, self.options);
        let has_names_up = roles.ys.len() == 1 && kind == Some(ChartKind::Scatter);
        let read_y = if has_names_up { ColumnData::any } else { ColumnData::numeric };
        let ys = roles.ys.iter().chain(&roles.y2s).map(|&y| read_y(table, y));
        let ys: Vec<_> = ys.collect::<Result<_>>()?;
        let errors = roles.errors.iter().map(|&at| ColumnData::numeric(table, at));
        let errors: Vec<_> = errors.collect::<Result<_>>()?;
        let [size, u, v] = [roles.size, roles.u, roles.v]
            .map(|at| at.map(|at| ColumnData::numeric(table, at)).transpose());
        let (size, vectors, on_first_axis) = (size?, u?.zip(v?), roles.ys.len());

        x.warn_of_gaps(table, x_axis.is_log);
        warn_of_gaps(table, &ys[..on_first_axis], y_axis.is_log);
        warn_of_gaps(table, &ys[on_first_axis..], y2_axis.is_log);
        size.iter().for_each(|size| size.warn_of_gaps(table, true));
        vectors.iter().flat_map(|(u, v)| [u, v]).for_each(|part| part.warn_of_gaps(table, false));
        Ok(Columns { x, ys, on_first_axis, errors, size, vectors })
    }

    /// The kind of chart that suits the rows.
    fn suitable_kind(&self, Columns { x, size, .. }: &Columns) -> ChartKind {
        let is_in_order = || self.runs().iter().all(|rows| x.is_in_order(rows));
        match () {
            () if size.is_some() => ChartKind::Scatter,
            () if x.categories().is_some() => ChartKind::Bar,
            () if self.options.is_stacked => ChartKind::Area,
            () if self.color.is_none() && is_in_order() => ChartKind::Line,
            () if self.names().is_some() && self.has_repeats(x) && is_in_order() => ChartKind::Line,
            () => ChartKind::Scatter,
        }
    }

    fn has_repeats(&self, x: &ColumnData) -> bool {
        self.groups.iter().any(|group| x.distinct(&group.rows).1)
    }

    /// Divides and orders the rows as `kind` needs them, and tells whether bars share a place.
    fn arrange(&mut self, Columns { x, size, .. }: &Columns, kind: ChartKind) -> Result<bool> {
        let (table, options) = (self.table, self.options);
        match kind {
            _ if options.is_stacked => self.split_or_refuse("stacks")?,
            ChartKind::Area => self.split_or_refuse("areas")?,
            ChartKind::Line => self.split(),
            ChartKind::Bar if self.has_repeats(x) => self.split(),
            ChartKind::Scatter if options.has_series_by_name && size.is_none() => self.split(),
            _ => {}
        }
        if let Some(size) = size.as_ref().filter(|_| kind == ChartKind::Scatter) {
            // Large bubbles would hide small ones.
            let size = |&row: &u32| size.values[row as usize];
            self.groups
                .iter_mut()
                .for_each(|it| it.rows.sort_by(|a, b| size(b).total_cmp(&size(a))));
        }
        if matches!(kind, ChartKind::Line | ChartKind::Area) && !options.is_stacked {
            self.groups.iter_mut().for_each(|group| group.rows = with_gaps(table, &group.rows));
            if self.groups.iter().any(|group| group.rows.contains(&GAP)) {
                table.note("a line breaks at each blank line".into());
            }
        }
        let has_repeats = (kind == ChartKind::Bar || options.is_stacked) && self.has_repeats(x);
        if has_repeats && options.is_stacked {
            table.note(format!("{} has repeats, whose values are added up", quoted(&x.name)));
        } else if has_repeats {
            table.warn(format!("{} has repeats, whose bars hide one another", quoted(&x.name)));
        }
        Ok(has_repeats)
    }

    /// The plot of the y with this `number`.
    fn plot(&self, columns: &Columns, kind: ChartKind, number: usize, rows: &[u32]) -> Plot {
        let (across, up) = (columns.x.column(rows), columns.ys[number].column(rows));
        let mut plot = match (kind, &columns.vectors) {
            (_, Some((u, v))) => Plot::field(across, up, u.column(rows), v.column(rows)),
            (ChartKind::Line, _) => Plot::line(across, up),
            (ChartKind::Area, _) => Plot::area(across, up),
            (ChartKind::Bar, _) => Plot::bars(across, up),
            (ChartKind::Density, _) => Plot::density(across, up),
            _ => Plot::scatter(across, up),
        };
        if let Some(size) = &columns.size {
            plot = plot.with_areas(size.column(rows), size.label());
        }
        if let Some(errors) = columns.errors.get(number) {
            plot = plot.with_y_errors(errors.column(rows));
        }
        match &self.color {
            Some(color) => plot.with_color_values(color.column(rows)),
            None => plot,
        }
    }

    /// Divides the rows by the names in the colour column, which then colours no single mark.
    pub fn split(&mut self) {
        if let Some(names) = self.color.take_if(|color| color.categories().is_some()) {
            self.groups = split(&self.groups, &names);
        }
    }

    /// The same for `marks` that stand for many rows, and so cannot take a colour from each.
    pub fn split_or_refuse(&mut self, marks: &str) -> Result<()> {
        self.split();
        if self.color.is_some() {
            let text = option("text");
            let fault = format!("{marks} are coloured by names; give {text} for that column");
            return Err(ErrorKind::UnsuitableColumn.because(fault));
        }
        Ok(())
    }

    /// In each panel, a series for each column in each group. `plot` gets the column's number.
    pub fn series_for(
        &self,
        columns: &[ColumnData],
        plot: impl Fn(usize, &[u32]) -> (Plot, Tally),
    ) -> Result<Vec<Series>> {
        let mut series = Vec::new();
        for groups in self.groups.chunk_by(|a, b| a.panel == b.panel) {
            let count = columns.len() * groups.len();
            if count > MAX_SERIES {
                let fault = format!("{count} series are over the limit of {MAX_SERIES}");
                return Err(ErrorKind::limit(MAX_SERIES).because(fault));
            }
            for (number, column) in columns.iter().enumerate() {
                series.extend(groups.iter().map(|Group { name, rows, .. }| {
                    let called = |column: &str| match name {
                        Some(name) if columns.len() > 1 => format!("{column}: {name}"),
                        Some(name) => name.clone(),
                        None => column.into(),
                    };
                    // An axis title says all there is to say of a lone column.
                    let is_alone = columns.len() == 1 && name.is_none();
                    let label = if is_alone { String::new() } else { called(column.label()) };
                    let (plot, tally) = plot(number, rows);
                    let plot = plot.with_name(label).with_normalized(self.options.is_normalized);
                    Series::new(called(&column.name), plot, tally)
                }));
            }
        }
        Ok(series)
    }
}

pub fn without_gaps(rows: &[u32]) -> Tally {
    Tally::Offset([0, -(rows.iter().filter(|&&row| row == GAP).count() as i64)])
}

/// What stands for all of `columns` on their axis.
pub fn shared_axis(mut columns: Vec<ColumnData>) -> Result<ColumnData> {
    if let Some(odd) = columns.iter().find(|column| column.meaning != columns[0].meaning) {
        let [first, odd] = [&columns[0], odd].map(|column| quoted(&column.name));
        let fault = format!("{first} and {odd} cannot share an axis, as only one holds dates");
        return Err(ErrorKind::UnsuitableColumn.because(fault));
    }
    if columns.len() > 1 {
        columns[0].title.clear();
    }
    Ok(columns.swap_remove(0))
}

/// The vectors' lengths, unless they are all about the same. A colour bar then gives their scale.
fn lengths(u: &ColumnData, v: &ColumnData) -> Option<ColumnData> {
    let lengths: Vec<_> = u.values.iter().zip(&v.values).map(|(u, v)| u.hypot(*v)).collect();
    let finite = lengths.iter().copied().filter(|length| length.is_finite());
    let varies = finite.clone().reduce(f64::min)? < 0.99 * finite.reduce(f64::max)?;
    varies.then(|| ColumnData::numbers(&format!("length of ({}, {})", u.name, v.name), lengths))
}
