//! Finding out whether part of a JPEG's data is missing or overwritten.
//!
//! The format has no checksum, and the decoder carries on through most damage in silence. But a
//! scan's codes must add up to its blocks exactly, and after damage they seldom do. So this reads
//! the codes as annexes F and G of ITU T.81 lay them out, and keeps no coefficient.

use std::ops::RangeInclusive;

use super::huffman::{Bits, Table};
use super::{START_OF_SCAN, segments};

/// The decoder refuses a file long before this many.
const MAX_SCANS: usize = 256;
/// Some encoders flush a few bytes more than they need.
const MAX_STRAY_BYTES: usize = 2;

const BROKEN: &str = "its data breaks off or makes no sense";

struct Component {
    id: u8,
    /// Its blocks in a unit of an interleaved scan, across and down.
    sampling: [usize; 2],
    /// A bit for each coefficient, in zigzag order, whose last bit has come.
    finished: u64,
    /// For each block of a progressive file, a bit for each coefficient that is not zero so far.
    nonzero: Vec<u64>,
}

#[derive(Default)]
struct Frame {
    size: [usize; 2],
    is_progressive: bool,
    components: Vec<Component>,
    /// Four for DC, and then four for AC.
    tables: [Option<Table>; 8],
    /// The units between restart markers, or zero.
    restart_interval: usize,
}

/// What is wrong, if anything. Headers that make no sense are the decoder's to refuse.
pub fn find(file: &[u8]) -> Option<&'static str> {
    let (mut frame, mut scans) = (Frame::default(), 0..MAX_SCANS);
    for (marker, data) in segments(file) {
        match (marker, data) {
            (0xc0..=0xc2, &[_, a, b, c, d, _, ref components @ ..])
                if frame.components.is_empty() =>
            {
                frame.size = [[c, d], [a, b]].map(|side| u16::from_be_bytes(side).into());
                frame.is_progressive = marker == 0xc2;
                let component = |&[id, both, _]: &[u8; 3]| {
                    let sampling = [both >> 4, both & 15].map(|blocks| usize::from(blocks).max(1));
                    Component { id, sampling, finished: 0, nonzero: Vec::new() }
                };
                frame.components = components.as_chunks().0.iter().take(4).map(component).collect();
            }
            (0xc4, _) => frame.read_tables(data)?,
            (0xdd, &[a, b]) => frame.restart_interval = u16::from_be_bytes([a, b]).into(),
            // A frame of video leaves out its tables, and a height of zero is given later.
            (START_OF_SCAN, _)
                if frame.tables.iter().all(Option::is_none) || frame.size[1] == 0 =>
            {
                return None;
            }
            (START_OF_SCAN, _) => {
                scans.next()?;
                if let Err(damage) = frame.read_scan(data) {
                    return Some(damage);
                }
            }
            _ => {}
        }
    }
    let is_whole = frame.components.iter().all(|component| component.finished == u64::MAX);
    (!is_whole).then_some("a scan is missing")
}

impl Frame {
    fn read_tables(&mut self, mut data: &[u8]) -> Option<()> {
        while let Some((&slot, rest)) = data.split_first() {
            let (counts, rest) = rest.split_first_chunk()?;
            let symbols;
            (symbols, data) =
                rest.split_at_checked(counts.iter().map(|&it| usize::from(it)).sum())?;
            self.tables[usize::from((slot >> 4 & 1) << 2 | slot & 3)] =
                Some(Table::new(counts, symbols)?);
        }
        Some(())
    }

    fn read_scan(&mut self, data: &[u8]) -> Result<(), &'static str> {
        let (&count, rest) = data.split_first().ok_or(BROKEN)?;
        let (selectors, rest) = rest.split_at_checked(2 * usize::from(count)).ok_or(BROKEN)?;
        let (&[first, last, precision], rest) = rest.split_first_chunk().ok_or(BROKEN)?;
        let (band, precision) =
            if self.is_progressive { (first..=last.min(63), precision) } else { (0..=63, 0) };
        let mut members: Vec<(usize, _)> = Vec::new();
        for &[id, slots] in selectors.as_chunks().0 {
            // Some files give all their components one id.
            let is_it =
                |at: &usize| self.components[*at].id == id && members.iter().all(|it| it.0 != *at);
            let at = (0..self.components.len()).find(is_it).ok_or(BROKEN)?;
            let slots = [slots >> 4 & 3, 4 + (slots & 3)];
            members.push((at, slots.map(|slot| self.tables[usize::from(slot)].as_ref())));
            if precision & 15 == 0 {
                self.components[at].finished |= band.clone().fold(0, |all, at| all | 1 << at);
            }
        }
        // A component by itself goes block by block, with none to fill up its last units.
        let lone =
            if let [(at, _)] = members[..] { Some(self.components[at].sampling) } else { None };
        let units_along = |axis: usize| {
            let most = self.components.iter().map(|it| it.sampling[axis]).max().unwrap_or(1);
            (self.size[axis] * lone.map_or(1, |sampling| sampling[axis])).div_ceil(8 * most)
        };
        let units = units_along(0) * units_along(1);

        let mut scan = Scan {
            bits: Bits::new(rest),
            band,
            is_refinement: precision >> 4 != 0,
            empty_blocks: 0,
        };
        let interval =
            if self.restart_interval == 0 { units.max(1) } else { self.restart_interval };
        for (number, start) in (0..units).step_by(interval).enumerate() {
            if number > 0 && scan.bits.marker() != Some(0xd0 + ((number - 1) % 8) as u8) {
                return Err("a restart marker is missing");
            }
            for unit in start..units.min(start + interval) {
                for &(at, [dc, ac]) in &members {
                    let Component { sampling: [across, down], nonzero, .. } =
                        &mut self.components[at];
                    let mut blocks = 0..if lone.is_some() { 1 } else { *across * *down };
                    let read = if !self.is_progressive {
                        blocks.try_for_each(|_| scan.sequential_block(dc?, ac?))
                    } else if first == 0 {
                        blocks.try_for_each(|_| scan.progressive_dc(dc))
                    } else {
                        nonzero.resize(nonzero.len().max(unit + 1), 0);
                        ac.and_then(|ac| scan.progressive_ac(ac, &mut nonzero[unit]))
                    };
                    read.ok_or(BROKEN)?;
                }
            }
            scan.empty_blocks = 0;
            // Some cameras pad their data with zeros.
            let is_last = start + interval >= units;
            if scan.bits.unread().filter(|&byte| byte != 0 || !is_last).count() > MAX_STRAY_BYTES {
                return Err("it has more data than its blocks need");
            }
        }
        Ok(())
    }
}

struct Scan<'a> {
    bits: Bits<'a>,
    /// The coefficients that it is about.
    band: RangeInclusive<u8>,
    /// Whether it adds a bit to coefficients that an earlier scan began.
    is_refinement: bool,
    /// How many more blocks have no new coefficient: the specification's `EOBRUN`.
    empty_blocks: u32,
}

impl Scan<'_> {
    fn dc(&mut self, table: &Table) -> Option<()> {
        let len = self.bits.symbol(table)?;
        self.bits.take(len).map(drop)
    }

    /// How many zeros come before the next coefficient, and how many bits that has.
    fn run_and_len(&mut self, table: &Table) -> Option<(u8, u8)> {
        self.bits.symbol(table).map(|symbol| (symbol >> 4, symbol & 15))
    }

    fn sequential_block(&mut self, dc: &Table, ac: &Table) -> Option<()> {
        self.dc(dc)?;
        let mut next = 1;
        while next < 64 {
            match self.run_and_len(ac)? {
                (..15, 0) => return Some(()),
                (15, 0) => next = (next + 16).min(64),
                (run, len) => next += self.bits.take(len).map(|_| run + 1)?,
            }
        }
        (next == 64).then_some(())
    }

    fn progressive_dc(&mut self, table: Option<&Table>) -> Option<()> {
        if self.is_refinement { self.bits.take(1).map(drop) } else { self.dc(table?) }
    }

    fn progressive_ac(&mut self, table: &Table, nonzero: &mut u64) -> Option<()> {
        let band =
            u64::MAX.checked_shl((*self.band.start()).into())? & u64::MAX >> (63 - self.band.end());
        // In a refinement, each coefficient that is not zero has a bit where it is passed.
        let (mut ahead, known) = (band, if self.is_refinement { *nonzero & band } else { 0 });
        while self.empty_blocks == 0 && ahead != 0 {
            let (run, len) = self.run_and_len(table)?;
            if len == 0 && run < 15 {
                self.empty_blocks = (1 << run) + self.bits.take(run)?;
                break;
            }
            self.bits.take(len)?;
            let zeros = (0..run).fold(ahead & !known, |zeros, _| zeros & zeros.wrapping_sub(1));
            let reached = 1_u64.checked_shl(zeros.trailing_zeros())?;
            self.skip((ahead & known & (reached - 1)).count_ones())?;
            ahead &= !(reached | (reached - 1));
            *nonzero |= if len == 0 { 0 } else { reached };
        }
        self.empty_blocks = self.empty_blocks.saturating_sub(1);
        self.skip((ahead & known).count_ones())
    }

    fn skip(&mut self, bits: u32) -> Option<()> {
        (0..bits)
            .step_by(16)
            .try_for_each(|done| self.bits.take((bits - done).min(16) as u8).map(drop))
    }
}
