// A thread for each row of a 3D plot: its vertex. Columns map to the box, which spans -0.5 to 0.5.
// `src/chart/geometry/project.rs` explains the modes and the fields.

#import chart/common/columns
#import chart/common/vertex

const PATH = 0u;
const SPOTS = 1u;
const SURFACE = 2u;
const TIPS = 3u;
const MODE = 0u;
const FARTHEST_IN_BOXES = 1000f;
const BOX_SLACK = 1e-4f;
const AMBIENT = 0.55f;

struct Params {
    columns: Columns,
    nodes: vec2u,
    color: u32,
    has_colors: u32,
    full_size: f32,
    reach: f32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
// Three rows of a matrix to the picture, the light, the sides of the box, and then the places of a
// surface's nodes along x and along y.
@group(0) @binding(5) var<storage> tables: array<f32>;
@group(0) @binding(6) var<storage> colors: array<u32>;
@group(0) @binding(7) var<storage, read_write> vertices: array<Vertex>;

const LIGHT_AT = 12u;
const SIDES_AT = 16u;
const NODES_AT = 20u;

fn quad(first: u32) -> vec4f {
    return vec4f(tables[first], tables[first + 1u], tables[first + 2u], tables[first + 3u]);
}

fn to_picture(point: vec4f) -> vec3f {
    return vec3f(dot(quad(0u), point), dot(quad(4u), point), dot(quad(8u), point));
}

// A missing node gives `otherwise`.
fn node_at(node: vec2u, otherwise: vec3f) -> vec3f {
    let z = load(0u, node.y * params.nodes.x + node.x);
    let point = vec3f(tables[NODES_AT + node.x], tables[NODES_AT + params.nodes.x + node.y], z.value);
    return select(otherwise, clamp(point, vec3f(-FARTHEST_IN_BOXES), vec3f(FARTHEST_IN_BOXES)), z.is_shown);
}

// Either side of a surface is lit alike.
fn light_at(node: vec2u, own: vec3f) -> f32 {
    let before = max(node, vec2u(1u)) - 1u;
    let after = min(node + 1u, params.nodes - 1u);
    let across = node_at(vec2u(after.x, node.y), own) - node_at(vec2u(before.x, node.y), own);
    let up = node_at(vec2u(node.x, after.y), own) - node_at(vec2u(node.x, before.y), own);
    let normal = cross(across * quad(SIDES_AT).xyz, up * quad(SIDES_AT).xyz);
    return mix(AMBIENT, 1.0, abs(dot(normal, quad(LIGHT_AT).xyz)) / max(length(normal), 1e-18));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let index = params.columns.first_row + row;
        let parts = array(load(0u, row), load(1u, row), load(2u, row));
        var point = vec3f(parts[0].value, parts[1].value, parts[2].value);
        var is_shown = parts[0].is_shown && parts[1].is_shown && parts[2].is_shown;
        if MODE == TIPS {
            var tip = vertices[index];
            let way = point * (params.reach / max(max(length(point), params.full_size), 1e-18)) / quad(SIDES_AT).xyz;
            let seen = point_of(tip) + to_picture(vec4f(way, 0.0));
            tip = Vertex(select(NO_POSITION, bitcast<vec2u>(seen.xy), is_shown && is_there(tip)), seen.z, tip.color);
            vertices[params.nodes.x + index] = tip;
            vertices[index].at = select(NO_POSITION, vertices[index].at, is_shown);
            continue;
        }

        var color = params.color;
        if params.has_colors != 0u {
            color = colors[index];
        }
        point = clamp(point, vec3f(-FARTHEST_IN_BOXES), vec3f(FARTHEST_IN_BOXES));
        if MODE == SURFACE {
            let node = vec2u(row % params.nodes.x, row / params.nodes.x);
            point = node_at(node, vec3f());
            color = pack4x8unorm(unpack4x8unorm(color) * light_at(node, point));
        }
        is_shown &= MODE != SPOTS || all(abs(point) <= vec3f(0.5 + BOX_SLACK));
        let seen = to_picture(vec4f(point, 1.0));
        vertices[index] = Vertex(select(NO_POSITION, bitcast<vec2u>(seen.xy), is_shown), seen.z, color);
    }
}
