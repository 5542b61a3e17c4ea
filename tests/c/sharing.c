// Buffers that OpenCL writes. Its library is loaded at run time, so the tests need no SDK.

#include <dlfcn.h>

#include "check.h"

void write_with_opencl(const WrProducer *producer, WrBuffer *buffer, const void *data, size_t bytes) {
    int32_t (*enqueue_write)(void *queue, void *memory, uint32_t blocks, size_t offset, size_t bytes,
                             const void *data, uint32_t event_count, const void *events, void *event);
    void *opencl = dlopen("libOpenCL.so.1", RTLD_NOW);
    CHECK(opencl);
    *(void **)&enqueue_write = dlsym(opencl, "clEnqueueWriteBuffer");

    WrProducerInfo info = {.struct_size = sizeof info};
    void *memory;
    OK(wr_producer_info(producer, &info));
    OK(wr_buffer_acquire(buffer, &memory));
    // It does not block, so only the release waits for it.
    CHECK(enqueue_write(info.opencl_queue, memory, false, 0, bytes, data, 0, NULL, NULL) == 0);
    OK(wr_buffer_release(buffer));
}

void test_sharing(const WrDevice *device) {
    WrProducer *opened, *beside;
    FAILS(wr_producer_open(device, WR_BACKEND_AUTO, &opened), BAD_ARGUMENT, "CUDA or OpenCL");
    FAILS(wr_producer_from_opencl_queue(device, NULL, &beside), BAD_ARGUMENT, "is null");
    if (is_skipped(wr_producer_open(device, WR_BACKEND_OPENCL, &opened), "opencl", "sharing")) return;
    bool has_warned = strstr(wr_last_warnings(), "through the host");
    WrProducerInfo info = {.struct_size = sizeof info};
    OK(wr_producer_info(opened, &info));
    CHECK(info.opencl_queue && info.cuda_ordinal == -1 && has_warned == (info.copy_reason != NULL));
    OK(wr_producer_from_opencl_queue(device, info.opencl_queue, &beside));
    wr_producer_free(opened);

    WrBuffer *shared;
    WrWorkspace *workspace;
    OK(wr_producer_share(beside, WR_TYPE_U32, 3, &shared));
    OK(wr_workspace_new(device, NULL, &workspace));
    write_with_opencl(beside, shared, (uint32_t[]){3, 1, 4}, 12);
    wr_producer_free(beside);
    OK(wr_scan_inclusive(workspace, shared, shared));
    HOLDS(shared, uint32_t, 3, 4, 8);

    void *memory;
    FAILS(wr_buffer_release(shared), BAD_ARGUMENT, "without being acquired");
    FAILS(wr_buffer_resize(shared, 4), BAD_ARGUMENT, "cannot be resized");
    OK(wr_buffer_acquire(shared, &memory));
    FAILS(wr_buffer_acquire(shared, &memory), BAD_ARGUMENT, "twice");
    FAILS(wr_scan_inclusive(workspace, shared, shared), BUSY, "not released");
    wr_buffer_free(shared);
    wr_workspace_free(workspace);

    WrBuffer *plain = buffer_of(device, WR_TYPE_U8, 1, NULL, 0);
    FAILS(wr_buffer_acquire(plain, &memory), BAD_ARGUMENT, "wr_producer_share");
    wr_buffer_free(plain);
}
