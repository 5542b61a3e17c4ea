//! The steps that read texels from elsewhere in a plane.

use std::array::from_fn;

use super::blur::add_weighted;
use super::{Rows, Task};
use crate::raster::cpu::extended;
use crate::raster::filter::step::TEXEL_PARTS;
use crate::raster::mix::{Rgba, from_texel, premultiply, to_texel, unpremultiply};

impl Task<'_> {
    #[inline(always)]
    pub(super) fn extended(&self, at: [i32; 2]) -> Rgba {
        let tile = self.step.terms.map(|side| (side * TEXEL_PARTS as f32) as i32);
        let within = |axis: usize| {
            let (start, centre) = (tile[axis], at[axis] * TEXEL_PARTS + TEXEL_PARTS / 2);
            (start + extended(centre - start, tile[axis + 2] - start, self.step.mode)) / TEXEL_PARTS
        };
        self.color(0, from_fn(within))
    }

    #[inline(always)]
    pub(super) fn displaced(&self, at: [i32; 2]) -> Rgba {
        let (map, terms) = (unpremultiply(self.color(1, at)), self.step.terms);
        let by: [f32; 2] = from_fn(|axis| terms[axis] * (map[terms[2 + axis] as usize] - 0.5));
        let ([x, y], part) =
            (from_fn(|it| at[it] + by[it].floor() as i32), by.map(|it| it - it.floor()));
        let mix = |a: Rgba, b: Rgba, part: f32| from_fn(|it| a[it] + (b[it] - a[it]) * part);
        let row = |y| mix(self.color(0, [x, y]), self.color(0, [x + 1, y]), part[0]);
        mix(row(y), row(y + 1), part[1])
    }

    #[inline(always)]
    pub(super) fn convolve<'r>(&self, rows: impl Rows<'r>) {
        let [width, height, left, up] = self.step.terms.map(|term| term as i32);
        let ([bias, keeps_alpha], weights) = (from_fn(|it| self.table()[it]), &self.table()[2..]);
        let (columns, keeps_alpha) = (self.columns(), keeps_alpha != 0.0);
        let reached = columns.start - left..columns.end - left + width - 1;
        let (mut sums, mut line, mut spare) =
            (vec![[0.0; 4]; columns.len()], Vec::new(), Vec::new());
        for (y, row) in rows {
            sums.fill([bias; 4]);
            for (y, weights) in (y - up..y - up + height).zip(weights.chunks(width as usize)) {
                line.clear();
                let colors =
                    self.row(0, y, reached.clone(), &mut spare).iter().copied().map(from_texel);
                line.extend(
                    colors.map(|color| if keeps_alpha { unpremultiply(color) } else { color }),
                );
                for (skipped, &weight) in weights.iter().enumerate() {
                    add_weighted(sums.as_flattened_mut(), weight, line[skipped..].as_flattened());
                }
            }
            for ((x, texel), &sum) in columns.clone().zip(row).zip(&sums) {
                let [red, green, blue, _] = sum.map(|channel| channel.clamp(0.0, 1.0));
                let kept = || premultiply([red, green, blue, self.color(0, [x, y])[3]]);
                *texel = to_texel(if keeps_alpha { kept() } else { sum });
            }
        }
    }
}
