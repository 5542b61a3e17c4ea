//! A light, and the surface that it falls on.

use peniko::Color;

/// Where light comes from. Positions are in the filter's units, with z towards the viewer, and
/// angles are in radians.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Light {
    /// From infinitely far away.
    Distant {
        /// From the x axis towards the y axis.
        azimuth: f64,
        /// Above the picture's plane.
        elevation: f64,
    },
    /// From one point in all directions.
    Point([f64; 3]),
    /// From one point towards another.
    Spot {
        /// Where it is.
        position: [f64; 3],
        /// What it points at.
        target: [f64; 3],
        /// It fades with this power of the cosine of the angle from its axis.
        exponent: f32,
        /// There is none beyond this angle from its axis.
        cone: Option<f64>,
    },
}

/// The Phong model's diffuse or specular term, on a surface whose height is the input's alpha.
#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    pub(crate) light: Light,
    pub(crate) color: Color,
    pub(crate) height: f32,
    pub(crate) strength: f32,
    /// `None` for the diffuse term.
    pub(crate) shininess: Option<f32>,
}

impl Lighting {
    /// An opaque picture of a matt surface, to multiply with.
    pub fn diffuse(light: Light) -> Self {
        Self { light, color: Color::WHITE, height: 1.0, strength: 1.0, shininess: None }
    }

    /// Highlights alone, to add. They are smaller for a larger `exponent`.
    pub fn specular(light: Light, exponent: f32) -> Self {
        Self { shininess: Some(exponent), ..Self::diffuse(light) }
    }

    /// The light's colour, which is white at first. Its alpha is not used.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The surface's height where the input is opaque, which is one unit at first.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { height, ..self }
    }

    /// The share of the light that the surface reflects, which is all of it at first.
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    pub(super) fn is_finite(&self) -> bool {
        let all = |values: &[f64]| values.iter().all(|value| value.is_finite());
        let is_placed = match self.light {
            Light::Distant { azimuth, elevation } => all(&[azimuth, elevation]),
            Light::Point(position) => all(&position),
            Light::Spot { position, target, exponent, cone } => {
                all(&position) && all(&target) && all(&[exponent.into(), cone.unwrap_or(0.0)])
            }
        };
        let surface = [self.height, self.strength, self.shininess.unwrap_or(0.0)];
        is_placed && surface.iter().chain(&self.color.components).all(|value| value.is_finite())
    }
}
