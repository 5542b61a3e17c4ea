//! From columns to plots.

use super::roles::{MAX_SERIES, Roles};
use super::rows::{uncovered_bars, unwrap_clock, with_gaps};
use super::{ChartKind, ChartOptions, Content, Series};
use crate::chart::Plot;
use crate::table::Table;
use crate::table::cell::quoted;
use crate::table::data::{ColumnData, GAP, all_rows, warn_of_gaps};
use crate::table::error::{ErrorKind, Result, option};
use crate::table::infer::Form;

/// Some of the rows, and their name if they are not all.
type Group = (Option<String>, Vec<u32>);

pub fn build(table: &Table, roles: &Roles, options: &ChartOptions) -> Result<Content> {
    let color = roles.color.map(|column| ColumnData::any(table, column)).transpose()?;
    if let Some(ColumnData { name, .. }) = color.as_ref().filter(|color| too_many(color)) {
        let fault = format!("{} has over {MAX_SERIES} names, too many for colours", quoted(name));
        return Err(ErrorKind::limit(MAX_SERIES).because(fault));
    }
    let logs = [options.x_axis.is_log, options.y_axis.is_log];
    let builder = Builder { table, logs, rows: all_rows(table), color };
    match options.kind() {
        Some(ChartKind::Histogram) => builder.histogram(&roles.ys),
        kind => builder.against_x(roles, kind),
    }
}

fn too_many(color: &ColumnData) -> bool {
    color.categories().is_some_and(|names| names.len() > MAX_SERIES)
}

struct Builder<'a> {
    table: &'a Table,
    /// Whether x and y are logarithmic.
    logs: [bool; 2],
    rows: Vec<u32>,
    color: Option<ColumnData>,
}

impl Builder<'_> {
    fn against_x(mut self, roles: &Roles, kind: Option<ChartKind>) -> Result<Content> {
        let (table, [log_x, log_y]) = (self.table, self.logs);
        let x = self.x(roles, kind)?;
        if roles.ys.is_empty() {
            return self.count_names(x);
        }
        let has_names_up = roles.ys.len() == 1 && kind == Some(ChartKind::Scatter);
        let read_y = if has_names_up { ColumnData::any } else { ColumnData::numeric };
        let ys: Vec<_> = roles.ys.iter().map(|&y| read_y(table, y)).collect::<Result<_>>()?;
        let [size, u, v] = [roles.size, roles.u, roles.v]
            .map(|at| at.map(|at| ColumnData::numeric(table, at)).transpose());
        let (size, vectors) = (size?, u?.zip(v?));

        x.warn_of_gaps(table, log_x);
        warn_of_gaps(table, &ys, log_y);
        size.iter().for_each(|size| size.warn_of_gaps(table, true));
        vectors.iter().flat_map(|(u, v)| [u, v]).for_each(|part| part.warn_of_gaps(table, false));

        let kind = kind.unwrap_or_else(|| {
            if size.is_some() { ChartKind::Scatter } else { self.suitable_kind(&x) }
        });
        if let Some(size) = size.as_ref().filter(|_| kind == ChartKind::Scatter) {
            // Large bubbles would hide small ones.
            let size = |&row: &u32| size.values[row as usize];
            self.rows.sort_by(|a, b| size(b).total_cmp(&size(a)));
        }
        if let (Some((u, v)), None) = (&vectors, &self.color) {
            self.color = lengths(u, v);
        }
        let is_split =
            kind == ChartKind::Line || kind == ChartKind::Bar && x.distinct(&self.rows).1;
        let mut groups = self.groups(is_split);
        let has_overlaps =
            kind == ChartKind::Bar && groups.iter().any(|(_, rows)| x.distinct(rows).1);
        if has_overlaps {
            table.warn(format!("{} has repeats, whose bars hide one another", quoted(&x.name)));
        }
        if kind == ChartKind::Line {
            groups.iter_mut().for_each(|(_, rows)| *rows = with_gaps(table, rows));
            if groups.iter().any(|(_, rows)| rows.contains(&GAP)) {
                table.note("a line breaks at each blank line".into());
            }
        }
        let series = self.series_for(&ys, &groups, |y, all| {
            let uncovered = has_overlaps.then(|| uncovered_bars(&x, y, self.color.as_ref(), all));
            let rows = uncovered.as_deref().unwrap_or(all);
            let (across, up) = (x.column(rows), y.column(rows));
            let mut plot = match (kind, &vectors) {
                (_, Some((u, v))) => Plot::field(across, up, u.column(rows), v.column(rows)),
                (ChartKind::Line, _) => Plot::line(across, up),
                (ChartKind::Bar, _) => Plot::bars(across, up),
                (ChartKind::Density, _) => Plot::density(across, up),
                _ => Plot::scatter(across, up),
            };
            if let Some(size) = &size {
                plot = plot.with_areas(size.column(rows), size.label());
            }
            if let Some(color) = &self.color {
                plot = plot.with_color_values(color.column(rows));
            }
            (plot, all.len() - rows.len())
        })?;
        let counts = (kind == ChartKind::Density).then(|| ColumnData::numbers("count", Vec::new()));
        let color = self.color.or(counts).unwrap_or_default();
        Ok(Content { series, x, y: shared_axis(ys)?, color, runs_down: false })
    }

    fn x(&self, roles: &Roles, kind: Option<ChartKind>) -> Result<ColumnData> {
        let table = self.table;
        let Some(column) = roles.x else { return Ok(ColumnData::row_numbers(table.len())) };
        if let Some(clock) = roles.clock {
            return ColumnData::moments(table, column, clock);
        }
        let mut x = ColumnData::positions(table, column)?;
        if table.form(column) == Form::Clock && x.is_time() {
            let by_name = self.color.as_ref().filter(|color| color.categories().is_some());
            let groups = by_name.map_or_else(|| vec![(None, self.rows.clone())], split);
            // A scatter of many days shows what the time of day does.
            let is_daily = matches!(kind, Some(ChartKind::Scatter | ChartKind::Density));
            let runs: Vec<_> = groups.iter().map(|(_, rows)| with_gaps(table, rows)).collect();
            unwrap_clock(table, &mut x, &runs, is_daily);
        }
        Ok(x)
    }

    /// The kind of chart that suits the rows.
    fn suitable_kind(&self, x: &ColumnData) -> ChartKind {
        let has_repeats = || x.distinct(&self.rows).1;
        let is_in_order = |rows: &[u32]| x.is_in_order(&with_gaps(self.table, rows));
        let is_line = || match &self.color {
            None => is_in_order(&self.rows),
            Some(color) if color.categories().is_some() => {
                has_repeats() && split(color).iter().all(|(_, rows)| is_in_order(rows))
            }
            Some(_) => false,
        };
        match () {
            () if x.categories().is_some() => ChartKind::Bar,
            () if is_line() => ChartKind::Line,
            () => ChartKind::Scatter,
        }
    }

    fn histogram(mut self, columns: &[usize]) -> Result<Content> {
        let read = if columns.len() == 1 { ColumnData::positions } else { ColumnData::numeric };
        let mut counted: Vec<_> =
            columns.iter().map(|&at| read(self.table, at)).collect::<Result<_>>()?;
        if counted[0].categories().is_some() {
            return self.count_names(counted.remove(0));
        }
        warn_of_gaps(self.table, &counted, self.logs[0]);
        let groups = self.counted_groups()?;
        let series =
            self.series_for(&counted, &groups, |x, rows| (Plot::histogram(x.column(rows)), 0))?;
        Ok(Content::of_counts(series, shared_axis(counted)?))
    }

    /// A bar for each name, as high as it is common.
    fn count_names(mut self, x: ColumnData) -> Result<Content> {
        x.warn_of_gaps(self.table, false);
        let (names, groups) = (x.categories().unwrap_or_default().len(), self.counted_groups()?);
        let mut series = self.series_for(std::slice::from_ref(&x), &groups, |x, rows| {
            let mut counts = vec![0.0; names];
            x.at(rows)
                .filter(|name| name.is_finite())
                .for_each(|name| counts[name as usize] += 1.0);
            (Plot::bars((0..names).map(|name| name as f64).collect::<Vec<_>>(), counts), 0)
        })?;
        for (series, (_, rows)) in series.iter_mut().zip(&groups) {
            series.left_out = x.at(rows).filter(|name| name.is_nan()).count() as u64;
        }
        Ok(Content::of_counts(series, x))
    }

    /// The rows of each name in the colour column, which then colours no single mark; or all rows.
    fn groups(&mut self, is_split: bool) -> Vec<Group> {
        match self.color.take_if(|color| is_split && color.categories().is_some()) {
            Some(color) => split(&color),
            None => vec![(None, std::mem::take(&mut self.rows))],
        }
    }

    fn counted_groups(&mut self) -> Result<Vec<Group>> {
        let groups = self.groups(true);
        if self.color.is_some() {
            let text = option("text");
            let fault = format!("counts are coloured by names; give {text} for that column");
            return Err(ErrorKind::UnsuitableColumn.because(fault));
        }
        Ok(groups)
    }

    /// A series for each column in each group. `plot` also counts the rows that others cover.
    fn series_for(
        &self,
        columns: &[ColumnData],
        groups: &[Group],
        plot: impl Fn(&ColumnData, &[u32]) -> (Plot, usize),
    ) -> Result<Vec<Series>> {
        let count = columns.len() * groups.len();
        if count > MAX_SERIES {
            let fault = format!("{count} series are over the limit of {MAX_SERIES}");
            return Err(ErrorKind::limit(MAX_SERIES).because(fault));
        }
        let pairs =
            columns.iter().flat_map(|column| groups.iter().map(move |group| (column, group)));
        let series = pairs.map(|(column, (group, rows))| {
            let called = |column: &str| match group {
                Some(group) if columns.len() > 1 => format!("{column}: {group}"),
                Some(group) => group.clone(),
                None => column.into(),
            };
            // An axis title says all there is to say of a lone column.
            let is_alone = columns.len() == 1 && group.is_none();
            let label = if is_alone { String::new() } else { called(column.label()) };
            let (plot, covered) = plot(column, rows);
            Series {
                covered: covered as u64,
                gaps: rows.iter().filter(|&&row| row == GAP).count() as u64,
                ..Series::new(called(&column.name), plot.with_name(label))
            }
        });
        Ok(series.collect())
    }
}

impl Content {
    fn of_counts(series: Vec<Series>, x: ColumnData) -> Self {
        let y = ColumnData::numbers("count", Vec::new());
        Self { series, x, y, color: ColumnData::default(), runs_down: false }
    }
}

fn split(by: &ColumnData) -> Vec<Group> {
    let names = by.categories().unwrap_or_default();
    let blank = format!("no {}", by.name);
    let mut groups: Vec<Group> =
        names.iter().chain([&blank]).map(|name| (Some(name.clone()), Vec::new())).collect();
    for (row, &name) in (0..).zip(&by.values) {
        groups[if name.is_nan() { names.len() } else { name as usize }].1.push(row);
    }
    groups.retain(|(_, rows)| !rows.is_empty());
    groups
}

/// What stands for all of `columns` on their axis.
fn shared_axis(mut columns: Vec<ColumnData>) -> Result<ColumnData> {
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
