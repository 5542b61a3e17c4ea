//! Which kernels a frame runs, in order, and with how many workgroups.

use std::ops::Range;

use super::work::{LayerPixels, WorkBuffers};
use crate::device::gpu::{BoundKernel, Kernel, MAX_GROUPS, Recorder};
use crate::raster::compose::List;
use crate::raster::encode::Paints;
use crate::raster::records::{Params, SPLITS_PAIRS, SPLITS_TILES, series_kind};
use crate::{Antialias, Result, TargetFormat};

/// The threads in a workgroup of every stage but `split` and `fill`.
const THREADS: u64 = 256;
const FILL_THREADS: u64 = 64;
/// Enough workgroups to fill the largest GPU. They stride over whatever is left.
const MAX_STRIDING_GROUPS: u64 = 2048;
/// Items and segments get teams of threads until there are about this many.
const BUSY_THREADS: u32 = 1 << 17;
const MAX_TEAM: u32 = 16;
const CELL_TEAM: u64 = 8;
/// Ranking a window of this many bits of items costs little, even if all fall in one tile.
const MIN_WINDOW_BITS: u32 = 9;
/// The layers that `fill` keeps in each thread's own memory.
const OWN_LAYERS: u32 = 4;
/// Deeper layers get at most this much memory, and so fewer workgroups the deeper they go.
const DEEP_LAYER_BYTES: u64 = 64 << 20;

/// A pass with fewer items has no deep tile.
const DEEP_TILE: u32 = 256;
/// A pass with fewer heads has so few pieces in any pair that `fill` does without `cover`.
const MANY_HEADS: u32 = 256;
/// The same for `premark`.
const VERY_MANY_HEADS: u32 = 1 << 15;
/// These bound what `split` makes, as the shaders explain.
const MIN_CHUNK: u64 = 64;
const MAX_CHUNKS: u64 = 4096;
const CHUNK_RUNS: u64 = 3;

/// What of a scene and its frame decides which kernels run and how they are specialised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    pub paints: Paints,
    pub layers: bool,
    pub nested_layers: bool,
    pub instances: bool,
    pub polylines: bool,
    pub splits_tiles: bool,
    pub splits_pairs: bool,
    pub many_heads: bool,
    pub antialias: Antialias,
    pub backdrop: bool,
    pub format: TargetFormat,
}

impl Features {
    pub fn of(list: &List, params: &Params) -> Self {
        let kinds = || list.series.iter().map(|series| series.kind);
        Self {
            paints: list.paints,
            layers: list.depth > 0,
            nested_layers: list.depth > 1,
            instances: kinds().any(|kind| kind == series_kind::SHAPES),
            polylines: kinds().any(|kind| kind != series_kind::SHAPES),
            splits_tiles: params.options & SPLITS_TILES != 0,
            splits_pairs: params.options & SPLITS_PAIRS != 0,
            many_heads: params.heads >= MANY_HEADS,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Place,
    Flatten,
    Stamp,
    Polyline,
    Cut,
    Pair,
    Count,
    Wind,
    Reserve,
    Scatter,
    Premark,
    Cover,
    Order,
    Split,
    /// The same kernel as `Fill`, for the runs of deep tiles.
    FillRuns,
    Merge,
    Fill,
}

impl Stage {
    pub fn all(features: Features) -> Vec<Self> {
        use Stage::*;
        let mut stages = vec![
            Place, Flatten, Stamp, Polyline, Cut, Pair, Count, Wind, Reserve, Scatter, Premark,
            Cover, Order, Split, FillRuns, Merge, Fill,
        ];
        let takes_samples = matches!(features.antialias, Antialias::Auto | Antialias::Sampled);
        stages.retain(|stage| match stage {
            Stamp => features.instances,
            Polyline => features.polylines,
            Premark => takes_samples && features.splits_pairs,
            Cover => takes_samples && features.many_heads,
            Split | FillRuns | Merge => features.splits_tiles,
            _ => true,
        });
        stages
    }

    pub fn kernel(self, features: Features) -> Kernel {
        match self {
            Self::Place => Kernel::new("raster/place")
                .with("HAS_SERIES", (features.instances || features.polylines).into()),
            Self::Flatten => Kernel::new("raster/flatten"),
            Self::Stamp => Kernel::new("raster/stamp"),
            Self::Polyline => Kernel::new("raster/polyline"),
            Self::Cut => Kernel::new("raster/cut"),
            Self::Pair => Kernel::new("raster/pair"),
            Self::Count => Kernel::new("raster/count"),
            Self::Wind => Kernel::new("raster/wind"),
            Self::Reserve => Kernel::new("raster/reserve"),
            Self::Scatter => Kernel::new("raster/scatter"),
            Self::Premark => Kernel::new("raster/premark")
                .with("IS_SAMPLED", (features.antialias == Antialias::Sampled).into()),
            Self::Cover => Kernel::new("raster/cover")
                .with("IS_SAMPLED", (features.antialias == Antialias::Sampled).into()),
            Self::Order => Kernel::new("raster/order"),
            Self::Split => Kernel::new("raster/split"),
            Self::Merge => Kernel::new("raster/merge"),
            Self::FillRuns | Self::Fill => {
                Kernel { format: features.format, ..Kernel::new("raster/fill") }
                    .with("IS_FLOAT", (features.format != TargetFormat::Rgba8).into())
                    .with("IS_SAMPLED", (features.antialias == Antialias::Sampled).into())
                    .with("MENDS_OVERLAP", (features.antialias == Antialias::Auto).into())
                    .with("HAS_BACKDROP", features.backdrop.into())
                    .with("HAS_PICTURES", features.paints.pictures.into())
                    .with("HAS_MODES", features.paints.modes.into())
                    .with("HAS_GRADIENTS", features.paints.gradients.into())
                    .with("HAS_BLURS", features.paints.blurs.into())
                    .with("HAS_LAYERS", features.layers.into())
                    .with("OWN_LAYERS", if features.nested_layers { OWN_LAYERS } else { 1 })
            }
        }
    }

    /// Only the device knows how much of a buffer is in use, so a launch covers all of it.
    pub fn launch(
        self,
        recorder: &mut Recorder<'_>,
        kernel: &BoundKernel,
        params: &Params,
        work: &WorkBuffers,
        depth: u32,
    ) -> Result<()> {
        let (tiles, runs) = (tile_count(params), run_count(params, work.commands.len()));
        let at_once = fill_groups(params, runs, depth);
        let threads = match self {
            Self::Place => (params.items * params.item_team).into(),
            Self::Flatten => (params.segments * params.segment_team).into(),
            Self::Stamp | Self::Polyline => (params.heads - params.segments).into(),
            Self::Cut => work.vertices.len(),
            Self::Pair => work.cells.len().max(bucket_count(params)),
            Self::Count => work.pieces.len(),
            Self::Wind => work.cells.len() * CELL_TEAM,
            Self::Reserve => work.pairs.len() + bucket_count(params),
            Self::Scatter => work.cells.len() * CELL_TEAM + work.pieces.len(),
            Self::Premark | Self::Cover => work.long_pairs.len() * THREADS,
            Self::Order => work.commands.len(),
            Self::Split | Self::Merge => {
                recorder.launch(kernel, params, (runs / CHUNK_RUNS) as u32);
                return Ok(());
            }
            Self::FillRuns => return fill(recorder, kernel, params, tiles..tiles + runs, at_once),
            Self::Fill => return fill(recorder, kernel, params, 0..tiles, at_once),
        };
        recorder.launch(
            kernel,
            params,
            threads.div_ceil(THREADS).clamp(1, MAX_STRIDING_GROUPS) as u32,
        );
        Ok(())
    }
}

/// A workgroup fills one tile or run, so a very large frame or very deep layers take several launches.
fn fill(
    recorder: &mut Recorder<'_>,
    kernel: &BoundKernel,
    params: &Params,
    tiles: Range<u64>,
    at_once: u64,
) -> Result<()> {
    for first in tiles.clone().step_by(at_once as usize) {
        let [first, end] = [first, tiles.end.min(first + at_once)].map(|tile| tile as u32);
        recorder.flush_if_long()?;
        recorder.launch(kernel, &Params { range: [first, end], ..*params }, end - first);
    }
    Ok(())
}

/// Sets how a frame's work is divided. None of it changes a pixel.
pub fn plan(params: &mut Params, expects_deep_tiles: bool) {
    if expects_deep_tiles && params.items >= DEEP_TILE {
        params.options |= SPLITS_TILES;
    }
    if params.heads >= VERY_MANY_HEADS {
        params.options |= SPLITS_PAIRS;
    }
    let team = |count: u32| 1 << (BUSY_THREADS / count.max(1)).clamp(1, MAX_TEAM).ilog2();
    (params.item_team, params.segment_team) = (team(params.items), team(params.segments));

    // More buckets make `order` quicker, and emptying them slower.
    let item_bits = params.items.next_power_of_two().ilog2();
    let affordable = params.items.saturating_mul(4).max(1 << 17) / tile_count(params) as u32;
    params.bucket_bits =
        item_bits.saturating_sub(MIN_WINDOW_BITS).min(affordable.clamp(1, THREADS as u32).ilog2());
    params.window_bits = item_bits - params.bucket_bits;
}

pub fn tile_count(params: &Params) -> u64 {
    u64::from(params.tiles[0] * params.tiles[1])
}

pub fn bucket_count(params: &Params) -> u64 {
    tile_count(params) << params.bucket_bits
}

/// The most runs that a pass can have, with room for so many `commands`.
pub fn run_count(params: &Params, commands: u64) -> u64 {
    match params.options & SPLITS_TILES {
        0 => 0,
        _ => CHUNK_RUNS * commands.div_ceil(MIN_CHUNK).min(MAX_CHUNKS),
    }
}

/// How many [`LayerPixels`] `fill` needs for `runs`, and for layers nested `depth` deep.
pub fn deep_layers(params: &Params, runs: u64, depth: u32) -> u64 {
    fill_groups(params, runs, depth) * deep_layers_per_group(depth) + runs * FILL_THREADS
}

fn deep_layers_per_group(depth: u32) -> u64 {
    u64::from(depth.saturating_sub(OWN_LAYERS)) * FILL_THREADS
}

fn fill_groups(params: &Params, runs: u64, depth: u32) -> u64 {
    let affordable =
        DEEP_LAYER_BYTES / (deep_layers_per_group(depth) * size_of::<LayerPixels>() as u64).max(1);
    tile_count(params).max(runs).min(affordable).min(MAX_GROUPS.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::shader_checks::{assert_all_portable, constants};

    #[test]
    fn every_form_is_portable() {
        let formats = [TargetFormat::Rgba8, TargetFormat::Rgba16Float, TargetFormat::Rgba32Float];
        let features = |bits: u32, format, antialias| {
            let has = |bit: u32| bits >> bit & 1 == 1;
            Features {
                paints: Paints {
                    gradients: has(0),
                    pictures: has(1),
                    blurs: has(6),
                    modes: has(2) && has(4),
                },
                layers: has(2),
                nested_layers: has(2) && has(3),
                instances: has(5),
                polylines: has(5),
                splits_tiles: has(5),
                splits_pairs: has(5),
                many_heads: has(5),
                antialias,
                backdrop: has(7),
                format,
            }
        };
        let modes = [Antialias::Area, Antialias::Sampled, Antialias::Auto];
        let all = itertools::iproduct!(0..1 << 8, formats, modes);
        let all = all.map(|(bits, format, antialias)| features(bits, format, antialias));
        assert_all_portable(all.flat_map(|features| {
            Stage::all(features).into_iter().map(move |it| it.kernel(features))
        }));
    }

    #[test]
    fn constants_match_the_shaders() {
        assert_eq!(constants("raster/fill")["OWN_LAYERS"], f64::from(OWN_LAYERS));
        assert_eq!(constants("raster/fill")["THREADS"], FILL_THREADS as f64);
        assert_eq!(constants("raster/common/work")["CELL_TEAM"], CELL_TEAM as f64);
        assert_eq!(constants("raster/common/grid")["THREADS"], THREADS as f64);
        assert_eq!(constants("raster/place")["INSTANCE_REACH"], crate::raster::INSTANCE_REACH);
    }
}
