//! From columns to plots.

use anyhow::ensure;
use windrule::chart::Plot;

use super::data::{Data, all_rows};
use super::heatmap;
use super::look::Look;
use super::roles::{Cast, Kind, MAX_SERIES, Roles};
use super::table::{Table, quoted};

/// What a chart shows. Of its columns, only the titles and meanings matter from here on.
pub struct Content {
    pub series: Vec<Series>,
    pub x: Data,
    pub y: Data,
    pub color: Data,
    /// Whether y runs down the page, as the rows of a table do.
    pub runs_down: bool,
}

pub struct Series {
    pub name: String,
    pub plot: Plot,
    /// The rows that are skipped before the plot sees them.
    pub left_out: u64,
}

/// Some of the rows, and their name if they are not all.
type Group = (Option<String>, Vec<u32>);

pub fn arrange(table: &Table, roles: &Roles, look: &Look) -> anyhow::Result<Content> {
    let kind = roles.kind().or(look.implied_kind().filter(|_| roles.size.is_none()));
    let named = roles.named(table)?;
    if kind == Some(Kind::Heatmap) {
        return heatmap::arrange(table, named);
    }
    let cast = named.complete(table, kind)?;
    let color = cast.color.map(|column| Data::any(table, column)).transpose()?;
    if let Some(Data { name, .. }) = color.as_ref().filter(|color| too_many(color)) {
        anyhow::bail!("{} has over {MAX_SERIES} names, too many for colours", quoted(name));
    }
    let job = Job { table, look, rows: all_rows(table), color };
    match kind {
        Some(Kind::Histogram) => job.histogram(&cast.ys),
        _ => job.against_x(&cast, kind),
    }
}

fn too_many(color: &Data) -> bool {
    color.categories().is_some_and(|names| names.len() > MAX_SERIES)
}

struct Job<'a> {
    table: &'a Table,
    look: &'a Look,
    rows: Vec<u32>,
    color: Option<Data>,
}

impl Job<'_> {
    fn against_x(mut self, cast: &Cast, kind: Option<Kind>) -> anyhow::Result<Content> {
        let (table, [log_x, log_y]) = (self.table, self.look.logs());
        let x = cast.x.map_or(Ok(Data::row_numbers(table.len())), |x| Data::positions(table, x))?;
        if cast.ys.is_empty() {
            return self.tally(x);
        }
        let has_names_up = cast.ys.len() == 1 && kind == Some(Kind::Scatter);
        let read_y = if has_names_up { Data::any } else { Data::values };
        let ys: Vec<_> = cast.ys.iter().map(|&y| read_y(table, y)).collect::<Result<_, _>>()?;
        let [size, u, v] =
            [cast.size, cast.u, cast.v].map(|at| at.map(|at| Data::values(table, at)).transpose());
        let (size, vectors) = (size?, u?.zip(v?));

        x.warn_of_gaps(table, log_x);
        ys.iter().for_each(|y| y.warn_of_gaps(table, log_y));
        size.iter().for_each(|size| size.warn_of_gaps(table, true));
        vectors.iter().flat_map(|(u, v)| [u, v]).for_each(|part| part.warn_of_gaps(table, false));

        let kind =
            kind.unwrap_or_else(|| if size.is_some() { Kind::Scatter } else { self.suit(&x) });
        if let Some(size) = size.as_ref().filter(|_| kind == Kind::Scatter) {
            // Large bubbles would hide small ones.
            let size = |&row: &u32| size.values[row as usize];
            self.rows.sort_by(|a, b| size(b).total_cmp(&size(a)));
        }
        if let (Some((u, v)), None) = (&vectors, &self.color) {
            self.color = lengths(u, v);
        }
        let is_split = kind == Kind::Line || kind == Kind::Bar && x.distinct(&self.rows).1;
        let groups = self.groups(is_split);
        if kind == Kind::Bar && groups.iter().any(|(_, rows)| x.distinct(rows).1) {
            table.warn(format!("{} has repeats, whose bars hide one another", quoted(&x.name)));
        }
        let series = self.each(&ys, &groups, |y, rows| {
            let (across, up) = (x.column(rows), y.column(rows));
            let mut plot = match (kind, &vectors) {
                (_, Some((u, v))) => Plot::field(across, up, u.column(rows), v.column(rows)),
                (Kind::Line, _) => Plot::line(across, up),
                (Kind::Bar, _) => Plot::bars(across, up),
                (Kind::Density, _) => Plot::density(across, up),
                _ => Plot::scatter(across, up),
            };
            if let Some(size) = &size {
                plot = plot.with_areas(size.column(rows), size.label());
            }
            match &self.color {
                Some(color) => plot.with_color_values(color.column(rows)),
                None => plot,
            }
        })?;
        let counts = (kind == Kind::Density).then(|| Data::numbers("count", Vec::new()));
        let color = self.color.or(counts).unwrap_or_default();
        Ok(Content { series, x, y: shared(ys)?, color, runs_down: false })
    }

    /// The kind of chart that suits the rows.
    fn suit(&self, x: &Data) -> Kind {
        let has_repeats = || x.distinct(&self.rows).1;
        let is_line = || match &self.color {
            None => x.is_in_order(&self.rows),
            Some(color) if color.categories().is_some() => {
                has_repeats() && split(color).iter().all(|(_, rows)| x.is_in_order(rows))
            }
            Some(_) => false,
        };
        match () {
            () if x.categories().is_some() => Kind::Bar,
            () if is_line() => Kind::Line,
            () => Kind::Scatter,
        }
    }

    fn histogram(mut self, columns: &[usize]) -> anyhow::Result<Content> {
        let read = if columns.len() == 1 { Data::positions } else { Data::values };
        let mut counted: Vec<_> =
            columns.iter().map(|&at| read(self.table, at)).collect::<Result<_, _>>()?;
        if counted[0].categories().is_some() {
            return self.tally(counted.remove(0));
        }
        counted.iter().for_each(|values| values.warn_of_gaps(self.table, self.look.logs()[0]));
        let groups = self.counted_groups()?;
        let series = self.each(&counted, &groups, |x, rows| Plot::histogram(x.column(rows)))?;
        Ok(Content::of_counts(series, shared(counted)?))
    }

    /// A bar for each name, as high as it is common.
    fn tally(mut self, x: Data) -> anyhow::Result<Content> {
        x.warn_of_gaps(self.table, false);
        let (names, groups) = (x.categories().unwrap_or_default().len(), self.counted_groups()?);
        let mut series = self.each(std::slice::from_ref(&x), &groups, |x, rows| {
            let mut counts = vec![0.0; names];
            x.at(rows)
                .filter(|name| name.is_finite())
                .for_each(|name| counts[name as usize] += 1.0);
            Plot::bars((0..names).map(|name| name as f64).collect::<Vec<_>>(), counts)
        })?;
        for (series, (_, rows)) in series.iter_mut().zip(&groups) {
            series.left_out = x.at(rows).filter(|name| name.is_nan()).count() as u64;
        }
        Ok(Content::of_counts(series, x))
    }

    /// The rows of each name in the colour column, which then has done its part, or else all rows.
    fn groups(&mut self, is_split: bool) -> Vec<Group> {
        match self.color.take_if(|color| is_split && color.categories().is_some()) {
            Some(color) => split(&color),
            None => vec![(None, std::mem::take(&mut self.rows))],
        }
    }

    fn counted_groups(&mut self) -> anyhow::Result<Vec<Group>> {
        let groups = self.groups(true);
        ensure!(self.color.is_none(), "counts are coloured by names; give --text for that column");
        Ok(groups)
    }

    /// A series for each column in each group.
    fn each(
        &self,
        columns: &[Data],
        groups: &[Group],
        plot: impl Fn(&Data, &[u32]) -> Plot,
    ) -> anyhow::Result<Vec<Series>> {
        let count = columns.len() * groups.len();
        ensure!(count <= MAX_SERIES, "{count} series are over the limit of {MAX_SERIES}");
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
            Series {
                name: called(&column.name),
                plot: plot(column, rows).with_name(label),
                left_out: 0,
            }
        });
        Ok(series.collect())
    }
}

impl Content {
    fn of_counts(series: Vec<Series>, x: Data) -> Self {
        let y = Data::numbers("count", Vec::new());
        Self { series, x, y, color: Data::default(), runs_down: false }
    }
}

fn split(by: &Data) -> Vec<Group> {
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
fn shared(mut columns: Vec<Data>) -> anyhow::Result<Data> {
    if let Some(odd) = columns.iter().find(|column| column.meaning != columns[0].meaning) {
        let [first, odd] = [&columns[0], odd].map(|column| quoted(&column.name));
        anyhow::bail!("{first} and {odd} cannot share an axis, as only one holds dates");
    }
    if columns.len() > 1 {
        columns[0].title.clear();
    }
    Ok(columns.swap_remove(0))
}

/// The vectors' lengths, unless they are all about the same. A colour bar then gives their scale.
fn lengths(u: &Data, v: &Data) -> Option<Data> {
    let lengths: Vec<_> = u.values.iter().zip(&v.values).map(|(u, v)| u.hypot(*v)).collect();
    let finite = lengths.iter().copied().filter(|length| length.is_finite());
    let varies = finite.clone().reduce(f64::min)? < 0.99 * finite.reduce(f64::max)?;
    varies.then(|| Data::numbers(&format!("length of ({}, {})", u.name, v.name), lengths))
}
