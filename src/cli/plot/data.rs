//! A column of the table, as an axis takes it.

use windrule::chart::Column;

use super::table::{self, Kind, Labels, Table};

/// The most names along an axis.
const MAX_NAMES: usize = 100_000;

#[derive(Clone, Default)]
pub struct Data {
    /// For an axis. It is empty for a column with no name.
    pub title: String,
    /// For messages and legends.
    pub name: String,
    /// NaN where there is none.
    pub values: Vec<f64>,
    pub meaning: Meaning,
}

#[derive(Clone, Default, PartialEq)]
pub enum Meaning {
    #[default]
    Numbers,
    /// Seconds since 1970.
    Times,
    /// Indices of these.
    Names(Vec<String>),
}

impl Data {
    /// Numbers or times.
    pub fn values(table: &Table, column: usize) -> anyhow::Result<Self> {
        Ok(Self::of(table, column, table.values(column)?))
    }

    /// Numbers, times or names.
    pub fn any(table: &Table, column: usize) -> anyhow::Result<Self> {
        match table.kind(column) {
            Kind::Text => Self::names(table, column),
            _ => Self::values(table, column),
        }
    }

    /// The same for the x axis, where numbers may stand for times.
    pub fn positions(table: &Table, column: usize) -> anyhow::Result<Self> {
        match table.kind(column) {
            Kind::Text => Self::names(table, column),
            _ => Ok(Self::of(table, column, table.positions(column)?)),
        }
    }

    pub fn row_numbers(rows: usize) -> Self {
        Self::numbers("row", (1..=rows).map(|row| row as f64).collect())
    }

    pub fn numbers(title: &str, values: Vec<f64>) -> Self {
        Self { title: title.into(), name: title.into(), values, meaning: Meaning::Numbers }
    }

    fn names(table: &Table, column: usize) -> anyhow::Result<Self> {
        table.warn_if_mixed(column, "is taken as names");
        let Labels { names, of_rows } = table.labels(column, MAX_NAMES)?;
        let values = of_rows.into_iter().map(|name| name.map_or(f64::NAN, f64::from)).collect();
        let read = table::Column { title: table.name(column), values, is_time: false };
        Ok(Self { meaning: Meaning::Names(names), ..Self::of(table, column, read) })
    }

    fn of(table: &Table, column: usize, read: table::Column) -> Self {
        Self {
            title: if table.is_named(column) { read.title } else { String::new() },
            name: table.name(column),
            values: read.values,
            meaning: if read.is_time { Meaning::Times } else { Meaning::Numbers },
        }
    }

    /// What a legend calls it.
    pub fn label(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }

    pub fn categories(&self) -> Option<&[String]> {
        if let Meaning::Names(names) = &self.meaning { Some(names) } else { None }
    }

    pub fn at(&self, rows: &[u32]) -> impl Iterator<Item = f64> + Clone {
        rows.iter().map(|&row| self.values[row as usize])
    }

    pub fn column(&self, rows: &[u32]) -> Column {
        self.at(rows).collect()
    }

    /// Whether the values in `rows` only rise or only fall.
    pub fn is_in_order(&self, rows: &[u32]) -> bool {
        let values = self.at(rows).filter(|value| value.is_finite());
        values.clone().is_sorted() || values.is_sorted_by(|a, b| a >= b)
    }

    /// The finite values in `rows`, each once and rising, and whether any came twice.
    pub fn distinct(&self, rows: &[u32]) -> (Vec<f64>, bool) {
        let mut values: Vec<_> = self.at(rows).filter(|value| value.is_finite()).collect();
        let count = values.len();
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let has_repeats = values.len() < count;
        (values, has_repeats)
    }

    /// Names the lines that are skipped for want of this value, or where `above_zero`, of one that is.
    pub fn warn_of_gaps(&self, table: &Table, above_zero: bool) {
        let lines_where = |is_bad: fn(f64) -> bool| {
            let rows = self.values.iter().enumerate().filter(|(_, value)| is_bad(**value));
            rows.map(|(row, _)| table.line(row)).collect::<Vec<_>>()
        };
        let name = table::quoted(&self.name);
        let empty = lines_where(|value| !value.is_finite());
        table.warn_of_lines(&empty, &format!("skipped where {name} is empty or not finite"));
        if above_zero {
            let low = lines_where(|value| value.is_finite() && value <= 0.0);
            table.warn_of_lines(&low, &format!("skipped where {name} is not above zero"));
        }
    }
}

pub fn all_rows(table: &Table) -> Vec<u32> {
    (0..table.len() as u32).collect()
}
