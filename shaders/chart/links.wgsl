// A thread for each position of a line: an instance of the unit square from there to the next.

#import chart/common/polyline
#import raster/common/clip
#import raster/common/grid

struct LinkParams {
    // Nothing outside it can show.
    bounds: vec4f,
    rows: u32,
    width: f32,
    padding: vec2u,
}

const LEAST_LINK = 1e-4f;

@group(0) @binding(0) var<uniform> params: LinkParams;
@group(0) @binding(2) var<storage, read_write> positions: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> sizes: array<f32>;
@group(0) @binding(4) var<storage, read_write> axes: array<vec2f>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.rows; row += stride(groups)) {
        var link = Clipped();
        if has_point(row) && has_point(row + 1u) {
            link = clip_line(point_at(row), point_at(row + 1u), params.bounds);
        }
        positions[row] = link.start;
        sizes[row] = select(0.0, params.width, link.is_visible && distance(link.start, link.end) > LEAST_LINK);
        axes[row] = link.end - link.start;
    }
}
