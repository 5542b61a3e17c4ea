//! Blurs along one axis. A row is a flat run of channels here, so that it runs in vectors.
//!
//! A box is a few thousand texels at most, so its sum fits an `i32`, which converts more quickly.

use std::array::from_fn;

use super::{Rows, Task};
use crate::raster::mix::to_level;

impl Task<'_> {
    #[inline(always)]
    pub(super) fn gaussian<'r>(&self, rows: impl Rows<'r>) {
        let (deviation, columns) = (self.step.terms[0], self.columns());
        let radius = (3.0 * deviation).ceil() as i32;
        let weight = |along: i32| (-0.5 * (along * along) as f32 / (deviation * deviation)).exp();
        let total: f32 = (-radius..=radius).map(weight).sum();
        let weights: Vec<_> = (-radius..=radius).map(|along| weight(along) / total).collect();
        let (mut sums, mut spare) = (vec![0.0; 4 * columns.len()], Vec::new());
        for (y, row) in rows {
            if self.step.mode == 0 {
                let line = self.row(0, y, columns.start - radius..columns.end + radius, &mut spare);
                for (skipped, &weight) in weights.iter().enumerate() {
                    add_weighted(&mut sums, weight, line[skipped..].as_flattened());
                }
            } else {
                for (y, &weight) in (y - radius..).zip(&weights) {
                    let line = self.row(0, y, columns.clone(), &mut spare);
                    add_weighted(&mut sums, weight, line.as_flattened());
                }
            }
            for (level, sum) in row.as_flattened_mut().iter_mut().zip(&mut sums) {
                *level = to_level(std::mem::take(sum));
            }
        }
    }

    /// Each box is the difference of two prefix sums.
    #[inline(always)]
    pub(super) fn box_across<'r>(&self, rows: impl Rows<'r>) {
        let (back, ahead, share) = self.box_reach();
        let columns = self.columns().start - back..self.columns().end + ahead;
        let (mut sums, mut spare) = (vec![[0_u32; 4]; columns.len() + 1], Vec::new());
        for (y, row) in rows {
            let mut sum = [0_u32; 4];
            for (through, texel) in
                sums[1..].iter_mut().zip(self.row(0, y, columns.clone(), &mut spare))
            {
                sum = from_fn(|channel| sum[channel].wrapping_add(texel[channel].into()));
                *through = sum;
            }
            let ends =
                sums.as_flattened().iter().zip(sums[(back + ahead + 1) as usize..].as_flattened());
            for (level, (before, through)) in row.as_flattened_mut().iter_mut().zip(ends) {
                *level = to_level(through.wrapping_sub(*before) as i32 as f32 * share);
            }
        }
    }

    /// Keeps each column's sum as the box slides down from `top`.
    #[inline(always)]
    pub(super) fn box_down<'r>(&self, top: i32, rows: impl Rows<'r>) {
        let ((back, ahead, share), crop) = (self.box_reach(), self.step.operands[0].crop);
        let (mut sums, [mut first, mut last]) =
            (vec![0_u32; 4 * self.columns().len()], [Vec::new(), Vec::new()]);
        for y in (top - back).max(crop[1])..(top + ahead).min(crop[3]) {
            let line = self.row(0, y, self.columns(), &mut first).as_flattened();
            sums.iter_mut().zip(line).for_each(|(sum, &level)| *sum += u32::from(level));
        }
        for (y, row) in rows {
            let leaving = self.row(0, y - back, self.columns(), &mut first).as_flattened();
            let entering = self.row(0, y + ahead, self.columns(), &mut last).as_flattened();
            let levels = row.as_flattened_mut().iter_mut().zip(&mut sums);
            for ((level, sum), (&leaving, &entering)) in levels.zip(leaving.iter().zip(entering)) {
                let under = sum.wrapping_add(entering.into());
                (*level, *sum) =
                    (to_level(under as i32 as f32 * share), under.wrapping_sub(leaving.into()));
            }
        }
    }

    /// How far a box goes back and ahead, and each texel's weight in it.
    #[inline(always)]
    fn box_reach(&self) -> (i32, i32, f32) {
        let [back, ahead, ..] = self.step.terms;
        (back as i32, ahead as i32, 1.0 / (back + ahead + 1.0))
    }
}

#[inline(always)]
pub fn add_weighted(sums: &mut [f32], weight: f32, values: &[impl Copy + Into<f32>]) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum += weight * value.into();
    }
}
