//! Filters as a list of steps over planes of 16-bit texels, which every back end can run.

mod builder;
pub mod cpu;
pub mod gpu;
mod reach;
mod step;
#[cfg(test)]
mod tests;

use kurbo::{Affine, Rect};

use self::builder::Builder;
use self::step::{FilterStep, Op, Texel};
use super::records::TILE;
use crate::scene::filter::Filter;
use crate::{Error, Result};

pub use reach::Reach;

const TEXEL_BYTES: u64 = size_of::<Texel>() as u64;
const MAX_PLANE_BYTES: u64 = 1 << 31;

pub struct Program {
    pub size: [u32; 2],
    /// Where its planes begin in the window that it was made for.
    pub origin: [u32; 2],
    /// How many pictures it reads: the layer, and below that each of the filter's images.
    sources: u32,
    /// At least one. The last writes the result.
    steps: Vec<FilterStep>,
    /// What the steps look up: matrices, curves, kernels, lights and lattices.
    tables: Vec<f32>,
    /// How many intermediate results it keeps at once.
    planes: u32,
}

impl Program {
    /// Passes the source through.
    pub fn plain(size: [u32; 2]) -> Self {
        Builder::new(size, Affine::IDENTITY).plain()
    }

    /// Filters a window of texels, of which it keeps only the part that any step has ink in.
    /// `to_texels` only scales and moves the filter's space, and the layer lies within `ink`.
    pub fn new(filter: &Filter, window: [u32; 2], to_texels: Affine, ink: Rect) -> Self {
        Builder::new(window, to_texels).build(filter, ink)
    }

    pub fn texels(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The result is transparent outside these of its texels.
    pub fn ink(&self) -> Rect {
        let [x0, y0, x1, y1] = self.steps[self.steps.len() - 1].crop.map(f64::from);
        Rect { x0, y0, x1, y1 }
    }

    /// The first row of one of the pictures that it reads. No two share a tile.
    pub fn source_row(&self, source: u32) -> u32 {
        source.saturating_mul(self.size[1].next_multiple_of(TILE))
    }

    /// That of all those pictures together.
    pub fn source_size(&self) -> [u32; 2] {
        [self.size[0], self.source_row(self.sources - 1).saturating_add(self.size[1])]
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
