//! Counting rows into a grid.
//!
//! An atomic in device memory for each row is slow, so many rows are first sorted into decks, as
//! `shaders/chart/common/deck.wgsl` explains.

use bytemuck::{Pod, Zeroable};

use super::bins::tally;
use super::launch::{Columns, MANY_ROWS, THREADS, Threads};
use super::{Channel, GeometryBuilder};
use crate::device::gpu::resources;
use crate::{Buffer, Result};

pub const HANDS: usize = THREADS;
pub const HAND_CELLS: usize = 4096;
pub const DECK_ROWS: usize = 4096;
pub const PILE_DECKS: usize = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Deck {
    pub hands: [u32; HANDS],
    pub cards: [u16; DECK_ROWS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub cells: [u32; 2],
    pub padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TallyParams {
    pub decks: u32,
    pub cells: u32,
    pub padding: [u32; 2],
}

impl GeometryBuilder<'_> {
    /// The channels map to cells. The counts come row after row.
    pub fn density(&mut self, xy: [Channel<'_>; 2], cells: [u32; 2]) -> Result<Buffer<u32>> {
        let [across, down] = cells.map(|count| count as usize);
        let rows = xy[0].column.len();
        if self.is_cpu() {
            let [x, y] = xy.map(Channel::read);
            let cell = |place: f64, count: usize| {
                (0.0..=count as f64).contains(&place).then(|| (place as usize).min(count - 1))
            };
            let counts = tally(rows, across * down, |row| {
                Some(cell(y.place(row), down)? * across + cell(x.place(row), across)?)
            });
            return Ok(Buffer::from_host(self.device, counts));
        }
        let counts = self.zeros(across * down)?;
        let params = |columns| Params { columns, cells, padding: [0; 2] };
        let deck_count = rows.div_ceil(DECK_ROWS);
        let decks_fit = self.buffer_fits::<Deck>(deck_count) && counts.len() <= HANDS * HAND_CELLS;
        if rows < MANY_ROWS || !decks_fit {
            self.run_over("chart/density", Threads::PerRows(1), &resources![counts], xy, params)?;
            return Ok(counts);
        }

        let decks = self.buffer::<Deck>(deck_count)?;
        self.run_over("chart/deal", Threads::InBlocks(DECK_ROWS), &resources![decks], xy, params)?;
        let params =
            TallyParams { decks: deck_count as u32, cells: counts.len() as u32, padding: [0; 2] };
        let threads = deck_count.div_ceil(PILE_DECKS) * HANDS * THREADS;
        self.run("chart/tally", threads, &resources![decks, counts], &params)?;
        Ok(counts)
    }
}
