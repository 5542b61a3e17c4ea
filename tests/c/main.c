// Runs the tests of the C interface on every back end that opens. It writes files where it is run.

#include "check.h"

void check(bool passed, const char *condition, const char *file, int line) {
    if (passed) return;
    fprintf(stderr, "%s:%d: FAILED %s\nlast error: %s\n", file, line, condition, wr_last_error());
    exit(EXIT_FAILURE);
}

bool holds(const WrBuffer *buffer, const void *expected, size_t bytes) {
    void *found = malloc(bytes);
    OK(wr_buffer_read(buffer, 0, found, bytes));
    bool is_same = memcmp(found, expected, bytes) == 0;
    // The same range one element on must run past the end.
    bool is_all = wr_buffer_read(buffer, 1, found, bytes) == WR_STATUS_BAD_SIZE;
    free(found);
    return is_same && is_all;
}

WrBuffer *buffer_of(const WrDevice *device, WrType type, size_t length, const void *data, size_t bytes) {
    WrBuffer *buffer;
    OK(wr_buffer_new(device, type, length, &buffer));
    OK(wr_buffer_write(buffer, 0, data, bytes));
    return buffer;
}

WrBackend backend_of(const WrDevice *device) {
    WrDeviceInfo info = {.struct_size = sizeof info};
    OK(wr_device_info(device, &info));
    CHECK(*info.name && *info.driver);
    return info.backend;
}

bool is_native(const WrDevice *device) {
    return backend_of(device) == WR_BACKEND_CUDA || backend_of(device) == WR_BACKEND_OPENCL;
}

bool is_skipped(WrStatus status, const char *backend, const char *tests) {
    if (status == WR_STATUS_OK) return false;
    const char *required = getenv("WINDRULE_REQUIRE");
    CHECK(status == WR_STATUS_UNAVAILABLE && !(required && strstr(required, backend)));
    printf("SKIPPED %s C tests on %s: %s\n", tests, backend, wr_last_error());
    return true;
}

static void test_adapters(WrBackend backend) {
    size_t count;
    WrDevice *device;
    CHECK(wr_adapter_count(backend, &count) == WR_STATUS_OK && count > 0);
    CHECK(wr_device_open_adapter(backend, count - 1, &device) == WR_STATUS_OK);
    CHECK(backend_of(device) == backend);
    wr_device_free(device);
    CHECK(wr_device_open_adapter(backend, count, &device) == WR_STATUS_UNAVAILABLE && !device);
    CHECK(strstr(wr_last_error(), "no adapter"));
}

int main(void) {
    const struct {
        WrBackend backend;
        const char *name;
    } backends[] = {
        {WR_BACKEND_CPU, "cpu"},
        {WR_BACKEND_WGPU, "wgpu"},
        {WR_BACKEND_CUDA, "cuda"},
        {WR_BACKEND_OPENCL, "opencl"},
    };
    CHECK(!*wr_last_error());

    for (size_t i = 0; i < COUNT(backends); i++) {
        WrDevice *device;
        if (is_skipped(wr_device_open(backends[i].backend, &device), backends[i].name, "all")) continue;
        CHECK(backend_of(device) == backends[i].backend);
        test_adapters(backends[i].backend);
        test_buffers(device);
        test_scenes(device);
        test_texts(device);
        test_bitmaps(device);
        test_meshes(device);
        test_tensors(device);
        test_sharing(device);
        test_charts(device);
        test_misuse(device);
        wr_device_free(device);
        printf("windrule %s passed the C tests on %s\n", wr_version(), backends[i].name);
    }
    return EXIT_SUCCESS;
}
