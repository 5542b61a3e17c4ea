//! Blending the pixels of one tile.

use super::mark::{Column, SIDE};

/// Premultiplied red, green, blue and alpha.
pub type Rgba = [f32; 4];

/// One column of pixels, a channel at a time.
pub type Strip = [Column<f32>; 4];

#[derive(Clone, Copy)]
pub struct Pixels(pub [Strip; SIDE]);

#[inline(always)]
pub fn uniform_strip(color: Rgba) -> Strip {
    color.map(|channel| [channel; SIDE])
}

#[inline(always)]
pub fn over(source: &Strip, coverage: &Column<f32>, backdrop: &mut Strip) {
    let kept: Column<f32> = std::array::from_fn(|y| 1.0 - source[3][y] * coverage[y]);
    for (source, backdrop) in source.iter().zip(backdrop) {
        for y in 0..SIDE {
            backdrop[y] = source[y] * coverage[y] + backdrop[y] * kept[y];
        }
    }
}

#[inline(always)]
pub fn color_over(source: Rgba, backdrop: Rgba) -> Rgba {
    std::array::from_fn(|channel| source[channel] + backdrop[channel] * (1.0 - source[3]))
}

/// Keeps as much of `backdrop` as `mask` is opaque.
#[inline(always)]
pub fn apply_mask(mask: &Strip, backdrop: &mut Strip) {
    for channel in backdrop {
        channel.iter_mut().zip(&mask[3]).for_each(|(value, alpha)| *value *= alpha);
    }
}

/// The bytes of one pixel, as a little-endian word.
#[inline(always)]
pub fn to_bytes([red, green, blue, alpha]: Rgba, straight_alpha: bool) -> u32 {
    let scale = match straight_alpha {
        true if alpha >= 0.5 / 255.0 => 1.0 / alpha,
        true => 0.0,
        false => 1.0,
    };
    // Adding 2^23 leaves the whole part in the low bits, which vectorises where `as` does not.
    let level =
        |value: f32| ((value.clamp(0.0, 1.0) * 255.0 + 0.5).floor() + 8_388_608.0).to_bits() & 0xff;
    level(red * scale) | level(green * scale) << 8 | level(blue * scale) << 16 | level(alpha) << 24
}
