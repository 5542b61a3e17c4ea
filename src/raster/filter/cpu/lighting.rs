//! The CPU form of `shaders/raster/filter/lighting.wgsl`.

use std::array::from_fn;

use super::Task;
use crate::raster::filter::step::{LightTable, table_of};
use crate::raster::mix::Rgba;

type Vector = [f32; 3];

impl Task<'_> {
    #[inline(always)]
    pub(super) fn lit(&self, at @ [x, y]: [i32; 2]) -> Rgba {
        let (table, bounds): (&LightTable, _) = (table_of(self.table()), self.step.terms);
        let [x_slope, y_slope] = self.slopes(at).map(|slope| slope * table.height);
        let normal = unit([-x_slope, -y_slope, 1.0]);
        let here =
            [x as f32 - bounds[0], y as f32 - bounds[1], table.height * self.color(0, at)[3]];
        let to_light: Vector =
            from_fn(|axis| table.position[axis] - table.position[3] * here[axis]);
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
    fn slopes(&self, at: [i32; 2]) -> [f32; 2] {
        let bounds = self.step.terms.map(|side| side as i32);
        let before: [i32; 2] = from_fn(|axis| (at[axis] - 1).max(bounds[axis]));
        let after: [i32; 2] = from_fn(|axis| (at[axis] + 1).min(bounds[axis + 2] - 1));
        let places = |axis: usize| [before[axis], at[axis], after[axis]];
        let alphas = places(1).map(|y| places(0).map(|x| self.color(0, [x, y])[3]));
        let weights =
            |axis: usize| [at[axis] - before[axis], 2, after[axis] - at[axis]].map(|it| it as f32);
        let rises = [alphas.map(|row| row[2] - row[0]), from_fn(|x| alphas[2][x] - alphas[0][x])];
        from_fn(|axis| {
            let (weights, run) = (weights(1 - axis), (after[axis] - before[axis]).max(1) as f32);
            2.0 * dot(weights, rises[axis]) / (dot(weights, [1.0; 3]) * run)
        })
    }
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
