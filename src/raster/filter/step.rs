//! One step of a filter as the device reads it. `shaders/raster/filter/step.wgsl` mirrors this.

use bytemuck::{Pod, Zeroable};

/// The values of [`FilterStep::op`].
pub mod op {
    /// Reads the drawn source.
    pub const LOAD: u32 = 0;
    /// To linear light if `mode` is 1, else back to sRGB.
    pub const CONVERT: u32 = 1;
    /// Moves by the first two of `terms`.
    pub const OFFSET: u32 = 2;
    /// Fills with `terms`.
    pub const FLOOD: u32 = 3;
    /// Multiplies straight colours by the rows in `values`, and adds `terms`.
    pub const MATRIX: u32 = 4;
    /// Maps each straight channel by its [`curve`](super::curve) in `values`.
    pub const TRANSFER: u32 = 5;
    /// Lays the first input on the second in `mode`.
    pub const BLEND: u32 = 6;
    /// Weights the inputs' product, the inputs and one by `terms`.
    pub const ARITHMETIC: u32 = 7;
    /// Blurs along axis `mode` with the deviation in `terms`.
    pub const GAUSSIAN: u32 = 8;
    /// Averages along axis `mode`, as far back and ahead as the first two of `terms` say.
    pub const BOX: u32 = 9;
}

/// The first of a transfer curve's four values.
pub mod curve {
    /// Followed by amplitude, exponent and offset.
    pub const GAMMA: u32 = 0;
    /// Followed by the start and length of a table to interpolate.
    pub const TABLE: u32 = 1;
    /// Followed by the start and length of a table of steps.
    pub const DISCRETE: u32 = 2;
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct FilterStep {
    pub values: [[f32; 4]; 4],
    pub terms: [f32; 4],
    /// Left, top, right and bottom. The output is transparent outside.
    pub crop: [i32; 4],
    pub size: [i32; 2],
    pub op: u32,
    pub mode: u32,
    /// Planes. The output is never one of the inputs.
    pub inputs: [u32; 2],
    pub output: u32,
    pub padding: u32,
}

#[cfg(test)]
mod tests {
    use super::{curve::*, op::*, *};
    use crate::device::shader_checks::{assert_layout, constants};

    const WGSL: &str = "raster/filter/step";

    #[test]
    #[rustfmt::skip]
    fn the_step_matches_the_shaders() {
        assert_layout!(WGSL, FilterStep { values, terms, crop, size, op, mode, inputs, output, padding });
        macro_rules! assert_constants {
            ($($name:ident),+) => { $(assert_eq!(constants(WGSL)[stringify!($name)], f64::from($name));)+ };
        }
        assert_constants!(LOAD, CONVERT, OFFSET, FLOOD, MATRIX, TRANSFER, BLEND, ARITHMETIC, GAUSSIAN, BOX);
        assert_constants!(GAMMA, TABLE, DISCRETE);
    }
}
