//! Which columns a chart shows, as the options say or else as the table suggests.

use super::{ChartKind, ChartOptions};
use crate::table::Table;
use crate::table::cell::Kind;
use crate::table::error::{ErrorKind, Result, TableError, option};

/// Past this, neither colours nor a legend tell series apart.
pub const MAX_SERIES: usize = 256;

/// The columns for each role. With no x, rows are numbered.
#[derive(Default)]
pub struct Roles {
    pub x: Option<usize>,
    pub ys: Vec<usize>,
    pub size: Option<usize>,
    pub color: Option<usize>,
    pub u: Option<usize>,
    pub v: Option<usize>,
}

impl Roles {
    /// The columns that the options name.
    pub fn named(table: &Table, options: &ChartOptions) -> Result<Self> {
        let find = |name: &Option<String>| name.as_ref().map(|name| table.find(name)).transpose();
        Ok(Self {
            x: find(&options.x)?,
            ys: options.ys.iter().map(|name| table.find(name)).collect::<Result<_>>()?,
            size: find(&options.size)?,
            color: find(&options.color)?,
            u: find(&options.u)?,
            v: find(&options.v)?,
        })
    }

    /// Gives a column to each role that `kind` needs and no option names.
    pub fn complete(mut self, table: &Table, kind: Option<ChartKind>) -> Result<Self> {
        match kind {
            Some(ChartKind::Histogram) => {
                self.ys.extend(self.x.take());
                if self.ys.is_empty() {
                    self.ys.push(
                        self.next(table, "x").or_else(|error| self.first(table).ok_or(error))?,
                    );
                }
            }
            Some(ChartKind::Field) => {
                let called =
                    |roles: &Self, name| table.find(name).ok().filter(|&at| !roles.has(at));
                self.u = self.u.or(called(&self, "u"));
                self.v = self.v.or(called(&self, "v"));
                self.take_two(table)?;
                self.u = Some(self.u.map_or_else(|| self.next(table, "u"), Ok)?);
                self.v = Some(self.v.map_or_else(|| self.next(table, "v"), Ok)?);
            }
            Some(ChartKind::Density) => self.take_two(table)?,
            Some(ChartKind::Heatmap) => {
                let unused = |roles: &Self| (0..table.width()).find(|&at| !roles.has(at));
                self.x = self.x.or(unused(&self));
                self.ys.extend(unused(&self).filter(|_| self.ys.is_empty()));
                self.color = Some(self.color.map_or_else(|| self.next(table, "color"), Ok)?);
            }
            _ => self.take_series(table, kind)?,
        }
        let count = self.ys.len();
        if count > MAX_SERIES {
            let y = option("y");
            let fault = format!("{count} series are over the limit of {MAX_SERIES}; give {y}");
            return Err(ErrorKind::limit(MAX_SERIES).because(fault));
        }
        Ok(self)
    }

    fn take_two(&mut self, table: &Table) -> Result<()> {
        self.x = Some(self.x.map_or_else(|| self.next(table, "x"), Ok)?);
        if self.ys.is_empty() {
            self.ys.push(self.next(table, "y")?);
        }
        Ok(())
    }

    fn take_series(&mut self, table: &Table, kind: Option<ChartKind>) -> Result<()> {
        let spare = self.spare(table).take(2).count() + self.ys.len();
        if self.x.is_none() {
            let wants_numbers =
                kind == Some(ChartKind::Scatter) || kind.is_none() && self.size.is_some();
            let numbers = self.spare(table).next().filter(|_| wants_numbers && spare > 1);
            // A table's only numbers are its y.
            let is_needed = |&at: &usize| spare == 1 && table.kind(at) == Kind::Number;
            self.x = numbers.or(self.first(table).filter(|at| !is_needed(at)));
        }
        if self.ys.is_empty() {
            let unused = (0..table.width()).filter(|&at| !self.has(at));
            unused.for_each(|column| table.warn_if_mixed(column, "is not drawn"));
            // Colours and sizes have one meaning in a chart.
            let most = if self.size.or(self.color).is_some() { 1 } else { usize::MAX };
            let numbers = self.spare(table).filter(|&at| table.kind(at) != Kind::Time);
            self.ys = numbers.take(most).collect();
        }
        let can_count = self.x.is_some_and(|x| table.kind(x) == Kind::Text)
            && kind.is_none_or(|kind| kind == ChartKind::Bar);
        if self.ys.is_empty() && !can_count { Err(none_left(table, "y")) } else { Ok(()) }
    }

    fn has(&self, column: usize) -> bool {
        let singles = [self.x, self.size, self.color, self.u, self.v];
        singles.contains(&Some(column)) || self.ys.contains(&column)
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

    fn next(&self, table: &Table, role: &str) -> Result<usize> {
        self.spare(table).next().ok_or_else(|| none_left(table, role))
    }
}

fn none_left(table: &Table, role: &str) -> TableError {
    let (role, all) = (option(role), table.listing());
    let fault = format!("no column of numbers is left for {role}; the columns are {all}");
    ErrorKind::MissingColumn.because(fault)
}
