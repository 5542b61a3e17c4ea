// Paths, paints, layers, text and SVG, checked by their pixels.

#include "check.h"

enum { SIDE = 32 };

typedef struct {
    const WrDevice *device;
    WrRenderer *renderer;
    WrTarget *target;
    WrScene *scene;
    WrPath *path;
    WrPaint *red;
    uint8_t pixels[SIDE][SIDE][4];
} Canvas;

static const WrStop BLACK_TO_WHITE[] = {{0, {0, 0, 0, 1}}, {1, {1, 1, 1, 1}}};

// Within a level, as back ends agree.
static bool shows(const Canvas *canvas, int x, int y, int red, int green, int blue, int alpha) {
    const uint8_t *found = canvas->pixels[y][x];
    const int expected[] = {red, green, blue, alpha};
    for (int i = 0; i < 4; i++) {
        if (abs(found[i] - expected[i]) > 1) return false;
    }
    return true;
}

static double covered_area(const Canvas *canvas) {
    double area = 0;
    for (int i = 0; i < SIDE * SIDE; i++) area += canvas->pixels[i / SIDE][i % SIDE][3] / 255.0;
    return area;
}

// Draws the scene, and empties it and the path.
static void draw(Canvas *canvas, const WrRenderOptions *options) {
    OK(wr_render(canvas->renderer, canvas->scene, canvas->target, options, NULL));
    OK(wr_target_read(canvas->target, canvas->pixels, sizeof canvas->pixels));
    OK(wr_scene_clear(canvas->scene));
    OK(wr_path_clear(canvas->path));
}

// Covers the canvas with the paint, and frees that.
static void draw_paint(Canvas *canvas, WrPaint *paint) {
    OK(wr_path_add_rect(canvas->path, 0, 0, SIDE, SIDE));
    OK(wr_scene_fill(canvas->scene, canvas->path, paint, NULL));
    wr_paint_free(paint);
    draw(canvas, NULL);
}

static void fills(Canvas *canvas) {
    WrPath *path = canvas->path;
    OK(wr_path_move_to(path, 0, 0));
    OK(wr_path_line_to(path, 16, 0));
    OK(wr_path_line_to(path, 0, 16));
    OK(wr_path_close(path));
    OK(wr_scene_fill(canvas->scene, path, canvas->red, NULL));
    draw(canvas, NULL);
    CHECK(shows(canvas, 2, 2, 255, 0, 0, 255) && shows(canvas, 20, 20, 0, 0, 0, 0));
    CHECK(shows(canvas, 7, 8, 255, 0, 0, 128) && fabs(covered_area(canvas) - 128) < 0.1);

    // Two arches, which cover 2/3 of 32 by 12 and 3/5 of 32 by 16. Flattening shaves off a little.
    OK(wr_path_move_to(path, 0, 16));
    OK(wr_path_quad_to(path, 16, -8, 32, 16));
    OK(wr_path_cubic_to(path, 32, 32, 0, 32, 0, 16));
    OK(wr_scene_fill(canvas->scene, path, canvas->red, NULL));
    draw(canvas, NULL);
    CHECK(fabs(covered_area(canvas) - (32 * 12 * 2 / 3.0 + 32 * 16 * 0.6)) < 8);

    OK(wr_path_add_ellipse(path, 0, 0, 7, 5));
    OK(wr_path_add_rect(path, -1, -1, 2, 2));
    WrTransform to_middle = {2, 0, 0, 2, 16, 16};
    WrDrawOptions options = {.struct_size = sizeof options, .transform = &to_middle, .even_odd = true};
    OK(wr_scene_fill(canvas->scene, path, canvas->red, &options));
    WrRenderOptions over_blue = {.struct_size = sizeof over_blue, .background = {0, 0, 1, 1}};
    draw(canvas, &over_blue);
    CHECK(shows(canvas, 16, 16, 0, 0, 255, 255) && shows(canvas, 28, 16, 255, 0, 0, 255));
    CHECK(shows(canvas, 16, 28, 0, 0, 255, 255));
}

static void blurs(Canvas *canvas) {
    OK(wr_scene_fill_blurred_rect(canvas->scene, 8, -20, 40, 80, 4, 2, (WrColor){1, 0, 0, 1}, NULL));
    draw(canvas, NULL);
    // The normal distribution, half a pixel to each side of the edge.
    CHECK(shows(canvas, 7, 16, 255, 0, 0, 103) && shows(canvas, 8, 16, 255, 0, 0, 152));

    OK(wr_path_add_rect(canvas->path, 16, -20, 40, 80));
    OK(wr_scene_fill(canvas->scene, canvas->path, canvas->red, NULL));
    OK(wr_path_clear(canvas->path));
    OK(wr_path_add_rect(canvas->path, 0, 0, SIDE, 16));
    OK(wr_scene_fill_blurred_backdrop(canvas->scene, canvas->path, 2, NULL));
    WrRenderOptions over_black = {.struct_size = sizeof over_black, .background = {0, 0, 0, 1}};
    draw(canvas, &over_black);
    CHECK(abs(canvas->pixels[8][15][0] - 103) <= 4 && shows(canvas, 15, 24, 0, 0, 0, 255));
}

static void queries(Canvas *canvas) {
    WrScene *symbol;
    OK(wr_scene_new(&symbol));
    OK(wr_path_move_to(canvas->path, 0, 1));
    OK(wr_path_line_to(canvas->path, 2, 1));
    WrDrawOptions hairline = {.struct_size = sizeof hairline, .id = 7, .non_scaling = true};
    OK(wr_scene_stroke(symbol, canvas->path, canvas->red, 2, NULL, &hairline));
    OK(wr_scene_append_with_id(canvas->scene, symbol, &(WrTransform){8, 0, 0, 8, 4, 0}, 9));
    wr_scene_free(symbol);

    WrHit hit = {.struct_size = sizeof hit};
    OK(wr_scene_hit_test(canvas->scene, 10, 10, NULL, 1.5, &hit));
    CHECK(hit.found && hit.index == 0 && hit.id == 7 && hit.outer_id == 9);
    OK(wr_scene_hit_test(canvas->scene, 10, 10, NULL, 0, &hit));
    CHECK(!hit.found && hit.id == 0);
    WrRect bounds;
    OK(wr_scene_bounds(canvas->scene, 9, &bounds));
    CHECK(bounds.x0 == 4 && bounds.y0 == 7 && bounds.x1 == 20 && bounds.y1 == 9);
    OK(wr_scene_bounds(canvas->scene, 8, &bounds));
    CHECK(bounds.x1 == 0);
    draw(canvas, NULL);
    CHECK(fabs(covered_area(canvas) - 16 * 2) < 0.1);
}

static void dashes(Canvas *canvas) {
    OK(wr_path_move_to(canvas->path, 2, 8));
    OK(wr_path_line_to(canvas->path, 30, 8));
    WrStrokeOptions stroke = {
        .struct_size = sizeof stroke, .cap = WR_CAP_SQUARE, .dashes = (double[]){4, 8}, .dash_count = 2};
    OK(wr_scene_stroke(canvas->scene, canvas->path, canvas->red, 2, &stroke, NULL));
    draw(canvas, NULL);
    CHECK(fabs(covered_area(canvas) - 3 * 6 * 2) < 0.1 && shows(canvas, 1, 7, 255, 0, 0, 255));
}

static void paints(Canvas *canvas) {
    WrPaint *paint;
    OK(wr_paint_linear(0.5, 0, 10.5, 0, BLACK_TO_WHITE, 2, WR_EXTEND_REFLECT, &paint));
    draw_paint(canvas, paint);
    CHECK(shows(canvas, 18, 0, 51, 51, 51, 255));
    OK(wr_paint_radial(0.5, 0.5, 0, 0.5, 0.5, 25, BLACK_TO_WHITE, 2, WR_EXTEND_PAD, &paint));
    draw_paint(canvas, paint);
    CHECK(shows(canvas, 6, 8, 102, 102, 102, 255));
    OK(wr_paint_sweep(0.5, 0.5, 0, 5 * atan(1), BLACK_TO_WHITE, 2, WR_EXTEND_PAD, &paint));
    draw_paint(canvas, paint);
    CHECK(shows(canvas, 9, 9, 51, 51, 51, 255));

    WrBitmap *bitmap;
    OK(wr_bitmap_new(canvas->device, 2, 1, (WrFormat){.channels = WR_CHANNELS_GRAY}, &bitmap));
    OK(wr_bitmap_write(bitmap, (uint8_t[]){10, 200}, 2));
    OK(wr_paint_image(bitmap, WR_SAMPLING_NEAREST, WR_EXTEND_REPEAT, &paint));
    wr_bitmap_free(bitmap);
    draw_paint(canvas, paint);
    CHECK(shows(canvas, 5, 3, 200, 200, 200, 255));

    OK(wr_path_add_rect(canvas->path, 0, 0, 2, 4));
    OK(wr_scene_fill(canvas->scene, canvas->path, canvas->red, NULL));
    OK(wr_paint_pattern(canvas->scene, 8, 8, &paint));
    OK(wr_path_clear(canvas->path));
    draw_paint(canvas, paint);
    CHECK(fabs(covered_area(canvas) - 16 * 8) < 0.5);
}

static void live_paints(Canvas *canvas) {
    WrPaint *paint;
    WrBitmap *bitmap;
    OK(wr_bitmap_new(canvas->device, 2, 1, (WrFormat){.channels = WR_CHANNELS_GRAY}, &bitmap));
    OK(wr_paint_bitmap(bitmap, WR_SAMPLING_NEAREST, WR_EXTEND_REPEAT, &paint));
    OK(wr_bitmap_write(bitmap, (uint8_t[]){10, 200}, 2));
    wr_bitmap_free(bitmap);
    draw_paint(canvas, paint);
    CHECK(shows(canvas, 4, 3, 10, 10, 10, 255) && shows(canvas, 5, 3, 200, 200, 200, 255));

    // The canvas, drawn into itself a pixel to the right.
    OK(wr_paint_target(canvas->target, WR_SAMPLING_NEAREST, WR_EXTEND_PAD, &paint));
    OK(wr_path_add_rect(canvas->path, 0, 0, SIDE, SIDE));
    WrDrawOptions moved = {.struct_size = sizeof moved, .transform = &(WrTransform){.a = 1, .d = 1, .e = 1}};
    OK(wr_scene_fill(canvas->scene, canvas->path, paint, &moved));
    wr_paint_free(paint);
    draw(canvas, NULL);
    CHECK(shows(canvas, 0, 3, 0, 0, 0, 0) && shows(canvas, 5, 3, 10, 10, 10, 255));
}

static void layers(Canvas *canvas) {
    WrScene *scene = canvas->scene;
    OK(wr_path_add_rect(canvas->path, 0, 0, 8, 8));
    WrDrawOptions outside = {.struct_size = sizeof outside, .invert = true};
    WrDrawOptions doubled = {.struct_size = sizeof doubled, .transform = &(WrTransform){.a = 2, .d = 2}};
    WrGroupOptions multiply = {.struct_size = sizeof multiply, .blend = WR_BLEND_MULTIPLY};
    OK(wr_scene_push_clip(scene, canvas->path, &outside));
    OK(wr_scene_push_group(scene, 0.5f, &multiply));
    OK(wr_scene_fill(scene, canvas->path, canvas->red, &doubled));
    OK(wr_scene_pop_layer(scene));
    OK(wr_scene_pop_layer(scene));
    WrRenderOptions over_cyan = {.struct_size = sizeof over_cyan, .background = {0, 1, 1, 1}};
    draw(canvas, &over_cyan);
    CHECK(shows(canvas, 4, 4, 0, 255, 255, 255) && shows(canvas, 12, 12, 0, 128, 128, 255));

    OK(wr_path_add_rect(canvas->path, 0, 0, 8, 8));
    OK(wr_scene_push_group(scene, 1, NULL));
    OK(wr_scene_fill(scene, canvas->path, canvas->red, &doubled));
    OK(wr_scene_begin_mask(scene, WR_MASK_ALPHA));
    OK(wr_scene_fill(scene, canvas->path, canvas->red, NULL));
    FAILS(wr_render(canvas->renderer, scene, canvas->target, NULL, NULL), BAD_DATA, "never popped");
    OK(wr_scene_pop_layer(scene));
    draw(canvas, NULL);
    CHECK(covered_area(canvas) == 64);
}

static void text(Canvas *canvas) {
    WrFonts *fonts;
    OK(wr_fonts_new(&fonts));
    FAILS(wr_fonts_add_folder(fonts, "no/such/folder"), FILE_FAILED, "no/such/folder");
    FAILS(wr_fonts_add_data(fonts, "not a font", 10), BAD_DATA, "TrueType");
    WrTextOptions options = {.struct_size = sizeof options, .fonts = fonts, .align = WR_ALIGN_RIGHT};
    OK(wr_path_add_text(canvas->path, "\xf4\x8f\xbf\xbd", -100, 0, 10, &options));
    CHECK(strstr(wr_last_warnings(), "no font has"));
    // A full block.
    OK(wr_path_add_text(canvas->path, "\xe2\x96\x88", 16, 24, 16, &options));
    CHECK(!*wr_last_warnings());
    OK(wr_fonts_add_system(fonts));
    wr_fonts_free(fonts);
    OK(wr_scene_fill(canvas->scene, canvas->path, canvas->red, NULL));
    draw(canvas, NULL);
    CHECK(shows(canvas, 12, 20, 255, 0, 0, 255) && shows(canvas, 20, 20, 0, 0, 0, 0));
}

static void svg(Canvas *canvas) {
    const char source[] = "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='2'>"
                          "<rect width='4' height='2' fill='lime' opacity='lots'/><foreignObject/></svg>";
    WrScene *drawing;
    WrSize size;
    OK(wr_svg_parse(source, strlen(source), NULL, &size, &drawing));
    CHECK(size.width == 4 && size.height == 2 && strstr(wr_last_warnings(), "foreignObject"));
    CHECK(strstr(wr_last_warnings(), "lots"));
    OK(wr_scene_append(canvas->scene, drawing, &(WrTransform){.a = 8, .d = 8}));
    wr_scene_free(drawing);
    draw(canvas, NULL);
    CHECK(shows(canvas, 31, 15, 0, 255, 0, 255) && covered_area(canvas) == 32 * 16);

    FILE *file = fopen("lime.svg", "w");
    CHECK(file && fputs(source, file) >= 0 && !fclose(file));
    OK(wr_svg_load("lime.svg", NULL, NULL, &drawing));
    WrRenderOptions timed = {.struct_size = sizeof timed, .timing = true};
    WrFrameStats stats = {.struct_size = sizeof stats};
    OK(wr_render(canvas->renderer, drawing, canvas->target, &timed, &stats));
    CHECK(stats.stage_count > 0 && !strcmp(stats.stages[stats.stage_count - 1].stage, "fill"));
    wr_scene_free(drawing);

    WrBitmap *bitmap;
    OK(wr_target_to_bitmap(canvas->target, &bitmap));
    OK(wr_bitmap_read(bitmap, canvas->pixels, sizeof canvas->pixels));
    CHECK(covered_area(canvas) == 8);
    wr_bitmap_free(bitmap);

    FAILS(wr_svg_parse("<svg", 4, NULL, NULL, &drawing), BAD_DATA, "SVG");
    FAILS(wr_svg_load("missing.svg", NULL, NULL, &drawing), FILE_FAILED, "missing.svg");
    CHECK(!drawing);
}

void test_scenes(const WrDevice *device) {
    Canvas canvas = {.device = device};
    OK(wr_renderer_new(device, &canvas.renderer));
    OK(wr_target_new(device, SIDE, SIDE, WR_TARGET_FORMAT_RGBA8, &canvas.target));
    OK(wr_scene_new(&canvas.scene));
    OK(wr_path_new(&canvas.path));
    OK(wr_paint_solid((WrColor){1, 0, 0, 1}, &canvas.red));

    fills(&canvas);
    dashes(&canvas);
    paints(&canvas);
    live_paints(&canvas);
    layers(&canvas);
    blurs(&canvas);
    queries(&canvas);
    text(&canvas);
    svg(&canvas);

    wr_paint_free(canvas.red);
    wr_path_free(canvas.path);
    wr_scene_free(canvas.scene);
    wr_target_free(canvas.target);
    wr_renderer_free(canvas.renderer);
}
