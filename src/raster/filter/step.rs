//! Filters as the device reads them. `shaders/raster/filter/step.wgsl` mirrors this.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

/// The [`Operand::plane`] of an operand that has one colour.
pub const FLOOD: u32 = u32::MAX;
/// The [`FilterStep::output`] of a program's last step, which writes the result.
pub const RESULT: u32 = u32::MAX;

/// Premultiplied, 16 bits a channel.
pub type Texel = [u16; 4];
/// Left, top, right and bottom, within the plane.
pub type Crop = [i32; 4];

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, NoUninit, CheckedBitPattern)]
pub enum Op {
    /// Reads the drawn source, from row `mode` on.
    #[default]
    Load,
    /// Passes the first operand on.
    Copy,
    /// To linear light if `mode` is 1, else back to sRGB.
    Convert,
    /// Multiplies straight colours by the four rows at `mode` in the tables, and adds `terms`.
    Matrix,
    /// Maps each straight channel by one of the four [`curve`]s at `mode` in the tables.
    Transfer,
    /// Lays the first operand on the second in `mode`.
    Blend,
    /// Weights the operands' product, the operands and one by `terms`.
    Arithmetic,
    /// Blurs along axis `mode` with the deviation in `terms`.
    Gaussian,
    /// Averages along axis `mode`, as far back and ahead as the first two of `terms` say. Its
    /// operand is a plane.
    NarrowBox,
    /// The same, which a GPU takes from prefix sums.
    WideBox,
    /// The smaller of the operands in each channel.
    Least,
    /// The larger.
    Greatest,
    /// Continues the rectangle in `terms` as `mode` says. A GPU runs this and the rest in `gather`.
    Extend,
    /// `terms` are a kernel's size and anchor. At `mode` in the tables are its bias, whether it
    /// keeps alpha, and its weights.
    Convolve,
    /// Samples the first operand. `terms` are the scales and the second's channels for x and y.
    Displace,
    /// By the [`NoiseTable`] at `mode`, whose texels count from the first two of `terms`.
    Noise,
    /// Lights the rectangle in `terms` by the [`LightTable`] at `mode`, which counts from its corner.
    Lighting,
}

/// [`Op::Extend`] counts in these.
pub const TEXEL_PARTS: i32 = 256;
/// The cells after which noise repeats.
pub const LATTICE: usize = 256;

/// Lengths are in cells of the first octave.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct NoiseTable {
    pub origin: [f32; 2],
    /// From one texel to the next.
    pub step: [f32; 2],
    /// What stitching takes off the corners from `wrap` on.
    pub period: [f32; 2],
    pub wrap: [f32; 2],
    pub octaves: f32,
    pub is_fractal: f32,
    pub padding: [f32; 2],
    pub permutation: [f32; LATTICE],
    /// The x and the y of each channel's.
    pub gradients: [[[f32; 4]; 2]; LATTICE],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightTable {
    /// In homogeneous coordinates, so that a distant light is a direction.
    pub position: [f32; 4],
    /// Of a spot light, with the power of the cosine by which it fades.
    pub axis: [f32; 3],
    pub falloff: f32,
    /// Times the share that is reflected.
    pub color: [f32; 3],
    /// At the edge of a spot light's cone. Negative for other lights.
    pub least_cosine: f32,
    pub height: f32,
    pub shininess: f32,
    pub is_specular: f32,
    pub padding: f32,
}

/// The record at the start of `values`.
#[inline(always)]
pub fn table_of<T: Pod>(values: &[f32]) -> &T {
    &bytemuck::cast_slice(&values[..size_of::<T>() / size_of::<f32>()])[0]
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

/// What a step reads: a moved and cropped plane, or a rectangle of one colour. Offsets, floods and
/// subregions therefore take no step of their own.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Operand {
    /// It is transparent outside.
    pub crop: Crop,
    /// The colour of a [`FLOOD`].
    pub color: Texel,
    /// How far the plane has moved.
    pub shift: [i32; 2],
    pub plane: u32,
    pub padding: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Default, NoUninit)]
pub struct FilterStep {
    /// One that is not read has an empty crop.
    pub operands: [Operand; 2],
    pub terms: [f32; 4],
    /// The output is transparent outside.
    pub crop: Crop,
    pub op: Op,
    pub mode: u32,
    /// A plane that no operand reads, or [`RESULT`].
    pub output: u32,
    pub padding: u32,
}

/// Where one program of a batch has its workgroups and its part of each array.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FilterJob {
    pub size: [u32; 2],
    /// Its top left in the source.
    pub origin: [u32; 2],
    pub first_group: u32,
    pub groups: u32,
    pub first_step: u32,
    pub first_table: u32,
    /// Of its planes, which follow one another.
    pub first_texel: u32,
    pub first_sum: u32,
    /// Of its result.
    pub first_word: u32,
    pub padding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Params {
    /// Which step of each job runs.
    pub step_index: u32,
    /// How many jobs have that step. They come first.
    pub jobs: u32,
}

#[cfg(test)]
mod tests {
    use super::{curve::*, *};
    use crate::device::shader_checks::{assert_layout, constants};

    const WGSL: &str = "raster/filter/step";

    #[test]
    #[rustfmt::skip]
    fn the_records_match_the_shaders() {
        assert_layout!(WGSL, Operand { crop, color, shift, plane });
        assert_layout!(WGSL, FilterStep { operands, terms, crop, op, mode, output, padding });
        assert_layout!(WGSL, FilterJob { size, origin, first_group, groups, first_step, first_table, first_texel, first_sum, first_word, padding });
        assert_layout!(WGSL, Params { step_index, jobs });
        macro_rules! assert_constants {
            ($($name:ident),+) => { $(assert_eq!(constants(WGSL)[stringify!($name)], f64::from($name));)+ };
        }
        assert_constants!(FLOOD, RESULT, GAMMA, TABLE, DISCRETE);
    }

    #[test]
    fn every_operation_has_its_number_and_its_case_in_the_shader_and_the_kernel() {
        let shader = concat!(
            include_str!("../../../shaders/raster/filter/apply.wgsl"),
            include_str!("../../../shaders/raster/filter/gather.wgsl")
        );
        let kernel = concat!(
            include_str!("../../../kernels/raster/filter/apply.c"),
            include_str!("../../../kernels/raster/filter/gather.c")
        );
        let constants = constants(WGSL);
        for op in (0_u32..).map_while(|number| bytemuck::checked::try_cast::<_, Op>(number).ok()) {
            let is_op = |name: &&String| name.replace('_', "") == format!("{op:?}").to_uppercase();
            let name = constants.keys().find(is_op).unwrap_or_else(|| panic!("{op:?}"));
            assert_eq!(constants[name], f64::from(op as u32), "{name}");
            let case = format!("case {name}:");
            assert!(shader.contains(&case) && kernel.contains(&case), "{name}");
        }
    }
}
