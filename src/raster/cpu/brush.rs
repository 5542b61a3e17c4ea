//! Paints that vary from pixel to pixel.

use bytemuck::cast_slice;
use kurbo::Affine;

use super::blend::Strip;
use super::mark::{SIDE, column};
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
    pub fn strip(&self, color: Rgba, [x, y]: [usize; 2]) -> Strip {
        let Self { brush: brush @ Brush { matrix, offset, .. }, words } = self;
        let along = |axis: usize| {
            let top = matrix[axis] * (x as f32 + 0.5);
            column(|row| top + matrix[axis + 2] * ((y + row) as i32 as f32 + 0.5) + offset[axis])
        };
        let (xs, ys) = (along(0), along(1));

        let mut strip = [[0.0; SIDE]; 4];
        match brush.kind {
            ..brush::BLURRED_BOX => strip = gradient::strip(brush, words, &xs, &ys),
            brush::BLURRED_BOX => strip = [blur::coverage(brush.shape, &xs, &ys); 4],
            _ => {
                let sampler = Sampler::new(brush, words);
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
            }
        }
        for (channel, factor) in strip.iter_mut().zip(color) {
            *channel = column(|row| channel[row] * factor);
        }
        strip
    }
}
