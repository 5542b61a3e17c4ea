//! The two lighting primitives.

use usvg::filtra_types::{DiffuseLighting, LightSource, SpecularLighting};

use super::color;
use crate::filter::{Light, Lighting};

pub fn diffuse(source: &DiffuseLighting) -> Lighting {
    Lighting::diffuse(light(&source.light_source))
        .with_color(color(source.lighting_color))
        .with_height(source.surface_scale)
        .with_strength(source.diffuse_constant.max(0.0))
}

pub fn specular(source: &SpecularLighting) -> Lighting {
    Lighting::specular(light(&source.light_source), source.specular_exponent)
        .with_color(color(source.lighting_color))
        .with_height(source.surface_scale)
        .with_strength(source.specular_constant.max(0.0))
}

fn light(source: &LightSource) -> Light {
    let radians = |degrees: f32| f64::from(degrees).to_radians();
    match source {
        LightSource::Distant(it) => {
            Light::Distant { azimuth: radians(it.azimuth), elevation: radians(it.elevation) }
        }
        LightSource::Point(it) => Light::Point([it.x, it.y, it.z].map(f64::from)),
        LightSource::Spot(it) => Light::Spot {
            position: [it.x, it.y, it.z].map(f64::from),
            target: [it.points_at_x, it.points_at_y, it.points_at_z].map(f64::from),
            exponent: it.specular_exponent,
            cone: it.limiting_cone_angle.map(radians),
        },
    }
}
