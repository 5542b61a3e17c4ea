//! What a histogram or a density counts of its rows, in words that add up over any split of them.

use super::{Channel, GeometryBuilder, Quantity};
use crate::chart::scale::Map;
use crate::chart::{Aggregate, Column};
use crate::{Buffer, Error, Result};

/// The cells of a density.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::chart) struct Cells {
    /// From x and y to cells.
    pub maps: [Map; 2],
    /// Across and down.
    pub counts: [u32; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::chart) enum Count {
    /// The rows between each two edges.
    Bins(Vec<f64>),
    /// The rows in each cell.
    Rows(Cells),
    /// The totals of the third column in each cell.
    Totals(Cells, Quantity),
}

impl Cells {
    fn len(&self) -> usize {
        self.counts[0] as usize * self.counts[1] as usize
    }

    fn channels<'a>(&self, columns: &[&'a Column]) -> [Channel<'a>; 2] {
        [0, 1].map(|axis| Channel::new(columns[axis], self.maps[axis]))
    }
}

impl Count {
    /// How many columns it reads.
    pub fn columns(&self) -> usize {
        match self {
            Self::Bins(_) => 1,
            Self::Rows(_) => 2,
            Self::Totals(..) => 3,
        }
    }

    /// How many words it comes to.
    pub fn words(&self) -> usize {
        match self {
            Self::Bins(edges) => edges.len() - 1,
            Self::Rows(cells) => cells.len(),
            Self::Totals(cells, _) => 3 * cells.len(),
        }
    }

    pub fn run(
        &self,
        columns: &[&Column],
        builder: &mut GeometryBuilder<'_>,
    ) -> Result<Buffer<u32>> {
        match self {
            Self::Bins(edges) => builder.bins(columns[0], edges),
            Self::Rows(cells) => builder.density(cells.channels(columns), cells.counts),
            Self::Totals(cells, quantity) => {
                builder.totals(cells.channels(columns), cells.counts, columns[2], quantity)
            }
        }
    }

    /// Makes `words` what they would be with the rows of `more` as well.
    pub fn merge(&self, words: &mut [u32], more: &[u32]) -> Result<()> {
        let add = |rows: u32, more: u32| {
            let sum = u64::from(rows) + u64::from(more);
            Error::check_limit("rows in one bin or cell", sum, u32::MAX.into()).map(|()| sum as u32)
        };
        let Self::Totals(_, Quantity { aggregate, .. }) = self else {
            return (words.iter_mut().zip(more))
                .try_for_each(|(rows, &more)| add(*rows, more).map(|sum| *rows = sum));
        };
        for ([rows, low, high], more) in words.as_chunks_mut().0.iter_mut().zip(more.chunks(3)) {
            *rows = add(*rows, more[0])?;
            if *aggregate == Aggregate::Mean {
                let carry;
                (*low, carry) = low.overflowing_add(more[1]);
                *high = high.wrapping_add(more[2]).wrapping_add(carry.into());
            } else {
                *low = more[1].max(*low);
            }
        }
        Ok(())
    }
}
