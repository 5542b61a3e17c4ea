// A point of a 3D plot as the viewer sees it. `src/preview/depth.rs` explains the fields.

#import chart/common/point

struct Vertex {
    // The bits of its position, since NaN makes it missing.
    at: vec2u,
    nearness: f32,
    color: u32,
}

const NO_POSITION = vec2u(0x7fc00000u);

fn is_there(vertex: Vertex) -> bool {
    return is_point(vertex.at);
}

// Its position and its nearness.
fn point_of(vertex: Vertex) -> vec3f {
    return vec3f(bitcast<vec2f>(vertex.at), vertex.nearness);
}
