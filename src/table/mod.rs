//! CSV and other text tables as people save them, and the charts that they make.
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
mod number;
mod options;
mod plots;
mod positions;
mod rows;
mod source;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::OnceLock;

use encoding_rs::UTF_8;
use parking_lot::Mutex;

use self::cell::{Kind, folded, label, quoted};
use self::error::{Result, option};
use self::heading::without_unit;
use self::infer::Inferred;
use self::layout::Layout;
use self::messages::Messages;
use self::rows::{Cells, Row, Rows, line_ends};

pub use data::ColumnData;
pub use error::{ErrorKind, TableError, Warning};
pub use options::{Dates, Decimal, Header, ReadOptions};
pub use plots::{AxisOptions, ChartKind, ChartOptions, Plots, Series};

/// The longest table, in bytes.
pub const MAX_TABLE_BYTES: u64 = 512 << 20;
/// Lines times columns.
const MAX_CELLS: usize = 1 << 27;

const TOTALS: [&str; 5] = ["total", "totals", "grand total", "sum", "overall"];

/// Rows of cells, whose columns are read as numbers, times or names when they are asked for.
pub struct Table {
    options: ReadOptions,
    delimiter: u8,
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
    /// Reads a table in UTF-8, or in UTF-16 with a byte order mark. It may be compressed with gzip.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_with(bytes, &ReadOptions::new())
    }

    /// Reads a table as `options` say.
    pub fn parse_with(bytes: &[u8], options: &ReadOptions) -> Result<Self> {
        let bytes = source::unpack(bytes)?;
        let text = source::decode(&bytes, options.encoding.unwrap_or(UTF_8))?;
        let delimiter::Found { delimiter, is_doubtful, header } = match options.delimiter {
            Some(delimiter) => delimiter::Found::plain(delimiter),
            None => delimiter::find(&text, &options.wanted),
        };
        let sample = layout::sample(&text, delimiter);
        if sample.is_empty() {
            // The sample ends at a fault without naming it.
            Rows::new(&text, delimiter).read(&mut Row::default())?;
            return Err(ErrorKind::Empty.because("it is empty"));
        }
        let layout = Layout::find(&sample, &text, delimiter, options.header.or(header))?;
        let data = &sample[sample.partition_point(|row| row.line < layout.first_line)..];
        let names: Vec<_> = match &layout.header {
            Some(header) => header.cells.iter().map(label).collect(),
            None => vec![String::new(); layout.kinds.len().max(data[0].cells.len())],
        };
        let (lines, width) = (line_ends(&text), names.len());
        if lines.saturating_mul(width) > MAX_CELLS {
            return Err(ErrorKind::limit(MAX_CELLS).because(format!(
                "{lines} lines of {width} columns are over the limit of {MAX_CELLS} cells"
            )));
        }
        let mut table = Self {
            options: options.clone(),
            delimiter,
            units: layout.units.clone().unwrap_or_default().cells,
            columns: vec![Cells::default(); width],
            inferred: vec![OnceLock::new(); width],
            names,
            lines: Vec::new(),
            block_starts: Vec::new(),
            as_text: Vec::new(),
            decimal: OnceLock::new(),
            messages: Mutex::default(),
        };
        if is_doubtful {
            let delimiter = option("delimiter");
            table.note(format!("each line is taken as one name; {delimiter} space splits them"));
        }
        if options.header.is_none() {
            table.explain(&layout, &sample)?;
        }
        table.fill(&text, &layout)?;
        table.trim();
        table.as_text =
            options.text.iter().map(|name| table.find(name)).collect::<Result<_, _>>()?;
        Ok(table)
    }

    /// Says what was made of the lines above the data, where that is not plain.
    fn explain(&self, layout: &Layout, sample: &[Row]) -> Result<()> {
        let top = layout.header.as_ref().map_or(layout.first_line, |header| header.line);
        let (above, rest) = sample.split_at(sample.partition_point(|row| row.line < top));
        let [header, delimiter] = ["header", "delimiter"].map(option);
        match (&layout.header, above.last()) {
            (Some(_), _) if layout.is_doubtful => self.warn(format!(
                "line {top} is taken as the header, though it holds values; \
                 give {header} {top} or {header} none"
            )),
            (Some(_), _) => {}
            (None, Some(name)) if self.delimiter == b',' && is_split_decimal(name, rest) => {
                let fault = format!(
                    "line {} has one name, and the lines below may be two columns or have decimal \
                     commas; give {header} none, or {delimiter} ';'",
                    name.line
                );
                return Err(ErrorKind::Ambiguous.because(fault).on_line(name.line));
            }
            (None, _) => self.warn("no line names the columns, so they go by number".into()),
        }
        let is_content = |row: &&Row| !row.cells.get(0).starts_with("sep=");
        let lines: Vec<_> = above.iter().filter(is_content).map(|row| row.line).collect();
        self.warn_of_lines(&lines, "left out above the table");
        Ok(())
    }

    fn fill(&mut self, text: &str, layout: &Layout) -> Result<()> {
        let (mut rows, mut row) = (Rows::new(text, self.delimiter), Row::default());
        let (mut remarks, mut short) = (Vec::new(), Vec::new());
        let header = layout.header.as_ref().map(|header| &header.cells);
        let (width, named) = (self.width(), header.map_or(layout.kinds.len(), Cells::extent));
        let (has_blocks, mut is_new_block) = (b" \t".contains(&self.delimiter), false);
        let mut header_as_written = None;
        while rows.read(&mut row)? {
            let Row { line, ref cells, .. } = row;
            if layout.header.as_ref().is_some_and(|header| header.line == line) {
                header_as_written = Some(cells.clone());
            }
            if line < layout.first_line {
                continue;
            }
            is_new_block |= has_blocks && row.is_after_blank;
            let is_header = [header, header_as_written.as_ref()].contains(&Some(cells));
            if is_header || is_remark(&row, &layout.kinds) {
                remarks.push(line);
                continue;
            }
            // Empty cells at the end are harmless, but cells that have moved along are not.
            if cells.len() > width && cells.extent() > named {
                let fault = format!(
                    "line {line} has {} cells where the table has {width}; quote any cell that \
                     holds {:?}, or give {} or {}",
                    cells.len(),
                    char::from(self.delimiter),
                    option("delimiter"),
                    option("header")
                );
                return Err(ErrorKind::Malformed.because(fault).on_line(line));
            }
            short.extend((cells.len() < named).then_some(line));
            if std::mem::take(&mut is_new_block) && !self.is_empty() {
                self.block_starts.push(self.len() as u32);
            }
            self.lines.push(line);
            self.columns.iter_mut().enumerate().for_each(|(at, column)| column.push(cells.get(at)));
        }
        self.warn_of_lines(&remarks, "left out as a remark or a repeated header");
        self.warn_of_lines(&short, "too few cells, so the last are taken as empty");
        Ok(())
    }

    /// Drops a row of totals, and the columns that delimiters at the ends of lines make.
    fn trim(&mut self) {
        while self.names.last().is_some_and(String::is_empty)
            && self.columns.pop_if(|column| column.extent() == 0).is_some()
        {
            self.names.pop();
        }
        let Some(last) = self.len().checked_sub(1).filter(|_| !self.options.keep_total) else {
            return;
        };
        let is_total = |cell: &str| {
            TOTALS.iter().any(|total| total.eq_ignore_ascii_case(cell.trim_end_matches(':')))
        };
        // In a column that has the word elsewhere it is a category like any other.
        let is_summed = |column: &Cells| {
            is_total(column.get(last)) && column.iter().position(is_total) == Some(last)
        };
        if last > 1 && self.columns.iter().any(is_summed) {
            let what = format!("left out as a total; {} keeps it", option("keep-total"));
            self.warn_of_lines(&self.lines[last..], &what);
            self.lines.truncate(last);
            self.columns.iter_mut().for_each(|column| column.truncate(last));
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
        let keys: [(&dyn Fn(&str) -> String, _); 3] =
            [(&label, label(wanted)), (&loose, loose(wanted)), (&bare, loose(wanted))];
        for (key, wanted_key) in keys {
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

/// Whether `rows`, below the lone `name`, could be one column that was cut at its decimal commas.
fn is_split_decimal(name: &Row, rows: &[Row]) -> bool {
    let is_digits = |cell: &str| cell.trim_start_matches('-').bytes().all(|b| b.is_ascii_digit());
    let is_cut = |row: &Row| row.cells.len() <= 2 && row.cells.iter().all(is_digits);
    name.cells.len() == 1 && !name.is_comment && rows.iter().all(is_cut)
}

/// A comment, a footnote or the like, among or below the data.
fn is_remark(row: &Row, kinds: &[Kind]) -> bool {
    let (first, has_values_first) = (row.cells.get(0), kinds.first().is_some_and(|k| k.is_value()));
    let stands_alone = row.cells.len() == 1 || row.cells.extent() == 1 && has_values_first;
    (stands_alone && kinds.len() > 1 || has_values_first && row.is_comment)
        && Kind::of(first) == Kind::Text
}
