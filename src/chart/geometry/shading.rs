//! The colours of rows.

use bytemuck::{Pod, Zeroable};

use super::launch::{Columns, Threads};
use super::{Channel, GeometryBuilder};
use crate::device::gpu::resources;
use crate::{Buffer, Result};

/// How a row gets its colour.
pub struct Shading<'a> {
    /// A place in the table, or else red, green and blue from 0 to 1. Then alpha.
    pub channels: [Option<Channel<'a>>; 4],
    /// With straight alpha. Empty for red, green and blue.
    pub table: Vec<[u8; 4]>,
    pub missing: [u8; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub colors: u32,
    pub missing: [u8; 4],
    pub padding: [u32; 2],
}

impl Shading<'_> {
    /// What the shaders' `shade` does, for the CPU back end.
    pub(super) fn shader(&self) -> impl Fn(usize) -> [f32; 4] + Sync {
        let readers = self.channels.map(|channel| channel.map(Channel::read));
        move |row| {
            let place = |slot: usize| readers[slot].as_ref().map(|reader| reader.place(row) as f32);
            let unpack = |color: [u8; 4]| color.map(|level| f32::from(level) / 255.0);
            let [red, green, blue] = [0, 1, 2].map(|slot| place(slot).unwrap_or(0.0));
            let mut color = match self.table.len() {
                _ if (red + green + blue).is_nan() => unpack(self.missing),
                0 => [red, green, blue, 1.0].map(|level| level.clamp(0.0, 1.0)),
                colors => unpack(self.table[(red as usize).min(colors - 1)]),
            };
            color[3] *= place(3).filter(|alpha| !alpha.is_nan()).unwrap_or(1.0).clamp(0.0, 1.0);
            color
        }
    }
}

impl GeometryBuilder<'_> {
    pub fn colors(&mut self, shading: &Shading<'_>, rows: usize) -> Result<Buffer<[u8; 4]>> {
        if self.is_cpu() {
            let shade = shading.shader();
            return Ok(
                self.tabulate(rows, |row| shade(row).map(|level| (255.0 * level + 0.5) as u8))
            );
        }
        let (table, colors) = (self.upload(&shading.table)?, self.buffer(rows)?);
        let buffers = resources![table, colors];
        let (count, missing) = (table.len() as u32, shading.missing);
        let params = |columns| Params { columns, colors: count, missing, padding: [0; 2] };
        self.run_over("chart/colors", Threads::PerRows(1), &buffers, shading.channels, params)?;
        Ok(colors)
    }
}
