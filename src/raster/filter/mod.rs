//! Filters as a list of steps over planes of 16-bit texels, which every back end can run.

mod builder;
pub mod cpu;
pub mod gpu;
mod step;
#[cfg(test)]
mod tests;

use kurbo::{Affine, Vec2};

use self::builder::Builder;
use self::step::{FilterStep, Op, Texel};
use crate::scene::filter::{Effect, Filter, Input, Source};
use crate::{Error, Result};

const TEXEL_BYTES: u64 = size_of::<Texel>() as u64;
const MAX_PLANE_BYTES: u64 = 1 << 31;

pub struct Program {
    pub size: [u32; 2],
    /// At least one. The last writes the result.
    steps: Vec<FilterStep>,
    /// Matrices, curves and the curves' values.
    tables: Vec<f32>,
    /// How many intermediate results it keeps at once.
    planes: u32,
}

impl Program {
    /// Passes the source through.
    pub fn plain(size: [u32; 2]) -> Self {
        Builder::new(size, Affine::IDENTITY).plain()
    }

    /// `to_texels` only scales and moves the filter's space.
    pub fn new(filter: &Filter, size: [u32; 2], to_texels: Affine) -> Self {
        Builder::new(size, to_texels).build(filter)
    }

    pub fn texels(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// Passes if the planes that it keeps at once are no more than any back end will hold.
    pub fn check_memory(&self) -> Result<()> {
        let requested = self.texels().saturating_mul(u64::from(self.planes.max(1)) * TEXEL_BYTES);
        if requested > MAX_PLANE_BYTES {
            let buffer = "a filter's results";
            return Err(Error::FrameTooComplex { buffer, requested, limit: MAX_PLANE_BYTES });
        }
        Ok(())
    }

    fn has_wide_boxes(&self) -> bool {
        self.steps.iter().any(|step| step.op == Op::WideBox)
    }
}

/// How far, in the filter's units, its result at a point can depend on its source. With `blurs`
/// alone, how far a blur carries things.
pub fn reach(filter: &Filter, blurs_alone: bool) -> Vec2 {
    let larger = |a: Vec2, b: Vec2| Vec2::new(a.x.max(b.x), a.y.max(b.y));
    let mut reaches: Vec<Vec2> = Vec::new();
    for node in &filter.nodes {
        let of_input = |input: Input| {
            if let Source::Node(index) = input.0 { reaches[index] } else { Vec2::ZERO }
        };
        let own = match node.effect {
            Effect::Blur { deviation, .. } => 3.0 * deviation,
            Effect::Offset { by, .. } if !blurs_alone => larger(by, -by),
            _ => Vec2::ZERO,
        };
        reaches.push(own + node.effect.inputs().map(of_input).fold(Vec2::ZERO, larger));
    }
    reaches.into_iter().fold(Vec2::ZERO, larger)
}
