// What the tests of the C interface share. The first check that fails ends the program.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "windrule.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == WR_STATUS_OK)
// The call ends with this status, and a message that has these words.
#define FAILS(call, status, words) \
    CHECK((call) == WR_STATUS_##status && strstr(wr_last_error(), words))
// The buffer has these elements, and no others.
#define HOLDS(buffer, type, ...) \
    CHECK(holds(buffer, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})))

void check(bool passed, const char *condition, const char *file, int line);
bool holds(const WrBuffer *buffer, const void *expected, size_t bytes);
WrBuffer *buffer_of(const WrDevice *device, WrType type, size_t length, const void *data, size_t bytes);
WrBackend backend_of(const WrDevice *device);
bool is_native(const WrDevice *device);
void write_with_opencl(const WrProducer *producer, WrBuffer *buffer, const void *data, size_t bytes);

// Whether the call that gave `status` could not reach this back end. That is announced, or is a
// failure if WINDRULE_REQUIRE names it.
bool is_skipped(WrStatus status, const char *backend, const char *tests);

void test_buffers(const WrDevice *device);
void test_scenes(const WrDevice *device);
void test_texts(const WrDevice *device);
void test_bitmaps(const WrDevice *device);
void test_meshes(const WrDevice *device);
void test_tensors(const WrDevice *device);
void test_sharing(const WrDevice *device);
void test_charts(const WrDevice *device);
void test_misuse(const WrDevice *device);
