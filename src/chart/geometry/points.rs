//! Where markers go, and how large they are.

use super::channel::position;
use super::launch::Launch;
use super::{Channel, Workshop};
use crate::{Buffer, Result};

impl Workshop {
    pub fn positions(&mut self, xy: [Channel<'_>; 2]) -> Result<Buffer<[f32; 2]>> {
        let rows = xy[0].column.len();
        if self.is_twin() {
            let readers = xy.map(Channel::read);
            return Ok(self.tabulate(rows, |row| position(&readers, row)));
        }
        let positions = self.buffer(rows)?;
        let launch = Launch::new("chart/positions").with("positions", &positions);
        self.run_over(&launch, xy, |columns| columns)?;
        Ok(positions)
    }

    /// The channel maps to widths in pixels, or with `is_area` to their squares.
    pub fn sizes(&mut self, channel: Channel<'_>, is_area: bool) -> Result<Buffer<f32>> {
        let rows = channel.column.len();
        if self.is_twin() {
            let reader = channel.read();
            return Ok(self.tabulate(rows, |row| {
                let size = reader.place(row).max(0.0) as f32;
                if is_area { size.sqrt() } else { size }
            }));
        }
        let sizes = self.buffer(rows)?;
        let launch = Launch::new("chart/sizes").with_constant("IS_AREA", is_area.into());
        self.run_over(&launch.with("sizes", &sizes), [channel], |columns| columns)?;
        Ok(sizes)
    }
}
