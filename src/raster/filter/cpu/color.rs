//! The steps that work on each texel by itself.

use std::array::from_fn;
use std::sync::OnceLock;

use super::{Rows, Task};
use crate::bitmap::srgb;
use crate::raster::filter::step::{FilterStep, Op, Texel, curve};
use crate::raster::mix::{Rgba, composite, from_texel, premultiply, to_texel, unpremultiply};

/// Straight lines between this many samples are within two levels of the sRGB curves.
const CURVE_STEPS: usize = 4096;

/// From sRGB to linear light, or back.
#[inline(always)]
pub fn convert(texel: Texel, to_linear: bool) -> Texel {
    static CURVES: [OnceLock<Vec<f32>>; 2] = [const { OnceLock::new() }; 2];
    let curve = CURVES[usize::from(to_linear)].get_or_init(|| {
        let exact = if to_linear { srgb::to_linear } else { srgb::from_linear };
        (0..CURVE_STEPS + 2).map(|step| exact(step as f64 / CURVE_STEPS as f64) as f32).collect()
    });
    let [color @ .., alpha] = unpremultiply(from_texel(texel));
    let [red, green, blue] = color.map(|value| {
        let at = value * CURVE_STEPS as f32;
        let [from, to] = [0, 1].map(|next| curve[at as i32 as usize + next]);
        from + (to - from) * (at - at as i32 as f32)
    });
    to_texel(premultiply([red, green, blue, alpha]))
}

impl Task<'_> {
    #[inline(always)]
    pub(super) fn recolor<'r>(&self, rows: impl Rows<'r>) {
        let FilterStep { op, terms: k, mode, .. } = *self.step;
        let straight = |texel| unpremultiply(from_texel(texel));
        let stored = |color: Rgba| to_texel(premultiply(color.map(|it| it.clamp(0.0, 1.0))));
        let table = || -> &[[f32; 4]] { self.table().as_chunks().0 };
        match op {
            Op::Convert => self.zip_runs(rows, |first, _| convert(first, mode == 1)),
            Op::Matrix => {
                let columns: [Rgba; 4] = from_fn(|column| from_fn(|row| table()[row][column]));
                self.zip_runs(rows, |first, _| {
                    let terms = columns.iter().zip(straight(first));
                    stored(
                        terms.fold(k, |sum, (column, by)| from_fn(|it| sum[it] + by * column[it])),
                    )
                });
            }
            Op::Transfer => self.zip_runs(rows, |first, _| {
                let (color, curves) = (straight(first), table());
                stored(from_fn(|channel| self.transfer(color[channel], curves[channel])))
            }),
            Op::Blend => self.zip_runs(rows, |first, second| {
                to_texel(composite(from_texel(first), from_texel(second), mode))
            }),
            _ => self.zip_runs(rows, |first, second| {
                let (a, b) = (from_texel(first), from_texel(second));
                to_texel(from_fn(|it| k[0] * a[it] * b[it] + k[1] * a[it] + k[2] * b[it] + k[3]))
            }),
        }
    }

    /// Drawings are mostly runs of one colour, and each run is worked out once.
    #[inline(always)]
    fn zip_runs<'r>(&self, rows: impl Rows<'r>, combine: impl Fn(Texel, Texel) -> Texel) {
        let (mut last, mut result) = ([0; 2], combine([0; 4], [0; 4]));
        self.zip(
            rows,
            #[inline(always)]
            |first, second| {
                let both = [first, second].map(bytemuck::cast::<_, u64>);
                if both != last {
                    (last, result) = (both, combine(first, second));
                }
                result
            },
        );
    }

    fn transfer(&self, value: f32, [kind, first, second, third]: [f32; 4]) -> f32 {
        if kind as u32 == curve::GAMMA {
            return first * if second == 1.0 { value } else { value.max(1e-9).powf(second) }
                + third;
        }
        let (table, last) = (&self.tables[first as usize..], second - 1.0);
        if kind as u32 == curve::DISCRETE {
            return table[(value * second).min(last) as usize];
        }
        let before = (value * last).floor();
        let (from, to) = (table[before as usize], table[(before + 1.0).min(last) as usize]);
        from + (to - from) * (value * last - before)
    }
}
