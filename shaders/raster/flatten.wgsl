// A thread for each segment of the scene's own paths: curves and strokes become vertices.

#import raster/common/outline

@group(0) @binding(5) var<storage> placements: array<Placement>;
@group(0) @binding(6) var<storage> segments: array<Segment>;

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    for (var block = first_block(grid); block < params.segments; block += stride(grid)) {
        let head = block + grid.thread;
        var segment = Segment();
        var plan = plan_point(vec2i());
        if head < params.segments {
            segment = segments[head];
            let placement = placements[segment.item];
            if placement.extent != 0u {
                plan = plan_segment(segment, segments[segment.next], placement, to_fixed(points[segment.point]), 1.0);
            }
        }
        let allocation = allocate_together(grid.thread, VERTICES, planned_vertices(plan), spare_vertices());
        if head < params.segments {
            write_outline(plan, head, segment.next, segment.item, allocation);
        }
    }
}
