//! Which columns a chart shows, as the options say or else as the table suggests.

use super::{ChartKind, ChartOptions};
use crate::table::Table;
use crate::table::cell::Kind;
use crate::table::error::{ErrorKind, Result, TableError, option};
use crate::table::infer::Form;
use crate::table::messages::Fault;

/// Past this, neither colours nor a legend tell series apart.
pub const MAX_SERIES: usize = 256;

/// The columns for each role. With no x, rows are numbered.
#[derive(Default)]
pub struct Roles {
    pub x: Option<usize>,
    /// The times of day that go with the dates of x.
    pub clock: Option<usize>,
    pub ys: Vec<usize>,
    /// Those on the second axis.
    pub y2s: Vec<usize>,
    /// The errors of the first ys.
    pub errors: Vec<usize>,
    pub facet: Option<usize>,
    pub size: Option<usize>,
    pub color: Option<usize>,
    pub u: Option<usize>,
    pub v: Option<usize>,
    pub w: Option<usize>,
    pub z: Option<usize>,
    /// The columns that only number the rows, which get no role unless they are named.
    pub indices: Vec<usize>,
}

impl Roles {
    /// The columns that the options name.
    pub fn named(table: &Table, options: &ChartOptions) -> Result<Self> {
        let find = |name: &Option<String>| name.as_ref().map(|name| table.find(name)).transpose();
        let find_all =
            |names: &[String]| names.iter().map(|name| table.find(name)).collect::<Result<_>>();
        Ok(Self {
            x: find(&options.x)?,
            ys: find_all(&options.ys)?,
            y2s: find_all(&options.y2s)?,
            errors: find_all(&options.errors)?,
            facet: find(&options.facet)?,
            size: find(&options.size)?,
            color: find(&options.color)?,
            u: find(&options.u)?,
            v: find(&options.v)?,
            w: find(&options.w)?,
            z: find(&options.z)?,
            ..Self::default()
        })
    }

    /// Gives a column to each role that `kind` needs and no option names.
    pub fn complete(mut self, table: &Table, kind: Option<ChartKind>) -> Result<Self> {
        let (has_x, has_y) = (self.x.is_some(), !self.ys.is_empty());
        let needed = match kind {
            Some(ChartKind::Field3d) => 6,
            Some(ChartKind::Field | ChartKind::Streamlines) => 4,
            Some(kind) if kind.is_grid() || kind.is_3d() => 3,
            Some(ChartKind::Density) => 2,
            _ => 1,
        };
        let indices = (0..table.index_columns()).filter(|&at| !self.has(at));
        self.indices = indices.take(table.width().saturating_sub(needed)).collect();
        match kind {
            Some(ChartKind::Histogram) => {
                self.ys.extend(self.x.take());
                if self.ys.is_empty() {
                    self.ys.push(
                        self.next(table, "x").or_else(|error| self.first(table).ok_or(error))?,
                    );
                }
            }
            Some(ChartKind::Field | ChartKind::Streamlines) => {
                self.take(table, &["x", "y", "u", "v"])?
            }
            Some(ChartKind::Box) => {
                let is_group = |at| table.kind(at) == Kind::Text && table.has_repeats(at);
                self.x = self.x.or((0..table.width()).find(|&at| !self.has(at) && is_group(at)));
                if self.ys.is_empty() {
                    self.ys = self.numbers(table).collect();
                    self.ys.first().ok_or_else(|| none_left(table, "y"))?;
                }
            }
            Some(ChartKind::Pie) => {
                let unused = || (0..table.width()).filter(|&at| !self.has(at));
                let names = unused().find(|&at| table.kind(at) == Kind::Text).or(unused().next());
                self.x = Some(self.x.or(names).ok_or_else(|| none_left(table, "x"))?);
                let is_counted = has_x && self.x.is_some_and(|x| table.has_repeats(x));
                if self.ys.is_empty() && !is_counted {
                    self.ys = self.numbers(table).take(1).collect();
                }
            }
            Some(ChartKind::Density) => self.take(table, &["x", "y"])?,
            Some(ChartKind::Line3d | ChartKind::Scatter3d) => self.take(table, &["x", "y", "z"])?,
            Some(ChartKind::Field3d) => self.take(table, &["x", "y", "z", "u", "v", "w"])?,
            Some(kind) if kind.is_grid() => {
                let unused = |roles: &Self| (0..table.width()).find(|&at| !roles.has(at));
                self.x = self.x.or(unused(&self));
                self.ys.extend(unused(&self).filter(|_| self.ys.is_empty()));
                if kind == ChartKind::Surface && self.z.is_none() {
                    self.z = Some(self.next(table, "z")?);
                } else if self.z.or(self.color).is_none() {
                    self.color = Some(self.next(table, "color")?);
                }
            }
            _ => self.take_series(table, kind)?,
        }
        let count = self.ys.len();
        if count > MAX_SERIES {
            let y = option("y");
            let fault = format!("{count} series are over the limit of {MAX_SERIES}; give {y}");
            return Err(ErrorKind::limit(MAX_SERIES).because(fault));
        }
        let is_x_chosen = !has_x && self.x.is_some_and(|x| x > 0);
        let is_y_chosen =
            !has_y && kind != Some(ChartKind::Histogram) && self.numbers(table).next().is_some();
        if !has_x && !has_y || is_x_chosen || is_y_chosen || self.clock.is_some() {
            table.note(self.describe(table, kind));
        }
        Ok(self)
    }

    /// Gives each of `roles` that has no column the one of its name, or else the next numbers.
    fn take(&mut self, table: &Table, roles: &[&str]) -> Result<()> {
        // In the plane, x and y go by their order alone.
        let by_name = roles.iter().skip(if roles.contains(&"z") { 0 } else { 2 });
        for (&role, is_by_name) in
            by_name.map(|it| (it, true)).chain(roles.iter().map(|it| (it, false)))
        {
            let column = match is_by_name {
                true => table.find(role).ok().filter(|&at| !self.has(at)),
                false => self.spare(table).next(),
            };
            let mut y = self.ys.first().copied();
            let slot = match role {
                "x" => &mut self.x,
                "y" => &mut y,
                "z" => &mut self.z,
                "u" => &mut self.u,
                "v" => &mut self.v,
                _ => &mut self.w,
            };
            *slot = slot.or(column);
            if slot.is_none() && !is_by_name {
                return Err(none_left(table, role));
            }
            self.ys = y.into_iter().collect();
        }
        Ok(())
    }

    fn take_series(&mut self, table: &Table, kind: Option<ChartKind>) -> Result<()> {
        let is_x_named = self.x.is_some();
        if !is_x_named {
            self.take_x(table, kind);
        }
        self.join_clock(table, is_x_named && kind == Some(ChartKind::Scatter));
        if self.ys.is_empty() {
            let unused = (0..table.width()).filter(|&at| !self.has(at));
            unused.for_each(|column| table.warn_if_mixed(column, Fault::NotDrawn));
            // Colours and sizes have one meaning in a chart.
            let most = match self.errors.len() {
                0 if self.size.or(self.color).is_none() => usize::MAX,
                errors => errors.max(1),
            };
            self.ys = self.numbers(table).take(most).collect();
        }
        let names = self.x.filter(|&x| table.kind(x) == Kind::Text);
        if self.ys.is_empty() && names.is_none_or(|names| !table.has_repeats(names)) {
            // The times of a race look like times of day.
            self.ys = self.spare(table).filter(|&at| table.form(at) == Form::Clock).collect();
        }
        let can_count = names.is_some() && kind.is_none_or(|kind| kind == ChartKind::Bar);
        let least = usize::from(!can_count || !self.y2s.is_empty()).max(self.errors.len());
        if self.ys.len() < least { Err(none_left(table, "y")) } else { Ok(()) }
    }

    fn take_x(&mut self, table: &Table, kind: Option<ChartKind>) {
        let spare = self.spare(table).take(2).count() + self.ys.len();
        let numbers = self.numbers(table).take(2).count() + self.ys.len();
        let wants_numbers =
            kind == Some(ChartKind::Scatter) || kind.is_none() && self.size.is_some();
        // A table's only numbers are its y.
        let is_needed = |&at: &usize| spare == 1 && table.kind(at) == Kind::Number;
        let first = (self.spare(table).next().filter(|_| wants_numbers && spare > 1))
            .or(self.first(table).filter(|at| !is_needed(at)));
        let counter = first.filter(|&at| table.counts_rows(at));
        let gives_way = match first.map(|at| (at, table.kind(at))) {
            Some((_, Kind::Time)) => false,
            Some((at, Kind::Text)) => kind != Some(ChartKind::Bar) && table.has_repeats(at),
            _ => !wants_numbers || numbers == 1,
        };
        // Laps and their times are no log.
        let takes_clock = counter.is_none() || numbers > 1;
        let is_timeline = |&at: &usize| match table.form(at) {
            Form::Clock => takes_clock && table.is_running_clock(at),
            _ => table.kind(at) == Kind::Time && table.varies(at),
        };
        let timeline = (gives_way && numbers > 0).then(|| self.spare(table).find(is_timeline));
        self.x = timeline.flatten().or(first).or_else(|| self.indices.pop());
        self.indices.extend(counter.filter(|_| self.x != counter && numbers > 1));
    }

    /// Makes one x of a date and the time of day beside it. `keeps_clock` leaves a clock alone.
    fn join_clock(&mut self, table: &Table, keeps_clock: bool) {
        let Some(x) = self.x else { return };
        let beside = |form| {
            let is_free = |&at: &usize| at < table.width() && !self.has(at);
            [x + 1, x.wrapping_sub(1)]
                .into_iter()
                .filter(is_free)
                .find(|&at| table.form(at) == form)
        };
        let pair = match table.form(x) {
            Form::Days => beside(Form::Clock).map(|clock| (x, clock)),
            Form::Clock if !keeps_clock => beside(Form::Days).map(|days| (days, x)),
            _ => None,
        };
        let has_y = !self.ys.is_empty() || self.numbers(table).next().is_some();
        if let Some((days, clock)) =
            pair.filter(|&(days, clock)| has_y && table.go_together(days, clock))
        {
            (self.x, self.clock) = (Some(days), Some(clock));
        }
    }

    /// Whether `column` is drawn, or is an index.
    pub fn has(&self, column: usize) -> bool {
        let singles =
            [self.x, self.clock, self.size, self.color, self.u, self.v, self.w, self.z, self.facet];
        singles.contains(&Some(column))
            || [&self.ys, &self.y2s, &self.errors, &self.indices]
                .iter()
                .any(|it| it.contains(&column))
    }

    /// The first column that has no role, unless it comes after a y.
    fn first(&self, table: &Table) -> Option<usize> {
        let is_there = |at| table.is_named(at) || table.kind(at) != Kind::Missing;
        (0..table.width())
            .take_while(|at| !self.ys.contains(at))
            .find(|&at| !self.has(at) && is_there(at))
    }

    /// The columns of numbers or dates that have no role.
    fn spare(&self, table: &Table) -> impl Iterator<Item = usize> {
        let holds_values = |at| table.is_empty() || table.kind(at).is_value();
        (0..table.width()).filter(move |&at| !self.has(at) && holds_values(at))
    }

    fn numbers(&self, table: &Table) -> impl Iterator<Item = usize> {
        self.spare(table).filter(|&at| table.kind(at) != Kind::Time)
    }

    fn next(&self, table: &Table, role: &str) -> Result<usize> {
        self.spare(table).next().ok_or_else(|| none_left(table, role))
    }
}

fn none_left(table: &Table, role: &str) -> TableError {
    let (role, all) = (option(role), table.listing());
    let fault = format!("no column of numbers is left for {role}; the columns are {all}");
    ErrorKind::MissingColumn.because(fault)
}
