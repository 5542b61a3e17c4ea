//! Filtering and deflating a PNG's rows on all cores.
//!
//! The rows are cut into parts of a fixed size. Each is deflated by itself and ends on a byte, so
//! that together they are one zlib stream, whatever the threads and however the rows arrive.

use std::cmp::min_by_key;
use std::io::{self, Write};

use flate2::write::DeflateEncoder;
use zlib_rs::adler32::{adler32, adler32_combine};

use crate::{loops, simd};

/// A part starts with no history, which at this size costs under 1% of a file.
const PART_BYTES: usize = 1 << 19;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];

/// What each byte is predicted from. PNG's Average and Paeth took half as long again, and saved
/// about 1% on icons, maps and photos.
#[derive(Clone, Copy)]
enum Filter {
    /// Often best for flat colour, which repeats exactly. Only deflating it tells.
    None,
    /// For each row, the pixel to the left or the one above, whichever predicts it better.
    SubOrUp,
}

const FILTERS: [Filter; 2] = [Filter::SubOrUp, Filter::None];

pub struct Deflater {
    row_bytes: usize,
    pixel_bytes: usize,
    level: flate2::Compression,
    /// Whether each filter is tried on all of a part, and not on a sample.
    is_thorough: bool,
    /// The last row that was deflated, and then those that wait.
    rows: Vec<u8>,
    /// The bytes of all the rows that are not deflated yet.
    bytes_left: u64,
    /// Of the parts so far, if there are any.
    checksum: Option<u32>,
}

struct Part {
    deflated: Vec<u8>,
    filtered_bytes: usize,
    checksum: u32,
}

impl Deflater {
    pub fn new(
        [width, height]: [u32; 2],
        pixel_bytes: usize,
        level: flate2::Compression,
        is_thorough: bool,
    ) -> Self {
        let row_bytes = width as usize * pixel_bytes;
        Self {
            row_bytes,
            pixel_bytes,
            level,
            is_thorough,
            rows: vec![0; row_bytes],
            bytes_left: row_bytes as u64 * u64::from(height),
            checksum: None,
        }
    }

    /// Takes more bytes of rows, and gives `emit` each part of the stream that they complete.
    pub fn write(
        &mut self,
        mut bytes: &[u8],
        emit: &mut dyn FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let part_bytes = PART_BYTES.next_multiple_of(self.row_bytes);
        let batch_bytes = 4 * rayon::current_num_threads() * part_bytes;
        while !bytes.is_empty() {
            let wanted = self.bytes_left.min(batch_bytes as u64) as usize;
            let missing = self.row_bytes + wanted - self.rows.len();
            assert!(missing > 0, "there are more rows than the header says");
            let (taken, rest) = bytes.split_at(missing.min(bytes.len()));
            self.rows.extend_from_slice(taken);
            bytes = rest;
            if taken.len() == missing {
                self.flush(part_bytes, emit)?;
            }
        }
        Ok(())
    }

    fn flush(
        &mut self,
        part_bytes: usize,
        emit: &mut dyn FnMut(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let waiting = self.rows.len() - self.row_bytes;
        let parts = loops::map_ranges(waiting, part_bytes, &|range| {
            let is_last = range.end as u64 == self.bytes_left;
            let rows = &self.rows[range.start..range.end + self.row_bytes];
            let part = if self.is_thorough {
                let [one, other] = FILTERS.map(|filter| self.part(rows, filter, is_last));
                min_by_key(one, other, |part| part.deflated.len())
            } else {
                let [one, other] = FILTERS.map(|filter| (filter, self.sample_bytes(rows, filter)));
                self.part(rows, min_by_key(one, other, |&(_, bytes)| bytes).0, is_last)
            };
            (part, is_last)
        });
        for (Part { mut deflated, filtered_bytes, checksum }, is_last) in parts {
            if self.checksum.is_none() {
                deflated.splice(..0, ZLIB_HEADER);
            }
            let sum = adler32_combine(self.checksum.unwrap_or(1), checksum, filtered_bytes as u64);
            self.checksum = Some(sum);
            if is_last {
                deflated.extend(sum.to_be_bytes());
            }
            emit(&deflated)?;
        }
        self.rows.drain(..waiting);
        self.bytes_left -= waiting as u64;
        Ok(())
    }

    /// The first of `rows` belongs to the part before.
    fn part(&self, rows: &[u8], filter: Filter, is_last: bool) -> Part {
        let filtered = filter_rows(rows, self.row_bytes, self.pixel_bytes, filter);
        Part {
            deflated: deflate(&filtered, self.level, is_last),
            filtered_bytes: filtered.len(),
            checksum: adler32(1, &filtered),
        }
    }

    /// What an eighth of the rows come to at a quick level. Neighbours stay together, since a row
    /// often repeats the one above.
    fn sample_bytes(&self, rows: &[u8], filter: Filter) -> usize {
        let run_bytes = (rows.len() / self.row_bytes / 8).clamp(1, 4) * self.row_bytes;
        let runs = rows.chunks(8 * run_bytes).map(|rows| {
            let run = &rows[..rows.len().min(self.row_bytes + run_bytes)];
            filter_rows(run, self.row_bytes, self.pixel_bytes, filter)
        });
        deflate(&runs.collect::<Vec<_>>().concat(), flate2::Compression::new(2), true).len()
    }
}

fn deflate(bytes: &[u8], level: flate2::Compression, is_last: bool) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), level);
    let deflated = (encoder.write_all(bytes))
        .and_then(|()| if is_last { encoder.finish() } else { encoder.flush_finish() });
    deflated.expect("writing to memory cannot fail")
}

/// Each row but the first, as its filter's number and its differences from the prediction.
fn filter_rows(rows: &[u8], row_bytes: usize, pixel_bytes: usize, filter: Filter) -> Vec<u8> {
    simd::dispatch!(_ => filtered(rows, row_bytes, pixel_bytes, filter))
}

#[inline(always)]
fn filtered(rows: &[u8], row_bytes: usize, pixel_bytes: usize, filter: Filter) -> Vec<u8> {
    let pairs = rows.chunks(row_bytes).zip(rows[row_bytes..].chunks(row_bytes));
    let mut filtered = Vec::with_capacity(pairs.len() * (1 + row_bytes));
    for (above, row) in pairs {
        let (first, rest) = row.split_at(pixel_bytes);
        match filter {
            Filter::None => {
                filtered.push(0);
                filtered.extend_from_slice(row);
            }
            Filter::SubOrUp if row == above => {
                filtered.push(2);
                filtered.resize(filtered.len() + row_bytes, 0);
            }
            Filter::SubOrUp if cost(rest, row) < cost(row, above) => {
                filtered.push(1);
                filtered.extend_from_slice(first);
                filtered.extend(differences(rest, row));
            }
            Filter::SubOrUp => {
                filtered.push(2);
                filtered.extend(differences(row, above));
            }
        }
    }
    filtered
}

#[inline(always)]
fn differences(bytes: &[u8], predictions: &[u8]) -> impl Iterator<Item = u8> {
    bytes.iter().zip(predictions).map(|(byte, prediction)| byte.wrapping_sub(*prediction))
}

/// The sum of the differences' magnitudes, as the PNG specification suggests.
#[inline(always)]
fn cost(bytes: &[u8], predictions: &[u8]) -> u32 {
    let magnitudes = differences(bytes, predictions).map(|it| it.cast_signed().unsigned_abs());
    magnitudes.map(u32::from).fold(0, u32::wrapping_add)
}
