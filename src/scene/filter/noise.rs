//! The settings of Perlin noise.

use kurbo::Vec2;

/// Perlin noise in each of the four channels, the same as SVG's `feTurbulence` makes.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    pub(crate) frequency: Vec2,
    pub(crate) octaves: u32,
    pub(crate) seed: i32,
    pub(crate) is_fractal: bool,
    pub(crate) is_stitched: bool,
}

impl Noise {
    /// The sum of the octaves' magnitudes, which has sharp creases. `frequency` is the first
    /// octave's, in cells to a unit.
    pub fn turbulence(frequency: Vec2) -> Self {
        Self { frequency, octaves: 1, seed: 0, is_fractal: false, is_stitched: false }
    }

    /// The sum of the octaves, about one half, which is smooth like clouds.
    pub fn fractal(frequency: Vec2) -> Self {
        Self { is_fractal: true, ..Self::turbulence(frequency) }
    }

    /// How many octaves it has, each twice as fine and half as strong as the last. At first it has
    /// one. Those past the ninth would change no level, and are left out.
    #[must_use]
    pub fn with_octaves(self, octaves: u32) -> Self {
        Self { octaves, ..self }
    }

    /// Picks another pattern.
    #[must_use]
    pub fn with_seed(self, seed: i32) -> Self {
        Self { seed, ..self }
    }

    /// Whether to adjust the frequency so that copies of the effect's subregion meet without a seam.
    #[must_use]
    pub fn with_stitching(self, is_stitched: bool) -> Self {
        Self { is_stitched, ..self }
    }
}
