//! From a table's text to its header and its rows of data.

use super::cell::{Kind, label};
use super::error::{ErrorKind, Result, option};
use super::layout::{self, Layout};
use super::rows::{Cells, Row, Rows, line_ends};
use super::{ReadOptions, Table, delimiter};

/// Lines times columns.
const MAX_CELLS: usize = 1 << 27;

const TOTALS: [&str; 5] = ["total", "totals", "grand total", "sum", "overall"];

impl Table {
    pub(super) fn from_text(text: &str, options: &ReadOptions) -> Result<Self> {
        let delimiter::Found { delimiter, is_doubtful, header } = match options.delimiter {
            Some(delimiter) => delimiter::Found::plain(delimiter),
            None => delimiter::find(text, &options.wanted),
        };
        let sample = layout::sample(text, delimiter);
        if sample.is_empty() {
            // The sample ends at a fault without naming it.
            Rows::new(text, delimiter).read(&mut Row::default())?;
            return Err(ErrorKind::Empty.because("it is empty"));
        }
        let layout = Layout::find(&sample, text, delimiter, options.header.or(header))?;
        let data = &sample[sample.partition_point(|row| row.line < layout.first_line)..];
        let names: Vec<_> = match &layout.header {
            Some(header) => header.cells.iter().map(label).collect(),
            None => vec![String::new(); layout.kinds.len().max(data[0].cells.len())],
        };
        let (lines, width) = (line_ends(text), names.len());
        if lines.saturating_mul(width) > MAX_CELLS {
            return Err(ErrorKind::limit(MAX_CELLS).because(format!(
                "{lines} lines of {width} columns are over the limit of {MAX_CELLS} cells"
            )));
        }
        let units = layout.units.clone().unwrap_or_default().cells;
        let mut table = Self { units, ..Self::new(names, Some(delimiter), options) };
        if is_doubtful {
            let delimiter = option("delimiter");
            table.note(format!("each line is taken as one name; {delimiter} space splits them"));
        }
        if options.header.is_none() {
            table.explain(&layout, &sample)?;
        }
        table.fill(text, delimiter, &layout)?;
        table.trim();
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
            (None, Some(name)) if self.delimiter == Some(b',') && is_split_decimal(name, rest) => {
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

    fn fill(&mut self, text: &str, delimiter: u8, layout: &Layout) -> Result<()> {
        let (mut rows, mut row) = (Rows::new(text, delimiter), Row::default());
        let (mut remarks, mut short) = (Vec::new(), Vec::new());
        let header = layout.header.as_ref().map(|header| &header.cells);
        let (width, named) = (self.width(), header.map_or(layout.kinds.len(), Cells::extent));
        let (has_blocks, mut is_new_block) = (b" \t".contains(&delimiter), false);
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
                    char::from(delimiter),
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
