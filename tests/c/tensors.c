// Views of buffers, and of CUDA memory where there is some.

#include "check.h"

// A buffer's memory stands in for the caller's own.
static void test_cuda(const WrDevice *device, const WrTensor *image) {
    void *pointer = NULL;
    ptrdiff_t strides[2];
    WrTensor *adopted;
    if (backend_of(device) != WR_BACKEND_CUDA) {
        FAILS(wr_tensor_cuda_pointer(image, &pointer, strides, 2), BAD_ARGUMENT, "not on CUDA");
        FAILS(wr_tensor_from_cuda(device, pointer, WR_TYPE_U8, NULL, NULL, 0, &adopted), UNAVAILABLE, "back end");
        FAILS(wr_device_wait_for_cuda_stream(device, NULL), UNAVAILABLE, "back end");
        FAILS(wr_device_make_cuda_stream_wait(device, NULL), UNAVAILABLE, "back end");
        return;
    }
    WrDevice *other;
    uint8_t found[2];
    OK(wr_device_open_cuda(0, &other));
    OK(wr_tensor_cuda_pointer(image, &pointer, strides, 2));
    CHECK(strides[0] == 3 && strides[1] == 1);
    OK(wr_device_make_cuda_stream_wait(device, NULL));
    OK(wr_device_wait_for_cuda_stream(other, NULL));
    OK(wr_tensor_from_cuda(other, (uint8_t *)pointer + 2, WR_TYPE_U8, (size_t[]){2}, (ptrdiff_t[]){-2}, 1, &adopted));
    OK(wr_tensor_read(adopted, found, sizeof found));
    CHECK(found[0] == 240 && found[1] == 0);
    wr_tensor_free(adopted);
    wr_device_free(other);
}

void test_tensors(const WrDevice *device) {
    WrBuffer *buffer = buffer_of(device, WR_TYPE_U8, 3, (uint8_t[]){0, 90, 240}, 3);
    WrTensor *image, *small;
    FAILS(wr_tensor_from_buffer(buffer, (size_t[]){2, 2}, 2, &image), BAD_SIZE, "3 elements");
    OK(wr_tensor_from_buffer(buffer, (size_t[]){1, 3}, 2, &image));
    test_cuda(device, image);

    uint8_t found[2];
    OK(wr_tensor_resize(image, 2, 1, WR_IMAGE_LAYOUT_HWC, &small));
    OK(wr_tensor_read(small, found, sizeof found));
    CHECK(found[0] == 30 && found[1] == 190);

    WrColumn *column;
    OK(wr_column_from_tensor(small, &column));
    wr_column_free(column);
    wr_tensor_free(small);

    WrCompositor *compositor;
    WrScene *scene;
    WrPath *path;
    WrPaint *white;
    OK(wr_compositor_new(device, &compositor));
    OK(wr_scene_new(&scene));
    OK(wr_path_new(&path));
    OK(wr_path_add_rect(path, 0, 0, 1, 1));
    OK(wr_paint_solid((WrColor){1, 1, 1, 1}, &white));
    OK(wr_scene_fill(scene, path, white, NULL));
    OK(wr_compositor_draw(compositor, scene, image, WR_IMAGE_LAYOUT_CHW));
    HOLDS(buffer, uint8_t, 255, 90, 240);
    wr_paint_free(white);
    wr_path_free(path);
    wr_scene_free(scene);
    wr_compositor_free(compositor);
    wr_tensor_free(image);
    wr_buffer_free(buffer);
}
