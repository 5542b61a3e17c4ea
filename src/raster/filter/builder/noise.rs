//! The table for Perlin noise. The lattice is the one that the Filter Effects specification
//! defines, so that a seed gives the pattern that browsers show.

use kurbo::{Rect, Vec2};

use super::{Builder, FARTHEST};
use crate::raster::filter::step::{LATTICE, NoiseTable, Op, Operand};
use crate::scene::filter::Noise;

/// Later ones are under half a level.
const MAX_OCTAVES: u32 = 9;
/// Of the generator of Park and Miller.
const MODULUS: i64 = (1 << 31) - 1;
const MULTIPLIER: i64 = 16_807;

impl Builder {
    /// `tile` is the effect's subregion.
    pub(super) fn noise(&mut self, noise: &Noise, tile: Rect) -> Operand {
        let mut table: NoiseTable = bytemuck::Zeroable::zeroed();
        (table.octaves, table.is_fractal) =
            (noise.octaves.min(MAX_OCTAVES) as f32, noise.is_fractal.into());
        let [x_step, _, _, y_step, x, y] = self.to_texels.inverse().as_coeffs();
        let axes = [
            (noise.frequency.x, x, x_step, tile.x0, tile.width()),
            (noise.frequency.y, y, y_step, tile.y0, tile.height()),
        ];
        for (axis, (frequency, origin, step, start, length)) in axes.into_iter().enumerate() {
            let mut frequency = frequency.min(FARTHEST);
            let period = if noise.is_stitched { whole_cells(frequency * length) } else { 0.0 };
            if period > 0.0 {
                frequency = period / length;
            }
            // The lattice repeats, and f32 is exact enough only near its origin.
            let origin = (origin + 0.5 * step) * frequency;
            let skipped = origin - origin.rem_euclid(LATTICE as f64);
            let held = |value: f64| value.clamp(-FARTHEST, FARTHEST) as f32;
            table.origin[axis] = held(origin - skipped);
            table.step[axis] = held(step * frequency);
            table.period[axis] = held(period);
            table.wrap[axis] = held((start * frequency).floor() + period - skipped);
        }
        fill_lattice(&mut table, noise.seed);
        let first = self.tabulate(bytemuck::cast_slice(std::slice::from_ref(&table)));
        self.push(Op::Noise, &[], first, [0.0; 4], self.whole())
    }
}

/// The whole number that is nearest by ratio.
fn whole_cells(cells: f64) -> f64 {
    if cells * cells < cells.floor() * cells.ceil() { cells.floor() } else { cells.ceil() }
}

fn fill_lattice(table: &mut NoiseTable, seed: i32) {
    let seed = i64::from(seed);
    let mut state = if seed <= 0 { 1 - seed % (MODULUS - 1) } else { seed.min(MODULUS - 1) };
    let mut random_below = |limit: usize| {
        state = state * MULTIPLIER % MODULUS;
        state as usize % limit
    };
    for channel in 0..4 {
        for gradients in &mut table.gradients {
            let [x, y] = [(); 2].map(|()| random_below(2 * LATTICE) as f64 - LATTICE as f64);
            let unit = Vec2::new(x, y) / x.hypot(y).max(1.0);
            (gradients[0][channel], gradients[1][channel]) = (unit.x as f32, unit.y as f32);
        }
    }
    table.permutation = std::array::from_fn(|index| index as f32);
    (1..LATTICE).rev().for_each(|index| table.permutation.swap(index, random_below(LATTICE)));
}
