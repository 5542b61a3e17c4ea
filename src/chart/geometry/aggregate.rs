//! The mean, the least or the greatest of a value in each cell of a density.
//!
//! Values are summed as 64-bit integers, so the order of the threads does not show.

use bytemuck::{Pod, Zeroable};

use super::density::{Params, cell_of};
use super::launch::Threads;
use super::{Channel, GeometryBuilder};
use crate::Result;
use crate::chart::scale::Map;
use crate::chart::{Aggregate, Column};
use crate::device::gpu::{Kernel, resources};

/// Quantities run from zero to this.
const FULL_QUANTITY: f64 = 4e9;

/// What a row adds to its cell.
#[derive(Clone, Copy)]
pub enum Quantity<'a> {
    /// A value, which lies between these two.
    Value(&'a Column, [f64; 2]),
    /// One channel of its colour in a table, from 0 to 1.
    Level(Channel<'a>, &'a [[u8; 4]], usize),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct AverageParams {
    pub cells: u32,
    pub low: f32,
    pub span: f32,
}

impl GeometryBuilder<'_> {
    /// The channels map to cells. The results come row after row, with NaN for an empty cell.
    pub fn aggregate(
        &mut self,
        xy: [Channel<'_>; 2],
        cells: [u32; 2],
        quantity: Quantity<'_>,
        aggregate: Aggregate,
    ) -> Result<Column> {
        let (channel, table, level, [low, high]) = match quantity {
            Quantity::Value(column, [low, high]) => {
                let span = if high > low { high - low } else { 1.0 };
                (
                    Channel::new(
                        column,
                        Map { origin: low, span, length: FULL_QUANTITY, is_log: false },
                    ),
                    &[][..],
                    0,
                    [low, high],
                )
            }
            Quantity::Level(channel, table, level) => (channel, table, level, [0.0, 1.0]),
        };
        let count = cells[0] as usize * cells[1] as usize;
        if self.is_cpu() {
            let (readers, reader, mut totals) =
                (xy.map(Channel::read), channel.read(), vec![(0.0, 0.0); count]);
            for row in (0..channel.column.len()).filter(|&row| !reader.place(row).is_nan()) {
                let Some(cell) = cell_of(&readers, cells, row) else { continue };
                let value = match table.len() {
                    0 => reader.value(row),
                    colors => {
                        f64::from(table[(reader.place(row) as usize).min(colors - 1)][level])
                            / 255.0
                    }
                };
                let (rows, total) = totals[cell];
                let total = match aggregate {
                    _ if rows == 0.0 => value,
                    Aggregate::Mean => total + (value - total) / (rows + 1.0),
                    Aggregate::Least => value.min(total),
                    Aggregate::Greatest => value.max(total),
                };
                totals[cell] = (rows + 1.0, total);
            }
            let values = self.tabulate(count, |cell| {
                if totals[cell].0 > 0.0 { totals[cell].1 as f32 } else { f32::NAN }
            });
            return Ok(Column::from(&values));
        }

        let (table, totals, values) =
            (self.upload(table)?, self.zeros::<[u32; 3]>(count)?, self.buffer::<f32>(count)?);
        let kernel = |path| Kernel::new(path).with("AGGREGATE", aggregate as u32);
        let params = |columns| Params {
            columns,
            cells,
            colors: table.len() as u32,
            shift: 8 * level as u32,
        };
        self.run_over(
            kernel("chart/aggregate"),
            Threads::PerRows(1),
            &resources![table, totals],
            [xy[0], xy[1], channel],
            params,
        )?;
        let params =
            AverageParams { cells: count as u32, low: low as f32, span: (high - low) as f32 };
        self.run(kernel("chart/averages"), count, &resources![totals, values], &params)?;
        Ok(Column::from(&values))
    }
}
