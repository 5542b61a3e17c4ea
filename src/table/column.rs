//! From a column's cells to its numbers, times or names.

use std::collections::HashMap;

use super::Table;
use super::cell::{Kind, folded, is_missing, label, quoted};
use super::date::{ORDERS, Timestamp};
use super::duration::Duration;
use super::error::{ErrorKind, Result, TableError, option};
use super::heading::without_unit;
use super::infer::{Form, Inferred, as_duration};
use super::messages::Fault;
use super::number::Numeral;
use super::options::{Dates, Decimal};
use crate::loops;

/// Numbers, or seconds since 1970. A cell with no value is NaN.
pub struct Column {
    /// The name, with its unit if the table gives one.
    pub title: String,
    pub values: Vec<f64>,
    pub is_time: bool,
}

/// The distinct names in a column, as they first appear, and each row's unless it is empty.
pub struct Labels {
    pub names: Vec<String>,
    pub of_rows: Vec<Option<u32>>,
}

/// What a column shows about `N` ways to read it.
#[derive(Clone, Copy)]
struct Evidence<const N: usize> {
    /// For each way, the first row that only other ways can read.
    against: [Option<usize>; N],
    /// The first row that two ways read differently.
    in_doubt: Option<usize>,
}

impl Table {
    /// What the column holds. A few cells of another kind do not change that.
    pub(super) fn kind(&self, column: usize) -> Kind {
        if self.as_text.contains(&column) { Kind::Text } else { self.inferred(column).kind }
    }

    pub(super) fn form(&self, column: usize) -> Form {
        if self.as_text.contains(&column) { Form::Other } else { self.inferred(column).form }
    }

    /// Says why a column with many numbers or dates is not read as such.
    pub(super) fn warn_if_mixed(&self, column: usize, fault: Fault) {
        if self.inferred(column).is_mixed && !self.as_text.contains(&column) {
            let (name, cell) =
                (quoted(&self.name(column)), self.cite(column, self.odd_row(column)));
            let outcome = if fault == Fault::NotDrawn { "not drawn" } else { "taken as names" };
            let text = format!("{name} is {outcome}, since it has {cell} among its values");
            self.warn_of_column(fault, column, text);
        }
    }

    fn odd_row(&self, column: usize) -> usize {
        let is_odd = |cell| match Kind::of(cell) {
            Kind::Number => Numeral::parse(cell).is_some_and(|numeral| !numeral.unit.is_empty()),
            kind => kind == Kind::Text,
        };
        self.columns[column].iter().position(is_odd).unwrap_or(0)
    }

    fn inferred(&self, column: usize) -> &Inferred {
        self.inferred[column].get_or_init(|| Inferred::of(&self.columns[column]))
    }

    /// The numbers or times of a column. It is an error if it holds text.
    pub(super) fn values(&self, column: usize) -> Result<Column> {
        let read = self.read_values(column)?;
        if self.exact_offsets(column, &read).is_some() {
            let name = quoted(&self.name(column));
            let text = format!("{name} is rounded: its values differ only past the 15th digit");
            self.warn_of_column(Fault::TooManyDigits, column, text);
        }
        Ok(read)
    }

    /// The same, leaving it to the caller to see to rounding.
    pub(super) fn read_values(&self, column: usize) -> Result<Column> {
        let name = quoted(&self.name(column));
        if self.as_text.contains(&column) {
            let fault = format!("{name} must hold numbers, but {} names it", option("text"));
            return Err(ErrorKind::UnsuitableColumn.because(fault));
        }
        let &Inferred { kind, form, ref unit, .. } = self.inferred(column);
        let (values, unit) = match kind {
            _ if form == Form::Duration => (self.durations(column), unit.clone()),
            Kind::Time => self.times(column)?,
            Kind::Number | Kind::Missing => (self.numbers(column, unit)?, unit.clone()),
            Kind::Text => {
                let row = self.odd_row(column);
                let cell = self.cite(column, row);
                let fault =
                    format!("{name} must hold dates, or numbers of one unit, but has {cell}");
                return Err(ErrorKind::UnsuitableColumn.because(fault).on_line(self.lines[row]));
            }
        };
        let cells = self.columns[column].iter().zip(&values).enumerate();
        let mut unread = cells.filter(|(_, (cell, value))| value.is_nan() && !is_missing(cell));
        if let Some((row, _)) = unread.next() {
            let (cell, what) =
                (self.cite(column, row), if kind == Kind::Time { "dates" } else { "numbers" });
            self.warn_of_column(Fault::OddCells, column, match unread.count() {
                0 => format!("{name}: {cell} is not like its other {what}, and is taken as empty"),
                more => format!(
                    "{name}: {cell} and {more} more are not like its other {what}, and are taken as empty"
                ),
            });
        }
        Ok(Column { title: self.title(column, &unit), values, is_time: kind == Kind::Time })
    }

    pub(super) fn labels(&self, column: usize, most: usize) -> Result<Labels> {
        let (mut by_cell, mut by_name) = (HashMap::new(), HashMap::new());
        let mut labels = Labels { names: Vec::new(), of_rows: Vec::with_capacity(self.len()) };
        for cell in self.columns[column].iter() {
            labels.of_rows.push(*by_cell.entry(cell).or_insert_with(|| {
                let name = Some(label(cell)).filter(|name| !name.is_empty())?;
                Some(*by_name.entry(name).or_insert_with_key(|name| {
                    labels.names.push(name.clone());
                    labels.names.len() as u32 - 1
                }))
            }));
            if labels.names.len() > most {
                let name = quoted(&self.name(column));
                let fault = format!("{name} has over {most} different names, which is the limit");
                return Err(ErrorKind::limit(most).because(fault));
            }
        }
        let mut spellings = HashMap::new();
        let lookalikes = labels.names.iter().find_map(|name| {
            let spelling: String = folded(name.trim_end_matches('.')).collect();
            Some([spellings.insert(spelling, name)?, name].map(|name| quoted(name)))
        });
        if let Some([first, second]) = lookalikes {
            let name = quoted(&self.name(column));
            self.warn(format!("{name} has both {first} and {second}, which are kept apart"));
        }
        Ok(labels)
    }

    fn title(&self, column: usize, unit: &str) -> String {
        if self.form(column) == Form::Duration {
            return format!("{} ({unit})", without_unit(&self.name(column)));
        }
        let listed = label(self.units.get(column).trim_matches(['(', ')', '[', ']']));
        let (name, unit) = (self.name(column), if is_missing(&listed) { unit } else { &listed });
        let is_told = unit.is_empty() || name.contains(['(', '[']);
        if is_told { name } else { format!("{name} ({unit})") }
    }

    fn cite(&self, column: usize, row: usize) -> String {
        format!("{} on line {}", quoted(self.columns[column].get(row)), self.lines[row])
    }

    fn ambiguous(&self, row: usize, fault: String) -> TableError {
        ErrorKind::Ambiguous.because(fault).on_line(self.lines[row])
    }

    fn map_cells(&self, column: usize, read: &(dyn Fn(&str) -> Option<f64> + Sync)) -> Vec<f64> {
        let cells = &self.columns[column];
        loops::tabulate(cells.len(), |row| read(cells.get(row)).unwrap_or(f64::NAN))
    }

    fn evidence<const N: usize>(
        &self,
        column: usize,
        readings: &(dyn Fn(&str) -> Option<[Option<f64>; N]> + Sync),
    ) -> Evidence<N> {
        let cells = &self.columns[column];
        let of_row = |row| {
            let readings = readings(cells.get(row))?;
            let first = readings.into_iter().flatten().next()?;
            let differs = |other: f64| other.to_bits() != first.to_bits();
            Some(Evidence {
                against: readings.map(|reading| reading.is_none().then_some(row)),
                in_doubt: readings.into_iter().flatten().any(differs).then_some(row),
            })
        };
        let none = Evidence { against: [None; N], in_doubt: None };
        let merge = |earlier: Evidence<N>, later: Evidence<N>| Evidence {
            against: std::array::from_fn(|way| earlier.against[way].or(later.against[way])),
            in_doubt: earlier.in_doubt.or(later.in_doubt),
        };
        let in_blocks =
            loops::map_blocks(cells.len(), &|rows| rows.filter_map(of_row).fold(none, merge));
        in_blocks.into_iter().fold(none, merge)
    }

    fn numbers(&self, column: usize, unit: &str) -> Result<Vec<f64>> {
        let mark = self.options.decimal.map_or_else(|| self.find_decimal(column), Ok)?;
        Ok(self.map_cells(column, &|cell| {
            let numeral = Numeral::parse(cell)?;
            numeral.value(mark).filter(|&value| numeral.unit == unit || value == 0.0)
        }))
    }

    fn decimal_evidence(&self, column: usize) -> Evidence<2> {
        self.evidence(column, &|cell| {
            let numeral = Numeral::parse(cell)?;
            Some([Decimal::Point, Decimal::Comma].map(|mark| numeral.value(mark)))
        })
    }

    fn find_decimal(&self, column: usize) -> Result<Decimal> {
        let advice = format!("give {0} point or {0} comma", option("decimal"));
        let name = quoted(&self.name(column));
        let row = match self.decimal_evidence(column) {
            Evidence { against: [Some(a), Some(b)], .. } => {
                let [first, second] = [a.min(b), a.max(b)].map(|row| self.cite(column, row));
                let fault =
                    format!("{name} has two decimal marks, in {first} and {second}; {advice}");
                return Err(self.ambiguous(a.max(b), fault));
            }
            Evidence { against: [Some(_), None], .. } => return Ok(Decimal::Comma),
            Evidence { against: [None, None], in_doubt: Some(row) } => row,
            _ => return Ok(Decimal::Point),
        };
        // 1.234 is a plain number, unless the file comes from where commas are decimal.
        let has_point = self.columns[column].get(row).contains('.');
        match (self.table_decimal(), has_point, self.delimiter == Some(b';')) {
            (None, true, false) => Ok(Decimal::Point),
            (Some(mark), _, is_continental)
                if mark == Decimal::Point || !has_point || is_continental =>
            {
                Ok(mark)
            }
            _ => Err(self.ambiguous(row, format!(
                "{name} is ambiguous: in {} the mark may be decimal or group thousands; {advice}",
                self.cite(column, row)
            ))),
        }
    }

    fn table_decimal(&self) -> Option<Decimal> {
        // Not in `get_or_init`: a rayon thread that waits there may take up a job that needs it.
        if let Some(&known) = self.decimal.get() {
            return known;
        }
        let numeric = (0..self.width()).filter(|&column| self.kind(column) == Kind::Number);
        let against: Vec<_> = numeric.map(|at| self.decimal_evidence(at).against).collect();
        let found = match [0, 1].map(|mark| against.iter().any(|rows| rows[mark].is_some())) {
            [false, true] => Some(Decimal::Point),
            [true, false] => Some(Decimal::Comma),
            _ => None,
        };
        *self.decimal.get_or_init(|| found)
    }

    /// Seconds. `27:30` is minutes and seconds, unless the header speaks of hours.
    fn durations(&self, column: usize) -> Vec<f64> {
        let (cells, name) = (&self.columns[column], self.name(column));
        let heading: String = folded(&format!("{name} {}", self.units.get(column))).collect();
        let says = |words: &[&str]| {
            heading.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
        };
        let is_pair = |cell| matches!(as_duration(cell), Some(Duration::Pair(_)));
        let has_seconds = |cell| matches!(as_duration(cell), Some(Duration::Seconds(_)));
        let in_seconds = says(&["s", "ss", "sec", "seconds"]);
        let in_hours = !in_seconds && says(&["h", "hh", "hr", "hrs", "hour", "hours"]);
        let is_told = in_seconds || in_hours || says(&["min", "minutes"]);
        let pair = cells.iter().position(is_pair);
        if let Some(row) = pair.filter(|_| !is_told && !cells.iter().any(has_seconds)) {
            let (name, cell) = (quoted(&name), self.cite(column, row));
            let text = format!(
                "{name}: {cell} is taken as minutes and seconds; for hours, end the name in (h:mm)"
            );
            self.warn_of_column(Fault::UnclearDuration, column, text);
        }
        let pair_unit = if in_hours { 60.0 } else { 1.0 };
        self.map_cells(column, &|cell| Some(as_duration(cell)?.seconds(pair_unit)))
    }

    /// Seconds since 1970, and the zone that they are in, if any.
    fn times(&self, column: usize) -> Result<(Vec<f64>, String)> {
        let asked = self.options.dates.filter(|asked| ORDERS.contains(asked));
        let order = asked.map_or_else(|| self.find_order(column), Ok)?;
        let zoned = self.evidence(column, &|cell| {
            let has_zone = Timestamp::parse(cell)?.has_zone;
            Some([has_zone.then_some(0.0), (!has_zone).then_some(0.0)])
        });
        if let [Some(row), Some(_)] = zoned.against {
            let (name, cell) = (quoted(&self.name(column)), self.cite(column, row));
            self.warn_of_column(
                Fault::NoZone,
                column,
                format!("{name}: {cell} names no time zone, as others do, and is taken as UTC"),
            );
        }
        let zone = if zoned.against[1].is_some() { "UTC" } else { "" };
        Ok((self.map_cells(column, &|cell| Timestamp::parse(cell)?.seconds(order)), zone.into()))
    }

    fn find_order(&self, column: usize) -> Result<Dates> {
        let name = quoted(&self.name(column));
        let advice = format!("give {} dmy, mdy or ymd", option("dates"));
        let readings = |cell: &str| {
            let stamp = Timestamp::parse(cell)?;
            Some(ORDERS.map(|order| stamp.likely_seconds(order)))
        };
        let against = self.evidence(column, &readings).against;
        let Some(possible) = against.iter().position(Option::is_none) else {
            let mut rows = [0, 1].map(|order| against[order].unwrap_or(0));
            rows.sort_unstable();
            let [a, b] = rows.map(|row| self.cite(column, row));
            let fault = format!("{name} has dates in two orders, {a} and {b}; {advice}");
            return Err(self.ambiguous(rows[1], fault));
        };
        if against.iter().flatten().count() + 1 < ORDERS.len() {
            let still_possible = |cell: &str| {
                let readings = readings(cell)?;
                Some([0, 1, 2].map(|order| readings[order].filter(|_| against[order].is_none())))
            };
            if let Some(row) = self.evidence(column, &still_possible).in_doubt {
                let cell = self.cite(column, row);
                let fault = format!(
                    "{name} is ambiguous: {cell} has no clear order of day, month and year; {advice}"
                );
                return Err(self.ambiguous(row, fault));
            }
        }
        Ok(ORDERS[possible])
    }
}
