//! Filtering and deflating a PNG's rows on all cores.
//!
//! The rows are cut into parts of a fixed size. Each is deflated by itself and ends on a byte, so
//! that together they are one zlib stream, whatever the threads and however the rows arrive.

use std::io::{self, Write};

use flate2::write::DeflateEncoder;
use multiversion::multiversion;
use zlib_rs::adler32::{adler32, adler32_combine};

use crate::loops;

/// A part starts with no history, which at this size costs under 1% of a file.
const PART_BYTES: usize = 1 << 19;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x9c];

/// What each byte is predicted from. PNG's Average and Paeth took half as long again, and saved
/// under 1% on icons, maps and photos.
#[derive(Clone, Copy)]
pub enum Filter {
    None,
    /// For each row, the pixel to the left or the one above, whichever predicts it better.
    SubOrUp,
}

pub struct Deflater {
    row_bytes: usize,
    pixel_bytes: usize,
    level: flate2::Compression,
    /// Each is tried on each part.
    filters: &'static [Filter],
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
        filters: &'static [Filter],
    ) -> Self {
        let row_bytes = width as usize * pixel_bytes;
        Self {
            row_bytes,
            pixel_bytes,
            level,
            filters,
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
            let tries = self.filters.iter().map(|&filter| self.deflate(rows, filter, is_last));
            (tries.min_by_key(|part| part.deflated.len()).expect("there is a filter"), is_last)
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
    fn deflate(&self, rows: &[u8], filter: Filter, is_last: bool) -> Part {
        const IN_MEMORY: &str = "writing to memory cannot fail";

        let filtered = filter_rows(rows, self.row_bytes, self.pixel_bytes, filter);
        let mut encoder = DeflateEncoder::new(Vec::new(), self.level);
        encoder.write_all(&filtered).expect(IN_MEMORY);
        let deflated = if is_last { encoder.finish() } else { encoder.flush_finish() };
        Part {
            deflated: deflated.expect(IN_MEMORY),
            filtered_bytes: filtered.len(),
            checksum: adler32(1, &filtered),
        }
    }
}

/// Each row but the first, as its filter's number and its differences from the prediction.
#[multiversion(targets("x86_64+avx2"))]
fn filter_rows(rows: &[u8], row_bytes: usize, pixel_bytes: usize, filter: Filter) -> Vec<u8> {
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
