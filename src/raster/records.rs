//! The encoded scene as the device reads it. `shaders/raster/common/records.wgsl` mirrors this.

use bytemuck::{Pod, Zeroable};

pub const NONE: u32 = u32::MAX;

/// Positions are fixed point, with this many fractional bits. Eight would leave coverage up to
/// 1/255 off before it is even rounded.
pub const SUBPIXEL_BITS: u32 = 11;
pub const PIXEL: i32 = 1 << SUBPIXEL_BITS;
/// The side of a tile in pixels.
pub const TILE: u32 = 16;
/// The side of a tile in fixed point. Two tile-relative values multiply within 32 bits.
pub const SPAN_BITS: u32 = 15;
pub const SPAN: i32 = 1 << SPAN_BITS;
/// The sum of marks over a pixel that one contour covers whole.
pub const FULL: i32 = 1 << 16;
/// How far an edge may stray from its curve, in pixels.
pub const TOLERANCE: f64 = 0.1;

/// All that changes from view to view.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Params {
    /// The columns of the matrix from the frame's space to pixels.
    pub view: [f32; 4],
    pub inverse_view: [f32; 4],
    /// Premultiplied.
    pub background: [f32; 4],
    /// The view's translation, in fixed point.
    pub shift: [i32; 2],
    pub size: [u32; 2],
    pub tiles: [u32; 2],
    /// The start and end of the items that `place` shows, or of the tiles or runs that `fill` draws.
    pub range: [u32; 2],
    /// The length of the paint order: one for each draw of each instance, or each point of a series.
    pub items: u32,
    /// The heads of the instances: one for each segment of a fill, and two for each of a stroke.
    pub segments: u32,
    /// Those, and one for each segment at each point of a series and each link of a polyline.
    pub heads: u32,
    pub instances: u32,
    pub series: u32,
    /// Where the instances begin in the geometry, in quads. The series follow them.
    pub first_instance: u32,
    /// Where the [`BlockHeader`]s begin, in quads.
    pub first_header: u32,
    /// Items whose numbers differ only in this many low bits share a bucket.
    pub window_bits: u32,
    /// Each tile has two to this power buckets.
    pub bucket_bits: u32,
    /// How many threads share an item, and a segment. A small scene would leave a GPU idle.
    pub item_team: u32,
    pub segment_team: u32,
    /// [`style::ALIASED`] for every draw, [`STRAIGHT_ALPHA`] for the target, [`SPLITS_TILES`] and
    /// [`SPLITS_PAIRS`].
    pub options: u32,
}

pub const STRAIGHT_ALPHA: u32 = 0x1;
/// The pass has the launches and the memory that deep tiles need.
pub const SPLITS_TILES: u32 = 0x4;
/// If it takes samples, the pass has the launch that marks very long pairs in parts.
pub const SPLITS_PAIRS: u32 = 0x8;

/// Consecutive draws of a block, placed in the frame's space.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Instance {
    /// With `offset`, from the block's space to the frame's.
    pub matrix: [f32; 4],
    /// Left, top, right and bottom of where it may show, in the frame's space.
    pub limit: [f32; 4],
    pub offset: [f32; 2],
    pub first_item: u32,
    pub first_head: u32,
    pub block: u32,
    /// Its draws and its shapes, among the block's.
    pub first_draw: u32,
    pub first_shape: u32,
    pub shapes: u32,
    /// Where the block's brushes go among the frame's.
    pub first_brush: u32,
    /// How many layers are open around it.
    pub depth: u32,
    /// The series of its one draw, or [`NONE`].
    pub series: u32,
    pub heads: u32,
}

/// Where a block's arrays lie in the geometry, which is read as words, pairs of them and quads.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct BlockHeader {
    /// In quads.
    pub draws: u32,
    pub brushes: u32,
    pub shapes: u32,
    /// In words: the first head of each shape, counted from its instance's.
    pub shape_heads: u32,
    /// In pairs.
    pub segments: u32,
    pub points: u32,
    /// In words: for each of its pictures, the first word among the texels, and [`OPAQUE_PICTURE`].
    pub pictures: u32,
    /// The first word of its gradients' stops, among the texels.
    pub stops: u32,
}

/// A path that shows such a picture [occludes](style::OCCLUDES).
pub const OPAQUE_PICTURE: u32 = 0x4000_0000;

/// The bits of [`Draw::style`].
pub mod style {
    pub const EVEN_ODD: u32 = 0x1;
    pub const ALIASED: u32 = 0x2;
    pub const INVERTED: u32 = 0x4;
    pub const BRUSH: u32 = 0x8;
    /// Opaque, so a tile that it covers whole needs nothing beneath it. `place` clears it in a layer.
    pub const OCCLUDES: u32 = 0x10;
    pub const PUSH: u32 = 0x20;
    pub const POP: u32 = 0x40;
    pub const CLIP: u32 = 0x80;
    pub const MASK: u32 = 0x100;
    /// Its shapes' points go through [`Draw::matrix`](super::Draw::matrix), as a font's do.
    pub const TRANSFORMED: u32 = 0x200;
    pub const JOIN_SHIFT: u32 = 10;
    pub const START_CAP_SHIFT: u32 = 12;
    pub const END_CAP_SHIFT: u32 = 14;
    pub const STROKED: u32 = 0x1_0000;
    /// Its pen is in pixels.
    pub const NON_SCALING: u32 = 0x2_0000;
    /// The bits from here up count the layers that are open when the draw is reached.
    pub const DEPTH_SHIFT: u32 = 20;

    // Joins and caps. A butt cap is a bevel between a direction and its opposite, and a
    // square join is a mitre that is cut off at its limit.
    pub const BEVEL: u32 = 0;
    pub const ROUND: u32 = 1;
    pub const MITER: u32 = 2;
    pub const SQUARE: u32 = 3;
}

/// The values of [`Draw::mode`].
pub mod mode {
    pub const SOURCE_OVER: u32 = 0x300;

    pub const ALPHA_MASK: u32 = 0;
    pub const LUMINANCE_MASK: u32 = 1;
    pub const LINEAR_LUMINANCE_MASK: u32 = 2;
}

/// A path or series with its paint, or one end of a layer.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Draw {
    /// Premultiplied. A brush is multiplied by it, and a pop takes its opacity from it.
    pub color: [f32; 4],
    /// Left, top, right and bottom of all that it can change.
    pub bounds: [f32; 4],
    /// As columns. For a stroke it turns the unit circle into the pen; see also [`style::TRANSFORMED`].
    pub matrix: [f32; 4],
    pub style: u32,
    /// The brush's index. For a push or a pop, how many items lie from the one to the other.
    pub link: u32,
    pub miter_limit: f32,
    /// How a layer is popped: a packed blend mode, or the kind of a mask.
    pub mode: u32,
}

/// Segments at an offset. A draw may have several shapes, and shapes may share their segments.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Shape {
    pub offset: [f32; 2],
    /// Counted from its instance's first.
    pub draw: u32,
    pub first_segment: u32,
}

/// The low bits of [`Segment::point_and_flags`].
pub mod flags {
    pub const CUBIC: u32 = 0x1;
    /// It begins its contour, ends it, or both.
    pub const FIRST: u32 = 0x2;
    pub const LAST: u32 = 0x4;
    /// At either end of a stroke's contour that has caps.
    pub const OPEN: u32 = 0x8;
    pub const FLAG_BITS: u32 = 4;
}

/// A line or cubic.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Segment {
    /// Above the flags, the index of its start among the points. Its legs follow, except for a
    /// filled line.
    pub point_and_flags: u32,
    /// At either end of a contour, how many segments away the other end is.
    pub span: u32,
}

/// The values of [`Series::kind`].
pub mod series_kind {
    pub const SHAPES: u32 = 0;
    pub const POLYLINE: u32 = 1;
    /// A polyline whose links are items of their own.
    pub const LINKS: u32 = 2;
}

/// A draw whose geometry comes from device buffers.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Series {
    /// With `offset`, from positions to the frame's space.
    pub matrix: [f32; 4],
    /// Around the shape at size 1, without its stroke.
    pub shape_bounds: [f32; 4],
    pub offset: [f32; 2],
    /// How far the stroke can lie from its centre line.
    pub reach: f32,
    pub kind: u32,
    /// Its block is in the frame's space.
    pub block: u32,
    pub draw: u32,
    pub first_item: u32,
    /// Counted from the end of the instances' own heads.
    pub first_head: u32,
    /// The shape, among the block's segments, and its heads.
    pub first_segment: u32,
    pub shape_heads: u32,
    pub points: u32,
    /// Where each column starts, in words, or [`NONE`].
    pub positions: u32,
    pub sizes: u32,
    pub colors: u32,
    pub axes: u32,
    pub padding: u32,
}

/// The values of a [`Brush`]'s `kind`, `extend` and `mode`.
pub mod brush {
    pub const LINEAR: u32 = 0;
    pub const RADIAL: u32 = 1;
    pub const SWEEP: u32 = 2;
    pub const BLURRED_BOX: u32 = 3;
    /// A word a texel: premultiplied RGBA8.
    pub const IMAGE: u32 = 4;
    /// Two words a texel: premultiplied, 16 bits a channel.
    pub const SURFACE: u32 = 5;

    pub const PAD: u32 = 0;
    pub const REPEAT: u32 = 1;
    pub const REFLECT: u32 = 2;

    pub const NEAREST: u32 = 0;
    pub const SMOOTH: u32 = 1;
    pub const CUBIC_SAMPLING: u32 = 2;

    /// A gradient's stops are mixed before they are premultiplied, as SVG's are.
    pub const STRAIGHT_STOPS: u32 = 1;
}

/// A gradient, a blurred box or a picture. `place` copies it for `fill`, in terms of pixels.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Brush {
    /// With `offset`, from the block's space to the brush's. There a linear gradient runs along
    /// x, a box is centred, and a picture's texels are unit squares.
    pub matrix: [f32; 4],
    /// Radial: the step between the centres, the first radius and the step in radius.
    /// Sweep: the first angle and one over the range. Picture: the width and height.
    /// Box: half the width and height, the corners' radius and the deviation.
    pub shape: [f32; 4],
    pub offset: [f32; 2],
    pub kind: u32,
    /// For a picture, two bits for x and then two for y.
    pub extend: u32,
    /// The first word of its stops among the block's, or which of the block's pictures it shows.
    /// In `place`'s copy, the word among the texels.
    pub first: u32,
    /// A gradient has at least two.
    pub stops: u32,
    pub mode: u32,
    pub padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Stop {
    pub red: f32,
    pub green: f32,
    pub blue: f32,
    pub alpha: f32,
    pub offset: f32,
}

/// A transform's matrix as its columns, and its translation.
pub fn split_affine(transform: kurbo::Affine) -> ([f32; 4], [f32; 2]) {
    let [a, b, c, d, x, y] = transform.as_coeffs().map(|value| value as f32);
    ([a, b, c, d], [x, y])
}

/// The reverse of [`split_affine`].
pub fn join_affine([a, b, c, d]: [f32; 4], [x, y]: [f32; 2]) -> kurbo::Affine {
    kurbo::Affine::new([a, b, c, d, x, y].map(f64::from))
}

#[cfg(test)]
mod tests {
    use super::{brush::*, flags::*, mode::*, series_kind::*, style::*, *};
    use crate::device::shader_checks::{assert_layout, constants};

    const WGSL: &str = "raster/common/records";

    #[test]
    #[rustfmt::skip]
    fn structs_match_the_shaders() {
        assert_layout!(WGSL, Params {
            view, inverse_view, background, shift, size, tiles, range, items, segments, heads,
            instances, series, first_instance, first_header, window_bits, bucket_bits, item_team,
            segment_team, options,
        });
        assert_layout!(WGSL, Instance {
            matrix, limit, offset, first_item, first_head, block, first_draw, first_shape, shapes,
            first_brush, depth, series, heads,
        });
        assert_layout!(WGSL, BlockHeader {
            draws, brushes, shapes, shape_heads, segments, points, pictures, stops,
        });
        assert_layout!(WGSL, Draw { color, bounds, matrix, style, link, miter_limit, mode });
        assert_layout!(WGSL, Shape { offset, draw, first_segment });
        assert_layout!(WGSL, Segment { point_and_flags, span });
        assert_layout!(WGSL, Series {
            matrix, shape_bounds, offset, reach, kind, block, draw, first_item, first_head,
            first_segment, shape_heads, points, positions, sizes, colors, axes, padding,
        });
        assert_layout!(WGSL, Brush {
            matrix, shape, offset, kind, extend, first, stops, mode, padding,
        });
        assert_layout!(WGSL, Stop { red, green, blue, alpha, offset });
    }

    #[test]
    #[rustfmt::skip]
    fn constants_match_the_shaders() {
        macro_rules! table {
            ($($name:ident),+ $(,)?) => { [$((stringify!($name).to_string(), f64::from($name))),+] };
        }
        let mut expected = std::collections::BTreeMap::from(table![
            NONE, SUBPIXEL_BITS, PIXEL, TILE, SPAN_BITS, SPAN, FULL, EVEN_ODD, ALIASED, INVERTED,
            BRUSH, OCCLUDES, PUSH, POP, CLIP, MASK, JOIN_SHIFT, START_CAP_SHIFT, END_CAP_SHIFT,
            DEPTH_SHIFT, BEVEL, ROUND, MITER, SQUARE, CUBIC, FIRST, LAST, OPEN, FLAG_BITS, SHAPES,
            STRAIGHT_ALPHA, TRANSFORMED, STROKED, NON_SCALING, BLURRED_BOX, OPAQUE_PICTURE,
            POLYLINE, LINKS, LINEAR, RADIAL, SWEEP, REPEAT, REFLECT, IMAGE, SURFACE, NEAREST,
            CUBIC_SAMPLING, STRAIGHT_STOPS, SOURCE_OVER, ALPHA_MASK, LINEAR_LUMINANCE_MASK,
            SPLITS_TILES, SPLITS_PAIRS,
        ]);
        expected.insert("TOLERANCE".into(), f64::from(TOLERANCE as f32));
        assert_eq!(constants(WGSL), expected);
    }
}
