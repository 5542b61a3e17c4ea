// Buffers, staging memory, prefix sums and timing.

#include "check.h"

static void memory_calls(const WrDevice *device) {
    WrBuffer *buffer;
    OK(wr_buffer_new(device, WR_TYPE_U8, 7, &buffer));
    HOLDS(buffer, uint8_t, 0, 0, 0, 0, 0, 0, 0);
    OK(wr_buffer_fill(buffer, &(uint8_t){9}, 1));
    const uint8_t rows[] = {1, 2, 0, 0, 3, 4};
    OK(wr_buffer_write_rows(buffer, 1, 3, rows, sizeof rows, 4, 2, 2));
    HOLDS(buffer, uint8_t, 9, 1, 2, 9, 3, 4, 9);
    OK(wr_buffer_copy(buffer, 0, buffer, 1, 3));
    OK(wr_buffer_resize(buffer, 5));
    OK(wr_buffer_resize(buffer, 6));
    HOLDS(buffer, uint8_t, 1, 2, 9, 9, 3, 0);
    size_t length;
    OK(wr_buffer_length(buffer, &length));
    CHECK(length == 6);
    wr_buffer_free(buffer);
}

static void wide_indices(const WrDevice *device) {
    WrBuffer *buffer;
    OK(wr_buffer_new(device, WR_TYPE_U32, 3, &buffer));
    OK(wr_buffer_write_indices(buffer, 1, (uint64_t[]){7, UINT32_MAX}, 2));
    FAILS(wr_buffer_write_indices(buffer, 0, (uint64_t[]){1, 1ull << 32}, 2), OVER_LIMIT, "32 bits");
    uint64_t indices[3];
    OK(wr_buffer_read_indices(buffer, 0, indices, 3));
    CHECK(indices[0] == 0 && indices[1] == 7 && indices[2] == UINT32_MAX);
    wr_buffer_free(buffer);
}

static void staging(const WrDevice *device) {
    WrBuffer *buffer;
    WrStaging *staging;
    WrTraffic before = {.struct_size = sizeof before}, after = before;
    OK(wr_buffer_new(device, WR_TYPE_I16, 4, &buffer));
    OK(wr_staging_new(device, WR_TYPE_I16, 3, &staging));
    OK(wr_device_traffic(device, &before));
    OK(wr_staging_upload(staging, buffer, 2, (int16_t[]){-7, 8}, 4));
    OK(wr_staging_download(staging, buffer, 1, 3));
    OK(wr_device_synchronize(device));
    const void *data;
    size_t bytes;
    OK(wr_staging_downloaded(staging, &data, &bytes));
    CHECK(bytes == 6 && !memcmp(data, (int16_t[]){0, -7, 8}, bytes));
    OK(wr_device_traffic(device, &after));
    bool has_moved = after.uploaded >= before.uploaded + 4 && after.downloaded >= before.downloaded + 6;
    CHECK(has_moved == (backend_of(device) != WR_BACKEND_CPU));
    wr_staging_free(staging);
    wr_buffer_free(buffer);
}

static void recycling(const WrDevice *device) {
    WrBuffer *buffer;
    WrMemoryUse use = {.struct_size = sizeof use};
    uint64_t bytes = backend_of(device) == WR_BACKEND_CPU ? 0 : 2000;
    OK(wr_device_trim(device));
    OK(wr_buffer_new(device, WR_TYPE_I16, 1000, &buffer));
    wr_buffer_free(buffer);
    OK(wr_device_memory_use(device, &use));
    CHECK(use.cached == bytes);
    OK(wr_device_trim(device));
    OK(wr_device_memory_use(device, &use));
    CHECK(use.cached == 0);

    OK(wr_device_set_cache_limit(device, 0));
    OK(wr_buffer_new(device, WR_TYPE_I16, 1000, &buffer));
    wr_buffer_free(buffer);
    OK(wr_device_memory_use(device, &use));
    CHECK(use.cached == 0);
    OK(wr_device_set_cache_limit(device, UINT64_C(4) << 30));
}

static void timed_sums(const WrDevice *device) {
    WrWorkspace *workspace;
    WrWorkspaceOptions options = {.struct_size = sizeof options, .timing = true};
    OK(wr_workspace_new(device, &options, &workspace));
    double seconds;
    FAILS(wr_workspace_elapsed(workspace, &seconds), BAD_ARGUMENT, "timing");

    WrBuffer *counts = buffer_of(device, WR_TYPE_I32, 3, (int32_t[]){3, -1, 4}, 12);
    WrBuffer *sums = buffer_of(device, WR_TYPE_I32, 3, NULL, 0);
    OK(wr_scan_inclusive(workspace, counts, sums));
    HOLDS(sums, int32_t, 3, 2, 6);
    OK(wr_scan_exclusive(workspace, counts, counts));
    HOLDS(counts, int32_t, 0, 3, 2);
    OK(wr_workspace_elapsed(workspace, &seconds));
    CHECK(seconds > 0);

    WrBuffer *floats = buffer_of(device, WR_TYPE_F32, 2, (float[]){0.5f, 2}, 8);
    WrBuffer *total = buffer_of(device, WR_TYPE_F32, 1, NULL, 0);
    OK(wr_scan_reduce(workspace, floats, total));
    HOLDS(total, float, 2.5f);
    FAILS(wr_scan_inclusive(workspace, floats, total), BAD_SIZE, "1 elements where 2");
    FAILS(wr_scan_inclusive(workspace, counts, floats), BAD_ARGUMENT, "WR_TYPE_F32 where WR_TYPE_I32");

    wr_workspace_free(workspace);
    WrBuffer *buffers[] = {counts, sums, floats, total};
    for (size_t i = 0; i < COUNT(buffers); i++) wr_buffer_free(buffers[i]);
}

void test_buffers(const WrDevice *device) {
    memory_calls(device);
    wide_indices(device);
    staging(device);
    recycling(device);
    timed_sums(device);
}
