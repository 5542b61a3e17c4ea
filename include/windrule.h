/* windrule: 2D vector graphics, bitmaps, meshes and charts on any GPU. MIT OR Apache-2.0.
 *
 * Failure   A function that can fail returns a WrStatus, and wr_last_error() says why. A handle that
 *           it was to make is then NULL. No call unwinds into C.
 * Handles   Free each once, in any order, when no call is using it. Freeing NULL does nothing. A
 *           handle keeps alive what it was made from, its device included.
 * Threads   Any thread may use any handle, and several may read one at once. A call that would
 *           change a handle that is in use fails with WR_STATUS_BUSY.
 * Structs   Where there is a struct_size, set it to the struct's sizeof and the other fields to zero,
 *           which is their default. A NULL pointer to options means all the defaults.
 * Memory    Lengths and offsets count elements, and a void pointer comes with its size in bytes. It
 *           must be aligned for its elements. A pointer that is not NULL must be valid for the size
 *           given until the call returns, and an output must overlap no other argument.
 * Strings   UTF-8, ending in a zero. On Unix a file's name may be any bytes.
 */

#ifndef WINDRULE_H
#define WINDRULE_H

/* Made from src/capi by `scripts/check-c --write`. Do not edit. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Among the first new points of a subdivision, a half-edge that was not split.
#define WR_NO_POINT 4294967295

// How a call went. Later versions may add codes, so treat one that you do not know as a failure.
enum WrStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It succeeded.
  WR_STATUS_OK = 0,
  // A null or misaligned pointer, an unknown enum value, a bad `struct_size`, a NaN, or a handle
  // of another device or element type.
  WR_STATUS_BAD_ARGUMENT = 1,
  // A size, length or range does not fit what it refers to.
  WR_STATUS_BAD_SIZE = 2,
  // A scene, drawing, font, image, mesh or chart is not valid.
  WR_STATUS_BAD_DATA = 3,
  // The call would change a handle that is in use, or use one that is being changed.
  WR_STATUS_BUSY = 4,
  // This machine, this build or this back end cannot do it.
  WR_STATUS_UNAVAILABLE = 5,
  // The job is past a limit of the library or the device.
  WR_STATUS_OVER_LIMIT = 6,
  // An allocation failed.
  WR_STATUS_OUT_OF_MEMORY = 7,
  // The device is gone, and everything on it. Open a new one.
  WR_STATUS_DEVICE_LOST = 8,
  // The driver refused or mishandled valid work.
  WR_STATUS_DRIVER_FAILED = 9,
  // A file cannot be read or written.
  WR_STATUS_FILE_FAILED = 10,
  // A bug in windrule. Free the handles that the call was given.
  WR_STATUS_INTERNAL = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrStatus WrStatus;
#else
typedef uint32_t WrStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A way of running the work.
enum WrBackend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The best hardware GPU, or the CPU back end if there is none.
  WR_BACKEND_AUTO = 0,
  // WGSL on Vulkan, Metal or DX12.
  WR_BACKEND_WGPU = 1,
  // Native kernels, in a build with the feature `cuda`.
  WR_BACKEND_CUDA = 2,
  // Native kernels, in a build with the feature `opencl`.
  WR_BACKEND_OPENCL = 3,
  // Threaded Rust. It is always available.
  WR_BACKEND_CPU = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrBackend WrBackend;
#else
typedef uint32_t WrBackend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of a buffer's elements.
enum WrType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_TYPE_U8 = 0,
  WR_TYPE_I16 = 1,
  WR_TYPE_U16 = 2,
  WR_TYPE_I32 = 3,
  WR_TYPE_U32 = 4,
  // IEEE binary16.
  WR_TYPE_F16 = 5,
  WR_TYPE_F32 = 6,
  // Two floats, such as texture coordinates.
  WR_TYPE_F32X2 = 7,
  // Four floats, such as a point's x, y, z and selection weight.
  WR_TYPE_F32X4 = 8,
  // Four bytes, such as a colour.
  WR_TYPE_U8X4 = 9,
  WR_TYPE_I8 = 10,
  WR_TYPE_I64 = 11,
  WR_TYPE_U64 = 12,
  // The upper half of a float.
  WR_TYPE_BF16 = 13,
  WR_TYPE_F64 = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrType WrType;
#else
typedef uint32_t WrType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What lies beyond the ends of a gradient or the edges of an image.
enum WrExtend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_EXTEND_PAD = 0,
  WR_EXTEND_REPEAT = 1,
  WR_EXTEND_REFLECT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrExtend WrExtend;
#else
typedef uint32_t WrExtend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How an image is enlarged. A shrunk one is always averaged.
enum WrSampling
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_SAMPLING_BILINEAR = 0,
  WR_SAMPLING_NEAREST = 1,
  WR_SAMPLING_BICUBIC = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrSampling WrSampling;
#else
typedef uint32_t WrSampling;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum WrCap
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_CAP_BUTT = 0,
  WR_CAP_ROUND = 1,
  WR_CAP_SQUARE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrCap WrCap;
#else
typedef uint32_t WrCap;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum WrJoin
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_JOIN_MITER = 0,
  WR_JOIN_ROUND = 1,
  WR_JOIN_BEVEL = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrJoin WrJoin;
#else
typedef uint32_t WrJoin;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The blend modes of CSS.
enum WrBlend
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_BLEND_NORMAL = 0,
  WR_BLEND_MULTIPLY = 1,
  WR_BLEND_SCREEN = 2,
  WR_BLEND_OVERLAY = 3,
  WR_BLEND_DARKEN = 4,
  WR_BLEND_LIGHTEN = 5,
  WR_BLEND_COLOR_DODGE = 6,
  WR_BLEND_COLOR_BURN = 7,
  WR_BLEND_HARD_LIGHT = 8,
  WR_BLEND_SOFT_LIGHT = 9,
  WR_BLEND_DIFFERENCE = 10,
  WR_BLEND_EXCLUSION = 11,
  WR_BLEND_HUE = 12,
  WR_BLEND_SATURATION = 13,
  WR_BLEND_COLOR = 14,
  WR_BLEND_LUMINOSITY = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrBlend WrBlend;
#else
typedef uint32_t WrBlend;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The Porter-Duff operators.
enum WrCompose
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_COMPOSE_SRC_OVER = 0,
  WR_COMPOSE_CLEAR = 1,
  WR_COMPOSE_COPY = 2,
  WR_COMPOSE_DEST = 3,
  WR_COMPOSE_DEST_OVER = 4,
  WR_COMPOSE_SRC_IN = 5,
  WR_COMPOSE_DEST_IN = 6,
  WR_COMPOSE_SRC_OUT = 7,
  WR_COMPOSE_DEST_OUT = 8,
  WR_COMPOSE_SRC_ATOP = 9,
  WR_COMPOSE_DEST_ATOP = 10,
  WR_COMPOSE_XOR = 11,
  WR_COMPOSE_PLUS = 12,
  WR_COMPOSE_PLUS_LIGHTER = 13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrCompose WrCompose;
#else
typedef uint32_t WrCompose;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What of a mask lets its group show.
enum WrMask
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_MASK_ALPHA = 0,
  WR_MASK_LUMINANCE = 1,
  WR_MASK_LINEAR_LUMINANCE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrMask WrMask;
#else
typedef uint32_t WrMask;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which end of each line is at the anchor.
enum WrAlign
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_ALIGN_LEFT = 0,
  WR_ALIGN_CENTER = 1,
  WR_ALIGN_RIGHT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrAlign WrAlign;
#else
typedef uint32_t WrAlign;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which height of the text is at the anchor.
enum WrBaseline
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_BASELINE_ALPHABETIC = 0,
  WR_BASELINE_TOP = 1,
  // Halfway up the capitals.
  WR_BASELINE_MIDDLE = 2,
  WR_BASELINE_BOTTOM = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrBaseline WrBaseline;
#else
typedef uint32_t WrBaseline;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The precision of a target.
enum WrTargetFormat
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_TARGET_FORMAT_RGBA8 = 0,
  WR_TARGET_FORMAT_RGBA16_FLOAT = 1,
  WR_TARGET_FORMAT_RGBA32_FLOAT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrTargetFormat WrTargetFormat;
#else
typedef uint32_t WrTargetFormat;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How the edges of paths are smoothed.
enum WrAntialias
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // By exact area. Where one path overlaps itself within a pixel, the areas add up.
  WR_ANTIALIAS_AREA = 0,
  // By 16 samples a pixel, which is right for overlaps too.
  WR_ANTIALIAS_SAMPLED = 1,
  WR_ANTIALIAS_NONE = 2,
  // By exact area, but by samples where a path overlaps itself.
  WR_ANTIALIAS_AUTO = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrAntialias WrAntialias;
#else
typedef uint32_t WrAntialias;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How colours relate to their alpha.
enum WrAlpha
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Independent of it, as PNG wants.
  WR_ALPHA_STRAIGHT = 0,
  // Multiplied by it already, as compositors want.
  WR_ALPHA_PREMULTIPLIED = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrAlpha WrAlpha;
#else
typedef uint32_t WrAlpha;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The samples of one pixel. The value is their number.
enum WrChannels
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_CHANNELS_GRAY = 1,
  WR_CHANNELS_GRAY_ALPHA = 2,
  WR_CHANNELS_RGB = 3,
  WR_CHANNELS_RGBA = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrChannels WrChannels;
#else
typedef uint32_t WrChannels;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The type of one sample. Integers stand for the range from 0 to 1.
enum WrDepth
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_DEPTH_U8 = 0,
  WR_DEPTH_U16 = 1,
  // IEEE binary16.
  WR_DEPTH_F16 = 2,
  WR_DEPTH_F32 = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrDepth WrDepth;
#else
typedef uint32_t WrDepth;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an operation makes of a pixel. `c` is each of red, green and blue, and `v` is its values.
enum WrOpKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `c + v[0]`.
  WR_OP_KIND_ADD = 0,
  // `c - v[0]`.
  WR_OP_KIND_SUBTRACT = 1,
  // `c * v[0]`.
  WR_OP_KIND_MULTIPLY = 2,
  // `pow(c, 1 / v[0])`. Zero acts as one.
  WR_OP_KIND_GAMMA = 3,
  // `1 - c`.
  WR_OP_KIND_INVERT = 4,
  // `v[0] * red + v[1] * green + v[2] * blue`. The usual weights are 0.30, 0.59 and 0.11.
  WR_OP_KIND_MONOCHROME = 5,
  // Raises red, green, blue and alpha to at least `v`. NaN becomes the limit.
  WR_OP_KIND_THRESHOLD = 6,
  // Alpha becomes `1 - alpha`.
  WR_OP_KIND_MATTE_INVERT = 7,
  // Alpha becomes `1 - blue + max(red, green)` where blue is above `v[0]`, and 1 elsewhere. Then
  // blue becomes `min(green, blue)`.
  WR_OP_KIND_MATTE_COLOR_DIFF = 8,
  // Decodes `c` from sRGB to linear light.
  WR_OP_KIND_TO_LINEAR = 9,
  // Encodes `c` from linear light to sRGB.
  WR_OP_KIND_TO_SRGB = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrOpKind WrOpKind;
#else
typedef uint32_t WrOpKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An array of a mesh. The first three are the mesh's own memory, and may be changed. The others
// come as copies of `WR_TYPE_U32`.
enum WrMeshArray
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Of `WR_TYPE_F32X4`.
  WR_MESH_ARRAY_POINTS = 0,
  // Of `WR_TYPE_U32`.
  WR_MESH_ARRAY_EDGE_SELECTION = 1,
  // Of `WR_TYPE_F32X2`, and empty if the mesh has none.
  WR_MESH_ARRAY_TEXCOORDS = 2,
  WR_MESH_ARRAY_FACE_FIRST_LOOPS = 3,
  WR_MESH_ARRAY_FACE_LOOP_COUNTS = 4,
  WR_MESH_ARRAY_LOOP_FIRST_EDGES = 5,
  WR_MESH_ARRAY_EDGE_POINTS = 6,
  WR_MESH_ARRAY_CLOCKWISE_EDGES = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrMeshArray WrMeshArray;
#else
typedef uint32_t WrMeshArray;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The axis that a grid stands across. Its sign mirrors the columns.
enum WrOrientation
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_ORIENTATION_POSITIVE_Z = 0,
  WR_ORIENTATION_NEGATIVE_Z = 1,
  WR_ORIENTATION_POSITIVE_Y = 2,
  WR_ORIENTATION_NEGATIVE_Y = 3,
  WR_ORIENTATION_POSITIVE_X = 4,
  WR_ORIENTATION_NEGATIVE_X = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrOrientation WrOrientation;
#else
typedef uint32_t WrOrientation;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What Catmull-Clark subdivision makes of a boundary.
enum WrBoundary
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A cubic B-spline, which rounds its corners.
  WR_BOUNDARY_SMOOTH = 0,
  // The same, but a point that only one face has stays put.
  WR_BOUNDARY_KEEP_CORNERS = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrBoundary WrBoundary;
#else
typedef uint32_t WrBoundary;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum WrAxisKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Numbers, times or names, as its columns are.
  WR_AXIS_KIND_AUTO = 0,
  WR_AXIS_KIND_LINEAR = 1,
  // Values that are not above zero count as missing.
  WR_AXIS_KIND_LOG = 2,
  // Dates and times in UTC. Numbers on it, and its limits, are Unix seconds.
  WR_AXIS_KIND_TIME = 3,
  // 0, 1, 2 and so on stand for its `names`.
  WR_AXIS_KIND_NAMES = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrAxisKind WrAxisKind;
#else
typedef uint32_t WrAxisKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A setting whose default depends on the chart.
enum WrToggle
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_TOGGLE_AUTO = 0,
  WR_TOGGLE_ON = 1,
  WR_TOGGLE_OFF = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrToggle WrToggle;
#else
typedef uint32_t WrToggle;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A run of colours whose steps look even.
enum WrColorMap
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_COLOR_MAP_VIRIDIS = 0,
  WR_COLOR_MAP_MAGMA = 1,
  WR_COLOR_MAP_INFERNO = 2,
  WR_COLOR_MAP_PLASMA = 3,
  WR_COLOR_MAP_CIVIDIS = 4,
  WR_COLOR_MAP_BLUES = 5,
  WR_COLOR_MAP_GREYS = 6,
  WR_COLOR_MAP_BLUE_RED = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrColorMap WrColorMap;
#else
typedef uint32_t WrColorMap;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a legend stands: where it hides no data, or in a corner of the area.
enum WrLegendPlace
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_LEGEND_PLACE_OUTSIDE = 0,
  WR_LEGEND_PLACE_TOP_LEFT = 1,
  WR_LEGEND_PLACE_TOP_RIGHT = 2,
  WR_LEGEND_PLACE_BOTTOM_LEFT = 3,
  WR_LEGEND_PLACE_BOTTOM_RIGHT = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrLegendPlace WrLegendPlace;
#else
typedef uint32_t WrLegendPlace;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a plot shows its rows, and the fields of `WrPlot` that it needs.
enum WrPlotKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A line through `x` and `y`. A missing row leaves a gap.
  WR_PLOT_KIND_LINE = 0,
  // A marker at each `x` and `y`.
  WR_PLOT_KIND_SCATTER = 1,
  // An arrow from each `x` and `y` along `u` and `v`.
  WR_PLOT_KIND_FIELD = 2,
  // A bar at each `x` up to `y`.
  WR_PLOT_KIND_BARS = 3,
  // How many of `x` fall in each bin.
  WR_PLOT_KIND_HISTOGRAM = 4,
  // How many of `x` and `y` fall in each pixel, as colour.
  WR_PLOT_KIND_DENSITY = 5,
  // `cells_across` by `cells_up` of `color_values`, row after row.
  WR_PLOT_KIND_HEATMAP = 6,
  // `cells_across` by `cells_up` of `red`, `green` and `blue`, top row first.
  WR_PLOT_KIND_IMAGE = 7,
  // What lies between `y` and `high` along `x`.
  WR_PLOT_KIND_BAND = 8,
  // What lies between `y` and zero, or the stack below it, along `x`.
  WR_PLOT_KIND_AREA = 9,
  // A box plot of the `y` at each distinct `x`, which is on the host and may have one row for all.
  WR_PLOT_KIND_BOXES = 10,
  // A slice for each `y`, with the names in `color_values`.
  WR_PLOT_KIND_PIE = 11,
  // Lines at the `levels` of `cells_across` by `cells_up` of `z`, row after row.
  WR_PLOT_KIND_CONTOURS = 12,
  // The bands between those lines.
  WR_PLOT_KIND_FILLED_CONTOURS = 13,
  // Lines that follow `cells_across` by `cells_up` of `u` and `v`.
  WR_PLOT_KIND_STREAMLINES = 14,
  // A lit surface through `cells_across` by `cells_up` of `z`.
  WR_PLOT_KIND_SURFACE = 15,
  // A line through `x`, `y` and `z`.
  WR_PLOT_KIND_LINE3D = 16,
  // A marker at each `x`, `y` and `z`.
  WR_PLOT_KIND_SCATTER3D = 17,
  // An arrow from each `x`, `y` and `z` along `u`, `v` and `w`.
  WR_PLOT_KIND_FIELD3D = 18,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrPlotKind WrPlotKind;
#else
typedef uint32_t WrPlotKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The shape at each point of a plot.
enum WrMarker
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A circle, or on a plain line nothing.
  WR_MARKER_AUTO = 0,
  WR_MARKER_POINT = 1,
  WR_MARKER_CIRCLE = 2,
  WR_MARKER_SQUARE = 3,
  WR_MARKER_TRIANGLE = 4,
  WR_MARKER_CROSS = 5,
  WR_MARKER_PLUS = 6,
  WR_MARKER_STAR = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrMarker WrMarker;
#else
typedef uint32_t WrMarker;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Where a line, a band or an area goes from one row's y to the next one's.
enum WrSteps
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // All the way, in a straight line.
  WR_STEPS_NONE = 0,
  // Each y holds after its x.
  WR_STEPS_AFTER = 1,
  WR_STEPS_BEFORE = 2,
  WR_STEPS_AROUND = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrSteps WrSteps;
#else
typedef uint32_t WrSteps;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a density shows of the `color_values` in each cell.
enum WrAggregate
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The mean of numbers, or a mix of the colours of names.
  WR_AGGREGATE_AUTO = 0,
  WR_AGGREGATE_MEAN = 1,
  WR_AGGREGATE_LEAST = 2,
  WR_AGGREGATE_GREATEST = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrAggregate WrAggregate;
#else
typedef uint32_t WrAggregate;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which of a figure's charts have one scale along an axis.
enum WrSharing
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_SHARING_NONE = 0,
  WR_SHARING_ALL = 1,
  WR_SHARING_COLUMNS = 2,
  WR_SHARING_ROWS = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrSharing WrSharing;
#else
typedef uint32_t WrSharing;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

enum WrAnnotationKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `text` at `x` and `y`.
  WR_ANNOTATION_KIND_TEXT = 0,
  // The same with an arrow to `end_x` and `end_y`.
  WR_ANNOTATION_KIND_ARROW = 1,
  // At `y`.
  WR_ANNOTATION_KIND_HORIZONTAL_LINE = 2,
  // At `x`.
  WR_ANNOTATION_KIND_VERTICAL_LINE = 3,
  // A tint from `y` to `end_y`.
  WR_ANNOTATION_KIND_HORIZONTAL_SPAN = 4,
  // A tint from `x` to `end_x`.
  WR_ANNOTATION_KIND_VERTICAL_SPAN = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrAnnotationKind WrAnnotationKind;
#else
typedef uint32_t WrAnnotationKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which of a tensor's last three axes is the channels'. A tensor of two axes is one channel.
enum WrImageLayout
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  WR_IMAGE_LAYOUT_HWC = 0,
  WR_IMAGE_LAYOUT_CHW = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum WrImageLayout WrImageLayout;
#else
typedef uint32_t WrImageLayout;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Pixels on a device: interleaved and tightly packed, top row first.
typedef struct WrBitmap WrBitmap;

// An array on a device, whose elements are of one `WrType`.
typedef struct WrBuffer WrBuffer;

// Plots that share their axes.
typedef struct WrChart WrChart;

// One value for each row of a plot. NaN and infinite values count as missing.
typedef struct WrColumn WrColumn;

// Draws onto tensors, and keeps its memory from call to call.
typedef struct WrCompositor WrCompositor;

// An open GPU, or the CPU back end.
typedef struct WrDevice WrDevice;

// A picture that holds a grid of charts. A setting that is out of range fails when it is drawn.
typedef struct WrFigure WrFigure;

// The fonts that text may use. DejaVu Sans is embedded as the last resort, and is all that a
// string or an SVG gets by default.
typedef struct WrFonts WrFonts;

// A valid polygon mesh on a device, in the layout of `WrMeshData`.
typedef struct WrMesh WrMesh;

// A colour, gradient, image or pattern.
typedef struct WrPaint WrPaint;

// Lines and curves, in subpaths. Y points down. A NaN or an infinity in it fails `wr_render`.
typedef struct WrPath WrPath;

// Draws figures on one device, which must hold their buffers. It warns of rows that it skips.
typedef struct WrPlotter WrPlotter;

// A CUDA or OpenCL device on which your own kernels write data for a `WrDevice`.
typedef struct WrProducer WrProducer;

// Draws scenes on one device. It keeps the last scene there, so a new view of it is cheap.
typedef struct WrRenderer WrRenderer;

// A list of drawing calls, in paint order. It belongs to no device. A call that cannot be drawn,
// such as a layer that is never popped, is reported by `wr_render`.
typedef struct WrScene WrScene;

// Pinned host memory, which carries one upload and one download at a time beside other work.
typedef struct WrStaging WrStaging;

// An image of sRGB-encoded red, green, blue and alpha on a device, to be drawn into.
typedef struct WrTarget WrTarget;

// A view of elements with any shape and strides, in a buffer or in your own CUDA memory.
typedef struct WrTensor WrTensor;

// A shaped string, to be kept and drawn many times. Its coordinates are from its anchor, and its
// offsets are bytes of the string.
typedef struct WrText WrText;

// Runs scans and bitmap, point and mesh operations on one device, and keeps their working memory
// from call to call. On a GPU a call may return once its work is queued.
typedef struct WrWorkspace WrWorkspace;

// What a device runs on. The strings last as long as its handle.
typedef struct {
  size_t struct_size;
  // Its product name.
  const char *name;
  // The interface and driver that reach it.
  const char *driver;
  // Never `WR_BACKEND_AUTO`.
  WrBackend backend;
  // False for the CPU back end and for software drivers.
  bool is_hardware_gpu;
} WrDeviceInfo;

typedef struct {
  size_t struct_size;
  uint64_t uploaded;
  uint64_t downloaded;
} WrTraffic;

// The device memory behind buffers, bitmaps, meshes and work, in bytes. Targets are not counted.
typedef struct {
  size_t struct_size;
  // What something holds.
  uint64_t in_use;
  // What nothing holds, and is kept for reuse.
  uint64_t cached;
} WrMemoryUse;

typedef struct {
  size_t struct_size;
  // Makes each call wait for its work, and set `wr_workspace_elapsed`.
  bool timing;
} WrWorkspaceOptions;

// An sRGB colour with straight alpha. Each part runs from 0 to 1.
typedef struct {
  float red;
  float green;
  float blue;
  float alpha;
} WrColor;

// A gradient's colour at an offset from 0 to 1.
typedef struct {
  float offset;
  WrColor color;
} WrStop;

// Takes (x, y) to (a x + c y + e, b x + d y + f), as SVG's `matrix` does. A null pointer to one
// is the identity.
typedef struct {
  double a;
  double b;
  double c;
  double d;
  double e;
  double f;
} WrTransform;

// How a path is placed and covered.
typedef struct {
  size_t struct_size;
  // Maps the path, its stroke and its paint into the scene.
  const WrTransform *transform;
  // Maps the paint into the path's space. Clips ignore it.
  const WrTransform *paint_transform;
  // Fills by the even-odd rule and not by non-zero. Strokes ignore it.
  bool even_odd;
  // Covers a pixel whole if its centre is covered.
  bool aliased;
  // Covers everything outside the path instead.
  bool invert;
  // A number of your own, which hit tests report. Zero is none. Clips ignore it.
  uint64_t id;
  // Measures a stroke's width and dashes in the target's pixels, whatever the transforms.
  bool non_scaling;
} WrDrawOptions;

// The ends, corners and dashes of a stroke.
typedef struct {
  size_t struct_size;
  WrCap cap;
  WrJoin join;
  // The longest mitre, in stroke widths. Zero means 4.
  double miter_limit;
  // The lengths of dashes and gaps in turn.
  const double *dashes;
  size_t dash_count;
  // How far into the dashes a subpath begins.
  double dash_offset;
} WrStrokeOptions;

// How a group combines with what lies beneath it.
typedef struct {
  size_t struct_size;
  WrBlend blend;
  WrCompose compose;
} WrGroupOptions;

// The topmost draw at a point.
typedef struct {
  size_t struct_size;
  // If no draw is there, this and all the rest are zero.
  bool found;
  // Which call drew it, from zero. An appended scene counts as all its calls.
  size_t index;
  // Its own id, or else that of the innermost append around it that has one.
  uint64_t id;
  // The id of the outermost append around it that has one, or else its own.
  uint64_t outer_id;
} WrHit;

// A box by its left, top, right and bottom.
typedef struct {
  double x0;
  double y0;
  double x1;
  double y1;
} WrRect;

typedef struct {
  size_t struct_size;
  const WrFonts *fonts;
  // The families to try, as in "Inter, sans-serif".
  const char *family;
  // The distance between baselines, in ems. With zero the font decides.
  double line_height;
  WrAlign align;
  WrBaseline baseline;
  // As in CSS. Zero means 400.
  uint16_t weight;
  bool italic;
  // The width to wrap lines to. With zero they end only at line breaks.
  double max_width;
} WrTextOptions;

typedef struct {
  size_t struct_size;
  // As wide as the longest line, from the first line's ascent to the last one's descent.
  WrRect bounds;
  // Around what is drawn.
  WrRect ink_bounds;
  // At least 1.
  size_t line_count;
} WrTextInfo;

typedef struct {
  size_t struct_size;
  // The offset of its first byte.
  size_t start;
  // The offset past its last byte, after any spaces and before a line break.
  size_t end;
  WrRect bounds;
  double baseline;
  // The number of its places for the caret, which is one more than its graphemes.
  size_t caret_count;
  // Whether its paragraph reads from right to left.
  bool is_rtl;
} WrTextLine;

// A place for the caret on a line.
typedef struct {
  size_t offset;
  double x;
} WrCaret;

// What an SVG may use besides itself. It never reads the network.
typedef struct {
  size_t struct_size;
  const WrFonts *fonts;
  // It may read images in and below these folders.
  const char *const *folders;
  size_t folder_count;
} WrSvgOptions;

// The size that a drawing asks for, in CSS pixels.
typedef struct {
  double width;
  double height;
} WrSize;

typedef struct {
  size_t struct_size;
  // Maps the scene to the target's pixels, whose origin is at the top left.
  const WrTransform *view;
  // The colour beneath the scene.
  WrColor background;
  WrAntialias antialias;
  // The convention of the pixels that are written.
  WrAlpha alpha;
  // Draws over what the target holds, in place of the background.
  bool over_target;
  // Fills in the stages of `WrFrameStats`. It slows the frame a little.
  bool timing;
} WrRenderOptions;

// How long one stage of a frame took: by the GPU's timestamps, or by the clock on the CPU back
// end.
typedef struct {
  const char *stage;
  double seconds;
} WrStageTime;

// Facts about a frame that was drawn.
typedef struct {
  size_t struct_size;
  // The stages in order, if the options asked and the device can tell. They last until the next
  // call with the renderer.
  const WrStageTime *stages;
  size_t stage_count;
  // The device memory that held the scene and the work. Zero on the CPU back end.
  uint64_t device_bytes;
} WrFrameStats;

// What a pixel is made of.
typedef struct {
  WrChannels channels;
  WrDepth depth;
  // Without an alpha channel it makes no difference.
  WrAlpha alpha;
} WrFormat;

typedef struct {
  size_t struct_size;
  // The size of all its pixels.
  size_t bytes;
  uint32_t width;
  uint32_t height;
  WrFormat format;
} WrBitmapInfo;

typedef struct {
  size_t struct_size;
  // Averages each channel by itself, where straight colour is otherwise weighted by alpha.
  bool independent_channels;
  // Decodes colour from sRGB, averages it in linear light and encodes it again.
  bool linear_light;
} WrResizeOptions;

// An operation on each pixel.
typedef struct {
  WrOpKind kind;
  float values[4];
} WrOp;

typedef struct {
  size_t struct_size;
  // Keeps four chunks in flight, so that transfers overlap the work. Each phase's time is then
  // the sum over all chunks.
  bool chunked;
} WrHostTransformOptions;

// Where the time of a transform from the host went, in seconds.
typedef struct {
  size_t struct_size;
  double upload;
  double kernel;
  double download;
  double total;
} WrPhaseTimes;

// A polygon mesh in host memory, as half-edges. A face is an outline and any number of holes, each
// a closed loop of half-edges.
typedef struct {
  size_t struct_size;
  size_t point_count;
  // Each point's x, y, z and selection weight.
  const float *points;
  size_t face_count;
  // Each face's outline. Its holes are the loops that follow.
  const uint32_t *face_first_loops;
  // How many loops each face has.
  const uint32_t *face_loop_counts;
  size_t loop_count;
  // One half-edge of each loop.
  const uint32_t *loop_first_edges;
  size_t half_edge_count;
  // The point that each half-edge starts at.
  const uint32_t *edge_points;
  // Each half-edge's successor around its loop.
  const uint32_t *clockwise_edges;
  // Nonzero for each half-edge that is selected, or null if none is.
  const uint32_t *edge_selection;
  // The u and v at each half-edge's start, or null.
  const float *texcoords;
} WrMeshData;

// Which half-edges meet at each point, and what lies beside each half-edge. Each buffer is of
// `WR_TYPE_U32`, and yours to free.
typedef struct {
  size_t struct_size;
  // How many half-edges start at each point, up to the highest point in use.
  WrBuffer *valences;
  // Where each of those points' groups begins in `point_edges`.
  WrBuffer *first_edges;
  // The half-edges grouped by their start, and ascending within each group.
  WrBuffer *point_edges;
  // For each half-edge, the lowest one that runs the opposite way, or itself if there is none.
  WrBuffer *companions;
  // 1 for each half-edge that none runs opposite to, and 0 for the others.
  WrBuffer *boundaries;
  // The face of each half-edge.
  WrBuffer *edge_faces;
} WrAdjacency;

// How many undirected edges a mesh has.
typedef struct {
  size_t struct_size;
  size_t edges;
  // Those with one half-edge.
  size_t boundary;
  // Those with more than two.
  size_t non_manifold;
} WrEdgeCounts;

// An axis of a chart.
typedef struct {
  size_t struct_size;
  const char *title;
  // Each limit that is null follows the data.
  const double *min;
  const double *max;
  const char *const *names;
  size_t name_count;
  WrAxisKind kind;
  // Whether values grow leftwards or downwards.
  WrToggle reversed;
  WrToggle grid;
  // Ticks at these values alone, unless it is null.
  const double *ticks;
  // Null, or a label for each of those.
  const char *const *tick_labels;
  size_t tick_count;
  // Unless it is null, labels are numbers with so many decimals, up to 17, and then `suffix`.
  const uint32_t *decimals;
  const char *suffix;
  bool hidden;
} WrAxis;

typedef struct {
  size_t struct_size;
  const char *title;
  const WrAxis *x_axis;
  const WrAxis *y_axis;
  // That of the values that colours stand for. It shows as a colour bar or a legend.
  const WrAxis *color_axis;
  WrColorMap color_map;
  WrToggle legend;
  // Whether a unit is as long on x as on y.
  WrToggle equal_scales;
  // The second vertical axis, for the plots that are `on_y2`.
  const WrAxis *y2_axis;
  // The upright axis of 3D plots.
  const WrAxis *z_axis;
  // The degrees that 3D plots are seen from: about z from the x axis, and above the plane of x
  // and y. Null means -60 and 30.
  const double *azimuth;
  const double *elevation;
  // Of that view. Zero means 1.
  double zoom;
  // How many columns and rows of its figure it takes. Zero means 1.
  size_t column_span;
  size_t row_span;
  WrLegendPlace legend_place;
  // In a figure with no axes, titles or legends, an image fills its chart pixel for pixel.
  bool no_axes;
  // Spreads the colours so that about as many cells or rows take each.
  bool equalized_colors;
} WrChartOptions;

// One series of a chart. Its columns must be equally long, and its sizes are in logical pixels. A
// field that its kind has no use for must stay zero.
typedef struct {
  size_t struct_size;
  WrPlotKind kind;
  WrMarker marker;
  const WrColumn *x;
  const WrColumn *y;
  const WrColumn *u;
  const WrColumn *v;
  // Its name in the legend.
  const char *name;
  // By default it takes the theme's next.
  const WrColor *color;
  // Colours each row by its value on the chart's colour axis.
  const WrColumn *color_values;
  // Each row's own sRGB colour. Floats run to 1, and integers to their type's greatest.
  const WrColumn *red;
  const WrColumn *green;
  const WrColumn *blue;
  // Each row's own alpha, scaled in the same way.
  const WrColumn *alphas;
  // Each marker's own width.
  const WrColumn *diameters;
  // Makes markers into bubbles with areas in proportion, explained under `area_title`.
  const WrColumn *areas;
  const char *area_title;
  // The width of a line, or of the longest arrow's shaft.
  double width;
  // The width of each marker, of the largest bubble or of a density's cells, or the length of the
  // longest arrow.
  double size;
  // The lengths of a line's dashes and gaps in turn.
  const double *dashes;
  size_t dash_count;
  // The number of a histogram's bins.
  size_t bins;
  // The width along x that the bars at one place share.
  double bar_width;
  size_t cells_across;
  size_t cells_up;
  // Where cells begin and end: all their edges, or for equal cells just the outer two.
  const double *x_edges;
  size_t x_edge_count;
  const double *y_edges;
  size_t y_edge_count;
  // Up to 1. Zero is the default, which lets a little through bubbles.
  float opacity;
  // Makes all arrows equally long, or a histogram a probability density.
  bool normalized;
  // In place of the edges: one for each column or row of cells, or one for each cell.
  const double *x_centres;
  size_t x_centre_count;
  const double *y_centres;
  size_t y_centre_count;
  const WrColumn *z;
  const WrColumn *w;
  const WrColumn *high;
  // How far each row's error bars reach either way, or below if the next two are set.
  const WrColumn *x_errors;
  const WrColumn *y_errors;
  const WrColumn *x_errors_above;
  const WrColumn *y_errors_above;
  // The values of contours, rising. With none, `level_count` is about how many round ones to take.
  const double *levels;
  size_t level_count;
  // The size of a vector that gets the longest arrow.
  double full_size;
  WrSteps steps;
  WrAggregate aggregate;
  // Puts the places of bars, a histogram or boxes along y. They are still given as `x`.
  bool horizontal;
  // Stands bars, a histogram or an area on the earlier stacked plots of that kind.
  bool stacked;
  // Puts it on the chart's second y axis.
  bool on_y2;
  bool no_markers;
  // Writes their levels in contour lines.
  bool labels;
} WrPlot;

typedef struct {
  size_t struct_size;
  const char *title;
  // How many charts stand side by side. Zero means 1.
  size_t columns;
  // The pixels to a logical pixel in a file, such as 2 for print. Zero means 1.
  double scale;
  // In place of the theme's.
  const WrColor *background;
  // The colours that plots and categories take in turn, in place of the theme's.
  const WrColor *palette;
  size_t palette_count;
  // The families to try among the plotter's fonts, as in "Inter, sans-serif".
  const char *family;
  // The size of tick labels, which titles and spacing follow.
  double font_size;
  // Light on near black.
  bool dark;
  // Its size on paper, in place of the width and height in logical pixels.
  double width_mm;
  double height_mm;
  // The pixels to an inch, in place of `scale`. With a size on paper, zero means 300.
  double resolution;
  WrSharing shared_x;
  WrSharing shared_y;
  WrSharing shared_colors;
  // Sets what stands between dollar signs in any label as a formula, such as $u_h^2$.
  bool math;
} WrFigureOptions;

// Something drawn at given values of a chart's axes. Times are Unix seconds, and names are
// numbered from zero.
typedef struct {
  size_t struct_size;
  double x;
  double y;
  double end_x;
  double end_y;
  // A line or a span has it at its top or right end.
  const char *text;
  const WrColor *color;
  // Of a line, or of an arrow's shaft.
  double width;
  // The lengths of a line's dashes and gaps in turn.
  const double *dashes;
  size_t dash_count;
  WrAnnotationKind kind;
  // Which side of text is at its point.
  WrAlign align;
} WrAnnotation;

typedef struct {
  size_t struct_size;
  // By default it uses the embedded font, and the installed ones for what that lacks.
  const WrFonts *fonts;
  // Holds the charts' areas still from frame to frame, as for an animation.
  bool steady_layout;
} WrPlotterOptions;

// How one chart came out. Times are Unix seconds, and names are numbered from zero.
typedef struct {
  size_t struct_size;
  // The limits of its axes.
  double x_min;
  double x_max;
  double y_min;
  double y_max;
  // The pixels between those limits.
  double left;
  double top;
  double right;
  double bottom;
  // The rows of all its plots that were drawn, those that fixed limits clip included.
  uint64_t points;
  // The rows with a missing position, size or vector.
  uint64_t skipped;
  // The limits of its second y axis or of its z axis, or else zeros.
  double third_min;
  double third_max;
} WrChartReport;

// Gives the figure for the next frame, which is copied at once, or null to close the window. It
// must return: no exception or `longjmp` may leave it.
typedef const WrFigure *(*WrNextFigure)(void *context);

// Where your kernels run. The pointers last as long as the producer's handle.
typedef struct {
  size_t struct_size;
  // Null if both sides use the same memory, or else why each hand-over copies through the host.
  const char *copy_reason;
  // The `cl_command_queue` to use, or null for CUDA.
  void *opencl_queue;
  // The device for `cudaSetDevice`, whose primary context owns the pointers, or -1 for OpenCL.
  int32_t cuda_ordinal;
} WrProducerInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *wr_version(void);

// Why this thread's latest failure happened, or "" before its first. The string lasts until the
// thread's next failure.
const char *wr_last_error(void);

// What this thread's latest call left out, such as a part of a file or a character that no font
// has: a line for each, or "". The string lasts until the next call that returns a status.
const char *wr_last_warnings(void);

// Opens the best adapter of a back end. No other back end stands in for one that is named.
WrStatus wr_device_open(WrBackend backend, WrDevice **out);

// How many adapters a back end has, which is at least one, or else `WR_STATUS_UNAVAILABLE`.
// `WR_BACKEND_AUTO` counts wgpu's.
WrStatus wr_adapter_count(WrBackend backend, size_t *out);

// Opens one of the adapters that `wr_adapter_count` counts. They are numbered from 0, best first.
WrStatus wr_device_open_adapter(WrBackend backend, size_t index, WrDevice **out);

WrStatus wr_device_info(const WrDevice *device, WrDeviceInfo *out);

// The bytes that have crossed between the host and the GPU since the device was opened. On the CPU
// back end they stay zero.
WrStatus wr_device_traffic(const WrDevice *device, WrTraffic *out);

// On the CPU back end both counts stay zero.
WrStatus wr_device_memory_use(const WrDevice *device, WrMemoryUse *out);

// Gives the memory that is kept for reuse back to the driver, after waiting for the work in
// flight. windrule does so by itself when it runs out.
WrStatus wr_device_trim(const WrDevice *device);

// Sets the most bytes that are kept for reuse, which is 4 GiB at first. Zero turns recycling off.
WrStatus wr_device_set_cache_limit(const WrDevice *device, uint64_t bytes);

// Waits until all the work handed to the device so far is done.
WrStatus wr_device_synchronize(const WrDevice *device);

void wr_device_free(WrDevice *device);

// Allocates `length` elements whose bytes are all zero.
WrStatus wr_buffer_new(const WrDevice *device, WrType element, size_t length, WrBuffer **out);

// The number of elements.
WrStatus wr_buffer_length(const WrBuffer *buffer, size_t *out);

// Overwrites the elements from `offset` on.
WrStatus wr_buffer_write(WrBuffer *buffer, size_t offset, const void *data, size_t bytes);

// Waits for earlier work, and fills `data` with the elements from `offset` on.
WrStatus wr_buffer_read(const WrBuffer *buffer, size_t offset, void *data, size_t bytes);

// Uploads `height` rows of `width` elements, and leaves the gaps between them alone. Row y is read
// from element `y * data_pitch` of `data`, and written at `offset + y * pitch`.
WrStatus wr_buffer_write_rows(WrBuffer *buffer,
                              size_t offset,
                              size_t pitch,
                              const void *data,
                              size_t bytes,
                              size_t data_pitch,
                              size_t width,
                              size_t height);

// Overwrites elements of a `WR_TYPE_U32` buffer. If an index is past 32 bits, nothing is written.
WrStatus wr_buffer_write_indices(WrBuffer *buffer,
                                 size_t offset,
                                 const uint64_t *indices,
                                 size_t count);

// Waits for earlier work, and reads elements of a `WR_TYPE_U32` buffer as 64-bit indices.
WrStatus wr_buffer_read_indices(const WrBuffer *buffer,
                                size_t offset,
                                uint64_t *indices,
                                size_t count);

// Sets every element to the one at `value`.
WrStatus wr_buffer_fill(WrBuffer *buffer, const void *value, size_t bytes);

// Copies `count` elements between buffers of one type and device. The ranges may overlap.
WrStatus wr_buffer_copy(WrBuffer *buffer,
                        size_t offset,
                        const WrBuffer *source,
                        size_t source_offset,
                        size_t count);

// Changes the length, keeping the elements that remain. New ones are zero. A new length means new
// memory, which a mesh or chart that had the old does not see.
WrStatus wr_buffer_resize(WrBuffer *buffer, size_t length);

void wr_buffer_free(WrBuffer *buffer);

// Pins memory for transfers of up to `capacity` elements.
WrStatus wr_staging_new(const WrDevice *device, WrType element, size_t capacity, WrStaging **out);

// Starts to overwrite the elements from `offset` on. It waits only for this memory's last upload.
WrStatus wr_staging_upload(WrStaging *staging,
                           WrBuffer *buffer,
                           size_t offset,
                           const void *data,
                           size_t bytes);

// Starts to fetch `count` elements from `offset` on, as earlier work leaves them.
WrStatus wr_staging_download(WrStaging *staging,
                             const WrBuffer *buffer,
                             size_t offset,
                             size_t count);

// Waits for the last download, and lends its bytes until the next call with this handle.
WrStatus wr_staging_downloaded(WrStaging *staging, const void **data, size_t *bytes);

void wr_staging_free(WrStaging *staging);

WrStatus wr_workspace_new(const WrDevice *device,
                          const WrWorkspaceOptions *options,
                          WrWorkspace **out);

// How many seconds the last call took. Scans and bitmap operations go by the GPU's timestamps
// where it has them, and the rest by the host's clock, from an idle device to an idle device.
WrStatus wr_workspace_elapsed(const WrWorkspace *workspace, double *seconds);

void wr_workspace_free(WrWorkspace *workspace);

WrStatus wr_path_new(WrPath **out);

// Empties the path and keeps its memory.
WrStatus wr_path_clear(WrPath *path);

// Begins a subpath.
WrStatus wr_path_move_to(WrPath *path, double x, double y);

WrStatus wr_path_line_to(WrPath *path, double x, double y);

// A quadratic Bézier curve with the control point (x1, y1).
WrStatus wr_path_quad_to(WrPath *path, double x1, double y1, double x, double y);

// A cubic Bézier curve with the control points (x1, y1) and (x2, y2).
WrStatus wr_path_cubic_to(WrPath *path,
                          double x1,
                          double y1,
                          double x2,
                          double y2,
                          double x,
                          double y);

// Joins the subpath's end to its start.
WrStatus wr_path_close(WrPath *path);

// Adds a closed subpath.
WrStatus wr_path_add_rect(WrPath *path, double x, double y, double width, double height);

// Adds a closed subpath around (x, y).
WrStatus wr_path_add_ellipse(WrPath *path,
                             double x,
                             double y,
                             double radius_x,
                             double radius_y);

void wr_path_free(WrPath *path);

WrStatus wr_paint_solid(WrColor color, WrPaint **out);

// A gradient from (x0, y0) to (x1, y1).
WrStatus wr_paint_linear(double x0,
                         double y0,
                         double x1,
                         double y1,
                         const WrStop *stops,
                         size_t count,
                         WrExtend extend,
                         WrPaint **out);

// A gradient from one circle to another.
WrStatus wr_paint_radial(double x0,
                         double y0,
                         double radius0,
                         double x1,
                         double y1,
                         double radius1,
                         const WrStop *stops,
                         size_t count,
                         WrExtend extend,
                         WrPaint **out);

// A gradient around (x, y), between two angles in radians, clockwise from the x axis.
WrStatus wr_paint_sweep(double x,
                        double y,
                        double angle0,
                        double angle1,
                        const WrStop *stops,
                        size_t count,
                        WrExtend extend,
                        WrPaint **out);

// An 8-bit copy of the bitmap, whose pixels are unit squares from the origin.
WrStatus wr_paint_image(const WrBitmap *bitmap,
                        WrSampling sampling,
                        WrExtend extend,
                        WrPaint **out);

// The bitmap itself, with no copy: each frame shows what it holds when that frame is drawn. Only
// a renderer on the bitmap's device can draw the paint.
WrStatus wr_paint_bitmap(const WrBitmap *bitmap,
                         WrSampling sampling,
                         WrExtend extend,
                         WrPaint **out);

// The same for a target. In a frame that is drawn into that target, it shows what was there before.
WrStatus wr_paint_target(const WrTarget *target,
                         WrSampling sampling,
                         WrExtend extend,
                         WrPaint **out);

// Repeats the part of the scene between its origin and (width, height), sharp at any zoom.
WrStatus wr_paint_pattern(const WrScene *scene, double width, double height, WrPaint **out);

void wr_paint_free(WrPaint *paint);

WrStatus wr_scene_new(WrScene **out);

// Empties the scene and keeps its memory.
WrStatus wr_scene_clear(WrScene *scene);

// Fills the path, closing any open subpath.
WrStatus wr_scene_fill(WrScene *scene,
                       const WrPath *path,
                       const WrPaint *paint,
                       const WrDrawOptions *options);

WrStatus wr_scene_stroke(WrScene *scene,
                         const WrPath *path,
                         const WrPaint *paint,
                         double width,
                         const WrStrokeOptions *stroke,
                         const WrDrawOptions *options);

// Fills a rectangle with round corners as a Gaussian blur of that standard deviation would show
// it. This is the usual shadow of a box.
WrStatus wr_scene_fill_blurred_rect(WrScene *scene,
                                    double x,
                                    double y,
                                    double width,
                                    double height,
                                    double radius,
                                    double deviation,
                                    WrColor color,
                                    const WrDrawOptions *options);

// Fills the path with what lies beneath it, under a Gaussian blur of that standard deviation, as
// frosted glass does.
WrStatus wr_scene_fill_blurred_backdrop(WrScene *scene,
                                        const WrPath *path,
                                        double deviation,
                                        const WrDrawOptions *options);

// Opens a layer that shows only within the path.
WrStatus wr_scene_push_clip(WrScene *scene, const WrPath *path, const WrDrawOptions *options);

// Opens a layer that is drawn by itself and then blended with an opacity from 0 to 1.
WrStatus wr_scene_push_group(WrScene *scene, float opacity, const WrGroupOptions *options);

// Makes the rest of the open group its mask.
WrStatus wr_scene_begin_mask(WrScene *scene, WrMask kind);

// Closes the newest open clip or group.
WrStatus wr_scene_pop_layer(WrScene *scene);

// Repeats the calls of another scene, in the same time whatever its size.
WrStatus wr_scene_append(WrScene *scene, const WrScene *other, const WrTransform *transform);

// The same, with a number of your own that hit tests report for all of `other`. Zero is none.
WrStatus wr_scene_append_with_id(WrScene *scene,
                                 const WrScene *other,
                                 const WrTransform *transform,
                                 uint64_t id);

void wr_scene_free(WrScene *scene);

// Finds the topmost draw within `tolerance` of (x, y) whose clips hold that point. `view` maps the
// scene to the point's space. Only geometry counts, and not opacity or masks.
WrStatus wr_scene_hit_test(const WrScene *scene,
                           double x,
                           double y,
                           const WrTransform *view,
                           double tolerance,
                           WrHit *out);

// A box around the draws and appended scenes with this id, or with zero around the whole scene.
// Around nothing, it is all zeros.
WrStatus wr_scene_bounds(const WrScene *scene, uint64_t id, WrRect *out);

WrStatus wr_fonts_new(WrFonts **out);

// Adds the installed fonts. They are not looked for until some text needs them.
WrStatus wr_fonts_add_system(WrFonts *fonts);

// Adds the font files in and below a folder, and warns of those that are damaged.
WrStatus wr_fonts_add_folder(WrFonts *fonts, const char *folder);

// Adds the contents of a TrueType or OpenType file.
WrStatus wr_fonts_add_data(WrFonts *fonts, const void *data, size_t bytes);

void wr_fonts_free(WrFonts *fonts);

// Shapes a string with an em of `size`, and adds its outlines with their anchor at (x, y). It warns
// of characters that no font has an outline for. Colour glyphs need `wr_scene_fill_text`.
WrStatus wr_path_add_text(WrPath *path,
                          const char *text,
                          double x,
                          double y,
                          double size,
                          const WrTextOptions *options);

// Shapes a string with an em of `size`. It warns of characters that no font can draw.
WrStatus wr_text_new(const char *string, double size, const WrTextOptions *options, WrText **out);

WrStatus wr_text_info(const WrText *text, WrTextInfo *out);

// Describes a line, counted from 0.
WrStatus wr_text_line(const WrText *text, size_t line, WrTextLine *out);

// Writes a line's places for the caret in reading order, or the first `capacity` of them.
WrStatus wr_text_line_carets(const WrText *text, size_t line, WrCaret *carets, size_t capacity);

// The caret before the byte at `offset`, as a box of no width. An offset within a grapheme counts
// as its start, one past the string as its end, and one at which a line wraps is on the later line.
WrStatus wr_text_caret(const WrText *text, size_t offset, WrRect *out);

// The offset of the caret that a click at (x, y) should give.
WrStatus wr_text_offset_at(const WrText *text, double x, double y, size_t *out);

// Counts the boxes that highlight the bytes from `start` up to `end`, and writes the first
// `capacity` of them.
WrStatus wr_text_selection(const WrText *text,
                           size_t start,
                           size_t end,
                           WrRect *boxes,
                           size_t capacity,
                           size_t *count);

void wr_text_free(WrText *text);

// Fills the text with its anchor at (x, y). Colour glyphs keep their colours, and of the options
// follow only the transform.
WrStatus wr_scene_fill_text(WrScene *scene,
                            const WrText *text,
                            double x,
                            double y,
                            const WrPaint *paint,
                            const WrDrawOptions *options);

// Strokes the text's outlines. Colour glyphs are filled.
WrStatus wr_scene_stroke_text(WrScene *scene,
                              const WrText *text,
                              double x,
                              double y,
                              const WrPaint *paint,
                              double width,
                              const WrStrokeOptions *stroke,
                              const WrDrawOptions *options);

// Makes a scene of an SVG or SVGZ in memory, and warns of what is not drawn. Relative references
// start from the first folder. `size` may be null.
WrStatus wr_svg_parse(const void *data,
                      size_t bytes,
                      const WrSvgOptions *options,
                      WrSize *size,
                      WrScene **out);

// Like `wr_svg_parse` for a file, whose own folder comes first.
WrStatus wr_svg_load(const char *file, const WrSvgOptions *options, WrSize *size, WrScene **out);

// Allocates transparent pixels.
WrStatus wr_target_new(const WrDevice *device,
                       uint32_t width,
                       uint32_t height,
                       WrTargetFormat format,
                       WrTarget **out);

// Copies all the pixels to the host: tightly packed, top row first.
WrStatus wr_target_read(const WrTarget *target, void *data, size_t bytes);

// Copies the pixels to a bitmap without leaving the device, to be resized, adjusted or saved.
WrStatus wr_target_to_bitmap(const WrTarget *target, WrBitmap **out);

void wr_target_free(WrTarget *target);

WrStatus wr_renderer_new(const WrDevice *device, WrRenderer **out);

// Draws the scene into the target, whole or not at all, and waits. `stats` may be null.
WrStatus wr_render(WrRenderer *renderer,
                   const WrScene *scene,
                   WrTarget *target,
                   const WrRenderOptions *options,
                   WrFrameStats *stats);

void wr_renderer_free(WrRenderer *renderer);

// Sets each element of `output` to the sum of `input` up to and including its place. Both are
// equally long and of `WR_TYPE_U32`, `I32` or `F32`, and they may be one buffer. Integers wrap.
WrStatus wr_scan_inclusive(WrWorkspace *workspace, const WrBuffer *input, WrBuffer *output);

// Like `wr_scan_inclusive`, with the sum of what comes before each place.
WrStatus wr_scan_exclusive(WrWorkspace *workspace, const WrBuffer *input, WrBuffer *output);

// Sets the one element of `output` to the sum of `input`.
WrStatus wr_scan_reduce(WrWorkspace *workspace, const WrBuffer *input, WrBuffer *output);

// Allocates pixels whose samples are all zero.
WrStatus wr_bitmap_new(const WrDevice *device,
                       uint32_t width,
                       uint32_t height,
                       WrFormat format,
                       WrBitmap **out);

// Copies samples within their device. The buffer's type must be that of the format's depth.
WrStatus wr_bitmap_from_buffer(const WrBuffer *samples,
                               uint32_t width,
                               uint32_t height,
                               WrFormat format,
                               WrBitmap **out);

// Reads a PNG, JPEG, WebP, TIFF, TGA, GIF or EXR file with its own channels and depth, and warns of
// what else it holds.
WrStatus wr_bitmap_load(const WrDevice *device, const char *file, WrBitmap **out);

// Writes a PNG, JPEG, WebP, TIFF, TGA or EXR file, by its extension, in the nearest format that it
// has. No transfer function is applied. A failure leaves an existing file as it was.
WrStatus wr_bitmap_save(const WrBitmap *bitmap, const char *file);

WrStatus wr_bitmap_info(const WrBitmap *bitmap, WrBitmapInfo *out);

// Overwrites all the pixels.
WrStatus wr_bitmap_write(WrBitmap *bitmap, const void *data, size_t bytes);

// Waits for earlier work, and copies all the pixels to the host.
WrStatus wr_bitmap_read(const WrBitmap *bitmap, void *data, size_t bytes);

// The same picture in another format, by way of the host. Integers clamp, a picture that loses its
// alpha is laid over white, and no transfer function is applied.
WrStatus wr_bitmap_convert(const WrBitmap *bitmap, WrFormat format, WrBitmap **out);

void wr_bitmap_free(WrBitmap *bitmap);

// Fills `target` with `source` at the target's size. Each pixel is the average of the area that it
// covers. The two must have the same format.
WrStatus wr_bitmap_resize(WrWorkspace *workspace,
                          const WrBitmap *source,
                          WrBitmap *target,
                          const WrResizeOptions *options);

// Applies up to 256 operations in order and in place, in one pass over memory. They compute in
// `float` and round once.
WrStatus wr_bitmap_apply(WrWorkspace *workspace,
                         WrBitmap *bitmap,
                         const WrOp *ops,
                         size_t count);

// Moves each point p of weight s to (1 - s) p + s q, where q is its image under the matrix after
// the perspective division. `points` is of `WR_TYPE_F32X4`, and `matrix` is 16 numbers, row by row.
WrStatus wr_points_transform(WrWorkspace *workspace,
                             WrBuffer *points,
                             const double *matrix);

// Sets every point's weight.
WrStatus wr_points_set_selection(WrWorkspace *workspace, WrBuffer *points, float weight);

// Like `wr_points_transform` for `count` points on the host, each with x, y and z in `positions`
// and a weight in `weights`. It computes in `float`. `times` may be null.
WrStatus wr_points_transform_host(const WrDevice *device,
                                  double *positions,
                                  const double *weights,
                                  size_t count,
                                  const double *matrix,
                                  const WrHostTransformOptions *options,
                                  WrPhaseTimes *times);

// Validates a mesh and copies it to the device.
WrStatus wr_mesh_from_data(const WrDevice *device, const WrMeshData *data, WrMesh **out);

// Reads an OBJ, PLY or STL file, by its extension, and warns of what is dropped.
WrStatus wr_mesh_load(const WrDevice *device, const char *file, WrMesh **out);

// Writes an OBJ, PLY or STL file, by its extension, and warns of what is dropped. A failure leaves
// an existing file as it was.
WrStatus wr_mesh_save(const WrMesh *mesh, const char *file);

// One of the mesh's arrays, as a buffer for you to free. Nothing leaves the device.
WrStatus wr_mesh_array(const WrMesh *mesh, WrMeshArray array, WrBuffer **out);

void wr_mesh_free(WrMesh *mesh);

// A flat grid of quads around the origin, numbered row by row. Its points have weight 0.
WrStatus wr_mesh_grid(WrWorkspace *workspace,
                      uint32_t rows,
                      uint32_t columns,
                      double width,
                      double height,
                      WrOrientation orientation,
                      WrMesh **out);

WrStatus wr_mesh_adjacency(WrWorkspace *workspace, const WrMesh *mesh, WrAdjacency *out);

WrStatus wr_mesh_edge_counts(WrWorkspace *workspace, const WrMesh *mesh, WrEdgeCounts *out);

// Inserts evenly spaced points into each edge that has a selected half-edge.
//
// For each old half-edge, `edge_map` gives the new one at its start, and `first_new_points` the
// lowest of its edge's new points or `WR_NO_POINT`. Both may be null.
WrStatus wr_mesh_subdivide_edges(WrWorkspace *workspace,
                                 const WrMesh *mesh,
                                 uint32_t inserts,
                                 WrBuffer **edge_map,
                                 WrBuffer **first_new_points,
                                 WrMesh **out);

// Smooths by steps of Catmull-Clark subdivision. A hole or a non-manifold edge is an error. With
// no step, the result shares the mesh's memory.
WrStatus wr_mesh_catmull_clark(WrWorkspace *workspace,
                               const WrMesh *mesh,
                               uint32_t levels,
                               WrMesh **out);

// As `wr_mesh_catmull_clark`, with a choice of what becomes of boundaries.
WrStatus wr_mesh_catmull_clark_with(WrWorkspace *workspace,
                                    const WrMesh *mesh,
                                    uint32_t levels,
                                    WrBoundary boundary,
                                    WrMesh **out);

// Turns every face over, as a solid needs after a transform that mirrors. Each loop keeps its
// first corner. The result shares the mesh's points.
WrStatus wr_mesh_reverse_faces(WrWorkspace *workspace, const WrMesh *mesh, WrMesh **out);

// All of a buffer of single numbers. It is read anew for every frame, on its device.
WrStatus wr_column_from_buffer(const WrBuffer *buffer, WrColumn **out);

// Like `wr_column_from_buffer` for values that lie apart, such as one field of an array of structs.
// The offset and the stride must be multiples of the size of `element`.
WrStatus wr_column_strided(const WrBuffer *buffer,
                           WrType element,
                           size_t byte_offset,
                           size_t byte_stride,
                           size_t rows,
                           WrColumn **out);

// A copy of numbers on the host, which keep their precision at any zoom.
WrStatus wr_column_from_numbers(const double *numbers, size_t count, WrColumn **out);

// Moments in nanoseconds since 1970 in UTC, which make a time axis. `INT64_MIN` is a missing one.
WrStatus wr_column_from_times(const int64_t *nanoseconds, size_t count, WrColumn **out);

// Names, which an axis or a legend lists in the order that they first come. "" is a missing one.
WrStatus wr_column_from_names(const char *const *names, size_t count, WrColumn **out);

void wr_column_free(WrColumn *column);

WrStatus wr_chart_new(const WrChartOptions *options, WrChart **out);

// Adds a plot, over the earlier ones.
WrStatus wr_chart_add_plot(WrChart *chart, const WrPlot *plot);

void wr_chart_free(WrChart *chart);

// An empty figure, of this many logical pixels in files and new windows.
WrStatus wr_figure_new(uint32_t width,
                       uint32_t height,
                       const WrFigureOptions *options,
                       WrFigure **out);

// Adds the chart as it is now. Charts fill the grid row by row.
WrStatus wr_figure_add_chart(WrFigure *figure, const WrChart *chart);

void wr_figure_free(WrFigure *figure);

WrStatus wr_chart_add_annotation(WrChart *chart, const WrAnnotation *annotation);

WrStatus wr_plotter_new(const WrDevice *device, const WrPlotterOptions *options, WrPlotter **out);

// Lays out the figure to fill the target, draws it with premultiplied alpha, and waits.
WrStatus wr_plotter_render(WrPlotter *plotter, const WrFigure *figure, WrTarget *target);

// Writes an SVG, PDF, PNG, JPEG, WebP, TIFF, TGA or EXR file, by its extension. A failure leaves an
// existing file as it was.
WrStatus wr_plotter_save(WrPlotter *plotter, const WrFigure *figure, const char *file);

// How a chart of the last figure that was rendered or saved came out. Charts count from zero.
WrStatus wr_plotter_report(const WrPlotter *plotter, size_t chart, WrChartReport *out);

// Shows the figure in a window with pan and zoom, and returns when that has been closed. The
// picture follows what other threads write to its buffers. Call it on the main thread.
WrStatus wr_plotter_show(WrPlotter *plotter, const WrFigure *figure);

// Like `wr_plotter_show`, but it calls `next` with `context` before every frame. That is the place
// to acquire, write and release shared buffers.
WrStatus wr_plotter_animate(WrPlotter *plotter, WrNextFigure next, void *context);

void wr_plotter_free(WrPlotter *plotter);

// Opens the CUDA or OpenCL device that is the same GPU as `device`, or else the best one. It warns
// if they cannot share memory.
WrStatus wr_producer_open(const WrDevice *device, WrBackend backend, WrProducer **out);

// Like `wr_producer_open`, in the context of your own `cl_command_queue`, which it retains.
WrStatus wr_producer_from_opencl_queue(const WrDevice *device, void *queue, WrProducer **out);

WrStatus wr_producer_info(const WrProducer *producer, WrProducerInfo *out);

// Like `wr_buffer_new`, for a buffer that your kernels can acquire. It cannot be resized.
WrStatus wr_producer_share(const WrProducer *producer,
                           WrType element,
                           size_t length,
                           WrBuffer **out);

void wr_producer_free(WrProducer *producer);

// Waits for the device's work so far, and hands a shared buffer to your kernels. `memory` gets a
// CUDA device pointer or a `cl_mem`. Until the release, other calls with the buffer fail, and its
// columns must not be drawn.
WrStatus wr_buffer_acquire(WrBuffer *buffer, void **memory);

// Waits for your kernels, and hands the buffer back. On CUDA it waits for every stream of the
// context, and on OpenCL for the producer's queue.
WrStatus wr_buffer_release(WrBuffer *buffer);

// Opens the CUDA back end in the primary context of the GPU that `cudaSetDevice` calls `ordinal`.
WrStatus wr_device_open_cuda(size_t ordinal, WrDevice **out);

// Has a CUDA device's later work wait for what is queued on your `cudaStream_t` now. Neither the
// host nor any other stream waits.
WrStatus wr_device_wait_for_cuda_stream(const WrDevice *device, void *stream);

// Has later work on your `cudaStream_t` wait for what a CUDA device has been given so far.
WrStatus wr_device_make_cuda_stream_wait(const WrDevice *device, void *stream);

// Views your own memory in place, on a CUDA device. `pointer` is to the element whose indices are
// all zero. `strides` count elements, and are null for row-major order. Booleans are `WR_TYPE_U8`.
// The memory must stay until the tensor, and every column, plot and figure made of it, is freed.
WrStatus wr_tensor_from_cuda(const WrDevice *device,
                             void *pointer,
                             WrType element,
                             const size_t *shape,
                             const ptrdiff_t *strides,
                             size_t rank,
                             WrTensor **out);

// Views all the numbers of a buffer, in row-major order.
WrStatus wr_tensor_from_buffer(const WrBuffer *buffer,
                               const size_t *shape,
                               size_t rank,
                               WrTensor **out);

// The CUDA address of the element whose indices are all zero, and the `rank` strides in elements.
// The address is valid until the tensor is freed.
WrStatus wr_tensor_cuda_pointer(const WrTensor *tensor,
                                void **pointer,
                                ptrdiff_t *strides,
                                size_t rank);

// Waits for earlier work, and fills `data` with all the elements in row-major order.
WrStatus wr_tensor_read(const WrTensor *tensor, void *data, size_t bytes);

// A new tensor with each image at another size. Each element is the exact average of the area that
// it covers. Any axes before the last three are a batch's.
WrStatus wr_tensor_resize(const WrTensor *tensor,
                          uint32_t width,
                          uint32_t height,
                          WrImageLayout layout,
                          WrTensor **out);

void wr_tensor_free(WrTensor *tensor);

// All of a tensor's elements in row-major order. They are read anew for every frame.
WrStatus wr_column_from_tensor(const WrTensor *tensor, WrColumn **out);

WrStatus wr_compositor_new(const WrDevice *device, WrCompositor **out);

// Lays a scene over an image of 1 to 4 channels, in place. A pixel that nothing covers keeps its
// bytes. White is 1 for floats, the greatest integer of 8 or 16 bits, and 255 for wider ones.
WrStatus wr_compositor_draw(WrCompositor *compositor,
                            const WrScene *scene,
                            WrTensor *image,
                            WrImageLayout layout);

void wr_compositor_free(WrCompositor *compositor);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WINDRULE_H */
