//! Which kernels a frame runs, in order, and with how many workgroups.

use super::work::{LayerPixels, WorkBuffers};
use crate::device::gpu::{BoundKernel, Kernel, MAX_GROUPS, Recorder};
use crate::raster::compose::List;
use crate::raster::encode::Paints;
use crate::raster::records::{Params, series_kind};
use crate::{Antialias, Result, TargetFormat};

/// The threads in a workgroup of every stage but `fill`.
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

/// What of a scene and its frame decides which kernels run and how they are specialised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    pub paints: Paints,
    pub layers: bool,
    pub nested_layers: bool,
    pub instances: bool,
    pub polylines: bool,
    pub antialias: Antialias,
    pub backdrop: bool,
    pub format: TargetFormat,
}

impl Features {
    pub fn of(list: &List) -> Self {
        let kinds = || list.series.iter().map(|series| series.kind);
        Self {
            paints: list.paints,
            layers: list.depth > 0,
            nested_layers: list.depth > 1,
            instances: kinds().any(|kind| kind == series_kind::SHAPES),
            polylines: kinds().any(|kind| kind != series_kind::SHAPES),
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
    Order,
    Fill,
}

impl Stage {
    pub fn all(features: Features) -> Vec<Self> {
        use Stage::*;
        let mut stages = vec![
            Place, Flatten, Stamp, Polyline, Cut, Pair, Count, Wind, Reserve, Scatter, Order, Fill,
        ];
        stages.retain(|&stage| {
            (stage != Stamp || features.instances) && (stage != Polyline || features.polylines)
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
            Self::Order => Kernel::new("raster/order"),
            Self::Fill => Kernel { format: features.format, ..Kernel::new("raster/fill") }
                .with("IS_FLOAT", (features.format != TargetFormat::Rgba8).into())
                .with("IS_SAMPLED", (features.antialias == Antialias::Sampled).into())
                .with("MENDS_OVERLAP", (features.antialias == Antialias::Auto).into())
                .with("HAS_BACKDROP", features.backdrop.into())
                .with("HAS_PICTURES", features.paints.pictures.into())
                .with("HAS_MODES", features.paints.modes.into())
                .with("HAS_GRADIENTS", features.paints.gradients.into())
                .with("HAS_BLURS", features.paints.blurs.into())
                .with("HAS_LAYERS", features.layers.into())
                .with("OWN_LAYERS", if features.nested_layers { OWN_LAYERS } else { 1 }),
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
            Self::Order => work.commands.len(),
            Self::Fill => return fill(recorder, kernel, params, depth),
        };
        recorder.launch(
            kernel,
            params,
            threads.div_ceil(THREADS).clamp(1, MAX_STRIDING_GROUPS) as u32,
        );
        Ok(())
    }
}

/// A workgroup fills one tile, so a very large frame or very deep layers take several launches.
fn fill(
    recorder: &mut Recorder<'_>,
    kernel: &BoundKernel,
    params: &Params,
    depth: u32,
) -> Result<()> {
    let (tiles, at_once) = (tile_count(params) as u32, fill_groups(params, depth));
    for first in (0..tiles).step_by(at_once as usize) {
        let end = tiles.min(first + at_once);
        recorder.flush_if_long()?;
        recorder.launch(kernel, &Params { range: [first, end], ..*params }, end - first);
    }
    Ok(())
}

/// Sets how a frame's work is divided. None of it changes a pixel.
pub fn plan(params: &mut Params) {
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

/// How many [`LayerPixels`] `fill` needs for layers nested `depth` deep.
pub fn deep_layers(params: &Params, depth: u32) -> u64 {
    u64::from(fill_groups(params, depth)) * deep_layers_per_group(depth)
}

fn deep_layers_per_group(depth: u32) -> u64 {
    u64::from(depth.saturating_sub(OWN_LAYERS)) * FILL_THREADS
}

fn fill_groups(params: &Params, depth: u32) -> u32 {
    let affordable =
        DEEP_LAYER_BYTES / (deep_layers_per_group(depth) * size_of::<LayerPixels>() as u64).max(1);
    tile_count(params).min(affordable).min(MAX_GROUPS.into()) as u32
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
