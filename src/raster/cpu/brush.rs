//! Paints that vary from pixel to pixel.

use bytemuck::cast_slice;
use fearless_simd::{f32x16, i32x16, prelude::*};
use kurbo::Affine;

use super::blend::{Colors, load};
use super::mark::SIDE;
use super::picture::Sampler;
use super::place::Located;
use super::{Job, blur, gradient};
use crate::raster::compose::Texels;
use crate::raster::mix::Rgba;
use crate::raster::records::{Brush, brush, join_affine, split_affine};

/// A brush's coefficients are held to this, so that their squares are finite.
const MAX_COEFFICIENT: f64 = 1e14;

/// A brush in terms of pixels.
pub struct PlacedBrush<'a> {
    brush: Brush,
    /// They begin with its texels or its stops.
    words: &'a [u32],
}

impl<'a> Job<'a> {
    pub fn place_brush(&self, item: Located<'a>) -> PlacedBrush<'a> {
        let mut brush = item.block.block.brushes[item.draw.link as usize];
        let to_brush = (join_affine(brush.matrix, brush.offset) * item.view.inverse()).as_coeffs();
        (brush.matrix, brush.offset) = split_affine(Affine::new(
            to_brush.map(|it| it.clamp(-MAX_COEFFICIENT, MAX_COEFFICIENT)),
        ));
        let words = match brush.kind {
            ..brush::BLURRED_BOX => &cast_slice(&item.block.block.stops)[brush.first as usize..],
            brush::BLURRED_BOX => {
                // A pixel averages over its own square, whose variance is a twelfth.
                let footprint: f32 = brush.matrix.iter().map(|step| step * step).sum();
                brush.shape[3] = (brush.shape[3].powi(2) + footprint / 24.0).sqrt();
                &[]
            }
            _ => {
                let number = self.composition.texels_of(item.block, &brush);
                match &self.composition.texels[number] {
                    Texels::Image(image) => &image.words,
                    _ => &self.made[number],
                }
                .as_slice()
            }
        };
        PlacedBrush { brush, words }
    }
}

impl PlacedBrush<'_> {
    /// The brush times `color`, in the column of a tile that begins at pixel `x`, `y`.
    #[inline(always)]
    pub fn colors<S: Simd>(&self, simd: S, color: Rgba, [x, y]: [usize; 2]) -> Colors<S> {
        let Self { brush: brush @ Brush { matrix, offset, .. }, words } = self;
        let rows = i32x16::from_fn(simd, |row| row as i32) + y as i32;
        let (across, down) = (x as f32 + 0.5, rows.to_float::<f32x16<S>>() + 0.5);
        let xs = matrix[0] * across + down * matrix[2] + offset[0];
        let ys = matrix[1] * across + down * matrix[3] + offset[1];

        let mut colors = match brush.kind {
            ..brush::BLURRED_BOX => gradient::colors(brush, words, xs, ys),
            brush::BLURRED_BOX => {
                [f32x16::load_array(simd, blur::coverage(brush.shape, &xs, &ys)); 4]
            }
            _ => {
                let (sampler, mut strip) = (Sampler::new(brush, words), [[0.0; SIDE]; 4]);
                if let Some(texels) = sampler.aligned_strip([x, y]) {
                    strip = texels;
                } else {
                    for row in 0..SIDE {
                        let paint = sampler.color([xs[row], ys[row]]);
                        strip
                            .iter_mut()
                            .zip(paint)
                            .for_each(|(channel, value)| channel[row] = value);
                    }
                }
                load(simd, &strip)
            }
        };
        for (channel, factor) in colors.iter_mut().zip(color) {
            *channel *= factor;
        }
        colors
    }
}
