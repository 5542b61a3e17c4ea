//! The options that settle what a table leaves open.

use encoding_rs::Encoding;

use super::ChartOptions;
use super::cell::quoted;
use super::error::{ErrorKind, Result};

/// How to read a table. By default everything follows from its text.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) delimiter: Option<u8>,
    pub(super) header: Option<Header>,
    pub(super) decimal: Option<Decimal>,
    pub(super) dates: Option<Dates>,
    pub(super) text: Vec<String>,
    pub(super) keep_total: bool,
    pub(super) encoding: Option<&'static Encoding>,
    /// The columns that a chart will ask for.
    pub(super) wanted: Vec<String>,
}

/// Where the names of the columns are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// Nowhere, so columns go by number.
    None,
    /// On this line, counted from one.
    Line(u32),
}

/// A decimal mark. The other one groups thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// How dates are written, or what the numbers along x count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dates {
    /// `31/01/24`
    Dmy,
    /// `01/31/24`
    Mdy,
    /// `24/01/31`, or `20240131`
    Ymd,
    /// Seconds since 1970.
    Unix,
    /// Milliseconds since 1970.
    UnixMs,
    /// Microseconds since 1970.
    UnixUs,
    /// Nanoseconds since 1970.
    UnixNs,
    /// Days as spreadsheets count them.
    Serial,
}

impl ReadOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// What separates the cells: any ASCII character but a quote or a line end. A space stands for
    /// a run of them.
    pub fn with_delimiter(self, delimiter: char) -> Result<Self> {
        if !delimiter.is_ascii() || "\"\r\n".contains(delimiter) {
            return Err(
                ErrorKind::InvalidOption.because(format!("{delimiter:?} cannot separate cells"))
            );
        }
        Ok(Self { delimiter: Some(delimiter as u8), ..self })
    }

    /// Where the names of the columns are.
    #[must_use]
    pub fn with_header(self, header: Header) -> Self {
        Self { header: Some(header), ..self }
    }

    /// The decimal mark of every column.
    #[must_use]
    pub fn with_decimal(self, decimal: Decimal) -> Self {
        Self { decimal: Some(decimal), ..self }
    }

    /// How dates are written.
    #[must_use]
    pub fn with_dates(self, dates: Dates) -> Self {
        Self { dates: Some(dates), ..self }
    }

    /// Takes one more column as names, though it holds numbers or dates.
    #[must_use]
    pub fn with_text(mut self, column: impl Into<String>) -> Self {
        self.text.push(column.into());
        self
    }

    /// Whether to keep a last row that is labelled as a total. By default it is left out.
    #[must_use]
    pub fn with_keep_total(self, keep_total: bool) -> Self {
        Self { keep_total, ..self }
    }

    /// The chart that the table is read for. Lines such as `Room 12` may be one column or two, and
    /// they are two if the chart names one of those.
    #[must_use]
    pub fn with_chart(self, chart: &ChartOptions) -> Self {
        Self { wanted: chart.named_columns().cloned().collect(), ..self }
    }

    /// The encoding of a file with no byte order mark, by its WHATWG label, such as `windows-1252`.
    /// The default is UTF-8.
    pub fn with_encoding(self, label: &str) -> Result<Self> {
        let unknown =
            || ErrorKind::InvalidOption.because(format!("{} is no encoding", quoted(label)));
        let encoding = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)?;
        Ok(Self { encoding: Some(encoding), ..self })
    }
}
