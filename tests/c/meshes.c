// Points, meshes and mesh files.

#include "check.h"

static const double LIFT[16] = {1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1, 0, 0, 0, 0, 1};

// The array lasts until the next is asked for.
static WrBuffer *array_of(const WrMesh *mesh, WrMeshArray array) {
    static WrBuffer *buffer;
    wr_buffer_free(buffer);
    buffer = NULL;
    if (mesh) OK(wr_mesh_array(mesh, array, &buffer));
    return buffer;
}

static void subdivided_grid(WrWorkspace *workspace) {
    WrMesh *grid, *finer, *smooth;
    WrBuffer *edge_map, *first_new_points;
    OK(wr_mesh_grid(workspace, 1, 2, 4, 2, WR_ORIENTATION_NEGATIVE_Z, &grid));
    OK(wr_buffer_fill(array_of(grid, WR_MESH_ARRAY_EDGE_SELECTION), &(uint32_t){1}, 4));
    OK(wr_mesh_subdivide_edges(workspace, grid, 1, &edge_map, &first_new_points, &finer));
    HOLDS(array_of(finer, WR_MESH_ARRAY_EDGE_POINTS), uint32_t, 0, 6, 1, 7, 4, 8, 3, 9, 1, 10, 2, 11, 5, 12, 4, 7);
    HOLDS(array_of(finer, WR_MESH_ARRAY_CLOCKWISE_EDGES), uint32_t, 1, 2, 3, 4, 5, 6, 7, 0, 9, 10, 11, 12, 13, 14, 15, 8);
    HOLDS(array_of(finer, WR_MESH_ARRAY_LOOP_FIRST_EDGES), uint32_t, 0, 8);
    HOLDS(array_of(finer, WR_MESH_ARRAY_FACE_FIRST_LOOPS), uint32_t, 0, 1);
    HOLDS(array_of(finer, WR_MESH_ARRAY_FACE_LOOP_COUNTS), uint32_t, 1, 1);
    HOLDS(edge_map, uint32_t, 0, 2, 4, 6, 8, 10, 12, 14);
    HOLDS(first_new_points, uint32_t, 6, 7, 8, 9, 10, 11, 12, 7);
    float point[4];
    OK(wr_buffer_read(array_of(finer, WR_MESH_ARRAY_POINTS), 6, point, sizeof point));
    CHECK(point[0] == -1 && point[1] == 1 && point[2] == 0 && point[3] == 1);

    WrAdjacency found = {.struct_size = sizeof found};
    OK(wr_mesh_adjacency(workspace, grid, &found));
    HOLDS(found.valences, uint32_t, 1, 2, 1, 1, 2, 1);
    HOLDS(found.first_edges, uint32_t, 0, 1, 3, 4, 5, 7);
    HOLDS(found.point_edges, uint32_t, 0, 1, 4, 5, 3, 2, 7, 6);
    HOLDS(found.companions, uint32_t, 0, 7, 2, 3, 4, 5, 6, 1);
    HOLDS(found.boundaries, uint32_t, 1, 0, 1, 1, 1, 1, 1, 0);
    HOLDS(found.edge_faces, uint32_t, 0, 0, 0, 0, 1, 1, 1, 1);

    OK(wr_mesh_catmull_clark(workspace, grid, 1, &smooth));
    WrEdgeCounts counts = {.struct_size = sizeof counts};
    OK(wr_mesh_edge_counts(workspace, smooth, &counts));
    CHECK(counts.edges == 22 && counts.boundary == 12 && counts.non_manifold == 0);
    wr_mesh_free(smooth);
    WrMesh *reversed;
    OK(wr_mesh_reverse_faces(workspace, grid, &reversed));
    WrBuffer *starts = array_of(reversed, WR_MESH_ARRAY_EDGE_POINTS);
    HOLDS(starts, uint32_t, 0, 3, 4, 1, 1, 4, 5, 2);
    wr_mesh_free(reversed);
    WrMesh *square;
    OK(wr_mesh_grid(workspace, 1, 1, 2, 2, WR_ORIENTATION_POSITIVE_Z, &square));
    OK(wr_mesh_catmull_clark_with(workspace, square, 1, WR_BOUNDARY_KEEP_CORNERS, &smooth));
    WrBuffer *kept = array_of(smooth, WR_MESH_ARRAY_POINTS);
    HOLDS(kept, float, 1, 1, 0, 0, -1, 1, 0, 0, 1, -1, 0, 0, -1, -1, 0, 0,
          0, 1, 0, 1, -1, 0, 0, 1, 0, -1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1);
    wr_mesh_free(smooth);
    wr_mesh_free(square);
    FAILS(wr_mesh_catmull_clark(workspace, grid, 40, &smooth), OVER_LIMIT, "half-edges");

    WrBuffer *buffers[] = {edge_map,          first_new_points, found.valences,   found.first_edges,
                           found.point_edges, found.companions, found.boundaries, found.edge_faces};
    for (size_t i = 0; i < COUNT(buffers); i++) wr_buffer_free(buffers[i]);
    wr_mesh_free(finer);
    wr_mesh_free(grid);
}

static void own_triangle(const WrDevice *device, WrWorkspace *workspace) {
    uint32_t corners[] = {0, 1, 2};
    WrMeshData data = {
        .struct_size = sizeof data,
        .point_count = 3, .points = (float[]){0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0},
        .face_count = 1, .face_first_loops = (uint32_t[]){0}, .face_loop_counts = (uint32_t[]){1},
        .loop_count = 1, .loop_first_edges = (uint32_t[]){0},
        .half_edge_count = 3, .edge_points = corners, .clockwise_edges = (uint32_t[]){1, 2, 0},
        .texcoords = (float[]){0, 0, 1, 0, 0.5f, 1},
    };
    WrMesh *mesh;
    OK(wr_mesh_from_data(device, &data, &mesh));
    WrBuffer *points = array_of(mesh, WR_MESH_ARRAY_POINTS);
    OK(wr_points_set_selection(workspace, points, 0.5f));
    OK(wr_points_transform(workspace, points, LIFT));
    OK(wr_mesh_save(mesh, "triangle.stl"));
    CHECK(strstr(wr_last_warnings(), "texture"));
    OK(wr_mesh_save(mesh, "triangle.obj"));
    wr_mesh_free(mesh);
    OK(wr_mesh_load(device, "triangle.obj", &mesh));
    HOLDS(array_of(mesh, WR_MESH_ARRAY_POINTS), float, 0, 5, 0, 1, 1, 5, 0, 1, 0, 6, 0, 1);
    HOLDS(array_of(mesh, WR_MESH_ARRAY_TEXCOORDS), float, 0, 0, 1, 0, 0.5f, 1);
    wr_mesh_free(mesh);

    corners[2] = 3;
    FAILS(wr_mesh_from_data(device, &data, &mesh), BAD_DATA, "half-edge 2 refers to point 3");
    data.clockwise_edges = NULL;
    FAILS(wr_mesh_from_data(device, &data, &mesh), BAD_ARGUMENT, "clockwise_edges is null");
}

static void host_points(const WrDevice *device) {
    for (int chunked = 0; chunked < 2; chunked++) {
        double positions[5][3] = {{1, 2, 3}};
        const double weights[5] = {0.5, 0, 1, 1, 2};
        WrHostTransformOptions options = {.struct_size = sizeof options, .chunked = chunked};
        WrPhaseTimes times = {.struct_size = sizeof times};
        OK(wr_points_transform_host(device, (double *)positions, weights, 5, LIFT, &options, &times));
        CHECK(positions[0][0] == 1 && positions[0][1] == 7 && positions[1][1] == 0 && positions[4][1] == 20);
        CHECK(times.total > 0 && times.upload > 0 && times.download > 0);
    }
}

void test_meshes(const WrDevice *device) {
    WrWorkspace *workspace;
    OK(wr_workspace_new(device, NULL, &workspace));
    subdivided_grid(workspace);
    own_triangle(device, workspace);
    host_points(device);
    array_of(NULL, WR_MESH_ARRAY_POINTS);
    wr_workspace_free(workspace);
}
