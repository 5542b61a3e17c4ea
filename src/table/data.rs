//! A column of the table, as an axis takes it.

use super::Table;
use super::cell::{Kind, quoted};
use super::column::{self, Labels};
use super::error::Result;
use super::messages::{Fault, list};
use crate::chart::Column;

/// The most names along an axis.
pub const MAX_NAMES: usize = 100_000;

/// In a list of rows, where a line breaks. It has no value.
pub const GAP: u32 = u32::MAX;

/// A column of a table, read as numbers, times or names.
#[derive(Clone, Debug, Default)]
pub struct ColumnData {
    /// For an axis. It is empty for a column with no name.
    pub(super) title: String,
    /// For messages and legends.
    pub(super) name: String,
    /// NaN where there is none.
    pub(super) values: Vec<f64>,
    pub(super) meaning: Meaning,
    /// Whether it holds times of day, of which some were moved to a later day.
    pub(super) passes_midnight: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Meaning {
    #[default]
    Numbers,
    /// Seconds since 1970.
    Times,
    /// Indices of these.
    Names(Vec<String>),
}

impl ColumnData {
    /// Its name, with its unit if the table gives one. It is empty for a column with no name.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// For each row a number, seconds since 1970, or an index into the
    /// [`categories`](Self::categories). It is NaN where a cell has no value.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Whether it holds dates or times.
    pub fn is_time(&self) -> bool {
        self.meaning == Meaning::Times
    }

    /// If it holds names, each of them once, as they first appear.
    pub fn categories(&self) -> Option<&[String]> {
        if let Meaning::Names(names) = &self.meaning { Some(names) } else { None }
    }

    /// Numbers or times.
    pub(super) fn numeric(table: &Table, column: usize) -> Result<Self> {
        Ok(Self::of(table, column, table.values(column)?))
    }

    /// Numbers, times or names.
    pub(super) fn any(table: &Table, column: usize) -> Result<Self> {
        match table.kind(column) {
            Kind::Text => Self::names(table, column, MAX_NAMES),
            _ => Self::numeric(table, column),
        }
    }

    /// The same for the x axis, where numbers may stand for times.
    pub(super) fn positions(table: &Table, column: usize) -> Result<Self> {
        match table.kind(column) {
            Kind::Text => Self::names(table, column, MAX_NAMES),
            _ => Ok(Self::of(table, column, table.positions(column)?)),
        }
    }

    /// Dates, each at the time of day in another column.
    pub(super) fn moments(table: &Table, days: usize, clock: usize) -> Result<Self> {
        let name = format!("{} and {}", table.name(days), table.name(clock));
        Ok(Self { name, ..Self::of(table, days, table.moments(days, clock)?) })
    }

    pub(super) fn row_numbers(rows: usize) -> Self {
        Self::numbers("row", (1..=rows).map(|row| row as f64).collect())
    }

    pub(super) fn numbers(title: &str, values: Vec<f64>) -> Self {
        Self { title: title.into(), name: title.into(), values, ..Self::default() }
    }

    /// Up to the `most` names, whatever the column holds.
    pub(super) fn names(table: &Table, column: usize, most: usize) -> Result<Self> {
        table.warn_if_mixed(column, Fault::TakenAsNames);
        let Labels { names, of_rows } = table.labels(column, most)?;
        let values = of_rows.into_iter().map(|name| name.map_or(f64::NAN, f64::from)).collect();
        let read = column::Column { title: table.name(column), values, is_time: false };
        Ok(Self { meaning: Meaning::Names(names), ..Self::of(table, column, read) })
    }

    fn of(table: &Table, column: usize, read: column::Column) -> Self {
        Self {
            title: if table.is_named(column) { read.title } else { String::new() },
            name: table.name(column),
            values: read.values,
            meaning: if read.is_time { Meaning::Times } else { Meaning::Numbers },
            passes_midnight: false,
        }
    }

    /// What a legend calls it.
    pub(super) fn label(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }

    pub(super) fn at(&self, rows: &[u32]) -> impl Iterator<Item = f64> + Clone {
        rows.iter().map(|&row| if row == GAP { f64::NAN } else { self.values[row as usize] })
    }

    pub(super) fn column(&self, rows: &[u32]) -> Column {
        self.at(rows).collect()
    }

    /// Whether the values in `rows` only rise or only fall, from gap to gap.
    pub(super) fn is_in_order(&self, rows: &[u32]) -> bool {
        rows.split(|&row| row == GAP).all(|block| {
            let values = self.at(block).filter(|value| value.is_finite());
            values.clone().is_sorted() || values.is_sorted_by(|a, b| a >= b)
        })
    }

    /// The finite values in `rows`, each once and rising, and whether any came twice.
    pub(super) fn distinct(&self, rows: &[u32]) -> (Vec<f64>, bool) {
        let mut values: Vec<_> = self.at(rows).filter(|value| value.is_finite()).collect();
        let count = values.len();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let has_repeats = values.len() < count;
        (values, has_repeats)
    }

    /// Warns of the lines where it has no value, and with `above_zero` of those where it is not.
    pub(super) fn warn_of_gaps(&self, table: &Table, above_zero: bool) {
        warn_of_gaps(table, std::slice::from_ref(self), above_zero);
    }
}

/// Warns once, for all `columns`, of the lines where one has no value, and with `above_zero` of
/// those where one is not.
pub fn warn_of_gaps(table: &Table, columns: &[ColumnData], above_zero: bool) {
    let warn_where = |is_bad: fn(f64) -> bool, fault: &str| {
        let has_fault = |column: &&ColumnData| column.values.iter().copied().any(is_bad);
        let faulty: Vec<_> = columns.iter().filter(has_fault).collect();
        let Some(first) = faulty.first() else { return };
        let is_skipped = |&row: &usize| faulty.iter().any(|column| is_bad(column.values[row]));
        let rows = (0..first.values.len()).filter(is_skipped);
        let lines: Vec<_> = rows.map(|row| table.line(row)).collect();
        let names = list(faulty.iter().map(|column| quoted(&column.name)));
        let one_of = if faulty.len() > 1 { "one of " } else { "" };
        table.warn_of_lines(&lines, &format!("skipped where {one_of}{names} is {fault}"));
    };
    warn_where(|value| !value.is_finite(), "empty or not finite");
    if above_zero {
        warn_where(|value| value.is_finite() && value <= 0.0, "not above zero");
    }
}

pub fn all_rows(table: &Table) -> Vec<u32> {
    (0..table.len() as u32).collect()
}
