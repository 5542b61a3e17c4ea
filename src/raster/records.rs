//! The encoded scene as the device reads it. `shaders/raster/common/records.wgsl` mirrors this.

use bytemuck::{Pod, Zeroable};

pub const NONE: u32 = u32::MAX;

/// Positions are fixed point, with this many fractional bits. Eight would leave coverage up to
/// 1/255 off before it is even rounded.
pub const PIXEL_BITS: u32 = 11;
pub const PIXEL: i32 = 1 << PIXEL_BITS;
/// The side of a tile in pixels.
pub const TILE: u32 = 16;
/// The side of a tile in fixed point. Two tile-relative values multiply within 32 bits.
pub const SPAN_BITS: u32 = 15;
pub const SPAN: i32 = 1 << SPAN_BITS;
/// The sum of marks over a pixel that one contour covers whole.
pub const FULL: i32 = 1 << 16;
/// How far an edge may stray from its curve, in pixels.
pub const TOLERANCE: f64 = 0.1;

/// All that changes from frame to frame.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Params {
    /// The columns of the matrix from the encoding's space to pixels.
    pub view: [f32; 4],
    pub inverse_view: [f32; 4],
    /// Premultiplied.
    pub background: [f32; 4],
    /// The view's translation, in fixed point.
    pub shift: [i32; 2],
    pub size: [u32; 2],
    pub tiles: [u32; 2],
    /// The length of the paint order: one for each draw, or for each of its instances.
    pub items: u32,
    pub segments: u32,
    /// One for each segment, each segment of each instance, and each link of each polyline.
    pub heads: u32,
    pub series: u32,
    /// Items whose numbers differ only in this many low bits share a bucket.
    pub window_bits: u32,
    /// Each tile has two to this power buckets.
    pub bucket_bits: u32,
    pub straight_alpha: u32,
    /// How many threads share an item, and a segment. A small scene would leave a GPU idle.
    pub item_team: u32,
    pub segment_team: u32,
    /// Style bits that every draw gets.
    pub common_style: u32,
}

/// The bits of [`Draw::style`].
pub mod style {
    pub const EVEN_ODD: u32 = 0x1;
    pub const ALIASED: u32 = 0x2;
    pub const INVERTED: u32 = 0x4;
    pub const BRUSH: u32 = 0x8;
    /// Opaque and outside all layers, so a tile that it covers whole needs nothing beneath it.
    pub const OCCLUDES: u32 = 0x10;
    pub const PUSH: u32 = 0x20;
    pub const POP: u32 = 0x40;
    pub const CLIP: u32 = 0x80;
    pub const MASK: u32 = 0x100;
    pub const JOIN_SHIFT: u32 = 10;
    pub const START_CAP_SHIFT: u32 = 12;
    pub const END_CAP_SHIFT: u32 = 14;
    /// The bits from here up count the layers that are open when the draw is reached.
    pub const DEPTH_SHIFT: u32 = 16;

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
    /// The columns of the matrix that turns the unit circle into the stroke's pen.
    pub pen: [f32; 4],
    pub style: u32,
    /// The brush's index. For a push, the item of its pop; for a pop, the draw of its push.
    pub link: u32,
    pub miter_limit: f32,
    /// How a layer is popped: a packed blend mode, or the kind of a mask.
    pub mode: u32,
}

/// The bits of [`Segment::flags`].
pub mod flags {
    pub const CUBIC: u32 = 0x1;
    pub const STROKED: u32 = 0x2;
    /// On a stroke's way back.
    pub const REVERSED: u32 = 0x4;
    /// Followed by a cap and not by a join.
    pub const CAPPED: u32 = 0x8;
}

/// A line or cubic of a fill, or one side of one in a stroke.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Segment {
    /// The index of its start among the points. Its legs follow, except for a filled line.
    pub point: u32,
    /// The segment after it in its closed contour.
    pub next: u32,
    pub item: u32,
    pub flags: u32,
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
    /// With `offset`, from positions to the encoding's space.
    pub matrix: [f32; 4],
    /// Around the shape at size 1, without its stroke.
    pub shape_bounds: [f32; 4],
    pub offset: [f32; 2],
    /// How far the stroke can lie from its centre line.
    pub reach: f32,
    pub kind: u32,
    pub draw: u32,
    pub first_item: u32,
    pub items: u32,
    /// Counted from the end of the scene's own segments.
    pub first_head: u32,
    /// The shape, among the segments of all shapes.
    pub first_segment: u32,
    pub segments: u32,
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
    /// A word a texel: premultiplied RGBA8.
    pub const IMAGE: u32 = 3;
    /// Two words a texel: premultiplied, 16 bits a channel.
    pub const SURFACE: u32 = 4;

    pub const PAD: u32 = 0;
    pub const REPEAT: u32 = 1;
    pub const REFLECT: u32 = 2;

    pub const NEAREST: u32 = 0;
    pub const SMOOTH: u32 = 1;
    pub const CUBIC_SAMPLING: u32 = 2;

    /// A gradient's stops are mixed before they are premultiplied, as SVG's are.
    pub const STRAIGHT_STOPS: u32 = 1;
}

/// A gradient or a picture.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Brush {
    /// With `offset`, from the encoding's space to the brush's. There a linear gradient runs along
    /// x, and a picture's texels are unit squares.
    pub matrix: [f32; 4],
    /// Radial: the step between the centres, the first radius and the step in radius.
    /// Sweep: the first angle and one over the range. Picture: the width and height.
    pub shape: [f32; 4],
    pub offset: [f32; 2],
    pub kind: u32,
    /// For a picture, two bits for x and then two for y.
    pub extend: u32,
    /// The word among the texels at which its stops or its picture begin.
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
            view, inverse_view, background, shift, size, tiles, items, segments, heads, series,
            window_bits, bucket_bits, straight_alpha, item_team, segment_team, common_style,
        });
        assert_layout!(WGSL, Draw { color, bounds, pen, style, link, miter_limit, mode });
        assert_layout!(WGSL, Segment { point, next, item, flags });
        assert_layout!(WGSL, Series {
            matrix, shape_bounds, offset, reach, kind, draw, first_item, items, first_head,
            first_segment, segments, points, positions, sizes, colors, axes, padding,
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
            NONE, PIXEL_BITS, PIXEL, TILE, SPAN_BITS, SPAN, FULL, EVEN_ODD, ALIASED, INVERTED,
            BRUSH, OCCLUDES, PUSH, POP, CLIP, MASK, JOIN_SHIFT, START_CAP_SHIFT, END_CAP_SHIFT,
            DEPTH_SHIFT, BEVEL, ROUND, MITER, SQUARE, CUBIC, STROKED, REVERSED, CAPPED, SHAPES,
            POLYLINE, LINKS, LINEAR, RADIAL, SWEEP, REPEAT, REFLECT, IMAGE, SURFACE, NEAREST,
            CUBIC_SAMPLING, STRAIGHT_STOPS, SOURCE_OVER, ALPHA_MASK, LINEAR_LUMINANCE_MASK,
        ]);
        expected.insert("TOLERANCE".into(), f64::from(TOLERANCE as f32));
        assert_eq!(constants(WGSL), expected);
    }
}
