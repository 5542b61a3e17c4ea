//! Paints that vary from pixel to pixel.

use super::blend::Strip;
use super::mark::{SIDE, column};
use super::picture::Sampler;
use super::{Job, gradient};
use crate::raster::mix::Rgba;
use crate::raster::records::{PIXEL, brush};

impl Job<'_> {
    /// Brush `index` times `color`, in the column of a tile that begins at pixel `x`, `y`.
    #[inline(always)]
    pub fn brush_strip(&self, index: u32, color: Rgba, [x, y]: [usize; 2]) -> Strip {
        let brush = &self.encoding.brushes[index as usize];
        let to_brush = |vector| multiply(brush.matrix, multiply(self.params.inverse_view, vector));
        let shift = self.params.shift.map(|fixed| fixed as f32 / PIXEL as f32);
        let centre =
            |row: usize| [x as f32 + 0.5 - shift[0], (y + row) as i32 as f32 + 0.5 - shift[1]];
        let (mut xs, mut ys) = ([0.0; SIDE], [0.0; SIDE]);
        for row in 0..SIDE {
            let [along, across] = to_brush(centre(row));
            (xs[row], ys[row]) = (along + brush.offset[0], across + brush.offset[1]);
        }

        let mut strip = [[0.0; SIDE]; 4];
        if brush.kind < brush::IMAGE {
            strip = gradient::strip(brush, self.texels, &xs, &ys);
        } else {
            let sampler = Sampler::new(brush, self.texels, [[1.0, 0.0], [0.0, 1.0]].map(to_brush));
            for row in 0..SIDE {
                let paint = sampler.color([xs[row], ys[row]]);
                strip.iter_mut().zip(paint).for_each(|(channel, value)| channel[row] = value);
            }
        }
        for (channel, factor) in strip.iter_mut().zip(color) {
            *channel = column(|row| channel[row] * factor);
        }
        strip
    }
}

#[inline(always)]
fn multiply([a, b, c, d]: [f32; 4], [x, y]: [f32; 2]) -> [f32; 2] {
    [a * x + c * y, b * x + d * y]
}
