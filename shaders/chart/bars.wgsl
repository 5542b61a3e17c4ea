// A thread for each bar: an instance of the unit square. Its sides are columns 0 and 2, and its
// ends columns 1 and 3.

#import chart/common/columns

// In pixels. `src/chart/geometry/bars.rs` explains the fields.
struct Params {
    columns: Columns,
    size: vec2f,
    offsets: vec2f,
    base: f32,
    gap: f32,
    is_horizontal: u32,
    thickness: f32,
}

// A bar keeps its gap if it is this many times as wide.
const GAPS_ACROSS = 5f;
// Just over a half, so that back ends round alike what round numbers put midway between pixels.
const ROUNDING = 0.501953125f;
const LEAST_RISE = 0.03125f;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> positions: array<vec2f>;
@group(0) @binding(6) var<storage, read_write> sizes: array<f32>;
@group(0) @binding(7) var<storage, read_write> axes: array<vec2f>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let top = load_position(row);
        let ends = vec2f(top.pixels.x, load(2u, row).value) + params.offsets;
        // Sides on whole pixels are sharp, and leave no seam between neighbours.
        let sides = floor(clamp(ends, vec2f(-2.0), vec2f(params.size.x + 2.0)) + ROUNDING);
        let width = abs(sides.y - sides.x);
        let shown_width = max(select(width, width - params.gap, width >= GAPS_ACROSS * params.gap), 1.0);
        let foot = load(3u, row);
        let has_foot = kind_of(3u) != ABSENT;
        var heights = vec2f(select(params.base, foot.value, has_foot && foot.is_shown), top.pixels.y);
        heights = clamp(heights, vec2f(-1.0 - params.thickness), vec2f(params.size.y + 1.0 + params.thickness));
        heights += vec2f(-0.5, 0.5) * params.thickness;
        heights = select(heights, floor(heights + ROUNDING), has_foot);
        let rise = heights.y - heights.x;
        let position = vec2f(min(sides.x, sides.y) + 0.5 * shown_width, heights.x);

        let index = params.columns.first_row + row;
        positions[index] = select(position, position.yx, params.is_horizontal != 0u);
        sizes[index] = select(0.0, shown_width, top.is_shown && abs(rise) > LEAST_RISE);
        axes[index] = select(vec2f(0.0, rise), vec2f(rise, 0.0), params.is_horizontal != 0u);
    }
}
