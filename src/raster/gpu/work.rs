//! The buffers that the stages hand to each other, and how large to make them.
//! `shaders/raster/common/work.wgsl` defines what they hold.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use crate::raster::records::Params;

/// The size in bytes of each record.
pub mod size {
    pub const PLACEMENT: u64 = 20;
    pub const VERTEX: u64 = 16;
    pub const PIECE: u64 = 16;
    pub const SORTED_PIECE: u64 = 8;
    pub const CELL: u64 = 28;
    pub const PAIR: u64 = 16;
    pub const BUCKET: u64 = 8;
    pub const KEY: u64 = 4;
    pub const ENTRY: u64 = 8;
    pub const TILE: u64 = 12;
    pub const COMMAND: u64 = 20;
    /// One tile of one layer.
    pub const LAYER: u64 = 16 * 16 * 16;
}

/// The bits of [`Counters::faults`] other than overflows.
pub mod fault {
    pub const COUNTER_WRAPPED: u32 = 0x100;
    pub const INSTANCE_TOO_LARGE: u32 = 0x200;
    pub const LOOP_CUT_SHORT: u32 = 0x400;
}

/// How much a frame used, or would have used had it fitted.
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
}

/// How many records to make room for, in the buffers whose use only the device can tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub cells: u64,
    /// Beyond the heads.
    pub vertices: u64,
    pub pieces: u64,
    pub pairs: u64,
    pub entries: u64,
}

impl Needs {
    /// A first guess, meant to let most drawings through at once.
    pub fn guess(params: &Params) -> Self {
        let [items, heads] = [params.items, params.heads].map(u64::from);
        let tiles = u64::from(params.tiles[0] * params.tiles[1]);
        Self {
            cells: 2 * items + 2 * tiles,
            vertices: heads + 4 * tiles,
            pieces: 2 * heads + 8 * tiles,
            pairs: 2 * items + 3 * tiles,
            entries: 2 * items + 6 * tiles,
        }
    }

    /// The least that a frame needs. Stages after an overflow count nothing.
    pub fn counted(counters: &Counters) -> Self {
        let words: [u32; 7] = bytemuck::cast(*counters);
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
        }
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
            ("Placement", size::PLACEMENT),
            ("Vertex", size::VERTEX),
            ("Piece", size::PIECE),
            ("Cell", size::CELL),
            ("Pair", size::PAIR),
            ("Bucket", size::BUCKET),
            ("Entry", size::ENTRY),
            ("Tile", size::TILE),
            ("Command", size::COMMAND),
        ] {
            assert_eq!(struct_layout(WGSL, name).0 as u64, bytes, "{name}");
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
