// A thread for each point: finds the highest valence and the last point in use.

#import mesh/common/params
#import mesh/common/totals

@group(0) @binding(1) var<storage> first_edges: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let point = element(thread);
    if point >= params.end {
        return;
    }
    let end = first_edges[point + 1u];
    let valence = end - first_edges[point];
    if valence > RUN {
        atomicMax(&totals.max_valence, valence);
    }
    if valence > 0u && end == params.half_edges {
        totals.used_points = point + 1u;
    }
}
