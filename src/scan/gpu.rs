//! The launches of a device-wide sum.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Kind;
use crate::Result;
use crate::device::gpu::{Array, Kernel, MAX_GROUPS, Memory, Recorder, Resource};

const WORD: u64 = 4;
/// The values that one workgroup takes.
const TILE: u64 = 8192;
/// A tile's status has 14 bits for its epoch.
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

/// Where the tiles of integer scans publish their sums.
///
/// Each scan tags its entries with a new epoch, since a launch to clear them would cost a tenth of
/// a scan of 2²⁵ values. So drop it if a scan that was recorded with it is never submitted.
#[derive(Default)]
pub struct TileStatus {
    words: Option<Array<u32>>,
    /// That of the last scan.
    epoch: u32,
}

/// A sum over the first `len` words of `input`. `len` is not zero, and `output` is other memory.
#[derive(Clone, Copy)]
pub struct Sum<'a> {
    pub input: &'a Memory,
    pub output: &'a Memory,
    pub len: u64,
}

impl Sum<'_> {
    /// A wrapping scan of `u32` or `i32`.
    pub fn scan_integers(
        self,
        recorder: &mut Recorder<'_>,
        status: &mut TileStatus,
        kind: Kind,
    ) -> Result<()> {
        self.chain(recorder, &Kernel::new("scan/chain"), status, kind)
    }

    fn chain(
        self,
        recorder: &mut Recorder<'_>,
        kernel: &Kernel,
        status: &mut TileStatus,
        kind: Kind,
    ) -> Result<()> {
        let len = 2 + 2 * self.len.div_ceil(TILE);
        let words = match status.words.take().filter(|words| words.len() >= len) {
            Some(words) => words,
            None => {
                status.epoch = 0;
                recorder.gpu().array("a scan's tile status", len)?
            }
        };
        let table = ("tile_status", &**status.words.insert(words));
        status.epoch = status.epoch % LAST_EPOCH + 1;
        if status.epoch == 1 {
            let words = (table.1.bytes / WORD) as u32;
            let (reset, groups) = (Kernel::new("scan/reset"), words.div_ceil(RESET_THREADS));
            recorder.run(&reset, &[(table.0, table.1.whole())], &words, groups)?;
        }
        self.over_tiles(recorder, kernel, table, Some(kind), status.epoch)
    }

    /// A scan of `f32`. It reduces first and then scans, so that the order of additions is fixed.
    pub fn scan_floats(self, recorder: &mut Recorder<'_>, kind: Kind) -> Result<()> {
        let (gpu, tiles) = (recorder.gpu(), self.len.div_ceil(TILE));
        let starts = gpu.array::<f32>("a scan's starts", tiles)?;
        if tiles == 1 {
            recorder.clear(&starts);
        } else {
            let totals = gpu.array::<f32>("a scan's totals", tiles)?;
            Sum { output: &totals, ..self }.total_tiles(recorder, true)?;
            let of_totals = Sum { input: &totals, output: &starts, len: tiles };
            of_totals.scan_floats(recorder, Kind::Exclusive)?;
        }
        let kernel = Kernel::new("scan/downsweep").with("SCAN_FLOATS", 1);
        self.over_tiles(recorder, &kernel, ("starts", &starts), Some(kind), 0)
    }

    /// Leaves the sum of the input in the first word of the output.
    pub fn reduce(self, recorder: &mut Recorder<'_>, floats: bool) -> Result<()> {
        let tiles = self.len.div_ceil(TILE);
        if tiles == 1 {
            return self.total_tiles(recorder, floats);
        }
        let totals = recorder.gpu().array::<u32>("a scan's totals", tiles)?;
        Sum { output: &totals, ..self }.total_tiles(recorder, floats)?;
        Sum { input: &totals, len: tiles, ..self }.reduce(recorder, floats)
    }

    /// Leaves each tile's sum in the output.
    fn total_tiles(self, recorder: &mut Recorder<'_>, floats: bool) -> Result<()> {
        let kernel = Kernel::new("scan/reduce").with("SCAN_FLOATS", floats.into());
        self.over_tiles(recorder, &kernel, ("totals", self.output), None, 0)
    }

    /// Runs a workgroup for each tile, in as many launches as the input needs bindings. `table`
    /// has an entry for each tile, and a kernel that is given a `kind` writes the output.
    fn over_tiles(
        self,
        recorder: &mut Recorder<'_>,
        kernel: &Kernel,
        table: (&str, &Memory),
        kind: Option<Kind>,
        epoch: u32,
    ) -> Result<()> {
        let (gpu, Self { input, output, len }) = (recorder.gpu(), self);
        // A part of one tile has no quads, yet something must be bound in their place.
        let placeholder = || gpu.array::<u32>("a scan's placeholder", 4);
        let (no_values, no_sums) = (placeholder()?, placeholder()?);
        let part_tiles = (gpu.limits().binding_bytes / (WORD * TILE)).min(MAX_GROUPS.into());
        for start in (0..len).step_by((part_tiles * TILE) as usize) {
            let end = len.min(start + part_tiles * TILE);
            let last_start = (end - 1) / TILE * TILE;
            let mut resources = vec![
                (table.0, table.1.whole()),
                ("values", words(input, start..last_start, &no_values)),
                ("last_values", words(input, last_start..end, &no_values)),
            ];
            if kind.is_some() {
                resources.push(("sums", words(output, start..last_start, &no_sums)));
                resources.push(("last_sums", words(output, last_start..end, &no_sums)));
            }
            let params = Params {
                first_tile: (start / TILE) as u32,
                last_tile: ((last_start - start) / TILE) as u32,
                last_len: (end - last_start) as u32,
                inclusive: (kind == Some(Kind::Inclusive)).into(),
                epoch,
            };
            recorder.run(kernel, &resources, &params, params.last_tile + 1)?;
        }
        Ok(())
    }
}

fn words<'a>(memory: &'a Memory, range: Range<u64>, placeholder: &'a Memory) -> Resource<'a> {
    if range.is_empty() {
        return placeholder.whole();
    }
    Resource::Memory(memory, WORD * range.start..WORD * range.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::shader_checks::{assert_layout, assert_portable, constants};
    use crate::device::test_gpus;
    use crate::{Buffer, Device};

    #[test]
    fn host_and_shaders_agree() {
        assert_layout!("scan/chain", Params { first_tile, last_tile, last_len, inclusive, epoch });
        assert_eq!(constants("scan/chain")["TILE_QUADS"], (TILE / 4) as f64);
    }

    #[test]
    fn every_form_is_portable() {
        assert_portable(&Kernel::new("scan/downsweep").with("SCAN_FLOATS", 1));
        assert_portable(&Kernel::new("scan/reduce").with("SCAN_FLOATS", 1));
        assert_portable(&Kernel::new("scan/chain").with("PUBLISH_STRIDE", 3));
    }

    fn assert_chain_is_right(
        device: &Device,
        status: &mut TileStatus,
        tiles: u32,
        publish_stride: u32,
    ) {
        let len = tiles * TILE as u32 + 5;
        let seed = status.epoch;
        let values: Vec<_> = (seed..seed + len).map(|at| at.wrapping_mul(2_654_435_761)).collect();
        let input = Buffer::from_slice(device, &values).unwrap();
        let output = Buffer::<u32>::zeroed(device, values.len()).unwrap();
        let ((gpu, from), (_, to)) = input.on_gpu().zip(output.on_gpu()).unwrap();
        let kernel = Kernel::new("scan/chain").with("PUBLISH_STRIDE", publish_stride);
        let (mut recorder, sum) = (gpu.record(), Sum { input: from, output: to, len: len.into() });
        sum.chain(&mut recorder, &kernel, status, Kind::Inclusive).unwrap();
        recorder.flush().unwrap();
        let expected = values.iter().scan(0_u32, |sum, &value| {
            *sum = sum.wrapping_add(value);
            Some(*sum)
        });
        assert!(expected.eq(output.read().unwrap()), "one tile in {publish_stride} publishes");
    }

    #[test]
    fn tiles_that_never_publish_are_added_up_by_those_that_wait() {
        for device in test_gpus() {
            // The longer stall reaches past one window of the look-back.
            assert_chain_is_right(&device, &mut TileStatus::default(), 20, 2);
            assert_chain_is_right(&device, &mut TileStatus::default(), 75, 70);
        }
    }

    #[test]
    fn old_statuses_are_ignored_when_the_epochs_start_again() {
        for device in test_gpus() {
            let mut status = TileStatus::default();
            assert_chain_is_right(&device, &mut status, 40, 1);
            status.epoch = LAST_EPOCH - 1;
            for tiles in [3, 40, 30] {
                assert_chain_is_right(&device, &mut status, tiles, 1);
            }
        }
    }
}
