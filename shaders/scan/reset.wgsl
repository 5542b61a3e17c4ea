// Zeroes the tile statuses of `chain`, so that its epochs can start again.

struct Params {
    words: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> tile_status: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.words {
        tile_status[id.x] = 0u;
    }
}
