//! Counting values into bins.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};

use super::channel::{order_key, value_of_key};
use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::chart::Column;
use crate::chart::column::{Kind, Source};
use crate::chart::scale::Map;
use crate::device::gpu::resources;
use crate::{Buffer, Result, loops};

/// The most bins that a histogram may have.
pub const MAX_BINS: usize = 4096;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub bins: u32,
    pub last_key: u32,
    pub padding: [u32; 2],
}

impl GeometryBuilder<'_> {
    /// A bin holds its lower edge, and the last its upper one too. A buffer is counted on its
    /// device and `f64`s on the host, since they would not stay exact.
    pub fn bins(&mut self, column: &Column, edges: &[f64]) -> Result<Buffer<u32>> {
        let (channel, bins) = (Channel::new(column, Map::IDENTITY), edges.len() - 1);
        let kind = match &column.source {
            Source::Device(strided) => Some(strided.kind),
            Source::Host(..) => None,
            Source::Tensor { tensor, .. } => {
                let (ranks, counts) = (self.wide_ranks(tensor, edges)?, self.zeros(bins)?);
                let starts = Vec::from_iter(1..=bins as u32);
                return self
                    .count_keys(&(&ranks).into(), &starts, bins as u32, &counts)
                    .map(|()| counts);
            }
        };
        // The f32 that was written as 0.7 is a little less, and yet belongs from 0.7 on.
        let rounded =
            |&edge: &f64| if kind == Some(Kind::F32) { f64::from(edge as f32) } else { edge };
        let edges: Vec<_> = edges.iter().map(rounded).collect();
        let (starts, last) = (&edges[..bins], edges[bins]);

        let Some(kind) = kind.filter(|_| !self.is_cpu() && !column.is_empty()) else {
            let reader = channel.read();
            return self.upload(&histogram(column.len(), bins, |row| {
                let value =
                    Some(reader.value(row)).filter(|&value| value.is_finite() && value <= last)?;
                starts.partition_point(|&start| start <= value).checked_sub(1)
            }));
        };

        // Keys saturate, so bins that lie past all of an integer type must be left out.
        let is_float = kind == Kind::F32;
        let [least, greatest] = [0, u32::MAX].map(|key| value_of_key(kind, key));
        let starts = starts.iter().take_while(|&&start| is_float || start <= greatest);
        let key = |value: f64, whole: f64| order_key(kind, if is_float { value } else { whole });
        let starts: Vec<_> = starts.map(|&start| key(start, start.ceil())).collect();
        let counts = self.zeros(bins)?;
        if !starts.is_empty() && (is_float || last >= least) {
            self.count_keys(column, &starts, key(last, last.floor()), &counts)?;
        }
        Ok(counts)
    }

    /// The values at these ranks among those of a column of `f32`s on a GPU, by a radix selection.
    pub async fn select<const N: usize>(
        &mut self,
        column: &Column,
        ranks: [u32; N],
    ) -> Result<[f64; N]> {
        let mut keys = [0_u32; N];
        for shift in [24, 16, 8, 0] {
            let digits =
                keys.iter().flat_map(|key| (0..256).map(move |digit| key + (digit << shift)));
            let starts = Vec::from_iter(BTreeSet::from_iter(digits.chain([0])));
            let counts = self.zeros(starts.len())?;
            self.count_keys(column, &starts, u32::MAX, &counts)?;
            let mut ends = self.fetch(&counts).await?;
            (1..ends.len()).for_each(|bin| ends[bin] += ends[bin - 1]);
            // Another thread may have written the buffer since it was counted.
            keys = ranks
                .map(|rank| starts[ends.partition_point(|&end| end <= rank).min(ends.len() - 1)]);
        }
        Ok(keys.map(|key| value_of_key(Kind::F32, key)))
    }

    fn count_keys(
        &mut self,
        column: &Column,
        starts: &[u32],
        last_key: u32,
        counts: &Buffer<u32>,
    ) -> Result<()> {
        let (bins, starts) = (starts.len() as u32, self.upload(starts)?);
        let params = |columns| Params { columns, bins, last_key, padding: [0; 2] };
        let channel = Channel::new(column, Map::IDENTITY);
        self.run_over(
            "chart/bins",
            Threads::PerRows(16),
            &resources![starts, counts],
            [channel],
            params,
        )
    }
}

/// How many of the rows go to each slot.
pub fn histogram(
    rows: usize,
    slots: usize,
    slot_of: impl Fn(usize) -> Option<usize> + Sync,
) -> Vec<u32> {
    let add_row = |mut counts: Vec<u32>, row| {
        slot_of(row).into_iter().for_each(|slot| counts[slot] += 1);
        counts
    };
    let add_counts = |mut counts: Vec<u32>, more: Vec<u32>| {
        counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        counts
    };
    // Each share has counts of its own, so it must be long enough to pay for them.
    let share = rows.div_ceil(2 * rayon::current_num_threads()).max(4 * slots).max(1 << 15);
    let shares = loops::map_ranges(rows, share, &|share| share.fold(vec![0; slots], add_row));
    shares.into_iter().reduce(add_counts).unwrap_or_else(|| vec![0; slots])
}
