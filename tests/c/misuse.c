// Mistakes that a caller can make, and structs from other versions of the header.

#include "check.h"

#define IS_REFUSED(call) FAILS(call, BAD_ARGUMENT, "is null")

static void null_pointers(const WrDevice *device) {
    WrBuffer *buffer = (WrBuffer *)&buffer;
    IS_REFUSED(wr_buffer_new(NULL, WR_TYPE_U8, 1, &buffer));
    CHECK(!buffer);
    IS_REFUSED(wr_buffer_new(device, WR_TYPE_U8, 1, NULL));
    IS_REFUSED(wr_buffer_write(NULL, 0, "a", 1));
    IS_REFUSED(wr_device_open(WR_BACKEND_CPU, NULL));
    IS_REFUSED(wr_device_info(device, NULL));
    IS_REFUSED(wr_device_synchronize(NULL));
    IS_REFUSED(wr_path_line_to(NULL, 0, 0));
    IS_REFUSED(wr_scene_fill(NULL, NULL, NULL, NULL));
    IS_REFUSED(wr_render(NULL, NULL, NULL, NULL, NULL));
    IS_REFUSED(wr_scan_reduce(NULL, NULL, NULL));
    IS_REFUSED(wr_bitmap_apply(NULL, NULL, NULL, 1));
    IS_REFUSED(wr_bitmap_save(NULL, NULL));
    IS_REFUSED(wr_points_transform(NULL, NULL, NULL));
    WrMesh *mesh;
    IS_REFUSED(wr_mesh_from_data(device, NULL, &mesh));
    IS_REFUSED(wr_mesh_subdivide_edges(NULL, NULL, 1, NULL, NULL, &mesh));
    wr_mesh_free(NULL);
    CHECK(strstr(wr_last_error(), "workspace"));
}

static void wrong_sizes(const WrDevice *device) {
    uint32_t words[5] = {1, 2, 3, 4, 5};
    WrBuffer *buffer = buffer_of(device, WR_TYPE_U32, 4, words, 16), *huge;
    IS_REFUSED(wr_buffer_write(buffer, 0, NULL, 4));
    FAILS(wr_buffer_write(buffer, 0, words, 20), BAD_SIZE, "5 elements at offset 0");
    FAILS(wr_buffer_write(buffer, 0, words, 3), BAD_SIZE, "4-byte elements");
    FAILS(wr_buffer_write(buffer, 0, (char *)words + 1, 4), BAD_ARGUMENT, "aligned");
    FAILS(wr_buffer_write(buffer, 0, words, SIZE_MAX - 3), BAD_SIZE, "no memory");
    FAILS(wr_buffer_read(buffer, SIZE_MAX, words, 4), BAD_SIZE, "do not fit");
    FAILS(wr_buffer_copy(buffer, 0, buffer, 2, SIZE_MAX), BAD_SIZE, "do not fit");
    FAILS(wr_buffer_fill(buffer, words, 8), BAD_SIZE, "8 bytes where 4");
    HOLDS(buffer, uint32_t, 1, 2, 3, 4);
    CHECK(words[0] == 1);
    WrStatus status = wr_buffer_new(device, WR_TYPE_F32X4, SIZE_MAX, &huge);
    CHECK(status == WR_STATUS_OUT_OF_MEMORY || status == WR_STATUS_OVER_LIMIT);
    wr_buffer_free(buffer);

    WrTarget *target;
    FAILS(wr_target_new(device, 0, 4, WR_TARGET_FORMAT_RGBA8, &target), BAD_SIZE, "no pixels");
    FAILS(wr_target_new(device, 1 << 20, 4, WR_TARGET_FORMAT_RGBA8, &target), OVER_LIMIT, "1048576");
    OK(wr_target_new(device, 2, 1, WR_TARGET_FORMAT_RGBA16_FLOAT, &target));
    FAILS(wr_target_read(target, words, 8), BAD_SIZE, "8 bytes where 16");
    wr_target_free(target);
}

static void wrong_values(const WrDevice *device) {
    WrDevice *other;
    FAILS(wr_device_open(99, &other), BAD_ARGUMENT, "99 is not a WrBackend");
    WrBitmap *bitmap;
    FAILS(wr_bitmap_new(device, 1, 1, (WrFormat){0}, &bitmap), BAD_ARGUMENT, "0 is not a WrChannels");

    // A handle outlives its device's, and still belongs to it.
    WrWorkspace *workspace;
    OK(wr_device_open(WR_BACKEND_CPU, &other));
    OK(wr_workspace_new(other, NULL, &workspace));
    wr_device_free(other);
    OK(wr_bitmap_new(device, 1, 1, (WrFormat){.channels = WR_CHANNELS_RGB}, &bitmap));
    FAILS(wr_bitmap_apply(workspace, bitmap, NULL, 0), BAD_ARGUMENT, "another device");
    FAILS(wr_bitmap_apply(workspace, bitmap, &(WrOp){.kind = -1}, 1), BAD_ARGUMENT, "WrOpKind");
    wr_bitmap_free(bitmap);
    wr_workspace_free(workspace);

    WrPath *path;
    WrScene *scene;
    OK(wr_path_new(&path));
    OK(wr_scene_new(&scene));
    FAILS(wr_path_line_to(path, 1, 1), BAD_ARGUMENT, "wr_path_move_to");
    FAILS(wr_path_add_text(path, "\xff", 0, 0, 10, NULL), BAD_ARGUMENT, "UTF-8");
    FAILS(wr_path_add_text(path, "a", 0, 0, NAN, NULL), BAD_ARGUMENT, "NaN");
    FAILS(wr_scene_append(scene, scene, NULL), BUSY, "scene is in use");
    wr_scene_free(scene);
    wr_path_free(path);
}

static void other_versions(const WrDevice *device) {
    WrWorkspace *workspace;
    struct {
        WrWorkspaceOptions known;
        size_t added;
    } newer;
    memset(&newer, 0, sizeof newer);
    FAILS(wr_workspace_new(device, &newer.known, &workspace), BAD_ARGUMENT, "sizeof(WrWorkspaceOptions)");
    newer.known.struct_size = sizeof newer;
    OK(wr_workspace_new(device, &newer.known, &workspace));
    wr_workspace_free(workspace);
    newer.added = 1;
    FAILS(wr_workspace_new(device, &newer.known, &workspace), UNAVAILABLE, "newer than the library");

    // A field that an older struct lacks is neither read nor written.
    double seconds;
    WrMesh *grid;
    WrWorkspaceOptions older = {.struct_size = offsetof(WrWorkspaceOptions, timing), .timing = true};
    OK(wr_workspace_new(device, &older, &workspace));
    OK(wr_mesh_grid(workspace, 1, 1, 1, 1, WR_ORIENTATION_POSITIVE_Z, &grid));
    WrEdgeCounts counts = {.struct_size = offsetof(WrEdgeCounts, boundary), .boundary = 77};
    OK(wr_mesh_edge_counts(workspace, grid, &counts));
    CHECK(counts.edges == 4 && counts.boundary == 77);
    FAILS(wr_workspace_elapsed(workspace, &seconds), BAD_ARGUMENT, "timing");
    wr_mesh_free(grid);
    wr_workspace_free(workspace);
}

void test_misuse(const WrDevice *device) {
    null_pointers(device);
    wrong_sizes(device);
    wrong_values(device);
    other_versions(device);
}
