//! Counting rows into a grid.

use bytemuck::{Pod, Zeroable};

use super::bins::tally;
use super::launch::{Columns, Launch};
use super::{Channel, Workshop};
use crate::{Buffer, Result};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub cells: [u32; 2],
    pub padding: [u32; 2],
}

impl Workshop {
    /// The channels map to cells. The counts come row after row.
    pub fn density(&mut self, xy: [Channel<'_>; 2], cells: [u32; 2]) -> Result<Buffer<u32>> {
        let [across, down] = cells.map(|count| count as usize);
        if self.is_twin() {
            let [x, y] = xy.map(Channel::read);
            let cell = |place: f64, count: usize| {
                (0.0..=count as f64).contains(&place).then(|| (place as usize).min(count - 1))
            };
            let counts = tally(xy[0].column.len(), across * down, |row| {
                Some(cell(y.place(row), down)? * across + cell(x.place(row), across)?)
            });
            return Ok(Buffer::from_host(&self.device, counts));
        }
        let counts = self.zeros(across * down)?;
        let launch = Launch::new("chart/density").with("counts", &counts);
        self.run_over(&launch, xy, |columns| Params { columns, cells, padding: [0; 2] })?;
        Ok(counts)
    }
}
