// Wrapping, carets and colour glyphs. Every glyph of the font Layers is one em square.

#include "check.h"

static bool is_rect(WrRect rect, double x0, double y0, double x1, double y1) {
    return rect.x0 == x0 && rect.y0 == y0 && rect.x1 == x1 && rect.y1 == y1;
}

static void lines(WrTextOptions options) {
    WrText *text;
    options.max_width = 350;
    OK(wr_text_new("II III", 100, &options, &text));
    WrTextInfo info = {.struct_size = sizeof info};
    OK(wr_text_info(text, &info));
    CHECK(info.line_count == 2 && is_rect(info.bounds, 0, 0, 300, 200) && is_rect(info.ink_bounds, 0, 0, 300, 200));

    WrTextLine line = {.struct_size = sizeof line};
    OK(wr_text_line(text, 1, &line));
    CHECK(line.start == 3 && line.end == 6 && line.baseline == 200 && !line.is_rtl);
    CHECK(is_rect(line.bounds, 0, 100, 300, 200) && line.caret_count == 4);
    FAILS(wr_text_line(text, 2, &line), BAD_ARGUMENT, "no line 2");
    WrCaret carets[4] = {{0, 0}};
    OK(wr_text_line_carets(text, 1, carets, 3));
    CHECK(carets[2].offset == 5 && carets[2].x == 200 && carets[3].offset == 0);

    WrRect boxes[2];
    size_t offset, count;
    OK(wr_text_caret(text, 4, boxes));
    CHECK(is_rect(boxes[0], 100, 100, 100, 200));
    OK(wr_text_offset_at(text, 160, 120, &offset));
    CHECK(offset == 5);
    OK(wr_text_selection(text, 1, 4, NULL, 0, &count));
    CHECK(count == 2);
    OK(wr_text_selection(text, 1, 4, boxes, COUNT(boxes), &count));
    CHECK(is_rect(boxes[0], 100, 0, 300, 100) && is_rect(boxes[1], 0, 100, 100, 200));
    FAILS(wr_text_caret(text, 0, NULL), BAD_ARGUMENT, "null");
    wr_text_free(text);

    options.max_width = NAN;
    CHECK(wr_text_new("I", 100, &options, &text) != WR_STATUS_OK && !text && strstr(wr_last_error(), "width"));
    FAILS(wr_text_new("\xff", 100, NULL, &text), BAD_ARGUMENT, "UTF-8");
    OK(wr_text_new("\xf4\x8f\xbf\xbd", 100, NULL, &text));
    CHECK(strstr(wr_last_warnings(), "no font has"));
    wr_text_free(text);
}

static void colours(const WrDevice *device, WrTextOptions options) {
    WrText *text;
    WrPaint *green;
    WrScene *scene;
    WrTarget *target;
    WrRenderer *renderer;
    // A square, and one whose left half is red and whose right half has the text's colour.
    OK(wr_text_new("IA", 8, &options, &text));
    OK(wr_paint_solid((WrColor){0, 1, 0, 1}, &green));
    OK(wr_scene_new(&scene));
    WrDrawOptions moved = {.struct_size = sizeof moved, .transform = &(WrTransform){.a = 1, .d = 1, .e = 8}};
    OK(wr_scene_fill_text(scene, text, 8, 0, green, &moved));
    OK(wr_scene_stroke_text(scene, text, 16, 16, green, 2, NULL, NULL));
    wr_text_free(text);

    uint8_t pixels[32][32][4];
    OK(wr_target_new(device, 32, 32, WR_TARGET_FORMAT_RGBA8, &target));
    OK(wr_renderer_new(device, &renderer));
    OK(wr_render(renderer, scene, target, NULL, NULL));
    OK(wr_target_read(target, pixels, sizeof pixels));
    const char *const GREEN = "\0\xff\0\xff", *const RED = "\xff\0\0\xff";
    CHECK(!pixels[4][12][3] && !memcmp(pixels[4][20], GREEN, 4));
    CHECK(!memcmp(pixels[4][26], RED, 4) && !memcmp(pixels[4][30], GREEN, 4));
    CHECK(!memcmp(pixels[20][15], GREEN, 4) && !pixels[20][20][3] && !memcmp(pixels[20][26], RED, 4));

    wr_renderer_free(renderer);
    wr_target_free(target);
    wr_scene_free(scene);
    wr_paint_free(green);
}

void test_texts(const WrDevice *device) {
    WrFonts *fonts;
    OK(wr_fonts_new(&fonts));
    OK(wr_fonts_add_folder(fonts, "fonts"));
    WrTextOptions options = {.struct_size = sizeof options, .fonts = fonts, .family = "Layers", .baseline = WR_BASELINE_TOP};
    lines(options);
    colours(device, options);
    wr_fonts_free(fonts);
}
