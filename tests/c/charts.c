// Charts in targets, files and a window.

#include "check.h"

enum { WIDTH = 400, HEIGHT = 300 };

static const WrColor RED = {1, 0, 0, 1};

static WrFigure *figure_of(const WrPlot *plot, const WrChartOptions *options) {
    WrChart *chart;
    WrFigure *figure;
    OK(wr_chart_new(options, &chart));
    OK(wr_chart_add_plot(chart, plot));
    OK(wr_figure_new(WIDTH, HEIGHT, NULL, &figure));
    OK(wr_figure_add_chart(figure, chart));
    wr_chart_free(chart);
    return figure;
}

static WrChartReport report_of(const WrPlotter *plotter, size_t chart) {
    WrChartReport report = {.struct_size = sizeof report};
    OK(wr_plotter_report(plotter, chart, &report));
    return report;
}

// Draws the figure, and tells whether it is red at these values.
static bool is_red_at(const WrDevice *device, WrPlotter *plotter, const WrFigure *figure, double x, double y) {
    static uint8_t pixels[HEIGHT][WIDTH][4];
    WrTarget *target;
    OK(wr_target_new(device, WIDTH, HEIGHT, WR_TARGET_FORMAT_RGBA8, &target));
    OK(wr_plotter_render(plotter, figure, target));
    OK(wr_target_read(target, pixels, sizeof pixels));
    wr_target_free(target);
    WrChartReport it = report_of(plotter, 0);
    int column = (int)(it.left + (it.right - it.left) * (x - it.x_min) / (it.x_max - it.x_min));
    int row = (int)(it.bottom - (it.bottom - it.top) * (y - it.y_min) / (it.y_max - it.y_min));
    return !memcmp(pixels[row][column], (uint8_t[]){255, 0, 0, 255}, 4);
}

static bool file_has(const char *name, const char *text) {
    static char contents[1 << 16];
    FILE *file = fopen(name, "r");
    CHECK(file);
    contents[fread(contents, 1, sizeof contents - 1, file)] = 0;
    fclose(file);
    return strstr(contents, text);
}

typedef struct {
    WrPlotter *plotter;
    const WrFigure *figure;
    int frames;
} Animation;

static const WrFigure *three_frames(void *context) {
    Animation *animation = context;
    FAILS(wr_plotter_show(animation->plotter, animation->figure), BUSY, "plotter is in use");
    return animation->frames++ < 3 ? animation->figure : NULL;
}

// The points come from OpenCL where there is any.
static void points_on_the_device(const WrDevice *device, WrPlotter *plotter) {
    WrProducer *producer = NULL;
    WrBuffer *points;
    bool is_shared = !is_native(device) && !is_skipped(wr_producer_open(device, WR_BACKEND_OPENCL, &producer), "opencl", "shared chart");
    OK(is_shared ? wr_producer_share(producer, WR_TYPE_F32X2, 3, &points)
                 : wr_buffer_new(device, WR_TYPE_F32X2, 3, &points));
    WrColumn *x, *y;
    FAILS(wr_column_from_buffer(points, &x), BAD_ARGUMENT, "WR_TYPE_F32X2");
    FAILS(wr_column_strided(points, WR_TYPE_F32, 4, 8, 4, &y), BAD_SIZE, "do not fit");
    OK(wr_column_strided(points, WR_TYPE_F32, 0, 8, 3, &x));
    OK(wr_column_strided(points, WR_TYPE_F32, 4, 8, 3, &y));

    WrAxis axis = {.struct_size = sizeof axis, .title = "a < b", .min = &(double){0}, .max = &(double){10}};
    WrChartOptions options = {.struct_size = sizeof options, .x_axis = &axis, .y_axis = &axis};
    WrPlot plot = {.struct_size = sizeof plot, .kind = WR_PLOT_KIND_SCATTER, .x = x, .y = y,
                   .color = &RED, .marker = WR_MARKER_SQUARE, .size = 12};
    WrFigure *figure = figure_of(&plot, &options);
    plot.u = x;
    WrChart *chart;
    OK(wr_chart_new(NULL, &chart));
    FAILS(wr_chart_add_plot(chart, &plot), BAD_ARGUMENT, "takes no u");
    plot.kind = WR_PLOT_KIND_FIELD;
    FAILS(wr_chart_add_plot(chart, &plot), BAD_ARGUMENT, "`v` is null");
    wr_chart_free(chart);
    wr_column_free(x);
    wr_column_free(y);

    for (float height = 3; height < 8; height += 4) {
        const float values[3][2] = {{2, height}, {5, NAN}, {8, 5}};
        if (is_shared) write_with_opencl(producer, points, values, sizeof values);
        else OK(wr_buffer_write(points, 0, values, sizeof values));
        CHECK(is_red_at(device, plotter, figure, 2, height) && !is_red_at(device, plotter, figure, 2, 10 - height));
    }
    OK(wr_plotter_save(plotter, figure, "points.svg"));
    CHECK(strstr(wr_last_warnings(), "skipped") && file_has("points.svg", "a &lt; b"));
    WrChartReport report = report_of(plotter, 0);
    CHECK(report.points == 2 && report.skipped == 1 && report.x_max == 10);
    FAILS(wr_plotter_report(plotter, 1, &report), BAD_SIZE, "no chart 1");
    FAILS(wr_plotter_save(plotter, figure, "no/such/points.png"), FILE_FAILED, "no/such");

    Animation animation = {plotter, figure, 0};
    if (!is_skipped(wr_plotter_animate(plotter, three_frames, &animation), "window", "animation")) {
        CHECK(animation.frames == 4);
    }
    wr_figure_free(figure);
    wr_buffer_free(points);
    wr_producer_free(producer);
}

static void each_kind_in_one_file(const WrDevice *device, WrPlotter *plotter) {
    const int64_t day = 86400000000000;
    WrColumn *numbers, *times, *names, *bytes;
    WrBuffer *levels = buffer_of(device, WR_TYPE_U8, 4, (uint8_t[]){20, 90, 160, 250}, 4);
    OK(wr_column_from_buffer(levels, &bytes));
    OK(wr_column_from_numbers((double[]){1, 4, 2, 8}, 4, &numbers));
    OK(wr_column_from_times((int64_t[]){-day, 0, day, INT64_MIN}, 4, &times));
    OK(wr_column_from_names((const char *[]){"Ash", "Elm", "Oak", "Yew"}, 4, &names));
    WrPlot plots[] = {
        {.kind = WR_PLOT_KIND_LINE, .x = times, .y = numbers, .dashes = (double[]){6, 3}, .dash_count = 2},
        {.kind = WR_PLOT_KIND_SCATTER, .x = bytes, .y = numbers, .areas = bytes, .color_values = names},
        {.kind = WR_PLOT_KIND_FIELD, .x = bytes, .y = numbers, .u = numbers, .v = numbers, .normalized = true},
        {.kind = WR_PLOT_KIND_BARS, .x = names, .y = numbers, .name = "Trees"},
        {.kind = WR_PLOT_KIND_HISTOGRAM, .x = bytes, .bins = 3},
        {.kind = WR_PLOT_KIND_DENSITY, .x = bytes, .y = numbers},
        {.kind = WR_PLOT_KIND_HEATMAP, .color_values = numbers, .cells_across = 2, .cells_up = 2,
         .x_edges = (double[]){10, 30}, .x_edge_count = 2},
        {.kind = WR_PLOT_KIND_IMAGE, .red = bytes, .green = bytes, .blue = bytes, .cells_across = 4, .cells_up = 1},
    };
    WrFigure *figure;
    WrFigureOptions options = {.struct_size = sizeof options, .title = "Kinds", .columns = 4, .dark = true};
    OK(wr_figure_new(1400, 600, &options, &figure));
    for (size_t i = 0; i < COUNT(plots); i++) {
        WrChart *chart;
        plots[i].struct_size = sizeof plots[i];
        OK(wr_chart_new(NULL, &chart));
        OK(wr_chart_add_plot(chart, &plots[i]));
        OK(wr_figure_add_chart(figure, chart));
        wr_chart_free(chart);
    }
    OK(wr_plotter_save(plotter, figure, "kinds.png"));
    for (size_t i = 0; i < COUNT(plots); i++) CHECK(report_of(plotter, i).points == (i == 0 ? 3 : 4));
    CHECK(report_of(plotter, 0).x_min <= -86400 && report_of(plotter, 6).x_max == 30);

    WrBitmap *picture;
    WrBitmapInfo info = {.struct_size = sizeof info};
    OK(wr_bitmap_load(device, "kinds.png", &picture));
    OK(wr_bitmap_info(picture, &info));
    CHECK(info.width == 1400 && info.height == 600);
    wr_bitmap_free(picture);
    wr_figure_free(figure);
    wr_buffer_free(levels);
    WrColumn *columns[] = {numbers, times, names, bytes};
    for (size_t i = 0; i < COUNT(columns); i++) wr_column_free(columns[i]);
}

static void a_figure_for_a_paper(const WrDevice *device, WrPlotter *plotter) {
    WrColumn *x, *y, *names;
    WrBuffer *values = buffer_of(device, WR_TYPE_F32, 4, (float[]){1, 4, 2, 8}, 4 * sizeof(float));
    OK(wr_column_from_buffer(values, &y));
    OK(wr_column_from_numbers((double[]){1, 2, 3, 4}, 4, &x));
    OK(wr_column_from_names((const char *[]){"Ash", "Elm", "Oak", "Yew"}, 4, &names));
    WrPlot plots[] = {
        {.kind = WR_PLOT_KIND_LINE, .x = x, .y = y, .y_errors = x, .steps = WR_STEPS_AFTER, .on_y2 = true},
        {.kind = WR_PLOT_KIND_BAND, .x = x, .y = x, .high = y},
        {.kind = WR_PLOT_KIND_AREA, .x = x, .y = y, .stacked = true},
        {.kind = WR_PLOT_KIND_BOXES, .x = names, .y = y, .horizontal = true},
        {.kind = WR_PLOT_KIND_PIE, .color_values = names, .y = y},
        {.kind = WR_PLOT_KIND_CONTOURS, .z = y, .cells_across = 2, .cells_up = 2, .levels = (double[]){3}, .level_count = 1},
        {.kind = WR_PLOT_KIND_FILLED_CONTOURS, .z = y, .cells_across = 2, .cells_up = 2, .level_count = 4},
        {.kind = WR_PLOT_KIND_STREAMLINES, .u = x, .v = y, .cells_across = 2, .cells_up = 2},
        {.kind = WR_PLOT_KIND_SURFACE, .z = y, .cells_across = 2, .cells_up = 2},
        {.kind = WR_PLOT_KIND_LINE3D, .x = x, .y = x, .z = y},
        {.kind = WR_PLOT_KIND_SCATTER3D, .x = x, .y = x, .z = y},
        {.kind = WR_PLOT_KIND_FIELD3D, .x = x, .y = x, .z = y, .u = x, .v = x, .w = y},
    };
    WrFigure *figure;
    WrFigureOptions options = {.struct_size = sizeof options, .title = "$\\alpha$", .columns = 4, .math = true,
                               .width_mm = 254, .height_mm = 127, .resolution = 50};
    OK(wr_figure_new(0, 0, &options, &figure));
    WrAxis percent = {.struct_size = sizeof percent, .decimals = &(uint32_t){1}, .suffix = "%"};
    WrChartOptions layout = {.struct_size = sizeof layout, .y2_axis = &percent, .azimuth = &(double){20}};
    WrAnnotation limit = {.struct_size = sizeof limit, .kind = WR_ANNOTATION_KIND_VERTICAL_LINE, .x = 9, .text = "Limit"};
    for (size_t i = 0; i < COUNT(plots); i++) {
        WrChart *chart;
        plots[i].struct_size = sizeof plots[i];
        OK(wr_chart_new(&layout, &chart));
        OK(wr_chart_add_plot(chart, &plots[i]));
        if (i == 0) OK(wr_chart_add_annotation(chart, &limit));
        OK(wr_figure_add_chart(figure, chart));
        wr_chart_free(chart);
    }
    OK(wr_plotter_save(plotter, figure, "paper.svg"));
    for (size_t i = 0; i < COUNT(plots); i++) CHECK(report_of(plotter, i).points == 4);
    CHECK(report_of(plotter, 0).x_max > 9 && report_of(plotter, 0).third_max > 12 && report_of(plotter, 8).third_max > 8);
    CHECK(file_has("paper.svg", "254mm") && file_has("paper.svg", ">Limit<") && file_has("paper.svg", ">10.0%<"));
    wr_figure_free(figure);
    wr_buffer_free(values);
    WrColumn *columns[] = {x, y, names};
    for (size_t i = 0; i < COUNT(columns); i++) wr_column_free(columns[i]);
}

void test_charts(const WrDevice *device) {
    WrPlotter *plotter;
    OK(wr_plotter_new(device, NULL, &plotter));
    points_on_the_device(device, plotter);
    each_kind_in_one_file(device, plotter);
    a_figure_for_a_paper(device, plotter);
    wr_plotter_free(plotter);
}
