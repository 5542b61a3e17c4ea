//! The colour of an image or surface at a pixel.

use std::array::from_fn;

use super::blend::Strip;
use super::mark::{SIDE, column};
use crate::raster::mix::{Rgba, from_texel};
use crate::raster::records::{Brush, brush};

/// The host shrinks images beforehand, so a pixel spans no more texels than this.
const MAX_FOOTPRINT: f32 = 8.0;
/// Beyond this a float cannot tell the parts of a texel apart.
const FARTHEST_TEXEL: f32 = 4e6;

/// A picture under one view.
pub struct Sampler<'a> {
    brush: &'a Brush,
    texels: &'a [u32],
    /// How many texels a pixel spans along each axis, or 1 if the picture is enlarged.
    widths: [f32; 2],
    is_cubic: bool,
}

impl<'a> Sampler<'a> {
    #[inline(always)]
    pub fn new(brush: &'a Brush, texels: &'a [u32]) -> Self {
        let width = |axis: usize| {
            (brush.matrix[axis].powi(2) + brush.matrix[axis + 2].powi(2)).sqrt().min(MAX_FOOTPRINT)
        };
        let widths = from_fn(width).map(|width| if width < 1.001 { 1.0 } else { width });
        // Mitchell's cubic would soften an image that is shown at its own size.
        let is_cubic = brush.mode == brush::CUBIC_SAMPLING
            && widths == [1.0; 2]
            && width(0).min(width(1)) < 0.999;
        Self { brush, texels, widths, is_cubic }
    }

    /// The column of a tile from pixel `x`, `y` down, if those pixels are texels of a surface, as a
    /// filter's nearly always are.
    #[inline(always)]
    pub fn aligned_strip(&self, pixel: [usize; 2]) -> Option<Strip> {
        let Brush { matrix, offset, shape, extend, kind, .. } = *self.brush;
        let is_whole =
            |length: f32| length == length as i32 as f32 && length.abs() < FARTHEST_TEXEL;
        if kind != brush::SURFACE
            || matrix != [1.0, 0.0, 0.0, 1.0]
            || !(is_whole(offset[0]) && is_whole(offset[1]))
        {
            return None;
        }
        let ([width, height], mut words) = ([shape[0] as i32, shape[1] as i32], [[0; SIDE]; 2]);
        let x = extended(pixel[0] as i32 + offset[0] as i32, width, extend & 3) as usize;
        let (texels, top) = (self.texels.as_chunks().0, pixel[1] as i32 + offset[1] as i32);
        let [low, high] = &mut words;
        for (y, (low, high)) in (top..).zip(low.iter_mut().zip(high)) {
            [*low, *high] =
                texels[extended(y, height, extend >> 2 & 3) as usize * width as usize + x];
        }
        let mut strip = [[0.0; SIDE]; 4];
        for (pair, words) in strip.chunks_mut(2).zip(&words) {
            pair[0] = column(|row| f32::from(words[row] as u16) / 65535.0);
            pair[1] = column(|row| f32::from((words[row] >> 16) as u16) / 65535.0);
        }
        Some(strip)
    }

    #[inline(always)]
    pub fn color(&self, point: [f32; 2]) -> Rgba {
        let mut color = [0.0; 4];
        let columns = self.taps(0, point[0]);
        for (row, row_weight) in self.taps(1, point[1]) {
            for (column, weight) in columns.clone() {
                let texel = self.texel(row * self.brush.shape[0] as usize + column);
                color = from_fn(|channel| color[channel] + texel[channel] * (row_weight * weight));
            }
        }
        let alpha = color[3].clamp(0.0, 1.0);
        color.map(|channel| channel.max(0.0).min(alpha))
    }

    /// The texels along one axis that count, with their weights.
    #[inline(always)]
    fn taps(&self, axis: usize, at: f32) -> impl Iterator<Item = (usize, f32)> + Clone + use<> {
        let (width, is_cubic, at) =
            (self.widths[axis], self.is_cubic, at.clamp(-FARTHEST_TEXEL, FARTHEST_TEXEL));
        let (size, extend) = (self.brush.shape[axis] as i32, self.brush.extend >> (2 * axis) & 3);
        let centre =
            if width == 1.0 && self.brush.mode == brush::NEAREST { at.floor() + 0.5 } else { at };
        let reach = if is_cubic { 1.5 } else { 0.5 * width };
        ((centre - reach).floor() as i32..(centre + reach).ceil() as i32).map(move |index| {
            let d = (index as f32 + 0.5 - centre).abs();
            let weight = match is_cubic {
                true if d < 1.0 => ((21.0 * d - 36.0) * d * d + 16.0) / 18.0,
                true => (((36.0 - 7.0 * d) * d - 60.0) * d + 32.0) / 18.0,
                false => (0.5 * width + 0.5 - d).clamp(0.0, 1.0) / width,
            };
            (extended(index, size, extend) as usize, weight)
        })
    }

    #[inline(always)]
    fn texel(&self, index: usize) -> Rgba {
        if self.brush.kind == brush::IMAGE {
            return self.texels[index].to_ne_bytes().map(|level| f32::from(level) / 255.0);
        }
        from_texel(bytemuck::cast([self.texels[2 * index], self.texels[2 * index + 1]]))
    }
}

#[inline(always)]
pub fn extended(index: i32, size: i32, extend: u32) -> i32 {
    match extend {
        _ if (0..size).contains(&index) => index,
        brush::REPEAT => index.rem_euclid(size),
        brush::REFLECT => index.rem_euclid(2 * size).min(2 * size - 1 - index.rem_euclid(2 * size)),
        _ => index.clamp(0, size - 1),
    }
}
