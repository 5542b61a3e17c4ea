//! Blending the pixels of one tile.

use fearless_simd::{f32x16, prelude::*};

use super::bin::Item;
use super::mark::{Column, Coverage, SIDE, column};
use super::runs::{Runs, leftwards};
use crate::bitmap::srgb;
use crate::raster::mix::{Rgba, composite, unpremultiply};
use crate::raster::records::{mode, style};

/// One column of pixels, a channel at a time.
pub type Strip = [Column<f32>; 4];

/// A strip in vectors.
pub type Colors<S> = [f32x16<S>; 4];

#[inline(always)]
pub fn load<S: Simd>(simd: S, strip: &Strip) -> Colors<S> {
    let mut colors = [f32x16::splat(simd, 0.0); 4];
    for (colors, channel) in colors.iter_mut().zip(strip) {
        *colors = f32x16::load_array_ref(simd, channel);
    }
    colors
}

/// The pixels of a tile, or of a layer in it.
pub type Pixels = Runs<Strip>;

#[inline(always)]
pub fn uniform([red, green, blue, alpha]: Rgba) -> Strip {
    [[red; SIDE], [green; SIDE], [blue; SIDE], [alpha; SIDE]]
}

/// Lays `source` over `backdrop`.
#[inline(always)]
pub fn over<S: Simd>(source: Colors<S>, shares: &Column<f32>, backdrop: &Strip) -> Strip {
    let (simd, mut strip) = (source[0].token(), [[0.0; SIDE]; 4]);
    let shares = f32x16::load_array_ref(simd, shares);
    let kept = 1.0 - source[3] * shares;
    for channel in 0..4 {
        let below = f32x16::load_array_ref(simd, &backdrop[channel]);
        (source[channel] * shares + below * kept).store_array(&mut strip[channel]);
    }
    strip
}

#[inline(always)]
pub fn color_over_tile<S: Simd>(simd: S, color: Rgba, coverage: &Coverage, tile: &mut Pixels) {
    let (source, Coverage { shares, columns }) = (load(simd, &uniform(color)), coverage);
    let new_starts = shares.starts & !tile.starts;
    // In this direction a run's start is not changed until the rest of it has been split off.
    for x in leftwards(tile.starts & columns | new_starts) {
        tile.values[x] = over(source, shares.at(x), tile.at(x));
    }
    tile.starts |= new_starts;
}

#[inline(always)]
pub fn color_over(source: Rgba, backdrop: Rgba) -> Rgba {
    std::array::from_fn(|channel| source[channel] + backdrop[channel] * (1.0 - source[3]))
}

/// Puts one column of a layer back on what it was pushed from.
#[inline(always)]
pub fn pop<S: Simd>(
    simd: S,
    item: &Item<'_>,
    layer: &Strip,
    coverage: &Column<f32>,
    backdrop: &mut Strip,
) {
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
        *backdrop = over(load(simd, layer), &[opacity; SIDE], backdrop);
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
