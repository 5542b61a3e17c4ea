//! CSV and other text tables as people save them, NumPy's arrays, and the charts that they make.
//!
//! ```
//! use windrule::chart::Figure;
//! use windrule::table::{ChartOptions, Table};
//!
//! let table = Table::parse(b"day;rain;wind\n2024-01-30;1,5;3\n2024-01-31;0,25;n/a\n")?;
//! assert_eq!(table.column("rain")?.values(), [1.5, 0.25]);
//!
//! let plots = table.plots(&ChartOptions::new().with_y("wind"))?;
//! let figure = Figure::new(640, 480).with_chart(plots.to_chart());
//! let warnings = table.take_warnings();
//! assert_eq!(warnings[0].to_string(), "line 3: skipped where `wind` is empty or not finite");
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! The delimiter and the header follow from the first rows, and the decimal mark and the order of
//! a date from its whole column. What stays open is an error that names the option to settle it.
//! Each line or cell that is left out gets a warning.

mod cell;
mod column;
mod data;
mod date;
mod delimiter;
mod duration;
mod error;
mod heading;
mod infer;
mod layout;
mod messages;
mod npy;
mod number;
mod options;
mod plots;
mod positions;
mod rows;
mod source;
#[cfg(test)]
mod tests;
mod text;

use std::fmt;
use std::sync::OnceLock;

use encoding_rs::UTF_8;
use parking_lot::Mutex;

use self::cell::{folded, label, quoted};
use self::error::Result;
use self::heading::without_unit;
use self::infer::Inferred;
use self::messages::Messages;
use self::rows::Cells;

pub use data::ColumnData;
pub use error::{ErrorKind, TableError, Warning};
pub use options::{Dates, Decimal, Header, ReadOptions};
pub use plots::{AxisOptions, ChartKind, ChartOptions, Plots, Series};

/// The longest table, in bytes.
pub const MAX_TABLE_BYTES: u64 = 512 << 20;

/// Rows of cells, whose columns are read as numbers, times or names when they are asked for.
pub struct Table {
    options: ReadOptions,
    /// An array has none.
    delimiter: Option<u8>,
    /// Empty where a column has none.
    names: Vec<String>,
    units: Cells,
    columns: Vec<Cells>,
    inferred: Vec<OnceLock<Inferred>>,
    /// Where each row begins.
    lines: Vec<u32>,
    /// In a table of spaces or tabs, the rows that follow a blank line.
    block_starts: Vec<u32>,
    /// The columns that the options take as names.
    as_text: Vec<usize>,
    /// The decimal mark that the whole table shows, if it shows one.
    decimal: OnceLock<Option<Decimal>>,
    messages: Mutex<Messages>,
}

impl Table {
    /// Reads a table in UTF-8 or in UTF-16 with a byte order mark, or an array in NumPy's `.npy`
    /// format. Either may be compressed with gzip.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_with(bytes, &ReadOptions::new())
    }

    /// Reads a table as `options` say.
    pub fn parse_with(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        let bytes = source::unpack(bytes)?;
        let mut table = match bytes.starts_with(npy::MAGIC) {
            true => Self::from_array(npy::read(&bytes)?, options),
            false => Self::from_text(
                &source::decode(&bytes, options.encoding.unwrap_or(UTF_8))?,
                options,
            )?,
        };
        table.as_text =
            options.text.iter().map(|name| table.find(name)).collect::<Result<_, _>>()?;
        Ok(table)
    }

    /// A table of these columns and no rows.
    fn new(names: Vec<String>, delimiter: Option<u8>, options: &ReadOptions) -> Self {
        Self {
            options: options.clone(),
            delimiter,
            units: Cells::default(),
            columns: vec![Cells::default(); names.len()],
            inferred: vec![OnceLock::new(); names.len()],
            names,
            lines: Vec::new(),
            block_starts: Vec::new(),
            as_text: Vec::new(),
            decimal: OnceLock::new(),
            messages: Mutex::default(),
        }
    }

    /// An array's rows count as lines.
    fn from_array(columns: Vec<(String, Cells)>, options: &ReadOptions) -> Self {
        let (names, columns): (_, Vec<_>) = columns.into_iter().unzip();
        let lines = (1..=columns[0].len() as u32).collect();
        Self {
            columns,
            lines,
            ..Self::new(names, None, &options.clone().with_decimal(Decimal::Point))
        }
    }

    /// The number of rows of data.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether it has no row of data.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The name of each column. One that has none is called `column 1` or the like.
    pub fn names(&self) -> Vec<String> {
        (0..self.width()).map(|column| self.name(column)).collect()
    }

    /// Reads a column, given by its name or by its number from 1. Case, spaces, `_`, `-` and `.` in
    /// a name, and a unit after it, matter only where they tell two columns apart.
    pub fn column(&self, name: &str) -> Result<ColumnData> {
        ColumnData::any(self, self.find(name)?)
    }

    fn width(&self) -> usize {
        self.names.len()
    }

    fn line(&self, row: usize) -> u32 {
        self.lines[row]
    }

    fn is_named(&self, column: usize) -> bool {
        !self.names[column].is_empty()
    }

    fn name(&self, column: usize) -> String {
        match &*self.names[column] {
            "" => format!("column {}", column + 1),
            name => name.into(),
        }
    }

    /// The column with this name, else with this name in another case or spacing or with a unit,
    /// else with this number.
    fn find(&self, wanted: &str) -> Result<usize> {
        let loose = |name: &str| folded(name).filter(|c| !" _-.#".contains(*c)).collect::<String>();
        let bare = |name: &str| loose(without_unit(name));
        let keys = [&label as &dyn Fn(&str) -> String, &loose, &bare];
        for (key, wanted_key) in keys.into_iter().zip([label(wanted), loose(wanted), loose(wanted)])
        {
            let mut found = (0..self.width()).filter(|&at| key(&self.name(at)) == wanted_key);
            match (found.next(), found.next()) {
                (Some(only), None) => return Ok(only),
                (Some(first), Some(second)) => {
                    return Err(ErrorKind::Ambiguous.because(format!(
                        "columns {} and {} are both named {}; give the number of one",
                        first + 1,
                        second + 1,
                        quoted(wanted)
                    )));
                }
                _ => {}
            }
        }
        let number = wanted.parse::<usize>().ok().filter(|at| (1..=self.width()).contains(at));
        number.map(|number| number - 1).ok_or_else(|| {
            let (wanted, all) = (quoted(wanted), self.listing());
            ErrorKind::MissingColumn
                .because(format!("there is no column {wanted}; the columns are {all}"))
        })
    }

    fn listing(&self) -> String {
        self.quote_all(0..self.width())
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("names", &self.names()).field("len", &self.len()).finish()
    }
}
