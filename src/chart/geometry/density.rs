//! Counting rows into a grid.
//!
//! An atomic in device memory for each row is slow, so many rows are first sorted into buckets, as
//! `shaders/chart/common/buckets.wgsl` explains.

use bytemuck::{Pod, Zeroable};

use super::bins::histogram;
use super::channel::Reader;
use super::launch::{Columns, MANY_ROWS, THREADS, Threads};
use super::{Channel, GeometryBuilder};
use crate::device::gpu::resources;
use crate::{Buffer, Result};

pub const BUCKETS: usize = THREADS;
pub const BUCKET_CELLS: usize = 4096;
pub const BLOCK_ROWS: usize = 4096;
/// Rows that are not sorted elect their modes this many at a time.
pub const VOTING_ROWS: usize = 2048;
/// The workgroups that share a bucket. More would fill a GPU no better, and each adds all of the
/// bucket's cells to device memory.
const BUCKET_JOBS: usize = 6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SortedBlock {
    pub buckets: [[u32; 2]; BUCKETS],
    pub keys: [u16; BLOCK_ROWS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub columns: Columns,
    pub cells: [u32; 2],
    pub colors: u32,
    pub shift: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct CountParams {
    pub blocks: u32,
    pub cells: u32,
    pub job_blocks: u32,
    pub padding: u32,
}

impl GeometryBuilder<'_> {
    /// The channels map to cells. The counts come row after row.
    pub fn density(&mut self, xy: [Channel<'_>; 2], cells: [u32; 2]) -> Result<Buffer<u32>> {
        let [across, down] = cells.map(|count| count as usize);
        let rows = xy[0].column.len();
        if self.is_cpu() {
            let readers = xy.map(Channel::read);
            let counts = histogram(rows, across * down, |row| cell_of(&readers, cells, row));
            return Ok(Buffer::from_host(self.device, counts));
        }
        let counts = self.zeros(across * down)?;
        let params = |columns| Params { columns, cells, colors: 0, shift: 0 };
        let block_count = rows.div_ceil(BLOCK_ROWS);
        let blocks_fit =
            self.buffer_fits::<SortedBlock>(block_count) && counts.len() < BUCKETS * BUCKET_CELLS;
        if rows < MANY_ROWS || !blocks_fit {
            self.run_over(
                "chart/density",
                Threads::InBlocks(VOTING_ROWS),
                &resources![counts],
                xy,
                params,
            )?;
            return Ok(counts);
        }

        let blocks = self.buffer::<SortedBlock>(block_count)?;
        self.run_over(
            "chart/bucket_sort",
            Threads::InBlocks(BLOCK_ROWS),
            &resources![blocks],
            xy,
            params,
        )?;
        let params = CountParams {
            blocks: block_count as u32,
            cells: counts.len() as u32,
            job_blocks: block_count.div_ceil(BUCKET_JOBS) as u32,
            padding: 0,
        };
        let threads = BUCKET_JOBS * BUCKETS * THREADS;
        self.run("chart/bucket_count", threads, &resources![blocks, counts], &params)?;
        Ok(counts)
    }
}

pub fn cell_of(xy: &[Reader<'_>; 2], cells: [u32; 2], row: usize) -> Option<usize> {
    let along = |axis: usize| {
        let (place, count) = (xy[axis].place(row), cells[axis] as usize);
        (0.0..=count as f64).contains(&place).then(|| (place as usize).min(count - 1))
    };
    Some(along(1)? * cells[0] as usize + along(0)?)
}
