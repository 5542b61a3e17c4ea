//! The columns of a tile, of which equal neighbours are stored and worked on once.
//!
//! A column differs from the one on its left only where an edge has marks, so an upright or level
//! edge costs a few columns, and a slanted one those that it crosses.

use super::mark::SIDE;

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Runs<T> {
    /// Only those that start a run hold anything.
    pub values: [T; SIDE],
    /// A bit for each column that starts a run. The first always does.
    pub starts: u16,
}

impl<T: Copy> Runs<T> {
    #[inline(always)]
    pub fn fill(&mut self, value: T) {
        (self.values[0], self.starts) = (value, 1);
    }

    #[inline(always)]
    pub fn at(&self, x: usize) -> &T {
        &self.values[start_of(self.starts, x)]
    }

    /// Makes these columns start runs too.
    #[inline(always)]
    pub fn split(&mut self, starts: u16) {
        for x in rightwards(starts & !self.starts) {
            self.values[x] = *self.at(x);
        }
        self.starts |= starts;
    }

    /// Makes each column a run of its own.
    #[inline(always)]
    pub fn separate(&mut self) -> &mut [T; SIDE] {
        self.split(u16::MAX);
        &mut self.values
    }
}

/// The start of the run that has column `x`.
#[inline(always)]
fn start_of(starts: u16, x: usize) -> usize {
    (u32::from(starts) & ((2 << x) - 1) | 1).ilog2() as usize
}

/// The columns that have a bit in `columns`.
#[inline(always)]
pub fn rightwards(columns: u16) -> impl Iterator<Item = usize> {
    let mut columns = u32::from(columns);
    std::iter::from_fn(move || {
        let x = (columns != 0).then(|| columns.trailing_zeros() as usize % SIDE);
        columns &= columns.wrapping_sub(1);
        x
    })
}

#[inline(always)]
pub fn leftwards(columns: u16) -> impl Iterator<Item = usize> {
    rightwards(columns.reverse_bits()).map(|x| SIDE - 1 - x)
}
