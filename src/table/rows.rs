//! From text to rows of cells.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::cell::is_missing;
use super::error::{ErrorKind, Result};

/// As many as a spreadsheet has.
pub const MAX_COLUMNS: usize = 16_384;
const MAX_CELL_BYTES: usize = 1 << 20;

/// What begins a comment. Between other delimiters than spaces, only the first does.
pub const COMMENT_MARKS: [char; 5] = ['#', '%', '!', '@', '/'];

/// Strings, stored end to end.
#[derive(Clone, Default, PartialEq)]
pub struct Cells {
    text: String,
    ends: Vec<u32>,
}

impl Cells {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// A cell past the end is empty.
    pub fn get(&self, index: usize) -> &str {
        let Some(&end) = self.ends.get(index) else { return "" };
        &self.text[index.checked_sub(1).map_or(0, |last| self.ends[last] as usize)..end as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len() as u32);
    }

    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    /// How many there are up to the last one that is not empty.
    pub fn extent(&self) -> usize {
        if self.text.is_empty() {
            return 0;
        }
        1 + self.ends.partition_point(|&end| (end as usize) < self.text.len())
    }

    pub fn bytes(&self) -> usize {
        self.text.len() + self.len()
    }
}

impl<'a> FromIterator<&'a str> for Cells {
    fn from_iter<I: IntoIterator<Item = &'a str>>(cells: I) -> Self {
        let mut all = Self::default();
        cells.into_iter().for_each(|cell| all.push(cell));
        all
    }
}

#[derive(Clone, Default)]
pub struct Row {
    /// Where it begins, counted from one.
    pub line: u32,
    /// With no space around them.
    pub cells: Cells,
    /// Its bytes in the text.
    pub span: Range<usize>,
    pub is_comment: bool,
    /// Whether a blank line lies between it and the row before.
    pub is_after_blank: bool,
}

/// The rows of a text that are neither empty nor ruled lines.
///
/// This drives the `csv` crate's core cell by cell, because its record reader takes a quote after
/// a space as text, lets an open quote swallow rows, and counts no line that ends in a lone CR.
pub struct Rows<'a> {
    parser: Reader,
    is_spaced: bool,
    text_len: usize,
    rest: &'a str,
    line: u32,
    cell: Vec<u8>,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        let (is_spaced, text_len) = (delimiter == b' ', text.len());
        Self { parser, is_spaced, text_len, rest: text, line: 1, cell: vec![0; MAX_CELL_BYTES + 1] }
    }

    /// Replaces `row` with the next one, unless the text has ended.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        row.is_after_blank = false;
        loop {
            let start = self.rest.trim_start_matches([' ', '\r', '\n']);
            // The blanks before a row belong with the end of the last, which may split a CRLF.
            let ends = line_ends(&self.rest[..self.rest.len() - start.len()]) as u32;
            self.line += ends;
            row.is_after_blank |= ends > 1;
            self.rest = start;
            if start.is_empty() {
                return Ok(false);
            }
            row.line = self.line;
            row.cells.truncate(0);
            while !self.read_cell(&mut row.cells)? {
                if row.cells.len() >= MAX_COLUMNS {
                    let line = row.line;
                    let fault = format!("line {line} is over the limit of {MAX_COLUMNS} columns");
                    return Err(ErrorKind::limit(MAX_COLUMNS).because(fault).on_line(line));
                }
            }
            if row.cells.extent() > 0 && !is_rule(&row.cells) {
                row.span = self.text_len - start.len()..self.text_len - self.rest.len();
                row.is_comment = self.begins_comment(row.cells.get(0));
                return Ok(true);
            }
        }
    }

    fn begins_comment(&self, cell: &str) -> bool {
        let marks = &COMMENT_MARKS[..if self.is_spaced { COMMENT_MARKS.len() } else { 1 }];
        let is_path = cell.starts_with('/') && !cell.starts_with("//");
        cell.starts_with(marks) && !is_path && !is_missing(cell)
    }

    /// Returns whether it was the last of its row. The row's line end is left in `rest`.
    fn read_cell(&mut self, cells: &mut Cells) -> Result<bool> {
        let (start, line) = (self.rest.trim_start_matches(' '), self.line);
        let (outcome, read, written) = self.parser.read_field(start.as_bytes(), &mut self.cell);
        let (end, is_last) = match outcome {
            ReadFieldResult::Field { record_end } => (read.saturating_sub(1), record_end),
            ReadFieldResult::InputEmpty | ReadFieldResult::End => (read, true),
            ReadFieldResult::OutputFull => {
                let fault = format!(
                    "line {line} has a cell over the limit of 1 MiB, or a quote that is never closed"
                );
                return Err(ErrorKind::limit(MAX_CELL_BYTES).because(fault).on_line(line));
            }
        };
        let written_as = &start[..end];
        if let Some(quoted) = written_as.strip_prefix('"') {
            let inner_lines = line_ends(quoted);
            let is_closed = match inner_lines {
                0 => quoted.contains('"'),
                // A quote that opens a later cell must not pass for the end of this one.
                _ => quoted
                    .trim_end()
                    .replace("\"\"", "")
                    .split_once('"')
                    .is_some_and(|(_, rest)| rest.is_empty()),
            };
            if !is_closed {
                let fault = format!("line {line} has a quote that is never closed");
                return Err(ErrorKind::Malformed.because(fault).on_line(line));
            }
            self.line += inner_lines as u32;
        }
        self.rest = &start[if is_last { end } else { read }..];
        cells.push(str::from_utf8(&self.cell[..written]).expect("cells end at ASCII").trim());
        Ok(is_last)
    }
}

/// As Markdown and databases draw below a header.
fn is_rule(cells: &Cells) -> bool {
    cells.text.bytes().all(|byte| b"-=:+ ".contains(&byte))
        && cells.iter().all(|cell| cell.is_empty() || cell.len() >= 3)
}

/// Counts LF, CRLF and lone CR alike.
pub fn line_ends(text: &str) -> usize {
    let bytes = text.as_bytes();
    let before_last = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    let ends = before_last.map(|(&a, &b)| u32::from((a == b'\n') | ((a == b'\r') & (b != b'\n'))));
    ends.sum::<u32>() as usize + usize::from(text.ends_with(['\r', '\n']))
}
