//! The CPU form of `shaders/raster/filter/lighting.wgsl`.

use super::{Rows, Task};
use crate::raster::filter::step::{LightTable, table_of};
use crate::raster::mix::{Rgba, to_texel};

type Vector = [f32; 3];

impl Task<'_> {
    /// Sobel's kernels are separable, so each row's columns are summed once.
    #[inline(always)]
    pub(super) fn light<'r>(&self, rows: impl Rows<'r>) {
        let table: &LightTable = table_of(self.table());
        let [left, top, right, bottom] = self.step.terms.map(|side| side as i32);
        let columns = self.columns();
        let reached = (columns.start - 1).max(left)..(columns.end + 1).min(right);
        let ([mut first, mut second, mut third], mut sums) =
            <([Vec<_>; 3], Vec<[f32; 2]>)>::default();
        for (y, row) in rows {
            let (up, down) = ((y - 1).max(top), (y + 1).min(bottom - 1));
            let above = self.row(0, up, reached.clone(), &mut first);
            let level = self.row(0, y, reached.clone(), &mut second);
            let below = self.row(0, down, reached.clone(), &mut third);
            sums.clear();
            sums.extend(above.iter().zip(level).zip(below).map(|((above, level), below)| {
                let (above, level, below) =
                    (f32::from(above[3]), f32::from(level[3]), f32::from(below[3]));
                [(y - up) as f32 * above + 2.0 * level + (down - y) as f32 * below, below - above]
            }));
            let (scale, y_run) = (table.height / 65535.0, (down - up) as f32);
            for (x, texel) in columns.clone().zip(row) {
                let (at, last) = ((x - reached.start) as usize, sums.len() - 1);
                let (before, after) = (at.saturating_sub(1), (at + 1).min(last));
                let (x_run, across) =
                    ((after - before) as i32 as f32, sums[after][0] - sums[before][0]);
                let side = |other: usize| if other == at { 0.0 } else { sums[other][1] };
                let along = side(before) + 2.0 * sums[at][1] + side(after);
                let x_slope = 2.0 * scale * across / ((2.0 + y_run) * x_run.max(1.0));
                let y_slope = 2.0 * scale * along / ((2.0 + x_run) * y_run.max(1.0));
                let here = [(x - left) as f32, (y - top) as f32, scale * f32::from(level[at][3])];
                *texel = to_texel(reflected(table, here, unit([-x_slope, -y_slope, 1.0])));
            }
        }
    }
}

#[inline(always)]
fn reflected(table: &LightTable, here: Vector, normal: Vector) -> Rgba {
    let [x, y, z, w] = table.position;
    let to_light = [x - w * here[0], y - w * here[1], z - w * here[2]];
    let light = unit(to_light);
    let mut share = if table.is_specular == 0.0 {
        dot(normal, light)
    } else {
        power(dot(normal, unit([light[0], light[1], light[2] + 1.0])), table.shininess)
    };
    if table.least_cosine >= 0.0 {
        let cosine = -dot(light, table.axis);
        let sine = (1.0 - table.least_cosine * table.least_cosine).max(1e-6).sqrt();
        let inside = (cosine - table.least_cosine) * dot(to_light, to_light).sqrt() / sine;
        share *= power(cosine, table.falloff) * inside.clamp(0.0, 1.0);
    }
    let [red, green, blue] = table.color.map(|channel| (channel * share).clamp(0.0, 1.0));
    [red, green, blue, if table.is_specular == 0.0 { 1.0 } else { red.max(green).max(blue) }]
}

#[inline(always)]
fn dot(a: Vector, b: Vector) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn unit(vector: Vector) -> Vector {
    let scale = 1.0 / dot(vector, vector).max(1e-20).sqrt();
    vector.map(|it| it * scale)
}

#[inline(always)]
fn power(base: f32, exponent: f32) -> f32 {
    if base > 0.0 { base.powf(exponent).min(1e9) } else { 0.0 }
}
