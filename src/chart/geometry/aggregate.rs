//! The mean, the least or the greatest of a value in each cell of a density.
//!
//! Values are summed as 64-bit integers, so neither the order of the threads nor a split of the rows
//! shows. `shaders/chart/common/totals.wgsl` explains a cell's three words.

use bytemuck::{Pod, Zeroable};

use super::density::{Params, VOTING_ROWS, cell_of};
use super::launch::Threads;
use super::{Channel, GeometryBuilder};
use crate::chart::scale::Map;
use crate::chart::{Aggregate, Column};
use crate::device::gpu::{Kernel, resources};
use crate::{Buffer, Result};

/// Quantities run from zero to this.
const FULL_QUANTITY: f64 = 4e9;

/// What a row adds to its cell.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::chart) struct Quantity {
    pub aggregate: Aggregate,
    /// From a value to the quantity, or to its place in the table if there is one.
    pub map: Map,
    pub table: Vec<[u8; 4]>,
    /// The channel of the table's colours.
    pub level: usize,
}

impl Quantity {
    /// A value, which lies between these two.
    pub fn value([low, high]: [f64; 2], aggregate: Aggregate) -> Self {
        let span = if high > low { high - low } else { 1.0 };
        let map = Map { origin: low, span, length: FULL_QUANTITY, is_log: false };
        Self { aggregate, map, table: Vec::new(), level: 0 }
    }

    /// One channel of its colour in a table.
    pub fn level(map: Map, table: &[[u8; 4]], level: usize) -> Self {
        Self { aggregate: Aggregate::Mean, map, table: table.into(), level }
    }

    fn at(&self, place: f64) -> f64 {
        let Some(last) = self.table.len().checked_sub(1) else {
            return if place > 0.0 { place.min(FULL_QUANTITY) } else { 0.0 };
        };
        f64::from(self.table[last.min(place as usize)][self.level]) * (FULL_QUANTITY / 255.0)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct AverageParams {
    pub cells: u32,
    pub low: f32,
    pub span: f32,
}

impl GeometryBuilder<'_> {
    /// The channels map to cells. The totals come row after row.
    pub(super) fn totals(
        &mut self,
        xy: [Channel<'_>; 2],
        cells: [u32; 2],
        values: &Column,
        quantity: &Quantity,
    ) -> Result<Buffer<u32>> {
        let channel = Channel::new(values, quantity.map);
        let words = 3 * cells[0] as usize * cells[1] as usize;
        if self.is_cpu() {
            let (readers, reader, mut totals) =
                (xy.map(Channel::read), channel.read(), vec![0_u32; words]);
            for row in 0..values.len() {
                let place = reader.place(row);
                let Some(cell) = cell_of(&readers, cells, row).filter(|_| !place.is_nan()) else {
                    continue;
                };
                let ([rows, low, high], added) =
                    (&mut totals.as_chunks_mut().0[cell], quantity.at(place));
                let (key, mut carry) = ((added as f32).to_bits(), false);
                match quantity.aggregate {
                    Aggregate::Mean => (*low, carry) = low.overflowing_add(added as u32),
                    Aggregate::Least => *low = (!key).max(*low),
                    Aggregate::Greatest => *low = key.max(*low),
                }
                (*rows, *high) = (*rows + 1, *high + u32::from(carry));
            }
            return Ok(Buffer::from_host(self.device, totals));
        }

        let (table, totals) = (self.upload(&quantity.table)?, self.zeros::<u32>(words)?);
        let params = |columns| Params {
            columns,
            cells,
            colors: table.len() as u32,
            shift: 8 * quantity.level as u32,
        };
        self.run_over(
            Kernel::new("chart/aggregate").with("AGGREGATE", quantity.aggregate as u32),
            Threads::InBlocks(VOTING_ROWS),
            &resources![table, totals],
            [xy[0], xy[1], channel],
            params,
        )?;
        Ok(totals)
    }

    /// The value that each cell's totals stand for, or NaN. Quantities span `low` to `high`.
    pub fn averages(
        &mut self,
        totals: &Buffer<u32>,
        aggregate: Aggregate,
        [low, high]: [f64; 2],
    ) -> Result<Column> {
        let count = totals.len() / 3;
        if self.is_cpu() {
            let totals = totals.on_host().read();
            let totals = totals.as_chunks().0;
            return Ok(Column::from(&self.tabulate(count, |cell| {
                let [rows, word, carries] = totals[cell];
                let quantity = match aggregate {
                    _ if rows == 0 => f64::NAN,
                    Aggregate::Mean => {
                        (u64::from(carries) << 32 | u64::from(word)) as f64 / f64::from(rows)
                    }
                    Aggregate::Least => f32::from_bits(!word).into(),
                    Aggregate::Greatest => f32::from_bits(word).into(),
                };
                (low + (high - low) * (quantity / FULL_QUANTITY)) as f32
            })));
        }

        let values = self.buffer::<f32>(count)?;
        let kernel = Kernel::new("chart/averages").with("AGGREGATE", aggregate as u32);
        let params =
            AverageParams { cells: count as u32, low: low as f32, span: (high - low) as f32 };
        self.run(kernel, count, &resources![totals, values], &params)?;
        Ok(Column::from(&values))
    }
}
