// Pixel operations, resizing and image files.

#include "check.h"

// The bits of half floats.
enum { ZERO = 0, EIGHTH = 0x3000, QUARTER = 0x3400, HALF = 0x3800, THREE_QUARTERS = 0x3a00,
       ONE = 0x3c00, FIVE_QUARTERS = 0x3d00, MINUS = 0x8000, INFINITE = 0x7c00, LARGEST = 0x7bff };

static const WrFormat HALF_RGBA = {WR_CHANNELS_RGBA, WR_DEPTH_F16, WR_ALPHA_STRAIGHT};

static void half_float_chain(const WrDevice *device, WrWorkspace *workspace) {
    uint16_t pixels[2][4] = {{ZERO, QUARTER, HALF, QUARTER}, {ONE, LARGEST, EIGHTH, ONE}};
    WrBitmap *bitmap;
    OK(wr_bitmap_new(device, 2, 1, HALF_RGBA, &bitmap));
    OK(wr_bitmap_write(bitmap, pixels, sizeof pixels));
    // 1 - (2 (c + 1/2) - 3/4) = 3/4 - 2 c
    const WrOp chain[] = {{WR_OP_KIND_ADD, {0.5f}}, {WR_OP_KIND_MULTIPLY, {2}},
                          {WR_OP_KIND_SUBTRACT, {0.75f}}, {.kind = WR_OP_KIND_INVERT},
                          {.kind = WR_OP_KIND_MATTE_INVERT}};
    OK(wr_bitmap_apply(workspace, bitmap, chain, COUNT(chain)));
    OK(wr_bitmap_read(bitmap, pixels, sizeof pixels));
    const uint16_t expected[2][4] = {{THREE_QUARTERS, QUARTER, MINUS | QUARTER, THREE_QUARTERS},
                                     {MINUS | FIVE_QUARTERS, MINUS | INFINITE, HALF, ZERO}};
    CHECK(!memcmp(pixels, expected, sizeof pixels));

    OK(wr_bitmap_save(bitmap, "chain.tif"));
    wr_bitmap_free(bitmap);
    OK(wr_bitmap_load(device, "chain.tif", &bitmap));
    WrBitmapInfo info = {.struct_size = sizeof info};
    OK(wr_bitmap_info(bitmap, &info));
    CHECK(info.width == 2 && info.height == 1 && info.bytes == 32 && info.format.depth == WR_DEPTH_F32);
    float floats[2][4];
    OK(wr_bitmap_read(bitmap, floats, sizeof floats));
    CHECK(floats[0][2] == -0.25f && floats[1][0] == -1.25f);
    FAILS(wr_bitmap_save(bitmap, "chain.bmp"), BAD_ARGUMENT, "does not end in .png");
    FAILS(wr_bitmap_save(bitmap, "no/such/chain.png"), FILE_FAILED, "no/such/chain.png");
    wr_bitmap_free(bitmap);
}

static void each_other_operation(const WrDevice *device, WrWorkspace *workspace) {
    const float pixel[] = {0.25f, 0.5f, 1, 0.5f};
    const struct {
        WrOp op;
        float expected[4];
    } cases[] = {
        {{WR_OP_KIND_GAMMA, {0.5f}}, {0.0625f, 0.25f, 1, 0.5f}},
        {{WR_OP_KIND_MONOCHROME, {4, 2, 1}}, {3, 3, 3, 0.5f}},
        {{WR_OP_KIND_THRESHOLD, {0, 0.75f, 0, 2}}, {0.25f, 0.75f, 1, 2}},
        {{WR_OP_KIND_MATTE_COLOR_DIFF, {0.5f}}, {0.25f, 0.5f, 0.5f, 0.5f}},
        {{.kind = WR_OP_KIND_TO_LINEAR}, {0.050876f, 0.214041f, 1, 0.5f}},
        {{.kind = WR_OP_KIND_TO_SRGB}, {0.537099f, 0.735357f, 1, 0.5f}},
    };
    WrBuffer *samples = buffer_of(device, WR_TYPE_F32, 4, pixel, sizeof pixel);
    WrFormat format = {.channels = WR_CHANNELS_RGBA, .depth = WR_DEPTH_F32};
    for (size_t i = 0; i < COUNT(cases); i++) {
        WrBitmap *bitmap;
        float found[4];
        OK(wr_bitmap_from_buffer(samples, 1, 1, format, &bitmap));
        OK(wr_bitmap_apply(workspace, bitmap, &cases[i].op, 1));
        OK(wr_bitmap_read(bitmap, found, sizeof found));
        for (int j = 0; j < 4; j++) CHECK(fabs(found[j] - cases[i].expected[j]) < 1e-5);
        wr_bitmap_free(bitmap);
    }
    wr_buffer_free(samples);
}

static void resize(const WrDevice *device, WrWorkspace *workspace) {
    WrFormat format = {.channels = WR_CHANNELS_GRAY_ALPHA};
    WrBitmap *source, *target, *converted;
    OK(wr_bitmap_new(device, 3, 1, format, &source));
    OK(wr_bitmap_new(device, 1, 1, format, &target));
    OK(wr_bitmap_write(source, (uint8_t[]){30, 255, 90, 255, 240, 0}, 6));
    uint8_t pixel[2];
    OK(wr_bitmap_resize(workspace, source, target, NULL));
    OK(wr_bitmap_read(target, pixel, 2));
    CHECK(pixel[0] == 60 && pixel[1] == 170);
    WrResizeOptions options = {.struct_size = sizeof options, .independent_channels = true};
    OK(wr_bitmap_resize(workspace, source, target, &options));
    OK(wr_bitmap_read(target, pixel, 2));
    CHECK(pixel[0] == 120 && pixel[1] == 170);

    format.alpha = WR_ALPHA_PREMULTIPLIED;
    OK(wr_bitmap_convert(target, format, &converted));
    OK(wr_bitmap_read(converted, pixel, 2));
    CHECK(pixel[0] == 80 && pixel[1] == 170);
    FAILS(wr_bitmap_resize(workspace, source, converted, NULL), BAD_DATA, "cannot turn");
    FAILS(wr_bitmap_resize(workspace, source, source, NULL), BUSY, "bitmap is in use");
    wr_bitmap_free(converted);
    wr_bitmap_free(target);
    wr_bitmap_free(source);
}

void test_bitmaps(const WrDevice *device) {
    WrWorkspace *workspace;
    OK(wr_workspace_new(device, NULL, &workspace));
    half_float_chain(device, workspace);
    each_other_operation(device, workspace);
    resize(device, workspace);
    wr_workspace_free(workspace);
}
