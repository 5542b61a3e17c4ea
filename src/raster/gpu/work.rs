//! The buffers that the stages hand to each other, and how large to make them.
//! `shaders/raster/common/work.wgsl` defines what they hold.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use super::stages::{bucket_count, deep_layers, run_count, tile_count};
use crate::device::gpu::{Array, Gpu, Resource};
use crate::raster::compose::List;
use crate::raster::records::{Brush, Params};
use crate::{Error, Result};

/// Kernels number the tiles of all cells in 32 bits, which holds up to here.
const MAX_BYTES: u64 = 1 << 31;
/// The pieces that make a pair long.
const LONG_PAIR: u64 = 128;

// The host never looks into these records, and needs only their sizes.
type Placement = [u32; 3];
type Item = [u32; 8];
type Vertex = [u32; 4];
type Piece = [u32; 4];
type SortedPiece = [u32; 2];
type Cell = [u32; 7];
type Pair = [u32; 4];
type LongPair = [u32; 4];
type Bucket = [u32; 2];
type Entry = [u32; 2];
type Tile = [u32; 7];
type Command = [u32; 4];
/// One thread's four pixels of one layer.
pub type LayerPixels = [[f32; 4]; 4];

/// The bits of [`Counters::faults`] other than overflows.
pub mod fault {
    pub const COUNTER_WRAPPED: u32 = 0x100;
    pub const INSTANCE_TOO_LARGE: u32 = 0x200;
    pub const LOOP_CUT_SHORT: u32 = 0x400;
}

/// How much a pass used, or would have used had it fitted. The device has two of these: one for
/// the pass in hand with the faults of all, and the most that any pass has counted.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Counters {
    pub faults: u32,
    pub cells: u32,
    pub vertices: u32,
    pub pieces: u32,
    pub pairs: u32,
    pub sorted_pieces: u32,
    pub entries: u32,
    pub deep_tiles: u32,
    pub entry_bound: u32,
    pub long_pairs: u32,
}

/// How many records to make room for, in the buffers whose use only the device can tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    cells: u64,
    /// Beyond the heads.
    vertices: u64,
    pieces: u64,
    pairs: u64,
    entries: u64,
    /// Enough entries, and perhaps several times too many.
    entry_bound: u64,
}

impl Needs {
    /// A first guess, meant to let most drawings through at once.
    fn guess(params: &Params) -> Self {
        let ([items, heads], tiles) =
            ([params.items, params.heads].map(u64::from), tile_count(params));
        Self {
            cells: 2 * items + 2 * tiles,
            vertices: heads + 4 * tiles,
            pieces: 2 * heads + 8 * tiles,
            pairs: 2 * items + 3 * tiles,
            entries: 2 * items + 6 * tiles,
            entry_bound: 0,
        }
    }

    /// The least that a frame needs. Without room for its cells or vertices, it counts only those.
    pub fn counted(counters: &Counters) -> Self {
        let words: [u32; 10] = bytemuck::cast(*counters);
        let count = |offset: usize| {
            let wrapped = fault::COUNTER_WRAPPED | 1 << (offset / 4);
            u64::from(words[offset / 4]) + (u64::from(counters.faults & wrapped == wrapped) << 32)
        };
        Self {
            cells: count(offset_of!(Counters, cells)),
            vertices: count(offset_of!(Counters, vertices)),
            pieces: count(offset_of!(Counters, pieces)),
            pairs: count(offset_of!(Counters, pairs)),
            entries: count(offset_of!(Counters, entries)),
            entry_bound: counters.entry_bound.into(),
        }
    }
}

/// The most bytes that a renderer puts in one buffer.
pub fn binding_limit(gpu: &Gpu) -> u64 {
    gpu.limits().binding_bytes.min(MAX_BYTES) / 256 * 256
}

/// An array that only grows, and loses its contents when it does.
pub struct Scratch<T> {
    /// What the kernels call it.
    name: &'static str,
    array: Option<Array<T>>,
}

impl<T> Scratch<T> {
    pub fn array(&self) -> &Array<T> {
        self.array.as_ref().expect("buffers are reserved before they are used")
    }

    pub fn len(&self) -> u64 {
        self.array().len()
    }

    /// Makes it at least `needed` long, and returns whether it had to grow. Then it gets room for
    /// `wanted` records, or as many of them as the device can bind.
    fn reserve(&mut self, gpu: &Gpu, needed: u64, wanted: u64) -> Result<bool> {
        if self.array.as_ref().is_some_and(|array| array.len() >= needed) {
            return Ok(false);
        }
        let (record, limit) = (size_of::<T>() as u64, binding_limit(gpu));
        if needed * record > limit {
            return Err(Error::FrameTooComplex {
                buffer: self.name,
                requested: needed * record,
                limit,
            });
        }
        self.array = None;
        // A quarter to spare lets a view or a scene change a little without another allocation.
        let len = wanted.max(needed + needed / 4).clamp(1, limit / record);
        self.array = Some(gpu.array(self.name, len)?);
        Ok(true)
    }
}

macro_rules! work_buffers {
    ($($name:ident: $record:ty),+ $(,)?) => {
        pub struct WorkBuffers {
            $(pub $name: Scratch<$record>,)+
        }

        impl Default for WorkBuffers {
            fn default() -> Self {
                Self { $($name: Scratch { name: stringify!($name), array: None },)+ }
            }
        }

        impl WorkBuffers {
            pub fn resources(&self) -> Vec<(&'static str, Resource<'_>)> {
                vec![$((self.$name.name, self.$name.array().whole()),)+]
            }

            pub fn bytes(&self) -> u64 {
                0 $(+ self.$name.array.as_ref().map_or(0, |array| array.bytes))+
            }
        }
    };
}

work_buffers! {
    counters: Counters,
    columns: u32,
    placements: Placement,
    items: Item,
    brushes: Brush,
    tiles: Tile,
    buckets: Bucket,
    deep_layers: LayerPixels,
    cells: Cell,
    vertices: Vertex,
    pieces: Piece,
    sorted_pieces: SortedPiece,
    pairs: Pair,
    long_pairs: LongPair,
    commands: Command,
    entries: Entry,
    keys: u32,
}

impl WorkBuffers {
    /// Makes room for one pass, and returns whether any buffer was replaced.
    pub fn reserve(
        &mut self,
        gpu: &Gpu,
        params: &Params,
        list: &List,
        column_words: u32,
        least: Needs,
    ) -> Result<bool> {
        let (guess, [items, heads]) =
            (Needs::guess(params), [params.items, params.heads].map(u64::from));
        let entries = least
            .entries
            .max(least.entry_bound.min(binding_limit(gpu) / size_of::<Command>() as u64));
        Ok(self.counters.reserve(gpu, 2, 0)?
            | self.columns.reserve(gpu, column_words.into(), 0)?
            | self.placements.reserve(gpu, items, 0)?
            | self.items.reserve(gpu, items, 0)?
            | self.brushes.reserve(gpu, list.brushes.into(), 0)?
            | self.buckets.reserve(gpu, bucket_count(params), 0)?
            | self.cells.reserve(gpu, least.cells, guess.cells)?
            | self.vertices.reserve(gpu, heads + least.vertices, heads + guess.vertices)?
            | self.pieces.reserve(gpu, least.pieces, guess.pieces)?
            | self.pairs.reserve(gpu, least.pairs, guess.pairs)?
            | self.commands.reserve(gpu, entries, guess.entries)?
            // Kernels check for room in the widest buffer of each group only, so the rest follow it.
            | self.sorted_pieces.reserve(gpu, self.pieces.len(), 0)?
            | self.long_pairs.reserve(gpu, self.pieces.len() / LONG_PAIR, 0)?
            | self.entries.reserve(gpu, self.commands.len(), 0)?
            | self.keys.reserve(gpu, self.commands.len(), 0)?)
    }

    /// The same for tiles and their runs. Those depend on the room for commands, so this must
    /// follow [`reserve`](Self::reserve) for all the passes of a frame.
    pub fn reserve_tiles(&mut self, gpu: &Gpu, params: &Params, list: &List) -> Result<bool> {
        let runs = run_count(params, self.commands.len());
        Ok(self.tiles.reserve(gpu, tile_count(params) + runs, 0)?
            | self.deep_layers.reserve(gpu, deep_layers(params, runs, list.depth), 0)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::shader_checks::{constants, struct_layout};

    const WGSL: &str = "raster/common/work";

    #[test]
    fn record_sizes_match_the_shaders() {
        for (name, bytes) in [
            ("Placement", size_of::<Placement>()),
            ("Item", size_of::<Item>()),
            ("Vertex", size_of::<Vertex>()),
            ("Piece", size_of::<Piece>()),
            ("Cell", size_of::<Cell>()),
            ("Pair", size_of::<Pair>()),
            ("LongPair", size_of::<LongPair>()),
            ("Bucket", size_of::<Bucket>()),
            ("Entry", size_of::<Entry>()),
            ("Tile", size_of::<Tile>()),
            ("Command", size_of::<Command>()),
        ] {
            assert_eq!(struct_layout(WGSL, name).0, bytes, "{name}");
        }
    }

    #[test]
    fn atomic_records_match_their_plain_forms() {
        assert_eq!(struct_layout(WGSL, "Cell"), struct_layout(WGSL, "WindingCell"));
        for name in ["Cell", "Pair", "Bucket", "Tile"] {
            assert_eq!(struct_layout(WGSL, name), struct_layout(WGSL, &format!("Shared{name}")));
        }
    }

    #[test]
    fn a_counter_that_wrapped_is_not_taken_for_a_small_one() {
        let faults = fault::COUNTER_WRAPPED | 1 << constants(WGSL)["PIECES"] as u32;
        let needs = Needs::counted(&Counters { faults, cells: 5, pieces: 7, ..Counters::zeroed() });
        assert_eq!((needs.cells, needs.pieces), (5, (1 << 32) + 7));
    }

    #[test]
    fn counters_match_the_shaders() {
        let wgsl = constants(WGSL);
        for (name, offset) in [
            ("CELLS", offset_of!(Counters, cells)),
            ("VERTICES", offset_of!(Counters, vertices)),
            ("PIECES", offset_of!(Counters, pieces)),
            ("PAIRS", offset_of!(Counters, pairs)),
            ("SORTED_PIECES", offset_of!(Counters, sorted_pieces)),
            ("ENTRIES", offset_of!(Counters, entries)),
            ("DEEP_TILES", offset_of!(Counters, deep_tiles)),
            ("ENTRY_BOUND", offset_of!(Counters, entry_bound)),
            ("LONG_PAIRS", offset_of!(Counters, long_pairs)),
            ("FAULTS", offset_of!(Counters, faults)),
            ("COUNTERS", size_of::<Counters>()),
        ] {
            assert_eq!(wgsl[name] as usize * 4, offset, "{name}");
        }
        assert_eq!(wgsl["COUNTER_WRAPPED"] as u32, fault::COUNTER_WRAPPED);
        assert_eq!(wgsl["INSTANCE_TOO_LARGE"] as u32, fault::INSTANCE_TOO_LARGE);
        assert_eq!(wgsl["LOOP_CUT_SHORT"] as u32, fault::LOOP_CUT_SHORT);
    }
}
