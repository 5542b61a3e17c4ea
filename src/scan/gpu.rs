//! The launches of a device-wide sum.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Kind;
use super::launches::{Launches, Scratch};
use crate::Result;
use crate::device::seam::{Gpu, Kernel, MAX_GROUPS, Memory, Resource};

const WORD: u64 = 4;
/// The values that one workgroup takes.
const TILE: u64 = 8192;
/// A post has 14 bits for its epoch.
const LAST_EPOCH: u32 = (1 << 14) - 1;
const RESET_THREADS: u32 = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Params {
    first_tile: u32,
    last_tile: u32,
    last_len: u32,
    inclusive: u32,
    epoch: u32,
}

/// Records sums over the first `len` words of device memory. `len` must not be zero, and no
/// output may be its own input.
pub struct Recorder<'a> {
    pub gpu: &'a dyn Gpu,
    pub scratch: &'a mut Scratch,
    pub launches: &'a mut Launches,
}

/// A kernel that runs a workgroup for each tile.
struct TilePass<'a> {
    kernel: Kernel,
    input: &'a Memory,
    output: Option<(&'a Memory, Kind)>,
    /// The allocation that has an entry for each tile, and the kernel's name for it.
    table: (&'static str, &'a Memory),
}

impl Recorder<'_> {
    /// A wrapping scan of `u32` or `i32`.
    pub fn scan_integers(
        &mut self,
        input: &Memory,
        output: &Memory,
        len: u64,
        kind: Kind,
    ) -> Result<()> {
        self.chain(Kernel::new("scan/chain"), input, (output, kind), len)
    }

    fn chain(
        &mut self,
        kernel: Kernel,
        input: &Memory,
        output: (&Memory, Kind),
        len: u64,
    ) -> Result<()> {
        let bytes = WORD * (2 + 2 * len.div_ceil(TILE));
        let board = self.scratch.get(self.gpu, "a scan's posts", 0, bytes)?;
        // A launch to clear the board each time would cost a tenth of a scan of 2²⁵ values.
        self.scratch.epoch = self.scratch.epoch % LAST_EPOCH + 1;
        if self.scratch.epoch == 1 {
            let words = (board.bytes / WORD) as u32;
            let (reset, groups) = (Kernel::new("scan/reset"), words.div_ceil(RESET_THREADS));
            self.launches.push(self.gpu, &reset, &[("board", board.whole())], &words, groups)?;
        }
        let table = ("board", &board);
        self.over_tiles(TilePass { kernel, input, output: Some(output), table }, len)
    }

    /// A scan of `f32`. It reduces first and then scans, so that the order of additions is fixed.
    pub fn scan_floats(
        &mut self,
        input: &Memory,
        output: &Memory,
        len: u64,
        kind: Kind,
    ) -> Result<()> {
        // Memory starts out as zeros, and so does each exclusive scan that is written here.
        let (tiles, level) = (len.div_ceil(TILE), level_of(len));
        let starts = self.scratch.get(self.gpu, "a scan's starts", level, WORD * tiles)?;
        if tiles > 1 {
            let totals = self.scratch.get(self.gpu, "a scan's totals", level, WORD * tiles)?;
            self.total_tiles(input, &totals, len, true)?;
            self.scan_floats(&totals, &starts, tiles, Kind::Exclusive)?;
        }
        let kernel = Kernel::new("scan/spread").with("SCAN_FLOATS", 1);
        let (output, table) = (Some((output, kind)), ("starts", &starts));
        self.over_tiles(TilePass { kernel, input, output, table }, len)
    }

    /// Leaves the sum of the input in the first word of `output`.
    pub fn reduce(
        &mut self,
        input: &Memory,
        output: &Memory,
        len: u64,
        floats: bool,
    ) -> Result<()> {
        let tiles = len.div_ceil(TILE);
        if tiles == 1 {
            return self.total_tiles(input, output, len, floats);
        }
        let totals = self.scratch.get(self.gpu, "a scan's totals", level_of(len), WORD * tiles)?;
        self.total_tiles(input, &totals, len, floats)?;
        self.reduce(&totals, output, tiles, floats)
    }

    fn total_tiles(
        &mut self,
        input: &Memory,
        totals: &Memory,
        len: u64,
        floats: bool,
    ) -> Result<()> {
        let kernel = Kernel::new("scan/reduce").with("SCAN_FLOATS", floats.into());
        self.over_tiles(TilePass { kernel, input, output: None, table: ("totals", totals) }, len)
    }

    /// Launches the pass once for each part of the input that fits a binding and a launch.
    fn over_tiles(&mut self, pass: TilePass<'_>, len: u64) -> Result<()> {
        let gpu = self.gpu;
        // A part of one tile has no quads, yet something must be bound in their place.
        let mut stand_in = |index| self.scratch.get(gpu, "a scan's stand-in", index, 4 * WORD);
        let (no_values, no_sums) = (stand_in(0)?, stand_in(1)?);
        let part_tiles = (gpu.limits().binding_bytes / (WORD * TILE)).min(MAX_GROUPS.into());
        for start in (0..len).step_by((part_tiles * TILE) as usize) {
            let end = len.min(start + part_tiles * TILE);
            let last_start = (end - 1) / TILE * TILE;
            let mut resources = vec![
                (pass.table.0, pass.table.1.whole()),
                ("values", words(pass.input, start..last_start, &no_values)),
                ("last_values", words(pass.input, last_start..end, &no_values)),
            ];
            if let Some((output, _)) = pass.output {
                resources.push(("sums", words(output, start..last_start, &no_sums)));
                resources.push(("last_sums", words(output, last_start..end, &no_sums)));
            }
            let params = Params {
                first_tile: (start / TILE) as u32,
                last_tile: ((last_start - start) / TILE) as u32,
                last_len: (end - last_start) as u32,
                inclusive: matches!(pass.output, Some((_, Kind::Inclusive))).into(),
                epoch: self.scratch.epoch,
            };
            self.launches.push(gpu, &pass.kernel, &resources, &params, params.last_tile + 1)?;
        }
        Ok(())
    }
}

/// How many times `len` values must be reduced to tiles before one tile holds them.
fn level_of(len: u64) -> usize {
    (len - 1).checked_ilog(TILE).unwrap_or(0) as usize
}

fn words<'a>(memory: &'a Memory, range: Range<u64>, stand_in: &'a Memory) -> Resource<'a> {
    if range.is_empty() {
        return stand_in.whole();
    }
    Resource::Memory(memory, WORD * range.start..WORD * range.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::required::unless_missing;
    use crate::device::shader_checks::{assert_layout, assert_portable, constants};
    use crate::scan::launches::Stopwatch;
    use crate::{Backend, Buffer, Device};

    #[test]
    fn host_and_shaders_agree() {
        assert_layout!("scan/chain", Params { first_tile, last_tile, last_len, inclusive, epoch });
        assert_eq!(constants("scan/chain")["TILE_QUADS"], (TILE / 4) as f64);
        assert_portable(&Kernel::new("scan/spread").with("SCAN_FLOATS", 1));
    }

    fn gpus() -> impl Iterator<Item = Device> {
        let named = [Backend::Wgpu, Backend::Cuda, Backend::OpenCl].into_iter();
        let attempts = named.map(|backend| (backend.name(), Device::open(backend)));
        (attempts.chain([("wgpu", Device::open_portable())]))
            .filter_map(|(name, attempt)| unless_missing(name, "a test of the scan", attempt))
    }

    fn assert_chain_is_right(
        device: &Device,
        scratch: &mut Scratch,
        tiles: u32,
        posting_stride: u32,
    ) {
        let len = tiles * TILE as u32 + 5;
        let seed = scratch.epoch;
        let values: Vec<_> = (seed..seed + len).map(|at| at.wrapping_mul(2_654_435_761)).collect();
        let input = Buffer::from_slice(device, &values).unwrap();
        let output = Buffer::<u32>::zeroed(device, values.len()).unwrap();
        let ((gpu, from), (_, to)) = input.on_gpu().zip(output.on_gpu()).unwrap();
        let kernel = Kernel::new("scan/chain").with("POSTING_STRIDE", posting_stride);
        let launches = &mut Launches::default();
        Recorder { gpu, scratch, launches }
            .chain(kernel, from, (to, Kind::Inclusive), len.into())
            .unwrap();
        Stopwatch::default().submit(gpu, launches).unwrap();
        let expected = values.iter().scan(0_u32, |sum, &value| {
            *sum = sum.wrapping_add(value);
            Some(*sum)
        });
        assert!(expected.eq(output.read().unwrap()), "one tile in {posting_stride} posts");
    }

    #[test]
    fn tiles_that_never_post_are_added_up_by_those_that_wait() {
        for device in gpus() {
            // The longer stall reaches past one window of the look back.
            assert_chain_is_right(&device, &mut Scratch::default(), 20, 2);
            assert_chain_is_right(&device, &mut Scratch::default(), 75, 70);
        }
    }

    #[test]
    fn old_posts_are_ignored_when_the_epochs_start_again() {
        for device in gpus() {
            let mut scratch = Scratch::default();
            assert_chain_is_right(&device, &mut scratch, 40, 1);
            scratch.epoch = LAST_EPOCH - 1;
            for tiles in [3, 40, 30] {
                assert_chain_is_right(&device, &mut scratch, tiles, 1);
            }
        }
    }
}
