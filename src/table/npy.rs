//! NumPy's `.npy` arrays as tables.
//!
//! Each element becomes the cell that a CSV file would have, so that all else is shared with those.
//! The crates for this format bring a parser of Python and big integers for its one line of header.

use half::f16;
use jiff::{SignedDuration, ToSpan, civil};

use super::cell::{label, quoted};
use super::error::{ErrorKind, Result, TableError};
use super::rows::{Cells, MAX_COLUMNS};
use crate::loops;

pub const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_ELEMENTS: usize = 1 << 24;

/// Each column's name, which may be empty, and its cells.
pub fn read(bytes: &[u8]) -> Result<Vec<(String, Cells)>> {
    let (header, data) = split(bytes).ok_or_else(|| malformed("is cut short in its header"))?;
    let header = Header::parse(&String::from_utf8_lossy(header))?;
    let (rows, across) = match header.shape[..] {
        [] => (1, 1),
        [rows] => (rows, 1),
        [rows, across] if header.fields.len() == 1 => (rows, across),
        _ => return Err(unsuitable("has too many dimensions for a table; save one slice of it")),
    };
    let width = across.saturating_mul(header.fields.len());
    if rows == 0 || width == 0 {
        return Err(ErrorKind::Empty.because("the array is empty"));
    }
    for (count, limit, what) in
        [(width, MAX_COLUMNS, "columns"), (rows.saturating_mul(width), MAX_ELEMENTS, "elements")]
    {
        if count > limit {
            let fault = format!("the array's {count} {what} are over the limit of {limit}");
            return Err(ErrorKind::limit(limit).because(fault));
        }
    }
    let record = header.fields.iter().fold(0, |sum: usize, it| sum.saturating_add(it.1.size));
    let (needed, found) = (record.saturating_mul(rows * across), data.len());
    if needed != found {
        return Err(malformed(&format!("needs {needed} bytes of data, and the file has {found}")));
    }
    let (row_step, column_step) = if header.is_fortran { (1, rows) } else { (across, 1) };
    let (mut columns, mut offset) = (Vec::new(), 0);
    for (name, dtype) in &header.fields {
        let column = |column: usize| {
            let mut cells = Cells::default();
            for row in 0..rows {
                let start = (row * row_step + column * column_step) * record + offset;
                cells.push(&dtype.cell(&data[start..][..dtype.size]));
            }
            (label(name), cells)
        };
        // Void is the padding between aligned fields.
        if dtype.kind != b'V' {
            columns.extend(loops::map_ranges(across, 1, &|range| column(range.start)));
        }
        offset += dtype.size;
    }
    if columns.is_empty() { Err(unsuitable("holds raw bytes")) } else { Ok(columns) }
}

/// The header and the data.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (&[major, _], rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (length, rest) = rest.split_at_checked(if major == 1 { 2 } else { 4 })?;
    rest.split_at_checked(length.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

struct Header {
    /// Of a structured array, or one with no name.
    fields: Vec<(String, Dtype)>,
    is_fortran: bool,
    shape: Vec<usize>,
}

impl Header {
    /// Reads `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), }`.
    fn parse(text: &str) -> Result<Self> {
        let damaged = || malformed("has a damaged header");
        // A field may have a key's name, and comes before the other keys.
        let after = |key: &str| text.rsplit_once(&format!("'{key}':")).map(|it| it.1.trim_start());
        let shape = after("shape").and_then(|shape| shape.strip_prefix('(')?.split_once(')'));
        let sides = shape.ok_or_else(damaged)?.0.split(',').map(str::trim);
        let sides = sides.filter(|side| !side.is_empty()).map(|side| side.parse().ok());
        let descr = after("descr").ok_or_else(damaged)?;
        let fields = match descr.strip_prefix('[') {
            Some(list) => {
                fields(list).ok_or_else(|| unsuitable("has fields that are no scalars"))?
            }
            None => vec![("", string(descr).ok_or_else(damaged)?.0)],
        };
        let typed = |(name, code): (&str, &str)| {
            let unknown = || unsuitable(&format!("holds {}, which no chart shows", quoted(code)));
            Ok((name.into(), Dtype::parse(code).ok_or_else(unknown)?))
        };
        Ok(Self {
            fields: fields.into_iter().map(typed).collect::<Result<_>>()?,
            is_fortran: after("fortran_order").ok_or_else(damaged)?.starts_with("True"),
            shape: sides.collect::<Option<_>>().ok_or_else(damaged)?,
        })
    }
}

/// The pairs of `('x', '<f8'), ('y', '<i4')]`.
fn fields(mut list: &str) -> Option<Vec<(&str, &str)>> {
    let mut fields = Vec::new();
    while let Some(pair) = list.trim_start_matches([',', ' ']).strip_prefix('(') {
        let (name, rest) = string(pair)?;
        let (code, rest) = string(rest.strip_prefix(',')?.trim_start())?;
        fields.push((name, code));
        list = rest.strip_prefix(')')?;
    }
    Some(fields)
}

/// The quoted string that `text` begins with, and what follows it.
fn string(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|quote| matches!(quote, '\'' | '"'))?;
    text[1..].split_once(quote)
}

/// The type of an element.
struct Dtype {
    /// NumPy's letter for it.
    kind: u8,
    size: usize,
    is_big_endian: bool,
    /// What a time or a length of time counts.
    tick: Tick,
}

#[derive(Clone, Copy)]
enum Tick {
    Months(i64),
    Nanoseconds(i128),
}

impl Dtype {
    /// Reads `<f8`, `|b1`, `<U12` or `<M8[ns]`.
    fn parse(code: &str) -> Option<Self> {
        const SECOND: i128 = 1_000_000_000;
        let (head, rest) = code.split_at_checked(2)?;
        let (count, unit) = rest.split_once('[').unwrap_or((rest, "s]"));
        let (kind, count) = (head.as_bytes()[1], count.parse::<usize>().ok()?);
        let size = match (kind, count) {
            (b'b', 1) | (b'i' | b'u', 1 | 2 | 4 | 8) | (b'f', 2 | 4 | 8) | (b'M' | b'm', 8) => {
                count
            }
            (b'S' | b'V', _) => count,
            (b'U', _) => count.checked_mul(4)?,
            _ => return None,
        };
        let tick = match unit.strip_suffix(']')? {
            "Y" if kind == b'M' => Tick::Months(12),
            "M" if kind == b'M' => Tick::Months(1),
            "W" => Tick::Nanoseconds(7 * 86_400 * SECOND),
            "D" => Tick::Nanoseconds(86_400 * SECOND),
            "h" => Tick::Nanoseconds(3600 * SECOND),
            "m" => Tick::Nanoseconds(60 * SECOND),
            "s" => Tick::Nanoseconds(SECOND),
            "ms" => Tick::Nanoseconds(1_000_000),
            "us" => Tick::Nanoseconds(1000),
            "ns" => Tick::Nanoseconds(1),
            _ => return None,
        };
        Some(Self { kind, size, is_big_endian: head.starts_with('>'), tick })
    }

    fn cell(&self, bytes: &[u8]) -> String {
        let unsigned = |bytes: &[u8]| {
            let push = |sum: u64, &byte: &u8| sum << 8 | u64::from(byte);
            if self.is_big_endian {
                bytes.iter().fold(0, push)
            } else {
                bytes.iter().rfold(0, push)
            }
        };
        let signed = || {
            let unused = 64 - 8 * self.size;
            (unsigned(bytes) << unused).cast_signed() >> unused
        };
        match (self.kind, self.size) {
            (b'f', 2) => format!("{:?}", f16::from_bits(unsigned(bytes) as u16).to_f32()),
            (b'f', 4) => format!("{:?}", f32::from_bits(unsigned(bytes) as u32)),
            (b'f', _) => format!("{:?}", f64::from_bits(unsigned(bytes))),
            (b'i', _) => signed().to_string(),
            (b'M' | b'm', _) if signed() == i64::MIN => "NaT".into(),
            (b'M' | b'm', _) => self.time(signed()).unwrap_or_else(|| "out of range".into()),
            (b'S', _) => label(&String::from_utf8_lossy(bytes)),
            (b'U', _) => {
                let character = |code| char::from_u32(unsigned(code) as u32).unwrap_or('\u{fffd}');
                label(&bytes.chunks(4).map(character).collect::<String>())
            }
            _ => unsigned(bytes).to_string(),
        }
    }

    fn time(&self, ticks: i64) -> Option<String> {
        let epoch = civil::date(1970, 1, 1).at(0, 0, 0, 0);
        let moment = match self.tick {
            Tick::Months(months) => {
                let months = i16::try_from(ticks.checked_mul(months)?).ok()?;
                epoch.checked_add(months.months())
            }
            Tick::Nanoseconds(each) => {
                let nanoseconds = i128::from(ticks) * each;
                if self.kind == b'm' {
                    return Some(format!("{:?} s", nanoseconds as f64 / 1e9));
                }
                let seconds = i64::try_from(nanoseconds / 1_000_000_000).ok()?;
                epoch
                    .checked_add(SignedDuration::new(seconds, (nanoseconds % 1_000_000_000) as i32))
            }
        };
        moment.ok().map(|moment| moment.to_string())
    }
}

fn malformed(fault: &str) -> TableError {
    ErrorKind::Malformed.because(format!("the array {fault}"))
}

fn unsuitable(fault: &str) -> TableError {
    ErrorKind::UnsuitableColumn.because(format!("the array {fault}"))
}
