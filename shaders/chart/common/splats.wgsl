// What `splat` and `absorb` share. `src/chart/geometry/splat.rs` explains the method and the fields.

#import raster/common/grid

const HALVING = 1048576f;
const OPAQUE_DEPTH = 12u << 20u;

struct Params {
    color: vec4f,
    size: vec2u,
    rows: u32,
    side: u32,
    reach: f32,
    padding: u32,
    more_padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
