//! Which columns a chart shows, as the flags say or else as the table suggests.

use anyhow::{Context, ensure};

use super::table::{self, Table};

/// Past this, neither colours nor a legend tell series apart.
pub const MAX_SERIES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    Line,
    Scatter,
    Bar,
    Histogram,
    /// Arrows along --u and --v
    Field,
    /// A matrix, or the --color at each --x and --y
    Heatmap,
    /// Points counted into pixels
    Density,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Columns, by name or by number from 1")]
pub struct Roles {
    /// [default: bars for names along x, lines for an x in order, else a scatter]
    #[arg(long, value_enum)]
    pub kind: Option<Kind>,

    /// Along the horizontal axis [default: the first column]
    #[arg(long, value_name = "COL")]
    pub x: Option<String>,

    /// Along the vertical axis. Repeat it for more series [default: the other numbers]
    #[arg(long, value_name = "COL")]
    pub y: Vec<String>,

    /// The area of each bubble
    #[arg(long, value_name = "COL")]
    pub size: Option<String>,

    /// Names, which get a legend, or numbers or dates, which get a colour bar
    #[arg(long, value_name = "COL")]
    pub color: Option<String>,

    /// The part of each arrow along x
    #[arg(long, value_name = "COL")]
    pub u: Option<String>,

    /// The part of each arrow along y
    #[arg(long, value_name = "COL")]
    pub v: Option<String>,
}

/// The columns for each role. With no x, rows are numbered.
#[derive(Default)]
pub struct Cast {
    pub x: Option<usize>,
    pub ys: Vec<usize>,
    pub size: Option<usize>,
    pub color: Option<usize>,
    pub u: Option<usize>,
    pub v: Option<usize>,
}

impl Roles {
    pub fn kind(&self) -> Option<Kind> {
        self.kind.or(self.u.as_ref().or(self.v.as_ref()).map(|_| Kind::Field))
    }

    /// Refuses flags that the kind has no use for.
    pub fn check(&self) -> Result<(), String> {
        use Kind::*;
        let is_one_of = |kinds: &[Kind]| self.kind().is_none_or(|kind| kinds.contains(&kind));
        let fault = if self.u.is_some() | self.v.is_some() && !is_one_of(&[Field]) {
            "--u and --v are for --kind field"
        } else if self.size.is_some() && !is_one_of(&[Scatter, Line]) {
            "--size is for --kind scatter or line"
        } else if self.color.is_some() && self.kind == Some(Density) {
            "a density's colours are its counts, so it takes no --color"
        } else if self.y.len() > 1 && !is_one_of(&[Line, Scatter, Bar, Histogram]) {
            "this --kind takes one --y"
        } else if self.x.is_some() && !self.y.is_empty() && self.kind == Some(Histogram) {
            "a histogram counts --x, or each --y, but not both"
        } else {
            return Ok(());
        };
        Err(fault.into())
    }

    /// The columns that the flags name.
    pub fn named(&self, table: &Table) -> anyhow::Result<Cast> {
        let find = |name: &Option<String>| name.as_ref().map(|name| table.find(name)).transpose();
        Ok(Cast {
            x: find(&self.x)?,
            ys: self.y.iter().map(|name| table.find(name)).collect::<Result<_, _>>()?,
            size: find(&self.size)?,
            color: find(&self.color)?,
            u: find(&self.u)?,
            v: find(&self.v)?,
        })
    }
}

impl Cast {
    /// Gives a column to each role that `kind` needs and no flag names.
    pub fn complete(mut self, table: &Table, kind: Option<Kind>) -> anyhow::Result<Self> {
        match kind {
            Some(Kind::Histogram) => {
                self.ys.extend(self.x.take());
                if self.ys.is_empty() {
                    self.ys.push(
                        self.next(table, "--x").or_else(|error| self.first(table).ok_or(error))?,
                    );
                }
            }
            Some(Kind::Field) => {
                let called = |cast: &Self, name| table.find(name).ok().filter(|&at| !cast.has(at));
                self.u = self.u.or(called(&self, "u"));
                self.v = self.v.or(called(&self, "v"));
                self.take_two(table)?;
                self.u = Some(self.u.map_or_else(|| self.next(table, "--u"), Ok)?);
                self.v = Some(self.v.map_or_else(|| self.next(table, "--v"), Ok)?);
            }
            Some(Kind::Density) => self.take_two(table)?,
            Some(Kind::Heatmap) => {
                let unused = |cast: &Self| (0..table.width()).find(|&at| !cast.has(at));
                self.x = self.x.or(unused(&self));
                self.ys.extend(unused(&self).filter(|_| self.ys.is_empty()));
                self.color = Some(self.color.map_or_else(|| self.next(table, "--color"), Ok)?);
            }
            _ => self.take_series(table, kind)?,
        }
        let count = self.ys.len();
        ensure!(count <= MAX_SERIES, "{count} series are over the limit of {MAX_SERIES}; give --y");
        Ok(self)
    }

    fn take_two(&mut self, table: &Table) -> anyhow::Result<()> {
        self.x = Some(self.x.map_or_else(|| self.next(table, "--x"), Ok)?);
        if self.ys.is_empty() {
            self.ys.push(self.next(table, "--y")?);
        }
        Ok(())
    }

    fn take_series(&mut self, table: &Table, kind: Option<Kind>) -> anyhow::Result<()> {
        let spare = self.spare(table).take(2).count() + self.ys.len();
        if self.x.is_none() {
            let wants_numbers =
                kind == Some(Kind::Scatter) || kind.is_none() && self.size.is_some();
            let numbers = self.spare(table).next().filter(|_| wants_numbers && spare > 1);
            // A table's only numbers are its y.
            let is_needed = |&at: &usize| spare == 1 && table.kind(at) == table::Kind::Number;
            self.x = numbers.or(self.first(table).filter(|at| !is_needed(at)));
        }
        if self.ys.is_empty() {
            let unused = (0..table.width()).filter(|&at| !self.has(at));
            unused.for_each(|column| table.warn_if_mixed(column, "is not drawn"));
            // Colours and sizes have one meaning in a chart.
            let most = if self.size.or(self.color).is_some() { 1 } else { usize::MAX };
            let numbers = self.spare(table).filter(|&at| table.kind(at) != table::Kind::Time);
            self.ys = numbers.take(most).collect();
        }
        let can_count = self.x.is_some_and(|x| table.kind(x) == table::Kind::Text)
            && kind.is_none_or(|kind| kind == Kind::Bar);
        ensure!(!self.ys.is_empty() || can_count, lack(table, "--y"));
        Ok(())
    }

    fn has(&self, column: usize) -> bool {
        let singles = [self.x, self.size, self.color, self.u, self.v];
        singles.contains(&Some(column)) || self.ys.contains(&column)
    }

    /// The first column that has no role, unless it comes after a y.
    fn first(&self, table: &Table) -> Option<usize> {
        let is_there = |at| table.is_named(at) || table.kind(at) != table::Kind::Missing;
        (0..table.width())
            .take_while(|at| !self.ys.contains(at))
            .find(|&at| !self.has(at) && is_there(at))
    }

    /// The columns of numbers or dates that have no role.
    fn spare(&self, table: &Table) -> impl Iterator<Item = usize> {
        let holds_values = |at| table.len() == 0 || table.kind(at).is_value();
        (0..table.width()).filter(move |&at| !self.has(at) && holds_values(at))
    }

    fn next(&self, table: &Table, flag: &str) -> anyhow::Result<usize> {
        self.spare(table).next().with_context(|| lack(table, flag))
    }
}

fn lack(table: &Table, flag: &str) -> String {
    format!("no column of numbers is left for {flag}; the columns are {}", table.listing())
}
