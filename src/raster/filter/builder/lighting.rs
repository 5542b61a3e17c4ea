//! The table for a lit surface, in texels.

use kurbo::{Point, Vec2};

use super::crop::intersect;
use super::{Builder, FARTHEST};
use crate::bitmap::srgb;
use crate::raster::filter::step::{Crop, LightTable, Op, Operand};
use crate::scene::filter::{Light, Lighting};

impl Builder {
    pub(super) fn lighting(
        &mut self,
        input: Operand,
        lighting: &Lighting,
        subregion: Crop,
        is_linear: bool,
    ) -> Operand {
        let (bounds, [x_scale, y_scale]) =
            (intersect(subregion, self.whole()), self.to_vector(Vec2::splat(1.0)));
        let z_scale = 0.5 * (x_scale.abs() + y_scale.abs());
        let place = |[x, y, z]: [f64; 3]| {
            let Point { x, y } = self.to_texels * Point::new(x, y);
            // Texels are lit at their centres.
            let [left, top] = [bounds[0], bounds[1]].map(|side| f64::from(side) + 0.5);
            [x - left, y - top, z * z_scale].map(|it| it.clamp(-FARTHEST, FARTHEST))
        };
        let (mut axis, mut falloff, mut least_cosine) = ([0.0; 3], 0.0, -1.0);
        let ([x, y, z], w) = match lighting.light {
            Light::Distant { azimuth, elevation } => {
                let Vec2 { x, y } = Vec2::from_angle(azimuth) * elevation.cos();
                ([x * x_scale.signum(), y * y_scale.signum(), elevation.sin()], 0.0)
            }
            Light::Point(position) => (place(position), 1.0),
            Light::Spot { position, target, exponent, cone } => {
                let (position, target) = (place(position), place(target));
                let towards: [f64; 3] = std::array::from_fn(|it| target[it] - position[it]);
                let length = towards.iter().map(|it| it * it).sum::<f64>().sqrt();
                axis = towards.map(|it| (it / length.max(1e-9)) as f32);
                (falloff, least_cosine) = (exponent, cone.map_or(0.0, f64::cos).max(0.0) as f32);
                (position, 1.0)
            }
        };
        let color = std::array::from_fn(|channel| {
            let value = f64::from(lighting.color.components[channel].clamp(0.0, 1.0));
            lighting.strength * if is_linear { srgb::to_linear(value) } else { value } as f32
        });
        let table = LightTable {
            position: [x, y, z, w].map(|it| it as f32),
            axis,
            falloff,
            color,
            least_cosine,
            height: (f64::from(lighting.height) * z_scale).clamp(-FARTHEST, FARTHEST) as f32,
            shininess: lighting.shininess.unwrap_or(0.0),
            is_specular: lighting.shininess.is_some().into(),
            padding: 0.0,
        };
        let first = self.tabulate(bytemuck::cast_slice(&[table]));
        self.push(Op::Lighting, &[input], first, bounds.map(|side| side as f32), bounds)
    }
}
