//! Blending the pixels of one tile.

use super::bin::Item;
use super::mark::{Column, Coverage, SIDE, column};
use crate::bitmap::srgb;
use crate::raster::mix::{Rgba, composite, unpremultiply};
use crate::raster::records::{mode, style};

/// One column of pixels, a channel at a time.
pub type Strip = [Column<f32>; 4];

#[derive(Clone, Copy)]
pub struct Pixels(pub [Strip; SIDE]);

#[inline(always)]
pub fn uniform_strip([red, green, blue, alpha]: Rgba) -> Strip {
    [[red; SIDE], [green; SIDE], [blue; SIDE], [alpha; SIDE]]
}

#[inline(always)]
pub fn over(source: &Strip, coverage: &Column<f32>, backdrop: &mut Strip) {
    let kept = column(|y| 1.0 - source[3][y] * coverage[y]);
    for (source, backdrop) in source.iter().zip(backdrop) {
        *backdrop = column(|y| source[y] * coverage[y] + backdrop[y] * kept[y]);
    }
}

#[inline(always)]
pub fn color_over(source: Rgba, backdrop: Rgba) -> Rgba {
    std::array::from_fn(|channel| source[channel] + backdrop[channel] * (1.0 - source[3]))
}

/// Blends a colour into the columns that have a bit in `columns`.
#[inline(always)]
pub fn color_over_tile(color: Rgba, coverage: &Coverage, columns: u16, tile: &mut [Strip; SIDE]) {
    let source = uniform_strip(color);
    for (x, (coverage, backdrop)) in coverage.iter().zip(tile).enumerate() {
        if columns >> x & 1 != 0 {
            over(&source, coverage, backdrop);
        }
    }
}

/// Puts one column of a layer back on what it was pushed from.
#[inline(always)]
pub fn pop(item: &Item<'_>, layer: &Strip, coverage: &Column<f32>, backdrop: &mut Strip) {
    let pixel = |strip: &Strip, y: usize| strip.map(|channel| channel[y]);
    let opacity = item.color[3];
    if item.style & style::CLIP != 0 {
        for (layer, backdrop) in layer.iter().zip(backdrop) {
            *backdrop = column(|y| layer[y] * coverage[y] + backdrop[y] * (1.0 - coverage[y]));
        }
    } else if item.style & style::MASK != 0 {
        let kept = column(|y| mask_value(pixel(layer, y), item.mode));
        backdrop.iter_mut().for_each(|channel| *channel = column(|y| channel[y] * kept[y]));
    } else if item.mode == mode::SOURCE_OVER {
        over(layer, &[opacity; SIDE], backdrop);
    } else {
        for y in 0..SIDE {
            let blended = composite(
                pixel(layer, y).map(|channel| channel * opacity),
                pixel(backdrop, y),
                item.mode,
            );
            backdrop.iter_mut().zip(blended).for_each(|(channel, value)| channel[y] = value);
        }
    }
}

#[inline(always)]
fn mask_value(color: Rgba, kind: u32) -> f32 {
    let [straight @ .., alpha] = unpremultiply(color);
    let [red, green, blue] = match kind {
        mode::ALPHA_MASK => return alpha,
        mode::LUMINANCE_MASK => straight,
        _ => straight.map(|channel| srgb::to_linear(channel.into()) as f32),
    };
    alpha * (0.2125 * red + 0.7154 * green + 0.0721 * blue)
}
