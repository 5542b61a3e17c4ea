//! Which kernels a frame runs, in order, and with how many workgroups.

use super::pool::Pool;
use super::work::size;
use crate::device::seam::{Kernel, MAX_GROUPS};
use crate::raster::encode::Encoding;
use crate::raster::records::{Params, series_kind};

/// The threads in a workgroup of every stage but `fill`.
const THREADS: u64 = 256;
/// Enough workgroups to fill the largest GPU. They stride over whatever is left.
const MAX_STRIDING_GROUPS: u64 = 2048;
/// The layers that `fill` keeps in each thread's own memory.
const OWN_LAYERS: u32 = 4;
/// Deeper layers get at most this much memory, and so fewer workgroups the deeper they go.
const DEEP_LAYER_BYTES: u64 = 64 << 20;

pub fn tune(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

/// What of a scene decides which kernels run and how they are specialised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    pub gradients: bool,
    pub layers: bool,
    pub instances: bool,
    pub polylines: bool,
}

/// What a stage's threads go over.
#[derive(Clone, Copy)]
pub enum Domain {
    Items,
    Segments,
    SeriesHeads,
    /// Every record that a buffer has room for, and the buckets if the flag is set.
    Buffer(&'static str, u64, bool),
    Tiles,
}

impl Features {
    pub fn of(encoding: &Encoding) -> Self {
        let kinds = || encoding.series.iter().map(|series| series.kind);
        Self {
            gradients: !encoding.gradients.is_empty(),
            layers: encoding.depth > 0,
            instances: kinds().any(|kind| kind == series_kind::SHAPES),
            polylines: kinds().any(|kind| kind != series_kind::SHAPES),
        }
    }

    pub fn stages(self) -> Vec<(Kernel, Domain)> {
        let stage = |path, domain| Some((Kernel::new(path), domain));
        let over = |name, record| Domain::Buffer(name, record, false);
        let (cells, pieces) = (over("cells", size::CELL), over("pieces", size::PIECE));
        let place = Kernel::new("raster/place")
            .with("HAS_SERIES", (self.instances || self.polylines).into());
        let list = Kernel::new("raster/list").with("HAS_LAYERS", self.layers.into());
        let fill = Kernel::new("raster/fill")
            .with("THREADS", tune("T", 64))
            .with("PLANES", tune("P", 8))
            .with("MIN_TEAM_BITS", tune("M", 0))
            .with("HAS_GRADIENTS", self.gradients.into())
            .with("HAS_LAYERS", self.layers.into());
        let stages = [
            Some((place, Domain::Items)),
            stage("raster/flatten", Domain::Segments),
            stage("raster/stamp", Domain::SeriesHeads).filter(|_| self.instances),
            stage("raster/polyline", Domain::SeriesHeads).filter(|_| self.polylines),
            stage("raster/cut", over("vertices", size::VERTEX)),
            stage("raster/pair", Domain::Buffer("cells", size::CELL, true)),
            stage("raster/count", pieces),
            stage("raster/wind", cells),
            stage("raster/reserve", Domain::Buffer("pairs", size::PAIR, true)),
            stage("raster/scatter", pieces),
            Some((list, cells)),
            stage("raster/order", over("keys", size::KEY)),
            Some((fill, Domain::Tiles)),
        ];
        stages.into_iter().flatten().collect()
    }
}

impl Domain {
    pub fn groups(self, params: &Params, pool: &Pool, depth: u32) -> u32 {
        let threads = match self {
            Self::Items => params.items.into(),
            Self::Segments => params.segments.into(),
            Self::SeriesHeads => (params.heads - params.segments).into(),
            Self::Buffer(name, record, with_buckets) => {
                pool.get(name).bytes / record + if with_buckets { bucket_count(params) } else { 0 }
            }
            Self::Tiles => return fill_groups(params, depth),
        };
        threads.div_ceil(THREADS).clamp(1, MAX_STRIDING_GROUPS) as u32
    }
}

pub fn tile_count(params: &Params) -> u64 {
    u64::from(params.tiles[0] * params.tiles[1])
}

pub fn bucket_count(params: &Params) -> u64 {
    tile_count(params) << params.bucket_bits
}

/// The memory that `fill` needs for layers nested `depth` deep.
pub fn deep_layer_bytes(params: &Params, depth: u32) -> u64 {
    u64::from(fill_groups(params, depth)) * deep_bytes_per_group(depth)
}

fn deep_bytes_per_group(depth: u32) -> u64 {
    u64::from(depth.saturating_sub(OWN_LAYERS)) * size::LAYER
}

fn fill_groups(params: &Params, depth: u32) -> u32 {
    let affordable = DEEP_LAYER_BYTES / deep_bytes_per_group(depth).max(1);
    tile_count(params).min(affordable).min(MAX_GROUPS.into()) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::shader_checks::{assert_portable, constants};

    #[test]
    fn the_plainest_specialisations_are_portable() {
        Features::default().stages().iter().for_each(|(kernel, _)| assert_portable(kernel));
    }

    #[test]
    fn constants_match_the_shaders() {
        assert_eq!(constants("raster/fill")["OWN_LAYERS"], f64::from(OWN_LAYERS));
        assert_eq!(constants("raster/common/grid")["THREADS"], THREADS as f64);
        assert_eq!(constants("raster/place")["INSTANCE_REACH"], crate::raster::INSTANCE_REACH);
    }
}
