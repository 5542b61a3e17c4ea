//! Running a chart's kernels on a GPU.

use bytemuck::{Pod, Zeroable};

use super::channel::{Resident, order_key, value_of_key};
use super::{Channel, GeometryBuilder};
use crate::chart::ChartError;
use crate::chart::column::Kind;
use crate::device::gpu::{Kernel, Resource};
use crate::{Error, Result};

/// Launches split a column at multiples of this many rows, unless they have a block of their own.
pub const BLOCK: usize = 1024;
pub const LOG: u8 = 0x80;
/// From this many rows on, it pays to compile a kernel for the types of its columns.
pub const MANY_ROWS: usize = 1 << 20;
pub const THREADS: usize = 256;
/// Enough workgroups to fill the largest GPU. They stride over whatever is left.
const MAX_GROUPS: usize = 2048;
pub const MAX_THREADS: usize = MAX_GROUPS * THREADS;
const BINDING_ALIGNMENT: usize = 256;
/// Kernels number bytes in 32 bits.
const MAX_BINDING: u64 = 1 << 31;
const COLUMN_NAMES: [&str; 4] = ["column0", "column1", "column2", "column3"];

/// `shaders/chart/common/columns.wgsl` explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Columns {
    pub first: [u32; 4],
    pub stride: [u32; 4],
    pub origin: [u32; 4],
    pub origin_rest: [f32; 4],
    pub gain: [f32; 4],
    pub kinds: [u8; 4],
    pub first_row: u32,
    pub rows: u32,
    pub zero: u32,
}

/// How a kernel's threads share the rows.
#[derive(Clone, Copy)]
pub enum Threads {
    /// A thread for so many rows.
    PerRows(usize),
    /// Each workgroup takes so many rows at a time.
    InBlocks(usize),
    /// So many threads, each of which may read any row.
    Exactly(usize),
}

impl GeometryBuilder<'_> {
    /// Runs a kernel that reads no column.
    pub(super) fn run(
        &mut self,
        kernel: impl Into<Kernel>,
        threads: usize,
        buffers: &[(&str, Resource<'_>)],
        params: &impl Pod,
    ) -> Result<()> {
        let groups = threads.div_ceil(THREADS).clamp(1, MAX_GROUPS) as u32;
        self.recorder().run(&kernel.into(), buffers, params, groups)?;
        self.recorder().flush_if_long()
    }

    /// Runs a kernel over up to four equally long channels, which have rows. Columns that are
    /// larger than a binding take several launches.
    pub(super) fn run_over<'c, P: Pod>(
        &mut self,
        kernel: impl Into<Kernel>,
        threads: Threads,
        buffers: &[(&str, Resource<'_>)],
        channels: impl IntoIterator<Item = impl Into<Option<Channel<'c>>>>,
        params: impl Fn(Columns) -> P,
    ) -> Result<()> {
        let (mut columns, mut residents, mut rows) = (Columns::zeroed(), Vec::new(), 0);
        for (slot, channel) in channels.into_iter().enumerate() {
            let Some(channel) = channel.into() else { continue };
            let resident = self.resident(channel)?;
            columns.describe(slot, &resident)?;
            residents.push((slot, resident.strided));
            rows = channel.column.len();
        }

        let kinds = if rows >= MANY_ROWS { u32::from_le_bytes(columns.kinds) } else { 0 };
        let (gpu, kernel) = (self.recorder().gpu(), kernel.into().with("KINDS", kinds));
        let block = if let Threads::InBlocks(rows) = threads { rows } else { BLOCK };
        let room = gpu.limits().binding_bytes.min(MAX_BINDING) as usize - BINDING_ALIGNMENT;
        let widest = residents.iter().map(|(_, strided)| strided.stride).max().unwrap_or(1);
        let window = (room / widest / block).max(1) * block;
        if let Threads::Exactly(_) = threads {
            Error::check_limit("cells in a heat map or other grid", rows as u64, window as u64)?;
        }

        for first_row in (0..rows).step_by(window) {
            let count = window.min(rows - first_row);
            (columns.first_row, columns.rows) = (first_row as u32, count as u32);
            let mut resources = Vec::new();
            for (slot, strided) in &residents {
                let first = strided.first + first_row * strided.stride;
                let start = first / BINDING_ALIGNMENT * BINDING_ALIGNMENT;
                // No element lies across two words.
                let end = (first + (count - 1) * strided.stride + 1).next_multiple_of(4);
                columns.first[*slot] = (first - start) as u32;
                let memory =
                    strided.buffer.memory().expect("columns are checked to be this device's");
                resources.push((
                    COLUMN_NAMES[*slot],
                    Resource::Memory(memory, start as u64..end as u64),
                ));
            }
            // The first entry of a name counts, so these only stand in for absent columns.
            let placeholder = resources[0].1.clone();
            resources.extend(COLUMN_NAMES.map(|name| (name, placeholder.clone())));
            resources.extend_from_slice(buffers);
            let threads = match threads {
                Threads::PerRows(each) => count.div_ceil(each),
                Threads::InBlocks(rows) => count.div_ceil(rows / THREADS),
                Threads::Exactly(threads) => threads,
            };
            self.run(kernel.clone(), threads, &resources, &params(columns))?;
        }
        Ok(())
    }
}

impl Columns {
    fn describe(
        &mut self,
        slot: usize,
        Resident { strided, map, .. }: &Resident,
    ) -> Result<(), ChartError> {
        let half = (map.origin / 2.0) as f32;
        let (origin, near) = if map.is_log {
            ((map.origin.floor() as i32).cast_unsigned(), map.origin.floor())
        } else if strided.kind == Kind::F32 {
            (half.to_bits(), 2.0 * f64::from(half))
        } else {
            let key = order_key(strided.kind, map.origin);
            (key, value_of_key(strided.kind, key))
        };
        let gain = (2.0 * (map.length / map.span)) as f32;
        let rule = "within the range of 32-bit floats, for a column in a buffer";
        ChartError::check(half.is_finite() && gain.is_normal(), "limits of an axis", rule)?;
        self.stride[slot] = strided.stride as u32;
        self.origin[slot] = origin;
        self.origin_rest[slot] = ((map.origin - near) / 2.0) as f32;
        self.gain[slot] = gain;
        self.kinds[slot] = strided.kind as u8 | if map.is_log { LOG } else { 0 };
        Ok(())
    }
}
