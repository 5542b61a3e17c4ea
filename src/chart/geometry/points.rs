//! Where markers go, and how large they are.

use super::channel::position;
use super::launch::Threads;
use super::{Channel, GeometryBuilder};
use crate::device::gpu::{Kernel, resources};
use crate::{Buffer, Result};

impl GeometryBuilder<'_> {
    pub fn positions(&mut self, xy: [Channel<'_>; 2]) -> Result<Buffer<[f32; 2]>> {
        let rows = xy[0].column.len();
        if self.is_cpu() {
            let readers = xy.map(Channel::read);
            return Ok(self.tabulate(rows, |row| position(&readers, row)));
        }
        let positions = self.buffer(rows)?;
        let buffers = resources![positions];
        self.run_over("chart/positions", Threads::PerRows(1), &buffers, xy, |columns| columns)?;
        Ok(positions)
    }

    pub fn equal_sizes(&mut self, size: f64, rows: usize) -> Result<Buffer<f32>> {
        let sizes = self.buffer(rows)?;
        sizes.fill(size as f32)?;
        Ok(sizes)
    }

    /// The channel maps to widths in pixels, or with `least_area` to their squares. Those above
    /// zero are then raised to that, so that no bubble is too small to see.
    pub fn sizes(&mut self, channel: Channel<'_>, least_area: Option<u32>) -> Result<Buffer<f32>> {
        let rows = channel.column.len();
        if self.is_cpu() {
            let reader = channel.read();
            return Ok(self.tabulate(rows, |row| {
                let size = reader.place(row).max(0.0) as f32;
                let least = least_area.filter(|_| size > 0.0);
                least.map_or(size, |least| size.max(least as f32).sqrt())
            }));
        }
        let sizes = self.buffer(rows)?;
        let kernel = Kernel::new("chart/sizes").with("LEAST_AREA", least_area.unwrap_or(0));
        self.run_over(kernel, Threads::PerRows(1), &resources![sizes], [channel], |columns| {
            columns
        })?;
        Ok(sizes)
    }
}
