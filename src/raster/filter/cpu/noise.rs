//! The CPU form of `shaders/raster/filter/noise.wgsl`.

use std::array::from_fn;

use super::Task;
use crate::raster::filter::step::{LATTICE, NoiseTable, table_of};
use crate::raster::mix::{Rgba, premultiply};

impl Task<'_> {
    #[inline(always)]
    pub(super) fn noise(&self, at: [i32; 2]) -> Rgba {
        let table: &NoiseTable = table_of(self.table());
        let texels: [f32; 2] = from_fn(|axis| at[axis] as f32 - self.step.terms[axis]);
        let point: [f32; 2] = from_fn(|axis| table.origin[axis] + texels[axis] * table.step[axis]);
        let (mut sum, mut scale, is_fractal) = ([0.0; 4], 1.0, table.is_fractal != 0.0);
        for _ in 0..table.octaves as u32 {
            let noise =
                octave(table, point, scale).map(|it| if is_fractal { it } else { it.abs() });
            sum = from_fn(|channel| sum[channel] + noise[channel] / scale);
            scale *= 2.0;
        }
        premultiply(sum.map(|sum| if is_fractal { 0.5 * sum + 0.5 } else { sum }.clamp(0.0, 1.0)))
    }
}

#[inline(always)]
fn octave(table: &NoiseTable, point: [f32; 2], scale: f32) -> Rgba {
    let cell = point.map(|at| (at * scale).floor());
    let [x, y]: [f32; 2] = from_fn(|axis| point[axis] * scale - cell[axis]);
    let index = |axis: usize, next: f32| {
        let corner = cell[axis] + next;
        let wraps = corner >= table.wrap[axis] * scale;
        (corner - if wraps { table.period[axis] * scale } else { 0.0 }) as i32 as usize
    };
    let permuted = |index: usize| table.permutation[index % LATTICE] as i32 as usize;
    let slope = |right: f32, down: f32| -> Rgba {
        let hash = permuted(permuted(index(0, right)).wrapping_add(index(1, down)));
        let [along_x, along_y] = &table.gradients[hash % LATTICE];
        from_fn(|channel| (x - right) * along_x[channel] + (y - down) * along_y[channel])
    };
    let eased = |a: Rgba, b: Rgba, t: f32| {
        from_fn(|it| a[it] + (b[it] - a[it]) * (t * t * (3.0 - 2.0 * t)))
    };
    eased(eased(slope(0.0, 0.0), slope(1.0, 0.0), x), eased(slope(0.0, 1.0), slope(1.0, 1.0), x), y)
}
